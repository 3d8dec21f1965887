"""Inverts sparse vectors: given the features of each item, it lists the items of each feature.

A feature is any numbered thing that items have, such as the ancestors of concepts. Its list of
items is its *postings*. The items are the *columns* of a matrix of scores, and a row is then scored
against all of them by running through the postings of its features. A feature that many columns
have gets a dense array with a value for every column, which is quicker to run through than a list.
"""

from typing import NamedTuple

import numpy as np

from semkin.engine.arrays import Array, Csr, starts_of
from semkin.engine.kernels.dispatch import In, Kernel, Out, Written

DENSE_SHARE = 16
"""A feature is dense if more than one column in so many has it.

One scattered write costs about as much as this many in a row.
"""
_MOST_NEVER_DENSE = 8
"""A feature that has no more columns than this is always listed."""


class Postings(NamedTuple):
    """For each feature, the columns that have it and their values. There are `width` columns.

    `slot_of` gives each feature its *slot*. Slot 0 is for the features that no column has. Slots 1
    to `dense_count` each have `width` values in `dense`. A later slot `s` lists its columns in
    `indices` and their values in `data`, from `indptr[s]` to `indptr[s + 1]`.
    """

    width: int
    dense_count: int
    slot_of: Array
    dense: Array
    indptr: Array
    indices: Array
    data: Array


def invert(vectors: Csr, items: Array, feature_count: int, absent: float) -> Postings:
    """The postings of the rows `items` of `vectors`, where column `i` is `items[i]`.

    A dense feature has the value `absent` for a column that lacks it.
    """
    indptr, features, values = vectors
    width = len(items)
    steps = width * (len(features) // len(indptr) + 1)
    counts = np.zeros(feature_count, np.int32)
    _count_features(indptr, features, items, counts, steps=steps)
    used = np.flatnonzero(counts != 0)
    is_dense = counts[used] > max(width // DENSE_SHARE, _MOST_NEVER_DENSE)
    dense_count = int(is_dense.sum())
    listed = used[~is_dense]
    slot_starts = starts_of(np.concatenate([np.zeros(dense_count + 1, np.int32), counts[listed]]))
    slot_of = counts  # Their memory is used again: an unused feature's count of 0 is its slot.
    slot_of[np.concatenate([used[is_dense], listed])] = np.arange(1, len(used) + 1)
    postings = Postings(
        width,
        dense_count,
        slot_of,
        np.full(dense_count * width, absent, values.dtype),
        slot_starts,
        np.empty(slot_starts[-1], np.uint32),
        np.empty(slot_starts[-1], values.dtype),
    )
    _post(vectors, items, postings._replace(indptr=slot_starts.copy()), steps=3 * steps)
    return postings


@Kernel
def _count_features(indptr: In, features: In, items: In, counts: Out) -> None:
    for item in items:
        for entry in range(indptr[item], indptr[item + 1]):
            counts[features[entry]] += 1


@Kernel
def _post(vectors: Csr, items: In, postings: Written[Postings]) -> None:
    """Fill in the postings. Their `indptr` serves as each slot's cursor, and is used up."""
    indptr, features, values = vectors
    width, dense_count, slot_of, dense, cursors, posted_columns, posted_values = postings
    for column in range(width):
        item = items[column]
        for entry in range(indptr[item], indptr[item + 1]):
            slot = slot_of[features[entry]]
            if slot <= dense_count:
                dense[(slot - 1) * width + column] = values[entry]
            else:
                posted_columns[cursors[slot]] = column
                posted_values[cursors[slot]] = values[entry]
                cursors[slot] += 1
