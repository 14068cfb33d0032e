"""Two lists of facts that HPO lacks: what kind of change causes a disease, and the syndromes' genes."""

from functools import cache

import polars as pl

from svrank.io.threads import last_kept
from svrank.reference import Reference
from svrank.reference.loci import gene_rows, imprinted_genes, read_list

# What an event does to one gene. A regulatory change may raise its expression or lower it.
CHANGE = pl.Enum(
    ["inserted", "part damaged", "gene lost", "gene gained", "regulatory loss", "regulatory gain"]
)
PARENT = pl.Enum(["father", "mother"])
CHANGES_BY_CAUSE = {
    "loss": ["inserted", "part damaged", "gene lost", "regulatory loss", "regulatory gain"],
    "damage": ["inserted", "part damaged"],
    "expansion": ["inserted"],
    "contiguous loss": ["gene lost"],
    "gain": ["gene gained", "regulatory gain"],
    "contiguous gain": ["gene gained"],
    "regulatory": ["regulatory loss", "regulatory gain"],
    "none": [],
}
# In the list of causes: all of a gene's diseases that no other row names, or all such dominant ones.
OTHER_DISEASES, DOMINANT_DISEASES = "other", "dominant"


def _facts(name: str) -> pl.DataFrame:
    return read_list(name).with_columns(
        pl.col("genes", "diseases").str.split(","), pl.col("parent").cast(PARENT)
    )


def with_changes_of_causes(table: pl.DataFrame) -> pl.DataFrame:
    """A row for each `change` through which a row's `cause` can come about."""
    changes = pl.col("cause").replace_strict(CHANGES_BY_CAUSE, return_dtype=pl.List(pl.String))
    listed = table.with_columns(change=changes).explode("change", empty_as_null=False)
    return listed.cast({"change": CHANGE})


@last_kept
def listed_causes(reference: Reference) -> pl.DataFrame:
    """Rows of `gene_row`, `disease` and `cause`, with any `parent` and `inheritance` that it needs."""
    causes = _facts("disease_causes").rename({"genes": "gene", "diseases": "disease"})
    causes = causes.explode("gene").explode("disease").join(gene_rows(reference), on="gene")
    return causes.select("gene_row", "disease", "cause", "parent", "inheritance")


@last_kept
def harmful_origins(reference: Reference) -> pl.DataFrame:
    """For the imprinted genes: each `change` that causes disease, and the `parent` it must come from."""
    imprinted = imprinted_genes(reference).select(
        "gene_row", cause=pl.lit("loss"), parent=pl.col("active_parent").cast(PARENT)
    )
    listed = listed_causes(reference).drop_nulls("parent").select(imprinted.columns)
    return with_changes_of_causes(pl.concat([imprinted, listed])).drop("cause").unique()


@cache
def syndrome_list() -> pl.DataFrame:
    """A row for each `locus`. Its first gene is its key gene. An aneuploidy has no `svtype`."""
    return _facts("syndromes").with_row_index("locus")


@last_kept
def syndrome_genes(reference: Reference) -> pl.DataFrame:
    """The genes of each `locus`, where they lie, and whether each is its `key` gene."""
    loci = syndrome_list().select(
        "locus", "svtype", gene="genes", listed=pl.col("genes").list.len(), first=pl.col("genes").list.first()
    )
    genes = loci.explode("gene").join(gene_rows(reference), on="gene")
    return genes.with_columns(key=pl.col("gene") == pl.col("first")).drop("gene", "first")
