"""Tables of words or concepts and how often each occurs."""

import math

from semkin.errors import FileError
from semkin.formats.files import StrPath
from semkin.formats.tables.columns import choose_columns
from semkin.formats.tables.numerals import is_number, with_doubtful_point
from semkin.formats.tables.table import read_table

_ITEM_NAMES = ("concept", "word", "term", "item", "synset", "lemma", "id")
_COUNT_NAMES = ("count", "counts", "frequency", "freq", "occurrences", "n")
_ADVICE = (
    "name them 'word' or 'concept' and 'count', or for running text put texts: before the "
    "file's name"
)


def read_counts(path: StrPath) -> dict[str, float]:
    """The count of each word or concept. One that is listed twice gets the sum."""
    table = read_table(path, names=_ITEM_NAMES + _COUNT_NAMES, min_columns=2, advise=False)
    # If no heading names the counts, they are the last column of numbers. That holds only for two
    # columns, since in a wider table the numbers may as well be ranks.
    numeric = table.holding(is_number) if table.width == 2 else []
    (count_column,) = choose_columns(
        table, "the counts", _COUNT_NAMES, settle=lambda _: numeric[-1:], advice=_ADVICE
    ).columns
    (item_column,) = choose_columns(
        table, "the items", _ITEM_NAMES, taken=[count_column], advice=_ADVICE
    ).columns
    counts: dict[str, float] = {}
    items = table.column(item_column)
    numbers = table.numbers(count_column)
    cells = table.column(count_column)
    if cell := with_doubtful_point(cells):
        problem = "may have a decimal or a thousands point; leave it out, or give four decimals"
        raise FileError.at(table.source, f"{cell!r} {problem}", table.lines[cells.index(cell)])
    for item, count, line in zip(items, numbers, table.lines, strict=True):
        if not (item and 0 <= count < math.inf):
            raise FileError.at(table.source, "needs an item and a count from 0 up", line)
        counts[item] = counts.get(item, 0.0) + count
    return counts
