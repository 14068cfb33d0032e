"""The tables and the reliability plot of benchmarks/probability.py."""

import matplotlib.pyplot as plt
import numpy as np
import polars as pl

from benchmarks.markdown_table import print_rows
from recipes.call_sets import CALL_SETS
from svrank import policy
from svrank.defaults import PRIOR

FALSE_ALARMS = 0.05
BINS = (0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
_PATIENT = ("case", "paper", "source", "is_known", "call_set", "reads", "split", "terms")
_SPARES_ITS_GENE = pl.col("source") == "long_range"
_RANK, _SCORE, _WEIGHT = pl.col("rank"), pl.col("score"), pl.col("weight")


def patients(outcomes):
    """A row for each patient: the cause's `rank` and `score`, and the `healthy` genome's best score."""
    of_cause = pl.col("rank", "score", "mechanism").filter("is_cause").first()
    without_cause = pl.col("score", "p_explained").filter(~pl.col("has_cause")).max().name.prefix("healthy_")
    found = outcomes.group_by(_PATIENT, maintain_order=True).agg(of_cause, without_cause)
    found = found.with_columns(_RANK.cast(pl.Float64).fill_null(np.inf), _SCORE.fill_null(0))
    at_a_listed_locus = (pl.col("mechanism").cast(pl.String) == "regulatory region").any().over("case")
    return found.with_columns(listed=at_a_listed_locus).drop("mechanism")


def weighted(rows):
    """Each genome weighs the same, and within it each paper."""
    groups = ("call_set", "terms")
    return rows.with_columns(
        weight=1 / pl.len().over(*groups, "paper") / pl.col("paper").n_unique().over(groups)
    )


def share(rows, holds):
    return (
        100 * weighted(rows).select((holds * _WEIGHT).sum() / _WEIGHT.sum()).item() if rows.height else np.nan
    )


def interval(rows, holds):
    """By resampling papers."""
    papers = rows.group_by("paper", maintain_order=True).agg(share=holds.mean())["share"].to_numpy()
    means = np.random.default_rng(0).choice(papers, (2000, len(papers))).mean(axis=1)
    return "{:.0f} to {:.0f}".format(*100 * np.percentile(means, [2.5, 97.5]))


def threshold(rows):
    """The score that so few of these healthy genomes pass, given the same patients' terms."""
    rows = weighted(rows)
    return float(
        np.quantile(rows["healthy_score"], 1 - FALSE_ALARMS, weights=rows["weight"], method="inverted_cdf")
    )


def figures(rows):
    """Each figure's patients, and what must hold of them."""
    rows = rows.filter(~pl.col("listed"))
    coding, spared = rows.filter(~_SPARES_ITS_GENE), rows.filter(_SPARES_ITS_GENE, terms="all")
    full, two, none = (coding.filter(terms=terms) for terms in ("all", "two", "none"))
    return {
        "Causal SV first": (full, _RANK == 1),
        "First, if HPO has a disease for the gene": (full.filter("is_known"), _RANK == 1),
        "First, given two terms": (two, _RANK == 1),
        "Top ten, given none": (none, _RANK <= 10),
        "Found, at a threshold that 5% of healthy genomes pass": (full, _SCORE.gt(threshold(full))),
        "An SV that spares its gene, in the top twenty": (spared, _RANK <= 20),
        "The same, by case and not by locus": (spared.with_columns(paper="case"), _RANK <= 20),
        "Cause is strong": (full, _SCORE >= policy.STRONG),
        "Cause is strong or possible": (full, _SCORE >= policy.POSSIBLE),
        "Healthy genome has a strong candidate": (full, pl.col("healthy_score") >= policy.STRONG),
        "Healthy genome has a strong or possible one": (full, pl.col("healthy_score") >= policy.POSSIBLE),
    }


def print_figures(rows):
    by_reads = {reads: figures(each) for (reads,), each in rows.group_by("reads", maintain_order=True)}
    names = next(iter(by_reads.values()))
    cells = (
        [name, *(f"{share(*of[name]):.1f} ({interval(*of[name])})" for of in by_reads.values())]
        for name in names
    )
    print_rows(["% of patients", *by_reads], *cells)


def print_by_group(rows, column):
    groups = {name: figures(each) for (name,), each in rows.group_by(column, maintain_order=True)}
    cells = (
        [name, of["Causal SV first"][0]["case"].n_unique(), *(f"{share(*each):.0f}" for each in of.values())]
        for name, of in groups.items()
    )
    print_rows([column, "cases", *next(iter(groups.values()))], *cells)


def clinic(outcomes, rows):
    """The events that score 0.01 or more, weighted as in a clinic where a tenth have a causal SV."""
    weights = weighted(rows).select("case", "call_set", "terms", "weight")
    events = outcomes.filter(BINS[0] <= _SCORE).join(weights, on=["case", "call_set", "terms"])
    return events.with_columns(_WEIGHT * pl.when("has_cause").then(PRIOR).otherwise(1 - PRIOR))


def reliability(events):
    mean = ((pl.col("score", "is_cause") * _WEIGHT).sum() / _WEIGHT.sum()).name.keep()
    binned = events.with_columns(bin=np.digitize(events["score"], BINS))
    return binned.group_by("bin").agg(mean, _WEIGHT.sum()).sort("bin")


def calibration(events):
    """The share of strong candidates that are the cause, that of possible ones, and the calibration error."""
    error = ((_SCORE - pl.col("is_cause")).abs() * _WEIGHT).sum() / _WEIGHT.sum()
    tiers = _SCORE >= policy.STRONG, _SCORE.is_between(policy.POSSIBLE, policy.STRONG, "left")
    right = (
        events.filter(tier).select((pl.col("is_cause") * _WEIGHT).sum() / _WEIGHT.sum()).item()
        for tier in tiers
    )
    return [*(f"{100 * each:.0f}" for each in right), f"{reliability(events).select(error).item():.3f}"]


def plot(clinics, path):
    figure, axes = plt.subplots(figsize=(4.6, 4.4), layout="constrained")
    axes.plot([0, 1], [0, 1], color="lightgrey")
    for name, events in clinics.items():
        bins = reliability(events)
        axes.plot(bins["score"], bins["is_cause"], marker="o", label=name)
    axes.set(xlabel="score", ylabel="share of the events that are the cause")
    axes.legend(frameon=False)
    figure.savefig(path, dpi=100)


def report(outcomes, split, folder):
    call_sets = pl.DataFrame(
        [{"call_set": each.name, "reads": each.reads, "split": each.split} for each in CALL_SETS]
    )
    outcomes = outcomes.join(call_sets, on="call_set", maintain_order="left")
    everyone = patients(outcomes)
    rows = everyone.filter(split=split)
    print_figures(rows)
    print_by_group(everyone, "call_set")

    coding = rows.filter(~pl.col("listed"), ~_SPARES_ITS_GENE)
    clinics = {
        f"{name} reads, {terms}": clinic(outcomes, coding.filter(reads=name, terms=terms))
        for terms in ("all", "two", "none")
        for name in ("long", "short", "depth")
    }
    clinics["all genomes"] = clinic(outcomes, coding.filter(terms="all"))
    heading = ["clinic, terms", "strong: % the cause", "possible: % the cause", "calibration error"]
    print_rows(heading, *([name, *calibration(events)] for name, events in clinics.items()))
    plot(
        {
            name.removesuffix(", all"): clinics[name]
            for name in ("long reads, all", "short reads, all", "all genomes")
        },
        folder / "reliability.png",
    )

    full = everyone.filter(terms="all")
    groups = {
        "Classic diagnoses": full.filter(source="classic"),
        "At a listed regulatory region": full.filter("listed"),
        "Spares its gene, not listed": full.filter(_SPARES_ITS_GENE, ~pl.col("listed")),
    }
    for name, group in groups.items():
        counts = group.group_by("call_set", maintain_order=True).agg(
            cases=pl.len(),
            first=(_RANK == 1).sum(),
            top_twenty=(_RANK <= 20).sum(),
            strong=(_SCORE >= policy.STRONG).sum(),
        )
        print_rows([name, *counts.columns[1:]], *counts.rows())
