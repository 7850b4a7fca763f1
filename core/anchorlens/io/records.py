"""Tables of records with named fields: JSON, Parquet and data frames. A field inside another is `outer.inner`."""

import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

from anchorlens.errors import AnchorlensError
from anchorlens.io.source import MAX_BYTES, MAX_RECORD_CHARACTERS, MAX_RECORD_VALUES, Source, too_large, too_long
from anchorlens.io.table import MAX_CELLS, MAX_COLUMNS, Row, Table, TableStream, as_cell, check_size

if TYPE_CHECKING:
    import pandas as pd

DEEPEST = 3
BATCH_ROWS = 256
MAX_CONTAINERS = 1_200_000  # objects and lists, each of which takes far more memory than its text
_FIRST_OBJECT = re.compile(r'^[ \t]*+(\[\s*+)?\{\s*+"', re.MULTILINE)
_OPENS_OBJECT = re.compile(r"[ \t,\[]*+\{")
_NEXT_VALUE = re.compile(r"[^\s,\[\]]")
_REMARKS = ("//", "#", "```")
_DECODER = json.JSONDecoder(strict=False)


class Record(NamedTuple):
    line: int
    fields: Mapping[str, object]
    problem: str | None = None


def _stream_of(records: Callable[[list[str] | None], Iterable[Record]], how: list[str]) -> TableStream:
    """`records` is given the fields that are wanted, or None for all."""
    header: list[str] = []
    known: set[str] = set()

    def rows(columns: Collection[int] | None) -> Iterator[Row]:
        wanted = None if columns is None else [header[column] for column in columns]
        for line, fields, problem in records(wanted):
            flat = _flattened(fields)
            if wanted is not None:
                flat = {name: flat.get(name) for name in wanted}
            elif not known.issuperset(flat) and len(header) <= MAX_COLUMNS:
                header.extend(name for name in flat if name not in known)
                known.update(flat)
            yield Row(line, [as_cell(flat.get(name, "")) for name in header], problem)

    stream = TableStream(header, rows, how)
    stream.head()  # which finds the header
    return stream


def _flattened(fields: Mapping[str, object], depth: int = 1) -> Mapping[str, object]:
    if depth == DEEPEST or not any(isinstance(value, dict) for value in fields.values()):
        return fields
    flat: dict[str, object] = {}
    for name, value in fields.items():
        if isinstance(value, dict) and len(value) <= MAX_COLUMNS // 4:
            flat.update((f"{name}.{inner}", cell) for inner, cell in _flattened(value, depth + 1).items())
        else:
            flat[name] = value
    return flat


def frame_table(frame: "pd.DataFrame") -> Table:
    """Every row stays, even an empty one. Lines count them from 1."""
    check_size(len(frame), 1)
    header = [str(name) for name in frame.columns]
    values = frame.to_numpy(object)
    if any(isinstance(value, dict) for value in values.flat):
        records = [_flattened(dict(zip(header, cells, strict=True))) for cells in values]
        header = list(dict.fromkeys(name for record in records for name in record))
        values = [[record.get(name) for name in header] for record in records]
    return Table(
        header, [Row(line, list(map(as_cell, cells))) for line, cells in enumerate(values, 1)], ["a data frame"]
    )


def is_json(source: Source) -> bool:
    return _FIRST_OBJECT.search("\n".join(source.head_lines[:6])) is not None


def read_json(source: Source) -> TableStream:
    """JSON Lines, or a list of objects."""
    is_list = source.head.lstrip().startswith("[")
    if is_list and "\n" not in source.head.strip():  # on one line, so it cannot be streamed
        source = source.in_memory()
    content = source.content or b""
    if content.count(b",") > MAX_CELLS or content.count(b"{") + content.count(b"[") > MAX_CONTAINERS:
        raise AnchorlensError(
            f"It has more than {MAX_CELLS:,} cells or {MAX_CONTAINERS:,} objects and lists, the limit. Split it."
        )

    def records(wanted: object) -> Iterator[Record]:
        lines = "".join(source.chunks()).split("\n") if is_list and source.content else source.records()
        for line, part in _parts(lines):
            yield from _records_in(part, line)

    return _stream_of(records, [source.encoding_name, "a JSON list" if is_list else "JSON Lines"])


def _parts(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Each with its first line's number. One begins with each outermost object, so a broken one takes no other."""
    part: list[str] = []
    start = 1
    size = 0
    outermost = None
    for number, line in enumerate(lines, 1):
        opening = _OPENS_OBJECT.match(line)
        indent = len(line) - len(line.lstrip()) if opening else 0
        if opening and (outermost is None or indent <= outermost):
            outermost = indent
            yield start, "\n".join(part)
            part, start, size = [], number, 0
        elif size > MAX_RECORD_CHARACTERS or len(part) > MAX_RECORD_VALUES:
            raise too_long(start)
        part.append("" if line.startswith(_REMARKS) else line)
        size += len(line)
    yield start, "\n".join(part)


def _records_in(part: str, line: int) -> Iterator[Record]:
    start = 0
    end = 0
    while value := _NEXT_VALUE.search(part, end):
        line += part.count("\n", start, value.start())
        start = value.start()
        end = part.find("\n", start) + 1 or len(part)
        if value[0] != "{":
            yield Record(line, {}, "It is not a JSON object.")
            continue
        try:
            fields, end = _DECODER.raw_decode(part, start)
        except ValueError as error:
            yield Record(line, {}, f"It is cut short, or not valid JSON: {getattr(error, 'msg', error)}.")
            if part[start:end].strip() == "{":  # it goes on over the next lines
                return
        else:
            yield Record(line, fields)


def is_parquet(source: Source) -> bool:
    return source.start.startswith(b"PAR1\x15")


def read_parquet(source: Source) -> TableStream:
    def records(wanted: list[str] | None) -> Iterator[Record]:
        line = 1
        for batch in _batches(source, wanted):
            yield from (Record(number, fields) for number, fields in enumerate(batch.to_pylist(), line))
            line += len(batch)

    return _stream_of(records, ["Parquet"])


def _batches(source: Source, wanted: list[str] | None) -> Iterator[Any]:
    with _parquet_file(source) as (raw, file):
        columns = wanted and [name for name in file.schema_arrow.names if _is_wanted(name, wanted)]
        size = 0
        for group in range(file.num_row_groups):
            for batch in file.iter_batches(BATCH_ROWS, [group], columns, use_threads=False):
                size = sum(map(_full_size, batch.columns)) + (size if source.max_size else 0)
                if size > (source.max_size or 4 * MAX_BYTES):
                    raise too_large(source.max_size or 4 * MAX_BYTES)
                source.on_read(raw.tell())
                yield batch


def _is_wanted(field: str, wanted: list[str]) -> bool:
    return any(name == field or name.startswith(f"{field}.") for name in wanted)


@contextmanager
def _parquet_file(source: Source) -> Iterator[tuple[Any, Any]]:
    from pyarrow import ArrowException, parquet

    try:
        with source.open_seekable() as raw:
            metadata = parquet.read_metadata(raw)
            groups = list(map(metadata.row_group, range(metadata.num_row_groups)))
            if source.max_size:
                check_size(metadata.num_rows, metadata.num_columns)
                if sum(group.total_byte_size for group in groups) > source.max_size:
                    raise too_large(source.max_size)
                check_size(sum(g.column(n).num_values for g in groups for n in range(g.num_columns)), 1, MAX_CELLS)
            # A text that repeats is stored once, and stays so until its full size is known.
            paths = [metadata.schema.column(n).path for n in range(metadata.num_columns)] if source.max_size else None
            yield (
                raw,
                parquet.ParquetFile(
                    raw, metadata=metadata, read_dictionary=paths, buffer_size=1 << 20, pre_buffer=False
                ),
            )
    except AnchorlensError:
        raise
    except (ArrowException, OSError, ValueError, OverflowError) as error:
        raise AnchorlensError(f"It is a damaged Parquet file ({error}). Copy it again.") from error


def _full_size(array: Any) -> int:
    """In bytes, with every repeated text written out."""
    from pyarrow import compute, types

    if types.is_dictionary(array.type):
        return compute.sum(compute.binary_length(array.dictionary).take(array.indices)).as_py() or 0
    if types.is_struct(array.type):
        return sum(map(_full_size, array.flatten()))
    return _full_size(array.values) if types.is_nested(array.type) else array.nbytes
