"""The paper's Fig. 4c and 4e-g: transmission of noncoding SVs in autism, and three SVs around SOX9."""

import argparse
import logging
import tempfile
from pathlib import Path

import polars as pl
from scipy.stats import binomtest, fisher_exact

from recipes.apart import read_apart
from svrank.infer.model import Model
from svrank.phenoweight import phenoweight
from svrank.pipeline import score_events
from svrank.rank import rank
from svrank.reference import Reference

AROUND_SOX9 = pl.DataFrame(
    {
        "chrom": "chr17",
        "start": [70_685_120, 70_134_929, 71_072_938],
        "end": [70_964_563, 71_339_950, 71_767_918],
        "svtype": ["DEL", "DUP", "DUP"],
        "id": ["Gordon", "Kurth", "Benko"],
    }
)


def genes_of(svs, reference, model):
    with tempfile.TemporaryDirectory() as scratch:
        svs.write_csv(table := Path(scratch, "svs.tsv"), separator="\t")
        calls = read_apart(table, reference)
    return rank(phenoweight(score_events(calls, reference, model), reference, None), reference).genes


def transmission(svs, high):
    """A row for each parent and kind of child: the SVs transmitted, of those above and below a threshold."""
    for (parent, affected), rows in svs.sort("INH", "affected", descending=True).group_by(
        "INH", "affected", maintain_order=True
    ):
        counts = [
            (part["TRANSMISSION"].sum(), part.height) for part in (rows.filter(high), rows.filter(~high))
        ]
        cells = [f"{k}/{n} ({k / n:.0%}, p {binomtest(k, n).pvalue:.2g})" if n else "none" for k, n in counts]
        difference = fisher_exact([[k, n - k] for k, n in counts]).pvalue
        yield f"{parent} | {'cases' if affected else 'controls'} | {' | '.join(cells)} | {difference:.2f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("autism", type=Path, help="The source data of the paper's Fig. 4c")
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    reference, model = Reference(), Model(device="cpu")
    targets = genes_of(AROUND_SOX9, reference, model).group_by("id", maintain_order=True).head(2)
    print(
        targets.select("id", "gene", "relation", "p_gene", "effect").write_csv(
            separator="\t", float_precision=3
        )
    )

    svs = pl.read_csv(arguments.autism, separator="\t").with_columns(
        id=pl.format("sv{}", pl.int_range(pl.len())), affected=pl.col("CASE/CONTROL") == 1
    )
    genes = genes_of(
        svs.select(chrom="CHR", start="START", end="END", svtype="SVTYPE", id="id"), reference, model
    )
    names = (
        reference.genes.table.select("previous_symbols", "symbol").explode("previous_symbols").drop_nulls()
    )
    current = dict(names.filter(~pl.col("previous_symbols").is_in(reference.genes.symbols.implode())).rows())
    svs = svs.with_columns(gene=pl.col("GENE").replace(current)).join(genes, on=["id", "gene"], how="left")
    print(f"{svs['p_gene'].count()} of {svs.height} SVs score the study's gene; any others count as 0.")
    # The paper's 0.5 suits its scores, and svrank's are calibrated lower. This puts as many SVs above.
    svs, above = svs.with_columns(pl.col("p_gene", "effect").fill_null(0)), int((svs["PhenoSV"] >= 0.5).sum())
    print("\n| score | from | to | high | low | p of the difference |\n|---|---|---|---|---|---|")
    for score in ("PhenoSV", "p_gene", "effect"):
        for line in transmission(svs, pl.col(score) >= svs[score].top_k(above).min()):
            print(f"| {score} | {line} |")


if __name__ == "__main__":
    main()
