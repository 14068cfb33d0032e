"""Fit the score's weights: the signs that a call is false, and then the rest of an event's odds."""

import argparse
import json
import logging
from pathlib import Path

import numpy as np
import polars as pl

from recipes import fit_doubt, fit_odds
from recipes.call_sets import CALL_SETS, DRAGEN, DRAGEN_CNV, CallSet
from recipes.patients import benchmark_genes, read_cases
from recipes.planted_genomes import (
    HEALTHY,
    Patient,
    plain_events,
    planted_events,
    planter_of,
    side_by_side,
    with_status,
)
from recipes.simulated_causes import TRANSLOCATION_CARRIERS, Causes, rare_svs
from svrank.events.nesting import unnested
from svrank.infer.model import Model
from svrank.rank.status import STATUS
from svrank.rank.weights import SCORE_WEIGHTS_FILE, Weights
from svrank.reference import Reference

CAUSES_IN_A_GENOME, CAUSES_IN_THE_POPULATION, TRANSLOCATIONS = 600, 2000, 500
PEOPLE = 20  # whose worth of gnomAD's rare SVs is drawn, and more of those that could matter
# Against all the genomes, which are of only three people. With less, their false calls of several megabases
# make real ones seem harmless.
POPULATION_WEIGHT = 3
ROUNDS = 2  # a second hit depends on the other call's weight, so the first round's weights serve the second
Genomes = dict[CallSet, pl.DataFrame]


def planted_genomes(data: Path, causes: Causes, references: list[Reference], model: Model) -> list[Genomes]:
    """For each reference, the development genomes with their planted causes. The first is the update."""
    genomes: list[Genomes] = [{} for _ in references]
    for call_set in (each for each in CALL_SETS if each.split == "dev"):
        planter = planter_of(call_set, data, references[0], model)
        patients = [Patient(str(at), [allele]) for at, allele in enumerate(causes.drawn(CAUSES_IN_A_GENOME))]
        is_cause = pl.col("patient") != HEALTHY
        for of_reference, reference in zip(genomes, references, strict=True):
            healthy = with_status(call_set.read(data, reference), reference, model)
            events = side_by_side(healthy, planted_events(planter, patients, reference, model))
            count = pl.when(is_cause).then(1 / CAUSES_IN_A_GENOME).otherwise(1.0)
            of_reference[call_set] = events.with_columns(is_cause=is_cause, count=count)
    return genomes


def populations(causes: Causes, references: list[Reference], model: Model) -> list[pl.DataFrame]:
    """For each reference, healthy people's rare SVs and as many causes, all of them real."""
    rare, counts = rare_svs(references[0], PEOPLE)
    rare += causes.harmless_translocations(TRANSLOCATIONS)
    counts = np.append(counts, np.full(TRANSLOCATIONS, TRANSLOCATION_CARRIERS / TRANSLOCATIONS))
    drawn, found = causes.drawn(CAUSES_IN_THE_POPULATION), []
    for reference in references:
        healthy = plain_events(rare, reference, model)
        healthy = healthy.with_columns(is_cause=False, count=counts[healthy["patient"].to_numpy()])
        # No cause is drawn from a held-out gene, so its healthy carriers would make it seem harmless.
        parts = unnested(healthy, "parts")
        held_out = parts["row"].filter(causes.touch_held_out(parts)).implode()
        healthy = healthy.filter(~pl.int_range(pl.len(), dtype=pl.UInt32).is_in(held_out))
        planted = plain_events(drawn, reference, model).with_columns(is_cause=True, count=1 / len(drawn))
        # They are different people's, so none is another's second hit.
        apart = {"is_ranked": pl.col("status") == "ranked", "status": pl.lit("skipped", STATUS)}
        found.append(pl.concat([healthy, planted]).with_columns(**apart))
    return found


def fitted(data: Path, updated: Reference) -> Weights:
    model, references = Model(device="cpu"), [updated, Reference.embedded()]
    causes = Causes(data / "labels/clinvar_del_dup.tsv.gz", updated, benchmark_genes(data))
    genomes, people = planted_genomes(data, causes, references, model), populations(causes, references, model)

    labels = read_cases(data / "call_sets/HG002_call_labels.GRCh37.tsv.gz")
    with_depth = with_status(DRAGEN.read(data, updated, data / DRAGEN_CNV.file), updated, model)
    of_depth = fit_doubt.examples_of_depth(with_depth, fit_doubt.unrelated_to(DRAGEN, genomes[0]))
    doubt = fit_doubt.fit_doubt(pl.concat([*fit_doubt.examples(genomes[0], labels, updated), of_depth]))

    weights: Weights = {"doubt": doubt, "allowance": dict.fromkeys(fit_odds.NAMES["allowance"], 0)}
    for _ in range(ROUNDS):
        examples = []
        for reference, call_sets, population in zip(references, genomes, people, strict=True):
            examples += [fit_odds.examples(events, reference, weights) for events in call_sets.values()]
            population = population.with_columns(pl.col("count") * POPULATION_WEIGHT * len(call_sets))
            examples.append(fit_odds.examples(population, reference, weights, are_real=True))
        weights = {"doubt": doubt, **fit_odds.fit_odds(examples)}
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="The folder with labels/, patients/, genomes/ and call_sets/")
    parser.add_argument(
        "--updated", type=Path, required=True, help="An update, without the genomes' families"
    )
    parser.add_argument("-o", "--output", type=Path, default=SCORE_WEIGHTS_FILE)
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    weights = fitted(arguments.data, Reference(arguments.updated))
    arguments.output.write_text(json.dumps({"weights": weights}, indent=1) + "\n")


if __name__ == "__main__":
    main()
