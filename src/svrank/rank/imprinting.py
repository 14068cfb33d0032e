"""At an imprinted locus, the parent of origin decides, and not whether that parent is healthy."""

import polars as pl

from svrank import policy
from svrank.reference import Reference
from svrank.reference.diseases import PARENT, harmful_origins
from svrank.reference.loci import imprinted_genes, regulatory_hits

# These X-linked diseases spare hemizygous men, so a girl usually has hers from a healthy father.
SPARE_MEN = ["PCDH19", "EFNB1"]
IMPRINT = pl.Enum(["active", "silent", "spares men"])


def imprints(hits: pl.DataFrame, reference: Reference) -> pl.Series:
    """For rows of `gene_row`, `change` and `origin`: whether it is the gene's active copy or its silent one.

    Null if the gene is not imprinted or the origin is unknown.
    """
    harmful = harmful_origins(reference).select("gene_row", "change", origin="parent", active=True)
    keys = hits.select(pl.col("gene_row").cast(pl.UInt32, strict=False), "change", "origin")
    imprinted = pl.col("gene_row").is_in(imprinted_genes(reference)["gene_row"].implode())
    spares_men = pl.col("gene_row").is_in(reference.genes.symbols.is_in(SPARE_MEN).arg_true().implode())
    verdict = (
        pl.when(spares_men, pl.col("origin") == "father")
        .then(pl.lit("spares men", IMPRINT))
        .when("active")
        .then(pl.lit("active", IMPRINT))
        .when(imprinted, pl.col("origin").is_not_null())
        .then(pl.lit("silent", IMPRINT))
    )
    found = keys.join(harmful, on=keys.columns, how="left", maintain_order="left")
    return found.select(imprint=verdict).to_series()


def imprints_of_genes(genes: pl.DataFrame, events: pl.DataFrame, reference: Reference) -> pl.Series:
    """`imprints` for a flat table of the events' genes.

    An imprinting centre has a parent of its own, who need not be the one from whom its target is active.
    """
    if genes["origin"].is_null().all():
        return pl.Series("imprint", dtype=IMPRINT).clear(genes.height)
    centres = regulatory_hits(events, reference).drop_nulls("parent")
    centres = centres.group_by("row", "gene_row").agg(parents=pl.col("parent").cast(PARENT))
    hits = genes.select("row", "gene_row", "origin").join(
        centres, on=["row", "gene_row"], how="left", maintain_order="left"
    )
    at_a_centre = pl.col("parents").is_not_null() & pl.col("origin").is_not_null()
    verdict = (
        pl.when(at_a_centre, pl.col("parents").list.contains(pl.col("origin")))
        .then(pl.lit("active", IMPRINT))
        .when(at_a_centre)
        .then(pl.lit("silent", IMPRINT))
        .when(genes["mechanism"] != "proximity")
        .then(imprints(genes, reference))
    )
    # A syndrome is passed on as a whole, so an active copy excuses a healthy parent for all of its genes.
    imprint, in_a_syndrome = pl.col("imprint"), genes["least_fit"] > 0
    excused = pl.lit(in_a_syndrome) & (imprint == "active").any().over("row")
    of_the_syndrome = pl.when(excused).then(pl.lit("active", IMPRINT))
    return hits.with_columns(imprint=verdict).select(imprint.fill_null(of_the_syndrome)).to_series()


def weighed_by_imprint(column: str) -> pl.Expr:
    """Correct a column of family weights for the `imprint`.

    A healthy parent may have had the change on the silent copy and passed it on as the active one, so there
    only the affected relatives count. A change on the patient's silent copy counts little, whoever else is
    affected.
    """
    weight, imprint = pl.col(column), pl.col("imprint")
    return (
        pl.when(imprint != "silent", weight.is_not_null())
        .then("affected_family")
        .when(imprint == "silent")
        .then(weight.clip(upper_bound=policy.ON_THE_SILENT_COPY))
        .otherwise(weight)
        .alias(column)
    )
