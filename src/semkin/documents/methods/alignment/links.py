"""The link between two words under `best-match`, the method that aligns the words of two texts.

A link is one integer, with the strength in its high bits and the kind in its lowest two. So the
maximum of a word's links is its strongest, and needs no second array for the kind. The strength
comes from the words' *likeness* or *opposition*, which `word_vectors.py` gives as dot products.

A `WordBatch` is some words, given by their `places` in a table of vectors. Equal `keys` mean the
same word. Three classes here score batches: `pairs` takes two side by side, and `against` takes the
columns of a matrix and returns a function from some rows to their block of it.
"""

from collections.abc import Callable
from enum import IntEnum
from operator import attrgetter

import numpy as np

from semkin.documents.methods.alignment.word_vectors import (
    LinkFactors,
    WordBatch,
    WordVectors,
    common_ground,
)
from semkin.engine.arrays import Array, distinct
from semkin.engine.kernels import shared_features
from semkin.engine.scorers.groups import Groups
from semkin.engine.term_matrix import as_csr
from semkin.errors import UnsupportedError
from semkin.explanation import number
from semkin.measures import Measure
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.text import relatives
from semkin.verbs.comparison import LEFT
from semkin.verbs.words import WordComparison

LIKENESS_FLOOR = 0.05
"""Taken off every dot product for likeness, since most pairs of words have some trace in common."""
OPPOSITION_FLOOR = 0.1
"""Two words are opposites if their opposition is above this."""
OPPOSITION_SLOPE = 3
"""The link between opposites has the strength tanh(slope · opposition)."""
_LEVELS = 1 << 20
"""A strength of 1, as a whole number."""


class Kind(IntEnum):
    """Of two links that are equally strong, the later kind wins."""

    OPPOSITE = 0
    DENIED = 1
    """Alike, but one of the two is negated."""
    REVERSED = 2
    """Opposites of which one is negated, and so alike: `not open` and `closed`."""
    ALIKE = 3


def unpacked(links: Array) -> tuple[Array, Array]:
    """Strengths from 0 to 1, and kinds. No link at all has strength 0."""
    return (links >> 2) / _LEVELS, links & 3


class _Products:
    """Scores two words by a dot product of sparse vectors.

    Each word has two vectors, its *factors* `left` and `right`. A pair's score is the first word's
    `left` times the second's `right`. The `keys` of a matrix of factors name its columns, which
    are features and not words, and `over(keys)` lays a matrix out with those columns.
    """

    def __init__(self, factors_of: Callable[[WordVectors], LinkFactors]) -> None:
        self._factors_of = factors_of

    def pairs(self, left: WordBatch, right: WordBatch) -> Array:
        rows, row_of = distinct(left.places)
        columns, column_of = distinct(right.places)
        first = self._factors_of(left.vectors).left[rows]
        second = self._factors_of(right.vectors).right[columns].over(first.keys)
        sums = np.empty(len(left))
        marks = np.zeros(len(first.keys), np.uint32)  # The kernel's working array.
        steps = len(left) * (second.nnz // (len(columns) + 1) + 4)
        sides = as_csr(first.matrix), row_of, as_csr(second), column_of
        shared_features.sums_of_pairs(shared_features.PRODUCT, *sides, marks, sums, steps=steps)
        # A pair that shares no feature has the sum NaN, which `fmax` turns into 0.
        return np.asarray(np.fmax(sums, 0))

    def against(self, columns: WordBatch) -> Callable[[WordBatch], Array]:
        second = self._factors_of(columns.vectors).right[columns.places]
        postings = second.matrix.T.tocsr()  # For each feature, the words that have it.

        def block(rows: WordBatch) -> Array:
            first = self._factors_of(rows.vectors).left[rows.places].over(second.keys)
            return np.asarray((first @ postings).toarray())

        return block


class _Measured:
    """Scores words by the user's measure, and lets the weak scores fall to 0."""

    def __init__(self, knowledge: KnowledgeBase, measure: Measure) -> None:
        if measure.is_distance or measure.range != (0, 1):
            raise UnsupportedError(
                f"best-match needs a word similarity from 0 to 1, which {measure.name} is not"
            )
        self._words = WordComparison(knowledge, measure)

    def _senses(self, words: WordBatch) -> Groups:
        """The senses of each word, or of the phrase that it is in. An unknown word has none."""
        chosen, places = distinct(words.places)
        terms = WordBatch(words.vectors, chosen).measured_terms()
        return self._words.encode(terms, LEFT, False)[places]

    def reason(self, a: WordBatch, b: WordBatch) -> str:
        """For two batches of one word each: the measure's name, its score and any subsumer."""
        why = self._words.explain(a.measured_terms()[0], b.measured_terms()[0], strict=False)
        under = f", under {why.ancestor}" if why.ancestor else ""
        return f"{self._words.measure.name} {number(why.score)}{under}"

    def pairs(self, left: WordBatch, right: WordBatch) -> Array:
        return _sharpened(self._words.scorer.pairs(self._senses(left), self._senses(right)))

    def against(self, columns: WordBatch) -> Callable[[WordBatch], Array]:
        fill = self._words.scorer.against(self._senses(columns))

        def block(rows: WordBatch) -> Array:
            scores = np.empty((len(rows), len(columns)))
            fill(self._senses(rows), scores)
            return _sharpened(scores)

        return block


def _sharpened(scores: Array) -> Array:
    """0 for NaN and up to a score of one half, and from there a parabola that reaches 1."""
    return np.asarray(np.square(np.fmax(2 * scores - 1, 0)))


class Links:
    """Links words by a measure or, with none, by their glosses and relations."""

    def __init__(self, knowledge: KnowledgeBase, measure: Measure | None) -> None:
        self._is_measured = measure is not None
        self._likeness = (
            _Measured(knowledge, measure) if measure else _Products(attrgetter("likeness"))
        )
        self._opposition = _Products(attrgetter("opposition"))

    def pairs(self, left: WordBatch, right: WordBatch) -> Array:
        likeness = self._likeness.pairs(left, right)
        opposition = self._opposition.pairs(left, right)
        are_same = left.keys == right.keys
        return self._packed(likeness, opposition, are_same, left.are_negated ^ right.are_negated)

    def against(self, columns: WordBatch) -> Callable[[WordBatch], Array]:
        """A function from some rows to their block of links."""
        likeness = self._likeness.against(columns)
        opposition = self._opposition.against(columns)
        keys = columns.keys
        are_negated = columns.are_negated

        def block(rows: WordBatch) -> Array:
            are_same = rows.keys[:, None] == keys
            differ = rows.are_negated[:, None] ^ are_negated
            return self._packed(likeness(rows), opposition(rows), are_same, differ)

        return block

    def note(self, a: WordBatch, b: WordBatch, link: int) -> str:
        """Put in words the `link` between two batches of one word each."""
        strength, kind = unpacked(np.array(link))
        if kind == Kind.REVERSED:
            return "opposites, one of them negated"
        if a.keys[0] == b.keys[0]:
            note = relatives.SAME
        elif isinstance(self._likeness, _Measured):
            note = self._likeness.reason(a, b)
        else:
            note = f"{strength:.2f} alike, {common_ground(a, b)}"
        return note + (", negated in one text" if kind == Kind.DENIED else "")

    def _packed(self, likeness: Array, opposition: Array, are_same: Array, differ: Array) -> Array:
        """The links for these scores. `differ` says where just one of two words is negated."""
        links = np.zeros(likeness.shape, np.int32)
        floor = 0 if self._is_measured else LIKENESS_FLOOR
        # Most pairs of words have no link, so only the others are worked on.
        cells = np.flatnonzero((likeness > floor) | (opposition > OPPOSITION_FLOOR) | are_same)
        likeness, opposition, are_same, differ = (
            values.take(cells) for values in (likeness, opposition, are_same, differ)
        )
        are_opposed = (opposition > OPPOSITION_FLOOR) & ~are_same
        strengths = likeness if self._is_measured else np.tanh(likeness - floor)
        strengths[are_opposed] = np.tanh(OPPOSITION_SLOPE * opposition[are_opposed])
        strengths[are_same] = 1
        kinds = np.where(
            are_opposed,
            np.where(differ, Kind.REVERSED, Kind.OPPOSITE),
            np.where(differ, Kind.DENIED, Kind.ALIKE),
        )
        links.put(cells, np.rint(strengths * _LEVELS).astype(np.int32) << 2 | kinds)
        return links
