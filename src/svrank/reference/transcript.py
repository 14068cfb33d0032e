"""A gene's canonical transcript, with its exons numbered."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from svrank.reference.genes import Genes

# RefSeq aligns a few transcripts with short gaps inside an exon, where they differ from the genome.
_SHORTEST_INTRON = 20
SPLICE_SITE, CODON = 2, 3
# A spliced copy of a gene elsewhere in the genome makes callers delete its introns, to within a few bases.
INTRON_SLACK = 10


class Exon(NamedTuple):
    number: int
    start: int
    end: int
    gapped: bool


@lru_cache(maxsize=1)
def numbered_exons(genes: Genes) -> dict[str, NDArray[Any]]:
    """Every canonical exon's `gene` and the fields of `Exon`, by gene and then along the genome axis."""
    gene, starts, ends = genes.exons["canonical"].flat()
    opens = np.ones(len(gene), bool)
    opens[1:] = (gene[1:] != gene[:-1]) | (starts[1:] - ends[:-1] >= _SHORTEST_INTRON)
    first, last = np.flatnonzero(opens), np.flatnonzero(np.roll(opens, -1))
    gene = gene[first]
    counts = np.bincount(gene)
    from_right = counts.cumsum()[gene] - np.arange(len(gene))
    number = np.where(genes.forward[gene], counts[gene] + 1 - from_right, from_right)
    return {"gene": gene, "number": number, "start": starts[first], "end": ends[last], "gapped": last > first}


@dataclass(frozen=True)
class Transcript:
    """On the genome axis."""

    gene: int
    name: str
    forward: bool
    exons: list[Exon]  # in genome order
    cds: tuple[int, int] | None

    @staticmethod
    def of(gene: int, genes: Genes) -> "Transcript":
        numbered = numbered_exons(genes)
        rows = slice(*numbered["gene"].searchsorted([gene, gene + 1]))
        exons = list(map(Exon, *(numbered[field][rows].tolist() for field in Exon._fields)))
        forward, name = bool(genes.forward[gene]), genes.table["transcript"][gene]
        cds = int(genes.cds_starts[gene]), int(genes.cds_ends[gene])
        return Transcript(gene, name, forward, exons, None if name.startswith(("NR_", "XR_")) else cds)

    @property
    def start(self) -> int:
        return self.exons[0].start

    @property
    def end(self) -> int:
        return self.exons[-1].end

    def exons_in(self, start: int, end: int) -> list[Exon]:
        """Those that share a base with an interval, or that an empty one cuts."""
        return [exon for exon in self.exons if exon.start < end and exon.end > start]

    def coding_bases(self, start: int, end: int) -> int:
        low, high = self.cds or (0, 0)
        return sum(max(0, min(exon.end, end, high) - max(exon.start, start, low)) for exon in self.exons)

    def holds_codon(self, start: int, end: int, *, first: bool) -> bool:
        """Whether an interval has a base of the start or the stop codon, which an intron may split."""
        beyond = (self.start, start) if first == self.forward else (end, self.end)
        return self.coding_bases(start, end) > 0 and self.coding_bases(*beyond) < CODON

    def whole_intron(self, start: int, end: int) -> int | None:
        """The number of the intron that an interval matches from end to end."""
        for left, right in pairwise(self.exons):
            if max(abs(start - left.end), abs(end - right.start)) <= INTRON_SLACK:
                return min(left.number, right.number)
        return None
