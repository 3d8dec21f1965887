"""Measures that set a pair against the depth or the height of the whole hierarchy."""

import math
from dataclasses import dataclass

import numpy as np

from semkin.engine.arrays import Array
from semkin.explanation import number
from semkin.measures._formulas.facts import Pair
from semkin.measures.measure import Measure
from semkin.taxonomy.knowledge_base import KnowledgeBase

_LOWEST_LCH = math.log(2 / 5)
"""The score of two leaves under separate roots, in a hierarchy one link deep."""


def _lch(hops: Array, depth: Array) -> Array:
    """The score for a path of `hops` links, where the subsumer's namespace is `depth` deep."""
    # Only a path that leaves that namespace can be long enough to fall below `_LOWEST_LCH`.
    score: Array = np.maximum(np.log(2 * np.maximum(depth, 1) / (hops + 1)), _LOWEST_LCH)
    return score


@dataclass(frozen=True)
class LeacockChodorow(Measure):
    """-ln((l + 1) / 2D), for the fewest hops l in a hierarchy that is D links deep.

    Its name is `"lch"`, and its scores run from -0.92 up. Source: Leacock and Chodorow 1998.

    Example:
        >>> wn, measure = semkin.wordnet(), semkin.measures.LeacockChodorow()
        >>> round(wn.concepts.similarity("dog.n.01", "cat.n.01", measure=measure), 3)
        2.028
    """

    name = "lch"
    range = (_LOWEST_LCH, math.inf)
    citation = "Leacock and Chodorow 1998"

    def formula(self, pair: Pair) -> Array:
        return _lch(pair.nearest.hops, pair.nearest.group_depth)

    def _worst(self, knowledge: KnowledgeBase) -> float:
        """What an incomparable pair counts as in a set: the longest path's score, at most 0."""
        graph = knowledge.graph
        # A virtual root that joins separate roots adds no depth, but two links to a path.
        has_joined_roots = graph.first_join < graph.node_count
        longest = 2 * graph.group_depth + 2 * has_joined_roots
        return min(float(_lch(longest, graph.group_depth).min()), 0.0)

    def arithmetic(self, pair: Pair) -> list[str]:
        hops = pair.nearest.hops.item()
        depth = max(pair.nearest.group_depth.item(), 1)
        return [f"score = -ln(({hops} + 1) / (2·{depth})) = {number(self.formula(pair).item())}"]


@dataclass(frozen=True)
class SubsumerHeight(Measure):
    """A distance: the most links down from the lowest common ancestor, or 0 for one concept.

    Its name is `"subsumer-height"`, and its scores run from 0 up. Source: Bertinetto, Mueller,
    Tertikas, Samangooei and Lord 2020.

    Example:
        >>> wn, measure = semkin.wordnet(), semkin.measures.SubsumerHeight()
        >>> round(wn.concepts.similarity("dog.n.01", "cat.n.01", measure=measure), 3)
        7.0
    """

    name = "subsumer-height"
    range = (0.0, math.inf)
    citation = "Bertinetto, Mueller, Tertikas, Samangooei and Lord 2020"
    is_distance = True
    own_score = 0.0

    def formula(self, pair: Pair) -> Array:
        return pair.lowest.height

    def arithmetic(self, pair: Pair) -> list[str]:
        return [f"score = the most links from the subsumer to a leaf = {pair.lowest.height.item()}"]
