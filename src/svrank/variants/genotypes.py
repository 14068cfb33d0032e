"""What a sample's genotype and copy number say of a VCF allele."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from svrank.errors import excerpt
from svrank.variants.alleles import Allele
from svrank.variants.call import Call, Malformed, Zygosity
from svrank.variants.copy_number import NORMAL_COPIES, Ploidy, copies_in

_GENOTYPE = re.compile(r"[/|]?(\d{1,4}|\.)([/|](\d{1,4}|\.))*", re.ASCII)
_LOWEST_PARENT_QUALITY = 10


def apply_genotype(
    call: Call, allele: Allele, alleles: int, values: Mapping[str, str], ploidy: Ploidy
) -> None:
    """Set the call's genotype and zygosity, and its type where only the copy number gives it."""
    call.genotype = values.get("GT") or None
    call.zygosity = zygosity_of(call.genotype or ".", allele.index + 1, alleles)
    copies = copies_in(values.get("CN"))
    if call.svtype is None and not call.skip_reason:
        _settle_cnv(call, allele, alleles, copies, ploidy)
    elif allele.alt in ("<DEL>", "<DUP>") and call.zygosity != "absent":
        _rule_out_loh(call, alleles, copies, ploidy)
    # Depth callers write a placeholder genotype, so no copies at all outweighs it, unless none is normal.
    if call.svtype == "DEL" and copies == 0 and alleles == 1 and ploidy.low > 0:
        call.zygosity = "homozygous"
    ploidy.mark_hemizygous(call, haploid_genotype=(call.genotype or "").isdigit() and alleles == 1)


def _settle_cnv(call: Call, allele: Allele, alleles: int, copies: float | None, ploidy: Ploidy) -> None:
    by_genotype, stated = call.zygosity, copies_in(allele.value("CN"))
    on_haplotype = stated is not None and allele.dialect.version >= (4, 4)
    if allele.total_copies is not None:
        ploidy.settle_direction(call, allele.total_copies)
        if by_genotype == "absent" if copies is None else copies != allele.total_copies:
            call.zygosity = "absent"
    elif on_haplotype and (copies is None or alleles > 1):
        Ploidy(1, 1, False).settle_direction(call, stated)
        call.zygosity = by_genotype
    else:
        ploidy.settle_direction(call, stated if copies is None else copies)
        if copies is None and by_genotype == "absent":
            call.zygosity = "absent"


def _rule_out_loh(call: Call, alleles: int, copies: float | None, ploidy: Ploidy) -> None:
    """A loss of heterozygosity is written <DEL>,<DUP>: one haplotype is lost and the other gained."""
    named = " ".join(call.ids).upper()
    if copies is not None and (alleles > 1 or "LOH" in named):
        unchanged = copies >= ploidy.high if call.svtype == "DEL" else copies <= ploidy.low
    else:
        unchanged = "CNLOH" in named or ("GAINLOH" in named and call.svtype == "DEL")
    if unchanged:
        call.skip_reason = (
            f"a loss of heterozygosity with no {'loss' if call.svtype == 'DEL' else 'gain'} of copies"
        )


def parents_zygosity(
    child: Call, untyped: Call, allele: Allele, alleles: int, values: Mapping[str, str], ploidy: Ploidy
) -> Zygosity | None:
    """A parent's zygosity for the child's call; None if the parent has no call that can be trusted."""
    parent = replace(untyped)
    apply_genotype(parent, allele, alleles, values, ploidy)
    if parent.skip_reason:
        lacks = (
            parent.skip_reason == NORMAL_COPIES
            or zygosity_of(parent.genotype or ".", allele.index + 1, alleles) == "absent"
        )
    else:
        lacks = parent.zygosity == "absent" or parent.svtype != child.svtype
    if lacks:
        quality = copies_in(values.get("GQ"))
        doubtful = values.get("FT", ".") not in (".", "PASS", "HomRef") or values.get("DP") == "0"
        return None if doubtful or (quality is not None and quality < _LOWEST_PARENT_QUALITY) else "absent"
    by_copies = untyped.svtype is None or values.get("CN") == "0"
    carries = by_copies or str(allele.index + 1) in re.findall(r"\d+", parent.genotype or "")
    return parent.zygosity if carries and not parent.skip_reason else None


@lru_cache(maxsize=1024)
def zygosity_of(genotype: str, allele: int = 1, alleles: int = 1) -> Zygosity:
    if not _GENOTYPE.fullmatch(genotype):
        raise Malformed(f"GT {excerpt(genotype)} is not a genotype")
    called = re.findall(r"\d+|\.", genotype)
    if any(copy != "." and int(copy) > alleles for copy in called):
        return "unknown"  # left over from splitting a multi-allelic record
    if str(allele) not in called:
        return "unknown" if "." in called else "absent"
    if "." in called or len(called) == 1:
        return "unknown"
    return "homozygous" if len(set(called)) == 1 else "heterozygous"
