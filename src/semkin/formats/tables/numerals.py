"""Reading a column of numbers as people write them: `1,200.5`, `1.200,5` or `1 200,5`.

A cell may fit the style with a decimal point, that with a decimal comma, or both. The whole column
decides which it has. If all its cells fit both, `1.200` has a decimal point, and `1,200` is refused
as ambiguous.
"""

import math
import re
from collections.abc import Sequence
from unicodedata import normalize

from semkin.errors import FileError

_MISSING = frozenset({"", "-", "–", ".", "?", "na", "n/a", "#n/a", "nan", "null", "none"})


def _style(decimal: str, grouping: str) -> re.Pattern[str]:
    """The pattern of numbers with this decimal mark, and `grouping` between thousands."""
    whole = rf"[1-9]\d{{0,2}}(?:[{grouping} '’]\d{{3}})+|\d+"
    return re.compile(rf"[-+]?(?:(?:{whole})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?")


_POINT = _style(".", ",")
_COMMA = _style(",", ".")
_FROM_POINT = str.maketrans("", "", ", '’")
_FROM_COMMA = str.maketrans(",", ".", ". '’")


def is_missing(cell: str) -> bool:
    """Whether the cell stands for no value, where a number belongs."""
    return cell.casefold() in _MISSING


def is_number(cell: str) -> bool:
    plain = _plain(cell)
    return bool(_POINT.fullmatch(plain) or _COMMA.fullmatch(plain))


def with_doubtful_point(cells: Sequence[str]) -> str | None:
    """A cell such as `1.200`, if nothing in the column says whether its point marks thousands."""
    plain = {cell: _plain(cell) for cell in dict.fromkeys(cells)}
    if all(_POINT.fullmatch(text) and _COMMA.fullmatch(text) for text in plain.values()):
        pointed = (cell for cell, text in plain.items() if "." in text and "e" not in text.lower())
        return next(pointed, None)
    return None


def parse_numbers(cells: Sequence[str], lines: Sequence[int], source: str) -> list[float]:
    """One column's values, with NaN for missing ones. The whole column decides what `,` means."""

    def fault(cell: str, problem: str) -> FileError:
        return FileError.at(source, f"{cell[:80]!r} {problem}", lines[cells.index(cell)])

    plain = {cell: _plain(cell) for cell in dict.fromkeys(cells) if not is_missing(cell)}
    not_point = [cell for cell, text in plain.items() if not _POINT.fullmatch(text)]
    for cell in not_point:
        if not is_number(cell):
            raise fault(cell, "is not a number")
    # Where there is a comma, exactly one of the two styles must fit every cell.
    if not_point or any("," in text for text in plain.values()):
        not_comma = [cell for cell, text in plain.items() if not _COMMA.fullmatch(text)]
        if not_point and not_comma:
            raise fault(not_point[0], f"has a decimal comma, but {not_comma[0]!r} has a point")
        if not not_point and not not_comma:
            cell = next(cell for cell, text in plain.items() if "," in text)
            raise fault(cell, "may have a decimal or a thousands comma; write it without a comma")
    marks = _FROM_COMMA if not_point else _FROM_POINT
    values = {cell: float(text.translate(marks)) for cell, text in plain.items()}
    for cell, value in values.items():
        if math.isinf(value):
            raise fault(cell, "is too large")
    return [values.get(cell, math.nan) for cell in cells]


def _plain(cell: str) -> str:
    """The cell with full-width digits, unusual spaces and the minus sign in ASCII."""
    return normalize("NFKC", cell).replace("−", "-")
