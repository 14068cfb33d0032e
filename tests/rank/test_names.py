"""What an event is called: its aneuploidy or syndrome, and a disease that suits it."""

import re

import polars as pl
import pytest
from builders import GRCH38, MARFAN, record, sv
from fitted import odds_of

from svrank.phenotype.disease_fits import STAND_INS
from svrank.reference.diseases import (
    DOMINANT_DISEASES,
    OTHER_DISEASES,
    listed_causes,
    syndrome_genes,
    syndrome_list,
)
from svrank.report.outputs import Outputs, write_outputs

NEUROPATHY, DELAY = "HP:0009830,HP:0001761", "HP:0001263,HP:0001249,HP:0001252"
DOWN, TURNER = "HP:0000582,HP:0001252,HP:0000954", "HP:0004322,HP:0000465,HP:0000786"
HYPOGONADISM = "HP:0000027,HP:0000771,HP:0000098"
PMP22 = ("chr17", 14_194_597, 15_519_638)
CHR21, CHRX, CHRY = (
    ("chr21", 13_000_000, 46_680_000),
    ("chrX", 10_000, 156_030_000),
    ("chrY", 10_000, 26_600_000),
)
CFTR = ("chr7", 117_498_312, 117_519_392)


def by_depth(svtype, place, copies):
    genotype = "0/1" if svtype == "DEL" else "./1"
    return sv(svtype, *place, f"{genotype}:{copies}", format="GT:CN")


def first(ranking, *columns):
    row = ranking.variants.select(columns).row(0)
    return row if len(columns) > 1 else row[0]


@pytest.mark.parametrize(
    ("call", "sex", "terms", "syndrome", "disease"),
    [
        (by_depth("DUP", CHR21, 3), None, DOWN, "Trisomy 21", "Down syndrome"),
        (by_depth("DEL", CHRX, 1), "female", TURNER, "Monosomy X", "Turner syndrome"),
        (by_depth("DUP", CHRX, 2), "male", HYPOGONADISM, "XXY", "Klinefelter syndrome"),
        (by_depth("DUP", CHRX, 3), "female", "HP:0000098", "Trisomy X", "Trisomy X syndrome"),
        (by_depth("DUP", CHRY, 2), "male", "HP:0000098", "XYY", "47,XYY syndrome"),
        (
            by_depth("DUP", ("chr13", 18_000_000, 114_300_000), 3),
            None,
            "HP:0000175",
            "Trisomy 13",
            "Trisomy 13",
        ),
        (by_depth("DUP", ("chr18", 10_000, 80_260_000), 3), None, DELAY, "Trisomy 18", "Trisomy 18"),
        (by_depth("DEL", ("chr18", 10_000, 15_400_000), 1), None, DELAY, "Monosomy 18p", "18p"),
        (by_depth("DUP", ("chr12", 50_000, 34_500_000), 4), None, DELAY, "Tetrasomy 12p", "12p|Killian"),
        (by_depth("DEL", ("chr4", 50_000, 49_000_000), 1), None, "HP:0001250", "Monosomy 4p", "Wolf-Hirsch"),
    ],
)
def test_an_aneuploidy_is_named_and_matched_as_itself(ranked, call, sex, terms, syndrome, disease):
    found = first(ranked(terms, call, sv("DEL", *CFTR), sex=sex), "syndrome", "disease", "acmg_class")
    assert found[0] == syndrome and re.search(disease, found[1]) and found[2] == "Pathogenic"


@pytest.mark.parametrize(
    ("calls", "sex", "name"),
    [
        ([by_depth("DUP", CHRX, 2)], None, "XXY (unless the patient is female)"),
        ([by_depth("DUP", CHRX, 3)], None, "Trisomy X"),
        ([sv("DUP", *CHRX)], None, "Gain of X"),
        ([by_depth("DUP", ("chrY", 2_781_479, 26_600_000), 2)], "male", "XYY"),
        ([by_depth("DEL", ("chrY", 2_781_479, 26_600_000), 0)], "male", "Loss of Y"),
        ([by_depth("DUP", CHRX, 2), by_depth("DUP", CHRY, 2)], "male", "XXYY"),
    ],
)
def test_the_sex_chromosomes_as_callers_write_them(read, calls, sex, name):
    assert read(*calls, sex=sex).events["aneuploidy"].to_list() == [name] * len(calls)


def test_an_expanded_repeat_is_its_disease(ranked):
    expansion = record("chr4", 3_074_900, "<INS>", "SVLEN=90")
    assert first(ranked("HP:0002072,HP:0000726", expansion), "disease") == "Huntington disease"


def test_a_lost_rna_gene_is_a_diagnosis(ranked):
    snord116 = ranked("HP:0001319,HP:0002591,HP:0001513", sv("DEL", "chr15", 25_040_000, 25_110_000))
    assert first(snord116, "top_gene", "disease") == ("SNORD116-1", "Prader-Willi syndrome")
    assert snord116.genes["effect"][0] >= 0.8
    chaserr = ranked("HP:0001263", sv("DEL", "chr15", 92_880_000, 92_890_000))
    assert first(chaserr, "top_gene", "mechanism", "disease") == ("CHD2", "regulatory region", None)


def test_a_mosaic_gain_of_an_arm_may_be_a_tetrasomy(svrank, tmp_path):
    gain, terms = (
        "arr[GRCh38] 12p13.33p11.1(100000_34000000)x4[0.3]",
        "HP:0000280,HP:0008070,HP:0001252,HP:0000776",
    )
    printed = svrank("run", gain, "--hpo", terms, "-o", tmp_path).stdout
    assert (
        "Rank 1 fits Pallister-Killian syndrome" in printed and "Rank 1 is Gain of 12p (mosaic)." in printed
    )


def test_a_trisomy_fits_by_its_own_features_and_is_no_gene_disease(ranked):
    trisomy = by_depth("DUP", CHR21, 3)
    fitting, unrelated = (odds_of(first(ranked(terms, trisomy), "score")) for terms in (DOWN, MARFAN))
    assert fitting > 10 * unrelated
    amyloid_angiopathy = "HP:0011970"
    assert first(ranked(amyloid_angiopathy, trisomy), "syndrome", "disease") == ("Trisomy 21", None)


def test_both_arms_in_several_calls_are_the_whole_chromosome(read):
    edges = [(10_000, 15_400_000), (20_900_000, 50_000_000), (50_100_000, 80_200_000)]
    calls = [by_depth("DUP", ("chr18", *span), 3) for span in edges]
    assert read(*calls).events["aneuploidy"].to_list() == ["Trisomy 18"]
    assert read(*calls[1:]).events["aneuploidy"].to_list() == ["Trisomy 18q"]
    assert read(calls[1]).events["aneuploidy"].to_list() == [None]


def test_one_junction_or_an_absent_call_is_no_aneuploidy(read):
    pairs = '##FORMAT=<ID=PR,Number=.,Type=Integer,Description="Pairs">'
    assert read(sv("DUP", *CHR21), meta=(GRCH38, pairs)).events["aneuploidy"].item() is None
    assert read(sv("DUP", *CHR21, "0/0")).events["aneuploidy"].item() is None


def test_one_x_is_not_called_monosomy_outright_without_a_sex(read):
    assert read(sv("DEL", *CHRX)).events["aneuploidy"].item() == "Monosomy X (unless the patient is male)"


@pytest.mark.parametrize(
    ("place", "terms", "of_loss", "of_gain"),
    [
        (PMP22, NEUROPATHY, "pressure palsies", "Charcot-Marie-Tooth disease.* 1A"),
        (
            ("chr17", 15_200_000, 15_280_000),
            NEUROPATHY,
            "pressure palsies",
            "Charcot-Marie-Tooth disease.* 1A",
        ),
        (
            ("chr22", 18_924_717, 21_111_383),
            DELAY,
            "22q11.2 deletion|george|Velocardio",
            "22q11.2 duplication",
        ),
        (("chr7", 73_330_451, 74_728_172), DELAY, "^Williams(-Beuren)? syndrome", "duplication"),
        (("chr5", 176_301_975, 177_620_792), DELAY, "Sotos", "5q35 microduplication"),
        (
            ("chr17", 16_906_713, 20_309_889),
            DELAY,
            "Smith-Magenis",
            "Potocki-Lupski|17p11.2 microduplication",
        ),
        (("chr16", 29_638_675, 30_188_531), DELAY, "16p11.2 (micro)?deletion", "16p11.2 (micro)?duplication"),
        (("chrX", 153_990_000, 154_150_000), DELAY, "Rett|syndromic 13|neonatal", "Lubs|Xq28 duplication"),
        (
            ("chrX", 30_250_000, 30_330_000),
            "HP:0000846,HP:0012245",
            "[Aa]drenal hypoplasia",
            "sex reversal|46,XY",
        ),
    ],
)
def test_a_loss_and_a_gain_cause_different_diseases(ranked, place, terms, of_loss, of_gain):
    for svtype, disease in (("DEL", of_loss), ("DUP", of_gain)):
        assert re.search(disease, first(ranked(terms, sv(svtype, *place), sex="male"), "disease"))


def test_the_fit_uses_only_the_diseases_of_its_direction(ranked):
    def loss_over_gain(terms):
        loss, gain = (
            first(ranked(terms, sv(kind, "chr5", 177_100_000, 177_310_000)), "score")
            for kind in ("DEL", "DUP")
        )
        return odds_of(loss) / odds_of(gain)

    sotos, its_opposite = "HP:0000256,HP:0000098,HP:0005616", "HP:0000252,HP:0004322,HP:0002750"
    assert loss_over_gain(sotos) > 100 * loss_over_gain(its_opposite)


@pytest.mark.parametrize(
    ("call", "terms"),
    [
        (sv("DUP", "chr15", 48_400_000, 48_660_000), MARFAN),  # an extra FBN1 is no Marfan syndrome
        (sv("DEL", "chr4", 1_790_000, 1_809_000), "HP:0008905,HP:0004060"),  # nor a lost FGFR3 achondroplasia
        (sv("DEL", "chr15", 48_452_561, 48_463_240), "HP:0001250"),  # no term matches
        (sv("DEL", "chr15", 48_452_561, 48_463_240), None),
        (sv("DEL", *CFTR), "HP:0012236,HP:0004401"),  # a carrier of cystic fibrosis
        (sv("DEL", *CFTR, "1:1", format="GT:CN"), "HP:0012236,HP:0004401"),  # as GATK's gCNV writes one
        (sv("DEL", "chr1", 155_233_000, 155_245_000), "HP:0001744,HP:0001873"),  # and of Gaucher disease
        (sv("DEL", "chr10", 49_450_000, 49_540_000), "HP:0000992,HP:0004326"),  # and of Cockayne syndrome
        (sv("DEL", "chr4", 3_070_000, 3_245_000), "HP:0002072,HP:0000726"),  # HTT's loss is no expansion
        (sv("DEL", "chr1", 55_035_000, 55_066_000), "HP:0003141"),  # PCSK9's loss lowers LDL
        (sv("DEL", "chr11", 1_998_000, 2_002_000), "HP:0004322,HP:0001511"),  # this raises IGF2
        (by_depth("DUP", ("chr22", 16_000_000, 50_800_000), 3), "HP:0000384,HP:0001263"),  # no cat eye
        (by_depth("DEL", ("chr7", 10_000, 159_300_000), 1), "HP:0001627,HP:0001263"),  # nor Williams syndrome
        (record("chr15", 48_700_000, "<INS>", "SVLEN=300"), MARFAN),  # merely near the gene
    ],
)
def test_no_disease_is_named_that_does_not_suit(ranked, call, terms):
    assert first(ranked(terms, call), "status", "disease", "disease_id") == ("ranked", None, None)


@pytest.mark.parametrize(
    ("genotype", "disease"), [("0/1", "L.ri-Weill|[Ss]hort stature"), ("1/1", "Langer mesomelic")]
)
def test_the_genotype_chooses_between_a_genes_diseases(ranked, genotype, disease):
    shox = sv("DEL", "chrX", 620_000, 660_000, genotype)
    assert re.search(disease, first(ranked("HP:0003027,HP:0003067,HP:0004322", shox), "disease"))


@pytest.mark.parametrize(("start", "disease"), [(31_950_000, "Duchenne"), (31_920_000, "Becker")])
def test_the_reading_frame_chooses_between_duchenne_and_becker(ranked, start, disease):
    """Exon 45 alone shifts the frame, and exons 45 to 47 keep it."""
    deletion = sv("DEL", "chrX", start, 32_000_000, "1")
    assert disease in first(ranked("HP:0003236,HP:0003707", deletion, sex="male"), "disease")


def test_one_gene_of_a_syndrome_is_not_the_syndrome(ranked):
    stenosis = "HP:0004381,HP:0001263"
    assert first(ranked(stenosis, sv("DEL", "chr7", 74_020_000, 74_075_000)), "disease").startswith(
        "Supravalv"
    )


def test_the_best_fitting_of_a_genes_diseases_is_named(ranked):
    exon = sv("DEL", "chr15", 48_452_561, 48_463_240)
    assert first(ranked(MARFAN, exon), "disease", "disease_id") == ("Marfan syndrome", "OMIM:154700")
    assert first(ranked("HP:0030053,HP:0001072", exon), "disease") == "Stiff skin syndrome"


def test_the_page_shows_only_diseases_that_suit(ranked, reference, tmp_path):
    def page(terms, call):
        write_outputs(ranked(terms, call), Outputs(report=tmp_path / "report.html"), reference)
        return (tmp_path / "report.html").read_text(encoding="utf-8")

    loss = page(NEUROPATHY, sv("DEL", *PMP22))
    assert "pressure palsies" in loss and "type 1A" not in loss
    assert "Down syndrome" in (trisomy := page(DOWN, by_depth("DUP", CHR21, 3))) and "0 of 3" not in trisomy
    assert "One allele of</span> Lynch" not in page("HP:0001250", sv("DEL", "chr2", 47_383_704, 47_388_612))
    assert re.search("One allele of</span> Cystic fibrosis", page("HP:0012236,HP:0004401", sv("DEL", *CFTR)))


def test_the_lists_name_only_genes_and_diseases_that_the_reference_has(reference):
    syndromes = syndrome_list()
    described = set(reference.hpo.annotations["disease"]) | set(STAND_INS)
    assert set(syndromes["diseases"].explode().drop_nulls()) <= described
    found = syndrome_genes(reference).unique(["locus", "gene_row"]).filter(pl.col("svtype").is_not_null())
    assert found.group_by("locus").agg(whole=pl.len() == pl.col("listed").first())["whole"].all()
    assert found["locus"].n_unique() == syndromes["svtype"].count()
    assert set(listed_causes(reference)["disease"]) - {OTHER_DISEASES, DOMINANT_DISEASES} <= described
