"""Losses and gains that are pathogenic as a whole, whichever of their genes is to blame."""

from typing import NamedTuple

import numpy as np
import polars as pl

from svrank import policy
from svrank.events.columns import DIRECT
from svrank.events.doubts import is_unconfirmed_junction
from svrank.events.nesting import by_row, unnested
from svrank.genome.chromosomes import axis_intervals
from svrank.genome.intervals import IntervalIndex
from svrank.io.threads import last_kept
from svrank.reference import Reference
from svrank.reference.diseases import PARENT, syndrome_genes, syndrome_list
from svrank.reference.loci import gene_rows, regulatory_hits
from svrank.variants.people.origin import origins, suits_origin

OVER_10_MB = "over 10 Mb"
_LISTED_SYNDROME = pl.Schema(
    {"row": pl.UInt32(), "key_gene": pl.UInt32(), "disease": pl.List(pl.String), "recessive": pl.Boolean()}
)


def syndromes(events: pl.DataFrame, reference: Reference) -> pl.Series:
    """For each event: its aneuploidy or disomy, the largest established region in it, or its great size."""
    regions = reference.dosage_regions
    parts = unnested(events, "parts").filter(pl.col("kind").is_in(["DEL", "DUP"]))
    starts, ends = axis_intervals(parts)
    region_starts, region_ends = axis_intervals(regions)
    unsure = events["junction_only"].gather(parts["row"]).to_numpy()
    denied = events["depth_is_silent"].gather(parts["row"]).to_numpy()
    part, region = IntervalIndex(region_starts, region_ends).overlapping(starts, ends)
    shared = np.minimum(ends[part], region_ends[region]) - np.maximum(starts[part], region_starts[region])
    covers = shared >= policy.REGION_COVERED * (region_ends - region_starts)[region]
    covers &= ~unsure[part] | (policy.JUNCTION_TO_REGION * shared >= (ends - starts)[part])
    covers &= ~denied[part]
    covers &= (parts["kind"][part] == regions["svtype"][region]).to_numpy()
    visible = (ends - starts > policy.VISIBLE_ON_A_KARYOTYPE) & ~unsure
    found = pl.concat(
        [
            parts.filter(visible).select("row", syndrome=pl.lit(OVER_10_MB), size=pl.lit(0, pl.Int64)),
            parts[part].select("row", syndrome=regions["name"][region], size=shared).filter(covers),
        ]
    )
    largest = by_row(found.sort("size", "syndrome").unique("row", keep="last"), events.height)["syndrome"]
    number = pl.col("parts").list.first().struct.field("chrom").cast(pl.String).str.strip_prefix("chr")
    disomy = events.select(pl.when(svtype="LOH").then(pl.format("Possible UPD {}", number))).to_series()
    return events["aneuploidy"].fill_null(disomy).fill_null(largest).alias("syndrome")


def least_fits(names: pl.Series) -> pl.Series:
    """For each event's syndrome, the floor of its genes' likelihood, against the average disease gene's."""
    return names.is_not_null() * (policy.SYNDROME_FIT * policy.BESIDE_THE_KEY_GENE)


class KnownLoci(NamedTuple):
    """The listed loci that the events change. `row` is the event's."""

    regulation: pl.DataFrame  # as `regulatory_hits` gives it
    syndromes: pl.DataFrame  # row, key_gene, a list of each `disease`, and recessive

    @staticmethod
    def of(events: pl.DataFrame, reference: Reference) -> "KnownLoci":
        return KnownLoci(regulatory_hits(events, reference), _listed_syndromes(events, reference))


def diseases_as_a_whole(
    events: pl.DataFrame, reference: Reference, loci: KnownLoci | None = None
) -> pl.DataFrame:
    """The diseases that each event can cause by its extent, or by the `regulatory` region that it hits.

    The other columns are `row`, `disease`, the `key_gene` if there is one, and `recessive`, which is null
    where HPO is to say. A regulatory region may have no `disease`. The diseases of a repeat or a disomy count
    as regulatory too, since they act through their one gene.
    """
    loci = loci or KnownLoci.of(events, reference)
    of_syndromes = loci.syndromes.explode("disease").drop_nulls("disease")
    regions = _from_the_right_parent(loci.regulation, events)
    # HPO has some diseases of dominant genes as recessive, such as Pierre Robin sequence.
    dominant_gene = pl.Series(~reference.gene_facts.recessive_or_sex_linked).gather(regions["gene_row"])
    of_regions = regions.select(
        "row",
        key_gene="gene_row",
        disease=pl.col("disease_id").cast(pl.String),
        recessive=pl.when(dominant_gene).then(False),
    )
    symbols = gene_rows(reference).select("gene", key_gene="gene_row").unique("gene", keep="first")
    of_lists = unnested(events, "causes").join(symbols, on="gene", how="left", maintain_order="left")
    through_one_gene = pl.concat([of_regions, of_lists.select(of_regions.columns)])
    return pl.concat(
        [of_syndromes.with_columns(regulatory=False), through_one_gene.with_columns(regulatory=True)]
    )


def _listed_syndromes(events: pl.DataFrame, reference: Reference) -> pl.DataFrame:
    """The listed syndromes that the events are, each with its diseases and its key gene.

    An aneuploidy is itself, and none of the smaller syndromes that lie on its chromosome.
    """
    found = pl.concat([_aneuploidies(events), _contiguous(events, reference)])
    if found.is_empty():  # as for nearly every patient
        return pl.DataFrame(schema=_LISTED_SYNDROME)
    found = found.hstack(syndrome_list().select("diseases", "parent", "inheritance")[found["locus"]])
    found = found.with_columns(chrom=events["parts"].gather(found["row"]).list.first().struct.field("chrom"))
    key_genes = syndrome_genes(reference).filter("key").select("locus", "chrom", key_gene="gene_row")
    return (
        _from_the_right_parent(found, events)
        .join(key_genes, on=["locus", "chrom"], how="left")
        .select(
            "row", "key_gene", disease="diseases", recessive=pl.col("inheritance").eq_missing("recessive")
        )
    )


def _from_the_right_parent(found: pl.DataFrame, events: pl.DataFrame) -> pl.DataFrame:
    found = found.with_columns(origins(events, found["row"]), pl.col("parent").cast(PARENT))
    return found.filter(suits_origin())


def _aneuploidies(events: pl.DataFrame) -> pl.DataFrame:
    """The `row` and listed `locus` of each aneuploidy. "Trisomy 21 (mosaic)" is listed as "Trisomy 21"."""
    loci = dict(syndrome_list().filter(pl.col("svtype").is_null()).select("name", "locus").iter_rows())
    name = pl.col("aneuploidy").str.replace(r" \(.*", "")
    locus = name.replace_strict(loci, default=None, return_dtype=pl.UInt32)
    aneuploid = events.select("aneuploidy").with_row_index("row").drop_nulls()
    return aneuploid.select("row", locus=locus).drop_nulls()


def _contiguous(events: pl.DataFrame, reference: Reference) -> pl.DataFrame:
    """The `row` and `locus` of the losses and gains that reach every listed gene of a syndrome."""
    start, end = pl.col("start"), pl.col("end")
    parts = unnested(events, "parts").filter(pl.col("kind").is_in(["DEL", "DUP"]))
    parts = parts.hstack(events.select("junction_only", "depth_is_silent", "aneuploidy")[parts["row"]])
    # A long junction is believed only where ClinGen's region of about its size vouches for it.
    vouched = events["syndrome"].is_not_null().gather(parts["row"])
    believed = ~is_unconfirmed_junction(end - start) | vouched
    partial_trisomy = (pl.col("kind") == "DUP") & (end - start > policy.LONGEST_MICRODUPLICATION)
    return (
        parts.filter(believed, pl.col("aneuploidy").is_null(), ~partial_trisomy)
        .join(_reach_of_syndromes(reference), on=["chrom", "kind"])
        .filter(start < pl.col("start_before"), end > pl.col("end_past"))
        .select("row", "locus")
        .unique()
    )


@last_kept
def _reach_of_syndromes(reference: Reference) -> pl.DataFrame:
    """How far an event must reach, to be each syndrome.

    It must start before the first gene's end, and end past the last gene's start. If the syndrome lists
    one gene alone, the event must hold that gene whole.
    """
    genes = syndrome_genes(reference).drop_nulls("svtype")
    several = pl.col("listed").first() > 1
    return (
        genes.group_by("locus", "chrom", kind="svtype")
        .agg(
            start_before=pl.when(several).then(pl.col("end").min()).otherwise(pl.col("start").min() + 1),
            end_past=pl.when(several).then(pl.col("start").max()).otherwise(pl.col("end").max() - 1),
            complete=pl.len() == pl.col("listed").first(),
        )
        .filter("complete")
    )


def with_key_genes(genes: pl.DataFrame, loci: KnownLoci) -> pl.DataFrame:
    """Make a syndrome's key gene the event's top gene, unless another's own disease fits better.

    The key gene takes the highest `effect` of the event's genes, and a higher `least_fit` than they have.
    """
    keys = loci.syndromes.select("row", gene_row="key_gene", key=True).drop_nulls().unique()
    genes = _with_unlisted_regions(genes, loci.regulation)
    if keys.is_empty():
        return genes
    effect = pl.col("effect")
    is_key = pl.col("key").is_not_null() & pl.col("relation").is_in(DIRECT)
    return (
        genes.join(keys, on=["row", "gene_row"], how="left", maintain_order="left")
        .with_columns(
            effect=pl.when(is_key).then(effect.max().over("row")).otherwise(effect),
            least_fit=pl.when(is_key).then(policy.SYNDROME_FIT).otherwise("least_fit"),
        )
        .drop("key")
    )


def _with_unlisted_regions(genes: pl.DataFrame, regulation: pl.DataFrame) -> pl.DataFrame:
    """A regulatory region with no listed disease cannot fit by terms, so it gets a region's `least_fit`."""
    unlisted = regulation.filter(pl.col("disease_id").is_null())
    if unlisted.is_empty():
        return genes
    target = pl.struct("row", "gene_row").is_in(unlisted.select("row", "gene_row").to_struct().implode())
    return genes.with_columns(least_fit=pl.when(target).then(policy.SYNDROME_FIT).otherwise("least_fit"))
