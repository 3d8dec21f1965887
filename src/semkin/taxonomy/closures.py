"""The transitive closure: all the ancestors of sets of concepts, and sums over descendants."""

import numpy as np

from semkin.engine.arrays import Array, adjacency, owners, run_positions, split_by_cost, starts_of
from semkin.taxonomy.graph import Ancestry
from semkin.taxonomy.knowledge_base import KnowledgeBase

_ENTRIES_AT_ONCE = 1 << 17


def closures(ancestry: Ancestry, starts: Array, concepts: Array) -> tuple[Array, Array]:
    """The distinct ancestors of each set of concepts, sorted, as starts and values.

    Set `i` is `concepts[starts[i]:starts[i + 1]]`. A concept counts as its own ancestor.
    """
    # Where each set's ancestors would start if they were listed with their repeats.
    ancestor_counts = ancestry.starts[concepts + 1] - ancestry.starts[concepts]
    bounds = starts_of(ancestor_counts)[starts]
    sizes = [np.zeros(0, np.int64)]
    nodes = [np.zeros(0, np.int32)]
    for part in split_by_cost(bounds, _ENTRIES_AT_ONCE):
        members = concepts[starts[part.start] : starts[part.stop]]
        entries, _ = run_positions(ancestry.starts, members)
        sets = owners(np.diff(bounds[part.start : part.stop + 1]))
        part_starts, ancestors = adjacency(
            sets, ancestry.ancestors[entries], part.stop - part.start
        )
        sizes.append(np.diff(part_starts))
        nodes.append(ancestors)
    return starts_of(np.concatenate(sizes)), np.concatenate(nodes)


def summed_upward(knowledge: KnowledgeBase, values: Array) -> Array:
    """For each node, the sum of `values` over itself and all below it, each counted once."""
    ancestry = knowledge.ancestry
    return np.bincount(ancestry.ancestors, values.repeat(np.diff(ancestry.starts)), len(values))
