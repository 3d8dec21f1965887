"""Reading a collection of texts and their ids: a folder, a table, JSON, or one text a line.

This is what `semkin docs` and `read_texts` read. `text_columns.py` picks a table's columns.
A `TextKind` lists the column names under which one kind of text, such as documents or queries, is
looked for. Where several files make one collection, its `earlier_choice` gives the columns that an
earlier file was read by, if this file has them too.
"""

import dataclasses
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import Any

from semkin.engine.storage.home import with_home
from semkin.errors import FileError, quoted
from semkin.formats.files import (
    Frame,
    StrPath,
    display_name,
    is_parquet_folder,
    plain_suffix,
    read_bytes,
    read_head,
    read_text,
    reporting,
)
from semkin.formats.json_files import FIRST_FIELD, JSON_SUFFIXES, json_records
from semkin.formats.tables.header import name_key
from semkin.formats.tables.json_rows import check_shared_fields, json_cell
from semkin.formats.tables.markdown import is_markdown_table
from semkin.formats.tables.table import PLAIN_LIST, Table, read_table
from semkin.formats.tables.writers import distinct_names
from semkin.formats.text_columns import DOCUMENTS, QUERIES, TextKind, text_columns
from semkin.formats.text_encoding import NotTextError, assume_encoding, decoded, report_code_page

TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".parquet")
_TEXT_SUFFIXES = ("", ".txt", ".text", ".md", ".markdown", ".rst", ".tex", ".eml")
CELL_JOINER = " | "
"""The bar keeps a phrase from running across two cells."""
_LONGEST_HEADER = 10_000
_FILES_SAMPLED = 1000

OtherColumns = dict[str, Sequence[str]]


@dataclass(frozen=True)
class TextCollection:
    """What `read_texts` gives."""

    texts: list[str]
    """In the order of the file, or of the files' paths."""
    ids: list[str]
    """One for each text, all different."""
    are_numbered: bool = False
    """Whether the ids are only line numbers."""
    notes: list[str] = dataclasses.field(default_factory=list)
    """What was skipped, and what was taken as the header and the column."""
    columns: Sequence[str] = ()
    """The names of the columns or fields that were joined into each text."""
    id_column: str | None = None
    """The name of the column or field that gave the ids."""


@dataclass(frozen=True)
class SourceTexts(TextCollection):
    """Texts with the rest of their table, which a command writes beside its results."""

    other_columns: Callable[[bool], OtherColumns] = lambda with_texts: {}
    """A function that gives the source's columns or fields by name, without that of the ids.

    Its argument, `with_texts`, says whether to keep the columns that the texts came from.
    """


def read_texts(
    path: StrPath | Frame,
    *,
    columns: str | int | Sequence[str | int] = (),
    id_column: str | int | None = None,
    header: bool | None = None,
    sheet: str | int | None = None,
    separator: str | None = None,
    encoding: str | None = None,
) -> TextCollection:
    """Read texts and their ids for a `DocumentSpace`, as `semkin docs` does.

    Args:
        path: A folder of text files, a table (CSV, TSV, a workbook or Parquet), JSON Lines, or a
            file with one text a line. A file may be compressed. A data frame is read as a table.
        columns: The column or JSON field of the texts, or several to be joined, by name or by
            number from 1. By default it is one named such as `text`, or else the wordiest,
            after any named such as `title`.
        id_column: The column or field that names each text. By default it is `id`, or else
            pandas' index or the line number; an empty name insists on line numbers. In a folder,
            a file's path names it.
        header: Whether a table's first row names the columns. By default it is worked out.
        sheet: A workbook's sheet, by name or number.
        separator: A table's separator. By default it is worked out.
        encoding: The encoding of a file that is not Unicode; by default it is detected.

    Returns:
        The `texts`, their `ids`, and `notes` on what was skipped or guessed.

    Raises:
        FileError: The file cannot be read, holds no texts, or repeats an id.

    Example:
        >>> import pathlib, tempfile
        >>> import semkin
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     path = pathlib.Path(folder, "news.csv")
        ...     _ = path.write_text("id,text\\na,The car stalled\\nb,Rain is on its way\\n")
        ...     found = semkin.read_texts(path)
        >>> found.ids, found.texts
        (['a', 'b'], ['The car stalled', 'Rain is on its way'])
    """
    chosen = list(map(str, [columns] if isinstance(columns, str | int) else columns))
    id_column = None if id_column is None else str(id_column)
    with assume_encoding(encoding):
        path = with_home(path)
        collection = read_collection(path, DOCUMENTS, chosen, id_column, header, sheet, separator)
    # Without the rest of its table, which would stay in memory.
    return TextCollection(
        **{name: vars(collection)[name] for name in TextCollection.__annotations__}
    )


def read_queries(path: StrPath) -> SourceTexts:
    """As `read_texts`, under the names that columns of queries and their ids go by."""
    return read_collection(path, QUERIES, [], None, None, None, None)


def read_collection(
    path: StrPath | Frame,
    kind: TextKind,
    chosen: list[str],
    id_column: str | None,
    header: bool | None,
    sheet: str | int | None,
    separator: str | None,
) -> SourceTexts:
    """Tell the source's format, and read it.

    `chosen` names the columns of the texts. The later arguments are as in `read_texts`.
    """
    if not isinstance(path, str | os.PathLike) or is_parquet_folder(path):
        collection = _from_table(read_table(path, sheet=sheet), kind, chosen, id_column, header)
    elif Path(path).is_dir():
        collection = _from_folder(path)
    elif (suffix := plain_suffix(path)) in JSON_SUFFIXES:
        collection = _from_json(read_text(path), path, kind, chosen, id_column)
    elif suffix in TABLE_SUFFIXES or chosen or id_column or header or sheet or separator:
        named = [*chosen, id_column] if id_column else chosen
        table = text_table(path, kind, named, header, sheet, separator)
        collection = _from_table(table, kind, chosen, id_column, header)
    elif FIRST_FIELD.match(content := read_text(path)):  # A pipe has no suffix to tell by.
        collection = _from_json(content, path, kind, [], id_column)
    elif header is None and (_starts_with_header(content, kind) or is_markdown_table(content)):
        table = read_table(path, names=kind.header_names, content=content)
        collection = _from_table(table, kind, [], id_column, None)
    else:
        lines = content.rstrip().split("\n") if content.strip() else []
        collection = _collected([lines], None, range(1, len(lines) + 1), path)
    if not collection.texts:
        raise FileError.at(display_name(path), "holds no texts")
    return collection


def text_table(
    path: StrPath,
    kind: TextKind,
    chosen: Sequence[str],
    header: bool | None,
    sheet: str | int | None,
    separator: str | None,
) -> Table:
    """A table of texts, whose header must have the columns that are `chosen` by name."""
    return read_table(
        path,
        names=kind.header_names,
        chosen=chosen,
        header=header,
        sheet=sheet,
        separator=separator or (PLAIN_LIST if _is_one_column(path) else None),
    )


def is_folder_of_texts(folder: StrPath) -> bool:
    """Whether most of the files below it have the suffix of a text file."""
    try:
        names = list(islice(_entries(Path(folder), ""), _FILES_SAMPLED))
    except FileError:
        return False
    return 2 * sum(map(_is_named_as_text, names)) > len(names)


def _is_named_as_text(name: str) -> bool:
    """Whether a file's suffix is that of a text, or is only a number, as in `notes.1`."""
    suffix = Path(name).suffix.lower()
    return suffix in _TEXT_SUFFIXES or suffix[1:].isdigit()


def _from_folder(folder: StrPath) -> SourceTexts:
    """Each text file under a folder, named by its path there. Hidden files are left out."""
    texts = {}
    skipped = []
    code_pages = {}  # The encoding in which each file was read, if that was not Unicode.
    for name in sorted(_entries(Path(folder), "")):
        path = Path(folder, name)
        if path.is_file() and _is_named_as_text(name):
            with suppress(NotTextError):
                texts[name], code_pages[name] = decoded(read_bytes(path), str(path))
        if name not in texts:
            skipped.append(name)
    if not_unicode := [name for name in code_pages if code_pages[name]]:
        report_code_page(f"{folder}: {quoted(not_unicode, 3)}", code_pages[not_unicode[0]])
    if not texts:
        raise FileError.at(folder, f"holds no text files ({', '.join(_TEXT_SUFFIXES[1:])})")
    notes = [f"{folder}: skipped {quoted(skipped)} as not plain text files"] if skipped else []
    return SourceTexts(list(texts.values()), list(texts), notes=notes)


def _entries(folder: Path, prefix: str) -> Iterator[str]:
    """The path of each file below a folder, after `prefix`, except for hidden ones.

    A folder that cannot be read is an error, whereas `rglob` would pass over it.
    """
    with reporting(folder), os.scandir(folder) as listing:
        entries = [entry for entry in listing if not entry.name.startswith(".")]
    for entry in entries:
        if entry.is_dir(follow_symlinks=False):
            yield from _entries(Path(entry.path), f"{prefix}{entry.name}/")
        else:
            yield prefix + entry.name


def _starts_with_header(content: str, kind: TextKind) -> bool:
    """Whether the first line names columns, which shows a table in a pipe or a .txt file."""
    first = content[:_LONGEST_HEADER].partition("\n")[0]
    cells = re.split("[\t,;]", first)
    # In prose, a space follows the punctuation, so a cell that starts with one is no name.
    are_names = all(len(cell.split()) < 4 and not cell.startswith(" ") for cell in cells)
    is_known = any(name_key(cell) in kind.texts for cell in cells) or kind.earlier_choice(cells)
    return len(cells) > 1 and are_names and bool(is_known)


def _is_one_column(path: StrPath) -> bool:
    """Whether the header is a lone `text`. Below it, a comma is text even without quotes."""
    head = read_head(path) if Path(path).is_file() else ""  # A pipe can be read only once.
    return head.partition("\n")[0].strip().strip('"').lower() in ("text", "query")


def _from_table(
    table: Table, kind: TextKind, chosen: list[str], id_name: str | None, header: bool | None
) -> SourceTexts:
    """The texts of the `chosen` columns. `id_name` is as `id_column` in `read_texts`."""
    id_column = _id_column(table, kind, id_name)
    # The ids' column cannot hold the texts too, unless it is the only one.
    taken = [] if id_column is None or table.width == 1 else [id_column]
    columns, is_guess = text_columns(table, kind, chosen, taken)
    names = [table.names[column] for column in columns]
    ids = None if id_column is None else table.column(id_column)
    if ids is None and id_name is None:
        ids = table.index_ids()
    collection = _collected(list(map(table.column, columns)), ids, table.lines, table.source)
    texts = collection.texts
    remarks = []
    if is_guess:
        remarks.append(f"reading {quoted(names)} (`columns=` picks others)")
    first_may_be_a_name = len(texts) > 1 and len(texts[0].split()) in (1, 2)
    if header is None and not table.header and first_may_be_a_name:
        remarks.append(f"took {texts[0]!r} as a text (`header=True` if it names the column)")
    if table.width == 1 and _has_gaps(table, texts):
        remarks.append("empty rows are left out, so go by the id, which is the line")
    collection.notes.extend(table.notes + [f"{table.source}: {remark}" for remark in remarks])
    id_name = None if id_column is None else table.names[id_column]
    others = partial(_other_columns, table, taken, columns)
    return replace(collection, columns=names, id_column=id_name, other_columns=others)


def _id_column(table: Table, kind: TextKind, id_name: str | None) -> int | None:
    """The column named `id_name`, or by default one with a usual name for ids. `""` means none."""
    if id_name is not None:
        return table.index(id_name) if id_name else None
    if table.header:
        return table.find(*kind.ids)
    # With no header, the columns have names such as `column1`. `kind.ids` may have one of those,
    # if the texts are for an index that was made from such a table.
    return next((table.names.index(name) for name in kind.ids if name in table.names), None)


def _other_columns(
    table: Table, of_ids: list[int], of_texts: list[int], with_texts: bool
) -> OtherColumns:
    """See `SourceTexts.other_columns`. Empty columns with no name are left out too.

    `of_ids` and `of_texts` are the columns that gave the ids and the texts.
    """
    left_out = of_ids if with_texts else of_ids + of_texts
    if len(set(left_out)) == table.width:
        return {}
    names = table.names
    if table.header is None and len(of_texts) == 1:
        names[of_texts[0]] = "text"
    header = table.header or [""] * table.width
    named_columns = zip(distinct_names(names), table.kept_columns(), strict=True)
    return {
        name: cells
        for index, (name, cells) in enumerate(named_columns)
        if index not in left_out and (header[index] or any(cells))
    }


def _has_gaps(table: Table, texts: list[str]) -> bool:
    """Whether lines were skipped between rows, so that a row's position is not its line."""
    starts = table.lines
    if table.header:
        # The header counts as a row on line 1.
        starts = [1, *starts]
        texts = ["", *texts]
    rows = zip(pairwise(starts), texts, strict=False)
    return any(next_line - line > 1 + text.count("\n") for (line, next_line), text in rows)


class _JsonRecords:
    """The records of a JSON file, whose fields may be spelt in several ways: `docId`, `doc_id`."""

    def __init__(self, content: str, source: str) -> None:
        self.source = source
        self.by_line = json_records(content, source)
        if not self.by_line:
            raise FileError.at(source, "holds no texts")
        self.fields = list(dict.fromkeys(chain.from_iterable(self.by_line.values())))

    def spellings(self, *names: str) -> list[str]:
        """The fields that spell the first of these names that the records have."""
        for name in names:
            if fields := [field for field in self.fields if name_key(field) == name_key(name)]:
                return fields
        return []

    def column(self, *names: str) -> list[str]:
        """Each record's text under the first of these names that the records have.

        Any spelling of the name will do, unless just one is given and a field is spelt exactly so.
        """
        is_exact = len(names) == 1 and names[0] in self.fields
        keys = list(names) if is_exact else self.spellings(*names)
        if not keys:
            listed = quoted(self.fields, 20)
            advice = f"its fields are {listed}; pick with `columns=` and `id_column=`"
            raise FileError.at(self.source, f"has no field {names[0]!r}; {advice}")
        return [_cell(record, keys, self.source, line) for line, record in self.by_line.items()]

    def headings(self, kind: TextKind, body: str, id_field: str | None) -> list[str]:
        """The fields, such as `title`, to read before the field `body`."""
        named = {field for name in kind.headings_of(body) for field in self.spellings(name)}
        return [
            field
            for field in self.fields
            if field in named - {body, id_field}
            and all(isinstance(record.get(field), str | None) for record in self.by_line.values())
        ]

    def other_columns(
        self, of_ids: list[str], of_texts: list[str], with_texts: bool
    ) -> OtherColumns:
        """See `SourceTexts.other_columns`."""
        left_out = of_ids if with_texts else of_ids + of_texts
        kept = [field for field in self.fields if field not in left_out]
        records = list(self.by_line.values())
        check_shared_fields(self.source, records, len(kept))
        return {name: [json_cell(record.get(name)) for record in records] for name in kept}


def _from_json(
    content: str, path: StrPath, kind: TextKind, text_fields: list[str], id_field: str | None
) -> SourceTexts:
    """The texts of JSON records. `id_field` is as `id_column` in `read_texts`.

    With no `text_fields`, a text is a field with a usual name, its *body*, after any headings.
    """
    source = display_name(path)
    records = _JsonRecords(content, source)
    notes = []
    text_fields = text_fields or kind.earlier_choice(records.fields)
    if text_fields:
        columns = list(map(records.column, text_fields))
    else:
        bodies = records.column(*kind.texts)
        body = records.spellings(*kind.texts)[0]
        headings = records.headings(kind, body, id_field)
        columns = [*map(records.column, headings), bodies]
        text_fields = [*headings, body]
        if headings:
            notes.append(f"{source}: reading {quoted(text_fields)} (`columns=` picks others)")
    id_names = [id_field] if id_field else kind.ids
    has_ids = id_field or (id_field is None and records.spellings(*kind.ids))
    ids = records.column(*id_names) if has_ids else None
    collection = _collected(columns, ids, list(records.by_line), source)
    of_ids = records.spellings(*id_names) if has_ids else []
    of_texts = [spelling for name in text_fields for spelling in records.spellings(name)]
    others = partial(records.other_columns, of_ids, of_texts)
    return replace(
        collection, notes=notes, columns=text_fields, id_column=id_field, other_columns=others
    )


def _cell(record: dict[str, Any], keys: list[str], source: str, line: int) -> str:
    """The record's text under the first of these keys that is not null, or nothing."""
    for key in keys:
        if isinstance(value := record.get(key), str):
            return value
        if value is not None:
            raise FileError.at(source, f"{key!r} holds {value!r:.60}, which is no text", line)
    return ""


def _collected(
    columns: list[list[str]], ids: list[str] | None, lines: Sequence[int], source: object
) -> SourceTexts:
    """Join the columns into texts, and check the ids or else number the texts by line."""
    texts = [CELL_JOINER.join(filter(None, cells)) for cells in zip(*columns, strict=True)]
    if ids is None:
        return SourceTexts(texts, list(map(str, lines)), are_numbered=True)
    seen: dict[str, int] = {}
    for name, line in zip(ids, lines, strict=True):
        if not name or seen.setdefault(name, line) != line:
            problem = f"the id {name!r} is also on line {seen[name]}" if name else "has no id"
            advice = "`id_column=` picks another column, and `id_column=''` numbers the texts"
            raise FileError.at(source, f"{problem}; {advice}", line)
    return SourceTexts(texts, ids)
