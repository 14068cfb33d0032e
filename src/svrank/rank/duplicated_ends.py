"""Junctions between segmental duplications, which reads from the wrong copy often feign."""

import polars as pl

from svrank import policy
from svrank.events.nesting import by_row, unnested
from svrank.genome.chromosomes import axis_intervals
from svrank.rank.call_signs import doubtful_places
from svrank.reference import Reference

_DOUBT = "its ends lie in segmental duplications, where reads are often misplaced"


def duplicated_ends(events: pl.DataFrame, reference: Reference) -> pl.Series:
    """For each event, words of doubt for its `reason`, or null."""
    if (track := doubtful_places(reference)["duplications"]) is None:
        return pl.Series([None] * events.height, dtype=pl.String)
    parts = unnested(events, "parts")
    first, last = (track.count(cuts - 1, cuts + 1) > 0 for cuts in axis_intervals(parts))
    ends = parts.select("row", duplicated=first & last).group_by("row").agg(pl.col("duplicated").all())
    by_junction = pl.col("junction_only") | pl.col("svtype").is_in(["INV", "BND"])
    is_long = (pl.col("length") >= policy.SHORTEST_BETWEEN_DUPLICATIONS).fill_null(True)
    doubted = by_row(ends, events.height)["duplicated"] & events.select(by_junction & is_long).to_series()
    return pl.select(pl.when(doubted).then(pl.lit(_DOUBT))).to_series()
