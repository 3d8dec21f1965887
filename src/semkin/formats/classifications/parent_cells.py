"""Reading the odd cells in a table's column of parents, which are not one concept's id.

A cell may be a *mark* such as `NULL`, which says that there is no parent. It may also list several
parents, as `mammal|pet` does, or spell an id as a float.
"""

import re
from collections.abc import Sequence

from semkin.formats.ontologies.ontology import TOP_CLASSES

# What databases, R and pandas write where a root has no parent.
NO_PARENT = ("NULL", "\\N", "#N/A", "NaN", "-1", "[]", *sorted(TOP_CLASSES))
_MAYBE_NO_PARENT = ("NA", "N/A", "n/a", "null", "None", "none", "nan", "-")
_SEVERAL = re.compile(r"\s*[|;,]\s*")


def marks_for_none(rowless: list[str], zero_is_mark: bool) -> list[str]:
    """Of the parents that have no row of their own, those that only mean "no parent".

    A doubtful one counts only if all the others are marks too: beside `EU`, `NA` is a name. With
    `zero_is_mark`, `0` is among the doubtful ones.
    """
    doubtful = (*_MAYBE_NO_PARENT, "0") if zero_is_mark else _MAYBE_NO_PARENT
    if all(name in doubtful or name in NO_PARENT for name in rowless):
        return rowless
    return [name for name in rowless if name in NO_PARENT]


def listed_parents(cell: str, known: set[str], is_plural: bool) -> list[str]:
    """The parents that a cell such as `mammal|pet` or `['mammal', 'pet']` lists; none for one name.

    `known` has the table's ids. `is_plural` says that the column's heading is a plural, such as
    `parents`. Bars are tried first, then commas and semicolons too, and last spaces.
    """
    barred = list(filter(None, map(str.strip, cell.split("|")))) if "|" in cell else []
    if barred and (is_plural or not known.isdisjoint(barred)):
        return barred
    is_bracketed = cell[0] + cell[-1] == "[]"
    parts = [part.strip("'\" ") for part in _SEVERAL.split(cell[1:-1] if is_bracketed else cell)]
    parts = list(filter(None, parts))
    if parts and parts != [cell] and (is_bracketed or known.issuperset(parts)):
        return parts
    words = cell.split()
    return words if is_plural and len(words) > 1 and known.issuperset(words) else []


def are_floats(parents: Sequence[str], children: Sequence[str]) -> bool:
    """Whether the parents are whole ids written as floats, so that `1.0` is the concept `1`.

    pandas writes a column of integers in that way if it has an empty cell, as a root does.
    """
    named = set(parents).difference(NO_PARENT, _MAYBE_NO_PARENT)
    written = all(re.fullmatch(r"(\d+|-1)\.0|", cell) for cell in named)
    return written and all(map(str.isdecimal, children))
