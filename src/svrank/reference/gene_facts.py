"""What is known of each gene's part in disease: its modes of inheritance, and ClinGen's view of its dosage.

"Recessive gene" and "disease gene" each have more than one useful meaning. Each meaning is named here.
"""

import polars as pl

from svrank.genome.chromosomes import SEX_CHROMOSOMES
from svrank.genome.intervals import Bools

# ClinGen's dosage scores. From 0 to 3 they grade the evidence, and the two above are verdicts.
EMERGING, ESTABLISHED = 2, 3
AUTOSOMAL_RECESSIVE, DOSAGE_INSENSITIVE = 30, 40


class GeneFacts:
    """Each property is an array with an answer for each of the reference's genes, in their order."""

    def __init__(self, genes: pl.DataFrame, gene_scores: pl.DataFrame) -> None:
        self._genes, self._scores = genes, gene_scores

    def _has_any(self, *columns: str) -> Bools:
        return self._scores.select(pl.sum_horizontal(columns) > 0).to_series().to_numpy()

    @property
    def monoallelic(self) -> Bools:
        """HPO gives the gene a dominant or a sex-linked disease, so one damaged copy can be enough."""
        return self._has_any("monoallelic")

    @property
    def biallelic(self) -> Bools:
        """HPO or ClinGen gives the gene an autosomal recessive disease.

        This is "recessive" for sharing a gene's phenotype fit between the modes of inheritance, where a
        sex-linked gene is counted already, as `monoallelic`.
        """
        return self._has_any("biallelic")

    @property
    def recessive_or_sex_linked(self) -> Bools:
        """Disease can follow when no working copy is left, which on a man's X or Y takes one change.

        This is "recessive" for the search for a second hit and for the ACMG points' carrier findings.
        """
        return self._has_any("biallelic", "sex_linked")

    @property
    def haploinsufficient(self) -> Bools:
        """ClinGen has sufficient evidence that loss of the gene causes disease."""
        return (self._scores["clingen_loss"] == ESTABLISHED).to_numpy()

    @property
    def haploinsufficient_on_autosome(self) -> Bools:
        """Haploinsufficient in the sense that implies a dominant disease, for genes whose mode HPO lacks.

        ClinGen gives the same score to genes of X-linked recessive diseases, so X and Y are left out.
        """
        return (~self._genes["chrom"].is_in(SEX_CHROMOSOMES) & pl.Series(self.haploinsufficient)).to_numpy()

    @property
    def triplosensitive(self) -> Bools:
        """ClinGen has sufficient evidence that an extra copy of the gene causes disease."""
        return (self._scores["clingen_gain"] == ESTABLISHED).to_numpy()

    @property
    def mendelian(self) -> Bools:
        """It has a disease in OMIM or one of known inheritance, or ClinGen evidence against its loss.

        This is "disease gene" for the ACMG points. Also, a call that reaches an exon of one is not given the
        frequency of a common SV that stops short of that exon.
        """
        return self._has_any("omim_diseases", "monoallelic", "biallelic", "clingen_loss")

    @property
    def in_hpo(self) -> Bools:
        """HPO lists a disease for it. This is "disease gene" for the fit to a phenotype."""
        return self._has_any("omim_diseases", "other_diseases")

    @property
    def linked_to_any_disease(self) -> Bools:
        """Some source links the gene to a disease, Orphanet included, or ClinGen its dosage to one.

        This is the widest "disease gene". It chooses the genes that are named when a call on GRCh37 cannot
        be placed on GRCh38, where a gene too many costs only a word in a warning.
        """
        return self._has_any("omim_diseases", "other_diseases", "biallelic", "clingen_loss", "clingen_gain")
