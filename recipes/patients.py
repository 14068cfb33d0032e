"""What the phenotype's fit and the ranking benchmark share: patients' terms, clean and noisy."""

import random
import re
from pathlib import Path

import polars as pl

from svrank.phenotype.ontology import Ontology, ontology_of
from svrank.reference import Reference
from svrank.reference.hpo import HpoRelease


def read_cases(path: Path) -> pl.DataFrame:
    return pl.read_csv(path, separator="\t", infer_schema_length=None)


def usable_terms(text: str | None, ontology: Ontology) -> list[str]:
    """The phenotypic abnormalities among the HPO IDs in a text, by their current IDs."""
    current = map(ontology.current, re.findall(r"HP:\d{7}", text or ""))
    return sorted({term for term in current if term and ontology.is_phenotype(term)})


def held_out_cases(path: Path, reference: Reference) -> pl.DataFrame:
    """A seeded case of each paper, if HPO does not cite the paper or has no disease for the gene.

    `gene_row` is null for a gene that the reference lacks.
    """
    genes = reference.genes.table.with_row_index("gene_row").unique("hgnc_id", keep="first")
    cases = read_cases(path).join(
        genes.select("hgnc_id", "gene_row", "entrez"), on="hgnc_id", how="left", maintain_order="left"
    )
    annotated = pl.col("entrez").is_in(reference.hpo.disease_genes["entrez"].implode())
    cases = cases.with_columns(
        annotated=annotated.fill_null(pl.col("gene_in_hpo_g2p") == 1),
        terms=pl.Series([usable_terms(text, ontology_of(reference)) for text in cases["hpo_observed"]]),
    )
    cases = cases.filter(pl.col("terms").list.len() > 0, ~pl.col("annotated") | (pl.col("pmid_in_hpoa") == 0))
    return cases.sample(fraction=1, shuffle=True, seed=0).unique("pmid", keep="first", maintain_order=True)


class Noise:
    """Drops half of the terms, rounding down, and adds two of those that any disease is annotated with."""

    def __init__(self, release: HpoRelease, ontology: Ontology) -> None:
        self.ontology = ontology
        self.pool = usable_terms(" ".join(release.annotations.filter(aspect="P")["term"].unique()), ontology)

    def __call__(self, terms: list[str], draw: random.Random) -> list[str]:
        above = self.ontology.phenotypes_above
        related = set().union(*map(above, terms))
        unrelated = (
            term for term in draw.sample(self.pool, 200) if not ({term} & related or above(term) & set(terms))
        )
        return [*draw.sample(terms, (len(terms) + 1) // 2), next(unrelated), next(unrelated)]


def benchmark_genes(data: Path) -> set[str]:
    """The genes of every patient with an SV, on none of which the score is fitted."""
    files = {"sv_cases": "gene", "more_sv_cases": "gene", "classic_diagnoses": "genes"}
    lists = (read_cases(data / f"patients/{name}.tsv")[column] for name, column in files.items())
    return {gene for cells in lists for cell in cells for gene in cell.split(",")}
