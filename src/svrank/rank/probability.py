"""From each event's odds to its probability of being the cause, and to the answer for the patient.

An event's odds are against there being no SV cause at all. The events are rival explanations, so each one's
probability falls as the others' odds rise.
"""

from typing import NamedTuple

import polars as pl

from svrank import policy

TIER = pl.Enum(["strong", "possible"])
_RANKED = pl.col("status") == "ranked"


class Probabilities(NamedTuple):
    scores: pl.Series
    p_explained: float  # that any of the ranked events is a cause


def explanations(events: pl.DataFrame) -> pl.Series:
    """A number that events share if they would be the cause together.

    Those are one allele called twice, the pieces of an aneuploidy, and two hits in a recessive gene.
    """
    is_paired = pl.col("recessive") & (pl.col("other_copy") >= policy.LIKELY_SECOND_HIT)
    name = pl.coalesce("aneuploidy", pl.when(is_paired).then("top_gene"), pl.col("allele").cast(pl.String))
    return events.select(explanation=name.rank("dense")).to_series()


def probabilities(events: pl.DataFrame) -> Probabilities:
    """For events with `odds`, `status` and `explanation`. Those of one explanation are no rivals.

    With o for an event's odds and R for its rivals', the cases are: no cause (1), a rival alone (R), the
    event alone (o), and both (SECOND_CAUSE x o x R). Its score is the last two as a share of all four.
    An event that is not ranked is nobody's rival, and has the score that it would have if it were.
    """
    odds = pl.col("odds")
    events = events.select("odds", "explanation", own=(odds * _RANKED).max().over("explanation").fill_null(0))
    total = float(events.unique("explanation", maintain_order=True)["own"].sum())
    rivals = (total - pl.col("own")).clip(0)
    with_it = odds * (1 + policy.SECOND_CAUSE * rivals)
    scores = events.select(score=with_it / (1 + rivals + with_it)).to_series()
    return Probabilities(scores, total / (1 + total))


def tier() -> pl.Expr:
    score = pl.when(_RANKED).then("score")
    strong = pl.when(score >= policy.STRONG).then(pl.lit("strong", TIER))
    return strong.when(score >= policy.POSSIBLE).then(pl.lit("possible", TIER)).alias("tier")
