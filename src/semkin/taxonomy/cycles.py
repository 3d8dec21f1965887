"""Finding and breaking cycles of is-a links. Link `i` leads from `children[i]` to `parents[i]`."""

import numpy as np

from semkin.engine.arrays import Array


def find_cycle(children: Array, parents: Array, stuck: Array) -> list[int]:
    """The nodes of one cycle, from the one with the smallest number back to that node.

    `stuck` is a mask of the nodes on or below a cycle. Each has a stuck parent, so climbing from
    any of them must come round.
    """
    among = stuck[children] & stuck[parents]
    links = zip(children[among].tolist(), parents[among].tolist(), strict=True)
    parent_of = dict(sorted(links, reverse=True))  # Each child keeps its smallest parent.
    visited: dict[int, int] = {}
    node = min(parent_of)
    while node not in visited:
        visited[node] = len(visited)
        node = parent_of[node]
    cycle = list(visited)[visited[node] :]
    first = cycle.index(min(cycle))
    return cycle[first:] + cycle[: first + 1]


def links_to_drop(children: Array, parents: Array, node_count: int) -> Array:
    """A mask of links whose removal leaves no cycle.

    Cycles lie inside strongly connected components. The nodes of a component are ranked by how far
    they lie below its *tops*, the nodes with a parent outside it, and then by id. A link inside a
    component is kept only if it leads to a node of earlier rank.
    """
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components, dijkstra

    def downward(links: Array) -> "csr_array":
        ends = parents[links].astype(np.int32), children[links].astype(np.int32)
        return csr_array((np.ones(len(ends[0])), ends), shape=(node_count, node_count))

    count, component = connected_components(
        downward(np.ones(len(children), bool)), connection="strong"
    )
    inside = component[children] == component[parents]
    tops = children[~inside]
    # A component with no parent outside it takes its smallest node number for a top.
    lowest_nodes = np.unique(component, return_index=True)[1]
    has_no_top = np.bincount(component[tops], minlength=count) == 0
    tops = np.union1d(tops, lowest_nodes[has_no_top])
    distance = dijkstra(downward(inside), indices=tops, unweighted=True, min_only=True)
    rank = np.argsort(np.argsort(distance, kind="stable"))
    dropped: Array = inside & (rank[parents] >= rank[children])
    return dropped
