"""The chance that a call is real, by its own signs and by its rivals in the file."""

import random

import polars as pl
import pytest
from builders import MARFAN, random_records, record, sv
from fitted import times
from polars.testing import assert_frame_equal
from unscored import as_if_ranked

from svrank import policy
from svrank.rank.call_weight import call_weights
from svrank.rank.weights import shipped_weights
from svrank.report.page.candidates import describe_candidates

FBN1 = ("chr15", 48_452_561, 48_463_240)
DIGEORGE = ("chr22", 18_924_718, 21_111_383)
LARGE_LOSSES = [DIGEORGE, ("chr7", 73_330_452, 74_728_172), ("chr17", 16_906_714, 20_309_889)]


def translocations(count, chrom="chr4", info="."):
    """From places that have no sign."""
    return [
        record(chrom, 60_000_000 + 5000 * number, f"N[chr15:{48_540_000 + 2000 * number}[", info)
        for number in range(count)
    ]


@pytest.fixture
def weighed(read, reference):
    def weighed(*records, **options):
        events = as_if_ranked(read(*records, **options))
        return events.select("id").hstack(call_weights(events, reference, shipped_weights()))

    return weighed


def test_a_caller_that_gives_no_qualities_is_judged_by_its_rivals_alone(weighed):
    """One rival is no sign of noise, and each further one adds to the odds against."""
    found = {count: weighed(*translocations(count)).row(0, named=True) for count in (1, 2, 3, 4)}
    assert [(row["doubt"], row["peers"]) for row in found.values()] == [(1, 0), (1, 1), (1, 2), (1, 3)]
    assert [row["call_weight"] for row in found.values()] == pytest.approx([1, 1, 1 / 2, 1 / 3])


def test_a_raw_genome_has_the_fitted_allowance_and_unseen_rivals(weighed):
    insertions = [record("chr2", 1_000_000 * number, "<INS>", "SVLEN=300") for number in range(1, 102)]
    allowance = (
        times("allowance", "any") * times("allowance", "far") * times("allowance", "far, one junction")
    )
    for count, seen in ((1, 0), (4, 2)):
        found = weighed(*insertions, *translocations(count)).row(-1, named=True)
        assert found["rivals"] == pytest.approx(seen + policy.UNSEEN_RIVALS)
        assert found["call_weight"] == pytest.approx(1 / (1 + found["rivals"] / allowance))


def test_a_doubted_call_loses_weight_and_counts_less_as_a_rival(weighed):
    doubt = times("doubt", "ambiguous reads")
    *sound, _ = translocations(4)
    found = weighed(*sound, translocations(4, info="MAPQ=0")[-1])
    assert found["doubt"].to_list() == pytest.approx([1, 1, 1, doubt]) and doubt > 1
    assert found["call_weight"].to_list() == pytest.approx([1 / (2 + 1 / doubt)] * 3 + [1 / (1 + 2 * doubt)])


@pytest.mark.parametrize("fields", [{"filter": "LowQual"}, {"gt": "0/0"}])
def test_a_failed_or_absent_call_is_no_rival(weighed, fields):
    others = [
        record("chr5", 60_000_000 + 5000 * n, f"N[chr8:{60_000_000 + 5000 * n}[", **fields) for n in range(5)
    ]
    assert weighed(*translocations(1), *others).select("peers", "call_weight").row(0) == (0, 1)


def test_the_order_of_the_records_changes_no_weight(weighed, reference):
    records = random_records(reference, 150, seed=2)
    in_order = weighed(*records).sort("id")
    random.Random(1).shuffle(records)
    assert in_order["call_weight"].n_unique() > 20
    assert_frame_equal(weighed(*records).sort("id"), in_order)


def test_a_curated_list_with_several_large_cnvs_is_believed(ranked):
    losses = [sv("DEL", *place) for place in LARGE_LOSSES]
    gain = sv("DUP", "chr17", 14_194_598, 15_519_638)
    assert ranked(None, *losses[:2], gain).variants["call_weight"].to_list() == [1, 1, 1]
    assert ranked(None, *losses, gain).variants["call_weight"].min() > 0.3
    found = ranked("HP:0001629,HP:0002901,HP:0000175", *losses, gain).variants.row(0, named=True)
    assert (found["top_gene"], found["tier"]) == ("TBX1", "strong")


def test_a_panel_or_a_limit_on_the_frequency_does_not_change_the_rivals(run, vcf, tmp_path):
    places = [("chr12", 102_890_000), ("chr1", 215_900_000), ("chr7", 117_500_000), ("chr16", 78_105_000)]
    others = [
        record(chrom, start, "<DEL>", f"END={start + 10_000};POP={frequency}")
        for (chrom, start), frequency in zip(places, (0, 0.005, 0.005, 0.2), strict=True)
    ]
    calls = vcf("a.vcf", sv("DEL", *FBN1, id="it"), *others)
    (tmp_path / "panel.txt").write_text("FBN1\n")
    found = [
        run(calls, "--af-key", "POP", *options)
        for options in ([], ["--panel", tmp_path / "panel.txt"], ["--max-af", 0.001], ["--max-af", 0.5])
    ]
    assert [variants["rank"].count() for variants in found] == [4, 1, 2, 5]
    (weight,) = {variants.filter(id="it")["call_weight"].item() for variants in found}
    assert weight < 1


def test_an_aneuploidy_has_its_full_weight_and_is_no_rival(weighed):
    trisomy = sv("DUP", "chr21", 13_000_000, 46_680_000, "./1:3", format="GT:CN", id="it")
    gains = [
        sv("DUP", f"chr{number}", 10_000_000, 25_000_000, "./1:3", format="GT:CN") for number in (2, 3, 4, 5)
    ]
    found = weighed(trisomy, *gains)
    assert found.filter(id="it")["call_weight"].item() == 1
    assert_frame_equal(found.filter(pl.col("id").ne_missing("it")), weighed(*gains))
    assert weighed(*gains)["call_weight"].max() < 1


def test_the_report_says_why_a_call_is_doubted(ranked, reference):
    def sentence(*records):
        candidates = describe_candidates(ranked(MARFAN, *records), reference, None)
        (factor,) = (factor for factor in candidates[0].factors if factor.name == "Evidence for the call")
        return factor.reason

    plain = "The chance that it is a real and rare allele, before its genes are considered."
    assert sentence(sv("DEL", *FBN1)) == plain
    poor = record(*FBN1[:2], "<DEL>", f"END={FBN1[2]};MAPQ=0", "0/1:70,10", format="GT:PR")
    assert (
        sentence(poor) == f"{plain} Against that, most reads there lack it; its reads map as well elsewhere."
    )
    assert sentence(*translocations(4)) == f"{plain} The file has 3 other rare calls of its kind."
    long = sv("DEL", "chr15", 46_500_000, 50_500_000, "0/1:10,10", format="GT:PR")
    assert sentence(long) == f"{plain} No read depth confirms it."
