"""What a CNV does to the canonical transcript of a haploinsufficient gene."""

import polars as pl

from svrank.reference.transcript import CODON, INTRON_SLACK, SPLICE_SITE

ESCAPES_DECAY = 50  # a stop codon this near the last junction of exons, or past it, escapes decay
MUCH_OF_THE_PROTEIN = 0.1


def _shared(*spans: tuple[pl.Expr, pl.Expr]) -> pl.Expr:
    starts, ends = zip(*spans, strict=True)
    return (pl.min_horizontal(ends) - pl.max_horizontal(starts)).clip(0)


def exon_effects(hits: pl.DataFrame, exons: pl.DataFrame) -> pl.DataFrame:
    """For each (row, gene): the exons touched, the coding bases changed, and the frame and decay."""
    call, exon, cds = ((pl.col(f"{of}start"), pl.col(f"{of}end")) for of in ("", "exon_", "cds_"))
    loss, forward, pair = pl.col("loss"), pl.col("forward"), ("row", "gene")
    reach = SPLICE_SITE * loss.cast(pl.Int64)
    starts_inside, ends_inside = (((exon[0] < cut) & (cut < exon[1])).any().over(pair) for cut in call)
    touched, spliced_out = pl.col("touched"), pl.col("touched") & loss & ~pl.col("in_exons")
    # An exon that loses a splice site is taken to be skipped whole.
    changed = pl.when(spliced_out).then(_shared(exon, cds)).otherwise(_shared(exon, cds, call))
    left, right = (exon[0], call[0]), (call[1], exon[1])
    upstream, downstream = (
        pl.when(forward).then(_shared(exon, cds, one)).otherwise(_shared(exon, cds, other))
        for one, other in ((left, right), (right, left))
    )
    before, after = upstream * ~spliced_out, downstream * ~spliced_out
    intron = exon[1], pl.col("next_start")
    is_intron = pl.all_horizontal(
        loss, *((cut - edge).abs() <= INTRON_SLACK for cut, edge in zip(call, intron, strict=True))
    )
    # The transcript's first and last bases have no splice site beyond them.
    in_transcript = _shared(call, (pl.col("transcript_start"), pl.col("transcript_end"))) > 0
    # The new frame starts after a loss, and at the start of a tandem gain's second copy.
    in_new_frame = after + pl.when(loss).then(0).otherwise(changed)
    return (
        hits.select(
            *pair,
            "loss",
            "start",
            "end",
            "cds_start",
            "cds_end",
            "transcript_start",
            "transcript_end",
            "forward",
        )
        .join(exons, on="gene")
        .with_columns(
            touched=(exon[0] < call[1] + reach) & (exon[1] > call[0] - reach) & in_transcript,
            in_exons=starts_inside & ends_inside,
            splits_exon=starts_inside ^ ends_inside,
        )
        .with_columns(changed=changed, removed=_shared(exon, cds, call), whole=_shared(exon, cds))
        .with_columns(upstream=upstream, downstream=downstream, is_intron=is_intron)
        .with_columns(
            before=before, after=after, decaying=in_new_frame * (pl.col("number") < pl.col("exons"))
        )
        .group_by(pair)
        .agg(
            pl.col("exons", "splits_exon").first(),
            pl.col("changed", "removed", "whole", "before", "after", "upstream", "downstream").sum(),
            pl.col("is_intron").any(),
            gapped=(pl.col("gapped") & touched).any(),
            first_exon=pl.col("number").filter(touched).min(),
            last_exon=pl.col("number").filter(touched).max(),
            coding_exons=(pl.col("removed") > 0).sum(),
            decays=pl.col("decaying").sum() > ESCAPES_DECAY,
        )
        .with_columns(
            frameshift=(pl.col("changed") % CODON != 0) & ~pl.col("gapped"),
            # A codon is lost with a skipped exon too, but only the call's own bases hold it.
            at_start=(pl.col("changed") > 0) & (pl.col("before") < CODON),
            at_stop=(pl.col("changed") > 0) & (pl.col("after") < CODON),
            holds_start=(pl.col("removed") > 0) & (pl.col("upstream") < CODON),
            holds_stop=(pl.col("removed") > 0) & (pl.col("downstream") < CODON),
        )
        .with_columns(
            # A shifted frame spoils all the protein that follows it.
            share=pl.when("frameshift", ~pl.col("at_start"))
            .then(1 - pl.col("before") / pl.col("whole"))
            .otherwise(pl.col("changed") / pl.col("whole"))
        )
    )
