"""The answer's words, for scores that are set here. tests/report/test_answer_shown.py runs whole cases."""

from types import SimpleNamespace

import polars as pl
import pytest

from svrank.io.wording import percent, probability
from svrank.rank.answer import answer_in_words
from svrank.rank.lab_lists import LabLists
from svrank.rank.probability import tier
from svrank.rank.status import RANK

TEXTS = ("filter", "skip_reason", "unplaced_genes", "known", "acmg_class", "aneuploidy")
PLAIN = dict.fromkeys(TEXTS) | {"status": "ranked", "zygosity": "heterozygous", "known_pathogenic": False}
PLAIN |= {"recessive": False, "other_copy": 0.0}
SCHEMA = dict.fromkeys([*PLAIN, "top_gene"], pl.String) | {
    "known_pathogenic": pl.Boolean,
    "recessive": pl.Boolean,
    "other_copy": pl.Float64,
    "score": pl.Float64,
}
NOTHING = "No SV in these files is likely to explain the findings (probability 2%)."
FAILED = {"status": "filtered", "filter": "failed"}
SKIPPED = {"status": "skipped", "skip_reason": "it could not be lifted"}
KNOWN = {"known": "Pathogenic (lab.tsv)", "known_pathogenic": True}


def event(gene, score, **more):
    return PLAIN | {"top_gene": gene, "score": score} | more


def answer(p_explained, *events, phenotype=True, alpha=1, method="svrank", **lists):
    table = pl.DataFrame(list(events), SCHEMA).with_columns(RANK, tier())
    stamp = SimpleNamespace(phenotype=phenotype, settings={"alpha": alpha, "method": method})
    return answer_in_words(table, p_explained, stamp, LabLists().settings() | lists)


@pytest.mark.parametrize(
    ("p_explained", "events", "words"),
    [
        (
            1.0,
            [event("FBN1", 1.0), event("TTN", 0.001)],
            "One SV is a strong candidate to explain the findings: rank 1 (FBN1, probability over 99%).",
        ),
        (
            0.99,
            [event("APP", 0.97, aneuploidy="Trisomy 21"), event("DMD", 0.8), event("NF1", 0.05)],
            "Several SVs are strong candidates to explain the findings: rank 1 (Trisomy 21, probability 97%) "
            "and rank 2 (DMD, probability 80%). Also possible: rank 3 (NF1, probability 5%).",
        ),
        (
            0.34,
            [event("NF1", 0.3), event("TTN", 0.04)],
            "No SV in these files is a strong candidate, but one is possible: rank 1 (NF1, probability 30%). "
            "The probability that any ranked SV explains the findings is 34%.",
        ),
        (
            0.5,
            [event(gene, 0.1) for gene in "ABCDE"],
            "No SV in these files is a strong candidate, but 5 are possible: rank 1 (A, probability 10%), "
            "rank 2 (B, probability 10%), rank 3 (C, probability 10%) and 2 more. "
            "The probability that any ranked SV explains the findings is 50%.",
        ),
        (
            0.2,
            [event(gene, 0.04) for gene in "ABCDE"],
            "No single SV in these files stands out. "
            "The probability that any ranked SV explains the findings is 20%.",
        ),
        (0.02, [event("TTN", 0.02)], NOTHING),
        (1e-12, [event("TTN", 1e-12)], NOTHING.replace("2%", "under 1%")),
        (0.0, [], "No SV in these files was ranked: there was none to rank."),
        (
            0.0,
            [event("TTN", 0.9, status="filtered", filter="common")],
            "No SV in these files was ranked: every call was filtered or skipped.",
        ),
    ],
)
def test_each_verdict(p_explained, events, words):
    assert answer(p_explained, *events) == words


@pytest.mark.parametrize(
    ("other", "words"),
    [
        (
            event("FBN1", 0.05, **FAILED),
            "Check 1 call that failed the caller's filters, and would otherwise be at least possible (FBN1).",
        ),
        (
            event(None, None, **SKIPPED, unplaced_genes="C1R,C1S"),
            "Check 1 call in disease genes that the lift to GRCh38 loses (C1R and C1S).",
        ),
        (
            event("NF1", 1e-6, **KNOWN, acmg_class="Pathogenic"),
            "Check rank 2 (NF1), classified before as pathogenic or likely pathogenic.",
        ),
        (
            event("NF1", 1e-6, acmg_class="Likely pathogenic"),
            "Check rank 2 (NF1), classified by the ACMG/ClinGen points as pathogenic or likely pathogenic.",
        ),
        (event(None, None, **SKIPPED), "1 call could not be scored."),
    ],
)
def test_without_a_strong_candidate_it_points_to_what_could_be_missed(other, words):
    assert answer(0.02, event("TTN", 0.02), other) == f"{NOTHING} {words}"
    assert answer(0.3, event("TTN", 0.3), other).endswith(words)
    assert words not in answer(0.9, event("TTN", 0.9), other)


@pytest.mark.parametrize(
    "other",
    [
        event("FBN1", 0.049, **FAILED),
        event("FBN1", 0.9, status="filtered", filter="panel", acmg_class="Pathogenic", **KNOWN),
        event(None, None, **SKIPPED, unplaced_genes="C1R", zygosity="absent"),
        event(None, None, status="skipped", skip_reason="no gene in range"),
        event("NF1", 1e-6, known="Benign (lab.tsv)", acmg_class="Uncertain significance"),
        event("NF1", 1e-6, known_pathogenic=True),  # the match would tell of a declined gene
    ],
)
def test_other_calls_go_unmentioned(other):
    assert answer(0.02, event("TTN", 0.02), other) == NOTHING


def test_it_claims_no_more_than_was_looked_at():
    lists = {"panel": ["aorta.txt"], "panel_unknown": ["FBN11"], "exclude_genes": "declined.txt"}
    assert answer(0.02, event("TTN", 0.02), **lists) == (
        "No SV that affects the panel is likely to explain the findings (probability 2%). "
        "svrank does not know 1 of the panel's names. The genes that the patient declined are left out. "
        "Only the panel's genes and regions were considered."
    )
    assert answer(0.9, event("TTN", 0.9), **lists).endswith("panel's genes and regions were considered.")


def test_it_says_when_the_phenotype_played_no_part():
    basis = "so this rests only on genotype, frequency, gene and call quality."
    assert answer(0.02, event("TTN", 0.02), phenotype=None) == f"{NOTHING} No phenotype was given, {basis}"
    assert answer(0.9, event("TTN", 0.9), alpha=0).endswith(f"The phenotype was given no weight, {basis}")
    assert answer(0.0, phenotype=None).endswith("none to rank. No phenotype was given.")


@pytest.mark.parametrize(
    ("value", "in_a_sentence", "in_a_table"),
    [
        (1, "over 99%", ">0.99"),
        (0.9951, "over 99%", ">0.99"),
        (0.99, "99%", "0.99"),
        (0.01, "1%", "0.01"),
        (0.004, "under 1%", "0.004"),
        (1e-12, "under 1%", "1e-12"),
    ],
)
def test_no_probability_reads_as_certain(value, in_a_sentence, in_a_table):
    assert (percent(value), probability(value)) == (in_a_sentence, in_a_table)


@pytest.mark.parametrize(
    ("more", "is_said"), [({}, True), ({"zygosity": "homozygous"}, False), ({"other_copy": 0.5}, False)]
)
def test_it_says_when_a_recessive_disease_lacks_its_second_variant(more, is_said):
    words = answer(0.97, event("PAH", 0.97, recessive=True, **more))
    assert ("For rank 1 (PAH), the disease is recessive, and no second variant is known." in words) == is_said
