"""Working out each concept's depth and ancestors from child-parent links.

All of it goes a level at a time, from the roots down, as in Kahn's topological sort. Where a
function takes `starts` and `parents`, node `i` has the parents `parents[starts[i]:starts[i + 1]]`.
"""

from collections.abc import Iterator

import numpy as np

from semkin.engine.arrays import (
    Array,
    adjacency,
    owners,
    ranges,
    run_heads,
    run_positions,
    split_by_cost,
    starts_of,
)
from semkin.errors import LimitError

# Under the first two limits, the facts about a subsumer can be packed into one 63-bit integer.
MAX_CONCEPTS = 16_000_000
MAX_DEPTH = 4_000
MAX_ANCESTOR_LINKS = 400_000_000

_ENTRIES_AT_ONCE = 1 << 22
# An *entry* is one integer for an ancestor: `ancestor << _HOP_BITS | hops`.
_HOP_BITS = 16
_ENTRY_BITS = 40


def longest_paths(
    children: Array, parents: Array, node_count: int, limit: int = MAX_DEPTH
) -> Array:
    """The most links from each node up to a root, or -1 for a node on or below a cycle."""
    starts, below = adjacency(parents, children, node_count)
    # A node gets its depth once all of its parents have theirs.
    parents_waiting = np.bincount(below, minlength=node_count)
    depth = np.full(node_count, -1, np.int32)
    level = np.flatnonzero(parents_waiting == 0)
    for current in range(limit + 1):
        depth[level] = current
        links, _ = run_positions(starts, level)
        reached, arrivals = np.unique(below[links], return_counts=True)
        parents_waiting[reached] -= arrivals
        level = reached[parents_waiting[reached] == 0]
        if not len(level):
            return depth
    raise LimitError(f"the taxonomy is deeper than the limit of {MAX_DEPTH:,} levels")


def levels(depth: Array) -> Iterator[Array]:
    """The nodes of each depth, from the roots down."""
    order = np.argsort(depth, kind="stable")
    return iter(np.split(order, np.cumsum(np.bincount(depth))[:-1]))


def shortest_paths(starts: Array, parents: Array, depth: Array) -> Array:
    """The fewest links from each node up to a root."""
    shortest = np.zeros(len(depth), np.int32)
    for level in list(levels(depth))[1:]:
        links, counts = run_positions(starts, level)
        shortest[level] = np.minimum.reduceat(shortest[parents[links]], starts_of(counts)[:-1]) + 1
    return shortest


def ancestor_lists(starts: Array, parents: Array) -> dict[str, Array]:
    """Each node's ancestors, itself first, with the fewest hops to each.

    A node's list is its parents' lists merged, each entry one hop further.
    """
    node_count = len(starts) - 1
    level_of = longest_paths(owners(np.diff(starts)), parents, node_count, MAX_DEPTH + 1)
    # Lists are made level by level: node `i` has `sizes[i]` entries from `first[i]` on.
    first = np.zeros(node_count, np.int64)
    sizes = np.zeros(node_count, np.int64)
    entries = np.empty(4 * node_count, np.int64)
    used = 0
    for level in levels(level_of):
        links, parent_counts = run_positions(starts, level)
        # The running count of the entries that the nodes inherit, which bounds a part's memory.
        cost = starts_of(sizes[parents[links]])[starts_of(parent_counts)]
        for part in split_by_cost(cost, _ENTRIES_AT_ONCE):
            nodes = level[part]
            lists, sizes[nodes] = _inherit(nodes, starts, parents, first, sizes, entries)
            if used + len(lists) > MAX_ANCESTOR_LINKS:
                raise LimitError(
                    f"the taxonomy has more than {MAX_ANCESTOR_LINKS:,} pairs of a concept "
                    "and an ancestor"
                )
            if used + len(lists) > len(entries):
                entries.resize((used + len(lists)) * 5 // 4, refcheck=False)
            entries[used : used + len(lists)] = lists
            first[nodes] = used + starts_of(sizes[nodes])[:-1]
            used += len(lists)

    # Put the lists in the order of their nodes, and unpack the entries.
    list_starts = starts_of(sizes)
    ancestors = np.empty(used, np.uint32)
    hops = np.empty(used, np.uint16)
    for part in split_by_cost(list_starts, _ENTRIES_AT_ONCE):
        lists = entries[ranges(first[part], sizes[part])]
        span = slice(list_starts[part.start], list_starts[part.stop])
        ancestors[span] = lists >> _HOP_BITS
        hops[span] = lists & ((1 << _HOP_BITS) - 1)
    return {"starts": list_starts, "ancestors": ancestors, "hops": hops}


def _inherit(
    nodes: Array, starts: Array, parents: Array, first: Array, sizes: Array, entries: Array
) -> tuple[Array, Array]:
    """The entries of `nodes` end to end, made from those of their parents, and how many each
    has."""
    links, parent_counts = run_positions(starts, nodes)
    above = parents[links]
    inherited = entries[ranges(first[above], sizes[above])] + 1  # One hop further.
    # How many entries each node inherits from all its parents.
    lengths = np.diff(starts_of(sizes[above])[starts_of(parent_counts)])
    if (parent_counts > 1).any():
        # Where several parents lead to one ancestor, keep the fewest hops.
        owner = owners(lengths)
        shared = np.flatnonzero(np.repeat(parent_counts > 1, lengths))
        # With its node in the highest bits, an entry sorts by node, ancestor and then hops.
        tagged = np.sort(owner[shared].astype(np.int64) << _ENTRY_BITS | inherited[shared])
        inherited[shared] = tagged & ((1 << _ENTRY_BITS) - 1)
        repeats = shared[~run_heads(tagged >> _HOP_BITS)]
        lengths -= np.bincount(owner[repeats], minlength=len(nodes))
        inherited = np.delete(inherited, repeats)
    themselves = nodes << _HOP_BITS  # Each node heads its own list, at 0 hops.
    return np.insert(inherited, starts_of(lengths)[:-1], themselves), lengths + 1
