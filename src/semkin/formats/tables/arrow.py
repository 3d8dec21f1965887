"""Reading and writing whole columns with Apache Arrow, with no Python object for each cell.

This serves Parquet, and text files too long to handle cell by cell. Arrays are made from buffers,
since `pa.array` and `pa.scalar` import pandas where it is installed.
"""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pyarrow import csv

from semkin.engine.arrays import starts_of
from semkin.engine.storage.strings import Strings
from semkin.formats.tables.cells import number_cells

TEXT = pa.large_string()
_NON_ASCII_SPACE = re.compile(r"[^\S\x00-\x7f]")


class ArrowColumn(Strings):
    """A column of texts that is both an Arrow array, for writers, and `Strings`, for the verbs."""

    def __init__(
        self,
        texts: pa.Array,
        values: pa.Array | None = None,
        name: str = "",
        pandas_metadata: dict[str, Any] | None = None,
    ) -> None:
        # `Strings` wants a NUL after each text.
        terminated = side_by_side([texts], "", "\0")
        super().__init__({"text": np.asarray(_data(terminated)), "starts": _offsets(terminated)})
        self.texts = texts
        self.values = texts if values is None else values
        """The cells in the type that their file gave them."""
        self.name = name
        self.pandas_metadata = pandas_metadata
        """What pandas wrote about the table from which the column comes."""

    def take(self, positions: NDArray[Any]) -> list[str]:
        return list(ArrowColumn(self.texts.take(number_array(positions))))

    def subset(self, positions: NDArray[Any]) -> "ArrowColumn":
        """As `take`, but the cells keep their type. At -1, a cell is null."""
        rows = number_array(positions, is_null=positions < 0)
        texts = pc.coalesce(self.texts.take(rows), text_array([""])[0])
        return ArrowColumn(texts, self.values.take(rows), self.name, self.pandas_metadata)


def joined_column(parts: Sequence[ArrowColumn]) -> ArrowColumn:
    texts = pa.concat_arrays([part.texts for part in parts])
    values = pa.concat_arrays([part.values for part in parts])
    return ArrowColumn(texts, values, parts[0].name, parts[0].pandas_metadata)


def text_array(texts: Sequence[str]) -> pa.Array:
    if isinstance(texts, ArrowColumn):
        return texts.texts
    encoded = [text.encode(errors="backslashreplace") for text in texts]
    offsets = starts_of(np.fromiter(map(len, encoded), np.int64, len(encoded)))
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(TEXT, len(encoded), buffers)


def number_array(values: NDArray[Any], is_null: NDArray[Any] | None = None) -> pa.Array:
    """The numbers in Arrow. Those that `is_null` marks become null, and by default NaN does."""
    is_null = np.isnan(values) if is_null is None else is_null
    valid = pa.py_buffer(np.packbits(~is_null, bitorder="little"))
    buffers = [valid, pa.py_buffer(np.ascontiguousarray(values))]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)


def number_texts(values: NDArray[Any], form: str) -> pa.Array:
    """As `number_cells`, with each distinct value formatted once."""
    # The bits are compared as integers, so that NaN equals itself.
    encoded = number_array(values.view(f"u{values.itemsize}")).dictionary_encode()
    distinct = np.from_dlpack(encoded.dictionary).view(values.dtype)
    # Arrow is quicker, but spells whole, tiny and half-precision numbers in another way.
    is_mid_sized = (np.abs(distinct) > 0.001) & (np.abs(distinct) < 1000)
    is_whole = np.trunc(distinct) == distinct
    unusual = ~is_mid_sized | is_whole | (values.dtype == np.float16)
    texts = pc.replace_with_mask(
        number_array(distinct).cast(TEXT),
        number_array(unusual.view(np.uint8)).cast(pa.bool_()),
        text_array(number_cells(distinct[unusual], form)),
    )
    return texts.take(encoded.indices)


def side_by_side(columns: Sequence[pa.Array], separator: str, end: str) -> pa.Array:
    """One text for each row: its cells with `separator` between them, and then `end`."""
    between, after, empty = text_array([separator, end, ""])
    last = pc.binary_join_element_wise(columns[-1], empty, after)
    return pc.binary_join_element_wise(*columns[:-1], last, between) if columns[:-1] else last


def csv_lines(columns: Sequence[pa.Array], separator: str) -> memoryview:
    return _data(side_by_side(columns, separator, "\n"))


def joined_rows(cells: pa.Array, width: int, separator: str) -> list[memoryview]:
    """Each run of `width` cells as one text."""
    rows = pa.LargeListArray.from_arrays(number_array(np.arange(0, len(cells) + 1, width)), cells)
    return [memoryview(row.as_buffer()) for row in pc.binary_join(rows, text_array([separator])[0])]


def json_values(column: Sequence[str]) -> list[str] | None:
    """The cells as JSON, if their file had them as numbers or truth values."""
    kind = column.values.type if isinstance(column, ArrowColumn) else TEXT
    if not (pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_boolean(kind)):
        return None
    return ["null" if cell in ("", "nan", "inf", "-inf") else cell for cell in column]


def csv_columns(block: str, separator: str, width: int, padding: str) -> list[ArrowColumn] | None:
    """The columns of some lines of CSV, with the characters in `padding` stripped from each cell.

    None unless each line is a full row that needs no unquoting or skipping.
    """
    if '"' in block or "\0" in block or separator in " \n" or not separator.isascii():
        return None
    if not block.isascii() and (block[0] == "\ufeff" or _NON_ASCII_SPACE.search(block)):
        return None
    names = list(map(str, range(width)))
    data = pa.py_buffer(block.encode())
    try:
        table = csv.read_csv(
            data,
            csv.ReadOptions(column_names=names, block_size=data.size + 1, use_threads=False),
            csv.ParseOptions(delimiter=separator, quote_char=False, ignore_empty_lines=False),
            csv.ConvertOptions(column_types=dict.fromkeys(names, TEXT), check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    arrays = [column.chunk(0) for column in table.combine_chunks().columns]
    if padding:
        arrays = [pc.ascii_trim(array, padding) for array in arrays]
    row_lengths = sum(np.diff(_offsets(array)) for array in arrays)
    if not np.all(row_lengths):
        return None
    return list(map(ArrowColumn, arrays))


def _offsets(texts: pa.Array) -> NDArray[np.int64]:
    """Where each text starts in `_data`, and last where all end."""
    return np.frombuffer(texts.buffers()[1], np.int64, len(texts) + 1)


def _data(texts: pa.Array) -> memoryview:
    """The bytes of all the texts, end to end."""
    return memoryview(texts.buffers()[2]).cast("B")[: _offsets(texts)[-1]]
