"""The weights of the allowance, the disease and the genotype, by a logistic regression of causes on health.

The score needs the ratio of two rates: how often a cause looks like this event, and how often a healthy
genome has one like it. A logistic regression estimates just that, if the causes weigh 1 in all and each
healthy genome's events weigh 1 each. No terms are needed, since their ratio is fitted apart.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
import torch
from torch.nn.functional import softplus

from recipes.minimising import Bounds, minimised
from svrank.events.nesting import unnested
from svrank.phenotype.profiles import MODES
from svrank.phenoweight.fits import fits_without_terms
from svrank.rank.alleles import alleles
from svrank.rank.call_weight import ALLOWANCE_SIGNS, call_weights
from svrank.rank.disease_weight import EVENT_SIGNS, GENE_SIGNS, MODE_SIGNS
from svrank.rank.genotype_weight import GENOTYPE_SIGNS, SECOND_HIT, WORKING_COPY
from svrank.rank.odds import with_signs, with_summed_effects
from svrank.rank.weights import Signs, Weights
from svrank.reference import Reference

# The odds of a causal SV before its call is seen: the default prior's, and those that terms raise it to.
PRIOR_ODDS = (0.1, 1, 10, 100)
PENALTY = 0.0003
# Each of ClinVar's alleles is drawn as often as any other, whereas in a clinic a founder allele comes again
# and again. Left free, the fit would dismiss those, so the frequency's power may go no lower than this.
LOWEST_POWER_OF_FREQUENCY = -2
LEAST_EFFECT = 3e-3  # below which a gene is left out, to save time
NAMES = {
    "allowance": [*ALLOWANCE_SIGNS],
    "disease": [*EVENT_SIGNS, *GENE_SIGNS, *(name for signs in MODE_SIGNS.values() for name in signs)],
    "genotype": [name for signs in GENOTYPE_SIGNS.values() for name in signs],
}


class Examples(NamedTuple):
    """Causes and healthy people's events, with their signs as matrices."""

    is_cause: torch.Tensor
    number: torch.Tensor  # how many such events there are, per cause or per healthy genome
    log_burden: torch.Tensor  # log(doubt x rivals)
    of_allowance: torch.Tensor
    of_event: torch.Tensor
    row: torch.Tensor  # of each gene's event
    of_gene: torch.Tensor
    of_modes: list[torch.Tensor]
    working_copies: torch.Tensor
    second_hit: torch.Tensor
    log_fixed: list[torch.Tensor]  # log(effect x fit), by mode


def examples(
    events: pl.DataFrame, reference: Reference, weights: Weights, *, are_real: bool = False
) -> Examples:
    """From events with `is_cause`, `count` and `is_ranked`. The `weights` so far give the second hits."""
    events = events.with_columns(alleles(events))
    if are_real:
        events = events.with_columns(doubt=1.0, rivals=0.0, in_exons=False, call_weight=1.0)
    else:
        events = events.hstack(call_weights(events, reference, weights))
    events = events.filter("is_ranked", pl.col("listed_effect").is_null())
    genes = unnested(events, "genes")
    events = with_summed_effects(events, genes)
    genes = genes.filter(pl.col("effect") >= LEAST_EFFECT)
    genes = with_signs(genes.with_columns(fits_without_terms(genes, events, reference)), events, reference)
    return Examples(
        is_cause=torch.tensor(events["is_cause"].to_numpy()),
        number=torch.tensor(events["count"].to_numpy()),
        log_burden=_logarithm(events["doubt"] * events["rivals"]),
        of_allowance=_matrix(events, ALLOWANCE_SIGNS),
        of_event=_matrix(events, EVENT_SIGNS),
        row=torch.tensor(genes["row"].cast(pl.Int64).to_numpy()),
        of_gene=_matrix(genes, GENE_SIGNS),
        of_modes=[_matrix(genes, {**MODE_SIGNS[mode], **GENOTYPE_SIGNS[mode]}) for mode in MODES],
        working_copies=_matrix(genes, {WORKING_COPY: GENOTYPE_SIGNS["recessive"][WORKING_COPY]})[:, 0],
        second_hit=_matrix(genes, {"second hit": SECOND_HIT})[:, 0],
        log_fixed=[_logarithm(genes["effect"] * genes[f"{mode}_fit"]) for mode in MODES],
    )


def _matrix(table: pl.DataFrame, signs: Signs) -> torch.Tensor:
    columns = table.with_columns(
        sign.cast(pl.Float64).fill_null(0).alias(name) for name, sign in signs.items()
    )
    return torch.tensor(columns.select(*signs).to_numpy())


def _logarithm(values: pl.Series) -> torch.Tensor:
    return torch.tensor(np.log(values.to_numpy().clip(1e-30)))


def _log_ratios(given: Examples, weights: dict[tuple[str, str], torch.Tensor]) -> torch.Tensor:
    """Each event's log likelihood ratio: rank/odds.py's product, in a form that has gradients."""

    def of(factor: str, signs: Signs) -> list[torch.Tensor]:
        return [weights[factor, name] for name in signs]

    by_mode = [
        fixed + signs @ torch.stack(of("disease", MODE_SIGNS[mode]) + of("genotype", GENOTYPE_SIGNS[mode]))
        for mode, fixed, signs in zip(MODES, given.log_fixed, given.of_modes, strict=True)
    ]
    # A second hit takes away the cost of a working copy, as far as it is likely.
    cost = given.working_copies * weights["genotype", WORKING_COPY]
    by_mode[MODES.index("recessive")] += torch.log1p(given.second_hit * torch.expm1(-cost))
    of_genes = torch.maximum(*by_mode) + given.of_gene @ torch.stack(of("disease", GENE_SIGNS))
    summed = torch.full_like(given.number, 1e-12).index_add(0, given.row, of_genes.exp())
    log_call_weight = -softplus(
        given.log_burden - given.of_allowance @ torch.stack(of("allowance", ALLOWANCE_SIGNS))
    )
    return summed.log() + given.of_event @ torch.stack(of("disease", EVENT_SIGNS)) + log_call_weight


def _bounds(factor: str, name: str) -> Bounds:
    """Where examples are few, these keep a weight from taking the sign that genetics rules out."""
    if name.startswith("frequency"):
        return LOWEST_POWER_OF_FREQUENCY, 0
    if factor == "genotype" or name == "short, by depth":
        return None, 0
    return (0, None) if name in ("large loss", "large gain", "constrained") else (None, None)


def fit_odds(backgrounds: Sequence[Examples]) -> Weights:
    keys = [(factor, name) for factor, names in NAMES.items() for name in names]

    def loss(values: torch.Tensor) -> torch.Tensor:
        weights, total = dict(zip(keys, values, strict=True)), PENALTY * (values**2).sum()
        for given in backgrounds:
            log_ratios = _log_ratios(given, weights)
            for odds in PRIOR_ODDS:
                logits = log_ratios + np.log(odds)
                errors = torch.where(given.is_cause, softplus(-logits), softplus(logits) / odds)
                total = total + errors @ given.number / len(backgrounds)
        return total

    found = minimised(loss, [_bounds(*key) for key in keys])
    values = dict(zip(keys, found, strict=True))
    return {factor: {name: values[factor, name] for name in names} for factor, names in NAMES.items()}
