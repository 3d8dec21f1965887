"""Which columns of a child-parent table hold the parents, the children and the details.

The header names the column of parents. The children's column is the one that those parents refer
to: if the parents are ids, it is `id`, and if they are names, it is `name`.

A cell may list several parents between `|`. A *level* is a column that holds one rank of the
hierarchy, such as `Tier 1` or `Genus`. A table's `sample` is its first rows. A column is given by
its position, and a *detail* is any other fact about a child, such as its label.
"""

import re
from collections.abc import Iterable, Sequence

from semkin.errors import FileError
from semkin.formats.classifications import headings, level_columns
from semkin.formats.classifications.headings import CHILD_NAMES, OWN_NAMES
from semkin.formats.notes import warned
from semkin.formats.tables.columns import choose_columns, named_columns
from semkin.formats.tables.header import mostly, name_key
from semkin.formats.tables.table import Table

_DETAIL_NAMES = {
    "label": headings.LABEL_NAMES,
    "parent label": headings.PARENT_LABEL_NAMES,
    "synonyms": headings.SYNONYM_NAMES,
    "definition": headings.DEFINITION_NAMES,
    "relation": headings.RELATION_NAMES,
    "obsolete": headings.OBSOLETE_NAMES,
    "accepted": headings.ACCEPTED_NAMES,
}
# These may part a cell's parents too. But one name may hold them, so cells are split at them only
# to settle a tie between columns.
_LIST_MARKS = re.compile(r"""[;,\[\]'"]""")


def link_columns(table: Table, parent: str | None, child: str | None) -> tuple[int, int]:
    """The columns of the parents and of the children. The user may have named either."""
    # `choose_columns` takes what is `given`, or else a column with one of the headings, or else
    # the only one not `taken`. If several remain, `settle` must pick one, or it is an error.
    children = [table.index(child)] if child else next(named_columns(table, CHILD_NAMES), [])
    (parent_column,) = choose_columns(
        table,
        "the parents",
        headings.parent_names(table.header),
        given=[parent] if parent else [],
        taken=children,
        advice="add a header such as child,parent, or name the column with `parent_column=`"
        + _advice_on_levels(table),
    ).columns
    (child_column,) = choose_columns(
        table,
        "the children",
        (),
        given=[child] if child else [],
        taken=[parent_column],
        settle=lambda others: _referred_to(table, parent_column) or others,
        advice="name the column with `child_column=`",
    ).columns
    if child_column == parent_column:
        raise FileError.at(table.source, "`parent_column=` and `child_column=` must differ")
    if child and (better := _better_columns(table, parent_column, [child_column])):
        doubt = (
            f"the parents match {table.names[better[0]]!r}, and not {table.names[child_column]!r}"
        )
        table.notes.append(warned(f"{table.source}: {doubt}; check `child_column=`"))
    return parent_column, child_column


def _advice_on_levels(table: Table) -> str:
    """The end of an error message, which suggests `level_columns=`; or nothing.

    Levels are advised only where two columns hold names, and the names of one repeat.
    """
    columns = [list(filter(None, cells)) for cells in table.sample.columns]
    names = [cells for cells in columns if cells and not mostly(headings.is_code, cells)]
    if len(names) > 1 and any(len(set(cells)) < len(cells) for cells in names):
        return "; if each column is a level, name them with `level_columns=`"
    return ""


def _referred_to(table: Table, parent_column: int) -> list[int]:
    """The column that the parents refer to, or several if that is open, or none.

    Headings such as `child_id` are tried first, and then those such as `id` or `category`.
    """

    def columns_named(names: Sequence[str]) -> list[int]:
        groups = named_columns(table, names, [parent_column])
        return list(dict.fromkeys(column for (column,) in groups))

    named_as_child = columns_named(CHILD_NAMES)
    candidates = named_as_child or columns_named(OWN_NAMES)
    if len(candidates) > 1:
        candidates = _holding_most_parents(table, parent_column, candidates)
    # The cells overrule the headings.
    if better := _better_columns(table, parent_column, candidates[:1]):
        return better
    if len(candidates) > 1:  # `parent_category` goes with `category`.
        kind = name_key(table.names[parent_column]).removeprefix("parent")
        of_same_kind = columns_named([kind, f"child_{kind}"])
        candidates = [column for column in candidates if column in of_same_kind] or candidates
    # Of columns headed as children, the first will do. A tie between others is left open.
    return candidates[:1] if named_as_child else candidates


def _holding_most_parents(table: Table, parent_column: int, columns: list[int]) -> list[int]:
    """Those of the columns in which the most parents are found. `_LIST_MARKS` break a tie."""
    cells = set(table.column(parent_column))
    parents = _parents(cells)
    parts_of_lists = _parents(_LIST_MARKS.sub("|", cell) for cell in cells)
    counts = {}
    for column in columns:
        ids = table.column(column)
        counts[column] = _matches(parents, ids), _matches(parts_of_lists, ids)
    return [column for column in columns if counts[column] == max(counts.values())]


def _parents(cells: Iterable[str]) -> set[str]:
    """The distinct parents in these cells, without leading zeros or a closing `.0`."""
    parts = (part for cell in set(cells) for part in cell.split("|"))
    return {part.strip().removesuffix(".0").lstrip("0") for part in parts} - {""}


def _matches(parents: set[str], cells: Iterable[str]) -> int:
    """How many parents are among the cells, even where a spreadsheet has dropped zeros."""
    return len(parents.intersection(cell.lstrip("0") for cell in cells))


def _better_columns(table: Table, parent_column: int, chosen: list[int]) -> list[int]:
    """The columns that would do better as the children's than a `chosen` one, if there are any.

    None does if a chosen one holds over half of the parents. Otherwise they are those that hold
    the most, if that is over half. In a tie, a column that is headed as ids wins.
    """
    if table.width == 2:
        return []
    sample = table.sample.columns
    first_parents = _parents(sample[parent_column])
    for column in chosen:  # The first rows mostly settle it.
        if first_parents and 2 * _matches(first_parents, sample[column]) >= len(first_parents):
            return []
    parent_cells = table.column(parent_column)
    parents = _parents(parent_cells)
    merits = {}
    for column in range(table.width):
        if column == parent_column:
            continue
        cells = table.column(column)
        # A copy of the parents' column holds them too, and so does a level, whose cells repeat.
        # Pass over those, and any column with an empty cell in the sample, unless it is chosen.
        is_copy = 2 * sum(map(str.__eq__, cells, parent_cells)) >= len(cells)
        repeats_much = 4 * len(set(cells)) <= len(cells)
        could_be_ids = all(sample[column]) and not is_copy and not repeats_much
        held = _matches(parents, cells) if could_be_ids or column in chosen else 0
        if 2 * held > len(parents):
            merits[column] = held, headings.is_id_heading(table.names[column])
    if merits.keys() & chosen:
        return []
    return [column for column, merit in merits.items() if merit == max(merits.values())]


def detail_columns(table: Table, parent: int, child: int) -> dict[str, int]:
    """The column of each role, such as `label` or `definition`, that the table has."""
    columns = {}
    for role, names in _DETAIL_NAMES.items():
        column = table.find(*names)
        if column is not None and column not in (parent, child):
            columns[role] = column
    if "label" not in columns:
        columns.pop("parent label", None)
        # Codes need labels, so guess a column. That of the definitions may serve as both.
        taken = [parent, child]
        taken += [column for role, column in columns.items() if role != "definition"]
        if table.header and mostly(headings.is_code, table.sample.columns[child]):
            columns |= _guessed_labels(table, taken)
    return columns


def _guessed_labels(table: Table, taken: list[int]) -> dict[str, int]:
    """The columns from which to label codes, where none is named as the labels.

    These are the levels, under the roles `tier 0`, `tier 1` and so on, if each row's deepest one
    tells it apart. Otherwise, or if a heading suggests a name, it is one column of text: `title`.
    """
    levels = level_columns.named_levels(table).values()
    # A level's `key` is the column of its codes, or else of its names.
    tiers = [level.key for level in levels if level.key not in taken]
    texts = headings.text_columns(table, [*taken, *tiers])
    if len(tiers) > 1 and not (texts and headings.is_label_heading(table.names[texts[0]])):
        rows = zip(*(table.sample.columns[tier] for tier in tiers), strict=True)
        if headings.could_label([next(filter(None, reversed(row)), "") for row in rows]):
            return {f"tier {number}": column for number, column in enumerate(tiers)}
    return {"title": texts[0]} if texts else {}
