"""Imprinting, a parent's call on another line, and hits on a gene's other copy."""

from pathlib import Path

import pytest
from builders import read_tsv, record, sv
from fitted import with_a_working_copy

DIAGNOSES = Path(__file__).parents[1] / "cases" / "diagnoses"
ANGELMAN, HYPOTONIA = "HP:0001344,HP:0001250,HP:0001251,HP:0000749", "HP:0001263,HP:0001252"
PHENYLKETONURIA, OVERGROWTH = "HP:0004923,HP:0001249", "HP:0000158,HP:0001520,HP:0001528"
MATERNAL, PATERNAL = "0/1\t0/0\t0/1", "0/1\t0/1\t0/0"
UBE3A, PAH = ("chr15", 25_337_000, 25_380_000), ("chr12", 102_890_000, 102_900_000)


@pytest.fixture
def in_trio(ranked):
    def in_trio(terms, *records):
        return ranked(terms, *records, samples=("P", "D", "M"), ped=DIAGNOSES / "trio.ped").variants

    return in_trio


@pytest.mark.parametrize("weighed", [True, False])
@pytest.mark.parametrize(
    ("svtype", "place", "terms", "harmful", "harmless"),
    [
        ("DEL", UBE3A, ANGELMAN, MATERNAL, PATERNAL),
        ("DEL", ("chr7", 94_600_000, 94_630_000), "HP:0001336,HP:0001332", PATERNAL, MATERNAL),  # SGCE
        ("DEL", ("chr11", 1_999_800, 2_001_700), OVERGROWTH, MATERNAL, PATERNAL),  # imprinting centre 1
        ("DEL", ("chr20", 58_668_500, 58_671_500), "HP:0000852,HP:0002901", MATERNAL, PATERNAL),  # STX16
        ("DUP", ("chr15", 23_465_364, 28_134_728), "HP:0000717,HP:0001263", MATERNAL, PATERNAL),
    ],
)
def test_an_imprinted_locus_counts_from_one_parent(ranked, svtype, place, terms, harmful, harmless, weighed):
    trio = {"samples": ("P", "D", "M"), "ped": DIAGNOSES / "trio.ped"}
    active, silent = (
        ranked(terms if weighed else None, sv(svtype, *place, genotypes), **trio).candidates.events.row(
            0, named=True
        )
        for genotypes in (harmful, harmless)
    )
    assert (active["family_weight"], silent["family_weight"]) == (1, 0.1)
    # Through the top gene, since a region's other genes may be imprinted the other way.
    assert active["odds"] / active["other_genes"] > 9 * silent["odds"] / silent["other_genes"]
    assert active["score"] > silent["score"]
    assert (active["disease"] is not None, silent["disease"]) == (weighed, None)


def test_a_maternal_ube3a_deletion_has_its_full_weight(svrank, tmp_path):
    calls, ped = DIAGNOSES / "ube3a_maternal.vcf", DIAGNOSES / "trio.ped"
    svrank("run", calls, "--ped", ped, "--genome", "GRCh38", "--hpo", ANGELMAN, "-o", tmp_path)
    found = read_tsv(tmp_path / "variants.tsv").select("inherited_from", "family_weight", "disease")
    assert found.rows() == [("mother", 1, "Angelman syndrome")]
    assert "The locus is imprinted" in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("origin", "inheritance", "disease"),
    [("mat", "inherited", "Angelman"), ("pat", "inherited", "Prader-Willi"), ("dn", "de novo", "")],
)
def test_iscn_gives_the_parent_of_origin(svrank, tmp_path, origin, inheritance, disease):
    deletion = f"arr[GRCh38] 15q11.2q13.1(23465365_28134728)x1 {origin}"
    svrank("run", deletion, "--hpo", HYPOTONIA, "-o", tmp_path)
    found = read_tsv(tmp_path / "variants.tsv").row(0, named=True)
    assert (found["inheritance"], found["family_weight"]) == (inheritance, 1)
    assert found["disease"].startswith(disease)


def test_the_parent_chooses_between_the_diseases_of_gnas(in_trio):
    terms, gnas = "HP:0001156,HP:0004322,HP:0000311", ("chr20", 58_900_000, 58_911_000)
    maternal, paternal = (
        in_trio(terms, sv("DEL", *gnas, side))["disease"][0] for side in (MATERNAL, PATERNAL)
    )
    assert maternal.startswith("Pseudohypopara") and paternal.startswith("Pseudopseudohypopara")


def test_a_parents_call_on_another_line_is_the_same_allele(svrank, tmp_path):
    calls, ped = DIAGNOSES / "merged_separately.vcf", DIAGNOSES / "trio.ped"
    svrank("run", calls, "--ped", ped, "--genome", "GRCh38", "-o", tmp_path)
    found = read_tsv(tmp_path / "variants.tsv").filter(status="ranked").sort("id")
    assert found.select("id", "inheritance", "inherited_from").rows() == [
        ("child_SCN1A", "inherited", "father"),
        ("child_STXBP1_nocall", "inherited", "father"),
    ]
    assert not found["acmg_criteria"].str.contains("5A").any()


@pytest.mark.parametrize(
    ("copies", "inheritance", "parent"),
    [("2 1 2", "inherited", "father"), ("2 2 1", "inherited", "mother"), ("2 3 2", "de novo", None)],
)
def test_a_parents_untyped_cnv_on_another_line_is_the_same_allele(in_trio, copies, inheritance, parent):
    lines = [
        f"chr15\t{48_452_561 + shift}\t.\tN\t<CNV>\t.\tPASS\tEND={48_463_240 + shift}\tGT:CN\t"
        + "\t".join(f"./.:{each}" for each in of_the_trio.split())
        for shift, of_the_trio in ((0, "1 2 2"), (12, copies))
    ]
    found = in_trio(None, *lines).filter(status="ranked")
    assert found.select("svtype", "inheritance", "inherited_from").rows() == [("DEL", inheritance, parent)]


@pytest.mark.parametrize(
    ("ours", "theirs", "inheritance"),
    [
        (("<INS>", 0, "SVLEN=300"), ("<INS>", 30, "SVLEN=310"), "inherited"),
        (("<INS>", 0, "SVLEN=300"), ("<INS>", 30, "SVLEN=6000"), "de novo"),
        (("<INS>", 0, "SVLEN=300"), ("<INS>", 3000, "SVLEN=300"), "de novo"),
        (("N[chr4:60000000[", 0, "."), ("N[chr4:60000020[", 15, "."), "inherited"),
        (("N[chr4:60000000[", 0, "."), ("N[chr5:60000000[", 15, "."), "de novo"),
        (("<DUP>", 0, "END=166006000"), ("<INS>", 2000, "SVLEN=6010"), "inherited"),
        (("<INS>", 0, "SVLEN=6010"), ("<DUP>", 0, "END=166006000"), "inherited"),
        (("<DUP>", 0, "END=166006000"), ("<INS>", 2000, "SVLEN=300"), "de novo"),
        (("<DEL>", 0, "END=166050000"), ("<DUP>", 0, "END=166050000"), "de novo"),
        (("<DEL>", 0, "END=166050000"), ("<DEL>", 0, "END=166020000"), "de novo"),
    ],
)
def test_only_a_near_identical_call_is_the_same_allele(in_trio, ours, theirs, inheritance):
    calls = [
        record("chr2", 166_000_000 + shift, alt, info, genotypes)
        for (alt, shift, info), genotypes in ((ours, "0/1\t0/0\t0/0"), (theirs, "0/0\t0/0\t0/1"))
    ]
    assert in_trio(None, *calls).filter(status="ranked")["inheritance"].item() == inheritance


def test_two_like_deletions_that_the_patient_has_are_two_alleles(in_trio):
    chrom, start, end = PAH
    found = in_trio(PHENYLKETONURIA, sv("DEL", *PAH, PATERNAL), sv("DEL", chrom, start + 200, end, MATERNAL))
    assert found["inheritance"].to_list() == ["compound heterozygous"] * 2


def test_a_splice_site_sv_in_trans_is_a_compound_heterozygote(in_trio, reference):
    exons = reference.table("exons").filter(gene=reference.genes.symbols.index_of("PAH"), kind="canonical")
    beside = exons["end"][5] + 3
    exonic, at_splice_site = sv("DEL", *PAH, PATERNAL), sv("DEL", "chr12", beside, beside + 120, MATERNAL)
    found = in_trio(PHENYLKETONURIA, exonic, at_splice_site)
    assert found.select("mechanism", "inheritance", "family_weight", "genotype_weight", "disease").rows() == [
        (mechanism, "compound heterozygous", 1, 1, "Phenylketonuria")
        for mechanism in ("disrupted", "splice site")
    ]


def test_a_pair_does_not_excuse_healthy_parents_in_a_dominant_gene(in_trio):
    calls = (
        sv("DEL", "chr15", 48_452_561, 48_463_240, PATERNAL),
        sv("DEL", "chr15", 48_480_000, 48_490_000, MATERNAL),
    )
    assert in_trio("HP:0001166,HP:0001083", *calls)["family_weight"].to_list() == [0.1, 0.1]


def test_a_healthy_carrier_does_not_count_against_a_recessive_allele(in_trio):
    carrier, homozygote = (
        in_trio(PHENYLKETONURIA, sv("DEL", *PAH, genotypes)).select("family_weight", "genotype_weight").row(0)
        for genotypes in (PATERNAL, "0/1\t1/1\t0/0")
    )
    assert (carrier, homozygote) == ((1, with_a_working_copy()), (0.1, with_a_working_copy()))


def test_a_gjb6_deletion_pairs_with_gjb2(svrank, tmp_path):
    calls, small = DIAGNOSES / "pair_sv.vcf", DIAGNOSES / "pair_small.vcf"
    svrank(
        "run", calls, "--small-variants", small, "--hpo", "HP:0000407", "--genome", "GRCh38", "-o", tmp_path
    )
    found = read_tsv(tmp_path / "variants.tsv").filter(id="GJB6_D13S1830_het").row(0, named=True)
    assert found["second_hit"].startswith("GJB2 frameshift_variant") and found["top_gene"] == "GJB2"
    assert found["disease"] == "Deafness, autosomal recessive 1A" and found["rank"] <= 2


def test_a_sons_x_call_that_his_father_has_is_not_de_novo(in_trio):
    found = in_trio(None, sv("DEL", "chrX", 154_030_000, 154_033_000, "1\t1\t0/0"))
    assert found.select("inheritance", "family_weight").row(0) == ("X-linked", 0.1)


def test_one_allele_from_two_callers_is_not_de_novo_on_either_line(in_trio):
    calls = (
        sv("DEL", "chr2", 166_000_000, 166_050_000, "0/1\t0/0\t0/0"),
        sv("DEL", "chr2", 166_000_012, 166_050_007, PATERNAL),
    )
    assert in_trio(None, *calls).select("status", "inheritance").rows() == [("ranked", "inherited")] * 2


@pytest.mark.parametrize("terms", [None, "HP:0001250,HP:0002373"])
def test_a_girls_pcdh19_deletion_from_her_healthy_father_has_its_full_weight(ranked, tmp_path, terms):
    (tmp_path / "ped").write_text("F P D M 2 2\nF D 0 0 1 1\nF M 0 0 2 1\n")
    deletion = sv("DEL", "chrX", 100_290_000, 100_420_000, "0/1\t1\t0/0")
    found = ranked(terms, deletion, samples=("P", "D", "M"), ped=tmp_path / "ped").variants
    assert found.select("top_gene", "family_weight").row(0) == ("PCDH19", 1)


@pytest.mark.parametrize(
    ("terms", "place", "rise"),
    [("HP:0001166,HP:0001083", ("chr15", 48_452_561, 48_463_240), 10), ("HP:0004923,HP:0001249", PAH, 1)],
)
def test_a_de_novo_sv_counts_tenfold_unless_it_is_half_of_a_recessive_cause(ranked, terms, place, rise):
    trio = {"samples": ("P", "D", "M"), "ped": DIAGNOSES / "trio.ped"}
    de_novo, alone = (
        ranked(terms, sv("DEL", *place, "0/1\t0/0\t0/0"), **trio),
        ranked(terms, sv("DEL", *place)),
    )
    weights = [each.candidates.events["disease_weight"].item() for each in (de_novo, alone)]
    assert weights[0] == pytest.approx(rise * weights[1])
