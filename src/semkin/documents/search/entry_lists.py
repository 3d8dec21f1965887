"""Numbered lists of the terms that queries look for, as arrays that the ranking kernel reads.

The list of the word `couch` has an *entry* for its own term, and a lighter one for `sofa`. A list
is made once, and a query that has the word then only needs its number.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from semkin.documents.search import relative_stems
from semkin.documents.search.lookups import NewEntries
from semkin.engine.arrays import Array, GrowingArray
from semkin.engine.kernels.ranking import Entries
from semkin.text import relatives

LINKS = (*relative_stems.LINKS, relatives.TYPO, relatives.SPELLING)
"""How an entry's term is linked to the query's word, as in `synonym`. The word's own has `""`."""
OWN, TYPO, SPELLING = map(LINKS.index, ("", relatives.TYPO, relatives.SPELLING))
_DTYPES = np.int32, np.float64, np.int8, np.uint8
"""Those of the fields of `Entry`."""
EMPTY = 0
"""The number of a list with no entry."""


class Entry(NamedTuple):
    """A term that a query looks for, and what a text's impact for it is multiplied by."""

    term: int
    weight: float
    role: int
    """The query's own word (`TYPED`), another spelling (`RESPELT`), a relative (`RELATED`), or a
    term that adds to a hit's score but makes no hit (`MINOR`). See `engine/kernels/ranking.py`."""
    link: int = OWN
    """A position in `LINKS`."""


class EntryLists:
    """Lists of `Entry`, end to end in a growing array for each of its fields."""

    def __init__(self) -> None:
        self._starts = GrowingArray(np.int64)
        self._columns = [GrowingArray(dtype) for dtype in _DTYPES]
        self.ready_count = 0
        """Kept by `ranker.py`: the first so many entries have their terms' impacts worked out."""
        self._append([0, 0], [()] * len(_DTYPES))  # The list `EMPTY` starts and ends at 0.

    def __getitem__(self, number: int) -> list[Entry]:
        start, stop = self._starts.values[number : number + 2].tolist()
        return list(map(Entry, *(column.values[start:stop].tolist() for column in self._columns)))

    def add(self, entries: Sequence[Entry]) -> int:
        """Add a list, and give its number."""
        if not entries:
            return EMPTY
        self._append([len(self.entries.terms) + len(entries)], zip(*entries, strict=True))
        return len(self.entries.starts) - 2  # `starts` has one value more than there are lists.

    def add_many(self, new: NewEntries) -> range:
        """Add a list for each word, and give their numbers."""
        first = len(self.entries.starts) - 1
        ends, *columns = new
        size = ends.item(-1)
        self._append(ends + len(self.entries.terms), [column[:size] for column in columns])
        return range(first, first + len(ends))

    def _append(self, ends: Array | list[int], columns: Iterable[Any]) -> None:
        """Add lists that end at these positions, given the new values of each field of `Entry`."""
        self._starts.extend(ends)
        for column, values in zip(self._columns, columns, strict=True):
            column.extend(values)
        terms, weights, roles, _ = self._columns
        self.entries: Entries = Entries(
            self._starts.values, terms.values, weights.values, roles.values
        )


def room_for_entries(word_count: int, most: int) -> NewEntries:
    """Unfilled arrays for `word_count` words, each with `most` entries at most."""
    columns = [np.empty(word_count * most, dtype) for dtype in _DTYPES]
    return NewEntries(np.empty(word_count, np.int64), *columns)
