"""What a run needs that depends on no patient, and so can be made while the calls are being read."""

from collections.abc import Callable
from functools import partial

from svrank.acmg.genes import known_genes
from svrank.phenotype.embeddings import shipped_embeddings
from svrank.phenotype.ontology import ontology_of
from svrank.phenoweight.fits import causes_by_origin
from svrank.phenoweight.landscapes import landscapes_of
from svrank.rank.call_signs import doubtful_places
from svrank.reference import Reference
from svrank.reference.repeats import expandable_repeats
from svrank.reference.transcript import numbered_exons


def of_the_reference(reference: Reference) -> list[Callable[[], object]]:
    """Functions that each read or work out one thing and keep it, in the order in which a run needs them."""
    return [
        lambda: ontology_of(reference).profiles,
        lambda: shipped_embeddings().terms,
        lambda: reference.genes.exons,
        *(partial(reference.track, name) for name in reference.track_names),
        lambda: landscapes_of(reference),
        lambda: causes_by_origin(ontology_of(reference), reference),
        lambda: reference.population,
        lambda: reference.counted_sites,
        lambda: reference.repeat_lengths,
        lambda: expandable_repeats(reference),
        lambda: doubtful_places(reference),
        lambda: numbered_exons(reference.genes),
        lambda: known_genes(reference),
        lambda: reference.digests,
    ]
