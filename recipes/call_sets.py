"""The healthy genomes in which the score is fitted and tested. No person or family is in both splits."""

from dataclasses import dataclass
from pathlib import Path

from xopen import xopen

from svrank.events.table import Table
from svrank.io.words import Sex
from svrank.reference import Reference
from svrank.variants import read_calls


@dataclass(frozen=True)
class CallSet:
    person: str
    caller: str
    reads: str  # long or short, or depth for a caller that goes by the depth of short reads
    split: str
    file: str
    sex: Sex = "male"
    build: str = "GRCh38"
    sample: str | None = None

    @property
    def name(self) -> str:
        return f"{self.person}, {self.caller}"

    def read(self, data: Path, reference: Reference, *more: Path) -> Table:
        paths = [data / self.file, *more]
        return read_calls(paths, reference, sex=self.sex, genome=self.build, sample=self.sample)

    def lines(self, data: Path) -> tuple[list[str], list[str]]:
        """Its header and its records."""
        with xopen(data / self.file) as file:
            lines = list(file)
        header = [line for line in lines if line.startswith("#")]
        return header, lines[len(header) :]


def _hg002(caller: str, reads: str, file: str) -> CallSet:
    return CallSet("HG002", caller, reads, "dev", file, build="GRCh37")


DRAGEN = _hg002("DRAGEN", "short", "call_sets/HG002.dragen_sv.GRCh37.vcf.gz")
DRAGEN_CNV = _hg002("DRAGEN CNV", "depth", "callers/dragen_cnv_HG002_genome.vcf.gz")
CALL_SETS = (
    _hg002("cuteSV", "long", "call_sets/HG002.cutesv.GRCh37.vcf.gz"),
    _hg002("SVIM", "long", "call_sets/HG002.svim.GRCh37.vcf.gz"),
    CallSet("HG00514", "HGSVC", "long", "dev", "genomes/HG00514.longread.vcf.gz", "female"),
    _hg002("Manta", "short", "call_sets/HG002.manta.GRCh37.vcf.gz"),
    _hg002("Delly", "short", "call_sets/HG002.delly.GRCh37.vcf.gz"),
    DRAGEN,
    CallSet(
        "HG002", "Paragraph", "short", "dev", "call_sets/HG002_trio.paragraph.GRCh38.vcf.gz", sample="HG002"
    ),
    CallSet("HG00512", "Manta", "short", "dev", "call_sets/HG00512.manta.GRCh38.vcf.gz"),  # HG00514's father
    DRAGEN_CNV,
    CallSet("HG00733", "HGSVC", "long", "test", "genomes/HG00733.longread.vcf.gz", "female"),
    CallSet("HG00733", "SMRT-SV", "long", "test", "call_sets/HG00733.smrtsv.GRCh38.vcf.gz", "female"),
    CallSet("NA19461", "Manta", "short", "test", "genomes/NA19461.manta.vcf.gz"),
    CallSet("NA19461", "LUMPY", "short", "test", "call_sets/NA19461.lumpy.GRCh38.vcf.gz"),
    CallSet("COLO829BL", "Manta", "short", "test", "call_sets/COLO829BL.manta.GRCh38.vcf.gz"),
    CallSet("NA19461", "CNVnator", "depth", "test", "call_sets/NA19461.cnvnator.GRCh38.vcf.gz"),
)
