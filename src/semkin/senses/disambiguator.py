"""Gives each sense of each word in a text its probability, by a log-linear model.

A sense has a few features: how common it is, how much it overlaps with the words around it (see
`overlaps.py`), and how well the word's neighbours and capital fit it (see `usage.py`). A softmax of
their weighted sum shares the probability of an *option* among its senses. An option is one way to
read a word of the text, such as `saw` as a noun, and its *chance* is the probability of that way.

A *cue* is one fact about a word's neighbours, such as the next word. Its *lift* for a concept says
how much likelier the cue is in that concept's example sentences than in others.
"""

import numpy as np

from semkin.engine.arrays import Array, starts_of
from semkin.engine.forks import cached_property
from semkin.senses.overlaps import MeanOverlaps, Overlaps
from semkin.senses.passage_reader import PassageReader
from semkin.senses.passages import PassageWords
from semkin.senses.usage import CUE_COUNT, cue_lifts, cues_around, usage_tables
from semkin.taxonomy.knowledge_base import KnowledgeBase

WEIGHTS = {
    "commonness": 0.5,
    "commonness squared": 0.03,
    "rank": -0.25,
    "overlap nearby": 0.94,
    "overlap throughout": 1.76,
    "next word": 0.14,
    "next class": 0.29,
    "previous word": 0.25,
    "wrong case": -0.94,
}
"""Fitted by `benchmarks/fitting/context.py`, and in the order of the rows of `Evidence.features`.

A sense's *rank* is its place among its word's senses in one part of speech, from 1, and its
*commonness* rests on its tag count. The *overlaps* are those with the words nearby and with the
whole text. Three lifts follow, of which `next class` is for the next word's class, such as
preposition. These are all taken as logarithms, and `commonness squared` is the square of that
logarithm. `wrong case` is 0 or 1.
"""
_PRIORS = "commonness", "commonness squared", "rank"
"""The features that do not depend on the text."""


def softmax(logits: Array, sizes: Array) -> Array:
    """The softmax of each run of logits. The runs have these sizes, and none may be empty."""
    odds = _odds_against_best(logits, sizes)
    totals = np.add.reduceat(odds, starts_of(sizes)[:-1])
    return np.asarray(odds / totals.repeat(sizes))


def _odds_against_best(logits: Array, sizes: Array) -> Array:
    """The exponential of each logit, scaled so that the highest of each run is 1."""
    highest = np.maximum.reduceat(logits, starts_of(sizes)[:-1])
    return np.asarray(np.exp(logits - highest.repeat(sizes)))


class Disambiguator:
    """The parts of the model that last from text to text, for a taxonomy in one language."""

    def __init__(self, knowledge: KnowledgeBase, language: str | None = None) -> None:
        self.knowledge = knowledge
        self.lexicon = knowledge.lexicon(language)
        self.reader = PassageReader(knowledge, language)
        self.overlaps = Overlaps(knowledge, self.lexicon)

    @classmethod
    def of(cls, knowledge: KnowledgeBase, language: str | None = None) -> "Disambiguator":
        key = "disambiguator", knowledge.lexicon(language)
        return knowledge.remembered(key, lambda: cls(knowledge, language))

    def are_names(self, senses: Array) -> Array:
        """Whether each sense is known to be always written with a capital."""
        if not self.reader.has_usage:  # Capitals and cues are known only for an English wordnet.
            return np.zeros(len(senses), bool)
        return np.asarray(usage_tables(self.knowledge)["needs_capital"][senses])


class Evidence:
    """The features and the probabilities of the senses of some options of `words`, the `targets`.

    `words` are the words of some texts, and `targets` are numbers of their options. `sizes` has the
    number of senses of each target. Every other array has a value for each of those senses, target
    by target. Of these, `word_of` is the position in `words` of the word that may have the sense.
    """

    def __init__(self, model: Disambiguator, words: PassageWords, targets: Array) -> None:
        self.model = model
        self.words = words
        self._targets = targets
        senses = words.senses_of(targets).flat()
        self.sizes = senses.sizes
        self.senses = senses.members
        self.commonness = senses.weights
        self.concepts = model.lexicon.concepts[self.senses]
        self.option_of = targets.repeat(self.sizes)
        self.word_of = words.word_of[self.option_of]

    @cached_property
    def overlaps(self) -> MeanOverlaps:
        """Each sense's mean overlap with the other words, in two rows: nearby and throughout."""
        return self.model.overlaps.means(self.words, self._targets, self.concepts)

    @cached_property
    def features(self) -> Array:
        """A row for each feature of `WEIGHTS`, and a column for each sense."""
        log_commonness = np.log(self.commonness)
        log_ranks = np.log(self.model.lexicon.ranks[self.senses], dtype=float)
        log_overlaps = np.log(self.overlaps.means)
        usage = self._usage_features()
        return np.vstack([log_commonness, log_commonness**2, log_ranks, log_overlaps, *usage])

    def _usage_features(self) -> list[Array]:
        """The last rows of `features`: each cue's log lift, and whether the letter case is wrong.

        The case is wrong for a name in lower case, and for any other sense with a capital.
        """
        if not self.model.reader.has_usage:
            return [np.zeros((CUE_COUNT + 1, len(self.senses)))]
        words = self.words
        cues = cues_around(words.tokens, words.first_tokens, words.last_tokens)[self.word_of]
        # 1 is a capital that means something, -1 is lower case, and 0 tells nothing.
        capitals = words.tokens.capitals[words.first_tokens[self.word_of]]
        has_capital = capitals > 0
        is_lower_case = capitals < 0
        is_wrong_case = np.where(self.model.are_names(self.senses), is_lower_case, has_capital)
        return [cue_lifts(self.model.knowledge, self.concepts, cues).T, is_wrong_case]

    def _logits(self, left_out: tuple[str, ...] = ()) -> Array:
        """The weighted sum of each sense's features, without those named in `left_out`."""
        # A loop, since a matrix product could round one sense differently in another batch.
        logits = np.zeros(len(self.senses))
        for (name, weight), values in zip(WEIGHTS.items(), self.features, strict=True):
            if name not in left_out:
                logits += weight * values
        return logits

    @cached_property
    def probabilities(self) -> Array:
        """The probability of each sense. The senses of one option add up to its chance."""
        return np.asarray(softmax(self._logits(), self.sizes) * self.words.chances[self.option_of])

    @cached_property
    def support(self) -> Array:
        """How much the text alone speaks for each sense, as if all senses were equally common.

        An option's best sense gets the option's chance, and its other senses get less.
        """
        odds = _odds_against_best(self._logits(left_out=_PRIORS), self.sizes)
        return np.asarray(odds * self.words.chances[self.option_of])
