"""Comparing the bases of two alleles, and finding repeats in one."""

from collections.abc import Sequence

import numpy as np

from svrank.genome.intervals import Floats

FIRST_BASES = 200  # enough for two units of nearly any tandem repeat
_AT_ONCE = 256  # so that the arrays stay in the processor's cache
# Any other letter makes each word that holds it negative, and is small enough for that not to overflow.
_CODES = np.full(256, -(4**8), np.int32)
_CODES[list(b"ACGTacgt")] = [0, 1, 2, 3] * 2


def shared_bases(one: str, other: str) -> int:
    """Count the bases at the start of two sequences that are the same."""
    if one.startswith(other):
        return len(other)
    if other.startswith(one):
        return len(one)
    return next(place for place, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)


def trim(ref: str, alt: str) -> tuple[int, str, str]:
    """Remove the bases that two alleles share, first at their start and then at their end.

    Return how many went from the start, and what is left of each: ACGT and ACT give (2, "G", "").
    """
    lead = shared_bases(ref, alt)
    if lead == len(ref) or lead == len(alt):  # as in nearly every insertion and deletion
        return lead, ref[lead:], alt[lead:]
    trail = shared_bases(ref[lead:][::-1], alt[lead:][::-1])
    return lead, ref[lead : len(ref) - trail], alt[lead : len(alt) - trail]


def repeated_shares(sequences: Sequence[str]) -> Floats:
    """For each sequence's first bases, the share of their words of eight that repeat an earlier word.

    It is near 1 for a tandem repeat, and near 0 for other DNA. A word with a base other than ACGT is unique.
    """
    batches = (sequences[first : first + _AT_ONCE] for first in range(0, len(sequences), _AT_ONCE))
    return np.concatenate([np.zeros(0), *map(_repeated_shares, batches)])


def _repeated_shares(sequences: Sequence[str]) -> Floats:
    padded = np.array(sequences, f"S{FIRST_BASES}").view(np.uint8).reshape(-1, FIRST_BASES)
    words = _CODES[padded]
    for width in (1, 2, 4):
        words = words[:, :-width] * 4**width + words[:, width:]
    words.sort(axis=1)
    is_word = words >= 0
    repeats = (words[:, 1:] == words[:, :-1]) & is_word[:, :-1]
    shares: Floats = repeats.sum(axis=1) / is_word.sum(axis=1).clip(1)
    return shares
