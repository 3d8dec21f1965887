"""A taxonomy's is-a graph as arrays over numbered nodes: parents, depths and lists of ancestors."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from semkin.engine.arrays import Array, Csr, adjacency, owners
from semkin.engine.forks import cached_property
from semkin.taxonomy.hierarchy import MAX_DEPTH, longest_paths

_MOST_REMEMBERED_ANCESTORS = 2_000_000


class Ancestry:
    """The ancestors of node `i`, itself first, are entries `starts[i]` to `starts[i + 1]`."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self.starts = arrays["starts"]
        self.ancestors = arrays["ancestors"]
        self.hops = arrays["hops"]
        self.csr = Csr(self.starts, self.ancestors, self.hops)
        self.node_count = len(self.starts) - 1
        self.mean_size = len(self.ancestors) // self.node_count + 1
        self._remembered: dict[int, dict[int, int]] = {}

    def hops_from(self, node: int) -> dict[int, int]:
        """The fewest hops to each ancestor. Node -1 has none. Do not change the result."""
        hops = self._remembered.get(node)
        if hops is None:
            span = slice(self.starts[node], self.starts[node + 1])
            hops = dict(zip(self.ancestors[span].tolist(), self.hops[span].tolist(), strict=True))
            if len(self._remembered) * self.mean_size > _MOST_REMEMBERED_ANCESTORS:
                self._remembered.clear()
            self._remembered[node] = hops
        return hops


class Graph:
    """Parents, depths and groups of nodes. Concepts come first, by id, and then the virtual nodes.

    A wordnet's verbs have a virtual root, which is an ancestor like any other. The nodes from
    `first_join` on are *joins*: virtual parents of separate roots. A join adds no depth, and counts
    only for a pair with no other common ancestor.
    """

    def __init__(self, description: Mapping[str, Any], arrays: Mapping[str, Array]) -> None:
        self._arrays = arrays
        self.concept_count: int = description["concept_count"]
        self.first_join: int = description["first_join"]
        self.group_names: list[str] = description["groups"]
        self.depth = arrays["depth"]
        """The most links up to a root."""
        self.group = arrays["group"]
        """The part of speech or namespace, as a position in `group_names`."""
        self.node_count = len(self.depth)
        self.max_depth = int(self.depth.max())

    @property
    def min_depth(self) -> Array:
        """The fewest links up to a root."""
        return self._arrays["min_depth"]

    @property
    def parent_starts(self) -> Array:
        return self._arrays["parent_starts"]

    @property
    def parents(self) -> Array:
        return self._arrays["parents"]

    def parents_of(self, node: int) -> list[int]:
        parents: list[int] = self.parents[
            self.parent_starts[node] : self.parent_starts[node + 1]
        ].tolist()
        return parents

    @cached_property
    def children(self) -> tuple[Array, Array]:
        """The concepts directly below each concept, as starts and values."""
        children, parents = self.links()
        return adjacency(parents, children, self.concept_count)

    def links(self) -> tuple[Array, Array]:
        """Children and parents, for the links between concepts only."""
        real = self.parents < self.concept_count
        return owners(np.diff(self.parent_starts))[real], self.parents[real]

    @cached_property
    def height(self) -> Array:
        """The most links down to a leaf."""
        children = owners(np.diff(self.parent_starts))
        return longest_paths(self.parents, children, self.node_count, MAX_DEPTH + 1)

    @cached_property
    def group_depth(self) -> Array:
        """The greatest depth in each node's part of speech or namespace."""
        deepest = np.zeros(len(self.group_names), self.depth.dtype)
        np.maximum.at(deepest, self.group, self.depth)
        return deepest.take(self.group)
