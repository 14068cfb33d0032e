"""The parts of summary.json that the rankings of SVs and of small variants share."""

import hashlib
import json
from pathlib import Path
from typing import TypedDict

import polars as pl

from svrank import policy
from svrank.phenotype.embeddings import SHIPPED_EMBEDDINGS
from svrank.phenotype.likelihood import WEIGHTS_FILE
from svrank.rank.status import STATUS
from svrank.rank.weights import SCORE_WEIGHTS_FILE
from svrank.reference import Reference
from svrank.reference.store import digest_file


class Digests(TypedDict):
    """What a score depends on besides the code and the network. Each digest changes whenever that does."""

    policy: str  # the values in policy.py
    weights: str  # the fitted files that come with svrank, whether or not this result needed them all
    tables: dict[str, str]  # each table of the reference, by name


class Versions(Digests):
    """What made a result."""

    svrank: str
    reference: str


def digest_inputs(reference: Reference, *more_weights: Path) -> Digests:
    """`more_weights` are fitted files that enter this score besides the phenotype's."""
    values = sorted((name, value) for name, value in vars(policy).items() if name.isupper())
    weights = [
        digest_file(path) for path in (WEIGHTS_FILE, SCORE_WEIGHTS_FILE, SHIPPED_EMBEDDINGS, *more_weights)
    ]
    return {"policy": _digest(values), "weights": _digest(weights), "tables": reference.digests}


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]


def count_statuses(rows: pl.DataFrame) -> dict[str, int]:
    return dict.fromkeys(STATUS.categories, 0) | dict(rows["status"].value_counts().iter_rows())


def count_causes(rows: pl.DataFrame) -> dict[str, int]:
    """How many rows are not ranked for each `cause`."""
    causes = rows.select(without_details(pl.col("cause").drop_nulls())).to_series()
    return dict(causes.value_counts().sort("cause").iter_rows())


def without_details(cause: pl.Expr) -> pl.Expr:
    """Turn "common (population_af 0.4)" into "common", by which it is counted."""
    return cause.str.splitn(" (", 2).struct[0].name.keep()
