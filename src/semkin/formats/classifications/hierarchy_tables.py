"""Telling which shape a classification has, and handing it to the reader of that shape.

The shapes are children and parents (`edges.py`), a column for each level (`levels.py`), codes that
nest (`codes.py`), paths such as `A > B` (`path_lists.py`), an indented outline, a flat list, and
SNOMED CT's relationships (`snapshots.py`). The columns that the user names decide first, then the
header, and the values last.

Each reader gives a `Source`, from which a taxonomy is built. `relations` are the kinds of link that
the user chose for the hierarchy. A table's `sample` is its first rows. A *title* is a concept's
label, as in `1.2 Title`, but to the table reader it is a row above the table, which is skipped.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from semkin.errors import FileError, InputError
from semkin.formats.classifications import (
    codes,
    edges,
    flat_lists,
    headings,
    level_columns,
    levels,
    path_lists,
    snapshots,
)
from semkin.formats.classifications.json_trees import read_json_tree
from semkin.formats.classifications.outlines import is_outline, read_outline
from semkin.formats.files import Frame, StrPath, display_name, read_head
from semkin.formats.ontologies.obographs import is_obographs, read_obographs
from semkin.formats.ontologies.ontology import choose_relations, relation_key
from semkin.formats.tables.header import MAX_TITLE_ROWS, name_key
from semkin.formats.tables.table import Table, read_table, table_of
from semkin.taxonomy.source import Source

_NAMES = (
    *headings.COLUMN_NAMES,
    *path_lists.COLUMN_NAMES,
    *codes.TREE_NUMBER_NAMES,
    *snapshots.LINK_COLUMN_NAMES,
)
"""Any of these marks a row as the header."""
_CODE_AND_TITLE = re.compile(r"(\S+?)[:)]?\s+(?:[-–—:]\s+)?(.+)")
_UNKNOWN_SHAPE = (
    "is not a known format. Besides ontologies and wordnets, semkin reads tables of children and "
    "parents, of levels or of codes, lists of A > B paths or of names, outlines, and trees in JSON "
    "or YAML. Put any other shape in a data frame of children and parents, for semkin.load(frame)"
)


@dataclass(frozen=True)
class Columns:
    """The columns that the user named."""

    parent: str | None = None
    child: str | None = None
    code: str | None = None
    levels: Sequence[str] = ()

    def __post_init__(self) -> None:
        if sum(map(bool, (self.parent or self.child, self.code, self.levels))) > 1:
            raise InputError("give one of `parent_column=`, `code_column=` and `level_columns=`")

    def listed(self) -> list[str]:
        return [c for c in (self.parent, self.child, self.code, *self.levels) if c is not None]


def read_hierarchy_table(
    path: StrPath, columns: Columns, sheet: str | int | None, relations: Sequence[str]
) -> Source:
    """The taxonomy of a text file, a workbook or another file that holds a table."""
    chosen = columns.listed()
    read = partial(read_table, path, chosen=chosen, sheet=sheet, advise=False)
    if chosen and not columns.code:
        # Columns given by number need no header, so no row may be taken for a title.
        is_data = (lambda cell: True) if all(map(str.isdecimal, chosen)) else None
        return _read_shape(_with_header(read, is_data, min_columns=2), columns, relations)
    head = read_head(path)
    if not chosen and sheet is None and is_outline(head) and not _has_parent_heading(head):
        return _with_is_a_only(read_outline(path), relations)

    # One column will do here, and a lone cell that is a path is data, not a title to skip.
    table = _with_header(read, path_lists.is_path, min_columns=1)
    if table.width == 1 and path_lists.path_column(table) is None:
        table = _from_lines(table, lambda: _with_header(read, None, min_columns=2), columns)
    return _read_shape(table, columns, relations)


def _from_lines(lines: Table, read_columns: Callable[[], Table], columns: Columns) -> Table:
    """The table of a file that was read as one column of `lines`.

    Its lines may be codes with titles, bare codes or names. If not, `read_columns` reads the file
    again, insisting on two columns.
    """
    if table := _codes_before_titles(lines):
        return table
    cells = lines.column(0)
    if columns.code and not any(re.search(r"[\s,;|]", cell) for cell in cells):
        return lines
    has_header = bool(cells) and _has_parent_heading(cells[0])
    if not has_header and flat_lists.is_list_of_names(cells):
        return lines
    try:
        return read_columns()
    except FileError as error:
        raise FileError.at(lines.source, _UNKNOWN_SHAPE) from error


def read_hierarchy_frame(frame: Frame, columns: Columns, relations: Sequence[str]) -> Source:
    return _read_shape(read_table(frame), columns, relations)


def read_hierarchy_document(
    path: StrPath, document: Any, columns: Columns, relations: Sequence[str]
) -> Source:
    """`document` is what a file in JSON or YAML holds."""
    if is_obographs(document) and not columns.listed():
        return read_obographs(path, document, relations)
    # Nested names come back as a finished `Source`, and flat records or linked ids as a `Table`.
    tree = read_json_tree(display_name(path), document)
    if not isinstance(tree, Table):
        if columns.listed():
            raise InputError("columns cannot be chosen for nested JSON or YAML")
        return _with_is_a_only(tree, relations)
    if not columns.listed() and _is_keyed_by_codes(document, tree):
        columns = Columns(code="code")
    return _read_shape(tree, columns, relations)


def _is_keyed_by_codes(document: Any, table: Table) -> bool:
    """Whether the document maps each record's `code` to that record, and the codes nest."""
    column = table.find("code")
    if column is None or not isinstance(document, dict) or _names_parents(table):
        return False
    return list(document) == table.column(column) and codes.possible_column(table) == column


def _has_parent_heading(head: str) -> bool:
    """Whether the first line names the columns of links. `Single parent` is only a name."""
    line = head.lstrip().partition("\n")[0]
    cells = re.split(r"[\t,;|]", line)
    fewest_known = 1
    if len(cells) == 1:  # Spaces may part the columns, but then one known word is too little.
        cells = line.split()
        fewest_known = 2
    known = set(map(name_key, cells)).intersection(map(name_key, headings.COLUMN_NAMES))
    return len(known) >= fewest_known and not known.isdisjoint(map(name_key, headings.PARENT_NAMES))


def _with_header(
    read: Callable[..., Table], is_data: Callable[[str], bool] | None, min_columns: int
) -> Table:
    """Read the table, and read it again if that missed a header which only a pattern shows.

    The table reader knows a header by a list of names, and no list has `Tier 2` or `NAICS Code`.
    It skips *titles*, the rows above a table. `is_data` knows a cell that is no title.
    """
    table = read(names=_NAMES, is_data=is_data, min_columns=min_columns)
    if table.header is not None and table.find(*_NAMES) is not None:
        if not any("as a title" in note for note in table.notes):
            return table
        # Rows were skipped, so what passed for the header may be a row of labels such as `name`,
        # below the true one. If the very first row names levels, take that instead.
        top = _first_rows(read(header=False, min_columns=min_columns))[0]
        return read(names=top, header=True, min_columns=2) if _names_levels(top) else table
    # No listed name was found. Look for a row that names levels, or ids in one of the first two,
    # and read again with that row's cells among the known names.
    rows = _first_rows(table)
    for row in rows:
        if _names_levels(row) or (row in rows[:2] and any(map(headings.is_id_heading, row))):
            return read(names=[*_NAMES, *row], min_columns=min(len(row), 2))
    return table


def _first_rows(table: Table) -> list[Sequence[str]]:
    """The header and the rows that could be one. A lone column is cut at any separator."""
    rows: list[Sequence[str]] = [table.header] if table.header else []
    rows += zip(*(cells[:MAX_TITLE_ROWS] for cells in table.sample.columns), strict=True)
    return [re.split(r"[\t,;|]", row[0]) for row in rows] if table.width == 1 else rows


def _names_levels(row: Sequence[str]) -> bool:
    """Whether a row has two or more different headings of levels, such as `Tier 1`, `Tier 2`."""
    return len(set(filter(level_columns.is_level_heading, row))) > 1


def _codes_before_titles(table: Table) -> Table | None:
    """Lines such as `1.2 Title`, as a table of two columns. None unless all lines are such."""
    matches = list(map(_CODE_AND_TITLE.fullmatch, table.column(0)))
    rows = [
        [match[1], match[2]]
        for match in matches
        if match and headings.is_code(match[1]) and not re.search("[,;|]", match[1])
    ]
    if len(rows) < len(matches) or not rows:
        return None
    return table_of(table.source, ["code", "title"], rows, table.lines)


def _read_shape(table: Table, columns: Columns, relations: Sequence[str]) -> Source:
    """The taxonomy of a table in any shape."""
    if not table.sample.lines:
        raise FileError.at(table.source, "holds no concepts")
    table = _without_single_quotes(table)
    if snapshots.has_relationships(table):
        return snapshots.read_relationships(table, relations)
    source = None
    if columns.code:
        source = codes.read_codes(table, table.index(columns.code))
    elif columns.levels:
        source = levels.read_levels(table, level_columns.chosen_levels(table, columns.levels))
    elif not columns.listed() and not _names_parents(table):
        source = _without_parents(table)
    if source is None:
        return edges.read_edges(table, columns.parent, columns.child, relations)
    return _with_is_a_only(source, relations)


def _names_parents(table: Table) -> bool:
    return table.width > 1 and table.find(*headings.parent_names(table.header)) is not None


def _without_single_quotes(table: Table) -> Table:
    """Take off the single quotes that some exports put around every cell of a column."""

    def are_quoted(cells: Sequence[str]) -> bool:
        filled = list(filter(None, cells))
        return bool(filled) and all(len(cell) > 1 and cell[0] == cell[-1] == "'" for cell in filled)

    if not any(map(are_quoted, table.sample.columns)):
        return table
    columns = [
        [cell[1:-1].replace("''", "'") for cell in cells] if are_quoted(cells) else cells
        for cells in map(table.column, range(table.width))
    ]
    names = [name.strip("'") for name in table.names]
    bare = table_of(table.source, names, list(map(list, zip(*columns, strict=True))), table.lines)
    return replace(bare, header=table.header and names, notes=table.notes)


def _with_is_a_only(source: Source, relations: Sequence[str]) -> Source:
    """Refuse any other relation that the user chose, since this shape has only is-a links."""
    choose_relations(source.title, map(relation_key, relations), ())
    return source


def _without_parents(table: Table) -> Source | None:
    """Read a table whose header names no parents: as paths, levels, codes or a flat list.

    None means that it may still be one of children and parents.
    """
    # Levels are *named* by headings such as `Tier 1` or `Genus`, *paired* if each has an id and a
    # title, and *evident* if rows with no header spell out paths. Codes are *evident* if they
    # surely nest, and *possible* if they only seem to, which the user must then confirm.
    named = level_columns.named_levels(table)
    paths = path_lists.path_column(table)
    if paths is not None and _is_list_of_paths(table, paths, list(named.values())):
        return path_lists.read_paths(table, paths)
    paired = level_columns.paired_levels(table)
    if len(named) >= max(len(paired), 1):
        return levels.read_levels(table, level_columns.from_the_top(table, named))
    if unnamed := paired or level_columns.evident_levels(table):
        return levels.read_levels(table, unnamed)
    if (column := codes.evident_column(table)) is not None:
        return codes.read_codes(table, column)
    if (column := codes.possible_column(table)) is not None:
        name = table.names[column]
        option = name if table.header and name.isidentifier() else column + 1
        problem = f"if each code in {name!r} starts with its parent's, give `code_column={option}`"
        raise FileError.at(table.source, f"no heading names the parents; {problem}")
    # Few of its cells are paths, but the column is still read as paths if its heading says so.
    if paths is not None and name_key(table.names[paths]) in map(name_key, path_lists.COLUMN_NAMES):
        return path_lists.read_paths(table, paths)
    if flat := flat_lists.read_flat_list(table):
        return flat
    if not _could_hold_links(table):
        raise FileError.at(table.source, _UNKNOWN_SHAPE)
    return None


def _is_list_of_paths(table: Table, column: int, named: list[level_columns.Level]) -> bool:
    """Whether enough of a column's cells are paths, and not just a few titles such as `Age > 65`.

    More are needed if the column is among the `named` levels.
    """
    cells = table.sample.columns[column]
    share = sum(map(path_lists.is_path, cells)) / len(cells)
    is_level = any(column in level for level in named)
    return table.width == 1 or share > (3 / 4 if is_level else 1 / 4)


def _could_hold_links(table: Table) -> bool:
    """Whether this is a table at all, and not some other format that was cut at its commas."""
    if table.header is not None:
        return table.width > 1
    filled_counts = [sum(map(bool, row)) for row in zip(*table.sample.columns, strict=True)]
    # The `margin` is the empty columns before the first one in use.
    are_mostly_full = 2 * filled_counts.count(table.width - table.margin) > len(filled_counts)
    first_cell = table.sample.columns[0][0]
    is_cut_in_brackets = first_cell.count("(") != first_cell.count(")")
    return table.width > 1 and len(filled_counts) > 1 and are_mostly_full and not is_cut_in_brackets
