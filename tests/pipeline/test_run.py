"""`svrank.pipeline.run` against the command that calls it."""

import math
import shutil
from dataclasses import fields
from pathlib import Path

import pytest
from builders import EXAMPLE, MARFAN, record, write_vcf
from every_command import files_in

from svrank.cli import main
from svrank.errors import UsageError
from svrank.pipeline import Settings, run


def test_the_function_writes_what_the_command_writes(svrank, tmp_path):
    svrank("run", EXAMPLE, "--hpo", MARFAN, "--max-af", "0.05", "-o", tmp_path / "command")
    ranking = run(EXAMPLE, tmp_path / "function", Settings(hpo=[MARFAN], max_af=0.05))
    assert ranking.variants["top_gene"][0] == "FBN1"
    assert files_in(tmp_path / "function") == files_in(tmp_path / "command")


def test_the_settings_are_the_options_of_the_command_with_their_defaults():
    context = main.commands["run"].make_context("run", ["calls.vcf", "-o", "out"])
    options = {name: value for name, value in context.params.items() if name not in ("calls", "output")}
    assert options == {field.name: getattr(Settings(), field.name) for field in fields(Settings)}


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"sex": "Male"}, "sex must be one of male, female"),
        ({"genome": "hg19"}, "genome must be one of GRCh38, GRCh37, CHM13"),
        ({"source": "words"}, "source must be one of"),
        ({"alpha": -1}, "alpha must be from 0 to 10"),
        ({"max_af": math.nan}, "max_af must be from 0 to 1"),
        *(({"prior": prior}, "prior must be above 0 and below 1") for prior in (0, 1, -0.1, 10, math.nan)),
        ({"af_key": "gnomad_AF"}, "af_key must be a list"),
        ({"hpo": MARFAN}, "hpo must be a list"),
        ({"hpo": [1166]}, "hpo must be of type str, and not int"),
        ({"min_size": 0}, "min_size must be at least 2"),
        ({"min_size": "50"}, "min_size must be of type int, and not str"),
        ({"alpha": None}, "alpha must be of type float, and not NoneType"),
        ({"keep_failed": "no"}, "keep_failed must be of type bool, and not str"),
        ({"ped": "missing.ped"}, "ped: missing.ped is not a file that can be read"),
        ({"frequencies": [EXAMPLE.parent]}, "frequencies: .* is not a file"),
        ({"hpo_release": EXAMPLE}, "hpo_release: .* is not a folder"),
        ({"symptoms": [Path("seizures")]}, "symptoms: seizures is not a file"),
    ],
)
def test_a_setting_that_the_command_would_refuse_is_refused(wrong, message):
    with pytest.raises(UsageError, match=message):
        Settings(**wrong)


def test_a_file_may_be_named_by_text_or_by_a_path(svrank, tmp_path):
    terms, small = tmp_path / "terms.txt", EXAMPLE.with_name("small_variants.vcf")
    terms.write_text(MARFAN)
    sites = write_vcf(tmp_path / "sites.vcf", [record("chr1", 5_000_000, "<DEL>", "SVLEN=900;AF=0.2")])
    options = "--hpo", terms, "--small-variants", small, "--frequencies", sites, "--alpha", "2"
    svrank("run", EXAMPLE, *options, "-o", tmp_path / "command")
    settings = Settings(hpo=[terms], small_variants=str(small), frequencies=[str(sites)], alpha=2)
    run(str(EXAMPLE), str(tmp_path / "function"), settings)
    assert files_in(tmp_path / "function") == files_in(tmp_path / "command")


def test_missing_calls_are_refused(tmp_path):
    with pytest.raises(UsageError, match="no such file"):
        run(tmp_path / "missing.vcf", tmp_path / "out")


def test_the_function_does_not_write_over_its_input(tmp_path):
    calls = shutil.copy(EXAMPLE, tmp_path / "variants.tsv")
    with pytest.raises(UsageError, match="already an input"):
        run(calls, tmp_path)
    assert calls.read_bytes() == EXAMPLE.read_bytes()
