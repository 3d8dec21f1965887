"""Buckets of texts, such that any two that reach a threshold meet in one.

Each text is a unit vector, with its terms in order, rarest first. The terms before the first that
two texts share add nothing to their score, so the rest of each vector bounds that score. A text
therefore needs a bucket only for each of its first few terms: this is prefix filtering (Bayardo, Ma
and Srikant 2007). Those buckets grow with the corpus, so a crowded one is split by the second
shared term, and so on.

A *path* is a text with the shared terms that lead it to one bucket. Its *ways* on are the terms
that it could share next, or no further term. Its *reach* is the length of the text's vector without
the terms that the path passed over. A pair scores at most the product of its reaches, so one of the
two must be *strong*: its reach is at least the threshold's square root.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from semkin.documents.duplicates.ranked_texts import RankedTexts
from semkin.engine.arrays import Array, places_of, run_heads, split_by_cost, starts_of
from semkin.engine.kernels.similarity_join import Paths, extend_paths

_ROUNDING = 1e-5
_DEEPEST = 4
"""The most shared terms by which buckets are told apart."""
_PATHS_AT_ONCE = 1 << 20
_COMPARISONS_FOR_A_PATH = 6
"""Making a path takes about as long as this many comparisons of two texts."""


class Members(NamedTuple):
    """Texts in buckets. Those of a bucket stand together, and `heads` marks the first of each.

    `rows` are the texts' numbers. A text may be in many buckets, with a reach in each.
    """

    rows: Array
    reaches: Array
    heads: Array


class _Level(NamedTuple):
    """Paths in buckets, as in `Members`, and the number of comparisons that each would take."""

    paths: Paths
    reaches: Array
    heads: Array
    costs: Array

    def picked(self, which: Array) -> "_Level":
        """Some of the paths. `which` must take whole buckets, or `heads` would be wrong."""
        paths = Paths(*(field[which] for field in self.paths))
        return _Level(paths, self.reaches[which], self.heads[which], self.costs[which])

    def members(self, which: Array | slice) -> Members:
        return Members(self.paths.rows[which], self.reaches[which], self.heads[which])


def is_strong(reaches: Array, threshold: float) -> Array:
    return np.asarray(reaches >= threshold**0.5 - _ROUNDING)


def bucketed(texts: RankedTexts, threshold: float) -> Members:
    """The final buckets. All texts start in one, which is split by the first shared term, and then
    further where that pays."""
    # A root path stands at its text's first term. It has passed over none, so both parts of its
    # vector, the *plain* one of the terms and the *expanded* one of their glosses, have length 1.
    whole = np.ones(len(texts), np.float32)
    roots = Paths(np.arange(len(texts), dtype=np.int32), texts.texts.indptr[:-1], whole, whole)
    splitter = _Splitter(texts, threshold)
    first, _ = splitter.split(roots, np.zeros(len(texts), np.int32), splitter.ways(roots))
    return Members(*map(np.concatenate, zip(*splitter.refined(first, 1), strict=True)))


class _Splitter:
    """Splits buckets by the next term that their texts share."""

    def __init__(self, texts: RankedTexts, threshold: float) -> None:
        self._texts = texts
        self._threshold = threshold

    def _extended(self, paths: Paths, room: int) -> tuple[Array, Paths, Array]:
        """Each path's number of ways on, the paths one term longer, and the last term of each.

        That term is -1 for the way that shares no further term. `room` is the number of longer
        paths. With 0, they are only counted.
        """
        texts = self._texts
        counts = np.empty(len(paths.rows), np.int32)
        longer = Paths(*(np.empty(room, field.dtype) for field in paths))
        taken = np.empty(room, np.int32)
        extend_paths(
            texts.texts,
            texts.expansion,
            texts.share,
            self._threshold - _ROUNDING,
            texts.lone_count,
            paths,
            counts,
            longer,
            taken,
            steps=30 * len(counts) + 5 * room,
        )
        return counts, longer, taken

    def ways(self, paths: Paths) -> Array:
        """In how many ways each path can go on."""
        return self._extended(paths, 0)[0]

    def split(self, paths: Paths, buckets: Array, ways: Array) -> tuple[_Level, Array]:
        """The paths one term longer in their new buckets, and the old bucket of each.

        `buckets` and `ways` have each path's old bucket and its number of ways on. The paths of a
        bucket must stand together. A longer path that would be compared with none is dropped.
        """
        _, longer, taken = self._extended(paths, int(ways.sum()))
        # Sort by term, and then by position, so that the paths with one term and one old bucket
        # stand together: they are a new bucket. Each position is packed under its term, since
        # `sort` is far quicker than `argsort`.
        order = (taken.astype(np.int64) << 32) + np.arange(len(taken))
        order.sort()
        terms = order >> 32
        order &= 0xFFFFFFFF
        parents = buckets.repeat(ways).take(order)
        heads = run_heads(terms) | run_heads(parents)
        new_buckets = heads.cumsum() - 1

        # `plain` and `expanded` are the squared lengths left in the two parts of a vector. The
        # plain part gives `share` of a score.
        share = self._texts.share
        reaches = np.sqrt(share * longer.plain + (1 - share) * longer.expanded).take(order)

        # A strong text is compared with all others of its bucket, and a weak one with the strong.
        strong = is_strong(reaches, self._threshold)
        others = np.bincount(new_buckets).take(new_buckets) - 1
        strong_others = np.bincount(new_buckets, strong).take(new_buckets)
        costs = np.where(strong, others, strong_others)
        kept = places_of(costs)
        order = order.take(kept)
        paths = Paths(*(field.take(order) for field in longer))
        level = _Level(paths, reaches[kept], run_heads(new_buckets[kept]), costs[kept])
        return level, parents[kept]

    def refined(self, level: _Level, depth: int) -> Iterator[Members]:
        """The final buckets, from those that `depth` shared terms tell apart.

        A small bucket stays as it is. So does a crowd of near copies, which no split would part.
        """
        buckets = level.heads.cumsum() - 1
        costs = np.bincount(buckets, level.costs) / 2  # Each comparison has two sides.
        # A split makes a new path or more for each old one, which a small bucket cannot repay.
        is_large = (costs > _COMPARISONS_FOR_A_PATH * np.bincount(buckets)) & (depth < _DEEPEST)
        yield level.members(~is_large[buckets])
        if is_large.any():
            large = level.picked(is_large[buckets])
            yield from self._split_where_it_pays(large, costs[is_large], depth)

    def _split_where_it_pays(self, level: _Level, costs: Array, depth: int) -> Iterator[Members]:
        """Try a split of each crowded bucket, and keep it if it halves that bucket's `costs`.

        `costs` has each bucket's number of comparisons. A bucket is *crowded* if those would take
        longer than making its new paths. Yield the final buckets, split or not.
        """
        buckets = level.heads.cumsum() - 1
        bounds = np.append(places_of(level.heads), len(buckets))
        ways = self.ways(level.paths)
        new_paths = np.bincount(buckets, ways).astype(np.int64)
        is_crowded = costs > _COMPARISONS_FOR_A_PATH * new_paths
        # A `part` is a slice of the buckets, with few enough new paths to hold at once.
        for part in split_by_cost(starts_of(new_paths * is_crowded), _PATHS_AT_ONCE):
            members = np.arange(bounds[part.start], bounds[part.stop])
            crowded = members[is_crowded[buckets[members]]]
            paths = level.picked(crowded).paths
            deeper, parents = self.split(paths, buckets[crowded] - part.start, ways[crowded])
            costs_after = np.bincount(parents, deeper.costs, part.stop - part.start) / 2
            pays = is_crowded[part] & (costs_after < costs[part] / 2)
            yield level.members(members[~pays[buckets[members] - part.start]])
            yield from self.refined(deeper.picked(pays[parents]), depth + 1)
