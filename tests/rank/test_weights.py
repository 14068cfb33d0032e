"""The fitted weights belong to the signs in the code, and are fitted to the code's own product."""

import math
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from builders import random_records, sv
from fitted import times

from svrank.phenoweight import phenoweight
from svrank.pipeline import score_events
from svrank.rank.call_signs import CALL_SIGNS
from svrank.rank.call_weight import ALLOWANCE_SIGNS
from svrank.rank.disease_weight import EVENT_SIGNS, GENE_SIGNS, MODE_SIGNS
from svrank.rank.genotype_weight import GENOTYPE_SIGNS
from svrank.rank.score import scores_of
from svrank.rank.stage import filtered
from svrank.rank.status import Filters
from svrank.rank.weights import factor, shipped_weights
from svrank.variants.frequencies.files import FrequencyFiles


def test_each_sign_has_one_weight_and_each_weight_one_sign():
    signs = {
        "doubt": [CALL_SIGNS],
        "allowance": [ALLOWANCE_SIGNS],
        "disease": [EVENT_SIGNS, GENE_SIGNS, *MODE_SIGNS.values()],
        "genotype": GENOTYPE_SIGNS.values(),
    }
    in_the_code = {name: sorted(sign for group in groups for sign in group) for name, groups in signs.items()}
    assert {name: sorted(weights) for name, weights in shipped_weights().items()} == in_the_code


def test_no_sign_of_doubt_speaks_for_a_call():
    assert min(shipped_weights()["doubt"].values()) >= 0


def test_one_damaged_copy_counts_little_for_a_recessive_disease_but_is_not_dismissed():
    assert 0.002 < times("genotype", "a working copy, if recessive") <= 0.2


def test_a_factor_is_the_product_of_its_signs_and_a_null_sign_counts_as_0():
    table = pl.DataFrame({"a": [True, False, None], "b": [2.0, None, None]})
    product = factor({"a": pl.col("a"), "b": pl.col("b")}, {"a": math.log(3), "b": math.log(0.5)})
    assert table.select(product).to_series().to_list() == pytest.approx([3 / 4, 1, 1])


def test_the_recipe_fits_the_likelihood_ratio_that_rank_computes(read, reference, model, monkeypatch):
    torch = pytest.importorskip("torch")
    monkeypatch.syspath_prepend(Path(__file__).parents[2])  # the recipes are not installed
    from recipes import fit_odds

    monkeypatch.setattr(fit_odds, "LEAST_EFFECT", 0)
    in_pah = [sv("DEL", "chr12", start, start + 10_000) for start in (102_850_000, 102_890_000)]
    homozygous = sv("DEL", "chr7", 117_500_000, 117_510_000, "1/1")
    # So many are no curated list, whose allowance the recipe does not model.
    calls = read(*random_records(reference, 150, seed=3), *in_pah, homozygous)
    weighted = phenoweight(score_events(calls, reference, model), reference, None)
    events = filtered(weighted, reference, Filters(), FrequencyFiles())

    labelled = events.with_columns(is_cause=False, count=1.0, is_ranked=pl.col("status") == "ranked")
    weights = {
        (name, sign): torch.tensor(weight, dtype=torch.float64)
        for name, of_signs in shipped_weights().items()
        for sign, weight in of_signs.items()
    }
    fitted = fit_odds._log_ratios(fit_odds.examples(labelled, reference, shipped_weights()), weights)
    scored = scores_of(events, reference, weighted.stamp, prior=0.5).events.filter(status="ranked")
    assert scored.height > 100
    np.testing.assert_allclose(fitted.numpy(), scored["odds"].log(), atol=1e-3)
