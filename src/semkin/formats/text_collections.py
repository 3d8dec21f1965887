"""Collections of texts: a folder of files, a table, JSON Lines, or one text a line."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from semkin.errors import FileError, quoted
from semkin.formats.files import (
    StrPath,
    display_name,
    plain_suffix,
    read_bytes,
    read_head,
    read_text,
    reporting,
)
from semkin.formats.json_files import FIRST_FIELD, JSON_SUFFIXES, json_records
from semkin.formats.tables.columns import choose_columns
from semkin.formats.tables.header import name_key
from semkin.formats.tables.table import PLAIN_LIST, Table, read_table
from semkin.formats.text_encoding import NotTextError, assume_encoding, decoded, report_code_page

TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".parquet")
_TEXT_SUFFIXES = ("", ".txt", ".text", ".md", ".markdown", ".rst", ".tex", ".eml")
_TEXT_NAMES = ("text", "body", "content", "document", "abstract", "description", "sentence")
_ID_NAMES = ("id", "_id", "doc_id", "document_id")
_OTHER_NAMES = ("texts", "title", "summary", "review", "comment", "message", "tweet")
_LONGEST_HEADER = 10_000


class _Names(NamedTuple):
    texts: tuple[str, ...]
    ids: tuple[str, ...]


_DOCUMENTS = _Names(_TEXT_NAMES, _ID_NAMES)
_QUERIES = _Names(("query", "queries", "question", *_TEXT_NAMES), ("query_id", "qid", *_ID_NAMES))


@dataclass(frozen=True)
class TextCollection:
    """What `read_texts` gives."""

    texts: list[str]
    """In the order of the file, or of the files' paths."""
    ids: list[str]
    """One for each text, all different."""
    are_numbered: bool = False
    """Whether the ids are only line numbers."""
    notes: list[str] = field(default_factory=list)
    """What was skipped, and what was taken as the header and the column."""


def read_texts(
    path: StrPath,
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
            file with one text a line. A file may be compressed.
        columns: The column or JSON field of the texts, or several to be joined, by name or by
            number from 1. By default it is one named such as `text`, or else the wordiest.
        id_column: The column or field that names each text. By default it is `id`, or else the
            line number; an empty name insists on line numbers. In a folder, a file's path names it.
        header: Whether a table's first row names the columns. By default it is worked out.
        sheet: A workbook's sheet, by name or number.
        separator: A table's separator. By default it is worked out.
        encoding: That of a file which is not Unicode; by default, cp1252.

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
    naming = None if id_column is None else str(id_column)
    with assume_encoding(encoding):
        return _read(path, _DOCUMENTS, chosen, naming, header, sheet, separator)


def read_queries(path: StrPath) -> TextCollection:
    """As `read_texts`, under the names that columns of queries and their ids go by."""
    return _read(path, _QUERIES, [], None, None, None, None)


def _read(
    path: StrPath,
    names: _Names,
    chosen: list[str],
    naming: str | None,
    header: bool | None,
    sheet: str | int | None,
    separator: str | None,
) -> TextCollection:
    known = names.texts + names.ids + _OTHER_NAMES
    if Path(path).is_dir():
        found = _from_folder(path)
    elif (suffix := plain_suffix(path)) in JSON_SUFFIXES:
        found = _from_json(read_text(path), path, names, chosen, naming)
    elif suffix in TABLE_SUFFIXES or chosen or naming or header or sheet or separator:
        table = read_table(
            path,
            names=known,
            chosen=[*chosen, naming] if naming else chosen,
            header=header,
            sheet=sheet,
            separator=separator or (PLAIN_LIST if _is_one_column(path) else None),
        )
        found = _from_table(table, names, chosen, naming, header)
    elif FIRST_FIELD.match(content := read_text(path)):  # A pipe has no suffix to tell by.
        found = _from_json(content, path, names, [], naming)
    elif header is None and _starts_with_header(content, names):
        found = _from_table(read_table(path, names=known, content=content), names, [], naming, None)
    else:
        lines = content.rstrip().split("\n") if content.strip() else []
        found = _collected([lines], None, range(1, len(lines) + 1), path)
    if not found.texts:
        raise FileError.at(display_name(path), "holds no texts")
    return found


def _from_folder(folder: StrPath) -> TextCollection:
    """Each text file under a folder, named by its path there. Hidden files are left out."""
    texts, skipped, code_pages = {}, [], {}
    for name in sorted(_entries(Path(folder), "")):
        path, suffix = Path(folder, name), Path(name).suffix.lower()
        if path.is_file() and (suffix in _TEXT_SUFFIXES or suffix[1:].isdigit()):
            with suppress(NotTextError):
                texts[name], code_pages[name] = decoded(read_bytes(path), str(path))
        if name not in texts:
            skipped.append(name)
    if others := [name for name in code_pages if code_pages[name]]:
        report_code_page(f"{folder}: {quoted(others, 3)}", code_pages[others[0]])
    if not texts:
        raise FileError.at(folder, f"holds no text files ({', '.join(_TEXT_SUFFIXES[1:])})")
    notes = [f"{folder}: skipped {quoted(skipped)} as not plain text files"] if skipped else []
    return TextCollection(list(texts.values()), list(texts), notes=notes)


def _entries(folder: Path, prefix: str) -> Iterator[str]:
    """All that is below a folder. `rglob` would pass over a locked one without a word."""
    with reporting(folder), os.scandir(folder) as listing:
        entries = [entry for entry in listing if not entry.name.startswith(".")]
    for entry in entries:
        if entry.is_dir(follow_symlinks=False):
            yield from _entries(Path(entry.path), f"{prefix}{entry.name}/")
        else:
            yield prefix + entry.name


def _starts_with_header(content: str, names: _Names) -> bool:
    """A table may come through a pipe, or as the .txt that a spreadsheet saves."""
    first = content[:_LONGEST_HEADER].partition("\n")[0]
    cells = re.split("[\t,;]", first)
    # In prose, a space follows the punctuation.
    are_names = all(len(cell.split()) < 4 and not cell.startswith(" ") for cell in cells)
    return len(cells) > 1 and are_names and any(name_key(cell) in names.texts for cell in cells)


def _is_one_column(path: StrPath) -> bool:
    """Under the lone header `text`, a comma is part of a text even if nobody quoted it."""
    head = read_head(path) if Path(path).is_file() else ""  # A pipe can be read only once.
    return head.partition("\n")[0].strip().strip('"').lower() in ("text", "query")


def _from_table(
    table: Table, names: _Names, chosen: list[str], id_name: str | None, header: bool | None
) -> TextCollection:
    id_column = table.find(*names.ids) if id_name is None else None
    if id_name:
        id_column = table.index(id_name)
    taken = [] if id_column is None or table.width == 1 else [id_column]
    words = [sum(len(cell.split()) for cell in cells) for cells in table.sample.columns]
    columns, is_guess = choose_columns(
        table,
        "the texts",
        names.texts,
        given=chosen,
        taken=taken,
        settle=lambda free: [max(free, key=words.__getitem__)],
        advice="name them with `columns=`",
    )
    ids = None if id_column is None else table.column(id_column)
    found = _collected(list(map(table.column, columns)), ids, table.lines, table.source)
    texts, remarks = found.texts, []
    if is_guess and columns != [table.find("query", "text")]:
        remarks.append(f"reading {table.names[columns[0]]!r} (`columns=` picks others)")
    if header is None and not table.header and len(texts) > 1 and 0 < len(texts[0].split()) < 3:
        remarks.append(f"took {texts[0]!r} as a text (`header=True` if it names the column)")
    if table.width == 1 and _has_gaps(table, texts):
        remarks.append("empty rows are left out, so go by the id, which is the line")
    found.notes.extend(table.notes + [f"{table.source}: {remark}" for remark in remarks])
    return found


def _has_gaps(table: Table, texts: list[str]) -> bool:
    starts, texts = ([1, *table.lines], ["", *texts]) if table.header else (table.lines, texts)
    rows = zip(pairwise(starts), texts, strict=False)
    return any(after - line > 1 + text.count("\n") for (line, after), text in rows)


def _from_json(
    content: str, path: StrPath, usual: _Names, text_fields: list[str], id_field: str | None
) -> TextCollection:
    source = display_name(path)
    records = json_records(content, source)
    if not records:
        raise FileError.at(source, "holds no texts")
    fields = list(dict.fromkeys(name for record in records.values() for name in record))

    def spellings(*names: str) -> list[str]:
        found = ([f for f in fields if name_key(f) == name_key(name)] for name in names)
        return next(filter(None, found), [])

    def column(*names: str) -> list[str]:
        keys = list(names[:1]) if names[0] in fields and len(names) == 1 else spellings(*names)
        if not keys:
            advice = f"its fields are {quoted(fields, 20)}; pick with `columns=` and `id_column=`"
            raise FileError.at(source, f"has no field {names[0]!r}; {advice}")
        return [_cell(record, keys, source, number) for number, record in records.items()]

    parts = [column(name) for name in text_fields] or [column(*usual.texts)]
    id_names = [id_field] if id_field else usual.ids
    has_ids = id_field or (id_field is None and spellings(*usual.ids))
    return _collected(parts, column(*id_names) if has_ids else None, list(records), source)


def _cell(record: dict[str, Any], keys: list[str], source: str, line: int) -> str:
    for key in keys:
        if isinstance(value := record.get(key), str):
            return value
        if value is not None:
            raise FileError.at(source, f"{key!r} holds {value!r:.60}, which is no text", line)
    return ""


def _collected(
    columns: list[list[str]], ids: list[str] | None, lines: Sequence[int], source: object
) -> TextCollection:
    # The bar keeps a phrase from running across two cells.
    texts = [" | ".join(filter(None, cells)) for cells in zip(*columns, strict=True)]
    if ids is None:
        return TextCollection(texts, list(map(str, lines)), are_numbered=True)
    seen: dict[str, int] = {}
    for name, line in zip(ids, lines, strict=True):
        if not name or seen.setdefault(name, line) != line:
            problem = f"the id {name!r} is also on line {seen[name]}" if name else "has no id"
            advice = "`id_column=` picks another column, and `id_column=''` numbers the texts"
            raise FileError.at(source, f"{problem}; {advice}", line)
    return TextCollection(texts, ids)
