"""Several callers' files of one patient, and the segments of one CNV."""

import gzip
import json
import random

import pytest
from builders import MARFAN, read_tsv, record, sv
from case_builders import FBN1, WHOLE_CASE, common_deletions, haplotype, junction, segment
from fitted import odds_of, times, with_a_working_copy

from svrank import policy
from svrank.errors import DataError, UsageError
from svrank.variants import read_calls

NPHP1 = "HP:0000090,HP:0000103"


@pytest.fixture
def events(vcf, reference):
    """Each list of records is a file."""

    def events(*files, **options):
        paths = [vcf(f"{'abcdef'[number]}.vcf", *records) for number, records in enumerate(files)]
        return read_calls(paths, reference, **options).events

    return events


def test_each_split_cnv_is_one_event_with_its_syndrome(run):
    found = run(WHOLE_CASE / "22q11_split.vcf").sort("id")
    assert found.select("id", "start", "end", "acmg_class").rows() == [
        ("16a,16b", 29638677, 30188531, "Pathogenic"),
        ("7a,7b", 73330453, 74728172, "Pathogenic"),
        ("a,b,c", 18924719, 21111383, "Pathogenic"),
    ]
    assert [name.split()[0] for name in found["syndrome"]] == ["16p11.2", "7q11.23", "22q11.2"]


def test_a_segmented_trisomy_is_one_event(run):
    assert run(WHOLE_CASE / "t21_segmented.vcf").select("syndrome", "acmg_class").rows() == [
        ("Trisomy 21", "Pathogenic")
    ]


def test_a_trisomy_is_joined_across_its_centromere(events):
    found = events([segment("chr18", 100_000, 15_300_000, 3), segment("chr18", 21_000_000, 80_200_000, 3)])
    assert found.select("start", "end", "aneuploidy").rows() == [(100_001, 80_200_000, "Trisomy 18")]


def test_a_split_carrier_scores_as_a_whole_one(run):
    split, whole = (run(WHOLE_CASE / f"carrier_{name}.vcf", "--hpo", NPHP1) for name in ("split", "whole"))
    same = ("start", "end", "score", "genotype_weight", "disease")
    assert split.select(same).rows() == whole.select(same).rows()
    assert split["genotype_weight"][0] == with_a_working_copy()


def test_two_callers_in_one_file_give_one_allele_each(run):
    found = run(WHOLE_CASE / "two_callers.vcf", "--hpo", "HP:0001300,HP:0002063").sort("chrom", "start")
    assert found.select("id", "start", "end").rows() == [
        ("MantaDEL:GALC,DRAGEN:LOSS:GALC_a,DRAGEN:LOSS:GALC_b", 87925164, 87956828),
        ("MantaDEL:SEA,DRAGEN:LOSS:SEA_a", 165402, 184701),
        ("MantaDEL:CLN3,DRAGEN:LOSS:CLN3", 28485966, 28486930),
        ("MantaDEL:EPHA4,DRAGEN:LOSS:EPHA4", 220413512, 222149613),
        ("MantaDEL:PRKN,DRAGEN:LOSS:PRKN", 162220001, 162300000),
    ]
    one_copy = times("genotype", "a working copy, if recessive")  # and its frequency lowers it further
    assert found.filter(top_gene="PRKN")["genotype_weight"].item() <= one_copy


@pytest.mark.parametrize(
    "second",
    [
        segment("chr2", 10_150_000, 10_250_000),  # too far
        segment("chr2", 10_101_000, 10_200_000, 0),  # another copy number
        segment("chr2", 10_101_000, 10_200_000, 3),
        segment("chr2", 10_101_000, 10_200_000, filter="cnvQual"),
        segment("chr2", 10_020_000, 10_200_000),  # a second call of one stretch
        junction("chr2", 10_101_000, 10_200_000),  # whose end is exact
    ],
)
def test_unlike_neighbours_are_not_joined(events, second):
    assert events([segment("chr2", 10_000_000, 10_100_000), second]).height == 2


def test_a_small_call_does_not_stretch_a_large_one(events):
    assert (
        events([segment("chr2", 10_000_000, 20_000_000), segment("chr2", 20_300_000, 20_310_000)]).height == 2
    )


def test_segments_from_different_parents_stay_apart(vcf, reference, tmp_path):
    (tmp_path / "a.txt").write_text(
        "arr[GRCh38] 6q26(162100000_162200000)x1 mat,6q26(162201000_162300000)x1 pat"
    )
    assert read_calls(tmp_path / "a.txt", reference).events.height == 2


def test_the_segments_of_a_table_are_joined(read_text):
    rows = "chrom,start,end,type,cn\nchr22,18924718,19700000,loss,1\nchr22,19705000,21111383,loss,1\n"
    assert read_text(rows).events.select("start", "end", "records").rows() == [(18924719, 21111383, [0, 1])]


def test_an_allele_takes_the_best_breakpoints_and_every_id_in_any_order(vcf, reference):
    chrom, start, end = FBN1
    rough = junction(chrom, start - 90, end + 60, id="lumpy").replace(
        "SVTYPE", "IMPRECISE;CIPOS=-99,99;SVTYPE"
    )
    paths = [
        vcf("depth.vcf", segment(chrom, start - 600, end + 700, id="depth")),
        vcf("lumpy.vcf", rough),
        vcf("manta.vcf", junction("15", start, end, id="manta")),
    ]
    for order in (paths, paths[::-1]):
        (event,) = read_calls(order, reference).events.to_dicts()
        assert (event["start"], event["end"], event["id"]) == (start + 1, end, "manta,lumpy,depth")
        assert (event["sources"], event["records"]) == ("depth.vcf,lumpy.vcf,manta.vcf", [0, 1, 2])
        assert (event["found_by"], event["junction_only"]) == ("both", False)


def test_two_alleles_of_one_file_stay_two_when_another_file_has_one(events):
    alleles = [
        junction("chr2", 10_000_000, 10_005_000, id="x"),
        junction("chr2", 10_000_300, 10_005_000, id="y"),
    ]
    found = events(alleles, [junction("chr2", 10_000_301, 10_005_001, id="z")])
    assert sorted(sorted(ids.split(",")) for ids in found["id"]) == [["x"], ["y", "z"]]


def test_long_junctions_with_different_ends_are_different_events(events):
    assert (
        events([junction("chr2", 10_000_000, 60_000_000)], [junction("chr2", 11_000_000, 60_000_000)]).height
        == 2
    )


def test_a_translocation_is_one_event_from_either_end(events):
    one, other = record("chr2", 5_000_000, "N[chr7:9000000["), record("chr7", 9_000_004, "]chr2:5000003]N")
    assert events([one], [other])["sources"].to_list() == ["a.vcf,b.vcf"]


def test_a_false_long_junction_does_not_swallow_a_true_loss(events):
    assert (
        events([junction("chr2", 10_000_000, 13_000_000)], [segment("chr2", 10_000_000, 11_900_000)]).height
        == 2
    )


def test_a_junction_within_a_much_longer_loss_does_not_shrink_it(events):
    found = events([junction("chr2", 10_000_000, 10_500_000)], [segment("chr2", 10_000_000, 11_000_000)])
    assert found["end"].max() == 11_000_000


def test_no_copy_within_a_heterozygous_deletion_is_a_second_one(events):
    found = events(
        [junction("chr6", 162_200_000, 162_290_000)], [segment("chr6", 162_240_000, 162_260_000, 0)]
    )
    assert found["zygosity"].to_list() == ["heterozygous", "homozygous"]


def test_depth_decides_the_copies_and_the_conflict_is_shown(events):
    (event,) = events([junction(*FBN1)], [segment(*FBN1, 0)]).to_dicts()
    assert (event["zygosity"], event["copies"]) == ("homozygous", 0)
    assert "conflict" in event["note"]


def test_a_call_passes_if_any_caller_passes_it(events):
    assert events([junction(*FBN1, filter="MinQUAL")], [segment(*FBN1)])["failed_filters"].to_list() == [None]


def test_depth_makes_a_deletion_of_two_distant_breakends(events):
    ends = record("chr2", 220_413_511, "N[chr2:222149614["), record("chr2", 222_149_614, "]chr2:220413511]N")
    (event,) = events(list(ends), [segment("chr2", 220_414_000, 222_149_000)]).to_dicts()
    assert (event["svtype"], event["start"], event["end"], event["note"]) == (
        "DEL",
        220_413_512,
        222_149_613,
        None,
    )


@pytest.mark.parametrize("terms", [[], ["--hpo", "HP:0001250,HP:0001263"]])
def test_depth_confirms_a_long_junction_and_its_silence_lowers_it(run, vcf, terms):
    gain = ("chr2", 164_062_340, 166_264_282)
    manta = vcf("manta.vcf", junction(*gain, "DUP", id="it"))
    depth = [segment("chr9", 20_000_000, 20_050_000)]

    def weighed(*files):
        """The call's weight, and its odds of being the cause."""
        found = run(manta, *files, *terms)
        weight, score = found.filter(found["id"].str.starts_with("it"))["call_weight", "score"].row(0)
        return weight, odds_of(score)

    (weight, alone), (lowered, denied) = weighed(), weighed(vcf("depth.vcf", *depth))
    assert odds_of(weight) / odds_of(lowered) == pytest.approx(times("doubt", "denied by depth"), rel=1e-3)
    assert denied < alone * policy.DENIED_BY_DEPTH
    _, confirmed = weighed(vcf("depth.vcf", *depth, segment(*gain, 3)))
    assert confirmed >= alone * (2 if terms else 1)


def test_a_depth_file_is_not_heard_below_its_resolution_nor_a_report_at_all(events, vcf, reference, tmp_path):
    call = junction("chr2", 10_000_000, 10_400_000)
    assert not events([call], [segment("chr9", 20_000_000, 21_000_000)])["depth_is_silent"].any()
    (tmp_path / "array.txt").write_text("arr[GRCh38] 9p21.3(20000000_20200000)x1")
    assert (
        not read_calls([vcf("a.vcf", call), tmp_path / "array.txt"], reference)
        .events["depth_is_silent"]
        .any()
    )


def records_in(path):
    lines = gzip.decompress(path.read_bytes()).decode().splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]


@pytest.fixture
def mixed(vcf, tmp_path):
    (tmp_path / "array.tsv").write_text("chrom\tstart\tend\ttype\tcn\nchr22\t18924718\t21111383\tloss\t1\n")
    manta = vcf("manta.vcf", record("chr1", 900_000, "T", ref="A"), junction(*FBN1, id="m"))
    cnv = vcf("cnv.vcf", segment("chr9", 20_000_000, 20_050_000, id="c1"), segment(*FBN1, id="c2"))
    return [manta, tmp_path / "array.tsv", cnv]


def test_each_vcf_gets_its_ranked_vcf_and_every_record_is_counted(run, mixed, tmp_path):
    found = run(*mixed, "--hpo", MARFAN)
    assert found.row(0, named=True)["sources"] == "cnv.vcf,manta.vcf"
    first, second = (records_in(tmp_path / "out" / name) for name in ("ranked.vcf.gz", "ranked.2.vcf.gz"))
    assert [(fields[2], "SVRANK_RANK=1;" in fields[7]) for fields in first] == [(".", False), ("m", True)]
    assert [(fields[2], "SVRANK_RANK=1;" in fields[7]) for fields in second] == [("c1", False), ("c2", True)]
    summary = json.loads((tmp_path / "out" / "summary.json").read_text())
    assert summary["records_in"] == sum(summary["records"].values()) == 5
    assert [file["records"] for file in summary["input"]["files"]] == [2, 1, 2]


def test_the_stages_give_what_one_run_gives(run, svrank, mixed, tmp_path):
    together = run(*mixed, "--hpo", MARFAN)
    svrank("segment", *mixed, "-o", stage := tmp_path / "segment")
    for name, options in (("annotate", []), ("infer", []), ("phenoweight", ["--hpo", MARFAN])):
        svrank(name, stage, *options, "-o", stage := tmp_path / name)
    refusal = svrank("rank", stage, "--calls", mixed[0], "-o", tmp_path / "staged", status=2)
    assert "manta.vcf, cnv.vcf" in refusal.output
    svrank("rank", stage, *(f"--calls={path}" for path in mixed[::-1]), "-o", tmp_path / "staged")
    assert read_tsv(tmp_path / "staged" / "variants.tsv").equals(together)
    assert records_in(tmp_path / "staged/ranked.2.vcf.gz") == records_in(tmp_path / "out/ranked.2.vcf.gz")


def test_a_batch_takes_several_files_for_a_patient(run, svrank, mixed, tmp_path):
    (tmp_path / "batch.txt").write_text(f"P {' '.join(map(str, mixed))} -o {tmp_path / 'P.parquet'}\n")
    svrank("segment", "--batch", tmp_path / "batch.txt")
    svrank("segment", *mixed, "-o", tmp_path / "alone.parquet")
    assert (tmp_path / "P.parquet").read_bytes() == (tmp_path / "alone.parquet").read_bytes()


def test_an_earlier_runs_second_vcf_is_not_left_behind(run, svrank, mixed, tmp_path):
    run(*mixed)
    assert (
        "ranked.2.vcf.gz is from another run"
        in svrank("run", mixed[0], "-o", tmp_path / "out", status=2).output
    )


def test_two_peoples_genotypes_are_refused_whatever_their_names(events):
    one, other = (common_deletions(haplotype(seed), haplotype(0)) for seed in (1, 2))
    with pytest.raises(DataError, match=r"different people's.*--same-person"):
        events(one, other)
    assert events(one, other, same_person=True).height >= len(one)


def test_one_persons_genotypes_are_accepted_whatever_their_names(vcf, reference):
    calls = common_deletions(haplotype(1), haplotype(2))
    paths = [vcf("a.vcf", *calls, samples=["HG2"]), vcf("b.vcf", *calls[20:], samples=["lab-17"])]
    assert read_calls(paths, reference).events.height == len(calls)


@pytest.mark.parametrize(
    ("name", "is_accepted"),
    [("P1.sorted", True), ("SAMPLE", True), ("P12", False), ("P1-mother", False), ("P2", False)],
)
def test_where_the_calls_cannot_tell_the_names_decide(vcf, reference, name, is_accepted):
    paths = [vcf("a.vcf", junction(*FBN1), samples=["P1"]), vcf("b.vcf", segment(*FBN1), samples=[name])]
    if is_accepted:
        assert read_calls(paths, reference).stamp.settings["sample"] == "P1"
    else:
        with pytest.raises(DataError, match=r"its sample is .*--same-person"):
            read_calls(paths, reference)


def test_a_relatives_file_among_the_patients_is_refused(vcf, reference):
    joint = vcf("a.vcf", sv("DEL", *FBN1, "0/1\t0/0"), samples=["P", "M"])
    with pytest.raises(DataError, match="its sample is 'M', and not P"):
        read_calls([joint, vcf("b.vcf", segment(*FBN1), samples=["M"])], reference, sample="P")


def test_a_lone_file_names_the_patient_in_a_joint_one(vcf, reference):
    joint = vcf("a.vcf", sv("DEL", *FBN1, "0/0\t1/1"), samples=["M", "P"])
    calls = read_calls([joint, vcf("b.vcf", segment("chr9", 20_000_000, 20_050_000))], reference)
    assert calls.events["zygosity"].to_list() == ["heterozygous", "homozygous"]


def test_a_file_given_twice_is_refused(vcf, reference):
    with pytest.raises(UsageError, match="give each file once"):
        read_calls([vcf("a.vcf", junction(*FBN1)), vcf("b.vcf", junction(*FBN1))], reference)


def test_files_of_one_name_are_told_apart(vcf, reference):
    paths = [vcf("manta/calls.vcf", junction(*FBN1)), vcf("cnv/calls.vcf", segment(*FBN1))]
    assert read_calls(paths, reference).events["sources"].to_list() == ["calls.vcf,calls.vcf (2)"]


def test_builds_must_agree_and_a_file_without_one_takes_the_others(vcf, reference, caplog):
    first, grch37 = vcf("a.vcf", junction(*FBN1)), ["##contig=<ID=1,length=249250621>"]
    with pytest.raises(DataError, match=r"on GRCh37, and a\.vcf on GRCh38"):
        read_calls([first, vcf("b.vcf", segment(*FBN1), meta=grch37)], reference)
    with pytest.raises(DataError, match="its name says GRCh37"):
        read_calls([first, vcf("b.hg19.vcf", segment(*FBN1), meta=[])], reference)
    assert read_calls([vcf("b.vcf", segment(*FBN1), meta=[]), first], reference).events.height == 1
    assert "b.vcf shows no build" in caplog.text


@pytest.mark.parametrize("seed", range(5))
def test_no_record_or_called_base_is_lost_and_the_order_of_files_does_not_matter(vcf, reference, seed):
    draw = random.Random(seed)

    def calls(write):
        starts = [10_000_000 + draw.randrange(40) * 20_000 + draw.randrange(900) for _ in range(40)]
        return [write("chr2", start, start + draw.choice([900, 5000, 19_000, 150_000])) for start in starts]

    paths = [
        vcf(f"{number}.vcf", *calls(write)) for number, write in enumerate([junction, segment, junction])
    ]
    found = read_calls(paths, reference).events
    assert sorted(found["records"].explode()) == list(range(120))
    assert found.height < 120
    assert found.drop("records").equals(read_calls(paths[::-1], reference).events.drop("records"))
    lines = [line.split("\t") for path in paths for line in path.read_text().splitlines() if line[0] != "#"]
    for start, end, records in found.select("start", "end", "records").rows():
        for fields in (lines[number] for number in records):
            own_start, own_end = int(fields[1]), int(fields[7].split("END=")[1].split(";")[0])
            slack = max(policy.DEPTH_SLACK, (own_end - own_start) / 4) + 1
            assert start - slack <= own_start and own_end <= end + slack


def test_the_masked_copy_of_the_pseudoautosomal_region_is_no_loss_of_shox(events):
    call = record("chrY", 1, "<DEL>", "END=2781500;SVTYPE=DEL;natorRD=0", "1/1:0", format="GT:CN")
    assert "masked" in events([call], sex="male")["skip_reason"].item()


@pytest.mark.parametrize("gt", ["0/1", "0/0"])
def test_a_deletion_within_an_intron_does_not_swallow_the_exons_around_it(events, gt):
    exons = segment("chr19", 11_123_173, 11_128_090)  # of LDLR
    assert events([exons], [junction("chr19", 11_124_900, 11_126_500, gt=gt)])["length"].to_list() == [
        4917,
        1600,
    ]


def test_an_exome_calls_exons_are_found_on_grch37_too(vcf, reference, tmp_path):
    (tmp_path / "exome.bed").write_text("19\t11233849\t11238766\tDEL\n")
    intronic = vcf("a.vcf", junction("19", 11_235_576, 11_237_176), meta=())
    found = read_calls([tmp_path / "exome.bed", intronic], reference, genome="GRCh37").events
    assert found["length"].to_list() == [4917, 1600]


def test_a_junction_that_takes_an_exome_calls_exons_is_that_call(events):
    found = events([segment("chr19", 11_123_173, 11_128_090)], [junction("chr19", 11_123_250, 11_129_000)])
    assert found.select("start", "end", "found_by").rows() == [(11_123_251, 11_129_000, "both")]


def test_an_exome_callers_silence_does_not_count(events):
    found = events([segment("chr19", 11_123_173, 11_128_090)], [junction("chr17", 71_400_000, 71_600_000)])
    assert found["depth_is_silent"].to_list() == [False, False]


def test_of_two_callers_zygosities_the_graver_is_kept(events):
    found = events(
        [segment("chr2", 110_100_000, 110_210_000)], [segment("chr2", 110_110_000, 110_205_000, 0)]
    )
    assert found.select("length", "zygosity", "copies").rows() == [(110_000, "homozygous", 0)]


def test_many_copies_of_a_part_of_a_duplication_are_a_second_gain(events):
    whole, part = junction("chr2", 110_100_000, 110_190_000, "DUP"), ("chr2", 110_150_000, 110_160_000)
    assert [events([whole], [segment(*part, copies)]).height for copies in (3, 5)] == [1, 2]


def test_a_second_file_for_an_option_of_one_is_refused(svrank, vcf, tmp_path):
    for name, gene in (("a.txt", "FBN1"), ("b.txt", "BRCA1")):
        (tmp_path / name).write_text(gene)
    lists = ("--exclude-genes", tmp_path / "a.txt", f"--exclude-genes={tmp_path / 'b.txt'}")
    result = svrank("run", vcf("a.vcf", junction(*FBN1)), *lists, "-o", tmp_path / "out", status=2)
    assert "--exclude-genes takes one file, and was given 2" in result.stderr


def test_a_files_name_stays_text_in_a_spreadsheet(run, vcf):
    found = run(vcf("=1+1.vcf", junction(*FBN1)), vcf("b.vcf", segment(*FBN1)))
    assert found["sources"].item().startswith("'=1+1.vcf")


def test_a_bed_of_homozygosity_alone_needs_no_heading(read_text):
    assert read_text("chr15\t23000000\t60000000\tLOH\n").events["svtype"].to_list() == ["LOH"]


SIK1 = ("chr21", 43_383_100, 43_572_200)


@pytest.mark.parametrize(
    ("files", "is_skipped"),
    [
        ([[segment(*SIK1)]], True),
        ([[segment(*SIK1, 0)]], False),
        ([[segment(*SIK1)], [junction(*SIK1)]], False),
        ([[segment("chr21", 43_300_000, 43_572_200)]], False),
        ([[segment("chr21", 43_414_000, 43_428_000)]], False),
    ],
)
def test_a_stretch_that_grch38_holds_twice_is_not_lost(events, files, is_skipped):
    assert ("twice by mistake" in (events(*files)["skip_reason"].item() or "")) == is_skipped


def test_a_short_junction_does_not_take_the_exon_of_the_call_around_it(events):
    nf1_exon_2 = segment("chr17", 31_152_482, 31_157_000)
    lesser, greater = junction("chr17", 31_153_982, 31_155_082), junction("chr17", 31_152_600, 31_155_500)
    assert [events([nf1_exon_2], [each]).height for each in (lesser, greater)] == [2, 1]


def test_depth_confirms_the_junction_that_it_matches_best(events):
    short, whole = junction("chr4", 91_010_100, 91_012_000), junction("chr4", 91_010_200, 91_014_500)
    found = events([segment("chr4", 91_010_000, 91_014_200)], [short, whole])
    assert found.select("length", "found_by").rows() == [(1900, "junction"), (4300, "both")]


def test_calls_of_one_name_on_unlinked_chromosomes_are_two_events(read):
    spans = [record(chrom, 20_000_000, "<DEL>", "END=20010000;EVENT=67") for chrom in ("chr18", "chr19")]
    assert read(*spans).events["svtype"].to_list() == ["DEL", "DEL"]
