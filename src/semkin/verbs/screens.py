"""Decides what `nearest` leaves out when it searches a whole wordnet: offensive senses, named
individuals unless the query is one, and inflections of the query.

Such a sense is *hidden*. A candidate whose senses are all hidden is *barred* before the search. A
word that has other senses too is left out only if it is closest to the query through a hidden one.
That is tested afterwards, on the few best candidates. No score changes.

A word comes as a group of senses: its `sizes[i]` *entries* from `firsts[i]` on. Each entry has a
concept in `members`, a number in the lexicon in `senses`, and its commonness in `weights`.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

import numpy as np

from semkin.engine.arrays import Array, owners, ranges
from semkin.engine.scorers.scorer import Scorer
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.taxonomy.offensive import offensive_concepts
from semkin.taxonomy.source import INSTANCE_OF
from semkin.verbs.comparison import Screen
from semkin.verbs.senses import SenseChooser, SenseGroups


def _individuals(knowledge: KnowledgeBase) -> Array:
    is_individual = np.zeros(knowledge.graph.concept_count, bool)
    is_individual[knowledge.links_of_kind(INSTANCE_OF)[0]] = True
    return is_individual


def concept_screens(knowledge: KnowledgeBase) -> Callable[[Array], Screen]:
    """A function from an encoded query to its screen."""
    is_offensive = offensive_concepts(knowledge)
    is_individual = _individuals(knowledge)
    for_individuals = Screen(np.flatnonzero(is_offensive))
    for_others = Screen(np.flatnonzero(is_offensive | is_individual))
    return lambda query: for_individuals if is_individual[query[0]] else for_others


class WordScreens:
    """Call it with a query, as typed and as encoded, to get the screen for that query."""

    def __init__(
        self, choosers: tuple[SenseChooser, SenseChooser], words: SenseGroups, ranker: Scorer
    ) -> None:
        """`words` are all the candidates, with their members end to end."""
        self._left, self._right = choosers
        self._words = words
        self._ranker = ranker
        self._is_individual = _individuals(self._left.knowledge)
        self._barred = cache(self._find_barred)

    def __call__(self, text: str, query: SenseGroups) -> Screen:
        entries = ranges(query.firsts, query.sizes)
        is_individual = self._is_individual[query.members[entries]]
        # `Paris` and `paris` mean the city, and `Turkey` the country, but `turkey` the bird.
        is_name = bool(is_individual.any()) and bool(
            text.strip()[:1].isupper() or is_individual[query.weights[entries].argmax()]
        )
        is_hidden = self._hidden(self._left, query, entries, is_name)
        if is_hidden.all():  # The query can only mean such a sense, so that one counts.
            is_hidden[:] = False
        return Screen(self._barred(is_name), partial(self._passes, query, is_hidden, is_name))

    def _hidden(
        self, chooser: SenseChooser, words: SenseGroups, entries: Array, is_name: bool
    ) -> Array:
        """Whether each of some senses is hidden. `is_name` says that the query is a name."""
        hidden: Array = chooser.thesaurus.is_offensive[words.senses[entries]]
        return hidden if is_name else hidden | self._is_individual[words.members[entries]]

    def _find_barred(self, is_name: bool) -> Array:
        """The words that have no sense to offer."""
        words = self._words
        is_open = ~self._hidden(self._right, words, np.arange(len(words.members)), is_name)
        return np.flatnonzero(np.bincount(owners(words.sizes), is_open, len(words)) == 0)

    def _passes(
        self, query: SenseGroups, query_hidden: Array, is_name: bool, words: SenseGroups
    ) -> Array:
        """Whether each of a few words may be offered. `query_hidden` masks the query's senses."""
        query_entries = ranges(query.firsts, query.sizes)
        entries = ranges(words.firsts, words.sizes)
        word = owners(words.sizes)
        passes = np.ones(len(words), bool)
        if self._left.lexicon is self._right.lexicon:
            # Leave out the query's inflections. Only forms of one word can share a sense.
            is_shared = (words.senses[entries, None] == query.senses[query_entries]).any(axis=1)
            passes[word[is_shared]] = False

        is_hidden = self._hidden(self._right, words, entries, is_name)
        doubtful = passes[word] & (query_hidden.any() | np.isin(word, word[is_hidden]))
        if not doubtful.any():
            return passes

        # Score each sense of the doubtful words (the rows) with each of the query's (the columns).
        entries = entries[doubtful]
        scores = self._ranker.pairs(
            _singly(query, np.tile(query_entries, len(entries))),
            _singly(words, entries.repeat(len(query_entries))),
        )
        merits = self._ranker.sign * scores.reshape(len(entries), len(query_entries))
        is_hidden_pair = is_hidden[doubtful, None] | query_hidden
        # Each word's best score among the open pairs of senses (row 0) and the hidden ones (row 1).
        best = np.full((2, len(words)), -np.inf)
        np.fmax.at(best, (is_hidden_pair.astype(np.intp), word[doubtful, None]), merits)
        best_open, best_hidden = best
        return np.asarray(passes & (best_open >= best_hidden))


def _singly(words: SenseGroups, entries: Array) -> SenseGroups:
    """Some members, each as a word of one sense."""
    return replace(words, firsts=entries, sizes=np.ones_like(entries))
