"""What the rank adds to the network's scores: mechanisms, genotypes, and the evidence for a call."""

import math

import numpy as np
import polars as pl
import pytest
from builders import GRCH38, MARFAN, record, sv
from fitted import times, with_a_working_copy

from svrank import policy
from svrank.events.nesting import unnested
from svrank.rank.odds import GENE_FACTORS
from svrank.rank.score import FACTORS, Method

FBN1 = ("chr15", 48_452_561, 48_463_240)
AROUND_FBN1 = ("chr15", 46_500_000, 50_500_000)
PAH, PAH_ELSEWHERE = ("chr12", 102_890_000, 102_900_000), ("chr12", 102_850_000, 102_860_000)
DIGEORGE = ("chr22", 18_924_718, 21_111_383)
PHENYLKETONURIA = "HP:0004923,HP:0001249"
CAMPOMELIA = "HP:0002980,HP:0000201,HP:0012245"
FROM_JUNCTIONS = (GRCH38, '##FORMAT=<ID=PR,Number=.,Type=Integer,Description="Pairs">')


def best(ranking, *columns):
    row = ranking.candidates.events.select(columns).row(0)
    return row if len(columns) > 1 else row[0]


@pytest.mark.parametrize(
    ("records", "keeps_a_copy"),
    [
        ([sv("DEL", *PAH, "1/1")], 0),
        ([sv("DEL", *PAH, "./.")], policy.SINGLE_IF_UNKNOWN),
        ([sv("DEL", *PAH)], 1),
        ([sv("DEL", *PAH), sv("DEL", *PAH_ELSEWHERE, "0/0")], 1),
    ],
)
def test_a_recessive_disease_needs_both_copies_but_one_stays_visible(ranked, records, keeps_a_copy):
    ranking = ranked(PHENYLKETONURIA, sv("DEL", *FBN1), *records)
    assert best(ranking, "top_gene", "genotype_weight") == ("PAH", with_a_working_copy(keeps_a_copy))


def test_a_loss_and_a_gain_of_one_stretch_are_no_pair(ranked):
    chrom, start, end = PAH
    ranking = ranked(PHENYLKETONURIA, sv("DEL", *PAH), sv("DUP", chrom, start - 50, end - 100))
    assert ranking.variants["genotype_weight"].to_list() == [with_a_working_copy()] * 2


def test_a_second_sv_takes_the_other_copy_as_surely_as_it_damages_the_gene(ranked):
    ranking = ranked(PHENYLKETONURIA, sv("DEL", *FBN1), sv("DEL", *PAH), sv("DEL", *PAH_ELSEWHERE))
    one, other, _ = ranking.candidates.events.to_dicts()
    assert (one["top_gene"], other["top_gene"]) == ("PAH", "PAH") and other["effect"] > 0.9
    assert one["genotype_weight"] == with_a_working_copy(second_hit=other["effect"] * other["call_weight"])
    assert other["genotype_weight"] == with_a_working_copy(second_hit=one["effect"] * one["call_weight"])
    assert (one["disease"], one["tier"], other["tier"]) == ("Phenylketonuria", "strong", "strong")


@pytest.mark.parametrize(
    ("terms", "method"), [(PHENYLKETONURIA, Method.PHENOTYPE), (None, Method.PATHOGENICITY)]
)
def test_the_candidates_keep_the_factors_whose_product_is_their_odds(ranked, tmp_path, terms, method):
    (tmp_path / "trio.ped").write_text("f dad 0 0 1 1\nf mum 0 0 2 1\nf son dad mum 1 2\n")
    records = (sv("DEL", *place, "0/1\t0/0\t0/1") for place in (PAH, FBN1))
    table = ranked(terms, *records, samples=("dad", "mum", "son"), ped=tmp_path / "trio.ped").candidates
    assert Method.of(table.stamp) is method and 0.1 in table.events["family_weight"]
    for event in table.events.to_dicts():
        assert math.prod(event[name] for name in FACTORS) == pytest.approx(event["odds"], rel=1e-4)


def test_each_gene_keeps_its_own_factors_and_shares_the_score_by_them(ranked):
    events = ranked(MARFAN, sv("DEL", *AROUND_FBN1)).candidates.events
    genes = unnested(events, "genes")
    product = math.prod(genes[name].fill_null(1).to_numpy() for name in GENE_FACTORS)
    assert genes["fit"].n_unique() > 10
    assert product.sum() * events["prior_odds"].item() == pytest.approx(events["odds"].item(), rel=1e-5)
    np.testing.assert_allclose(genes["gene_score"], product / product.sum() * events["score"][0], rtol=1e-5)


def test_sex_decides_an_x_linked_recessive_disease(ranked):
    haemophilia, f9 = "HP:0011858,HP:0005261", sv("DEL", "chrX", 139_535_000, 139_550_000)
    male, female = (best(ranked(haemophilia, f9, sex=sex), "genotype_weight") for sex in ("male", "female"))
    assert male == 1 and female < 0.5


def test_a_homozygous_or_frequent_sv_hardly_explains_a_dominant_disease(ranked):
    def weight(genotype, info="", **options):
        deletion = record("chr17", 72_121_000, "<DEL>", f"END=72124000{info}", genotype)
        return best(ranked(CAMPOMELIA, deletion, **options), "genotype_weight")

    homozygous = times("genotype", "both copies, if dominant")
    frequent = times("genotype", "frequency, if dominant", math.log1p(0.0018 / policy.DOMINANT_AF))
    assert (weight("0/1"), weight("1/1")) == (1, pytest.approx(homozygous, rel=1e-5))
    assert weight("0/1", ";POP=0.0018", af_key=["POP"]) == pytest.approx(frequent, rel=1e-5)
    assert max(homozygous, frequent) <= 0.1


def test_a_whole_genes_gain_counts_only_where_gains_cause_disease(ranked):
    """The two gains are of one length."""
    lmnb1 = ranked("HP:0002415,HP:0002615", sv("DUP", "chr5", 126_600_000, 126_860_000))
    fbn1 = ranked(MARFAN, sv("DUP", "chr15", 48_400_000, 48_660_000))
    assert best(lmnb1, "top_gene", "mechanism", "genotype_weight") == ("LMNB1", "whole gene gained", 1)
    assert best(fbn1, "top_gene", "mechanism", "disease") == ("FBN1", "whole gene gained", None)
    assert best(fbn1, "odds") <= 0.3 * best(lmnb1, "odds")
    lmnb1, fbn1 = (
        ranked(None, sv("DUP", chrom, start, start + 260_000))
        for chrom, start in (("chr5", 126_600_000), ("chr15", 48_400_000))
    )
    assert best(fbn1, "odds") <= 0.3 * best(lmnb1, "odds")


@pytest.mark.parametrize(
    ("info", "format", "values", "believed"),
    [
        ("", "GT", "0/1", False),  # the file decides, so a record gains nothing by lacking fields
        ("", "GT:PR", "0/1:20,9", False),
        ("", "GT:PR:DHFFC", "0/1:20,9:0.98", False),
        ("", "GT:PR:RDCN", "0/1:20,9:2", False),
        (";COVERAGE=30,30,29,31,30", "GT", "0/1", False),
        ("", "GT:PR:DHFFC", "0/1:20,9:0.51", True),
        ("", "GT:CN", "0/1:1", True),
        (";COVERAGE=30,15,14,16,30", "GT", "0/1", True),
        (";SVCLAIM=DJ", "GT:PR", "0/1:20,9", True),
        (";EVIDENCE=PE,RD", "GT", "0/1", True),
        (";FOUND_IN=manta,cnvnator", "GT", "0/1", True),
    ],
)
def test_a_long_junction_is_doubted_until_depth_supports_it(ranked, info, format, values, believed):
    chrom, start, end = AROUND_FBN1
    call = record(chrom, start, "<DEL>", f"END={end}{info}", values, format=format)
    of_an_array = best(ranked(MARFAN, sv("DEL", *AROUND_FBN1)), "odds")
    gene, odds = best(ranked(MARFAN, call, meta=FROM_JUNCTIONS), "top_gene", "odds")
    assert gene == "FBN1"
    assert odds == of_an_array if believed else odds < of_an_array / 10


def test_a_depth_call_comes_first_among_false_junctions(ranked):
    false = [sv("DEL", f"chr{number}", 10_000_000, 14_000_000) for number in range(1, 13)]
    by_depth = sv("DEL", *DIGEORGE, "0/1:1", format="GT:CN")
    alone, among = (
        ranked("HP:0001629,HP:0001263", by_depth, *more, meta=FROM_JUNCTIONS) for more in ([], false)
    )
    assert best(among, "top_gene", "odds") == best(alone, "top_gene", "odds")
    assert best(among, "top_gene", "tier") == ("TBX1", "strong")


def test_an_sv_gains_nothing_by_holding_more_genes(ranked):
    spans = [("chr15", 48_400_000, 48_650_000), AROUND_FBN1, ("chr15", 30_000_000, 70_000_000)]
    scores = [best(ranked(MARFAN, sv("DEL", *span)), "score") for span in spans]
    assert scores == sorted(scores, reverse=True)


def test_a_call_counts_less_among_many_of_its_kind(ranked, reference):
    genes = reference.genes.table.filter(chrom="chr2").gather_every(8)
    cuts = genes.select((pl.col("cds_start").cast(pl.Int64) + pl.col("cds_end")) // 2).to_series()
    junctions = [record("chr2", cut, f"N[chrY:{10_000_000 + 5000 * n}[") for n, cut in enumerate(cuts)]
    # With these, the file is no curated list even without the junctions.
    starts = range(60_000_000, 61_000_000, 5000)
    insertions = [record("chr8", start, "<INS>", "SVLEN=300") for start in starts]
    for call, changed in ((record("chr15", 48_500_000, "N[chr4:60000000["), True), (sv("DEL", *FBN1), False)):
        alone, among = (
            ranked(MARFAN, call, *insertions, *more).variants.filter(top_gene="FBN1")["call_weight"].item()
            for more in ([], junctions)
        )
        assert among < alone / 10 if changed else among == alone


@pytest.mark.parametrize(
    "call",
    [
        sv("DEL", "chr17", 71_750_000, 71_900_000),
        sv("DUP", "chr17", 70_134_929, 71_339_950),
        sv("INV", "chr17", 40_000_000, 71_900_000),
        record("chr17", 71_900_000, "N[chr4:60000000["),
    ],
)
@pytest.mark.parametrize("terms", [None, CAMPOMELIA])
def test_an_sv_in_its_desert_acts_on_sox9(ranked, call, terms):
    gene = (
        ranked(terms, call).genes.filter(pl.col("gene").is_in(["SOX9", "KCNJ2", "KCNJ16"])).row(0, named=True)
    )
    assert (gene["gene"], gene["mechanism"]) == ("SOX9", "enhancers") and gene["effect"] > gene["p_gene"]


def test_a_breakpoint_cuts_off_more_the_nearer_it_is_and_nothing_within_the_landscape(ranked):
    def added(call):
        gene = ranked(None, call).genes.filter(gene="SOX9").row(0, named=True)
        return 1 - (1 - gene["effect"]) / (1 - gene["p_gene"])

    far, middle, near = (
        added(record("chr17", at, "N[chr4:60000000[")) for at in (71_200_000, 71_700_000, 72_100_000)
    )
    assert 0 < far < middle < near
    assert added(sv("INV", "chr17", 71_700_000, 72_100_000)) == pytest.approx(0, abs=1e-5)


@pytest.mark.parametrize("symbol", ["SOX9", "FBN1"])  # one on each strand
def test_a_deletion_of_a_promoter_or_beside_an_exon_is_known(ranked, reference, symbol):
    row = reference.genes.symbols.index_of(symbol)
    gene, exons = (
        reference.genes.table.row(row, named=True),
        reference.table("exons").filter(gene=row, kind="any"),
    )

    def found(start, end):
        hit = ranked(None, sv("DEL", gene["chrom"], start, end)).genes.filter(gene=symbol)
        return hit["mechanism"].item(), hit["effect"].item() > hit["p_gene"].item() + 0.1

    before, after = (gene["start"] - 400, gene["start"] - 100), (gene["end"] + 100, gene["end"] + 400)
    upstream, downstream = (before, after) if gene["strand"] == "+" else (after, before)
    assert (found(*upstream), found(*downstream)) == (("promoter", True), ("proximity", False))
    exon_end = exons["end"][1]
    assert found(exon_end + 3, exon_end + 103) == ("splice site", True)
    assert found(exon_end + 100, exon_end + 200) == ("proximity", False)


def test_the_papers_scores_are_not_weighed(ranked):
    het, hom = (ranked(MARFAN, sv("DEL", *FBN1, genotype)).genes.sort("gene") for genotype in ("0/1", "1/1"))
    assert het.select("p_gene", "p_gene_phen").equals(hom.select("p_gene", "p_gene_phen"))
    assert not np.allclose(het["gene_score"], hom["gene_score"])


def test_an_inversion_scores_the_same_however_it_is_written(ranked):
    def scores(start, end):
        pair = [record("chr17", start, f"N]chr17:{end}]"), record("chr17", start + 1, f"[chr17:{end + 1}[N")]
        return [sv("INV", "chr17", start, end)], pair

    others = [
        call for step in range(5) for call in scores(30_000_000 + step * 10**6, 71_000_000 + step * 10**5)[1]
    ]
    symbolic, as_junctions = (
        ranked(CAMPOMELIA, *calls, *others, meta=FROM_JUNCTIONS)
        .variants.filter(end=71_900_000)["score"]
        .item()
        for calls in scores(40_000_000, 71_900_000)
    )
    assert symbolic == as_junctions > 0.01


@pytest.mark.parametrize(
    ("call", "terms", "gene", "syndrome"),
    [
        (sv("DUP", "chrX", 153_900_000, 154_350_000), "HP:0001249,HP:0002719,HP:0001252", "MECP2", "Xq28"),
        (sv("DUP", "chr17", 14_194_598, 15_519_638), "HP:0001761,HP:0000762", "PMP22", "17p12"),
        (sv("DEL", "chr16", 29_638_676, 30_188_531), "HP:0000717,HP:0001513,HP:0001263", "TBX6", "16p11.2"),
        (
            sv("DUP", "chr21", 13_000_000, 46_700_000),
            "HP:0000582,HP:0001252,HP:0006695",
            "DYRK1A",
            "Trisomy 21",
        ),
        (sv("DUP", "chr4", 60_000_000, 80_000_000), "HP:0001263,HP:0001252", None, "over 10 Mb"),
    ],
)
def test_a_known_cnv_comes_before_an_unrelated_deletion(ranked, call, terms, gene, syndrome):
    ranking = ranked(terms, call, sv("DEL", *PAH), sv("DEL", "chr19", 11_100_000, 11_110_000), sex="male")
    assert best(ranking, "syndrome").startswith(syndrome) and gene in (None, best(ranking, "top_gene"))
    assert best(ranked(MARFAN, call, sv("DEL", *FBN1), sex="male"), "top_gene") == "FBN1"


def test_a_false_junction_is_no_syndrome(ranked):
    assert (
        best(ranked(MARFAN, sv("DEL", "chr16", 10_000_000, 50_000_000), meta=FROM_JUNCTIONS), "syndrome")
        is None
    )


def test_a_mans_gain_of_an_x_linked_gene_is_no_carrier_state(ranked):
    plp1 = ranked("HP:0000639,HP:0001252", sv("DUP", "chrX", 103_700_000, 103_800_000), sex="male")
    assert best(plp1, "top_gene", "genotype_weight") == ("PLP1", 1)


def test_clingen_supplies_an_inheritance_that_hpo_lacks(ranked):
    hba = ranked("HP:0005507,HP:0001789", sv("DEL", "chr16", 165_400, 184_700, "1/1"))
    nrxn1 = ranked("HP:0000717,HP:0001263", sv("DEL", "chr2", 50_900_000, 51_100_000))
    assert best(hba, "genotype_weight") > 0.2 and best(nrxn1, "genotype_weight") > 0.5


def test_one_allele_called_twice_is_neither_a_second_hit_nor_a_rival(ranked):
    chrom, start, end = PAH
    once, twice = (
        best(ranked(PHENYLKETONURIA, sv("DEL", *PAH), *more), "call_weight", "genotype_weight")
        for more in ([], [sv("DEL", chrom, start + 200, end - 300)])
    )
    assert once == twice == (1, with_a_working_copy())
    in_trans = ranked(
        PHENYLKETONURIA, sv("DEL", *PAH, "0|1"), sv("DEL", chrom, start + 200, end - 300, "1|0")
    )
    assert best(in_trans, "genotype_weight") > 0.8


@pytest.mark.parametrize(("second", "keeps_a_copy"), [("0/1\t0/0\t0/1", 1), ("0/0\t0/1\t0/1", 0)])
def test_two_hits_from_one_parent_are_on_one_copy(ranked, tmp_path, second, keeps_a_copy):
    (tmp_path / "ped").write_text("f kid dad mum 1 2\nf dad 0 0 1 1\nf mum 0 0 2 1\n")
    calls = sv("DEL", *PAH, "0/1\t0/0\t0/1"), sv("DEL", *PAH_ELSEWHERE, second)
    ranking = ranked(PHENYLKETONURIA, *calls, samples=("dad", "mum", "kid"), ped=tmp_path / "ped")
    assert best(ranking, "genotype_weight") == with_a_working_copy(keeps_a_copy)


@pytest.mark.parametrize(
    ("info", "format", "values", "sex", "doubted"),
    [
        ("", "GT:SM:CN:BC:PE", "./1:2.01:2:900:0,0", None, False),  # DRAGEN's depth caller
        ("", "GT:RCL:RC:RCR:RDCN:DV", "0/1:50:100:50:2:9", "male", True),  # Delly
        ("", "GT:AD:SAC", "0/1:9,9:4,5,4,5", None, True),  # pbsv
        (";EVIDENCE=SR", "GT", "0/1", None, True),  # GATK-SV
        (";EVIDENCE=array", "GT", "0/1", None, False),
    ],
)
def test_each_callers_own_fields_are_read(read, info, format, values, sex, doubted):
    gain = record("chrX", 100_000_000, "<DUP>", f"END=102000000{info}", values, format=format)
    assert read(gain, sex=sex).events["junction_only"].item() == doubted


def test_an_insertion_in_a_splice_site_is_not_merely_near_the_exon(ranked, reference):
    end = reference.table("exons").filter(gene=reference.genes.symbols.index_of("FBN1"), kind="canonical")[
        "end"
    ][5]
    found = [
        best(ranked(MARFAN, record("chr15", end + gap, "<INS>", "SVLEN=300")), "mechanism") for gap in (2, 40)
    ]
    assert found == ["splice site", "near exon"]
