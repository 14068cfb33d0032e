"""The signs that a call is an artefact, or a common variant that the populations' tables lack.

A sign is 0 for a sound call, and also where the file says nothing of it. Qualities and counts of reads are
set against those of the file's other calls, so they need no knowledge of the caller's scale.
"""

import numpy as np
import polars as pl

from svrank import policy
from svrank.defaults import MAX_AF
from svrank.events.nesting import by_row, unnested
from svrank.genome.chromosomes import AXIS_LENGTH, axis_intervals
from svrank.genome.intervals import Bools, Floats, Ints, Track
from svrank.io.threads import last_kept
from svrank.reference import Reference
from svrank.reference.transcript import INTRON_SLACK

# Each sign, as the report words it.
CALL_SIGNS = {
    "low quality": "its quality is low for this file",
    "few reads": "it has few reads for this file",
    "low fraction": "most reads there lack it",
    "excess depth": "reads pile up there, as in a collapsed repeat",
    "ambiguous reads": "its reads map as well elsewhere",
    "imprecise": "no read pins down its junction",
    "long homology": "the same sequence lies on both sides of its junction",
    "denied by depth": "a depth caller that would have seen it calls nothing",
    "repetitive sequence": "its own sequence is a tandem repeat",
    "in a tandem repeat": "it lies in a tandem repeat",
    "in duplications": "it lies in segmental duplications",
    "in common CNVs": "it lies where the copy number varies among healthy people",
    "retrocopy": "it joins at an exon's edge or a pseudogene, as reads from a retrocopy do",
    "at a common insertion": "it ends where many people have an insertion, which misleads aligners",
    "unplaced mate": "its other end is on no chromosome",
    "crowded": "other calls end beside it",
}
_SUPPORTING, _ALL_READS = pl.col("supporting_reads"), pl.col("supporting_reads") + pl.col("reference_reads")
_IS_CARRIED = (pl.col("zygosity") != "absent") & (pl.col("status") != "skipped")
_IS_SOUND = _IS_CARRIED & pl.col("failed_filters").is_null()
# The ends of such a call are where reads were misplaced, if they were. For any other call, it is the span.
_BY_ITS_ENDS = pl.col("junction_only") | pl.col("svtype").is_in(["INS", "INV", "BND", "CPX"])
_MOST_DOUBLINGS = 3


def call_signs(events: pl.DataFrame, reference: Reference) -> pl.DataFrame:
    """A column for each of `CALL_SIGNS`, and a row for each event."""
    signs = _of_the_record(events).hstack(_of_the_place(events, reference))
    return signs.select(pl.col(*CALL_SIGNS).cast(pl.Float64).fill_nan(0).fill_null(0))


def _doublings(ratio: pl.Expr) -> pl.Expr:
    return ratio.log(2).clip(0, _MOST_DOUBLINGS)


def _usual(value: pl.Expr) -> pl.Expr:
    """The median among the passing calls of one caller; null if they are too few to say."""
    of_sound_calls = value.filter(_IS_SOUND)
    enough = of_sound_calls.count() >= policy.FEWEST_CALLS_TO_COMPARE
    return pl.when(enough).then(of_sound_calls.median()).over("record_form")


def _of_the_record(events: pl.DataFrame) -> pl.DataFrame:
    # A tandem gain keeps the reference's junctions too, so a third of the reads show it, and not a half.
    expected_fraction = pl.when(svtype="DUP").then(1 / 3).otherwise(1 / 2)
    homology = pl.col("cipos_high") - pl.col("cipos_low")  # a precise junction can slide only so far
    return events.select(
        _doublings(_usual(pl.col("quality")) / pl.col("quality")).alias("low quality"),
        _doublings(_usual(_SUPPORTING) / _SUPPORTING).alias("few reads"),
        _doublings(expected_fraction * _ALL_READS / _SUPPORTING).alias("low fraction"),
        _doublings(_ALL_READS / _usual(_ALL_READS)).alias("excess depth"),
        pl.col("ambiguous_reads").clip(0, 1).alias("ambiguous reads"),
        (pl.col("imprecise") & _SUPPORTING.is_not_null() & pl.col("found_by").ne_missing("depth")).alias(
            "imprecise"
        ),
        pl.when(_BY_ITS_ENDS, ~pl.col("imprecise"))
        .then(_doublings(homology / policy.USUAL_HOMOLOGY))
        .alias("long homology"),
        pl.col("depth_is_silent").alias("denied by depth"),
        ((pl.col("svtype") == "BND") & (pl.col("parts").list.len() == 1)).alias("unplaced mate"),
        pl.col("repeated_share").alias("repetitive sequence"),
    )


def _of_the_place(events: pl.DataFrame, reference: Reference) -> pl.DataFrame:
    """An event lies in repeats as far as its parts do on average, and one part is enough for the rest."""
    parts = unnested(events, "parts")
    starts, ends = axis_intervals(parts)
    rows = parts["row"].to_numpy()
    by_ends = events.select(_BY_ITS_ENDS).to_series().fill_null(False).to_numpy()[rows] | (starts == ends)

    def at_ends(track: Track | None, reach: int) -> Floats:
        if track is None:
            return np.zeros(len(rows))
        first, last = (track.count(cuts - reach, cuts + reach) > 0 for cuts in (starts, ends))
        return np.add(first, last, dtype=float) / 2

    def within(track: Track | None) -> Floats:
        if track is None:
            return np.zeros(len(rows))
        covered = track.bases(starts, ends) / (ends - starts).clip(1)
        return np.where(by_ends, at_ends(track, policy.REPEAT_REACH), covered)

    places = doubtful_places(reference)
    carried = events.select(_IS_CARRIED).to_series().fill_null(False).to_numpy()
    # A shorter loss from exon to exon has its own mechanism, and an exome's calls end at exons anyway.
    is_far = (parts["kind"] == "BND").to_numpy() | (ends - starts > policy.LONGEST_SURE_JUNCTION)
    joins = by_ends & is_far
    at_insertion = at_ends(places["insertions"], policy.SITE_DISTANCE) > 0
    signs = parts.select("row").with_columns(
        pl.Series("at a common insertion", by_ends & at_insertion),
        pl.Series("in a tandem repeat", within(places["repeats"])),
        pl.Series("in duplications", within(places["duplications"])),
        pl.Series("in common CNVs", within(places["common CNVs"])),
        pl.Series("retrocopy", joins & (at_ends(places["retrocopies"], INTRON_SLACK) > 0)),
        pl.Series("crowded", _crowding(starts, ends, rows, carried)),
    )
    of_any_part = ("at a common insertion", "retrocopy", "crowded")
    of_events = signs.group_by("row").agg(pl.exclude(of_any_part).mean(), pl.col(of_any_part).max())
    return by_row(of_events, events.height).drop("row")


def _crowding(starts: Ints, ends: Ints, rows: Ints, carried: Bools) -> Floats:
    """For each part, the doublings of how many other events have an end near the more crowded of its own."""
    cuts, owners = np.concatenate([starts, ends]), np.tile(rows, 2).astype(np.int64)
    counted = carried[owners] & np.append(np.ones(len(rows), bool), ends != starts)  # a point has one end

    def neighbours(places: Ints) -> Ints:
        ordered = np.sort(places[counted])
        reach = policy.CROWDED_WITHIN
        return np.searchsorted(ordered, places + reach, "right") - np.searchsorted(ordered, places - reach)

    # On an axis of its own for each event, a cut's only neighbours are that event's.
    others = neighbours(cuts) - neighbours(cuts + owners * AXIS_LENGTH)
    crowding: Floats = np.log2(1 + others.reshape(2, -1).max(axis=0, initial=0)).clip(0, _MOST_DOUBLINGS)
    return crowding


@last_kept
def doubtful_places(reference: Reference) -> dict[str, Track | None]:
    """Only an updated reference has the repeats, the duplications and the insertions."""
    is_common = pl.col("seen") > MAX_AF * pl.col("total")
    insertions = [
        sites.filter(is_common, svtype="INS").select("chrom", "start", end=pl.col("start") + 1)
        for sites in reference.counted_sites.values()
    ]
    lengths, duplications = reference.repeat_lengths, reference.updated_table("segmental_duplications")
    common = reference.population.filter(pl.col("af") > policy.COMMON_CNV)
    _, exon_starts, exon_ends = reference.genes.exons["any"].flat()
    edges = np.concatenate([exon_starts, exon_ends])
    pseudogenes = reference.track("pseudogenes")
    return {
        "repeats": Track.flattened(lengths.loci.starts, lengths.loci.ends) if lengths else None,
        "duplications": None if duplications is None else Track(*axis_intervals(duplications)),
        "insertions": Track.flattened(*axis_intervals(pl.concat(insertions))) if insertions else None,
        "common CNVs": Track.flattened(*axis_intervals(common)),
        "retrocopies": Track.flattened(
            np.concatenate([edges, pseudogenes.starts]), np.concatenate([edges + 1, pseudogenes.ends])
        ),
    }
