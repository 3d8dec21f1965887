"""Parquet files and folders of them, in and out.

pandas describes its index and the types of its columns in the file's metadata, as its developer
guide sets out under "Storing pandas DataFrame objects in Apache Parquet format". *Index*
here is pandas' word for the labels of the rows. The metadata's `index_columns` has an entry for
each *level* of it: the name of a column, or a dict for a range of numbers, which has no column.

`reporting` turns Arrow's errors into ours. `check_unpacked_size` refuses a file that would unpack
to far more than its size.
"""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import IO, Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from semkin.formats.files import StrPath, check_input, check_unpacked_size, display_name, reporting
from semkin.formats.repeatable_file import RepeatableFile
from semkin.formats.tables.arrow import ArrowColumn, number_array, text_array
from semkin.formats.tables.typed_rows import UNNAMED_INDEX, TypedRows

_UNREADABLE = "cannot be read as Parquet"
_BUFFER_BYTES = 1 << 20


def file_rows(file: RepeatableFile) -> TypedRows:
    """The rows of one file. An index that pandas stored only as a range becomes a column."""
    source = display_name(file.path)
    with reporting(source, _UNREADABLE):
        parquet = _open(file.stream)
        check_unpacked_size(source, file.size, _unpacked_size(parquet.metadata))
        names = parquet.schema_arrow.names
        row_count = parquet.metadata.num_rows
        metadata = parquet.schema_arrow.pandas_metadata
        range_name, numbers = _range_index(metadata, names, row_count)
    if numbers is not None:
        names = [*names, range_name]
        metadata = _with_index_column(metadata, range_name)

    def batches(most_rows: int) -> Iterator[pa.RecordBatch]:
        start = 0
        with reporting(file.path, _UNREADABLE):  # Using `file` here also keeps its stream open.
            for batch in parquet.iter_batches(most_rows):
                if numbers is not None:
                    labels = _range_array(numbers[start : start + len(batch)])
                    batch = batch.append_column(range_name, labels)
                start += len(batch)
                yield batch

    index_name = _stored_index(metadata, names)

    def read_index() -> pa.Array:
        if numbers is not None:
            return _range_array(numbers)
        return parquet.read([index_name]).column(0).combine_chunks()

    index = read_index if index_name else None
    return TypedRows(source, names, row_count, batches, index, metadata, _UNREADABLE)


def folder_rows(folder: StrPath) -> TypedRows:
    """The files of a folder as one table. Folders such as `year=2024` give it columns."""
    from pyarrow import dataset

    source = display_name(folder)
    with reporting(source, _UNREADABLE):
        parts = dataset.dataset(folder, format="parquet", partitioning="hive")
        # Arrow would read `zip=01234` as a number and lose the zero. If a folder has such a name,
        # all the folders' values are read as strings.
        if any(re.search(r"=0\d", file) for file in parts.files):
            keys = pa.schema([(name, pa.string()) for name in parts.partitioning.schema.names])
            as_strings = dataset.partitioning(keys, flavor="hive")
            parts = dataset.dataset(folder, format="parquet", partitioning=as_strings)
        for file in parts.files:
            check_input(file)
        packed = sum(Path(file).stat().st_size for file in parts.files)
        unpacked = sum(_unpacked_size(part.metadata) for part in parts.get_fragments())
        check_unpacked_size(source, packed, unpacked)
        row_count = parts.count_rows()
        metadata = parts.schema.pandas_metadata
    names = parts.schema.names

    def batches(most_rows: int) -> Iterator[pa.RecordBatch]:
        # Each file is opened here, since Arrow's own scanner would read on through a whole file
        # while we work on one batch.
        for part in parts.get_fragments():
            folder_values = dataset.get_partition_keys(part.partition_expression)
            with _open(part.path) as parquet:
                for batch in parquet.iter_batches(most_rows):
                    yield _in_schema(batch, parts.schema, folder_values)

    index_name = _stored_index(metadata, names)

    def read_index() -> pa.Array:
        return parts.to_table([index_name]).column(0).combine_chunks()

    index = read_index if index_name else None
    return TypedRows(source, names, row_count, batches, index, metadata, _UNREADABLE)


def _open(file: str | IO[bytes]) -> pq.ParquetFile:
    """Open a file to be read through a small buffer.

    By default, Arrow would read each group of rows whole, and that may be the whole file.
    """
    return pq.ParquetFile(file, buffer_size=_BUFFER_BYTES, pre_buffer=False)


def _in_schema(
    batch: pa.RecordBatch, schema: pa.Schema, folder_values: dict[str, Any]
) -> pa.RecordBatch:
    """A batch of one file, with the columns of the whole folder.

    `folder_values` fills the columns that come from the file's path, as `year` from `year=2024`.
    Any other column that the file lacks is null.
    """
    columns = []
    for field in schema:
        if field.name in folder_values or field.name not in batch.schema.names:
            value = pa.scalar(folder_values.get(field.name), field.type)
            columns.append(pa.repeat(value, len(batch)))
        else:
            columns.append(batch.column(field.name).cast(field.type))
    return pa.RecordBatch.from_arrays(columns, schema=schema)


def _range_array(numbers: range) -> pa.Array:
    return number_array(np.arange(numbers.start, numbers.stop, numbers.step))


def _unpacked_size(about: pq.FileMetaData) -> int:
    """The bytes of a file once it is unpacked, and at least one for each cell."""
    size = sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups))
    return int(max(size, about.num_rows * about.num_columns))


def _range_index(metadata: Any, names: list[str], row_count: int) -> tuple[str, range | None]:
    """The name and numbers of a pandas index that is a range, other than the default one.

    With no such index, the name is empty and the numbers are None.
    """
    for index in (metadata or {}).get("index_columns", ()):
        if isinstance(index, dict) and index.get("kind") == "range":
            numbers = range(index["start"], index["stop"], index["step"])
            name = UNNAMED_INDEX if index["name"] is None else str(index["name"])
            is_default = index["name"] is None and numbers == range(row_count)
            if len(numbers) == row_count and not is_default and name not in names:
                return name, numbers
    return "", None


def _with_index_column(metadata: dict[str, Any], name: str) -> dict[str, Any]:
    """pandas' metadata, changed to say that a column of this name holds the index."""
    column = {
        "name": None if name == UNNAMED_INDEX else name,
        "field_name": name,
        "pandas_type": "int64",
        "numpy_type": "int64",
        "metadata": None,
    }
    return metadata | {"index_columns": [name], "columns": [*metadata.get("columns", ()), column]}


def _stored_index(metadata: Any, names: list[str]) -> str | None:
    """The column that is the pandas index, if that has one level."""
    levels = (metadata or {}).get("index_columns", ())
    return levels[0] if len(levels) == 1 and levels[0] in names else None


def write_parquet(out: BinaryIO, names: list[str], chunks: Iterator[Sequence[Any]]) -> None:
    """Write a table that comes in chunks, each a list of columns. The first one sets the types."""

    def batch(columns: Sequence[Any]) -> pa.RecordBatch:
        return pa.RecordBatch.from_arrays(list(map(_as_array, columns)), names)

    first: Sequence[Any] = next(chunks, [[]] * len(names))  # With no chunk, the columns are empty.
    batches = map(batch, chain([first], chunks))
    first_batch = next(batches)
    schema = first_batch.schema.with_metadata(_kept_metadata(names, first))
    with pq.ParquetWriter(out, schema) as writer:
        for rows in chain([first_batch], batches):
            writer.write_batch(rows)


def _kept_metadata(names: list[str], columns: Sequence[Any]) -> dict[str, str]:
    """pandas' metadata for the columns that are copied from an input under their own names.

    With it, pandas reads those columns back with the types and the index that they had.
    """
    kept = {
        name: column.pandas_metadata
        for name, column in zip(names, columns, strict=True)
        if isinstance(column, ArrowColumn) and column.pandas_metadata and column.name == name
    }
    if not kept:
        return {}
    # Each column carries the metadata of its whole input. Take the first, and cut it down.
    metadata = dict(next(iter(kept.values())))
    levels = metadata.get("index_columns", ())
    described = metadata.get("columns", ())
    metadata["index_columns"] = [name for name in levels if isinstance(name, str) and name in kept]
    metadata["columns"] = [column for column in described if column.get("field_name") in kept]
    # This gives the type of the columns' names. It is cleared, since the names that we add are text
    # even where the input's were numbers.
    metadata["column_indexes"] = []
    return {"pandas": json.dumps(metadata)}


def _as_array(column: Any) -> pa.Array:
    if isinstance(column, ArrowColumn):
        return column.values
    return number_array(column) if isinstance(column, np.ndarray) else text_array(column)
