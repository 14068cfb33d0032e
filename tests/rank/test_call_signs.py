"""Each sign that a call is false: where it shows, how strongly, and that it is 0 everywhere else."""

import math
import random

import polars as pl
import pytest
from builders import record, sv
from polars.testing import assert_frame_equal
from toy_mirror import CAO_INSERTION, DUPLICATIONS, REPEAT, SEEN_ONCE
from unscored import as_if_ranked

from svrank import policy
from svrank.rank.call_signs import CALL_SIGNS, call_signs

# No sign holds of these places, in introns of FBN1 and in a gene desert.
START, END, ELSEWHERE = 48_540_000, 48_545_000, "chr4:60000000"


def call(info="", reads="10,10", qual=400, svtype="DEL", start=START, end=END, id="it", **fields):
    fields = {"format": "GT:PR", "id": id, "qual": qual} | fields
    return record("chr15", start, f"<{svtype}>", f"END={end}{info}", f"0/1:{reads}", **fields)


def junction(pos, id="it"):
    return record("chr15", pos, f"N[{ELSEWHERE}[", id=id)


def usual_calls(count=policy.FEWEST_CALLS_TO_COMPARE, **fields):
    starts = range(60_000_000, 60_000_000 + count * 20_000, 20_000)
    return [call(start=start, end=start + 2000, id=".", **fields) for start in starts]


@pytest.fixture
def signs(read, reference):
    def signs(*records, reference=reference):
        """The signs that are not 0, of the call named "it"."""
        events = as_if_ranked(read(*records))
        (found,) = call_signs(events, reference).filter(events["id"].eq_missing("it")).to_dicts()
        assert list(found) == list(CALL_SIGNS)
        return {name: pytest.approx(value) for name, value in found.items() if value}

    return signs


@pytest.mark.parametrize(
    "bare",
    [
        *(sv(svtype, "chr15", START, END, id="it") for svtype in ("DEL", "DUP", "INV")),
        record("chr15", START, "<INS>", "SVLEN=300", id="it"),
        junction(START),
    ],
)
def test_a_record_that_says_nothing_has_no_sign(signs, updated, bare):
    assert signs(bare) == signs(bare, *usual_calls()) == signs(bare, reference=updated) == {}


@pytest.mark.parametrize(
    ("it", "expected"),
    [
        (call(), {}),
        (call(qual=4000), {}),
        (call(qual="."), {}),
        (call(qual=100), {"low quality": 2}),
        (call(qual=0), {"low quality": 3}),
        (call(reads="5,5"), {"few reads": 1}),
        (call(reads="0,20"), {}),
        (call(reads="15,5"), {"few reads": 1, "low fraction": 1}),
        (call(reads="40,40"), {"excess depth": 2}),
        (call(reads="30,10"), {"low fraction": 1, "excess depth": 1}),
        (call(reads="20,0"), {"few reads": 3, "low fraction": 3}),
    ],
)
def test_quality_and_reads_are_set_against_the_usual_calls(signs, it, expected):
    assert signs(it, *usual_calls()) == expected


@pytest.mark.parametrize(
    "others",
    [
        usual_calls(policy.FEWEST_CALLS_TO_COMPARE - 2),
        usual_calls(filter="LowQual"),
        usual_calls(format="GT:SR"),
    ],
    ids=["too few", "failed", "another caller's"],
)
def test_only_enough_passing_calls_of_one_caller_say_what_is_usual(signs, others):
    assert signs(call(qual=100, reads="5,5"), *others) == {}


def test_the_scale_of_a_callers_qualities_and_counts_changes_nothing(read, reference):
    def scaled(by_quality, by_reads):
        draw, records = random.Random(1), []
        for start in range(60_000_000, 61_000_000, 20_000):
            reads = f"{draw.randint(0, 60) * by_reads},{draw.randint(3, 30) * by_reads}"
            records.append(call("", reads, draw.randint(1, 999) * by_quality, start=start, end=start + 2000))
        return call_signs(as_if_ranked(read(*records)), reference)

    as_written = scaled(1, 1)
    assert all(as_written[name].max() > 0 for name in ("low quality", "few reads", "excess depth"))
    assert_frame_equal(scaled(0.01, 1), as_written)
    assert_frame_equal(scaled(1, 7), as_written)


@pytest.mark.parametrize(
    ("it", "expected"),
    [
        (call(reads="20,10"), {"low fraction": math.log2(1.5)}),
        (call(reads="20,10", svtype="DUP"), {}),
        (call(reads="50,10", svtype="DUP"), {"low fraction": 1}),
        (call(";MAPQ=15"), {"ambiguous reads": 0.75}),
        (call(";MAPQ=60"), {}),
        (call(";IMPRECISE;CIPOS=-200,200"), {"imprecise": 1}),
        (call(";IMPRECISE", reads="1", format="GT:CN"), {}),  # depth never pins down a junction
        (call(f";CIPOS=0,{4 * policy.USUAL_HOMOLOGY}"), {"long homology": 2}),
        (call(f";CIPOS=0,{policy.USUAL_HOMOLOGY}"), {}),
        (
            record("chr15", START, "<INS>", f"SVLEN=57;SEQ={'CAG' * 19}", id="it"),
            {"repetitive sequence": 0.94},
        ),
        (record("chr15", START, "N.", id="it"), {"unplaced mate": 1}),
    ],
)
def test_the_signs_of_a_record_alone(signs, it, expected):
    assert signs(it) == expected


def test_a_depth_callers_silence_is_a_sign(read, reference):
    events = as_if_ranked(read(call(), call(start=START + 20_000, end=END + 30_000)))
    found = call_signs(events.with_columns(depth_is_silent=pl.Series([True, False])), reference)
    assert found["denied by depth"].to_list() == [1, 0]


@pytest.mark.parametrize(
    ("it", "expected"),
    [
        (record("chr15", REPEAT[1] + 300, "<INS>", "SVLEN=300", id="it"), {"in a tandem repeat": 1}),
        (sv("DEL", "chr15", REPEAT[1] - 300, REPEAT[1] + 100, id="it"), {"in a tandem repeat": 0.25}),
        # A junction is judged by its two ends, and any other call by its span.
        (call(start=DUPLICATIONS[0][1] + 500, end=DUPLICATIONS[1][1] + 500), {"in duplications": 1}),
        (call(start=DUPLICATIONS[0][1] + 500), {"in duplications": 0.5}),
        (call(start=DUPLICATIONS[0][1] - 5000), {}),
        (
            sv("DEL", "chr15", DUPLICATIONS[0][1], DUPLICATIONS[0][1] + 20_000, id="it"),
            {"in duplications": 0.1},
        ),
        (junction(CAO_INSERTION + 20), {"at a common insertion": 1}),
        (junction(CAO_INSERTION + 500), {}),
        (sv("DEL", "chr15", CAO_INSERTION, SEEN_ONCE + 5000, id="it"), {}),
    ],
)
def test_the_signs_of_places_that_only_an_update_knows(signs, updated, it, expected):
    assert signs(it, reference=updated) == expected
    assert signs(it) == {}


def test_a_call_within_a_common_cnv(signs, reference):
    common = reference.population.filter(pl.col("af") > 0.2, pl.col("end") - pl.col("start") > 5000)
    chrom, start, end = common.select("chrom", "start", "end").row(0)
    assert signs(sv("DEL", chrom, start + 1000, end - 1000, id="it")) == {"in common CNVs": 1}


def test_a_far_junction_at_an_exons_edge_may_be_a_retrocopy(signs, reference):
    exons = reference.table("exons").filter(gene=reference.genes.symbols.index_of("FBN1"), kind="canonical")
    edge, next_edge = exons["end"][5], exons["start"][8]
    assert signs(junction(edge)) == {"retrocopy": 1}
    assert signs(junction(edge + 100)) == signs(call(start=edge, end=next_edge)) == {}


@pytest.mark.parametrize(
    ("distances", "genotype", "expected"),
    [
        ([400], "0/1", {"crowded": 1}),
        ([-900, 400, 900], "0/1", {"crowded": 2}),
        ([400], "0/0", {}),
        ([policy.CROWDED_WITHIN + 10], "0/1", {}),
    ],
)
def test_the_patients_other_calls_crowd_an_end(signs, distances, genotype, expected):
    others = (
        sv("INV", "chr15", START + distance, END + 10_000 * number, genotype)
        for number, distance in enumerate(distances, 1)
    )
    assert signs(call(), *others) == expected


def test_a_short_calls_own_ends_do_not_crowd_each_other(signs):
    assert signs(call(end=START + 100)) == {}
