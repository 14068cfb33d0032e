"""GA4GH phenopackets, versions 1 and 2, as JSON."""

import json
from pathlib import Path
from typing import Any

from svrank.errors import DataError


def read_phenopacket(path: Path, lines: dict[int, str]) -> tuple[list[str], list[str], str | None]:
    """The observed terms, the excluded terms and the sex, of the subject or of a family's proband."""
    try:
        packet = json.loads("\n".join(lines.get(number, "") for number in range(1, max(lines) + 1)))
    except json.JSONDecodeError as error:
        raise DataError(path, f"not valid JSON: {error.msg}", error.lineno) from error
    except RecursionError as error:
        raise DataError(path, "not a phenopacket: it is nested too deeply") from error
    try:
        members = packet.get("members") or [packet.get("proband", packet)]
        if len(members) > 1:
            raise DataError(path, f"a cohort of {len(members)}; give one patient's phenopacket")
        return _described(members[0])
    except (AttributeError, KeyError, TypeError) as error:
        raise DataError(
            path, "not a phenopacket: it needs a subject, or phenotypicFeatures that each have a type.id"
        ) from error


def _described(packet: Any) -> tuple[list[str], list[str], str | None]:
    features = packet.get("phenotypicFeatures", packet.get("phenotypic_features"))
    subject = packet["subject"] if features is None else packet.get("subject", {})
    observed: list[str] = []
    excluded: list[str] = []
    for feature in features or []:
        denied = str(feature.get("excluded", feature.get("negated"))).lower() == "true"
        (excluded if denied else observed).append(feature["type"]["id"].strip().upper().replace("_", ":"))
    sex = {"MALE": "male", "FEMALE": "female", 2: "male", 1: "female"}.get(subject.get("sex"))
    return observed, excluded, sex
