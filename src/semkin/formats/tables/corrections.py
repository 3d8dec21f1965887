"""Reading the file of `--corrections`: a table of misspellings, and what to read for each.

It is mostly one that `--write-unknown` wrote, and that the user then edited.
"""

import re

from semkin.errors import FileError
from semkin.formats.files import StrPath
from semkin.formats.tables.table import read_table
from semkin.taxonomy.lexicon.spelling import word_key

_TYPED = ("unknown", "word", "item")
_MEANT = ("correction", "suggestion")
# The apostrophe that our own writer puts before what a spreadsheet would run.
_GUARD = re.compile(r"^'(?=\s*[=@+-])")


def read_corrections(path: StrPath) -> dict[str, str]:
    """What to read for each misspelling, by its `word_key`. An empty cell corrects nothing."""
    table = read_table(path, names=[*_TYPED, *_MEANT], min_columns=2, advise=False)
    typed = table.find(*_TYPED)
    meant = table.find(*_MEANT)
    if typed is None or meant is None:
        # Two columns need no headings. But a column of counts holds no corrections.
        if len(table.names) > 2 or table.find("count") is not None:
            raise FileError.at(table.source, "needs the columns 'unknown' and 'suggestion'")
        is_reversed = typed == 1 or meant == 0
        typed, meant = (1, 0) if is_reversed else (0, 1)
    corrections: dict[str, str] = {}
    for line, *cells in zip(table.lines, table.column(typed), table.column(meant), strict=True):
        wrong, right = (_GUARD.sub("", cell) for cell in cells)
        if wrong and right:
            earlier = corrections.setdefault(word_key(wrong), right)
            if word_key(earlier) != word_key(right):
                problem = f"{wrong!r} is corrected both to {earlier!r} and to {right!r}"
                raise FileError.at(table.source, problem, line)
    return corrections
