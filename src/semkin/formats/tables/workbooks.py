"""Reading the sheets of an Excel or OpenDocument workbook as rows of text, through Calamine."""

import datetime
import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from unicodedata import normalize

from semkin.errors import FileError, LimitError, quoted
from semkin.formats.files import check_unpacked_size, reporting
from semkin.formats.repeatable_file import RepeatableFile
from semkin.formats.tables.delimited import Record, Rows, sample_of

MAX_CELLS = 30_000_000

_ZIP = b"PK\x03\x04"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_DIMENSION = re.compile(rb'<dimension ref="(\w+):(\w+)"')
_FILLED_CELL = re.compile(rb'<c r="(\w+)"[^<>]*(?<!/)>')


@dataclass(frozen=True)
class Sheet:
    """Rows that are all in memory, each with its line number."""

    source: str
    records: list[Record]

    def last_line(self) -> int:
        return self.records[-1][0]

    def sample(self) -> list[Record]:
        return sample_of(self.records)

    def chunks(self, first_line: int, width: int, arrow: bool, size: int | None) -> Iterator[Rows]:
        """The rows from `first_line` on, as one chunk. Only other sources use `arrow` or `size`."""
        yield Rows.of((row for row in self.records if row[0] >= first_line), width, self.source)


def is_workbook(file: RepeatableFile) -> bool:
    """Told by content, since exports named .xls are often text, and a pipe has no name."""
    return file.read(0, len(_ZIP)) in (_ZIP, _OLD_EXCEL)


def read_sheets(data: bytes, source: str, wanted: str | int | None) -> Iterator[Sheet]:
    """The sheet with that name or number, or else each visible one in turn."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    with reporting(source, "cannot be read as a workbook"):
        if data.startswith(_ZIP):
            _check_size(zipfile.ZipFile(io.BytesIO(data)), len(data), source)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [
            about.name
            for about in book.sheets_metadata
            if about.visible == SheetVisibleEnum.Visible
        ]
        if wanted is not None:
            names = [_named(book.sheet_names, str(wanted), source)]
        for name in names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            first_row, first_column = sheet.start or (0, 0)
            if sheet.height * (first_column + sheet.width) > MAX_CELLS:
                raise _too_wide(source, f"sheet {name!r}")
            margin = [""] * first_column  # Columns count from A, wherever the table starts.
            rows = ([*margin, *map(_as_text, row)] for row in sheet.to_python())
            label = f"{source}, sheet {name!r}" if len(book.sheet_names) > 1 else source
            yield Sheet(label, list(enumerate(rows, first_row + 1)))


def _check_size(archive: zipfile.ZipFile, packed_bytes: int, source: str) -> None:
    """Refuse a huge sheet before Calamine lays it out whole, which aborts if memory runs out."""
    check_unpacked_size(source, packed_bytes, sum(part.file_size for part in archive.infolist()))
    for name in archive.namelist():
        if name.startswith("xl/worksheets/") and name.endswith(".xml"):
            with archive.open(name) as part:
                stated = _DIMENSION.search(part.read(4096))
            # A sheet states its range at its top, but that takes in empty cells that are only
            # formatted. So if the range is too large, the cells with a value decide.
            is_suspect = stated and _span(stated.groups()) > MAX_CELLS
            if is_suspect and _span(_FILLED_CELL.findall(archive.read(name))) > MAX_CELLS:
                raise _too_wide(source, "a sheet")


def _span(cells: Sequence[bytes]) -> int:
    """How many cells the rectangle around references such as `AB12` holds."""
    places = re.findall(rb"\b([A-Z]{1,3})(\d{1,9})\b", b" ".join(cells))
    rows = [int(row) for _, row in places] or [0]
    letters = {column for column, _ in places}
    columns = list(map(_column_number, letters)) or [0]
    return (max(rows) - min(rows) + 1) * (max(columns) - min(columns) + 1)


def _column_number(letters: bytes) -> int:
    """1 for `A`, and 28 for `AB`."""
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number


def _too_wide(source: str, sheet: str) -> LimitError:
    return LimitError(
        f"{source}: {sheet} spans more than {MAX_CELLS:,} cells; "
        "clear any stray cell far from the table, or save it as CSV"
    )


def _named(names: list[str], wanted: str, source: str) -> str:
    for name in names:
        if name.strip().casefold() == wanted.strip().casefold():
            return name
    if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    raise FileError.at(source, f"has no sheet {wanted!r}; its sheets are {quoted(names)}")


def _as_text(cell: object) -> str:
    match cell:
        case str():
            return normalize("NFC", cell)
        case bool():
            return str(cell).lower()  # A spreadsheet takes the typed word "true" for a value.
        case float() if cell.is_integer() and abs(cell) < 1e16:  # Past that, digits are lost.
            return str(int(cell))
        case datetime.datetime() if cell.time() == datetime.time():
            return str(cell.date())
    return str(cell)
