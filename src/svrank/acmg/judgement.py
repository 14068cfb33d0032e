"""What a person must still judge for a CNV, and what to beware of."""

import re
from collections.abc import Iterator

from svrank.acmg.evidence import Case, listed
from svrank.acmg.knowledge import EMERGING
from svrank.acmg.points import SLOTS
from svrank.acmg.regions import ALIKE
from svrank.acmg.rules import LIKELY, MANY_GENES, RULES, Criterion

WITHHELD = {
    "dominant only": "Not counted, as the points are for genes of which one lost copy is enough.",
    "junction": "Not counted until read depth or an array confirms the change in copy number.",
    "established": "Not counted against an established gene or region, where penetrance may be incomplete.",
    "recessive": "Not counted, as carriers of a recessive disease are healthy and may be common.",
    "benign": "Not counted for a CNV that is common or established as benign.",
    "no gene": "Not counted, as it changes no coding sequence whose disease could fit the phenotype.",
}
_IMPRINTED = re.compile(r"PWS/AS|PLAGL1")
_IMPRECISE = 50
_BY_EXONS = ("2C-1", "2C-2", "2D-1", "2D-3", "2D-4", "2E PVS1", "2E strong", "2E moderate", "2I strong")


def _left(code: str, title: str, allowed: str, question: str) -> Criterion:
    return Criterion(code, title, None, allowed, question)


def left_to_judge(case: Case) -> Iterator[Criterion]:
    """Nothing after an established gene or region, benign or not, has settled the class."""
    cnv = case.cnv
    counted = {cnv[slot] for slot in SLOTS if not cnv[f"{slot}_withheld"]}
    if counted & {"2A", "2F loss", "2C gain", "2D gain"}:
        return
    if cnv["dosage"] != "2A":
        yield from _of_genes_and_regions(case)
    if any(cnv["counted_genes"] < least <= cnv["genes"] for least in MANY_GENES[cnv["svtype"]]):
        question = f"Counting every member of its gene families gives {cnv['genes']} genes."
        yield _left("3B-3C", "Number of genes", "+0.45 or +0.90", question)
    question = (
        f"Look for patients and families with a like {case.noun} in ClinVar, DECIPHER and the literature."
    )
    yield _left("4A-4K", "Published cases and segregation", "-0.45 to +0.45 each", question)
    emerging = listed(
        row["name"] for row in case.regions if row["score"] == EMERGING and row["covered"] >= ALIKE
    )
    question = (
        f"ClinGen has emerging evidence for {emerging}." if emerging else "Look for a study of this region."
    )
    yield _left("4L-4N", "Case-control studies", "-0.90 to +0.45 each", question)
    if not cnv["population"] and cnv["population_af"]:
        question = (
            f"Its allele frequency is {100 * cnv['population_af']:.2g}%. Is that too high for the disease?"
        )
        yield _left("4O", "Seen in the population", "0 to -1.00", question)
    yield from _of_the_family(case)


def _of_genes_and_regions(case: Case) -> Iterator[Criterion]:
    if regions := listed(region["name"] for region in case.regions if region["rule"] == "2B"):
        yield _left(
            "2A", "Critical region", "+1.00", f"Does it hold the causal gene or critical part of {regions}?"
        )
    if genes := case.symbols("uncurated_hit"):
        question = f"Dominant or X-linked disease is known for {genes}, without a ClinGen score of 3. "
        question += "Is loss of function its cause?"
        yield _left(
            "2A-2E" if case.cnv["loss"] else "2I",
            "Other disease genes",
            "0 to +1.00" if case.cnv["loss"] else "0 to +0.90",
            question,
        )
    if genes := case.symbols("extra_copy"):
        question = f"It holds all the coding sequence of {genes}, with known dominant or X-linked disease. "
        yield _left("2A", "Other disease genes", "+1.00", question + "Is an extra copy an established cause?")
    doubtful = listed(
        gene["symbol"]
        for gene in case.genes
        if (gene["rule"] in ("2E none", "2I none") and gene["exonic"])
        or (gene["rule"] in ("2C-2", "2D-1") and gene["coding"])
    )
    within = "2E" if case.cnv["loss"] else "2I"
    questions = [
        (case.meeting("2C-2"), "2C-2", "Promoter", "0 to +0.45", "Does it remove a promoter that {} needs?"),
        (
            case.meeting("2D-3"),
            "2D-2",
            "Last exon",
            "+0.45 to +0.90",
            "Are pathogenic variants known in the last exon of {}? If so, this replaces 2D-3.",
        ),
        (
            case.meeting("2E strong", "2E moderate"),
            "2E",
            "Strength of PVS1",
            "+0.15 to +0.90",
            "Is this part of {} critical to the protein, or known to cause disease when lost?",
        ),
        (
            doubtful,
            within,
            "Strength of PVS1",
            "0 to +0.90",
            "Does it disrupt a transcript of {} that matters for the disease?",
        ),
        (
            case.meeting("2I strong"),
            "2I",
            "Proof of tandem",
            "+0.45 to +0.90",
            "If reads or RNA show it in tandem within {}, PVS1 applies in full.",
        ),
        (
            case.meeting("2J"),
            "2K",
            "Phenotype of a broken gene",
            "+0.45",
            "Is the phenotype highly specific for loss of {}? If so, this replaces 2J.",
        ),
    ]
    for genes, code, title, allowed, question in questions:
        if genes:
            yield _left(code, title, allowed, question.format(genes))
    scored = case.cnv["prediction"] or (case.cnv["dosage"] and RULES[case.cnv["dosage"]].points)
    if (genes := case.symbols("half_predicted")) and not scored:
        question = f"gnomAD finds {genes} intolerant of loss. Is DECIPHER's HI index 10% or less for one?"
        yield _left("2H", "Predicted haploinsufficiency", "+0.15", question)


def _of_the_family(case: Case) -> Iterator[Criterion]:
    rule = case.cnv["family"]
    if case.cnv["family_withheld"]:
        return
    if rule == "5A":
        question = (
            "Confirmed parentage or a specific phenotype raises 5A; a phenotype that does not fit removes it."
        )
        yield _left("5A", "Parentage and phenotype", "-0.30 to +0.45", question)
    elif rule == "5C":
        question = (
            "With a specific phenotype this replaces 5C. Reduced penetrance or imprinting removes either."
        )
        yield _left("5B", "Specific phenotype, unaffected parent", "0 to -0.45", question)
    elif rule == "5D":
        yield _left("5D-5E", "Segregation", "-0.45 to +0.45", "Test further relatives, affected or not.")
    elif case.cnv["inherited_from"]:
        question = "Does it segregate in other relatives? If that is unknown, does the phenotype fit?"
        yield _left("5B-5H", "Segregation and phenotype", "-0.45 to +0.45", question)
    else:
        question = (
            "Test the parents. Failing that, does the phenotype fit what is described for similar cases?"
        )
        yield _left("5A-5H", "Inheritance and phenotype", "-0.45 to +0.45", question)


def cautions(case: Case) -> Iterator[str]:
    cnv = case.cnv
    if unconfirmed := [
        RULES[cnv[slot]].points or 0 for slot in SLOTS if cnv[f"{slot}_withheld"] == "junction"
    ]:
        yield (
            f"This call is over 1 Mb and rests on one junction; most such calls are no {case.noun}. "
            f"If depth confirms it, the total is {cnv['points'] + sum(unconfirmed):+.2f}."
        )
    elif cnv["junction_only"] and cnv["points"] > 0:
        yield f"The call rests on one junction. Check that read depth bears out a {case.noun}."
    if cnv["failed_filters"]:
        yield f"It failed the caller's filters ({cnv['failed_filters']}). The points assume that it is real."
    if not cnv["called"]:
        yield "The patient's genotype is missing. The points assume that the patient carries it."
    if cnv["note"]:
        yield f"About the call: {cnv['note']}."
    if recessive := listed(row["symbol"] for row in case.genes if row["recessive_hit"] and not row["hi"]):
        copies = {"homozygous": "Both copies are affected", "hemizygous": "The only copy is affected"}
        advice = copies.get(cnv["zygosity"], "Look for a variant on the other copy")
        if cnv["inheritance"] == "compound heterozygous":
            advice = "It is compound heterozygous with another SV"
        elif cnv["on_x"] and cnv["zygosity"] not in copies:
            advice = "One copy is enough in a male"
        low = (
            " These points are made for dominant effects, so a low total does not clear it: classify it by "
            "the rules for sequence variants."
        )
        yield (
            f"Recessive or X-linked disease is known for {recessive}. "
            f"{advice}."
            f"{low * (cnv['points'] < LIKELY)}"
        )
    if introns := case.meeting("2E intron"):
        yield f"A loss of exactly one intron usually means a processed pseudogene of {introns} elsewhere."
    if cnv["on_x"] and cnv["coding"] and cnv["zygosity"] not in ("hemizygous", "homozygous"):
        yield "It lies on X. The class is the variant's: a female carrier may be healthy or mildly affected."
    established = [region for region in case.regions if region["rule"] == "2A"]
    if any(region["recurrent"] and region["alike"] for region in established):
        yield "Some recurrent CNVs have low penetrance and may not explain the phenotype: see ClinGen."
    if any(_IMPRINTED.search(region["name"]) for region in established):
        yield "The region is imprinted: the effect depends on the parent of origin."
    slack = max(abs(cnv[f"{end}_{side}"] or 0) for end in ("cipos", "ciend") for side in ("low", "high"))
    if cnv["dosage"] in _BY_EXONS and slack > _IMPRECISE:
        yield f"Its ends are uncertain by up to {slack:,} bp. Check which exons it takes in."
