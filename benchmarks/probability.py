"""Whether the causal SV comes first, whether its score is a probability, and whether health gives none.

Each solved case is planted in each whole genome, as that genome's caller would write it. The same genome with
the same terms, and no causal SV, is the patient in whom nothing should be found.
"""

import argparse
import logging
import random
import tempfile
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from benchmarks.event_odds import event_odds, with_ratios, with_scores
from benchmarks.probability_report import report
from benchmarks.solved_cases import solved_cases
from recipes.call_sets import CALL_SETS
from recipes.patients import usable_terms
from recipes.planted_genomes import HEALTHY, planted_events, planter_of, side_by_side, with_status
from svrank.events.nesting import unnested
from svrank.infer.model import Model
from svrank.phenotype.evidence import evidence_from_terms, evidence_without_terms
from svrank.phenotype.ontology import ontology_of
from svrank.phenoweight import phenoweight
from svrank.phenoweight.syndromes import KnownLoci
from svrank.pipeline import score_events
from svrank.rank import rank
from svrank.rank.odds import with_weights_by_mode
from svrank.rank.score import with_call_weights, with_changes
from svrank.rank.status import STATUS
from svrank.rank.weights import shipped_weights
from svrank.reference import Reference
from svrank.variants import read_calls

LEAST_WEIGHT = 1e-9  # a healthy gene's, before its fit. Below it no terms could make the gene matter.
MOST_RIVALS = 200  # of a genome's events, the best; a cause below them all has no rank
_ON_X_OR_Y = pl.col("chrom").str.contains("[XY]")
_KEPT = (
    *("call_set", "patient", "event", "chrom", "allele", "aneuploidy", "svtype", "parts", "causes"),
    *("listed_effect", "syndrome", "junction_only", "depth_is_silent", "tandem", "inherited_from"),
    *("stated_origin", "zygosity", "father", "mother"),
)


@dataclass(frozen=True)
class Weighed:
    """The ranked events and their genes, with every factor but the fit to the terms."""

    events: pl.DataFrame
    genes: pl.DataFrame

    @staticmethod
    def of(events, reference):
        events = with_call_weights(events, reference)
        genes = with_changes(unnested(events, "genes"), events, reference)
        genes = with_weights_by_mode(genes, events, reference, shipped_weights())
        modes = (pl.col(f"{mode}_disease") * pl.col(f"{mode}_genotype") for mode in ("dominant", "recessive"))
        matters = pl.col("call_weight") * pl.col("effect") * pl.max_horizontal(modes) > LEAST_WEIGHT
        is_planted = (events["patient"] != HEALTHY).gather(genes["row"])
        genes = genes.filter(matters | is_planted).drop("dominant_fit", "recessive_fit")
        return Weighed(events.select(*_KEPT, "is_ranked"), genes).where(pl.col("is_ranked"))

    def where(self, holds):
        kept = self.events.with_row_index("row").filter(
            holds, pl.col("row").is_in(self.genes["row"].implode())
        )
        genes = self.genes.filter(pl.col("row").is_in(kept["row"].implode()))
        return Weighed(kept.drop("row"), genes.with_columns(pl.col("row").rle_id()))

    def __add__(self, other):
        moved = other.genes.with_columns(pl.col("row") + self.events.height)
        return Weighed(pl.concat([self.events, other.events]), pl.concat([self.genes, moved], rechunk=True))

    def odds(self, loci, evidence, reference):
        """The events with their odds and their top gene, as rank/score.py gives them."""
        found = event_odds(with_ratios(self.genes, self.events, loci, evidence, reference))
        return self.events.select("call_set", "patient", "event", "chrom", "allele", "aneuploidy").hstack(
            found
        )


def weighed(call_set, healthy, planted, reference):
    """All the patients of one genome. One with several events is weighed alone, as those may be a pair."""
    events = side_by_side(healthy, planted).with_columns(call_set=pl.lit(call_set.name))
    patient, is_ranked = pl.col("patient"), pl.col("is_ranked")
    several = planted.filter(patient.is_duplicated())["patient"].unique().sort().to_list()
    found = Weighed.of(events, reference).where(~patient.is_in(several))
    for number in several:
        status = pl.when(is_ranked).then(pl.lit("ranked", STATUS)).otherwise("status")
        own = events.filter(patient.is_in([HEALTHY, number])).with_columns(status=status)
        alone = Weighed.of(own, reference).where(patient == number)
        found += Weighed(alone.events.with_columns(pl.col("allele") + events.height), alone.genes)
    return found


def scored(events):
    """Best first, with a planted event after any that ties with it."""
    events = with_scores(events).with_columns(is_cause=pl.col("patient") != HEALTHY)
    return events.sort("score", "odds", "is_cause", descending=[True, True, False]).with_row_index("rank", 1)


def outcomes(odds, case, call_sets):
    """For each genome, with and without the cause: its first event, its causes, and all that score 0.01."""
    odds = odds.partition_by("call_set", as_dict=True)
    for call_set in call_sets:
        own, differs = odds[call_set.name,], case.sex not in (None, call_set.sex)
        healthy = own.filter(~(_ON_X_OR_Y & differs), patient=HEALTHY).top_k(MOST_RIVALS, by="odds")
        with_cause = pl.concat([healthy, own.filter(pl.col("patient") != HEALTHY)])
        for has_cause, events in ((False, healthy), (True, with_cause)):
            shown = scored(events).filter(
                (pl.col("rank") == 1) | (pl.col("score") >= 0.01) | pl.col("is_cause")
            )
            yield shown.with_columns(has_cause=has_cause)


def phenotypes(case, reference, without_terms):
    ontology = ontology_of(reference)
    terms, known = usable_terms(case.hpo, ontology), ontology.without(case.pmid) if case.pmid else ontology
    two = random.Random(case.name).sample(terms, min(2, len(terms)))
    by_terms = {
        name: evidence_from_terms(each, known, reference.genes)
        for name, each in (("all", terms), ("two", two))
    }
    return by_terms | {"none": without_terms}


def by_the_stages(planter, case, data, evidence, reference, model):
    """The cause's rank and score when the patient's whole file is read and ranked, as `svrank run` does."""
    call_set = planter.call_set
    header, records = call_set.lines(data)
    if case.sex not in (None, call_set.sex):
        records = [line for line in records if not line.startswith(("chrX", "chrY"))]
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "patient.vcf")
        path.write_text("".join(header + records + case.records(planter)))
        calls = read_calls(
            path, reference, sex=case.sex or call_set.sex, genome="GRCh38", sample=call_set.sample
        )
    ranking = rank(phenoweight(score_events(calls, reference, model), reference, evidence), reference)
    planted = ranking.variants.filter(pl.col("records").list.max() >= len(records))
    return planted.select("rank", "score").row(0)


def results(cases, planters, genomes, reference, check=None):
    without_terms, found = evidence_without_terms(ontology_of(reference), reference.genes), []
    healthy, planted = (genomes.where((pl.col("patient") == HEALTHY) == wanted) for wanted in (True, False))
    known_genes = set(reference.genes.symbols.filter(reference.gene_facts.in_hpo))
    for number, case in enumerate(cases):
        own = healthy + planted.where(pl.col("patient") == number)
        loci = KnownLoci.of(own.events, reference)
        call_sets = [planter.call_set for planter in planters if all(map(planter.can_call, case.alleles))]
        for terms, evidence in phenotypes(case, reference, without_terms).items():
            rows = pl.concat(outcomes(own.odds(loci, evidence, reference), case, call_sets))
            described = {"case": case.name, "paper": case.paper, "source": case.source, "terms": terms}
            described |= {
                "genes": case.genes,
                "svtype": case.alleles[0].svtype,
                "length": case.alleles[0].length,
            }
            described["is_known"] = not known_genes.isdisjoint(case.genes.split(","))
            found.append(rows.with_columns(pl.lit(value).alias(name) for name, value in described.items()))
            if check and terms == "all":
                check(number, case, evidence, rows)
    return pl.concat(found, how="vertical_relaxed")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="The folder with patients/, genomes/, call_sets/ and mirror/")
    parser.add_argument("--updated", type=Path, required=True, help="An update, without the tested families")
    parser.add_argument("--embedded", action="store_true", help="Rank with the embedded reference")
    parser.add_argument("--split", choices=["dev", "test"], required=True)
    parser.add_argument("--check-every", type=int, default=10, help="Rank every nth case's whole file too")
    parser.add_argument("-o", "--output", type=Path, required=True)
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    data, updated, model = arguments.data, Reference(arguments.updated), Model(device="cpu")
    reference = Reference.embedded() if arguments.embedded else updated
    cases = solved_cases(data, arguments.split)
    # The test's patients are planted in every genome, but only the test's people count towards its figures.
    call_sets = [each for each in CALL_SETS if arguments.split in (each.split, "test")]
    planters, genomes = [planter_of(each, data, updated, model) for each in call_sets], None
    for planter in planters:
        healthy = with_status(planter.call_set.read(data, reference), reference, model)
        own = weighed(planter.call_set, healthy, planted_events(planter, cases, reference, model), reference)
        genomes = genomes + own if genomes else own

    checks, on_grch38 = [], [planter for planter in planters if planter.call_set.build == "GRCh38"]

    def check(number, case, evidence, rows):
        planter = on_grch38[number // arguments.check_every % len(on_grch38)]
        here = rows.filter("is_cause", call_set=planter.call_set.name)
        if number % arguments.check_every == 0 and here.height:
            whole = by_the_stages(planter, case, data, evidence, reference, model)
            checks.append((*here.select("rank", "score").row(0), *whole))

    found = results(cases, planters, genomes, reference, check)
    arguments.output.mkdir(parents=True, exist_ok=True)
    found.write_csv(arguments.output / "outcomes.tsv", separator="\t")
    report(found, arguments.split, arguments.output)
    print(
        f"\nOf {len(checks)} patients whose whole file was ranked too, "
        f"{sum(rank == whole for rank, _, whole, _ in checks)} had the same rank. "
        f"The scores differed by at most {max(abs(score - whole) for _, score, _, whole in checks):.3f}."
    )


if __name__ == "__main__":
    main()
