"""The top of a ranking, for a person at a terminal."""

import logging
from collections.abc import Iterator, Mapping
from typing import Any

import polars as pl

from svrank.io.terminal import plain, print_line, print_table
from svrank.io.wording import probability, size
from svrank.rank import Ranking
from svrank.rank.stage import TOP_EVENTS
from svrank.reference.knowledge import Knowledge, advice, in_words

log = logging.getLogger(__name__)

ZYGOSITY = {
    "heterozygous": "het",
    "homozygous": "hom",
    "hemizygous": "hemi",
    "absent": "ref",
    "unknown": "?",
}


def print_top(ranking: Ranking) -> None:
    top = ranking.variants.filter(status="ranked").head(TOP_EVENTS)
    if top.height:
        headings = ["#", "gene", "relation", "SV", "position", "size", "GT", "p_sv", "score", "AF"]
        optional = [name for name in ("tier", "inheritance") if top[name].is_not_null().any()]
        rows = list(_cells(top, optional))
        print_table([*headings, *optional], rows, ("#", "size", "p_sv", "score", "AF"))
    for rank, finding in top.drop_nulls("finding").select("rank", "finding").iter_rows():
        print_line(plain(f"Rank {rank}: {finding}."))
    for rank, known in top.drop_nulls("known").select("rank", "known").iter_rows():
        print_line(plain(f"Rank {rank} was classified before. {known}"))
    for line in _diagnoses(ranking):
        print_line(plain(line))
    paired = ranking.variants.filter(pl.col("second_hit").is_not_null(), status="ranked").head(TOP_EVENTS)
    for rank, event, second_hit in paired.select("rank", "event", "second_hit").iter_rows():
        print_line(plain(f"Rank {rank} ({event}) has a small variant too: {second_hit}"))
    print_line(plain(ranking.summary["answer"]))
    if ranking.summary["settings"]["small_variants"] and paired.is_empty():
        log.info("no ranked SV shares a recessive disease gene with a damaging small variant")
    print_counts(ranking.summary, "records")
    print_knowledge(ranking.summary["knowledge"])
    if (failed := ranking.failed_but_high()).height:
        best = failed.row(0, named=True)
        message = "%d failed calls would reach the top ten, led by %s in %s; --keep-failed ranks them"
        log.warning(message, failed.height, best["event"], best["top_gene"])


def _diagnoses(ranking: Ranking) -> Iterator[str]:
    """The first event's disease, and each aneuploidy, which a row's one gene would not show."""
    candidates = ranking.candidates.events
    if ranking.diseases:
        terms_shown = ranking.diseases.terms_shown(pl.col("disease_id"))
        first = candidates.head(1).drop_nulls("disease")
        for disease, tier, shown in first.select("disease", "tier", terms_shown).rows():
            named = f"{disease}, which shows {shown} of {len(ranking.diseases.terms)} terms"
            # Some SV comes first in anyone, and to name its disease would read as a diagnosis.
            if tier:
                yield f"Rank 1 fits {named}."
            elif ranking.summary["p_explained"] is None:
                yield f"Rank 1's closest disease is {named}."
    aneuploid = candidates.drop_nulls("aneuploidy").unique("aneuploidy", keep="first", maintain_order=True)
    for rank, name in aneuploid.select("rank", "aneuploidy").iter_rows():
        yield f"Rank {rank} is {name}."


def print_knowledge(knowledge: Knowledge, *, of_svs: bool = True) -> None:
    log.info("knowledge: %s", in_words(knowledge, with_frequencies=of_svs))
    if words := advice(knowledge):
        log.info("  %s", words)


def print_counts(summary: Mapping[str, Any], things: str) -> None:
    """Say what became of the input's `things`, which is the summary's key: "records" or "alleles"."""
    by_status = ", ".join(f"{count:,} {status}" for status, count in summary[things].items())
    log.info("%s %s: %s", f"{summary[f'{things}_in']:,}", things, by_status)
    for reason, count in summary["reasons"].items():
        log.info("  %s: %s", reason, f"{count:,}")


def _cells(variants: pl.DataFrame, optional: list[str]) -> Iterator[list[str]]:
    for row in variants.iter_rows(named=True):
        position = f"{row['chrom']}:{row['start']}"
        if row["chrom2"]:
            position += f" {row['chrom2']}:{row['pos2']}"
        elif row["end"] != row["start"]:
            position += f"-{row['end']}"
        call = [row["svtype"], position, size(row["length"]), ZYGOSITY[row["zygosity"]]]
        frequency = "" if row["population_af"] is None else f"{row['population_af']:.2g}"
        figures = [f"{row['p_sv']:.2f}", probability(row["score"]), frequency]
        words = [row[name] or "" for name in optional]
        yield [str(row["rank"]), row["top_gene"], row["relation"], *call, *figures, *words]
