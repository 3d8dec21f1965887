"""Small operations on flat arrays that several layers share.

Many lists are kept end to end in one array. Each is a *run*: run `i` is `starts[i]:starts[i + 1]`.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]


class Csr(NamedTuple):
    """Compressed sparse rows, as in SciPy: row `i` has the entries `indptr[i]:indptr[i + 1]`.

    Row -1 stands for an unknown item. Its range runs from the last entry back to 0, so it is empty.
    """

    indptr: Array
    indices: Array
    data: Array


def starts_of(lengths: Array) -> Array:
    """Where runs of these lengths start when laid end to end, and where the last one stops."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=starts[1:])
    return starts


def ranges(starts: Array, lengths: Array) -> Array:
    """The concatenation of `arange(start, start + length)` for each pair."""
    stops = np.cumsum(lengths, dtype=np.int64)
    positions = np.repeat(starts - stops + lengths, lengths)
    positions += np.arange(len(positions))
    return positions


def run_positions(starts: Array, runs: Array) -> tuple[Array, Array]:
    """The positions inside the chosen runs, and the length of each run. Run -1 is empty."""
    lengths = np.maximum(starts[runs + 1] - starts[runs], 0)
    return ranges(starts[runs], lengths), lengths


def owners(lengths: Array) -> Array:
    """For each position in runs of these lengths, the number of its run."""
    return np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)


def run_heads(ordered: Array) -> Array:
    """A mask of the first of each run of equal values."""
    heads = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=heads[1:])
    return heads


def distinct(values: Array) -> tuple[Array, Array]:
    """The sorted distinct values, and the place of each value among them. Values are from -1 up."""
    span = int(values.max(initial=0)) + 2
    # A table with a cell for every possible value is quicker than sorting, unless it is sparse.
    if span > 64 * len(values):
        uniques, places = np.unique(values, return_inverse=True)
        return uniques.astype(np.int32), places.astype(np.int32)
    present = np.zeros(span, bool)
    present[values + 1] = True
    uniques = (np.flatnonzero(present) - 1).astype(np.int32)
    place_of = np.empty(span, np.int32)
    place_of[uniques] = np.arange(len(uniques))  # The value -1 has the spare last cell.
    return uniques, place_of.take(values)


def spread(count: int, most: int) -> Array:
    """Up to `most` of the positions below `count`, in order, and the same ones on every call.

    They are drawn at random, since an even stride could fall in step with the data.
    """
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, most, replace=False))


def split_by_cost(starts: Array, budget: int) -> list[slice]:
    """Cut runs into slices that cost about `budget` each. `starts` holds the running cost."""
    parts = []
    first = 0
    count = len(starts) - 1
    while first < count:
        last = max(int(starts.searchsorted(starts[first] + budget, "right")) - 1, first + 1)
        parts.append(slice(first, last))
        first = last
    return parts


def adjacency(sources: Array, targets: Array, source_count: int) -> tuple[Array, Array]:
    """For links from `sources` to `targets`, a run of sorted distinct targets for each source.

    Returns the starts of the runs, and the targets.
    """
    # A link is one integer, with its source in the high half and its target in the low one.
    links = np.sort(sources.astype(np.int64) << 32 | targets)
    links = links[run_heads(links)]
    return starts_of(np.bincount(links >> 32, minlength=source_count)), links.astype(np.int32)


def places_of(mask: Array) -> Array:
    """The positions of a flat array's values that are not zero."""
    # NumPy looks through Booleans several times quicker than through numbers.
    return mask.astype(bool, copy=False).nonzero()[0]


class GrowingArray:
    """A flat array that is added to in amortised constant time. Earlier views stay valid."""

    def __init__(self, dtype: Any) -> None:
        self._buffer = np.empty(0, dtype)
        self.values: Array = self._buffer

    def __len__(self) -> int:
        return len(self.values)

    def extend(self, values: Any) -> None:
        size = len(self.values)
        stop = size + len(values)
        if stop > len(self._buffer):
            self._buffer = np.empty(2 * stop + 256, self._buffer.dtype)
            self._buffer[:size] = self.values
        self._buffer[size:stop] = values
        self.values = self._buffer[:stop]
