"""Texts as TF-IDF vectors with their glosses, and the cosines of those vectors.

A text's gloss vector is the sum of its terms' ones. It is some twenty times as large as the text's
own, so only the two factors are kept: texts by terms, and terms by the *features* of their glosses.

A *pair* is two adjacent words, except in `TermCosines.pairs` and `_PAIRS_AT_ONCE`, where it is two
texts to compare.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from semkin.engine.arrays import Array, Csr
from semkin.engine.forks import cached_property
from semkin.engine.kernels.sparse_products import squared_lengths
from semkin.engine.scorers.scorer import BlockScorer, Scorer
from semkin.engine.term_matrix import (
    Sparse,
    TermMatrix,
    as_csr,
    by_row,
    inverse,
    row_sums,
    with_values,
)
from semkin.engine.threads import run_slices, slices
from semkin.text.bags import Bag
from semkin.text.wordings import Wordings

_TEXTS_IN_A_TASK = 4096
_PAIRS_AT_ONCE = 2048
_ROWS_AT_ONCE = 32
_CELLS_AT_ONCE = 1 << 22
_STEPS_FOR_A_TERM = 60
"""A gloss vector has about 30 features, and is passed over twice."""


@dataclass(frozen=True)
class TermVectors:
    """Text `i` is the unit vector `[√share·x, √gloss_share·scales[i]·x·expansion, √pair_share·y]`.

    `x` is its unit row in `bag`, and `expansion` has a row for each of the bag's terms. `y` is its
    unit row in `pairs`, whose columns are pairs of adjacent words. A row of `expansion` is a term's
    gloss vector, over features such as its gloss's words. The three shares add up to 1, and say how
    much of a cosine comes from the terms, the glosses and the pairs.
    """

    bag: Bag
    share: float
    expansion: TermMatrix | None
    scales: Array
    pairs: TermMatrix | None = None
    pair_share: float = 0.0
    wordings: Wordings | None = None
    """Hashes of each text's tokens, kept from fitting for the search for duplicates."""

    @property
    def gloss_share(self) -> float:
        return 1 - self.share - self.pair_share

    @classmethod
    def of(cls, bag: Bag, share: float, expansion: TermMatrix | None, workers: int | None) -> Self:
        """The vectors, with the scales that make each text's gloss vector a unit one."""
        squares = np.zeros(len(bag))
        texts = bag.matrix

        def fill_squares(part: slice) -> None:
            """Write the squared lengths of these texts' unscaled gloss vectors to `squares`."""
            assert expansion is not None
            starts = texts.indptr[part.start : part.stop + 1]
            rows = Csr(starts, texts.indices, texts.data)
            sums = np.zeros(len(expansion.keys))  # Room for one text's gloss vector
            steps = _STEPS_FOR_A_TERM * int(starts[-1] - starts[0])
            squared_lengths(rows, as_csr(expansion.matrix), sums, squares[part], steps=steps)

        if expansion is not None:
            run_slices(fill_squares, len(bag), _TEXTS_IN_A_TASK, workers)
        return cls(bag, share, expansion, inverse(np.sqrt(squares)))

    def __len__(self) -> int:
        return len(self.bag)

    def __getitem__(self, rows: slice | Array) -> Self:
        pairs = None if self.pairs is None else self.pairs[rows]
        scales = self.scales[rows]
        return replace(self, bag=self.bag[rows], scales=scales, pairs=pairs, wordings=None)

    def without_pairs(self) -> Self:
        """The vectors less their pairs, with the other two shares scaled to add up to 1."""
        return replace(self, share=self.share / (1 - self.pair_share), pairs=None, pair_share=0.0)

    @cached_property
    def pair_postings(self) -> Sparse:
        """The texts of each pair."""
        assert self.pairs is not None
        return self.pairs.matrix.T.tocsr()

    @cached_property
    def empty(self) -> Array:
        """The rows of the texts that have no term."""
        return np.flatnonzero(self.bag.sizes == 0)

    def expanded(self) -> TermMatrix:
        """Each text's gloss vector, as a unit row."""
        assert self.expansion is not None
        texts = self.bag.matrix
        scaled = with_values(texts, texts.data * by_row(texts, self.scales))
        return TermMatrix(scaled @ self.expansion.matrix, self.expansion.keys)

    def times(self, by_term: Array, by_feature: Array | None) -> Array:
        """The texts' vectors times a dense matrix, giving a row for each text.

        The matrix comes in two parts: `by_term` has a row for each of the bag's terms, and
        `by_feature` one for each gloss feature. The shares and the pairs are left to the caller.
        """
        texts = self.bag.matrix
        if self.expansion is None:
            return np.asarray(texts @ by_term)
        product: Array = texts @ (self.expansion.matrix @ by_feature)
        product *= self.scales[:, None]
        if self.share:
            product += texts @ by_term
        return product

    def combined(self, mixes: Array) -> tuple[Array, Array | None]:
        """Weighted sums of the texts' vectors, as the `by_term` and `by_feature` of `times`.

        `mixes` has a row for each text, and a column of weights for each sum. The pairs are left
        out. The shares are applied in full here, not as square roots, since `times` applies none.
        So `times(*combined(mixes))` is the matrix of the texts' cosines times `mixes`.
        """
        terms = self.bag.matrix.T
        by_term = terms @ (self.share * mixes)
        if self.expansion is None:
            return by_term, None
        scaled = mixes * (self.gloss_share * self.scales[:, None])
        return by_term, self.expansion.matrix.T @ (terms @ scaled)


def _dots(left: TermMatrix, right: TermMatrix) -> Array:
    """The dot product of each row on the left with the same row on the right."""
    # Sums run in the order of the keys, so swapping the sides gives exactly the same float.
    first = left.over(right.keys).sorted_indices()
    second = right.matrix.sorted_indices()
    products = first.multiply(second).tocsr()
    return row_sums(products, products.data)


def _as_columns(rows: Sparse, factor: float) -> Array:
    """The dense transpose of the rows, times a factor."""
    dense = np.zeros(rows.shape[::-1])
    dense[rows.indices, by_row(rows, np.arange(rows.shape[0]))] = factor * rows.data
    return dense


class TermCosines(Scorer):
    """The cosines of `TermVectors`. A text with no term scores NaN."""

    def fewest_rows(self, rows: TermVectors, columns: TermVectors) -> int:
        """How many rows a block of a matrix needs, to share its fixed costs well."""
        return _ROWS_AT_ONCE

    def pairs(self, left: TermVectors, right: TermVectors) -> Array:
        scores = np.zeros(len(left))
        for part in slices(len(left), _PAIRS_AT_ONCE):
            a, b = (left, right) if len(left) <= _PAIRS_AT_ONCE else (left[part], right[part])
            if left.share:
                scores[part] += left.share * _dots(a.bag, b.bag)
            if left.expansion is not None:
                scores[part] += left.gloss_share * _dots(a.expanded(), b.expanded())
            if a.pairs is not None and b.pairs is not None:
                scores[part] += left.pair_share * _dots(a.pairs, b.pairs)
        scores[left.empty] = scores[right.empty] = np.nan
        return scores

    def against(self, columns: TermVectors) -> BlockScorer:
        """A function that scores rows against these columns.

        Both are texts. Only the rows' gloss vectors are made. `times` turns each into a weight for
        each of the columns' terms, so that the columns' gloss vectors are never needed.
        """
        expansion = columns.expansion
        # A row takes about `width` dense cells, and `step` rows are scored at a time.
        width = len((expansion or columns.bag).keys) + len(columns)
        step = min(_ROWS_AT_ONCE, _CELLS_AT_ONCE // (width + 1) + 1)

        def fill(rows: TermVectors, out: Array) -> None:
            for part in slices(len(rows), step):
                block = rows if len(rows) <= step else rows[part]
                by_term = _as_columns(block.bag.over(columns.bag.keys), columns.share)
                by_feature = None
                if expansion is not None:
                    features = block.expanded().over(expansion.keys)
                    by_feature = _as_columns(features, columns.gloss_share)
                out[part] = columns.times(by_term, by_feature).T
            # Few texts share a pair of words, so this product stays sparse.
            if rows.pairs is not None and columns.pairs is not None:
                shared = rows.pairs.over(columns.pairs.keys) @ columns.pair_postings
                cells = by_row(shared, np.arange(len(rows))), shared.indices
                out[cells] += columns.pair_share * shared.data
            out[rows.empty] = out[:, columns.empty] = np.nan

        return fill
