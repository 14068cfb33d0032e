"""Stage 4: give each gene of each event its effect and its fit to the patient, two factors of the score."""

import polars as pl

from svrank.defaults import ALPHA, METHOD
from svrank.events.columns import SUPPORT
from svrank.events.nesting import by_row, nested, unnested
from svrank.events.table import Table
from svrank.phenotype.evidence import GeneEvidence
from svrank.phenoweight.deepsvp import SvModel
from svrank.phenoweight.effects import with_effects
from svrank.phenoweight.fits import best_ratio, gene_fits, gene_merit, mitochondrial_fits
from svrank.phenoweight.syndromes import KnownLoci, syndromes, with_key_genes
from svrank.reference import Reference
from svrank.reference.knowledge import with_stage

ARTICLES = "articles"  # the attachment that holds each gene's supporting PMIDs


def phenoweight(
    inferred: Table,
    reference: Reference,
    evidence: GeneEvidence | None,
    alpha: float = ALPHA,
    sv_model: SvModel | None = None,
) -> Table:
    """Add each gene's `effect`, `dominant_fit` and `recessive_fit`, from which `rank` computes the score.

    Every fit is raised to the power `alpha`, and is 1 if there is no evidence. This also adds PhenoSV's own
    `p_sv_phen` and `p_gene_phen`, and with `sv_model` each event's `deepsvp_score`. No event depends on
    another, so a genome can be weighed a chunk at a time.
    """
    inferred.require("infer", reference.id)
    events = inferred.events.with_columns(syndromes(inferred.events, reference))
    loci = KnownLoci.of(events, reference)
    genes = with_key_genes(with_effects(unnested(events, "genes"), events, loci, reference), loci)
    genes = genes.hstack(gene_fits(genes, events, loci, evidence, reference, alpha))
    genes = _with_matches(genes, evidence, alpha)
    # Where a sentence of the ACMG points names only a few of an event's genes, it takes them in this order.
    merit = gene_merit(by_deepsvp=sv_model is not None)
    genes = genes.sort("row", merit, "gene_row", descending=[False, True, False])
    best_match = genes.group_by("row").agg(pl.col("phenotype_match").max().fill_null(1))
    weighted = events.with_columns(
        nested(genes, events.height, "genes"),
        p_sv_phen=pl.col("p_sv") * by_row(best_match, events.height)["phenotype_match"].fill_null(1) ** alpha,
        deepsvp_score=sv_model.scores(events, genes, reference) if sv_model else pl.lit(None, pl.Float64),
        listed_fit=mitochondrial_fits(events, evidence, reference, alpha),
    )
    settings = inferred.stamp.settings | {"alpha": alpha, "method": sv_model.name if sv_model else METHOD}
    if sv_model:
        settings["method_model"] = sv_model.source
    attach = _attachments(evidence, reference) if evidence else None
    phenotype = evidence.description | {"best_ratio": best_ratio(evidence, reference)} if evidence else None
    knowledge = with_stage(inferred.stamp.knowledge, "phenoweight", reference)
    return inferred.advanced(
        weighted, "phenoweight", attach, settings=settings, phenotype=phenotype, knowledge=knowledge
    )


def _with_matches(genes: pl.DataFrame, evidence: GeneEvidence | None, alpha: float) -> pl.DataFrame:
    """Add each gene's `phenotype_match`, its `p_gene_phen`, and the columns that say what supports it."""
    if evidence is None:
        found = pl.DataFrame(schema={"phenotype_match": pl.Float64, **SUPPORT}).clear(genes.height)
    else:
        of_every_gene = pl.DataFrame({"phenotype_match": evidence.percentile}).hstack(evidence.support)
        found = of_every_gene[genes["gene_row"]]
    match = pl.col("phenotype_match").fill_null(1)
    return genes.hstack(found).with_columns(p_gene_phen=pl.col("p_gene") * match**alpha)


def _attachments(evidence: GeneEvidence, reference: Reference) -> dict[str, bytes]:
    """What `rank` needs of the evidence and may not find in the reference, which an update can replace."""
    attached: dict[str, bytes] = {}
    if evidence.release and (evidence.release is not reference.hpo or "hpo" in reference.updated_sources):
        attached |= evidence.release.attachment
    if evidence.articles is not None:
        attached[ARTICLES] = evidence.articles.to_frame().write_ipc(None, compression="zstd").getvalue()
    return attached
