"""The tutorial's figures and its arithmetic are those of a real run.

What it shows of the terminal is checked with every other page's, in test_manual_commands.py.
"""

import math
import re
from decimal import Decimal

import polars as pl
import pytest
from builders import MARFAN, read_tsv
from click.testing import CliRunner
from manual_pages import DOCS, ROOT, blocks_in, commands_in

from svrank.cli import main
from svrank.phenotype.evidence import evidence_from_terms
from svrank.phenotype.ontology import ontology_of
from svrank.phenoweight import phenoweight
from svrank.pipeline import score_events
from svrank.rank import rank
from svrank.variants import read_calls

TUTORIAL = DOCS / "start/tutorial.md"
TEXT = TUTORIAL.read_text(encoding="utf-8")
FACTORS = ["prior_odds", "call_weight", "effect", "disease_weight", "genotype_weight", "fit"]
TIMES = "\N{MULTIPLICATION SIGN}"


def table_headed(*headings):
    """The rows of the table whose header starts with these cells, each by its first cell."""
    for table in re.findall(r"(?:^\|.*\n)+", TEXT.replace("`", ""), re.MULTILINE):
        header, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines())
        if tuple(header[: len(headings)]) == headings:
            return {row[0]: dict(zip(header, row, strict=True)) for row in rows}
    raise LookupError(headings)


def as_rounded(figure):
    """Equal to any number that rounds to this figure, at the digits that it is written with."""
    return pytest.approx(float(figure), abs=0.501 * 10 ** Decimal(figure).as_tuple().exponent)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """The folder in which the tutorial's commands have been run."""
    folder = tmp_path_factory.mktemp("tutorial")
    (folder / "examples").symlink_to(ROOT / "examples")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        for _, *arguments in commands_in(TUTORIAL):
            result = CliRunner().invoke(main, arguments, catch_exceptions=False)
            assert result.exit_code == 0, result.output
    return folder


@pytest.fixture(scope="module")
def candidates(results, reference, model):
    """The best event by run and top gene. The tables lack the odds, so the library ranks again."""
    seizures_and_delay = "HP:0001250,HP:0001263"
    runs = {
        "out": ("patient.vcf", MARFAN, {}),
        "child": ("trio.vcf", seizures_and_delay, {"sample": "child"}),
        "trio": ("trio.vcf", seizures_and_delay, {"ped": ROOT / "examples/trio.ped"}),
    }
    found = {}
    for folder, (calls, terms, options) in runs.items():
        evidence = evidence_from_terms(terms.split(","), ontology_of(reference), reference.genes)
        inferred = score_events(read_calls(ROOT / "examples" / calls, reference, **options), reference, model)
        events = rank(phenoweight(inferred, reference, evidence), reference).candidates.events
        written = read_tsv(results / folder / "variants.tsv").head(events.height)
        assert events["score"].to_list() == pytest.approx(written["score"].to_list(), rel=1e-4)
        found[folder] = {row["top_gene"]: row for row in events.reverse().iter_rows(named=True)}
    return found


@pytest.mark.parametrize("gene", ["FBN1", "CCBE1"])
def test_the_factors_are_the_runs_and_multiply_to_its_odds(candidates, gene):
    shown = {factor: row[gene] for factor, row in table_headed("factor", "question").items()}
    event = candidates["out"][gene]
    assert list(shown) == [*FACTORS, "odds"]
    for factor, figure in shown.items():
        assert event[factor] == as_rounded(figure), factor
    # Each of the six is rounded to three digits.
    assert math.prod(float(shown[factor]) for factor in FACTORS) == pytest.approx(event["odds"], rel=0.01)


def test_the_worked_product_has_the_tables_factors(candidates):
    shown = {factor: row["FBN1"] for factor, row in table_headed("factor", "question").items()}
    product = f" {TIMES} ".join(shown[factor] for factor in FACTORS)
    assert f"> {product} \N{ALMOST EQUAL TO} {shown['odds']}\n" in TEXT
    said = re.findall(r"^\*\*The [\w' ]+ (?:is|are) ([\d.]+)\.\*\*", TEXT, re.MULTILINE)
    assert said == [shown[factor] for factor in FACTORS]
    event = candidates["out"]["FBN1"]
    assert (event["mechanism"], event["effect"]) == ("disrupted", event["genes"][0]["p_gene"])
    assert "The file has two other rare calls of its kind" in TEXT and event["peers"] == 2


def test_the_worked_score_comes_from_the_odds(candidates):
    odds, rivals, score = re.search(r"> (\S+) / \(1 \+ (\S+) \+ \1\) = (\S+)", TEXT).groups()
    first, *others = sorted(candidates["out"].values(), key=lambda event: event["rank"])
    assert first["odds"] == as_rounded(odds) and first["score"] == as_rounded(score)
    assert sum(event["odds"] for event in others) == as_rounded(rivals)
    assert float(odds) / (1 + float(rivals) + float(odds)) == as_rounded(score)


def test_the_family_weights_turn_the_childs_odds_into_the_trios(candidates):
    alone, in_trio = candidates["child"], candidates["trio"]
    calls = pl.read_csv(ROOT / "examples/trio.vcf", separator="\t", comment_prefix="##")
    shown = table_headed("gene", "father", "mother")
    assert shown.keys() == in_trio.keys()
    for gene, row in shown.items():
        event = in_trio[gene]
        assert calls.filter(ID=event["id"])["father", "mother"].row(0) == (row["father"], row["mother"])
        assert alone[gene]["odds"] == as_rounded(row["odds alone"])
        assert event["family_weight"] == float(row["family_weight"])
        assert event["odds"] == as_rounded(row["odds in the trio"])
        rise = 10 if event["inheritance"] == "de novo" else 1
        assert event["odds"] == pytest.approx(alone[gene]["odds"] * event["family_weight"] * rise, rel=1e-4)


def test_the_files_that_it_names_are_as_it_shows(results):
    assert all((results / name).exists() for name in table_headed("file", "contents"))
    assert (ROOT / "examples/trio.ped").read_text() in [block.text for block in blocks_in(TUTORIAL)]
