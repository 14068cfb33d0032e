"""Whether a small variant's genotype suits its gene, its family and the inheritance that was asked for."""

import numpy as np
import polars as pl

from svrank import policy
from svrank.defaults import BUILD
from svrank.events.stamp import Family
from svrank.genome.chromosomes import is_sex_linked
from svrank.io.words import Sex
from svrank.phenotype.evidence import GeneEvidence
from svrank.phenoweight.fits import inheritance_shares
from svrank.rank.family import with_inheritance
from svrank.rank.imprinting import imprints, weighed_by_imprint
from svrank.rank.second_hits import NEEDS_A_SECOND_HIT, NO_NORMAL_COPY, SIDE, raised_by_second_hit
from svrank.reference import Reference
from svrank.reference.diseases import CHANGE
from svrank.reference.genes import NO_GENE
from svrank.variants.people.origin import parent_of_origin
from svrank.variants.vep.damage import DAMAGE

_MOST_PARTNERS = 20  # tried for each variant of a gene, so that the time does not grow with their square
_HETEROZYGOUS_MALE = "called heterozygous on a male's only copy, so it is mosaic or an artefact"
_PASSES = pl.col("cause").is_null()


def with_hemizygotes(variants: pl.DataFrame, reference: Reference, sex: Sex | None) -> pl.DataFrame:
    """Add `sex_chromosome`, and mark as hemizygous what a male carries there.

    It is chrX or chrY, and null elsewhere and in the pseudoautosomal regions. It goes by the variant's gene,
    so the file's build does not matter.
    """
    places = reference.genes.table.select("chrom", "start", "end").iter_rows()
    sex_linked = [place[0] if is_sex_linked(BUILD, *place) else None for place in places]
    chromosome = pl.Series([*sex_linked, None], dtype=pl.String).gather(variants["gene_row"])
    haploid = pl.col("genotype").str.contains(r"^\d+$").fill_null(False) & (sex != "female")
    single = pl.col("sex_chromosome").is_not_null() & (haploid | (sex == "male"))
    carried = pl.col("called") & (pl.col("zygosity") != "absent")
    mixed = pl.when(single, zygosity="heterozygous").then(pl.lit(_HETEROZYGOUS_MALE))
    return variants.with_columns(sex_chromosome=chromosome).with_columns(
        zygosity=pl.when(single, carried).then(pl.lit("hemizygous")).otherwise("zygosity"),
        note=pl.concat_str("note", mixed, separator="; ", ignore_nulls=True).replace("", None),
    )


def with_second_hits(variants: pl.DataFrame, reference: Reference, family: Family | None) -> pl.DataFrame:
    """Add the family's columns, and look for damage to the other copy of each variant's gene.

    `second_hit` is the ID of the gene's worst other variant that may be on that copy, and `second_damage` is
    its damage. A healthy parent may carry half of a pair, so a second hit raises `family_weight`. That is no
    excuse in a dominant disease, for which `unpaired_weight` turns it back into `dominant_family`.
    """
    variants = variants.with_row_index("row").with_columns(damage=DAMAGE)
    hits = variants.filter(_PASSES, pl.col("damage") > 0, pl.col("gene_row") != NO_GENE)
    variants = with_inheritance(variants, hits, family, pl.col("sex_chromosome"))
    damaged = variants.select("gene_row", parent_of_origin(), change=pl.lit("part damaged", CHANGE))
    variants = variants.with_columns(imprints(damaged, reference))
    variants = variants.with_columns(map(weighed_by_imprint, ("either_family", "dominant_family")))
    single = variants.filter(_PASSES, pl.col("gene").is_not_null(), NEEDS_A_SECOND_HIT)
    single = single.select("row", "gene", "id", "damage", "haplotype", side=SIDE)
    worst = single.filter(pl.col("damage") > 0).sort("damage", descending=True, maintain_order=True)
    partners = worst.group_by("gene", maintain_order=True).head(_MOST_PARTNERS)
    # Two variants may be on different copies unless reads or a parent show them to be on one.
    apart = [
        (pl.col(name) != pl.col(f"{name}_right")).fill_null(True) for name in ("row", "haplotype", "side")
    ]
    best = (
        single.join(partners, on="gene", maintain_order="left_right")
        .filter(*apart)
        .unique("row", keep="first")
        .select("row", second_hit="id_right", second_damage="damage_right")
    )
    variants = variants.join(best, on="row", how="left", maintain_order="left").drop("row")
    raised = raised_by_second_hit(pl.col("either_family"), pl.col("second_damage").fill_null(0))
    return variants.with_columns(
        family_weight=raised, unpaired_weight=(pl.col("dominant_family") / raised).fill_null(1)
    )


def why_unsuited(inheritance: str) -> pl.Expr:
    """Why a variant's genotype does not suit --inheritance, or null. An unknown zygosity suits either."""
    zygosity = pl.col("zygosity")
    unsuited = {
        "any": pl.lit(False),
        "dominant": (zygosity == "homozygous") & pl.col("sex_chromosome").is_null(),
        "recessive": (zygosity == "heterozygous") & pl.col("second_hit").is_null(),
    }
    why = "homozygous" if inheritance == "dominant" else "heterozygous, with no second hit"
    return pl.when(unsuited[inheritance]).then(pl.lit(f"not {inheritance} ({why})"))


def genotype_weights(
    variants: pl.DataFrame, reference: Reference, evidence: GeneEvidence | None
) -> pl.Series:
    """Weigh each genotype for the mode of inheritance that gives it more.

    A mode counts by its share of the gene's fit, against the share of the gene's better-fitting mode.
    """
    # NO_GENE is -1, so a variant in no known gene takes the share that is appended.
    dominant_share, recessive_share = (
        pl.lit(pl.Series(np.append(share, policy.UNKNOWN_MODE_SHARE)[variants["gene_row"].to_numpy()]))
        for share in inheritance_shares(evidence, reference)
    )
    af = pl.col("population_af").fill_null(0)
    compound = pl.col("inheritance").eq_missing("compound heterozygous").cast(pl.Float64)
    both_damaged = (pl.col("zygosity") == "homozygous") & pl.col("sex_chromosome").is_null()
    dominant = pl.when(both_damaged).then(policy.HOMOZYGOUS_BUT_DOMINANT).otherwise(1.0)
    recessive = _recessive_copies(pl.max_horizontal("second_damage", compound))
    suited = pl.max_horizontal(
        dominant / (1 + af / policy.DOMINANT_AF) * pl.col("unpaired_weight") * dominant_share,
        recessive / (1 + af / policy.RECESSIVE_AF) * recessive_share,
    )
    weights = variants.select(genotype_weight=suited / pl.max_horizontal(dominant_share, recessive_share))
    return weights.to_series().fill_nan(1)


def _recessive_copies(other_copy: pl.Expr) -> pl.Expr:
    """How far a genotype explains a recessive disease, given the damage to the gene's other copy."""
    alone = pl.when(zygosity="unknown").then(policy.UNKNOWN_COPIES).otherwise(policy.ONE_OF_TWO_COPIES)
    return pl.when(NO_NORMAL_COPY).then(1.0).otherwise(raised_by_second_hit(alone, other_copy))
