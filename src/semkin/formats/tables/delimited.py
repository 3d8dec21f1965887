"""CSV, TSV and plain lists: finding the separator, and cutting the text into rows and cells.

The text is read a block at a time. A block in which every line is one full row is cut at once, by
Arrow or by `str.split`. Any other goes row by row through the `csv` module.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, compress, islice

from semkin.engine.storage.strings import Strings
from semkin.errors import FileError
from semkin.formats.text_blocks import TextBlocks

Record = tuple[int, list[str]]
"""A row's line number and its cells."""

PLAIN_LIST = "\n"
"""The separator of a file that holds one item a line."""

SEPARATORS = "\t;,|"
SAMPLE_ROWS = 200
"""How many of the first rows are looked at to tell the separator, the header and the columns."""
# Smaller blocks stay in the processor's cache; larger ones spread a verb's fixed costs.
BLOCK_CHARACTERS = 1 << 20
_ARROW_BLOCK_FACTOR = 16  # Arrow makes no object for a cell, so its blocks can be larger.
_ARROW_FROM_BLOCKS = 2  # Less is read in less time than Arrow takes to import.

_GAPS = " \t\v\f\x1c\x1d\x1e\x1f"  # What str.strip removes from a line of ASCII.
_NO_DELIMITER = "\uffff"  # For a plain list. Texts lack it, so csv only takes the quotes off.
_ROW_END = "\x01"  # A cell that `_regular` puts after each row.
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*(?:\n|\Z)', re.IGNORECASE)

# A cell may hold a whole document, which the default limit of `csv` would refuse.
csv.field_size_limit(max(csv.field_size_limit(), 2**31 - 1))


@dataclass(frozen=True)
class Rows:
    """Some rows of a table, held by column."""

    columns: Sequence[Sequence[str]]
    lines: Sequence[int]

    @classmethod
    def of(cls, records: Iterator[Record], width: int, source: str) -> "Rows":
        """Records as columns. A short row is padded.

        A row with text past the last column is refused, since its cells may be in wrong columns.
        """
        lines: list[int] = []
        flat: list[str] = []
        for line, cells in records:
            if len(cells) != width:
                if any(map(str.strip, cells[width:])):
                    problem = (
                        f"{len(cells)} cells where the table has {width}; "
                        "a cell that holds the separator needs quotes around it"
                    )
                    raise FileError.at(source, problem, line)
                cells = cells[:width] + [""] * (width - len(cells))
            lines.append(line)
            flat += cells
        return cls([flat[index::width] for index in range(width)], lines).stripped()

    def stripped(self) -> "Rows":
        return Rows([list(map(str.strip, column)) for column in self.columns], self.lines)

    def without_empty(self) -> "Rows":
        # No row is empty if Arrow cut the block, which gives `Strings`, or if one column is full.
        if isinstance(self.columns[0], Strings) or any(map(all, self.columns)):
            return self
        return self.where(list(map(any, zip(*self.columns, strict=True))))

    def where(self, kept: list[bool]) -> "Rows":
        columns = [list(compress(column, kept)) for column in self.columns]
        return Rows(columns, list(compress(self.lines, kept)))


@dataclass(frozen=True)
class Delimited:
    """A text, and how its cells are marked."""

    source: str
    text: TextBlocks
    separator: str
    quoting: bool = True
    top_line: int = 1
    """The first line that is part of the table."""

    @property
    def _delimiter(self) -> str:
        return _NO_DELIMITER if self.separator == PLAIN_LIST else self.separator

    def last_line(self) -> int:
        return self.text.line_count

    def sample(self) -> list[Record]:
        """The first rows that are not empty."""
        return sample_of(self._records(_Cursor(self.text, self.top_line), self.last_line()))

    def chunks(self, first_line: int, width: int, arrow: bool, size: int | None) -> Iterator[Rows]:
        """The rows of `width` cells from `first_line` on, in blocks of about `size` characters.

        Each block is cut in the quickest way that works: by Arrow if `arrow` allows it, by
        `_regular`, or row by row. With no `size`, a block is larger if Arrow cut the one before.
        """
        arrow = arrow and self.text.length > _ARROW_FROM_BLOCKS * BLOCK_CHARACTERS
        cursor = _Cursor(self.text, first_line)
        usual_size = BLOCK_CHARACTERS
        while block := cursor.peek(size or usual_size):
            rows = self._by_arrow(block, cursor.line, width) if arrow else None
            usual_size = BLOCK_CHARACTERS * (_ARROW_BLOCK_FACTOR if rows else 1)
            rows = rows or self._regular(block, cursor.line, width)
            if rows:
                cursor.skip(block, len(rows.lines))
            else:
                last_line = cursor.line + block.count("\n") - 1
                rows = Rows.of(self._records(cursor, last_line), width, self.source)
            yield rows

    def _by_arrow(self, block: str, line: int, width: int) -> Rows | None:
        """The rows of a block that starts at `line`, or None if Arrow cannot cut it."""
        from semkin.formats.tables.arrow import csv_columns

        columns = csv_columns(block, self.separator, width, self._padding(block))
        return Rows(columns, range(line, line + len(columns[0]))) if columns else None

    def _regular(self, block: str, line: int, width: int) -> Rows | None:
        """The rows of a block in which each line is one full row, with no loop in Python.

        Any other block gives None.
        """
        separator = self._delimiter
        count = block.count("\n")
        step = width + 1
        # `csv` takes several spaces as one separator, and `split` does not.
        if _ROW_END in block or separator in (" ", _ROW_END):
            return None
        # Each line end becomes the cell `_ROW_END`. With full rows, it is every `step`th cell.
        if self.quoting and '"' in block:
            lines = block.replace("\n", f"{separator}{_ROW_END}\n").split("\n")[:-1]
            try:
                cells = list(chain.from_iterable(self._reader(lines)))
            except csv.Error:
                return None
        else:
            cells = block.replace("\n", f"{separator}{_ROW_END}{separator}").split(separator)
            cells.pop()  # The empty string after the last `_ROW_END`.
        if len(cells) != count * step or cells[width::step].count(_ROW_END) != count:
            return None
        columns = [cells[index::step] for index in range(width)]
        rows = Rows(columns, range(line, line + count))
        return rows.stripped() if self._padding(block) or not block.isascii() else rows

    def _padding(self, block: str) -> str:
        """The ASCII characters in the block that may have to be stripped from its cells."""
        return "".join(gap for gap in _GAPS if gap != self.separator and gap in block)

    def _records(self, cursor: "_Cursor", last_line: int) -> Iterator[Record]:
        """Rows one at a time, up to the one that takes in `last_line`."""
        row_lines: list[str] = []
        reader = self._reader(cursor.lines(row_lines))
        while cursor.line <= last_line:
            line = cursor.line
            row_lines.clear()
            try:
                cells = next(reader)
                is_sound = len(row_lines) == 1 or not self._swallowed_rows(row_lines, cells)
            except csv.Error:
                is_sound = False
            except StopIteration:
                raise FileError.at(self.source, "was changed while it was being read") from None
            if not is_sound:
                # A stray quote misled the reader. Cut the first line alone, and read the rest anew.
                cursor.put_back(row_lines[1:])
                cells = self._with_stray_quotes(row_lines[0][:-1], line)
                reader = self._reader(cursor.lines(row_lines))
            yield line, cells

    def _reader(self, lines: Iterable[str], strict: bool = True) -> Iterator[list[str]]:
        return csv.reader(
            lines,
            delimiter=self._delimiter,
            quoting=csv.QUOTE_MINIMAL if self.quoting else csv.QUOTE_NONE,
            skipinitialspace=True,
            strict=strict,
        )

    def _swallowed_rows(self, row_lines: list[str], cells: list[str]) -> bool:
        """Whether a row of several lines is really several rows, each with a quote in its text.

        Most programs write TSV without quoting, so a quote there may be plain text. It is taken to
        be if all the lines have the same number of tabs, and enough for the row's `cells`.
        """
        if self.separator != "\t":
            return False
        tabs = {line.count("\t") for line in row_lines}
        return len(tabs) == 1 and tabs.pop() >= max(len(cells) - 1, 1)

    def _with_stray_quotes(self, text: str, line: int) -> list[str]:
        """The cells of one line whose quotes do not follow the rules of CSV.

        In TSV and plain lists, its quotes stay as text. Otherwise they must at least come in pairs.
        """
        if self.separator in ("\t", PLAIN_LIST):
            return text.split(self.separator)
        if text.count('"') % 2:
            raise FileError.at(self.source, "a quote opens here and is not closed", line)
        return next(self._reader([text], strict=False))


class _Cursor:
    """A place in a text, which moves on by a line or by a block. Every line ends in `\\n`."""

    def __init__(self, text: TextBlocks, first_line: int) -> None:
        self._blocks = (block if block[-1] == "\n" else block + "\n" for block in text.blocks())
        self._block = next(self._blocks, "")
        self._position = 0
        self._put_back: list[str] = []
        """Lines that come before the rest of the block, last first."""
        self.line = 1
        """The number of the next line."""
        for _ in islice(self.lines([]), first_line - 1):  # Skip to `first_line`.
            pass

    def lines(self, taken: list[str]) -> Iterator[str]:
        """The lines from here on, until the cursor is moved in another way.

        Each is also added to `taken`, so that it can be put back.
        """
        while self._put_back:
            self.line += 1
            taken.append(self._put_back.pop())
            yield taken[-1]
        while self._block:
            block = self._block
            while end := block.find("\n", self._position) + 1:
                line = block[self._position : end]
                self._position = end
                self.line += 1
                taken.append(line)
                yield line
            self._block = next(self._blocks, "")
            self._position = 0

    def put_back(self, lines: list[str]) -> None:
        self._put_back += reversed(lines)
        self.line -= len(lines)

    def peek(self, size: int) -> str:
        """The next whole lines, of just over `size` characters, without moving on."""
        # If need be, make one block of the lines put back, the rest of this block, and more blocks.
        if self._put_back or len(self._block) - self._position <= size:
            parts = [*reversed(self._put_back), self._block[self._position :]]
            self._put_back.clear()
            length = sum(map(len, parts))
            while length <= size and (block := next(self._blocks, "")):
                parts.append(block)
                length += len(block)
            self._block = "".join(parts)
            self._position = 0
        # Stop at the first line end past `size` or, where `find` gives -1, at the block's end.
        end = self._block.find("\n", self._position + size) + 1 or len(self._block)
        return self._block[self._position : end]

    def skip(self, peeked: str, line_count: int) -> None:
        """Move past what `peek` has just given."""
        self._position += len(peeked)
        self.line += line_count


def sample_of(records: Iterable[Record]) -> list[Record]:
    """The first records that are not empty, with their cells stripped."""
    stripped = ((line, [cell.strip() for cell in cells]) for line, cells in records)
    filled = ((line, cells) for line, cells in stripped if any(cells))
    return list(islice(filled, SAMPLE_ROWS))


def declared_separator(head: str) -> str | None:
    """The separator that a first line such as `sep=;` names, as Excel reads it."""
    declaration = _DECLARATION.match(head)
    return declaration[1] if declaration else None


def likeliest(source: str, text: TextBlocks, separators: str) -> Delimited | None:
    """The text under the separator that gives the most rows one width, of two cells or more.

    The first separator wins a tie. None means that no separator cuts any of the first rows.
    """
    best = None
    most = 0
    fault = None
    for separator in separators:
        # Skip a separator that a short text lacks. A long text is not searched for it, which would
        # take longer than to try its first rows.
        if text.length < BLOCK_CHARACTERS and separator not in text:
            continue
        reading = Delimited(source, text, separator)
        try:
            widths = Counter(len(cells) for _, cells in reading.sample() if len(cells) > 1)
        except FileError as error:
            # Quotes that belong to another separator can look stray under this one. So the first
            # such error is kept, and raised only if no separator works.
            if fault is None and separator in text:
                fault = error
            continue
        agreeing = max(widths.values(), default=0)
        if agreeing > most:
            best = reading
            most = agreeing
    if best is None and fault:
        raise fault
    return best
