"""Many patients' planted alleles beside one healthy genome's calls, scored in one pass."""

import random
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from recipes.apart import read_apart
from recipes.call_sets import CallSet
from recipes.planting import Allele, Planter, true_calls
from svrank.events.table import Table
from svrank.infer.model import Model
from svrank.io.words import Sex
from svrank.phenoweight import phenoweight
from svrank.pipeline import score_events
from svrank.rank.stage import filtered
from svrank.rank.status import STATUS, Filters
from svrank.reference import Reference
from svrank.variants.frequencies.files import FrequencyFiles
from svrank.variants.reading import MOST_CALLS

HEALTHY = -1  # the `patient` of the genome's own events


def with_status(calls: Table, reference: Reference, model: Model) -> pl.DataFrame:
    """Through every stage, up to the score."""
    weighted = phenoweight(score_events(calls, reference, model), reference, None)
    return filtered(weighted, reference, Filters(), FrequencyFiles())


def planter_of(call_set: CallSet, data: Path, updated: Reference, model: Model) -> Planter:
    return Planter(
        call_set, data, true_calls(with_status(call_set.read(data, updated), updated, model), updated)
    )


@dataclass(frozen=True)
class Patient:
    name: str
    alleles: Sequence[Allele]
    sex: Sex | None = None

    def records(self, planter: Planter) -> list[str]:
        """The same each time, for one patient and one call set."""
        return planter.written(self.alleles, random.Random(f"{self.name} {planter.call_set.name}"))


def planted_events(
    planter: Planter, patients: Sequence[Patient], reference: Reference, model: Model
) -> pl.DataFrame:
    """`patient` is each event's place among the patients. One whom the caller would miss has none."""
    written = [(number, each.records(planter), each.sex) for number, each in enumerate(patients)]
    seen = [(number, records, sex or planter.call_set.sex) for number, records, sex in written if records]
    calls, owners = planter.read(((records, sex) for _, records, sex in seen), reference)
    numbers = np.array([number for number, _, _ in seen])[owners]
    # No record may seem to be another patient's, or the genome's.
    first_record = (MOST_CALLS + 100 * pl.col("patient")).cast(pl.UInt32)
    events = with_status(calls, reference, model).with_columns(patient=numbers)
    return events.with_columns(records=pl.col("records") + first_record)


def side_by_side(healthy: pl.DataFrame, planted: pl.DataFrame) -> pl.DataFrame:
    """One table, in which each planted event meets the genome's calls, but no other planted one.

    That is done by marking them as skipped. `is_ranked` keeps what their status was.
    """
    is_ranked = pl.col("status") == "ranked"
    apart = planted.with_columns(is_ranked=is_ranked, status=pl.lit("skipped", STATUS))
    own = healthy.with_columns(patient=pl.lit(HEALTHY, pl.Int64), is_ranked=is_ranked)
    return pl.concat([own, apart.select(own.columns)], how="vertical_relaxed", rechunk=True)


def plain_events(alleles: Sequence[Allele], reference: Reference, model: Model) -> pl.DataFrame:
    """As from a table or an array, with no word of their quality. `patient` is each one's number."""
    header = "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tpatient\n"
    lines = (
        f"{each.chrom}\t{each.pos}\t{number}\tN\t{each.alt or f'<{each.svtype}>'}"
        f"\t.\tPASS\tSVTYPE={each.svtype}"
        + (f";END={each.end};SVLEN={each.length}" if each.svtype != "BND" else "")
        + f"\tGT\t{'1/1' if each.on_every_copy else '0/1'}\n"
        for number, each in enumerate(alleles)
    )
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "plain.vcf")
        path.write_text(header + "".join(lines))
        events = with_status(read_apart(path, reference), reference, model)
    return events.with_columns(patient=pl.col("id").cast(pl.Int64))
