"""The rows of `Ranking.candidates`, as the page's code reads them.

Each row holds all of the table's columns, and the templates may show any. The ones that Python reads are
declared here. events/columns.py says what the stage table's mean, and rank/ those that it adds.
"""

from typing import TypedDict

import polars as pl


class PartRecord(TypedDict):
    kind: str
    chrom: str
    start: int
    end: int
    keeps_left: bool | None
    mate: int | None
    start_low: int
    start_high: int
    end_low: int
    end_high: int


class GeneRecord(TypedDict):
    """What an event does to one gene."""

    gene_row: int
    gene: str
    relation: str
    mechanism: str
    p_gene: float
    effect: float
    gene_score: float
    phenotype_match: float | None
    phenotype_source: str | None
    leading_ontology: str | None
    articles: str | None


class PairRecord(TypedDict):
    """A gene in which the event meets a small variant."""

    gene_row: int
    small_hit: float


class EventRecord(TypedDict):
    # As called.
    event: str
    svtype: str
    length: int | None
    parts: list[PartRecord]
    zygosity: str
    father: str | None
    copies: float | None
    imprecise: bool
    junction_only: bool
    mosaic: bool
    tandem: bool | None
    balanced: bool
    aneuploidy: str | None
    depth_is_silent: bool
    finding: str | None
    causes: list[dict[str, str]]
    # As scored. The genes come best first.
    genes: list[GeneRecord]
    top_gene: str
    top_row: int
    mechanism: str
    change: str | None
    syndrome: str | None
    doubts: dict[str, float]
    peers: float
    recessive: bool | None
    credible_af: float | None
    inheritance: str | None
    inherited_from: str | None
    imprint: str | None
    unseen_in_a_parent: bool
    segregation: str | None
    affected_family: float | None
    relatives: list[str | None]
    near_declined: bool
    unconfirmed_junction: bool
    pairs: list[PairRecord] | None
    paired: float
    # The factors of the score. A row has values only for its method's, which rank/score.py lists.
    prior_odds: float
    effect: float
    disease_weight: float
    other_genes: float
    fit: float
    genotype_weight: float
    call_weight: float | None
    family_weight: float | None
    score: float
    p_sv: float
    deepsvp_score: float
    pair_weight: float


class OtherEvent(TypedDict):
    """The little that is said of a ranked event in another's card."""

    event: str
    rank: int
    svtype: str
    length: int | None


def event_records(candidates: pl.DataFrame) -> list[EventRecord]:
    return candidates.to_struct().to_list()
