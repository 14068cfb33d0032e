"""Where the causal SV comes among a genome's calls, by each of svrank's methods and by PhenoSV's formula."""

import argparse
import logging
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from liftover import ChainFile

from benchmarks.event_odds import event_odds, with_ratios, with_scores
from benchmarks.planting import add_genome_options, genomes_named, records_of
from benchmarks.ranking_report import DEFAULT, NOISY, report
from recipes.patients import Noise, read_cases, usable_terms
from svrank.defaults import METHODS, SOURCE
from svrank.events.columns import DIRECT
from svrank.infer.model import Model
from svrank.phenotype.articles import Articles
from svrank.phenotype.evidence import GeneEvidence, evidence_from_terms
from svrank.phenotype.literature.index import Literature
from svrank.phenotype.literature.ratios import gene_ratios
from svrank.phenotype.ontology import Ontology
from svrank.phenoweight.deepsvp import SvModel
from svrank.phenoweight.syndromes import KnownLoci
from svrank.rank.odds import with_weights_by_mode
from svrank.rank.score import with_call_weights
from svrank.rank.weights import shipped_weights
from svrank.reference import Reference

ALPHAS = (0.2, 0.4, 0.6, 0.8, 1.0)
ONTOLOGY, EMBEDDING = (f"{DEFAULT}, --source {source}" for source in ("ontology", "embedding"))


def by_source(terms, ontology, reference):
    sources = {DEFAULT: SOURCE, ONTOLOGY: "ontology", EMBEDDING: "embedding"}
    return {
        name: evidence_from_terms(terms, ontology, reference.genes, source=source)
        for name, source in sources.items()
    }


def by_literature(terms, pmid, ontology, reference):
    """As `--source literature` has it, but without the case's paper."""
    own = [int(pmid.removeprefix("PMID:"))] if pmid else []
    ratios = gene_ratios(Articles(Literature(), ontology, reference.genes, terms, [], own).jaccards)
    return GeneEvidence(ratios, ratios / ratios.max(), {}, pl.DataFrame())


def place(scores, planted):
    """The rank of the best planted event, after all that tie with it; infinite if none is ranked."""
    return 1.0 + (scores[planted:] >= scores[:planted].max()).sum() if planted else np.inf


def places(calls, planted, evidence, causal_genes, reference):
    """The causal SV's rank by each method, and the causal gene's among its event's genes."""
    events = with_call_weights(pl.concat([calls.events, calls.hidden]), reference).head(calls.events.height)
    genes = with_weights_by_mode(calls.genes, events, reference, shipped_weights())
    rows, firsts = genes["gene_row"].to_numpy(), np.flatnonzero(genes["row"].is_first_distinct())
    loci, scores, of_genes = KnownLoci.of(events, reference), {}, {}
    for method, given in evidence.items():
        fitted = with_ratios(genes, events, loci, given, reference)
        scored = with_scores(events.select("allele", "aneuploidy").hstack(event_odds(fitted)))
        scores[method], of_genes[method] = scored["score"].to_numpy(), fitted["ratio"].to_numpy()
    # As in the paper, a coding SV is matched by the genes that it hits, and any other by its neighbours.
    hit = pl.col("mechanism").is_in(["disrupted", "whole gene gained", "near exon"])
    counted = genes.select(hit | ~hit.any().over("row")).to_series().to_numpy()
    match = np.maximum.reduceat(evidence[DEFAULT].percentile[rows] * counted, firsts)
    p_sv = calls.events["p_sv"].to_numpy()
    scores |= {f"the paper's formula, alpha {alpha}": p_sv * match**alpha for alpha in ALPHAS}
    direct = genes.filter(pl.col("relation").is_in(DIRECT))
    for source in (name for name in (DEFAULT, EMBEDDING) if name in evidence):
        matched = direct.with_columns(
            phenotype_match=evidence[source].percentile[direct["gene_row"].to_numpy()]
        )
        for method in METHODS[1:]:
            found = SvModel.named(method).scores(calls.events, matched, reference)
            scores[method + source.removeprefix(DEFAULT)] = found.to_numpy()
    scores |= {"`p_sv` alone": p_sv, "size alone": calls.events["length"].fill_null(0).to_numpy()}

    own = (
        (genes["row"] == scores[DEFAULT][:planted].argmax()).to_numpy()
        if planted
        else np.zeros(len(rows), bool)
    )
    causal = reference.genes.symbols.gather(rows[own]).is_in(causal_genes).to_numpy()
    gene_rank = place(of_genes[DEFAULT][own][np.argsort(~causal)], causal.sum())
    return [
        {"method": name, "rank": place(values, planted), "gene_rank": gene_rank}
        for name, values in scores.items()
    ]


def rank_by_command(genome, records, sex, terms, scratch):
    run = ["-m", "svrank", "run", genome.write_patient(records, sex), "--hpo", ",".join(terms), "-o", scratch]
    subprocess.run([sys.executable, *run, *(["--sex", sex] if sex else [])], check=True, capture_output=True)
    ranked = read_cases(Path(scratch, "variants.tsv")).filter(status="ranked")
    planted = ranked["id"].str.starts_with("planted").to_numpy()
    return place(ranked["score"].to_numpy()[np.argsort(~planted)], planted.sum())


def described(alleles, reference, cited):
    first = alleles[0]
    scores = reference.gene_scores.filter(reference.genes.symbols == first["gene"])
    recessive = (scores["biallelic"] > scores["monoallelic"]).any()
    return {
        **{column: first[column] for column in ("case", "set", "split", "gene", "svtype")},
        "cited": first["pmid"] in cited,
        "paper": first["pmid"] or first["case"],
        "length": first["end"] - first["pos"],
        "lone_recessive": recessive and len(alleles) == 1 and first["genotype"] == "0/1",
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path, help="A row per causal allele")
    parser.add_argument("--chain", type=Path, required=True, help="From GRCh37 to GRCh38")
    add_genome_options(parser)
    parser.add_argument("--split", choices=["dev", "test"], required=True)
    parser.add_argument("--check-every", type=int, default=40, help="Run `svrank run` too on every nth case")
    parser.add_argument("-o", "--output", type=Path, required=True)
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    reference, model, chain = Reference(), Model(device="cpu"), ChainFile(arguments.chain)
    ontology = Ontology(reference.hpo)
    noise, results = Noise(reference.hpo, ontology), []
    cited = set(reference.hpo.annotations["reference"].str.split(";").explode())
    cases = read_cases(arguments.cases).filter(split=arguments.split).partition_by("case")

    with tempfile.TemporaryDirectory() as scratch:
        genomes = genomes_named(arguments, reference, model, scratch)
        for number, alleles in enumerate(case.to_dicts() for case in cases):
            case, records = alleles[0], list(records_of(alleles, chain))
            known = ontology.without(case["pmid"]) if case["pmid"] else ontology
            terms = usable_terms(case["hpo"], ontology)
            evidence = by_source(terms, known, reference)
            evidence[f"{DEFAULT}, --source literature"] = by_literature(terms, case["pmid"], known, reference)
            evidence[NOISY] = evidence_from_terms(
                noise(terms, random.Random(case["case"])), known, reference.genes
            )
            absent = usable_terms(case["hpo_excluded"], ontology)
            evidence["svrank, with excluded terms"] = evidence_from_terms(
                terms, known, reference.genes, absent
            )
            for genome in genomes:
                calls, planted = genome.patient(records, case["sex"])
                found = places(calls, planted, evidence, case["gene"].split(","), reference)
                results += [
                    described(alleles, reference, cited) | {"genome": genome.name} | row for row in found
                ]
                if number % arguments.check_every == 0:
                    # The shortcut must give what users get. The command knows every paper, so this does too.
                    whole = {DEFAULT: evidence_from_terms(terms, ontology, reference.genes)}
                    shortcut = places(calls, planted, whole, [], reference)[0]["rank"]
                    if shortcut != (actual := rank_by_command(genome, records, case["sex"], terms, scratch)):
                        sys.exit(
                            f"{case['case']} in {genome.name}: rank {shortcut} here, {actual} by svrank run"
                        )
    report(pl.DataFrame(results), arguments.output)


if __name__ == "__main__":
    main()
