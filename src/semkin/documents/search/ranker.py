"""The best texts of an inverted index for queries, by position."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from semkin.documents.search.inverted_index import InvertedIndex
from semkin.documents.search.parameters import DEFAULT, RERANKED, Parameters
from semkin.documents.search.queries import Phrase, QueryReader
from semkin.engine.arrays import Array, Csr
from semkin.engine.kernels.ranking import (
    ENTRY_SIZE,
    LANES,
    Queries,
    Reranking,
    Room,
    Scratch,
    rank_texts,
)
from semkin.engine.memory import allocate
from semkin.engine.threads import run_slices

_EVERY_TEXT = np.zeros(0, bool)
_POSITION, _SCORE = np.dtype(np.int64), np.dtype(np.float64)
_REMEMBERED_PIECES = 1 << 18
_TEXTS_IN_A_BLOCK = 1 << 14
_STEPS_IN_A_TASK = 1 << 21


class Ranked(NamedTuple):
    """A row for each query, best first. -1 and NaN follow its last hit."""

    positions: Array
    scores: Array
    corrections: dict[str, str]
    """Each typo of the queries, and the word that it was taken for."""


def no_hits(count: int, k: int) -> Ranked:
    shape, remedy = (count, k), "ask for a smaller k"
    found = Ranked(allocate(shape, _POSITION, remedy), allocate(shape, _SCORE, remedy), {})
    found.positions.fill(-1)
    found.scores.fill(np.nan)
    return found


class Ranker:
    """Threads may share one.

    Example:
        >>> from semkin.documents.search.vocabulary import Analyzer
        >>> from semkin.taxonomy.knowledge_base import embedded
        >>> index = InvertedIndex.of(Analyzer(embedded()), ["red wine", "leather sofas"])
        >>> Ranker(index).best(["couch"], 2).positions.tolist()
        [[1, -1]]
    """

    def __init__(self, index: InvertedIndex, parameters: Parameters = DEFAULT) -> None:
        self.index, self.parameters = index, parameters
        self.reader = QueryReader(index, parameters)
        self.postings = index.postings(parameters)
        self._count, self._width = len(index), len(index.frequencies)
        depth = RERANKED if parameters.pair_weight or parameters.feedback_weight else 0
        weights = parameters.pair_weight, parameters.feedback_weight, parameters.most_likeness
        self._reranking = Reranking(depth, *map(float, weights))
        self._vectors = index.vectors if depth else _NO_VECTORS
        self._idle: list[Scratch] = []
        # Queries draw their terms much as texts do, so common terms set the cost.
        counts = index.frequencies[~index.vocabulary.is_small].astype(np.float64)
        # A dot product would wake BLAS's threads, which then spin on the cores that we need.
        self._steps_of_term = int(np.square(counts).sum() / max(counts.sum(), 1)) + 10
        self._steps_of_query = 2 * depth * len(self._vectors.data) // max(self._count, 1)

    def best(
        self,
        queries: Sequence[str],
        k: int,
        allowed: Array | None = None,
        workers: int | None = 1,
        progress: bool = False,
    ) -> Ranked:
        """The `k` best texts for each query, of those that the mask `allowed` has."""
        found = no_hits(len(queries), k)
        if len(queries) == 1:
            self._fill(queries, allowed, found)
            return found

        def fill(part: slice) -> None:
            rows = Ranked(found.positions[part], found.scores[part], found.corrections)
            self._fill(queries[part], allowed, rows)

        step = _STEPS_IN_A_TASK // (8 * self._steps_of_term + self._steps_of_query) + 1
        run_slices(fill, len(queries), min(step, 256), workers, progress)
        return found

    def narrowed(self, allowed: Array | None, phrases: list[Phrase]) -> Array | None:
        """The mask of the allowed texts that have all the phrases."""
        for phrase in phrases:
            having = self.index.having(phrase)
            allowed = having if allowed is None else having & allowed
        return allowed

    def _fill(self, queries: Sequence[str], allowed: Array | None, found: Ranked) -> None:
        if len(self.reader.pieces) > _REMEMBERED_PIECES:
            self.reader = QueryReader(self.index, self.parameters)
        entries, phrases, corrections = self.reader.read(queries)
        found.corrections.update(corrections)
        for row, quoted in phrases.items():  # Each needs a mask of its own.
            mask = self.narrowed(allowed, quoted)
            self._rank([entries[row]], mask, found.positions[row], found.scores[row])
            entries[row] = b""
        self._rank(entries, allowed, found.positions, found.scores)

    def _rank(
        self, entries: list[bytes], allowed: Array | None, positions: Array, scores: Array
    ) -> None:
        sizes = [len(query) // 8 for query in entries]
        queries = Queries(np.array([0, *accumulate(sizes)]), np.frombuffer(b"".join(entries)))
        if not (sought := len(queries.entries) // ENTRY_SIZE):
            return
        size = min(max(positions.shape[-1], self._reranking.depth), self._count)
        terms, firsts, stops = (np.empty(max(sizes), np.int64) for _ in range(3))
        room = Room(terms, firsts, stops, np.empty(size, np.int64), np.empty(size), np.empty(LANES))
        try:
            scratch = self._idle.pop()
        except IndexError:
            kinds = np.float64, np.int8, np.int32, np.int32, np.int64
            by_term = (np.zeros(self._width, kind) for kind in kinds)
            scratch = Scratch(np.zeros(min(self._count, _TEXTS_IN_A_BLOCK), np.float32), *by_term)
        rank_texts(
            self.postings,
            self._vectors,
            self._reranking,
            queries,
            _EVERY_TEXT if allowed is None else allowed,
            scratch,
            room,
            positions.ravel(),
            scores.ravel(),
            steps=2 * sought * self._steps_of_term + len(entries) * self._steps_of_query,
        )
        self._idle.append(scratch)  # Not after an interruption, which leaves it dirty.


_NO_VECTORS = Csr(np.zeros(1, np.int64), np.zeros(0, np.int32), np.zeros(0, np.uint8))
