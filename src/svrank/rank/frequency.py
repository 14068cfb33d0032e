"""Population frequencies, and the common losses that may still be a diagnosis."""

import numpy as np
import polars as pl

from svrank.genome import axis_intervals
from svrank.intervals import Bools, Floats, Ints, reciprocal_pairs
from svrank.reference import Reference
from svrank.stage import unnested

MATCH_OVERLAP = 0.7


def population_frequencies(events: pl.DataFrame, reference: Reference) -> Floats:
    """Each event's highest frequency among the sites of its type that it matches; NaN if there is none."""
    frequencies = np.full(events.height, np.nan)
    parts = unnested(events, "parts").filter(pl.col("row").is_unique())
    population = reference.table("population")
    for (svtype,), sites in population.group_by("svtype"):
        calls = parts.filter(kind=svtype)
        (starts, ends), (site_starts, site_ends) = axis_intervals(calls), axis_intervals(sites)
        call, site = reciprocal_pairs(starts, ends, site_starts, site_ends, MATCH_OVERLAP)
        alike = ~_hits_more_disease_exons(
            starts[call], ends[call], site_starts[site], site_ends[site], reference
        )
        # Through text, so that 0.01 in 32 bits is still 0.01 in 64.
        found = sites["af"].gather(site[alike]).cast(pl.String).cast(pl.Float64).to_numpy()
        np.fmax.at(frequencies, calls["row"].to_numpy()[call[alike]], found)
    return frequencies


def _hits_more_disease_exons(
    starts: Ints, ends: Ints, site_starts: Ints, site_ends: Ints, reference: Reference
) -> Bools:
    """A rare call that reaches a disease gene's exon is not the common site that stops short of it."""
    pair, gene = reference.genes.index.overlapping(starts, ends)
    scores, exons = reference.gene_scores, reference.genes.exons["any_coding"]
    causes_disease = (scores["monoallelic"] + scores["biallelic"] + scores["clingen_loss"]).to_numpy()[
        gene
    ] > 0
    hit = exons.count(gene, starts[pair], ends[pair])
    shared = exons.count(gene, np.maximum(starts, site_starts)[pair], np.minimum(ends, site_ends)[pair])
    return np.bincount(pair[causes_disease & (hit > shared)], minlength=len(starts)) > 0


def recessive_losses(events: pl.DataFrame, reference: Reference) -> pl.Series:
    """For each deletion that may leave a recessive disease gene no working copy, how and which gene."""
    hits = _damaging_hits(events, reference)
    scores = reference.gene_scores.select("biallelic", "sex_linked").cast(pl.Boolean)[hits["gene_row"]]
    zygosity = pl.col("zygosity")
    how = (
        pl.when(zygosity.is_in(["homozygous", "hemizygous"]))
        .then(zygosity)
        .when(zygosity == "unknown")
        .then(pl.lit("possibly biallelic"))
        .when(pl.struct("svtype", "start", "end", "genotype").n_unique().over("gene_row") > 1)
        .then(pl.lit("possibly compound"))
    )
    losses = (
        hits.hstack(scores)
        .with_columns(how=how, gene=reference.genes.symbols.gather(hits["gene_row"]))
        .filter(pl.col("biallelic") | pl.col("sex_linked"), pl.col("how").is_not_null(), svtype="DEL")
        .group_by("row")
        .agg(loss=pl.col("how").first() + " loss of " + pl.col("gene").unique().sort().str.join(" and "))
    )
    rows = pl.DataFrame({"row": np.arange(events.height, dtype=np.uint32)})
    return rows.join(losses, on="row", how="left", maintain_order="left")["loss"]


def _damaging_hits(events: pl.DataFrame, reference: Reference) -> pl.DataFrame:
    """The (row, gene_row) pairs in which a carried event damages a gene; a whole gene's gain is no damage."""
    genes = reference.genes
    carried = (
        events.select("genes", "svtype", "genotype", "zygosity", "parts")
        .with_row_index("row")
        .filter(pl.col("zygosity") != "absent")
    )
    direct = pl.element().struct.field("relation").is_in(["fusion", "truncated", "exonic"])
    hits = (
        carried.with_columns(pl.col("genes").list.filter(direct), part=pl.col("parts").list.first())
        .explode("genes", empty_as_null=False)
        .select(
            "row",
            "svtype",
            "genotype",
            "zygosity",
            pl.col("genes").struct.field("gene_row"),
            pl.col("part").struct.field("chrom", "start", "end"),
        )
    )
    (starts, ends), gene = axis_intervals(hits), hits["gene_row"].to_numpy()
    spans_gene = (starts <= genes.transcript_starts[gene]) & (ends >= genes.transcript_ends[gene])
    return hits.filter(~((pl.col("svtype") == "DUP") & pl.Series(spans_gene)))
