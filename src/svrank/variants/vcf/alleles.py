"""Turning one ALT allele of a VCF record into a call.

An ALT is a sequence of bases, a symbol such as <DEL>, or a breakend such as N[chr2:500[. Each has its own
`Allele._from_...` method. Nothing here looks at a sample.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

from svrank.errors import excerpt
from svrank.genome.sequences import trim
from svrank.io.cells import decimal_number, is_blank, whole_number
from svrank.variants.call import (
    LARGEST_POSITION,
    Call,
    Malformed,
    SvType,
    junction_between,
    spanning,
    tandem_named,
    type_named,
)
from svrank.variants.callers.dialects import LONGEST_DOSAGE_JUNCTION, Dialect, is_gcnvs
from svrank.variants.callers.strands import sides_in, weigh_strands
from svrank.variants.remarks import Remark
from svrank.variants.vcf.precision import add_precision
from svrank.variants.vcf.record import ALT, CHROM, ID, INFO, POS, REF, Record

_BASES = b"ACGTNRYSWKMBDHVacgtnryswkmbdhv"
# As in N[chr2:500[ or ]chr2:500]N: the bases before, the bracket, the mate's place, and the bases after.
_BRACKETS = re.compile(r"([A-Za-z.]*)([\[\]])(.+):(\d{1,9})\2([A-Za-z.]*)", re.ASCII)
_SINGLE_BREAKEND = re.compile(r"\.[A-Za-z]+|[A-Za-z]+\.")  # .N or N.
_PADDED_SYMBOL = re.compile(r"[A-Za-z]*(<[^<>]+>)[A-Za-z]*")  # G<INS>
_COMPLEX_PART = re.compile(r"(DEL|DUP|INV|INS)_(.+):(\d{1,9})-(\d{1,9})", re.ASCII)  # DUP_chr1:1000-2000
_COPY_NUMBER = re.compile(r"<(M?CNV|CN=?(\d{1,4}))>", re.ASCII | re.IGNORECASE)  # <CNV>, <CN0> or <CN=3>
_REPEAT = re.compile(r"<(STR\d*|VNTR|TR|CNV:TR.*)>", re.IGNORECASE)
# The INFO keys of TRGT, ExpansionHunter, HipSTR and others that genotype known repeats, and write no SVTYPE.
_REPEAT_KEYS = {"TRID", "REPID", "PERIOD", "MOTIF", "MOTIFS"}
_LOH = {"<LOH>", "<CNV:LOH>", "<CNLOH>", "<ROH>", "<AOH>", "<GAINLOH>"}
_COMPLEMENT = str.maketrans("ACGT", "TGCA")
NO_VARIANT = {"", ".", "*", "<*>", "<*:DEL>", "<X>", "<NON_REF>", "<REF>", "<CN1>"}
_LONGEST_NO_VARIANT = max(map(len, NO_VARIANT))


@dataclass(slots=True)  # not frozen, which would make each three times as slow to create
class Allele:
    chrom: str
    pos: int
    ref: str
    alt: str
    index: int  # among the record's ALT alleles, from 0
    info: Mapping[str, str]
    dialect: Dialect
    unpadded: bool = False  # POS is a symbolic allele's first base, and not the base before it

    def value(self, key: str) -> str | None:
        """An INFO value: this allele's, if each has its own."""
        if (value := self.info.get(key)) is None:
            return None
        if "," in value:
            values = _values_in(value)
            value = values[self.index if self.index < len(values) else 0]
        return None if is_blank(value) else value

    def integer(self, key: str) -> int | None:
        """Read an INFO value as a whole number, which may be written 1200.0 or 1.2e+03 if that is exact."""
        if (value := self.value(key)) is None:
            return None
        if len(value) <= 8 and value.removeprefix("-").isdecimal():  # no such number is too large
            return int(value)
        # In INFO a point is a decimal point, and never separates thousands.
        digits, _, decimals = (value[1:] if value[0] in "+-" else value).partition(".")
        if "e" in decimals.lower():
            digits, decimals = f"{digits}.{decimals}", ""
        number = None if decimals.strip("0") else whole_number(digits)
        if number is None:
            raise Malformed(f"{key} {excerpt(value)} is not an exact whole number")
        if number > LARGEST_POSITION:
            raise Malformed(f"{key} {value} is more than any chromosome's length")
        return -number if value[0] == "-" else number

    def _rough_length(self) -> int | None:
        """SVLEN where no coordinate rests on it, so that it may be rounded (1.2E+06) or a mean (312.5)."""
        text = self.value("SVLEN") or ""
        rough = None if text.lstrip("-").isdecimal() else decimal_number(text)
        return round(rough) if rough is not None and abs(rough) <= LARGEST_POSITION else self.integer("SVLEN")

    @property
    def total_copies(self) -> int | None:
        """gnomAD's <CN=n>, which counts both haplotypes."""
        match = _COPY_NUMBER.fullmatch(self.alt)
        return int(match[2]) if match and "=" in self.alt else None

    @property
    def is_symbolic(self) -> bool:
        return self.alt.startswith("<") or len(self.alt) == len(self.ref) == 1

    @property
    def is_loh(self) -> bool:
        return self.alt.startswith("<") and self.alt.upper() in _LOH

    @property
    def is_of_a_repeat(self) -> bool:
        """Whether a genotyper of repeats wrote it, however short it is."""
        if self.alt.startswith("<"):
            return _REPEAT.fullmatch(self.alt) is not None
        is_genotypers = "SVTYPE" not in self.info and "END" in self.info and self.info.keys() & _REPEAT_KEYS
        return bool(is_genotypers) and self.alt not in NO_VARIANT and _is_sequence(self.alt)

    @property
    def inserted_bases(self) -> str | None:
        """An insertion's sequence, where the record gives it."""
        return self.alt if len(self.alt) > len(self.ref) + 1 and self.alt[0] != "<" else self.info.get("SEQ")

    @property
    def deleted_bases(self) -> str | None:
        """A deletion's sequence, where the record gives it."""
        return self.ref if len(self.ref) > 2 else self.info.get("SEQ")

    @property
    def _stated_type(self) -> SvType | None:
        return type_named(self.info.get("SVTYPE", ""))

    def call(self) -> Call | None:
        """Make the allele's call; None for a small variant or no variant.

        A CNV whose direction rests on its copy number has no type until the sample's dosage is settled.
        """
        if len(self.alt) <= _LONGEST_NO_VARIANT and self.alt in NO_VARIANT:  # a long ALT is slow to hash
            if self.alt not in ("", ".") or not self._stated_type:
                return None
            call: Call | None = self._from_symbol(f"<{self._stated_type}>")
        elif _is_sequence(self.alt):
            call = self._from_sequence()
            if call and "SVTYPE" not in self.info and self.is_of_a_repeat:
                call = self._from_symbol("<TR>")
        elif self.alt.startswith("<") and self.alt.endswith(">"):
            call = self._from_symbol(self.alt.upper())
        else:
            call = self._from_breakend()
        if call:
            add_precision(call, self.info, self.index, self.dialect.version)
        return call

    def span(self) -> Call | None:
        """The bases that the record covers, with no type; None if it gives no length."""
        call = self._span(None)
        add_precision(call, self.info, self.index, self.dialect.version)
        return None if call.skip_reason else call

    def _from_breakend(self) -> Call:
        if _SINGLE_BREAKEND.fullmatch(self.alt):
            return Call(self.chrom, self.pos, self.pos, "BND", keeps_left=self.alt.endswith("."))
        match = _BRACKETS.fullmatch(self.alt)
        if not match or bool(match[1]) == bool(match[5]):
            raise Malformed(f"ALT {excerpt(self.alt)} is not a sequence, a <symbol> or a breakend")
        before, bracket, chrom2, pos2, after = match.groups()
        call = junction_between(self.chrom, self.pos, chrom2, int(pos2), (bool(before), bracket == "]"))
        call.length = len(before + after) - 1 or None  # the bases inserted at the junction
        claims_dosage = self._stated_type in ("DEL", "DUP") and self.value("SVCLAIM") != "J"
        call.longest_dosage = LARGEST_POSITION if claims_dosage else self.dialect.longest_dosage
        if "STRANDS" in self.info:
            weigh_strands(call, self.info, self.value("MATE_ID") or "", severus=self.dialect.severus)
        return call

    def _from_sequence(self) -> Call | None:
        """Tell the type from what is lost and gained, once the bases that REF and ALT share are gone."""
        ref, alt, min_size = self.ref.upper(), self.alt.upper(), self.dialect.min_size
        if len(ref) < min_size and len(alt) < min_size:
            # Some callers leave placeholder bases, and describe the SV in INFO alone.
            if self._stated_type is None:
                return None
            size = max(abs(self.integer("SVLEN") or 0), (self.integer("END") or 0) - self.pos)
            return self._from_symbol(f"<{self._stated_type}>") if size >= min_size else None
        lead, lost, gained = trim(ref, alt)
        first = self.pos + lead
        if len(lost) < min_size:
            if len(gained) < min_size:
                return None
            if (stated := self._stated_type) in ("DEL", "DUP", "INV"):
                return self._from_symbol(f"<{stated}>")
            return self._insertion(first, gained)
        span = spanning(self.chrom, first, first + len(lost) - 1, "DEL")
        if self._stated_type == "INV" or _is_reverse_complement(gained, lost):
            return replace(span, svtype="INV")
        if len(gained) < min_size:
            return span
        if abs(len(lost) - len(gained)) < min_size and _mostly_alike(lost, gained):
            return None  # several small variants written as one allele
        return replace(span, svtype="CPX", parts=[span, self._insertion(first, gained)])

    def _insertion(self, before: int, bases: str) -> Call:
        return Call(self.chrom, before - 1, before - 1, "INS", len(bases))

    def _from_symbol(self, symbol: str) -> Call:
        if _REPEAT.fullmatch(symbol) or symbol in _LOH:
            reason = Remark.HOMOZYGOSITY if symbol in _LOH else Remark.REPEAT
            end = max(self.pos, self.integer("END") or 0)
            return Call(self.chrom, self.pos, end, None, skip_reason=reason)
        svtype = self._symbol_type(symbol)
        if svtype == "INS":
            length = self._rough_length() or -1  # which callers write for a length that they do not know
            return Call(self.chrom, self.pos, self.pos, "INS", None if length == -1 else abs(length))
        leaves_the_chromosome = self.info.get("CHR2", self.chrom) != self.chrom
        if svtype == "BND" or (leaves_the_chromosome and type_named(symbol) is None):
            junction = self._symbolic_junction()
            # GATK-SV leaves a junction as <BND> when depth does not bear it out.
            junction.longest_dosage = 0 if symbol == "<BND>" else self.dialect.longest_dosage
            return junction
        call = self._span(svtype)
        if svtype == "CPX" and (parts := self._complex_parts()):
            call.parts, call.notes, call.junction_note, call.skip_reason = parts, (), None, None
            if any(part.svtype == "DUP" for part in parts):
                call.tandem = False
        elif svtype == "INV":
            call.keeps_left = sides_in(self.info)[0]  # some callers write each of its two junctions as <INV>
        elif "CUTPASTE" in self.info and svtype == "DUP":
            call.tandem = False
            call.as_breakpoints("it may be a move and not a gain, so only its breakpoints are scored")
        elif svtype in ("DEL", "DUP") and self._is_long_bare_junction(call):
            note = "a junction without depth support, so only its breakpoints are scored"
            call.as_breakpoints(note, keeps_left=svtype == "DEL")
        if svtype == "DUP" and call.tandem is None:
            self._locate_copy(call, symbol)
        return call

    def _is_long_bare_junction(self, call: Call) -> bool:
        return self.value("SVCLAIM") == "J" and (call.length or 0) > LONGEST_DOSAGE_JUNCTION

    def _locate_copy(self, gain: Call, symbol: str) -> None:
        gain.tandem = tandem_named(f"{symbol} {self.value('EVENTTYPE')} {self.info.get('SVTYPE')}")
        if gain.tandem is False:
            gain.add_note(Remark.DISPERSED)
        elif gain.tandem is None and self.value("SVCLAIM") == "D":
            gain.add_note(Remark.PLACE_UNKNOWN)

    def _symbol_type(self, symbol: str) -> SvType | None:
        """None where only the sample's copy number can say whether it is a loss or a gain."""
        copies = _COPY_NUMBER.fullmatch(symbol) or symbol.startswith("<CNV:")
        if not copies:
            hybrid = "/" in symbol or symbol == "<INVDUP>"
            return "CPX" if hybrid else type_named(symbol) or self._stated_type or "CPX"
        if haplotype := re.fullmatch(r"<CN(\d+)>", symbol):
            return "DUP" if int(haplotype[1]) else "DEL"
        subtype = type_named(symbol.partition(":")[2]) or self._stated_type
        return subtype if subtype in ("DEL", "DUP") and self.total_copies is None else None

    def _span(self, svtype: SvType | None) -> Call:
        """Find the affected bases from END and SVLEN. They follow the padding base at POS."""
        end = self.integer("END")
        if end and end < self.pos:
            return self._span_with_early_end(svtype, end)
        svlen_comes_first = self.dialect.version >= (4, 5)  # which deprecates END
        must_be_exact = svlen_comes_first or not end or end == self.pos
        length = abs((self.integer("SVLEN") if must_be_exact else self._rough_length()) or 0)
        if end and self.unpadded:
            return spanning(self.chrom, max(1, self.pos), end, svtype)
        by_end = end - self.pos if end else 0
        if not (by_end or length):
            reason = "neither END nor SVLEN gives it a length"
            return Call(self.chrom, self.pos, self.pos, svtype, skip_reason=reason)
        if not by_end or (length and svlen_comes_first):
            call = spanning(self.chrom, self.pos + 1, self.pos + length, svtype)
        else:
            # An SVLEN that counts both POS and END shows that POS is the first affected base.
            first = self.pos if length == by_end + 1 else self.pos + 1
            call = spanning(self.chrom, max(1, first), self.pos + by_end, svtype)
        if svtype != "CPX" and by_end and length and not _roughly_equal(length, by_end):
            call.add_note(Remark.LENGTHS_DISAGREE)
        return call

    def _span_with_early_end(self, svtype: SvType | None, end: int) -> Call:
        """END is either the start of an SV that is written from its end, or wrong, as after a liftover."""
        length, distance = self.integer("SVLEN") or 0, self.pos - end
        # Callers write 1 or -1, as well as nothing, for a length or an END that they do not know.
        is_its_start = abs(length) <= 1 or _roughly_equal(abs(length), distance)
        on_one_chromosome = self.info.get("CHR2", self.chrom) == self.chrom
        # POS plus a loss's negative SVLEN gives such an END too, so which side is lost cannot be told.
        if not on_one_chromosome or (is_its_start and (svtype != "INV" or end <= 1)):
            raise Malformed(f"END {end} precedes POS {self.pos}")
        if is_its_start:
            return replace(spanning(self.chrom, end + 1, self.pos, svtype), written_at_end=True)
        call = spanning(self.chrom, self.pos + 1, self.pos + abs(length), svtype)
        call.add_note(Remark.LENGTHS_DISAGREE)
        return call

    def _symbolic_junction(self) -> Call:
        """Read a <BND> or a <TRA>, whose other end each caller puts under a key of its own."""
        chrom2, end = self.info.get("CHR2"), self.integer("END")
        stated = [self.integer(key) for key in ("POS2", "END2", "CHR2_POS", "END")] if chrom2 else []
        # gnomAD v2 can merely repeat POS and END in these, and GATK-SV puts a distance in SVLEN.
        repeated = (self.pos, self.pos + 1) if end in (self.pos, self.pos + 1) else ()
        pos2 = next((value for value in stated if value is not None and value not in repeated), None)
        if pos2 is None and chrom2 == self.chrom and (distance := self.integer("SVLEN") or 0) > 1:
            pos2 = self.pos + distance
        if pos2 is None:
            return Call(self.chrom, self.pos, self.pos, "BND", keeps_left=sides_in(self.info)[0])
        return junction_between(self.chrom, self.pos, chrom2, pos2, sides_in(self.info))

    def _complex_parts(self) -> list[Call]:
        """GATK-SV's CPX_INTERVALS. An INS interval is the source of what is inserted at POS."""
        parts = []
        inserts = self.info.get("CPX_TYPE", "").startswith(("dDUP", "INS"))
        for text in filter(None, self.info.get("CPX_INTERVALS", "").strip(".").split(",")):
            match = _COMPLEX_PART.fullmatch(text)
            if not match or int(match[4]) < int(match[3]):
                raise Malformed(f"CPX_INTERVALS {excerpt(text)} is not TYPE_chromosome:start-end")
            inserts |= match[1] == "INS"
            if match[1] != "INS" and int(match[4]) > int(match[3]):
                parts.append(spanning(match[2], int(match[3]) + 1, int(match[4]), type_named(match[1])))
        if inserts:
            parts.append(Call(self.chrom, self.pos, self.pos, "INS"))
        return parts


def alleles_of(record: Record, dialect: Dialect) -> list[Allele]:
    """List a record's ALT alleles; none if it is plainly a small variant."""
    fields = record.fields
    ref, alts = fields[REF], fields[ALT]
    short = len(ref) < dialect.min_size and len(alts) < dialect.min_size
    if short and not alts.strip("ACGT") and "SVTYPE" not in fields[INFO] and "TRID" not in fields[INFO]:
        return []  # the quick way past a small variant
    chrom, pos, info = fields[CHROM], int(fields[POS]), record.info()
    unpadded = dialect.gcnv or is_gcnvs(fields[ID], fields[POS], record.format_keys)
    alleles = []
    # An insertion has thousands of bases, which are quicker to search for a comma than to split.
    for index, alt in enumerate(alts.split(",") if "," in alts else (alts,)):
        alleles.append(Allele(chrom, pos, ref, _without_padding(alt), index, info, dialect, unpadded))
    return alleles


def _without_padding(alt: str) -> str:
    """Sniffles can write G<INS>. Another name after a base is that of an inserted contig."""
    if "<" not in alt or not (match := _PADDED_SYMBOL.fullmatch(alt)) or match[1] == alt:
        return alt
    symbol = match[1]
    is_listed = symbol in NO_VARIANT or symbol in _LOH or type_named(symbol)
    return symbol if is_listed or _COPY_NUMBER.fullmatch(symbol) or _REPEAT.fullmatch(symbol) else "<INS>"


def _roughly_equal(length: int, distance: int) -> bool:
    """Callers estimate SVLEN apart from the ends, as from the reads' mean."""
    return abs(length - distance) <= max(10, distance // 10)


@lru_cache(maxsize=16)
def _values_in(text: str) -> list[str]:
    """Split once for all of a record's alleles."""
    return text.split(",")


def _is_sequence(alt: str) -> bool:
    """Deleting the bases is many times faster than matching them, and an insertion has thousands."""
    return alt.isascii() and not alt.encode().translate(None, _BASES)


def _is_reverse_complement(one: str, other: str) -> bool:
    return len(one) == len(other) and one == other.translate(_COMPLEMENT)[::-1]


def _mostly_alike(one: str, other: str) -> bool:
    """Whether over 40% of one sequence's 11-mers occur in the other."""
    words, other_words = ({text[at : at + 11] for at in range(len(text) - 10)} for text in (one, other))
    return len(words & other_words) > 0.4 * len(words)
