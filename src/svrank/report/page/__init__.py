"""report.html: one page, with nothing to fetch, that shows why each candidate ranks where it does."""

from collections.abc import Sequence
from pathlib import Path

from markupsafe import Markup

from svrank import policy
from svrank.rank import Ranking
from svrank.rank.score import Method
from svrank.reference import Reference
from svrank.report.markup import render
from svrank.report.page import locus
from svrank.report.page.candidates import describe_candidates
from svrank.report.page.links import article_link, disease_link


def write_page(
    ranking: Ranking, heat_maps: Sequence[Markup | None], reference: Reference, path: Path
) -> None:
    """Draw the page, with each candidate's heat map. Nothing is scored here."""
    ontology = ranking.diseases.ontology if ranking.diseases else None
    phenotype = ranking.summary["phenotype"] or {}
    excluded = {term: term for term in phenotype.get("excluded", ())}
    if ontology:
        excluded = {term: ontology.names.get(term, term) for term in map(ontology.current, excluded)}
    page = render(
        "report.html",
        summary=ranking.summary,
        settings=ranking.summary["settings"],
        phenotype=phenotype,
        terms=phenotype.get("terms", {}) if ontology else {},
        excluded=excluded,
        method=Method.of(ranking.candidates.stamp),
        failed=ranking.failed_but_high(),
        unplaced=ranking.unplaced(),
        candidates=describe_candidates(ranking, reference, heat_maps),
        policy=policy,
        locus=locus,
        article_link=article_link,
        disease_link=disease_link,
        script=render("report.js"),
    )
    path.write_text(page, encoding="utf-8")
