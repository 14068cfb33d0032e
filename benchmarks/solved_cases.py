"""The patients of the benchmarks of ranking: solved cases, each with its alleles on GRCh38 and its terms."""

import re
from dataclasses import dataclass
from pathlib import Path

import polars as pl
from liftover import ChainFile

from recipes.patients import read_cases
from recipes.planted_genomes import Patient
from recipes.planting import Allele


@dataclass(frozen=True, kw_only=True)
class Case(Patient):
    source: str  # published, simulated, long_range or classic
    genes: str
    pmid: str | None
    hpo: str

    @property
    def paper(self):
        """What weighs 1 in a figure. The cases whose SV spares its gene go by their locus."""
        return self.genes if self.source == "long_range" else self.pmid or self.name


def solved_cases(data: Path, split: str) -> list[Case]:
    """The classic diagnoses are in the test split, as nothing is fitted on them."""
    chain = ChainFile(str(data / "mirror/GRCh37_to_GRCh38.chain.gz"))
    tables = [read_cases(data / f"patients/{name}.tsv") for name in ("sv_cases", "more_sv_cases")]
    classic = read_cases(data / "patients/classic_diagnoses.tsv").rename({"genes": "gene"})
    classic = classic.with_columns(set=pl.lit("classic"), split=pl.lit("test"), genome=pl.lit("GRCh38"))
    rows = pl.concat([*tables, classic], how="diagonal_relaxed").filter(split=split)
    return [_case(alleles.to_dicts(), chain) for alleles in rows.partition_by("case")]


def _case(rows, chain):
    first, alleles = rows[0], [_allele(row, chain) for row in rows]
    sex = first["sex"]
    if sex is None and alleles[0].chrom == "chrX":
        sex = "male" if alleles[0].on_every_copy else "female"
    source = first["set"].removesuffix("_exons")
    return Case(
        first["case"], alleles, sex, source=source, genes=first["gene"], pmid=first["pmid"], hpo=first["hpo"]
    )


def lifted(chrom, position, build, chain, inwards=1):
    """On GRCh38. A position that does not lift moves inwards until it does."""
    if build == "GRCh38":
        return int(position)
    tried = range(int(position), int(position) + inwards * 1_000_000, inwards * 100)
    return next(at + 1 for each in tried for to, at, _ in chain[chrom][each - 1] if f"chr{to}" == chrom)


def _allele(row, chain):
    chrom, build = row["chrom"], row["genome"]
    pos, end = sorted((lifted(chrom, row["pos"], build, chain), lifted(chrom, row["end"], build, chain, -1)))
    alt = row["alt"] if row["svtype"] == "BND" else ""
    return Allele(
        chrom,
        pos,
        end,
        row["svtype"],
        length=row["length"] if row["svtype"] == "INS" else end - pos,
        on_every_copy=row["genotype"] != "0/1",
        alt=re.sub(
            r"(chr\w+):(\d+)", lambda mate: f"{mate[1]}:{lifted(mate[1], mate[2], build, chain)}", alt
        ),
        by_depth=row["called_by"] == "depth",
    )
