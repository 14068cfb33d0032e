"""Bringing an earlier release's stage file up to date: its format, and the reference behind it."""

import logging
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import cast

import polars as pl

from svrank import policy
from svrank.annotate.stage import GENE_KNOWLEDGE
from svrank.defaults import METHOD, TERM_SOURCES
from svrank.errors import DataError
from svrank.events.columns import CALLS, QUALITY, SUPPORT, WEIGHED_GENE, schema
from svrank.events.nesting import nested, unnested
from svrank.events.stamp import FORMAT_VERSION, FileRead, Stage, Stamp
from svrank.events.table import Table
from svrank.genome.chromosomes import CHROMOSOME, axis_intervals
from svrank.phenotype.evidence import evidence_from_terms
from svrank.phenoweight.fits import best_ratio
from svrank.phenoweight.stage import ARTICLES
from svrank.rank.diagnoses import diseases_of
from svrank.reference import Reference
from svrank.reference.earlier import WithEarlierGenes, earlier_genes, earlier_ids
from svrank.reference.lift import MAPPED_BUILD
from svrank.reference.store import GENE_KEY
from svrank.segment import segment
from svrank.segment.stage import NO_GENE_IN_RANGE
from svrank.segment.windows import Windows
from svrank.variants.placing.aneuploidy import aneuploidies
from svrank.variants.placing.parts import SLACK
from svrank.variants.placing.unplaced import NO_UNPLACED_GENES, with_unplaced_genes
from svrank.variants.remarks import Remark

log = logging.getLogger(__name__)

_embedded = cache(Reference.embedded)  # a genome comes in many chunks


def in_current_format(events: pl.LazyFrame, stamp: Stamp) -> pl.LazyFrame:
    """Take a file's events through each change of format since its own, the oldest change first."""
    stage, format_version = stamp.stage, stamp.format_version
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
    if format_version <= 3:
        events = _with_more_of_the_call(_with_slack_by_part(events))
        # An aneuploidy may be written as many calls, so it is sought in the whole file and not by chunk.
        calls = events.select(pl.exclude("segments", "features", "genes")).collect()
        events = events.with_columns(aneuploidies(calls, _embedded(), stamp.settings.get("sex")))
        if stamp.settings["genome"] == MAPPED_BUILD:
            checked = with_unplaced_genes(calls, _simple_events_as_written(calls), _embedded())
            events = events.with_columns(checked.select("unplaced_genes", "skip_reason", "note"))
        else:
            events = events.with_columns(NO_UNPLACED_GENES)
    if format_version <= 4 and stage == "phenoweight":
        events = _without_first_scores(events, by_deepsvp=stamp.settings.get("method", METHOD) != METHOD)
    if format_version <= 5:
        events = _with_the_whole_case(events, stage)
    if format_version <= 6:
        # It did not keep what a record says of its call's quality.
        lacking = (*QUALITY, "repeated_share")
        events = events.with_columns(pl.lit(None, CALLS[name].dtype).alias(name) for name in lacking)
    return events


def in_current_stamp(stamp: Stamp) -> Stamp:
    """Formats 1 to 5 were of one file, and knew no relatives but the parents."""
    if stamp.format_version > 5:
        return replace(stamp, format_version=FORMAT_VERSION)
    settings = stamp.settings.copy()
    if family := settings.get("family"):
        settings["family"] = family | {"relatives": []}
    calls = stamp.calls.copy()
    digest = cast(dict[str, str | None], calls).pop("digest")
    calls["files"] = [FileRead(name=calls["name"], digest=digest, records=calls["records"])]
    calls["warnings"] = []
    return replace(stamp, calls=calls, settings=settings, format_version=FORMAT_VERSION)


def with_best_ratio(stamp: Stamp, attached: Mapping[str, bytes], reference: Reference) -> Stamp:
    """Formats 1 to 6 kept each fit as a share of the best gene's, but not that gene's own likelihood ratio.

    It is worked out again where the terms were matched to diseases or embeddings.
    """
    if not (phenotype := stamp.phenotype):
        return stamp
    source = phenotype.get("genes_by", "ontology")
    diseases = diseases_of(Table(pl.DataFrame(), stamp, attached=attached), reference)
    if diseases and source in TERM_SOURCES:
        terms, ontology = diseases.terms, diseases.ontology
        ratio = best_ratio(
            evidence_from_terms(terms, ontology, reference.genes, diseases.excluded, source), reference
        )
    else:
        ratio = policy.USUAL_BEST_RATIO
        log.warning(
            "the probabilities are rough for a file this old; run `svrank phenoweight` again for exact ones"
        )
    return replace(stamp, phenotype=phenotype | {"best_ratio": ratio})


def _with_the_whole_case(events: pl.LazyFrame, stage: Stage) -> pl.LazyFrame:
    """Formats 1 to 5 had one file's calls, and skipped repeats, mitochondrial deletions and homozygosity."""
    empty = ("sources", "found_by", "heteroplasmy", "repeat_copies", "finding", "listed_effect")
    events = events.with_columns(
        *(pl.lit(None, CALLS[name].dtype).alias(name) for name in empty),
        *(pl.lit([], CALLS[name].dtype).alias(name) for name in ("relatives", "causes")),
        depth_is_silent=False,
    )
    if stage != "phenoweight":
        return events
    return events.with_columns(_genes_as_declared(), listed_fit=pl.lit(None, pl.Float64))


def _genes_as_declared() -> pl.Expr:
    """The declared fields lack `gene_score`, and their types admit the mechanisms that were added later."""
    fields = (pl.element().struct.field(name).cast(dtype) for name, dtype in schema(WEIGHED_GENE).items())
    return pl.col("genes").list.eval(pl.struct(fields))


def _without_first_scores(events: pl.LazyFrame, *, by_deepsvp: bool) -> pl.LazyFrame:
    """Formats 1 to 4 held a score and a top gene that `rank` works out again. Only DeepSVP's is needed."""
    deepsvp_score = pl.col("score") if by_deepsvp else pl.lit(None, pl.Float64)
    events = events.with_columns(deepsvp_score=deepsvp_score)
    return events.drop("score", "top_gene", "relation")


def _with_slack_by_part(events: pl.LazyFrame) -> pl.LazyFrame:
    """Formats 1 to 3 kept confidence intervals by event, which do not say whose they are in a complex one."""

    def with_slack(part: pl.Expr, at_start: str, at_end: str) -> pl.Expr:
        intervals = {"start": at_start, "end": at_end}
        return part.struct.with_fields(
            pl.col(f"{interval}_{bound}").fill_null(0).alias(f"{edge}_{bound}")
            for edge, interval in intervals.items()
            for bound in ("low", "high")
        )

    parts = pl.col("parts")
    first, last, count = parts.list.first(), parts.list.last(), parts.list.len()
    is_point = first.struct.field("kind").is_in(["INS", "BND"])
    is_junction = (count == 2) & first.struct.field("mate").is_not_null()
    without_slack = pl.element().struct.with_fields(pl.lit(0, pl.Int32).alias(name) for name in SLACK)
    return events.with_columns(
        parts=pl.when(count == 1, is_point)
        .then(pl.concat_list(with_slack(first, "cipos", "cipos")))
        .when(count == 1)
        .then(pl.concat_list(with_slack(first, "cipos", "ciend")))
        .when(is_junction)
        .then(pl.concat_list(with_slack(first, "cipos", "cipos"), with_slack(last, "ciend", "ciend")))
        .otherwise(parts.list.eval(without_slack))
    )


def _with_more_of_the_call(events: pl.LazyFrame) -> pl.LazyFrame:
    """Formats 1 to 3 kept no copy number, mosaicism or stated origin."""
    return events.with_columns(
        copies=pl.lit(None, pl.Float64),
        imprecise=False,
        mosaic=False,
        tandem=pl.when(pl.col("junction_only") & (pl.col("svtype") == "DUP")).then(True),
        stated_origin=pl.lit(None, pl.String),
    )


def _simple_events_as_written(events: pl.DataFrame) -> pl.DataFrame:
    """Each event's own coordinates as a part. A complex event's parts were kept only as they were lifted."""
    chrom = pl.col("chrom").map_elements(_embedded().genome.chromosome, pl.String).cast(CHROMOSOME)
    is_point = pl.col("svtype").is_in(["INS", "BND"])
    first_part = pl.col("parts").list.first().struct.field("kind")
    return (
        events.with_row_index("row")
        .filter((first_part == pl.col("svtype")) | (pl.col("skip_reason") == Remark.LIFTS_BADLY.value))
        .select("row", chrom, pl.when(is_point).then("start").otherwise(pl.col("start") - 1), "end")
        .drop_nulls()
    )


def on_reference(table: Table, reference: Reference) -> Table:
    """A table made with an earlier embedded reference, for today's. Any other is left as it is.

    Calls that are only segmented are segmented again. Those already measured keep their features and
    scores, and their genes are renumbered. A segment's `position` stays, as the model reads only how far
    apart two positions are, and those distances belong with the stored features.
    """
    if table.stamp.reference not in earlier_ids() or reference.id != _embedded().id:
        return table
    moved = replace(table, stamp=replace(table.stamp, reference=reference.id))
    if table.stamp.stage == "calls":
        return moved
    if table.stamp.stage == "segment" and (windows := Windows.of(moved, reference)):
        return _segmented_again(moved, reference, windows)
    keys, earlier = reference.genes.table.select(GENE_KEY), earlier_genes(table.stamp.reference)
    new_rows, earlier_rows = _rows_in(keys, of=earlier), _rows_in(earlier, of=keys)
    events = _renumbered(table, new_rows, reference)
    events = _noting_unscored_genes(events, earlier_rows.is_null(), reference)
    attached = dict(table.attached)
    if ARTICLES in attached:
        articles = pl.read_ipc(attached[ARTICLES]).to_series().gather(earlier_rows)
        attached[ARTICLES] = articles.to_frame().write_ipc(None, compression="zstd").getvalue()
    settings = table.stamp.settings.copy()
    if table.stamp.stage != "segment":
        settings.setdefault("measured_with_reference", table.stamp.reference)
    return replace(moved, events=events, attached=attached, stamp=replace(moved.stamp, settings=settings))


def reference_that_measured(table: Table, reference: Reference) -> Reference:
    """The reference with which to work a table's scores out again, as its heat maps need."""
    earlier = table.stamp.settings.get("measured_with_reference")
    reference = WithEarlierGenes(earlier) if earlier else reference
    if known := table.attached.get(GENE_KNOWLEDGE):
        return reference.with_gene_knowledge(pl.read_ipc(known))
    return reference if reference.gene_knowledge is None else reference.with_gene_knowledge(None)


def _rows_in(genes: pl.DataFrame, of: pl.DataFrame) -> pl.Series:
    """For each gene of one reference, its row in another; null if that one lacks it."""
    return of.join(genes.with_row_index("row"), on=GENE_KEY, how="left", maintain_order="left")["row"]


def _segmented_again(table: Table, reference: Reference, windows: Windows) -> Table:
    events = table.events.drop("segments").with_columns(pl.col("skip_reason").replace(NO_GENE_IN_RANGE, None))
    calls = replace(table, events=events, stamp=replace(table.stamp, stage="calls"))
    again = segment(calls, reference, windows)
    # The calls were still read with the earlier knowledge.
    return replace(again, stamp=replace(again.stamp, knowledge=table.stamp.knowledge))


def _renumbered(table: Table, new_rows: pl.Series, reference: Reference) -> pl.DataFrame:
    """The events, with today's row and symbol for each gene. A gene that has been withdrawn is dropped."""
    column = "genes" if "genes" in table.events else "segments"
    flat = unnested(table.events, column)
    rows = new_rows.gather(flat["gene_row"])
    withdrawn = rows.is_null() & flat["gene_row"].is_not_null()
    if column == "segments" and withdrawn.any():
        # Without the gene's segment, its neighbours' features would no longer describe the SV.
        gene = flat.filter(withdrawn)["gene"][0]
        raise DataError(
            table.origin, f"the reference no longer has {gene}; remake it from `svrank segment` on"
        )
    flat = flat.with_columns(gene_row=rows, gene=reference.genes.symbols.gather(rows)).filter(~withdrawn)
    return table.events.with_columns(nested(flat, table.events.height, column))


def _noting_unscored_genes(events: pl.DataFrame, is_new: pl.Series, reference: Reference) -> pl.DataFrame:
    """A call in a gene that its reference lacked may be a diagnosis that its stored score does not show."""
    parts = unnested(events, "parts")
    part, gene = reference.genes.index.overlapping(*axis_intervals(parts))
    hits = pl.DataFrame({"row": parts["row"][part], "gene": reference.genes.symbols[gene]})
    hits = hits.filter(is_new[gene])
    if hits.is_empty():
        return events
    remedy = "to score them, start again from `svrank segment`"
    symbols = ", ".join(hits["gene"].unique(maintain_order=True))
    log.warning(
        "calls overlap genes that the reference has gained since they were scored (%s); %s", symbols, remedy
    )
    genes = nested(hits.unique(maintain_order=True), events.height, "gene").list.join(", ").replace("", None)
    unscored = pl.format("scored by an earlier reference, which lacked {}", pl.lit(genes))
    return events.with_columns(note=pl.coalesce(pl.col("note") + "; " + unscored, unscored, "note"))
