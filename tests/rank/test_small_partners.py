"""Pairing an SV with a small variant in a recessive gene."""

import math

import pytest
from builders import GRCH38, read_tsv, record, sv, write_vcf
from fitted import odds_of, with_a_working_copy
from vep_builders import PED, TRIO, csq_header, small, transcript, write_vep_vcf

from svrank.errors import DataError
from svrank.phenotype.evidence import evidence_from_terms
from svrank.phenotype.ontology import ontology_of
from svrank.phenoweight import phenoweight
from svrank.phenoweight.deepsvp import SvModel
from svrank.pipeline import score_events
from svrank.rank import rank
from svrank.rank.small_partners import SmallHits
from svrank.report.page.candidates import describe_candidates

TERMS = ["HP:0012236", "HP:0001738", "HP:0002110"]
CFTR, INSIDE = ("chr7", 117_500_000, 117_510_000), 117_504_300
STOP = small("CFTR", "stop_gained")
FRAMESHIFT = f"CSQ={transcript('CFTR', 'frameshift_variant', Allele='-')}"


@pytest.fixture(scope="module")
def evidence(reference):
    return evidence_from_terms(TERMS, ontology_of(reference), reference.genes)


@pytest.fixture
def paired(tmp_path, read, reference, model, evidence):
    """The first ranked SV's row."""

    def paired(svs, variants, samples=("patient",), theirs=None, meta=None, fit=evidence, **options):
        scored = score_events(read(*svs, samples=samples, **options), reference, model)
        path = write_vep_vcf(tmp_path / "small.vcf", variants, theirs or samples, meta)
        hits = SmallHits.read(path, reference, scored.stamp.settings, 0.01, keep_failed=False)
        return rank(phenoweight(scored, reference, fit), reference, small_variants=hits).variants.row(
            0, named=True
        )

    return paired


def test_a_pair_counts_as_both_copies(paired):
    alone, pair = (paired([sv("DEL", *CFTR)], variants) for variants in ([], [STOP]))
    assert alone["second_hit"] is None
    assert pair["second_hit"] == "CFTR stop_gained at chr7:117559559 C>T; phase unknown"
    assert pair["score"] == pytest.approx(paired([sv("DEL", *CFTR, "1/1")], [])["score"])
    assert odds_of(pair["score"]) > 2 * odds_of(alone["score"])


def test_a_milder_variant_raises_it_less(paired):
    variants = [
        STOP,
        small("CFTR"),
        small("CFTR", "splice_region_variant"),
        small("CFTR", csq={"SIFT": "tolerated(0.6)", "PolyPhen": "benign(0.01)"}),
    ]
    scores = [paired([sv("DEL", *CFTR)], [variant])["score"] for variant in variants]
    assert scores == sorted(scores, reverse=True) and scores[0] > scores[1] > scores[2]


@pytest.mark.parametrize(
    "variant",
    [
        small("CFTR", "synonymous_variant"),
        small("CFTR", "stop_gained", csq={"gnomADe_AF": 0.2}),
        small("CFTR", csq={"CLIN_SIG": "likely_benign"}),
        small("CFTR", "stop_gained", filter="LowQual"),
        small("CFTR", "stop_gained", gt="0/0"),
        small("ALDOB", "stop_gained"),
        # The SV itself, in a file of all the patient's variants.
        record("chr7", CFTR[1] - 30, "C", FRAMESHIFT, ref="C" * 200),
    ],
)
def test_what_is_no_second_hit(paired, variant):
    assert paired([sv("DEL", *CFTR)], [variant]) == paired([sv("DEL", *CFTR)], [])


@pytest.mark.parametrize(
    "variant",
    [
        small("CFTR", "intron_variant", csq={"CLIN_SIG": "pathogenic"}),
        record("chr7", 117_559_559, "C", FRAMESHIFT, ref="C" * 60),
    ],
)
def test_a_known_deep_intronic_variant_or_a_long_indel_is_a_second_hit(paired, variant):
    assert paired([sv("DEL", *CFTR)], [variant])["score"] == paired([sv("DEL", *CFTR)], [STOP])["score"]


@pytest.mark.parametrize(("gt", "pos"), [("1/1", CFTR[2] + 500), ("0/1", CFTR[2] - 500)])
def test_an_imprecise_end_does_not_rule_a_pair_out(paired, gt, pos):
    loose = record("chr7", CFTR[1], "<DEL>", f"END={CFTR[2]};CIPOS=-9,9;CIEND=-900,900")
    found = paired([loose], [small("CFTR", "stop_gained", gt, pos=pos)])
    assert found["score"] > paired([loose], [])["score"]


def test_a_doubt_about_the_annotation_goes_with_the_pair(paired):
    anothers = small("CFTR", "stop_gained", csq={"Allele": "A", "gnomADe_AF": 0.3})
    assert "may be another allele's" in paired([sv("DEL", *CFTR)], [anothers])["second_hit"]


def test_a_dominant_gene_or_a_whole_gain_has_no_pair(paired):
    assert (
        paired([sv("DEL", "chr2", 166_040_000, 166_050_000)], [small("SCN1A", "stop_gained")])["second_hit"]
        is None
    )
    assert paired([sv("DUP", "chr7", 117_400_000, 117_720_000)], [STOP])["second_hit"] is None


@pytest.mark.parametrize(
    ("gt", "pos", "counts", "words"),
    [
        ("1/1", INSIDE, True, "inside the deletion, so on the other copy"),
        ("0/1", INSIDE, False, "one of the two calls is wrong"),
        ("1/1", None, False, "on both copies"),
    ],
)
def test_a_deletion_unmasks_a_variant_that_looks_homozygous(paired, gt, pos, counts, words):
    found = paired([sv("DEL", *CFTR)], [small("CFTR", "stop_gained", gt, pos=pos)])
    assert words in found["second_hit"]
    assert (found["score"] > paired([sv("DEL", *CFTR)], [])["score"]) == counts


@pytest.mark.parametrize(
    "line", ["##contig=<ID=chr1,length=249250621>", '##VEP="v112" assembly="GRCh37.p13"']
)
def test_positions_on_another_build_are_not_compared(paired, caplog, line):
    meta = (line, csq_header())
    found = paired([sv("DEL", *CFTR)], [small("CFTR", "stop_gained", pos=INSIDE)], meta=meta)
    assert found["second_hit"].endswith("phase unknown") and "by gene alone" in caplog.text


@pytest.mark.parametrize(
    ("parents", "keeps_a_copy", "words"),
    [
        ("0/0\t0/1", 0, "one from each parent"),
        ("0/1\t0/0", 1, "same copy"),
        ("0/1\t./.", 1, "same copy"),
        ("0/0\t0/0", 0, "phase unknown"),
    ],
)
def test_a_healthy_parent_may_carry_half_of_a_pair(paired, tmp_path, parents, keeps_a_copy, words):
    (tmp_path / "family.ped").write_text(PED)
    variant = small("CFTR", "stop_gained", f"0/1\t{parents}")
    found = paired([sv("DEL", *CFTR, "0/1\t0/1\t0/0")], [variant], TRIO, ped=tmp_path / "family.ped")
    assert found["family_weight"] == 1 and words in found["second_hit"]
    assert found["genotype_weight"] == with_a_working_copy(keeps_a_copy)


def test_a_variant_called_over_the_deletions_star_allele_pairs(paired):
    variant = record("chr7", INSIDE, "T,*", f"CSQ={transcript('CFTR', 'stop_gained')}", "1/2", ref="C")
    assert paired([sv("DEL", *CFTR)], [variant])["second_hit"].endswith("so on the other copy")


def test_a_common_deletion_stays_ranked_with_its_pair(paired):
    common = record("chr7", CFTR[1], "<DEL>", f"END={CFTR[2]};POP=0.015")
    assert paired([common], [], af_key=["POP"])["status"] == "filtered"
    kept = paired([common], [STOP], af_key=["POP"])
    assert kept["status"] == "ranked" and "small variant" in kept["reason"]


def test_without_a_phenotype_a_pair_raises_the_odds(paired):
    alone, pair = (
        odds_of(paired([sv("DEL", *CFTR)], variants, fit=None)["score"]) for variants in ([], [STOP])
    )
    assert pair == pytest.approx(odds_of(paired([sv("DEL", *CFTR, "1/1")], [], fit=None)["score"]), rel=1e-2)
    assert pair > 5 * alone


@pytest.mark.parametrize(
    ("alpha", "method"), [(1, None), (0.5, None), (0, None), (1, "deepsvp-max"), (1, "deepsvp-average")]
)
def test_the_reports_factors_make_a_pairs_score(tmp_path, read, reference, model, evidence, alpha, method):
    (tmp_path / "family.ped").write_text(PED)
    calls = read(sv("DEL", *CFTR, "0/1\t0/1\t0/0"), samples=TRIO, ped=tmp_path / "family.ped")
    scored, sv_model = score_events(calls, reference, model), method and SvModel.named(method, None)
    path = write_vep_vcf(tmp_path / "small.vcf", [small("CFTR", gt="0/1\t0/0\t0/1")], TRIO)
    hits = SmallHits.read(path, reference, scored.stamp.settings, 0.01, keep_failed=False)
    weighted = phenoweight(scored, reference, evidence, alpha=alpha, sv_model=sv_model)
    ranking = rank(weighted, reference, small_variants=hits)
    (found,) = describe_candidates(ranking, reference, None)
    product = math.prod(factor.value for factor in found.factors)
    assert product == pytest.approx(found.event["score" if method else "odds"], rel=1e-3)
    assert rank(weighted, reference).variants["score"][0] < found.event["score"] <= 1


def test_another_persons_variants_are_not_taken_silently(paired, tmp_path, caplog):
    deletion = [sv("DEL", *CFTR)]
    assert paired(deletion, [STOP], theirs=["lane_7"])["second_hit"] and "one person?" in caplog.text
    with pytest.raises(DataError, match="no sample is called 'patient'"):
        paired(deletion, [small("CFTR", gt="0/1\t0/0")], theirs=["a", "b"])
    (tmp_path / "family.ped").write_text(PED)
    with pytest.raises(DataError, match="no sample is called 'patient'"):
        paired(deletion, [STOP], theirs=["father"], ped=tmp_path / "family.ped")


@pytest.mark.parametrize("phenotype", [["--hpo", ",".join(TERMS)], []])
def test_the_pair_is_shown_wherever_the_sv_is(svrank, tmp_path, phenotype):
    calls = write_vcf(tmp_path / "calls.vcf", [sv("DEL", *CFTR)], (GRCH38,))
    variants = write_vep_vcf(tmp_path / "small.vcf", [STOP])
    result = svrank("run", calls, *phenotype, "--small-variants", variants, "-o", tmp_path / "out")
    pair = read_tsv(tmp_path / "out" / "variants.tsv")["second_hit"].item()
    page = (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    assert pair in result.stdout and pair.replace(">", "&gt;") in page
    assert "A small variant may damage" in page and "Look for a second variant" not in page
