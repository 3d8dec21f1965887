"""The rules that choose a pair's subsumer: deepest, nearest, most informative and lowest.

A pair's *subsumer* is the common ancestor that a formula reads its facts from. Each candidate gets
an integer *key* of bit fields, the deciding one highest, so the largest key wins (`subsumer_keys`).
Each rule says which fields make up a key, and how to read a fact back out of one.

A *fact* is a named number about the subsumer: its `depth`, its `min_depth` (the fewest links up to
a root), the `group_depth` (the greatest in its part of speech or namespace), or its hops from each
concept. `KeySearch` makes a key from an ancestor's *gain*, the part that does not depend on the
pair, plus the hops from each concept times the `Weights`. The key 0 means no common ancestor.
A field's `unit` is the value of its lowest bit, and its `top` the most that it can hold. A field
that is not needed has no bits, and reads as 0.

Nodes are numbered in the order of their ids, with virtual roots last. Those from `first_join` on
are *joins*: virtual parents of separate roots, which count only where nothing else is shared.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Set
from functools import lru_cache
from typing import TypeAlias

import numpy as np

from semkin.engine.arrays import Array
from semkin.engine.kernels.subsumers import Weights
from semkin.measures._formulas.subsumer_keys import KeySearch, fields
from semkin.taxonomy.graph import Ancestry
from semkin.taxonomy.knowledge_base import KnowledgeBase

NodeFacts: TypeAlias = Callable[[str], Array]
"""Gives a fact, such as `depth` or `ic`, for every node."""

HOP_FACTS = frozenset({"hops", "hops_a", "hops_b"})
_LARGEST_TABLE = 1 << 19
_REMEMBERED_ANCESTORS = 1 << 18


class KeyLayout(ABC):
    """How one rule's keys are made and read. They hold only the facts that a formula has `used`.

    Only a `directed` formula needs to know which concept has which hops.
    """

    search: KeySearch

    @abstractmethod
    def read(self, fact: str, keys: Array) -> Array:
        """A fact of the subsumer, or `node` for its number."""

    @abstractmethod
    def possible_keys(self) -> Array | None:
        """Every key that can occur, if there are few enough to work a formula out for each."""


class ByHops(KeyLayout):
    """Keys for two rules. `deepest` orders by depth, then by fewest hops. `nearest` orders by
    fewest hops, then by `min_depth`. Ties go to the most uneven split of the hops, and then to the
    lowest id.

    The fields, from the highest bits down (`nearest` swaps `level` and `closeness`):

    - `is_real`: 0 for a join, so that any other ancestor beats it.
    - `level`: the ancestor's `depth`, or for `nearest` its `min_depth`.
    - `closeness`: the field's top less the hops from both sides. It is never 0, so nor is a key.
    - `far`: the hops from the side that has more.
    - `group`: which of the distinct values of `group_depth` the ancestor has.
    - `node`: the ancestor's number counted from the last, if a fact must be looked up by it.
    - `a_is_far`: whether the first concept is the side with more hops.
    """

    def __init__(
        self, knowledge: KnowledgeBase, rule: str, facts: NodeFacts, used: Set[str], directed: bool
    ) -> None:
        graph = knowledge.graph
        self._facts = facts
        self._max_depth = graph.max_depth
        self._level_fact = "depth" if rule == "deepest" else "min_depth"
        has_joins = graph.first_join < graph.node_count
        self._most_hops = graph.max_depth + has_joins  # A join adds a hop, but no depth.
        self._last_node = graph.node_count - 1
        # Any fact that has no field of its own is looked up by the ancestor's number.
        with_node = bool(used - HOP_FACTS - {self._level_fact, "group_depth"})
        self._group_depths = np.zeros(1, np.int64)
        group = np.zeros(1, np.int64)
        if "group_depth" in used:
            self._group_depths, group = np.unique(facts("group_depth"), return_inverse=True)
        # The two deciding fields, the higher first, each with its largest value.
        order = {"level": graph.max_depth, "closeness": 2 * self._most_hops + 1}
        if rule == "nearest":
            order = dict(reversed(order.items()))
        self._fields = fields(
            is_real=int(has_joins),
            **order,
            far=self._most_hops,
            group=len(self._group_depths) - 1,
            node=self._last_node if with_node else 0,
            a_is_far=int(with_node or directed),
        )
        unit = {name: field.unit for name, field in self._fields.items()}

        # A gain starts with `closeness` at its top. Each hop then takes one from that field, and a
        # hop on the far side also adds one to `far`.
        gains = facts(self._level_fact).astype(np.int64) * unit["level"]
        gains += self._fields["closeness"].top * unit["closeness"] + group * unit["group"]
        gains[: graph.first_join] += unit["is_real"]
        if with_node:
            gains += np.arange(self._last_node, -1, -1) * unit["node"]
        near_hop = -unit["closeness"]
        far_hop = near_hop + unit["far"]
        # The kernel tries each side as the far one, and keeps the larger key. `u` and `v` are the
        # hops from the two concepts.
        weights = Weights(
            first_u=far_hop,
            first_v=near_hop,
            first_bonus=unit["a_is_far"],
            second_u=near_hop,
            second_v=far_hop,
        )
        key_count = 1 << sum(field.bits for field in self._fields.values())
        self.search = KeySearch(knowledge.ancestry, gains, weights, key_count)

    def read(self, fact: str, keys: Array) -> Array:
        field = self._fields
        if fact == self._level_fact:
            return field["level"].read(keys)
        if fact == "node":
            return self._last_node - field["node"].read(keys)
        if fact == "group_depth" and not field["node"].bits:
            return self._group_depths.take(field["group"].read(keys))
        if fact not in HOP_FACTS:
            return self._facts(fact).take(self.read("node", keys))
        # The fact is one of hops. They are 0 where there is no common ancestor.
        hops = np.where(keys > 0, field["closeness"].top - field["closeness"].read(keys), 0)
        if fact == "hops":
            return hops
        far = field["far"].read(keys)
        is_far_side = field["a_is_far"].read(keys) == (fact == "hops_a")
        return np.where(is_far_side, far, hops - far)

    def possible_keys(self) -> Array | None:
        field = self._fields
        if self.search.key_count > _LARGEST_TABLE or field["node"].bits:
            return None
        # Every combination of the fields' values, each along an axis of its own.
        is_real, level, far, near, group, a_is_far = np.ogrid[
            : field["is_real"].top + 1,
            : self._max_depth + 1,
            : self._most_hops + 1,
            : self._most_hops + 1,
            : len(self._group_depths),
            : field["a_is_far"].top + 1,
        ]
        keys: Array = (
            is_real * field["is_real"].unit
            + level * field["level"].unit
            + (field["closeness"].top - far - near) * field["closeness"].unit
            + far * field["far"].unit
            + group * field["group"].unit
            + a_is_far * field["a_is_far"].unit
        )
        # No concept lies deeper than the taxonomy goes, which limits `level + far`.
        can_occur = (near <= far) & (level + far <= self._most_hops)
        possible: Array = keys[np.broadcast_to(can_occur, keys.shape)]
        return possible


class ByRank(KeyLayout):
    """Keys for two rules. `informative` orders by information content, and `lowest` by least
    height. Ties go to the deepest, and then to the lowest id.

    That order does not depend on the pair, so all nodes are ranked once. A key is the ancestor's
    rank, above the hops from each side if the formula reads those.
    """

    def __init__(
        self, knowledge: KnowledgeBase, rule: str, facts: NodeFacts, used: Set[str], directed: bool
    ) -> None:
        graph = knowledge.graph
        nodes = np.arange(graph.node_count)
        merit = facts("ic") if rule == "informative" else -facts("height")
        # `lexsort` sorts by its last array first, so joins come below all other nodes.
        worst_first = np.lexsort((-nodes, graph.depth, merit, nodes < graph.first_join))
        self._facts = facts
        self._node_of = np.concatenate([[0], worst_first])  # Rank 0 stands for no ancestor.
        most_hops = graph.max_depth + 1 if used & HOP_FACTS else 0
        self._fields = fields(rank=graph.node_count, hops_a=most_hops, hops_b=most_hops)
        unit = {name: field.unit for name, field in self._fields.items()}
        gains = np.empty(graph.node_count, np.int64)
        gains[worst_first] = (nodes + 1) * unit["rank"]
        weights = Weights.plain(unit["hops_a"], unit["hops_b"])
        key_count = len(self._node_of) * unit["rank"]
        self.search = KeySearch(knowledge.ancestry, gains, weights, key_count)

    def read(self, fact: str, keys: Array) -> Array:
        if fact == "hops":
            hops: Array = self.read("hops_a", keys) + self.read("hops_b", keys)
            return hops
        if fact in HOP_FACTS:
            return self._fields[fact].read(keys)
        nodes: Array = self._node_of.take(self._fields["rank"].read(keys))
        return nodes if fact == "node" else self._facts(fact).take(nodes)

    def possible_keys(self) -> Array | None:
        return None if self._fields["hops_a"].bits else np.arange(1, self.search.key_count)


class ByValue(KeyLayout):
    """For a formula that reads only the fact by which its rule chooses, as Resnik's reads `ic`.

    A key is then just the rank of that fact's value. `sign` is 1 if higher values win, or -1.
    """

    def __init__(self, knowledge: KnowledgeBase, values: Array, sign: int) -> None:
        merits = np.unique(sign * values)
        # The value for each key. That for the key 0, no common ancestor, is only a filler.
        self._values = np.concatenate([values[:1], sign * merits])
        gains = merits.searchsorted(sign * values) + 1
        self.search = KeySearch(knowledge.ancestry, gains, Weights(), len(self._values))
        # These keys do not depend on hops, so one pair can be searched in a quicker way.
        self.search.one = _first_shared(knowledge.ancestry, gains.data)

    def read(self, fact: str, keys: Array) -> Array:
        return self._values.take(keys)

    def possible_keys(self) -> Array:
        return np.arange(1, len(self._values))


def _first_shared(ancestry: Ancestry, gains: memoryview) -> Callable[[int, int], int]:
    """Make a function that gives one pair's key, or 0.

    That is the gain of the first concept's best ancestor that the second has too.
    """

    @lru_cache(_REMEMBERED_ANCESTORS // ancestry.mean_size)
    def ranked(concept: int) -> dict[int, int]:
        """The gain of each of the concept's ancestors, the highest first."""
        best_first = sorted(ancestry.hops_from(concept), key=gains.__getitem__, reverse=True)
        return {ancestor: gains[ancestor] for ancestor in best_first}

    def key_of(a: int, b: int) -> int:
        others = ranked(b)
        for ancestor in ranked(a):
            if ancestor in others:
                return others[ancestor]
        return 0

    return key_of


_ORDERING_FACTS: dict[tuple[str, ...], int] = {
    ("informative", "ic"): 1,
    ("informative", "scaled_ic"): 1,
    ("lowest", "height"): -1,
}
"""Each rule with a fact that it chooses by, and 1 if higher values of that fact win, or -1."""


def layout_of(
    knowledge: KnowledgeBase, rule: str, facts: NodeFacts, used: Set[str], directed: bool
) -> KeyLayout:
    """The smallest keys that choose by `rule`, and hold the facts that a formula has `used`."""
    if len(used) == 1 and (sign := _ORDERING_FACTS.get((rule, *used))):
        return ByValue(knowledge, facts(*used), sign)
    kind = ByHops if rule in ("deepest", "nearest") else ByRank
    return kind(knowledge, rule, facts, used, directed)
