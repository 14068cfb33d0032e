"""Turning calls into the table of events, whose columns `events.columns.CALLS` declares.

A column holds the attribute of `Call` that has its name, unless `event_table` computes it.
"""

from collections.abc import Iterable, Sequence
from functools import cache, cmp_to_key
from operator import attrgetter, itemgetter

import numpy as np
import polars as pl

from svrank.events.columns import CALLS, CAUSE, PART, QUALITY, schema
from svrank.events.nesting import by_row, nested
from svrank.genome.chromosomes import CHROMOSOMES, Genome
from svrank.genome.sequences import repeated_shares
from svrank.variants.call import Call
from svrank.variants.placing.parts import Part, Placer

_CHROMOSOME_ORDER = {chrom: number for number, chrom in enumerate(CHROMOSOMES)}
_SHAPE = ("svtype", "chrom2", "pos2", "length", "keeps_left", "keeps_left2")
_ALL_ELSE = attrgetter(*_SHAPE, "genotype", "failed_filters", "note", "quality", "bases")


def in_genome_order(calls: Iterable[Call], genome: Genome) -> list[Call]:
    """Sort by place and then by all else, so that results do not depend on the order of the input."""

    @cache
    def number(chrom: str) -> int:
        return _CHROMOSOME_ORDER.get(genome.chromosome(chrom) or "", len(CHROMOSOMES))

    # All else is slow to spell out, so it is compared only where the rest is the same.
    all_else = cmp_to_key(_compare_all_else)
    return sorted(
        calls,
        key=lambda call: (number(call.chrom), call.chrom, call.start, call.end, call.ids, all_else(call)),
    )


def _compare_all_else(one: Call, other: Call) -> int:
    first, second = str(_ALL_ELSE(one)), str(_ALL_ELSE(other))  # as text, since any may be None
    return (first > second) - (first < second)


def event_table(calls: Sequence[Call], placer: Placer, others: Sequence[str] = ()) -> pl.DataFrame:
    """Make a row of each call. A call that cannot be placed gets its `skip_reason` here."""
    parts = _parts_column(calls, placer)
    computed: dict[str, Sequence[object] | pl.Series] = {
        "id": [",".join(call.ids) or None for call in calls],
        "cipos_low": [call.cipos and call.cipos[0] for call in calls],
        "cipos_high": [call.cipos and call.cipos[1] for call in calls],
        "ciend_low": [call.ciend and call.ciend[0] for call in calls],
        "ciend_high": [call.ciend and call.ciend[1] for call in calls],
        "skip_reason": [call.skip_reason and call.skip_message for call in calls],
        "balanced": [_is_balanced(call) for call in calls],
        "records": _records_column(calls),
        "parts": parts,
        "sources": [",".join(call.sources) or None for call in calls],
        "relatives": _relatives_column(calls, others),
        **_listed_columns(calls),
        **_quality_columns(calls),
        **dict.fromkeys(("event", "unplaced_genes", "aneuploidy"), [None] * len(calls)),  # filled in later
    }
    copied = {name: list(map(attrgetter(name), calls)) for name in CALLS if name not in computed}
    has_a_place = pl.col("chrom") != ""  # a malformed record has none
    events = pl.DataFrame(computed | copied, schema(CALLS)).with_columns(event=_name(has_a_place))
    return events.with_columns(
        _made_unique("event"), pl.when(has_a_place).then(pl.col("chrom", "start", "end"))
    )


def _parts_column(calls: Sequence[Call], placer: Placer) -> pl.Series:
    parts: list[Part] = []
    counts = []
    for call in calls:
        own = _place(call, placer)
        parts += own
        counts.append(len(own))
    # polars builds a table several times faster from columns than from rows.
    fields = {field: list(map(itemgetter(at), parts)) for at, field in enumerate(PART)}
    return _as_lists(pl.DataFrame(fields, schema(PART)), counts, "parts")


def _records_column(calls: Sequence[Call]) -> pl.Series:
    records = [record for call in calls for record in call.records]
    flat = pl.DataFrame({"records": records}, {"records": pl.UInt32()})
    return _as_lists(flat, [len(call.records) for call in calls], "records")


def _relatives_column(calls: Sequence[Call], others: Sequence[str]) -> pl.Series:
    zygosities = [call.relatives.get(key) for call in calls for key in others] if others else []
    flat = pl.DataFrame({"relatives": zygosities}, {"relatives": pl.String()})
    return _as_lists(flat, [len(others)] * len(calls), "relatives")


def _quality_columns(calls: Sequence[Call]) -> dict[str, Sequence[object] | pl.Series]:
    qualities = [call.quality for call in calls]
    spelled = [row for row, call in enumerate(calls) if call.bases]
    shares = np.full(len(calls), np.nan)
    shares[spelled] = repeated_shares([calls[row].bases for row in spelled])
    stated = {name: list(map(attrgetter(name), qualities)) for name in QUALITY}
    return {**stated, "repeated_share": pl.Series(shares, nan_to_null=True)}


def _listed_columns(calls: Sequence[Call]) -> dict[str, pl.Series]:
    """Few calls are listed, so only theirs are gathered."""
    listed = [(row, call.listed) for row, call in enumerate(calls) if call.listed and not call.skip_reason]
    names = ("finding", "listed_effect", "repeat_copies")
    rows = [(row, each.finding, each.effect, each.repeat_copies) for row, each in listed]
    found = pl.DataFrame(
        rows, {"row": pl.UInt32(), **{name: CALLS[name].dtype for name in names}}, orient="row"
    )
    causes = [(row, *cause) for row, each in listed for cause in each.causes]
    flat = pl.DataFrame(causes, {"row": pl.UInt32(), **schema(CAUSE)}, orient="row")
    return by_row(found, len(calls)).drop("row").to_dict() | {"causes": nested(flat, len(calls), "causes")}


def _place(call: Call, placer: Placer) -> list[Part]:
    """Return the call's parts, and record any trouble: as a note if some are left, or else as the reason."""
    if call.skip_reason:
        return []
    parts, trouble = placer.place(call)
    if not parts:
        call.skip_reason = trouble
    elif trouble:
        call.notes = (trouble, *call.notes)
    return parts


def _is_balanced(call: Call) -> bool:
    """An inversion that is not stated to be one junction, or several junctions joined into one event."""
    return call.keeps_left is None if call.svtype == "INV" else call.svtype == "BND" and len(call.parts) > 1


def _as_lists(items: pl.DataFrame, counts: list[int], name: str) -> pl.Series:
    """Gather the items into a list for each row, which takes the next so many of them."""
    rows = np.repeat(np.arange(len(counts), dtype=np.uint32), counts)
    return nested(items.insert_column(0, pl.Series("row", rows).set_sorted()), len(counts), name)


def _name(has_a_place: pl.Expr) -> pl.Expr:
    """Name each call as in DEL_chr1_1001_2000."""
    far_end = (
        pl.when(pl.col("chrom2") != "")
        .then(pl.format("{}_{}", "chrom2", "pos2"))
        .when(pl.col("end") != pl.col("start"))
        .then(pl.col("end").cast(pl.String))
    )
    words = [pl.col("svtype").fill_null("SV"), "chrom", "start", far_end]
    name = pl.concat_str(words, separator="_", ignore_nulls=True).str.replace_all(r"[^\pL\pN_]", "_")
    return (
        pl.when(has_a_place).then(name).otherwise(pl.format("record_{}", pl.col("records").list.first() + 1))
    )


def _made_unique(column: str) -> pl.Expr:
    """A second with one name gets .2 after it."""
    times_named = pl.col(column).cum_count().over(column)
    return pl.when(times_named == 1).then(column).otherwise(pl.format("{}.{}", column, times_named))
