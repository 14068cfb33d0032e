"""The factors of an event's score, each with its reason in words. rank/score.py computes their values."""

import math
from dataclasses import dataclass

from svrank import policy
from svrank.events.columns import DIRECT
from svrank.events.stamp import PhenotypeUsed, Stamp
from svrank.io.wording import figure
from svrank.phenotype.embeddings import ONTOLOGIES
from svrank.phenoweight.syndromes import OVER_10_MB
from svrank.rank.call_signs import CALL_SIGNS
from svrank.rank.score import DEEPSVP_FACTORS, FACTORS, Method
from svrank.rank.second_hits import WITHOUT_A_NORMAL_COPY
from svrank.report.records import EventRecord, GeneRecord

_RAISED_BY = {
    "splice site": "it lies at or near a splice site",
    "promoter": "it takes part of the promoter",
    "enhancers": "it removes, copies or cuts off some of the gene's enhancers",
    "regulatory region": "it changes a region that is known to regulate the gene",
}
_LOWERED_BY = {
    "pseudogene": "such a call usually comes from a processed pseudogene",
    "copied elsewhere": "the copy lies elsewhere",
    "left intact": "a whole copy of the gene probably remains",
}
_PAIRED = "A small variant may damage the gene's other copy."
_BY_A_LIST = "A set value, and not the model's, for this finding:"
_SCALE = "The average disease gene has 1."
_LISTED_FIT = f"How well the diseases that such a change causes fit the terms. {_SCALE}"
_PRIOR = "The odds that such a patient has a causal SV, before any call is seen."
_OTHER_GENES = "It could also be the cause through another of its genes."
_SLIGHT = 0.9  # a weight above this needs no explanation
_NOTABLE_DOUBT, _MOST_DOUBTS = 2, 3  # a sign is named if it doubles the doubt, and only so many are


@dataclass(frozen=True)
class Factor:
    name: str
    value: float
    reason: str


def factors(event: EventRecord, stamp: Stamp, *, has_disease: bool, sex_linked: bool) -> list[Factor]:
    """Name and explain each factor that applies. Their product is the event's odds, or DeepSVP's score.

    `has_disease` and `sex_linked` are of its top gene.
    """
    method = Method.of(stamp)

    def explained(column: str) -> Factor | None:
        match column:
            case "prior_odds":
                return Factor("Prior odds", event["prior_odds"], _PRIOR)
            case "effect" if event["finding"]:
                return Factor("Effect", event["effect"], f"{_BY_A_LIST} {event['finding']}.")
            case "genotype_weight" | "call_weight" if not event["parts"]:
                return None  # a mitochondrial deletion has neither
            case "effect":
                return Factor("Effect on the gene", event["effect"], _effect(event["genes"][0]))
            case "disease_weight":
                return Factor("Cause of disease", event["disease_weight"], _disease(event))
            case "fit":
                # Rounded, because a fit of 1 is a sum of shares, and may fall a hair short of it.
                fit = float(f"{event['fit']:.4g}")
                if method is Method.PATHOGENICITY:
                    return Factor("Known disease", fit, _without_terms(event))
                why = _LISTED_FIT if event["finding"] else _fit(event, has_disease, stamp.phenotype or {})
                return Factor("Fit to the phenotype", fit, why)
            case "genotype_weight":
                return Factor("Genotype", event["genotype_weight"], _genotype(event, sex_linked))
            case "call_weight":
                weight = event["call_weight"]
                return (
                    None if weight is None else Factor("Evidence for the call", weight, _call(event, method))
                )
            case "family_weight":
                weight = event["family_weight"]
                return None if weight is None else Factor("Family", weight, _family(event, weight))
            case "other_genes":
                # Unless it prints as 1, the page's factors would not multiply out without it.
                is_notable = figure(event["other_genes"]) != figure(1)
                return Factor("Other genes", event["other_genes"], _OTHER_GENES) if is_notable else None
            case "deepsvp_score":
                return Factor("DeepSVP", event["deepsvp_score"], _deepsvp(event, method))
            case "pair_weight":
                return Factor("Second hit", event["pair_weight"], _PAIRED) if event["paired"] else None
        raise NotImplementedError(f"the report has no words for the factor {column}")

    columns = DEEPSVP_FACTORS if method.is_deepsvps else FACTORS
    return [factor for factor in map(explained, columns) if factor]


def _disease(event: EventRecord) -> str:
    if event["finding"]:
        return "A set value. The less sure such a finding is, the more healthy people have it."
    mode = "recessive" if event["recessive"] else "dominant"
    text = f"How much more often such a change causes a {mode} disease than it is found in a healthy person."
    text += " This goes by its type, size and mechanism, and by what is known of the gene's dosage."
    is_de_novo = event["inheritance"] == "de novo" and not event["unseen_in_a_parent"]
    is_de_novo &= event["affected_family"] == 1
    if is_de_novo and (not event["recessive"] or event["zygosity"] in WITHOUT_A_NORMAL_COPY):
        text += f" It counts {policy.DE_NOVO:g} times as much for being de novo."
    return text


def _without_terms(event: EventRecord) -> str:
    if event["finding"] or (event["syndrome"] and event["genes"][0]["relation"] in DIRECT):
        return "No terms were weighed. Such a change has a known disease."
    return (
        f"No terms were weighed. It is 1 if such a change to {event['top_gene']} causes all of its known "
        "diseases, and less if only some or none."
    )


def _effect(gene: GeneRecord) -> str:
    mechanism = gene["mechanism"]
    text = f"The chance that it causes disease through {gene['gene']}"
    by_model = f"{text}: the model's {figure(gene['p_gene'])}"
    if mechanism in _RAISED_BY:
        return f"{by_model}, raised because {_RAISED_BY[mechanism]}."
    if mechanism in _LOWERED_BY:
        return f"{by_model}, lowered because {_LOWERED_BY[mechanism]}."
    if gene["relation"] not in DIRECT or math.isclose(gene["effect"], gene["p_gene"], rel_tol=1e-3):
        return f"{text}, by the model."
    if gene["effect"] < gene["p_gene"]:
        return f"{by_model}, lowered because the copy may not be in tandem."
    return f"{by_model}, raised because the gene speaks for a whole syndrome, or is an RNA gene that is lost."


def _fit(event: EventRecord, has_disease: bool, phenotype: PhenotypeUsed) -> str:
    name = event["top_gene"]
    if event["aneuploidy"] and phenotype.get("genes_by") in ("ontology", "combined"):
        return (
            f"How well the features of {event['aneuploidy']} fit the terms, or else a set minimum. {_SCALE}"
        )
    if "terms" not in phenotype:
        text = f"By the place of {name} in the table of gene scores. {_SCALE}"
    elif phenotype.get("genes_by") == "literature":
        shared = "shares articles" if event["genes"][0]["articles"] else "shares no article"
        text = f"In the literature index, {name} {shared} with the symptoms. {_SCALE}"
    elif "embeddings" in phenotype:
        text = f"{_by_embedding(event['genes'][0], has_disease, phenotype['genes_by'])} {_SCALE}"
    elif has_disease:
        text = f"How well the diseases of {name} fit the terms. {_SCALE}"
    else:
        text = f"HPO lists no disease for {name}, so the terms cannot support it."
    if phenotype.get("genes_by") != "literature" and event["genes"][0]["articles"]:
        text += " It also shares articles with a phrase that HPO lacks."
    if event["change"] == "gene gained" and has_disease:
        text += " Only diseases that an extra copy causes count; with none, the gene is no more than a lead."
    if event["syndrome"] and event["mechanism"] in ("disrupted", "whole gene gained"):
        if event["aneuploidy"]:
            why = "changes a whole chromosome or arm"
        elif event["syndrome"] == OVER_10_MB:
            why = "is over 10 Mb"
        else:
            why = "covers all or most of an established region"
        text += f" As the SV {why}, its genes get at least its syndrome's fit, or a set minimum."
    return text


def _by_embedding(gene: GeneRecord, has_disease: bool, source: str) -> str:
    name = gene["gene"]
    support = None if gene["phenotype_source"] == "literature" else gene["phenotype_source"]
    if has_disease and source == "combined":
        verdicts = {
            "both": "Both support it.",
            "ontology": "Its diseases support it.",
            "embedding": "Only its embedding supports it.",
            None: "Neither supports it.",
        }
        return f"By the diseases of {name} and, less, by its likeness to other genes. {verdicts[support]}"
    text = f"By the embedding of {name} alone. " if has_disease else f"HPO lists no disease for {name}. "
    if support is None:
        return f"{text}It is no more like the genes behind such phenotypes than the average gene is."
    most = f", most of all in {ONTOLOGIES[gene['leading_ontology']]}" if gene["leading_ontology"] else ""
    caveat = "" if has_disease else ": a lead, not evidence of disease"
    return f"{text}It is like the genes behind such phenotypes{most}{caveat}."


def _deepsvp(event: EventRecord, method: Method) -> str:
    if event["finding"]:
        return f"From a set value for this finding, which the model does not know: {event['finding']}."
    gene = event["genes"][0]
    how = "highest" if method is Method.DEEPSVP_MAX else "average"
    text = f"From p_sv, the SV's type and size, and its genes' constraint and {how} phenotype percentile."
    if event["svtype"] not in ("DEL", "DUP"):
        text += " The model knows only deletions and duplications, and takes this SV for a small deletion."
    if gene["relation"] not in DIRECT:
        return f"{text} It hits no gene's exons, so the phenotype adds nothing."
    return f"{text} {gene['gene']} has the highest, {figure(gene['phenotype_match'])}."


def _genotype(event: EventRecord, sex_linked: bool) -> str:
    zygosity, recessive = event["zygosity"], event["recessive"]
    mode = "recessive" if recessive else "dominant"
    states = {"unknown": "Zygosity unknown", "absent": "Called absent, so taken as heterozygous"}
    if sex_linked and (recessive or zygosity == "hemizygous"):
        mode = "sex-linked"
    text = f"{states.get(zygosity, zygosity.capitalize())}, weighed for a {mode} disease."
    paired = any(pair["gene_row"] == event["top_row"] and pair["small_hit"] for pair in event["pairs"] or ())
    if paired and recessive:
        text += f" {_PAIRED}"
    if event["genotype_weight"] > _SLIGHT:
        return text
    if event["mechanism"] == "whole gene gained":
        if recessive and not sex_linked:
            text += " A whole gene's gain leaves its other copies working."
    elif recessive and zygosity not in WITHOUT_A_NORMAL_COPY:
        if sex_linked:
            text += " On X, one copy in a female may leave her a healthy carrier, or affected."
        elif event["inheritance"] != "compound heterozygous" and not paired:
            text += " Look for a second variant on the other copy."
    elif not recessive and zygosity == "homozygous" and not sex_linked:
        text += " Such a disease seldom comes from both copies."
    if event["credible_af"]:
        text += f" A frequency of at least {figure(event['credible_af'])} counts against it."
    return text


def _call(event: EventRecord, method: Method) -> str:
    if method.is_deepsvps:
        return "It rests on a junction, and a depth caller that would have seen such a change calls none."
    if event["finding"]:
        return "Its reads were weighed in the effect."
    text = "The chance that it is a real and rare allele, before its genes are considered."
    doubts = sorted(event["doubts"].items(), key=lambda sign: -sign[1])[:_MOST_DOUBTS]
    if named := [CALL_SIGNS[sign] for sign, doubt in doubts if doubt >= _NOTABLE_DOUBT]:
        text += f" Against that, {'; '.join(named)}."
    if event["peers"] > 1 and (event["call_weight"] or 0) < _SLIGHT:
        text += f" The file has {event['peers']:,.0f} other rare calls of its kind."
    if event["unconfirmed_junction"]:
        text += " No read depth confirms it."
    return text


def _family(event: EventRecord, weight: float) -> str:
    if event["inheritance"] is None:
        return "The patient has no call for it."
    text = f"{inheritance(event)}."
    if event["unseen_in_a_parent"]:
        text += (
            " A parent's own file may miss a call, so that is less sure than their genotypes would make it."
        )
    # The relatives' genotypes stand among the facts of the call, and any of them may have lowered the weight.
    if event["affected_family"] not in (None, 1):
        return f"{text} An affected relative is not known to have it."
    if event["relatives"] and weight < 1 and event["imprint"] is None:
        return f"{text} The relatives' genotypes and health do not all fit it as the cause."
    if event["unseen_in_a_parent"]:
        return text
    if event["svtype"] == "STR" and event["inheritance"] == "inherited" and not event["recessive"]:
        return f"{text} A repeat can grow from parent to child, so that parent may be healthy."
    if event["imprint"] == "active":
        return f"{text} The locus is imprinted and this copy matters, so the parent may be healthy."
    if event["imprint"] == "spares men":
        return f"{text} This gene's disease affects girls, and spares their fathers."
    if event["imprint"] == "silent":
        return f"{text} The locus is imprinted, and from this parent it is not known to cause disease."
    if event["inheritance"] == "not seen in parents":
        return f"{text} A parent has no call, so it may be inherited."
    if event["inheritance"] == "X-linked" and event["father"] not in (None, "absent"):
        return f"{text} His father has the call too, so it may be an artefact or lie on Y."
    if weight < 1:
        return f"{text} A parent with this genotype is not known to be affected."
    if event["inheritance"] == "inherited" and (event["recessive"] or event["paired"]):
        return f"{text} A healthy parent may carry half of a recessive pair."
    if event["inheritance"] == "inherited":
        return f"{text} A parent who carries it is affected."
    if event["inheritance"] == "homozygous" and event["inherited_from"] != "both":
        return f"{text} If a parent lacks it, consider a missed call, another SV or uniparental disomy."
    return text


def inheritance(event: EventRecord) -> str:
    """The event's inheritance as a phrase, such as "Inherited from the mother"."""
    label, origin = event["inheritance"], event["inherited_from"]
    if label is None:
        return "Not determined"
    if (label, origin) == ("inherited", "both"):
        return "Inherited; both parents carry it"
    text = f"{label[0].upper()}{label[1:]}"
    if origin is None:
        return text
    source = "both parents" if origin == "both" else f"the {origin}"
    return f"{text} from {source}" if label == "inherited" else f"{text}, carried by {source}"
