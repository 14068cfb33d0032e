"""How much more often such a change to such a gene is a patient's cause than a healthy person's rare SV."""

import numpy as np
import polars as pl

from svrank import policy
from svrank.events.nesting import by_gene, unnested
from svrank.genome.chromosomes import axis_intervals
from svrank.io.threads import last_kept
from svrank.rank.call_weight import DECADES, IS_JUNCTION
from svrank.rank.second_hits import NO_NORMAL_COPY, damages
from svrank.rank.weights import Signs, Weights, factor
from svrank.reference import Reference

_MECHANISM = pl.col("mechanism")
_GAINED = _MECHANISM == "whole gene gained"
# A syndrome is established as a whole. Its genes all count as sensitive to dosage, so its key gene can lead.
_IN_A_SYNDROME = (pl.col("least_fit") > 0) & (_MECHANISM != "regulatory region")
# Where a relative is affected too, the cause is expected to be inherited.
IS_DE_NOVO = (
    pl.col("inheritance").eq_missing("de novo")
    & ~pl.col("unseen_in_a_parent")
    & pl.col("affected_family").eq_missing(1)
)
_SIZE = DECADES.clip(-1, 4)
_IS_LOSS, _IS_GAIN = pl.col("svtype") == "DEL", pl.col("svtype") == "DUP"
EVENT_SIGNS: Signs = {
    "any": pl.lit(1),
    "size of a loss": _IS_LOSS * _SIZE,
    "large loss": _IS_LOSS * (_SIZE - 2).clip(0),
    "gain": _IS_GAIN,
    "size of a gain": _IS_GAIN * _SIZE,
    "large gain": _IS_GAIN * (_SIZE - 2).clip(0),
    "insertion": pl.col("svtype") == "INS",
    "balanced": pl.col("balanced"),
    "junction": IS_JUNCTION,
    # An event's genes add up, so one with many would otherwise gain by their number alone.
    "many genes": pl.col("summed_effect").clip(1).log(),
}
GENE_SIGNS: Signs = {
    "whole gene gained": _GAINED,
    "splice site": _MECHANISM == "splice site",
    "promoter": _MECHANISM == "promoter",
    "enhancers": _MECHANISM == "enhancers",
    "near exon": _MECHANISM == "near exon",
    "proximity": _MECHANISM == "proximity",
    "untranslated": pl.col("untranslated"),
    "in frame": pl.col("in_frame"),
}
_LOSES = damages(_MECHANISM) | (_MECHANISM == "enhancers")
MODE_SIGNS: dict[str, Signs] = {
    "dominant": {
        "haploinsufficient": _LOSES & (pl.col("haploinsufficient") | _IN_A_SYNDROME),
        "constrained": _LOSES * pl.max_horizontal("constraint", _IN_A_SYNDROME),
    },
    "recessive": {"recessive": pl.lit(1)},
}


def with_disease_weights(genes: pl.DataFrame, events: pl.DataFrame, weights: Weights) -> pl.DataFrame:
    """Add `dominant_disease` and `recessive_disease` to a flat table of genes that has `gene_context`.

    `events` have their `summed_effect`.
    """
    fitted, is_listed = weights["disease"], events["listed_effect"].is_not_null().gather(genes["row"])
    of_event = events.with_columns(weight=factor(EVENT_SIGNS, fitted))["weight"].gather(genes["row"])
    of_gene = pl.lit(
        of_event * genes.lazy().select(factor(GENE_SIGNS, fitted)).collect(engine="streaming").to_series()
    )
    # One de novo hit is no sign of a recessive disease, unless it takes the only copy.
    is_de_novo = pl.lit(events.select(IS_DE_NOVO).to_series().gather(genes["row"]))
    de_novo = {"dominant": is_de_novo, "recessive": is_de_novo & NO_NORMAL_COPY}
    return genes.with_columns(
        pl.when(is_listed)
        .then(of_listed(pl.col("effect")))
        .otherwise(of_gene * factor(signs, fitted) * pl.when(de_novo[mode]).then(policy.DE_NOVO).otherwise(1))
        .alias(f"{mode}_disease")
        for mode, signs in MODE_SIGNS.items()
    )


def of_listed(effect: pl.Expr) -> pl.Expr:
    """For a repeat, a disomy or a mitochondrial deletion. The less sure one is, the commoner in health."""
    return policy.LISTED_WEIGHT * effect**policy.LISTED_POWER


def gene_context(genes: pl.DataFrame, events: pl.DataFrame, reference: Reference) -> pl.DataFrame:
    """What the signs need to know of each gene, and of where in it the event lies."""
    return _of_genes(reference)[genes["gene_row"]].hstack(_coding_changes(genes, events, reference))


@last_kept
def _of_genes(reference: Reference) -> pl.DataFrame:
    return reference.gene_scores.select(
        autosomal=reference.genes.autosomal,
        haploinsufficient=reference.gene_facts.haploinsufficient,
        constraint=((pl.col("phaplo") + 1 - pl.col("loeuf")) / 2).cast(pl.Float32),
    )


def _coding_changes(genes: pl.DataFrame, events: pl.DataFrame, reference: Reference) -> pl.DataFrame:
    """For a simple loss, gain or insertion in an exon: whether it is `untranslated`, or `in_frame`.

    It is untranslated if it misses every transcript's coding sequence, in a gene that has one. It is in frame
    if it lies wholly within the coding sequence, and changes that by whole codons.
    """
    simple = events.select(pl.col("svtype").is_in(["DEL", "DUP", "INS"]) & (pl.col("parts").list.len() == 1))
    hits = genes.select("row", "gene_row", "mechanism").filter(_MECHANISM == "disrupted")
    hits = hits.filter(simple.to_series().gather(hits["row"]))
    starts, ends = axis_intervals(unnested(events.select("parts")[hits["row"]], "parts"))
    is_point = starts == ends  # an insertion is in the exon that holds a base on either side of it
    starts, ends, gene = starts - is_point, ends + is_point, hits["gene_row"].to_numpy().astype(np.int64)
    coding = reference.genes.exons["any_coding"].bases(gene, starts, ends)
    changes = hits.select(
        "row",
        "gene_row",
        untranslated=(coding == 0) & ~reference.genes.noncoding[gene],
        in_frame=pl.Series(coding == ends - starts) & (events["length"].gather(hits["row"]) % 3 == 0),
    )
    return by_gene(changes, genes)
