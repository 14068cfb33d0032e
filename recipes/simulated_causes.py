"""The causal alleles, and the healthy people's rare SVs, on which the score is fitted."""

import math
import random
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from recipes.planting import Allele
from svrank.defaults import MAX_AF
from svrank.genome.chromosomes import axis_intervals, chromosome_origin
from svrank.phenoweight.landscapes import landscapes_of
from svrank.reference import Reference

# Those on which the network was trained. The others' ClinVar SVs are kept for its tests.
CHROMOSOMES = [f"chr{number}" for number in (*range(1, 11), *range(17, 23))]
# What the causal SVs of a clinic are taken to be. These shares are assumptions, and no data set gives them.
SHARES = {
    "loss in a gene": 0.55,
    "gain in a gene": 0.08,
    "large loss": 0.13,
    "large gain": 0.05,
    "insertion": 0.04,
    "inversion": 0.04,
    "translocation": 0.03,
    "splice site": 0.01,
    "promoter": 0.01,
    "insertion in an intron": 0.01,
    "at a distance": 0.05,
}
DOMINANT_SHARE = 0.55  # of the causes in one gene
HOMOZYGOUS_SHARE = 0.6  # of the recessive ones; in the rest, the other copy's variant is not among the calls
TRANSLOCATION_CARRIERS = 0.002  # the share of healthy people
INBREEDING = 0.01  # the share of a healthy person's genome that is homozygous by descent
LARGE, LARGEST = 500_000, 20_000_000
_MOBILE_ELEMENTS = (300, 300, 300, 1500, 6000)  # the lengths of Alu, SVA and L1, about as often as they jump


class Causes:
    """Draws ClinVar's pathogenic SVs, or breaks a gene. None is drawn for a `held_out` gene."""

    def __init__(self, clinvar: Path, reference: Reference, held_out: Collection[str]) -> None:
        self.reference, self.draw = reference, random.Random(0)
        genes, facts = reference.genes, reference.gene_facts
        self.is_held_out = genes.symbols.is_in(list(held_out)).to_numpy()
        svs = pl.read_csv(clinvar, separator="\t", infer_schema_length=None).filter(
            pl.col("chrom").is_in(CHROMOSOMES),
            (pl.col("end") - pl.col("start")).is_between(50, LARGEST),
            label=1,
        )
        svs = svs.select("chrom", "start", "end", "svtype", length=pl.col("end") - pl.col("start"))
        svs = svs.filter(~self.touch_held_out(svs))
        starts, ends = axis_intervals(svs)
        sv, gene = genes.index.overlapping(starts, ends)
        hits = svs[sv].with_columns(sv=sv, gene=gene).filter(facts.mendelian[gene])
        # Only where an SV touches one disease gene is it known which gene is the cause.
        in_one = hits.filter(pl.col("sv").is_unique(), pl.col("length") < LARGE).sort("sv")
        self.in_gene = {
            key: rows.select(svs.columns).rows()
            for key, rows in in_one.group_by("svtype", "gene", maintain_order=True)
        }
        self.large = svs.filter(pl.col("length") >= LARGE)
        self.dominant = facts.monoallelic | facts.haploinsufficient
        reliance = landscapes_of(reference).reliance
        self.reliant = [gene for gene in self._genes("DEL", dominant=True) if facts.haploinsufficient[gene]]
        self.reliance = reliance[self.reliant].tolist()

    def drawn(self, count: int) -> list[Allele]:
        kinds = [kind for kind, share in SHARES.items() for _ in range(round(share * count))]
        self.draw.shuffle(kinds)
        return list(map(self._allele, kinds))

    def touch_held_out(self, spans: pl.DataFrame) -> np.ndarray:
        span, gene = self.reference.genes.index.overlapping(*axis_intervals(spans))
        return np.isin(np.arange(spans.height), span[self.is_held_out[gene]])

    def _genes(self, svtype: str, *, dominant: bool) -> list[int]:
        of_mode = self.dominant if dominant else self.reference.gene_facts.biallelic & ~self.dominant
        return [gene for kind, gene in self.in_gene if kind == svtype and of_mode[gene]]

    def _allele(self, kind: str) -> Allele:
        """Each gene is as likely as any other, however many alleles ClinVar has of it."""
        draw, svtype = self.draw, "DUP" if "gain" in kind else "DEL"
        if kind.startswith("large"):
            svs = self.large.filter(svtype=svtype)
            return Allele(*svs.row(draw.randrange(svs.height)))
        if kind == "at a distance":
            return self._at_a_distance(draw.choices(self.reliant, self.reliance)[0])
        dominant = draw.random() < DOMINANT_SHARE or kind == "translocation"
        gene = draw.choice(self._genes(svtype, dominant=dominant))
        allele = (
            Allele(*draw.choice(self.in_gene[svtype, gene]))
            if kind.endswith("in a gene")
            else self._made_up(kind, gene)
        )
        return replace(allele, on_every_copy=not dominant and draw.random() < HOMOZYGOUS_SHARE)

    def _made_up(self, kind: str, gene: int) -> Allele:
        """ClinVar's SVs come from arrays and exomes, which seldom show these kinds."""
        draw, genes = self.draw, self.reference.genes
        exon = draw.choice(genes.exons["canonical_coding"].of(gene) or genes.exons["any"].of(gene))
        anywhere = draw.randrange(genes.transcript_starts[gene], genes.transcript_ends[gene])
        away = draw.choice((-1, 1))
        if kind.startswith("insertion"):
            chrom, pos = self._place(gene, draw.randrange(*exon) if kind == "insertion" else anywhere)
            return Allele(
                chrom, pos, pos, "INS", round(draw.choice(_MOBILE_ELEMENTS) * draw.uniform(0.9, 1.1))
            )
        if kind == "splice site":
            cut = exon[away > 0] + away * draw.randint(1, 10)
            return self._span("DEL", *self._place(gene, cut), away * round(_log_uniform(draw, 50, 500)))
        if kind == "promoter":
            away = -1 if genes.forward[gene] else 1
            cut = genes.tss[gene] + away * draw.randint(1, 300)
            return self._span("DEL", *self._place(gene, cut), away * round(_log_uniform(draw, 200, 10_000)))
        return self._rearranged(kind, *self._place(gene, anywhere), away, shortest=10_000)

    def harmless_translocations(self, count: int) -> list[Allele]:
        """Junctions anywhere. gnomAD's table has none."""
        places = (self.draw.choice(CHROMOSOMES) for _ in range(count))
        return [self._rearranged("translocation", chrom, self._anywhere(chrom), 1, 0) for chrom in places]

    def _anywhere(self, chrom: str) -> int:
        return self.draw.randrange(15_000_000, self.reference.genome.lengths[chrom] - 1_000_000)

    def _at_a_distance(self, gene: int) -> Allele:
        """A break or a loss that spares a gene which relies on distant enhancers, within 700 kb of it."""
        draw, genes = self.draw, self.reference.genes
        away = draw.choice((-1, 1))
        edge = genes.ends[gene] if away > 0 else genes.starts[gene]
        chrom, pos = self._place(gene, edge + away * round(_log_uniform(draw, 10_000, 700_000)))
        kind = draw.choice(("deletion", "inversion", "translocation"))
        if kind != "deletion":
            return self._rearranged(kind, chrom, pos, away, shortest=1_000_000)
        return self._span("DEL", chrom, pos, away * round(_log_uniform(draw, 30_000, 1_000_000)))

    def _rearranged(self, kind: str, chrom: str, pos: int, away: int, shortest: int) -> Allele:
        draw = self.draw
        if kind == "inversion":
            return self._span("INV", chrom, pos, away * round(_log_uniform(draw, shortest, LARGEST)))
        other = draw.choice([each for each in CHROMOSOMES if each != chrom])
        mate = self._anywhere(other)
        # A caller often finds only one of a balanced translocation's two junctions.
        return Allele(chrom, pos, pos, "BND", 0, alt=f"N[{other}:{mate}[", reciprocal=draw.random() < 0.5)

    def _span(self, svtype: str, chrom: str, pos: int, reach: int) -> Allele:
        start, end = sorted((pos, self._on(chrom, pos + reach)))
        return Allele(chrom, start, max(end, start + 50), svtype, max(end - start, 50))

    def _place(self, gene: int, on_axis: int) -> tuple[str, int]:
        genes = self.reference.genes
        chrom = genes.table["chrom"][gene]
        return chrom, self._on(chrom, int(on_axis - chromosome_origin(genes.starts[gene])))

    def _on(self, chrom: str, pos: int) -> int:
        return min(max(pos, 20_000), self.reference.genome.lengths[chrom] - 20_000)


def _log_uniform(draw: random.Random, low: float, high: float) -> float:
    return low * math.pow(high / low, draw.random())


def rare_svs(updated: Reference, people: int) -> tuple[list[Allele], np.ndarray]:
    """A sample of gnomAD-SV 2.1's rare sites, and how many of each an average person has.

    The few real genomes hold hardly any large or homozygous rare SV, so those are sampled most densely.
    """
    sites = updated.counted_sites["sites_gnomad"].filter(~pl.col("chrom").is_in(["chrX", "chrY"]))
    sites = sites.with_columns(af=pl.col("seen") / pl.col("total")).filter(
        pl.col("af") <= MAX_AF, pl.col("svtype").is_in(["DEL", "DUP", "INS", "INV"])
    )
    af, span = sites["af"].to_numpy(), (sites["end"] - sites["start"]).to_numpy()
    start, end = axis_intervals(sites)
    site, gene = updated.genes.index.overlapping(start - 1, end + 1)
    in_exons = site[updated.genes.exons["any"].count(gene, start[site] - 1, end[site] + 1) > 0]
    density = people * np.where(np.isin(np.arange(sites.height), in_exons) | (span > 50_000), 30, 1)
    draw, alleles, counts = np.random.default_rng(0), [], []
    for homozygous, expected, boost in ((False, 2 * af, 1), (True, af * (af + INBREEDING), 30)):
        chance = (expected * density * boost).clip(max=1)
        drawn = draw.random(sites.height) < chance
        counts.append((expected / chance.clip(1e-12))[drawn])
        for chrom, pos, last, svtype in sites.filter(drawn).select("chrom", "start", "end", "svtype").rows():
            # gnomAD gives no insertion's length. Most are Alu elements.
            last, length = (pos, 300) if svtype == "INS" else (last, last - pos)
            alleles.append(Allele(chrom, pos, last, svtype, length, homozygous))
    return alleles, np.concatenate(counts)
