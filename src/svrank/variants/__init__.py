"""Reading a patient's calls into the table of events that the stages work on."""

import logging
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from svrank.defaults import BUILD, MIN_SIZE
from svrank.errors import DataError, UsageError, excerpt
from svrank.genome import Genome
from svrank.reference import Reference
from svrank.stage import Stamp, Table
from svrank.variants.alleles import Allele, MalformedAllele
from svrank.variants.breakends import join_mates
from svrank.variants.call import Call, Sex
from svrank.variants.events import PAST_THE_END, event_table
from svrank.variants.genotypes import apply_genotype
from svrank.variants.vcf import ALT, CHROM, FILTER, FORMAT, ID, POS, REF, Record, Vcf

log = logging.getLogger(__name__)

MOST_CALLS = 1_000_000


def read_calls(
    path: Path,
    reference: Reference,
    *,
    genome: str | None = None,
    sample: str | None = None,
    sex: Sex | None = None,
    min_size: int = MIN_SIZE,
) -> Table:
    """Read one sample's SVs from a VCF. Sequence alleles under `min_size` are counted but get no row."""
    vcf = Vcf(path)
    _check_build(vcf, genome, reference.genome)
    column = _sample_column(vcf, sample)
    svlen_wins = vcf.version >= (4, 5)
    calls: list[Call] = []
    for record in vcf:
        try:
            calls += _calls_of(record, column, sex, min_size, svlen_wins, reference.genome)
        except MalformedAllele as error:
            raise DataError(path, str(error), record.line) from error
        if len(calls) > MOST_CALLS:
            raise DataError(path, f"over {MOST_CALLS:,} SVs; keep only this sample's calls", record.line)
    others = [call for call in calls if call.svtype != "BND"]
    junctions = join_mates([call for call in calls if call.svtype == "BND"], reference.genome)
    stamp = Stamp(
        "calls",
        reference.id,
        {"name": path.name, "digest": vcf.digest, "records": vcf.records_read},
        {
            "genome": BUILD,
            "sample": None if column is None else vcf.columns[column],
            "sex": sex,
            "min_size": min_size,
        },
    )
    events = event_table(others + junctions, reference.genome)
    if beyond := events.filter(pl.coalesce("skip_reason", "note") == PAST_THE_END).height:
        log.warning(
            "%s: %d SVs go past the end of their chromosome; check that the build is right", path, beyond
        )
    return Table(events, stamp, str(path))


def _check_build(vcf: Vcf, stated: str | None, genome: Genome) -> None:
    matching = genome.builds_matching(vcf.contig_lengths)
    if matching is None and stated is None:
        raise UsageError(f"{vcf.path}: the header has no contig lengths to show the build; give --genome")
    if matching == []:
        raise DataError(vcf.path, "the header's contig lengths are not those of GRCh38, GRCh37 or CHM13")
    if matching and stated and stated not in matching:
        raise DataError(vcf.path, f"the header's contig lengths are those of {matching[0]}, not {stated}")
    if (build := stated or (matching or [BUILD])[0]) != BUILD:
        raise DataError(
            vcf.path, f"the calls are on {build}, and svrank scores {BUILD} only; lift them over first"
        )


def _sample_column(vcf: Vcf, sample: str | None) -> int | None:
    names = ", ".join(vcf.samples[:20]) + (", ..." if len(vcf.samples) > 20 else "") or "none"
    if sample is None:
        if len(vcf.samples) > 1:
            raise UsageError(f"{vcf.path}: several samples; choose the patient with --sample ({names})")
        return FORMAT + 1 if vcf.samples else None
    if vcf.samples.count(sample) != 1:
        raise UsageError(f"{vcf.path}: no single sample is called {excerpt(sample)} (samples: {names})")
    return FORMAT + 1 + vcf.samples.index(sample)


def _calls_of(
    record: Record, column: int | None, sex: Sex | None, min_size: int, svlen_wins: bool, genome: Genome
) -> Iterator[Call]:
    fields, info = record.fields, record.info()
    alts = fields[ALT].split(",")
    for index, alt in enumerate(alts):
        allele = Allele(fields[CHROM], int(fields[POS]), fields[REF], alt, index, info)
        if call := allele.call(min_size, svlen_wins):
            call.ids = [] if fields[ID] in ("", ".") else [fields[ID]]
            values = record.sample_values(column)
            apply_genotype(call, allele, len(alts), values, genome.chromosome(call.chrom), sex)
            filters = dict.fromkeys(f"{fields[FILTER]};{values.get('FT', '.')}".split(";"))
            call.failed_filters = (
                ";".join(name for name in filters if name.upper() not in ("", ".", "PASS")) or None
            )
            call.records = [record.number]
            call.mate_id = info.get("MATEID") or info.get("MATE_ID") or info.get("PARID")
            yield call
