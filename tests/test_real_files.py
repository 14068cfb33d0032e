"""Real call sets, which the repository does not hold. SVRANK_TEST_DATA names their folder."""

import gzip
import json
import re

import pytest
from builders import MARFAN, SHARED, read_tsv, sv
from click.testing import CliRunner

from svrank.cli import main


@pytest.mark.parametrize("genome", sorted(SHARED.glob("genomes/*.vcf.gz")), ids=lambda path: path.name)
def test_the_fbn1_deletion_is_found_in_a_healthy_genome(svrank, tmp_path, genome):
    text = gzip.decompress(genome.read_bytes()).decode() + sv("DEL", "chr15", 48_452_561, 48_463_240) + "\n"
    (tmp_path / "patient.vcf").write_text(text)
    svrank("run", tmp_path / "patient.vcf", "--hpo", MARFAN, "-o", tmp_path)
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert (
        sum(summary["records"].values())
        == summary["records_in"]
        == sum(line[0] != "#" for line in text.splitlines())
    )
    assert "FBN1" in read_tsv(tmp_path / "variants.tsv").head(3).filter(start=48_452_562)["top_gene"]


@pytest.mark.parametrize("path", sorted(SHARED.glob("callers/*")), ids=lambda path: path.name)
def test_a_callers_file_adds_up_or_is_refused_in_one_line(tmp_path, path):
    chain = ["--chain", str(SHARED / "tracks" / "GRCh37_to_GRCh38.chain.gz")]
    arguments = ["run", str(path), "--hpo", MARFAN, *chain, "-o", str(tmp_path)]
    for _ in range(3):  # answer each question as a user would
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        if "give --genome" in result.stderr:
            arguments += ["--genome", "GRCh37"]
        elif asked := re.search(r"--sample \(([^,]+)", result.stderr):
            arguments += ["--sample", asked[1]]
        else:
            break
    if result.exit_code:
        assert result.stderr.count("\n") == 1 and path.name in result.stderr and not any(tmp_path.iterdir())
    else:
        summary = json.loads((tmp_path / "summary.json").read_text())
        assert sum(summary["records"].values()) == summary["records_in"]
        assert sum(summary["reasons"].values()) == summary["records_in"] - summary["records"]["ranked"]
