"""Reading the calls of a VCF or BCF: each record's alleles, with the patient's and relatives' genotypes."""

import re
from collections import Counter
from collections.abc import Iterator
from copy import copy

from svrank.errors import DataError, UsageError, excerpt
from svrank.genome.chromosomes import is_x_or_y
from svrank.genome.sequences import FIRST_BASES
from svrank.io.cells import whole_number
from svrank.io.words import Sex
from svrank.variants.call import Call
from svrank.variants.callers.dialects import Dialect
from svrank.variants.callers.fields import Column, direction_in_id
from svrank.variants.callers.filters import excuse_mosaic
from svrank.variants.callers.quality import quality_of
from svrank.variants.callers.repeats import NAME_KEYS, measure
from svrank.variants.callers.support import WITH_SUPPORT, Support
from svrank.variants.dosage.copy_number import copies_in
from svrank.variants.dosage.mosaics import supports_a_call
from svrank.variants.listed.mitochondrion import is_mitochondrial, take_heteroplasmy
from svrank.variants.listed.repeats import judge
from svrank.variants.reading import MOST_CALLS, TOO_MANY_SVS, Reading
from svrank.variants.remarks import Remark
from svrank.variants.stated_af import frequency_in
from svrank.variants.vcf import paraphase
from svrank.variants.vcf.alleles import Allele, alleles_of
from svrank.variants.vcf.file import Vcf
from svrank.variants.vcf.kinds import is_snv, refuse_other_variants, warn_of_few_svs
from svrank.variants.vcf.lines import has_more_svs_than
from svrank.variants.vcf.record import ALT, CHROM, FORMAT, ID, INFO, POS, QUAL, Record
from svrank.variants.vcf.samples import Sample, keep_for_a_parent, relatives_zygosity
from svrank.variants.vcf.small_variants import SmallVariants

_SHORTEST_REFERENCE_SEGMENT = 5_000_000  # in which a slight shift of depth is taken for a mosaic
_SEX_OF_PARENT: dict[str, Sex] = {"father": "male", "mother": "female"}
_MORE_THAN_A_GENOMES_SVS = 60_000  # from here on, a quick count of the rest is worth its time


def read_vcf(reading: Reading) -> None:
    vcf, options = Vcf(reading.path), reading.options
    dialect = vcf.dialect(options.min_size)
    refuse_other_variants(vcf, dialect)
    if first := vcf.first:
        reading.settle_build(reading.genome.builds_matching({first.fields[CHROM]: None} | vcf.contigs))
    else:
        reading.settle_build(None, needed=False)  # with no records, no build can be wrong
    if vcf.of_haplotypes:  # they are one person's, whom the file does not name
        named = options.sample or options.default_sample
        reading.choose_sample([named] if named else [])
    else:
        reading.choose_sample(vcf.samples)
    reader = _RecordReader(vcf, dialect, reading)
    small_variants = SmallVariants(vcf, options.min_size)
    if not vcf.of_haplotypes:  # whose genotypes are checked in every record
        vcf.pass_over(small_variants.among, reading.add_small_variants)
    with_calls = 0
    for calls in vcf.read(reader.calls, reading.add_bad_record):
        reader.add_record(calls)
        if calls:
            with_calls += 1
            if with_calls == _MORE_THAN_A_GENOMES_SVS and has_more_svs_than(vcf.path, MOST_CALLS):
                raise DataError(vcf.path, TOO_MANY_SVS)
    reading.digest, reading.for_sex = vcf.digest, reader.for_sex
    warn_of_few_svs(reading, reader.snvs + small_variants.snvs)
    reading.unseen_keys = reader.unseen_keys
    if first and reader.unseen_keys and not reading.is_one_of_several:
        key = excerpt(min(reader.unseen_keys))
        raise UsageError(f"{reading.path}: no INFO key is called {key}, which --af-key names")


def _kind_of(insertion: Allele) -> str:
    """The words in which a caller may name a mobile element."""
    symbol = insertion.alt if insertion.is_symbolic else ""
    return f"{symbol} {insertion.info.get('SVTYPE', '')} {'MEINFO' * ('MEINFO' in insertion.info)}"


class _RecordReader:
    def __init__(self, vcf: Vcf, dialect: Dialect, reading: Reading) -> None:
        self.vcf, self.dialect, self.reading = vcf, dialect, reading
        self.column = vcf.column_of(paraphase.PERSON if vcf.of_haplotypes else reading.sample)
        self.snvs = 0  # the sign of a caller of small variants
        self.unseen_keys = set(reading.options.af_key) - vcf.declared("INFO").keys()
        self.relatives: list[tuple[str, int, Sex | None]] = []
        for key, person in reading.kin.relatives.items() if reading.kin else ():
            if (column := vcf.column_of(person.name)) and column != self.column:
                self.relatives.append((key, column, _SEX_OF_PARENT.get(key, person.sex)))
        # While the sex is unknown, the records of X and Y by their numbers, and why some gave no call.
        self._sex_linked: dict[int, Record] = {}
        self._without_event: Counter[str] = Counter()
        alone, source = len(vcf.samples) <= 1, vcf.stated("source")
        self.people = {
            column: Column(vcf.columns[column] if column else None, alone, source)
            for column in (self.column, *(column for _, column, _ in self.relatives))
        }

    def add_record(self, calls: list[Call]) -> None:
        number, reason = self.reading.records, self.reading.add_record(calls)
        if reason and number in self._sex_linked:
            self._without_event[reason] += 1

    def for_sex(self, sex: Sex) -> Reading:
        """The reading as it would be for this sex. Only the records of X and Y are settled again."""
        reading = copy(self.reading)
        reading.sex, reading.without_event = sex, reading.without_event - self._without_event
        reading.calls = [call for call in reading.calls if call.records[0] not in self._sex_linked]
        reader = _RecordReader(self.vcf, self.dialect, reading)
        for reading.records, record in self._sex_linked.items():
            reading.add_record(reader.calls(record))
        reading.records = self.reading.records
        return reading

    def calls(self, record: Record) -> Iterator[Call]:
        alleles = alleles_of(record, self.dialect)
        if "SVTYPE" not in record.fields[INFO] and is_snv(record) and not self.vcf.of_haplotypes:
            self.snvs += 1
        if record.fields[ALT] in ("", ".") and any(key in record.fields[INFO] for key in NAME_KEYS):
            self._note_normal_repeat(record)
        for allele in alleles:
            stated = allele.call()
            if (stated is None or stated.skip_reason is Remark.REPEAT) and allele.is_of_a_repeat:
                stated = self._disease_repeat(record, allele) or stated
            if call := stated or self._reference_segment(record, allele):
                self._describe(call, record, allele)
                self._genotype(call, record, allele, len(alleles))
                if stated and call.svtype == "INS":
                    yield from self.reading.repeats.with_insertion(
                        call, allele.inserted_bases, _kind_of(allele)
                    )
                elif stated:
                    yield call
                elif not call.skip_reason:
                    call.add_note("the caller reports no change here, but the depth shows one")
                    yield call
        if alleles and self.reading.sex is None and is_x_or_y(record.fields[CHROM]):
            self._sex_linked[self.reading.records] = record

    def _disease_repeat(self, record: Record, allele: Allele) -> Call | None:
        """The call of a genotyper's allele; None if it is at no listed locus."""
        end, name = allele.integer("END") or 0, next(filter(None, map(allele.info.get, NAME_KEYS)), "")
        if (locus := self.reading.repeats.overlapping(allele.chrom, allele.pos, end, name)) is None:
            return None
        call = Call(allele.chrom, allele.pos + 1, end, None, skip_reason=Remark.REPEAT_UNMEASURED)
        values = record.sample_values(self.column)
        uncounted = self.reading.repeats.uncounted(locus, allele.pos, end)
        if measured := measure(locus, allele.ref, allele.alt, allele.index, allele.info, values, uncounted):
            judge(call, locus, measured)
        return call

    def _note_normal_repeat(self, record: Record) -> None:
        """A relative's reference genotype shows that they lack the patient's expansion."""
        info, values = record.info(), record.sample_values(self.column)
        if not re.fullmatch("0([/|]0)*", values.get("GT", "")) or record.failed_filters(values):
            return
        end, name = whole_number(info.get("END", "")) or 0, next(filter(None, map(info.get, NAME_KEYS)), "")
        if locus := self.reading.repeats.overlapping(
            record.fields[CHROM], int(record.fields[POS]), end, name
        ):
            self.reading.normal_repeats.add(locus)

    def _reference_segment(self, record: Record, allele: Allele) -> Call | None:
        """DRAGEN writes a mosaic as a normal segment if its depth is within a fifth of normal."""
        if allele.alt != "." or "SM" not in record.sample_values(self.column):
            return None
        segment = allele.span()
        if not segment or (segment.length or 0) < _SHORTEST_REFERENCE_SEGMENT:
            return None
        copies = copies_in(record.sample_values(self.column).get("CN"))
        if (chrom := self.reading.ploidy(segment, None).sex_chromosome) and copies is not None:
            self.reading.normal_copies[chrom].add(copies)
        return segment

    def _genotype(self, call: Call, record: Record, allele: Allele, alleles: int) -> None:
        """Settle what the patient has, and then each relative's zygosity."""
        # Each relative's dosage is settled on a copy of the call as it is before the patient's.
        unsettled = call.copy() if self.relatives else call
        sample = Sample(allele, alleles, record.sample_values(self.column), self.people[self.column])
        evidence = sample.evidence(call)
        sample.settle(call, evidence, self.reading.ploidy(call, self.reading.sex))
        if call.svtype in WITH_SUPPORT:
            support = Support(call, allele.info, allele.value("SVCLAIM"), sample.values, evidence)
            counted = self.dialect.counts_junctions
            support.describe(is_symbolic=allele.is_symbolic, file_counts_junctions=counted)
        call.is_faint = call.mosaic or not (evidence.reads is None or supports_a_call(evidence.reads))
        call.failed_filters = record.failed_filters(sample.values)
        keys = record.fields[FORMAT] if self.column else ""
        call.quality = quality_of(
            record.fields[QUAL], keys, sample.values, allele.info, evidence.reads, sample.column
        )
        if is_mitochondrial(call.chrom):
            take_heteroplasmy(call, sample.values, allele.info if sample.column.alone else {}, evidence.reads)
        excuse_mosaic(call)
        if self.vcf.of_haplotypes and paraphase.COPIES_KEY in sample.values:
            call.add_note(f"on {sample.values[paraphase.COPIES_KEY]} copies of the gene and its paralogs")
        if not call.called and not sample.column.alone:
            call.add_note("this sample has no call here, so it may be another sample's")

        for key, column, sex in self.relatives:
            relative = Sample(allele, alleles, record.sample_values(column), self.people[column])
            ploidy = self.reading.ploidy(unsettled, sex)
            if call.skip_reason is Remark.NORMAL_COPIES and allele.alt != ".":
                keep_for_a_parent(call, unsettled, relative, ploidy)
            call.set_zygosity_of(key, relatives_zygosity(call, unsettled, relative, ploidy, key))

    def _describe(self, call: Call, record: Record, allele: Allele) -> None:
        """Give the call its names, its links to other records and its stated frequency."""
        info = allele.info
        call.ids = [] if record.fields[ID] in ("", ".") else [record.fields[ID]]
        if call.svtype in ("INS", "DEL"):
            bases = allele.inserted_bases if call.svtype == "INS" else allele.deleted_bases
            call.bases = bases[:FIRST_BASES] if bases and bases.isascii() else ""
        if call.svtype == "BND":
            call.mate_id, partner = allele.value("MATEID") or allele.value("MATE_ID"), allele.value("PARID")
            if call.mate_id is None and self.dialect.version < (4, 4):
                call.mate_id = partner  # early GRIDSS and others name the mate so
            elif partner:
                call.partner_ids = (partner,)
        if call.svtype is None and allele.alt.upper() == "<CNV>" and len(self.vcf.samples) <= 1:
            call.svtype = direction_in_id(record.fields[ID], record.sample_values(self.column))
        call.event_id = allele.value("EVENT") if "EVENT" in info else None
        for key in self.reading.options.af_key:
            if key in info:
                self._add_frequency(call, record, allele, key)

    def _add_frequency(self, call: Call, record: Record, allele: Allele, key: str) -> None:
        self.unseen_keys.discard(key)
        # With one ALT, a list holds the frequencies of several matches.
        for text in [allele.value(key)] if "," in record.fields[ALT] else allele.info[key].split(","):
            if (frequency := frequency_in(key, text)) is not None:
                call.stated_af = max(frequency, call.stated_af or 0)
