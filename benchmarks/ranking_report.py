"""The ranking benchmark's tables and plot."""

import matplotlib.pyplot as plt
import numpy as np
import polars as pl

DEFAULT, NOISY = "svrank", "svrank, noisy terms"
TOPS = (1, 5, 10, 20)
_BANDS = {"under 1 kb": 1e3, "1 to 50 kb": 5e4, "50 kb to 1 Mb": 1e6, "1 Mb and over": np.inf}
_PLOTTED = (DEFAULT, NOISY, "the paper's formula, alpha 1.0", "`p_sv` alone", "size alone")


def share(holds, unit="paper"):
    """In percent, with each paper or locus weighing the same."""
    weight = 1 / pl.len().over(unit)
    return 100 * (holds * weight).sum() / weight.sum()


def table(title, results, unit="paper"):
    """A row for each `label`, and for each genome its top 1, 5, 10 and 20."""
    genomes = results["genome"].unique().sort().to_list()
    lines = [f"| {title} | cases | {' | '.join(genomes)} |", "|---" * (len(genomes) + 2) + "|"]
    for (label,), rows in results.group_by("label", maintain_order=True):
        tops = [share(pl.col("rank") <= top, unit).alias(str(top)) for top in TOPS]
        cells = [
            " / ".join(f"{value:.0f}" for value in rows.filter(genome=name).select(tops).row(0))
            for name in genomes
        ]
        lines.append(f"| {label} | {rows['case'].n_unique()} | {' | '.join(cells)} |")
    return "\n".join(lines)


def intervals(results):
    """By resampling papers."""
    draw, lines = np.random.default_rng(0), []
    for (genome, method), rows in results.group_by("genome", "method", maintain_order=True):
        for top in (1, 10):
            papers = (
                rows.group_by("paper", maintain_order=True)
                .agg((pl.col("rank") <= top).mean())["rank"]
                .to_numpy()
            )
            low, high = np.percentile(draw.choice(papers, (2000, len(papers))).mean(1), [2.5, 97.5])
            lines.append(f"{genome}, {method}, top {top}: {papers.mean():.1%} ({low:.1%} to {high:.1%})")
    return "\n".join(lines)


def plot(results, path):
    genomes, ranks = results["genome"].unique(maintain_order=True), np.arange(1, 21)
    figure, axes = plt.subplots(
        1, len(genomes), figsize=(3.6 * len(genomes), 4), sharey=True, layout="constrained", squeeze=False
    )
    for panel, genome in zip(axes[0], genomes, strict=True):
        for method in _PLOTTED:
            rows = results.filter(genome=genome, method=method)
            panel.plot(
                ranks, [rows.select(share(pl.col("rank") <= top)).item() for top in ranks], label=method
            )
        panel.set(title=genome, xlabel="rank", xticks=TOPS, ylim=(0, 101))
    axes[0, 0].set_ylabel("patients with the causal SV at or above, %")
    figure.legend(
        *axes[0, 0].get_legend_handles_labels(),
        loc="outside lower center",
        ncols=len(_PLOTTED),
        frameon=False,
    )
    figure.savefig(path, dpi=100)


def report(results, folder):
    folder.mkdir(parents=True, exist_ok=True)
    results.write_csv(folder / "ranks.tsv", separator="\t")
    direct, distant = (results.filter((pl.col("set") == "long_range") == wanted) for wanted in (False, True))
    ours, distant = direct.filter(method=DEFAULT), distant.filter(method=DEFAULT)
    band = pl.coalesce(pl.when(pl.col("length") < limit).then(pl.lit(name)) for name, limit in _BANDS.items())
    parts = [
        *(ours.sort(column).with_columns(label=column) for column in ("set", "svtype")),
        ours.filter(pl.col("svtype") != "BND").sort("length").with_columns(label=band),
        ours.filter("lone_recessive").with_columns(label=pl.lit("one allele of a recessive pair")),
    ]
    sized = (
        direct.filter(pl.col("svtype") != "BND", method="size alone").sort("length").with_columns(label=band)
    )
    by_locus = pl.concat(
        [
            distant.with_columns(label="gene"),
            distant.with_columns(label=pl.lit("all, by case"), gene="case"),
            distant.with_columns(label=pl.lit("all, by locus")),
        ]
    )
    genes = by_locus.group_by("label", "genome", maintain_order=True).agg(
        top_three=share(pl.col("gene_rank") <= 3, "gene")
    )
    blocks = [
        table("method", direct.with_columns(label="method")),
        # The embeddings cannot leave one paper out.
        table(
            "papers that HPO does not cite",
            direct.filter(~pl.col("cited"), pl.col("method").str.starts_with("svrank")).with_columns(
                label="method"
            ),
        ),
        table("svrank", pl.concat(parts)),
        table("size alone", sized),
        intervals(direct.filter(pl.col("method").is_in([DEFAULT, NOISY]))),
        f"Causal gene first in its event: {ours.select(share(pl.col('gene_rank') == 1)).item():.0f}%.",
        table("long range", by_locus, "gene"),
        "The causal gene is among its event's first three, %:\n"
        + genes.pivot("genome", index="label").write_csv(float_precision=0),
    ]
    print(*blocks, sep="\n\n")
    plot(direct, folder / "ranking.png")
