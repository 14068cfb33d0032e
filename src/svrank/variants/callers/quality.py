"""What a record says of how good its call is. rank/call_signs.py sets that against the file's other calls."""

import math
from functools import lru_cache

from svrank.variants.call import Quality
from svrank.variants.callers.fields import Column, Values
from svrank.variants.dosage.evidence import Reads

_BEST_MAPQ = 60  # of BWA and minimap2


def quality_of(
    qual: str, keys: str, values: Values, info: Values, reads: Reads | None, column: Column
) -> Quality:
    """`qual` is the record's QUAL, `keys` its FORMAT, and `values` the patient's."""
    own_info = info if column.alone else {}  # with several samples, INFO and QUAL are of them all
    reference, supporting = reads or (None, _supporting_reads(values, own_info))
    # CNVnator gives the share of reads that map as well elsewhere, and Delly their median mapping quality.
    ambiguous = _amount(info["natorQ0"]) if "natorQ0" in info else None
    if "MAPQ" in info and (mapq := _amount(info["MAPQ"])) is not None:
        ambiguous = max(0, 1 - mapq / _BEST_MAPQ)
    return Quality(keys, _amount(qual) if column.alone else None, supporting, reference, ambiguous)


def _supporting_reads(values: Values, info: Values) -> float | None:
    for fields, key in ((values, "SU"), (info, "SUPPORT"), (info, "RE")):  # of LUMPY, Sniffles and cuteSV
        if key in fields:
            return _amount(fields[key])
    return None


@lru_cache(maxsize=4096)
def _amount(text: str) -> float | None:
    try:
        amount = float(text)
    except ValueError:
        return None
    return amount if 0 <= amount < math.inf else None
