"""Scoring two words by their best pair of senses, where a rare sense counts for less.

A word is a *group* of concepts, its *members*. Each member has a *discount*, and a pair's score is
moved towards the worst score by the product of its two discounts before the best pair is chosen.

In `Groups`, group `i` has the `sizes[i]` members from `firsts[i]` on. Members are concepts or, if
the groups have a *pool*, positions in that list. `Combined` scores two groups by their best pair.
"""

from dataclasses import dataclass, replace

import numpy as np

from semkin.engine.arrays import Array, distinct, ranges
from semkin.engine.kernels.discounts import discount_block, discount_pairs, discounted
from semkin.engine.scorers.combined import Combined
from semkin.engine.scorers.groups import Groups, Runs, cross
from semkin.engine.scorers.scorer import BlockScorer, Scorer


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class DiscountedGroups(Groups):
    """Groups of concepts, with a discount for each member."""

    discounts: Array
    """For each member, the share of a score that it keeps: above 0 and at most 1."""

    def discounted(self) -> Runs:
        """The groups with their members end to end, and the discounts in the place of weights."""
        return replace(self, weights=self.discounts).flat()


@dataclass(frozen=True, eq=False, repr=False)
class _Members:
    """A batch of concepts, each with a discount."""

    concepts: Array
    discounts: Array

    def __len__(self) -> int:
        return len(self.concepts)

    def __getitem__(self, chosen: slice | Array) -> "_Members":
        return _Members(self.concepts[chosen], self.discounts[chosen])


def _over_members(groups: DiscountedGroups) -> Groups:
    """The same groups, with members that are positions in a pool of `_Members`.

    A matrix scores each entry of the pool once. So all undiscounted uses of a concept share an
    entry, while each discounted use has its own.
    """
    entries = ranges(groups.firsts, groups.sizes)
    listed = _Members(groups.members, groups.discounts)[entries]
    # An undiscounted use is known by its concept, and any other by a number above all concepts.
    unique_numbers = entries + listed.concepts.max(initial=0) + 1
    identities, places = distinct(np.where(listed.discounts == 1, listed.concepts, unique_numbers))
    representatives = np.empty(len(identities), np.int64)
    representatives[places] = np.arange(len(places))
    return Groups.of(groups.sizes, places, pool=listed[representatives])


class _MemberScorer(Scorer):
    """Scores `_Members`: `inner` scores their concepts, and then the discounts are applied."""

    def __init__(self, inner: Scorer) -> None:
        self._inner = inner
        self.sign = inner.sign
        self.worst = inner.worst

    def pairs(self, left: _Members, right: _Members) -> Array:
        scores = self._inner.pairs(left.concepts, right.concepts)
        return np.asarray(discounted(scores, left.discounts * right.discounts, self.worst))

    def against(self, columns: _Members) -> BlockScorer:
        fill_concepts = self._inner.against(columns.concepts)
        dtypes = np.dtype(np.float32), np.dtype(np.float64)
        column_discounts = {dtype: columns.discounts.astype(dtype) for dtype in dtypes}

        def fill(rows: _Members, out: Array) -> None:
            fill_concepts(rows.concepts, out)
            sides = rows.discounts.astype(out.dtype), column_discounts[out.dtype]
            discount_block(*sides, self.worst, out.reshape(-1), steps=out.size)

        return fill


class BestDiscounted(Combined):
    """Scores `DiscountedGroups` by their best pair, once both members' discounts are taken."""

    def __init__(self, inner: Scorer) -> None:
        super().__init__(inner)
        self._of_members = Combined(_MemberScorer(inner))

    def _small_pairs(self, left: Groups, right: Groups) -> Array:
        """Score groups side by side: list every pair of members, discount each, keep the best."""
        assert isinstance(left, DiscountedGroups) and isinstance(right, DiscountedGroups)
        left_runs = left.discounted()
        right_runs = right.discounted()
        scores = self.inner.pairs(*cross(left_runs, right_runs))
        steps = len(scores) + 4 * len(left)
        discount_pairs(left_runs.csr, right_runs.csr, self.worst, scores, steps=steps)
        return Runs.in_order(left.sizes * right.sizes).best(scores, self.sign)

    def against(self, columns: Groups) -> BlockScorer:
        assert isinstance(columns, DiscountedGroups)
        fill = self._of_members.against(_over_members(columns))
        return lambda rows, out: fill(_over_members(rows), out)
