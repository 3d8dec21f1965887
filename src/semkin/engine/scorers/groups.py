"""Holding items that are made of other items: a word of senses, a set of words, a text of words.

Each such item is a *group*, and its parts are its *members*. `Groups` points into shared arrays, so
choosing some groups copies no members. `Runs` has the members end to end, as kernels need them, and
reduces a matrix with a row for each member to one with a row for each group. A *batch* is some
items in the form that a scorer takes, such as an array of concepts, or another `Groups`.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from semkin.engine.arrays import Array, Csr, distinct, owners, ranges, starts_of
from semkin.engine.kernels import reductions
from semkin.engine.scorers.scorer import Batch


@dataclass(frozen=True, eq=False, repr=False)
class Groups:
    """Group `i` has the `sizes[i]` members from `firsts[i]` on. An unknown item has none.

    The *pool* is a batch of the items that are members, such as the words of sets. Members are
    positions in it, or concepts where there is no pool. A mean's rounding depends on the order of
    the members, so equal groups must list them in equal order.
    """

    firsts: Array
    sizes: Array
    members: Array
    weights: Array
    pool: Batch | None = None

    @classmethod
    def of(
        cls, sizes: Array, members: Array, weights: Array | None = None, pool: Batch | None = None
    ) -> "Groups":
        """Groups whose members lie end to end."""
        if weights is None:
            weights = np.ones(len(members))
        return cls(
            starts_of(sizes)[:-1],
            sizes.astype(np.int64),
            members.astype(np.int32, copy=False),
            weights.astype(np.float64, copy=False),
            pool,
        )

    def __len__(self) -> int:
        return len(self.sizes)

    def __getitem__(self, chosen: slice | Array) -> Self:
        return replace(self, firsts=self.firsts[chosen], sizes=self.sizes[chosen])

    def items(self, members: Array) -> Batch:
        """The items that some members stand for: entries of the pool, or the concepts
        themselves."""
        return members if self.pool is None else self.pool[members]

    def flat(self) -> "Runs":
        """The groups with their members laid end to end."""
        entries = ranges(self.firsts, self.sizes)
        return Runs(starts_of(self.sizes), self.members[entries], self.weights[entries])

    def over_distinct(self) -> tuple["Runs", Batch]:
        """The groups with their members renumbered from 0 without repeats, and the item that each
        new number stands for. A member that many groups share is then scored once."""
        runs = self.flat()
        members, places = distinct(runs.members)
        return replace(runs, members=places), self.items(members)


@dataclass(frozen=True, eq=False, repr=False)
class Runs:
    """Groups laid end to end: group `i` has `members[starts[i]:starts[i + 1]]`, each with a weight.

    Members are numbers, as in `Groups`. For `best` and `mean`, they are rows of the matrix of
    scores. Both give NaN only where all of a group's scores are NaN, or it has no members.
    """

    starts: Array
    members: Array
    weights: Array

    @classmethod
    def in_order(cls, sizes: Array) -> "Runs":
        """Runs of consecutive rows. They have no weights, so `mean` does not work on them."""
        starts = starts_of(sizes)
        return cls(starts, np.arange(starts[-1], dtype=np.int32), np.zeros(0))

    @classmethod
    def single(cls, weights: Array) -> "Runs":
        """One run of all the rows."""
        return replace(cls.in_order(np.array([len(weights)])), weights=weights)

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def sizes(self) -> Array:
        return np.diff(self.starts)

    @property
    def csr(self) -> Csr:
        return Csr(self.starts, self.members, self.weights)

    def totals(self) -> Array:
        """The weight of each group."""
        return np.bincount(owners(self.sizes), self.weights, len(self))

    def best(self, scores: Array, sign: float) -> Array:
        """One row for each group: each column's largest score, or with `sign` -1 its smallest."""
        flat, width, out, steps = self._prepare(scores)
        reductions.best_of_rows(flat, width, self.csr, sign, out, steps=steps)
        return out.reshape(len(self), *scores.shape[1:])

    def mean(self, scores: Array, worst: float) -> Array:
        """One row for each group: the weighted mean of its rows, in which NaN counts as `worst`."""
        flat, width, out, steps = self._prepare(scores)
        scratch = np.empty(width)
        reductions.mean_of_rows(flat, width, self.csr, worst, scratch, out, steps=2 * steps)
        return out.reshape(len(self), *scores.shape[1:])

    def _prepare(self, scores: Array) -> tuple[Array, int, Array, int]:
        """What a kernel takes: the flat scores, their width, room for its result, and its steps."""
        width = scores.shape[1] if scores.ndim == 2 else 1
        steps = (width + 2) * (len(self.members) + 2 * len(self))
        flat = np.ascontiguousarray(scores).reshape(-1)
        return flat, width, np.empty(len(self) * width, scores.dtype), steps


def cross(left: Runs, right: Runs) -> tuple[Array, Array]:
    """For each `i`, pair every member of left group `i` with every member of right group `i`.

    The groups `[a, b]` and `[x, y]` give the arrays `[a, a, b, b]` and `[x, y, x, y]`.
    """
    count = int(left.sizes @ right.sizes)
    pairs = np.empty(count, np.int32), np.empty(count, np.int32)
    reductions.cross_members(left.csr, right.csr, *pairs, steps=count + 4 * len(left))
    return pairs
