"""Each gene's fit: its likelihood as the cause of the phenotype, against the genome's best gene.

There is a fit for a dominant disease and one for a recessive one, and `rank` chooses between them. Only the
diseases that the event could cause count, given what it does to the gene and which parent it came from.
"""

import numpy as np
import polars as pl

from svrank import policy
from svrank.events.columns import DIRECT, IS_MITOCHONDRIAL
from svrank.events.nesting import unnested
from svrank.genome.intervals import Floats
from svrank.io.threads import last_kept
from svrank.phenotype.causes import disease_causes
from svrank.phenotype.disease_fits import DiseaseFits
from svrank.phenotype.evidence import GeneEvidence, evidence_without_terms
from svrank.phenotype.ontology import Ontology, ontology_of
from svrank.phenoweight.changes import changes
from svrank.phenoweight.syndromes import KnownLoci, diseases_as_a_whole
from svrank.reference import Reference
from svrank.reference.diseases import CHANGE, PARENT
from svrank.variants.people.origin import suits_origin

FIT = pl.max_horizontal("dominant_fit", "recessive_fit")  # that of the mode which fits better
_MODES = ("dominant", "recessive")
_ORIGINS = (*PARENT.categories, None)


def gene_fits(
    genes: pl.DataFrame,
    events: pl.DataFrame,
    loci: KnownLoci,
    evidence: GeneEvidence | None,
    reference: Reference,
    alpha: float,
) -> pl.DataFrame:
    """`dominant_fit` and `recessive_fit` for a flat table of the events' genes that has their effects."""
    if evidence is None or alpha == 0:
        return pl.DataFrame({f"{mode}_fit": np.ones(genes.height) for mode in _MODES})
    rows = genes["gene_row"].to_numpy()
    change, origin = changes(genes, events).select(pl.col("change", "origin").to_physical())
    origin = origin.fill_null(_ORIGINS.index(None))
    by_diseases = _fits_by_change(evidence, reference, alpha)[:, change.to_numpy(), origin.to_numpy(), rows]

    # A syndrome's genes have a floor. It is recessive on X, where one changed copy may leave a woman healthy,
    # but no aneuploidy is recessive.
    aneuploid = events["aneuploidy"].is_not_null().gather(genes["row"]).to_numpy()
    one_is_enough = reference.genes.autosomal[rows] | aneuploid
    least = (genes["least_fit"].to_numpy() / best_ratio(evidence, reference)).clip(0, 1)
    as_a_whole = np.stack([least * one_is_enough, least * ~one_is_enough])
    if evidence.diseases:
        whole = diseases_as_a_whole(events, reference, loci)
        as_a_whole = np.maximum(as_a_whole, _syndrome_fits(genes, whole, evidence.diseases))
    if events["listed_effect"].count():
        _fit_listed(by_diseases, as_a_whole, genes, events, evidence, alpha)
    dominant, recessive = np.maximum(by_diseases, as_a_whole**alpha)
    return pl.DataFrame({"dominant_fit": dominant, "recessive_fit": recessive})


def best_ratio(evidence: GeneEvidence, reference: Reference) -> float:
    """The best gene's likelihood against the average disease gene's, which is what the fits are shares of.

    A patient with no causal SV has a cause in some other disease gene, so the average stands for that.
    """
    return float(f"{1 / evidence.likelihood[reference.gene_facts.in_hpo].mean():.9g}")


def fits_without_terms(genes: pl.DataFrame, events: pl.DataFrame, reference: Reference) -> pl.DataFrame:
    """The fits where every disease fits alike. A gene's is the share of its diseases that suit the event."""
    return gene_fits(genes, events, KnownLoci.of(events, reference), _no_terms(reference), reference, 1)


@last_kept
def _no_terms(reference: Reference) -> GeneEvidence:
    return evidence_without_terms(ontology_of(reference), reference.genes)


def _fit_listed(
    by_diseases: Floats,
    as_a_whole: Floats,
    genes: pl.DataFrame,
    events: pl.DataFrame,
    evidence: GeneEvidence,
    alpha: float,
) -> None:
    """Correct `by_diseases` for repeats and disomies, which cause only their listed diseases.

    Where those could not be fitted, the gene's whole fit stands in, for the locus's mode.
    """
    at = events["listed_effect"].is_not_null().gather(genes["row"]).arg_true().to_numpy()
    mode = events["causes"].gather(genes["row"][at]).list.first().struct.field("recessive").cast(pl.Int64)
    of_the_gene = evidence.likelihood[genes["gene_row"].to_numpy()[at]]
    least = policy.UNRELATED_TERMS * evidence.likelihood.mean()
    by_diseases[:, at] = 0
    by_diseases[mode.to_numpy(), at] = np.where(as_a_whole[:, at].any(axis=0), least, of_the_gene) ** alpha


def mitochondrial_fits(
    events: pl.DataFrame, evidence: GeneEvidence | None, reference: Reference, alpha: float
) -> pl.Series:
    """For each mitochondrial deletion, the fit of the best of its diseases; null for any other event."""
    is_mitochondrial = events.select(IS_MITOCHONDRIAL).to_series()
    fit = 1.0
    if evidence and is_mitochondrial.any():
        # Evidence by genes knows none of the mitochondrion's, so there it keeps the floor of a syndrome.
        fit = policy.SYNDROME_FIT / best_ratio(evidence, reference)
        if evidence.diseases:
            causes = (
                unnested(events.filter(is_mitochondrial), "causes").select("disease", "recessive").unique()
            )
            fit = max([fit, *evidence.diseases.of_syndromes(causes)["fit"]])
    return events.select(listed_fit=pl.when(is_mitochondrial).then(min(1.0, float(fit)) ** alpha)).to_series()


def gene_merit(*, by_deepsvp: bool) -> pl.Expr:
    """What puts an event's genes in order where their genotype, call and family are not weighed.

    It is effect x fit. As in DeepSVP's paper, that method goes by the match of the genes that are hit.
    """
    merit = pl.col("effect") * FIT
    if not by_deepsvp:
        return merit
    hit = pl.col("relation").is_in(DIRECT)
    return pl.when(hit.any().over("row")).then(hit * pl.col("phenotype_match")).otherwise(merit)


def inheritance_shares(evidence: GeneEvidence | None, reference: Reference) -> tuple[Floats, Floats]:
    """The part of each gene's fit that comes from dominant diseases, and from recessive ones."""
    facts = reference.gene_facts
    if evidence and evidence.inheritance:
        dominant, recessive = evidence.inheritance
    else:
        unknown = (~facts.monoallelic & ~facts.biallelic) * policy.UNKNOWN_MODE_SHARE
        dominant, recessive = facts.monoallelic + unknown, facts.biallelic + unknown
    # ClinGen knows of modes of inheritance that HPO does not state.
    return (
        np.where(dominant > 0, dominant, facts.haploinsufficient_on_autosome),
        np.where(recessive > 0, recessive, facts.biallelic),
    )


@last_kept  # a genome comes in many chunks
def _fits_by_change(evidence: GeneEvidence, reference: Reference, alpha: float) -> Floats:
    """An array of fits by mode, change, origin and gene.

    Each is the gene's whole fit, times the share of it that comes from diseases of that mode which such a
    change from that parent can cause. Evidence that knows no single diseases is shared out by mode alone.
    """
    shape = len(_MODES), len(CHANGE.categories), len(_ORIGINS), len(reference.genes)
    whole = evidence.likelihood**alpha
    shares = np.stack(inheritance_shares(evidence, reference))
    if evidence.diseases is None or evidence.lead is None:
        return np.broadcast_to((whole * shares)[:, None, None], shape)
    pairs = evidence.diseases.ontology.profiles.pairs.with_columns(ratio=evidence.diseases.ratios)
    of_gene = pairs.select(pl.col("ratio") / pl.col("ratio").sum().over("entrez")).to_series()

    fits = np.zeros(shape)
    for number, suited in enumerate(causes_by_origin(evidence.diseases.ontology, reference)):
        place = suited["change"].to_numpy(), suited["gene_row"].to_numpy()
        share = of_gene.gather(suited["pair"])
        for mode, by_change in zip(_MODES, fits, strict=True):
            np.add.at(by_change[:, number], place, (share * suited[mode]).to_numpy())
    fits *= whole

    # Where none of its diseases comes from such a change, the gene counts as one with no known disease.
    as_a_lead = (evidence.likelihood * evidence.lead) ** alpha * shares
    return np.where(fits.any(axis=0), fits, as_a_lead[:, None, None])


@last_kept
def causes_by_origin(ontology: Ontology, reference: Reference) -> list[pl.DataFrame]:
    """For each of the origins, the diseases that a change from that parent can cause, each once."""
    causes = disease_causes(ontology, reference).select(
        "pair", "gene_row", pl.col("change").to_physical(), "parent", *_MODES
    )
    suited = (
        causes.with_columns(origin=pl.lit(origin, PARENT)).filter(suits_origin()) for origin in _ORIGINS
    )
    return [table.unique(["pair", "gene_row", "change"]) for table in suited]


def _syndrome_fits(genes: pl.DataFrame, found: pl.DataFrame, diseases: DiseaseFits) -> Floats:
    """By mode, the fit of the disease that an event causes as a whole, for the genes that speak for it."""
    fits = np.zeros((len(_MODES), genes.height))
    if found.is_empty():
        return fits
    found = diseases.of_syndromes(found)
    hit = genes.select("row", "gene_row", "relation").with_row_index().join(found, on="row")
    key_gene = pl.col("key_gene")
    # The key gene takes the whole fit. So do the other genes that it hits, if the syndrome has no key gene.
    of_other_genes = pl.when(key_gene.is_null()).then(1.0).otherwise(policy.BESIDE_THE_KEY_GENE)
    in_the_syndrome = pl.col("relation").is_in(DIRECT) & ~pl.col("regulatory")
    share = pl.when(gene_row=key_gene).then(1.0).when(in_the_syndrome).then(of_other_genes)
    hit = hit.select(
        "index", mode=pl.col("recessive").cast(pl.Int64), fit=pl.col("fit").clip(0, 1) * share.fill_null(0)
    )
    np.maximum.at(fits, (hit["mode"].to_numpy(), hit["index"].to_numpy()), hit["fit"].to_numpy())
    return fits
