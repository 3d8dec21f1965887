"""Lists of concepts with no hierarchy, such as a shop's few categories."""

import re
from collections.abc import Sequence

from semkin.formats.classifications import headings
from semkin.formats.classifications.classification import Classification
from semkin.formats.tables.header import mostly
from semkin.formats.tables.table import Table
from semkin.taxonomy.source import Source

_NAME_HEADINGS = (*headings.LABEL_NAMES, "category", "class", "concept", "term")
_BULLET = re.compile(r"^[-*+•◦▪]\s+")
# Signs of cells, of keys with values, of brackets or of paths.
_STRUCTURE = re.compile(r"[\t,;|={}]|\w:\s|^[(\[<>]|\w\s*>\s*\w")
_MOST_WORDS = 8


def is_list_of_names(lines: Sequence[str]) -> bool:
    """Whether lines are names side by side, and not prose, links or the rows of some format."""
    are_nearly_all_distinct = 10 * len(set(lines)) >= 9 * len(lines)
    if len(lines) < 2 or not are_nearly_all_distinct:
        return False
    if mostly(lambda line: bool(_STRUCTURE.search(line)), lines):
        return False
    words = [line.split() for line in lines]
    if all(len(pair) == 2 for pair in words):
        # Lines of two words may be links, as in `cat pet`. They are taken to be so if a second
        # word is also a first word, or if at most half of the second words are distinct.
        firsts, seconds = zip(*words, strict=True)
        if not set(firsts).isdisjoint(seconds) or 2 * len(set(seconds)) <= len(seconds):
            return False
    return not mostly(lambda line: len(line.split()) > _MOST_WORDS, lines)


def read_flat_list(table: Table) -> Source | None:
    """The concepts of a table of names, perhaps with ids and definitions; None for any other."""
    name_column = 0 if table.width == 1 else table.find(*_NAME_HEADINGS)
    if name_column is None:
        return None
    id_column = headings.named_column(table, (*headings.ID_NAMES, "category_id"), [name_column])
    definition_column = headings.named_column(table, headings.DEFINITION_NAMES, [name_column])
    if len({name_column, id_column, definition_column} - {None}) < table.width:
        return None  # The table has some further column.
    names = [_BULLET.sub("", cell) for cell in table.column(name_column)]
    if not any(names) or (table.width == 1 and not is_list_of_names(names)):
        return None
    note = f"{table.source}: has no hierarchy, so its concepts stand side by side"
    classification = Classification(table.source, [*table.notes, note])
    ids = headings.cells_of(table, id_column)
    definitions = headings.cells_of(table, definition_column)
    rows = zip(table.lines, names, ids, definitions, strict=True)
    for line, name, code, definition in rows:
        if concept := code or name:
            classification.add(concept, name, line)
            classification.definitions[concept] = definition
    return classification.source(may_be_flat=True)
