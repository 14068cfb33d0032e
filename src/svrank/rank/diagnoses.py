"""The disease that each event would cause, given its direction, its genotype and its parent of origin."""

import logging

import polars as pl

from svrank import policy
from svrank.events.nesting import by_row, unnested
from svrank.events.table import Table
from svrank.genome.chromosomes import axis_origin
from svrank.phenotype.causes import disease_causes
from svrank.phenotype.disease_fits import DiseaseFits
from svrank.phenotype.ontology import Ontology, ontology_of
from svrank.phenoweight.syndromes import diseases_as_a_whole
from svrank.rank.declined import without_their_diseases
from svrank.rank.score import Method
from svrank.rank.second_hits import DAMAGING_MECHANISMS, NO_NORMAL_COPY
from svrank.reference import Reference
from svrank.reference.hpo import HpoRelease
from svrank.reference.transcript import Cnv, Transcript
from svrank.variants.people.origin import origins, suits_origin

log = logging.getLogger(__name__)

_ACTS_ON_THE_GENE = [*DAMAGING_MECHANISMS, "whole gene gained", "near exon"]
# Diseases of one gene that the reading frame tells apart: Duchenne muscular dystrophy comes from a shifted
# frame, and Becker's does not.
_FROM_A_FRAMESHIFT = {"OMIM:310200": True, "ORPHA:98896": True, "OMIM:300376": False, "ORPHA:98895": False}


def diseases_of(table: Table, reference: Reference) -> DiseaseFits | None:
    """Fit the diseases to the terms that the table was weighed with, in their own release of HPO."""
    phenotype = table.stamp.phenotype or {}
    if not phenotype.get("terms"):
        return None
    if release := HpoRelease.from_attachment(table.attached):
        # The reference's ontology is already built, which saves a good part of a run.
        ontology = ontology_of(reference) if release.has_tables_of(reference.hpo) else Ontology(release)
    elif phenotype["source"] == f"HPO {reference.hpo.version}":
        ontology = ontology_of(reference)
    elif reference.update and phenotype["source"] == f"HPO {reference.version_of('hpo_annotations')}":
        ontology = Ontology(Reference.embedded().hpo)
    else:
        log.warning("the terms cannot be matched to diseases; run `svrank phenoweight` again for that")
        return None
    excluded = ontology.phenotypes_among(phenotype.get("excluded", ()))
    return DiseaseFits(ontology, list(phenotype["terms"]), excluded)


def with_diseases(
    events: pl.DataFrame, diseases: DiseaseFits | None, reference: Reference, method: Method
) -> pl.DataFrame:
    """Add `disease` and `disease_id`. Both are null unless a disease that suits shows one of the terms.

    A syndrome that the event causes as a whole comes before the diseases of its top gene. A recessive
    disease is not named for a mere carrier.
    """
    if diseases is None:
        return events.with_columns(disease=pl.lit(None, pl.String), disease_id=pl.lit(None, pl.String))
    mechanism = pl.col("mechanism").cast(pl.String)
    through_enhancers = (mechanism == "enhancers") & (pl.col("effect") >= policy.NAMED_ENHANCER_EFFECT)
    acts_on_it = mechanism.is_in(_ACTS_ON_THE_GENE) | through_enhancers
    top_genes = (
        events.with_row_index("row")
        .with_columns(origins(events))
        .filter(acts_on_it, pl.col("imprint").ne_missing("silent"), pl.col("aneuploidy").is_null())
        .filter(pl.col("listed_effect").is_null())
        .select("row", "change", "origin", gene_row="top_row", as_recessive="recessive")
    )
    by_gene = of_genes(top_genes, events, diseases, reference)
    if not method.is_deepsvps:
        # The score weighed the gene for one mode, so a disease of the other mode is not what it ranked.
        by_gene = by_gene.filter(pl.when("as_recessive").then("recessive").otherwise("dominant") > 0)
    whole = diseases_as_a_whole(events, reference)
    # A repeat of normal or intermediate length causes none of its locus's diseases.
    whole = whole.filter(events["mechanism"].ne_missing("repeat length").gather(whole["row"]))
    overexpressed = _regions_that_do_not_silence(whole, diseases, reference)
    by_gene = by_gene.join(overexpressed, on=["row", "gene_row"], how="anti", maintain_order="left")
    options = pl.concat(
        [
            of_whole_events(events, whole, diseases).select("row", "disease", needs_both="recessive"),
            by_gene.select("row", "disease", needs_both=needs_both_copies()),
        ]
    )
    options = without_their_diseases(options, events)
    both_copies = events.select(may_have_no_working_copy()).to_series().gather(options["row"])
    named = options.filter(~pl.col("needs_both") | both_copies, diseases.terms_shown(pl.col("disease")) > 0)
    ids = by_row(named.unique("row", keep="first"), events.height)["disease"]
    return events.with_columns(disease_id=ids).with_columns(disease=diseases.name_of(pl.col("disease_id")))


def _regions_that_do_not_silence(
    whole: pl.DataFrame, diseases: DiseaseFits, reference: Reference
) -> pl.DataFrame:
    """The `row` and `gene_row` of each regulatory region whose disease does not come from its gene's loss.

    Such a region raises or misplaces the gene's expression, so it causes none of the gene's other diseases.
    """
    of_losses = disease_causes(diseases.ontology, reference).filter(change="gene lost")
    regions = whole.filter("regulatory").rename({"key_gene": "gene_row"})
    return regions.join(of_losses, on=["gene_row", "disease"], how="anti").select("row", "gene_row")


def needs_both_copies() -> pl.Expr:
    """For a gene's disease: that it is recessive, or may be."""
    return (pl.col("dominant") == 0) | pl.col("mode_unsure")


def may_have_no_working_copy() -> pl.Expr:
    """False for a mere carrier: one changed copy of the top gene, and no sign of damage to the other."""
    second_hit = pl.col("other_copy") >= policy.LIKELY_SECOND_HIT
    return NO_NORMAL_COPY | (pl.col("zygosity") == "unknown") | second_hit


def of_whole_events(events: pl.DataFrame, whole: pl.DataFrame, diseases: DiseaseFits) -> pl.DataFrame:
    """The diseases of `whole` that HPO describes: first those of the event's top gene, and then by fit."""
    found = diseases.of_syndromes(whole)
    of_top_gene = (found["key_gene"] == events["top_row"].gather(found["row"])).fill_null(False)
    return found.with_columns(of_top_gene=of_top_gene).sort(
        "row", "of_top_gene", "fit", "disease", descending=[False, True, True, False]
    )


def of_genes(
    hits: pl.DataFrame, events: pl.DataFrame, diseases: DiseaseFits, reference: Reference
) -> pl.DataFrame:
    """For rows of `row`, `gene_row`, `change` and `origin`: each disease that suits, the likeliest first."""
    found = hits.join(disease_causes(diseases.ontology, reference), on=["gene_row", "change"])
    in_a_man = pl.col("of_carriers") & (events["zygosity"] == "hemizygous").gather(found["row"])
    found = found.filter(suits_origin(), ~pl.col("needs_more_genes"), ~in_a_man)
    likelihood = diseases.chance_of_naming(found) * _frame_weights(found, events, reference)
    return found.sort("row", likelihood, "disease", descending=[False, True, False])


def _frame_weights(found: pl.DataFrame, events: pl.DataFrame, reference: Reference) -> pl.Series:
    """For rows of `row`, `gene_row` and `disease`: 1, unless the event's frame speaks against the disease."""
    weights = pl.Series([1.0] * found.height, dtype=pl.Float64)
    at_stake = found.with_row_index().filter(pl.col("disease").is_in(list(_FROM_A_FRAMESHIFT)))
    for index, row, gene, disease in at_stake.select("index", "row", "gene_row", "disease").iter_rows():
        frameshift = _frameshift(events[row], Transcript.of(gene, reference.genes))
        if frameshift is not None and frameshift != _FROM_A_FRAMESHIFT[disease]:
            weights[index] = policy.NAMING_AGAINST_THE_FRAME
    return weights


def _frameshift(event: pl.DataFrame, transcript: Transcript) -> bool | None:
    """Whether the event shifts the transcript's frame; None if that cannot be told."""
    parts = unnested(event, "parts").to_dicts()
    if len(parts) != 1 or parts[0]["kind"] not in ("DEL", "DUP"):
        return None
    part = parts[0]
    origin = axis_origin(part["chrom"])
    cnv = Cnv(
        part["kind"] == "DEL",
        origin + part["start"],
        origin + part["end"],
        (part["start_low"], part["start_high"]),
        (part["end_low"], part["end_high"]),
        event["imprecise"].item(),
        event["tandem"].item(),
    )
    return transcript.changed_by(cnv).frameshift
