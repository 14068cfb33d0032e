"""Writing a causal allele as a call set's own caller would, so that nothing in its form gives it away.

Each allele is written over a *donor*: a true call of its type, zygosity and about its size. The donor's
quality, read counts, precision and keys all stay. Only the place, the length and the sequence change.
"""

import random
import re
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl

from recipes.call_sets import CallSet
from svrank.defaults import MAX_AF
from svrank.events.nesting import unnested
from svrank.events.table import Table
from svrank.genome.chromosomes import axis_intervals
from svrank.io.words import Sex
from svrank.rank.call_signs import doubtful_places
from svrank.reference import Reference
from svrank.variants import read_calls
from svrank.variants.vcf.record import ALT, CHROM, FORMAT, ID, INFO, POS, REF

SAMPLES = FORMAT + 1
NEAREST_DONORS, FEWEST_DONORS = 20, 3
LONG = 1000  # from here Manta stops spelling an allele out, and depth begins to show it
FIRST_NUMBER = 9_000_000  # numbers the planted records, past any of a genome's own
End = tuple[str, int, bool]  # a chromosome, a position, and whether the sequence on its left is kept
_BREAKEND = re.compile(r"(N?)([\[\]])(\w+):(\d+)")


@dataclass(frozen=True)
class Allele:
    """On GRCh38, with VCF's `pos` and `end`."""

    chrom: str
    pos: int
    end: int
    svtype: str
    length: int
    on_every_copy: bool = False
    alt: str = ""  # of a translocation's junction, such as N[chr4:500[
    reciprocal: bool = False  # the translocation's other junction is called too
    by_depth: bool = False  # flanking duplications keep short reads from seeing its junction


def true_calls(events: pl.DataFrame, updated: Reference) -> pl.DataFrame:
    """The passing calls that a population's table vouches for, each with its `record`.

    Those in tandem repeats and segmental duplications are left out, since causal alleles seldom lie there.
    `events` have their frequencies from an updated reference.
    """
    places = doubtful_places(updated)
    if not (places["repeats"] and places["duplications"]):
        raise ValueError("the true calls are found with an updated reference, which has the repeats")
    tracks = places["repeats"], places["duplications"]
    parts = unnested(events, "parts")
    at_an_end = [track.count(cut - 10, cut + 10) > 0 for track in tracks for cut in axis_intervals(parts)]
    in_repeats = parts["row"].filter(np.any(at_an_end, axis=0))
    return (
        events.with_row_index("row")
        .filter(
            pl.col("credible_af") > MAX_AF,
            pl.col("failed_filters").is_null(),
            pl.col("zygosity") != "absent",
            pl.col("record_form").str.starts_with("GT"),
            pl.col("svtype").is_in(["DEL", "DUP", "INS"]),
            pl.col("length").is_not_null(),
            pl.col("records").list.len() == 1,
            ~pl.col("chrom").str.contains("[XY]"),
            ~pl.col("row").is_in(in_repeats.implode()),
        )
        .select("svtype", "length", "zygosity", record=pl.col("records").list.first())
    )


class Planter:
    def __init__(self, call_set: CallSet, data: Path, donors: pl.DataFrame) -> None:
        self.call_set, self.donors = call_set, donors
        header, self.records = call_set.lines(data)
        # The alleles are on GRCh38, whatever the call set's own build.
        self.header = [line for line in header if not line.startswith(("##contig", "##reference"))]
        self.writes_inv3 = any("ID=INV3" in line for line in header)
        self.sequences = [
            bases
            for record in donors["record"]
            if len(bases := max(self.fields_of(record)[REF : ALT + 1], key=len)) > 50
        ]

    def fields_of(self, record: int) -> list[str]:
        return self.records[record].rstrip("\n").split("\t")

    def can_call(self, allele: Allele) -> bool:
        if self.call_set.reads == "depth":
            return allele.svtype in ("DEL", "DUP") and allele.length >= LONG
        if allele.svtype == "INS":
            return (self.donors["svtype"] == "INS").sum() >= FEWEST_DONORS
        return not (allele.by_depth and self.call_set.reads == "short")

    def donor_for(self, allele: Allele, draw: random.Random) -> int:
        """Hardly any true calls are inversions or translocations, so deletions stand in for those."""
        length = allele.length if allele.svtype != "BND" else 10**6
        zygosity = pl.col("zygosity").is_in(
            ["homozygous" if allele.on_every_copy else "heterozygous", "unknown"]
        )
        like_in_size = (pl.col("length") >= LONG) == (length >= LONG)
        own_type, deletion = pl.col("svtype") == allele.svtype, pl.col("svtype") == "DEL"
        if self.call_set.reads == "depth" or allele.svtype == "INS":
            choices = [own_type & zygosity & like_in_size, own_type & zygosity, own_type]
        else:
            choices = [own_type & zygosity & like_in_size, own_type & like_in_size]
            choices.append(deletion & zygosity & like_in_size)
        pool = next(pool for pool in map(self.donors.filter, choices) if pool.height >= FEWEST_DONORS)
        distance = (pl.col("length") / length).log().abs()
        nearest: list[int] = pool.sort(distance, "record")["record"][:NEAREST_DONORS].to_list()
        return draw.choice(nearest)

    def written(self, alleles: Sequence[Allele], draw: random.Random) -> list[str]:
        """A patient's records. There are none unless the caller would see every allele."""
        if not all(map(self.can_call, alleles)):
            return []
        records = (
            fields
            for number, allele in enumerate(alleles)
            for fields in self._records(allele, FIRST_NUMBER + 10 * number, draw)
        )
        return ["\t".join(fields) + "\n" for fields in records]

    def read(
        self, patients: Iterable[tuple[list[str], Sex]], reference: Reference
    ) -> tuple[Table, np.ndarray]:
        """One table for many patients' records and sexes, and the patient of each of its events."""
        tables = []
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch, "planted.vcf")
            for records, sex in patients:
                path.write_text("".join(self.header + records))
                tables.append(
                    read_calls(path, reference, sex=sex, genome="GRCh38", sample=self.call_set.sample)
                )
        owners = np.repeat(np.arange(len(tables)), [table.events.height for table in tables])
        events = pl.concat([table.events for table in tables], rechunk=True)
        return replace(tables[0], events=events), owners

    def _records(self, allele: Allele, number: int, draw: random.Random) -> list[list[str]]:
        def donor() -> _Record:
            return _Record(self.fields_of(self.donor_for(allele, draw)), allele, number)

        first = donor()
        junctions: list[Sequence[End]]
        if allele.svtype == "BND":
            bases_first, bracket, chrom, pos = _BREAKEND.findall(allele.alt)[0]
            ends = (allele.chrom, allele.pos, bool(bases_first)), (chrom, int(pos), bracket == "]")
            junctions = [ends]
            if allele.reciprocal:
                junctions.append(
                    tuple((chrom, pos + (1 if left else -1), not left) for chrom, pos, left in ends)
                )
        elif allele.svtype == "INV" and (first.is_mantas or "CT" in first.info):
            junctions = [
                ((allele.chrom, allele.pos + shift, not shift), (allele.chrom, allele.end + shift, not shift))
                for shift in (0, 1)
            ]
            if self.writes_inv3 or "CT" in first.info:
                return [first.as_half_inversion(0), donor().as_half_inversion(1)]
        else:
            return [
                first.as_span(self._sequence(first.fields, allele.length, draw) if first.is_spelled else "")
            ]
        donors = [first, donor()]
        return [fields for at, ends in enumerate(junctions) for fields in donors[at].as_junction(ends, at)]

    def _sequence(self, donor: list[str], length: int, draw: random.Random) -> str:
        """The donor's sequence, and after it other true calls'. The genome's own bases are not to hand."""
        pieces = [max(donor[REF], donor[ALT], key=len)[1:]]
        total = len(pieces[0])
        while total < length:
            pieces.append(draw.choice(self.sequences))
            total += len(pieces[-1])
        return "".join(pieces)[:length]


class _Record:
    """A donor's fields, to be made an allele's."""

    def __init__(self, fields: list[str], allele: Allele, number: int) -> None:
        self.fields, self.allele, self.number = fields, allele, number
        self.info = dict(entry.partition("=")[::2] for entry in fields[INFO].split(";"))
        if allele.on_every_copy and fields[SAMPLES].startswith("0/1"):  # a gain, which no donor has twice
            fields[SAMPLES] = "1/1" + fields[SAMPLES][3:]
        self.is_mantas = fields[ID].startswith("Manta")
        is_bases = allele.svtype in ("DEL", "INS") and self.info["SVTYPE"] == allele.svtype
        self.is_spelled = is_bases and max(len(fields[REF]), len(fields[ALT])) > 40

    def as_span(self, sequence: str) -> list[str]:
        allele, fields = self.allele, self.fields
        ref, alt = fields[REF][0], fields[ALT]
        if self.info["SVTYPE"] not in (allele.svtype, "CNV"):
            alt = "<DUP:TANDEM>" if self.is_mantas and allele.svtype == "DUP" else f"<{allele.svtype}>"
        elif sequence and allele.svtype == "DEL":
            ref, alt = ref + sequence, alt if alt.startswith("<") else ref
        elif sequence:
            alt = ref + sequence
        elif not alt.startswith("<"):
            alt = f"<{allele.svtype}>"
        is_signed = self.info.get("SVLEN", "").startswith("-") and allele.svtype == "DEL"
        # SMRT-SV writes an insertion's END as far beyond POS as the insertion is long.
        ends_beyond = allele.svtype == "INS" and int(self.info.get("END", 0)) > int(fields[POS]) + 40
        reads = self.info.get("STRANDS", "").partition(":")[2]
        changes = {
            "SVTYPE": "CNV" if self.info["SVTYPE"] == "CNV" else allele.svtype,
            "END": allele.end + allele.length * ends_beyond,
            "SVLEN": -allele.length if is_signed else allele.length,
            "REFLEN": allele.length,
            "CHR2": allele.chrom,
            "CIGAR": f"1M{allele.length}{allele.svtype[0]}" if sequence else None,
            "CT": {"DEL": "3to5", "DUP": "5to3"}.get(allele.svtype, "NtoN"),
            "STRANDS": {"DEL": f"+-:{reads}", "DUP": f"-+:{reads}"}.get(
                allele.svtype, f"++:{reads},--:{reads}"
            ),
        }
        return self._fields(allele.chrom, allele.pos, 0, ref, alt, changes)

    def as_half_inversion(self, half: int) -> list[str]:
        """Delly and early Manta write each of an inversion's junctions as an inversion."""
        allele = self.allele
        changes = {"SVTYPE": "INV", "END": allele.end, "SVLEN": allele.length, "CHR2": allele.chrom}
        changes |= {"CT": ("3to3", "5to5")[half], "CIGAR": None}
        flag = {("INV3", "INV5")[half]: ""} if self.is_mantas else {}
        return self._fields(allele.chrom, allele.pos, half, "N", "<INV>", changes, flag)

    def as_junction(self, ends: Sequence[End], junction: int) -> list[list[str]]:
        with_mates = self.is_mantas or "STRANDS" in self.info
        records = []
        for side in range(1 + with_mates):
            (chrom, pos, left), (mate_chrom, mate_pos, mate_left) = ends[side], ends[1 - side]
            mate = "{0}{1}:{2}{0}".format("]" if mate_left else "[", mate_chrom, mate_pos)
            changes = dict.fromkeys(["SVLEN", "CIGAR", "STRANDS", "END"]) | {"SVTYPE": "BND"}
            if "CT" in self.info:
                sides = "to".join("3" if each else "5" for each in (left, mate_left))
                changes |= {"CHR2": mate_chrom, "END": mate_pos, "CT": sides}
            link = {"MATEID": self._name(2 * junction + 1 - side)} if with_mates else {}
            alt = f"N{mate}" if left else f"{mate}N"
            records.append(self._fields(chrom, pos, 2 * junction + side, "N", alt, changes, link))
        return records

    def _name(self, record: int) -> str:
        """The donor's, with its longest number changed."""
        name = self.fields[ID]
        return name.replace(
            max(re.findall(r"\d+", name), key=len, default="none"), str(self.number + record), 1
        )

    def _fields(
        self,
        chrom: str,
        pos: int,
        record: int,
        ref: str,
        alt: str,
        changes: Mapping[str, object],
        added: Mapping[str, str] | None = None,
    ) -> list[str]:
        """A key that `changes` names is changed only if the donor has it, and is dropped for None."""
        info = {key: changes.get(key, value) for key, value in self.info.items()} | dict(added or {})
        entries = (
            f"{key}={value}" if value != "" else key for key, value in info.items() if value is not None
        )
        new = {
            CHROM: chrom,
            POS: str(pos),
            ID: self._name(record),
            REF: ref,
            ALT: alt,
            INFO: ";".join(entries),
        }
        return [new.get(at, text) for at, text in enumerate(self.fields)]
