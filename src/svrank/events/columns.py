"""The columns of the table of events, by the stage that adds them.

The table has one row for each event. An event's parts, segments and genes are lists of records in its row.
A test holds each stage, and each stored file once migrated, to `TABLES`, and docs/reference/stage-tables.md
is made from it. A new column makes a new format of stage file: raise `FORMAT_VERSION` in stamp.py, and give
earlier files the column in stage/migration.py. The results' columns are in rank/columns.py.
"""

from collections.abc import Mapping
from typing import NamedTuple

import polars as pl

from svrank.genome.chromosomes import CHROMOSOME


class Column(NamedTuple):
    dtype: pl.DataType | type[pl.DataType]
    meaning: str
    fields: Mapping[str, "Column"] = {}  # those of each record, in a list of records


def schema(columns: Mapping[str, Column]) -> pl.Schema:
    return pl.Schema({name: column.dtype for name, column in columns.items()})


def records(fields: Mapping[str, Column], meaning: str) -> Column:
    return Column(pl.List(pl.Struct(schema(fields))), meaning, fields)


# How an event reaches a gene, the most direct way first.
RELATION = pl.Enum(["fusion", "truncated", "exonic", "near_exon", "intronic", "regulatory"])
DIRECT = ["fusion", "truncated", "exonic"]
PROXY_KIND = pl.Enum(["deletion", "duplication", "site", "truncation", "fusion", "lost_left", "lost_right"])
MECHANISM = pl.Enum(
    [
        *("disrupted", "whole gene gained", "splice site", "promoter", "enhancers", "near exon", "proximity"),
        *("regulatory region", "pseudogene", "copied elsewhere", "left intact"),
        *("repeat expansion", "repeat length", "uniparental disomy", "mitochondrial deletion"),
    ]
)
SUPPORT = pl.Schema(
    {
        "phenotype_source": pl.Enum(["ontology", "embedding", "both", "gene scores", "literature"]),
        "leading_ontology": pl.Enum(["hp", "mp", "go", "uberon", "cl"]),
    }
)

PART = {
    "kind": Column(pl.String, "DEL, DUP, INS, INV, BND, STR or LOH."),
    "chrom": Column(CHROMOSOME, "The chromosome, on GRCh38."),
    "start": Column(pl.Int32, "0-based. An insertion or a breakend starts and ends between two bases."),
    "end": Column(pl.Int32, "The first base after the part."),
    "keeps_left": Column(pl.Boolean, "Whether a breakend keeps the sequence on its left; null if unknown."),
    "mate": Column(pl.Int32, "Which of the event's parts is the other end of this junction."),
    "start_low": Column(pl.Int32, "The lower bound of the start's confidence interval, as an offset."),
    "start_high": Column(pl.Int32, "The upper bound of the start's confidence interval."),
    "end_low": Column(pl.Int32, "The lower bound of the end's confidence interval."),
    "end_high": Column(pl.Int32, "The upper bound of the end's confidence interval."),
}
CAUSE = {
    "gene": Column(pl.String, "The gene's symbol."),
    "disease": Column(pl.String, "The ID of a disease that the event causes through it, if HPO has one."),
    "recessive": Column(pl.Boolean, "Whether that disease needs both copies."),
}
QUALITY = {
    "record_form": Column(pl.String, "Its record's FORMAT. Records of one form come from one caller."),
    "quality": Column(pl.Float64, "Its record's QUAL, in a file of one sample."),
    "supporting_reads": Column(pl.Float64, "The patient's reads that support it."),
    "reference_reads": Column(pl.Float64, "The patient's reads there that support the reference."),
    "ambiguous_reads": Column(pl.Float64, "How far its reads map as well elsewhere, from 0 to 1."),
}
CALLS = {
    "event": Column(pl.String, "A unique name, made from the type and the position."),
    "id": Column(pl.String, "The IDs of its records in the input, joined by commas."),
    "cipos_low": Column(pl.Int32, "The lower bound of the caller's interval around the start, as an offset."),
    "cipos_high": Column(pl.Int32, "The upper bound of that interval."),
    "ciend_low": Column(pl.Int32, "The lower bound of the caller's interval around the end, or `pos2`."),
    "ciend_high": Column(pl.Int32, "The upper bound of that interval."),
    "chrom": Column(pl.String, "The chromosome, as the input names it."),
    "chrom2": Column(pl.String, "The chromosome of a junction's other end."),
    "svtype": Column(pl.String, "DEL, DUP, INS, INV, BND, CPX, STR or LOH."),
    "genotype": Column(pl.String, "The patient's genotype, as the input gives it."),
    "zygosity": Column(pl.String, "heterozygous, homozygous, hemizygous, unknown or absent."),
    "father": Column(
        pl.String, "The father's zygosity, or unseen if his own file lacks it; null if unknown."
    ),
    "mother": Column(pl.String, "The mother's, likewise."),
    "failed_filters": Column(pl.String, "The caller's filters that the call failed."),
    "skip_reason": Column(pl.String, "Why the event cannot be scored; null if it can."),
    "note": Column(pl.String, "Facts and doubts that do not stop the scoring."),
    "start": Column(pl.Int64, "The first base, 1-based, on the input's build."),
    "end": Column(pl.Int64, "The last base. For an insertion or a breakend it equals `start`."),
    "pos2": Column(pl.Int64, "The position of a junction's other end."),
    "length": Column(pl.Int64, "The bases lost, gained, inserted or inverted."),
    "stated_af": Column(pl.Float64, "The population frequency in the call's own `--af-key` fields."),
    "copies": Column(pl.Float64, "The patient's copies there in all. A mosaic's are fractional."),
    "called": Column(pl.Boolean, "False if nothing in the patient's column says that they carry it."),
    "junction_only": Column(pl.Boolean, "Whether it rests on a junction that no change in depth bears out."),
    "imprecise": Column(pl.Boolean, "Whether its ends are approximate."),
    "mosaic": Column(pl.Boolean, "Whether only some of the patient's cells carry it."),
    "tandem": Column(pl.Boolean, "Whether a gain lies beside its source; null if unknown."),
    "stated_origin": Column(pl.String, "mother, father or de novo, where the call itself says so."),
    "balanced": Column(pl.Boolean, "Whether it is a whole inversion, or several junctions joined."),
    "records": Column(pl.List(pl.UInt32), "The places of its records, counted from 0 through all the files."),
    "parts": records(PART, "The simple pieces that it is made of, on GRCh38."),
    "unplaced_genes": Column(pl.String, "The disease genes in it that the lift from GRCh37 loses."),
    "aneuploidy": Column(pl.String, "The aneuploidy that it is part of, such as Trisomy 21."),
    "sources": Column(pl.String, "Of several files of calls, those that hold it, joined by commas."),
    "found_by": Column(pl.String, "junction or depth, or both if two callers' calls were merged; else null."),
    "depth_is_silent": Column(pl.Boolean, "Whether a depth caller that would have seen it calls nothing."),
    "relatives": Column(pl.List(pl.String), "As `father`, for each other relative whom the stamp lists."),
    "heteroplasmy": Column(pl.Float64, "The share of the mitochondrial genomes that have it."),
    "repeat_copies": Column(pl.Int64, "The copies of a disease repeat's motif, on its longer allele."),
    "finding": Column(pl.String, "For a repeat, a mitochondrial deletion or homozygosity, what it means."),
    "listed_effect": Column(pl.Float64, "The chance that such an event causes disease; null for any other."),
    "causes": records(CAUSE, "The genes and diseases that the lists give such an event."),
    **QUALITY,
    "repeated_share": Column(pl.Float64, "How much of the allele's sequence repeats itself, if it is given."),
}
# Of the events that a list has judged, only a mitochondrial deletion has no place on the chromosomes.
IS_MITOCHONDRIAL = pl.col("listed_effect").is_not_null() & (pl.col("svtype") == "DEL")
SEGMENT = {
    "proxy": Column(pl.UInt32, "Which of the deletions and duplications that stand for the event it is in."),
    "kind": Column(PROXY_KIND, "What that proxy stands for."),
    "sv_start": Column(pl.Int32, "The proxy's start, 0-based."),
    "sv_end": Column(pl.Int32, "The proxy's end."),
    "coding": Column(pl.Boolean, "Whether the proxy reaches an exon."),
    "position": Column(pl.Int32, "Its number among the genome's genes and the stretches between them."),
    "chrom": PART["chrom"],
    "start": Column(pl.Int32, "The segment's start, 0-based."),
    "end": Column(pl.Int32, "The segment's end."),
    "in_sv": Column(pl.Boolean, "Whether it lies in the proxy; if not, it is a whole gene nearby."),
    "gene": Column(pl.String, "The gene's symbol; null between genes."),
    "gene_row": Column(pl.UInt32, "The gene's row in the reference's table of genes."),
    "relation": Column(RELATION, "How the event reaches the gene."),
}
SCORED_GENE = {
    "gene_row": SEGMENT["gene_row"],
    "relation": SEGMENT["relation"],
    "p_gene": Column(pl.Float64, "The network's probability that the event is pathogenic through this gene."),
    "gene": Column(pl.String, "The gene's symbol."),
}
WEIGHED_GENE = SCORED_GENE | {
    "holds_end": Column(pl.Boolean, "Whether one of the event's ends lies within the gene."),
    "effect": Column(pl.Float64, "The chance that the event disables the gene. A factor of the score."),
    "mechanism": Column(MECHANISM, "How the event may disable it."),
    "least_fit": Column(
        pl.Float64, "The floor that a syndrome puts under its fit, against the average disease gene."
    ),
    "dominant_fit": Column(
        pl.Float64, "How well its dominant diseases fit the patient; the best gene has 1."
    ),
    "recessive_fit": Column(pl.Float64, "Likewise for its recessive diseases."),
    "phenotype_match": Column(pl.Float64, "Its percentile for the phenotype; null without a phenotype."),
    "phenotype_source": Column(SUPPORT["phenotype_source"], "What puts it above the average gene."),
    "leading_ontology": Column(SUPPORT["leading_ontology"], "The ontology whose embedding ranks it highest."),
    "p_gene_phen": Column(
        pl.Float64, "PhenoSV's own score: `p_gene` x `phenotype_match` to the power alpha."
    ),
}
_SEGMENTED = CALLS | {"segments": records(SEGMENT, "The genes and intergenic pieces in and around it.")}
_INFERRED = CALLS | {
    "p_sv": Column(pl.Float64, "The probability that it is pathogenic, by the network or a list."),
    "genes": records(SCORED_GENE, "The genes that it hits or may regulate."),
}
TABLES = {
    "calls": CALLS,
    "segment": _SEGMENTED,
    # The arrays are as long as the model's manifest, so their type cannot be stated here.
    "annotate": _SEGMENTED | {"features": Column(pl.List, "For each segment, the manifest's features.")},
    "infer": _INFERRED,
    "phenoweight": _INFERRED
    | {
        "genes": records(WEIGHED_GENE, "The genes that it hits or may regulate, the likeliest cause first."),
        "syndrome": Column(
            pl.String, "Its aneuploidy, disomy or established region, or that it is over 10 Mb."
        ),
        "p_sv_phen": Column(pl.Float64, "PhenoSV's own score: `p_sv` x the best match to the power alpha."),
        "deepsvp_score": Column(pl.Float64, "DeepSVP's score; null unless `--method` asks for it."),
        "listed_fit": Column(
            pl.Float64, "For a mitochondrial deletion, how well its diseases fit the patient."
        ),
    },
}
