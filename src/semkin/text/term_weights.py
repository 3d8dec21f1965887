"""How much each term of a text counts: by its kind, and by its inverse document frequency."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from semkin.engine.arrays import Array
from semkin.engine.kernels.counting import sketch_rows
from semkin.engine.term_matrix import TermMatrix, as_csr, first_places, looked_up
from semkin.text import flags
from semkin.text.bags import Bag
from semkin.text.english import QUESTION_WORDS

_CODE = re.compile(r"(?![0-9]+(?:st|nd|rd|th|s)?$)[a-z]*+[0-9][a-z0-9]*")
"""Letters with digits, but not `2nd` or `1990s`."""


@dataclass(frozen=True)
class Weights:
    """The settings of the `gloss` method. `benchmarks/fitting/gloss.py` tries others."""

    # The factor of a term's IDF, by its kind.
    stop_word: float = 0.35
    question_word: float = 0.7
    modifier: float = 0.7
    """For adjectives and adverbs."""
    phrase: float = 0.25
    """Only in a wordnet, whose phrases mostly repeat what their words say. `ssm` uses it too."""
    code: float = 1.6
    """For letters with digits, in a fitted corpus. A product code says more than a rare word."""

    # The limits of a term's IDF.
    negation_idf: float = 7.5
    """A negation gets the IDF of a fairly rare word, since it is common yet says much."""
    highest_idf: float = 8.5

    # How much the glosses of a word's senses, and of the concepts near those, count for it.
    sense_power: float = 0.5
    """The exponent of each sense's share of its word. Below 1, it favours the rarer senses."""
    parent: float = 0.5
    grandparent: float = 0.3
    related: float = 1.0
    own: float = 0.3
    """The weight of the word itself, beside the unit vector of its glosses."""

    def of_kinds(self, bag: Bag, is_wordnet: bool) -> Array:
        """The part of its IDF that each term keeps."""
        factors = np.where(bag.are(flags.STOP_WORD), self.stop_word, 1.0)
        factors[bag.among(QUESTION_WORDS, flags.STOP_WORD)] = self.question_word
        if is_wordnet:
            factors[bag.are(flags.PHRASE)] = self.phrase
        return factors

    def of_codes(self, bag: Bag) -> Array:
        """`code` for each term such as `KXTS108W`, and 1 for the others."""
        is_code = np.fromiter(map(bool, map(_CODE.fullmatch, bag.terms)), bool)
        return np.where(is_code, self.code, 1.0)


WEIGHTS = Weights()


@dataclass(frozen=True)
class Frequencies:
    """How many of a corpus's `total` texts have each term. A term is known by its *key*, a hash."""

    keys: Array
    counts: Array
    total: int

    @classmethod
    def counted(cls, texts: TermMatrix, rows: Array) -> "Frequencies":
        """The frequencies in these rows of the texts."""
        chosen = texts if len(rows) == len(texts) else texts[rows]
        return cls(texts.keys, chosen.frequencies(), len(rows))

    def of(self, keys: Array) -> Array:
        return self.counts if keys is self.keys else looked_up(self.keys, self.counts, keys)

    def idf(self, keys: Array) -> Array:
        """The smoothed inverse document frequency, as scikit-learn has it."""
        return np.asarray(np.log((1 + self.total) / (1 + self.of(keys))) + 1)

    def arrays(self) -> dict[str, Array]:
        return {"keys": self.keys, "counts": self.counts, "total": np.array([self.total])}

    @classmethod
    def restored(cls, arrays: Mapping[str, Array]) -> "Frequencies | None":
        if "keys" not in arrays:
            return None
        return cls(arrays["keys"], arrays["counts"], int(arrays["total"][0]))


def originals(bag: Bag) -> Array:
    """The rows of the texts that are not nearly copies of earlier ones.

    Counted in full, copies would make their shared words seem common, and leave all the weight
    to the few in which they differ. Columns are in the order of their hashes, so a row's first
    few terms are a MinHash sketch of it, and its last few another. A text is a near
    copy if either sketch is that of an earlier text.
    """
    log_frequencies = np.log(bag.frequencies().clip(1))
    # A hash of 0 keeps numbers out of the sketches. The shift keeps sums from overflowing.
    hashes = np.where(bag.are(flags.NUMBER), 0, bag.keys >> 4)
    sketches = np.empty((2, len(bag)), np.int64)
    sketch_rows(as_csr(bag.matrix), log_frequencies, hashes, *sketches, steps=4 * bag.matrix.nnz)
    is_original = np.ones(len(bag), bool)
    for sketch in sketches:
        # A sketch of 0 has no terms in it, and so shows no copy.
        is_original &= (sketch == 0) | (first_places(sketch) == np.arange(len(bag)))
    return np.flatnonzero(is_original)
