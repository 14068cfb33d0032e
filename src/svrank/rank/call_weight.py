"""The chance that a call is a real and rare allele, by its signs and by the file's other calls of its kind.

    call_weight = 1 / (1 + doubt x rivals / allowance)

`doubt` is the product of the call's signs. A genome has only so many real and rare SVs of one kind, which is
the kind's `allowance`, so the more `rivals` of that kind a file holds, the more of them are false. Each rival
counts by 1 / its own doubt. One translocation in a genome therefore keeps its weight, and one of hundreds
does not. And a caller whose calls all look good, or all look poor, gains and loses nothing by that.
"""

import polars as pl

from svrank import policy
from svrank.defaults import MAX_AF
from svrank.rank.call_signs import CALL_SIGNS, call_signs
from svrank.rank.weights import Signs, Weights, factor
from svrank.reference import Reference

_SVTYPE = pl.col("svtype")
IS_JUNCTION = ~_SVTYPE.is_in(["DEL", "DUP", "INS"]) & ~pl.col("balanced")
# The powers of ten by which a span is longer than 1 kb.
DECADES = pl.when(_SVTYPE.is_in(["DEL", "DUP", "INV"])).then(pl.col("length").log10() - 3).fill_null(0)
_BY_DEPTH_ALONE = pl.col("found_by").eq_missing("depth")
_IS_JOINED = pl.col("junction_only") | ~_SVTYPE.is_in(["DEL", "DUP", "INS"])
_IS_LONG = (pl.col("length") >= policy.SHORTEST_FAR_JUNCTION) & (_SVTYPE != "INS")
# Misplaced reads make a junction between any two places, so such calls are one kind, whatever their type.
_IS_FAR = _IS_JOINED & (_IS_LONG | _SVTYPE.is_in(["BND", "CPX"])).fill_null(False)
# A rare allele is seldom on both copies, where an error in the reference genome always is.
_IS_HOMOZYGOUS = pl.col("zygosity") == "homozygous"
# Any other call competes with those of its type, size and zygosity that rest on like evidence.
_KIND = pl.when(~_IS_FAR).then(
    pl.struct(
        "svtype",
        "junction_only",
        found_by=pl.col("found_by").fill_null("junction"),
        size=DECADES.floor().clip(-1, 3),
        homozygous=_IS_HOMOZYGOUS,
    )
)
ALLOWANCE_SIGNS: Signs = {
    "any": pl.lit(1),
    "gain": ~_IS_FAR & (_SVTYPE == "DUP"),
    "insertion": _SVTYPE == "INS",
    "inversion": ~_IS_FAR & _IS_JOINED & (_SVTYPE != "DEL") & (_SVTYPE != "DUP"),
    "short": DECADES < 0,
    "long": ~_IS_FAR * DECADES.clip(0),
    "short, by depth": _BY_DEPTH_ALONE * (2 - DECADES).clip(0, 2),
    "far": _IS_FAR,
    "far, and long": (_IS_FAR & ~IS_JUNCTION) * (DECADES - 2).clip(0),
    "far, a gain": _IS_FAR & (_SVTYPE == "DUP"),
    "far, balanced": _IS_FAR & pl.col("balanced"),
    "far, one junction": _IS_FAR & IS_JUNCTION,
    "homozygous": _IS_HOMOZYGOUS,
}
# A panel and --max-af choose what is shown. They do not change how noisy the caller is.
IS_RIVAL = (
    (pl.col("status") != "skipped")
    & (pl.col("failed_filters").is_null() | (pl.col("status") == "ranked"))
    & (pl.col("zygosity") != "absent")
    & (pl.col("credible_af").fill_null(0) <= MAX_AF)
    & pl.col("aneuploidy").is_null()
)


def call_weights(events: pl.DataFrame, reference: Reference, weights: Weights) -> pl.DataFrame:
    """For events with their `allele`: `call_weight`, the `doubt` and `rivals` behind it, and `doubts`.

    `doubts` holds what each sign multiplies the doubt by. `peers` is the plain count of the rivals.
    """
    signs = call_signs(events, reference)
    doubts = signs.select(factor({name: pl.col(name)}, weights["doubt"]).alias(name) for name in CALL_SIGNS)
    events = events.drop("genes", strict=False).hstack(
        signs.select(doubt=factor({name: pl.col(name) for name in CALL_SIGNS}, weights["doubt"]))
    )
    # An allele that was called several times is one rival in all, and none to itself.
    counted = events.with_columns(kind=_KIND.rank("dense"), share=IS_RIVAL / pl.len().over("allele"))

    def of_others(value: pl.Expr) -> pl.Expr:
        return (value.sum().over("kind") - value.sum().over("kind", "allele")).clip(0)

    # One rival is no sign of noise, since two real SVs of a kind do come together. But a call that rests on
    # reads may be false even in a file that has no other.
    from_reads = pl.col("supporting_reads").is_not_null() | pl.col("quality").is_not_null()
    unseen = policy.UNSEEN_RIVALS * (
        from_reads | (pl.col("junction_only") & pl.col("record_form").is_not_null())
    )
    found = counted.with_columns(
        rivals=(of_others(pl.col("share") / pl.col("doubt")) - 1).clip(0) + unseen,
        peers=of_others(pl.col("share")).round(),
    )
    # A short list with no reads comes from an array or a report. Its several large CNVs may all be real.
    is_curated = (IS_RIVAL.sum() <= policy.MOST_CURATED_CALLS) & pl.col("supporting_reads").is_null()
    allowance = pl.max_horizontal(factor(ALLOWANCE_SIGNS, weights["allowance"]), is_curated.cast(pl.Float64))
    weight = 1 / (1 + pl.col("doubt") * pl.col("rivals") / allowance)
    # The lists have judged such an event by its own reads, and its many normal loci are no rivals.
    return found.select(
        "doubt",
        "rivals",
        "peers",
        doubts=doubts.to_struct(),
        call_weight=pl.when(pl.col("listed_effect").is_null()).then(weight).otherwise(1.0),
    )
