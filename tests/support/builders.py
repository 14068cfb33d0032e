"""Small inputs for the tests."""

import os
import random
from pathlib import Path

import polars as pl

EXAMPLE = Path(__file__).parents[2] / "examples" / "patient.vcf"
SHARED = Path(os.environ.get("SVRANK_TEST_DATA", Path(__file__).parents[3] / "shared" / "data"))
MARFAN = "HP:0001166,HP:0001083"
GRCH38 = "##contig=<ID=chr1,length=248956422>"


def record(chrom, pos, alt, info=".", gt="0/1", *, ref="N", id=".", qual=".", filter="PASS", format="GT"):
    return "\t".join(map(str, (chrom, pos, id, ref, alt, qual, filter, info, format, gt)))


def sv(svtype, chrom, start, end, gt="0/1", **fields):
    """A symbolic record of the 0-based, half-open interval."""
    return record(chrom, start, f"<{svtype}>", f"END={end}", gt, **fields)


def write_vcf(path, records, meta=(GRCH38,), samples=("patient",), version="4.2"):
    columns = "\t".join(["#CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO", "FORMAT", *samples])
    path.write_text(
        "\n".join([f"##fileformat=VCFv{version}", *meta, columns, *records, ""]), encoding="utf-8"
    )
    return path


def read_tsv(path):
    return pl.read_csv(path, separator="\t", infer_schema_length=None)


def random_records(reference, count, seed):
    """SVs of every type and size, most with an end at or near a gene's or an exon's edge."""
    draw = random.Random(seed)
    genes = reference.table("genes")
    exons = reference.table("exons")
    lengths = reference.genome.lengths

    def place():
        _, gene, start, end = exons.row(draw.randrange(exons.height))
        chrom = genes["chrom"][gene]
        edge = draw.choice(
            [start, end, genes["start"][gene], genes["end"][gene], 1, lengths[chrom]][
                : draw.choice([4, 4, 6])
            ]
        )
        shift = draw.choice([0, 0, 1, -1, 49, -50, 700, -3000, 40_000, -300_000])
        return chrom, min(max(edge + shift, 1), lengths[chrom] - 1)

    records = []
    for number in range(count):
        (chrom, pos), kind = place(), draw.choice(["DEL", "DEL", "DUP", "INS", "INV", "BND", "BND"])
        if kind == "BND":
            mate = "{}:{}".format(*draw.choice([place(), place(), (chrom, max(1, pos - 900))]))
            alt = draw.choice([f"N[{mate}[", f"N]{mate}]", f"]{mate}]N", f"[{mate}[N", "N.", "<TRA>"])
            records.append(
                record(chrom, pos, alt, "CHR2={};POS2={}".format(*mate.split(":")), id=f"sv{number}")
            )
        else:
            size = draw.choice([1, 60, 300, 5000, 80_000, 1_500_000])
            records.append(sv(kind, chrom, pos, min(pos + size, lengths[chrom]), id=f"sv{number}"))
    return records


def write_hpo_release(folder):
    """A made-up release: HP:0000003 and HP:0000004 are siblings under HP:0000002."""
    folder.mkdir(exist_ok=True)
    parents = {
        "0000118": "0000001",
        "0000002": "0000118",
        "0000003": "0000002",
        "0000004": "0000002",
        "0000005": "0000118",
        "0000006": "0000001",
    }
    stanzas = [
        f"[Term]\nid: HP:{term}\nname: term {term}\nis_a: HP:{parent} ! parent\n"
        for term, parent in parents.items()
    ]
    stanzas += [
        "[Term]\nid: HP:0000001\nname: All\n",
        "[Term]\nid: HP:0000009\nname: old\nis_obsolete: true\nreplaced_by: HP:0000003\n",
    ]
    (folder / "hp.obo").write_text(
        "\n".join(["format-version: 1.2\ndata-version: hp/releases/2030-01-01\nontology: hp\n", *stanzas])
    )
    annotations = [
        (1, "", 3, "P"),
        (1, "", 6, "I"),
        (2, "", 4, "P"),
        (3, "", 5, "P"),
        (3, "NOT", 3, "P"),
        (4, "", 5, "P"),
    ]
    (folder / "phenotype.hpoa").write_text(
        "#version: 2030-01-01\ndatabase_id\tdisease_name\tqualifier\thpo_id\treference\tfrequency\taspect\n"
        + "".join(
            f"OMIM:{n}\tdisease {n}\t{no}\tHP:{term:07}\tOMIM:{n}\t\t{aspect}\n"
            for n, no, term, aspect in annotations
        )
    )
    (folder / "genes_to_phenotype.txt").write_text(
        "ncbi_gene_id\tgene_symbol\tdisease_id\n2200\tFBN1\tOMIM:1\n6662\tSOX9\tOMIM:2\n3949\tLDLR\tOMIM:3\n"
    )
    return folder


def places(table):
    return table.events.select("svtype", "start", "end").rows()


def parts(table, *fields):
    """The first event's parts on the reference."""
    return [
        tuple(part[name] for name in fields or ("kind", "start", "end")) for part in table.events["parts"][0]
    ]
