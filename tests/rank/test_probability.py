"""From odds to probabilities: first for odds that are set here, and then for whole cases."""

import polars as pl
import pytest
from builders import MARFAN, sv
from fitted import odds_of
from hypothesis import given
from hypothesis import strategies as st

from svrank import policy
from svrank.rank.probability import probabilities, tier

FBN1 = ("chr15", 48_452_561, 48_463_240)
PAH, PAH_ELSEWHERE = ("chr12", 102_890_000, 102_900_000), ("chr12", 102_850_000, 102_860_000)
PHENYLKETONURIA = "HP:0004923,HP:0001249"
SCHEMA = {"odds": pl.Float64, "explanation": pl.UInt32, "status": pl.String}


def scored(*events):
    scores, p_explained = probabilities(pl.DataFrame(events, SCHEMA, orient="row"))
    return scores.to_list(), p_explained


@pytest.mark.parametrize(
    ("events", "scores", "p_explained"),
    [
        ([], [], 0),
        ([(0, 1, "ranked")], [0], 0),
        ([(3, 1, "ranked")], [3 / 4], 3 / 4),
        # No cause has 1, each alone has 3 and 1, and both have 0.02 x 3 x 1.
        ([(3, 1, "ranked"), (1, 2, "ranked")], [3.06 / 5.06, 1.06 / 5.06], 4 / 5),
        ([(3, 1, "ranked"), (1, 1, "ranked")], [3 / 4, 1 / 2], 3 / 4),
        ([(3, 1, "ranked"), (3, 1, "ranked"), (1, 2, "ranked")], [3.06 / 5.06] * 2 + [1.06 / 5.06], 4 / 5),
        ([(3, 1, "ranked"), (1, 2, "filtered")], [3 / 4, 1.06 / 5.06], 3 / 4),
        ([(3, 1, "ranked"), (None, 2, "skipped")], [3 / 4, None], 3 / 4),
    ],
)
def test_probabilities_by_hand(monkeypatch, events, scores, p_explained):
    monkeypatch.setattr(policy, "SECOND_CAUSE", 0.02)
    assert scored(*events) == (pytest.approx(scores), pytest.approx(p_explained))


@given(st.lists(st.tuples(st.floats(0, 1e6), st.integers(0, 4), st.just("ranked")), min_size=1, max_size=8))
def test_some_sv_is_at_least_as_likely_a_cause_as_the_best_one(events):
    scores, p_explained = scored(*events)
    assert min(scores) >= 0 and max(scores) <= p_explained + 1e-9 and p_explained < 1
    assert scored(*reversed(events))[0] == pytest.approx(scores[::-1], rel=1e-6)


def test_a_tier_starts_at_its_threshold_and_only_a_ranked_event_has_one():
    scores = [policy.STRONG, policy.STRONG - 1e-6, policy.POSSIBLE, policy.POSSIBLE - 1e-6, 1.0]
    events = pl.DataFrame({"score": scores, "status": ["ranked"] * 4 + ["filtered"]})
    assert events.select(tier()).to_series().to_list() == ["strong", "possible", "possible", None, None]


@pytest.mark.parametrize(
    ("terms", "records"),
    [
        (PHENYLKETONURIA, [sv("DEL", *PAH), sv("DEL", *PAH_ELSEWHERE)]),
        (MARFAN, [sv("DEL", *FBN1), sv("DEL", FBN1[0], FBN1[1] + 200, FBN1[2] - 300)]),
        (
            "HP:0000582,HP:0001252,HP:0000954",
            [
                sv("DUP", "chr21", start, end, "./1:3", format="GT:CN")
                for start, end in ((13_000_000, 27_000_000), (29_000_000, 46_680_000))
            ],
        ),
    ],
    ids=["a compound pair", "one allele called twice", "an aneuploidy's pieces"],
)
def test_events_that_are_the_cause_together_do_not_share_out_their_probability(ranked, terms, records):
    ranking = ranked(terms, *records)
    events = ranking.candidates.events
    assert events["tier"].to_list() == ["strong", "strong"]
    assert events["score"].to_list() == pytest.approx(
        [odds / (1 + odds) for odds in events["odds"]], rel=1e-5
    )
    assert ranking.summary["p_explained"] == pytest.approx(events["score"][0], rel=1e-5)


def test_two_hits_in_a_dominant_gene_are_rivals(ranked):
    events = ranked(MARFAN, sv("DEL", *FBN1), sv("DEL", "chr15", 48_490_000, 48_500_000)).candidates.events
    first, second = events["odds"]
    assert events["score"].to_list() == pytest.approx(
        scored((first, 1, "ranked"), (second, 2, "ranked"))[0], rel=1e-5
    )


def test_a_second_diagnosis_keeps_a_tier_beside_a_stronger_one(ranked):
    ranking = ranked(f"{MARFAN},HP:0004923", sv("DEL", *FBN1), sv("DEL", *PAH, "1/1"))
    tiers = dict(ranking.variants["top_gene", "tier"].rows())
    assert tiers.keys() == {"FBN1", "PAH"} and None not in tiers.values()
    assert (
        ranking.variants["score"].sum() > 1 >= ranking.summary["p_explained"] >= ranking.variants["score"][0]
    )


def test_the_prior_multiplies_the_odds(run, vcf):
    calls = vcf("a.vcf", sv("DEL", *FBN1))
    even, low = (odds_of(run(calls, "--prior", prior)["score"].item()) for prior in (0.5, 0.01))
    assert even == pytest.approx(99 * low, rel=1e-3)
