"""Tables whose columns have types, as Parquet files and data frames do, read as cells of text."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any
from unicodedata import normalize

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from semkin.formats.files import reporting
from semkin.formats.tables.arrow import TEXT, ArrowColumn, number_array, text_array
from semkin.formats.tables.delimited import SAMPLE_ROWS, Record, Rows

UNNAMED_INDEX = "__index_level_0__"
"""What Arrow calls the column of a pandas index that has no name."""

_BATCH_ROWS = 1 << 17
_LARGEST_EXACT_FLOAT = 2.0**53


@dataclass(frozen=True)
class TypedRows:
    """Rows that come in Arrow's batches. The names count as line 0, and the rows from 1."""

    source: str
    names: list[str]
    row_count: int
    batches: Callable[[int], Iterable[pa.RecordBatch]]
    """The rows, at most so many at a time."""
    index: Callable[[], pa.Array] | None = None
    """The pandas index, if there is one of a single level."""
    pandas_metadata: dict[str, Any] | None = None
    problem: str = "cannot be read"
    """What a message says if Arrow fails."""

    def last_line(self) -> int:
        return self.row_count

    def sample(self) -> list[Record]:
        records = [self.names]
        for rows in self._rows(SAMPLE_ROWS):
            records += map(list, zip(*rows.columns, strict=True))
            if len(records) > SAMPLE_ROWS:
                break
        return list(enumerate(records))

    def chunks(self, first_line: int, width: int, arrow: bool, size: int | None) -> Iterator[Rows]:
        """All rows, about `size` characters at a time. With `arrow`, the columns stay in Arrow.

        `first_line` and `width` matter only to the readers of other kinds of table.
        """
        for rows in self._rows(self._rows_in(size) if size else _BATCH_ROWS):
            yield rows if arrow else rows.stripped()

    def _rows_in(self, size: int) -> int:
        """How many rows make about `size` characters, to judge by the first ones."""
        first_rows = self.sample()[1:]
        characters = sum(len(cell) + 1 for _, cells in first_rows for cell in cells)
        return min(size * len(first_rows) // characters + 1, _BATCH_ROWS)

    def index_cells(self) -> list[str] | None:
        with reporting(self.source, self.problem):
            return None if self.index is None else list(ArrowColumn(as_texts(self.index())))

    def _rows(self, most_rows: int) -> Iterator[Rows]:
        line = 1
        with reporting(self.source, self.problem):
            for batch in filter(len, self.batches(most_rows)):
                columns = [
                    ArrowColumn(as_texts(values), values, name, self.pandas_metadata)
                    for name, values in zip(self.names, batch.columns, strict=True)
                ]
                yield Rows(columns, range(line, line + len(batch)))
                line += len(batch)


def as_texts(values: pa.Array) -> pa.Array:
    """Values as a CSV file's cells are read: stripped, in NFC, and empty for null or NaN."""
    try:
        if pa.types.is_dictionary(values.type):
            values = values.dictionary_decode()
        texts = _float_texts(values) if pa.types.is_floating(values.type) else values.cast(TEXT)
        texts = pc.coalesce(texts, text_array([""])[0])
    except pa.ArrowException:  # Lists, structs and bytes have no cast to text.
        texts = text_array(list(map(as_text, values.to_pylist())))
    if not pc.all(pc.string_is_ascii(texts)).as_py():
        texts = text_array([normalize("NFC", text) for text in texts.to_pylist()])
    return pc.utf8_trim_whitespace(texts)


def _float_texts(values: pa.Array) -> pa.Array:
    """Floats as texts, with `7` for 7.0, since pandas makes floats of ids once one is missing."""
    doubles = values.cast(pa.float64())
    largest, null = number_array(np.array([_LARGEST_EXACT_FLOAT, np.nan]))  # NaN becomes null.
    is_whole = pc.and_(pc.equal(pc.trunc(doubles), doubles), pc.less(pc.abs(doubles), largest))
    whole = pc.if_else(is_whole, doubles, null).cast(pa.int64()).cast(TEXT)
    others = pc.if_else(pc.is_nan(doubles), text_array([""])[0], values.cast(TEXT))
    return pc.coalesce(whole, others)


def as_text(value: object) -> str:
    if isinstance(value, list | tuple | np.ndarray):
        return "; ".join(map(as_text, value))
    if isinstance(value, set | frozenset):
        return "; ".join(sorted(map(as_text, value)))
    if isinstance(value, float) and value.is_integer() and abs(value) < _LARGEST_EXACT_FLOAT:
        return str(int(value))
    return "" if value is None else str(value)
