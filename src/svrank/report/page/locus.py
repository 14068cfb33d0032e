"""Laying out the drawings of an event's locus. Lengths are in the drawing's own units."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from svrank.genome.chromosomes import CHROMOSOMES
from svrank.genome.intervals import Floats, Ints, merge
from svrank.io.wording import figure
from svrank.reference import Reference
from svrank.reference.transcript import Transcript
from svrank.report.page.parts import Part

LEFT, WIDTH = 112, 880  # the room for the labels, and for the genome beside them
# The least score of each shade. As probabilities, scores span many orders of magnitude.
SHADES = {True: (0, 0.001, 0.01, 0.1), False: (0, 0.1, 0.5, 0.9)}
_TRACKS = {"Regulatory": "regulatory", "Enhancers": "enhancers", "TAD boundaries": "tad_boundaries"}
_NARROWEST = 20_000
_MOST_PLACES, _MOST_GENES, _GENE_LANES, _MOST_SITES, _SITE_LANES = 2, 40, 5, 24, 3
_LETTER, _ROOM_FOR_NUMBERS = 7.2, 120
_FAR_APART = 3_000_000
_ALIKE = 0.3  # the reciprocal overlap at which a population SV is drawn however small it is


class View(NamedTuple):
    """From `start` to `end` on the genome axis, on a chromosome that starts at `origin`."""

    chrom: str
    origin: int
    start: int
    end: int

    def x(self, positions: Ints) -> Floats:
        return LEFT + np.clip((positions - self.start) * WIDTH / (self.end - self.start), 0, WIDTH)

    def box(self, start: int, end: int, least: float = 1.5) -> tuple[float, float]:
        """The left edge and width of an interval, wide enough to see."""
        left, right = (
            LEFT + WIDTH * min(1, max(0, (at - self.start) / (self.end - self.start))) for at in (start, end)
        )
        width = max(right - left, least)
        return round((left + right - width) / 2, 1), round(width, 1)

    def shows(self, start: int, end: int) -> bool:
        return start < self.end and end > self.start

    def strokes(self, starts: Ints, ends: Ints) -> str:
        """A path along y = 0 that covers the intervals, with no detail finer than one unit."""
        if not len(starts):
            return ""
        left = np.floor(self.x(starts)).astype(np.int64)
        right = np.maximum(np.rint(self.x(ends)).astype(np.int64), left + 1)
        runs = zip(*(edges.tolist() for edges in merge(left, right)), strict=True)
        return "".join(f"M{start} 0H{end}" for start, end in runs)

    def ticks(self) -> list[tuple[float, str]]:
        """About seven round positions with their labels, a step of 1, 2 or 5 times a power of ten apart."""
        rough = (self.end - self.start) / 7
        power = 10 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
        first = math.ceil((self.start - self.origin) / step) * step
        positions = range(first, self.end - self.origin, step)
        marks = ((self.box(self.origin + at, self.origin + at, 0)[0], at) for at in positions)
        return [(x, f"{at:,}") for x, at in marks if LEFT + 30 < x < LEFT + WIDTH - 30]


class Lanes:
    """Rows in which things are put so that none overlaps another."""

    def __init__(self, count: int) -> None:
        self._taken: list[list[tuple[float, float]]] = [[] for _ in range(count)]

    def place(self, left: float, right: float) -> int | None:
        """Take the room in the first lane that has it, and return that lane; None if none has."""
        for lane, taken in enumerate(self._taken):
            if all(right + 4 < low or left - 4 > high for low, high in taken):
                taken.append((left, right))
                return lane
        return None


class DrawnGene(NamedTuple):
    label: str
    top: bool
    score: str
    shade: int  # from 1 up, by its score; 0 if it has none
    place: tuple[int, float, float, float]  # its lane, left edge and width, and the centre of its label
    numbers: list[tuple[float, int]]  # where each exon's number goes
    exons: str  # this and `coding` are SVG paths
    coding: str


class DrawnSite(NamedTuple):
    """A population SV."""

    svtype: str
    length: int
    af: float
    place: tuple[int, float, float]  # its lane, left edge and width


class Drawing(NamedTuple):
    """All that locus.svg needs."""

    view: View
    parts: list[tuple[Part, float, float]]  # each with its left edge and width
    tracks: dict[str, str]  # an SVG path for each label
    genes: list[DrawnGene]
    gene_lanes: int
    other_genes: str  # one SVG path for those that find no room
    sites: list[DrawnSite]


class Loci:
    """Lays out the drawings of any event's surroundings."""

    def __init__(
        self, reference: Reference, unnamed: Collection[str] = (), *, as_probabilities: bool
    ) -> None:
        """The `unnamed` genes are drawn without their names."""
        self._unnamed = set(reference.genes.symbols.is_in(unnamed).arg_true()) if unnamed else set()
        self._reference, self._shades = reference, SHADES[as_probabilities]
        sites = reference.population
        self._sites = [sites[name].to_physical().to_numpy() for name in ("chrom", "start", "end", "af")]

    def drawings(self, parts: Sequence[Part], scores: Mapping[int, float], top: Transcript) -> list[Drawing]:
        """Each place that the event reaches, the top gene's first, and a close view of the exons there."""
        nearest_first = sorted(parts, key=lambda part: part.gap_to(top.start, top.end))
        views: list[View] = []
        for part in nearest_first:
            if len(views) < _MOST_PLACES and not any(view.shows(part.start, part.end) for view in views):
                near = [other for other in parts if other.gap_to(part.start, part.end) < _FAR_APART]
                spans = [(other.start, other.end) for other in near]
                if not views:
                    spans.append((top.start, top.end))
                views.append(self._view(part, spans, _NARROWEST))
        close = self._close_view(nearest_first[0], top)
        if close and 3 * (close.end - close.start) < views[0].end - views[0].start:
            views.insert(1, close)
        return [self._drawing(view, parts, scores, top.gene) for view in views]

    def _view(self, part: Part, spans: Iterable[tuple[int, int]], narrowest: int) -> View:
        starts, ends = zip(*spans, strict=True)
        low, high = min(starts), max(ends)
        margin = max((high - low) // 10, (narrowest - (high - low)) // 2)
        last = part.origin + self._reference.genome.lengths[part.chrom]
        return View(part.chrom, part.origin, max(part.origin, low - margin), min(last, high + margin))

    def _close_view(self, part: Part, top: Transcript) -> View | None:
        """The part of the gene that is hit, out to the next exon on each side."""
        if part.gap_to(top.start, top.end) or (part.start <= top.start and part.end >= top.end):
            return None
        before = [exon.start for exon in top.exons if exon.end <= part.start][-1:] or [top.start]
        after = [exon.end for exon in top.exons if exon.start >= part.end][:1] or [top.end]
        return self._view(part, [(before[0], after[0])], 200)

    def _drawing(self, view: View, parts: Sequence[Part], scores: Mapping[int, float], top: int) -> Drawing:
        genes, bounds = self._reference.genes, (np.array([view.start]), np.array([view.end]))
        tracks = {}
        for label, name in _TRACKS.items():
            track = self._reference.track(name)
            rows = slice(*(int(bound[0]) for bound in track.span(*bounds)))
            tracks[label] = view.strokes(track.starts[rows], track.ends[rows])
        shown = [part for part in parts if view.shows(part.start, part.end)]
        in_view = genes.index.overlapping(*bounds)[1].tolist()
        drawn = self._genes(view, in_view, scores, top, shown)
        rest = np.array([row for row in in_view if row not in drawn], np.int64)
        return Drawing(
            view,
            parts=[(part, *view.box(part.start, part.end, 2)) for part in shown],
            tracks=tracks,
            genes=list(drawn.values()),
            gene_lanes=1 + max((gene.place[0] for gene in drawn.values()), default=0),
            other_genes=view.strokes(genes.starts[rest], genes.ends[rest]),
            sites=self._population(view, shown),
        )

    def _genes(
        self, view: View, rows: list[int], scores: Mapping[int, float], top: int, parts: Sequence[Part]
    ) -> dict[int, DrawnGene]:
        """As many of the genes as have room for their names and exons, by row, the best first."""
        genes, lanes, drawn = self._reference.genes, Lanes(_GENE_LANES), {}
        named = [row for row in rows if row in scores or len(rows) <= _MOST_GENES]
        named = [row for row in named if row not in self._unnamed]
        for row in sorted(named, key=lambda row: (row != top, -scores.get(row, -1)))[:_MOST_GENES]:
            start, end = int(genes.transcript_starts[row]), int(genes.transcript_ends[row])
            if not view.shows(start, end):
                continue
            left, width = view.box(start, end)
            label = f"{genes.symbols[row]} →" if genes.forward[row] else f"← {genes.symbols[row]}"
            # The label is centred on the gene, unless it would then stick out of the drawing.
            half = _LETTER * len(label) / 2
            centre = round(min(max(left + width / 2, LEFT + half), LEFT + WIDTH - half), 1)
            lane = lanes.place(min(left, centre - half), max(left + width, centre + half))
            if lane is None:
                continue
            transcript, place = Transcript.of(row, genes), (lane, left, width, centre)
            shade = sum(scores[row] >= least for least in self._shades) if row in scores else 0
            numbers = _numbers(view, transcript, parts) if row == top and width > _ROOM_FOR_NUMBERS else []
            score = figure(scores.get(row))
            drawn[row] = DrawnGene(label, row == top, score, shade, place, numbers, *_exons(view, transcript))
        return drawn

    def _population(self, view: View, parts: Sequence[Part]) -> list[DrawnSite]:
        """The sites most like the SV, and then the commonest of those that are wide enough to see."""
        chroms, starts, ends, afs = self._sites
        number = chroms.dtype.type(CHROMOSOMES.index(view.chrom))
        first, stop = np.searchsorted(chroms, number), np.searchsorted(chroms, number, "right")
        in_view = (starts[first:stop] < view.end - view.origin) & (
            ends[first:stop] > view.start - view.origin
        )
        rows = first + np.flatnonzero(in_view)
        starts, ends = (np.int64(view.origin) + edge[rows] for edge in (starts, ends))
        likeness = np.zeros(len(rows))
        for part in parts:
            shared = np.minimum(ends, part.end) - np.maximum(starts, part.start)
            likeness = np.maximum(likeness, shared / np.maximum(ends - starts, part.end - part.start))
        alike = likeness > _ALIKE
        visible = alike | ((ends - starts) * WIDTH >= view.end - view.start)
        order = np.lexsort((-afs[rows], -np.where(alike, likeness, 0)))
        chosen = order[visible[order]][:_MOST_SITES]
        lanes, drawn, svtypes = Lanes(_SITE_LANES), [], self._reference.population["svtype"]
        for row, start, end in np.column_stack([rows, starts, ends])[chosen].tolist():
            left, width = view.box(start, end)
            if (lane := lanes.place(left, left + width)) is not None:
                drawn.append(DrawnSite(svtypes[row], end - start, float(afs[row]), (lane, left, width)))
        return drawn


def _exons(view: View, transcript: Transcript) -> tuple[str, str]:
    """An SVG path over the exons, and another over their coding parts."""
    exons = transcript.exons_in(view.start, view.end)
    starts = np.array([exon.start for exon in exons], np.int64)
    ends = np.array([exon.end for exon in exons], np.int64)
    cds_starts, cds_ends = np.clip([starts, ends], *(transcript.cds or (0, 0)))
    translated = cds_ends > cds_starts
    return view.strokes(starts, ends), view.strokes(cds_starts[translated], cds_ends[translated])


def _numbers(view: View, transcript: Transcript, parts: Sequence[Part]) -> list[tuple[float, int]]:
    """As many exons' numbers as have room, first those at the ends of what is hit."""
    hit = [exon for part in parts for exon in transcript.exons_in(part.start, part.end)]
    lane, numbers = Lanes(1), []
    for exon in (*hit[:1], *hit[-1:], *transcript.exons):
        if not view.shows(exon.start, exon.end):
            continue
        left, width = view.box(exon.start, exon.end, 0)
        x = round(left + width / 2, 1)
        if lane.place(x - 6, x + 6) is not None:
            numbers.append((x, exon.number))
    return numbers
