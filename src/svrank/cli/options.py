"""Options that several commands take, declared once."""

import math
import os
from collections.abc import Callable
from functools import wraps
from inspect import signature
from pathlib import Path
from typing import Any, TypeVar

import click

from svrank import defaults

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
NEW_FILE = click.Path(dir_okay=False, path_type=Path)
NEW_FOLDER = click.Path(file_okay=False, path_type=Path)

_MOST_THREADS_BY_DEFAULT = 8
_Function = TypeVar("_Function", bound=Callable[..., object])


class _Reference(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        is_the_word = value == defaults.EMBEDDED_NAME and not Path(value, "reference.json").exists()
        return super().convert(defaults.EMBEDDED_REFERENCE if is_the_word else value, param, ctx)


def together(*options: Callable[[_Function], _Function]) -> Callable[[_Function], _Function]:
    def decorate(function: _Function) -> _Function:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


def as_settings(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options that it does not name itself as one `Settings`, in `settings`."""

    @wraps(command)
    def with_settings(**given: Any) -> None:
        from svrank.pipeline import Settings

        own = {name: given.pop(name) for name in signature(command).parameters if name != "settings"}
        command(**own, settings=Settings(**given))

    return with_settings


def _limit_threads(_context: click.Context, _option: click.Parameter, count: int | None) -> None:
    """polars, numpy and torch read these when they are imported, which is later."""
    available = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    threads = min(available, count or _MOST_THREADS_BY_DEFAULT)
    # svrank's own threads share out numpy's work. OpenBLAS need not start any of its own.
    limits = dict.fromkeys(("POLARS_MAX_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), threads)
    for name, limit in (limits | {"OPENBLAS_NUM_THREADS": 1}).items():
        if count or name not in os.environ:
            os.environ[name] = str(limit)


def _refuse_nan(_context: click.Context, _option: click.Parameter, value: float) -> float:
    if math.isnan(value):
        raise click.BadParameter("it is not a number.")
    return value


def input_file(name: str, text: str, *, multiple: bool = False) -> Callable[[_Function], _Function]:
    """An option that takes a file which exists."""
    return click.option(name, type=FILE, multiple=multiple, help=text)


def count(
    name: str, default: int, text: str, least: int = 0, most: int | None = None
) -> Callable[[_Function], _Function]:
    """An option that takes a whole number."""
    return click.option(name, type=click.IntRange(least, most), default=default, help=text)


def share(name: str, default: float, text: str, least: float = 0) -> Callable[[_Function], _Function]:
    """An option that takes a number up to 1."""
    return click.option(
        name, type=click.FloatRange(least, 1), default=default, callback=_refuse_nan, help=text
    )


threads = click.option(
    "--threads",
    type=click.IntRange(1),
    expose_value=False,
    callback=_limit_threads,
    help=f"CPU threads.  [default: the cores available, up to {_MOST_THREADS_BY_DEFAULT}]",
)
common = together(
    click.option(
        "--reference",
        type=_Reference(exists=True, file_okay=False, path_type=Path),
        help="A folder made by `svrank reference update` or `build`, or the word embedded. "
        "By default, your latest update if you have one.",
    ),
    threads,
)
_BUILD = click.Choice(defaults.BUILDS, case_sensitive=False)


def genome(text: str) -> Callable[[_Function], _Function]:
    return click.option("--genome", type=_BUILD, metavar="|".join(defaults.BUILDS), help=text)


results_folder = click.option(
    "-o", "--output", type=NEW_FOLDER, required=True, help="The folder for the results."
)
chain = input_file(
    "--chain", "A chain file to GRCh38. CHM13 needs one; GRCh37 does not, but may be given one."
)
sample = click.option("--sample", help="The patient's name in a file of several people.")
people = together(
    sample,
    click.option(
        "--default-sample", help="For pipelines: take this sample, if the file has it and --sample is absent."
    ),
    click.option(
        "--sex", type=click.Choice(defaults.SEXES, case_sensitive=False), help="For calls on X and Y."
    ),
    input_file("--ped", "A PED file, which says who the relatives are and who is affected."),
)
af_key = click.option(
    "--af-key", multiple=True, metavar="KEY", help="An INFO key or column that holds a population frequency."
)
whole_case = together(
    click.argument("calls", nargs=-1, required=True),
    click.option(
        "--relative",
        multiple=True,
        metavar="NAME=FILE",
        help="A relative's own calls. NAME is as in the PED, or father or mother.",
    ),
    click.option(
        "--same-person", is_flag=True, help="Take all CALLS for the patient's, though they look like others'."
    ),
)
reading = together(
    genome("The build of the calls, if they do not show it."),
    people,
    click.option(
        "--min-size",
        type=click.IntRange(defaults.LEAST_MIN_SIZE),
        default=defaults.MIN_SIZE,
        help="Sequence alleles shorter than this are small variants, and are not scored.",
    ),
    click.option(
        "--svtype",
        type=click.Choice(defaults.TABLE_TYPES, case_sensitive=False),
        metavar="DEL|DUP|INS|INV",
        help="The type of every SV in a table that gives none.",
    ),
    click.option(
        "--one-based", is_flag=True, help="A table's starts are 1-based.  [default: 0-based, as in BED]"
    ),
    af_key,
    click.option("--skip-bad-records", is_flag=True, help="Count a malformed record as skipped, and go on."),
    click.option(
        "--noncoding",
        default=defaults.NONCODING,
        metavar="both|distance|tad|FILE.bed",
        help="Seek indirect targets within 1 Mb, within the TAD, either, or within your own domains.",
    ),
)
model = input_file("--model", "A model made by `svrank train`, in place of the shipped one.")
manifest = input_file("--manifest", "The model's manifest, if its track files have moved.")
device = click.option(
    "--device",
    type=click.Choice(defaults.DEVICES),
    default="auto",
    help="Where the network runs; auto takes a GPU only to train, or for a large model.",
)
hpo_release = click.option(
    "--hpo-release",
    type=FOLDER,
    help="A folder with a newer hp.obo, phenotype.hpoa and genes_to_phenotype.txt.",
)
embeddings = input_file("--embeddings", "A file made by `svrank deepsvp`, in place of the shipped one.")
terms = together(
    click.option(
        "--hpo",
        multiple=True,
        metavar="TERMS|FILE",
        help="The patient's HPO terms: typed, or in a list, a table or a phenopacket (JSON or YAML).",
    ),
    click.option(
        "--symptoms",
        multiple=True,
        metavar="TEXT|FILE",
        help='The patient\'s symptoms in plain words, such as "floppy baby, seizures, no heart defect".',
    ),
    hpo_release,
    click.option(
        "--source",
        type=click.Choice(defaults.SOURCES),
        default=defaults.SOURCE,
        help="Match the terms to genes by their known diseases, by DL2Vec's embeddings, by the literature, "
        "or by the first two combined.",
    ),
    embeddings,
    input_file(
        "--literature", "An index made by `svrank literature build`, in place of the small shipped one."
    ),
)
phenotype = together(
    terms,
    input_file("--gene-scores", "Phen2Gene's output, or a table of gene and score, in place of --hpo."),
    click.option(
        "--alpha",
        type=click.FloatRange(0, defaults.MOST_ALPHA),
        default=defaults.ALPHA,
        callback=_refuse_nan,
        help="The weight of the phenotype; 0 ignores it.",
    ),
    click.option(
        "--method",
        type=click.Choice(defaults.METHODS),
        default=defaults.METHOD,
        help="Rank by svrank's score, or by DeepSVP's with the genes' highest or average phenotype score.",
    ),
)
rare_and_passing = together(
    share("--max-af", defaults.MAX_AF, "Filter variants more common than this; 1 filters none."),
    click.option("--keep-failed", is_flag=True, help="Rank calls that failed the caller's filters."),
)
genes_in_scope = together(
    input_file(
        "--panel",
        "Filter what affects none of these genes or regions: a list, a BED or a PanelApp export.",
        multiple=True,
    ),
    input_file(
        "--exclude-genes", "Genes whose findings the patient declined, to be left out of the results."
    ),
)
filters = together(
    genes_in_scope,
    input_file(
        "--known", "Classified SVs, your own or ClinVar's. A pathogenic match is not filtered.", multiple=True
    ),
    input_file(
        "--frequencies", "More population SVs: a VCF of sites or of controls, or a table.", multiple=True
    ),
    click.option(
        "--frequencies-genome",
        type=_BUILD,
        metavar="BUILD",
        help="The build of frequency files that do not show it.  [default: that of the calls]",
    ),
    rare_and_passing,
    click.option(
        "--keep-absent",
        is_flag=True,
        help="Rank calls that the genotype does not carry.",
    ),
    click.option(
        "--all-genes", is_flag=True, help="List in genes.tsv the genes that are merely near an SV, too."
    ),
    click.option(
        "--prior",
        type=click.FloatRange(0, 1, min_open=True, max_open=True),
        default=defaults.PRIOR,
        callback=_refuse_nan,
        metavar="P",
        help="The share of patients like this one whose findings an SV explains.",
    ),
    input_file(
        "--small-variants",
        "The patient's small variants, annotated by VEP, to pair with SVs in recessive genes.",
    ),
)
stage_input = click.argument("stage_file", type=FILE)
stage_output = click.option("-o", "--output", type=NEW_FILE, required=True, help="The Parquet file to write.")
labels = together(
    click.argument("labels", type=FILE),
    click.option(
        "--zero-based", is_flag=True, help="Starts are 0-based, as in BED.  [default: 1-based, inclusive]"
    ),
)
