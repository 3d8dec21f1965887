"""Finds the texts of a large corpus that are most like a query, without scoring them all.

A term's *postings* list the texts that have it. Reading those of the query's weightier terms gives
each text a lower and an upper bound on its cosine, as in MaxScore. Only the texts whose upper bound
reaches the k-th best lower bound are then scored, so the result is exact.

A cosine is the sum of up to three parts: from the texts' terms, from their pairs of adjacent words,
and from their terms' glosses. The corpus's `expansion` gives each term the *features* of its gloss,
such as the words that define it. A text's *scale* makes the sum of its terms' features a unit
vector.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

import numpy as np

from semkin.documents.methods.method import DECIMALS
from semkin.documents.methods.term_vectors import TermVectors
from semkin.engine.arrays import Array, places_of
from semkin.engine.forks import cached_property
from semkin.engine.kernels.sparse_products import add_rows, dot_rows
from semkin.engine.term_matrix import Sparse, as_csr, row_sizes
from semkin.verbs.comparison import Candidates

_FEWEST_ENTRIES = 50_000
"""A corpus with fewer uses of terms is scored whole."""
_QUERIES_BEFORE_POSTINGS = 10
"""Making a corpus's postings costs about as much as they save in so many queries."""
_TEXTS_IN_A_BLOCK = 256
_ROUNDING = 1e-9


class _Postings(NamedTuple):
    texts: Sparse
    """The texts of each term."""
    terms: Sparse | None
    """The terms of each feature of the glosses."""
    cutoffs: Array
    """The least weight in a query for which each term's texts are read, as a multiple of the k-th
    best score so far. A rarer term's is lower, since its postings are short. The cutoffs change the
    speed, and never the results."""
    highest_scale: float
    """The largest of the factors that give the texts' gloss vectors a length of 1."""


@dataclass(eq=False, repr=False)
class PostedTexts(Candidates):
    """A corpus that makes its postings once it has been asked often enough."""

    batch: TermVectors
    _queries: Iterator[int] = field(default_factory=count)

    def for_query(self, query: TermVectors, k: int) -> Candidates:
        """The texts that may be among the k best, or all of them if postings would not pay."""
        is_small = self.batch.bag.matrix.nnz < _FEWEST_ENTRIES or k >= len(self.batch)
        has_no_word = len(query.empty) > 0
        if is_small or has_no_word or next(self._queries) < _QUERIES_BEFORE_POSTINGS:
            return self
        places, cosines = self._contenders(query, k)
        labels = [self.labels[place] for place in places.tolist()]

        def fill_scores(query: TermVectors, out: Array) -> None:
            np.copyto(out, cosines.round(DECIMALS))  # They are known already.

        return Candidates(labels, places, fill_scores)

    @cached_property
    def _postings(self) -> _Postings:
        corpus = self.batch
        texts = corpus.bag.matrix.T.tocsr()
        terms = None if corpus.expansion is None else corpus.expansion.matrix.T.tocsr()
        cutoffs = np.sqrt(row_sizes(texts) / len(corpus))
        return _Postings(texts, terms, cutoffs, float(corpus.scales.max()))

    def _contenders(self, query: TermVectors, k: int) -> tuple[Array, Array]:
        """The rising positions of the texts that may be among the best, and their cosines."""
        corpus = self.batch
        least, faint = self._lower_bounds(query, k)
        # No weight is negative and each text is a unit row. So the faint terms add between 0 and
        # the length of their weights, times the text's scale.
        most_added = np.einsum("i,i", faint, faint) ** 0.5
        bar = _bound_on_kth_best(least, k) - _ROUNDING
        places = places_of(least > bar - most_added * self._postings.highest_scale)
        places = places[least[places] + most_added * corpus.scales[places] > bar]

        texts = corpus.bag.matrix
        added = np.empty(len(places))
        dot_rows(as_csr(texts), places, faint, added, steps=len(places) * texts.nnz // len(corpus))
        cosines = least[places] + added * corpus.scales[places]
        is_high = cosines > _bound_on_kth_best(cosines, k) - _ROUNDING
        return places[is_high], cosines[is_high]

    def _lower_bounds(self, query: TermVectors, k: int) -> tuple[Array, Array]:
        """Each text's cosine without the faint terms, and the query's weight for each of those.

        The glosses link most terms of the corpus to a query. A term is *faint* if that link is too
        weak for the term's postings to be worth reading.
        """
        corpus = self.batch
        postings = self._postings
        least = np.zeros(len(corpus))
        words = query.bag.over(corpus.bag.keys)
        _add_rows(postings.texts, words.indices, corpus.share * words.data, least)
        if corpus.pairs is not None and query.pairs is not None:
            pairs = query.pairs.over(corpus.pairs.keys)
            _add_rows(corpus.pair_postings, pairs.indices, corpus.pair_share * pairs.data, least)
        links = np.zeros(len(corpus.bag.keys))
        if corpus.expansion is not None:
            features = query.expanded().over(corpus.expansion.keys)
            _add_rows(postings.terms, features.indices, corpus.gloss_share * features.data, links)
            # The lower the best scores so far, the tighter the bounds must be to rule texts out.
            strong = places_of(links > postings.cutoffs * _bound_on_kth_best(least, k))
            from_glosses = np.zeros(len(corpus))
            _add_rows(postings.texts, strong, links[strong], from_glosses)
            links[strong] = 0
            from_glosses *= corpus.scales
            least += from_glosses
        least[corpus.empty] = -np.inf
        return least, links


def _add_rows(matrix: Sparse, rows: Array, weights: Array, total: Array) -> None:
    steps = int((matrix.indptr[rows + 1] - matrix.indptr[rows]).sum())
    add_rows(as_csr(matrix), rows, weights, total, steps=steps)


def _bound_on_kth_best(scores: Array, k: int) -> float:
    """A lower bound on the k-th best score, or -inf if there are no more than k scores.

    Among many scores, it is quicker to take the k-th best of the blocks' maxima.
    """
    if len(scores) <= k:
        return -np.inf
    if len(scores) > 4 * k * _TEXTS_IN_A_BLOCK:
        scores = np.maximum.reduceat(scores, np.arange(0, len(scores), _TEXTS_IN_A_BLOCK))
    return float(np.partition(scores, -k)[-k])
