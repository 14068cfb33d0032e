"""Everything that the page says of each candidate."""

from collections.abc import Sequence

import polars as pl
from markupsafe import Markup

from svrank.acmg import worksheets
from svrank.defaults import BUILD
from svrank.events.columns import DIRECT
from svrank.genome.chromosomes import is_sex_linked
from svrank.rank import Ranking
from svrank.rank.score import Method
from svrank.rank.second_hits import damages
from svrank.reference import Reference
from svrank.reference.transcript import Transcript
from svrank.report.page.consequence import consequence, regulatory_effects
from svrank.report.page.diseases import CandidateDiseases
from svrank.report.page.links import gene_links, region_links
from svrank.report.page.locus import Loci
from svrank.report.page.notation import Notation
from svrank.report.page.parts import Part, parts_of
from svrank.report.page.reasons import factors, inheritance
from svrank.report.records import GeneRecord, OtherEvent, event_records

_MOST_GENES, _MOST_DISTANT_GENES, _MOST_DISEASES, _MOST_PARTS, _MOST_OTHERS = 12, 3, 3, 6, 5


def describe_candidates(
    ranking: Ranking, reference: Reference, heat_maps: Sequence[Markup | None] | None
) -> list["Candidate | MitochondrialCandidate"]:
    count = ranking.candidates.events.height
    if not count:
        return []
    sources = _Sources(ranking, reference)
    return [
        Candidate(row, sources, heat_maps[row] if heat_maps else None)
        if sources.events[row]["parts"]
        else MitochondrialCandidate(row, sources)
        for row in range(count)
    ]


class _Sources:
    """What is looked up once for all the candidates. A candidate is known by its `row` among them."""

    def __init__(self, ranking: Ranking, reference: Reference) -> None:
        table = ranking.candidates
        self.reference, self.stamp = reference, table.stamp
        self.events = event_records(table.events)
        self.best_genes = [_best_genes(event["genes"]) for event in self.events]
        self.diseases = CandidateDiseases(ranking, self.best_genes, reference)
        self.worksheets = worksheets(table.events, ranking.acmg)
        self.damaging_events = _damaging_events(ranking)
        self.regulation = regulatory_effects(table.events, reference)
        self.gene_ids = reference.genes.table.select("hgnc_id", "ensembl")
        self.notation = Notation(reference)
        self.loci = Loci(reference, ranking.declined, as_probabilities=not Method.of(table.stamp).is_deepsvps)


class Gene:
    """A line of a candidate's table of genes."""

    def __init__(self, row: int, scores: GeneRecord, parts: list[Part], sources: _Sources) -> None:
        genes, gene_row = sources.reference.genes, scores["gene_row"]
        regulation = sources.regulation.get((row, gene_row))
        self.scores = scores
        self.transcript = Transcript.of(gene_row, genes)
        finding = sources.events[row]["finding"]
        self.consequence = finding or consequence(parts, scores, self.transcript, genes, regulation)
        is_top = gene_row == sources.events[row]["top_row"]
        self.diseases = sources.diseases.of(row, gene_row, _MOST_DISEASES if is_top else 1)
        self.links = gene_links(scores["gene"], *sources.gene_ids.row(gene_row))


class Candidate:
    """A candidate's card. Its attributes are what the templates show."""

    def __init__(self, row: int, sources: _Sources, heat_map: Markup | None) -> None:
        self.event = event = sources.events[row]
        self.heat_map = heat_map
        self.acmg = sources.worksheets[row]

        # Its genes: the best few in full, and the names of all that it hits directly.
        parts = parts_of(event)
        self.genes = [Gene(row, scores, parts, sources) for scores in sources.best_genes[row]]
        self.hit = [gene["gene"] for gene in event["genes"] if gene["relation"] in DIRECT]

        # Its top gene: a recessive disease that this event alone cannot cause, and other events in it.
        top, diseases = self.genes[0].transcript, self.genes[0].diseases
        self.carrier_of = sources.diseases.carried(row, diseases)
        damaging = sources.damaging_events.get(event["top_gene"], [])
        self.same_gene = [other for other in damaging if other["event"] != event["event"]][:_MOST_OTHERS]

        # Why it ranks where it does.
        nearest = min(parts, key=lambda part: part.gap_to(top.start, top.end))
        sex_linked = is_sex_linked(BUILD, nearest.chrom, top.start - nearest.origin, top.end - nearest.origin)
        self.factors = factors(event, sources.stamp, has_disease=diseases.known, sex_linked=sex_linked)
        self.inheritance = inheritance(event)

        # Where it lies.
        self.bands = sources.notation.bands(parts)
        self.iscn = sources.notation.iscn(parts, balanced=event["balanced"])
        self.hgvs = [] if event["finding"] else sources.notation.hgvs(parts)[:_MOST_PARTS]
        self.links = region_links(nearest, sources.reference.genome.lengths[nearest.chrom])
        gene_scores = {gene["gene_row"]: gene["gene_score"] for gene in event["genes"]}
        self.drawings = sources.loci.drawings(parts, gene_scores, top)


class MitochondrialCandidate:
    """The card of a mitochondrial deletion. It has one line for all its genes, and no drawing or notation."""

    acmg = carrier_of = iscn = heat_map = None
    same_gene = hgvs = drawings = ()
    bands, inheritance = "mitochondrial", "Not determined; such a deletion is seldom inherited"

    def __init__(self, row: int, sources: _Sources) -> None:
        self.event = event = sources.events[row]
        self.hit = list(dict.fromkeys(cause["gene"] for cause in event["causes"]))
        self.factors = factors(event, sources.stamp, has_disease=True, sex_linked=False)
        self.links: dict[str, str] = {}
        scores = {"gene": event["top_gene"], "p_gene": event["p_sv"], "gene_score": event["score"]}
        line = {
            "scores": scores | {"articles": None, "phenotype_source": None},
            "transcript": {"name": "NC_012920.1"},
            "consequence": event["finding"],
            "diseases": sources.diseases.of(row, None, _MOST_DISEASES),
            "links": {"OMIM": gene_links(event["top_gene"], "", None)["OMIM"]},
        }
        self.genes = [line]


def _best_genes(genes: list[GeneRecord]) -> list[GeneRecord]:
    """Of an event's genes, best first: those that it touches, and the best few of those that it does not."""
    distant = [gene["gene_row"] for gene in genes if gene["relation"] == "regulatory"]
    left_out = set(distant[_MOST_DISTANT_GENES:])
    return [gene for gene in genes if gene["gene_row"] not in left_out][:_MOST_GENES]


def _damaging_events(ranking: Ranking) -> dict[str, list[OtherEvent]]:
    """For each candidate's top gene, the best ranked events that damage it."""
    hits = ranking.genes.filter(
        damages(pl.col("mechanism")),
        pl.col("gene").is_in(ranking.candidates.events["top_gene"].implode()),
    )
    ranked = ranking.variants.filter(status="ranked").select(*OtherEvent.__annotations__)
    details = pl.struct(ranked.columns).sort_by("rank").head(_MOST_OTHERS + 1)
    return dict(
        hits.select("event", "gene").join(ranked, on="event").group_by("gene").agg(details).iter_rows()
    )
