"""Real call sets, which the repository does not hold. SVRANK_TEST_GENOMES names a folder of them."""

import gzip
import json
import os
from pathlib import Path

import pytest
from builders import MARFAN, read_tsv, sv

FOLDER = Path(
    os.environ.get("SVRANK_TEST_GENOMES", Path(__file__).parents[2] / "shared" / "data" / "genomes")
)


@pytest.mark.parametrize("genome", sorted(FOLDER.glob("*.vcf.gz")), ids=lambda path: path.name)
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
