"""What report.html says, read without a browser."""

import csv
import html
import json
import math
import re
import shutil
from dataclasses import replace
from types import UnionType
from typing import get_args, get_origin, get_type_hints

import pytest
from builders import MARFAN, SHARED, random_records, record, sv, write_hpo_release, write_vcf

from svrank.infer.model_file import save_model
from svrank.io.wording import figure
from svrank.phenotype.disease_fits import DiseaseFits
from svrank.phenotype.evidence import evidence_from_terms
from svrank.phenotype.matches import Diseases
from svrank.phenotype.ontology import ontology_of
from svrank.phenoweight import phenoweight
from svrank.pipeline import score_events
from svrank.rank import rank
from svrank.rank.score import DEEPSVP_FACTORS, FACTORS
from svrank.report.explain.candidates import explain_candidates
from svrank.report.page.candidates import describe_candidates
from svrank.report.records import EventRecord, GeneRecord, PartRecord
from svrank.stage import read_chunks, write_chunks

FBN1 = sv("DEL", "chr15", 48_452_561, 48_463_240)
HEAT_MAP = "Input × gradient"  # noqa: RUF001


def text_of(folder):
    page = re.sub(r"(?s)<(style|script)>.*?</\1>", "", (folder / "report.html").read_text(encoding="utf-8"))
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page)).split())


@pytest.mark.parametrize("terms", [MARFAN.split(","), None])
def test_every_kind_of_event_is_explained_by_factors_that_make_its_odds(read, reference, model, terms):
    evidence = terms and evidence_from_terms(terms, ontology_of(reference), reference.genes)
    calls = read(*random_records(reference, 50, seed=4))
    ranking = rank(phenoweight(score_events(calls, reference, model), reference, evidence), reference)
    candidates = describe_candidates(
        ranking, reference, explain_candidates(ranking.candidates, reference, None)
    )
    assert {candidate.event["svtype"] for candidate in candidates} == {"DEL", "DUP", "INS", "INV", "BND"}
    other_methods_factors = set(DEEPSVP_FACTORS) - set(FACTORS)
    for candidate in candidates:
        product = math.prod(factor.value for factor in candidate.factors)
        if "Other genes" not in [factor.name for factor in candidate.factors]:
            # It is left out only where the page would print it as 1.
            assert figure(candidate.event["other_genes"]) == figure(1)
            product *= candidate.event["other_genes"]
        assert product == pytest.approx(candidate.event["odds"], rel=1e-3)
        assert candidate.heat_map and candidate.hgvs
        assert candidate.event["top_gene"] in candidate.drawings[0].genes[0].label
        event = candidate.event
        assert_as_declared(event, EventRecord, unused=other_methods_factors)
        assert_as_declared(event["genes"][0], GeneRecord)
        assert_as_declared(event["parts"][0], PartRecord)


def assert_as_declared(record, declared, unused=()):
    for name, kind in get_type_hints(declared).items():
        allowed = get_args(kind) if get_origin(kind) is UnionType else (kind,)
        if name not in unused:
            assert isinstance(record[name], tuple(get_origin(each) or each for each in allowed)), name


def test_a_family_a_filter_and_a_failed_call(svrank, tmp_path):
    records = [
        sv("DEL", "chr1", 215_900_000, 215_950_000, "0/1\t0/1\t0/0"),
        sv("DUP", "chr1", 216_050_000, 216_100_000, "0/1\t0/0\t0/1"),
        sv("DEL", "chr15", 48_452_561, 48_463_240, "0/1\t0/0\t0/0", filter="LowQual"),
    ]
    calls = write_vcf(tmp_path / "trio.vcf", records, samples=("child", "dad", "mum"))
    (tmp_path / "ped").write_text("f child dad mum 1 2\nf dad 0 0 1 1\nf mum 0 0 2 1\n")
    svrank("run", calls, "--ped", tmp_path / "ped", "--hpo", "HP:0000510,HP:0000007", "-o", tmp_path)
    text = text_of(tmp_path)
    for said in (
        "For research use.",
        "Rod-cone dystrophy HP:0000510",
        "HP:0000007 was not used",
        "2 ranked 1 filtered 0 skipped 1 failed the caller's filters",
        "led by DEL_chr15_48452562_48463240 in FBN1",
        "Compound heterozygous, carried by the father",
        "Biallelic (compound heterozygous)",
        "Not classified",
        "Also in USH2A duplication of 50.0 kb at rank 2",
    ):
        assert said in text


@pytest.mark.parametrize(
    ("call", "sex", "said"),
    [
        (
            sv("DEL", "chrX", 31_960_000, 31_975_000, "1\t0\t0/1"),
            1,
            "Hemizygous, weighed for a sex-linked disease.",
        ),
        (sv("DEL", "chrX", 31_960_000, 31_975_000, "0/1\t0\t0/1"), 2, "may leave her a healthy carrier"),
        (sv("DEL", "chr15", 48_452_561, 48_463_240, "0/1\t0/1\t0/1"), 1, "Inherited; both parents carry it."),
        (sv("DEL", "chr1", 215_900_000, 215_950_000, "1/1\t0/1\t0/0"), 1, "uniparental disomy"),
        (
            sv("DEL", "chr1", 215_900_000, 215_950_000, "0/0\t0/0\t0/0"),
            1,
            "Called absent, so taken as heterozygous",
        ),
    ],
)
def test_the_reasons_for_a_genotype(svrank, tmp_path, call, sex, said):
    calls = write_vcf(tmp_path / "trio.vcf", [call], samples=("child", "dad", "mum"))
    (tmp_path / "ped").write_text(f"f child dad mum {sex} 2\nf dad 0 0 1 1\nf mum 0 0 2 1\n")
    svrank("run", calls, "--ped", tmp_path / "ped", "--hpo", "HP:0003707", "--keep-absent", "-o", tmp_path)
    assert said in text_of(tmp_path)


def test_points_are_not_called_withheld_where_none_are(svrank, tmp_path):
    svrank("run", write_vcf(tmp_path / "calls.vcf", [FBN1]), "-o", tmp_path)
    assert "0.30 Uncertain" in text_of(tmp_path) and "withheld" not in text_of(tmp_path)


def test_no_candidates(svrank, tmp_path):
    svrank("run", write_vcf(tmp_path / "calls.vcf", []), "-o", tmp_path)
    assert "No SV was ranked" in text_of(tmp_path)


def test_which_terms_match(reference):
    terms = {
        "HP:0001166": "same",  # arachnodactyly
        "HP:0000517": "narrower",  # an abnormal lens
        "HP:0011003": "broader",  # high myopia
        "HP:0001250": None,  # seizure
    }
    fits = DiseaseFits(ontology_of(reference), list(terms), ["HP:0002616", "HP:0000819"])
    marfan = Diseases(fits, ["OMIM:154700"]).described("OMIM:154700")
    assert {term: (term in marfan.matches and marfan.matches[term].how) or None for term in terms} == terms
    assert marfan.matches["HP:0011003"].name == "Myopia"
    assert (marfan.terms_shown, list(marfan.conflicts)) == (3, ["HP:0002616"])
    assert marfan.inheritance == ["Autosomal dominant"]


@pytest.fixture
def weighted_with_own_files(svrank, tmp_path, model):
    """The files are gone before `rank`, as in a pipeline that gives each stage its own machine."""
    own = tmp_path / "own"
    own.mkdir()
    (own / "domains.bed").write_text("chr15\t48000000\t49000000\n")
    file = model.file
    save_model(own / "model", file.architecture, file.weights, file.manifest, {"note": "another file"})
    calls = write_vcf(tmp_path / "calls.vcf", [FBN1, sv("DEL", "chr15", 48_700_000, 48_705_000)])
    options = {
        "segment": ["--noncoding", own / "domains.bed"],
        "annotate": [],
        "infer": ["--model", own / "model"],
        "phenoweight": ["--hpo", "HP:0000003", "--hpo-release", write_hpo_release(own / "hpo")],
    }
    svrank("run", calls, *(word for words in options.values() for word in words), "-o", tmp_path / "run")
    for stage, words in options.items():
        svrank(stage, calls, *words, "-o", calls := tmp_path / stage)
    shutil.rmtree(own)
    return calls


def test_a_stage_file_carries_the_users_own_files_to_the_report(svrank, tmp_path, weighted_with_own_files):
    svrank("rank", weighted_with_own_files, "--report", tmp_path / "report.html")
    text = text_of(tmp_path)
    assert text == text_of(tmp_path / "run")
    assert text.count(HEAT_MAP) == 2 and "disease 1 OMIM:1" in text and "term 0000003 ✓ matches" in text


def test_without_them_nothing_is_shown_from_other_files(svrank, tmp_path, weighted_with_own_files):
    write_chunks(tmp_path / "bare", [replace(next(read_chunks(weighted_with_own_files)), attached={})])
    result = svrank("rank", tmp_path / "bare", "--report", tmp_path / "report.html")
    text = text_of(tmp_path)
    assert "no heat maps" in result.stderr and "terms cannot be matched" in result.stderr
    assert HEAT_MAP not in text and "✓" not in text and "No heat map" in text


def test_excluded_terms_and_another_tools_scores(svrank, tmp_path):
    features = [{"type": {"id": "HP:0001166"}}, {"type": {"id": "HP:0001083"}, "excluded": True}]
    (tmp_path / "p.json").write_text(json.dumps({"id": "p", "phenotypicFeatures": features}))
    (tmp_path / "genes.txt").write_text("gene\tscore\nFBN1\t1\nSOX9\t0.5\n")
    calls = write_vcf(tmp_path / "calls.vcf", [FBN1])
    svrank("run", calls, "--hpo", tmp_path / "p.json", "-o", tmp_path / "a")
    assert "Ruled out in the patient, yet described Ectopia lentis" in text_of(tmp_path / "a")
    svrank("run", calls, "--gene-scores", tmp_path / "genes.txt", "-o", tmp_path / "b")
    assert "By the place of FBN1 in the table" in text_of(tmp_path / "b")


@pytest.mark.parametrize("separator", ["\t", ",", ";"])
def test_no_cell_is_a_formula_whichever_separator_a_spreadsheet_takes(svrank, tmp_path, separator):
    calls = write_vcf(
        tmp_path / "calls.vcf",
        [record("chr15", 48_452_561, "<DEL>", "END=48463240", id="=1+1;=2+2", filter="q;=3+3")],
    )
    svrank("run", calls, "-o", tmp_path)
    for name in ("variants.tsv", "genes.tsv"):
        text = (tmp_path / name).read_text()
        cells = [cell for row in csv.reader(text.splitlines(), delimiter=separator) for cell in row]
        assert "2+2" in text and not any(cell.startswith("=") for cell in cells)


def test_the_page_stays_under_5_mb_with_huge_svs_long_ids_and_many_terms(svrank, tmp_path, reference):
    records = [
        sv(kind, f"chr{number}", 1, 46_000_000, id="x" * 100_000)
        for number in range(1, 23)
        for kind in ("DEL", "DUP", "INV")
    ]
    terms = sorted(ontology_of(reference).terms_below("HP:0000924"))[:300]
    svrank("run", write_vcf(tmp_path / "calls.vcf", records), "--hpo", ",".join(terms), "-o", tmp_path)
    assert (tmp_path / "report.html").stat().st_size < 5e6


@pytest.mark.skipif(not SHARED.is_dir(), reason="needs the real genomes")
def test_a_real_genomes_unconfirmed_calls_are_marked(svrank, tmp_path):
    svrank("run", SHARED / "genomes" / "NA19461.manta.vcf.gz", "-o", tmp_path)
    text = text_of(tmp_path)
    assert (tmp_path / "report.html").stat().st_size < 5e6
    assert "this call rests on a junction" in text and text.count(HEAT_MAP) == 50


@pytest.mark.parametrize(
    ("value", "text"),
    [(1, "1"), (0.9996, "0.99"), (0.5, "0.5"), (0.00123, "0.0012"), (4.7e-5, "5e-5"), (0, "0")],
)
def test_figures(value, text):
    assert figure(value) == text
