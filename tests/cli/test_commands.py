import gzip
import json
import subprocess
import sys
from pathlib import Path

import polars as pl
import pysam
import pytest
from builders import EXAMPLE, MARFAN, random_records, read_tsv, record, sv, write_hpo_release, write_vcf

from svrank import __version__, policy
from svrank.events import table as events_table

OUTPUTS = ["genes.tsv", "ranked.vcf.gz", "ranked.vcf.gz.tbi", "report.html", "summary.json", "variants.tsv"]
STAGES = ["segment", "annotate", "infer", "phenoweight", "rank"]
FBN1 = sv("DEL", "chr15", 48_452_561, 48_463_240)


def contents(folder):
    return {path.name: path.read_bytes() for path in sorted(folder.iterdir())}


@pytest.fixture
def staged(svrank, tmp_path):
    """Run the first four stages, each to a file of its name."""

    def staged(calls):
        previous = calls
        for name in STAGES[:-1]:
            svrank(
                name, previous, "-o", tmp_path / name, *(["--hpo", MARFAN] if name == "phenoweight" else [])
            )
            previous = tmp_path / name
        return previous

    return staged


def test_the_example_puts_the_fbn1_deletion_first(svrank, tmp_path):
    result = svrank("run", EXAMPLE, "--hpo", MARFAN, "-o", tmp_path)
    variants = read_tsv(tmp_path / "variants.tsv")
    assert list(contents(tmp_path)) == OUTPUTS
    assert variants.select("rank", "top_gene", "start", "end", "band").row(0) == (
        1,
        "FBN1",
        48_452_562,
        48_463_240,
        "15q21.1",
    )
    assert variants.filter(status="ranked")["score"].is_sorted(descending=True)
    assert read_tsv(tmp_path / "genes.tsv").select("event", "gene", "relation").row(0) == (
        variants["event"][0],
        "FBN1",
        "exonic",
    )
    lines = result.stdout.splitlines()
    answer = json.loads((tmp_path / "summary.json").read_text())["answer"]
    assert lines[12:] == ["Rank 1 fits Marfan syndrome, which shows 2 of 2 terms.", answer]
    assert lines[2].split()[:5] == [
        "1",
        "FBN1",
        "exonic",
        "DEL",
        "chr15:48452562-48463240",
    ]


def test_without_terms_the_rank_is_by_the_calls_alone(svrank, tmp_path):
    assert "the calls alone" in svrank("run", EXAMPLE, "-o", tmp_path).stderr
    variants = read_tsv(tmp_path / "variants.tsv").filter(status="ranked")
    assert variants["score"].is_sorted(descending=True) and variants["p_sv_phen"].equals(variants["p_sv"])
    # Of the calls that the network finds pathogenic, this one is in a haploinsufficient gene.
    assert variants["top_gene", "disease"].row(0) == ("FBN1", None) and variants["score"][0] < policy.STRONG


@pytest.mark.parametrize("count", [0, 150])
def test_the_stages_give_the_same_files_as_run(svrank, staged, tmp_path, reference, monkeypatch, count):
    monkeypatch.setattr(events_table, "_SEGMENTS_PER_CHUNK", 2000)
    unscored = [sv("DEL", "chrM", start, 9000) for start in range(count)]  # these fill whole chunks
    calls = write_vcf(tmp_path / "calls.vcf", random_records(reference, count, seed=6) + unscored)
    svrank("run", calls, "--hpo", MARFAN, "-o", tmp_path / "run")
    svrank("rank", staged(calls), "--calls", calls, "-o", tmp_path / "stages")
    assert list(contents(tmp_path / "run")) == OUTPUTS
    assert contents(tmp_path / "run") == contents(tmp_path / "stages")


def test_chunks_do_not_change_the_scores(svrank, tmp_path, monkeypatch):
    svrank("run", EXAMPLE, "--hpo", MARFAN, "-o", tmp_path / "whole")
    monkeypatch.setattr(events_table, "_SEGMENTS_PER_CHUNK", 3000)
    svrank("run", EXAMPLE, "--hpo", MARFAN, "-o", tmp_path / "chunked")
    whole, chunked = (
        read_tsv(tmp_path / name / "genes.tsv").sort("event", "gene") for name in ("whole", "chunked")
    )
    assert chunked["gene_score"].to_list() == pytest.approx(whole["gene_score"].to_list(), rel=1e-4)


def test_rank_writes_only_the_files_named(svrank, staged, tmp_path):
    weighted = staged(write_vcf(tmp_path / "calls.vcf", [FBN1]))
    svrank("rank", weighted, "--variants", tmp_path / "out" / "dataset_1.dat")
    assert list(contents(tmp_path / "out")) == ["dataset_1.dat"]
    assert "--calls" in svrank("rank", weighted, "-o", tmp_path / "all", status=2).stderr


def test_the_ranked_vcf_is_the_input_sorted_annotated_and_indexed(svrank, tmp_path):
    records = [
        record(
            "chr15",
            48_452_561,
            "<DEL>",
            "END=48463240;AF=0.123456789;ODD",
            "0/1:7",
            format="GT:XX",
            id="causal",
        ),
        record("chr2", 7_000_000, "]chr1:6000000]N", id="mate2", filter="Low;Lower"),
        record("chr1", 6_000_000, "N[chr2:7000000[", id="mate1"),
        record("chr1", 5_000_000, "G", ref="A", id="snv"),
    ]
    svrank("run", write_vcf(tmp_path / "calls.vcf", records), "--hpo", MARFAN, "-o", tmp_path / "first")
    path = tmp_path / "first" / "ranked.vcf.gz"
    with pysam.VariantFile(str(path)) as vcf:
        assert {"ODD", "AF", "SVRANK_RANK"} <= set(vcf.header.info)
        found = {line.id: dict(line.info) for line in vcf}
        assert [line.id for line in vcf.fetch("chr15", 48_460_000, 48_460_001)] == ["causal"]
    assert list(found) == ["snv", "mate1", "causal", "mate2"]
    assert (found["causal"]["SVRANK_RANK"], found["causal"]["SVRANK_GENE"]) == (1, "FBN1")
    assert found["mate1"] == found["mate2"] and found["snv"]["SVRANK_STATUS"] == "skipped"
    assert b"END=48463240;AF=0.123456789;ODD;SVRANK_" in gzip.decompress(path.read_bytes())

    svrank("run", path, "--hpo", MARFAN, "-o", tmp_path / "again")
    assert (tmp_path / "again" / "ranked.vcf.gz").read_bytes() == path.read_bytes()


def test_an_id_stays_text_in_a_spreadsheet(svrank, tmp_path):
    calls = write_vcf(
        tmp_path / "calls.vcf", [sv("DEL", "chr15", 48_452_561, 48_463_240, id='=HYPERLINK("x")')]
    )
    svrank("run", calls, "-o", tmp_path)
    for name in ("variants.tsv", "genes.tsv"):
        assert read_tsv(tmp_path / name)["id"][0] == '\'=HYPERLINK("x")'


def test_other_sources_of_phenotype(svrank, tmp_path):
    calls = write_vcf(tmp_path / "calls.vcf", [FBN1, sv("DEL", "chr17", 72_120_000, 72_127_000)])
    (tmp_path / "scores.csv").write_text("gene,score\nFBN1,0.9\nSOX9,0.1\n")
    svrank("run", calls, "--gene-scores", tmp_path / "scores.csv", "-o", tmp_path / "table")
    assert read_tsv(tmp_path / "table" / "variants.tsv")["top_gene"].to_list() == ["FBN1", "SOX9"]
    svrank(
        "run",
        calls,
        "--hpo",
        "HP:0000004",
        "--hpo-release",
        write_hpo_release(tmp_path),
        "-o",
        tmp_path / "release",
    )
    assert read_tsv(tmp_path / "release" / "variants.tsv")["top_gene"].to_list() == ["SOX9", "FBN1"]
    assert (
        json.loads((tmp_path / "release" / "summary.json").read_text())["phenotype"]["source"]
        == "HPO 2030-01-01"
    )


@pytest.mark.parametrize(
    ("records", "options", "status", "cause"),
    [
        ([FBN1, "chr1\t5"], [], 1, "calls.vcf line 5: 2 columns"),
        ([FBN1], ["--hpo", "HP:9999999"], 1, "no term is usable"),
        ([FBN1], ["--sample", "nobody"], 2, "samples: patient"),
        ([FBN1], ["--alpha", "nan"], 2, "--alpha"),
        ([FBN1], ["--noncoding", "tads"], 2, "--noncoding 'tads'"),
        ([FBN1], ["--reference", "."], 1, "not a reference"),
    ],
)
def test_a_failure_is_one_line_and_writes_nothing(svrank, tmp_path, records, options, status, cause):
    calls = write_vcf(tmp_path / "calls.vcf", records)
    terms = [] if "--hpo" in options else ["--hpo", MARFAN]
    result = svrank("run", calls, *terms, *options, "-o", tmp_path / "out", status=status)
    assert result.stderr.count("\n") == 1 and cause in result.stderr
    assert list(tmp_path.iterdir()) == [calls]


def test_a_late_failure_leaves_earlier_results_as_they_were(svrank, staged, tmp_path):
    calls = write_vcf(tmp_path / "calls.vcf", [FBN1])
    svrank("run", EXAMPLE, "-o", tmp_path / "out")
    before = contents(tmp_path / "out")
    result = svrank("rank", staged(calls), "--calls", EXAMPLE, "-o", tmp_path / "out", status=1)
    assert "not the calls that were scored" in result.stderr
    assert contents(tmp_path / "out") == before


def test_an_input_is_never_overwritten(svrank, tmp_path):
    calls = write_vcf(tmp_path / "ranked.vcf.gz", [FBN1])
    svrank("run", calls, "-o", tmp_path, status=2)
    svrank("segment", calls, "-o", calls, status=2)
    assert calls.read_text().endswith(FBN1 + "\n")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"reference": "other"}, "remake it from `svrank segment`"),
        ({"features": "other"}, "remake it with `svrank annotate`"),
        ({"stage": "segment"}, "give the output of `svrank annotate`"),
        ({"format_version": 99}, "needs a newer svrank"),
    ],
)
def test_a_stage_file_made_for_something_else_is_refused(svrank, staged, tmp_path, change, cause):
    staged(write_vcf(tmp_path / "calls.vcf", [FBN1]))
    stamp = json.loads(pl.read_parquet_metadata(tmp_path / "annotate")["svrank"]) | change
    pl.read_parquet(tmp_path / "annotate").write_parquet(
        tmp_path / "other", metadata={"svrank": json.dumps(stamp)}
    )
    assert cause in svrank("infer", tmp_path / "other", "-o", tmp_path / "out", status=1).stderr
    assert (
        "not a whole svrank stage file" in svrank("infer", EXAMPLE, "-o", tmp_path / "out", status=1).stderr
    )
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("name", ["svrank", *(f"svrank-{name}" for name in STAGES)])
def test_the_executables_are_installed(name):
    executable = Path(sys.executable).with_name(name)
    assert subprocess.check_output([executable, "--version"], text=True) == f"{__version__}\n"


def test_importing_a_stage_does_not_load_torch():
    modules = ["cli", "variants", "segment", "annotate", "infer.model_file", "phenoweight", "rank", "report"]
    imports = "".join(f"import svrank.{module}\n" for module in modules)
    assert (
        subprocess.check_output([sys.executable, "-c", f"{imports}import sys; print('torch' in sys.modules)"])
        == b"False\n"
    )
