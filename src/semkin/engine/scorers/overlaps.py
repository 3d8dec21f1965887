"""Scoring items by the features that their sparse vectors share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from semkin.engine.arrays import Array, Csr, owners
from semkin.engine.forks import cached_property
from semkin.engine.kernels import shared_features
from semkin.engine.kernels.postings import invert
from semkin.engine.scorers.scorer import Batch, BlockScorer, Scorer
from semkin.engine.threads import slices

_CELLS_IN_CACHE = 1 << 15


@dataclass(frozen=True)
class Vectors:
    """Sparse vectors. Vector `i` has the entries from `starts[i]` to `starts[i + 1]`.

    Vector -1, that of an unknown item, has none. Swapping two vectors leaves the sum over their
    shared features the same to the last bit if their features are sorted, or their values are
    `on_grid`.
    """

    starts: Array
    features: Array
    values: Array
    feature_count: int

    @cached_property
    def totals(self) -> Array:
        """The sum of each vector's values, and a last 0 for vector -1.

        They are added in the order that the kernels use, so that both round alike.
        """
        sums = np.bincount(owners(np.diff(self.starts)), self.values, len(self.starts))
        return sums.astype(np.float64, copy=False)  # With no entries, they come as integers.

    @property
    def csr(self) -> Csr:
        return Csr(self.starts, self.features, self.values)

    def steps(self, items: Array) -> int:
        """About how many entries the vectors of these items have."""
        return len(items) * (len(self.features) // len(self.starts) + 1)


def on_grid(values: Array, largest_sum: float) -> Array:
    """Round off the last bits, so that sums up to `largest_sum` are exact in any order."""
    step = np.spacing(2.0 * largest_sum + 1)
    rounded: Array = np.rint(values / step) * step
    return rounded


Finish: TypeAlias = Callable[[Array, Array], Array]
"""Gives the pairs' scores. It takes each pair's sum over shared features, and the sum of the
`totals` of the pair's two vectors."""


class Overlap(Scorer):
    """Scores two items by a sum over the features that both have, which is NaN if there are none.

    `vectors_of` gives the vectors of a batch, and the position of each item among them. `rule` says
    what a shared feature adds: the `LEAST`, `SUM` or `PRODUCT` of its two values. `finish` makes
    scores of the sums.
    """

    def __init__(
        self, vectors_of: Callable[[Batch], tuple[Vectors, Array]], rule: int, finish: Finish
    ) -> None:
        self.vectors_of = vectors_of
        self._rule = rule
        self._finish = finish

    def pairs(self, left: Batch, right: Batch) -> Array:
        left_vectors, left_rows = self.vectors_of(left)
        right_vectors, right_rows = self.vectors_of(right)
        sums = np.empty(len(left_rows))
        marks = np.zeros(left_vectors.feature_count, np.uint32)  # The kernel's working space
        sides = left_vectors.csr, left_rows, right_vectors.csr, right_rows
        steps = 2 * left_vectors.steps(left_rows) + 3 * right_vectors.steps(right_rows)
        shared_features.sums_of_pairs(self._rule, *sides, marks, sums, steps=steps)
        return self._finish(sums, left_vectors.totals[left_rows] + right_vectors.totals[right_rows])

    def against(self, columns: Batch) -> BlockScorer:
        indexed, places = self.vectors_of(columns)
        postings = invert(indexed.csr, places, indexed.feature_count, shared_features.ABSENT)
        column_totals = indexed.totals[places]
        width = len(places)

        def fill(batch: Batch, out: Array) -> None:
            vectors, rows = self.vectors_of(batch)
            for part in slices(len(rows), _CELLS_IN_CACHE // (width + 1) + 1):
                sums = np.empty(out[part].shape)
                steps = vectors.steps(rows[part]) * (width + 8)
                inputs = self._rule, vectors.csr, rows[part], postings
                shared_features.sums_of_block(*inputs, sums.reshape(-1), steps=steps)
                out[part] = self._finish(sums, vectors.totals[rows[part], None] + column_totals)

        return fill
