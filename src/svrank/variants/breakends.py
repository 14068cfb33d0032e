"""Joining the two records of a junction into one call."""

from collections import defaultdict
from collections.abc import Iterable

from svrank.genome import Genome
from svrank.variants.call import Call

# Beyond this, one junction is too little evidence that everything between its ends is lost or gained.
LONGEST_DOSAGE_JUNCTION = 1_000_000

_End = tuple[str, int, int]


def join_mates(breakends: Iterable[Call], genome: Genome) -> list[Call]:
    """One call per junction. Mates are known by their coordinates or by naming each other."""
    by_place: dict[tuple[_End, ...], list[Call]] = defaultdict(list)
    ordered = sorted(breakends, key=lambda call: (_ends(call, genome), call.ids))
    places_by_name: dict[tuple[str, str], tuple[_End, ...]] = {}
    for call in ordered:
        place = tuple(sorted(_ends(call, genome)))
        if call.ids and call.mate_id:
            # Microhomology lets mates state slightly different positions for one junction.
            mate_place = places_by_name.get((call.mate_id, call.ids[0]), place)
            place = mate_place if _near(place, mate_place) else place
            places_by_name[call.ids[0], call.mate_id] = place
        by_place[place].append(call)
    return [_as_dosage_change(_merged(mates, genome), genome) for mates in by_place.values()]


def _ends(call: Call, genome: Genome) -> list[_End]:
    ends = [(call.chrom, call.start, call.keeps_left), (call.chrom2, call.pos2, call.keeps_left2)]
    return [
        (genome.chromosome(chrom) or chrom, position, -1 if side is None else side)
        for chrom, position, side in ends
        if chrom is not None and position is not None
    ]


def _near(place: tuple[_End, ...], other: tuple[_End, ...]) -> bool:
    return len(place) == len(other) and all(
        one[0] == two[0] and abs(one[1] - two[1]) <= 10_000 for one, two in zip(place, other, strict=True)
    )


def _merged(mates: list[Call], genome: Genome) -> Call:
    call = min(mates, key=lambda mate: genome.chromosome(mate.chrom) is None)
    carrier = min(mates, key=lambda mate: (mate.zygosity == "absent", mate.zygosity == "unknown"))
    call.genotype, call.zygosity = carrier.genotype, carrier.zygosity
    if not all(mate.failed_filters for mate in mates):
        call.failed_filters = None
    call.ids = list(dict.fromkeys(name for mate in mates for name in mate.ids))
    call.records = sorted({record for mate in mates for record in mate.records})
    return call


def _as_dosage_change(call: Call, genome: Genome) -> Call:
    """A short junction that joins left to right on one chromosome is a deletion, duplication or insertion."""
    ends = sorted(_ends(call, genome))
    if len(ends) < 2:
        return call
    (chrom, low, low_keeps_left), (chrom2, high, high_keeps_left) = ends
    if chrom != chrom2 or {low_keeps_left, high_keeps_left} != {0, 1} or high - low > LONGEST_DOSAGE_JUNCTION:
        return call
    if not low_keeps_left and high > low:
        call.svtype, call.start, call.end, call.length = "DUP", low, high, high - low + 1
    elif high - low > 1:
        call.svtype, call.start, call.end, call.length = "DEL", low + 1, high - 1, high - low - 1
    else:
        call.svtype, call.start, call.end = "INS", low, low
    call.chrom2 = call.pos2 = call.keeps_left = call.keeps_left2 = None
    return call
