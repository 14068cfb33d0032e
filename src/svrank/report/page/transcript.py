"""A gene's canonical transcript, with its exons numbered."""

from dataclasses import dataclass
from typing import NamedTuple

from svrank.reference.genes import Genes

# RefSeq aligns a few transcripts with short gaps inside an exon, where they differ from the genome.
_SHORTEST_INTRON = 20


class Exon(NamedTuple):
    number: int
    start: int
    end: int
    gapped: bool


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
        blocks: list[tuple[int, int, bool]] = []
        for start, end in genes.exons["canonical"].of(gene):
            if blocks and start - blocks[-1][1] < _SHORTEST_INTRON:
                blocks[-1] = (blocks[-1][0], end, True)
            else:
                blocks.append((start, end, False))
        forward, name = bool(genes.forward[gene]), genes.table["transcript"][gene]
        exons = [Exon(at + 1 if forward else len(blocks) - at, *block) for at, block in enumerate(blocks)]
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

    def codon(self, *, first: bool) -> tuple[int, int]:
        """The start codon or the stop codon."""
        low, high = self.cds or (0, 0)
        return (low, low + 3) if first == self.forward else (high - 3, high)
