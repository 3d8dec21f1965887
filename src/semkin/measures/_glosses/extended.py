"""Vectors of the phrases in a concept's definition and in those of its neighbours.

These are the extended glosses of Banerjee and Pedersen 2003, which the measure `lesk` compares. A
*phrase* is one word or several in a row within a clause, leaving out stop words.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from semkin.engine.arrays import (
    Array,
    adjacency,
    distinct,
    owners,
    run_heads,
    run_positions,
    starts_of,
)
from semkin.engine.forks import cached_property
from semkin.engine.scorers.overlaps import Vectors
from semkin.measures._glosses.gloss_terms import (
    LONGEST_PHRASE,
    content_words,
    gloss_phrases,
    phrase_weight,
)
from semkin.measures._walks.graphs import both_ways, side_relations
from semkin.taxonomy.knowledge_base import KnowledgeBase

_SYMMETRIC_RELATIONS = ("also", "attribute", "similar")


def _neighbourhoods(knowledge: KnowledgeBase) -> Iterator[tuple[Array, Array]]:
    """Yield each concept's neighbours of one kind, as starts and values.

    The kinds are the concept itself, its parents, its children, and each direction of other
    relations.
    """
    count = knowledge.graph.concept_count
    yield np.arange(count + 1), np.arange(count, dtype=np.int32)
    directed = ["meronym", "pertainym"] if knowledge.is_wordnet else side_relations(knowledge)
    for sources, targets in (knowledge.graph.links(), *map(knowledge.links, directed)):
        yield adjacency(sources, targets, count)
        yield adjacency(targets, sources, count)
    if knowledge.is_wordnet:
        yield from (both_ways(knowledge, relation) for relation in _SYMMETRIC_RELATIONS)


class _Glosses(Vectors):
    @cached_property
    def totals(self) -> Array:
        """0 for each vector, but NaN for an empty one and, last, for an unknown concept.

        `lesk` adds these to its scores, so that a concept with no phrases scores NaN.
        """
        return np.append(np.where(super().totals[:-1] > 0, 0, np.nan), np.nan)


class ExtendedGlosses:
    """Makes a vector for each concept, so that the product of two vectors is their Lesk score.

    A phrase counts once for each kind of neighbour whose definitions hold it.
    """

    def __init__(self, knowledge: KnowledgeBase) -> None:
        self._knowledge = knowledge
        self._kinds = list(_neighbourhoods(knowledge))
        table = gloss_phrases(knowledge)
        self._starts = starts_of(table["sizes"])
        self._phrases = table["phrases"]
        # A *feature* is a column of the vectors. Each phrase that several definitions share is one.
        # After those, each definition has one feature for all the phrases that are its `own`.
        self._shared_count = len(table["weights"])
        # Square roots, so that two vectors' values multiply to the feature's weight.
        self._roots = np.sqrt(np.concatenate([table["weights"], table["own"]], dtype=np.float64))

    def __call__(self, concepts: Array) -> tuple[Vectors, Array]:
        """The vectors of the distinct concepts, and the position of each concept among them.

        An unknown concept is -1, and so is its position.
        """
        distinct_concepts, places = distinct(concepts)
        cells = [part for kind in self._kinds for part in self._cells(distinct_concepts, *kind)]
        # Count the repeats of each cell, and split the cells into rows and features.
        merged = np.sort(np.concatenate([np.zeros(0, np.int64), *cells]))
        firsts = np.flatnonzero(run_heads(merged))
        counts = np.diff(firsts, append=len(merged))
        merged = merged[firsts]
        features = merged.astype(np.uint32)
        starts = merged.searchsorted(np.arange(len(distinct_concepts) + 1) << 32)
        vectors = _Glosses(starts, features, counts * self._roots[features], len(self._roots))
        return vectors, np.where(concepts < 0, -1, places).astype(np.int32)

    def _cells(self, concepts: Array, starts: Array, neighbours: Array) -> list[Array]:
        """The features that one kind of neighbour gives, each as `row << 32 | feature`."""
        entries, neighbour_counts = run_positions(starts, concepts)
        if not len(entries):
            return []
        glosses = neighbours[entries]
        rows = owners(neighbour_counts).astype(np.int64) << 32
        entries, phrase_counts = run_positions(self._starts, glosses)
        shared = np.sort(np.repeat(rows, phrase_counts) | self._phrases[entries].astype(np.int64))
        unshared = rows | (glosses + self._shared_count)
        # A shared phrase counts once, however many neighbours of this kind have it.
        return [shared[run_heads(shared)], unshared]

    def shared_phrases(self, a: int, b: int) -> dict[tuple[str, ...], int]:
        """The phrases of both concepts, spelt out, and what each adds to their product."""
        left = self._phrase_counts(a)
        right = self._phrase_counts(b)
        return {p: phrase_weight(len(p)) * left[p] * right[p] for p in left.keys() & right.keys()}

    def _phrase_counts(self, concept: int) -> Counter[tuple[str, ...]]:
        """For each phrase, how many kinds of neighbour have it in a definition."""
        definitions: Sequence[str] = self._knowledge.definitions or ()
        texts = []
        for starts, neighbours in self._kinds:
            glosses = neighbours[starts[concept] : starts[concept + 1]].tolist()
            texts.append(" ; ".join(definitions[gloss] for gloss in glosses))
        kinds, clauses, words, lemmas = content_words(self._knowledge, texts)
        uses = zip(kinds.tolist(), clauses.tolist(), lemmas[words].tolist(), strict=True)
        kinds_and_phrases = set()
        for (kind, _), clause in groupby(uses, lambda use: use[:2]):
            clause_words = tuple(word for _, _, word in clause)
            for first in range(len(clause_words)):
                stops = range(first + 1, min(first + LONGEST_PHRASE, len(clause_words)) + 1)
                kinds_and_phrases |= {(kind, clause_words[first:stop]) for stop in stops}
        return Counter(phrase for _, phrase in kinds_and_phrases)
