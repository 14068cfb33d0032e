"""The ACMG/ClinGen classes of ClinVar's deletions and duplications, and of healthy genomes' calls."""

import argparse
import tempfile
import time
from pathlib import Path

import polars as pl

from svrank.acmg import acmg_columns
from svrank.rank.frequency import population_frequencies
from svrank.reference import Reference
from svrank.variants import read_calls

CLASSES = ["Pathogenic", "Likely pathogenic", "Uncertain significance", "Likely benign", "Benign"]
HELD_OUT = ["chr14", "chr15", "chr16", "chrX", "chrY"]
COUNTS = [(pl.col("acmg_class") == name).sum().alias(name) for name in CLASSES]


def classified(path, reference):
    """The events with their columns, and the seconds that those took. The points need no model."""
    events = read_calls(path, reference, genome="GRCh38").events
    nobody = pl.lit(None, pl.String)
    frequencies = pl.Series(population_frequencies(events, reference), nan_to_null=True)
    events = events.with_columns(population_af=frequencies, inheritance=nobody, inherited_from=nobody)
    started = time.perf_counter()
    return events.hstack(acmg_columns(events, reference, None)), time.perf_counter() - started


def clinvar(data, reference):
    labels = pl.read_csv(data / "labels" / "clinvar_del_dup.tsv.gz", separator="\t", infer_schema=False)
    before = pl.col("start").cast(pl.Int64) - 1
    lines = pl.format("{}\t{}\t{}\tN\t<{}>\t.\tPASS\tEND={}\n", "chrom", before, "label", "svtype", "end")
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "clinvar.vcf")
        path.write_text(
            "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n" + "".join(labels.select(lines).to_series())
        )
        events, _ = classified(path, reference)
    return events.drop_nulls("acmg_class").with_columns(
        ClinVar=pl.col("id").replace({"1": "pathogenic", "0": "benign"}),
        chromosomes=pl.when(pl.col("chrom").is_in(HELD_OUT))
        .then(pl.lit("14-16, X, Y"))
        .otherwise(pl.lit("other")),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds labels/ and genomes/")
    data, reference = parser.parse_args().data, Reference()
    pl.Config(
        tbl_rows=-1, tbl_cols=-1, tbl_width_chars=200, tbl_formatting="ASCII_MARKDOWN", fmt_str_lengths=60
    )
    pl.Config(tbl_hide_column_data_types=True, tbl_hide_dataframe_shape=True)
    genomes = []
    for path in sorted((data / "genomes").glob("*.vcf.gz")):
        events, seconds = classified(path, reference)
        unconfirmed = pl.col("acmg_criteria").str.contains(r"(2A|2C-1|2D-4|3C) \(withheld").sum()
        genomes.append(
            events.select(
                pl.lit(path.name).alias("genome"), *COUNTS, unconfirmed=unconfirmed, seconds=round(seconds, 2)
            )
        )
    print(pl.concat(genomes), end="\n\n")
    groups = "chromosomes", "ClinVar", "svtype"
    recessive = (pl.col("acmg_criteria").str.contains("2A-2E") & (pl.col("acmg_class") == CLASSES[2])).sum()
    table = (
        clinvar(data, reference)
        .group_by(groups)
        .agg(pl.len(), *COUNTS, recessive.alias("uncertain, recessive"))
    )
    print(table.sort(groups, descending=[True, True, False]))


if __name__ == "__main__":
    main()
