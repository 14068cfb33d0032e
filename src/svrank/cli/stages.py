"""`svrank run` and the five stages."""

import logging
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from svrank.cli import options
from svrank.cli.command import Command, protect_inputs
from svrank.errors import UsageError

if TYPE_CHECKING:
    from svrank.phenotype.evidence import GeneEvidence
    from svrank.reference import Reference

log = logging.getLogger(__name__)


def _evidence(
    reference: "Reference", hpo: Sequence[str], hpo_release: Path | None, gene_scores: Path | None
) -> "GeneEvidence | None":
    from svrank.phenotype.evidence import evidence_from_table, evidence_from_terms
    from svrank.phenotype.ontology import Ontology
    from svrank.phenotype.release import HpoRelease
    from svrank.phenotype.terms import read_terms

    terms = read_terms(hpo)
    if gene_scores and (terms or hpo_release):
        raise UsageError("--gene-scores takes the place of --hpo and --hpo-release; give one or the other")
    if gene_scores:
        return evidence_from_table(gene_scores, reference.genes)
    if not terms:
        log.warning("no HPO terms were given, so the rank is by pathogenicity alone")
        return None
    release = HpoRelease.from_folder(hpo_release) if hpo_release else reference.hpo
    return evidence_from_terms(terms, Ontology(release), reference.genes)


@click.command(cls=Command)
@click.argument("calls", type=options.FILE)
@click.option("-o", "--output", type=options.NEW_FOLDER, required=True, help="The folder for the results.")
@options.phenotype
@options.calls
@options.filters
@options.model
@options.manifest
@options.device
@options.common
def run(calls: Path, output: Path, **given: Any) -> None:
    """Rank the SVs in the VCF file CALLS: all five stages in one process."""
    from svrank.annotate.manifest import Manifest
    from svrank.phenoweight import phenoweight
    from svrank.rank import Filters, rank
    from svrank.reference import Reference
    from svrank.report import Outputs, write_outputs
    from svrank.report.terminal import print_top
    from svrank.segment.windows import Windows
    from svrank.variants import read_calls

    outputs = Outputs.in_folder(output)
    protect_inputs(*outputs.paths)
    if not calls.is_file():
        raise UsageError(f"{calls}: the calls are read twice, so they must be a file and not a pipe")
    reference = Reference(given["reference"])
    evidence = _evidence(reference, given["hpo"], given["hpo_release"], given["gene_scores"])
    windows = Windows.named(given["noncoding"], reference)
    manifest = given["manifest"] and Manifest.load(given["manifest"])
    table = read_calls(calls, reference, **_picked(given, "genome", "sample", "sex", "min_size"))

    # Only now, so that a mistake in the inputs is reported without waiting for torch.
    from svrank.infer.model import Model
    from svrank.pipeline import score_events

    model = Model(given["model"], given["device"])
    log.info("scoring %s events on the %s", f"{table.events.height:,}", model.device.type.upper())
    table = score_events(table, reference, model, windows, manifest)
    table = phenoweight(table, reference, evidence, given["alpha"])
    ranking = rank(table, reference, Filters(**_picked(given, *asdict(Filters()))))
    write_outputs(ranking, outputs, calls)
    print_top(ranking)
    log.info("results are in %s", output)


def _picked(given: dict[str, Any], *names: str) -> dict[str, Any]:
    return {name: given[name] for name in names}


@click.command(cls=Command)
@click.argument("calls", type=options.FILE)
@options.stage_output
@options.calls
@options.common
def segment(calls: Path, output: Path, noncoding: str, reference: Path | None, **reading: Any) -> None:
    """Stage 1: read the VCF file CALLS and cut each SV into segments."""
    from svrank.reference import Reference
    from svrank.segment import segment
    from svrank.segment.windows import Windows
    from svrank.stage import write_chunks
    from svrank.variants import read_calls

    protect_inputs(output)
    loaded = Reference(reference)
    windows = Windows.named(noncoding, loaded)
    write_chunks(
        output, (segment(chunk, loaded, windows) for chunk in read_calls(calls, loaded, **reading).chunks())
    )


@click.command(cls=Command)
@options.stage_input
@options.stage_output
@options.model
@options.manifest
@options.common
def annotate(
    stage_file: Path, output: Path, model: Path | None, manifest: Path | None, reference: Path | None
) -> None:
    """Stage 2: measure the model's features for each segment in the output of `segment`."""
    from svrank.annotate import annotate
    from svrank.annotate.manifest import Manifest
    from svrank.infer.model_file import ModelFile
    from svrank.reference import Reference
    from svrank.stage import read_chunks, write_chunks

    protect_inputs(output)
    loaded = Reference(reference)
    features = Manifest.load(manifest) if manifest else ModelFile.read(model).manifest
    write_chunks(output, (annotate(chunk, loaded, features) for chunk in read_chunks(stage_file)))


@click.command(cls=Command)
@options.stage_input
@options.stage_output
@options.model
@options.device
@options.common
def infer(stage_file: Path, output: Path, model: Path | None, device: str, reference: Path | None) -> None:
    """Stage 3: score each SV and gene in the output of `annotate`."""
    from svrank.infer import infer
    from svrank.infer.model import Model
    from svrank.reference import Reference
    from svrank.stage import read_chunks, write_chunks

    protect_inputs(output)
    loaded, network = Reference(reference), Model(model, device)
    write_chunks(output, (infer(chunk, loaded, network) for chunk in read_chunks(stage_file)))


@click.command(cls=Command)
@options.stage_input
@options.stage_output
@options.phenotype
@options.common
def phenoweight(
    stage_file: Path, output: Path, alpha: float, reference: Path | None, **phenotype: Any
) -> None:
    """Stage 4: weigh the output of `infer` by the patient's phenotype."""
    from svrank.phenoweight import phenoweight
    from svrank.reference import Reference
    from svrank.stage import read_chunks, write_chunks

    protect_inputs(output)
    loaded = Reference(reference)
    evidence = _evidence(loaded, **phenotype)
    write_chunks(output, (phenoweight(chunk, loaded, evidence, alpha) for chunk in read_chunks(stage_file)))


@click.command(cls=Command)
@options.stage_input
@click.option(
    "--calls", type=options.FILE, help="The VCF given to `segment`; the ranked VCF is made from it."
)
@click.option("-o", "--output", type=options.NEW_FOLDER, help="A folder for all the results.")
@click.option("--variants", type=options.NEW_FILE, help="Where to write variants.tsv.")
@click.option("--genes", type=options.NEW_FILE, help="Where to write genes.tsv.")
@click.option("--vcf", type=options.NEW_FILE, help="Where to write ranked.vcf.gz; its index goes beside it.")
@click.option("--summary", type=options.NEW_FILE, help="Where to write summary.json.")
@options.filters
@options.common
def rank(
    stage_file: Path, calls: Path | None, output: Path | None, reference: Path | None, **given: Any
) -> None:
    """Stage 5: filter and rank the output of `phenoweight`."""
    from svrank.rank import Filters, rank
    from svrank.reference import Reference
    from svrank.report import FILE_NAMES, Outputs, write_outputs
    from svrank.report.terminal import print_top
    from svrank.stage import joined, read_chunks

    in_folder = asdict(Outputs.in_folder(output) if output else Outputs())
    outputs = Outputs(**{name: given[name] or in_folder[name] for name in FILE_NAMES})
    if not outputs.paths:
        raise UsageError("give -o, or at least one of --variants, --genes, --vcf and --summary")
    if outputs.vcf and not calls:
        raise UsageError("the ranked VCF is made from the original calls; give them with --calls")
    protect_inputs(*outputs.paths)
    ranking = rank(
        joined(read_chunks(stage_file)), Reference(reference), Filters(**_picked(given, *asdict(Filters())))
    )
    write_outputs(ranking, outputs, calls)
    print_top(ranking)
