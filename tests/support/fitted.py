"""The score's fitted weights as factors, so that no test repeats a fitted value."""

import math

import pytest

from svrank.rank.weights import shipped_weights


def times(factor, sign, value=1):
    """What a sign of that value multiplies its factor by."""
    return math.exp(shipped_weights()[factor][sign] * value)


def with_a_working_copy(how_surely=1, second_hit=0):
    """Equal to the genotype's weight for a recessive disease, at the digits that the tables keep."""
    alone = times("genotype", "a working copy, if recessive", how_surely)
    return pytest.approx(alone + (1 - alone) * second_hit, rel=1e-5)


def odds_of(score):
    """An event's odds, if it has no rival. Scores crowd together near 1, so ratios are taken of these."""
    return score / (1 - score)
