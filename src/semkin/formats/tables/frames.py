"""Data frames of pandas and polars, as the rows of a table."""

from typing import Any

import pyarrow as pa

from semkin.errors import InputError
from semkin.formats.files import FRAME_NAME, reporting
from semkin.formats.tables.arrow import text_array
from semkin.formats.tables.typed_rows import UNNAMED_INDEX, TypedRows, as_text


def frame_rows(frame: Any) -> TypedRows:
    if hasattr(frame, "iloc"):
        return _pandas_rows(frame)
    if not hasattr(frame, "__arrow_c_stream__"):
        raise InputError(f"a {type(frame).__name__} cannot be read; collect it into a data frame")
    with reporting(FRAME_NAME):
        table = pa.table(frame)
    return TypedRows(FRAME_NAME, table.column_names, len(table), table.to_batches)


def _pandas_rows(frame: Any) -> TypedRows:
    """An index is a column too, unless it has no name and only numbers the rows."""
    names = [str(name).strip() for name in frame.columns]
    arrays = [_array(frame.iloc[:, position]) for position in range(len(names))]
    index = frame.index
    for level, name in enumerate(index.names):
        labels = index.get_level_values(level)
        only_numbers_rows = name is None and labels.dtype.kind in "iu"
        if name not in frame.columns and not only_numbers_rows:
            names.append(UNNAMED_INDEX if name is None else str(name))
            arrays.append(_array(labels))
    table = pa.Table.from_arrays(arrays, names)
    read_index = (lambda: _array(index)) if index.nlevels == 1 else None
    return TypedRows(FRAME_NAME, names, len(frame), table.to_batches, read_index)


def _array(column: Any) -> pa.Array:
    """A column or an index of pandas in Arrow: in its own type, or else as texts."""
    try:
        array = pa.array(column, from_pandas=True)
    except (pa.ArrowException, OverflowError, TypeError, UnicodeError):  # Cells of several types
        cells = zip(column, column.isna(), strict=True)
        return text_array(["" if is_missing else as_text(cell) for cell, is_missing in cells])
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array
