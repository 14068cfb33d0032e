"""Reading many people's SVs from one file, where `read_calls` would join neighbours as one patient's CNV."""

from pathlib import Path

from svrank.defaults import BUILD
from svrank.events.stamp import CallsRead, Stamp
from svrank.events.table import Table
from svrank.reference import Reference
from svrank.variants.formats import reader_for
from svrank.variants.placing.event_table import in_genome_order
from svrank.variants.read import place_calls
from svrank.variants.reading import Reading, ReadOptions


def read_apart(path: Path, reference: Reference) -> Table:
    """An event for each record, on GRCh38."""
    reading = Reading(path, reference, ReadOptions(genome=BUILD))
    reader_for(path)(reading)
    events = place_calls(in_genome_order(reading.calls, reference.genome), BUILD, None, reference)
    read = CallsRead(
        name=path.name, files=[], records=reading.records, without_event={}, term_lists=[], warnings=[]
    )
    return Table(
        events,
        Stamp("calls", reference.id, read, {"genome": BUILD, "sample": None, "sex": None, "family": None}),
    )
