"""Each event's score, with its factors and its top gene, by svrank's own model or by DeepSVP's."""

import math
from enum import StrEnum
from typing import NamedTuple

import numpy as np
import polars as pl

from svrank import policy
from svrank.defaults import METHOD
from svrank.events.columns import IS_MITOCHONDRIAL, MECHANISM, RELATION
from svrank.events.nesting import by_gene, by_row, unnested
from svrank.events.stamp import Stamp
from svrank.phenoweight.changes import changes
from svrank.phenoweight.fits import fits_without_terms, gene_merit
from svrank.rank.alleles import alleles
from svrank.rank.call_weight import call_weights
from svrank.rank.disease_weight import of_listed
from svrank.rank.imprinting import imprints_of_genes, weighed_by_imprint
from svrank.rank.odds import GENE_FACTORS, likelihood_ratio, with_suited_mode, with_weights_by_mode
from svrank.rank.probability import explanations, probabilities
from svrank.rank.second_hits import damages, raised_by_second_hit
from svrank.rank.weights import shipped_weights
from svrank.reference import Reference


class Method(StrEnum):
    """How the events are scored."""

    PHENOTYPE = METHOD  # as the probability of being the cause of the patient's phenotype
    PATHOGENICITY = "pathogenicity"  # likewise, but there is no phenotype or alpha is 0
    DEEPSVP_MAX = "deepsvp-max"
    DEEPSVP_AVERAGE = "deepsvp-average"

    @staticmethod
    def of(stamp: Stamp) -> "Method":
        """The method for a table that `phenoweight` has weighed."""
        asked_for = Method(stamp.settings.get("method", METHOD))
        if asked_for is Method.PHENOTYPE and (stamp.phenotype is None or stamp.settings["alpha"] == 0):
            return Method.PATHOGENICITY
        return asked_for

    @property
    def is_deepsvps(self) -> bool:
        return self in (Method.DEEPSVP_MAX, Method.DEEPSVP_AVERAGE)


# The columns whose product is an event's `odds`, and those whose product is its score by DeepSVP's methods.
# A null counts as 1.
FACTORS = ("prior_odds", *GENE_FACTORS, "other_genes")
DEEPSVP_FACTORS = ("deepsvp_score", "pair_weight", "call_weight", "family_weight")
# What an event takes from its top gene by any method.
_OF_THE_TOP_GENE = ("relation", "mechanism", "phenotype_source", "change", "imprint")


class Scores(NamedTuple):
    events: pl.DataFrame  # with `score`, `odds`, their factors and `top_gene`
    # A flat table, whose `row` is the event's. Of an event's genes, the best has the highest `merit`, and
    # `is_top` marks it. Only the few that are shown are ever sorted.
    genes: pl.DataFrame
    p_explained: float | None


def scores_of(events: pl.DataFrame, reference: Reference, stamp: Stamp, prior: float) -> Scores:
    """Score the events, which have their status. `prior` is the share of patients who have a causal SV."""
    genes = with_changes(unnested(events, "genes"), events, reference)
    genes = genes.with_columns(_may_lead(genes, events))
    method = Method.of(stamp)
    if method.is_deepsvps:
        return _by_deepsvp(events, genes)
    best_ratio = 1.0
    if stamp.phenotype and method is Method.PHENOTYPE:
        best_ratio = stamp.phenotype["best_ratio"] ** stamp.settings["alpha"]
    else:
        genes = genes.with_columns(fits_without_terms(genes, events, reference))
    events = with_call_weights(events, reference)
    genes = with_suited_mode(with_weights_by_mode(genes, events, reference, shipped_weights()), best_ratio)
    genes = _with_merits(genes, likelihood_ratio())
    events = _with_odds(events.drop("call_weight"), genes, best_ratio, prior)
    scores, p_explained = probabilities(events.with_columns(explanations(events)))
    # An event's score is shared out among its genes.
    share = (pl.col("merit") / events["likelihood_ratio"].gather(genes["row"])).fill_nan(0).clip(0, 1)
    genes = genes.with_columns(gene_score=share * scores.gather(genes["row"]))
    return Scores(events.with_columns(scores), genes.drop("may_lead"), p_explained)


def with_call_weights(events: pl.DataFrame, reference: Reference) -> pl.DataFrame:
    events = events.with_columns(alleles(events))
    return events.hstack(call_weights(events, reference, shipped_weights()))


def _with_odds(events: pl.DataFrame, genes: pl.DataFrame, best_ratio: float, prior: float) -> pl.DataFrame:
    """An event may be the cause through any of its genes, so their ratios add up.

    It shows its top gene's factors, and `other_genes` is what the rest multiply those by.
    """
    merits = genes.select(pl.col("merit") * pl.col("may_lead")).to_series().to_numpy()
    summed = pl.Series(np.bincount(genes["row"].to_numpy(), merits, events.height), dtype=pl.Float64)
    events = _with_top_genes(events, genes.filter("is_top"), *GENE_FACTORS, "recessive", "other_copy")
    effect = pl.col("listed_effect")
    events = _with_mitochondrial_factors(
        events.with_columns(other_genes=(summed / likelihood_ratio()).fill_nan(1).clip(1)),
        disease_weight=of_listed(effect),
        fit=pl.col("listed_fit") * best_ratio,
        **dict.fromkeys(("genotype_weight", "call_weight", "other_genes"), pl.lit(1.0)),
    )
    events = events.with_columns(
        likelihood_ratio=likelihood_ratio() * pl.col("other_genes"), prior_odds=prior / (1 - prior)
    )
    return events.with_columns(odds=pl.col("prior_odds") * pl.col("likelihood_ratio"))


def _may_lead(genes: pl.DataFrame, events: pl.DataFrame) -> pl.Series:
    """With a panel, an event that affects any of its genes is scored by the best of those."""
    listed = (
        events.select(gene_row="panel_genes").with_row_index("row").explode("gene_row", empty_as_null=False)
    )
    if listed.is_empty():
        return pl.repeat(True, genes.height, eager=True).alias("may_lead")
    is_listed = by_gene(listed.with_columns(may_lead=True), genes)["may_lead"].fill_null(False)
    return is_listed | ~genes["row"].is_in(listed["row"].implode())


def _with_mitochondrial_factors(events: pl.DataFrame, **factors: pl.Expr) -> pl.DataFrame:
    """A mitochondrial deletion has none of the reference's genes, so it is scored as a whole."""
    own = {
        "top_gene": pl.col("causes").list.first().struct.field("gene"),
        "relation": pl.lit("exonic", RELATION),
        "mechanism": pl.lit("mitochondrial deletion", MECHANISM),
        "effect": pl.col("listed_effect"),
    }
    return events.with_columns(
        pl.when(IS_MITOCHONDRIAL).then(value).otherwise(name).alias(name)
        for name, value in (own | factors).items()
    )


def with_changes(genes: pl.DataFrame, events: pl.DataFrame, reference: Reference) -> pl.DataFrame:
    """Add each gene's `change`, the event's `origin`, and which `imprint` that copy of the gene has."""
    genes = genes.hstack(changes(genes, events))
    return genes.with_columns(imprints_of_genes(genes, events, reference))


def _with_merits(genes: pl.DataFrame, merit: pl.Expr) -> pl.DataFrame:
    """Add `merit` and `is_top`. Of genes that tie, the first in the reference is the top one."""
    genes = genes.with_columns(merit=merit)
    merits = np.where(genes["may_lead"].to_numpy(), genes["merit"].fill_null(0).to_numpy(), -1)
    gene_rows = genes["gene_row"].to_numpy()
    event = genes["row"].rle_id().to_numpy()
    firsts = np.flatnonzero(np.diff(event, prepend=-1))
    is_best = merits == np.fmax.reduceat(merits, firsts)[event]
    top = np.minimum.reduceat(np.where(is_best, gene_rows, gene_rows.max(initial=0)), firsts)
    return genes.with_columns(is_top=gene_rows == top[event])


def _with_top_genes(events: pl.DataFrame, top_genes: pl.DataFrame, *more: str) -> pl.DataFrame:
    """Put the top gene's columns, with these `more`, in place of each event's list of genes."""
    top = top_genes.select("row", *_OF_THE_TOP_GENE, *more, top_gene="gene", top_row="gene_row")
    return events.drop("genes").hstack(by_row(top, events.height).drop("row"))


# ---- By DeepSVP's methods, a model scores the event as a whole, and its top gene is only named.


def _by_deepsvp(events: pl.DataFrame, genes: pl.DataFrame) -> Scores:
    genes = _with_merits(genes, gene_merit(by_deepsvp=True)).with_columns(gene_score="merit")
    top_genes = genes.with_columns(_imprint_of_the_event()).filter("is_top")
    events = _with_weights_of_whole_events(_with_top_genes(events, top_genes, "effect"))
    model, *weights = map(pl.col, DEEPSVP_FACTORS)
    score = math.prod((weight.fill_null(1) for weight in weights), start=model)
    events = _with_mitochondrial_factors(events).with_columns(score=score, odds=pl.lit(None, pl.Float64))
    return Scores(events, genes.drop("may_lead"), None)


def _imprint_of_the_event() -> pl.Expr:
    """No one gene speaks for the event, so it is on an active copy if that is so for any that it changes."""
    changed = damages(pl.col("mechanism")) | (pl.col("change") == "gene gained")
    imprint = pl.col("imprint")
    any_active = (changed & (imprint == "active")).any().over("row")
    active = pl.lit("active").cast(pl.dtype_of("imprint"))
    return pl.when(any_active).then(active).when(changed).then(imprint).alias("imprint")


def _with_weights_of_whole_events(events: pl.DataFrame) -> pl.DataFrame:
    """Add `pair_weight` and `family_weight`. Of the genotype and the call, only depth's silence counts.

    The model's probability p knows no genotype, so a small variant on the other copy multiplies its odds by
    as much as it would multiply the genotype's weight. If that is 1 + gain, p is multiplied by
    (1 + gain) / (1 + p x gain), and stays below 1.
    """
    probability, paired = pl.col("deepsvp_score"), pl.col("paired")
    gain = paired * (1 / policy.ONE_OF_TWO_COPIES - 1)
    compound = pl.col("inheritance").eq_missing("compound heterozygous")
    return events.with_columns(
        pair_weight=(1 + gain) / (1 + probability * gain),
        # A healthy parent may carry half of a pair.
        family_weight=pl.min_horizontal(
            raised_by_second_hit(pl.col("either_family"), paired), "affected_family"
        ),
        genotype_weight=pl.lit(None, pl.Float64),
        call_weight=pl.when("depth_is_silent").then(policy.DENIED_BY_DEPTH),
        disease_weight=pl.lit(None, pl.Float64),
        recessive=False,
        other_copy=pl.max_horizontal(paired, compound.cast(pl.Float64)),
    ).with_columns(weighed_by_imprint("family_weight"))
