"""The vectors of some texts, laid out for the search for duplicates.

Prefix filtering (see `buckets.py`) reads each text from its rarest term up. So the terms are
numbered again in that order, by *rank*, and each text's entries are sorted.

A score comes partly from the terms that two texts share, and partly from the terms' *gloss
vectors*, whose columns are *features*. A *pair* of adjacent words becomes one more term, which has
no gloss.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from semkin.documents.methods.term_vectors import TermVectors
from semkin.engine.arrays import Array, Csr, places_of, starts_of
from semkin.engine.kernels.similarity_join import Expansion, copy_ranked, count_columns
from semkin.engine.term_matrix import Sparse, as_csr, row_sizes, row_sums, rows_of, sparse
from semkin.engine.threads import run_slices

_TEXTS_IN_A_TASK = 8192

Part = tuple[Sparse, float]
"""A matrix with a row for each text, and the factor by which its values count."""


@dataclass(frozen=True)
class RankedTexts:
    texts: Csr
    """A unit row for each text. Term 0 is the rarest."""
    expansion: Expansion
    """Each term's gloss vector, and for each text the factor that makes their sum a unit vector."""
    share: float
    """The part of a score that the terms give, and not their glosses."""
    feature_count: int
    lone_count: int
    """The first so many terms are in only one text."""

    @classmethod
    def of(cls, vectors: TermVectors, rows: Array, workers: int | None) -> Self:
        """The texts at these rows of `vectors`."""
        # Words and pairs each have unit rows. These factors make one unit row of the two.
        share = vectors.share + vectors.pair_share
        word_factor = (vectors.share / share) ** 0.5
        parts = [(vectors.bag.matrix, word_factor)]
        if vectors.pairs is not None:
            parts.append((vectors.pairs.matrix, (vectors.pair_share / share) ** 0.5))

        # From here on, the columns of the pairs follow those of the words.
        frequencies = np.concatenate([_frequencies(matrix, rows) for matrix, _ in parts])
        used = places_of(frequencies)
        # NumPy sorts 16 bits by radix, and the order of the commonest terms hardly matters.
        clipped = frequencies[used].clip(max=0xFFFF).astype(np.uint16)
        ranked_columns = used[np.argsort(clipped, kind="stable")]
        ranks = np.empty(len(frequencies), np.int32)
        ranks[ranked_columns] = np.arange(len(ranked_columns))

        glosses = _gloss_vectors(vectors, ranked_columns)
        # Each gloss vector's squared length in the features that no other term has.
        is_private = np.bincount(glosses.indices)[glosses.indices] == 1
        private = row_sums(glosses, glosses.data**2 * is_private)
        return cls(
            texts=_ranked_rows(parts, rows, ranks, workers),
            expansion=Expansion(*as_csr(glosses), vectors.scales[rows] / word_factor, private),
            share=share,
            feature_count=glosses.shape[1],
            lone_count=int((clipped == 1).sum()),
        )

    def __len__(self) -> int:
        return len(self.texts.indptr) - 1


def _frequencies(matrix: Sparse, rows: Array) -> Array:
    """How many of these rows have each column."""
    counts = np.zeros(matrix.shape[1], np.int32)
    count_columns(as_csr(matrix), rows, counts, steps=int(row_sizes(matrix)[rows].sum()))
    return counts


def _gloss_vectors(vectors: TermVectors, columns: Array) -> Sparse:
    """A row for each column: a word's gloss vector, and an empty row for a pair."""
    if vectors.expansion is None:
        return sparse(np.zeros(0), np.zeros(0), np.zeros(len(columns) + 1), 1)
    is_word = columns < len(vectors.bag.keys)
    return rows_of(vectors.expansion.matrix, np.where(is_word, columns, -1))  # Row -1 is empty.


def _ranked_rows(parts: list[Part], rows: Array, ranks: Array, workers: int | None) -> Csr:
    """These rows of the parts side by side, with ranks for columns and each row in order."""
    starts = starts_of(np.sum([row_sizes(matrix)[rows] for matrix, _ in parts], axis=0))
    terms = np.empty(starts[-1], np.int32)
    weights = np.empty(starts[-1])

    def fill(some: slice) -> None:
        entries = slice(starts[some.start], starts[some.stop])
        ends = starts[some].copy()  # Where each row's next entry goes. The kernel moves these on.
        first_column = 0
        for matrix, factor in parts:
            source = as_csr(matrix), rows[some], ranks[first_column:], factor
            copy_ranked(*source, ends, terms, weights, steps=entries.stop - entries.start)
            first_column += matrix.shape[1]
        local_starts = starts[some.start : some.stop + 1] - entries.start
        block = sparse(weights[entries], terms[entries], local_starts, len(ranks))
        block.sort_indices()
        terms[entries] = block.indices
        weights[entries] = block.data

    run_slices(fill, len(rows), _TEXTS_IN_A_TASK, workers)
    return Csr(starts, terms, weights)
