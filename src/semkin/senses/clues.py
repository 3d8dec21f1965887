"""Picks the *clues* for a sense: the words of a text that show best why the sense was chosen.

A sense's log odds rise with its mean overlap with the passage's words, both nearby and throughout
the passage (see `overlaps.py`). That rise, the *gain*, is shared out among the words by their part
in the mean. The few words that add more to this sense than to the word's other senses are the
clues.

The *overlap* of a sense and a word is the cosine of their vectors. An *option* is one way to read a
word of the text, such as `saw` as a noun. A word is known by its position among the words.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from semkin.engine.arrays import Array, places_of
from semkin.engine.numbering import numbered
from semkin.engine.storage.strings import picked
from semkin.senses.disambiguator import WEIGHTS, Evidence
from semkin.senses.overlaps import FAINT, NEARBY

_MOST_CLUES = 3
_WEAKEST_GAIN = 0.1
_WEAKEST_SHARE_OF_THE_BEST = 0.2
# These two have a row for each mean: nearby, and throughout.
_OVERLAP_WEIGHTS = np.array([[WEIGHTS["overlap nearby"]], [WEIGHTS["overlap throughout"]]])
_FADING_DISTANCES = np.array([[NEARBY], [np.inf]])


class Clues:
    """Picks clues from a list of words as written. Words that differ only in case count as one."""

    def __init__(self, written: Sequence[str]) -> None:
        self._numbers, _, _ = numbered([[word.lower() for word in written]])
        _, first_uses = np.unique(self._numbers, return_index=True)
        self._spellings = picked(written, first_uses)

    def strongest(self, gains: Array) -> tuple[str, ...]:
        """Take a gain for each word of the list, and return the words with the highest totals."""
        totals = np.bincount(self._numbers, gains, len(self._spellings))
        weakest = max(_WEAKEST_GAIN, _WEAKEST_SHARE_OF_THE_BEST * totals.max(initial=0))
        strong = places_of(totals >= weakest)
        strong = strong[np.argsort(-totals[strong], kind="stable")]
        return tuple(picked(self._spellings, strong[:_MOST_CLUES]))


class _Passage(NamedTuple):
    """The words of one passage that may be clues, and the concepts that they may be clues for."""

    number: int
    words: Array
    lemmas: Array
    concepts: Array
    """In rising order."""
    overlaps: Array
    """A row for each concept, and a column for each word."""
    clues: Clues


class ClueFinder:
    """Finds the clues for the senses of an `Evidence`, which has a row for each sense.

    It keeps the overlaps of the latest passage, so it is quickest passage by passage.
    """

    def __init__(self, evidence: Evidence, passages: Sequence[str]) -> None:
        self._evidence = evidence
        self._texts = passages
        self._latest: _Passage | None = None

    def clues(self, row: int) -> tuple[str, ...]:
        """The words that speak most for one sense, against the others of its part of speech."""
        evidence = self._evidence
        words = evidence.words
        # The rows of all the senses of this sense's option. A lone sense needs no clue.
        option = evidence.option_of[row]
        first_row, stop_row = evidence.option_of.searchsorted([option, option + 1])
        rows = np.arange(first_row, stop_row)
        if len(rows) == 1:
            return ()

        # The weight of each of the passage's words in both means. It fades with distance in the
        # first, and is 0 for the word itself and for other uses of its lemma.
        word = evidence.word_of[row]
        passage = self._passage(int(words.passage_of[word]))
        is_other_word = (passage.lemmas != words.lemmas_of(option)) & (passage.words != word)
        word_weights = np.exp(-np.abs(passage.words - word) / _FADING_DISTANCES) * is_other_word

        # What one unit of weighted overlap adds to the log odds of each sense, in both means. Each
        # mean has had `FAINT` added, so with no overlap it is `FAINT`, and the gain is 0.
        means = evidence.overlaps.means[:, rows]
        total_overlaps = np.maximum(means - FAINT, 1e-12) * evidence.overlaps.weights[:, rows]
        gain_per_overlap = _OVERLAP_WEIGHTS * np.log(means / FAINT) / total_overlaps

        # Take from this sense's gain the mean gain of the others, weighted by their commonness.
        other_commonness = np.where(rows == row, 0, evidence.commonness[rows])
        contrast = np.where(rows == row, 1, -other_commonness / other_commonness.sum())
        overlaps = passage.overlaps[passage.concepts.searchsorted(evidence.concepts[rows])]
        gains = word_weights * ((contrast * gain_per_overlap) @ overlaps)
        return passage.clues.strongest(gains.sum(axis=0))

    def _passage(self, number: int) -> _Passage:
        if self._latest is None or self._latest.number != number:
            evidence = self._evidence
            words = evidence.words
            concepts = np.unique(evidence.concepts[words.passage_of[evidence.word_of] == number])
            is_in_passage = words.passage_of[words.word_of[words.informative]] == number
            options = words.informative[is_in_passage]
            self._latest = _Passage(
                number=number,
                words=words.word_of[options],
                lemmas=words.lemmas_of(options),
                concepts=concepts,
                overlaps=evidence.model.overlaps.matrix(concepts, words.senses_of(options)),
                clues=Clues(words.written(self._texts, words.word_of[options])),
            )
        return self._latest
