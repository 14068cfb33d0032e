"""Whether read depth bears out a loss or gain, or only the reads across its junction do."""

import re
from collections.abc import Mapping
from contextlib import suppress

from svrank.variants.alleles import Allele
from svrank.variants.call import Call
from svrank.variants.copy_number import copies_in
from svrank.variants.vcf import Vcf

LONGEST_SURE_JUNCTION = 1_000_000
SHORTEST_FOR_DEPTH = 1000  # depth says little of anything shorter
# Counts of split reads and discordant pairs: Manta's, then those of Delly, Sniffles, LUMPY, TIDDIT and pbsv.
_JUNCTION_KEYS = {"PR", "SR", "DV", "RV", "PE", "SU", "SAC"}
_DEPTH_KEYS = {"SM", "BC"}  # of DRAGEN's CNV caller, which counts pairs too
_DEPTH_CALLER = re.compile(r"depth|cnvnator|cnvpytor|gcnv|canvas|hificnv|cnvkit|spectre", re.IGNORECASE)
_CALLER_KEYS = ("ALGORITHMS", "FOUND_IN", "svdb_origin", "set", "SVMETHOD")
_LOSS_RATIO, _GAIN_RATIO = 0.7, 1.3  # as duphold advises


def counts_junctions(vcf: Vcf) -> bool:
    """The file decides, so that a record does not gain by lacking its caller's fields."""
    return not _JUNCTION_KEYS.isdisjoint(vcf.declared("FORMAT"))


def rests_on_junction(call: Call, allele: Allele, values: Mapping[str, str], in_such_a_file: bool) -> bool:
    long_enough = call.svtype in ("DEL", "DUP") and call.end - call.start + 1 >= SHORTEST_FOR_DEPTH
    if not (long_enough or call.svtype == "BND"):
        return False
    counted = not _JUNCTION_KEYS.isdisjoint([*values, *allele.info.get("EVIDENCE", "").split(",")])
    return (in_such_a_file or counted or call.svtype == "BND") and not _has_depth(call, allele, values)


def _has_depth(call: Call, allele: Allele, values: Mapping[str, str]) -> bool:
    info = allele.info
    if claim := allele.value("SVCLAIM"):
        return "D" in claim
    callers = " ".join([*call.ids, *(info.get(key, "") for key in _CALLER_KEYS)])
    if "RD" in info.get("EVIDENCE", "").split(",") or "natorRD" in info or _DEPTH_CALLER.search(callers):
        return True
    if values.keys() >= _DEPTH_KEYS:
        return True
    if (ratio := _depth_ratio(call, info, values)) is None:
        return False
    return ratio < _LOSS_RATIO if call.svtype == "DEL" else ratio > _GAIN_RATIO


def _depth_ratio(call: Call, info: Mapping[str, str], values: Mapping[str, str]) -> float | None:
    """Against the normal depth: from duphold, a copy number, or Sniffles' coverage at five places."""
    with suppress(KeyError, ValueError):
        return float(values["DHFFC"])
    for text in (values.get("CN"), values.get("RDCN"), info.get("CN")):
        if (copies := copies_in(text)) is not None:
            # Delly, known by RCL, scales the flanks to 2 even on a man's X.
            return copies / (1 if call.zygosity == "hemizygous" and "RCL" not in values else 2)
    with suppress(ValueError, ZeroDivisionError):
        before, _, middle, _, after = map(float, info.get("COVERAGE", "").split(","))
        return 2 * middle / (before + after)
    return None
