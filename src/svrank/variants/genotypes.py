"""What a sample's genotype and copy number say of a call."""

import math
import re
from collections.abc import Mapping
from functools import lru_cache

from svrank.errors import excerpt
from svrank.genome import is_sex_linked
from svrank.variants.alleles import Allele, MalformedAllele
from svrank.variants.call import Call, Sex, Zygosity

_GENOTYPE = re.compile(r"[/|]?(\d{1,4}|\.)([/|](\d{1,4}|\.))*", re.ASCII)


def apply_genotype(
    call: Call,
    allele: Allele,
    alleles: int,
    values: Mapping[str, str],
    chromosome: str | None,
    sex: Sex | None,
) -> None:
    """Set the call's genotype and zygosity, and its type where only the copy number gives it."""
    call.genotype = values.get("GT") or None
    call.zygosity = _zygosity(call.genotype or ".", allele.index + 1, alleles)
    sex_linked = is_sex_linked(chromosome or "", call.start - 1, call.end)
    normal = _normal_copies(chromosome, sex_linked, sex)
    copies = _copies(values)
    if allele.is_copy_number and not call.skip_reason:
        _settle_direction(call, copies, normal)
    elif copies is not None and (alleles > 1 or any("LOH" in name for name in call.ids)):
        # A loss of heterozygosity is written as <DEL>,<DUP>: one haplotype is lost and the other gained.
        contradicted = {"<DEL>": copies >= max(normal), "<DUP>": copies <= min(normal)}.get(allele.alt)
        if contradicted and call.zygosity != "absent":
            call.skip_reason = f"the copy number shows no {'loss' if call.svtype == 'DEL' else 'gain'}"
    # Depth callers write a placeholder genotype, so no copies at all outweighs it, unless none is normal.
    if call.svtype == "DEL" and copies == 0 and (call.zygosity != "absent" or not sex_linked):
        call.zygosity = "homozygous"
    haploid = call.genotype is not None and call.genotype.isdigit() and alleles == 1
    if sex_linked and call.zygosity != "absent" and (normal == {1} or (haploid and sex is None)):
        call.zygosity = "hemizygous"


@lru_cache(maxsize=1024)
def _zygosity(genotype: str, allele: int, alleles: int) -> Zygosity:
    if not _GENOTYPE.fullmatch(genotype):
        raise MalformedAllele(f"GT {excerpt(genotype)} is not a genotype")
    called = re.findall(r"\d+|\.", genotype)
    if any(copy != "." and int(copy) > alleles for copy in called):
        return "unknown"  # left over from splitting a multi-allelic record
    if str(allele) not in called:
        return "unknown" if "." in called else "absent"
    if "." in called or len(called) == 1:
        return "unknown"
    return "homozygous" if len(set(called)) == 1 else "heterozygous"


def _normal_copies(chromosome: str | None, sex_linked: bool, sex: Sex | None) -> set[int]:
    if not sex_linked:
        return {2}
    if chromosome == "chrY" or sex == "male":
        return {1}
    return {2} if sex == "female" else {1, 2}


def _copies(values: Mapping[str, str]) -> float | None:
    """A fractional copy number near a whole one is noise; further off, it is a mosaic."""
    try:
        copies = float(values.get("CN", "."))
    except ValueError:
        return None
    if not math.isfinite(copies) or copies < 0:
        return None
    return round(copies) if abs(copies - round(copies)) < 0.3 else copies


def _settle_direction(call: Call, copies: float | None, normal: set[int]) -> None:
    if copies is None:
        call.skip_reason = "a CNV without the sample's copy number (FORMAT CN)"
    elif min(normal) <= copies <= max(normal):
        certain = len(normal) == 1
        call.skip_reason = (
            "the copy number is normal" if certain else "loss or gain depends on sex; give --sex"
        )
    else:
        call.svtype = "DEL" if copies < min(normal) else "DUP"
        call.zygosity = "heterozygous" if call.svtype == "DEL" else "unknown"
