"""Files that released versions wrote. Each stage_format_ folder of stored/ has one format's, made from the
same calls. The reference_ folder has those of calls around the genes that came after that reference.
"""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import polars as pl
import pytest
from array_builders import search
from builders import MARFAN, read_tsv
from polars.testing import assert_frame_equal

from svrank import policy
from svrank.annotate import annotate
from svrank.errors import DataError
from svrank.events.nesting import unnested
from svrank.events.stamp import FORMAT_VERSION
from svrank.infer import infer
from svrank.phenotype.evidence import evidence_from_terms
from svrank.phenotype.ontology import ontology_of
from svrank.phenoweight import phenoweight
from svrank.rank import rank
from svrank.reference import Reference
from svrank.reference.earlier import WithEarlierGenes, earlier_genes
from svrank.reference.store import DESCRIPTION
from svrank.report.explain.candidates import explain_candidates
from svrank.segment import segment
from svrank.stage import joined, migration, read_chunks
from svrank.variants import read_calls

STORED = Path(__file__).parents[1] / "stored" / "stage_format_1"
STAGES = ["segment", "annotate", "infer", "phenoweight"]
EARLIER_ID = "6da444a4abda37fb"
EARLIER = STORED.with_name(f"reference_{EARLIER_ID}")
ROUGH = "the probabilities are rough"


def ranked_from(svrank, folder, stored, tmp_path, *options, calls=STORED / "calls.vcf"):
    given = folder / f"{stored}.parquet"
    for stage in STAGES[STAGES.index(stored) + 1 :]:
        terms = ["--hpo", MARFAN] * (stage == "phenoweight")
        svrank(stage, given, *terms, *options, "-o", given := tmp_path / f"{stage}.parquet")
    svrank("rank", given, "--calls", calls, *options, "-o", tmp_path)
    return read_tsv(tmp_path / "variants.tsv")


@pytest.mark.parametrize("stored", STAGES)
def test_a_stage_file_of_format_1_is_ranked(svrank, tmp_path, stored):
    now, then = ranked_from(svrank, STORED, stored, tmp_path), read_tsv(STORED / "variants.tsv")
    # `rank` works the score out, and terms that are weighed again give today's match.
    kept = then.drop("score") if stored == "phenoweight" else then.drop("score", "p_sv_phen")
    assert_frame_equal(now.select(kept.columns), kept, rel_tol=1e-4)
    assert now["tier"].to_list() == ["strong", None, None]


@pytest.mark.parametrize("version", range(2, FORMAT_VERSION + 1))
@pytest.mark.parametrize("stored", STAGES)
def test_a_stage_file_of_a_later_format_is_ranked_and_explained(svrank, tmp_path, stored, version):
    folder = STORED.with_name(f"stage_format_{version}")
    now, then = ranked_from(svrank, folder, stored, tmp_path), read_tsv(folder / "variants.tsv")
    kept = then.drop(
        "score", "tier", "call_weight", "genotype_weight", strict=False
    )  # which `rank` works out
    assert now["tier"][0] == "strong"
    kept = kept if stored == "phenoweight" else kept.drop("p_sv_phen", "mechanism")
    # The class is decided by `rank`, which no longer calls a noncoding deletion uncertain.
    # The third call is mitochondrial, and was skipped before format 6.
    classes = ["Uncertain significance", "Not classified", "Not classified" if version >= 6 else None]
    kept = kept.with_columns(acmg_class=pl.Series(classes))
    kept = kept if "acmg_class" in then else kept.drop("acmg_class")
    assert_frame_equal(now.select(kept.columns), kept, rel_tol=1e-4)
    distant = "enhancers" if stored == "phenoweight" and version < 4 else "regulatory region"
    mechanisms = ["mitochondrial deletion", distant] if version >= 6 else [distant, None]
    assert now["mechanism"].to_list() == ["disrupted", *mechanisms]
    assert now["tier"][0] == "strong" and "strong" not in now["tier"][1:]
    assert "No heat map" not in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("version", range(1, 7))
def test_a_stored_phenoweight_file_keeps_its_own_effects_and_fits(reference, version):
    """Up to format 6, the score of these calls was effect x fit x call_weight, and the best fit was 1."""
    folder = STORED.with_name(f"stage_format_{version}")
    table = joined(read_chunks(folder / "phenoweight.parquet"))
    now = rank(table, reference).candidates.events
    products = now["effect"] * now["fit"] / table.stamp.phenotype["best_ratio"]
    then = read_tsv(folder / "variants.tsv").filter(status="ranked")
    then = then.with_columns(score=pl.col("score") / then.get_column("call_weight", default=1))
    assert dict(zip(now["id"], products, strict=True)) == pytest.approx(
        dict(then["id", "score"].rows()), rel=1e-4
    )


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_stored_file_has_the_best_ratio_that_its_terms_give_today(reference, version, caplog):
    folder = STORED.with_name(f"stage_format_{version}")
    stored = joined(read_chunks(folder / "phenoweight.parquet")).stamp.phenotype
    source = "combined" if version >= 3 else "ontology"
    evidence = evidence_from_terms(MARFAN.split(","), ontology_of(reference), reference.genes, [], source)
    again = phenoweight(joined(read_chunks(folder / "infer.parquet")), reference, evidence).stamp.phenotype
    assert stored["best_ratio"] == pytest.approx(again["best_ratio"], rel=1e-6)
    assert stored["best_ratio"] > 1000 and ROUGH not in caplog.text


def test_an_old_file_that_was_weighed_by_the_literature_warns_that_it_is_rough(caplog):
    assert stored_table("phenoweight").stamp.phenotype["best_ratio"] == policy.USUAL_BEST_RATIO
    assert caplog.text.count(ROUGH) == 1


def test_an_old_file_with_no_terms_warns_only_if_a_phenotype_weighed_it(reference, caplog):
    stamp = joined(read_chunks(STORED.with_name("stage_format_6") / "phenoweight.parquet")).stamp
    assert migration.with_best_ratio(replace(stamp, phenotype=None), {}, reference).phenotype is None
    assert ROUGH not in caplog.text
    by_a_table = migration.with_best_ratio(replace(stamp, phenotype={"source": "scores.tsv"}), {}, reference)
    assert by_a_table.phenotype == {"source": "scores.tsv", "best_ratio": policy.USUAL_BEST_RATIO}
    assert ROUGH in caplog.text


def test_format_4_keeps_deepsvps_score(reference):
    folder = STORED.with_name("stage_format_4")
    now = rank(joined(read_chunks(folder / "phenoweight_deepsvp.parquet")), reference).variants
    then = read_tsv(folder / "variants_deepsvp.tsv")
    assert now.select("id", "top_gene", "score").rows() == then.select("id", "top_gene", "score").rows()


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION))
def test_an_earlier_format_gets_the_columns_of_today_s(version):
    def columns(number):
        events = joined(
            read_chunks(STORED.with_name(f"stage_format_{number}") / "phenoweight.parquet")
        ).events
        return set(events.columns), set(unnested(events, "genes").columns)

    assert columns(version) == columns(FORMAT_VERSION)


def stored_table(stage):
    return joined(read_chunks(EARLIER / f"{stage}.parquet"))


def direct_genes(folder):
    """The genes that the calls overlap, but for those of the call that holds a new gene."""
    genes = read_tsv(folder / "genes.tsv").filter(pl.col("relation") != "regulatory", pl.col("id") != "ic1")
    return genes.sort("id", "gene").select("id", "gene", "relation", "p_gene", "articles")


@pytest.mark.parametrize("stored", STAGES)
def test_a_stage_file_of_an_earlier_reference_keeps_its_genes(svrank, tmp_path, stored):
    ranked = ranked_from(svrank, EARLIER, stored, tmp_path, calls=EARLIER / "calls.vcf")
    top_genes = dict(ranked.select("id", "top_gene").rows())
    assert (top_genes["fbn1"], top_genes["nf1"], top_genes["dmd"]) == ("FBN1", "NF1", "DMD")
    # Only the stored `phenoweight` file was weighed by the literature.
    unlike = [] if stored == "phenoweight" else ["articles"]
    assert_frame_equal(direct_genes(tmp_path).drop(unlike), direct_genes(EARLIER).drop(unlike), rel_tol=1e-4)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert page.count("What the model went by") - page.count("No heat map") == ranked.height


def test_a_score_beside_a_new_gene_is_explained_by_the_genes_that_gave_it(reference):
    candidates = rank(stored_table("phenoweight"), reference).candidates
    assert "ic1" in candidates.events["id"]
    assert all(explain_candidates(candidates, migration.reference_that_measured(candidates, reference), None))


@pytest.mark.parametrize("stored", STAGES)
def test_the_library_takes_a_stage_file_of_an_earlier_reference(stored, reference, model, caplog):
    steps = [
        lambda table: annotate(table, reference, model.file.manifest),
        lambda table: infer(table, reference, model),
        lambda table: phenoweight(table, reference, None),
    ]
    table = stored_table(stored)
    for step in steps[STAGES.index(stored) :]:
        table = step(table)
    ranking = rank(table, reference)
    genes = unnested(ranking.candidates.events, "genes")
    assert genes["gene"].to_list() == reference.genes.symbols.gather(genes["gene_row"]).to_list()
    assert ranking.summary["versions"]["reference"] == reference.id
    # A call in a new gene is scored for it where that can still be done, and is pointed out where not.
    pointed_out = "lacked H19" in (ranking.variants.filter(id="ic1")["reason"][0] or "")
    assert ("H19" in genes.filter(relation="exonic")["gene"]) == (stored == "segment") != pointed_out
    assert ("(H19)" in caplog.text) == pointed_out


def test_an_earlier_reference_s_segments_become_today_s(reference):
    table = stored_table("segment")
    table.require("segment", reference.id)
    fresh = segment(read_calls(EARLIER / "calls.vcf", reference), reference)
    assert table.events["segments"].to_list() == fresh.events["segments"].to_list()


def test_format_3_gains_its_aneuploidies_and_each_part_s_confidence_interval(reference):
    stored, fresh = stored_table("infer").events, read_calls(EARLIER / "calls.vcf", reference).events
    assert stored.filter(id="trisomy")["aneuploidy"].to_list() == ["Trisomy 21"]
    assert stored["aneuploidy"].count() == 1
    (insertion,) = stored.filter(id="nf1")["parts"][0]
    assert [insertion[name] for name in ("start_low", "start_high", "end_low", "end_high")] == [-5, 6, -5, 6]
    # Format 3 did not keep the interval of a junction's second record.
    assert stored["parts"][1:].to_list() == fresh["parts"][1:].to_list()
    assert [(end["start_low"], end["end_high"]) for end in stored["parts"][0]] == [(-3, 4), (0, 0)]
    assert set(fresh.columns) <= set(stored.columns)


def test_format_3_gains_the_genes_that_its_lift_lost():
    """Its chain lifted only FBN1's surroundings."""
    events = stored_table("segment_grch37").events
    assert events.select("id", "unplaced_genes").rows() == [("fbn1", None), ("hnf1b", "HNF1B")]
    assert events["skip_reason"][1] == "does not lift cleanly to GRCh38 (on GRCh37 it holds HNF1B)"


def test_a_withdrawn_gene_leaves_the_scores_and_stops_the_features(reference, monkeypatch):
    genes = earlier_genes(EARLIER_ID).with_columns(pl.col("hgnc_id").replace("HGNC:2928", "withdrawn"))
    monkeypatch.setattr(migration, "earlier_genes", lambda _: genes)
    table = stored_table("infer")
    table.require("infer", reference.id)
    symbols = unnested(table.events, "genes")["gene"]
    assert "FBN1" in symbols and "DMD" not in symbols
    with pytest.raises(DataError, match="no longer has DMD"):
        stored_table("annotate").require("annotate", reference.id)


@pytest.fixture(scope="module")
def earlier_reference(tmp_path_factory, reference):
    """A user's folder with the earlier reference's genes and ID."""
    folder = tmp_path_factory.mktemp("earlier") / "reference"
    shutil.copytree(reference.folder, folder)
    for name in ("genes", "gene_scores", "exons"):
        WithEarlierGenes(EARLIER_ID).table(name).write_parquet(folder / f"{name}.parquet")
    (folder / DESCRIPTION).write_text(json.dumps(reference.description | {"id": EARLIER_ID}))
    return folder


@pytest.mark.parametrize("stored", ["segment", "phenoweight"])
def test_a_kept_reference_takes_its_own_stage_files_as_they_are(svrank, tmp_path, earlier_reference, stored):
    options = "--reference", earlier_reference
    ranked_from(svrank, EARLIER, stored, tmp_path, *options, calls=EARLIER / "calls.vcf")
    assert "H19" not in read_tsv(tmp_path / "genes.tsv")["gene"]
    assert_frame_equal(*(direct_genes(it).drop("articles") for it in (tmp_path, EARLIER)), rel_tol=1e-4)
    assert json.loads((tmp_path / "summary.json").read_text())["versions"]["reference"] == EARLIER_ID


def test_an_earlier_stage_file_is_refused_by_a_third_reference(tmp_path, reference):
    (tmp_path / DESCRIPTION).write_text(json.dumps(reference.description | {"id": "another"}))
    table = next(read_chunks(EARLIER / "infer.parquet", Reference(tmp_path)))
    with pytest.raises(DataError, match=f"made with reference {EARLIER_ID}, not another"):
        table.require("infer", "another")


def test_a_reference_without_the_later_tables_takes_the_embedded_ones(svrank, tmp_path, reference):
    later, old = (
        ["dosage_regions", "other_curations", "hi_predictors", "grch37_blocks", "grch37_genes"],
        tmp_path / "old",
    )
    shutil.copytree(reference.folder, old, ignore=lambda *_: [f"{name}.parquet" for name in later])
    tables = [name for name in reference.description["tables"] if name not in later]
    (old / "reference.json").write_text(json.dumps(reference.description | {"tables": tables}))
    assert Reference(old).dosage_regions.equals(reference.dosage_regions)
    assert Reference(old).genome.read_grch37_blocks().equals(reference.table("grch37_blocks"))
    for name, options in {"then": ["--reference", old], "now": []}.items():
        svrank(
            "rank",
            STORED / "phenoweight.parquet",
            "--calls",
            STORED / "calls.vcf",
            *options,
            "-o",
            tmp_path / name,
        )
    assert_frame_equal(*(read_tsv(tmp_path / name / "variants.tsv") for name in ("then", "now")))


def test_an_array_model_and_decisions_of_format_1_are_used(svrank, tmp_path):
    folder = STORED.with_name("array_format_1")
    given = [folder / "signal.csv"], "--model", folder / "model.safetensors"
    assert search(svrank, tmp_path, *given)["probability"].to_list() == pytest.approx(
        [1, 0.0118, 0.0004, 1], abs=2e-4
    )
    # The keys under which browsers hold the two candidates' decisions.
    page = (tmp_path / "out/review.html").read_text(encoding="utf-8")
    assert all(
        key in page for key in ("svrank-review-1:", "58f8a7afaf69bc2d01dfd938", "83da86a045a8c3505b5f3671")
    )
    calls = search(svrank, tmp_path, *given, "--decisions", folder / "decisions.tsv")
    assert calls["status"].to_list() == ["negative", "negative", "negative", "positive"]


def test_profiles_and_scores_of_format_1_open(svrank, tmp_path):
    folder = STORED.with_name("outliers_format_1")
    given = folder / "cohort.vcf.gz", "--profiles", folder / "profiles.parquet"
    svrank("outliers", "score", *given, "--term", "HP:0001083,HP:0002540", "-o", tmp_path / "scored")
    svrank("outliers", "gather", folder, "-o", tmp_path / "gathered")
    for name in ("scored", "gathered"):
        assert_frame_equal(read_tsv(tmp_path / name / "outliers.tsv"), read_tsv(folder / "outliers.tsv"))


def test_phenoweight_warns_once_of_a_gene_that_the_earlier_reference_lacked(svrank, tmp_path):
    result = svrank("phenoweight", EARLIER / "infer.parquet", "-o", tmp_path / "weighted.parquet")
    assert result.output.count("(H19)") == 1
