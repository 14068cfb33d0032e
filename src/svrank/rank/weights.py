"""The score's fitted weights, which recipes/fit_score.py makes.

Each fitted factor of the score is a product of *signs*: facts about a call or a gene, each with a weight. A
sign of value x and weight w multiplies the factor by exp(w x), so a sign of 0 leaves it as it is.
"""

import json
from collections.abc import Mapping
from functools import cache

import polars as pl

from svrank import EMBEDDED

SCORE_WEIGHTS_FILE = EMBEDDED / "score_weights.json"
Signs = Mapping[str, pl.Expr]
Weights = Mapping[str, Mapping[str, float]]  # by factor, and then by sign


@cache
def shipped_weights() -> Weights:
    weights: Weights = json.loads(SCORE_WEIGHTS_FILE.read_bytes())["weights"]
    return weights


def factor(signs: Signs, weights: Mapping[str, float]) -> pl.Expr:
    """A sign that is null counts as 0."""
    return pl.sum_horizontal(sign.cast(pl.Float64) * weights[name] for name, sign in signs.items()).exp()
