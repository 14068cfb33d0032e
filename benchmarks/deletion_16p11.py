"""Gene scores of the 16p11.2 deletion in the PhenoSV paper's Fig. 4b."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import polars as pl
from matplotlib.figure import Figure

VCF = "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\nchr16\t28473234\t.\tN\t<DEL>\t.\tPASS\tEND=30186830\n"
TERMS = (
    "HP:0001263,HP:0000717"  # the paper does not give the patient's; these are developmental delay and autism
)
TIERS = {"tier 2": ["SH2B1", "PRRT2"], "tier 3": ["CLN3", "TUFM", "KIF22", "ALDOA", "TBX6", "CORO1A"]}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", type=Path, required=True, help="the plot to write")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "calls.vcf").write_text(VCF)
        run = ["run", "calls.vcf", "--genome", "GRCh38", "--hpo", TERMS, "-o", "."]
        subprocess.run([sys.executable, "-m", "svrank", *run], cwd=scratch, check=True)
        genes = pl.read_csv(Path(scratch, "genes.tsv"), separator="\t").filter(relation="exonic")

    tiers = {gene: tier for tier, members in TIERS.items() for gene in members}
    genes = genes.with_columns(tier=pl.col("gene").replace_strict(tiers, default="other")).sort(
        "p_gene", descending=True
    )
    print(genes.group_by("tier").agg(pl.len(), pl.col("p_gene", "p_gene_phen").mean()).sort("tier"))
    print(
        genes.with_row_index("place", 1).filter(gene="MAPK3").select("place", "gene", "p_gene", "p_gene_phen")
    )

    figure = Figure(figsize=(11, 3.4), dpi=100, layout="constrained")
    axes = figure.add_subplot(ylabel="score", ylim=(0, 1), xlim=(-1, genes.height))
    for tier, colour in {"tier 2": "C3", "tier 3": "C1", "other": "0.7"}.items():
        members = genes.with_row_index().filter(tier=tier)
        axes.bar(members["index"], members["p_gene"], color=colour, label=f"p_gene, {tier}")
    axes.plot(genes["p_gene_phen"], "k.", label="p_gene_phen", clip_on=False)
    axes.set_xticks(range(genes.height), genes["gene"], rotation=90, fontsize=8)
    axes.legend(frameon=False)
    figure.savefig(arguments.output)


if __name__ == "__main__":
    main()
