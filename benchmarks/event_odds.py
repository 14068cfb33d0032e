"""The last steps of rank/score.py, for benchmarks that weigh a genome once and then try many phenotypes."""

import polars as pl

from svrank.defaults import PRIOR
from svrank.phenoweight.fits import best_ratio, gene_fits
from svrank.rank.odds import likelihood_ratio, with_suited_mode
from svrank.rank.probability import explanations, probabilities


def with_ratios(genes, events, loci, evidence, reference):
    """Genes that have their weights by mode, with their likelihood `ratio` for this phenotype."""
    fits = gene_fits(genes, events, loci, evidence, reference, 1)
    genes = with_suited_mode(genes.hstack(fits), best_ratio(evidence, reference))
    return genes.with_columns(ratio=likelihood_ratio())


def event_odds(genes):
    """A row for each event: its `odds`, and its top gene's columns."""
    ratio = pl.col("ratio")
    of_top = pl.col("gene", "mechanism", "recessive", "other_copy", "call_weight", "fit").get(ratio.arg_max())
    found = genes.group_by("row", maintain_order=True).agg(of_top, odds=ratio.sum() * PRIOR / (1 - PRIOR))
    return found.rename({"gene": "top_gene"})


def with_scores(events):
    """For ranked events with their odds, `allele` and `aneuploidy`."""
    scores, p_explained = probabilities(events.with_columns(explanations(events), status=pl.lit("ranked")))
    return events.with_columns(scores, p_explained=p_explained)
