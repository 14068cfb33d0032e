"""The table of events: calls named, ordered, and placed on the reference."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import polars as pl

from svrank.defaults import BUILD
from svrank.genome import CHROMOSOME, CHROMOSOMES, Genome
from svrank.stage import nested
from svrank.variants.call import Call

# A part is on the reference, 0-based and half-open. An insertion or a breakend is the empty interval
# between two bases, and a junction with two placed ends is two parts, each the other's `mate`.
PART = pl.Struct(
    {
        "kind": pl.String,
        "chrom": CHROMOSOME,
        "start": pl.Int32,
        "end": pl.Int32,
        "keeps_left": pl.Boolean,
        "mate": pl.Int32,
    }
)
EVENTS = pl.Schema(
    {
        "event": pl.String(),
        "id": pl.String(),
        "chrom": pl.String(),
        "start": pl.Int64(),
        "end": pl.Int64(),
        "chrom2": pl.String(),
        "pos2": pl.Int64(),
        "svtype": pl.String(),
        "length": pl.Int64(),
        "genotype": pl.String(),
        "zygosity": pl.String(),
        "failed_filters": pl.String(),
        "skip_reason": pl.String(),
        "note": pl.String(),
    }
)
PAST_THE_END = f"goes past the end of the chromosome in {BUILD}"
_CHROMOSOME_ORDER = {chrom: number for number, chrom in enumerate(CHROMOSOMES)}
_Part = tuple[str, str, int, int, bool | None, int | None]


def event_table(calls: Iterable[Call], genome: Genome) -> pl.DataFrame:
    """One row per call, in genome order, so that results do not depend on the order of the input."""

    def order(call: Call) -> tuple[Any, ...]:
        number = _CHROMOSOME_ORDER.get(genome.chromosome(call.chrom) or "", len(CHROMOSOMES))
        rest = (
            call.svtype,
            call.chrom2,
            call.pos2,
            call.length,
            call.keeps_left,
            call.keeps_left2,
            call.genotype,
        )
        return number, call.chrom, call.start, call.end, call.ids, str(rest)

    rows, parts, records = [], [], []
    times_named: Counter[str] = Counter()
    for row, call in enumerate(sorted(calls, key=order)):
        placed = [] if call.skip_reason else _parts(call, genome)
        parts += [(row, *part) for part in placed]
        records += [(row, record) for record in call.records]
        name = _name(call)
        times_named[name] += 1
        rows.append(
            (
                name if times_named[name] == 1 else f"{name}.{times_named[name]}",
                ",".join(call.ids) or None,
                call.chrom,
                call.start,
                call.end,
                call.chrom2,
                call.pos2,
                call.svtype,
                call.length,
                call.genotype,
                call.zygosity,
                call.failed_filters,
                None if placed else call.skip_reason or _why_unplaced(call, genome),
                call.note or (_doubt(call, placed, genome) if placed else None),
            )
        )
    return _frame(rows, EVENTS).with_columns(
        nested(_frame(records, {"row": pl.UInt32, "records": pl.UInt32}), len(rows), "records"),
        nested(_frame(parts, {"row": pl.UInt32, **PART.to_schema()}), len(rows), "parts"),
    )


def _frame(rows: list[Any], schema: Mapping[str, Any]) -> pl.DataFrame:
    """polars builds a table several times faster from columns than from rows."""
    return pl.DataFrame({name: [row[at] for row in rows] for at, name in enumerate(schema)}, schema)


def _name(call: Call) -> str:
    far_end = (call.chrom2, call.pos2) if call.chrom2 else (call.end,) if call.end != call.start else ()
    return re.sub(r"\W", "_", "_".join(map(str, (call.svtype or "SV", call.chrom, call.start, *far_end))))


def _parts(call: Call, genome: Genome) -> list[_Part]:
    if call.parts:
        return [placed for part in call.parts for placed in _parts(part, genome)]
    if call.svtype == "BND":
        ends = [(call.chrom, call.start, call.keeps_left), (call.chrom2, call.pos2, call.keeps_left2)]
        placed = [
            (chrom, max(0, position - (keeps_left is False)), keeps_left)
            for name, position, keeps_left in ends
            if position is not None
            and (chrom := genome.chromosome(name or ""))
            and position <= genome.lengths[chrom] + 1
        ]
        mates = (1, 0) if len(placed) == 2 else (None,)
        return [
            ("BND", chrom, min(cut, genome.lengths[chrom]), min(cut, genome.lengths[chrom]), side, mate)
            for (chrom, cut, side), mate in zip(placed, mates, strict=False)
        ]
    chrom = genome.chromosome(call.chrom)
    if chrom is None or call.svtype is None or call.start > genome.lengths[chrom]:
        return []
    start = call.start if call.svtype == "INS" else call.start - 1
    return [(call.svtype, chrom, start, min(call.end, genome.lengths[chrom]), None, None)]


def _doubt(call: Call, placed: list[_Part], genome: Genome) -> str | None:
    if call.chrom2 and len(placed) == 1:
        return "one end is not on a chromosome, and only the other is scored"
    return (
        PAST_THE_END
        if call.end > genome.lengths.get(genome.chromosome(call.chrom) or "", call.end) + 1
        else None
    )


def _why_unplaced(call: Call, genome: Genome) -> str:
    if genome.chromosome(call.chrom):
        return PAST_THE_END
    return "not on chromosomes 1 to 22, X or Y"
