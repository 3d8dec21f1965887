"""The one table reader: text, lists, workbooks, Parquet, JSON, Markdown and data frames.

`read_table` tells the format by the file's first bytes, and picks a row reader for it. From a
sample of the first rows it works out the separator, any title and the header. The other rows are
read when the `Table` is asked for them: in `chunks`, which hold little memory, or all at once.

A *title* is any rows above the table proper. A *plain list* has one item a line, and is not cut. A
`Record` is a row's line number and its cells, and `Rows` holds many rows as columns.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain
from typing import Protocol
from unicodedata import normalize

from semkin.engine.forks import cached_property
from semkin.errors import FileError, InputError, quoted
from semkin.formats.files import (
    Frame,
    StrPath,
    display_name,
    is_parquet_folder,
    plain_suffix,
)
from semkin.formats.json_files import FIRST_FIELD, JSON_SUFFIXES
from semkin.formats.repeatable_file import RepeatableFile
from semkin.formats.tables.delimited import (
    PLAIN_LIST,
    SAMPLE_ROWS,
    SEPARATORS,
    Delimited,
    Record,
    Rows,
    declared_separator,
    likeliest,
)
from semkin.formats.tables.header import HeaderHints, mostly, name_key
from semkin.formats.tables.json_rows import JsonRows
from semkin.formats.tables.markdown import (
    has_fence,
    markdown_rows,
    starts_with_table,
    without_fence,
)
from semkin.formats.tables.numerals import is_number, parse_numbers
from semkin.formats.tables.workbooks import Sheet, is_workbook, read_sheets
from semkin.formats.text_blocks import TextBlocks

__all__ = ["PLAIN_LIST", "Rows", "Table", "read_table", "table_of", "table_under_header"]

# For a note on the top row: what it was taken as, and how the user can say otherwise.
_AS_HEADER = "the header", " (`header=False` if it is data)"
_AS_DATA = "data", " (`header=True` if it names the columns)"


class _RowReader(Protocol):
    """The rows of one format, with any title and header still among them."""

    @property
    def source(self) -> str: ...
    def last_line(self) -> int: ...
    def sample(self) -> list[Record]: ...
    def chunks(
        self, first_line: int, width: int, arrow: bool, size: int | None
    ) -> Iterator[Rows]: ...


@dataclass(frozen=True)
class Table:
    """Rows of text cells, stripped and of one width. Empty rows are left out."""

    source: str
    """The file, and sheet, as a message names it."""
    header: list[str] | None
    width: int
    sample: Rows
    """The first rows, for choosing columns by what they hold."""
    notes: list[str]
    """What was taken as sheet, title and header, for the user to check."""
    _reader: _RowReader

    def find(self, *names: str) -> int | None:
        """The position of the first of these names that the header holds, in any letter case."""
        for name in names:
            keys = [name_key(cell) for cell in self.header or ()]
            matches = [index for index, key in enumerate(keys) if key == name_key(name)]
            if len(matches) > 1:  # Prefer a heading that is spelt exactly so.
                matches = [index for index in matches if self.names[index] == name] or matches
            if len(matches) > 1:
                numbers = " and ".join(str(index + 1) for index in matches[:10])
                problem = f"columns {numbers} are all named {name!r}; pick by number, or rename one"
                raise FileError.at(self.source, problem)
            if matches:
                return matches[0]
        return None

    def index(self, column: str) -> int:
        """The position of a column that a user gave by name, or by number counting from 1."""
        found = self.find(column)
        if found is not None:
            return found
        if column.isdecimal() and 1 <= int(column) <= self.width:
            return int(column) - 1
        if self.header:
            advice = f"its columns are {quoted(self.header, 20)}"
        else:
            advice = f"it has no header, so give a number from 1 to {self.width}"
        raise FileError.at(self.source, f"has no column {column!r}; {advice}")

    @property
    def names(self) -> list[str]:
        """The header, with `column3` and the like where it has no name."""
        header = self.header or [""] * self.width
        return [name or f"column{number}" for number, name in enumerate(header, 1)]

    @property
    def margin(self) -> int:
        """How many empty columns with no name stand before the first one in use."""
        names = self.header or [""] * self.width
        columns = enumerate(self.sample.columns)
        used = (column for column, cells in columns if names[column] or any(cells))
        return next(used, 0)

    def holding(self, test: Callable[[str], bool]) -> list[int]:
        """The columns whose first cells mostly pass the test."""
        return [index for index, cells in enumerate(self.sample.columns) if mostly(test, cells)]

    def chunks(self, *, arrow: bool = False, size: int | None = None) -> Iterator[Rows]:
        """The rows some thousands at a time, which takes less time and memory than `column`.

        With `arrow`, columns may stay in Arrow: quick to pass on whole, and with their types.
        `size` asks for chunks of about so many characters, where the file is not held whole.
        """
        # The sample starts at the first row of data, so this skips any title and header.
        if self.sample.lines:
            chunks = self._reader.chunks(self.sample.lines[0], self.width, arrow, size)
            yield from (rows for rows in map(Rows.without_empty, chunks) if rows.lines)

    def most_rows(self) -> int:
        """An upper bound on the length that is quick to find, for a progress bar."""
        return self._reader.last_line() - self.sample.lines[0] + 1 if self.sample.lines else 0

    def column(self, index: int) -> list[str]:
        return list(self._whole.columns[index])

    def kept_columns(self) -> Sequence[Sequence[str]]:
        """All the columns, to be written again. Those of Parquet keep their types."""
        # Only the reader of typed columns, for Parquet and data frames, has `index_cells`.
        if not hasattr(self._reader, "index_cells"):
            return self._whole.columns
        from semkin.formats.tables.arrow import joined_column

        chunks = (rows.columns for rows in self.chunks(arrow=True))
        return list(map(joined_column, zip(*chunks, strict=True)))

    def index_ids(self) -> list[str] | None:
        """Each row's label in the pandas index, if the table has one that tells its rows apart."""
        index_cells = getattr(self._reader, "index_cells", None)
        cells = index_cells() if index_cells else None
        if cells is None or not all(cells) or len(set(cells)) < len(cells):
            return None
        # In these formats a row's line is its number, from 1. Empty rows have none in `lines`.
        return [cells[line - 1] for line in self.lines]

    def numbers(self, index: int) -> list[float]:
        """A column as numbers, with decimal points or commas. Empty cells and `NA` are NaN."""
        return parse_numbers(self.column(index), self.lines, self.source)

    @property
    def lines(self) -> Sequence[int]:
        """The line, or the row of the sheet, on which each row starts."""
        return self._whole.lines

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def _whole(self) -> Rows:
        columns: list[list[str]] = [[] for _ in range(self.width)]
        lines: list[int] = []
        for rows in self.chunks():
            lines += rows.lines
            for column, cells in zip(columns, rows.columns, strict=True):
                column += cells
        return Rows(columns, lines)


def read_table(
    path: StrPath | Frame,
    *,
    names: Iterable[str] = (),
    chosen: Sequence[str] = (),
    is_data: Callable[[str], bool] | None = None,
    min_columns: int = 1,
    header: bool | None = None,
    sheet: str | int | None = None,
    separator: str | None = None,
    advise: bool = True,
    content: str | None = None,
) -> Table:
    """Read a table, working out whatever is left as None.

    `names` are column names that mark a header, `chosen` are the columns that the user asked for,
    and `is_data` says whether one cell looks like an item (a known word, an id). With
    `min_columns=1` the file may be a plain list whose items hold commas; `separator=PLAIN_LIST`
    insists on that. With `advise`, messages suggest the options `header`, `sheet` and `separator`;
    a caller that offers none of them turns it off. `content` is the file's text, if that has been
    read: a pipe gives it only once.
    """
    named = [column for column in chosen if not column.isdecimal()]
    if named and header is None:
        header = True
    if any(int(column) > 1 for column in chosen if column.isdecimal()):
        min_columns = max(min_columns, 2)
    keys = {name_key(name) for name in (*names, *named)} - {""}
    hints = HeaderHints(keys, cache(is_data) if is_data else None, header, min_columns)
    source = display_name(path)
    if not isinstance(path, str | os.PathLike):
        from semkin.formats.tables.frames import frame_rows

        _refuse_sheet(source, sheet)
        return table_under_header(frame_rows(path), min_columns)
    if content is not None:
        _refuse_sheet(source, sheet)
        text = TextBlocks.of_text(normalize("NFC", content))
        return _text_table(text, path, separator, hints, advise)
    if is_parquet_folder(path):
        from semkin.formats.tables.parquet import folder_rows

        _refuse_sheet(source, sheet)
        return table_under_header(folder_rows(path), min_columns)

    file = RepeatableFile(path)
    if is_workbook(file):
        return _workbook_table(file, sheet, hints, advise)
    _refuse_sheet(source, sheet)
    if _is_parquet(file):
        from semkin.formats.tables.parquet import file_rows

        return table_under_header(file_rows(file), min_columns)
    return _text_table(TextBlocks.of_file(file), path, separator, hints, advise)


def _workbook_table(
    file: RepeatableFile, sheet: str | int | None, hints: HeaderHints, advise: bool
) -> Table:
    source = display_name(file.path)
    reader = _best_sheet(read_sheets(file.whole(), source, sheet), hints, source)
    table = _laid_out(reader, hints, advise)
    # A sheet's `source` adds its name to the file's only where the workbook has several.
    has_other_sheets = reader.source != source
    if has_other_sheets and sheet is None and not table.notes:
        table.notes.append(f"read {reader.source}" + ("; `sheet=` picks another" if advise else ""))
    return table


def _text_table(
    text: TextBlocks, path: StrPath, separator: str | None, hints: HeaderHints, advise: bool
) -> Table:
    """The table of a file in JSON, in Markdown, or else with separators."""
    source = display_name(path)
    suffix = plain_suffix(path)
    if has_fence(text.head()):  # The table stands in a Markdown code block.
        text = TextBlocks.of_text(without_fence(text.whole()))
    head = text.head()
    reader: _RowReader
    if separator is None and (suffix in JSON_SUFFIXES or FIRST_FIELD.match(head)):
        reader = JsonRows(text, source)
        has_names = bool(reader.fields)
    elif separator in (None, "|") and starts_with_table(head):
        reader = Sheet(source, markdown_rows(text.whole()))
        _, top_cells = reader.records[0]
        has_names = hints.header is not False and any(map(str.strip, top_cells))
    else:
        reader = _delimited(source, text, suffix, separator, hints)
        has_names = False
    if has_names:
        return table_under_header(reader, hints.min_columns)
    return _laid_out(reader, hints, advise)


def _refuse_sheet(source: str, sheet: str | int | None) -> None:
    if sheet is not None:
        raise FileError.at(source, f"is not a workbook, so it has no sheet {sheet!r}")


def table_under_header(reader: _RowReader, min_columns: int = 1) -> Table:
    """The table of a format whose first row is always the header."""
    if not (sample := reader.sample()):
        raise FileError.at(reader.source, "is empty")
    (_, names), *body = sample
    if not names:
        raise FileError.at(reader.source, "is empty")
    if len(names) < min_columns:
        raise FileError.at(reader.source, f"needs {min_columns} columns and has {len(names)}")
    rows = Rows.of(iter(body), len(names), reader.source)
    return Table(reader.source, names, len(names), rows, [], reader)


def table_of(
    source: str, header: list[str], rows: list[list[str]], lines: Sequence[int] = ()
) -> Table:
    """A table of cells that another reader found. Rows with no `lines` are counted from 1."""
    numbered = zip(lines or range(1, len(rows) + 1), rows, strict=True)
    return table_under_header(Sheet(source, [(0, header), *numbered]))


def _is_parquet(file: RepeatableFile) -> bool:
    """Whether a file starts as Parquet does and has a NUL, which a text starting `PAR1` lacks."""
    return file.read(0, 4) == b"PAR1" and any(b"\0" in block for block in file.blocks())


def _best_sheet(sheets: Iterable[_RowReader], hints: HeaderHints, source: str) -> _RowReader:
    """The first sheet with a known header, or else the first that looks most like the data.

    To be wide enough counts most, then to hold an item, then to hold anything.
    """
    best = None
    best_fit = (False, False, False)
    for sheet in sheets:
        sample = sheet.sample()
        is_wide_enough = any(sum(map(bool, cells)) >= hints.min_columns for _, cells in sample)
        if is_wide_enough and hints.named_row(sample) is not None:
            return sheet
        is_data = hints.is_data
        filled = (cell for _, cells in sample for cell in cells if cell)
        has_items = is_data is not None and any(map(is_data, filled))
        fit = (is_wide_enough, has_items, bool(sample))
        if fit > best_fit:
            best = sheet
            best_fit = fit
    if best is None:
        raise FileError.at(source, "is empty")
    return best


def _delimited(
    source: str, text: TextBlocks, suffix: str, separator: str | None, hints: HeaderHints
) -> Delimited:
    """Choose how to cut a text: at the `separator`, at one that it shows, or as a plain list."""
    declared = declared_separator(text.head())  # By a first line such as `sep=;`.
    top_line = 2 if declared else 1
    separator = separator or declared
    if separator is not None and (len(separator) != 1 or separator in '"\r'):
        raise InputError(f"a separator is one character other than a quote, not {separator!r}")
    if separator not in (None, PLAIN_LIST):
        return Delimited(source, text, separator, top_line=top_line)

    plain = Delimited(source, text, PLAIN_LIST, quoting=False, top_line=top_line)
    lines = [cells[0] for _, cells in plain.sample()]
    # Quotes are taken off a list's items only in a CSV file, or if every line has them.
    if suffix == ".csv" or all(line[0] == line[-1] == '"' for line in lines):
        plain = replace(plain, quoting=True)
    if separator == PLAIN_LIST:
        return plain
    if hints.min_columns > 1:
        return _columns(source, text, lines, hints) or plain
    has_table_suffix = suffix in (".csv", ".tsv", ".tab")
    try:
        table = likeliest(source, text, SEPARATORS)
    except FileError:
        if has_table_suffix:
            raise
        return plain
    return table if table and _is_table(table, lines, has_table_suffix, hints) else plain


def _columns(
    source: str, text: TextBlocks, lines: list[str], hints: HeaderHints
) -> Delimited | None:
    """How to cut a file that must have several columns. Spaces part them as a last resort.

    `lines` are its first lines, uncut.
    """
    by_separator = likeliest(source, text, SEPARATORS)
    # In a list of words, the odd space belongs to a term such as "ice cream".
    nearly_all_have_spaces = 5 * sum(" " in line for line in lines) >= 4 * len(lines)
    if not nearly_all_have_spaces:
        return by_separator
    # Spaces win over a separator only in rows like `sun moon 3,5`, and only if the separator gives
    # no known header that is wide enough.
    if by_separator and not mostly(_is_spaced_row, (line for line in lines if line[0] != "#")):
        return by_separator
    sample = by_separator.sample() if by_separator else []
    named = hints.named_row(sample)
    if named is not None and len(sample[named][1]) >= hints.min_columns:
        return by_separator
    return likeliest(source, text, " ")


def _is_spaced_row(line: str) -> bool:
    """Whether a line is like `sun moon 3,5`, where any comma belongs to a number."""
    cells = line.split(" ")
    words = [cell for cell in cells if not is_number(cell)]
    has_number = len(words) < len(cells)
    return len(words) >= 2 and has_number and set(SEPARATORS).isdisjoint("".join(words))


def _is_table(
    table: Delimited, lines: list[str], has_table_suffix: bool, hints: HeaderHints
) -> bool:
    """Whether the separator parts columns, rather than lying within the items of a list.

    `table` is the file as cut at that separator, and `lines` are its first lines, uncut.
    """
    sample = table.sample()
    layout = hints.layout(sample)
    rows = [cells for _, cells in sample[layout.top :]]
    named = hints.named_row(sample)
    has_one_heading = name_key(lines[0]) in hints.keys  # The whole first line is a known name.
    # A header that the separator cuts settles it.
    if len(rows[0]) > 1 and (named is not None or (hints.header and not has_one_heading)):
        return True
    are_mostly_cut = 2 * sum(len(cells) > 1 for cells in rows) > len(rows)
    if len(rows[0]) == 1 or not are_mostly_cut:
        return False
    if table.separator == "\t":
        return True
    if hints.is_data is None:
        # Cutting texts at their punctuation would lose all but a part of each. So the file stays a
        # list if the separator mostly has a space after it, as in prose.
        is_prose = mostly(lambda line: f"{table.separator} " in line, lines[layout.top :])
        return has_table_suffix and not (has_one_heading or is_prose)
    if mostly(hints.is_data, lines):  # The uncut lines are items, such as labels with commas.
        return False
    return (
        has_table_suffix or mostly(hints.is_data, chain.from_iterable(rows[:10])) or layout.header
    )


def _laid_out(reader: _RowReader, hints: HeaderHints, advise: bool) -> Table:
    """The table of a format that may have a title and may have a header, with notes on both."""
    sample = reader.sample()
    if not sample:
        raise FileError.at(reader.source, "is empty")
    layout = hints.layout(sample)
    top_line, top = sample[layout.top]
    body = sample[layout.top + layout.header :]  # `header` is a bool, and skips one more row.
    header = top if layout.header else None
    if header and _has_row_numbers(header, body):
        header = ["", *header]

    width = len(header) if header else max(len(cells) for _, cells in body)
    if len(sample) < SAMPLE_ROWS:  # Every row is in view, so empty columns at the end can go.
        rows = (cells for _, cells in sample[layout.top :])
        used = (number for cells in rows for number, cell in enumerate(cells, 1) if cell)
        width = min(width, max(used))
    if width < hints.min_columns:
        problem = f"needs {hints.min_columns} columns and has {width}"
        advice = "; `separator=` names an unusual separator" if advise else ""
        raise FileError.at(reader.source, problem + advice)

    remarks = []
    if layout.top:
        remarks.append(f"skipped what stands above line {top_line} as a title")
    if (header and hints.header is None) or layout.doubtful:
        role, advice = _AS_HEADER if header else _AS_DATA
        remarks.append(f"took {quoted(top[:width], 6)} as {role}{advice if advise else ''}")
    notes = [f"{reader.source}: {'; '.join(remarks)}"] if remarks else []
    first_rows = Rows.of(iter(body), width, reader.source)
    return Table(reader.source, header and header[:width], width, first_rows, notes, reader)


def _has_row_numbers(header: list[str], body: list[Record]) -> bool:
    """Whether the rows start with their numbers, under no heading, as R's write.table has it.

    Each then has one more cell than the header, and not just an empty one at its end.
    """
    return bool(body) and all(
        len(cells) == len(header) + 1 and cells[0] == str(number) and cells[-1]
        for number, (_, cells) in enumerate(body, 1)
    )
