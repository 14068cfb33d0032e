"""The factors of an event's score, each with its reason in words."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from svrank.phenoweight.syndromes import OVER_10_MB
from svrank.rank.call_weight import LONGEST_SURE_JUNCTION
from svrank.wording import figure

Event = Mapping[str, Any]

_RAISED_BY = {
    "splice site": "it lies at a splice site",
    "promoter": "it takes part of the promoter",
    "enhancers": "it takes or moves some of the gene's enhancers",
}
_SLIGHT = 0.9


@dataclass(frozen=True)
class Factor:
    name: str
    value: float
    reason: str


def rests_on_a_junction(event: Event) -> bool:
    by_copies = event["svtype"] in ("DEL", "DUP")
    return bool(by_copies and event["junction_only"] and event["length"] > LONGEST_SURE_JUNCTION)


def factors(event: Event, has_disease: bool, stamp_phenotype: Mapping[str, Any] | None) -> list[Factor]:
    """Their product is the score."""
    gene = event["genes"][0]
    if event["call_weight"] is None:
        found = [
            Factor("Pathogenicity", event["p_sv"], "The model's p_sv. No phenotype weighs in this rank.")
        ]
    else:
        others = gene["effect"] * event["call_weight"] * event["genotype_weight"]
        fit = float(f"{gene['gene_score'] / others:.4g}") if others else 0
        found = [
            Factor("Effect on the gene", gene["effect"], _effect(gene)),
            Factor("Fit to the phenotype", fit, _fit(event, has_disease, stamp_phenotype or {})),
            Factor("Genotype", event["genotype_weight"], _genotype(event)),
            Factor("Evidence for the call", event["call_weight"], _call(event)),
        ]
    if event["family_weight"] is not None:
        found.append(Factor("Family", event["family_weight"], _family(event)))
    return found


def _effect(gene: Mapping[str, Any]) -> str:
    text = f"The chance that it causes disease through {gene['gene']}"
    if gene["mechanism"] in _RAISED_BY:
        return (
            f"{text}: the model's {figure(gene['p_gene'])}, raised because {_RAISED_BY[gene['mechanism']]}."
        )
    return f"{text}, by the model."


def _fit(event: Event, has_disease: bool, phenotype: Mapping[str, Any]) -> str:
    name = event["top_gene"]
    if "terms" not in phenotype:
        text = f"By the place of {name} in the table of gene scores; its first gene has 1."
    elif has_disease:
        text = f"How well the diseases of {name} fit the terms; the genome's best-fitting gene has 1."
    else:
        text = f"No disease is known for {name}, so the terms cannot support it."
    if event["syndrome"] and event["mechanism"] in ("disrupted", "whole gene gained"):
        why = "is over 10 Mb" if event["syndrome"] == OVER_10_MB else "covers an established region"
        text += f" As the SV {why}, its genes get at least a set minimum."
    return text


def _genotype(event: Event) -> str:
    zygosity, recessive = event["zygosity"], event["recessive"]
    state = "Zygosity unknown" if zygosity in ("unknown", "absent") else zygosity.capitalize()
    text = f"{state}, weighed for a {'recessive' if recessive else 'dominant'} disease."
    if event["genotype_weight"] > _SLIGHT:
        return text
    if event["mechanism"] == "whole gene gained":
        text += " An extra copy seldom causes a gene's known diseases."
    elif recessive and zygosity not in ("homozygous", "hemizygous"):
        paired = event["inheritance"] == "compound heterozygous"
        text += "" if paired else " Look for a second variant on the other copy."
    if event["population_af"]:
        text += f" A frequency of {figure(event['population_af'])} counts against it."
    return text


def _call(event: Event) -> str:
    peers = f"this file's other calls of its kind ({event['kind']})"
    if rests_on_a_junction(event):
        return f"No read depth bears it out, so genes between its ends count little; and by {peers}."
    if event["call_weight"] > _SLIGHT:
        return f"Few of {peers} are likely to damage a gene."
    return f"Lowered because it competes with {peers}, or holds several genes."


def _family(event: Event) -> str:
    if event["inheritance"] is None:
        return "The patient has no call for it."
    text = f"{inheritance(event)}."
    if event["family_weight"] == 1:
        return text
    if event["inheritance"] == "not seen in parents":
        return f"{text} A parent has no call, so it may be inherited."
    return f"{text} A parent with this genotype is not known to be affected."


def inheritance(event: Event) -> str:
    label, origin = event["inheritance"], event["inherited_from"]
    source = {"both": "both parents", "father": "the father", "mother": "the mother"}.get(origin)
    joint = " from " if label == "inherited" else ", carried by "
    return f"{label[0].upper()}{label[1:]}{joint + source if source else ''}"
