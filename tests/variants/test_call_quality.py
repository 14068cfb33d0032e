"""What each caller's record says of how good its call is."""

import pytest
from builders import record

from svrank.events.columns import QUALITY

UNIQUE = "ACGTTGCAAGGCTTAACCGGATCGATTACGCTAGGTCAATGCCGTAGTTCAGACTGAGCAT"


def deletion(info, format, values, qual="."):
    return record("chr15", 48_452_561, "<DEL>", f"END=48463240;{info}", values, qual=qual, format=format)


def quality(table):
    """QUAL, the supporting reads, the reference's reads, and how ambiguous the reads are."""
    return table.events.select(*QUALITY).drop("record_form").row(0)


@pytest.mark.parametrize(
    ("info", "format", "values", "qual", "expected"),
    [
        pytest.param("SVTYPE=DEL", "GT:PR:SR", "0/1:20,9:18,12", 512, (512, 12, 18, None), id="Manta"),
        pytest.param("IMPRECISE", "GT:PR", "0/1:20,9", 88, (88, 9, 20, None), id="Manta, by pairs alone"),
        pytest.param("MAPQ=15", "GT:DR:DV:RR:RV", "0/1:14:11:9:4", 600, (600, 11, 14, 0.75), id="Delly"),
        pytest.param("MAPQ=70", "GT:DR:DV:RR:RV", "0/1:14:1:9:4", 60, (60, 4, 9, 0), id="Delly, well mapped"),
        pytest.param("SU=13", "GT:SU:PE:SR", "./.:13:9:4", ".", (None, 13, None, None), id="LUMPY"),
        pytest.param("SU=13", "GT:SU:RO:AO", "0/1:13:21:15", 301.5, (301.5, 15, 21, None), id="smoove"),
        pytest.param("SUPPORT=8", "GT:GQ:DR:DV", "0/1:60:10:7", 58, (58, 7, 10, None), id="Sniffles"),
        pytest.param("SUPPORT=8", "GT", "0/1", 58, (58, 8, None, None), id="Sniffles, with no counts"),
        pytest.param("RE=6", "GT:DR:DV", "./.:.:6", ".", (None, 6, None, None), id="cuteSV, not genotyped"),
        pytest.param(
            "natorRD=0.5;natorQ0=0.25", "GT:CN", "0/1:1", ".", (None, None, None, 0.25), id="CNVnator"
        ),
        pytest.param("natorRD=0.5;natorQ0=-1", "GT:CN", "0/1:1", ".", (None,) * 4, id="CNVnator, no reads"),
        pytest.param("SVTYPE=DEL", "GT", "0/1", ".", (None,) * 4, id="nothing"),
        pytest.param("MAPQ=.;SUPPORT=many", "GT", "0/1", "inf", (None,) * 4, id="no numbers"),
        pytest.param("MAPQ;RE=nan", "GT", "0/1", -1, (None,) * 4, id="no amounts"),
    ],
)
def test_a_callers_quality_and_reads(read, info, format, values, qual, expected):
    table = read(deletion(info, format, values, qual))
    assert quality(table) == expected
    assert table.events["record_form"].item() == format


@pytest.mark.parametrize(
    ("format", "values", "expected"),
    [
        ("GT:DR:DV", "0/1:3:30\t0/1:10:7", (None, 7, 10, 0.5)),
        ("GT:SU", "0/1:30\t0/1:7", (None, 7, None, 0.5)),
        ("GT", "0/1\t0/1", (None, None, None, 0.5)),
    ],
)
def test_of_several_samples_only_the_patients_own_reads_count(read, format, values, expected):
    call = deletion("SUPPORT=37;MAPQ=30", format, values, qual=900)
    assert quality(read(call, samples=("other", "patient"), sample="patient")) == expected


@pytest.mark.parametrize(
    ("call", "share"),
    [
        (record("chr15", 48_500_000, "T" + "CAG" * 19, ref="T"), 47 / 51),
        (record("chr15", 48_500_000, "T", ref="T" + "CAG" * 19), 47 / 51),
        (record("chr15", 48_500_000, "<INS>", f"SVLEN=57;SEQ={'CAG' * 19}"), 47 / 50),
        (record("chr15", 48_500_000, "T" + UNIQUE, ref="T"), 0),
        (record("chr15", 48_500_000, "<INS>", "SVLEN=57"), None),
        (deletion("SVTYPE=DEL", "GT", "0/1"), None),
    ],
)
def test_an_alleles_own_sequence_is_searched_for_repeats(read, call, share):
    assert read(call).events["repeated_share"].item() == pytest.approx(share)
