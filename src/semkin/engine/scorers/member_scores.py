"""Reducing the scores of members, such as senses, to scores of their groups, such as words.

Every rule for that has two steps. Each member of one group gets a score from its *partners*, the
members of the other group, and then those scores give one for the group. The members' scores come
in three layouts, `Block`, `Strips` and `SideBySide`, and each class takes both steps.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from semkin.engine.arrays import Array, owners, ranges, starts_of
from semkin.engine.scorers.groups import Runs
from semkin.engine.threads import slices

_ROWS_TRANSPOSED_AT_ONCE = 32

Reduction = Callable[[Runs, Array], Array]
"""From rows of scores to one row for each run, such as their best or their mean."""


@dataclass(eq=False, repr=False)
class MemberScores(ABC):
    """The scores of members. `left` and `right` say which members each group has."""

    left: Runs
    right: Runs

    @abstractmethod
    def reduce(self, over_partners: Reduction, over_members: Reduction, of_left: bool) -> Array:
        """The groups' scores. `over_partners` gives each member its score, and `over_members`
        combines these. The members are the left groups' if `of_left`, and else the right groups'.
        """


@dataclass(eq=False, repr=False)
class Block(MemberScores):
    """Every left group against every right one: a row for each left member, and a column for each
    right one."""

    scores: Array

    def reduce(self, over_partners: Reduction, over_members: Reduction, of_left: bool) -> Array:
        if of_left:
            return over_members(self.left, self._across(over_partners, self.scores))
        return self._across(over_members, over_partners(self.left, self.scores))

    def _across(self, reduction: Reduction, scores: Array) -> Array:
        """Reduce the columns of each right group to one column.

        A reduction works on rows, so strips of `scores` are transposed for it and back.
        """
        out = np.empty((len(scores), len(self.right)), scores.dtype)
        for strip in slices(len(scores), _ROWS_TRANSPOSED_AT_ONCE):
            out[strip] = reduction(self.right, scores[strip].T).T
        return out


@dataclass(eq=False, repr=False)
class Strips(MemberScores):
    """One left group too large for a block, scored a strip of its members at a time."""

    score: Callable[[Array], Array]
    """From some left members to their rows of scores."""
    strip_height: int

    def reduce(self, over_partners: Reduction, over_members: Reduction, of_left: bool) -> Array:
        # The result so far and that of the next strip are reduced again as two rows, each with the
        # total weight of its members. That gives the best, or the mean, of all their rows.
        over_rows = over_members if of_left else over_partners
        merged = None
        weight = 0.0
        for strip in slices(len(self.left.members), self.strip_height):
            run = Runs.single(self.left.weights[strip])
            block = Block(run, self.right, self.score(self.left.members[strip]))
            if of_left:
                part = block.reduce(over_partners, over_members, of_left)
            else:
                part = over_partners(run, block.scores)
            if merged is not None:
                both = Runs.single(np.array([weight, run.weights.sum()]))
                part = over_rows(both, np.vstack([merged, part]))
            merged = part
            weight += run.weights.sum()
        assert merged is not None
        return merged if of_left else over_members(self.right, merged.T).T


@dataclass(eq=False, repr=False)
class SideBySide(MemberScores):
    """Each left group against the right one beside it. `scores` is flat: one small matrix after
    another, each with a row for each left member and a column for each right one."""

    scores: Array

    def reduce(self, over_partners: Reduction, over_members: Reduction, of_left: bool) -> Array:
        groups = self.left if of_left else self.right
        partner_groups = self.right if of_left else self.left
        # For each member: its pair of groups, its place in its group, and its number of partners.
        pair = owners(groups.sizes)
        member = np.arange(len(pair)) - groups.starts[pair]
        partner_counts = partner_groups.sizes[pair]
        # For each member and partner in turn, the partner's place in its group.
        partner = ranges(np.zeros_like(partner_counts), partner_counts)

        # A left member's scores are a row of its pair's matrix, and a right member's a column.
        first_cell = starts_of(groups.sizes * partner_groups.sizes)[pair]
        width = self.right.sizes[pair]
        if of_left:
            cells = np.repeat(first_cell + member * width, partner_counts) + partner
        else:
            cells = np.repeat(first_cell + member, partner_counts)
            cells += partner * np.repeat(width, partner_counts)
        first_partner = np.repeat(partner_groups.starts[pair], partner_counts)
        weights = partner_groups.weights[first_partner + partner]
        partners = Runs(starts_of(partner_counts), cells.astype(np.int32), weights)
        members = Runs(groups.starts, np.arange(len(pair), dtype=np.int32), groups.weights)
        return over_members(members, over_partners(partners, self.scores))
