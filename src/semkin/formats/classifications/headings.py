"""The headings that a classification's columns go by, and which columns hold ids and labels.

Each list of names is in order of preference. Headings are compared by `name_key`, so `Parent ID` is
`parent_id`. Wherever a function has `taken`, that lists the columns which are in use already.
"""

import re
from collections.abc import Collection, Sequence

from semkin.formats.tables.columns import named_columns
from semkin.formats.tables.header import mostly, name_key
from semkin.formats.tables.numerals import is_missing
from semkin.formats.tables.table import Table

_KINDS = ("id", "code", "tax_id", "", "term", "concept", "category", "class", "node", "name")
PARENT_NAMES = (
    *(f"parent_{kind}" for kind in _KINDS),
    *(f"parent_{kind}_id" for kind in ("term", "concept", "category", "class", "node")),
    "parents", "parent_ids", "broader", "broader_term", "hypernym", "superclass",
    "is_a", "subclass_of", "subtype_of", "supertype", "subcategory_of", "child_of",
)  # fmt: skip
CHILD_NAMES = (*(f"child_{kind}" for kind in _KINDS), "narrower", "hyponym", "subclass")
ID_NAMES = ("id", "unique_id", "code", "identifier", "notation", "uri", "iri", "key", "taxon_id")
_KIND_NAMES = tuple(name for kind in _KINDS if kind for name in (f"{kind}_id", kind))
OWN_NAMES = (*_KIND_NAMES, *ID_NAMES)
"""The headings of the column that names a row's own concept."""
LABEL_NAMES = (
    "preferred_label", "pref_label", "label", "child_label", "child_name", "name", "title",
    "category_name", "preferred_term", "display_name", "scientific_name",
)  # fmt: skip
PARENT_LABEL_NAMES = ("parent_label", "parent_name")
SYNONYM_NAMES = ("synonyms", "synonym", "alt_labels", "alt_label")
DEFINITION_NAMES = ("definition", "definitions", "description", "gloss")
RELATION_NAMES = ("relation", "relationship", "predicate")
OBSOLETE_NAMES = ("obsolete", "is_obsolete", "deprecated")
ACCEPTED_NAMES = ("accepted_name_usage_id", "accepted_taxon_id", "accepted_id", "synonym_of")
"""The headings of a column that makes its row a synonym of another row, as in Darwin Core."""
COLUMN_NAMES = (
    *PARENT_NAMES, *CHILD_NAMES, *OWN_NAMES, *LABEL_NAMES, *RELATION_NAMES,
    # These mark a header, though they do not say which way a link points.
    "source", "target", "from", "to", "subject", "object",
)  # fmt: skip

# Publishers put their own words into headings: `2022 NAICS US Code`, `broaderUri`, `name_en`.
# An id's heading has `id`, `code` or the like as its last word: `taskId` does, and `valid` not.
_ID_ENDING = re.compile(r"(?:[a-z](?=[A-Z])|[\W_]|^)(?i:id|code|key|uri|iri|ui)$|[A-Z]Code$")
_OF_PARENT = re.compile(r"parent|broader")
_NOT_AN_ID = re.compile(r"label|title|type|level|depth|count|desc|^has|^is")
_OF_LABEL = re.compile(r"label|title|name")
_OF_DESCRIPTION = re.compile(r"desc")


def is_id_heading(heading: str) -> bool:
    return bool(_ID_ENDING.search(heading))


def is_code(cell: str) -> bool:
    """Whether a cell looks like `11-1011`, `A00.1` or `XII`, and not like a name."""
    return " " not in cell and (any(map(str.isdigit, cell)) or (cell.isupper() and len(cell) < 5))


def parent_names(header: Sequence[str] | None) -> list[str]:
    """The known names of a column of parents, and then the header's own such names."""
    return [*PARENT_NAMES, *filter(_names_parent_ids, header or ())]


def _names_parent_ids(heading: str) -> bool:
    """True for `broaderUri` and `Parent Task ID`, and false for `parent_level_id`."""
    key = name_key(heading)
    is_id = is_id_heading(heading) or key.endswith("id")
    return is_id and bool(_OF_PARENT.search(key)) and not _NOT_AN_ID.search(key)


def named_column(table: Table, names: Collection[str], taken: Collection[int]) -> int | None:
    """The column of the first of these names that the header holds."""
    return next((column for (column,) in named_columns(table, list(names), taken)), None)


def is_label_heading(heading: str) -> bool:
    return bool(_OF_LABEL.search(name_key(heading)))


def could_label(cells: Sequence[str], is_named: bool = False) -> bool:
    """Whether enough of the cells differ to be labels. Fewer do if the column `is_named` so."""
    distinct = len({cell for cell in cells if not is_missing(cell)})
    return distinct > len(cells) * (1 / 2 if is_named else 2 / 3)


def text_columns(table: Table, taken: Collection[int]) -> list[int]:
    """The columns that may label a row, the likeliest first, without any about its parent."""
    keys = list(map(name_key, table.names))
    are_named = [bool(_OF_LABEL.search(key) or _OF_DESCRIPTION.search(key)) for key in keys]
    free = [
        column
        for column, cells in enumerate(table.sample.columns)
        if column not in taken and not _OF_PARENT.search(keys[column])
        if could_label(cells, are_named[column]) and not mostly(is_code, cells)
    ]

    def unlikeliness(column: int) -> tuple[bool, bool]:
        return not _OF_LABEL.search(keys[column]), not _OF_DESCRIPTION.search(keys[column])

    return sorted(free, key=unlikeliness)


def label_column(table: Table, taken: Collection[int]) -> int | None:
    """The column that is named as the labels, or else the likeliest one of text."""
    named = named_column(table, LABEL_NAMES, taken)
    return next(iter(text_columns(table, taken)), None) if named is None else named


def definitions(table: Table, taken: Collection[int | None]) -> list[str]:
    """Each row's definition, which is empty if the table has no such column."""
    in_use = [column for column in taken if column is not None]
    return cells_of(table, named_column(table, DEFINITION_NAMES, in_use))


def cells_of(table: Table, column: int | None) -> list[str]:
    return [""] * len(table) if column is None else table.column(column)
