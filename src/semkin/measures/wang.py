"""Wang's measure (Wang and others 2007), in which an ancestor counts for less with each link.

Each relation has a weight. An ancestor's *S-value* for a concept is the greatest product of weights
on a way up to it. The score is the shared ancestors' S-values, from both sides, over those of all.

The base class `SharedAncestors` does the sums. This file gives it each concept's vector, which has
an S-value for each ancestor, with 1 for the concept itself.
"""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from semkin.engine.arrays import Array, owners, run_positions, split_by_cost, starts_of
from semkin.engine.kernels.shared_features import SUM
from semkin.engine.scorers.overlaps import Vectors, on_grid
from semkin.engine.scorers.scorer import Scorer
from semkin.errors import InputError, quoted
from semkin.explanation import Explanation, Step, number
from semkin.measures.ancestors import SharedAncestors
from semkin.measures.measure import check_number
from semkin.taxonomy.concept_names import find_concept
from semkin.taxonomy.hierarchy import levels
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.taxonomy.source import IS_A

_ENTRIES_AT_ONCE = 1 << 20


@dataclass(frozen=True)
class Wang(SharedAncestors):
    """The shared ancestors' part of both concepts' ancestors, each fading with every link.

    Its name is `"wang"`, and its scores run from 0 to 1. Source: Wang, Du, Payattakool, Yu and Chen
    2007.

    Args:
        is_a: The weight of an is-a link. Every weight is above 0 and at most 1.
        part_of: The weight of a part-of link. These are followed within a namespace, unless the
            taxonomy was loaded with `relations` that leave them out.
        others: One weight for all other relations in the hierarchy, or one for each: a mapping,
            or text such as `regulates:0.7,occurs_in:0.5`.

    Example:
        >>> wn, measure = semkin.wordnet(), semkin.measures.Wang()
        >>> round(wn.concepts.similarity("dog.n.01", "cat.n.01", measure=measure), 3)
        0.635
    """

    is_a: float = 0.8
    part_of: float = 0.6
    others: float | str | Mapping[str, float] | tuple[tuple[str, float], ...] = 0.7
    name = "wang"
    citation = "Wang, Du, Payattakool, Yu and Chen 2007"
    _rule = SUM
    _weighs = "summed S-values"

    def __post_init__(self) -> None:
        if isinstance(self.others, str | Mapping):
            object.__setattr__(self, "others", _by_relation(self.others))
        others = self.others if isinstance(self.others, tuple) else [("others", self.others)]
        for name, weight in (("is_a", self.is_a), ("part_of", self.part_of), *others):
            check_number(name, weight, lambda weight: 0 < weight <= 1, "above 0 and at most 1")

    def _scorer(self, knowledge: KnowledgeBase) -> Scorer:
        return super()._scorer(_with_parts(knowledge))

    def _finish(self, shared: Array, both: Array) -> Array:
        """The scores, from the shared ancestors' summed S-values and those of both concepts."""
        shared /= both
        return shared

    def _working(self, shared: float, first: float, second: float) -> str:
        """The arithmetic of `_finish` for one pair, as an explanation shows it."""
        return f"{number(shared)} / ({number(first)} + {number(second)})"

    def _relation_weights(self, knowledge: KnowledgeBase) -> dict[str, float]:
        """The weight of each relation in the hierarchy.

        If `others` names relations, it must name just those there are, besides is-a and part-of.
        """
        relations = knowledge.description["hierarchy_relations"] or ["is_a"]
        weights: dict[str, Any] = {"is_a": self.is_a, "part_of": self.part_of}
        if not isinstance(self.others, tuple):
            return {name: weights.get(name, self.others) for name in relations}
        named = dict(self.others)
        if mismatched := (set(relations) ^ set(named)) - set(weights):
            raise InputError(
                f"the weights of wang and the hierarchy of {knowledge.title} differ in "
                f"{quoted(sorted(mismatched))}; it has {quoted(relations)}"
            )
        return {name: (weights | named)[name] for name in relations}

    def _link_weights(self, knowledge: KnowledgeBase) -> Array:
        """The weight of each link in `graph.parents`; under two relations, the greater."""
        graph = knowledge.graph
        weights = self._relation_weights(knowledge)
        if len(weights) == 1:
            return np.full(len(graph.parents), float(*weights.values()))
        links = _paired(owners(np.diff(graph.parent_starts)), graph.parents)
        # A link to a virtual root, whose number is past the concepts', counts as is-a.
        link_weights = np.where(graph.parents < graph.concept_count, 0.0, self.is_a)
        for relation, weight in weights.items():
            is_of_relation = np.isin(links, _paired(*knowledge.links(relation)))
            np.maximum(link_weights, weight * is_of_relation, out=link_weights)
        return link_weights

    def _vectors(self, knowledge: KnowledgeBase) -> Vectors:
        """Each node's ancestors, with their S-values. A *node* is a concept or a virtual root."""
        graph = knowledge.graph
        ancestry = knowledge.ancestry
        weights = set(self._relation_weights(knowledge).values())
        if len(weights) == 1:  # Then the way with the fewest hops is the best.
            values = (float(*weights) ** np.arange(graph.max_depth + 2)).take(ancestry.hops)
        else:
            values = _best_products(knowledge, self._link_weights(knowledge))
        # The nodes from `first_join` on are virtual roots that only join separate roots. They
        # count for nothing. `on_grid` rounds the rest, so that their sums are exact in any order.
        values *= ancestry.ancestors < graph.first_join
        values = on_grid(values, np.add.reduceat(values, ancestry.starts[:-1]).max())
        return Vectors(ancestry.starts, ancestry.ancestors, values, graph.node_count)

    def _explain(self, knowledge: KnowledgeBase, a: int, b: int, score: float) -> Explanation:
        """The base class's explanation, with a weight on each step of its two paths."""
        knowledge = _with_parts(knowledge)
        explanation = super()._explain(knowledge, a, b, score)
        graph = knowledge.graph
        weights = self._link_weights(knowledge)

        def weight_of(parent: int, child: int) -> float:
            if parent < 0:  # A virtual root, which has no id, so that `find_concept` gave -1.
                return self.is_a
            return float(
                weights[graph.parent_starts[child] + graph.parents_of(child).index(parent)]
            )

        def weighted(path: tuple[Step, ...]) -> tuple[Step, ...]:
            """A path down from the shared ancestor, with the weight of its link on each step."""
            concepts = [explanation.ancestor, *(step.concept for step in path)]
            nodes = [find_concept(knowledge, concept and concept.id) for concept in concepts]
            links = zip(path, pairwise(nodes), strict=True)
            return tuple(Step(step.concept, weight_of(*link)) for step, link in links)

        path_a = weighted(explanation.path_a)
        path_b = weighted(explanation.path_b)
        return dataclasses.replace(explanation, path_a=path_a, path_b=path_b)


def _with_parts(knowledge: KnowledgeBase) -> KnowledgeBase:
    """The taxonomy with its part-of links in the hierarchy, unless the user chose the relations."""
    description = knowledge.description
    are_chosen = description.get("relations_are_chosen")
    is_default = description["hierarchy_relations"] == [IS_A] and not are_chosen
    if not is_default or "part_of" not in description["relations"]:
        return knowledge
    from semkin.taxonomy.builder import with_hierarchy_relation

    return knowledge.remembered("with parts", lambda: with_hierarchy_relation(knowledge, "part_of"))


def _by_relation(given: str | Mapping[str, float]) -> tuple[tuple[str, float], ...]:
    """A mapping or text of weights as sorted (relation, weight) pairs, which can be hashed."""
    if isinstance(given, Mapping):
        return tuple(sorted(given.items()))
    try:
        parts = (part.rpartition(":") for part in given.split(","))
        return tuple(sorted((name.strip(), float(weight)) for name, _, weight in parts))
    except ValueError:
        raise InputError(f"others takes a number or RELATION:WEIGHT,..., not {given!r}") from None


def _paired(first: Array, second: Array) -> Array:
    """Each two numbers as one, which sorts by the first and then by the second."""
    both: Array = first.astype(np.int64) << 32 | second
    return both


def _best_products(knowledge: KnowledgeBase, link_weights: Array) -> Array:
    """The S-values, in the order of `ancestry.ancestors`, which lists each node's ancestors."""
    graph = knowledge.graph
    ancestry = knowledge.ancestry
    sizes = np.diff(ancestry.starts)
    # Each (node, ancestor) is an *entry*. They are sorted, so that a search can find one's place.
    entries = _paired(owners(sizes), ancestry.ancestors)
    order = np.argsort(entries)
    entries = entries[order]
    values: Array = (ancestry.hops == 0).astype(np.float64)  # Each node has 1 for itself.
    # From the roots down, each child takes its parents' values times the weight of its link.
    for level in levels(graph.depth):
        links, counts = run_positions(graph.parent_starts, level)
        children = level.repeat(counts)
        parents = graph.parents[links]
        for part in split_by_cost(starts_of(sizes[parents]), _ENTRIES_AT_ONCE):
            # `above` are the places of the parents' entries, and `wanted` the children's entries
            # for the same ancestors.
            above, lengths = run_positions(ancestry.starts, parents[part])
            wanted = _paired(children[part].repeat(lengths), ancestry.ancestors[above])
            products = values[above] * link_weights[links[part]].repeat(lengths)
            np.maximum.at(values, order[entries.searchsorted(wanted)], products)
    return values
