"""Clear cases, from the options to the terminal, the report and the files."""

import gzip
import html
import json
import re
from dataclasses import replace
from types import SimpleNamespace

import polars as pl
import pytest
from builders import MARFAN, read_tsv, sv, write_vcf

from svrank.report.terminal import print_top

FBN1 = ("DEL", "chr15", 48_452_561, 48_463_240)
INTERGENIC = sv("DEL", "chr2", 5_000_000, 5_000_100)
TERMS = ("--hpo", MARFAN)
SIMULATED = "calibrated on simulated patients only"


@pytest.fixture
def case(svrank, tmp_path):
    def case(records, *options):
        out = tmp_path / "out"
        printed = svrank("run", write_vcf(tmp_path / "calls.vcf", records), *options, "-o", out).stdout
        summary = json.loads((out / "summary.json").read_text())
        page = html.unescape((out / "report.html").read_text(encoding="utf-8").partition("<body>")[2])
        assert printed.splitlines()[-1] == summary["answer"]
        assert page.index(summary["answer"]) < page.index("<h2>")
        return SimpleNamespace(
            **summary,
            printed=printed,
            page=page,
            badges=re.findall(r'class="tier \w+">(\w+)<', page),
            tiers=read_tsv(out / "variants.tsv")["tier"].to_list(),
            vcf_tiers=re.findall(
                r"SVRANK_TIER=(\w+)", gzip.decompress((out / "ranked.vcf.gz").read_bytes()).decode()
            ),
        )

    return case


def test_a_strong_candidate_is_marked_everywhere(case):
    found = case([INTERGENIC, sv(*FBN1)], *TERMS)
    assert found.answer.startswith("One SV is a strong candidate to explain the findings: rank 1 (FBN1, ")
    heading, _, first, second = (line.split() for line in found.printed.splitlines()[:4])
    assert (heading[-1], first[-1]) == ("tier", "strong") and "strong" not in second
    assert "Rank 1 fits Marfan syndrome" in found.printed
    assert found.badges == ["strong", "strong"]  # its row and its card
    assert (found.tiers, found.vcf_tiers) == (["strong", None], ["strong"])
    assert SIMULATED in found.page


def test_nothing_is_found_in_an_intergenic_deletion(case):
    found = case([INTERGENIC], *TERMS)
    assert re.fullmatch(r"No SV in these files is likely to explain the findings \(.*%\)\.", found.answer)
    assert (found.badges, found.tiers, found.vcf_tiers) == ([], [None], [])
    assert SIMULATED in found.page and '<i style="width:100%">' not in found.page


def test_the_disease_of_an_unlikely_first_rank_is_not_printed(ranked, capsys):
    ranking = ranked(MARFAN, sv(*FBN1))
    unlikely = ranking.candidates.events.with_columns(tier=pl.lit(None))
    print_top(replace(ranking, candidates=replace(ranking.candidates, events=unlikely)))
    assert "Marfan" not in capsys.readouterr().out


def test_a_failed_cause_is_pointed_to(case):
    found = case([INTERGENIC, sv(*FBN1, filter="LowQual")], *TERMS)
    assert found.answer.startswith("No SV in these files is likely")
    assert "1 call that failed the caller's filters" in found.answer and "(FBN1)" in found.answer


def test_a_call_that_was_classified_before_is_pointed_to(case, tmp_path):
    (tmp_path / "lab.tsv").write_text(
        "chrom\tstart\tend\tsvtype\tclass\nchr2\t5000000\t5000100\tDEL\tPathogenic\n"
    )
    found = case([INTERGENIC], *TERMS, "--known", tmp_path / "lab.tsv")
    assert re.search(r"Check rank 1 \(.*\), classified before as pathogenic", found.answer)


def test_a_panel_narrows_the_answer(case, tmp_path):
    (tmp_path / "panel.txt").write_text("NF1\n")
    found = case([sv(*FBN1)], *TERMS, "--panel", tmp_path / "panel.txt")
    assert found.answer.startswith("No SV that affects the panel was ranked") and "FBN1" not in found.answer


def test_no_calls_and_no_terms(case):
    assert case([], *TERMS).answer == "No SV in these files was ranked: there was none to rank."
    found = case([sv(*FBN1)])
    assert "No phenotype was given" in found.answer and 0 < found.p_explained <= 1


def test_deepsvp_gives_no_verdict(case):
    found = case([INTERGENIC, sv(*FBN1)], *TERMS, "--method", "deepsvp-max")
    assert found.answer == "The method deepsvp-max gives no probability that an SV explains the findings."
    assert (found.p_explained, found.badges, found.tiers) == (None, [], [None, None])
    assert " fits " not in found.printed
    assert SIMULATED not in found.page and "The probability that" not in found.page


def test_a_higher_prior_raises_the_probability(case):
    low, high = (case([INTERGENIC], *TERMS, "--prior", prior) for prior in (0.001, 0.3))
    assert low.p_explained < high.p_explained
    assert (low.settings["prior"], high.settings["prior"]) == (0.001, 0.3)
    assert "in 0.1% of such patients" in low.page and "in 30% of such patients" in high.page


@pytest.mark.parametrize("command", ["run", "rank"])
@pytest.mark.parametrize("prior", ["0", "1", "-0.1", "10", "10%", "nan", "inf"])
def test_a_prior_that_is_no_share_is_refused(svrank, tmp_path, command, prior):
    calls = write_vcf(tmp_path / "calls.vcf", [])
    refusal = svrank(command, calls, f"--prior={prior}", "-o", tmp_path / "out", status=2)
    assert "Invalid value for '--prior'" in refusal.stderr


def test_small_variants_take_no_prior(svrank):
    assert "--prior" not in svrank("small-variants", "--help").stdout
