"""Cells in a column of parents that are not one concept's id: `NULL` for none, or `mammal|pet`."""

import re
from collections.abc import Sequence

from semkin.formats.ontologies.ontology import TOP_CLASSES

# What databases, R and pandas write where a root has no parent.
NO_PARENT = ("NULL", "\\N", "#N/A", "NaN", "-1", "[]", *sorted(TOP_CLASSES))
_MAYBE_NO_PARENT = ("NA", "N/A", "n/a", "null", "None", "none", "nan", "-")
_SEVERAL = re.compile(r"\s*[|;,]\s*")


def marks_for_none(rowless: list[str], zero_is_mark: bool) -> list[str]:
    """Of the parents that have no row of their own, those that only mean "no parent".

    A doubtful one counts only if all the others are marks too: beside `EU`, `NA` is a name.
    """
    doubtful = (*_MAYBE_NO_PARENT, "0") if zero_is_mark else _MAYBE_NO_PARENT
    if all(name in doubtful or name in NO_PARENT for name in rowless):
        return rowless
    return [name for name in rowless if name in NO_PARENT]


def listed_parents(cell: str, known: set[str], is_plural: bool) -> list[str]:
    """The parts of a cell such as `mammal|pet` or `['mammal', 'pet']`; or none, if it is a name.

    `known` has the table's ids, and `is_plural` says whether the heading is, as `parents` is.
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
    """Whether the parent `1.0` is the child `1`. pandas writes so once a root's cell is empty."""
    named = set(parents).difference(NO_PARENT, _MAYBE_NO_PARENT)
    written = all(re.fullmatch(r"(\d+|-1)\.0|", cell) for cell in named)
    return written and all(map(str.isdecimal, children))
