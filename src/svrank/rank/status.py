"""Which events are ranked, and why the others are not."""

import logging
from dataclasses import dataclass

import polars as pl

from svrank.defaults import MAX_AF, PRIOR
from svrank.rank.controls import IN_MOST_CONTROLS
from svrank.rank.established import established_causes
from svrank.reference import Reference

log = logging.getLogger(__name__)

STATUS = pl.Enum(["ranked", "filtered", "skipped"])
OFF_THE_PANEL = "affects none of the panel's genes or regions"
# Each filter, and the cause by which the events that it hides are counted.
_CAUSES = {
    "absent": "the genotype does not carry it",
    "panel": OFF_THE_PANEL,
    "normal": "a normal allele of a disease repeat",
    "artefact": "likely an artefact",
    "common": "common",
    "failed": "failed the caller's filters",
}
# An event that several filters hide gets the first, so `failed` means that no other does.
FILTER = pl.Enum(list(_CAUSES))
# For a table that is sorted by status, and then best first.
RANK = pl.when(status="ranked").then(pl.int_range(1, pl.len() + 1)).alias("rank")
# A carried call that holds a disease gene which the lift to GRCh38 loses.
HOLDS_UNPLACED_GENES = pl.col("unplaced_genes").is_not_null() & (pl.col("zygosity") != "absent")
_ARTEFACTS_NAMED = 5
_IS_KNOWN = pl.col("known_pathogenic")


@dataclass(frozen=True)
class Filters:
    """The options of `svrank rank` with the same names."""

    max_af: float = MAX_AF
    keep_failed: bool = False
    keep_absent: bool = False
    all_genes: bool = False
    prior: float = PRIOR


@dataclass(frozen=True)
class _Doubt:
    """Something that speaks against an event. Where it does not hide the event, it is still reported."""

    filter: str  # one of FILTER
    words: pl.Expr  # null for an event that it does not concern
    hides: pl.Expr


def with_status(events: pl.DataFrame, reference: Reference, filters: Filters) -> pl.DataFrame:
    """Add these columns.

    - `status`, and `filter`: which of FILTER hides a filtered event.
    - `reason`: every doubt about the event, starting with those that hide it.
    - `cause`: the one reason by which an event that is not ranked is counted.
    - `established`: for an event that has a frequency, the known cause of disease that it is, in words.
    """
    events = events.with_columns(established=established_causes(events, reference))
    absent, artefact, failed = _not_carried(filters), _artefact(filters), _failed(filters)
    decisive = [
        absent,
        _whenever("panel", ~pl.col("on_panel")),
        _whenever("normal", (pl.col("listed_effect") == 0) & (pl.col("svtype") == "STR")),
    ]
    hidden_anyway = pl.any_horizontal(doubt.hides for doubt in (*decisive, failed))
    doubts = [*decisive, artefact, _common(filters, artefact, hidden_anyway), failed]
    hiding = [pl.when(doubt.hides).then(doubt.words) for doubt in doubts]
    tolerated = [pl.when(~doubt.hides).then(doubt.words) for doubt in doubts]
    every_doubt = pl.concat_str(*hiding, *tolerated, "note", separator="; ", ignore_nulls=True)

    skipped = pl.col("skip_reason").is_not_null()
    first_filter = pl.coalesce(pl.when(doubt.hides & ~skipped).then(pl.lit(doubt.filter)) for doubt in doubts)
    events = events.with_columns(
        status=status_of(hidden=first_filter.is_not_null()),
        filter=first_filter.cast(FILTER),
        reason=pl.coalesce("skip_reason", every_doubt.replace("", None)),
        cause=pl.coalesce("skip_reason", first_filter.replace(_CAUSES)),
    )
    _warn_of_artefacts_that_could_be_diagnoses(events, reference)
    return events


def status_of(*, hidden: pl.Expr) -> pl.Expr:
    """A variant with a `skip_reason` is skipped, whether or not a filter has `hidden` it."""
    skipped = pl.when(pl.col("skip_reason").is_not_null()).then(pl.lit("skipped", STATUS))
    return skipped.when(hidden).then(pl.lit("filtered", STATUS)).otherwise(pl.lit("ranked", STATUS))


def _not_carried(filters: Filters) -> _Doubt:
    absent = pl.col("zygosity").eq_missing("absent")
    words = pl.when(absent).then(pl.lit(_CAUSES["absent"]))
    return _Doubt("absent", words, hides=absent & (not filters.keep_absent))


def _whenever(name: str, holds: pl.Expr) -> _Doubt:
    return _Doubt(name, pl.when(holds).then(pl.lit(_CAUSES[name])), hides=holds.fill_null(False))


def _failed(filters: Filters) -> _Doubt:
    words = pl.format("failed the caller's filters ({})", "failed_filters")
    return _Doubt("failed", words, hides=words.is_not_null() & ~_IS_KNOWN & (not filters.keep_failed))


def _is_common(filters: Filters) -> pl.Expr:
    return (pl.col("credible_af") > filters.max_af).fill_null(False)


def _artefact(filters: Filters) -> _Doubt:
    artefact = _is_common(filters) & IN_MOST_CONTROLS & pl.col("established").is_null()
    words = pl.format("likely an artefact ({} of {} controls carry it)", "carriers", "controls")
    return _Doubt("artefact", pl.when(artefact).then(words), hides=artefact & ~_IS_KNOWN)


def _common(filters: Filters, artefact: _Doubt, hidden_anyway: pl.Expr) -> _Doubt:
    """A stated figure above the limit is a doubt even if it does not filter, and the words say why not."""
    common = _is_common(filters)
    exemption = pl.coalesce(
        pl.when(_IS_KNOWN).then(pl.lit("known to be pathogenic")), "established", "recessive_loss"
    )
    hides = common & exemption.is_null() & ~artefact.hides
    how_common = pl.when(common).then(pl.lit("common")).otherwise(pl.lit("possibly common"))
    stated = pl.format("{} (population_af {})", how_common, "population_af")
    spared = pl.when(hidden_anyway).then(pl.lit("not filtered for that")).otherwise(pl.lit("kept"))
    why = exemption.fill_null("too few were counted to be sure")
    words = (
        pl.when(hides)
        .then(stated)
        .when((pl.col("population_af") > filters.max_af) & ~artefact.hides)
        .then(pl.format("{} but {}: {}", stated, spared, why))
    )
    return _Doubt("common", words, hides)


def _warn_of_artefacts_that_could_be_diagnoses(events: pl.DataFrame, reference: Reference) -> None:
    """The counts cannot tell an artefact from a batch of patients who were referred for one disease."""
    artefacts = events.filter(filter="artefact")
    if artefacts.is_empty():
        return
    if_no_control_had_it = artefacts.with_columns(carriers=0)
    causes = established_causes(if_no_control_had_it, reference).fill_null(artefacts["recessive_loss"])
    if names := artefacts["event"].filter(causes.is_not_null()).to_list():
        log.warning(
            "calls that could cause disease, but are filtered because most controls carry them: %d (%s%s); "
            "if the controls may share the patient's diagnosis, leave them out",
            len(names),
            ", ".join(names[:_ARTEFACTS_NAMED]),
            " and more" if len(names) > _ARTEFACTS_NAMED else "",
        )
