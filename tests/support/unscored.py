"""Events as `rank` has them before it scores them, made without the network."""

import polars as pl

from svrank.rank.alleles import alleles


def as_if_ranked(table):
    """The events of a table of calls. None has a frequency, and only the callers' own filters hide any."""
    is_hidden = pl.col("failed_filters").is_not_null() | (pl.col("zygosity") == "absent")
    status = (
        pl.when(pl.col("skip_reason").is_not_null())
        .then(pl.lit("skipped"))
        .when(is_hidden)
        .then(pl.lit("filtered"))
        .otherwise(pl.lit("ranked"))
    )
    events = table.events.with_columns(status=status, credible_af=pl.lit(None, pl.Float64))
    return events.with_columns(alleles(events))
