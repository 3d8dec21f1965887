"""Postings that an index does not hold: those of words in a row, and those of stop words.

A query for `smartwatch` also looks for the *run* `smart watch`. Its texts are found when it is
first asked for, and it is then ranked by BM25 as if it were one more term of the index.

So a run here is a sequence of terms, and not one of an array's lists. A lone stop word is a run of
one. Terms are numbers, and -1 stands for a word or a run that no text has.
"""

from collections.abc import Sequence

import numpy as np

from semkin.documents.search.inverted_index import InvertedIndex, term_weights
from semkin.documents.search.parameters import Parameters
from semkin.engine.arrays import Array, Csr, GrowingArray
from semkin.engine.kernels.indexing import LEAD_LENGTH, STOP_WORD


class Runs:
    """Each run of terms that is asked for becomes a term, numbered after those of the index."""

    def __init__(self, index: InvertedIndex, parameters: Parameters, weights: Array) -> None:
        self.index = index
        self.parameters = parameters
        self.weights = weights
        """The weight of each of the index's terms, and then 0 for the term -1."""
        self.first_term = len(index.frequencies)
        """The term of the first run, which comes after all those of the index."""
        self.members: list[tuple[int, ...]] = []
        """The terms of each run."""
        self._saturation = index.saturation(parameters)
        self._term_of: dict[tuple[int, ...], int] = {}
        self._weights: list[float] = []
        self._starts = GrowingArray(np.int64)
        self._texts = GrowingArray(np.int32)
        self._impacts = GrowingArray(np.float32)
        self._starts.extend([0])
        self.postings = Csr(self._starts.values, self._texts.values, self._impacts.values)

    def term(self, terms: Sequence[int]) -> int:
        """The term that has the postings of these in a row, or -1 if no text has them."""
        if min(terms) < 0:
            return -1
        if len(terms) == 1 and self.index.words.kind_of_term[terms[0]] != STOP_WORD:
            return terms[0]
        run = tuple(terms)
        if run not in self._term_of:
            self._term_of[run] = self._added(run)
        return self._term_of[run]

    @property
    def size(self) -> int:
        """How many postings all runs have."""
        return len(self.postings.indices)

    def _added(self, run: tuple[int, ...]) -> int:
        """Find a run's postings, work out BM25's impacts and weight, and give it a term."""
        texts, uses = self.index.texts_with(run)
        if not len(texts):
            return -1
        k1, b, lead, mean_length = self._saturation
        lengths = self.index.lengths[texts]
        # A use at a text's start counts `lead` more, a bonus that fades over `LEAD_LENGTH` words.
        # Where the run stands is not known, so it gets the bonus of the text's middle word.
        counts = uses + lead * (1 - np.minimum(lengths / (2 * LEAD_LENGTH), 1))
        self._texts.extend(texts)
        self._impacts.extend(counts / (counts + k1 * (1 - b + b * lengths / mean_length)))
        self._starts.extend([len(self._texts)])
        self.postings = Csr(self._starts.values, self._texts.values, self._impacts.values)
        totals = np.array([len(texts)]), np.array([uses.sum()])
        self._weights += term_weights(len(self.index), *totals, self.parameters).tolist()
        self.members.append(run)
        return self.first_term + len(self.members) - 1

    def weight(self, term: int) -> float:
        """The weight of a term, be it the index's or a run's."""
        if term >= self.first_term:
            return self._weights[term - self.first_term]
        return float(self.weights.item(term))
