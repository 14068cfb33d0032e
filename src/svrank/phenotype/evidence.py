"""How well each gene fits the patient's HPO terms: by its known diseases, by its embedding, or by both."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import polars as pl

from svrank import policy
from svrank.defaults import SOURCE, TERM_SOURCES
from svrank.errors import DataError
from svrank.events.columns import SUPPORT
from svrank.events.stamp import PhenotypeUsed
from svrank.genome.intervals import Bools, Floats
from svrank.phenotype.disease_fits import DiseaseFits
from svrank.phenotype.embeddings import ALL, ONTOLOGIES, Embeddings, shipped_embeddings
from svrank.phenotype.likelihood import likelihood_ratios
from svrank.phenotype.ontology import Ontology
from svrank.phenotype.profiles import MODES
from svrank.phenotype.terms import resolve_terms
from svrank.reference.genes import Genes
from svrank.reference.hpo import HpoRelease

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class GeneEvidence:
    """How well each gene fits the patient. Each array and table has a row for each gene of the reference."""

    percentile: Floats  # the paper's phenotype score
    likelihood: Floats  # relative to the best gene's
    description: PhenotypeUsed
    support: pl.DataFrame  # the columns of SUPPORT
    inheritance: tuple[Floats, Floats] | None = None  # the likelihood's dominant and recessive shares
    release: HpoRelease | None = None
    by_network: Mapping[str, Floats] = field(default_factory=dict)  # log odds; NaN for a gene not covered
    articles: pl.Series | None = None  # the supporting PMIDs
    diseases: DiseaseFits | None = None  # where the likelihood rests on the genes' diseases
    lead: Floats | None = None  # the share of its likelihood that a gene would keep with no known disease


class _Fit(NamedTuple):
    """What a source makes of each gene. Ratios are against the average gene that has a disease."""

    ratio: Floats
    percentile: Floats
    without_its_diseases: Floats | float  # the ratio that the gene would have if none were known
    is_raised_by_embedding: Bools


def evidence_from_terms(
    terms: Sequence[str],
    ontology: Ontology,
    genes: Genes,
    excluded: Sequence[str] = (),
    source: str = SOURCE,
    embeddings: Embeddings | None = None,
) -> GeneEvidence:
    """Match the patient's HPO terms to every gene.

    The `source` is "ontology" for the genes' known diseases, "embedding" for DL2Vec's embeddings (by default
    the shipped ones), or "combined" for both. `excluded` terms count against the diseases that show them.
    """
    if source not in TERM_SOURCES:
        raise ValueError(
            f"the source is one of {', '.join(TERM_SOURCES)}; gene_evidence takes the literature"
        )
    description = resolve_terms(terms, ontology, excluded)
    usable = list(description["terms"])
    if source != "ontology":
        embeddings = embeddings or shipped_embeddings()
        source = _source_within_reach(source, usable, embeddings, ontology)
    absent = [] if source == "embedding" else ontology.phenotypes_among(excluded)
    ratios = likelihood_ratios(ontology.profiles, usable, absent)
    diseases = genes.table.select("entrez").join(ratios, on="entrez", how="left", maintain_order="left")
    description["genes_by"] = source
    if source == "ontology" or embeddings is None:
        odds, fit = {}, _fit_by_diseases(diseases)
    else:
        description["embeddings"] = embeddings.id
        known = embeddings.terms.nearest_known(usable, ontology)
        odds = embeddings.log_odds(known, diseases["entrez"].to_numpy())
        fit = _fit_by_embedding(odds, diseases, with_diseases=source == "combined")
    is_raised_by_diseases = (diseases["ratio"].fill_null(1).to_numpy() > 1) & (source != "embedding")
    shares = diseases.select((pl.col(MODES) / pl.col("ratio")).fill_null(policy.UNKNOWN_MODE_SHARE))
    return GeneEvidence(
        percentile=fit.percentile,
        likelihood=fit.ratio / fit.ratio.max(),
        description=description,
        support=_support(is_raised_by_diseases, fit.is_raised_by_embedding, odds),
        inheritance=(shares["dominant"].to_numpy(), shares["recessive"].to_numpy()),
        release=ontology.release,
        by_network=odds,
        diseases=None if source == "embedding" else DiseaseFits(ontology, usable, absent),
        lead=(fit.without_its_diseases / fit.ratio).clip(max=1),
    )


def evidence_without_terms(ontology: Ontology, genes: Genes) -> GeneEvidence:
    """Every gene with a known disease is as likely as any other, and the rest are less so."""
    has_disease = genes.table["entrez"].is_in(ontology.profiles.pairs["entrez"].implode()).fill_null(False)
    ratio = np.where(has_disease, 1, policy.WITHOUT_A_DISEASE_EMBEDDED)
    return GeneEvidence(
        percentile=ratio,
        likelihood=ratio,
        description={},
        support=pl.DataFrame(schema=SUPPORT).clear(len(ratio)),
        diseases=DiseaseFits(ontology, []),
        lead=policy.WITHOUT_A_DISEASE_EMBEDDED / ratio,
    )


def _fit_by_diseases(diseases: pl.DataFrame) -> _Fit:
    """`diseases` holds each gene's `likelihood_ratios`, which are null for a gene with no disease."""
    ratio = diseases["ratio"].fill_null(policy.WITHOUT_A_DISEASE).to_numpy()
    return _Fit(ratio, percentiles(diseases["fit"]), policy.WITHOUT_A_DISEASE, np.zeros(len(ratio), bool))


def _fit_by_embedding(odds: Mapping[str, Floats], diseases: pl.DataFrame, *, with_diseases: bool) -> _Fit:
    """By the embedding alone or, `with_diseases`, as a small correction to the ratio of a gene's diseases."""
    has_disease = diseases["ratio"].is_not_null().to_numpy()
    embedded = embedding_ratios(odds, has_disease)
    by_both = diseases["ratio"].fill_null(1).to_numpy() * embedded**policy.EMBEDDING_BESIDE_A_DISEASE
    ratio = on_one_scale(np.where(has_disease & with_diseases, by_both, embedded), has_disease)
    without_diseases = policy.WITHOUT_A_DISEASE_EMBEDDED * embedded
    return _Fit(ratio, among_disease_genes(ratio, has_disease), without_diseases, embedded > 1)


def _source_within_reach(source: str, terms: list[str], embeddings: Embeddings, ontology: Ontology) -> str:
    """The source to use. Another release of HPO can have a branch that the embeddings never saw."""
    unknown = [term for term in terms if not embeddings.terms.nearest_known([term], ontology)]
    if len(unknown) < len(terms):
        if unknown:
            log.warning("the embeddings lack %d of the terms, such as %s", len(unknown), unknown[0])
        return source
    if source == "embedding":
        raise DataError("--hpo", "the embeddings know none of these terms; use --source ontology")
    log.warning("the embeddings know none of these terms, so genes are matched by their diseases alone")
    return "ontology"


def embedding_ratios(odds: Mapping[str, Floats], has_disease: Bools) -> Floats:
    """Likelihood ratios that average 1 among the genes with a disease, and again among the others.

    A gene that the embeddings lack has 1.
    """
    by_hpo = odds["hp"] + odds[ALL]
    described = has_disease & ~np.isnan(by_hpo)
    ratios = np.ones(len(has_disease))
    for group, logits in ((described, by_hpo), (~described & ~np.isnan(odds[ALL]), odds[ALL])):
        if group.any():
            weights = np.exp(logits[group] - logits[group].max())
            ratios[group] = (1 - policy.UNRELATED_TERMS) * weights / weights.mean() + policy.UNRELATED_TERMS
    return ratios


def on_one_scale(ratios: Floats, has_disease: Bools) -> Floats:
    """Rescale the ratios so that both groups of genes stand against the average gene with a disease."""
    mean = ratios[has_disease].mean() if has_disease.any() else 1
    return np.where(has_disease, ratios / mean, policy.WITHOUT_A_DISEASE_EMBEDDED * ratios)


def among_disease_genes(ratios: Floats, has_disease: Bools) -> Floats:
    """Each gene's percentile among those with a disease, which the others would crowd near 1."""
    scale = np.sort(ratios[has_disease])
    ranks = (np.searchsorted(scale, ratios, "left") + np.searchsorted(scale, ratios, "right") + 1) / 2
    return (ranks / max(1, len(scale))).clip(0, 1)


def _support(by_ontology: Bools, by_embedding: Bools, odds: Mapping[str, Floats]) -> pl.DataFrame:
    """Which sources put each gene above the average, and the ontology whose own network puts it highest."""
    sources = {"both": by_ontology & by_embedding, "ontology": by_ontology, "embedding": by_embedding}
    places = {name: network_percentiles(odds[name]) for name in ONTOLOGIES if name in odds}
    highest = pl.max_horizontal(*places.values(), 0.5)  # no network leads from below its median
    leading = [
        pl.when(pl.lit(by_embedding), highest == place).then(pl.lit(name)) for name, place in places.items()
    ]
    named = [pl.when(pl.lit(holds)).then(pl.lit(name)) for name, holds in sources.items()]
    support = pl.select(phenotype_source=pl.coalesce(named), leading_ontology=pl.coalesce(*leading, None))
    return support.cast(SUPPORT)


def network_percentiles(odds: Floats) -> pl.Series:
    """Each gene's percentile among those that the network covers. It is null for the others."""
    scores = pl.Series(odds, nan_to_null=True)
    return scores.rank() / scores.count()


def percentiles(scores: pl.Series) -> Floats:
    """Average rank over the number of genes listed. A gene not listed comes half a rank below them all."""
    return (scores.rank().fill_null(0.5) / scores.count()).to_numpy()
