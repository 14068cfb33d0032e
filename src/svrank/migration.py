"""Bringing the events of an earlier format's stage file up to date."""

import polars as pl

from svrank.phenotype.evidence import SUPPORT


def migrated(events: pl.LazyFrame, stage: str, format_version: int) -> pl.LazyFrame:
    if format_version == 1:
        # It did not record the evidence for a call, nor an effect or a fit by inheritance.
        events = events.with_columns(junction_only=False, balanced=pl.col("svtype").eq_missing("INV"))
        if stage == "phenoweight":
            fit = (pl.field("gene_score") / pl.field("p_gene")).fill_nan(0)
            ways = {"near_exon": "near exon", "intronic": "proximity", "regulatory": "proximity"}
            gene = pl.element().struct.with_fields(
                effect=pl.field("p_gene"),
                mechanism=pl.field("relation").cast(pl.String).replace_strict(ways, default="disrupted"),
                holds_end=False,
                least_fit=0.0,
                dominant_fit=fit,
                recessive_fit=fit,
            )
            events = events.with_columns(pl.col("genes").list.eval(gene), syndrome=pl.lit(None, pl.String))
    if format_version <= 2 and stage == "phenoweight":
        # It did not record what supported each gene.
        unknown = (pl.lit(None, dtype).alias(name) for name, dtype in SUPPORT.items())
        events = events.with_columns(pl.col("genes").list.eval(pl.element().struct.with_fields(unknown)))
    return events
