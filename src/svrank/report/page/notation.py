"""An event in the styles of ISCN and HGVS, on GRCh38."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from svrank.defaults import BUILD
from svrank.genome import CHROMOSOMES, axis_intervals
from svrank.reference import Reference
from svrank.report.page.parts import Part

_SPANS = ("DEL", "DUP", "INV")


class Notation:
    def __init__(self, reference: Reference) -> None:
        bands = reference.table("bands")
        self._band_starts, self._bands = axis_intervals(bands)[0], bands["band"]
        refseq = pl.col("aliases").list.filter(pl.element().str.starts_with("NC_")).list.first()
        contigs = reference.table("contigs").filter(build=BUILD)
        self._accessions = dict(contigs.select("chrom", pl.coalesce(refseq, "chrom").alias("name")).rows())

    def iscn(self, parts: Sequence[Part], *, balanced: bool) -> str | None:
        """None where ISCN needs more than the calls say, such as the order of a complex event's parts."""
        if len(parts) == 1 and (span := parts[0]).kind in _SPANS:
            bands = self._band(span.start) + self._band(span.end - 1)
            return f"seq[{BUILD}] {span.kind.lower()}({_number(span)})({bands})"
        ends = sorted(parts[:2], key=lambda part: (part.chrom not in CHROMOSOMES[-2:], part.start))
        sides = {(part.chrom, part.keeps_left) for part in parts}
        both_kept = {(part.chrom, keeps_left) for part in ends for keeps_left in (True, False)}
        if not (balanced and len(parts) == len(sides) == 4 and sides == both_kept):
            return None
        bands = ";".join(self._band(part.origin + part.first - 1) for part in ends)
        return f"seq[{BUILD}] t({';'.join(map(_number, ends))})({bands})"

    def bands(self, parts: Sequence[Part]) -> str:
        """Such as 22q11.21-q11.22, for the first two places."""
        places = []
        for part in parts:
            ends = dict.fromkeys(self._band(part.origin + base - 1) for base in (part.first, part.last))
            places.append(_number(part) + "-".join(ends))
        return ", ".join(list(dict.fromkeys(places))[:2])

    def hgvs(self, parts: Sequence[Part], inserted: int | None) -> list[str]:
        """One description for each span, insertion and junction."""
        descriptions = []
        for number, part in enumerate(parts):
            if part.kind in _SPANS:
                ends = _position(part.first, part.start_slack), _position(part.last, part.end_slack)
                descriptions.append(f"{self._prefix(part)}{'_'.join(ends)}{part.kind.lower()}")
            elif part.kind == "INS":
                descriptions.append(
                    f"{self._prefix(part)}{part.first}_{part.first + 1}insN[{inserted or '?'}]"
                )
            elif part.mate is None or part.mate > number:
                near, far = part, None if part.mate is None else parts[part.mate]
                # A junction reads the same from either side, and best with no arm inverted.
                flip = near.keeps_left is False and (far is None or far.keeps_left)
                first, second = (far, near) if flip else (near, far)
                descriptions.append(f"{self._arm(first, leads=True)}::{self._arm(second, leads=False)}")
        return descriptions

    def _arm(self, part: Part | None, *, leads: bool) -> str:
        """The sequence that a breakend keeps, read through the junction."""
        if part is None:
            return "?"
        if part.keeps_left is None:
            return f"{self._prefix(part)}{part.first}"
        kept = f"pter_{part.first}" if part.keeps_left else f"{part.start - part.origin + 1}_qter"
        return f"{self._prefix(part)}{kept}{'inv' * (part.keeps_left != leads)}"

    def _prefix(self, part: Part) -> str:
        return f"{self._accessions[part.chrom]}:g."

    def _band(self, position: int) -> str:
        return str(self._bands[int(np.searchsorted(self._band_starts, position, "right")) - 1])


def _number(part: Part) -> str:
    return part.chrom.removeprefix("chr")


def _position(base: int, slack: tuple[int, int]) -> str:
    return f"({max(1, base + slack[0])}_{base + slack[1]})" if any(slack) else str(base)
