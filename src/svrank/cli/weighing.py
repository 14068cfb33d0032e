"""From the options for the phenotype to the stage that applies them."""

import logging
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from svrank import defaults
from svrank.errors import UsageError

if TYPE_CHECKING:
    from svrank.phenotype.embeddings import Embeddings
    from svrank.phenotype.evidence import GeneEvidence
    from svrank.phenotype.terms import Phenotype
    from svrank.reference import Reference
    from svrank.stage import Table

log = logging.getLogger(__name__)


def weighing(
    table: "Table", reference: "Reference", phenotype: "Phenotype", given: dict[str, Any]
) -> "Callable[[Table], Table]":
    """`phenoweight`, ready for each chunk of the table."""
    from svrank.phenoweight import phenoweight
    from svrank.phenoweight.deepsvp import SvModel

    embeddings, sv_model = own_embeddings(given), None
    evidence = _evidence(table, reference, phenotype, embeddings, given)
    if (method := given["method"]) != defaults.METHOD:
        if evidence is None or given["alpha"] != defaults.ALPHA:
            raise UsageError(f"--method {method} needs a phenotype, and takes no --alpha")
        sv_model = SvModel.named(method, embeddings)
    elif evidence is None:
        log.warning("no HPO terms were given, so the rank is by pathogenicity alone")
    return partial(
        phenoweight, reference=reference, evidence=evidence, alpha=given["alpha"], sv_model=sv_model
    )


def own_embeddings(given: dict[str, Any]) -> "Embeddings | None":
    from svrank.phenotype.embeddings import Embeddings

    if not given["embeddings"]:
        return None
    matched = given["source"] != "ontology" and not given.get("gene_scores")
    if not matched and given.get("method", defaults.METHOD) == defaults.METHOD:
        raise UsageError("--embeddings would not be used with --source ontology or --gene-scores")
    return Embeddings.read(given["embeddings"])


def _evidence(
    table: "Table",
    reference: "Reference",
    phenotype: "Phenotype",
    embeddings: "Embeddings | None",
    given: dict[str, Any],
) -> "GeneEvidence | None":
    """From --gene-scores, --hpo, or else the terms that came in the calls or the PED."""
    from svrank.phenotype.evidence import evidence_from_terms
    from svrank.phenotype.gene_table import evidence_from_table

    terms, listed = phenotype.terms, table.stamp.calls["term_lists"]
    if given["gene_scores"] and (terms or given["hpo_release"] or given["source"] != defaults.SOURCE):
        raise UsageError(
            "--gene-scores takes the place of --hpo, --hpo-release and --source; give one or the other"
        )
    if given["gene_scores"]:
        return evidence_from_table(given["gene_scores"], reference.genes)
    if not terms and len(listed) > 1:
        raise UsageError(
            f"{table.stamp.calls['name']}: its rows list different HPO terms; give one patient's with --hpo"
        )
    if not terms and listed:
        terms = listed[0]
        log.info("using the HPO terms that came with the calls: %s", ",".join(terms))
    if not terms:
        return None
    ontology = reference.ontology_or(given["hpo_release"])
    return evidence_from_terms(
        terms, ontology, reference.genes, phenotype.excluded, given["source"], embeddings
    )
