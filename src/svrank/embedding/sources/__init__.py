"""Reading ontologies, and the files that tie genes to their terms."""

from svrank.embedding.sources.annotations import read_annotations
from svrank.embedding.sources.expression import read_expression
from svrank.embedding.sources.links import read_links

__all__ = ["read_annotations", "read_expression", "read_links"]
