"""Listing a concept's parents, children, ancestors, descendants and paths, all as concept numbers.

Virtual roots, which are numbered from `concept_count` on, are left out.
"""

import numpy as np

from semkin.errors import LimitError
from semkin.taxonomy.knowledge_base import KnowledgeBase

# Where concepts have several parents, each level can multiply the paths.
MOST_PATHS = 100_000


def parents(knowledge: KnowledgeBase, concept: int) -> list[int]:
    graph = knowledge.graph
    return [parent for parent in graph.parents_of(concept) if parent < graph.concept_count]


def children(knowledge: KnowledgeBase, concept: int) -> list[int]:
    starts, below = knowledge.graph.children
    found: list[int] = below[starts[concept] : starts[concept + 1]].tolist()
    return found


def ancestors(knowledge: KnowledgeBase, concept: int) -> list[int]:
    """The nearest first."""
    hops = _hops_up(knowledge, concept)
    return sorted(hops, key=lambda node: (hops[node], node))[1:]


def descendants(knowledge: KnowledgeBase, concept: int) -> list[int]:
    """The nearest first."""
    starts, below = (array.data for array in knowledge.graph.children)
    queue = [concept]
    seen = set()
    for node in queue:  # A breadth-first search: the list grows as it is read.
        if starts[node] < starts[node + 1]:
            for child in below[starts[node] : starts[node + 1]]:
                if child not in seen:
                    seen.add(child)
                    queue.append(child)
    return queue[1:]


def roots(knowledge: KnowledgeBase) -> list[int]:
    graph = knowledge.graph
    count = knowledge.graph.concept_count
    is_root = np.bincount(graph.links()[0], minlength=count) == 0
    if knowledge.is_wordnet:  # Adjectives and adverbs have no hierarchy to be the roots of.
        is_root &= np.isin(graph.group[:count], [graph.group_names.index(pos) for pos in "nv"])
    found: list[int] = np.flatnonzero(is_root).tolist()
    return found


def common_ancestors(knowledge: KnowledgeBase, a: int, b: int) -> list[int]:
    """The deepest first. Each of the two counts as its own ancestor."""
    shared = _hops_up(knowledge, a).keys() & _hops_up(knowledge, b)
    depth = knowledge.graph.depth
    return sorted(shared, key=lambda node: (-depth[node], node))


def path(knowledge: KnowledgeBase, a: int, b: int) -> list[int]:
    """A shortest way up from `a` and down to `b`, through the deepest ancestor that has one."""
    from_a = _hops_up(knowledge, a)
    from_b = _hops_up(knowledge, b)
    shared = common_ancestors(knowledge, a, b)
    if not shared:
        return []
    top = min(shared, key=lambda node: from_a[node] + from_b[node])
    # The way down is `b`'s way up in reverse, without `top` a second time.
    return path_up(knowledge, a, top) + path_up(knowledge, b, top)[-2::-1]


def path_up(knowledge: KnowledgeBase, node: int, ancestor: int) -> list[int]:
    """A shortest way from a node to one of its ancestors, with both ends."""
    hops_from = knowledge.ancestry.hops_from
    steps = [node]
    for remaining in reversed(range(hops_from(node)[ancestor])):
        above = knowledge.graph.parents_of(steps[-1])
        steps.append(next(p for p in above if hops_from(p).get(ancestor) == remaining))
    return steps


def root_paths(knowledge: KnowledgeBase, concept: int) -> list[list[int]]:
    """Every way down from a root to the concept."""
    parents_of = {node: parents(knowledge, node) for node in _hops_up(knowledge, concept)}
    # Count the paths first, so that too many are refused before any is listed.
    path_counts: dict[int, int] = {}
    for node in sorted(parents_of, key=knowledge.graph.depth.__getitem__):
        path_counts[node] = sum(path_counts[parent] for parent in parents_of[node]) or 1
    if path_counts[concept] > MOST_PATHS:
        raise LimitError(f"{knowledge.name(concept)} has more than {MOST_PATHS:,} paths to a root")
    finished = []
    waiting = [[concept]]
    while waiting:
        way = waiting.pop()
        waiting += [[parent, *way] for parent in reversed(parents_of[way[0]])]
        if not parents_of[way[0]]:
            finished.append(way)
    return finished


def _hops_up(knowledge: KnowledgeBase, concept: int) -> dict[int, int]:
    """The hops to each ancestor that is a concept, and 0 to the concept itself."""
    count = knowledge.graph.concept_count
    return {n: hops for n, hops in knowledge.ancestry.hops_from(concept).items() if n < count}
