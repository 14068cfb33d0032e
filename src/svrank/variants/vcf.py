"""A VCF as a header and numbered records.

Records stay text: an error can then name its line, and the ranked VCF repeats each field as it was written.
"""

import hashlib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from svrank.errors import DataError, excerpt
from svrank.files import read_lines
from svrank.variants.call import LARGEST_POSITION

CHROM, POS, ID, REF, ALT, QUAL, FILTER, INFO, FORMAT = range(9)
_FIXED_COLUMNS = ["#CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO"]


class Record(NamedTuple):
    number: int  # from 0, in file order
    line: int
    fields: list[str]

    def info(self) -> dict[str, str]:
        entries = (entry.partition("=") for entry in self.fields[INFO].split(";"))
        return {key: value for key, _, value in entries}

    def sample_values(self, column: int | None) -> dict[str, str]:
        if column is None:
            return {}
        return dict(zip(self.fields[FORMAT].split(":"), self.fields[column].split(":"), strict=False))


class Vcf:
    """Reads the header at once; iterating yields the records, once."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.meta: list[str] = []
        self.records_read = 0
        self._digest = hashlib.sha256()
        self._lines = read_lines(path)
        self.columns = self._read_header()
        self.samples = self.columns[FORMAT + 1 :]

    def _read_header(self) -> list[str]:
        for number, line in self._lines:
            if line.startswith("##"):
                self.meta.append(line)
                continue
            columns = line.rstrip().split("\t")
            if [name.upper() for name in columns[: INFO + 1]] == _FIXED_COLUMNS:
                return columns
            if line.upper().startswith("#CHROM"):
                raise DataError(
                    self.path, f"the columns must be {', '.join(_FIXED_COLUMNS)}, between tabs", number
                )
            raise DataError(self.path, f"not a VCF: no #CHROM line comes before {excerpt(line)}", number)
        raise DataError(self.path, "the header has no #CHROM line" if self.meta else "the file is empty")

    def __iter__(self) -> Iterator[Record]:
        width = len(self.columns)
        for number, line in self._lines:
            fields = line.rstrip(" ").split("\t")
            if len(fields) < width or any(fields[width:]):
                raise DataError(self.path, f"{len(fields)} columns where the header has {width}", number)
            del fields[width:]
            if not fields[CHROM] or " " in fields[CHROM]:
                raise DataError(self.path, f"CHROM {excerpt(fields[CHROM])} is not a contig name", number)
            if fields[INFO].startswith('"'):  # as a spreadsheet saves it
                fields[INFO] = fields[INFO].strip('"')
            position = fields[POS]
            if not (position.isascii() and position.isdigit() and float(position) <= LARGEST_POSITION):
                raise DataError(self.path, f"POS {excerpt(position)} is not a position", number)
            self._digest.update(line.encode())
            self.records_read += 1
            yield Record(self.records_read - 1, number, fields)

    @property
    def digest(self) -> str:
        """Of the records read so far, whatever the file's compression and line ends."""
        return self._digest.hexdigest()[:16]

    def declared(self, kind: str) -> dict[str, str]:
        """The header's ##contig, ##INFO or similar lines, by ID."""
        pattern = re.compile(rf"##{kind}=<(?:.*?,)??ID=([^,>]+)")
        return {match[1]: line for line in self.meta if (match := pattern.match(line))}

    @property
    def contig_lengths(self) -> dict[str, int]:
        lengths = {
            name: re.search(r"[<,] ?length=(\d{1,12})", line)
            for name, line in self.declared("contig").items()
        }
        return {name: int(match[1]) for name, match in lengths.items() if match}

    @property
    def version(self) -> tuple[int, ...]:
        match = re.search(r"^##fileformat=VCFv(\d)\.(\d)", "\n".join(self.meta), re.MULTILINE)
        return (int(match[1]), int(match[2])) if match else (4, 2)
