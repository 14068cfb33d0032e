"""Filling the HTML and SVG templates. Every value is escaped, so a user's text stays text."""

import base64
import hashlib

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from svrank.io import wording
from svrank.io.names import readable
from svrank.reference import knowledge

_TEMPLATES = Environment(
    loader=PackageLoader("svrank.report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
    optimized=False,  # folding constants takes longer than it saves in one page
)
_TEMPLATES.filters |= {
    "size": wording.size,
    "figure": wording.figure,
    "probability": wording.probability,
    "percent": wording.percent,
    "commas": "{:,}".format,
    "in_words": knowledge.in_words,
    "advice": knowledge.advice,
    "frequency_sources": knowledge.frequency_sources,
    "digest": lambda script: base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
}


def compile_templates(*names: str) -> None:
    """Do now what would otherwise be done as each is first filled."""
    for name in names:
        _TEMPLATES.get_template(name)


def render(template: str, **values: object) -> Markup:
    return Markup(readable(_TEMPLATES.get_template(template).render(values)))
