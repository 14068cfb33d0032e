"""Users' BED files."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import polars as pl

from svrank.defaults import BUILD
from svrank.errors import DataError
from svrank.files import read_lines
from svrank.genome import CHROMOSOME, Genome
from svrank.tables import LINES_ABOVE_HEADER, Row, split_cells, whole_number


def read_bed(path: Path) -> Iterator[Row]:
    """Yield a BED file's rows, with cells named chrom, start, end, 4, 5 and so on."""
    delimiter = None
    for number, line in read_lines(path):
        if re.match(r'[\s"]*(#|track\b|browser\b)', line):
            continue
        delimiter = delimiter or next(
            (mark for mark in "\t;,| " if _is_interval(split_cells(line, mark))), None
        )
        if delimiter is None:
            # A title or a header has no long number; a line with one is a damaged first row.
            if number > LINES_ABOVE_HEADER or re.search(r"\d{5}|\d[eE]\+", line):
                raise DataError(path, "expected chromosome, start and end, as in BED", number)
        elif any(cells := split_cells(line, delimiter)):
            yield bed_row(path, number, cells)


def bed_row(path: Path, line: int, cells: list[str]) -> Row:
    names = ["chrom", "start", "end", *map(str, range(4, len(cells) + 1))]
    return Row(path, line, dict(zip(names, cells, strict=False)))


def _is_interval(cells: list[str]) -> bool:
    named = len(cells) >= 3 and re.fullmatch(r"[\w.*:-]+", cells[0]) is not None
    return named and all(whole_number(cell) is not None for cell in cells[1:3])


def placed_intervals(
    rows: Iterable[Row], path: Path, genome: Genome, value: Callable[[Row], str | float]
) -> pl.DataFrame:
    """The chrom, start, end and value of the rows that lie on a chromosome."""
    intervals = []
    for row in rows:
        start, end = row.position("start"), row.position("end")
        if end < start:
            raise row.error("end precedes start")
        if (chrom := genome.chromosome(row.text("chrom"))) and end > start:
            if start >= genome.lengths[chrom]:
                raise row.error(f"lies past the end of {chrom}, so the file is not on {BUILD}")
            intervals.append((chrom, start, min(end, genome.lengths[chrom]), value(row)))
    if not intervals:
        raise DataError(path, "holds no interval on chromosomes 1 to 22, X or Y")
    return pl.DataFrame(intervals, ["chrom", "start", "end", "value"], orient="row").cast(
        {"chrom": CHROMOSOME}
    )
