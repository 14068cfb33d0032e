"""A patient's calls through all five stages, and the steps that the stages' own commands share."""

import logging
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from svrank.annotate import annotate
from svrank.annotate.manifest import Manifest
from svrank.defaults import ALPHA, METHOD, NONCODING
from svrank.errors import UsageError
from svrank.events.stamp import Stamp
from svrank.events.table import Table
from svrank.infer import infer
from svrank.infer.model import Model
from svrank.io.overwriting import refuse_leftovers, refuse_other_results
from svrank.io.threads import made_ahead, one_blas_thread, side_by_side
from svrank.phenotype.request import agreed_sex, evidence_for_calls, read_own_embeddings
from svrank.phenotype.statements import Phenotype
from svrank.phenoweight import phenoweight
from svrank.phenoweight.deepsvp import SvModel
from svrank.pipeline.ahead import of_the_reference
from svrank.pipeline.settings import Settings
from svrank.rank import Ranking, rank
from svrank.rank.lab_lists import LabLists
from svrank.rank.small_partners import SmallHits
from svrank.reference import Reference
from svrank.report.outputs import Outputs, prepare_the_page, write_outputs
from svrank.segment import segment
from svrank.segment.windows import Windows
from svrank.stage import joined
from svrank.variants.formats import Calls, as_file, as_files, each_of
from svrank.variants.frequencies.files import FrequencyFiles
from svrank.variants.read import read_with_troubles

log = logging.getLogger(__name__)


def run(calls: Calls, output: Path | str, settings: Settings | None = None) -> Ranking:
    """Rank a patient's SVs, and write the results in the folder `output`, as `svrank run` does.

    `calls` is a file, "-" for standard input, an ISCN string or one typed SV, or a list of those.
    """
    settings, output = settings or Settings(), Path(output)
    given = each_of(calls)
    settings.protect_inputs(replace(Outputs.in_folder(output), vcfs=len(given)).paths, *given)
    reference = Reference(settings.reference)
    phenotype = settings.read_phenotype()
    settings = replace(settings, sex=agreed_sex(settings.sex, phenotype))
    windows = Windows.named(settings.noncoding, reference)
    manifest = Manifest.load(settings.manifest) if settings.manifest else None
    model = Model(settings.model, settings.device)
    with one_blas_thread, made_ahead(*of_the_reference(reference)), as_files(given) as paths:
        table, troubles = read_with_troubles(paths, reference, settings)
        if not settings.exclude_genes:
            troubles.warn(table.events)
        prepare_the_page()
        weigh = prepare_phenoweight(table.stamp, phenotype, reference, settings)
        outputs = choose_outputs(output, table.stamp)
        small_hits = read_small_hits(table.stamp, reference, settings)
        lists = read_lab_lists(table.stamp, reference, settings)

        log.info("scoring %s events on the %s", f"{table.events.height:,}", model.device.upper())
        # Nothing else holds the scored events, so they are freed before the weighed chunks are joined.
        scored = score_events(table, reference, model, windows, manifest).chunks()
        table = joined(side_by_side(weigh, scored))
        ranking = rank_events(table, reference, settings, small_hits, lists)
        if settings.exclude_genes:  # only now is it known which events may be named
            troubles.warn(ranking.variants)
        vcfs = [path for path, file in zip(paths, table.stamp.calls["files"], strict=True) if file["digest"]]
        write_outputs(ranking, outputs, reference, vcfs, manifest or model.file.manifest)
    return ranking


def score_events(
    calls: Table,
    reference: Reference,
    model: Model,
    windows: Windows | None = None,
    manifest: Manifest | None = None,
) -> Table:
    """Segment, annotate and infer, a chunk at a time: a genome's features are never all in memory."""
    windows = windows or Windows.named(NONCODING, reference)
    manifest = manifest or model.file.manifest

    def score(chunk: Table) -> Table:
        return infer(annotate(segment(chunk, reference, windows), reference, manifest), reference, model)

    return joined(side_by_side(score, calls.chunks()))


def prepare_phenoweight(
    stamp: Stamp, phenotype: Phenotype, reference: Reference, settings: Settings
) -> Callable[[Table], Table]:
    """Match the phenotype to the genes once, and return the stage, ready for each chunk of the table."""
    embeddings = read_own_embeddings(settings)
    evidence = evidence_for_calls(stamp, phenotype, settings, reference, embeddings)
    sv_model = None
    if settings.method != METHOD:
        if evidence is None or settings.alpha != ALPHA:
            raise UsageError(f"--method {settings.method} needs a phenotype, and takes no --alpha")
        sv_model = SvModel.named(settings.method, embeddings)
    elif evidence is None:
        log.warning("no HPO terms or symptoms were given, so the rank is by the calls alone")
    return partial(
        phenoweight, reference=reference, evidence=evidence, alpha=settings.alpha, sv_model=sv_model
    )


def choose_outputs(folder: Path, stamp: Stamp) -> Outputs:
    """Only a VCF gives a ranked VCF, and another run's must not be left to pass for this one's."""
    outputs = replace(Outputs.in_folder(folder), vcfs=len(names_of_vcfs(stamp)))
    refuse_other_results(folder, small_variants=False)
    earlier = replace(outputs, vcfs=max(1, outputs.vcfs)).with_earlier_vcfs()
    why = "these calls give fewer VCFs" if outputs.vcfs else "these calls give no VCF"
    refuse_leftovers((path for path in earlier.paths if path not in outputs.paths), why)
    return outputs if outputs.vcfs else replace(outputs, vcf=None)


def names_of_vcfs(stamp: Stamp) -> list[str]:
    return [file["name"] for file in stamp.calls["files"] if file["digest"]]


def read_lab_lists(stamp: Stamp, reference: Reference, settings: Settings) -> LabLists:
    return LabLists.read(settings, reference, stamp.settings["genome"], settings.chain)


def read_small_hits(stamp: Stamp, reference: Reference, settings: Settings) -> SmallHits | None:
    if not settings.small_variants:
        return None
    with as_file(str(settings.small_variants)) as path:
        return SmallHits.read(
            path, reference, stamp.settings, settings.max_af, keep_failed=settings.keep_failed
        )


def rank_events(
    table: Table, reference: Reference, settings: Settings, small_hits: SmallHits | None, lists: LabLists
) -> Ranking:
    frequencies = FrequencyFiles(settings.frequencies, settings.frequencies_genome, settings.chain)
    return rank(table, reference, settings, frequencies, small_hits, lists)
