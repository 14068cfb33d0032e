"""One structural variant, as every reader reports it."""

from dataclasses import dataclass, field
from typing import Literal

LARGEST_POSITION = 1 << 28

SvType = Literal["DEL", "DUP", "INS", "INV", "BND", "CPX"]
Zygosity = Literal["heterozygous", "homozygous", "hemizygous", "unknown", "absent"]
Sex = Literal["male", "female"]


@dataclass(slots=True)
class Call:
    """Coordinates are 1-based and inclusive. An insertion or a breakend has start == end, and an
    insertion follows that base. A breakend keeps the sequence on its left or on its right; None is unknown.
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
    parts: list["Call"] = field(default_factory=list)  # of a complex event
    skip_reason: str | None = None
    note: str | None = None  # a doubt that does not stop the scoring
    ids: list[str] = field(default_factory=list)
    records: list[int] = field(default_factory=list)
    mate_id: str | None = None
    genotype: str | None = None
    zygosity: Zygosity = "unknown"
    failed_filters: str | None = None
