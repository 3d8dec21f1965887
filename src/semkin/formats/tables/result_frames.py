"""Tables of results and labelled matrices, as data frames of pandas or polars.

Columns go through Arrow, whose strings both libraries take without a Python object for each cell.
`library` is the module `pandas` or `polars`. A `Picked` column is held as some values and, for each
row, the position of its value, or -1 for an empty cell.
"""

from typing import Any

import numpy as np
import pyarrow as pa

from semkin.engine.arrays import Array
from semkin.engine.threads import slices
from semkin.formats.tables.arrow import TEXT, text_array
from semkin.formats.tables.results import Cells, DataFrame, Picked, ResultTable, plain_cells
from semkin.formats.tables.writers import distinct_names

_CELLS_IN_CACHE = 1 << 18


def table_frame(library: Any, table: ResultTable) -> DataFrame:
    if library.__name__ == "polars":
        columns = {name: _for_polars(library, cells) for name, cells in table.columns.items()}
        return library.DataFrame(columns, nan_to_null=True)
    columns = {name: _for_pandas(library, cells) for name, cells in table.columns.items()}
    return library.DataFrame(columns, index=table.index, copy=False)


def matrix_frame(library: Any, scores: Array, rows: Cells, cols: Cells) -> DataFrame:
    """A frame of scores with labelled rows and columns. Only polars may need to copy them."""
    if library.__name__ == "pandas":
        index, columns = (library.Index(_for_pandas(library, side)) for side in (rows, cols))
        return library.DataFrame(scores, index, columns, copy=False)
    # polars has no index, so the rows' labels lead, with no heading, as in the command's table.
    names = distinct_names(["", *map(str, plain_cells(cols))])
    height = len(scores)
    # Slices of one array cost far less than an array for each column.
    cells = _with_nulls(scores.ravel("F"))
    columns = [cells.slice(column * height, height) for column in range(len(names) - 1)]
    return library.DataFrame(pa.record_batch([_arrow(plain_cells(rows)), *columns], names))


def _with_nulls(scores: Array) -> pa.Array:
    """The scores in Arrow, uncopied, with null for NaN, which polars would rank above all."""
    valid = np.empty((len(scores) + 7) // 8, np.uint8)  # A bit for each score
    for part in slices(len(scores), _CELLS_IN_CACHE):
        is_number = scores[part] == scores[part]  # Only NaN differs from itself.
        valid[part.start // 8 : (part.stop + 7) // 8] = np.packbits(is_number, bitorder="little")
    buffers = [pa.py_buffer(valid), pa.py_buffer(scores)]
    return pa.Array.from_buffers(pa.from_numpy_dtype(scores.dtype), len(scores), buffers)


def _for_polars(polars: Any, cells: Cells) -> Any:
    if isinstance(cells, np.ndarray | polars.Series):
        return cells
    if not isinstance(cells, Picked):
        return polars.Series(_arrow(cells))
    values, places = _values_and_places(cells)
    # Gathered here, equal strings share their bytes.
    return polars.Series(values).gather(polars.Series(places))


def _for_pandas(pandas: Any, cells: Cells) -> Any:
    if isinstance(cells, np.ndarray):
        return cells
    if isinstance(cells, pandas.Series):
        return cells.array.copy()
    if isinstance(cells, Picked):
        values, places = _values_and_places(cells)
        column = values.take(places)
    else:
        column = _arrow(cells)
    # From pandas 3, its strings are Arrow's, which `to_pandas` would first make objects of.
    text_type = pandas.Index([""]).dtype
    if column.type == TEXT and hasattr(text_type, "__from_arrow__"):
        return text_type.__from_arrow__(column)
    # With a gap among them, whole ids would become floats.
    types = {pa.int64(): pandas.Int64Dtype()} if column.null_count else {}
    # Copied, since numbers that stay in Arrow's memory cannot be written to.
    return column.to_pandas(types_mapper=types.get).array.copy()


def _values_and_places(cells: Picked) -> tuple[pa.Array, pa.Array]:
    """The values of a column, and each row's place among them, which is null for an empty cell."""
    # With more values than rows, convert only the values that are used.
    if len(cells) < len(cells.values):
        values, places = cells.distinct()
    else:
        values = list(cells.values)
        places = cells.positions
    # Where no row has a value, the column still takes their type, so that it can be joined on.
    return _arrow(values or cells.values[:1]), pa.array(places, mask=places < 0)


def _arrow(values: Any) -> pa.Array:
    """The values in Arrow: in their own type if they share a simple one, or else as texts."""
    values = values.tolist() if hasattr(values, "tolist") else list(values)
    try:
        array = pa.array(values, from_pandas=True)
    except (pa.ArrowException, OverflowError, TypeError, UnicodeError):  # Values of several types
        array = None
    if array is None or pa.types.is_nested(array.type):
        return text_array(["" if value is None else str(value) for value in values])
    is_text = pa.types.is_string(array.type) or pa.types.is_null(array.type)
    return array.cast(TEXT) if is_text else array
