"""Explaining the candidates' scores for the report: the one step of its making that runs the model.

A ranking keeps no features, which would be most of a stage file's size. So the few candidates are segmented,
annotated and scored a second time, with gradients.
"""

import logging
from dataclasses import replace

from markupsafe import Markup

from svrank.annotate.manifest import Manifest
from svrank.errors import DataError
from svrank.events.columns import DIRECT
from svrank.events.table import Table
from svrank.infer.model import Model
from svrank.io.batch import shared
from svrank.io.scratch import temporary_folder
from svrank.rank.score import Method
from svrank.reference import Reference
from svrank.report.explain.attribution import attribute
from svrank.report.explain.heat_map import heat_map
from svrank.report.records import EventRecord, event_records
from svrank.segment.windows import Windows
from svrank.stage.migration import reference_that_measured

log = logging.getLogger(__name__)

_SAME_SCORE = 1e-3  # a GPU's arithmetic differs by far less


def explain_candidates(
    candidates: Table, reference: Reference, manifest: Manifest | None
) -> list[Markup | None]:
    """Draw what the model went by for each candidate. `manifest` is the model's, if its tracks have moved.

    An event whose score does not come out the same again gets None, as a map of another score would mislead.
    """
    events = event_records(candidates.events)
    if not events:
        return []
    reference = reference_that_measured(candidates, reference)
    model, windows = _model_that_scored(candidates), Windows.of(candidates, reference)
    if windows is None or model.file.id != candidates.stamp.model:
        return _without(events, "an earlier svrank scored these calls; start again from `svrank segment`")
    by_deepsvp = Method.of(candidates.stamp).is_deepsvps
    genes = [None if by_deepsvp else _distant_top_gene(event) for event in events]
    # Every stage keeps the columns of the calls, so the candidates can enter the first stage as they are.
    as_calls = replace(candidates, stamp=replace(candidates.stamp, stage="calls"))
    try:
        attributions = attribute(as_calls, reference, model, windows, manifest or model.file.manifest, genes)
    except DataError:
        return _without(events, "the model's track files have moved; use `svrank run --manifest`")
    maps: list[Markup | None] = []
    for event, found in zip(events, attributions, strict=True):
        # The network did not score a listed event, and a map would name the declined genes around another.
        if event["finding"] or event["near_declined"]:
            maps.append(None)
            continue
        top = event["genes"][0]
        stored = top["p_gene"] if found and found.gene else event["p_sv"]
        is_same = found is not None and abs(found.probability - stored) < _SAME_SCORE
        maps.append(heat_map(found, keep=top["gene"]) if found and is_same else None)
    return maps


def _model_that_scored(candidates: Table) -> Model:
    """The user's own, which travels with the stage file, or else the embedded one."""
    if not (own_model := candidates.attached.get("model")):
        return shared(Model, None, "cpu")
    with temporary_folder() as folder:
        (folder / "model").write_bytes(own_model)
        return Model(folder / "model", "cpu")


def _distant_top_gene(event: EventRecord) -> str | None:
    """The score can pick a gene outside the SV. Its p_gene is then explained, as it has no part in p_sv.

    A p_gene of 0 means that the model never saw the gene, so there is nothing to explain.
    """
    if event["finding"]:
        return None
    top = event["genes"][0]
    return top["gene"] if top["relation"] not in DIRECT and top["p_gene"] else None


def _without(events: list[EventRecord], cause: str) -> list[Markup | None]:
    log.warning("the report has no heat maps, as %s", cause)
    return [None] * len(events)
