"""Finds concepts to name each group that `cluster` makes, among the ancestors of its items.

A good name is specific, and lies above the items of its group but above few of the others.
"""

import numpy as np

from semkin.engine.arrays import Array, owners, run_positions
from semkin.engine.scorers.groups import Groups
from semkin.engine.scorers.scorer import Batch
from semkin.measures._content.sources import information_content
from semkin.measures.ancestors import concepts_of
from semkin.taxonomy.knowledge_base import KnowledgeBase

_TELLING_SHOWN = 3


class GroupAncestors:
    """Counts how many items of each group, and of all other groups, lie below each concept.

    `groups` has each item's group. A word counts for less below a concept that only a rare sense of
    it has.
    """

    def __init__(self, knowledge: KnowledgeBase, items: Batch, groups: Array) -> None:
        self._knowledge = knowledge
        self._sizes = np.bincount(groups)
        owning_items, ancestors, weights = _ancestors_of_each(knowledge, items)
        # An *entry* is a distinct pair of a group and an ancestor, packed in one number.
        keys = groups[owning_items] << 32 | ancestors
        keys, places, self._counts = np.unique(keys, return_inverse=True, return_counts=True)
        self._starts = (keys >> 32).searchsorted(np.arange(len(self._sizes) + 1))
        self._ancestors = keys & 0xFFFFFFFF
        self._inside = np.bincount(places, weights)
        """For each entry, the weight of the group's items below the ancestor."""
        self._outside = np.bincount(ancestors, weights)[self._ancestors] - self._inside
        self._content = information_content(knowledge)[self._ancestors]

    def _entries(self, group: int) -> Array:
        """A group's entries, less those of ancestors that say nothing, such as a lone root."""
        entries = np.arange(self._starts[group], self._starts[group + 1])
        informative: Array = entries[self._content[entries] > 0]
        return informative

    def common(self, group: int) -> int | None:
        """The most informative concept that lies above all of a group's items, or None.

        Those items must also outweigh the items of other groups that lie below the concept.
        """
        entries = self._entries(group)
        entries = entries[self._counts[entries] == self._sizes[group]]
        entries = entries[self._inside[entries] > self._outside[entries]]
        if not len(entries):
            return None
        ancestors = self._ancestors[entries]
        merits = self._content[entries] * self._inside[entries]
        return int(ancestors[np.lexsort((self._knowledge.graph.depth[ancestors], merits))[-1]])

    def telling(self, group: int) -> list[int]:
        """The concepts that set a group apart best, none of which lies above another.

        They are ranked by p·ln(p/q), where p is the share of the group below the concept and q that
        of the other items.
        """
        entries = self._entries(group)
        size = self._sizes[group]
        inside = self._inside[entries] / size
        # Half an item is added, so that q is never 0.
        outside = (self._outside[entries] + 0.5) / (self._sizes.sum() - size + 1)
        order = np.lexsort((-self._content[entries], -inside * np.log(inside / outside)))
        above = self._knowledge.ancestry.hops_from
        chosen: list[int] = []
        for concept in self._ancestors[entries[order]].tolist():
            if not any(other in above(concept) or concept in above(other) for other in chosen):
                chosen.append(concept)
            if len(chosen) == _TELLING_SHOWN:
                break
        return chosen


def _ancestors_of_each(knowledge: KnowledgeBase, items: Batch) -> tuple[Array, Array, Array]:
    """List each pair of an item and one of its ancestors.

    Return the items, the ancestors, and a weight up to 1 for each pair. That is 1 for a concept.
    For a word it is lower, the rarer its likeliest sense below the ancestor is.
    """
    if not isinstance(items, Groups):
        items = Groups.of(np.ones(len(items), np.int64), items)
    concepts = concepts_of(items, likely=True)
    ancestry = knowledge.ancestry
    entries, lengths = run_positions(ancestry.starts, concepts.members)
    owning_items = owners(concepts.sizes).astype(np.int64).repeat(lengths)
    keys, places = np.unique(owning_items << 32 | ancestry.ancestors[entries], return_inverse=True)
    weights = np.zeros(len(keys))
    np.maximum.at(weights, places, concepts.weights.repeat(lengths))
    return keys >> 32, keys & 0xFFFFFFFF, weights
