"""The ontology as a graph, and how much of a patient's phenotype each gene's diseases explain."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from svrank.intervals import Ints
from svrank.phenotype.release import HpoRelease

_PHENOTYPIC_ABNORMALITY = "HP:0000118"


class Ontology:
    def __init__(self, release: HpoRelease) -> None:
        terms = release.terms
        self.version = release.version
        self.names: dict[str, str] = dict(terms.select("term", "name").iter_rows())
        self.obsolete: dict[str, str | None] = dict(
            terms.filter("obsolete").select("term", "replaced_by").iter_rows()
        )
        self._parents: dict[str, list[str]] = dict(terms.select("term", "parents").iter_rows())
        self._children: dict[str, list[str]] = {}
        for term, parents in self._parents.items():
            for parent in parents:
                self._children.setdefault(parent, []).append(term)

        annotations = release.annotations.filter(aspect="P").select("disease", "term")
        diseases = annotations.select(pl.col("disease").unique().sort()).with_row_index("number")
        self._disease_count = diseases.height
        self._disease_genes = release.disease_genes.join(diseases, on="disease")
        by_term = annotations.join(diseases, on="disease").group_by("term").agg("number")
        self._annotated: dict[str, list[int]] = dict(by_term.iter_rows())
        self._showing: dict[str, Ints] = {}

    def is_phenotype(self, term: str) -> bool:
        """False for the root and for modes of inheritance, onsets and other modifiers."""
        return _PHENOTYPIC_ABNORMALITY in _reachable(term, self._parents) - {term}

    def _diseases_showing(self, term: str) -> Ints:
        if term not in self._showing:
            below = _reachable(term, self._children)
            found = {disease for narrower in below for disease in self._annotated.get(narrower, ())}
            self._showing[term] = np.fromiter(found, np.int64)
        return self._showing[term]

    def information_matched(self, terms: Sequence[str]) -> pl.DataFrame:
        """For each gene, its best disease's mean information shared with the terms.

        A term's information is -log of the share of diseases that show it. A disease shares with a
        patient's term the information of that term's narrowest ancestor which it shows.
        """
        total = np.zeros(self._disease_count)
        for term in terms:
            shared = np.zeros(self._disease_count)
            for ancestor in _reachable(term, self._parents):
                if len(showing := self._diseases_showing(ancestor)):
                    shared[showing] = np.maximum(shared[showing], np.log(self._disease_count / len(showing)))
            total += shared
        of_pairs = self._disease_genes.with_columns(
            score=total[self._disease_genes["number"].to_numpy()] / len(terms)
        )
        return of_pairs.group_by("entrez").agg(pl.col("score").max().round(9))


def _reachable(term: str, links: Mapping[str, Sequence[str]]) -> set[str]:
    found, waiting = {term}, [term]
    while waiting:
        new = set(links.get(waiting.pop(), ())) - found
        found |= new
        waiting += new
    return found
