"""The pipeline and its subworkflow, run by Nextflow."""

import gzip
import json
import re
import shutil
import subprocess
from pathlib import Path

import polars as pl
import pytest
from array_inputs import ARRAY, CARRIERS, TYPED_REGIONS, positive_samples, write_array_inputs
from builders import EXAMPLE, MARFAN, sv, write_hpo_release, write_vcf
from nextflow_runs import NO_BATCHES, ONE_BATCH, ROOT, STAGES, Nextflow, cells, write_sheet
from odd_inputs import ALDOB, ODD_WORDS, SMALL_VARIANTS
from outlier_builders import CARRIER, INPUTS, TERM, prepare_arguments
from outlier_builders import COHORT as GENOMES
from outlier_inputs import NAMED_TERM, TERM_NAME, write_outlier_inputs
from results import nearly, results_in, tables
from toy_literature import build_toy_index
from updates import knowledge_in, update

from svrank import EMBEDDED, __version__

SEIZURE = "HP:0001250"
FBN1 = ("chr15", 48_452_561, 48_463_240)
MECP2 = ("chrX", 154_000_000, 154_120_000)
ODD = 'o\'Neil & "son" (1);`id`'
LISTED = ODD.replace(";", "")  # for the cells in which a semicolon parts two files
SISTER = "-sis's $HOME"
SRCAP = ("chr16", 30_700_000, 30_740_000)
# A sheet's row, and the arguments of `svrank run` that mean the same.
COHORT = {
    "listed": (["patient.vcf", MARFAN], ["--hpo", MARFAN]),
    "no_svs": (["empty.vcf", MARFAN], ["--hpo", MARFAN]),
    "packet": (["copies.vcf", "packet.json"], ["--hpo", "packet.json"]),
    "lirical": (["copies.vcf", "lirical.yaml"], ["--hpo", "lirical.yaml"]),
    "bed": (["calls.bed", "", "", "F", "hg38"], ["--sex", "female", "--genome", "GRCh38"]),
    "odd": (
        [f"{LISTED}.vcf", f"{ODD}.txt", f"{ODD}.ped", "", "", "-kid's$HOME"],
        ["--hpo", f"{ODD}.txt", "--ped", f"{ODD}.ped", "--sample=-kid's$HOME"],
    ),
    "mother": ([f"{LISTED}.vcf", "", f"{ODD}.ped"], ["--ped", f"{ODD}.ped", "--sample", "mother"]),
    "words": (
        ["a/child.vcf", "", "", "M", "", "", ODD_WORDS, "b/child.vcf"],
        ["--sex", "male", f"--symptoms={ODD_WORDS}", "--small-variants", "b/child.vcf"],
    ),
    "family": (
        cells(
            calls=f"one/calls.vcf; calls.bed; two/calls.vcf; three/{LISTED}.vcf;",
            hpo=MARFAN,
            ped="family.ped",
            sex="male",
            small_variants="b/child.vcf",
            relatives="dad = dad/calls.vcf; mum=mum/calls.vcf; mum=mum/calls.bed",
            same_person="Yes",
            panel=f"one/{LISTED}.txt;two/{LISTED}.txt",
            exclude_genes=f"three/{LISTED}.txt",
        ),
        [
            *("--hpo", MARFAN, "--ped=family.ped", "--sex=male", "--small-variants=b/child.vcf"),
            *("--relative=dad=dad/calls.vcf", "--relative=mum=mum/calls.vcf", "--relative=mum=mum/calls.bed"),
            *("--same-person", f"--panel=one/{LISTED}.txt", f"--panel=two/{LISTED}.txt"),
            f"--exclude-genes=three/{LISTED}.txt",
        ],
    ),
    "tables": (
        cells(
            calls="calls.bed;mum/calls.bed",
            ped="sisters.ped",
            genome="GRCh38",
            relatives=f"{SISTER}=three/{LISTED}.bed",
        ),
        ["--ped=sisters.ped", "--genome=GRCh38", f"--relative={SISTER}=three/{LISTED}.bed"],
    ),
}
KNOWN = ["a/known.tsv", "b/known.tsv"]
SETTINGS = {"alpha": "0.5", "source": "embedding", "max_af": "0.2", "noncoding": "tad", "min_size": "30"}
SETTINGS |= {"prior": "0.3"}
FREQUENCIES = ["a/sites.tsv", "b/sites.tsv"]
INDEX = "data/lab's index"
EXAMPLE_SMALL = ROOT / "examples" / "small_variants.vcf"
ARRAY_FILES = ("calls.tsv", "calls.vcf.gz", "calls.vcf.gz.tbi", "review.html", "array_summary.json")
ARRAYFIND = f"include {{ SVRANK_ARRAYFIND }} from '{ROOT}/modules/local/svrank/arrayfind/main'"
OUTLIERS = f"""
    include {{ SVRANK_OUTLIERSPREPARE }} from '{ROOT}/modules/local/svrank/outliersprepare/main'
    include {{ SVRANK_OUTLIERS }} from '{ROOT}/subworkflows/local/svrank_outliers/main'
"""
OUTLIER_SOURCES = f"file('{INPUTS['proteins']}'), file('{INPUTS['hmm']}')"
EXAMPLE_PHENOTYPE = ("--hpo", "HP:0001166", "--symptoms", "dislocated lens, no seizures")


@pytest.fixture
def by_small_variants(svrank, tmp_path):
    def by_small_variants(*arguments):
        svrank("small-variants", *arguments, "-o", tmp_path / "small")
        return results_in(tmp_path / "small")

    return by_small_variants


def calls_in(row):
    return [name.strip() for name in row[0].split(";") if name]


def write_family(data):
    """The child's FBN1 deletion is in the father's file, and those of SRCAP and ALDOB in the mother's two."""
    for folder in ("one", "two", "three", "dad", "mum"):
        (data / folder).mkdir()
    write_vcf(data / "one/calls.vcf", [sv("DEL", *FBN1), sv("DEL", *ALDOB)], samples=("child",))
    write_vcf(data / "two/calls.vcf", [sv("DEL", *FBN1), sv("DEL", *SRCAP)], samples=("lab_17",))
    write_vcf(data / f"three/{LISTED}.vcf", [sv("DUP", *MECP2)], samples=("child",))
    write_vcf(data / "dad/calls.vcf", [sv("DEL", *FBN1)], samples=("dad",))
    write_vcf(data / "mum/calls.vcf", [sv("DEL", *ALDOB)], samples=("mum",))
    (data / "mum/calls.bed").write_text("\t".join(map(str, SRCAP)) + "\tDEL\n")
    for name in ("calls.bed", f"three/{LISTED}.bed"):
        (data / name).write_text("chr15\t48452561\t48463240\tDEL\n")
    (data / "family.ped").write_text("f child dad mum 1 1\nf dad 0 0 1 1\nf mum 0 0 2 1\n")
    (data / "sisters.ped").write_text(f"f\ttables\td\tm\t2\t2\nf\t{SISTER}\td\tm\t2\t1\n")
    for folder, genes in {"one": "FBN1\nALDOB", "two": "SRCAP", "three": "ALDOB"}.items():
        (data / folder / f"{LISTED}.txt").write_text(genes)


def assert_ranks_the_family(nextflow, by_small_variants, data, *settings):
    rows = {row["top_gene"]: row for row in nextflow.table("samples/family.variants.tsv")}
    assert {gene: (row["status"], row["inheritance"]) for gene, row in rows.items()} == {
        "FBN1": ("ranked", "inherited"),
        "SRCAP": ("ranked", "inherited"),
        "MECP2": ("filtered", "de novo"),
    }
    assert "dad: heterozygous" in rows["FBN1"]["segregation"]
    assert "mum: carries it" in rows["SRCAP"]["segregation"]
    assert rows["FBN1"]["sources"] == "calls.bed,calls.vcf,calls.vcf (2)"
    assert rows["MECP2"]["sources"] == f"{LISTED}.vcf"
    results, small = nextflow.results("family"), nextflow.small_results("family")
    assert b"lab_17" in gzip.decompress(results["ranked.2.vcf.gz"])
    assert b"<DUP>" in gzip.decompress(results["ranked.3.vcf.gz"])
    assert [name for name, text in (*results.items(), *small.items()) if b"ALDOB" in text] == []
    scope = [f"--panel={data / folder / LISTED}.txt" for folder in ("one", "two")]
    scope += [f"--exclude-genes={data / 'three' / LISTED}.txt", f"--ped={data / 'family.ped'}", "--sex=male"]
    assert small == by_small_variants(data / "b/child.vcf", "--hpo", MARFAN, *scope, *settings)


@pytest.fixture(scope="module")
def cohort(engines, tmp_path_factory):
    """A finished run, whose inputs are in `data`."""
    nextflow = Nextflow(tmp_path_factory.mktemp("cohort"))
    (data := nextflow.folder / "data").mkdir()
    shutil.copy(EXAMPLE, data)
    write_vcf(data / "empty.vcf", [])
    write_vcf(data / "copies.vcf", [sv("CNV", *MECP2, 2, format="CN")])
    write_vcf(
        data / f"{LISTED}.vcf",
        [sv("DEL", *FBN1, "0/0\t0/0\t0/1")],
        samples=("father", "mother", "-kid's$HOME"),
    )
    (data / f"{ODD}.ped").write_text("f -kid's$HOME father mother 1 2\nf father 0 0 1 1\nf mother 0 0 2 1\n")
    (data / f"{ODD}.txt").write_text(MARFAN)
    write_family(data)
    packet = {"subject": {"sex": "MALE"}, "phenotypicFeatures": [{"type": {"id": SEIZURE}}]}
    (data / "packet.json").write_text(json.dumps(packet))
    (data / "lirical.yaml").write_text(f"sampleId: patient\nhpoIds: ['{SEIZURE}']\nsex: MALE\n")
    for name, site in zip(FREQUENCIES, [(*FBN1, "DEL"), (*MECP2, "DUP")], strict=True):
        (data / name).parent.mkdir()
        (data / name).write_text("chrom\tstart\tend\tsvtype\taf\n" + "\t".join(map(str, site)) + "\t0.003\n")
    for name, site in zip(KNOWN, [FBN1, SRCAP], strict=True):
        header = "chrom\tstart\tend\tsvtype\tclassification\n"
        (data / name).write_text(header + "\t".join(map(str, site)) + "\tDEL\tpathogenic\n")
    write_vcf(data / "a/child.vcf", [sv("DEL", *ALDOB), sv("DEL", *FBN1)], samples=("child",))
    shutil.copy(SMALL_VARIANTS, data / "b/child.vcf")
    build_toy_index(tmp_path_factory.mktemp("index")).rename(nextflow.folder / INDEX)
    sheet = write_sheet(data / "sheet.csv", *([sample, *row] for sample, (row, _) in COHORT.items()))
    settings = [word for name, value in SETTINGS.items() for word in (f"--{name}", value)]
    frequencies = ",".join(f"data/{name}" for name in FREQUENCIES)
    settings += ["--frequencies", frequencies, "--keep_failed", "--all_genes", "--literature", INDEX]
    settings += ["--known", ", ".join(f"data/{name}" for name in KNOWN)]
    nextflow.run("--input", sheet, *settings, *ONE_BATCH)
    return nextflow


@pytest.mark.parametrize("sample", COHORT)
def test_results_equal_those_of_svrank_run(cohort, by_svrank_run, monkeypatch, sample):
    monkeypatch.chdir(cohort.folder / "data")
    row, arguments = COHORT[sample]
    settings = [f"--{name.replace('_', '-')}={value}" for name, value in SETTINGS.items()]
    settings += [f"--frequencies={name}" for name in FREQUENCIES] + [f"--literature=../{INDEX}"]
    settings += [f"--known={name}" for name in KNOWN]
    assert cohort.results(sample) == by_svrank_run(
        *calls_in(row), *arguments, *settings, "--keep-failed", "--all-genes"
    )


def test_a_whole_case_is_ranked_in_a_batch(cohort, by_small_variants):
    settings = ["--source=embedding", "--max-af=0.2", "--keep-failed", "--literature", cohort.folder / INDEX]
    assert_ranks_the_family(cohort, by_small_variants, cohort.folder / "data", *settings)
    rows = cohort.table("samples/tables.variants.tsv")
    assert {row["top_gene"] for row in rows if "pathogenic" in row["known"].lower()} == {"FBN1", "SRCAP"}
    assert f"{SISTER}: carries it" in next(row["segregation"] for row in rows if row["top_gene"] == "FBN1")
    warnings = {row["sample"]: row["warnings"] for row in cohort.table("cohort.tsv")}
    assert "nobody in the PED is affected" in warnings["family"] and not warnings["listed"]


def test_a_whole_case_is_ranked_alone_with_the_cohorts_lists(
    nextflow, by_svrank_run, by_small_variants, tmp_path, monkeypatch
):
    write_family(tmp_path)
    (tmp_path / "b").mkdir()
    shutil.copy(SMALL_VARIANTS, tmp_path / "b/child.vcf")
    (samples := tmp_path / "results/samples").mkdir(parents=True)
    earlier = {f"family.ranked.{number}.vcf.gz{index}" for number in (2, 4, 12) for index in ("", ".tbi")}
    of_another = "family.ranked.4.ranked.vcf.gz"
    for name in (*earlier, of_another):
        (samples / name).touch()
    row, arguments = COHORT["family"]
    lists = [f"--panel=one/{LISTED}.txt,two/{LISTED}.txt", f"--exclude_genes=three/{LISTED}.txt"]
    nextflow.run("--input", write_sheet(tmp_path / "sheet.csv", ["family", *row[:-2]]), *NO_BATCHES, *lists)

    assert_ranks_the_family(nextflow, by_small_variants, tmp_path)
    monkeypatch.chdir(tmp_path)
    assert nextflow.results("family") == by_svrank_run(*calls_in(row), *arguments)
    assert {path.name for path in samples.glob("*.vcf.gz*")} == {of_another} | {
        f"family.ranked{number}.vcf.gz{index}" for number in ("", ".2", ".3") for index in ("", ".tbi")
    }


@pytest.mark.parametrize(
    ("stage", "name"), [("phenoweight", "words.symptoms.txt"), ("smallvariants", "symptoms.txt")]
)
def test_a_patients_words_arrive_unchanged(cohort, stage, name):
    assert Path(cohort.task_of(stage, "words")["workdir"], name).read_bytes() == ODD_WORDS.encode()


def test_one_task_of_each_stage_served_the_whole_batch(cohort):
    assert [cohort.batches(stage) for stage in STAGES] == [{tuple(sorted(COHORT))}] * len(STAGES)


def test_small_variants_are_paired_and_ranked(cohort, by_small_variants):
    pairs = {row["top_gene"]: row["second_hit"] for row in cohort.table("samples/words.variants.tsv")}
    assert "stop_gained" in pairs["ALDOB"]
    given = [f"--symptoms={ODD_WORDS}", "--sex=male", "--literature", cohort.folder / INDEX]
    settings = ["--source=embedding", "--max-af=0.2", "--keep-failed"]
    assert cohort.small_results("words") == by_small_variants(
        cohort.folder / "data/b/child.vcf", *given, *settings
    )
    assert b"900000002" in cohort.small_results("words")["variants.tsv"]  # an article on velvet knuckles
    assert cohort.small_results("listed") == {}


def test_the_modules_alone_take_terms_a_phenopacket_or_a_file_of_words(nextflow, by_small_variants, tmp_path):
    modules, data = ROOT / "modules/local/svrank", ROOT / "galaxy/test-data"
    (words := tmp_path / "words.txt").write_text("arachnodactyly, dislocated lens")
    (tmp_path / "main.nf").write_text(f"""
        include {{ SVRANK_PHENOWEIGHT }} from '{modules}/phenoweight/main'
        include {{ SVRANK_RANK }} from '{modules}/rank/main'
        include {{ SVRANK_SMALLVARIANTS }} from '{modules}/smallvariants/main'
        workflow {{
            def scores = file('{data}/scores.parquet')
            SVRANK_PHENOWEIGHT(channel.of(
                [[id: 'terms'], scores, '{MARFAN}', [], []],
                [[id: 'packet'], scores, [], file('{data}/phenopacket.json'), []],
                [[id: 'words'], scores, [], [], file('{words}')],
            ), [], [], [])
            def weighted = SVRANK_PHENOWEIGHT.out.parquet.filter {{ entry -> entry[0].id == 'terms' }}
            def to_rank = weighted.map {{ entry -> entry + [file('{data}/trio.vcf'), [], [], []] }}
            SVRANK_RANK(to_rank, [], [], [], [])
            def patient = [[id: 'words'], file('{EXAMPLE_SMALL}'), [], [], [], [], [], file('{words}')]
            SVRANK_SMALLVARIANTS(patient + [[], []], [], [], [])
        }}
    """)
    nextflow("run", "main.nf", config="process.publishDir = 'results/samples'")
    for sample in ("terms", "packet", "words"):
        assert b"Ectopia lentis" in (tmp_path / f"results/samples/{sample}.weighted.parquet").read_bytes()
    assert nextflow.table("samples/terms.variants.tsv")[0]["top_gene"] == "FBN1"
    assert nextflow.small_results("words") == by_small_variants(EXAMPLE_SMALL, "--symptoms", words)
    assert nextflow.table("samples/words.small_variants.tsv")[0]["gene"] == "FBN1"


def test_an_arrays_calls_flow_into_the_subworkflow(nextflow, by_svrank_run, tmp_path):
    """As in docs/guides/run-in-nextflow.md. Also what the module's nf-test file asserts."""
    (tmp_path / "main.nf").write_text(f"""
        {ARRAYFIND}
        include {{ SVRANK }} from '{ROOT}/subworkflows/local/svrank/main'
        workflow {{
            SVRANK_ARRAYFIND([[id: 'cohort'], file('{ARRAY}'), [], [], 'GRCh38', 'PRKN', [], []], [], [], [])
            def patient = [sample: 'S03', hpo: 'HP:0001300']
            SVRANK(SVRANK_ARRAYFIND.out.vcf.map {{ _meta, vcf -> [[id: 'S03'], vcf, patient] }}, [:])
            SVRANK_ARRAYFIND.out.versions_svrank.view()
        }}
    """)
    printed = nextflow("run", "main.nf", config="process.publishDir = 'results/samples'")
    assert f"[SVRANK_ARRAYFIND, svrank, {__version__}]" in printed
    calls, vcf, _, review, _ = (tmp_path / f"results/samples/cohort.{name}" for name in ARRAY_FILES)
    assert positive_samples(calls.read_text()) == CARRIERS
    assert sum(line[:1] != b"#" for line in gzip.decompress(vcf.read_bytes()).splitlines()) == 3
    assert "S03" in review.read_text()
    assert nextflow.results("S03") == by_svrank_run(vcf, "--sample", "S03", "--hpo", "HP:0001300")
    ranked = [row for row in nextflow.table("samples/S03.variants.tsv") if row["status"] == "ranked"]
    assert [(row["top_gene"], row["genotype"]) for row in ranked] == [("PRKN", "1/1")]


def test_the_array_module_passes_on_every_input(nextflow, svrank, tmp_path, monkeypatch):
    write_array_inputs(tmp_path, {"S03": f"{ODD}.txt", "S07": "plate/S07.txt", "S12": "S12.txt"})
    (tmp_path / "main.nf").write_text(f"""
        {ARRAYFIND}
        workflow {{
            def signal = files('o*.txt') + [file('plate'), file('S12.txt')]
            SVRANK_ARRAYFIND(
                [
                    [id: 'all'], signal, file('markers.tsv'), file('kept.bim'), 'GRCh37',
                    {TYPED_REGIONS}, file('regions.bed'), [file('first.tsv'), file('second.tsv')],
                ],
                file('prkn.chain'), file('lab.safetensors'), files('{EMBEDDED}/reference/*'),
            )
        }}
    """)
    nextflow("run", "main.nf", config="process { publishDir = 'results'; ext.args = '--buffer 200000' }")
    monkeypatch.chdir(tmp_path)
    options = [f"--region={region}" for region in (*TYPED_REGIONS, "regions.bed")]
    options += ["--markers=markers.tsv", "--plink=kept.bim", "--genome=GRCh37", "--chain=prkn.chain"]
    options += ["--decisions=first.tsv", "--decisions=second.tsv", "--model=lab.safetensors"]
    svrank("array", "find", f"{ODD}.txt", "plate", "S12.txt", *options, "--buffer=200000", "-o", "direct")
    for name in ARRAY_FILES:
        assert Path(f"results/all.{name}").read_bytes() == Path("direct", name).read_bytes(), name
    decided = [(row["sample"], row["decision"]) for row in nextflow.table("all.calls.tsv") if row["decision"]]
    assert decided == [("S07", "no"), ("S12", "yes")]


def test_a_region_stays_text_and_the_array_stub_makes_every_file(nextflow, tmp_path):
    (bed := tmp_path / "regions.bed").write_text("chr6\t162200000\t162600000\n")
    (tmp_path / "typed").write_text(typed := f"{bed}\n{ODD_WORDS}")
    (tmp_path / "main.nf").write_text(f"""
        {ARRAYFIND}
        workflow {{
            def cohort = [[id: 'test'], file('{ARRAY}'), [], [], [], file('typed').text, [], []]
            SVRANK_ARRAYFIND(cohort, [], [], [])
        }}
    """)
    assert "Error: regions.txt line 1: region " in nextflow("run", "main.nf", status=1)
    assert [path.read_bytes() for path in tmp_path.glob("work/*/*/regions.txt")] == [typed.encode()]
    nextflow("run", "main.nf", "-stub", config="process.publishDir = 'results'")
    assert {path.name for path in tmp_path.glob("results/*")} == {f"test.{name}" for name in ARRAY_FILES}


def test_the_gathered_shards_equal_one_run_of_outliers(nextflow, svrank, tmp_path, monkeypatch):
    """Two cohorts at once, with every input. Also what the modules' nf-test files assert."""
    vcfs, raw = ["own/people.vcf", "a/people.vcf", "b/people.vcf"], [f"own/{ODD}.txt", "a/other.txt"]
    write_outlier_inputs(tmp_path, vcfs[0], vcfs[1:], raw)
    (tmp_path / "main.nf").write_text(f"""
        {OUTLIERS}
        workflow {{
            SVRANK_OUTLIERSPREPARE(
                [[id: 'all'], file('{INPUTS["consequences"]}'), 'GRCh38'], {OUTLIER_SOURCES},
                [file('{INPUTS["domain_terms"]}'), file('more_terms.tsv')], file('more.obo'),
                files('{EMBEDDED}/reference/*'),
            )
            def cohorts = channel.of(
                [[id: 'example'], file('{GENOMES}'), []],
                [[id: 'divided'], files('own/*').sort(), files('[ab]/*').sort()],
            )
            SVRANK_OUTLIERS(cohorts.combine(SVRANK_OUTLIERSPREPARE.out.profiles.map {{ _meta, p -> p }}), 3)
            SVRANK_OUTLIERS.out.outliers.view()
            channel.topic('versions').view()
        }}
    """)
    settings = "--sequenced background --threshold 0.03"
    config = (
        f"process {{ publishDir = 'results'; withName: SVRANK_OUTLIERSSCORE {{ ext.args = '{settings}' }} }}"
    )
    printed = nextflow("run", "main.nf", config=config)
    assert set(re.findall(rf"OUTLIERS(\w+), svrank, {__version__}]", printed)) == {
        "PREPARE",
        "SCORE",
        "GATHER",
    }
    assert re.search(r"\[\[id:divided\], \S+/divided.outliers.tsv\]", printed)

    monkeypatch.chdir(tmp_path)
    more = ["--domain-terms=more_terms.tsv", "--ontology=more.obo", "--genome=GRCh38"]
    svrank(*prepare_arguments("profiles.parquet"), *more)
    assert Path("results/all.profiles.parquet").read_bytes() == Path("profiles.parquet").read_bytes()
    cohorts = {"example": [GENOMES], "divided": [raw[0], vcfs[0], "--background", raw[1], *vcfs[1:]]}
    for name, genomes in cohorts.items():
        svrank("outliers", "score", *genomes, "--profiles=profiles.parquet", *settings.split(), "-o", name)
        for table in ("outliers.tsv", "hpo.tsv"):
            assert Path(f"results/{name}.{table}").read_bytes() == Path(name, table).read_bytes()
        scores = [f"results/{name}.outlier_scores.parquet", f"{name}/scores.parquet"]
        gathered, whole = (pl.read_parquet(path).sort("term", "sample") for path in scores)
        assert gathered.equals(whole)
    assert b'"shard": [2, 3]' in Path("results/example.2.shard.parquet").read_bytes()
    for name, carrier in {"example": CARRIER, "divided": ODD}.items():
        found = {(row["sample"], row["term"]): row["name"] for row in nextflow.table(f"{name}.outliers.tsv")}
        assert (found[carrier, TERM], found[carrier, NAMED_TERM]) == ("Ectopia lentis", TERM_NAME)


def test_the_outliers_stubs_make_every_file_and_shards_are_counted_from_one(nextflow, tmp_path):
    """As in docs/guides/run-in-nextflow.md."""
    (tmp_path / "main.nf").write_text(f"""
        {OUTLIERS}
        workflow {{
            def variants = [[id: 'test'], file('{INPUTS["consequences"]}'), []]
            SVRANK_OUTLIERSPREPARE(variants, {OUTLIER_SOURCES}, file('{INPUTS["domain_terms"]}'), [], [])
            def profiles = SVRANK_OUTLIERSPREPARE.out.profiles
            SVRANK_OUTLIERS(profiles.map {{ meta, p -> [meta, file('{GENOMES}'), [], p] }}, params.shards)
        }}
    """)
    nextflow("run", "main.nf", "-stub", "--shards", 1, config="process.publishDir = 'results'")
    names = ("profiles.parquet", "1.shard.parquet", "outliers.tsv", "hpo.tsv", "outlier_scores.parquet")
    assert {path.name for path in tmp_path.glob("results/*")} == {f"test.{name}" for name in names}
    assert "shards must be a whole number" in nextflow("run", "main.nf", "-stub", "--shards", 0, status=1)


def test_the_cohort_table_has_every_sample(cohort):
    rows = [(row["sample"], row["status"], row["top_gene"], row["sex"]) for row in cohort.table("cohort.tsv")]
    assert rows == [
        ("bed", "ranked", "FBN1", "female"),
        ("family", "ranked", "FBN1", "male"),
        ("lirical", "ranked", "MECP2", "male"),
        ("listed", "ranked", "FBN1", ""),
        ("mother", "nothing to rank", "", "female"),
        ("no_svs", "nothing to rank", "", ""),
        ("odd", "ranked", "FBN1", "male"),
        ("packet", "ranked", "MECP2", "male"),
        ("tables", "ranked", "SRCAP", "female"),
        ("words", "ranked", "FBN1", "male"),
    ]
    assert [row["sample"] for row in cohort.table("candidates.tsv")].count("listed") == 10


def test_multiqc_reads_the_table_and_the_versions(cohort, tmp_path):
    command = ["multiqc", "--no-version-check", "--no-ai", "--strict", "-o", tmp_path, "results/multiqc"]
    subprocess.run(command, cwd=cohort.folder, check=True)
    table = pl.read_csv(tmp_path / "multiqc_data" / "multiqc_svrank_table.txt", separator="\t")
    assert (table.height, table.filter(Sample="listed")["top_gene"].item()) == (len(COHORT), "FBN1")
    versions = (tmp_path / "multiqc_data" / "multiqc_software_versions.txt").read_text()
    assert re.findall(rf"SVRANK_(\w+)\t{__version__}", versions) == sorted(
        map(str.upper, [*STAGES, "smallvariants"])
    )


def test_what_the_nf_test_files_assert(cohort):
    names = ("segments", "features", "scores", "weighted")
    for stage, name in zip(STAGES[:-1], names, strict=True):
        written = Path(cohort.task_of(stage, "listed")["workdir"], f"listed.{name}.parquet")
        assert f'"stage": "{stage}"'.encode() in written.read_bytes()
    results = cohort.results("listed")
    assert results["genes.tsv"].splitlines()[1].split(b"\t")[2] == b"FBN1"
    assert b"FBN1" in results["report.html"]
    records = [line for line in gzip.decompress(results["ranked.vcf.gz"]).splitlines() if line[:1] != b"#"]
    assert len(records) == json.loads(results["summary.json"])["records_in"] == 501


def test_new_terms_rerun_only_the_last_two_stages(nextflow, by_svrank_run, tmp_path):
    def rank_with(typed, in_file, words):
        if not (terms := tmp_path / "terms.txt").exists() or terms.read_text() != in_file:
            terms.write_text(in_file)
        rows = [("typed", EXAMPLE, typed), ("file", EXAMPLE, terms), ("same", EXAMPLE, MARFAN)]
        rows.append(("words", EXAMPLE, *[""] * 5, words))
        nextflow.run(
            "--input", write_sheet(tmp_path / "sheet.csv", *rows), *NO_BATCHES, "-resume", parser="v1"
        )
        return {task for task in nextflow.tasks("COMPLETED") if task.startswith("SVRANK_")}

    assert len(rank_with(MARFAN, MARFAN, "deaf")) == 20
    first = nextflow.results("typed")
    assert rank_with(SEIZURE, SEIZURE, "blind") == {
        f"SVRANK_{stage} ({sample})"
        for stage in ("PHENOWEIGHT", "RANK")
        for sample in ("typed", "file", "words")
    }
    assert nextflow.results("typed") == nextflow.results("file") == by_svrank_run(EXAMPLE, "--hpo", SEIZURE)
    # Back to the first terms: nothing runs, and yet the published files must change.
    assert rank_with(MARFAN, SEIZURE, "blind") == set()
    assert nextflow.results("typed") == first != nextflow.results("file")


def test_resume_follows_every_other_change(nextflow, by_svrank_run, tmp_path):
    """Also that the shared files reach their stages."""
    release, chain = write_hpo_release(tmp_path / "hpo"), tmp_path / "unused.chain"
    chain.touch()
    (domains := tmp_path / "domains.bed").write_text("chr15\t48000000\t49000000\n")
    files = {"hpo_release": release, "reference": EMBEDDED / "reference", "chain": chain, "domains": domains}
    files["model"] = EMBEDDED / "model.safetensors"

    def assert_ranks(calls, *options):
        sheet = write_sheet(tmp_path / "sheet.csv", ("P1", calls, "HP:0000003", "", "", "GRCh38"))
        given = [f"--{name}={path}" for name, path in files.items()]
        nextflow.run("--input", sheet, "-resume", *given, *options)
        direct = [word.replace("--hpo_", "--hpo-").replace("--domains", "--noncoding") for word in given]
        shutil.rmtree(tmp_path / "direct", ignore_errors=True)
        assert nextflow.results("P1") == by_svrank_run(
            calls, "--hpo=HP:0000003", "--genome=GRCh38", *direct, *options
        )

    assert_ranks(EXAMPLE)
    ontology = release / "hp.obo"
    ontology.write_text(ontology.read_text().replace("2030-01-01", "2031-02-02"))
    assert_ranks(EXAMPLE)
    assert_ranks(EXAMPLE, "--alpha=0")
    (bed := tmp_path / "calls.bed").write_text("chr15\t48452561\t48463240\tDEL\n")
    assert_ranks(bed)


def test_resume_follows_an_update_of_the_reference(nextflow, by_svrank_run, tmp_path):
    sheet = write_sheet(tmp_path / "sheet.csv", ("P1", EXAMPLE, MARFAN))
    reference = tmp_path / "lab's reference"

    def repeated_stages():
        nextflow.run("--input", sheet, "--reference", reference, "-resume", parser="v1")
        assert nextflow.results("P1") == by_svrank_run(EXAMPLE, "--hpo", MARFAN, "--reference", reference)
        return [stage for stage in STAGES if nextflow.batches(stage)]

    update(reference)
    assert repeated_stages() == list(STAGES)
    first = knowledge_in(nextflow.results("P1")["summary.json"])
    assert first["updated"]
    assert repeated_stages() == []
    update(reference, newer=True)
    assert repeated_stages() == list(STAGES)
    assert knowledge_in(nextflow.results("P1")["summary.json"]) != first


@pytest.mark.parametrize("variable", ["XDG_DATA_HOME", "SVRANK_REFERENCE"])
def test_the_users_own_update_is_left_out_with_a_warning(nextflow, by_svrank_run, tmp_path, variable):
    if variable == "XDG_DATA_HOME":
        update(None, XDG_DATA_HOME=str(tmp_path / "own"))
    else:
        update(tmp_path / "own")
    variables = {"SVRANK_REFERENCE": ""} | {variable: str(tmp_path / "own")}
    printed = nextflow.run("-profile", "test", *ONE_BATCH, **variables)
    assert f"The pipeline does not use the reference in {tmp_path / 'own'}" in printed
    assert nextflow.results("no_phenotype") == by_svrank_run(EXAMPLE, "--reference", "embedded")
    assert knowledge_in(nextflow.small_results("marfan")["summary.json"])["updated"] is None


def test_an_empty_folder_does_not_pass_for_no_reference(nextflow, tmp_path):
    (tmp_path / "empty").mkdir()
    printed = nextflow.run("-profile", "test", "--reference", "empty", status=1)
    assert "reference must be the file() of a folder that is not empty" in printed


@pytest.mark.parametrize("batches", [ONE_BATCH, NO_BATCHES])
def test_a_stub_run_makes_every_file_and_survives_a_kill(nextflow, batches):
    killed_once = (
        "process { withName: SVRANK_INFER { beforeScript = { task.attempt == 1 ? 'exit 137' : '' } } }"
    )
    nextflow.run("-profile", "test", "-stub", *batches, config=killed_once)
    assert (len(nextflow.results("marfan")), len(nextflow.small_results("marfan"))) == (6, 3)
    assert nextflow.results("marfan")["variants.tsv"] == b""
    assert Path(nextflow.task_of("segment", "marfan")["workdir"], "marfan.segments.parquet").exists()
    retried = nextflow.task_of("infer", "marfan")
    assert (retried["attempt"], retried["memory"]) == ("2", "2 GB")


def test_another_pipeline_includes_the_subworkflow(nextflow, by_svrank_run, tmp_path):
    pipeline = ROOT / "examples" / "raredisease"
    (tmp_path / "terms.txt").write_text(MARFAN)
    printed = nextflow("run", pipeline, "--hpo", "terms.txt")
    ranked = Path(re.search("ranked: (.*)", printed)[1])
    assert f"report: {ranked.parent}/family1_svrank.report.html" in printed
    (ped := tmp_path / "family1.ped").write_text("family1 simulated 0 0 2 2")
    direct = by_svrank_run(EXAMPLE, "--hpo", MARFAN, "--ped", ped, "--max-af", "0.005")
    assert results_in(ranked.parent, "family1_svrank.") == direct
    images = json.loads(nextflow("inspect", pipeline, config="docker.enabled = true"))["processes"]
    assert {process["container"] for process in images} == {f"svrank.localhost/svrank:{__version__}"}


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (("last", EXAMPLE, "", "", "boy"), "line 3: sex 'boy' must be male, female or empty"),
        (("last", f"{EXAMPLE};absent.vcf"), "sample last: calls .*/absent.vcf is not an existing file"),
        (
            ("last", *cells(calls=EXAMPLE, exclude_genes=EXAMPLE_SMALL)),
            "sample last: exclude_genes is given here and by --exclude_genes",
        ),
    ],
)
def test_a_bad_sheet_stops_before_any_sample_starts(nextflow, tmp_path, row, cause):
    sheet = write_sheet(tmp_path / "sheet.csv", ("first", *cells(calls=EXAMPLE, exclude_genes=EXAMPLE)), row)
    output = nextflow.run("--input", sheet, "--exclude_genes", EXAMPLE, status=1)
    assert re.search(cause, output)
    assert "SVRANK_SEGMENT" not in output


def test_bad_parameters_are_all_named(nextflow):
    wrong = ["--max-af", "0.1", "--alpha", "11", "--genome", "hg18", "--keep_failed", "no", "--chain"]
    wrong += ["--prior", "1"]
    (nextflow.folder / "params.json").write_text('{"keepAbsent": true}')
    output = nextflow.run("-params-file", "params.json", *wrong, status=1)
    assert "keepAbsent is spelt keep_absent" in output
    named = ["--max-af is not", "--input is required", "--alpha cannot", "--genome cannot", "--prior cannot"]
    assert [
        cause for cause in [*named, "--keep_failed cannot", "--chain cannot"] if cause not in output
    ] == []
    assert "--max_af " in nextflow.run("--help")


def test_a_failed_sample_is_never_passed_over(nextflow, tmp_path):
    (broken := tmp_path / "broken.vcf").write_text("")
    sheet = write_sheet(tmp_path / "sheet.csv", ("broken", broken), ("sound", EXAMPLE, MARFAN))
    assert "broken.vcf: the file is empty" in nextflow.run("--input", sheet, *ONE_BATCH, status=1)
    assert nextflow.tasks("FAILED")["SVRANK_SEGMENT (broken)"]["attempt"] == "1"
    nextflow.run("--input", sheet, *ONE_BATCH, "--keep_going", "-resume", status=1)
    assert nextflow.batches("segment", "CACHED") == {("broken", "sound")}
    assert list(nextflow.tasks("FAILED")) == ["SVRANK_SEGMENT (broken)"]
    assert [(row["sample"], row["status"]) for row in nextflow.table("cohort.tsv")] == [
        ("broken", "failed"),
        ("sound", "ranked"),
    ]


def assert_ranks_the_test_profile(nextflow, by_svrank_run):
    direct = by_svrank_run(EXAMPLE, *EXAMPLE_PHENOTYPE, "--small-variants", EXAMPLE_SMALL)
    assert tables(nextflow.results("marfan")) == tables(direct, nearly)
    assert nextflow.table("samples/marfan.small_variants.tsv")[0]["gene"] == "FBN1"
    assert b"FBN1" in nextflow.results("marfan")["report.html"]
    assert [row["sample"] for row in nextflow.table("cohort.tsv")] == ["marfan", "no_phenotype"]


def test_the_test_profile(nextflow, by_svrank_run):
    (earlier := nextflow.folder / "results/samples/no_phenotype.small_variants.tsv").parent.mkdir(
        parents=True
    )
    earlier.touch()
    nextflow.run("-profile", "test", *NO_BATCHES, parser="v1")
    assert not earlier.exists()
    assert nextflow.results("no_phenotype") == by_svrank_run(EXAMPLE)


def test_under_podman(nextflow, by_svrank_run, cpu_image):
    nextflow.run("-profile", "test,podman", *ONE_BATCH, installed=False)
    assert_ranks_the_test_profile(nextflow, by_svrank_run)


def test_resume_follows_a_change_to_an_image_with_a_reference(nextflow, cpu_image, updated_image, tmp_path):
    sheet = write_sheet(tmp_path / "sheet.csv", ("P1", EXAMPLE, MARFAN))

    def updated(image):
        given = ["--input", sheet, "--registry", image.rpartition("/")[0]]
        nextflow.run("-profile", "podman", *given, "-resume", installed=False, parser="v1")
        return knowledge_in(nextflow.results("P1")["summary.json"])["updated"]

    assert updated(cpu_image) is None
    assert updated(updated_image)


def test_under_apptainer(nextflow, by_svrank_run, sif_folder):
    # As root, Apptainer asks for every capability, and some hosts lack one.
    unprivileged = "apptainer.runOptions = '--no-privs'"
    library = {"NXF_APPTAINER_LIBRARYDIR": str(sif_folder)}
    nextflow.run("-profile", "test,apptainer", *ONE_BATCH, installed=False, config=unprivileged, **library)
    assert_ranks_the_test_profile(nextflow, by_svrank_run)


def test_under_conda(nextflow, by_svrank_run, engines):
    cache = {"NXF_CONDA_CACHEDIR": str(engines / "conda"), "MAMBA_ROOT_PREFIX": str(engines / "mamba")}
    nextflow.run(
        "-profile", "test,conda", *ONE_BATCH, installed=False, config="conda.useMicromamba = true", **cache
    )
    assert_ranks_the_test_profile(nextflow, by_svrank_run)


def test_the_gpu_profile_changes_infer_alone(nextflow, cpu_image):
    """There may be no GPU, so infer is stopped once Nextflow has written how it would start."""
    stopped = "process { withName: SVRANK_INFER { beforeScript = 'exit 2' } }"
    nextflow.run("-profile", "test,podman,gpu", *ONE_BATCH, installed=False, config=stopped, status=1)
    name, task = nextflow.tasks("FAILED").popitem()
    start = Path(task["workdir"], ".command.run").read_text()
    assert name.startswith("SVRANK_INFER") and task["memory"] == "4 GB"
    assert re.search(rf"podman run .* --device nvidia.com/gpu=all .*{cpu_image}-cuda ", start)
    assert "--device cuda" in Path(task["workdir"], ".command.sh").read_text()
    start = nextflow.work_file(name.replace("INFER", "ANNOTATE"), ".command.run").read_text()
    assert f"{cpu_image} " in start and "nvidia.com" not in start
