"""Finds each text's matches: the texts before it with which it reaches a threshold.

With term vectors and a high threshold, a text is compared only with those in its *buckets*: groups
of texts that share rare terms, which `buckets.py` makes by prefix filtering. Otherwise every pair
is scored.

A text's *reach* in a bucket bounds its scores there: a pair scores at most the product of its two
reaches. A text is *strong* if its reach is at least the threshold's square root, and else *weak*.
Two weak texts of a bucket are not compared.

A *row* is one text of a batch. A scorer's `sign` is -1 for a distance and else 1, so that a higher
`score * sign` is always closer.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from semkin.documents.duplicates.buckets import bucketed, is_strong
from semkin.documents.duplicates.ranked_texts import RankedTexts
from semkin.documents.methods.method import DECIMALS
from semkin.documents.methods.term_vectors import TermVectors
from semkin.engine.arrays import Array, Csr, starts_of
from semkin.engine.kernels.similarity_join import (
    BIT_CODES,
    SIGNATURE_WORDS,
    Postings,
    Scratch,
    join,
)
from semkin.engine.scorers.scorer import Batch, Scorer
from semkin.engine.term_matrix import sparse
from semkin.engine.threads import progress_bar, run_slices, slices
from semkin.verbs.run import Run

# Below this cosine of the terms themselves, nearly every pair of texts shares a bucket.
_LEAST_COSINE_TO_FILTER = 0.3
_ROWS_AT_ONCE = 4096
_CELLS_AT_ONCE = 1 << 24
_RESULTS_AT_ONCE = 1 << 18
_MOST_ROWS_IN_A_BLOCK = 1024
_ROWS_IN_A_TASK = 128


class Matches(NamedTuple):
    """Pairs of texts, by position, with their scores."""

    earlier: Array
    later: Array
    scores: Array

    @classmethod
    def joined(cls, parts: Iterable["Matches"]) -> "Matches":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


def matches(
    scorer: Scorer, batch: Batch, rows: Array, threshold: float, run: Run, keeps_all: bool
) -> Iterator[Matches]:
    """The pairs of these rows that reach the threshold, by their places in `rows`.

    Unless `keeps_all`, a text gives only its best match, and is then no match for later ones.
    """
    if not len(rows):
        return
    with progress_bar(len(rows), bool(run.progress), "texts") as advance:
        if can_filter(batch, threshold):
            parts = _filtered(RankedTexts.of(batch, rows, run.threads), threshold, keeps_all)
        else:
            parts = _scanned(scorer, batch[rows], threshold, run, keeps_all)
        for text_count, part in parts:
            advance(text_count)
            yield part


def can_filter(batch: Batch, threshold: float) -> bool:
    """Whether a text need only be compared with those that share its rarest words."""
    if not isinstance(batch, TermVectors):
        return False
    share = batch.share + batch.pair_share  # Here a pair of adjacent words is a term too.
    # A score is `share` times the cosine of the terms, plus up to `1 - share` from their glosses.
    # Even with all of the latter, the threshold must call for a high enough cosine of the terms.
    return share > 0 and threshold >= share * _LEAST_COSINE_TO_FILTER + 1 - share


def _filtered(
    texts: RankedTexts, threshold: float, keeps_all: bool
) -> Iterator[tuple[int, Matches]]:
    """Search by buckets. For each batch of texts, yield its size and its matches."""
    lists, postings = _lists(texts, threshold)
    scratch = _scratch(texts)
    room = len(texts) + _RESULTS_AT_ONCE  # One text alone may match every other.
    out = Matches(np.empty(room, np.int32), np.empty(room, np.int32), np.empty(room))
    # Scores are reported rounded, so one that rounds up to the threshold must pass.
    lowest = threshold - 0.5 * 10**-DECIMALS
    sizes = np.diff(postings.starts)
    # A rough count of the kernel's loop turns: the pairs within lists, and the texts' terms.
    steps = int(sizes @ sizes) * 10 + 100 * len(texts.texts.data)
    row = 0
    while row < len(texts):
        last = min(row + _ROWS_AT_ONCE, len(texts))
        # The kernel stops before `last` if `out` might overflow.
        stop, count = join(
            texts.texts,
            texts.expansion,
            texts.share,
            lowest,
            lists,
            postings,
            scratch,
            row,
            last,
            keeps_all,
            *out,
            steps=steps,
        )
        earlier, later, scores = (field[:count] for field in out)
        yield stop - row, Matches(earlier.copy(), later.copy(), scores.round(DECIMALS))
        row = stop


def _scratch(texts: RankedTexts) -> Scratch:
    """The working memory of the kernel `join`. `Scratch` describes each array."""
    longest = int(np.diff(texts.texts.indptr).max())
    return Scratch(
        met_by=np.full(len(texts), -1, np.int32),
        signatures=np.zeros(SIGNATURE_WORDS * len(texts), np.int64),
        masses=np.zeros(SIGNATURE_WORDS * BIT_CODES),
        weights=np.zeros(len(texts.expansion.private)),
        features=np.zeros(texts.feature_count),
        side_terms=np.zeros(2 * longest, np.int32),
        side_weights=np.zeros(2 * longest),
    )


def _lists(texts: RankedTexts, threshold: float) -> tuple[Csr, Postings]:
    """Lay out the buckets for `join`: bucket `b` is list `2b` of strong texts and `2b + 1` of weak.

    Return a row for each text, with the numbers of its lists and its reach in each; and the lists
    themselves, still empty, which `join` fills as it goes.
    """
    # Each entry is one text (of `rows`) in one bucket. The entries come bucket by bucket, and
    # `heads` marks the first of each.
    rows, reaches, heads = bucketed(texts, threshold)
    buckets = heads.cumsum(dtype=np.int32) - 1
    homes = 2 * buckets + ~is_strong(reaches, threshold)  # The list of each entry.
    starts = starts_of(np.bincount(homes, minlength=2 * int(heads.sum())))
    # Each list stops where it starts, and so is empty.
    postings = Postings(starts, starts[:-1].copy(), np.empty_like(rows), np.empty_like(reaches))
    # Transposing a matrix of entries by texts groups the entries by their text.
    by_text = sparse(reaches, rows, np.arange(len(rows) + 1), len(texts)).tocsc()
    return Csr(by_text.indptr, homes.take(by_text.indices), by_text.data), postings


def _scanned(
    scorer: Scorer, texts: Batch, threshold: float, run: Run, keeps_all: bool
) -> Iterator[tuple[int, Matches]]:
    """As `_filtered`, by scoring each block of texts against itself and all kept before it."""
    is_kept = np.ones(len(texts), bool)
    for part in slices(len(texts), min(_CELLS_AT_ONCE // len(texts), _MOST_ROWS_IN_A_BLOCK) + 1):
        (columns,) = is_kept[: part.stop].nonzero()
        scores = _block(scorer, texts[part], texts[columns], run)
        is_close = scores * scorer.sign >= threshold * scorer.sign
        # Only an earlier text can be a match.
        is_close &= columns < np.arange(part.start, part.stop)[:, None]
        if not keeps_all:  # Each text takes its best kept match, and is then not kept itself.
            for row in np.flatnonzero(is_close.any(axis=1)).tolist():
                (candidates,) = (is_close[row] & is_kept[columns]).nonzero()
                is_close[row] = False
                if len(candidates):
                    best = candidates[np.argmax(scores[row, candidates] * scorer.sign)]
                    is_close[row, best] = True
                    is_kept[part.start + row] = False
        later, earlier = is_close.nonzero()
        yield len(scores), Matches(columns[earlier], later + part.start, scores[is_close])


def _block(scorer: Scorer, rows: Batch, columns: Batch, run: Run) -> Array:
    """The score of each text of `rows` against each of `columns`, worked out on threads."""
    fill = scorer.against(columns)
    scores = np.empty((len(rows), len(columns)))
    run_slices(lambda part: fill(rows[part], scores[part]), len(rows), _ROWS_IN_A_TASK, run.threads)
    return scores
