"""One structural variant, as every reader reports it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import lru_cache
from operator import attrgetter
from typing import Literal, NamedTuple

LARGEST_POSITION = 1 << 28

SvType = Literal["DEL", "DUP", "INS", "INV", "BND", "CPX", "STR", "LOH"]
# Only a relative's can be unseen: their own file has no such call, but nothing genotyped them there.
Zygosity = Literal["heterozygous", "homozygous", "hemizygous", "unknown", "absent", "unseen"]
Origin = Literal["mother", "father", "de novo"]
Sides = tuple[bool | None, bool | None]  # whether each end of a junction keeps the sequence on its left
UNKNOWN_SIDES: Sides = (None, None)

TYPE_WORDS: dict[str, SvType] = {
    **dict.fromkeys(("del", "deletion", "loss"), "DEL"),
    **dict.fromkeys(
        ("dup", "duplication", "gain", "amp", "amplification", "triplication", "tandem", "tdup"), "DUP"
    ),
    **dict.fromkeys(("ins", "insertion", "alu", "line1", "l1", "sva", "hervk", "mei"), "INS"),
    **dict.fromkeys(("inv", "inversion"), "INV"),
    **dict.fromkeys(("bnd", "tra", "ctx", "sgl", "translocation", "breakend"), "BND"),
    **dict.fromkeys(("cpx", "complex"), "CPX"),
}

_ORIGIN_WORDS: dict[Origin, str] = {"mother": "mat|mother", "father": "pat|father", "de novo": r"dn|de.?novo"}


@lru_cache(maxsize=1024)
def type_named(name: str) -> SvType | None:
    """Read the name of a type. A subtype, as in DUP:TANDEM or DEL_ALU, goes by its first word."""
    words = re.sub(r"^copy[ _]number[ _]", "", name.strip("<> ").lower())
    return TYPE_WORDS.get(re.split("[:_ ]", words)[0])


def type_among(words: str) -> SvType | None:
    """Read a type from several words, as in "mosaic loss". Words for two types make it complex."""
    types = {TYPE_WORDS[word] for word in re.split(r"[\W_]+", words.lower()) if word in TYPE_WORDS}
    return type_named(words) or ("CPX" if len(types) > 1 else next(iter(types), None))


@lru_cache(maxsize=1024)
def tandem_named(name: str) -> bool | None:
    """Whether a gain's name, as in DUP:TANDEM or "dispersed gain", puts it in tandem or elsewhere."""
    words = set(re.split(r"[\W_]+", name.lower()))
    if words & {"int", "interspersed", "dispersed", "insertional", "inv", "inverted"}:
        return False
    return True if words & {"tandem", "tdup"} else None


def origin_named(text: str) -> Origin | None:
    """Read ISCN's mat, dpat, dn and the like, or those words in full. None if it names both parents."""
    named = [origin for origin, pattern in _ORIGIN_WORDS.items() if re.search(pattern, text.lower())]
    return named[0] if len(named) == 1 else None


class Malformed(ValueError):
    """A record breaks its format, so the SV that it describes cannot be known."""


class Cause(NamedTuple):
    gene: str
    disease: str | None
    recessive: bool


class Listed(NamedTuple):
    """What the lists say of an event that the network cannot score. `listed/` makes these."""

    finding: str
    effect: float  # the chance that it causes disease; 0 for a normal allele
    causes: tuple[Cause, ...]
    repeat_copies: int | None = None
    place: tuple[str, int, int] | None = None  # on GRCh38, where the list gives it and so no lift is needed


class Quality(NamedTuple):
    """What its record says of how good a call is. `events.columns.QUALITY` describes each field."""

    record_form: str | None = None
    quality: float | None = None
    supporting_reads: float | None = None
    reference_reads: float | None = None
    ambiguous_reads: float | None = None


UNKNOWN_QUALITY = Quality()


@dataclass(slots=True)
class Call:
    """One SV, from its reader until it becomes a row of the table of events.

    Positions are on the input's build, 1-based and inclusive. An insertion or a breakend has start == end,
    and an insertion follows that base. A breakend keeps the sequence on its left or its right; None is
    unknown. A field reaches the table once `events.columns.CALLS` declares a column of its name.
    """

    chrom: str
    start: int
    end: int
    svtype: SvType | None
    length: int | None = None
    chrom2: str | None = None
    pos2: int | None = None
    keeps_left: bool | None = None
    keeps_left2: bool | None = None
    parts: list["Call"] = field(default_factory=list)  # scored in its place, if there are any
    longest_dosage: int = 0  # up to this span, a junction is read as a deletion or duplication
    cipos: tuple[int, int] | None = None
    ciend: tuple[int, int] | None = None  # for a junction, the interval around pos2
    imprecise: bool = False  # its ends are approximate, whether or not an interval says by how much
    skip_reason: str | None = None  # why it cannot be scored; a `Remark` if later steps act on that
    skip_detail: str | None = None  # shown in brackets after the reason
    notes: tuple[str, ...] = ()  # facts and doubts that do not stop the scoring
    ids: list[str] = field(default_factory=list)
    records: list[int] = field(default_factory=list)
    mate_id: str | None = None
    written_at_end: bool = False  # POS is its end, so another record may give the same SV from its start
    partner_ids: tuple[str, ...] = ()  # the breakends on the other side of its cuts
    event_id: str | None = None
    genotype: str | None = None
    zygosity: Zygosity = "unknown"
    called: bool = True  # False if the sample has a column, and nothing in it says that it carries this
    father: Zygosity | None = None  # None if the parent has no call
    mother: Zygosity | None = None
    # The other relatives' zygosities. Copies of a call share it, so it is replaced and never changed.
    relatives: Mapping[str, Zygosity | None] = field(default_factory=dict)
    traces_in: tuple[str, ...] = ()  # the relatives who may carry it in some cells, and so never lack it
    failed_filters: str | None = None
    stated_af: float | None = None
    junction_only: bool = False  # a loss or gain that a junction implies, and that no depth bears out
    copies: float | None = None  # the sample's copies there in all; a mosaic's are fractional
    mosaic: bool = False
    mosaic_note: str | None = None  # apart from the others, since it goes when a full carrier's record joins
    tandem: bool | None = None  # True if a junction shows a gain in tandem, False if it lies elsewhere
    stated_origin: Origin | None = None  # as the calls themselves state it, such as ISCN's mat, pat and dn
    # None if the record does not show which. It is both once a depth caller's call has confirmed a junction.
    found_by: Literal["junction", "depth", "both"] | None = None
    junction_note: str | None = None  # apart from the others, since it goes when depth confirms the call
    depth_is_silent: bool = False  # a depth caller that would have seen such a change calls none
    # From each end of a call by depth: the bases to the far side of its outermost coding exon, if it has one,
    # and whether it starts or ends with that exon.
    exon_reach: tuple[int | None, int | None] = (None, None)
    exon_at_ends: tuple[bool, bool] = (False, False)
    is_faint: bool = False  # so few reads show it that a relative's caller may well have missed it
    sources: tuple[str, ...] = ()  # of several files, those that hold it
    heteroplasmy: float | None = None
    listed: Listed | None = None
    quality: Quality = UNKNOWN_QUALITY
    bases: str = ""  # the first of those that are inserted or deleted, where the record gives them

    @property
    def is_carried(self) -> bool:
        return self.called and self.zygosity != "absent"

    @property
    def causes(self) -> tuple[Cause, ...]:
        return self.listed.causes if self.listed else ()

    @property
    def listed_effect(self) -> float:
        return self.listed.effect if self.listed else 0

    def zygosity_of(self, relative: str) -> Zygosity | None:
        """`relative` is "father", "mother", or another key of `Kin.relatives`."""
        parents = {"father": self.father, "mother": self.mother}
        return parents.get(relative) or self.relatives.get(relative)

    def set_zygosity_of(self, relative: str, zygosity: Zygosity | None) -> None:
        if zygosity in ("absent", "unseen") and relative in self.traces_in:
            zygosity = None
        if relative in ("father", "mother"):
            setattr(self, relative, zygosity)
        else:
            self.relatives = {**self.relatives, relative: zygosity}

    @property
    def skip_message(self) -> str | None:
        if self.skip_detail:
            return f"{self.skip_reason} ({self.skip_detail})"
        return self.skip_reason and str(self.skip_reason)

    @property
    def note(self) -> str | None:
        if not (self.notes or self.junction_note or self.mosaic_note):
            return None
        return "; ".join(filter(None, (*self.notes, self.junction_note, self.mosaic_note)))

    def add_note(self, note: str) -> None:
        if note not in self.notes:
            self.notes += (note,)

    def mark_mosaic(self, cell_share: float | None, *, possible: bool = False) -> None:
        self.mosaic = True
        what = "possibly mosaic" if possible else "mosaic"
        self.mosaic_note = f"{what}, in about {cell_share:.0%} of cells" if cell_share else what

    def set_intervals(self, cipos: tuple[int, int] | None, ciend: tuple[int, int] | None) -> None:
        """Give the confidence intervals to the call, and to each part that shares an end with it."""
        self.cipos, self.ciend = cipos, ciend
        for part in self.parts:
            if part.chrom != self.chrom:
                continue
            if abs(part.start - self.start) <= 1:
                part.cipos = cipos
            if part.svtype != "INS" and abs((part.pos2 or part.end) - self.end) <= 1:
                part.ciend = ciend

    def copy(self) -> "Call":
        """As `dataclasses.replace` with no changes, and several times as fast."""
        return Call(*_all_fields(self))

    def become(self, other: "Call") -> None:
        """Take all of another call's fields, for those who hold this one."""
        for each in fields(self):
            setattr(self, each.name, getattr(other, each.name))

    def as_breakpoints(self, note: str, keeps_left: bool | None = None) -> None:
        """Score a junction between the two ends, and not what lies between them."""
        if keeps_left is None:
            first, last, sides = self.start - 1, self.end, UNKNOWN_SIDES
        elif keeps_left:  # as a deletion joins the two bases beside it
            first, last, sides = self.start - 1, self.end + 1, (True, False)
        else:  # as a tandem duplication joins its own last base to its first
            first, last, sides = self.start, self.end, (False, True)
        self.parts = [junction_between(self.chrom, first, self.chrom, last, sides)]
        self.junction_note = note


_all_fields = attrgetter(*(each.name for each in fields(Call)))


def junction_between(
    chrom: str, pos: int, chrom2: str | None, pos2: int, sides: Sides = UNKNOWN_SIDES
) -> Call:
    return Call(chrom, pos, pos, "BND", None, chrom2, pos2, *sides)


def spanning(chrom: str, start: int, end: int, svtype: SvType | None) -> Call:
    """A call over the bases from start to end; an insertion goes after the base before them."""
    if svtype in ("INS", "BND"):
        return Call(chrom, start - 1, start - 1, svtype)
    call = Call(chrom, start, end, svtype, end - start + 1)
    if svtype == "CPX":
        call.as_breakpoints("its structure is uncertain, so only its breakpoints are scored")
    return call
