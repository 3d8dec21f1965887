"""Building the weighted graphs that the random walks run on, after Hughes and Ramage 2007.

A walk starts on a word's senses and spreads along links, each taking a share by its weight. Words
whose walks visit the same concepts are related. There are three graphs, each for one purpose.

A graph's first nodes are the concepts. Any others stand for the *terms*, the words and phrases of
the glosses. Each term has a *forward* node, which leads from the glosses that use the term to its
senses, and a *backward* node, which leads the other way. A concept's *texts* are its definition,
its examples and its label, and each counts as a gloss here.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from semkin.engine.arrays import Array, adjacency, owners, run_positions, starts_of
from semkin.errors import LimitError
from semkin.measures._glosses.gloss_terms import gloss_terms
from semkin.taxonomy.knowledge_base import KnowledgeBase

# The weights of links. One of any relation that is not named here weighs 1.
UPWARD = 1.5
DOWNWARD = 0.5
TEXT_WEIGHTS = {"definitions": 1.0, "examples": 0.5, "labels": 0.3}
# A part or a topic goes with a concept, whereas a derived or grouped word means much the same.
LIKENESS_WEIGHTS = {
    "meronym": 0.3,
    "topic": 0.3,
    "derivation": 2.0,
    "verb group": 2.0,
    "same word": 2.0,
}
LIKENESS_TEXT_WEIGHTS = {"definitions": 0.5}
SHARED_BY_SENSES = 0.05
"""The factor by which `sense_graph` weakens the links from a sense to the glosses with its word."""

# Opposites are not alike, and neither are two words that are merely both slang or both British.
_UNWALKED = ("antonym", "usage", "region")
# Every two senses of a word are linked, so a word with more senses than this gets no such links.
_MOST_SENSES_LINKED = 128
_MOST_CHILDREN_WALKED = 1000
_NODE_BITS = 24
"""The bits for a node's number, where `_sorted_links` packs a link into 64."""


class Links(NamedTuple):
    """A group of weighted links, under the name that explanations give them."""

    name: str
    sources: Array
    targets: Array
    weights: Array | float


def likeness_graph(knowledge: KnowledgeBase) -> Mapping[str, Array]:
    """The graph of `blend`: the relations, weighted for likeness. A wordnet adds links between the
    senses of each word, and links through the terms of the definitions."""

    def compute() -> dict[str, Array]:
        links = [*relation_links(knowledge), *shared_word_links(knowledge)]
        links = [
            group._replace(weights=group.weights * LIKENESS_WEIGHTS.get(group.name, 1.0))
            for group in links
        ]
        if not knowledge.is_wordnet:
            return _graph(knowledge, links, knowledge.graph.concept_count)
        # A verb's definition names what goes with it more often than what is like it, so verbs get
        # no links to terms. `graph.group` is each concept's part of speech.
        has_text = knowledge.graph.group != knowledge.graph.group_names.index("v")
        links += _gloss_links(knowledge, LIKENESS_TEXT_WEIGHTS, has_text)
        return _graph(knowledge, links, _node_count(knowledge))

    return knowledge.derived("likeness-graph-1", compute)


def gloss_graph(knowledge: KnowledgeBase) -> Mapping[str, Array]:
    """The graph of `relatedness`: the relations, and links through the terms of the glosses."""

    def compute() -> dict[str, Array]:
        links = [*relation_links(knowledge), *_gloss_links(knowledge, TEXT_WEIGHTS)]
        return _graph(knowledge, links, _node_count(knowledge))

    return knowledge.derived("gloss-graph-2", compute)


def sense_graph(knowledge: KnowledgeBase) -> Mapping[str, Array]:
    """As `gloss_graph`, for telling the senses of one word apart.

    The links from a sense to the glosses that use its word are weak, since all its senses have
    them.
    """

    def compute() -> dict[str, Array]:
        links = [*relation_links(knowledge), *_gloss_links(knowledge, TEXT_WEIGHTS)]
        from_senses = links.pop()  # `_gloss_links` yields these last.
        weakened = from_senses._replace(weights=from_senses.weights * SHARED_BY_SENSES)
        return _graph(knowledge, [*links, weakened], _node_count(knowledge))

    return knowledge.derived("sense-graph-1", compute)


def _node_count(knowledge: KnowledgeBase) -> int:
    return knowledge.graph.concept_count + 2 * len(gloss_terms(knowledge)["words"])


def both_ways(knowledge: KnowledgeBase, relation: str) -> tuple[Array, Array]:
    """For each concept, a run of those that a relation links it to, in either direction."""
    ends = knowledge.links(relation)
    count = knowledge.graph.concept_count
    return adjacency(np.concatenate(ends), np.concatenate(ends[::-1]), count)


def side_relations(knowledge: KnowledgeBase) -> list[str]:
    """The relations that are no part of the hierarchy."""
    about = knowledge.description
    return [name for name in about["relations"] if name not in about["hierarchy_relations"]]


def sense_weights(weights: Array) -> Array:
    """Flatten how common senses are by the power 3/4, since tag counts come from one corpus."""
    roots = np.sqrt(weights)
    flattened: Array = roots * np.sqrt(roots)
    return flattened


def relation_links(knowledge: KnowledgeBase) -> Iterator[Links]:
    children, parents = knowledge.graph.links()
    yield Links("broader", children, parents, UPWARD)
    yield _downward_links(children, parents)
    for relation in side_relations(knowledge):
        if relation not in _UNWALKED:
            starts, targets = both_ways(knowledge, relation)
            yield Links(relation.replace("_", " "), owners(np.diff(starts)), targets, 1.0)


def _downward_links(children: Array, parents: Array) -> Links:
    """Links from parents to children. Of very many children, an even sample takes the weight of
    all.

    Otherwise each link would carry too little for a walk to follow, and siblings' walks would not
    meet.
    """
    sizes = np.bincount(parents)
    if sizes.max(initial=0) <= _MOST_CHILDREN_WALKED:
        return Links("narrower", parents, children, DOWNWARD)
    order = np.argsort(parents, kind="stable")
    children = children[order]
    parents = parents[order]
    place_among_siblings = np.arange(len(parents)) - starts_of(sizes)[parents]
    counts = sizes[parents]
    # This keeps that many of a parent's children, evenly spaced, or all if it has fewer.
    kept = place_among_siblings * _MOST_CHILDREN_WALKED % counts < _MOST_CHILDREN_WALKED
    weights = DOWNWARD * np.maximum(counts[kept] / _MOST_CHILDREN_WALKED, 1)
    return Links("narrower", parents[kept], children[kept], weights)


def _senses(knowledge: KnowledgeBase, words: Array) -> tuple[Array, Array, Array]:
    """For each sense of some words: the word's place in `words`, the concept, and the sense's share
    of the word. Words are positions in the lexicon, and the word -1 has no senses.
    """
    lexicon = knowledge.lexicon()
    senses, sizes = run_positions(lexicon.sense_starts, words)
    places = owners(sizes)
    weights = sense_weights(lexicon.weights(senses))
    return places, lexicon.concepts[senses], weights / np.bincount(places, weights)[places]


def shared_word_links(knowledge: KnowledgeBase) -> Iterator[Links]:
    """In a wordnet, links from each sense of a word to its other senses."""
    # Elsewhere there are none, since a shared label is more often `Other` than a sign of kinship.
    if knowledge.is_wordnet:
        sizes = np.diff(knowledge.lexicon().sense_starts)
        words = np.flatnonzero((sizes > 1) & (sizes <= _MOST_SENSES_LINKED))
        places, concepts, shares = _senses(knowledge, words)
        # Pair each sense with every sense of its word. A link weighs its target's share.
        others, counts = run_positions(starts_of(sizes[words]), places)
        sources = np.repeat(concepts, counts)
        targets = concepts[others]
        apart = sources != targets
        yield Links("same word", sources[apart], targets[apart], shares[others[apart]])


def _gloss_links(
    knowledge: KnowledgeBase, text_weights: Mapping[str, float], has_text: Array | None = None
) -> Iterator[Links]:
    """Links from each concept to the terms of its texts, on to their senses, and back again.

    The last group leads from each sense to the glosses that use its word. With the mask
    `has_text`, only those concepts have links to terms.
    """

    def to_terms(name: str, concepts: Array, terms: Array, weights: Array) -> Links:
        """Links from concepts to the nodes of terms, less any that `has_text` rules out."""
        kept = slice(None) if has_text is None else has_text[concepts] & (weights > 0)
        return Links(name, concepts[kept], terms[kept], weights[kept])

    table = gloss_terms(knowledge)
    count = knowledge.graph.concept_count
    words = table["words"]  # Each term's word in the lexicon, or -1.
    # The nodes are the concepts, then every term's forward node, then every backward one.
    backward = count + len(words) + np.arange(len(words), dtype=np.int32)
    # A term that is no word of the taxonomy leads straight to the other glosses that use it.
    forward = np.where(words < 0, backward, backward - len(words))
    frequencies = np.bincount(table["definitions/terms"], minlength=len(words))
    # Inverse document frequency, smoothed by ten uses, and scaled so that an unused term has 1.
    idf = np.log((count + 11) / (frequencies + 10)) / np.log((count + 11) / 10)
    uses = np.zeros(len(words))  # The summed weight of each term's links to glosses.
    for kind, weight in text_weights.items():
        # Each concept's text of this kind has the next `sizes[concept]` of `terms`.
        sizes = table[f"{kind}/sizes"].astype(np.int64)
        terms = table[f"{kind}/terms"]
        glosses = owners(sizes)
        weights = (weight * idf)[terms]
        if kind != "labels":  # Each term of a longer text counts for less.
            weights /= np.repeat(np.sqrt(sizes), sizes)
        uses += np.bincount(terms, weights, len(words))
        yield to_terms(kind, glosses, forward[terms], weights)
        yield Links(kind, backward[terms], glosses, weights)
    terms, concepts, shares = _senses(knowledge, words)
    yield Links("sense", forward[terms], concepts, shares)
    yield to_terms("sense", concepts, backward[terms], shares * uses[terms])


def _graph(knowledge: KnowledgeBase, links: list[Links], node_count: int) -> dict[str, Array]:
    """The graph's arrays: for each node a run of `targets`, and the `shares` of a walk that they
    get, the largest first.

    `rarity` has a factor for each concept. It is lower for one with heavier links, since most walks
    will visit it.
    """
    if node_count >= 1 << _NODE_BITS:
        raise LimitError(f"{knowledge.title} has too many concepts and terms to walk on")
    # `shares` holds the links' weights, until each is divided by its node's total.
    starts, targets, shares = _sorted_links(links, node_count)
    sizes = np.diff(starts)
    has_links = sizes > 0
    totals = np.zeros(node_count)
    totals[has_links] = np.add.reduceat(shares, starts[:-1][has_links], dtype=np.float64)
    shares /= np.repeat(totals.astype(np.float32), sizes)
    rarity = 1 / np.sqrt(totals[: knowledge.graph.concept_count] + 1)
    return {
        "starts": starts.astype(np.uint32),
        "targets": targets,
        "shares": shares,
        "rarity": rarity.astype(np.float32),
    }


def _sorted_links(links: list[Links], node_count: int) -> tuple[Array, Array, Array]:
    """Where each node's links start, and their targets and weights, the heaviest first.

    Each link is packed into one integer as source, weight and target, since a sort of those is
    several times quicker than an argsort. Positive floats sort as their bits do, so a weight keeps
    the 16 bits after its sign, inverted to put the heaviest first.
    """
    bounds = starts_of(np.array([len(group.sources) for group in links]))
    packed = np.empty(bounds[-1], np.uint64)
    for group, first, last in zip(links, bounds, bounds[1:], strict=False):
        weight_bits = np.asarray(group.weights, np.float32).view(np.uint32) >> 15
        part = packed[first:last]
        part[:] = group.sources
        part <<= 16
        part |= 0xFFFF - weight_bits
        part <<= _NODE_BITS
        part |= group.targets.astype(np.uint32)
    packed.sort()
    # Unpack them: the sources as starts, then the targets, then the weights.
    starts = packed.searchsorted(np.arange(node_count + 1, dtype=np.uint64) << (_NODE_BITS + 16))
    targets = packed.astype(np.uint32) & ((1 << _NODE_BITS) - 1)
    packed >>= _NODE_BITS
    weights = ((~packed.astype(np.uint16)).astype(np.uint32) << 15).view(np.float32)
    return starts, targets, weights
