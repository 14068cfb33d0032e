"""What damages a gene, and whether its other copy is damaged too, as a recessive disease needs.

A "hit" is a variant that damages a gene. The rules here serve the family's weight, the genotype's weight, the
filters, the pairs of an SV with a small variant, and the ranking of small variants.
"""

import polars as pl

from svrank.events.nesting import by_row, unnested
from svrank.events.same_allele import PLACE
from svrank.rank.alleles import alleles
from svrank.reference import Reference
from svrank.variants.people.origin import carries, lacks

DAMAGING_MECHANISMS = ["disrupted", "splice site", "promoter", "regulatory region", "repeat expansion"]
WITHOUT_A_NORMAL_COPY = ["homozygous", "hemizygous"]
NO_NORMAL_COPY = pl.col("zygosity").is_in(WITHOUT_A_NORMAL_COPY)
NEEDS_A_SECOND_HIT = pl.col("zygosity").is_in(["heterozygous", "unknown"])
# The one parent whom a variant came from, or null. Two variants from one parent lie on one copy.
SIDE = pl.when(pl.col("inherited_from") != "both").then("inherited_from")


def damages(mechanism: pl.Expr) -> pl.Expr:
    """Whether an event leaves this copy of the gene unable to work. A whole gene's gain does not."""
    return mechanism.is_in(DAMAGING_MECHANISMS)


def raised_by_second_hit(weight: pl.Expr, damage: pl.Expr) -> pl.Expr:
    """Move a weight towards 1, by as much of the way as the gene's other copy is damaged."""
    return weight + (1 - weight) * damage


def damaging_hits(events: pl.DataFrame) -> pl.DataFrame:
    """Each `row` and `gene_row` in which a carried event damages a gene, with the event's genotypes."""
    hits = unnested(events, "genes").select("row", "gene_row", "mechanism")
    hits = hits.filter(damages(pl.col("mechanism"))).drop("mechanism")
    of_events = events.select(
        "svtype", "start", "end", "genotype", "zygosity", "father", "mother", "failed_filters", "called"
    )
    return hits.hstack(of_events[hits["row"]]).filter(pl.col("zygosity") != "absent")


def compound_hits(hits: pl.DataFrame) -> pl.DataFrame:
    """The `row` and `gene_row` of the hits that the parents' genotypes show to be compound heterozygous.

    `paternal` says which side each is on.
    """

    def on_the_side_of(parent: str, other: str) -> pl.Expr:
        # One parent's call is enough: the other lacks the variant, or this one has it.
        return (lacks(other) & ~lacks(parent)) | (carries(parent) & pl.col(other).is_null())

    paternal, maternal = on_the_side_of("father", "mother"), on_the_side_of("mother", "father")
    from_both_sides = paternal.any().over("gene_row") & maternal.any().over("gene_row")
    passing = hits.filter("called", NEEDS_A_SECOND_HIT, pl.col("failed_filters").is_null())
    return passing.filter(paternal | maternal, from_both_sides).select("row", "gene_row", paternal=paternal)


def other_copy_damage(genes: pl.DataFrame, events: pl.DataFrame) -> pl.Series:
    """For each row, the strongest effect x call weight of another SV that may be on the gene's other copy.

    Two events are on one side if they came from one parent, or are calls of one stretch. The strongest hit in
    a gene is then the partner of every hit on another side, and those on its own side have the strongest of
    the rest. That takes no comparison of every pair.
    """
    # An allele's number is never negative, so these cannot be taken for one.
    parents = {"father": -1, "mother": -2}
    hits = genes.with_row_index().filter(damages(pl.col("mechanism")))
    hits = hits.filter(pl.col("gene_row").is_duplicated())  # a gene's only hit has no partner
    rows = hits["row"].unique(maintain_order=True)
    # A loss and a gain of one stretch are how callers write a single inverted or moved piece.
    as_losses = events.select(*PLACE, "genotype", "status", "records")[rows].with_columns(
        pl.col("svtype").replace(["DUP", "INV"], "DEL")
    )
    hits = hits.with_columns(allele=alleles(as_losses).gather(hits["row"].rle_id())).select(
        "index",
        "gene_row",
        side=pl.col("inherited_from")
        .cast(pl.String)
        .replace_strict(parents, default=pl.col("allele").cast(pl.Int64)),
        strength=pl.col("effect") * pl.col("call_weight") * (pl.col("status") == "ranked"),
    )
    strength = pl.col("strength")
    on_strongest_side = pl.col("side") == pl.col("side").get(strength.arg_max())
    strongest_elsewhere = (strength * ~on_strongest_side).max()
    other = pl.when(on_strongest_side).then(strongest_elsewhere).otherwise(strength.max()).over("gene_row")
    return pl.zeros(genes.height, eager=True).scatter(hits["index"], hits.select(other).to_series())


def recessive_losses(hits: pl.DataFrame, height: int, reference: Reference) -> pl.Series:
    """For each of `height` events, words such as "homozygous loss of SMN1", or null.

    They name the recessive disease genes of which a deletion or an insertion may leave no working copy.
    """
    how = (
        pl.when(NO_NORMAL_COPY)
        .then("zygosity")
        .when(zygosity="unknown")
        .then(pl.lit("possibly biallelic"))
        .when(pl.struct("svtype", "start", "end", "genotype").n_unique().over("gene_row") > 1)
        .then(pl.lit("possibly compound"))
    )
    change = pl.when(svtype="DEL").then(pl.lit(" loss of ")).otherwise(pl.lit(" insertion in "))
    losses = (
        hits.filter(reference.gene_facts.recessive_or_sex_linked[hits["gene_row"]])
        .with_columns(how=how, gene=pl.lit(reference.genes.symbols).gather("gene_row"))
        .filter(pl.col("how").is_not_null(), pl.col("svtype").is_in(["DEL", "INS"]))
        .group_by("row")
        .agg(loss=(pl.col("how") + change).first() + pl.col("gene").unique().sort().str.join(" and "))
    )
    return by_row(losses, height)["loss"]
