"""Serves the keyword `context`: how likely each sense of a word is, given a text.

A word that occurs in the text is disambiguated at each place where it occurs (see
`disambiguator.py`), and gets the mean of those probabilities. For any other word the text is only a
*topic*, a bag of words. A smaller log-linear model then weighs each sense's commonness against its
overlap with the topic, which is the cosine of their vectors (see `overlaps.py`).

The text is read in *passages* of a few thousand characters. A *lexeme* is a word in one part of
speech, and the topic counts the likeliest lexeme of each content word. A sense's *clues* are the
words of the text that speak most for it.

An *option* is one way to read a word at one place, as one lexeme. A passage's `lexeme_of` and
`word_of` have a value for each option, and its `informative` options are those that the topic
counts. `Evidence` disambiguates some options, and has a row for each of their senses.
"""

import warnings
from collections import Counter
from collections.abc import Iterator
from itertools import chain, pairwise

import numpy as np

from semkin.engine.arrays import Array, owners, places_of
from semkin.engine.scorers.groups import Groups
from semkin.engine.threads import slices
from semkin.errors import InputError, SemkinWarning
from semkin.senses.clues import ClueFinder, Clues
from semkin.senses.disambiguator import Disambiguator, Evidence, softmax
from semkin.senses.lexemes import flattened
from semkin.senses.overlaps import FAINT
from semkin.senses.passages import PassageWords, passage_spans
from semkin.taxonomy.knowledge_base import KnowledgeBase

TOPIC_WEIGHTS = {"commonness": 0.31, "overlap": 2.67, "noun": 1.88, "name": -0.33}
"""Fitted by `benchmarks/fitting/context.py`. The first two features are logarithms. The last two
are 1 for a noun, and for a sense that is always written with a capital."""
_LEAST_PROBABILITY = 1e-9
_MOST_CONCEPTS_AT_ONCE = 4096
_MOST_OVERLAPS_AT_ONCE = 1 << 20

_Lexeme = tuple[tuple[int, ...], tuple[float, ...]]
"""A word in one part of speech, as its senses and their weights.

Each passage numbers its lexemes anew, so they are counted in this form."""


class Context:
    """A text that has been read once, and can then be asked about any word."""

    def __init__(self, knowledge: KnowledgeBase, language: str | None, text: str) -> None:
        if not isinstance(text, str):
            raise InputError(f"context takes a text, not {type(text).__name__}")
        self._model = Disambiguator.of(knowledge, language)
        self._passages = [text[start:end] for start, end in passage_spans(text)]
        self._words = [self._model.reader.read([passage]) for passage in self._passages]
        self._is_occurring = np.zeros(len(self._model.lexicon.concepts), bool)
        """For each sense, whether a word of the text may have it."""
        self._topic = Counter[_Lexeme]()
        """How often the text uses each lexeme that says what it is about."""
        self._first_spellings: dict[_Lexeme, str] = {}
        for passage, words in zip(self._passages, self._words, strict=True):
            self._add_passage(passage, words)
        if text.strip() and not self._topic:
            warnings.warn(
                f"the context {text[:40]!r} has no telling word that {knowledge.title} knows",
                SemkinWarning,
                stacklevel=2,
            )

    def _add_passage(self, passage: str, words: PassageWords) -> None:
        """Note the senses that a passage's words may have, and add its lexemes to the topic."""
        possible_senses = words.lexemes.senses[words.lexeme_of].flat().members
        self._is_occurring[possible_senses] = True
        lexemes = _as_tuples(words.senses_of(words.informative))
        self._topic.update(lexemes)
        spellings = words.written([passage], words.word_of[words.informative])
        for lexeme, spelling in zip(lexemes, spellings, strict=True):
            self._first_spellings.setdefault(lexeme, spelling)

    @property
    def is_telling(self) -> bool:
        """Whether the text has any word that could speak for a sense."""
        return bool(self._topic)

    def probabilities(self, senses: Array, sizes: Array, priors: Array | None = None) -> Array:
        """The probability of each of `senses`, among those of its word.

        Word `i` has the next `sizes[i]` senses. For a word that is not in the text, `priors`
        multiply the odds of the senses.
        """
        if not len(senses):
            return np.zeros(0)
        sizes = sizes[sizes > 0]
        # These three arrays have a value for each sense. A word with one sense needs no model.
        word = owners(sizes)
        word_occurs = np.bincount(word, self._is_occurring[senses])[word] > 0
        needs_topic = ~word_occurs & (sizes > 1)[word]
        logits = np.zeros(len(senses))
        topic_weights = list(TOPIC_WEIGHTS.values())
        logits[needs_topic] = self.topic_features(senses[needs_topic]) @ topic_weights
        if priors is not None:
            logits += np.log(priors)
        if word_occurs.any():
            # Sum each sense's probabilities over the places. The softmax of the sums' logarithms
            # scales them to add up to 1 for each word.
            totals = np.zeros(len(self._is_occurring))
            for _, evidence in self._evidence(senses[word_occurs]):
                np.add.at(totals, evidence.senses, evidence.probabilities)
            logits[word_occurs] = np.log(totals[senses[word_occurs]] + _LEAST_PROBABILITY)
        return np.maximum(softmax(logits, sizes), _LEAST_PROBABILITY)

    def _evidence(self, senses: Array) -> Iterator[tuple[str, Evidence]]:
        """Yield each passage that has any of these senses, disambiguated for the words that do."""
        is_wanted = np.zeros_like(self._is_occurring)
        is_wanted[senses] = True
        for passage, words in zip(self._passages, self._words, strict=True):
            lexemes = words.lexemes.senses
            has_wanted_sense = np.bincount(owners(lexemes.sizes), is_wanted[lexemes.members]) > 0
            targets = places_of(has_wanted_sense[words.lexeme_of])  # Options
            if len(targets):
                yield passage, Evidence(self._model, words, targets)

    def topic_features(self, senses: Array) -> Array:
        """A row for each sense, and a column for each of `TOPIC_WEIGHTS`."""
        lexicon = self._model.lexicon
        concepts, concept_numbers = np.unique(lexicon.concepts[senses], return_inverse=True)
        overlaps = np.zeros(len(concepts))
        at_once = min(_MOST_CONCEPTS_AT_ONCE, _MOST_OVERLAPS_AT_ONCE // (len(self._topic) + 1) + 1)
        for part in slices(len(concepts), at_once):
            overlaps[part] = self._parts_of_overlap(concepts[part]).sum(axis=1)
        graph = self._model.knowledge.graph
        is_noun = np.equal(graph.group_names, "n")[graph.group[concepts]]
        return np.column_stack(
            [
                np.log(lexicon.weights(senses)),
                np.log(overlaps[concept_numbers] + FAINT),  # `FAINT` is a small floor.
                is_noun[concept_numbers],
                self._model.are_names(senses),
            ]
        )

    def _parts_of_overlap(self, concepts: Array) -> Array:
        """A row for each concept, with what each lexeme adds to its mean overlap with the topic."""
        uses = np.array(list(self._topic.values()))
        overlaps = self._model.overlaps.matrix(concepts, _as_groups(list(self._topic)))
        return np.asarray(overlaps * uses / uses.sum())

    def clues(self, senses: Array) -> list[tuple[str, ...]]:
        """For each sense of one word, the words of the text that speak most for it."""
        if len(senses) < 2:
            return [()] * len(senses)
        if self._is_occurring[senses].any():
            return self._clues_in_place(senses)
        return self._clues_of_topic(senses)

    def _clues_in_place(self, senses: Array) -> list[tuple[str, ...]]:
        """For a word that is in the text: the clues at the place where each sense is likeliest."""
        highest: dict[int, float] = {}
        clues: dict[int, tuple[str, ...]] = {}
        for passage, evidence in self._evidence(senses):
            finder = ClueFinder(evidence, [passage])
            for row in np.argsort(-evidence.probabilities).tolist():
                sense = int(evidence.senses[row])
                if evidence.probabilities[row] > highest.get(sense, 0):
                    highest[sense] = evidence.probabilities[row]
                    clues[sense] = finder.clues(row)
        return [clues.get(sense, ()) for sense in senses.tolist()]

    def _clues_of_topic(self, senses: Array) -> list[tuple[str, ...]]:
        """For a word that is not in the text: the words of the topic that favour each sense."""
        lexicon = self._model.lexicon
        parts = self._parts_of_overlap(lexicon.concepts[senses])
        overlaps = parts.sum(axis=1, keepdims=True)
        # What the overlap adds to a sense's log odds is shared among the words by their parts.
        # `gains` has a row for each sense and a column for each lexeme. The 1e-12 avoids 0 / 0.
        gains = TOPIC_WEIGHTS["overlap"] * np.log1p(overlaps / FAINT) * parts / (overlaps + 1e-12)
        # Take from each sense's gains the mean gains of the others, weighted by their commonness.
        others = (1 - np.eye(len(senses))) * lexicon.weights(senses)
        gains -= others @ gains / others.sum(axis=1, keepdims=True)
        clues = Clues([self._first_spellings[lexeme] for lexeme in self._topic])
        return list(map(clues.strongest, gains))


def _as_tuples(lexemes: Groups) -> list[_Lexeme]:
    """Each group of weighted senses in a form that can be counted. `_as_groups` undoes this."""
    runs = lexemes.flat()
    senses = runs.members.tolist()
    weights = runs.weights.tolist()
    bounds = pairwise(runs.starts.tolist())
    return [(tuple(senses[first:stop]), tuple(weights[first:stop])) for first, stop in bounds]


def _as_groups(lexemes: list[_Lexeme]) -> Groups:
    senses, sizes = flattened([senses for senses, _ in lexemes])
    weights = np.fromiter(chain.from_iterable(weights for _, weights in lexemes), float)
    return Groups.of(sizes, senses, weights)
