"""The words that a language offers for a word: synonyms, linked words and close spellings.

A sense's *weight* says how common it is: its tag count plus one over its *rank*, which is its place
among the senses of its word.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache

import numpy as np

from semkin.engine.arrays import Array, adjacency
from semkin.engine.forks import cached_property
from semkin.taxonomy.concept import written_words
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.taxonomy.lexicon.spelling import word_key
from semkin.taxonomy.offensive import offensive_senses
from semkin.taxonomy.relations import relations_of

_REMEMBERED_CONCEPTS = 1 << 17
_COMMONNESS_WEIGHT = 0.2  # Fitted together with the costs of typos.

_Member = tuple[int, int, str]
"""One word of a concept: the numbers of the sense and of the word, and the word's spelling."""
Synset = tuple[int, int, list[_Member]]
"""A sense that was looked up: the numbers of the sense and of its word, and its concept's words."""


class Thesaurus:
    """Look-ups in one language's lexicon. Offensive senses are left out of every answer."""

    def __init__(self, knowledge: KnowledgeBase, language: str | None) -> None:
        self._knowledge = knowledge
        self._language = language
        self.lexicon = knowledge.lexicon(language)
        self._counts = self.lexicon.counts.data
        self._ranks = self.lexicon.ranks.data
        self._members = lru_cache(_REMEMBERED_CONCEPTS)(self._read_members)
        self._adjacencies: dict[tuple[str, bool], tuple[Array, Array]] = {}

    @cached_property
    def is_offensive(self) -> Array:
        """Whether each sense of the lexicon is offensive."""
        return offensive_senses(self._knowledge, self._language)

    @cached_property
    def commonness(self) -> Array:
        """For each word, the weight of its inoffensive senses. Do not offer a word that has 0."""
        lexicon = self.lexicon
        weights = lexicon.weights(np.arange(len(lexicon.concepts))) * ~self.is_offensive
        totals: Array = np.add.reduceat(weights, lexicon.sense_starts[:-1])
        return totals

    def _read_members(self, concept: int) -> list[_Member]:
        """A concept's inoffensive words, the commonest first."""
        lexicon = self.lexicon
        counts = self._counts
        is_offensive = self.is_offensive.data
        written = written_words(self._knowledge, lexicon, concept)
        if len(written) > 1:
            written.sort(key=lambda entry: -counts[entry[0]])
        return [(s, lexicon.word_of(s), text) for s, text in written if not is_offensive[s]]

    def synsets(self, senses: Iterable[int]) -> list[Synset]:
        """These senses with their concepts' members, the commonest sense first."""
        lexicon = self.lexicon
        counts = self._counts
        ranks = self._ranks
        ordered = sorted(senses, key=lambda sense: -counts[sense] - 1 / ranks[sense])
        return [(s, lexicon.word_of(s), self._members(lexicon.concepts.item(s))) for s in ordered]

    @staticmethod
    def synonyms(synsets: list[Synset]) -> list[str]:
        """The synsets' words in order, each once, without the words that were looked up."""
        spellings: dict[int, str] = {}
        for _, _, members in synsets:
            for _, word, spelling in members:
                if word not in spellings:
                    spellings[word] = spelling
        for _, looked_up, _ in synsets:
            spellings.pop(looked_up, None)
        return list(spellings.values())

    def related(self, synsets: list[Synset], name: object) -> list[str]:
        """The words that the relation `name` leads to from some senses.

        A link between two whole concepts leads to all the words of the second concept.
        """
        relations = relations_of(self._knowledge)
        concepts = self.lexicon.concepts
        direction = relations.direction(name)
        starts, targets = self._word_links(*direction)
        spellings: dict[int, str] = {}
        for sense, _, _ in synsets:
            concept = concepts.item(sense)
            # Some links, such as antonyms, join single words of two concepts. Such a concept gives
            # only the words that are linked to this very sense.
            targets_of_sense = set(targets[starts[sense] : starts[sense + 1]].tolist())
            linked_by_words = {
                concepts.item(target)
                for sibling in self.lexicon.senses_of(concept)
                for target in targets[starts[sibling] : starts[sibling + 1]].tolist()
            }
            for other in relations.linked(concept, *direction):
                for target, word, spelling in self._members(other):
                    if target in targets_of_sense or other not in linked_by_words:
                        spellings.setdefault(word, spelling)
        return list(spellings.values())

    def _word_links(self, relation: str, backward: bool) -> tuple[Array, Array]:
        """The senses that each sense is linked to, as starts and values."""
        if (relation, backward) not in self._adjacencies:
            sources, targets = self.lexicon.links(relation)
            if backward:
                sources, targets = targets, sources
            count = len(self.lexicon.concepts)
            self._adjacencies[relation, backward] = adjacency(sources, targets, count)
        return self._adjacencies[relation, backward]

    def suggestions(self, text: str) -> Iterator[str]:
        """The words that `text` may be a typo for, the likeliest first."""
        words, costs = map(np.concatenate, zip(*self.lexicon.typos(word_key(text)), strict=True))
        commonness = self.commonness[words]
        is_offered = commonness > 0
        words = words[is_offered]
        costs = costs[is_offered] - _COMMONNESS_WEIGHT * np.log(commonness[is_offered])
        order = np.argsort(costs, kind="stable")
        return map(self.lexicon.spellings.__getitem__, dict.fromkeys(words[order].tolist()))


def thesaurus_of(knowledge: KnowledgeBase, language: str | None = None) -> Thesaurus:
    key = Thesaurus, knowledge.lexicon(language)
    return knowledge.remembered(key, lambda: Thesaurus(knowledge, language))
