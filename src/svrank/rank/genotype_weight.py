"""How well an SV's genotype and frequency suit a dominant disease, and a recessive one."""

import polars as pl

from svrank import policy
from svrank.rank.second_hits import NO_NORMAL_COPY, raised_by_second_hit
from svrank.rank.weights import Signs, Weights, factor

_AF, _ZYGOSITY = pl.col("credible_af"), pl.col("zygosity")
_GAINED = pl.col("mechanism") == "whole gene gained"
_IS_SINGLE = (
    pl.when(NO_NORMAL_COPY).then(0.0).when(zygosity="unknown").then(policy.SINGLE_IF_UNKNOWN).otherwise(1.0)
)
# A whole gene's gain leaves two working copies on an autosome, whatever else is there.
_KEEPS_TWO = _GAINED & pl.col("autosomal")
WORKING_COPY = "a working copy, if recessive"
SECOND_HIT = pl.when(_KEEPS_TWO).then(0.0).otherwise("other_copy")
# Recurrent CNVs have low penetrance, so healthy people carry them as they do a recessive allele.
_IS_RECURRENT = (pl.col("least_fit") > 0) | (pl.col("mechanism") == "regulatory region")
_DOMINANT_AF = pl.when(_IS_RECURRENT).then(policy.RECESSIVE_AF).otherwise(policy.DOMINANT_AF)
# Disomy is homozygous by its nature, and two expanded alleles cause the disease that one does.
_IS_LISTED = pl.col("svtype").is_in(["STR", "LOH"])
GENOTYPE_SIGNS: dict[str, Signs] = {
    "dominant": {
        "both copies, if dominant": (_ZYGOSITY == "homozygous")
        & pl.col("autosomal")
        & ~_GAINED
        & ~_IS_LISTED,
        "frequency, if dominant": (_AF / _DOMINANT_AF).log1p(),
    },
    "recessive": {
        WORKING_COPY: pl.when(_KEEPS_TWO).then(2).otherwise(_IS_SINGLE),
        "frequency, if recessive": (_AF / policy.RECESSIVE_AF).log1p(),
    },
}


def with_genotype_weights(genes: pl.DataFrame, weights: Weights) -> pl.DataFrame:
    """Add `dominant_genotype` and `recessive_genotype` to a flat table of genes with their `other_copy`."""
    fitted, recessive = weights["genotype"], dict(GENOTYPE_SIGNS["recessive"])
    alone = factor({WORKING_COPY: recessive.pop(WORKING_COPY)}, fitted)
    return genes.with_columns(
        dominant_genotype=factor(GENOTYPE_SIGNS["dominant"], fitted),
        recessive_genotype=raised_by_second_hit(alone, SECOND_HIT) * factor(recessive, fitted),
    )
