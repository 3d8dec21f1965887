"""Reading a table with a column for each level, such as `Department, Aisle, Shelf`.

A level may also have two columns, a code and a title. Each row is a path from the top, and its
*end* is the concept that the path leads to.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise, zip_longest

from semkin.errors import FileError, quoted
from semkin.formats.classifications import headings
from semkin.formats.classifications.classification import ASIDES, Classification
from semkin.formats.classifications.level_columns import Level
from semkin.formats.notes import tally, warned
from semkin.formats.tables.header import mostly
from semkin.formats.tables.table import Table
from semkin.taxonomy.source import Source

# What databases, R and pandas write for an empty cell. People write the doubtful ones as names too.
_EMPTY_MARKS = frozenset({"NULL", "\\N", "#N/A", "NaN"})
_DOUBTFUL_MARKS = frozenset({"N/A", "n/a", "NA", "na", "null", "nan", "-"})
_LEAF_NAMES = (*headings.LABEL_NAMES, "item", "product")

_Step = tuple[str, str]
"""One level of a path: its key, which is a code or a name, and its title if it has one."""


def read_levels(table: Table, levels: list[Level]) -> Source:
    """The taxonomy of a table whose `levels` run from the top down.

    The ids are codes if the levels hold codes that have titles or labels, and otherwise paths of
    names, such as `Food > Dairy`. A further column of ids gives the ends other ids, their aliases.
    """
    used = [column for level in levels for column in level if column is not None]
    reading = f"{table.source}: the levels are {' > '.join(table.names[key] for key, _ in levels)}"
    classification = Classification(table.source, [*table.notes, reading])
    paths = list(_paths(table, levels, classification.notes))
    has_titles = all(level.title is not None for level in levels)
    last_steps = (path[-1] for path in paths if path)
    has_codes = mostly(headings.is_code, (key for key, _ in last_steps))
    label = headings.label_column(table, used) if has_codes and not has_titles else None
    if has_codes and (has_titles or label is not None):
        # Each code is labelled by its level's title, or a row's last code by the column `label`.
        ends = _add_codes(classification, paths, headings.cells_of(table, label), table.lines)
    else:
        ends = _add_names(classification, _with_leaves(table, paths, used), table.lines)

    ids = headings.cells_of(table, _id_column(table, used))
    definitions = headings.definitions(table, [label])
    for line, end, own_id, definition in zip(table.lines, ends, ids, definitions, strict=True):
        if end:
            classification.alias(own_id, end, line)
            classification.definitions[end] = classification.definitions.get(end) or definition
    if unread := _unread_columns(table, ends):
        doubt = f"rows that have the same levels differ in {quoted(unread)}, which was left out"
        advice = "if a level is missing, give `level_columns=`"
        classification.notes.append(warned(f"{reading}, but {doubt}; {advice}"))
    # A first row with every level, whose top level no other row has, may be a header. Warn of it.
    tops = [path[0] for path in paths if path]
    if table.header is None and len(paths[0]) == len(levels) and tops.count(tops[0]) == 1:
        doubt = f"took {ends[0]!r} as a path; for a header, give the columns by name"
        classification.notes.append(warned(f"{table.source}: {doubt}"))
    return classification.source()


def _unread_columns(table: Table, ends: list[str]) -> list[str]:
    """The columns that tell apart rows which were read as one concept."""
    concept_count = len(set(ends) - {""})
    if concept_count == sum(map(bool, ends)):
        return []

    def value_count(column: int) -> int:
        """How many distinct pairs of an end and a cell there are, where neither is empty."""
        return len({row for row in zip(ends, table.column(column), strict=True) if all(row)})

    return [name for column, name in enumerate(table.names) if value_count(column) > concept_count]


def _id_column(table: Table, used: list[int]) -> int | None:
    """The column that gives each row's end an id. `used` are the columns of the levels."""
    first = table.margin  # The first column that is in use.
    if table.header is None and first not in used and first in table.holding(headings.is_code):
        return first
    return headings.named_column(table, headings.ID_NAMES, used)


def _paths(table: Table, levels: list[Level], notes: list[str]) -> Iterator[list[_Step]]:
    """The steps from the top to each row's concept, or none for a row that is no concept."""
    keys = [table.column(level.key) for level in levels]
    titles = [headings.cells_of(table, level.title) for level in levels]
    marks = _marks_of_empty_cells(table.source, keys, notes)
    is_merged = _looks_merged(keys[0])
    # Files that were joined repeat their header. Such a row is known by its first two levels, and
    # is skipped, as are empty rows and `ASIDES`, such as comments.
    heading = table.header and [table.names[level.key] for level in levels[:2]]
    path: list[_Step] = []
    topless = []  # The names at the top of the rows whose first level is empty.
    rows = zip(table.lines, zip(*keys, strict=True), zip(*titles, strict=True), strict=True)
    for line, row_keys, row_titles in rows:
        steps = [
            ("", "") if key in marks else (key or title, title)
            for key, title in zip(row_keys, row_titles, strict=True)
        ]
        first_level = next((level for level, (key, _) in enumerate(steps) if key), None)
        if first_level is None or list(row_keys[:2]) == heading or row_keys[0].startswith(ASIDES):
            yield []
            continue
        if first_level > 0 and not is_merged:
            key, title = steps[first_level]
            topless.append(title or key)
        elif first_level > 0 and not path:
            raise FileError.at(table.source, "the first row has no top level", line)
        # With merged cells, the empty upper levels are those of the row before.
        path = path[:first_level] + steps[first_level:] if is_merged else steps
        yield [(key, title) for key, title in path if key]
    what = f"{table.source}: rows with no top level, kept as roots"
    notes += map(warned, tally(what, topless))


def _looks_merged(tops: list[str]) -> bool:
    """Whether empty cells stand for the cell above, as a spreadsheet's merged cells do.

    They do if the top level has more empty cells than repeated names.
    """
    filled = list(filter(None, tops))
    empty_count = len(tops) - len(filled)
    repeat_count = len(filled) - len(set(filled))
    return empty_count > repeat_count


def _marks_of_empty_cells(source: str, columns: list[list[str]], notes: list[str]) -> set[str]:
    """The texts, such as `NULL`, that stand for an empty cell in this table.

    `columns` are the levels' keys. For a doubtful mark, such as `N/A`, the first rule that fits
    decides:

    1. `NA` among two-letter codes is a name.
    2. It is empty if a row has it at two adjacent levels. That goes for `None` too. In a table with
       no blank cell, any two doubtful marks at adjacent levels are empty.
    3. It is a name if the table has blank cells, or if the top level has it.
    4. It is read as empty, with a warning.
    """
    values = list(map(set, columns))
    present = set().union(*values)
    doubtful = present & _DOUBTFUL_MARKS
    if any("NA" in cells and all(len(cell) in (0, 2) for cell in cells) for cells in values):
        doubtful.discard("NA")
    sure = set(present & _EMPTY_MARKS)
    if doubtful or "None" in present:
        for upper, lower in pairwise(columns):
            for pair in set(zip(upper, lower, strict=True)):
                counts_as_twice = pair[0] == pair[1] or "" not in present
                if (counts_as_twice and doubtful.issuperset(pair)) or pair == ("None", "None"):
                    sure.update(pair)
    unsure = set() if "" in present else doubtful - sure - values[0]
    notes += tally("cells read as empty", sure)
    what = f"{source}: cells read as empty, though they may be names"
    notes += map(warned, tally(what, unsure))
    return sure | unsure


def _with_leaves(table: Table, paths: list[list[_Step]], used: list[int]) -> list[list[_Step]]:
    """The paths with a column such as `product` as one more level, if the table has one.

    A column that only repeats each row's last level adds none.
    """
    column = headings.named_column(table, _LEAF_NAMES, used)
    if column is None:
        # Failing that, a column headed like labels will do, but only if some rows share a path.
        texts = headings.text_columns(table, used)
        named = [text for text in texts if headings.is_label_heading(table.names[text])]
        paths_repeat = len(set(map(tuple, filter(None, paths)))) < sum(map(bool, paths))
        column = named[0] if named and paths_repeat else None
    if column is None:
        return paths
    rows = list(zip(paths, table.column(column), strict=True))
    # The rows whose cell is the key or the title of their last step.
    repeats = sum(leaf in path[-1] for path, leaf in rows if path and leaf)
    if 2 * repeats > len(rows) and len(set(map(tuple, paths))) == len(paths):
        return paths
    return [
        [*path, (leaf, "")] if path and leaf and leaf not in path[-1] else path
        for path, leaf in rows
    ]


def _add_names(
    classification: Classification, paths: list[list[_Step]], lines: Sequence[int]
) -> list[str]:
    """Add concepts that go by their paths of names, and return each row's end."""
    ends = []
    for line, path in zip(lines, paths, strict=True):
        concept = ""
        for key, title in path:
            concept = classification.add_under(concept, title or key, line)
        ends.append(concept)
    return ends


def _add_codes(
    classification: Classification,
    paths: list[list[_Step]],
    labels: list[str],
    lines: Sequence[int],
) -> list[str]:
    """Add concepts that go by their codes, and return each row's end.

    `labels` has a label for each row's end, which serves where its level has no title.
    """
    links = {  # A top level's code has the parent "".
        (child, parent)
        for path in paths
        for (parent, _), (child, _) in pairwise([("", ""), *path])
        if child != parent
    }
    # Where each parent numbers its children afresh, an id takes in the codes above it. That
    # shows in codes that repeat: there are under three for every four links.
    code_count = len({code for code, _ in links})
    is_local = 4 * code_count < 3 * len(links)
    ends = []
    for line, path, label in zip(lines, paths, labels, strict=True):
        parent = ""
        for (code, title), below in zip_longest(path, path[1:]):
            concept = f"{parent}.{code}" if is_local and parent else code
            # A level may repeat its parent's code. It is then the same concept, and adds no title.
            if concept != parent or not title:
                classification.add(concept, title or ("" if below else label), line)
            classification.link(concept, parent)
            parent = concept
        ends.append(parent)
    return ends
