"""What a VCF record's ALT allele means."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

from svrank.errors import excerpt
from svrank.variants.call import LARGEST_POSITION, Call, SvType

_BASES = re.compile(r"[ACGTNRYSWKMBDHV]+", re.IGNORECASE)
_BRACKETS = re.compile(r"([A-Za-z.]*)([\[\]])(.+):(\d{1,10})\2([A-Za-z.]*)", re.ASCII)
_SINGLE_BREAKEND = re.compile(r"\.[A-Za-z]+|[A-Za-z]+\.")
_WHOLE_NUMBER = re.compile(r"[-+]?\d{1,10}(\.0*)?", re.ASCII)
_COMPLEMENT = str.maketrans("ACGT", "TGCA")
_NO_VARIANT = {"", ".", "*", "<*>", "<NON_REF>", "<REF>"}
_TYPES: dict[str, SvType] = {
    **dict.fromkeys(("INS", "ALU", "LINE1", "L1", "SVA", "HERVK", "MEI"), "INS"),
    **dict.fromkeys(("BND", "TRA", "CTX", "SGL"), "BND"),
    "DEL": "DEL",
    "DUP": "DUP",
    "INV": "INV",
}
_COPY_NUMBER_WORDS = ("CNV", "MCNV")


class MalformedAllele(ValueError):
    """The record breaks the format, so the SV it describes cannot be known."""


@dataclass(frozen=True, slots=True)
class Allele:
    chrom: str
    pos: int
    ref: str
    alt: str
    index: int  # among the record's ALT alleles, from 0
    info: Mapping[str, str]

    def integer(self, key: str) -> int | None:
        values = self.info.get(key, ".").split(",")
        value = values[self.index if self.index < len(values) else 0]
        if value in (".", "", "NA"):
            return None
        if not _WHOLE_NUMBER.fullmatch(value):
            raise MalformedAllele(f"{key} {excerpt(value)} is not a whole number")
        if abs(float(value)) > LARGEST_POSITION:
            raise MalformedAllele(f"{key} {value} is more than any chromosome's length")
        return int(float(value))

    @property
    def is_copy_number(self) -> bool:
        """Whether only the sample's copy number tells loss from gain."""
        return self.alt.upper().strip("<>") in _COPY_NUMBER_WORDS and not self._stated_type()

    def _stated_type(self) -> SvType | None:
        return _type_named(self.info.get("SVTYPE", ""))

    def call(self, min_size: int, svlen_wins: bool) -> Call | None:
        """The SV that this allele describes; None for a small variant or no variant."""
        if self.alt in _NO_VARIANT:
            return None
        if _BASES.fullmatch(self.alt):
            return self._from_sequence(min_size, svlen_wins)
        if self.alt.startswith("<") and self.alt.endswith(">"):
            return self._from_symbol(self.alt[1:-1].upper(), svlen_wins)
        if match := _BRACKETS.fullmatch(self.alt):
            before, bracket, chrom2, pos2, after = match.groups()
            if bool(before) != bool(after):
                return Call(
                    self.chrom,
                    self.pos,
                    self.pos,
                    "BND",
                    None,
                    chrom2,
                    int(pos2),
                    bool(before),
                    bracket == "]",
                )
        if _SINGLE_BREAKEND.fullmatch(self.alt):
            return Call(self.chrom, self.pos, self.pos, "BND", keeps_left=self.alt.endswith("."))
        raise MalformedAllele(f"ALT {excerpt(self.alt)} is not a sequence, a <symbol> or a breakend")

    def _from_sequence(self, min_size: int, svlen_wins: bool) -> Call | None:
        ref, alt = self.ref.upper(), self.alt.upper()
        if max(len(ref), len(alt)) < min_size:
            # Some callers leave placeholder bases, and describe the SV in INFO alone.
            described = self._stated_type() and self._span(svlen_wins, insertion_length=True)
            if described and described[1] - described[0] + 1 >= min_size:
                return self._from_symbol(self.info["SVTYPE"].upper(), svlen_wins)
            return None
        lead = _shared_bases(ref, alt)
        trail = _shared_bases(ref[lead:][::-1], alt[lead:][::-1])
        lost, gained = ref[lead : len(ref) - trail], alt[lead : len(alt) - trail]
        first = self.pos + lead
        if max(len(lost), len(gained)) < min_size:
            return None
        if len(lost) < min_size and self._stated_type() == "DUP":
            return self._from_symbol("DUP", svlen_wins)
        if len(lost) < min_size:
            return Call(self.chrom, first - 1, first - 1, "INS", len(gained))
        span = Call(self.chrom, first, first + len(lost) - 1, "DEL", len(lost))
        if self._stated_type() == "INV" or gained == lost.translate(_COMPLEMENT)[::-1]:
            return replace(span, svtype="INV")
        if len(gained) < min_size:
            return span
        if abs(len(lost) - len(gained)) < min_size and _mostly_alike(lost, gained):
            return None  # several small variants written as one allele
        return replace(
            span, svtype="CPX", parts=[span, Call(self.chrom, first - 1, first - 1, "INS", len(gained))]
        )

    def _from_symbol(self, symbol: str, svlen_wins: bool) -> Call:
        svtype = _type_named(symbol)
        if symbol in _COPY_NUMBER_WORDS:
            svtype = self._stated_type()
        elif copies := re.fullmatch(r"CN(\d{1,4})", symbol):  # copies on one haplotype
            svtype = {0: _TYPES["DEL"], 1: None}.get(int(copies[1]), "DUP")
        if svtype == "INS":
            length = self.integer("SVLEN")
            return Call(
                self.chrom, self.pos, self.pos, "INS", abs(length) if length and length != -1 else None
            )
        if svtype == "BND":
            chrom2 = self.info.get("CHR2")
            keys = ("END2", "POS2", "CHR2_POS", "END") if chrom2 else ()
            pos2 = next((value for key in keys if (value := self.integer(key)) is not None), None)
            return Call(self.chrom, self.pos, self.pos, "BND", None, None if pos2 is None else chrom2, pos2)
        if (svtype or self.is_copy_number) and (self.integer("END") or self.pos) < self.pos:
            raise MalformedAllele(f"END {self.integer('END')} precedes POS {self.pos}")
        span = self._span(svlen_wins)
        call = Call(self.chrom, *(span or (self.pos, self.pos)), "CPX" if symbol == "CPX" else svtype)
        if svtype is None and not self.is_copy_number:
            call.skip_reason = f"not a type that svrank scores (ALT {excerpt(self.alt)})"
        elif span is None:
            call.skip_reason = "neither END nor SVLEN gives it a length"
        else:
            call.length = call.end - call.start + 1
        return call

    def _span(self, svlen_wins: bool, insertion_length: bool = False) -> tuple[int, int] | None:
        """The affected bases, which follow the padding base at POS."""
        end, length = self.integer("END"), abs(self.integer("SVLEN") or 0)
        if end is None or end <= self.pos or (length and (svlen_wins or insertion_length)):
            return (self.pos + 1, self.pos + length) if length else None
        unpadded = length == end - self.pos + 1
        return max(1, self.pos + (not unpadded)), end


@lru_cache(maxsize=1024)
def _type_named(name: str) -> SvType | None:
    """A subtype, as in DUP:TANDEM or DEL_ALU, falls back to its first word."""
    return _TYPES.get(re.split("[:_]", name.upper())[0])


def _mostly_alike(one: str, other: str) -> bool:
    words, other_words = ({text[at : at + 11] for at in range(len(text) - 10)} for text in (one, other))
    return len(words & other_words) > 0.4 * len(words)


def _shared_bases(one: str, other: str) -> int:
    if one.startswith(other) or other.startswith(one):
        return min(len(one), len(other))
    differing = (place for place, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing)
