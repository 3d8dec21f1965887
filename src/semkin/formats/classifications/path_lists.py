"""Reading a list of paths such as `A > B > C`. A concept's id is its path, since names repeat."""

import re
from collections.abc import Sequence

from semkin.errors import FileError, LimitError, quoted
from semkin.formats.classifications.classification import (
    MAX_IMPLIED_CHARACTERS,
    MAX_PATH_LEVELS,
    own_ids,
)
from semkin.formats.notes import twin_notes
from semkin.formats.tables.table import Table
from semkin.taxonomy.source import IS_A, Source

COLUMN_NAMES = ("path", "category_path", "full_path", "breadcrumb", "category", "id")
_ID_NAMES = ("id", "category_id", "unique_id", "code")
# `460 - Furniture`, or `460,Furniture` with a path that may be in quotes.
_ID_AND_PATH = re.compile(
    r"(?:(?P<id>[^\s>]+)\s+[-–—:]\s|(?P<number>\d+)[,;|])(?P<path>.*)", re.DOTALL
)
# Levels are parted by `>`, `>>`, `->` or `-->`, but not by a `>` that has a space before it and a
# digit or `=` after it, as in `Screens >50 inch`.
_NEXT_LEVEL = re.compile(r"(?:--?|(?<!\s)|(?!>[\d=]))>+")
_HTML_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")

_Row = tuple[int, str, str]
"""Line number, id (or nothing) and path."""


def is_path(cell: str) -> bool:
    """Whether a `>` stands between two names. In `> 65` and `<br/>` it does not."""
    if ">" not in cell or _HTML_TAG.search(cell):
        return False
    return sum(bool(name.strip()) for name in _NEXT_LEVEL.split(cell)) > 1


def path_column(table: Table) -> int | None:
    """The column that holds the most paths, if any does."""
    counts = [sum(map(is_path, cells)) for cells in table.sample.columns]
    if max(counts) == 0 and table.width == 1:  # A list may start with all its roots.
        # Any long text has the odd `>`, so more than one line in a hundred must be a path.
        return 0 if 100 * sum(map(is_path, table.column(0))) > len(table) else None
    return counts.index(max(counts)) if max(counts) else None


def read_paths(table: Table, column: int) -> Source:
    """A concept for each path, and for each start of one that has no line of its own."""
    notes = list(table.notes)
    position: dict[str, int] = {}
    children: list[int] = []
    parents: list[int] = []
    aliases: dict[str, int] = {}
    implied_characters = 0
    for line, alias, text in _rows(table, column, notes):
        names = [" ".join(name.split()) for name in _NEXT_LEVEL.split(text)]
        if not all(names):
            raise FileError.at(table.source, f"the path {quoted([text])} lacks a name", line)
        if len(names) > MAX_PATH_LEVELS:
            problem = f"a path has more than {MAX_PATH_LEVELS:,} levels, which is the limit"
            raise LimitError(f"{table.source}, line {line}: {problem}")
        path = " > ".join(names)
        # Climb to the nearest known ancestor, and add the paths on the way from the top down.
        new_paths: list[str] = []
        parent = path
        while parent and parent not in position:
            if parent != path:
                implied_characters += len(parent)
            if implied_characters > MAX_IMPLIED_CHARACTERS:
                problem = (
                    f"the unlisted ancestors' paths pass {MAX_IMPLIED_CHARACTERS:,} characters"
                )
                raise LimitError(f"{table.source}, line {line}: {problem}")
            new_paths.append(parent)
            parent = parent.rpartition(" > ")[0]
        for child in reversed(new_paths):
            position[child] = len(position)
            if parent:
                children.append(position[child])
                parents.append(position[parent])
            parent = child
        if alias and aliases.setdefault(alias, position[path]) != position[path]:
            raise FileError.at(table.source, f"the id {alias!r} is given to two paths", line)
    return Source(
        title=table.source,
        ids=list(position),
        parents={IS_A: (children, parents)},
        labels=[path.rpartition(" > ")[2] for path in position],
        aliases=aliases,
        own_ids=own_ids(aliases, len(position)),
        notes=notes + twin_notes(table.source, position, position),
    )


def _rows(table: Table, column: int, notes: list[str]) -> list[_Row]:
    """The line, the id and the path of each row.

    Ids stand in a column of their own, or before each path as in `460 - Furniture`.
    """
    id_column = table.find(*_ID_NAMES)
    # Of two unnamed columns, the other has the ids. `margin` counts empty columns at the left.
    if id_column is None and table.width - table.margin == 2 and table.header is None:
        (id_column,) = {table.margin, table.margin + 1} - {column}
    paths = table.column(column)
    if id_column is not None and id_column != column:
        return list(zip(table.lines, table.column(id_column), paths, strict=True))
    lines = [
        (line, path)
        for line, path in zip(table.lines, paths, strict=True)
        if not path.startswith("# ")
    ]
    matches = [_ID_AND_PATH.fullmatch(path) for _, path in lines]
    if not _has_ids(matches):
        return [(line, "", path) for line, path in lines]
    first = next(index for index, match in enumerate(matches) if match or ">" in lines[index][1])
    if first > 0:
        notes.append(f"skipped what stands above line {lines[first][0]} as a title")
    rows = []
    for (line, text), match in zip(lines[first:], matches[first:], strict=True):
        if match is None:
            raise FileError.at(table.source, f"expected 'id - path', not {quoted([text])}", line)
        path = match["path"].strip('"') if match["number"] else match["path"]
        rows.append((line, match["id"] or match["number"], path))
    return rows


def _has_ids(matches: Sequence[re.Match[str] | None]) -> bool:
    """Whether lines start with ids, and not with a root's name such as `Toys - Outdoor`."""
    id_of_line = {match[0]: match["id"] or match["number"] for match in matches if match}
    if 2 * sum(match is not None for match in matches) <= len(matches):
        return False
    ids = set(id_of_line.values())
    if all(map(str.isdecimal, ids)):  # Numbers are ids even if a few repeat by mistake.
        return 2 * len(ids) > len(id_of_line)
    return len(ids) == len(id_of_line)
