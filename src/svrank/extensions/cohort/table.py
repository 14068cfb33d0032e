"""A cohort's results in one place, from each sample's summary.json."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from svrank.errors import DataError, first_line
from svrank.io.outputs import write_json, written_together
from svrank.io.overwriting import refuse_to_overwrite
from svrank.io.spreadsheet import write_table
from svrank.io.text import read_lines
from svrank.reference.knowledge import in_words

if TYPE_CHECKING:
    from svrank.rank.stage import Summary

FILE_NAMES = ("cohort.tsv", "candidates.tsv", "svrank_mqc.json")
_OF_THE_BEST = ("top_gene", "event", "svtype", "zygosity", "inheritance", "p_sv", "score")
_NAMES = ("disease", "syndrome")  # of the best too, but the summaries of earlier releases lack them
_COLUMNS = (
    *("sample", "status", *_OF_THE_BEST, "vcf_sample", "genome", "sex", "hpo_terms", "hpo_ignored"),
    *("records", "ranked", "filtered", "skipped", "reasons", "not_understood", *_NAMES, "warnings"),
    *("knowledge", "p_explained", "tier", "answer"),
)
_IN_MULTIQC = {
    "status": {"title": "Status"},
    "top_gene": {"title": "Top gene"},
    "svtype": {"title": "Top SV"},
    "score": {"title": "Top score", "format": "{:.3g}", "min": 0, "max": 1},
    "tier": {"title": "Top tier"},
    "hpo_terms": {"title": "HPO terms", "format": "{:,.0f}"},
    **{name: {"title": name.title(), "format": "{:,.0f}"} for name in ("ranked", "filtered", "skipped")},
}


def write_cohort(summaries: Path, folder: Path) -> None:
    """Write all of `FILE_NAMES` or none.

    Each line of `summaries` is JSON with a `sample` and its `summary`, which is null if its run failed.
    """
    paths = [folder / name for name in FILE_NAMES]
    refuse_to_overwrite(paths, [summaries])
    samples, candidates = [], []
    for number, line in read_lines(summaries):
        try:
            entry = json.loads(line)
            name, summary = {"sample": str(entry["sample"])}, entry["summary"]
            samples.append(name | (_describe(summary) if summary else {"status": "failed"}))
            if summary:
                candidates += [name | event for event in summary["top"]]
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            cause = f"not a sample with a summary that has its top events ({first_line(error)})"
            raise DataError(summaries, cause, number) from error
    cohort = pl.DataFrame(samples, _COLUMNS, infer_schema_length=None).sort("sample")
    best = pl.DataFrame(candidates or {"sample": []}, infer_schema_length=None)
    with written_together(paths) as drafts:
        cohort_draft, candidates_draft, multiqc_draft = drafts.values()
        write_table(cohort, cohort_draft, ("sample", "vcf_sample", "not_understood", "warnings", "answer"))
        write_table(best.sort("sample", maintain_order=True), candidates_draft)
        write_json(multiqc_draft, _for_multiqc(cohort), indent=1)


def _describe(summary: "Summary") -> dict[str, object]:
    """A sample's cells in cohort.tsv. The summary may be of any release."""
    settings, phenotype, top = summary["settings"], summary["phenotype"] or {}, summary["top"]
    symptoms = phenotype.get("symptoms", ())
    unread = [symptom["phrase"] for symptom in symptoms if symptom["status"] == "not understood"]
    return {
        "status": "ranked" if top else "nothing to rank",
        **{column: top[0][column] for column in _OF_THE_BEST if top},
        **{column: top[0].get(column) for column in _NAMES if top},
        "vcf_sample": settings["sample"],
        "genome": settings["genome"],
        "sex": settings["sex"],
        "hpo_terms": len(phenotype.get("terms", ())),
        "hpo_ignored": ",".join(phenotype.get("ignored", ())) or None,
        "records": summary["records_in"],
        **summary["records"],
        "reasons": "; ".join(f"{reason}: {count}" for reason, count in summary["reasons"].items()) or None,
        "not_understood": "; ".join(unread) or None,
        # A warning may hold a semicolon itself.
        "warnings": " | ".join(summary.get("warnings", ())) or None,
        "knowledge": in_words(summary["knowledge"]) if "knowledge" in summary else None,
        # An earlier release gave no answer, which is not the same as finding nothing.
        "p_explained": summary.get("p_explained"),
        "tier": top[0].get("tier") if top else None,
        "answer": summary.get("answer"),
    }


def _for_multiqc(cohort: pl.DataFrame) -> dict[str, object]:
    """MultiQC's custom content. Of the input's text it holds only the samples' names."""
    return {
        "id": "svrank",
        "section_name": "svrank",
        "description": "Each sample's first-ranked structural variant, and its records by status.",
        "plot_type": "table",
        "pconfig": {"id": "svrank_table", "title": "svrank"},
        "headers": _IN_MULTIQC,
        "data": {
            row["sample"]: {column: row[column] for column in _IN_MULTIQC if row[column] is not None}
            for row in cohort.iter_rows(named=True)
        },
    }
