"""The settings of a run."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import get_args, get_origin

from svrank import defaults
from svrank.errors import UsageError
from svrank.io.overwriting import refuse_to_overwrite
from svrank.phenotype.reading import read_phenotype
from svrank.phenotype.request import PhenotypeRequest
from svrank.phenotype.statements import Phenotype
from svrank.rank.lab_lists import LabFiles
from svrank.rank.status import Filters
from svrank.reference.hpo import RELEASE_FILES
from svrank.variants.reading import ReadOptions, relative_file

_CHOICES: dict[str, tuple[str | None, ...]] = {
    "genome": (*defaults.BUILDS, None),
    "frequencies_genome": (*defaults.BUILDS, None),
    "sex": (*defaults.SEXES, None),
    "svtype": (*defaults.TABLE_TYPES, None),
    "source": defaults.SOURCES,
    "method": defaults.METHODS,
    "device": defaults.DEVICES,
}
_RANGES = {"alpha": (0, defaults.MOST_ALPHA), "max_af": (0, 1)}
_FOLDERS = ("reference", "hpo_release")


@dataclass(frozen=True, kw_only=True)
class Settings(PhenotypeRequest, ReadOptions, Filters, LabFiles):
    """The options of `svrank run` with the same names and defaults. One that may be repeated is a list."""

    reference: Path | None = None
    noncoding: str = defaults.NONCODING
    model: Path | None = None
    manifest: Path | None = None
    device: str = "auto"
    frequencies: Sequence[Path] = ()
    frequencies_genome: str | None = None
    small_variants: Path | None = None

    def __post_init__(self) -> None:
        """A program gets none of the command line's checks, and a misspelt sex would change its result."""
        for field in fields(self):
            value = getattr(self, field.name)
            if field.name not in _CHOICES:
                object.__setattr__(self, field.name, _convert(field.name, value, field.type))
            elif value not in (choices := _CHOICES[field.name]):
                raise UsageError(f"{field.name} must be one of {', '.join(filter(None, choices))}")
        for name, (least, most) in _RANGES.items():
            if not least <= getattr(self, name) <= most:
                raise UsageError(f"{name} must be from {least} to {most}")
        if not 0 < self.prior < 1:
            raise UsageError("prior must be above 0 and below 1")
        if self.min_size < defaults.LEAST_MIN_SIZE:
            raise UsageError(f"min_size must be at least {defaults.LEAST_MIN_SIZE}")

    def read_phenotype(self, sample: str | None = None) -> Phenotype:
        """What `hpo` and `symptoms` state. `sample` names the patient where these settings do not."""
        return read_phenotype(self.hpo, self.symptoms, sample or self.sample or self.default_sample)

    def protect_inputs(self, outputs: Sequence[Path], *other_inputs: Path | str | None) -> None:
        """Stop before any work if an output would destroy a file that the settings or `other_inputs` name."""
        release = [self.hpo_release / name for name in RELEASE_FILES] if self.hpo_release else []
        relatives = [path for _, path in map(relative_file, self.relative)]
        refuse_to_overwrite(outputs, [*vars(self).values(), *release, *relatives, *other_inputs])


def _convert(name: str, value: object, declared: object) -> object:
    """Give a setting its declared type, or refuse it. A file may be named by text or by a path."""
    allowed = get_args(declared) or (declared,)
    if get_origin(declared) is Sequence:
        if not isinstance(value, list | tuple):
            raise UsageError(f"{name} must be a list, even of one item")
        return tuple(_convert(name, item, allowed[0]) for item in value)
    if isinstance(value, Path) or (isinstance(value, str) and Path in allowed):
        kind = "folder" if name in _FOLDERS else "file"
        if not os.access(value, os.R_OK) or Path(value).is_dir() != (kind == "folder"):
            raise UsageError(f"{name}: {value} is not a {kind} that can be read")
        value = Path(value) if Path in allowed else str(value)
    if declared is float and isinstance(value, int):
        value = float(value)
    if not isinstance(value, allowed):
        raise UsageError(f"{name} must be of type {allowed[0].__name__}, and not {type(value).__name__}")
    return value
