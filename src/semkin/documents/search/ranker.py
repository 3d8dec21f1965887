"""Ranking the texts of an inverted index for queries, by BM25 and then a closer look at the best.

A posting's *impact* is its text's BM25 score for its term. This module reads the queries, fills in
the impacts that they need and shares out the work. The loops are in `engine/kernels/ranking.py`.

The closer look, or *reranking*, gives the first `depth` hits a bonus for having the query's words
side by side, and one for being like the very best hits. A *run* here is some words in a row that a
query looks for as one more term, such as `smart watch` for `smartwatch`. A query's *operators* are
its "phrases" and -exclusions.

The reader *expands* each query word into numbered lists of terms to look for, such as its synonyms.
"""

import threading
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from semkin.documents.search.expansions import SLOTS
from semkin.documents.search.inverted_index import InvertedIndex
from semkin.documents.search.parameters import DEFAULT, RERANKED, Parameters
from semkin.documents.search.queries import ExpandedQueries, QueryReader
from semkin.documents.search.syntax import Query, texts_allowed
from semkin.engine.arrays import Array, Csr
from semkin.engine.kernels.indexing import fill_impacts
from semkin.engine.kernels.ranking import LEADERS, Reranking, Room, Scratch, Vectors, rank_texts
from semkin.engine.memory import allocate
from semkin.engine.threads import progress_bar, run_slices, slices

_EVERY_TEXT = np.zeros(0, bool)
"""To the kernel, an empty mask allows every text."""
_NO_VECTORS = Vectors(
    starts=np.zeros(0, np.int64),
    tokens=np.zeros(0, np.int32),
    term_of_form=np.zeros(0, np.int32),
    kind_of_term=np.zeros(0, np.uint8),
    values=np.zeros(0, np.uint8),
    shrinking=np.zeros(0, np.float32),
)
"""Stands in for the texts' vectors where there is no reranking."""
_POSITION = np.dtype(np.int64)
_SCORE = np.dtype(np.float64)
_TEXTS_IN_A_BLOCK = 1 << 14
"""Their sums take 64 kB, and so stay in the processor's cache."""
_STEPS_IN_A_TASK = 1 << 21
_QUERIES_AT_ONCE = 1 << 13
_SPARE_TERMS = 256
"""Room in the working arrays for the runs that later queries add."""
_FEW_TERMS = 32
"""Up to this many new terms, filling in a repeated one twice costs less than finding repeats."""
_TERMS_IN_A_QUERY = 8
"""A guess, by which queries are shared out among threads."""


class Ranked(NamedTuple):
    """A row for each query, best first. -1 and NaN follow its last hit."""

    positions: Array
    scores: Array
    corrections: dict[str, str]
    """Each typo of the queries, and the word that it was taken for."""


def no_hits(count: int, k: int) -> Ranked:
    """Rows of `k` empty places for `count` queries."""
    shape = (count, k)
    remedy = "ask for a smaller k"
    hits = Ranked(allocate(shape, _POSITION, remedy), allocate(shape, _SCORE, remedy), {})
    hits.positions.fill(-1)
    hits.scores.fill(np.nan)
    return hits


class Ranker:
    """Gives the positions of the best texts for queries. Threads may share one.

    Example:
        >>> from semkin.taxonomy.knowledge_base import embedded
        >>> index = InvertedIndex.empty(embedded()).extended(["red wine", "leather sofas"])
        >>> Ranker(index).best(["couch"], 2).positions.tolist()
        [[1, -1]]
    """

    def __init__(self, index: InvertedIndex, parameters: Parameters = DEFAULT) -> None:
        self.index = index
        self.parameters = parameters
        self._text_count = len(index)
        self._term_count = len(index.frequencies)
        starts, texts, _, _ = index.postings
        self.postings = Csr(starts, texts, np.empty(len(texts), np.float32))
        """Each term's texts and impacts. Those are worked out when a query first needs them."""
        # Whether each term's impacts are still to be worked out. One more place, which is always
        # False, stands for all runs.
        self._lacks_impacts = np.ones(self._term_count + 1, bool)
        self._lacks_impacts[-1] = False
        self._weights = index.term_weights(parameters)
        self._saturation = index.saturation(parameters)

        depth = RERANKED if parameters.pair_weight or parameters.feedback_weight else 0
        weights = parameters.pair_weight, parameters.feedback_weight, parameters.most_likeness
        self._reranking = Reranking(depth, *map(float, weights))
        # Reranking compares hits by their vectors: each text's tokens in order, with weights.
        self._vectors = _NO_VECTORS
        if depth:
            weighted = index.arrays["values"], index.arrays["shrinking"]
            self._vectors = Vectors(*index.words.texts, *weighted)
        self._local = threading.local()
        self._idle: list[tuple[Scratch, Room]] = []
        """The kernel's working arrays that no thread is using."""

        # The steps are estimates of work, which decide when to compile and how to share it out.
        # Queries draw their terms much as texts do, so a term's cost is the mean number of
        # postings, weighted by that same number.
        counts = np.diff(starts).astype(np.float64)
        # The squares are summed, since a dot product would wake BLAS's threads, which then spin on
        # the cores that we need.
        self._steps_of_term = int(np.square(counts).sum() / max(counts.sum(), 1)) + 10
        self._steps_of_reranking = 2 * depth * len(self._vectors.tokens) // self._text_count

    @property
    def reader(self) -> QueryReader:
        """This thread's reader of queries."""
        if not hasattr(self._local, "reader"):
            self._local.reader = QueryReader(self.index, self.parameters, self._weights)
        reader: QueryReader = self._local.reader
        return reader

    def best(
        self,
        queries: Sequence[str],
        k: int,
        allowed: Array | None = None,
        workers: int | None = 1,
        progress: bool = False,
    ) -> Ranked:
        """The `k` best texts for each query, of those that the mask `allowed` has."""
        hits = no_hits(len(queries), k)
        if len(queries) == 1:
            self._fill_rows(self.read(queries), allowed, hits, 1)
            return hits
        with progress_bar(len(queries), progress, "queries") as advance:
            for part in slices(len(queries), _QUERIES_AT_ONCE):
                rows = Ranked(hits.positions[part], hits.scores[part], hits.corrections)
                self._fill_rows(self.read(queries[part]), allowed, rows, workers)
                advance(part.stop - part.start)
        return hits

    def read(self, queries: Sequence[str]) -> ExpandedQueries:
        """Read queries, and see that the terms that they look for have their impacts."""
        expanded = self.reader.read(queries)
        # These lists of terms grow with each new query word. The first `ready_count` are done.
        lists = expanded.expansions.lists
        if lists.ready_count < len(lists.entries.terms):
            self._fill_impacts(lists.entries.terms[lists.ready_count :])
            lists.ready_count = len(lists.entries.terms)
        return expanded

    def _fill_impacts(self, terms: Array) -> None:
        """Work out the impacts of those of these terms that have none yet."""
        # A run comes with its impacts. Its number is past the index's terms, and is clipped to the
        # last place.
        new = terms[self._lacks_impacts.take(terms, mode="clip")]
        if len(new) > _FEW_TERMS:
            new = np.unique(new)
        fill_impacts(
            self.index.postings,
            new,
            self.index.lengths,
            self._saturation,
            self.postings.data,
            steps=3 * len(new) * self._steps_of_term,
        )
        self._lacks_impacts[new] = False

    def narrowed(self, allowed: Array | None, query: Query) -> Array | None:
        """The mask of the allowed texts that a query's operators let through."""
        if not (query.phrases or query.excluded):
            return allowed
        text_reader = self.reader.reader
        mask = texts_allowed(query, self.index, text_reader)
        return mask if allowed is None else mask & allowed

    def _fill_rows(
        self, queries: ExpandedQueries, allowed: Array | None, hits: Ranked, workers: int | None
    ) -> None:
        """Write each query's hits into its row of `hits`."""
        hits.corrections.update(queries.corrections)
        count = len(hits.positions)
        if count == 1 and not queries.operators:
            self._rank(queries, slice(0, 1), allowed, hits)
            return
        steps_of_query = _TERMS_IN_A_QUERY * self._steps_of_term + self._steps_of_reranking
        queries_in_a_task = _STEPS_IN_A_TASK // steps_of_query + 1
        # `operators` has the queries that use any, by row. Unless all do, rank the whole batch.
        if len(queries.operators) < count:
            run_slices(
                lambda part: self._rank(queries, part, allowed, hits),
                count,
                queries_in_a_task,
                workers,
            )
        for row, query in queries.operators.items():  # Each needs a mask of its own.
            # Discard what the pass above found without that mask.
            hits.positions[row] = -1
            hits.scores[row] = np.nan
            self._rank(queries, slice(row, row + 1), self.narrowed(allowed, query), hits)

    def _rank(
        self, queries: ExpandedQueries, part: slice, allowed: Array | None, hits: Ranked
    ) -> None:
        """Run the kernel on a `part` of the queries, which share the mask `allowed`."""
        starts = queries.starts[part.start : part.stop + 1]
        runs = queries.expansions.runs
        heap_size = min(max(hits.positions.shape[1], self._reranking.depth), self._text_count)
        scratch, room = self._workspace(self._term_count + len(runs.members), heap_size)
        steps = 2 * (starts[-1] - starts[0]) * self._steps_of_term
        steps += (part.stop - part.start) * self._steps_of_reranking
        rank_texts(
            self.postings,
            runs.postings,
            self._vectors,
            self._reranking,
            queries.expansions.lists.entries,
            # Each token has `SLOTS` places, for the numbers of the lists of terms that it seeks.
            np.array([SLOTS * start for start in starts]),
            queries.slots.ravel(),
            _EVERY_TEXT if allowed is None else allowed,
            scratch,
            room,
            hits.positions[part].ravel(),
            hits.scores[part].ravel(),
            steps=steps,
        )
        # Not in a `finally`: an interrupted kernel leaves values behind that would spoil a ranking.
        self._idle.append((scratch, room))

    def _workspace(self, width: int, size: int) -> tuple[Scratch, Room]:
        """The kernel's working arrays, for `width` terms and `size` hits. Idle ones are reused.

        Those of a `Scratch` must start as zeros, and those of a `Room` may hold anything.
        """
        try:
            scratch, room = self._idle.pop()
            if len(scratch.weights) >= width:
                if len(room.texts) != size:
                    room = room._replace(texts=np.empty(size, np.int64), scores=np.empty(size))
                return scratch, room
        except IndexError:
            pass
        # The arrays have a place for every term, but pages that are never written take no memory.
        width += _SPARE_TERMS
        scratch = Scratch(
            sums=np.zeros(min(self._text_count, _TEXTS_IN_A_BLOCK), np.float32),
            weights=np.zeros(width),
            roles=np.zeros(width, np.int8),
            followers=np.zeros(width, np.int32),
            stamps=np.zeros(width, np.int32),
            lanes=np.zeros(width, np.int64),
        )
        room = Room(
            terms=np.empty(width, np.int64),
            firsts=np.empty(width, np.int64),
            stops=np.empty(width, np.int64),
            ends=np.empty(width, np.int64),
            texts=np.empty(size, np.int64),
            scores=np.empty(size),
            votes=np.empty(LEADERS),
        )
        return scratch, room
