"""Which of a patient's terms a gene's diseases show, for a person to read."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal

import polars as pl

from svrank.phenotype.likelihood import disease_ratios
from svrank.phenotype.ontology import Ontology
from svrank.phenotype.profiles import HALLMARK, term_frequency

How = Literal["same", "narrower", "broader", "related"]
_Kin = list[tuple[How, set[str]]]


@dataclass(frozen=True)
class Match:
    how: How
    name: str  # of the disease's own term
    frequency: str  # as HPO states it, if it does

    @property
    def full(self) -> bool:
        return self.how in ("same", "narrower")


@dataclass(frozen=True)
class Disease:
    id: str
    name: str
    inheritance: list[str]
    described: bool
    matches: dict[str, Match]  # by the patient's term; one that is absent has no match
    conflicts: dict[str, Match]  # by a term that was excluded in the patient
    unreported: list[str]  # names of what the disease nearly always shows, and the patient's terms do not

    @property
    def full_matches(self) -> int:
        return sum(match.full for match in self.matches.values())


class Diseases:
    """The diseases of some genes, by their Entrez IDs. With terms, the best fit comes first."""

    def __init__(
        self, ontology: Ontology, genes: Collection[int], terms: Sequence[str], excluded: Sequence[str]
    ) -> None:
        self._ontology = ontology
        pairs = ontology.profiles.pairs
        if terms:
            pairs = disease_ratios(ontology.profiles, terms, excluded)
            pairs = pairs.sort(pl.col("ratio").round_sig_figs(9), descending=True, maintain_order=True)
        pairs = pairs.filter(pl.col("entrez").is_in(list(genes)))
        self._of_gene: dict[int, list[str]] = dict(pairs.group_by("entrez").agg("disease").iter_rows())
        annotations = ontology.release.annotations.join(pairs, on="disease", how="semi")
        self._annotations = annotations.with_columns(share=term_frequency()).sort(
            "disease", -pl.col("share"), "term", "frequency"
        )
        self._names: dict[str, str] = dict(
            self._annotations.unique("disease", keep="first").select("disease", "name").rows()
        )
        self._kin = {term: self._kin_of(term) for term in terms}
        self._excluded = {term: self._kin_of(term)[:2] for term in excluded}

    def names(self, gene: int) -> list[str]:
        return [self._names.get(disease, disease) for disease in self._of_gene.get(gene, ())]

    def of(self, gene: int, most: int) -> list[Disease]:
        return [self._disease(disease) for disease in self._of_gene.get(gene, [])[:most]]

    def _kin_of(self, term: str) -> _Kin:
        """The terms that match it, the closest kind first. Two that share only an organ are not related."""
        ontology = self._ontology
        parents = [parent for parent in ontology.parents(term) if len(ontology.phenotypes_above(parent)) > 2]
        return [
            ("same", {term}),
            ("narrower", ontology.terms_below(term)),
            ("broader", ontology.phenotypes_above(term)),
            ("related", {kin for parent in parents for kin in ontology.terms_below(parent)}),
        ]

    def _disease(self, disease: str) -> Disease:
        names, ids = self._ontology.names, self._annotations["disease"]
        first = ids.search_sorted(disease)
        rows = self._annotations.slice(first, ids.search_sorted(disease, "right") - first).to_dicts()
        shown = [row for row in rows if row["aspect"] == "P"]

        def closest(kin_by_term: dict[str, _Kin]) -> dict[str, Match]:
            found = {}
            for term, kinds in kin_by_term.items():
                for how, row in islice(
                    ((how, row) for how, kin in kinds for row in shown if row["term"] in kin), 1
                ):
                    stated = names.get(row["frequency"], row["frequency"]).lower()
                    found[term] = Match(how, names[row["term"]], stated)
            return found

        unreported = [
            names[row["term"]]
            for row in shown
            if row["share"] >= HALLMARK
            and not any(row["term"] in kin for kinds in self._kin.values() for _, kin in kinds[:3])
            and not any(row["term"] in kin for kinds in self._excluded.values() for _, kin in kinds)
        ]
        modes = {names[row["term"]].removesuffix(" inheritance") for row in rows if row["aspect"] == "I"}
        return Disease(
            disease,
            self._names.get(disease, disease),
            sorted(modes),
            bool(shown),
            closest(self._kin),
            closest(self._excluded),
            list(dict.fromkeys(unreported)),
        )
