"""The digests by which summary.json says what a result depends on."""

import pytest
from builders import sv

from svrank import policy
from svrank.rank import summary
from svrank.rank.summary import digest_inputs


def changed_digests(before, after):
    return [name for name in before if before[name] != after[name]]


def test_a_ranking_records_what_made_it(ranked, reference):
    versions = ranked(None, sv("DEL", "chr15", 48_452_561, 48_463_240)).summary["versions"]
    assert list(versions) == ["svrank", "reference", "model", "policy", "weights", "tables"]
    assert versions.items() >= digest_inputs(reference).items()
    assert {"genes", "dosage_regions", "loci/syndromes"} <= set(versions["tables"])


@pytest.mark.parametrize(
    ("name", "value"),
    [("SPLICE_EFFECT", 0.31), ("KEPT_BY_MECHANISM", policy.KEPT_BY_MECHANISM | {"pseudogene": 0.5})],
)
def test_another_policy_has_another_digest(reference, monkeypatch, name, value):
    before = digest_inputs(reference)
    monkeypatch.setattr(policy, name, value)
    assert changed_digests(before, digest_inputs(reference)) == ["policy"]


def test_the_policys_words_are_not_in_its_digest(reference, monkeypatch):
    before = digest_inputs(reference)
    monkeypatch.setattr(policy, "__doc__", "Other words.")
    assert digest_inputs(reference) == before


@pytest.mark.parametrize("name", ["WEIGHTS_FILE", "SHIPPED_EMBEDDINGS"])
def test_other_weights_have_another_digest(reference, monkeypatch, tmp_path, name):
    before = digest_inputs(reference)
    (tmp_path / "refitted").write_bytes(getattr(summary, name).read_bytes() + b" ")
    monkeypatch.setattr(summary, name, tmp_path / "refitted")
    assert changed_digests(before, digest_inputs(reference)) == ["weights"]
