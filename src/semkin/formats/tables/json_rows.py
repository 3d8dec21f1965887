"""A table in JSON, whose rows are objects, arrays or strings: one on each line, or all in an array.

Any row may bring a new field, so a first pass finds the fields, and later ones make the cells.
"""

import json
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any
from unicodedata import normalize

from semkin.errors import FileError, LimitError
from semkin.formats.json_files import is_one_array, json_values, values_of_lines
from semkin.formats.tables.delimited import BLOCK_CHARACTERS, Record, Rows, sample_of
from semkin.formats.text_blocks import TextBlocks
from semkin.formats.text_encoding import whole_lines

# Rows with different keys make a mostly empty table. It is refused if it passes both limits: one on
# all its cells, and one on its cells for each value that the file has.
_CELLS_ALWAYS_ALLOWED = 1_000_000
_MOST_CELLS_FOR_A_VALUE = 30

_NumberedValues = Iterable[tuple[int, Any]]


class JsonRows:
    """The rows of a JSON table. The names of any `fields` count as line 0."""

    def __init__(self, text: TextBlocks, source: str) -> None:
        self.source = source
        self._batches = _batches_of(text, source)
        self._last_line = 0
        fields: dict[str, Any] = {}
        row_count = object_count = value_count = 0
        for line, value in self._values():
            self._last_line = line
            row_count += 1
            if isinstance(value, dict):
                object_count += 1
                value_count += len(value)
                fields.update(value)
        if 0 < object_count < row_count:
            raise FileError.at(source, "needs an object for every row, or for none")
        _check_filled(source, object_count, len(fields), value_count)
        self.fields = list(fields)

    def last_line(self) -> int:
        return self._last_line

    def sample(self) -> list[Record]:
        header = [(0, self.fields)] if self.fields else []
        rows = self._records(self._values(), first_line=1)
        return sample_of(chain(header, rows))

    def chunks(self, first_line: int, width: int, arrow: bool, size: int | None) -> Iterator[Rows]:
        """The rows from `first_line` on, about `size` characters at a time, and never in Arrow."""
        for values in self._batches(size or BLOCK_CHARACTERS):
            yield Rows.of(self._records(values, first_line), width, self.source)

    def _values(self) -> _NumberedValues:
        return chain.from_iterable(self._batches(BLOCK_CHARACTERS))

    def _records(self, values: _NumberedValues, first_line: int) -> Iterator[Record]:
        for line, value in values:
            if line < first_line:
                continue
            if isinstance(value, dict):
                members: Iterable[Any] = map(value.get, self.fields)
            else:
                members = value if isinstance(value, list) else [value]
            yield line, list(map(json_cell, members))


def _batches_of(text: TextBlocks, source: str) -> Callable[[int], Iterable[_NumberedValues]]:
    """A function that gives the rows in batches of about so many characters.

    One array has to be parsed whole, and is one batch.
    """
    if is_one_array(text.head()):
        values = json_values(text.whole(), source)
        return lambda size: [values.items()]

    def batches(size: int) -> Iterator[_NumberedValues]:
        first_line = 1
        for block in whole_lines(text.blocks(), size):
            yield values_of_lines(block, source, first_line)
            first_line += block.count("\n")

    return batches


def check_shared_fields(source: str, records: list[dict[str, Any]], field_count: int) -> None:
    """Refuse records that share so few fields that their table would be huge and nearly empty."""
    _check_filled(source, len(records), field_count, sum(map(len, records)))


def _check_filled(source: str, record_count: int, field_count: int, value_count: int) -> None:
    most_cells = max(_CELLS_ALWAYS_ALLOWED, _MOST_CELLS_FOR_A_VALUE * value_count)
    if field_count * record_count > most_cells:
        raise LimitError(
            f"{source}: its {record_count:,} records have {field_count:,} different keys, so they "
            "make no table; give each record the same keys"
        )


def json_cell(value: Any) -> str:
    """A value as a table's cell: null is empty, and `["a", "b"]` is `a; b`."""
    if isinstance(value, str) or value is None:
        cell = value or ""
    elif isinstance(value, list) and all(isinstance(member, str) for member in value):
        cell = "; ".join(value)
    else:
        cell = json.dumps(value, ensure_ascii=False)
    return normalize("NFC", cell)  # An escape may spell an accent apart from its letter.
