"""How well each gene fits the patient, from HPO terms or from another tool's table."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from svrank.errors import DataError, excerpt
from svrank.intervals import Floats
from svrank.phenotype.likelihood import likelihood_ratios
from svrank.phenotype.ontology import Ontology
from svrank.phenotype.release import HpoRelease
from svrank.phenotype.terms import resolve_terms
from svrank.reference.genes import Genes
from svrank.tables import read_table

log = logging.getLogger(__name__)

WITHOUT_A_DISEASE = 0.2  # against the average gene that has one
_GENE_TABLE = {
    "gene": ("gene", "gene_symbol", "symbol", "gene_name", "hgnc_symbol", "gene_id"),
    "score": ("score", "gene_score", "phenotype_score"),
}
_DATE = re.compile(r"\d{1,2}-[A-Za-z]{3}|[A-Za-z]{3}-\d{1,2}")


@dataclass(frozen=True)
class GeneEvidence:
    """Each array has a value for each gene of the reference."""

    percentile: Floats  # the paper's phenotype score
    likelihood: Floats  # relative to the best gene's
    description: dict[str, Any]
    inheritance: tuple[Floats, Floats] | None = None  # the likelihood's dominant and recessive shares
    release: HpoRelease | None = None


def evidence_from_terms(
    terms: Sequence[str], ontology: Ontology, genes: Genes, excluded: Sequence[str] = ()
) -> GeneEvidence:
    resolved = resolve_terms(terms, ontology)
    ratios = likelihood_ratios(
        ontology.profiles, list(resolved["terms"]), ontology.phenotypes_among(excluded)
    )
    table = genes.table.select("entrez").join(ratios, on="entrez", how="left", maintain_order="left")
    ratio = table["ratio"].fill_null(WITHOUT_A_DISEASE).to_numpy()
    dominant, recessive = (
        (table[mode] / table["ratio"]).fill_null(0.5).to_numpy() for mode in ("dominant", "recessive")
    )
    description = {"source": f"HPO {ontology.version}", **resolved, "excluded": list(excluded)}
    return GeneEvidence(
        _percentiles(table["fit"]), ratio / ratio.max(), description, (dominant, recessive), ontology.release
    )


def evidence_from_table(path: Path, genes: Genes) -> GeneEvidence:
    """Read Phen2Gene's output, or any table of gene and score in which higher is better."""
    symbols = symbols_by_name(genes)
    listed: dict[str, float] = {}
    unknown = []
    for row in read_table(path, _GENE_TABLE, header_required=False):
        name, score = row.text("gene"), row.number("score")
        if _DATE.fullmatch(name) and name.upper() not in symbols:
            raise row.error(f"gene {excerpt(name)} looks like a symbol that a spreadsheet turned into a date")
        if symbol := symbols.get(re.sub(r"^(ENSG\d+)\.\d+$", r"\1", name.upper())):
            listed[symbol] = max(score, listed.get(symbol, score))
        else:
            unknown.append(name)
    if not listed:
        raise DataError(path, "names no gene of the reference by symbol, HGNC, Entrez or Ensembl ID")
    if unknown:
        log.warning(
            "%s: %d genes are not in the reference, such as %s", path, len(unknown), excerpt(unknown[0])
        )
    scores = genes.symbols.replace_strict(listed, default=None, return_dtype=pl.Float64)
    # Another tool's scale is unknown, so only its order counts: the gene in place k weighs 1/k.
    place = scores.rank(descending=True).fill_null((scores.count() + 1 + len(scores)) / 2).to_numpy()
    description = {"source": path.name, "genes": len(listed), "unknown_genes": len(unknown)}
    return GeneEvidence(_percentiles(scores), place.min() / place, description)


def _percentiles(scores: pl.Series) -> Floats:
    """Average rank over the number of genes listed. A gene not listed comes half a rank below them all."""
    return (scores.rank().fill_null(0.5) / scores.count()).to_numpy()


def symbols_by_name(genes: Genes) -> dict[str, str]:
    table = genes.table.unique("symbol")
    previous = table.select("previous_symbols", "symbol").explode("previous_symbols")
    names = [previous.filter(pl.col("previous_symbols").is_unique())]
    names += [
        table.select(pl.col(key).cast(pl.String).alias("name"), "symbol")
        for key in ("entrez", "ensembl", "hgnc_id", "symbol")
    ]
    return {name.upper(): symbol for pairs in names for name, symbol in pairs.drop_nulls().iter_rows()}
