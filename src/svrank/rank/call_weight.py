"""The chance that a call is a real and rare allele, by its signs and by the file's other calls of its kind.

    call_weight = 1 / (1 + doubt x rivals / allowance)

`doubt` is the product of the call's signs. A genome has only so many real and rare SVs of one kind, which is
the kind's `allowance`, so the more `rivals` of that kind a file holds, the more of them are false. Each rival
counts by 1 / its own doubt. One translocation in a genome therefore keeps its weight, and one of hundreds
does not. And a caller whose calls all look good, or all look poor, gains and loses nothing by that.
"""

import math
import operator

import numpy as np
import polars as pl

from svrank import policy
from svrank.defaults import MAX_AF
from svrank.events.doubts import is_unconfirmed_junction
from svrank.events.nesting import unnested
from svrank.genome.chromosomes import axis_intervals
from svrank.genome.intervals import Track
from svrank.io.threads import last_kept
from svrank.rank.call_signs import CALL_SIGNS, call_signs
from svrank.rank.weights import Signs, Weights, factor
from svrank.reference import Reference

_SVTYPE = pl.col("svtype")
_IS_CNV = _SVTYPE.is_in(["DEL", "DUP"])
_IS_REARRANGEMENT = _SVTYPE.is_in(["INV", "BND", "CPX"])
IS_JUNCTION = _IS_REARRANGEMENT & ~pl.col("balanced")
# The powers of ten by which a span is longer than 1 kb.
DECADES = pl.when(_IS_CNV | (_SVTYPE == "INV")).then(pl.col("length").log10() - 3).fill_null(0)
_FOUND_BY = (
    pl.when(_IS_REARRANGEMENT | pl.col("junction_only")).then(pl.lit("junction")).otherwise("found_by")
)
_IS_LONG = _SVTYPE.is_in(["BND", "CPX"]) | (math.log10(policy.SHORTEST_FAR_JUNCTION) - 3 <= DECADES)
_IS_FAR = _FOUND_BY.eq_missing("junction") & _IS_LONG
_HAS_DEPTH = _IS_CNV & ~pl.col("junction_only")
# A rare allele is seldom on both copies, where an error in the reference genome always is.
_IS_HOMOZYGOUS = pl.col("zygosity") == "homozygous"
_NEAR_KIND = {
    "svtype": _SVTYPE,
    "found_by": _FOUND_BY,
    "size": DECADES.floor().clip(-1, 3),
    "homozygous": _IS_HOMOZYGOUS,
    "in_exons": pl.col("in_exons"),
}
# Misplaced reads can join any two places, so far junctions are of one kind, whatever their type and size.
_KIND = pl.struct(
    _HAS_DEPTH.alias("depth"),
    *(pl.when(~_IS_FAR).then(value).alias(name) for name, value in _NEAR_KIND.items()),
)
ALLOWANCE_SIGNS: Signs = {
    "any": pl.lit(1),
    "homozygous": _IS_HOMOZYGOUS,
    "in exons": ~_IS_FAR & pl.col("in_exons"),
    "gain": ~_IS_FAR & (_SVTYPE == "DUP"),
    "insertion": _SVTYPE == "INS",
    "inversion": ~_IS_FAR & _IS_REARRANGEMENT,
    "short": DECADES < 0,
    "long": ~_IS_FAR * DECADES.clip(0, 4),
    "long, by depth": _FOUND_BY.is_in(["depth", "both"]) * DECADES.clip(0, 4),
    "short, by depth": _FOUND_BY.eq_missing("depth") * (2 - DECADES).clip(0, 2),
    "far": _IS_FAR,
    "far, and long": (_IS_FAR & ~IS_JUNCTION) * (DECADES - 2).clip(0),
    "far, a gain": _IS_FAR & (_SVTYPE == "DUP"),
    "far, balanced": _IS_FAR & pl.col("balanced"),
    "far, one junction": _IS_FAR & IS_JUNCTION,
}
# A panel and --max-af choose what is shown. They do not change how noisy the caller is.
IS_RIVAL = (
    (pl.col("status") != "skipped")
    & (pl.col("failed_filters").is_null() | (pl.col("status") == "ranked"))
    & (pl.col("zygosity") != "absent")
    & (pl.col("credible_af").fill_null(0) <= MAX_AF)
)


_COUNTS_READS = pl.col("supporting_reads").is_not_null()
_IS_A_CALLERS_JUNCTION = _FOUND_BY.eq_missing("junction") & (
    _COUNTS_READS | (_IS_CNV & pl.col("junction_only"))
)


def call_weights(events: pl.DataFrame, reference: Reference, weights: Weights) -> pl.DataFrame:
    """For events with their `allele`: `call_weight`, and the `doubt`, `rivals` and `in_exons` behind it.

    For the report, `doubts` holds what each sign multiplies the doubt by, and `peers` counts the rivals.
    """
    signs = call_signs(events, reference)
    doubts = signs.select(factor({name: pl.col(name)}, weights["doubt"]).alias(name) for name in CALL_SIGNS)
    events = events.drop("genes", strict=False).with_columns(
        doubt=doubts.fold(operator.mul), in_exons=_in_exons(events, reference)
    )
    # A short list comes from an array or a report, and its several large CNVs may all be real. Only a
    # caller's bare junctions are still doubted there, since a filter may have removed their rivals.
    is_short_list = IS_RIVAL.sum() <= policy.MOST_CURATED_CALLS
    is_curated = is_short_list & (~_IS_A_CALLERS_JUNCTION | (_IS_FAR & _HAS_DEPTH))
    # The lists have judged a repeat by its own reads. And noise does not shift a whole chromosome's depth,
    # though false junctions do span one.
    by_depth = _FOUND_BY.ne_missing("junction") & (
        is_curated | _FOUND_BY.is_not_null() | pl.col("record_form").is_null()
    )
    is_judged = pl.col("listed_effect").is_not_null() | (pl.col("aneuploidy").is_not_null() & by_depth)
    events = events.with_columns(
        kind=_KIND.rank("dense"), share=(IS_RIVAL & ~is_judged) / pl.len().over("allele")
    )

    def of_others(value: pl.Expr) -> pl.Expr:
        """An allele that was called several times is one rival in all, and none to itself."""
        return (value.sum().over("kind") - value.sum().over("kind", "allele")).clip(0)

    # One rival is no sign of noise, since two real SVs of a kind do come together. But a caller can make a
    # false call that is the only one of its kind.
    seen = (of_others(pl.col("share") / pl.col("doubt")) - 1).clip(0)
    unconfirmed = pl.when(is_short_list, _IS_CNV, is_unconfirmed_junction(pl.col("length"))).then(
        policy.RIVALS_OF_AN_UNCONFIRMED_JUNCTION
    )
    events = events.with_columns(
        rivals=seen + unconfirmed.otherwise(policy.UNSEEN_RIVALS * ~is_curated),
        peers=of_others(pl.col("share")).round(),
    )
    allowance = pl.max_horizontal(factor(ALLOWANCE_SIGNS, weights["allowance"]), is_curated.cast(pl.Float64))
    weight = 1 / (1 + pl.col("doubt") * pl.col("rivals") / allowance)
    return events.select(
        *("doubt", "rivals", "in_exons", "peers"),
        doubts=doubts.to_struct(),
        call_weight=pl.when(is_judged).then(1.0).otherwise(weight),
    )


def _in_exons(events: pl.DataFrame, reference: Reference) -> pl.Series:
    """Whether each event touches an exon. A caller's many false calls in gene deserts say little of these."""
    parts = unnested(events, "parts")
    starts, ends = axis_intervals(parts)
    touching = parts["row"].filter(_exons(reference).count(starts - 1, ends + 1) > 0)
    return pl.Series(np.bincount(touching.to_numpy(), minlength=events.height) > 0)


@last_kept
def _exons(reference: Reference) -> Track:
    return Track.flattened(*reference.genes.exons["any"].flat()[1:])
