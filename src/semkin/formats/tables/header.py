"""Telling where a table's title ends, and whether its first row names the columns.

Only a sample of the first rows is looked at. A row is the header if it holds column names that the
caller knows. Failing that, it is one if it has text above numbers, or unknown words above items.

The *title* is whatever stands above the table, such as a caption or comments. An *item* is a cell
that the caller's `is_data` accepts. A `Record` is a row's line number and its cells, and the *body*
is the rows below the one in question.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest

from semkin.formats.tables.delimited import Record
from semkin.formats.tables.numerals import is_missing, is_number

MAX_TITLE_ROWS = 50
_EVIDENCE_ROWS = 30
"""How many cells of a column are looked at to tell what it holds."""
_LONGEST_NAME = 100
"""A cell of this many characters is not tried as a column name."""


def name_key(name: str) -> str:
    """The form in which headings are compared: `word1` for `Word 1`, `word_1` and `#WORD1`."""
    return "".join(filter(str.isalnum, name.casefold())) or name


def mostly(test: Callable[[str], bool], cells: Iterable[str]) -> bool:
    """Whether at least half of the first cells that are filled pass the test."""
    passed = [test(cell) for cell in islice(filter(None, cells), _EVIDENCE_ROWS)]
    return bool(passed) and 2 * sum(passed) >= len(passed)


@dataclass(frozen=True)
class Layout:
    top: int
    """The position of the first row under the title."""
    header: bool
    """Whether that row names the columns."""
    doubtful: bool = False
    """The top row is read as data although it holds a known column name."""


@dataclass(frozen=True)
class HeaderHints:
    """What a caller knows of its table, from which `layout` works out where the data starts."""

    keys: Collection[str]
    """The known names of columns, as `name_key` gives them."""
    is_data: Callable[[str], bool] | None
    """Whether a cell is an *item*, such as a word that the taxonomy has."""
    header: bool | None
    """Whether there is a header, if the user said so."""
    min_columns: int
    """How many columns the caller needs."""

    def layout(self, sample: Sequence[Record]) -> Layout:
        """Where the table starts, and if it has a header: by known names, or else by its cells."""
        rows = [cells for _, cells in sample]
        if self.header is not False and (named := self.named_row(sample)) is not None:
            return Layout(named, True)
        top = self._under_title(rows)
        if self.header is not None or not rows:
            return Layout(top, bool(self.header and rows))
        header = self._looks_like_names(rows[top], rows[top + 1 :])
        return Layout(top, header, not header and self._known(rows[top]) > 0)

    def named_row(self, sample: Sequence[Record]) -> int | None:
        """The position of the row that the known names mark as the header, or None.

        Two known names mark a row, unless the next has more or the row looks like data. One known
        name does so only above all data, in a row that is over half full and has no number.
        """
        rows = [cells for _, cells in sample]
        lines = [line for line, _ in sample]
        is_below_data = False
        for position, cells in enumerate(rows[:MAX_TITLE_ROWS]):
            known = self._known(cells)
            if known >= 2:
                # Below data, a row of items is more data, unless a blank line comes before it. The
                # rows above may then be details of the export, such as "Source, Lab".
                stands_apart = position > 0 and lines[position] > lines[position - 1] + 1
                is_more_data = is_below_data and not stands_apart and all(map(self._is_item, cells))
                if not is_more_data and self._is_header_by_names(cells, rows[position + 1 :]):
                    return position
            elif known == 1 and not is_below_data and self._is_header_by_one_name(position, rows):
                return position
            is_below_data = is_below_data or self._may_be_data(cells, rows)
        return None

    def _is_header_by_names(self, cells: list[str], body: list[list[str]]) -> bool:
        """Whether a row with several known names is the header of the rows in `body`."""
        next_has_more = bool(body) and self._known(body[0]) > self._known(cells)
        return not next_has_more and not self._values_like(cells, body)

    def _is_header_by_one_name(self, position: int, rows: list[list[str]]) -> bool:
        """Whether the row at this position, which has one known name, is the header."""
        cells, *body = rows[position:]
        is_half_full = not body or 2 * _filled(cells) > _filled(body[0])
        if not is_half_full or any(map(is_number, cells)):
            return False
        if any(self._known(row) > 1 for row in rows[position:MAX_TITLE_ROWS]):
            return False
        # An item beside the name marks a row of data, unless the user said that there is a header
        # or the caller needs only one column.
        return bool(self.header) or self.min_columns == 1 or not self._blends_in(cells, body)

    def _known(self, cells: list[str]) -> int:
        """How many different known column names the row holds."""
        return len(
            {name_key(cell) for cell in cells if len(cell) < _LONGEST_NAME}.intersection(self.keys)
        )

    def _is_item(self, cell: str) -> bool:
        return self.is_data is not None and self.is_data(cell)

    def _blends_in(self, cells: list[str], body: list[list[str]]) -> bool:
        """Whether a cell beside the known name is an item above items, as in `target,car`."""
        # With no body, each cell stands in for its own column.
        columns = zip_longest(*(body[:_EVIDENCE_ROWS] or [cells]), fillvalue="")
        return any(
            name_key(cell) not in self.keys and self._is_item(cell) and mostly(self._is_item, below)
            for cell, below in zip(cells, columns, strict=False)
            if cell
        )

    def _values_like(self, cells: list[str], body: list[list[str]]) -> bool:
        """Whether a row is data after all, as `cue,target,3.5` is.

        It is if its known names are items too, and all its other cells are numbers.
        """
        others = [cell for cell in cells if cell and name_key(cell) not in self.keys]
        if not (body and others and all(map(is_number, others))):
            return False
        return all(self._is_item(cell) for cell in cells if cell and cell not in others)

    def _may_be_data(self, cells: list[str], rows: list[list[str]]) -> bool:
        """Whether a row is no comment, is as full as most `rows`, and holds an item."""
        first = cells[0]
        is_comment = first.startswith("# ") or (first.startswith("#") and not self._is_item(first))
        if is_comment or _filled(cells) < _usual_filled(rows):
            return False
        return self.is_data is None or any(map(self._is_item, filter(None, cells)))

    def _under_title(self, rows: list[list[str]]) -> int:
        """The position of the first row that holds an item, or that is neither a comment nor a
        lone cell above wider rows. It is 0 if there is none."""
        usual = _usual_filled(rows)
        for position, cells in enumerate(rows[:MAX_TITLE_ROWS]):
            filled = [cell for cell in cells if cell]
            # Two cells of which the first is empty are data with a gap, and no title.
            is_half_a_pair = len(cells) == 2 and cells[0] == ""
            is_lone_cell = len(filled) == 1 and usual > 1 and not is_half_a_pair
            # Without `is_data`, a comment cannot be told from data that starts with `# `.
            is_comment = cells[0].startswith("# ") and self.is_data is not None
            if not (is_lone_cell or is_comment) or any(map(self._is_item, filled)):
                return position
        return 0

    def _looks_like_names(self, first: list[str], body: list[list[str]]) -> bool:
        """Whether the first row has text above numbers, or only unknown words above items."""
        tops_are_items = []
        columns = zip_longest(*body[:_EVIDENCE_ROWS], fillvalue="")
        for cell, column in zip(first, columns, strict=False):
            if mostly(is_number, (below for below in column if not is_missing(below))):
                if not is_number(cell) and not is_missing(cell):
                    return True
            elif cell and mostly(self._is_item, column):
                tops_are_items.append(self._is_item(cell))
        # It takes two unknown words. One is as likely a misspelt item, so its row stays data.
        return len(tops_are_items) >= 2 and not any(tops_are_items)


def _filled(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _usual_filled(rows: list[list[str]]) -> int:
    """The median number of filled cells in a row."""
    counts = sorted(map(_filled, rows))
    return counts[len(counts) // 2] if counts else 0
