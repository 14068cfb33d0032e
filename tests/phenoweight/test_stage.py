"""What `phenoweight` hands on: the factors that depend on the phenotype, and no score of its own."""

import numpy as np
import pytest
from builders import MARFAN, sv

from svrank.events.nesting import unnested
from svrank.phenotype.evidence import evidence_from_terms
from svrank.phenotype.ontology import ontology_of
from svrank.phenoweight import phenoweight
from svrank.phenoweight.deepsvp import SvModel
from svrank.pipeline import score_events
from svrank.rank import rank

MICROCEPHALY = "HP:0011451,HP:0009879"


@pytest.fixture
def weighed(read, reference, model):
    """A deletion of parts of FBN1 and CEP152, weighed for terms that are joined by commas."""

    def weighed(terms, **options):
        inferred = score_events(read(sv("DEL", "chr15", 48_600_000, 48_750_000)), reference, model)
        evidence = terms and evidence_from_terms(terms.split(","), ontology_of(reference), reference.genes)
        return phenoweight(inferred, reference, evidence, **options)

    return weighed


@pytest.mark.parametrize("alpha", [0, 0.4, 1])
def test_the_papers_alpha_formulas(weighed, reference, alpha):
    table = weighed(MARFAN, alpha=alpha)
    event, genes = table.events.row(0, named=True), unnested(table.events, "genes")
    assert event["p_sv_phen"] == pytest.approx(event["p_sv"] * genes["phenotype_match"].max() ** alpha)
    np.testing.assert_allclose(genes["p_gene_phen"], genes["p_gene"] * genes["phenotype_match"] ** alpha)


@pytest.mark.parametrize("alpha", [0.4, 1])
def test_alpha_is_the_power_of_the_fit(weighed, reference, alpha):
    table = weighed(MARFAN, alpha=alpha)
    (event,) = rank(table, reference).candidates.events.to_dicts()
    # No gene fits these terms better than FBN1, and its loss causes the diseases that do.
    assert event["fit"] == pytest.approx(table.stamp.phenotype["best_ratio"] ** alpha, rel=0.01)
    assert sum(gene["gene_score"] for gene in event["genes"]) == pytest.approx(event["score"], rel=1e-5)


def test_at_an_alpha_of_0_the_terms_do_not_change_the_score(weighed, reference):
    scores = {
        rank(weighed(terms, alpha=0), reference).variants["score"].item() for terms in (MARFAN, MICROCEPHALY)
    }
    assert scores == {rank(weighed(None), reference).variants["score"].item()}


@pytest.mark.parametrize(("terms", "gene"), [(MARFAN, "FBN1"), (MICROCEPHALY, "CEP152")])
def test_the_phenotype_chooses_among_an_svs_genes(weighed, terms, gene):
    assert unnested(weighed(terms).events, "genes")["gene"][0] == gene


def test_only_deepsvps_score_is_handed_on(weighed, reference):
    events = weighed(MARFAN).events
    assert {"score", "top_gene", "gene_score"}.isdisjoint(events.columns + unnested(events, "genes").columns)
    assert events["deepsvp_score"].item() is None
    by_deepsvp = weighed(MARFAN, sv_model=SvModel.named("deepsvp-max"))
    assert rank(by_deepsvp, reference).variants["score"].item() == pytest.approx(
        by_deepsvp.events["deepsvp_score"].item(), rel=1e-5
    )
