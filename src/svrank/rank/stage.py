"""Stage 5: filter the events, score them and put them in order."""

import logging
from dataclasses import dataclass, replace
from typing import TypedDict

import polars as pl

from svrank import __version__
from svrank.acmg import Assessment, acmg_columns, assess
from svrank.events.doubts import is_unconfirmed_junction
from svrank.events.nesting import nested, unnested
from svrank.events.stamp import FileRead, PhenotypeUsed, StageSettings, Stamp
from svrank.events.table import Table
from svrank.genome.chromosomes import axis_intervals
from svrank.io.threads import meanwhile
from svrank.phenotype.disease_fits import DiseaseFits
from svrank.rank import segregation
from svrank.rank.alleles import with_relatives_calls
from svrank.rank.answer import answer_in_words
from svrank.rank.columns import SIGNIFICANT_DIGITS, VARIANT_COLUMNS
from svrank.rank.declined import LEFT_OUT, without_declined, without_their_names, without_their_points
from svrank.rank.diagnoses import diseases_of, with_diseases
from svrank.rank.duplicated_ends import duplicated_ends
from svrank.rank.family import with_inheritance
from svrank.rank.frequency import with_frequencies
from svrank.rank.gene_places import GenePlaces
from svrank.rank.gene_table import gene_table, genes_in_order
from svrank.rank.known import with_known
from svrank.rank.lab_lists import LabLists, LabSettings
from svrank.rank.panel import with_panel
from svrank.rank.probability import tier
from svrank.rank.score import Method, scores_of
from svrank.rank.second_hits import compound_hits, damaging_hits, recessive_losses
from svrank.rank.small_partners import SmallHits, with_pairs
from svrank.rank.status import HOLDS_UNPLACED_GENES, RANK, Filters, with_status
from svrank.rank.summary import Versions, count_causes, count_statuses, digest_inputs
from svrank.reference import Reference
from svrank.reference.knowledge import Knowledge, knowledge_of, mixed_knowledge
from svrank.variants.frequencies.files import FrequencyFiles
from svrank.variants.people.origin import with_stated_origins

log = logging.getLogger(__name__)

TOP_EVENTS = 10  # shown at the terminal and in summary.json
CANDIDATES = 50  # explained in the report
_UNSEEN = "de novo only in that the parents' own files lack it, and they were not genotyped there"


class RankSettings(StageSettings, LabSettings):
    """The earlier stages' settings, and then the filters and the names of the files that `rank` was given."""

    max_af: float
    keep_failed: bool
    keep_absent: bool
    all_genes: bool
    prior: float
    frequencies: list[str]
    small_variants: str | None


class Input(TypedDict):
    name: str
    digest: str | None  # of the first VCF
    files: list[FileRead]


class RankVersions(Versions):
    model: str | None  # the network's ID


class Summary(TypedDict):
    """summary.json."""

    versions: RankVersions
    input: Input
    settings: RankSettings
    phenotype: PhenotypeUsed | None
    p_explained: float | None  # that any ranked SV explains the findings; None by DeepSVP's methods
    answer: str  # in plain words
    records_in: int
    records: dict[str, int]  # by status
    reasons: dict[str, int]  # the records that are not ranked, by cause
    events: dict[str, int]  # by status
    top: list[dict[str, object]]  # the first rows of variants.tsv
    warnings: list[str]  # of the samples' sex, status and kinship, and of knowledge that changed on the way
    knowledge: Knowledge


@dataclass(frozen=True)
class Ranking:
    variants: pl.DataFrame  # best first; `records` lists each event's records by their place in the input
    genes: pl.DataFrame
    summary: Summary
    candidates: Table  # the first ranked events, with every column and their `genes`, for the report
    acmg: Assessment  # of the candidates
    diseases: DiseaseFits | None  # how each disease fits the terms; None if there are none
    failed: pl.DataFrame  # the variants that only the caller's filters hide
    declined: frozenset[str]  # the genes that nothing may name
    left_out: pl.Series  # the records of the events in those genes
    declined_places: GenePlaces | None  # for the records that gave no event

    def failed_but_high(self) -> pl.DataFrame:
        """The calls that only the caller's filters keep out of the top ten, best first."""
        scores = self.candidates.events["score"]
        lowest_shown = scores[TOP_EVENTS - 1] if len(scores) >= TOP_EVENTS else 0
        return self.failed.filter(pl.col("score") > lowest_shown)

    def unplaced(self) -> pl.DataFrame:
        """The carried calls that hold a disease gene which the lift to GRCh38 loses, longest first."""
        lost = self.variants.filter(HOLDS_UNPLACED_GENES)
        return lost.sort("length", descending=True, nulls_last=True, maintain_order=True)


def rank(
    weighted: Table,
    reference: Reference,
    filters: Filters | None = None,
    frequencies: FrequencyFiles | None = None,
    small_variants: SmallHits | None = None,
    lists: LabLists | None = None,
) -> Ranking:
    """Rank the output of `phenoweight`. Give it all of a patient's calls at once, since they compete."""
    filters, frequencies = filters or Filters(), frequencies or FrequencyFiles()
    lists = lists or LabLists()
    weighted.require("phenoweight", reference.id)
    shown, left_out, declined_places = without_declined(weighted, lists, reference, small_variants)
    events = filtered(replace(weighted, events=shown), reference, filters, frequencies, small_variants, lists)
    method = Method.of(weighted.stamp)
    with meanwhile(assess, events, reference, weighted.stamp.settings["family"]) as assessing:
        scored, genes, p_explained = scores_of(events, reference, weighted.stamp, filters.prior)
    assessment = without_their_points(assessing.result(), events, lists.declined)
    events = scored.hstack(acmg_columns(events, assessment))
    diseases = diseases_of(weighted, reference)
    rounded = pl.col("score", "p_sv", "p_sv_phen", "call_weight", "genotype_weight", "odds")
    ordered = (
        without_their_names(with_diseases(events, diseases, reference, method), lists.declined)
        .with_row_index("row")
        .with_columns(rounded.round_sig_figs(SIGNIFICANT_DIGITS))
        .sort(
            "status",
            "score",
            "odds",
            "p_sv",
            descending=[False, True, True, True],
            nulls_last=True,
            maintain_order=True,
        )
        .with_columns(RANK, pl.when(p_explained is not None).then(tier()))
    )
    candidates = ordered.filter(status="ranked").head(CANDIDATES)
    their_genes = genes_in_order(genes, candidates, weighted)
    with_genes = candidates.drop("row").with_columns(nested(their_genes, candidates.height, "genes"))
    settings: RankSettings = {
        **weighted.stamp.settings,
        "max_af": filters.max_af,
        "keep_failed": filters.keep_failed,
        "keep_absent": filters.keep_absent,
        "all_genes": filters.all_genes,
        "prior": filters.prior,
        "frequencies": [path.name for path in frequencies.paths],
        "small_variants": small_variants.name if small_variants else None,
        **lists.settings(),
    }
    return Ranking(
        variants=ordered.select(*VARIANT_COLUMNS, "records"),
        genes=gene_table(genes, ordered, weighted, all_genes=filters.all_genes),
        summary=_summary(weighted.stamp, ordered, left_out, settings, reference, p_explained),
        candidates=replace(weighted, events=with_genes),
        acmg=assessment.of(candidates["row"]),
        diseases=diseases,
        failed=ordered.filter(filter="failed").select(*VARIANT_COLUMNS, "records"),
        declined=lists.declined,
        left_out=left_out,
        declined_places=declined_places,
    )


def filtered(
    weighted: Table,
    reference: Reference,
    filters: Filters,
    frequencies: FrequencyFiles,
    small_variants: SmallHits | None = None,
    lists: LabLists | None = None,
) -> pl.DataFrame:
    """The events with their frequency, inheritance, second hits and status, but not yet their score."""
    events, settings, lists = weighted.events, weighted.stamp.settings, lists or LabLists()
    events = with_stated_origins(segregation.with_a_column_for_each_relative(events, settings["family"]))
    events = with_relatives_calls(events, list(segregation.columns_of_relatives(settings["family"])))
    events = with_known(with_panel(events, lists.panel, reference), lists.known)
    events = with_frequencies(events, reference, frequencies, settings)
    hits = damaging_hits(events)
    chrom = pl.col("parts").list.first().struct.field("chrom")
    events = with_pairs(with_inheritance(events, hits, settings["family"], chrom), hits, small_variants)
    with_a_small_variant = pl.when(pl.col("paired") > 0).then(pl.lit("it may pair with a small variant"))
    unseen = pl.when("unseen_in_a_parent").then(pl.lit(_UNSEEN))
    loss_or_gain = pl.col("svtype").is_in(["DEL", "DUP"])
    events = events.with_columns(
        pl.col("population_af").round_sig_figs(SIGNIFICANT_DIGITS),
        cipos=pl.format("{},{}", "cipos_low", "cipos_high"),
        ciend=pl.format("{},{}", "ciend_low", "ciend_high"),
        band=_bands(events, reference),
        unconfirmed_junction=(loss_or_gain & is_unconfirmed_junction(pl.col("length"))).fill_null(False),
        recessive_loss=pl.coalesce(recessive_losses(hits, events.height, reference), with_a_small_variant),
        compound_in=nested(compound_hits(hits).drop("paternal"), events.height, "compound_in"),
        segregation=segregation.in_words(settings["family"]),
        note=pl.concat_str(
            "note", unseen, pl.lit(duplicated_ends(events, reference)), separator="; ", ignore_nulls=True
        ).replace("", None),
    )
    return with_status(events, reference, filters)


def _bands(events: pl.DataFrame, reference: Reference) -> pl.Series:
    """The chromosome band at which each event starts."""
    parts = unnested(events, "parts").unique("row", keep="first")
    bands = reference.bands_at(axis_intervals(parts)[0])
    names = bands["chrom"].cast(pl.String).str.strip_prefix("chr") + bands["band"]
    return pl.Series([None] * events.height, dtype=pl.String).scatter(parts["row"], names)


def events_of_records(variants: pl.DataFrame) -> pl.DataFrame:
    """A row for each record that has an event. Of a multi-allelic record's events, the best speaks for it."""
    return variants.explode("records").unique("records", keep="first", maintain_order=True)


def _summary(
    stamp: Stamp,
    ordered: pl.DataFrame,
    left_out: pl.Series,
    settings: RankSettings,
    reference: Reference,
    p_explained: float | None,
) -> Summary:
    records = events_of_records(ordered.select("records", "status", "cause"))
    records = records.filter(~pl.col("records").is_in(left_out.implode()))
    files = stamp.calls["files"]
    by_status = count_statuses(records)
    by_status["filtered"] += len(left_out)
    by_status["skipped"] += sum(stamp.calls["without_event"].values())
    knowledge = knowledge_of(reference, stamp.phenotype, stamp.knowledge)
    of_knowledge = mixed_knowledge(knowledge)
    for warning in of_knowledge:
        log.warning("%s", warning)
    return {
        "versions": {
            "svrank": __version__,
            "reference": stamp.reference,
            "model": stamp.model,
            **digest_inputs(reference),
        },
        "input": {
            "name": stamp.calls["name"],
            "digest": next((file["digest"] for file in files if file["digest"]), None),
            "files": files,
        },
        "settings": settings,
        "phenotype": stamp.phenotype,
        "p_explained": None if p_explained is None else float(f"{p_explained:.{SIGNIFICANT_DIGITS}g}"),
        "answer": answer_in_words(ordered, p_explained, stamp, settings),
        "records_in": stamp.calls["records"],
        "records": by_status,
        "reasons": count_causes(records)
        | stamp.calls["without_event"]
        | ({LEFT_OUT: len(left_out)} if len(left_out) else {}),
        "events": count_statuses(ordered),
        "top": ordered.filter(status="ranked").head(TOP_EVENTS).select(*VARIANT_COLUMNS).to_dicts(),
        "warnings": stamp.calls["warnings"] + of_knowledge,
        "knowledge": knowledge,
    }
