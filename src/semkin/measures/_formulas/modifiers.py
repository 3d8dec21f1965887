"""A hierarchy for a wordnet's *modifiers*, its adjectives and adverbs, which have no is-a links.

With it, a measure that needs a common ancestor can compare them. WordNet clusters adjectives: a
*head*, such as `hot`, has similar-to links to its *satellites*, such as `scorching`. The rules are:

- A satellite lies one step below its head.
- Two adjectives with a see-also link each lie one step below the other. Such links do not chain.
- An adjective that pertains to a noun (`dental`, `tooth`) lies one step below that noun.
- An adverb lies one step below its adjective.
- Opposites share no ancestor.

A *node* is a concept or a virtual root, and is its own ancestor at 0 hops. An *entry* is one
ancestor of one node. A *group* is a part of speech: `n`, `a` for adjectives or `r` for adverbs.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from semkin.engine.arrays import Array, adjacency, owners, run_heads, run_positions, starts_of
from semkin.engine.storage.array_file import section
from semkin.taxonomy.graph import Ancestry
from semkin.taxonomy.knowledge_base import KnowledgeBase

HEAD_DEPTH = 7
"""The depth at which an adjective or adverb is taken to stand: about that of everyday nouns."""
_MOST_HOPS_TO_HEAD = 3
"""From an adverb to a satellite, to its head, and to a head that this one's see-also links name."""

Links = tuple[Array, Array]
"""The nodes at which some links start, and those at which they end."""


class _Entries(NamedTuple):
    """Lists of ancestors: `nodes[i]` has the ancestor `ancestors[i]`, which is `hops[i]` away."""

    nodes: Array
    ancestors: Array
    hops: Array

    def where(self, chosen: Array) -> "_Entries":
        return _Entries(*(column[chosen] for column in self))

    def pairs(self) -> Array:
        """Each node and its ancestor as one number."""
        return np.asarray(self.nodes.astype(np.int64) << 32 | self.ancestors)


def is_modifier(knowledge: KnowledgeBase) -> Array:
    """Whether each node of a wordnet is an adjective or an adverb."""
    return _in_group(knowledge, "a") | _in_group(knowledge, "r")


def modifier_hierarchy(knowledge: KnowledgeBase) -> KnowledgeBase:
    """The same wordnet, with the hierarchy of modifiers in place of is-a."""

    def make() -> KnowledgeBase:
        tables = modifier_tables(knowledge)
        ancestry = {name: tables[name] for name in ("starts", "ancestors", "hops")}
        graph = {name: tables[name] for name in ("depth", "parent_starts", "parents")}
        view = knowledge.extended(section("graph", graph))
        view.ancestry = Ancestry(ancestry)
        # Scorers take `max_depth` for the most hops that they must hold. Heads and satellites share
        # one depth, so here a path can have more hops than its depths say. Raise it to allow that.
        view.graph.max_depth = max(view.graph.max_depth, HEAD_DEPTH) + _MOST_HOPS_TO_HEAD
        return view

    return knowledge.remembered("modifier-hierarchy", make)


def modifier_tables(knowledge: KnowledgeBase) -> Mapping[str, Array]:
    """The arrays of `_tables`, which are computed once and saved with the wordnet."""
    return knowledge.derived("modifiers-1", lambda: _tables(knowledge))


def _in_group(knowledge: KnowledgeBase, pos: str) -> Array:
    """Whether each node has this part of speech. The virtual roots, which come last, have none."""
    graph = knowledge.graph
    members: Array = graph.group == graph.group_names.index(pos)
    members[graph.concept_count :] = False
    return members


def _between(links: Links, sources: Array, targets: Array) -> Links:
    """The links that start in the mask `sources` and end in the mask `targets`."""
    kept = sources[links[0]] & targets[links[1]]
    return links[0][kept], links[1][kept]


def _mutual(knowledge: KnowledgeBase, relation: str, among: Array) -> Links:
    """A relation's links in both directions, among the nodes of a mask."""
    ends = knowledge.links(relation)
    starts, targets = adjacency(np.concatenate(ends), np.concatenate(ends[::-1]), len(among))
    return _between((owners(np.diff(starts)), targets), among, among)


def _tables(knowledge: KnowledgeBase) -> dict[str, Array]:
    """The ancestor lists, depths and parents of the hierarchy of modifiers."""
    graph = knowledge.graph
    ancestry = knowledge.ancestry
    count = graph.node_count
    is_noun, is_adjective, is_adverb = (_in_group(knowledge, pos) for pos in "nar")
    opposites = _mutual(knowledge, "antonym", is_adjective | is_adverb)
    see_also, similar = (_mutual(knowledge, name, is_adjective) for name in ("also", "similar"))
    # Not every format says which end of a similar-to link is the head, so take the end with more
    # links. If they tie, each end is the other's head.
    degrees = np.bincount(np.concatenate([opposites[0], see_also[0], similar[0]]), minlength=count)
    is_upward = degrees[similar[0]] <= degrees[similar[1]]
    to_heads = similar[0][is_upward], similar[1][is_upward]
    pertainyms = knowledge.links("pertainym")
    # Only an adjective with no see-also or similar-to link goes below its noun.
    is_clustered = np.bincount(np.append(see_also[0], similar[0]), minlength=count) > 0
    to_nouns = _between(pertainyms, is_adjective & ~is_clustered, is_noun)
    to_adjectives = _between(pertainyms, is_adverb, is_adjective)

    # The nouns that adjectives pertain to, and all above them, keep their own ancestors.
    above_nouns, _ = run_positions(ancestry.starts, to_nouns[1])
    nouns = np.unique(ancestry.ancestors[above_nouns])
    positions, sizes = run_positions(ancestry.starts, nouns.astype(np.int64))
    modifiers = np.flatnonzero(is_adjective | is_adverb)
    entries = _merged(
        _Entries(nouns.repeat(sizes), ancestry.ancestors[positions], ancestry.hops[positions]),
        _Entries(modifiers, modifiers, np.zeros_like(modifiers)),
        _Entries(*see_also, np.ones_like(see_also[0])),
    )
    # A node inherits ancestors along each kind of link. Adverbs need their adjectives' first.
    for step in (to_nouns, to_heads, to_adjectives):
        entries = _without_shared(_merged(entries, _inherited(entries, step, 1)), opposites)

    depth = np.where(is_adjective | is_adverb, HEAD_DEPTH, graph.depth)
    for children, parents in (to_nouns, _between(to_adjectives, is_adverb, ~is_clustered)):
        # Measures pick the deepest common ancestor. So put an adjective deeper than its noun, and
        # an adverb deeper than an adjective that is in no cluster.
        np.maximum.at(depth, children, depth[parents] + 1)
    # A node's parents are its ancestors at one hop, and the ends of its own upward links.
    one_hop = entries.where(entries.hops == 1)
    links = [(one_hop.nodes, one_hop.ancestors), to_nouns, to_heads, to_adjectives]
    children = np.concatenate([starts for starts, _ in links])
    parents = np.concatenate([ends for _, ends in links])
    parent_starts, parents = adjacency(children, parents, count)
    return {
        "starts": starts_of(np.bincount(entries.nodes, minlength=count)),
        "ancestors": entries.ancestors.astype(np.uint32),
        "hops": entries.hops.astype(np.uint16),
        "depth": depth.astype(graph.depth.dtype),
        "parent_starts": parent_starts.astype(np.int32),
        "parents": parents,
    }


def _merged(*parts: _Entries) -> _Entries:
    """All the entries, sorted by node and ancestor. Of repeats, that with the fewest hops stays."""
    entries = _Entries(*(np.concatenate(c).astype(np.int64) for c in zip(*parts, strict=True)))
    entries = entries.where(np.lexsort(entries[::-1]))  # By node, then ancestor, then hops.
    return entries.where(run_heads(entries.nodes) | run_heads(entries.ancestors))


def _inherited(entries: _Entries, links: Links, hops: int) -> _Entries:
    """Entries that give the start of each link the ancestors of its end, `hops` further away.

    `entries` must be sorted by node, as `_merged` leaves them.
    """
    # Where each node's entries start, up to where those of the highest end stop.
    starts = entries.nodes.searchsorted(np.arange(links[1].max(initial=0) + 2))
    positions, sizes = run_positions(starts, links[1])
    of_ends = entries.where(positions)
    return _Entries(links[0].repeat(sizes), of_ends.ancestors, of_ends.hops + hops)


def _without_shared(entries: _Entries, opposites: Links) -> _Entries:
    """Drop each ancestor that a node shares with one of its opposites, but never itself."""
    of_opposites = _inherited(entries, opposites, 0)
    is_shared = np.isin(entries.pairs(), of_opposites.pairs())
    return entries.where((entries.hops == 0) | ~is_shared)
