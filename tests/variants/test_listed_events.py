"""Repeat expansions, mitochondrial deletions and long homozygosity."""

import pytest
from builders import read_tsv, record, sv
from case_builders import TRIO, WHOLE_CASE
from fitted import with_a_working_copy

from svrank import policy

FRAGILE_X, HUNTINGTON = "HP:0001249,HP:0000053,HP:0000400", "HP:0002072,HP:0000726"
FRIEDREICH, KEARNS_SAYRE = "HP:0002066,HP:0001639,HP:0001761", "HP:0000590,HP:0000508,HP:0000580"
LOCI = {
    "HTT": ("chr4", 3074876, 3074933, "CAG"),
    "FMR1": ("chrX", 147912050, 147912110, "CGG"),
    "FXN": ("chr9", 69037286, 69037304, "GAA"),
    "RFC1": ("chr4", 39348424, 39348479, "AARRG"),
}


def hunter(locus, *copies, reads="SPANNING", gt=None, more=""):
    """As ExpansionHunter writes a locus whose two alleles differ from the reference."""
    chrom, start, end, motif = LOCI[locus]
    counts = list(dict.fromkeys(copies))
    gt = gt or "/".join(str(counts.index(count) + 1) for count in copies)
    sample = f"{gt}:{'/'.join([reads] * len(copies))}:{'/'.join(map(str, copies))}{more}"
    alts = ",".join(f"<STR{count}>" for count in counts)
    return record(chrom, start, alts, f"END={end};RU={motif};REPID={locus}", sample, format="GT:SO:REPCN")


@pytest.mark.parametrize(
    ("name", "copies"),
    [
        ("eh", {"FMR1": 250, "C9orf72": 700, "FXN": 120, "RFC1": 400, "DMPK": 500}),
        ("straglr", {"FMR1": 300}),
        (
            "trgt",
            {"FMR1": 300, "C9orf72": 700, "FXN": 800, "RFC1": 800, "DMPK": 500, "HTT": 42, "CACNA1A": 24},
        ),
    ],
)
def test_each_callers_expansions_are_ranked_and_the_terms_choose(run, name, copies):
    found = run(WHOLE_CASE / f"repeats_{name}.vcf", "--hpo", FRAGILE_X)
    assert dict(found.select("top_gene", "repeat_copies").rows()) == copies
    assert set(found.select("svtype", "status").rows()) == {("STR", "ranked")}
    assert found.select("top_gene", "disease").row(0) == ("FMR1", "Fragile X syndrome")


@pytest.mark.parametrize(
    ("copies", "status", "effect", "is_named"),
    [
        (34, "filtered", 0, False),
        (35, "ranked", policy.INTERMEDIATE_EFFECT, False),
        (36, "ranked", policy.EXPANDED_EFFECT, True),
    ],
)
def test_a_locus_has_its_own_thresholds(run, vcf, copies, status, effect, is_named):
    (event,) = run(vcf("a.vcf", hunter("HTT", 17, copies)), "--hpo", HUNTINGTON).to_dicts()
    assert (event["status"], event["p_sv"], event["repeat_copies"]) == (status, effect, copies)
    assert event["disease"] == ("Huntington disease" if is_named else None)


def test_two_expanded_alleles_do_not_lower_a_dominant_disease(run, vcf):
    one, both = (run(vcf("a.vcf", hunter("HTT", other, 45)), "--hpo", HUNTINGTON) for other in (17, 41))
    assert (one["zygosity"].item(), both["zygosity"].item()) == ("heterozygous", "homozygous")
    assert one["score"].item() == both["score"].item()


def test_a_recessive_repeat_needs_both_copies_and_a_deletion_may_be_the_other(run, vcf):
    def weighed(*records):
        found = run(vcf("a.vcf", *records), "--hpo", FRIEDREICH).filter(svtype="STR")
        return found["genotype_weight"].item(), found["disease"].item()

    assert weighed(hunter("FXN", 9, 700)) == (with_a_working_copy(), None)
    assert weighed(hunter("FXN", 700, 900)) == (1, "Friedreich ataxia 1")
    weight, disease = weighed(hunter("FXN", 9, 700), sv("DEL", "chr9", 69_050_000, 69_070_000))
    assert weight > 0.4 and disease == "Friedreich ataxia 1"


def test_a_premutation_has_its_own_diseases_unless_the_reads_may_have_cut_it_short(run, vcf):
    def disease(terms, reads):
        return run(vcf("a.vcf", hunter("FMR1", 110, reads=reads)), "--hpo", terms)["disease"].item()

    assert "tremor/ataxia" in disease("HP:0002080,HP:0002066", "SPANNING")
    assert disease(FRAGILE_X, "SPANNING") != "Fragile X syndrome"
    assert disease(FRAGILE_X, "INREPEAT") == "Fragile X syndrome"


def test_short_reads_cannot_clear_a_repeat_that_is_longer_than_they_are(run, vcf):
    assert run(vcf("a.vcf", hunter("RFC1", 120, 120, reads="INREPEAT")))["status"].to_list() == ["ranked"]


@pytest.mark.parametrize(
    ("motif", "status"), [("AAGGG", "ranked"), ("GGGAA", "ranked"), ("AAAAG", "filtered")]
)
def test_at_rfc1_the_motif_decides(run, vcf, motif, status):
    by_straglr = record("chr4", 39348424, "<CNV:TR>", f"END=39348479;RN=1;RUS={motif};RUC=600", "1/1")
    as_insertion = record("chr4", 39348430, "A" + motif * 600, "SVTYPE=INS", "1/1", ref="A")
    for call in (by_straglr, as_insertion):
        assert run(vcf("a.vcf", call)).select("svtype", "status").row(0) == ("STR", status)


def test_the_repeat_beside_huntingtons_does_not_count_for_it(run, vcf):
    flank = record("chr4", 3074939, "<STR60>", "END=3074966;RU=CCG;REPID=HTT_CCG")
    assert run(vcf("a.vcf", flank))["status"].to_list() == ["skipped"]
    ref, alt = ("C" + "CAG" * 19 + "CAACAG" + "CCG" * count for count in (9, 40))
    both = record("chr4", 3074876, alt, "TRID=HTT;END=3074966;MOTIFS=CAG,CCG", ref=ref)
    assert run(vcf("a.vcf", both)).select("status", "repeat_copies").row(0) == ("filtered", 19)


@pytest.mark.parametrize(
    ("alt", "info", "expected"),
    [
        ("C" + "CGG" * 280, "SVTYPE=INS", ("STR", "ranked", 300)),
        ("<INS:ME:ALU>", "SVLEN=281", ("INS", "ranked", None)),
        ("<INS>", "SVTYPE=SVA;SVLEN=1281", ("INS", "ranked", None)),
        ("<INS>", "SVLEN=281;MEINFO=AluYa5,1,281,+", ("INS", "ranked", None)),
        ("<INS>", "SVLEN=60", ("INS", "ranked", None)),
        ("C" + "CGG" * 20, "SVTYPE=INS", ("STR", "filtered", 40)),
        ("C" + "TTAGCATCAGATTACA" * 20, "SVTYPE=INS", ("INS", "ranked", None)),
    ],
)
def test_a_long_read_insertion_at_a_locus_is_its_repeat(run, vcf, alt, info, expected):
    found = run(vcf("a.vcf", record("chrX", 147912040, alt, info, ref="C")))
    assert found.select("svtype", "status", "repeat_copies").rows() == [expected]


def test_a_repeat_is_found_on_grch37(run, vcf):
    call = record("4", 3076603, "<STR50>", "END=3076660;RU=CAG")
    found = run(vcf("a.vcf", call, meta=["##contig=<ID=1,length=249250621>"]))
    assert found.select("top_gene", "start", "status").row(0) == ("HTT", 3076604, "ranked")


def test_of_two_callers_the_longer_allele_stands_and_the_conflict_is_shown(run, vcf):
    long_reads = vcf("b.vcf", record("chrX", 147912060, "C" + "CGG" * 280, "SVTYPE=INS", ref="C"))
    (event,) = run(vcf("a.vcf", hunter("FMR1", 30)), long_reads).to_dicts()
    assert (event["repeat_copies"], event["status"], event["sources"]) == (300, "ranked", "a.vcf,b.vcf")
    assert "conflict: a.vcf has 30 CGG" in event["reason"]


def test_a_healthy_mothers_premutation_does_not_count_against_her_son(run, vcf, tmp_path):
    (tmp_path / "a.ped").write_text(TRIO)
    mother = vcf("M.vcf", hunter("FMR1", 30, 90), samples=["M"])
    found = run(vcf("P.vcf", hunter("FMR1", 300)), "--ped", tmp_path / "a.ped", "--relative", f"M={mother}")
    assert found.select("inherited_from", "family_weight").row(0) == ("mother", 1)


def test_in_a_joint_vcf_a_parents_shorter_expansion_is_the_origin(run, vcf, tmp_path):
    (tmp_path / "a.ped").write_text(TRIO)
    call = record("chr4", 3074876, "<STR60>,<STR40>", "END=3074933;RU=CAG", "0/1\t0/2\t0/0")
    found = run(vcf("a.vcf", call, samples="PDM"), "--ped", tmp_path / "a.ped")
    assert found.select("repeat_copies", "inherited_from", "family_weight").rows() == [(60, "father", 1)]


def test_a_table_holds_all_three_kinds(run, tmp_path):
    rows = [
        "chr4\t3074876\t3074933\tSTR\t44\t",
        "chrM\t8469\t13446\tDEL\t\t35%",
        "chr15\t23000000\t101900000\tLOH\t\t",
    ]
    (tmp_path / "a.tsv").write_text("\n".join(["chrom\tstart\tend\ttype\trepeats\theteroplasmy", *rows, ""]))
    found = run(tmp_path / "a.tsv", "--genome", "GRCh38")
    assert found.select("svtype", "repeat_copies", "heteroplasmy", "status").rows() == [
        ("STR", 44, None, "ranked"),
        ("DEL", None, 0.35, "ranked"),
        ("LOH", None, None, "ranked"),
    ]


@pytest.mark.parametrize(
    ("terms", "first", "disease"),
    [
        (KEARNS_SAYRE, "mt_common", "Kearns-Sayre"),
        ("HP:0001319,HP:0002591,HP:0001513,HP:0000135", "UPD15", "Prader-Willi"),
        ("HP:0000749,HP:0001250,HP:0001251,HP:0001344", "UPD15", "Angelman"),
        ("HP:0006665,HP:0001561,HP:0001539", "DRAGEN:CNLOH:chr14", "Kagami"),
    ],
)
def test_the_common_deletion_and_disomies_are_ranked_and_named(run, tmp_path, terms, first, disease):
    found = run(WHOLE_CASE / "mito_loh.vcf", "--hpo", terms)
    assert set(found["status"]) == {"ranked"} and found.height == 4
    assert found["id"][0] == first and disease in found["disease"][0]
    assert sorted(found.filter(svtype="LOH")["syndrome"]) == ["Possible UPD 14", "Possible UPD 15"]
    assert found["finding"][0] in (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    genes = read_tsv(tmp_path / "out" / "genes.tsv").filter(id="mt_common")["gene"]
    assert len(genes) == 12 and {"MT-ATP6", "MT-ND5"} < set(genes)


@pytest.mark.parametrize("method", ["svrank", "deepsvp-max"])
def test_a_mitochondrial_deletion_alone_is_ranked(run, vcf, method):
    found = run(vcf("a.vcf", sv("DEL", "MT", 8469, 13446)), "--hpo", KEARNS_SAYRE, "--method", method)
    assert found["status"].item() == "ranked" and found["score"].item() > 0


@pytest.mark.parametrize(
    ("keys", "sample", "filters", "share"),
    [
        ("GT:AF", "0/1:0.4", "PASS", 0.4),
        ("GT:DR:DV", "0/0:880:120", "GT", 0.12),
        ("GT:PR:SR", "0/1:1500,500:0,0", "MaxDepth", 0.25),
    ],
)
def test_heteroplasmy_is_read_whatever_the_genotype(run, vcf, keys, sample, filters, share):
    found = run(vcf("a.vcf", sv("DEL", "chrM", 8469, 13446, sample, format=keys, filter=filters)))
    assert found.select("status", "heteroplasmy", "p_sv").row(0) == (
        "ranked",
        share,
        policy.MITOCHONDRIAL_EFFECT,
    )


def test_a_trace_of_a_deletion_counts_for_little(run, vcf):
    found = run(vcf("a.vcf", sv("DEL", "chrM", 8469, 13446, "0/1:0.005", format="GT:AF")))
    assert found["p_sv"].item() == pytest.approx(policy.MITOCHONDRIAL_EFFECT / 10)


@pytest.mark.parametrize(
    ("svtype", "start", "end"), [("DEL", 1, 16569), ("DUP", 1, 16500), ("DEL", 300, 400)]
)
def test_the_ends_of_the_circle_and_the_control_region_are_skipped(run, vcf, svtype, start, end):
    assert run(vcf("a.vcf", sv(svtype, "chrM", start, end)))["status"].to_list() == ["skipped"]


@pytest.mark.parametrize(
    ("chrom", "start", "end", "effect"),
    [
        ("chr15", 22_000_000, 28_000_000, policy.DISOMY_EFFECT),
        ("chr15", 70_000_000, 101_000_000, policy.DISOMY_ELSEWHERE_EFFECT),
        ("chr15", 70_000_000, 76_000_000, None),
        ("chr15", 24_000_000, 26_000_000, None),
        ("chr3", 10_000_000, 90_000_000, None),
    ],
)
def test_only_long_homozygosity_on_an_imprinted_chromosome_is_ranked(run, vcf, chrom, start, end, effect):
    found = run(vcf("a.vcf", sv("ROH", chrom, start, end, "1/1")))
    assert found.select("svtype", "status", "p_sv").row(0) == (
        "LOH",
        "ranked" if effect else "skipped",
        effect,
    )


def test_runs_on_several_chromosomes_speak_for_related_parents(run, vcf):
    found = run(
        vcf(
            "a.vcf", *(sv("LOH", chrom, 20_000_000, 50_000_000, "1/1") for chrom in ("chr2", "chr3", "chr15"))
        )
    )
    assert found["p_sv"][0] == pytest.approx(policy.DISOMY_EFFECT * policy.KEPT_WITH_RELATED_PARENTS)
    assert "parents are related" in found["reason"][0]


@pytest.mark.parametrize(
    "text", ["arr[GRCh38] 15q11.2q26.3(23000001_101900000)x2 hmz", "chr15:23000001-101900000:LOH"]
)
def test_typed_homozygosity_is_ranked(run, text):
    assert run(text, "--genome", "GRCh38").select("syndrome", "status").row(0) == (
        "Possible UPD 15",
        "ranked",
    )


@pytest.mark.parametrize(
    ("chrom", "start", "end", "motif", "count", "copies"),
    [
        ("chr14", 23321472, 23321490, "GCG", 9, 13),  # PABPN1, without its last four alanines
        ("chr14", 23321472, 23321502, "GCN", 13, 13),
        ("chr6", 45422750, 45422792, "GCN", 17, 20),  # RUNX2
        ("chr12", 6936716, 6936773, "CAG", 48, 48),  # ATN1, all of whose glutamines count
        ("chr12", 6936728, 6936773, "CAG", 44, 48),
        ("chr4", 3074876, 3074939, "CAG", 36, 36),  # HTT, whose count is that of the CAG run
    ],
)
def test_a_count_is_of_the_tract_that_the_thresholds_count(
    read, read_text, chrom, start, end, motif, count, copies
):
    by_hunter = read(record(chrom, start, f"<STR{count}>", f"END={end};RU={motif}"))
    by_straglr = read(record(chrom, start, "<CNV:TR>", f"END={end};RN=1;RUS={motif};RUC={count}"))
    in_a_table = read_text(f"chrom\tstart\tend\ttype\trepeats\n{chrom}\t{start}\t{end}\tSTR\t{count}\n")
    for calls in (by_hunter, by_straglr, in_a_table):
        assert calls.events["repeat_copies", "listed_effect"].rows() == [(copies, policy.EXPANDED_EFFECT)]


def test_an_insertion_adds_to_the_whole_tract(read):
    calls = read(record("chr12", 6936730, "C" + "CAG" * 29, "SVTYPE=INS", ref="C"))
    assert calls.events["repeat_copies"].item() == 48


FGF14, RFC1 = ("chr13", 102161576, "GAA" * 50), ("chr4", 39348424, "AAAAG" * 12)


@pytest.mark.parametrize(
    ("locus", "inserted", "copies", "effect"),
    [
        (FGF14, "GAA" * 240, 290, policy.EXPANDED_EFFECT),
        (FGF14, "GAA" * 140, 190, policy.INTERMEDIATE_EFFECT),
        (FGF14, "GAAGGA" * 260, 570, 0),
        (RFC1, "AAGGG" * 245, 257, policy.EXPANDED_EFFECT),
    ],
    ids=["long", "intermediate", "harmless", "in place of the reference's motif"],
)
def test_an_insertion_counts_with_the_references_copies(read, locus, inserted, copies, effect):
    calls = read(record(*locus[:2], "A" + inserted, "SVTYPE=INS", ref="A"))
    assert calls.events["repeat_copies", "listed_effect"].rows() == [(copies, effect)]


@pytest.mark.parametrize(
    ("locus", "allele", "effect"),
    [
        (FGF14, "GAA" * 260, policy.EXPANDED_EFFECT),
        (FGF14, ("GAA" * 9 + "GA" + "GAA" * 3 + "GTA") * 20, policy.EXPANDED_EFFECT),
        (FGF14, "GAAGGA" * 260, 0),
        (FGF14, "GAAGAAGAAGAAGCA" * 80, 0),
        (RFC1, "AAAGGG" * 400, 0),
        (RFC1, "AAGGG" * 200 + "AGGGC" * 200, policy.EXPANDED_EFFECT),
        (RFC1, "AAGGG" * 200 + "AAAGG" * 300, policy.POSSIBLY_EXPANDED_EFFECT),
    ],
    ids=["pure", "noisy", "GAAGGA", "GCA in five", "AAAGGG", "two pathogenic", "mixed"],
)
def test_only_tandem_runs_of_a_pathogenic_motif_count(read, locus, allele, effect):
    chrom, start, ref = locus
    calls = read(record(chrom, start, "A" + allele, f"TRID=a;END={start + len(ref)}", ref="A" + ref))
    assert calls.events["listed_effect"].item() == effect


@pytest.mark.parametrize(
    ("chrom", "position"), [("chrX", 67545450), ("chr16", 17470960)], ids=["AR", "XYLT1"]
)
def test_an_insertion_with_no_sequence_keeps_its_score_and_may_be_the_repeat(run, vcf, chrom, position):
    def found(alt):
        return run(vcf("a.vcf", record(chrom, position, alt, "SVLEN=600")), "--hpo", "HP:0001263")

    either, mobile = found("<INS>"), found("<INS:ME:SVA>")
    shown = ("score", "genotype_weight")
    assert either.filter(svtype="INS")[shown].rows() == mobile[shown].rows()
    (repeat,) = either.filter(svtype="STR").to_dicts()
    assert repeat["p_sv"] == policy.POSSIBLY_EXPANDED_EFFECT and "uncertain" in repeat["finding"]


@pytest.mark.parametrize(("kind", "types"), [("ALU", ["INS"]), ("INS", ["INS", "STR"])])
def test_a_tables_mobile_element_is_no_repeat(read_text, kind, types):
    calls = read_text(f"chrom\tstart\tend\ttype\tsvlen\nchr4\t3074900\t3074900\t{kind}\t281\n")
    assert sorted(calls.events["svtype"]) == types


def test_each_of_arxs_two_tracts_is_a_locus(run, vcf):
    second = record("chrX", 25013529, "<STR20>", "END=25013565;RU=NGC;REPID=ARX_2", "1")
    first = record("chrX", 25013649, "<STR15>", "END=25013697;RU=NGC;REPID=ARX_1", "1")
    assert run(vcf("a.vcf", second, first))["status", "top_gene", "finding"].rows() == [
        ("ranked", "ARX", "20 GCN repeats in ARX_2; pathogenic from 20"),
        ("filtered", "ARX", "15 GCN repeats in ARX_1; normal up to 16"),
    ]


@pytest.mark.parametrize(("position", "copies"), [(25013560, 32), (25013650, 36)])
def test_an_insertion_is_of_the_nearer_tract(read, position, copies):
    calls = read(record("chrX", position, "C" + "GCC" * 20, "SVTYPE=INS", ref="C"))
    assert calls.events["repeat_copies"].item() == copies


@pytest.mark.parametrize(
    ("father", "zygosity"), [("1/2", "heterozygous"), ("1/1", "heterozygous"), ("2/3", "homozygous")]
)
def test_a_parents_intermediate_allele_is_no_second_expansion(read, tmp_path, father, zygosity):
    (tmp_path / "a.ped").write_text(TRIO)
    call = record("chr9", 69037286, "<STR40>,<STR110>,<STR120>", "END=69037304;RU=GAA", f"2/3\t{father}\t0/3")
    calls = read(call, samples="PDM", ped=tmp_path / "a.ped")
    assert calls.events["zygosity", "father", "mother"].rows() == [("homozygous", zygosity, "heterozygous")]


@pytest.mark.parametrize(
    ("panel", "kept"),
    [
        ("H19", ["chr11"]),
        ("KCNQ1OT1", ["chr11"]),
        ("MAGEL2", ["chr15"]),
        ("SNORD116-1", ["chr15"]),
        ("GRB10", ["chr7"]),
        ("chr11\t1998000\t2003000", ["chr11"]),
        ("CFTR\nHBB\nFBN1", []),
    ],
)
def test_a_panel_keeps_a_disomy_by_anything_in_an_imprinted_region(run, vcf, tmp_path, panel, kept):
    (tmp_path / "panel.txt").write_text(panel + "\n")
    runs = (sv("LOH", chrom, 200_000, 60_000_000, "1/1") for chrom in ("chr7", "chr11", "chr15"))
    found = run(vcf("a.vcf", *runs), "--panel", tmp_path / "panel.txt")
    assert found.filter(status="ranked")["chrom"].to_list() == kept


@pytest.mark.parametrize("others", ["", "chr1\t3000\t7000\tDEL\tPathogenic\n"])
def test_a_known_mitochondrial_deletion_is_kept_though_it_failed(run, vcf, tmp_path, others):
    known = "chrom\tstart\tend\ttype\tclass\nMT\t8470\t13446\tDEL\tPathogenic\n"
    (tmp_path / "known.tsv").write_text(known + others)
    places = [("chrM", 8469, 13447), ("chrM", 3000, 7000), ("chr1", 8469, 13447)]
    calls = vcf("a.vcf", *(sv("DEL", *place, filter="MaxMQ0Frac") for place in places))
    found = run(calls, "--known", tmp_path / "known.tsv").filter(status="ranked")
    assert found["chrom", "end", "known"].rows() == [("chrM", 13447, "Pathogenic (known.tsv)")]


def test_a_deletion_in_no_molecules_is_not_called_a_normal_repeat(run, vcf):
    found = run(vcf("a.vcf", sv("DEL", "chrM", 8469, 13446, "0/1:0", format="GT:AF")))
    assert found["status", "p_sv", "reason"].rows() == [("ranked", 0, None)]


@pytest.mark.parametrize(
    ("theirs", "zygosity"),
    [
        (record("chr9", 69037286, ".", "END=69037304;RU=GAA;REPID=FXN", "0/0"), "absent"),
        (record("chr9", 69037286, "", "LOCUS=FXN;END=69037304", "0/0"), "absent"),
        (record("chr9", 69037286, ".", "TRID=FRDA_FXN;END=69037304", "0/0", ref="A" + "GAA" * 6), "absent"),
        (record("chr9", 69037286, ".", "END=69037304;RU=GAA;REPID=FXN", "./."), None),
        (hunter("FXN", 40, 45), "heterozygous"),
    ],
    ids=["ExpansionHunter", "Straglr", "TRGT", "not called", "two intermediate alleles"],
)
def test_a_relatives_own_file_gives_their_genotype_at_a_repeat(read, vcf, tmp_path, theirs, zygosity):
    (tmp_path / "a.ped").write_text(TRIO)
    mother = vcf("M.vcf", theirs, samples=["M"])
    calls = read(hunter("FXN", 700, 900), samples="P", ped=tmp_path / "a.ped", relative=[f"M={mother}"])
    assert calls.events["mother"].item() == zygosity


def test_a_mothers_two_tracts_of_arx_are_told_apart(read, vcf, tmp_path):
    (tmp_path / "a.ped").write_text(TRIO)
    second = record("chrX", 25013529, "<STR20>", "END=25013565;RU=NGC")
    first = record("chrX", 25013649, "<STR15>", "END=25013697;RU=NGC")
    mother = vcf("M.vcf", second, first, samples=["M"])
    calls = read(second, samples="P", ped=tmp_path / "a.ped", relative=[f"M={mother}"])
    assert calls.events["mother"].item() == "heterozygous"
