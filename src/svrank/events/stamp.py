"""The stamp on a table of events, which says what made it.

Stage files and summary.json hold it as JSON, so its parts are typed dictionaries. A key that is not required
is one that a later stage adds, or that a file of an earlier format lacks.
"""

from dataclasses import dataclass, field
from typing import Literal, NotRequired, TypedDict

from svrank import __version__
from svrank.io.words import Sex

FORMAT_VERSION = 7
# What made a table. Reading gives "calls", and `rank` hands no table on.
Stage = Literal["calls", "segment", "annotate", "infer", "phenoweight"]


class FileRead(TypedDict):
    name: str
    digest: str | None  # of a VCF, so that the ranked VCF is made from the same file; None for a table
    records: int


class CallsRead(TypedDict):
    """The patient's files, and what became of their records."""

    name: str  # those of all the files
    files: list[FileRead]
    records: int
    without_event: dict[str, int]  # how many records gave no event, by reason
    samples: NotRequired[list[str]]
    term_lists: list[list[str]]  # the HPO terms that came with the calls; two lists are two people's
    warnings: list[str]  # of the samples' sex, status and kinship


class Relative(TypedDict):
    name: str
    affected: bool | None
    sex: Sex | None
    sibling: bool  # with the same two parents


class Family(TypedDict):
    """The patient's family, from the PED file."""

    members: list[str]
    genotyped: bool  # whether the calls can hold the relatives' genotypes
    father: str | None
    father_affected: bool | None
    mother: str | None
    mother_affected: bool | None
    relatives: list[Relative]  # the other blood relatives whose calls were given


class StageSettings(TypedDict, total=False):
    """The options that each stage ran with."""

    genome: str  # the build of the calls
    chain: str | None
    sample: str | None
    sex: Sex | None
    sex_is_inferred: bool
    family: Family | None
    min_size: int
    af_keys: list[str]
    noncoding: str  # how `segment` chose the genes around an event
    alpha: float  # the power to which `phenoweight` raised the phenotype's fit
    method: str
    method_model: str | None  # where DeepSVP's model came from
    measured_with_reference: str  # the earlier reference that gave a migrated table its features


class NewerTerm(TypedDict):
    """A term that the annotations lack, and the ancestors that stand for it."""

    name: str
    through: dict[str, str]


class TermReading(TypedDict):
    """What one of the user's codes or phrases became."""

    code: NotRequired[str | None]
    phrase: NotRequired[str]
    term: str | None
    name: str | None
    status: str
    words_name: NotRequired[str]  # another term, which the words beside the code name
    articles: NotRequired[int | None]  # how many articles hold a phrase that HPO lacks


class LiteratureSearch(TypedDict):
    index: str
    unavailable: list[str]  # the kinds of evidence that the index lacks
    articles: dict[str, int | None]  # how many hold each phrase


class PhenotypeUsed(TypedDict, total=False):
    """The phenotype as it counted."""

    source: str  # the release of HPO, or the file of gene scores
    terms: dict[str, str]  # each with its name
    replaced: dict[str, str]  # each obsolete term with its replacement
    ignored: dict[str, str]  # each with the reason
    newer: dict[str, NewerTerm]
    excluded: list[str]
    genes_by: str  # how the terms were matched to genes
    best_ratio: float  # the best gene's likelihood ratio against the average disease gene
    embeddings: str
    literature: LiteratureSearch
    codes: list[TermReading]
    symptoms: list[TermReading]
    genes: int  # in a file of gene scores
    unknown_genes: int


class StampedByStages(TypedDict, total=False):
    """The fields of the stamp that a stage may set."""

    settings: StageSettings
    features: str
    model: str
    phenotype: PhenotypeUsed | None
    knowledge: dict[str, dict[str, str]]


@dataclass(frozen=True)
class Stamp:
    stage: Stage
    reference: str
    calls: CallsRead
    settings: StageSettings = field(default_factory=StageSettings)
    features: str | None = None  # the manifest's ID
    model: str | None = None
    phenotype: PhenotypeUsed | None = None
    # By stage, the release of each updated source that it used. Any other source was the embedded one.
    knowledge: dict[str, dict[str, str]] = field(default_factory=dict)
    svrank: str = __version__
    format_version: int = FORMAT_VERSION
