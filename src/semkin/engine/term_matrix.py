"""Sparse matrices whose columns are terms, and the operations on SciPy's matrices that they need.

A term's key is a 64-bit hash of its spelling. Texts that are read apart, in other processes or
years, therefore agree on their columns without sharing a vocabulary.

An *entry* is a stored cell. SciPy keeps the entries row by row: `data` has their values, `indices`
their columns, and `indptr` where each row starts.
"""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any, TypeAlias

import numpy as np

from semkin.engine.arrays import (
    Array,
    Csr,
    distinct,
    run_heads,
    run_positions,
    split_by_cost,
    starts_of,
)

Sparse: TypeAlias = Any
"""A `csr_array`."""

_FEWEST_KEYS_TO_SORT = 1000
_FEWEST_ROWS_FOR_SCIPY = 1000
_ENTRIES_IN_CACHE = 1 << 15


def term_keys(terms: Iterable[str]) -> Array:
    return np.frombuffer(b"".join(map(_digest, terms)), "<i8")


def _digest(term: str) -> bytes:
    return blake2b(term.encode("utf-8", "surrogatepass"), digest_size=8).digest()


def places_in(ordered: Array, keys: Array) -> Array:
    """The position of each key in a sorted array, or -1."""
    if not len(ordered):
        return np.full(len(keys), -1)
    if len(keys) < _FEWEST_KEYS_TO_SORT or (keys[:-1] <= keys[1:]).all():
        places = ordered.searchsorted(keys)
    else:  # Sort the keys first, since in order they are found several times faster.
        order = keys.argsort()
        places = np.empty(len(keys), np.int64)
        places[order] = ordered.searchsorted(keys[order])
    # An absent key got the place where it would be inserted, which may be past the end.
    places[ordered.take(places, mode="clip") != keys] = -1
    return places


def looked_up(ordered: Array, values: Array, keys: Array, absent: float = 0) -> Array:
    """For each key, the value at its position in the sorted keys `ordered`, or else `absent`."""
    if not len(ordered):
        return np.full(len(keys), absent)
    places = places_in(ordered, keys)
    return np.where(places < 0, absent, values[places])


def sparse(values: Array, columns: Array, starts: Array, width: int) -> Sparse:
    """The matrix of these compressed rows."""
    from scipy.sparse import csr_array  # Late, since it takes longer than all that a search needs.

    # SciPy would widen every column number to match 64-bit starts, so both get 32 bits if they fit.
    index = np.int32 if len(values) < 2**31 else np.int64
    parts = values, columns.astype(index, copy=False), starts.astype(index, copy=False)
    return csr_array(parts, shape=(len(starts) - 1, width))


def summed(rows: Array, columns: Array, values: Array, shape: tuple[int, int]) -> Sparse:
    """The matrix of these entries, in any order. Those of one cell add up."""
    from scipy.sparse import csr_array

    return csr_array((values, (rows.astype(np.int32), columns.astype(np.int32))), shape)


def as_csr(matrix: Sparse) -> Csr:
    """A matrix as a kernel takes it."""
    return Csr(matrix.indptr, matrix.indices, matrix.data)


def with_values(matrix: Sparse, values: Array) -> Sparse:
    """A matrix with the same entries and other values."""
    changed = copy(matrix)  # Not SciPy's constructor, which would check the structure again.
    changed.data = values
    return changed


def row_sizes(matrix: Sparse) -> Array:
    sizes: Array = matrix.indptr[1:] - matrix.indptr[:-1]
    return sizes


def by_row(matrix: Sparse, values: Array) -> Array:
    """For each entry of the matrix, the value of its row."""
    return values.repeat(row_sizes(matrix))


def row_sums(matrix: Sparse, values: Array) -> Array:
    """Each row's sum, given a value for each entry of the matrix."""
    # `reduceat` gives no 0 for an empty row, so it gets only the other rows' starts.
    filled = row_sizes(matrix) > 0
    sums = np.zeros(len(filled))
    sums[filled] = np.add.reduceat(values, matrix.indptr[:-1][filled])
    return sums


def unit_rows(matrix: Sparse, values: Array) -> Sparse:
    """The matrix with these values, scaled so that each row has length 1."""
    return with_values(matrix, values / by_row(matrix, np.sqrt(row_sums(matrix, values**2))))


def kept_entries(matrix: Sparse, kept: Array) -> Sparse:
    """The matrix with only the entries that a mask marks."""
    entries = kept.nonzero()[0]
    # A row now starts at the number of kept entries before its old start.
    starts = entries.searchsorted(matrix.indptr)
    return sparse(matrix.data.take(entries), matrix.indices.take(entries), starts, matrix.shape[1])


def rows_of(matrix: Sparse, rows: slice | Array) -> Sparse:
    """As `matrix[rows]`, at less cost for a few rows. Row -1 is empty."""
    if isinstance(rows, slice):
        rows = np.arange(*rows.indices(matrix.shape[0]))
    if len(rows) >= _FEWEST_ROWS_FOR_SCIPY and rows.min() >= 0:
        return matrix[rows]
    entries, sizes = run_positions(matrix.indptr, rows)
    return sparse(matrix.data[entries], matrix.indices[entries], starts_of(sizes), matrix.shape[1])


def inverse(values: Array) -> Array:
    """One over each value, and 0 for 0."""
    return np.asarray(
        np.divide(1, values, out=np.zeros(values.shape, values.dtype), where=values != 0)
    )


@dataclass(frozen=True)
class TermMatrix:
    """A matrix, and the sorted keys of its columns."""

    matrix: Sparse
    keys: Array

    def __len__(self) -> int:
        return int(self.matrix.shape[0])

    def __getitem__(self, rows: slice | Array) -> "TermMatrix":
        return TermMatrix(rows_of(self.matrix, rows), self.keys)

    @property
    def sizes(self) -> Array:
        return row_sizes(self.matrix)

    def frequencies(self) -> Array:
        """How many rows have each column."""
        return np.bincount(self.matrix.indices, minlength=len(self.keys))

    def row_hashes(self) -> Array:
        """A hash of each row: the sum of its keys, themselves hashes, times their values' bits."""
        hashes = np.empty(len(self), np.int64)
        for part in split_by_cost(self.matrix.indptr.astype(np.int64), _ENTRIES_IN_CACHE):
            starts = self.matrix.indptr[part.start : part.stop + 1]
            entries = slice(starts[0], starts[-1])
            value_bits = self.matrix.data[entries].astype(np.float64, copy=False).view(np.int64)
            # As a float, a small count has only high bits, which the product would lose. So they
            # are folded into the low half, and the factor is made odd to keep all of the key.
            factors = (value_bits >> 32 ^ value_bits) | 1
            # Running sums, whose differences at the rows' starts are the rows' sums.
            running = starts_of(factors * self.keys.take(self.matrix.indices[entries]))
            hashes[part] = np.diff(running[starts - starts[0]])
        return hashes

    def over(self, keys: Array) -> Sparse:
        """The matrix with a column for each of these sorted keys. Other entries are dropped."""
        matrix = self.matrix
        if keys is self.keys:
            return matrix
        if matrix.nnz < len(self.keys):  # Look up whichever are fewer: entries or columns.
            columns = places_in(keys, self.keys[matrix.indices])
        else:
            columns = places_in(keys, self.keys).astype(np.int32).take(matrix.indices)
        # An entry whose key is not in `keys` has the column -1 until it is dropped.
        moved = sparse(matrix.data, columns, matrix.indptr, len(keys))
        return moved if columns.min(initial=0) >= 0 else kept_entries(moved, columns >= 0)

    def compact(self) -> "TermMatrix":
        """Without the columns that no row has."""
        used, columns = distinct(self.matrix.indices)
        matrix = sparse(self.matrix.data, columns, self.matrix.indptr, len(used))
        return TermMatrix(matrix, self.keys[used])

    @classmethod
    def stacked(cls, parts: Sequence["TermMatrix"]) -> "TermMatrix":
        """The rows of all the parts in turn, over the union of their keys."""
        if len(parts) == 1:
            return parts[0]
        keys = union([part.keys for part in parts])
        matrices = [part.over(keys) for part in parts]
        values = np.concatenate([matrix.data for matrix in matrices])
        columns = np.concatenate([matrix.indices for matrix in matrices])
        starts = starts_of(np.concatenate([part.sizes for part in parts]))
        return cls(sparse(values, columns, starts, len(keys)), keys)

    def arrays(self) -> dict[str, Array]:
        """The arrays to save, from which `restored` makes the matrix again."""
        matrix = self.matrix
        parts = {"values": matrix.data, "columns": matrix.indices, "starts": matrix.indptr}
        return {**parts, "keys": self.keys}

    @classmethod
    def restored(cls, arrays: Mapping[str, Array]) -> "TermMatrix":
        keys = arrays["keys"]
        return cls(sparse(arrays["values"], arrays["columns"], arrays["starts"], len(keys)), keys)


def union(keys: Sequence[Array]) -> Array:
    """The distinct keys of several arrays, in order."""
    ordered = np.sort(np.concatenate(keys))
    return ordered[run_heads(ordered)]


def first_places(hashes: Array) -> Array:
    """For each hash, the first position that has it."""
    order = hashes.argsort()
    heads = run_heads(hashes[order])
    firsts = np.empty(len(hashes), np.int64)
    # The least position in each run of equal hashes goes to every member of the run.
    firsts[order] = np.minimum.reduceat(order, heads.nonzero()[0])[heads.cumsum() - 1]
    return firsts


def representatives(hashes: Array) -> tuple[Array, Array]:
    """The first position of each distinct hash, and for each hash its place in that first list.

    The hashes `[7, 9, 7, 4]` give `[0, 1, 3]` and `[0, 1, 0, 2]`.
    """
    return distinct(first_places(hashes))
