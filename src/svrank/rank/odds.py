"""Each gene's odds of being the cause through each event: the product of a few named factors.

docs/methods/score.md gives the model, and docs/develop/architecture.md the steps to add a sign to it.
"""

import math

import numpy as np
import polars as pl

from svrank.events.nesting import by_gene, unnested
from svrank.phenotype.profiles import MODES
from svrank.rank.disease_weight import gene_context, with_disease_weights
from svrank.rank.genotype_weight import with_genotype_weights
from svrank.rank.imprinting import weighed_by_imprint
from svrank.rank.second_hits import other_copy_damage
from svrank.rank.weights import Weights
from svrank.reference import Reference

# A null `family_weight` means that nothing is known of the family, and counts as 1.
GENE_FACTORS = ("call_weight", "effect", "disease_weight", "genotype_weight", "fit", "family_weight")
_BY_MODE = {
    "disease_weight": "disease",
    "genotype_weight": "genotype",
    "fit": "fit",
    "family_weight": "family",
}
_OF_THE_EVENT = ("svtype", "zygosity", "credible_af", "inherited_from", "status", "call_weight")


def likelihood_ratio() -> pl.Expr:
    """How much likelier a gene's call and the terms are if it is the cause than if no SV is."""
    return math.prod((pl.col(name) for name in GENE_FACTORS[:-1]), start=pl.col("family_weight").fill_null(1))


def with_signs(genes: pl.DataFrame, events: pl.DataFrame, reference: Reference) -> pl.DataFrame:
    """Add all that the genes' signs read, given events with their `call_weight`.

    `other_copy` is the strongest damage to the gene's other copy, from 0 to 1.
    """
    # These are copied to every gene of every event, so text would take much memory.
    of_events = events.select(_OF_THE_EVENT).with_columns(pl.col(pl.String).cast(pl.Categorical))
    genes = genes.hstack(of_events[genes["row"]]).hstack(gene_context(genes, events, reference))
    small_hits = unnested(events, "pairs").select("row", "gene_row", "small_hit")
    compound = unnested(events, "compound_in").with_columns(compound=1.0)
    partners = by_gene(small_hits, genes), by_gene(compound, genes)
    other_copy = pl.max_horizontal(other_copy_damage(genes, events), *(each.to_series() for each in partners))
    return genes.with_columns(other_copy=other_copy)


def with_summed_effects(events: pl.DataFrame, genes: pl.DataFrame) -> pl.DataFrame:
    summed = np.bincount(genes["row"].to_numpy(), genes["effect"].to_numpy(), events.height)
    return events.with_columns(summed_effect=summed)


def with_weights_by_mode(
    genes: pl.DataFrame, events: pl.DataFrame, reference: Reference, weights: Weights
) -> pl.DataFrame:
    """Add `call_weight`, and for each mode of inheritance the disease's, genotype's and family's weights.

    None of these depends on the patient's terms.
    """
    signed = with_signs(genes, events, reference)
    weighed = with_disease_weights(signed, with_summed_effects(events, genes), weights)
    added = (f"{mode}_{name}" for mode in MODES for name in ("disease", "genotype"))
    genes = with_genotype_weights(weighed, weights).select(
        *genes.columns, "call_weight", "other_copy", *added
    )
    families = [f"{mode}_family" for mode in MODES]
    genes = genes.hstack(events.select(*families, "affected_family")[genes["row"]])
    return genes.with_columns(map(weighed_by_imprint, families)).drop("affected_family")


def with_suited_mode(genes: pl.DataFrame, best_ratio: float) -> pl.DataFrame:
    """Keep the factors of the mode of inheritance that gives each gene more. `recessive` says which it is.

    The fits come against the best gene, whose own likelihood ratio is `best_ratio`.
    """
    dominant, recessive = (
        math.prod((pl.col(f"{mode}_{name}").fill_null(1) for name in _BY_MODE.values()), start=pl.lit(1.0))
        for mode in MODES
    )
    chosen = {
        factor: pl.when("recessive").then(f"recessive_{name}").otherwise(f"dominant_{name}")
        for factor, name in _BY_MODE.items()
    }
    chosen["fit"] *= best_ratio
    genes = genes.with_columns(recessive=recessive > dominant).with_columns(**chosen)
    return genes.drop(pl.selectors.starts_with("dominant_", "recessive_"), "least_fit", "holds_end")
