"""The genes that each CNV overlaps, and the criterion of section 2 that each meets."""

import polars as pl

from svrank.acmg.exons import MUCH_OF_THE_PROTEIN, exon_effects
from svrank.acmg.knowledge import HIGHEST_DECIPHER_HI, PROMOTER, Knowledge
from svrank.acmg.rules import first_met
from svrank.reference.genes import Genes

_START, _END, _LOSS, _FORWARD = pl.col("start"), pl.col("end"), pl.col("loss"), pl.col("forward")
_HOLDS_LEFT, _HOLDS_RIGHT = _START.le(pl.col("transcript_start")), _END.ge(pl.col("transcript_end"))
_WHOLE, _WITHIN = _HOLDS_LEFT & _HOLDS_RIGHT, ~_HOLDS_LEFT & ~_HOLDS_RIGHT
_HOLDS_CODING = _START.le(pl.col("cds_start")) & _END.ge(pl.col("cds_end"))
_IN_TRANSCRIPT = _START.lt(pl.col("transcript_end")) & _END.gt(pl.col("transcript_start"))


def gene_hits(cnvs: pl.DataFrame, genes: Genes, known: Knowledge) -> pl.DataFrame:
    starts, ends = cnvs["start"].to_numpy(), cnvs["end"].to_numpy()
    cnv, gene = genes.index.overlapping(starts, ends)
    hits = (
        cnvs.select("row", "loss", "start", "end", one_copy=pl.col("zygosity") == "heterozygous")[cnv]
        .hstack(known.genes[gene])
        .with_columns(
            gene=pl.Series(gene, dtype=pl.UInt32),
            coding=genes.exons["any_coding"].count(gene, starts[cnv], ends[cnv]) > 0,
            exonic=genes.exons["any"].count(gene, starts[cnv], ends[cnv]) > 0,
        )
    )
    effects = exon_effects(hits.filter("hi", ~_WHOLE), known.exons)
    coding, hi = pl.col("coding"), pl.col("hi")
    damaged = (
        pl.when(_LOSS).then(coding | (pl.col("exonic") & ~pl.col("one_copy"))).otherwise(coding & _WITHIN)
    )
    suspect = _LOSS & coding & pl.col("constrained") & ~hi
    return hits.join(effects, on=["row", "gene"], how="left", maintain_order="left").with_columns(
        rule=pl.when(_LOSS & hi).then(_loss_rule()).when(~_LOSS).then(_gain_rule()),
        # One copy is enough: the other may hold a small variant, which svrank does not see.
        recessive_hit=damaged & pl.col("recessive"),
        recessive_loss=_LOSS & coding & pl.col("recessive") & ~hi,
        uncurated_hit=damaged & coding & pl.col("dominant") & ~hi,
        extra_copy=~_LOSS & _HOLDS_CODING & pl.col("dominant"),
        predicted=suspect & (pl.col("decipher_hi") <= HIGHEST_DECIPHER_HI).fill_null(False),
        half_predicted=suspect & pl.col("decipher_hi").is_null(),
    )


def _loss_rule() -> pl.Expr:
    five_prime = pl.when(_FORWARD).then(_HOLDS_LEFT).otherwise(_HOLDS_RIGHT)
    three_prime = pl.when(_FORWARD).then(_HOLDS_RIGHT).otherwise(_HOLDS_LEFT)
    coding, several = pl.col("removed") > 0, pl.col("coding_exons") > 1
    internal = ~pl.col("at_start") & ~pl.col("at_stop")
    by_promoter = (pl.col("transcript_end") + PROMOTER * ~_FORWARD > _START) & (
        pl.col("transcript_start") - PROMOTER * _FORWARD < _END
    )
    # Beyond this transcript and its promoter lie the gene's other transcripts.
    elsewhere = ~by_promoter & (pl.col("coding") | ~pl.col("exonic"))
    return first_met(
        {
            "2A": _WHOLE | (pl.col("removed") == pl.col("whole")),
            "2E intron": pl.col("is_intron"),
            "2E none": elsewhere | (_WITHIN & (pl.col("changed") == 0)),
            "2C-1": five_prime & coding,
            "2C-2": five_prime,
            "2D-4": pl.col("at_stop") & several,
            "2D-3": three_prime & coding,
            "2D-1": three_prime,
            "2E PVS1": pl.col("frameshift") & pl.col("decays") & internal,
            "2E strong": pl.col("share") > MUCH_OF_THE_PROTEIN,
            "2E moderate": True,
        }
    )


def _gain_rule() -> pl.Expr:
    """A call does not say for sure that a gain is in tandem, so PVS1 stays one step below full strength."""
    hi, ts = pl.col("hi"), pl.col("ts")
    unpredictable = pl.col("at_start") | pl.col("at_stop") | pl.col("splits_exon")
    return first_met(
        {
            "2A": ts & _WHOLE,
            "2H gain": hi & _WHOLE,
            "2I strong": hi & _WITHIN & pl.col("frameshift") & pl.col("decays") & ~unpredictable,
            "2I none": hi & _WITHIN,
            "2J": hi & _IN_TRANSCRIPT,
            "2B": ts,
            "2L": ~pl.col("disease") & ~_WHOLE & _IN_TRANSCRIPT,
        }
    )
