"""The Nextflow files against the package. tests/engines/test_nextflow.py runs them."""

import json
import re
from pathlib import Path

import click
import pytest

from svrank.cli import main

ROOT = Path(__file__).parents[1]
MODULES = sorted(ROOT.glob("modules/local/svrank/*/"))


def pins(path):
    return set(re.findall(r"- (?:conda-forge::)?([\w.-]+==?\S+)", path.read_text()))


@pytest.mark.parametrize("module", MODULES, ids=lambda path: path.name)
def test_a_module_has_the_images_dependencies(module):
    for_the_image = pins(ROOT / "containers" / "environment.yml")
    assert pins(module / "environment.yml") == {pin for pin in for_the_image if "hatchling" not in pin}


def test_the_parameters_have_the_commands_bounds_and_choices():
    groups = json.loads((ROOT / "nextflow_schema.json").read_bytes())["$defs"].values()
    rules = {name: rule for group in groups for name, rule in group["properties"].items()}
    shared = {option.name: option.type for option in main.commands["run"].params if option.name in rules}
    ranges = {
        name: kind for name, kind in shared.items() if isinstance(kind, click.IntRange | click.FloatRange)
    }
    assert set(ranges) == {name for name in shared if rules[name]["type"] in ("number", "integer")}
    for name, kind in ranges.items():
        least = rules[name].get("exclusiveMinimum" if kind.min_open else "minimum")
        most = rules[name].get("exclusiveMaximum" if kind.max_open else "maximum")
        assert (least, most) == (kind.min, kind.max), name
    for name in ("source", "method"):
        assert set(rules[name]["enum"]) == set(shared[name].choices)
    assert rules["genome"]["enum"] == rules["frequencies_genome"]["enum"] == list(shared["genome"].choices)
