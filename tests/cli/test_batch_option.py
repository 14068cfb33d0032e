"""--batch gives each patient the results of a command of their own, whatever happens to the others."""

import os
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from builders import EXAMPLE, MARFAN, sv, write_vcf
from every_command import files_in

FBN1 = ("chr15", 48_452_561, 48_463_240)
MECP2 = ("chrX", 154_000_000, 154_120_000)
ODD = 'o\'Neil & "son" #1;`id` $HOME'
BIN = Path(__file__).parents[2] / "bin"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    write_vcf(tmp_path / "calls.vcf", [sv("DEL", *FBN1)])


def started(stage, lines, *common):
    Path("batch.txt").write_text("".join(f"{line}\n" for line in lines))
    command = [sys.executable, BIN / f"svrank-{stage}", "--batch", "batch.txt", *common]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def batch(stage, lines, *common, status=0):
    process = started(stage, lines, *common)
    printed, messages = process.communicate()
    assert process.returncode == status, messages
    return printed, messages.splitlines()


def test_every_stage_gives_each_patient_the_results_of_a_single_run(svrank):
    records = [sv("DEL", *FBN1, "0/1\t0/0"), sv("DUP", *MECP2, "0/0\t0/1")]
    write_vcf(Path("joint.vcf"), records, samples=("first", ODD))
    patients = {
        "terms": (str(EXAMPLE), [], ["--hpo", MARFAN]),
        "none": ("joint.vcf", ["--sample=first"], []),
        ODD: ("joint.vcf", ["--sample", ODD, "--sex=male"], ["--symptoms", "seizures, father's blue car"]),
        "none again": ("calls.vcf", [], []),
    }
    lines = {"segment": [], "annotate": [], "infer": [], "phenoweight": [], "rank": []}
    for number, (name, (calls, reading, phenotype)) in enumerate(patients.items()):
        own, given = {"segment": reading, "phenoweight": phenotype, "rank": ["--calls", calls]}, calls
        for stage, of_stage in lines.items():
            of_stage.append(shlex.join([name, given, *own.get(stage, []), "-o", given := f"{stage}{number}"]))
    common = {"segment": ["--noncoding=tad"], "rank": ["--frequencies", "joint.vcf", "--prior", "0.3"]}
    said = {stage: batch(stage, lines[stage], *common.get(stage, [])) for stage in lines}

    for number, (calls, reading, phenotype) in enumerate(patients.values()):
        svrank("run", calls, *reading, *phenotype, *common["segment"], *common["rank"], "-o", f"run{number}")
        assert files_in(Path(f"rank{number}")) == files_in(Path(f"run{number}"))
    warned = [line.split(": ")[1] for line in said["phenoweight"][1] if "the calls alone" in line]
    assert warned == ["none", "none again"]
    assert [line[:-1] for line in said["rank"][0].splitlines() if line.endswith(":")] == list(patients)


def test_bad_patients_fail_alone_and_their_earlier_results_are_marked():
    Path("empty.vcf").touch()
    Path("empty.out").write_text("earlier")
    lines = [
        "empty empty.vcf -o empty.out",
        "# absent absent.vcf",
        "boy calls.vcf --sex boy -o boy.out",
        "sound calls.vcf --genome GRCh38 -o sound.out",
        "twice calls.vcf --genome GRCh37 -o twice.out",
        "itself empty.vcf.gz -o empty.vcf.gz",
    ]
    Path("empty.vcf.gz").write_text("calls")
    _, messages = batch("segment", lines, "--genome", "GRCh38", status=3)
    assert "Error: empty: empty.vcf: the file is empty" in messages
    assert "Error: twice: --genome has one value for this patient and another for the batch" in messages
    assert messages[-1] == "Error: 4 of 5 patients failed: empty, boy, twice, itself"
    assert sorted(path.name for path in Path().glob("*.out*")) == ["empty.out.stale", "sound.out"]
    assert (Path("empty.out.stale").read_text(), Path("empty.vcf.gz").read_text()) == ("earlier", "calls")


def test_a_failed_patients_folder_keeps_no_result_under_its_name(svrank):
    svrank("run", "calls.vcf", "-o", "out")
    Path("out/notes.txt").write_text("mine")
    earlier = files_in(Path("out"))
    batch("rank", ["P1 calls.vcf -o out"], status=1)
    assert files_in(Path("out")) == {
        name if name == "notes.txt" else f"{name}.stale": content for name, content in earlier.items()
    }


def test_a_ranking_of_small_variants_is_not_marked_as_an_earlier_one_of_svs():
    Path("out").mkdir()
    Path("out/variants.tsv").write_text("rank\tid\tgene\n")
    Path("out/report.html").write_text("small variants")
    batch("rank", ["P1 calls.vcf -o out"], status=1)
    assert set(files_in(Path("out"))) == {"variants.tsv", "report.html"}


def test_a_patients_file_cannot_replace_one_in_the_folder_of_another(svrank):
    Path("batch.txt").write_text("P1 1 -o out\nP2 2 --report out/report.html\n")
    refusal = svrank("rank", "--batch", "batch.txt", status=1).stderr
    assert "line 2: out/report.html is also a file of line 1" in refusal


@pytest.mark.parametrize("stream", ["/dev/stdin", "/dev/fd/63", "pipe"])
def test_terms_that_would_not_reach_every_patient_are_refused(svrank, stream):
    os.mkfifo("pipe")
    Path("batch.txt").write_text("P1 1 -o 1.out\nP2 2 -o 2.out\n")
    refusal = svrank("phenoweight", "--batch", "batch.txt", "--hpo", stream, status=2).stderr
    assert f"--batch cannot use the stream {stream}; give a file" in refusal


def stuck_at_a_pipe(lines):
    """A batch whose worker is copying the calls that a patient gives as `pipe`, and that worker's id."""
    os.mkfifo("pipe")
    process = started("segment", lines)
    writer = os.open("pipe", os.O_WRONLY)
    while not any(Path().glob(".svrank-*")):
        time.sleep(0.02)
    worker = int(Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text())
    return process, worker, writer


needs_proc = pytest.mark.skipif(
    not Path(f"/proc/self/task/{os.getpid()}/children").exists(), reason="needs Linux's list of children"
)


@needs_proc
@pytest.mark.parametrize(("others", "status"), [(["before", "after"], 3), ([], 137)])
def test_a_patient_who_kills_the_process_fails_alone(others, status):
    lines = [f"{name} calls.vcf -o {name}.out" for name in others]
    lines.insert(1, "huge pipe -o huge.out")
    process, worker, writer = stuck_at_a_pipe(lines)
    os.kill(worker, signal.SIGKILL)
    os.close(writer)
    assert "Error: huge: the process was ended by signal 9, as when" in process.communicate()[1]
    assert process.returncode == status
    assert {path.stem for path in Path().glob("*.out")} == set(others)
    assert not any(Path().glob(".svrank-*"))


@needs_proc
def test_a_signal_to_the_command_stops_its_worker():
    process, worker, writer = stuck_at_a_pipe(["first pipe -o first.out", "second calls.vcf -o second.out"])
    process.terminate()
    process.communicate()
    os.close(writer)
    assert process.returncode == 128 + signal.SIGTERM
    assert not Path(f"/proc/{worker}").exists()
    assert [*Path().glob(".svrank-*"), *Path().glob("*.out")] == []


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        ("P2 calls.vcf --sample o'Neil -o 2", "no closing quotation; quote the words as in a shell"),
        ("P2 calls.vcf --sexe male -o 2", "No such option"),
        ("P2 calls.vcf -o 2 --sample", "Option '--sample' requires an argument"),
        ("P1 calls.vcf -o 2", "patient 'P1' is also on line 1"),
        ("-o 2 calls.vcf", "a line needs a patient's name"),
        ("P2", "a line needs a patient's name"),
        ("P2 - -o 2", "--batch cannot use the stream -"),
        ("P2 calls.vcf --ped /dev/stdin -o 2", "--batch cannot use the stream /dev/stdin"),
        ("P2 calls.vcf -o sub/../1", "sub/../1 is also a file of line 1"),
        ("P2 typed -o calls.vcf", "calls.vcf is also a file of line 1"),
    ],
)
def test_a_bad_line_stops_the_batch_before_any_patient(svrank, second, cause):
    Path("batch.txt").write_text(f"P1 calls.vcf -o 1\r\n{second}\r\n", encoding="utf-8-sig")
    assert f"batch.txt line 2: {cause}" in svrank("segment", "--batch", "batch.txt", status=1).stderr
    assert set(files_in(Path())) == {"batch.txt", "calls.vcf"}


def test_the_command_line_is_checked_first(svrank):
    Path("batch.txt").write_text("P1 calls.vcf\nP2 calls.vcf\n")
    assert "their own output" in svrank("segment", "--batch=batch.txt", "-o", "one", status=1).stderr
    assert "No such option" in svrank("segment", "--batch=batch.txt", "--sexe", status=2).stderr
    assert "absent.txt" in svrank("segment", "--batch=absent.txt", status=1).stderr
    assert "Usage:" in svrank("segment", "--batch=batch.txt", "--help").stdout
    Path("batch.txt").write_text("# P1 calls.vcf\n")
    assert "it lists no patient" in svrank("segment", "--batch=batch.txt", status=1).stderr


def test_asking_for_help_on_a_line_fails_that_patient_in_words():
    lines = ["one calls.vcf -o one.parquet --help", "two calls.vcf -o two.parquet"]
    _, messages = batch("segment", lines, status=3)
    assert any("no place on a patient's line" in message for message in messages)
    assert not any("Traceback" in message for message in messages) and Path("two.parquet").exists()
