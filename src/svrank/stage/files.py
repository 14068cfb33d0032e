"""A stage's table as a Parquet file, read and written a chunk at a time."""

import base64
import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from pathlib import Path

import polars as pl

from svrank.errors import DataError, first_line
from svrank.events.stamp import FORMAT_VERSION, Stamp
from svrank.events.table import Table, chunk_bounds
from svrank.io.names import as_json
from svrank.io.outputs import written_together
from svrank.io.parquet import Layout, scan_parquet, sink_parquet, write_parquet
from svrank.io.stored import require_known_format
from svrank.reference import Reference
from svrank.stage.migration import in_current_format, in_current_stamp, on_reference, with_best_ratio

_METADATA_KEY = "svrank"
_ATTACHED = "svrank:"
_MOST_BYTES_IN_MEMORY = 250_000_000
# A group has fewer rows than a chunk, so that reading one chunk decodes little of the next.
_LAYOUT = Layout(compression="zstd", compression_level=1, statistics=False, row_group_size=1000)


def joined(chunks: Iterable[Table]) -> Table:
    tables = list(chunks)
    return replace(tables[0], events=pl.concat((table.events for table in tables), rechunk=True))


def read_chunks(path: Path, reference: Reference | None = None) -> Iterator[Table]:
    """The tables of a stage file, brought up to date for `reference`, by default the usual one."""
    reference = reference or Reference()
    stamp, attached = _read_metadata(path)
    try:
        events = scan_parquet(path)
        if stamp.format_version < FORMAT_VERSION:
            events, stamp = in_current_format(events, stamp), in_current_stamp(stamp)
            stamp = with_best_ratio(stamp, attached, reference)
        for offset, length in chunk_bounds(events):
            chunk = Table(events.slice(offset, length).collect(), stamp, str(path), attached)
            yield on_reference(chunk, reference)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise DataError(
            path, f"damaged ({first_line(error)}); remake it with `svrank {stamp.stage}`"
        ) from error


def _read_metadata(path: Path) -> tuple[Stamp, dict[str, bytes]]:
    try:
        with path.open("rb") as file:
            metadata = pl.read_parquet_metadata(file)
        fields = json.loads(metadata[_METADATA_KEY])
        require_known_format(path, "stage", fields["format_version"], FORMAT_VERSION)
        stamp = Stamp(**fields)
        attached = {
            key.removeprefix(_ATTACHED): base64.b64decode(text)
            for key, text in metadata.items()
            if key.startswith(_ATTACHED)
        }
    except (pl.exceptions.PolarsError, KeyError, TypeError, ValueError) as error:
        raise DataError(
            path, "not a whole svrank stage file; the first is made by `svrank segment`"
        ) from error
    return stamp, attached


def write_chunks(path: Path, chunks: Iterable[Table]) -> None:
    """Write the chunks as one file.

    polars cannot add to a Parquet file, so the chunks wait. They wait in memory, which has room for a
    genome's, and beyond that in temporary files, which is slower.
    """
    with written_together([path]) as drafts:
        parts: list[pl.LazyFrame] = []
        bytes_waiting = 0.0
        for chunk in chunks:
            bytes_waiting += chunk.events.estimated_size()
            if bytes_waiting <= _MOST_BYTES_IN_MEMORY:
                parts.append(chunk.events.lazy())
            else:
                part = drafts[path].with_name(f"part {len(parts)}")
                write_parquet(chunk.events, part, compression="lz4", statistics=False)
                parts.append(scan_parquet(part))
        metadata = {_METADATA_KEY: as_json(asdict(chunk.stamp))}
        metadata |= {
            _ATTACHED + name: base64.b64encode(data).decode() for name, data in chunk.attached.items()
        }
        sink_parquet(pl.concat(parts, parallel=False), drafts[path], **_LAYOUT | {"metadata": metadata})
