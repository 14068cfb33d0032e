"""Whether a classifier can tell planted alleles from true calls by their form.

Half of a call set's true calls are donors. Each of the others is set beside a planted allele of its type,
size and zygosity. The same allele in a bare record shows that the classifier can find a difference.
"""

import argparse
import logging
import random
import re
from pathlib import Path

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, cross_val_predict

from benchmarks.markdown_table import print_rows
from recipes.call_sets import CALL_SETS
from recipes.planted_genomes import planter_of
from recipes.planting import FEWEST_DONORS, Allele, Planter
from svrank.genome.sequences import repeated_shares
from svrank.infer.model import Model
from svrank.reference import Reference
from svrank.variants.vcf.record import ALT, FILTER, FORMAT, ID, INFO, POS, QUAL, REF

MOST_PAIRS = 1000


def form_of(fields):
    """Every key and number of a record but its place, with the shape of its ID and alleles."""
    info = [entry.partition("=")[::2] for entry in fields[INFO].split(";")]
    stated = [
        ("QUAL", fields[QUAL]),
        *info,
        *zip(fields[FORMAT].split(":"), fields[FORMAT + 1].split(":"), strict=False),
    ]
    form = {f"has {key}": 1.0 for key, _ in stated}
    for key, text in stated:
        for at, number in enumerate(re.findall(r"-?\d+\.?\d*(?:e-?\d+)?", text)[:3]):
            form[f"{key} {at}"] = float(number) - (int(fields[POS]) if key == "END" else 0)
    sequence = max(fields[REF], fields[ALT], key=len)
    return form | {
        "filter": fields[FILTER],
        "name": re.sub(r"\d+", "0", fields[ID]),
        "symbol": fields[ALT] if fields[ALT].startswith("<") else "",
        "ref": len(fields[REF]),
        "alt": len(fields[ALT]),
        "repeated": repeated_shares([sequence])[0],
        "gc": len(re.findall("[GC]", sequence[:200].upper())) / len(sequence[:200]),
    }


def auc(true, other, donors):
    """By cross-validation. Records from one donor stay in one fold, or they could be learnt by heart."""
    forms = DictVectorizer(sparse=False).fit_transform([*map(form_of, true), *map(form_of, other)])
    is_planted = np.repeat([0, 1], len(true))
    classifier = HistGradientBoostingClassifier(max_iter=50, random_state=0)
    chances = cross_val_predict(
        classifier, forms, is_planted, groups=donors * 2, cv=GroupKFold(5), method="predict_proba"
    )
    return f"{roc_auc_score(is_planted, chances[:, 1]):.2f}"


def compared(whole, data):
    calls = whole.donors.sample(fraction=1, shuffle=True, seed=0)
    planter = Planter(whole.call_set, data, calls.gather_every(2))
    true, planted, bare, donors = [], [], [], []
    for svtype, length, zygosity, record in calls.gather_every(2, offset=1).head(MOST_PAIRS).rows():
        fields = planter.fields_of(record)
        chrom, pos = fields[0], int(fields[POS])
        allele = Allele(
            chrom, pos, pos + length * (svtype != "INS"), svtype, length, zygosity == "homozygous"
        )
        if planter.donors.filter(svtype=svtype).height < FEWEST_DONORS or not planter.can_call(allele):
            continue
        true.append(fields)
        planted.append(planter.written([allele], random.Random(record))[0].rstrip("\n").split("\t"))
        donors.append(planter.donor_for(allele, random.Random(record)))
        info, genotype = f"SVTYPE={svtype};END={allele.end}", "1/1" if allele.on_every_copy else "0/1"
        bare.append([chrom, str(pos), fields[ID], "N", f"<{svtype}>", ".", "PASS", info, "GT", genotype])
    return whole.call_set.name, len(true), auc(true, planted, donors), auc(true, bare, donors)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="The folder with genomes/ and call_sets/")
    parser.add_argument("--updated", type=Path, required=True, help="An update, without the tested families")
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    updated, model = Reference(arguments.updated), Model(device="cpu")
    rows = (compared(planter_of(each, arguments.data, updated, model), arguments.data) for each in CALL_SETS)
    print_rows(["calls", "pairs", "AUC, as planted", "AUC, a bare record"], *rows)


if __name__ == "__main__":
    main()
