"""Benchmark patients: a solved case's alleles added to a healthy person's calls."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import polars as pl
from liftover import ChainFile
from xopen import xopen

from svrank.events.nesting import unnested
from svrank.phenoweight import phenoweight
from svrank.pipeline import score_events
from svrank.rank.score import with_changes
from svrank.rank.stage import filtered
from svrank.rank.status import Filters
from svrank.variants import read_calls
from svrank.variants.frequencies.files import FrequencyFiles
from svrank.variants.reading import MOST_CALLS


def records_of(alleles, chain: ChainFile):
    """A case's rows as VCF records on GRCh38."""
    for number, allele in enumerate(alleles):

        def lifted(chrom, position, allele=allele):
            return (
                int(position) if allele["genome"] == "GRCh38" else chain[chrom][int(position) - 1][0][1] + 1
            )

        chrom = allele["chrom"]
        alt = re.sub(r"(chr\w+):(\d+)", lambda mate: f"{mate[1]}:{lifted(*mate.groups())}", allele["alt"])
        start, end = sorted(lifted(chrom, allele[edge]) for edge in ("pos", "end"))
        info = f"SVTYPE={allele['svtype']}" + f";END={end}" * (allele["svtype"] != "BND")
        yield f"{chrom}\t{start}\tplanted{number}\tN\t{alt}\t.\tPASS\t{info}\tGT\t{allele['genotype']}\n"


@dataclass(frozen=True)
class Calls:
    """Scored and filtered, but not yet weighed: that needs all of a patient's calls at once."""

    events: pl.DataFrame
    genes: pl.DataFrame
    hidden: pl.DataFrame  # the events that are not ranked, against which a call's quality is set too

    @staticmethod
    def of(calls, reference, model, kept=True):
        """The ranked events of a table of calls, or those of them for which `kept` holds."""
        weighted = phenoweight(score_events(calls, reference, model), reference, None)
        events = filtered(weighted, reference, Filters(), FrequencyFiles()).filter(kept)
        ranked, hidden = events.filter(status="ranked"), events.filter(pl.col("status") != "ranked")
        genes = unnested(ranked, "genes").select(
            "row", "gene_row", "gene", "relation", "p_gene", "effect", "mechanism", "holds_end", "least_fit"
        )
        return Calls(ranked.drop("genes"), with_changes(genes, ranked, reference), hidden.drop("genes"))

    def __add__(self, other):
        moved = other.genes.with_columns(pl.col("row") + self.events.height)
        renumbered = self.events.with_columns(pl.col("records") + MOST_CALLS)  # no record is in both
        hidden = pl.concat([self.hidden.with_columns(pl.col("records") + MOST_CALLS), other.hidden])
        return Calls(pl.concat([renumbered, other.events]), pl.concat([self.genes, moved]), hidden)


class Genome:
    """The genome is scored once for each sex, and a case's alleles are read under its header."""

    def __init__(self, path, sex, reference, model, scratch):
        self.name, self.sex, self.reference, self.model = (
            path.name.removesuffix(".vcf.gz"),
            sex,
            reference,
            model,
        )
        with xopen(path) as file:
            lines = list(file)
        self.header = [line for line in lines if line.startswith("#")]
        self.records, self.file = lines[len(self.header) :], Path(scratch, f"{self.name}.vcf")
        self.background = cache(lambda sex: self._scored(self._records_for(sex), sex))

    def patient(self, records, sex):
        """The planted events come first. Returns the calls, and how many were planted."""
        planted = self._scored(records, sex)
        return planted + self.background(sex), planted.events.height

    def write_patient(self, records, sex):
        return self._write(self._records_for(sex) + records)

    def _records_for(self, sex):
        differs = sex not in (None, self.sex)
        return [line for line in self.records if not (differs and line.startswith(("chrX", "chrY")))]

    def _write(self, records):
        self.file.write_text("".join(self.header + records))
        return self.file

    def _scored(self, records, sex):
        calls = read_calls(self._write(records), self.reference, sex=sex, genome="GRCh38")
        return Calls.of(calls, self.reference, self.model)


def add_genome_options(parser):
    for sex in ("female", "male"):
        parser.add_argument(f"--{sex}", type=Path, nargs="*", default=[], help="Healthy people's VCFs")


def genomes_named(arguments, reference, model, scratch):
    return [
        Genome(path, sex, reference, model, scratch)
        for sex in ("female", "male")
        for path in vars(arguments)[sex]
    ]
