"""The weights of the signs that a call is false, by a logistic regression on two kinds of example.

HG002's calls are labelled against GIAB's benchmark, which has only deletions and insertions in the easier
parts of the genome. For junctions and for the hard parts, recurrence gives the labels. A call that no
population's table has, but an unrelated person has too, is no rare allele, and a planted cause is one.
"""

from collections.abc import Iterable, Mapping

import numpy as np
import polars as pl
import torch

from recipes.call_sets import CallSet
from recipes.minimising import minimised
from recipes.planted_genomes import HEALTHY
from svrank.defaults import MAX_AF
from svrank.events.nesting import unnested
from svrank.events.pairing import near_at_both_ends
from svrank.genome.chromosomes import axis_intervals
from svrank.policy import SHORTEST_DOUBTED_BY_DEPTH
from svrank.rank.call_signs import CALL_SIGNS, call_signs
from svrank.rank.call_weight import DECADES, IS_RIVAL
from svrank.reference import Reference

LABELLED_AS = {"cuteSV": "cutesv", "SVIM": "svim", "Manta": "manta", "Delly": "delly", "DRAGEN": "dragen_sv"}
SAME_PLACE = 500  # bases between the ends of one call in two people
MOST_OF_A_CLASS = 150  # that count in a stratum, so that no one caller or kind decides the weights
PENALTY = 1.0
_IS_HEALTHYS = pl.col("patient") == HEALTHY
# Short losses and gains, longer ones, insertions, and all that joins two distant places.
_KIND = (
    pl.when(pl.col("svtype").is_in(["DEL", "DUP"]), DECADES < 2)
    .then(pl.when(DECADES < 0).then(pl.lit("short")).otherwise(pl.lit("long")))
    .otherwise(pl.col("svtype").replace({"DEL": "BND", "DUP": "BND", "INV": "BND", "CPX": "BND"}))
)


def examples(
    genomes: Mapping[CallSet, pl.DataFrame], labels: pl.DataFrame, reference: Reference
) -> Iterable[pl.DataFrame]:
    """Tables of signs, with `is_false` and the `stratum` within which calls are compared."""
    for call_set, events in genomes.items():
        signs = call_signs(events, reference).hstack(events.select(stratum=pl.lit(call_set.name) + _KIND))
        passes = pl.col("failed_filters").is_null()
        if call_set.person == "HG002" and call_set.caller in LABELLED_AS:
            own = labels.filter(caller=LABELLED_AS[call_set.caller]).unique("id", keep="first")
            is_false = pl.col("id").replace_strict(own["id"], own["true"] == 0, default=None)
            labelled = signs.hstack(events.select(is_false=pl.when(_IS_HEALTHYS, passes).then(is_false)))
            # Most true calls are common ones, so their places say nothing of a rare allele's.
            yield labelled.drop_nulls().with_columns(
                *(pl.lit(0.0).alias(name) for name in ("in common CNVs", "at a common insertion")),
                stratum=pl.col("stratum") + " labelled",
            )
        recurs = _recurs(events, unrelated_to(call_set, genomes))
        is_false = pl.when(~_IS_HEALTHYS).then(False).when(IS_RIVAL & recurs).then(True)
        # A planted cause comes alone, whereas a real one is often called in pieces.
        yield signs.hstack(events.select(is_false=is_false)).drop_nulls().with_columns(crowded=0.0)


def examples_of_depth(events: pl.DataFrame, unrelated: Iterable[pl.DataFrame]) -> pl.DataFrame:
    """Calls that were read with a depth caller's, whose silence may tell false ones from common ones."""
    recurs = _recurs(events, unrelated)
    is_long = pl.col("svtype").is_in(["DEL", "DUP"]) & (pl.col("length") >= SHORTEST_DOUBTED_BY_DEPTH)
    is_false = pl.when(pl.col("credible_af") > MAX_AF).then(False).when(IS_RIVAL & recurs).then(True)
    signs = dict.fromkeys(CALL_SIGNS, pl.lit(0.0)) | {
        "denied by depth": pl.col("depth_is_silent").cast(float)
    }
    has_a_junction = (
        is_long & pl.col("failed_filters").is_null() & pl.col("found_by").is_in(["junction", "both"])
    )
    return events.select(
        **signs, stratum=pl.lit("depth"), is_false=pl.when(has_a_junction).then(is_false)
    ).drop_nulls()


def unrelated_to(call_set: CallSet, genomes: Mapping[CallSet, pl.DataFrame]) -> list[pl.DataFrame]:
    """The healthy calls of the other family. There are two: HG002, and HG00514 with her father."""
    is_hg002 = call_set.person == "HG002"
    return [
        events.filter(_IS_HEALTHYS)
        for other, events in genomes.items()
        if (other.person == "HG002") != is_hg002
    ]


def _recurs(events: pl.DataFrame, unrelated: Iterable[pl.DataFrame]) -> pl.Series:
    return pl.Series(np.any([_shared(events, theirs) for theirs in unrelated], axis=0))


def _shared(ours: pl.DataFrame, theirs: pl.DataFrame) -> np.ndarray:
    """Whether each event's outermost ends, on GRCh38, are those of one of theirs."""

    def ends(events: pl.DataFrame) -> pl.DataFrame:
        parts = unnested(events.select("parts"), "parts")
        first, last = axis_intervals(parts)
        return (
            parts.select("row", first=first, last=last).group_by("row").agg(pl.min("first"), pl.max("last"))
        )

    own, others = ends(ours), ends(theirs.filter(pl.col("zygosity") != "absent"))
    one, other = ((each["first"].to_numpy(), each["last"].to_numpy()) for each in (own, others))
    found, _ = near_at_both_ends(one, other, SAME_PLACE, SAME_PLACE)
    return np.isin(np.arange(ours.height), own["row"].to_numpy()[found])


def fit_doubt(rows: pl.DataFrame) -> dict[str, float]:
    """True and false calls weigh the same in each stratum. No sign may speak for a call."""
    of_class = pl.len().over("stratum", "is_false")
    smaller = pl.min_horizontal(of_class, pl.len().over("stratum") - of_class, MOST_OF_A_CLASS)
    rows = rows.with_columns(
        weight=smaller / of_class, stratum=pl.col("stratum").rank("dense").cast(pl.Int64) - 1
    )
    signs, is_false, weight, stratum = (
        torch.tensor(each.to_numpy())
        for each in (
            rows.select(*CALL_SIGNS),
            rows["is_false"].cast(pl.Float64),
            rows["weight"],
            rows["stratum"],
        )
    )

    def loss(values: torch.Tensor) -> torch.Tensor:
        weights, intercepts = values[: len(CALL_SIGNS)], values[len(CALL_SIGNS) :]
        logits = signs @ weights + intercepts[stratum]
        errors = torch.nn.functional.binary_cross_entropy_with_logits(
            logits, is_false, weight, reduction="sum"
        )
        return errors + PENALTY * (weights**2).sum()

    bounds = [(0, None)] * len(CALL_SIGNS) + [(None, None)] * (int(stratum.max()) + 1)
    return dict(zip(CALL_SIGNS, minimised(loss, bounds), strict=False))
