"""Chromosomes, their spellings and builds, and the single axis that lays them end to end."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from svrank.defaults import BUILD
from svrank.intervals import Ints

CHROMOSOMES = (*(f"chr{number}" for number in range(1, 23)), "chrX", "chrY")
CHROMOSOME = pl.Enum(CHROMOSOMES)

# Every chromosome fits in 2**28 bases, with room to spare for a window past its end.
_CHROMOSOME_BITS = 29
AXIS_LENGTH = len(CHROMOSOMES) << _CHROMOSOME_BITS

_PSEUDOAUTOSOMAL = {
    "chrX": ((10_000, 2_781_479), (155_701_382, 156_030_895)),
    "chrY": ((10_000, 2_781_479), (56_887_902, 57_217_415)),
}


def on_axis(position: str, chrom: str = "chrom") -> pl.Expr:
    """A column of chromosome positions as positions on the axis."""
    number = pl.col(chrom).cast(CHROMOSOME).to_physical().cast(pl.Int64)
    return (number * (1 << _CHROMOSOME_BITS) + pl.col(position)).alias(position)


def axis_intervals(table: pl.DataFrame) -> tuple[Ints, Ints]:
    """A table's chrom, start and end as intervals on the axis."""
    placed = table.select(on_axis("start"), on_axis("end"))
    return placed["start"].to_numpy(), placed["end"].to_numpy()


def chromosome_number(positions: Ints) -> Ints:
    return positions >> _CHROMOSOME_BITS


def chromosome_origin(positions: Ints) -> Ints:
    return chromosome_number(positions) << _CHROMOSOME_BITS


def off_axis(starts: Ints, ends: Ints) -> pl.DataFrame:
    """Axis intervals as a table of chrom, start and end."""
    origin = chromosome_origin(starts)
    return pl.DataFrame(
        {
            "chrom": pl.Series(CHROMOSOMES, dtype=CHROMOSOME).gather(chromosome_number(starts)),
            "start": (starts - origin).astype(np.int32),
            "end": (ends - origin).astype(np.int32),
        }
    )


def is_sex_linked(chrom: str, start: int, end: int) -> bool:
    """Whether an interval lies on X or Y and reaches outside the pseudoautosomal regions."""
    regions = _PSEUDOAUTOSOMAL.get(chrom)
    return regions is not None and not any(low <= start and end <= high for low, high in regions)


class Genome:
    """The primary chromosomes of each known build, from a table of build, chrom, length and aliases."""

    def __init__(self, contigs: pl.DataFrame) -> None:
        self._lengths: dict[str, dict[str, int]] = {}
        self._names: dict[str, str] = {}
        for build, chrom, length, aliases in contigs.select("build", "chrom", "length", "aliases").rows():
            self._lengths.setdefault(build, {})[chrom] = length
            self._names.update({alias.lower(): chrom for alias in (chrom, *aliases)})
        self.lengths = self._lengths[BUILD]
        self.axis_starts = np.arange(len(CHROMOSOMES)) << _CHROMOSOME_BITS
        self.axis_ends = self.axis_starts + [self.lengths[chrom] for chrom in CHROMOSOMES]

    def chromosome(self, name: str) -> str | None:
        """The usual name of a chromosome however it is spelled; None for any other contig."""
        return self._names.get(name.lower())

    def builds_matching(self, contig_lengths: Mapping[str, int]) -> list[str] | None:
        """The builds that agree with these contig lengths; None if no chromosome is among them."""
        stated = [(chrom, size) for name, size in contig_lengths.items() if (chrom := self.chromosome(name))]
        if not stated:
            return None
        return [
            build
            for build, lengths in self._lengths.items()
            if all(lengths[chrom] == size for chrom, size in stated)
        ]

    def clip(self, starts: Ints, ends: Ints, anchors: Ints) -> tuple[Ints, Ints]:
        """Cut axis intervals to the chromosome that holds each one's anchor."""
        number = chromosome_number(anchors)
        return np.maximum(starts, self.axis_starts[number]), np.minimum(ends, self.axis_ends[number])
