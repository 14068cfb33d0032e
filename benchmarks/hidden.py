"""How many of ClinVar's pathogenic CNVs the default filters hide, and how many healthy people's calls."""

import argparse
import tempfile
from pathlib import Path

import polars as pl

from benchmarks.markdown_table import print_rows
from recipes.apart import read_apart
from svrank.defaults import MAX_AF, NONCODING
from svrank.events.nesting import unnested
from svrank.genome.chromosomes import axis_intervals
from svrank.genome.intervals import reciprocal_pairs
from svrank.infer.model import Model
from svrank.phenoweight import phenoweight
from svrank.pipeline import score_events
from svrank.policy import FEW_ALLELES
from svrank.rank.credibility import credible_count, with_gnomad_counts
from svrank.rank.frequency import with_frequencies
from svrank.rank.stage import filtered
from svrank.rank.status import Filters
from svrank.reference import Reference
from svrank.segment import segment
from svrank.segment.windows import Windows
from svrank.variants import read_calls
from svrank.variants.frequencies.files import FrequencyFiles, read_sites

TRAINING = [f"chr{number}" for number in (*range(1, 11), *range(17, 23))]
GENOTYPES = {"heterozygous": "0/1", "homozygous": "1/1"}
SAME_SITE = 0.9  # the reciprocal overlap between a site in two releases of gnomAD
SMALLEST_GROUP = 64
HEADER = "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tpatient\n"


class Defaults:
    """svrank with its default settings and no phenotype."""

    def __init__(self, scratch, reference):
        self.reference, self.model, self.file = reference, Model(device="cpu"), Path(scratch, "cnvs.vcf")

    def write(self, cnvs, genotype):
        line = pl.format(
            "{}\t{}\t{}\tN\t<{}>\t.\tPASS\tEND={}\tGT\t{}\n",
            *("chrom", pl.col("start") - 1, "id", "svtype", "end", pl.lit(genotype)),
        )
        self.file.write_text(HEADER + "".join(cnvs.select(line).to_series()))
        return self.file

    def outcome(self, calls):
        weighted = phenoweight(score_events(calls, self.reference, self.model), self.reference, None)
        return filtered(weighted, self.reference, Filters(), FrequencyFiles())

    def at_risk(self, cnvs, genotype):
        """Those that are skipped or have a figure above the limit: nothing else can hide a passing call."""
        windows, ids = Windows.named(NONCODING, self.reference), []
        for chunk in read_apart(self.write(cnvs, genotype), self.reference).chunks():
            events = segment(chunk, self.reference, windows).events
            events = with_frequencies(events, self.reference, FrequencyFiles(), chunk.stamp.settings)
            doubtful = pl.col("skip_reason").is_not_null() | (pl.col("population_af") > MAX_AF)
            ids += events.filter(doubtful)["id"].str.split(",").explode(empty_as_null=False).to_list()
        return cnvs.filter(pl.col("id").is_in(ids))

    def each_alone(self, cnvs, genotype):
        """Each CNV is a patient of its own, or two in one gene would keep each other as a compound pair."""
        files = (self.write(cnv, genotype) for cnv in cnvs.iter_slices(1))
        outcomes = (self.outcome(read_calls(file, self.reference, genome="GRCh38")) for file in files)
        return pl.concat(
            events.select("event", "length", "status", "cause", "population_af").with_columns(
                genes=pl.lit(coding_sequence(events, self.reference))
            )
            for events in outcomes
        )


def coding_sequence(events, reference):
    """The genes whose coding sequence the event changes."""
    starts, ends = axis_intervals(unnested(events, "parts"))
    part, gene = reference.genes.index.overlapping(starts, ends)
    gene = gene[reference.genes.exons["any_coding"].count(gene, starts[part], ends[part]) > 0]
    return ", ".join(reference.genes.symbols.gather(gene)) or "no gene"


def pathogenic_cnvs(data, chromosomes=TRAINING):
    labels = pl.read_csv(data / "labels" / "clinvar_del_dup.tsv.gz", separator="\t", infer_schema=False)
    cnvs = labels.filter(pl.col("chrom").is_in(chromosomes), label="1").with_row_index("id")
    return cnvs.select("chrom", "svtype", pl.col("id").cast(pl.String), pl.col("start", "end").cast(pl.Int64))


def report_clinvar(defaults, cnvs):
    for zygosity, genotype in GENOTYPES.items():
        at_risk = defaults.at_risk(cnvs, genotype)
        hidden = defaults.each_alone(at_risk, genotype).filter(pl.col("status") != "ranked")
        print(f"\nAs {zygosity}, {hidden.height} of {cnvs.height:,} are hidden.")
        header = "event", "length", "why", "population_af", "coding sequence of"
        print_rows(header, *hidden.select("event", "length", "cause", "population_af", "genes").rows())


def report_genomes(defaults, folder):
    rows = []
    for path in sorted(folder.glob("*.vcf.gz")):
        events = defaults.outcome(read_calls(path, defaults.reference))
        events = events.filter(pl.col("population_af") > MAX_AF, pl.col("status") != "skipped")
        ranked, credible = events.filter(status="ranked"), pl.col("credible_af") > MAX_AF
        common = ranked.filter(credible)
        established = common["established"].count()
        counts = events.filter(filter="common").height, ranked.filter(~credible).height, established
        rows.append((path.name, events.height, *counts, common.height - established))
    kept = "too few counted", "established", "recessive loss"
    print_rows(("genome", "above 1%", "filtered as common", *(f"kept: {why}" for why in kept)), *rows)


def report_smallest_group(reference, data):
    """Whether sites with a few alleles in gnomAD's smallest group are common overall, as v2.1 gives it."""
    files = FrequencyFiles(genome="GRCh37", chain=data / "tracks" / "GRCh37_to_GRCh38.chain.gz")
    path = data / "population" / "gnomad_sv_v2.1.GRCh37.bed.gz"
    overall = read_sites(path, files, "GRCh38", [], reference.genome).sites
    sites = reference.population.filter(pl.col("chrom").is_in(TRAINING), pl.col("af") > MAX_AF)
    site, twin = reciprocal_pairs(*axis_intervals(sites), *axis_intervals(overall), SAME_SITE)
    twins = overall[twin].select(twin_type="svtype", overall="af")
    pairs = with_gnomad_counts(sites).with_row_index("site")[site].hstack(twins)
    pairs = pairs.filter(pl.col("svtype") == pl.col("twin_type")).sort("overall").unique("site", keep="last")
    by_alleles = (
        pairs.filter(pl.col("total") <= SMALLEST_GROUP)
        .group_by(pl.col("seen").clip(upper_bound=FEW_ALLELES + 2))
        .agg(
            pl.len(),
            pl.col("overall").median().round_sig_figs(2),
            common=(100 * (pl.col("overall") > MAX_AF).mean()).round(),
        )
    )
    header = f"alleles ({FEW_ALLELES + 2}: or more)", "sites", "median in v2.1", "% above 1% in v2.1"
    print_rows(header, *by_alleles.sort("seen").rows())
    common = pairs.filter(pl.col("overall") > MAX_AF)
    credible = common.filter(credible_count(pl.col("seen"), FEW_ALLELES) / pl.col("total") > MAX_AF)
    print(f"\nOf {common.height:,} sites above 1% in both releases, {credible.height:,} still filter.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "data", type=Path, help="the folder that holds labels/, genomes/, population/ and tracks/"
    )
    data = parser.parse_args().data
    with tempfile.TemporaryDirectory() as scratch:
        defaults = Defaults(scratch, Reference())
        report_clinvar(defaults, pathogenic_cnvs(data))
        report_genomes(defaults, data / "genomes")
        report_smallest_group(defaults.reference, data)


if __name__ == "__main__":
    main()
