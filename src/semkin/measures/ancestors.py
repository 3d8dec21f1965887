"""Measures over all the ancestors that two concepts, or two sets of them, share.

Each concept or set becomes a sparse vector with a weight for each of its ancestors, and `Overlap`
adds up the weights that two vectors share. `likely` means that a word's rare senses count for less,
each by its *discount*. The graph's nodes from `first_join` on are no concepts, but virtual roots.
A concept counts as one of its own ancestors. `Groups` and `Runs` hold words or sets, each as a
*group* of *members*: its senses, concepts or words.
"""

import dataclasses
import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from semkin.engine.arrays import Array, owners, run_positions
from semkin.engine.kernels.shared_features import LEAST
from semkin.engine.scorers.discounted import DiscountedGroups
from semkin.engine.scorers.groups import Groups, Runs
from semkin.engine.scorers.overlaps import Overlap, Vectors, on_grid
from semkin.engine.scorers.scorer import Scorer
from semkin.explanation import Explanation, number
from semkin.measures._content.sources import information_content
from semkin.measures.content import UsesContent
from semkin.measures.measure import Measure, SubsumerDepth
from semkin.taxonomy.closures import closures
from semkin.taxonomy.concept import Concept
from semkin.taxonomy.knowledge_base import KnowledgeBase

_ANCESTORS_SHOWN = 12


class SharedAncestors(Measure):
    """A base for measures that divide the weight of the shared ancestors by that of all.

    The virtual parent of separate roots weighs nothing: it only makes two concepts comparable.
    """

    _rule: ClassVar[int] = LEAST
    """What a shared ancestor adds: the `LEAST` of its two weights, or else their sum."""
    _weighs: ClassVar[str] = "ancestors"
    """What an explanation calls the summed weights."""

    def _node_weights(self, knowledge: KnowledgeBase) -> Array:
        """What each node weighs as an ancestor: here 1, or 0 for a virtual root."""
        graph = knowledge.graph
        return (np.arange(graph.node_count) < graph.first_join).astype(np.float64)

    def _finish(self, shared: Array, both: Array) -> Array:
        """The scores, from the shared weight and the sum of both sides'. It works in place.

        Here that is Jaccard's index, `shared / (both - shared)`.
        """
        both -= shared
        shared /= both
        return shared

    def _working(self, shared: float, first: float, second: float) -> str:
        """The arithmetic of `_finish` for one pair, as text."""
        return f"{number(shared)} / ({number(first)} + {number(second)} - {number(shared)})"

    def _vectors(self, knowledge: KnowledgeBase) -> Vectors:
        """The weighted ancestors of every concept. A concept's number is that of its vector."""
        ancestry = knowledge.ancestry
        return _weighted(
            knowledge, ancestry.starts, ancestry.ancestors, self._rounded_weights(knowledge)
        )

    def _rounded_weights(self, knowledge: KnowledgeBase) -> Array:
        """The nodes' weights, rounded so that their sums are the same in any order."""
        weights = self._node_weights(knowledge)
        most_ancestors = np.diff(knowledge.ancestry.starts).max()
        return on_grid(weights, weights.max() * most_ancestors)

    def _scorer(self, knowledge: KnowledgeBase) -> Scorer:
        vectors = self._vectors(knowledge)
        return Overlap(lambda concepts: (vectors, concepts), self._rule, self._finish)

    def _explain(self, knowledge: KnowledgeBase, a: int, b: int, score: float) -> Explanation:
        if math.isnan(score):
            return self._plain_explanation(knowledge, a, b, score)
        vectors = knowledge.remembered(self, lambda: self._vectors(knowledge))
        lines = self._lines(knowledge, vectors, a, b, score)
        # Borrow another measure's explanation, for its paths up to the deepest common ancestor.
        paths = SubsumerDepth()._explain(knowledge, a, b, score)
        return dataclasses.replace(paths, measure=str(self), arithmetic=lines)

    def _lines(
        self, knowledge: KnowledgeBase, vectors: Vectors, a: int, b: int, score: float
    ) -> tuple[str, ...]:
        """An explanation's lines: the heaviest shared ancestors, the sums, and the arithmetic.

        `a` and `b` are positions in `vectors`, which may be those of concepts, words or sets.
        """
        first, second = (_weights_of(vectors, item) for item in (a, b))
        shared = {
            node: min(weight, second[node]) if self._rule == LEAST else weight + second[node]
            for node, weight in first.items()
            if node in second and node < knowledge.graph.first_join
        }
        order = sorted(shared, key=lambda node: (-shared[node], -knowledge.graph.depth[node], node))
        listed = [
            f"shared: {Concept._of(knowledge, node)}  {number(shared[node])}"
            for node in order[:_ANCESTORS_SHOWN]
        ]
        if len(order) > len(listed):
            listed.append(f"and {len(order) - len(listed):,} more")
        sums = [math.fsum(weights.values()) for weights in (shared, first, second)]
        shared_sum, first_sum, second_sum = map(number, sums)
        return (
            *listed,
            f"{self._weighs}: {first_sum} and {second_sum}, with {shared_sum} shared",
            f"score = {self._working(*sums)} = {number(score)}",
        )


def _weights_of(vectors: Vectors, item: int) -> dict[int, float]:
    span = slice(vectors.starts[item], vectors.starts[item + 1])
    return dict(zip(vectors.features[span].tolist(), vectors.values[span].tolist(), strict=True))


def _weighted(knowledge: KnowledgeBase, starts: Array, nodes: Array, weights: Array) -> Vectors:
    """A vector for each item: its run of `nodes`, which are its ancestors, with their `weights`.

    If all of an item's ancestors weigh 0, each gets the weight 1, to avoid a score of 0/0.
    """
    vectors = Vectors(starts, nodes, weights.take(nodes), len(weights))
    weightless = vectors.totals[:-1] == 0  # The last total is for an unknown item.
    if not weightless.any():
        return vectors
    evened = weightless.repeat(np.diff(starts)) & (nodes < knowledge.graph.first_join)
    return dataclasses.replace(vectors, values=vectors.values + evened)


@dataclass(frozen=True)
class AncestorJaccard(SharedAncestors):
    """The number of shared ancestors over the number that either concept has.

    Its name is `"ancestor-jaccard"`, and its scores run from 0 to 1. Source: Gentleman 2005, on
    single concepts.

    Example:
        >>> wn, measure = semkin.wordnet(), semkin.measures.AncestorJaccard()
        >>> round(wn.concepts.similarity("dog.n.01", "cat.n.01", measure=measure), 3)
        0.706
    """

    name = "ancestor-jaccard"
    citation = "Gentleman 2005, on single concepts"


@dataclass(frozen=True)
class GraphIC(UsesContent, SharedAncestors):
    """The summed information content of the shared ancestors over that of all ancestors.

    Its name is `"graph-ic"`, and its scores run from 0 to 1. Source: Pesquita, Faria, Bastos,
    Falcão and Couto 2007, on single concepts.

    Args:
        ic: The source of information content, as listed in `semkin.information`.

    Example:
        >>> wn, measure = semkin.wordnet(), semkin.measures.GraphIC()
        >>> round(wn.concepts.similarity("dog.n.01", "cat.n.01", measure=measure), 3)
        0.493
    """

    name = "graph-ic"
    citation = "Pesquita, Faria, Bastos, Falcão and Couto 2007, on single concepts"
    _weighs = "summed IC"

    def _node_weights(self, knowledge: KnowledgeBase) -> Array:
        return information_content(knowledge, self.ic)


@dataclass(frozen=True)
class SanchezBatet(SharedAncestors):
    """A distance: log2(1 + the share of the two concepts' ancestors that only one has).

    Its name is `"sanchez-batet"`, and its scores run from 0 to 1. Source: Sánchez, Batet, Isern and
    Valls 2012.

    Example:
        >>> wn, measure = semkin.wordnet(), semkin.measures.SanchezBatet()
        >>> round(wn.concepts.similarity("dog.n.01", "cat.n.01", measure=measure), 3)
        0.372
    """

    name = "sanchez-batet"
    range = (0.0, 1.0)
    citation = "Sánchez, Batet, Isern and Valls 2012"
    is_distance = True

    def _finish(self, shared: Array, both: Array) -> Array:
        distance: Array = np.log2(2 - super()._finish(shared, both))
        return distance

    def _working(self, shared: float, first: float, second: float) -> str:
        either = first + second - shared
        return f"log2(1 + {number(either - shared)} / {number(either)})"


class _OfSets(Overlap):
    """An `Overlap` of sets or words, which takes each to cost as much time as four concepts."""

    def size(self, batch: Groups) -> int:
        return 4 * len(batch)


class WholeSets(SharedAncestors):
    """Pools the ancestors of all of a set's concepts, or of all of a word's senses."""

    # Words and sets are usually scored from their members' scores. These overrides of `Measure`
    # score each as a whole instead. Both are groups, so the methods for words serve sets too.
    _has_set_rule = True

    def _set_scorer(self, knowledge: KnowledgeBase, members: Scorer, likely: bool) -> Scorer:
        return self._word_scorer(knowledge, likely)

    def _explain_sets(
        self, knowledge: KnowledgeBase, a: Groups, b: Groups, likely: bool
    ) -> Explanation:
        return self._explain_words(knowledge, a, b, likely)

    def _word_scorer(self, knowledge: KnowledgeBase, likely: bool) -> _OfSets:
        weights = self._rounded_weights(knowledge)

        def vectors_of(groups: Groups) -> tuple[Vectors, Array]:
            # A set or word recurs in a list of pairs, so each distinct one is pooled once. Its key
            # is where its members start, plus a bit for having any, since an empty group starts
            # where the next one does.
            spans = groups.firsts * 2 + (groups.sizes > 0)
            _, chosen, places = np.unique(spans, return_index=True, return_inverse=True)
            concepts = concepts_of(groups[chosen], likely)
            return _pooled(knowledge, concepts, weights, likely), places.astype(np.int32)

        return _OfSets(vectors_of, self._rule, self._finish)

    def _explain_words(
        self, knowledge: KnowledgeBase, a: Groups, b: Groups, likely: bool
    ) -> Explanation:
        graph = knowledge.graph
        score = float(self._word_scorer(knowledge, likely).pairs(a, b)[0])
        first, second = (concepts_of(side, likely) for side in (a, b))
        if math.isnan(score):
            # In the graph, a concept's `group` is its part of speech or namespace.
            hierarchies = (
                {graph.group_names[g] for g in graph.group[s.members]} for s in (first, second)
            )
            return Explanation(
                "", "", str(self), score, reason=self._why_incomparable(knowledge, *hierarchies)
            )
        both = Runs(  # The first group as run 0, and the second as run 1.
            np.append(first.starts, len(first.members) + len(second.members)),
            np.append(first.members, second.members),
            np.append(first.weights, second.weights),
        )
        vectors = _pooled(knowledge, both, self._rounded_weights(knowledge), likely)
        lines = self._lines(knowledge, vectors, 0, 1, score)
        if likely:
            lines = ("an ancestor is discounted as the likeliest sense below it is", *lines)
        return Explanation("", "", str(self), score, arithmetic=lines, all_senses=True)


def concepts_of(groups: Groups, likely: bool) -> Runs:
    """The concepts in each group, also where its members are words.

    With `likely`, each concept's weight is its discount as a sense.
    """
    if groups.pool is not None:  # The members are words: join the senses of each group's words.
        runs = groups.flat()
        senses = concepts_of(groups.items(runs.members), likely)
        return dataclasses.replace(senses, starts=senses.starts[runs.starts])
    return groups.discounted() if likely and isinstance(groups, DiscountedGroups) else groups.flat()


def _pooled(knowledge: KnowledgeBase, sets: Runs, weights: Array, likely: bool) -> Vectors:
    """The weighted ancestors of each set. With `likely`, an ancestor's weight is multiplied by the
    largest discount among the senses below it."""
    ancestry = knowledge.ancestry
    starts, nodes = closures(ancestry, sets.starts, sets.members)
    vectors = _weighted(knowledge, starts, nodes, weights)
    if not likely:
        return vectors
    entries, sizes = run_positions(ancestry.starts, sets.members)
    # Both arrays hold `set << 32 | ancestor`. `listed` has each such pair once, and `reached` has
    # it once for each of the set's members below that ancestor. `closures` sorts each set's
    # ancestors, so `listed` is sorted and can be searched.
    listed = owners(np.diff(starts)).astype(np.int64) << 32 | nodes
    reached = owners(sets.sizes).astype(np.int64).repeat(sizes) << 32 | ancestry.ancestors[entries]
    discounts = np.zeros(len(nodes))
    np.maximum.at(discounts, listed.searchsorted(reached), sets.weights.repeat(sizes))
    return dataclasses.replace(vectors, values=vectors.values * discounts)


@dataclass(frozen=True)
class SimUI(WholeSets):
    """For sets: the number of shared ancestors over the number that either set has.

    Its name is `"simui"`, and its scores run from 0 to 1. Source: Gentleman 2005.

    Example:
        >>> wn, measure = semkin.wordnet(), semkin.measures.SimUI()
        >>> round(wn.words.sets.similarity(["dog", "wolf"], ["cat"], measure=measure), 3)
        0.204
    """

    name = "simui"
    citation = "Gentleman 2005"


@dataclass(frozen=True)
class SimGIC(WholeSets, GraphIC):
    """For sets: the summed information content of the shared ancestors over that of all.

    Its name is `"simgic"`, and its scores run from 0 to 1. Source: Pesquita, Faria, Bastos, Falcão
    and Couto 2007.

    Args:
        ic: The source of information content, as listed in `semkin.information`.

    Example:
        >>> wn, measure = semkin.wordnet(), semkin.measures.SimGIC()
        >>> round(wn.words.sets.similarity(["dog", "wolf"], ["cat"], measure=measure), 3)
        0.1
    """

    name = "simgic"
    citation = "Pesquita, Faria, Bastos, Falcão and Couto 2007"
