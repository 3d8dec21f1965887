"""Cutting SciPy's hierarchical clustering into groups.

Complete linkage keeps every pair in a group within a limit. For a given number of groups, Ward's
linkage (1963) is used: it follows known classes better than average linkage, which leaves one large
group and some outliers. That number can be chosen by the mean silhouette (Rousseeuw 1987).
"""

import numpy as np
from scipy.cluster.hierarchy import linkage

from semkin.engine.arrays import Array, spread
from semkin.verbs.grouping.distances import Distances

_MOST_CHOSEN_GROUPS = 30
_ITEMS_IN_A_SILHOUETTE = 500


def groups_within(distances: Distances, limit: float) -> Array:
    """A group number for each item, where no two in a group are more than `limit` apart."""
    if distances.count < 2:
        return np.zeros(distances.count, np.int64)
    merges = linkage(distances.condensed, "complete")
    # Column 2 is a merge's distance. Pairs with no score lie beyond `greatest`, so never join.
    is_close = merges[:, 2] <= min(limit, distances.greatest)
    return _groups_after(merges[is_close], distances.count)


def groups_by_count(distances: Distances, k: int | None) -> Array:
    """A group number for each item, with `k` groups or else as many as fit best."""
    count = distances.count
    if count < 2:
        return np.zeros(count, np.int64)
    distances.shift_to_zero()
    merges = linkage(distances.condensed, "ward")
    if k is not None:
        return _groups_after(merges[: max(count - k, 0)], count)
    sample = spread(count, _ITEMS_IN_A_SILHOUETTE)
    square = distances.between(sample, sample)
    most = min(_MOST_CHOSEN_GROUPS, count - 1)
    cuts = [_groups_after(merges[: count - k], count) for k in range(2, most + 1)]
    one_group = np.zeros(count, np.int64)
    return max(cuts, key=lambda groups: _silhouette(square, groups[sample]), default=one_group)


def _groups_after(merges: Array, count: int) -> Array:
    """The group of each item after a linkage's first merges.

    SciPy's `fcluster` cuts by height, and so gives too few groups where merges tie.
    """
    # Merge `i` makes node `count + i`. Each node points to its parent, and pointers are then
    # doubled until they reach the top.
    top = np.arange(count + len(merges))
    top[merges[:, :2].astype(np.int64)] = top[count:, None]
    while not np.array_equal(higher := top[top], top):
        top = higher
    return np.unique(top[:count], return_inverse=True)[1]


def _silhouette(square: Array, groups: Array) -> float:
    """How much nearer items are to their own group than to the next, from -1 to 1.

    `square` is the matrix of their distances.
    """
    is_member = groups[:, None] == np.unique(groups)
    if is_member.shape[1] < 2:
        return 0.0
    sizes = is_member.sum(axis=0)
    totals = square @ is_member
    companions = is_member @ sizes - 1
    # Each item's mean distance to the rest of its group, and to the nearest other group.
    inside = totals[is_member] / np.maximum(companions, 1)
    outside = np.where(is_member, np.inf, totals / sizes).min(axis=1)
    widths = (outside - inside) / np.maximum(np.maximum(outside, inside), 1e-12)
    return float(np.where(companions > 0, widths, 0).mean())
