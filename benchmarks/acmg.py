"""The ACMG/ClinGen classes of ClinVar's deletions and duplications, and of healthy genomes' calls."""

import argparse
import tempfile
import time
from pathlib import Path

import polars as pl

from recipes.apart import read_apart
from svrank.acmg import acmg_columns, assess
from svrank.rank.frequency import with_frequencies
from svrank.reference import Reference
from svrank.variants import read_calls
from svrank.variants.frequencies.files import FrequencyFiles
from svrank.variants.placing.aneuploidy import aneuploidies

CLASSES = [
    "Pathogenic",
    "Likely pathogenic",
    "Uncertain significance",
    "Not classified",
    "Likely benign",
    "Benign",
]
HELD_OUT = ["chr14", "chr15", "chr16", "chrX", "chrY"]
NO_FAMILY = {
    **dict.fromkeys(("inheritance", "inherited_from", "recessive_loss"), pl.lit(None, pl.String)),
    "unseen_in_a_parent": pl.lit(False),
    "compound_in": pl.lit([], pl.List(pl.Struct({"gene_row": pl.UInt32}))),
}
SHORTEST_ARM = 5_000_000
COUNTS = [(pl.col("acmg_class") == name).sum().alias(name) for name in CLASSES]


def classified(path, reference, *, one_person=True):
    """The CNVs with their columns, and the seconds that all events took. The points need no model."""
    calls = read_calls(path, reference, genome="GRCh38") if one_person else read_apart(path, reference)
    events = with_frequencies(calls.events, reference, FrequencyFiles(), calls.stamp.settings)
    events = events.with_columns(**NO_FAMILY)
    if not one_person:
        events = events.with_columns(aneuploidy=aneuploidies_one_by_one(events, reference))
    assess(events.head(), reference, None)  # loads the reference's tables
    started = time.perf_counter()
    columns = acmg_columns(events, assess(events, reference, None))
    seconds = time.perf_counter() - started
    return events.hstack(columns).filter(pl.col("svtype").is_in(["DEL", "DUP"])), seconds


def aneuploidies_one_by_one(events, reference):
    """Different people's CNVs must not be taken for the segments of one aneuploidy."""
    names = pl.Series([None] * events.height, dtype=pl.String)
    for row in (events["length"] >= SHORTEST_ARM).arg_true():
        names[row] = aneuploidies(events[row], reference, None)[0]
    return names


def clinvar(data, reference):
    labels = pl.read_csv(data / "labels" / "clinvar_del_dup.tsv.gz", separator="\t", infer_schema=False)
    before = pl.col("start").cast(pl.Int64) - 1
    lines = pl.format("{}\t{}\t{}\tN\t<{}>\t.\tPASS\tEND={}\n", "chrom", before, "label", "svtype", "end")
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "clinvar.vcf")
        path.write_text(
            "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n" + "".join(labels.select(lines).to_series())
        )
        events, _ = classified(path, reference, one_person=False)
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
    recessive = pl.col("acmg_criteria").str.contains("2A-2E") & (pl.col("acmg_class") == "Not classified")
    cnvs = clinvar(data, reference)
    table = cnvs.group_by(groups).agg(pl.len(), *COUNTS, recessive.sum().alias("not classified, recessive"))
    print(table.sort(groups, descending=[True, True, False]), end="\n\n")
    missed = cnvs.filter(pl.col("acmg_class").is_in(CLASSES[-2:]), ClinVar="pathogenic")
    by_region = pl.col("acmg_criteria").str.contains(r"2[CDF] \(-").alias("in a benign region")
    print(missed.group_by("chromosomes", by_region).len("pathogenic, called benign").sort(pl.all()))


if __name__ == "__main__":
    main()
