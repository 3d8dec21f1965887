"""Ordering the rows and columns of a matrix so that alike ones stand together."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from semkin.engine.arrays import Array

# SciPy's optimal ordering, which flips branches to bring alike leaves together, takes cubic time.
_MOST_TO_FLIP = 300


@dataclass(frozen=True)
class Ordering:
    positions: Array
    """The rows or columns in their new order. Those with no score at all come last."""
    merges: Array | None
    """SciPy's linkage matrix over the other items, if there are two or more."""


def cluster(scores: Array, *, same_items: bool, is_distance: bool) -> tuple[Ordering, Ordering]:
    """Average linkage for the rows and for the columns. A missing score counts as the worst.

    Where rows and columns are the same items, the scores themselves say how far apart two are.
    Otherwise two rows are as far apart as their lists of scores.
    """
    scored: Any = np.isfinite(scores)
    # Turn the scores into *gaps*: distances from 0 up, where larger is less alike.
    gaps = np.array(scores, np.float64) * (1 if is_distance else -1)
    gaps[~scored] = gaps[scored].max() if scored.any() else 0
    gaps -= gaps.min(initial=np.inf)
    if same_items:
        ordering = _ordering(gaps + gaps.T, scored.any(axis=1))
        return ordering, ordering
    return (
        _ordering(_between_rows(gaps), scored.any(axis=1)),
        _ordering(_between_rows(gaps.T), scored.any(axis=0)),
    )


def _between_rows(values: Array) -> Array:
    """The Euclidean distance between each two rows."""
    products = values @ values.T
    squares = products.diagonal()
    distances: Array = np.sqrt(np.maximum(squares[:, None] + squares - 2 * products, 0))
    return distances


def _ordering(distances: Array, has_score: Array) -> Ordering:
    kept = np.flatnonzero(has_score)
    rest = np.flatnonzero(~has_score)
    if len(kept) < 2:
        return Ordering(np.concatenate([kept, rest]), None)
    condensed = squareform(distances[np.ix_(kept, kept)], checks=False)
    merges = hierarchy.linkage(condensed, "average", optimal_ordering=len(kept) <= _MOST_TO_FLIP)
    return Ordering(np.concatenate([kept[hierarchy.leaves_list(merges)], rest]), merges)
