"""The entry point of search, which `DocumentSpace` calls.

`ranker.py` ranks the texts by their words. This module turns the user's options into what that
needs, mixes in the cosines of any neural encoder through `fusion.py`, and asks `reasons.py` to
explain the hits. That mixing is called *fusion*, and each ranking brings at least its `FUSED` best
texts to it.

A *hit* is a text that was found, and is known by its *position* in the corpus. The option `ranking`
is `default`, `words` for the same without any encoder, or `bm25` for plain BM25.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from semkin.documents.corpus import Corpus, Id
from semkin.documents.search.fusion import FUSED, Fused, fused
from semkin.documents.search.parameters import BM25, DEFAULT
from semkin.documents.search.ranker import Ranked, Ranker, no_hits
from semkin.documents.search.syntax import parsed
from semkin.encoders.mixing import DEFAULT_SEARCH_WEIGHT, Mix
from semkin.engine.arrays import Array
from semkin.engine.forks import cached_property
from semkin.engine.threads import slices
from semkin.errors import InputError, UnsupportedError, check_choice
from semkin.taxonomy.concept_names import is_gap
from semkin.verbs.comparison import as_list
from semkin.verbs.options import RANKING
from semkin.verbs.run import Run

if TYPE_CHECKING:
    from semkin.documents.search.hits import SearchExplanation

_COSINES_AT_ONCE = 1 << 24


class Searcher:
    """Searches one corpus. It keeps a ranker for each `ranking` that has been asked for."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self._settings = corpus.settings
        self._rankers: dict[str, Ranker] = {}

    def _ranker(self, ranking: str) -> Ranker:
        if not isinstance(ranking, str) or ranking not in self._rankers:
            check_choice("ranking", ranking, RANKING.choices)
            parameters = BM25 if ranking == "bm25" else DEFAULT
            self._rankers[ranking] = Ranker(self.corpus.index, parameters)
        return self._rankers[ranking]

    def _allowed(self, among: Iterable[Id] | None) -> Array | None:
        """The mask of the texts to search. `among` lists their ids, or is a mask already."""
        if among is None:
            return None
        given = np.asarray(among) if hasattr(among, "__array__") else among
        is_mask = isinstance(given, np.ndarray) and given.dtype == bool
        if not is_mask and not isinstance(given, Mapping):
            given = as_list(given, "among")
            # A list of booleans is a mask too. A missing value in it counts as false, as it does
            # when a data frame is filtered.
            flags = [flag for flag in given if not is_gap(flag)]
            is_mask = bool(flags) and all(isinstance(flag, bool | np.bool_) for flag in flags)
            if is_mask:
                given = [not is_gap(flag) and flag for flag in given]
        if not is_mask:
            return self.corpus.mask_of(given, "among")
        mask = np.ascontiguousarray(given, bool)
        if mask.shape != (len(self.corpus.ids),):
            raise InputError(
                f"a mask in `among=` needs one value for each of {len(self.corpus.ids):,} texts, "
                f"and this one has {mask.size:,}"
            )
        return mask

    def best(
        self,
        queries: Sequence[str],
        k: int,
        among: Iterable[Id] | None,
        ranking: str,
        workers: int | None = 1,
        progress: bool = False,
    ) -> Ranked:
        """A row of the `k` best texts for each query. -1 and NaN pad a row with too few hits."""
        ranker = self._ranker(ranking)
        allowed = self._allowed(among)
        if not self.fuses(ranking):
            return ranker.best(queries, k, allowed, workers, progress)
        by_words = ranker.best(queries, max(k, FUSED), allowed, workers, progress)
        positions, scores, _ = no_hits(len(queries), k)
        for row, both in enumerate(self._fused(ranker, queries, by_words, allowed, workers)):
            count = min(k, len(both.positions))
            positions[row, :count] = both.positions[:k]
            scores[row, :count] = both.from_words[:k] + both.from_encoder[:k]
        return Ranked(positions, scores, by_words.corrections)

    def fuses(self, ranking: str) -> bool:
        """Whether the encoder's ranking is mixed with that of the words."""
        return self._settings.has_encoder and ranking == "default"

    def _fused(
        self,
        ranker: Ranker,
        queries: Sequence[str],
        by_words: Ranked,
        allowed: Array | None,
        workers: int | None,
    ) -> Iterator[Fused]:
        """For each query, its hits by words mixed with those by the encoder's cosines."""
        encoder, stored = self.corpus.encoder_vectors
        fill_cosines = self._cosines
        mix = Mix.of(self._settings.encoder_weight, DEFAULT_SEARCH_WEIGHT)
        for part in slices(len(queries), _COSINES_AT_ONCE // len(stored) + 1):
            cosines = np.empty((part.stop - part.start, len(stored)))
            try:
                fill_cosines(encoder.encode(queries[part], Run(workers), "query"), cosines)
            except UnsupportedError as error:
                advice = "or search by words alone, with `ranking=words`"
                raise UnsupportedError(f"{error}; {advice}") from None
            rows = zip(by_words.positions[part], by_words.scores[part], cosines, strict=True)
            for query, (positions, scores, its_cosines) in zip(queries[part], rows, strict=True):
                # The query's quoted phrases and excluded words bind the encoder's hits too.
                mask = ranker.narrowed(allowed, parsed(query))
                yield fused(positions, scores, np.nan_to_num(its_cosines, copy=False), mask, mix)

    @cached_property
    def _cosines(self) -> Any:
        """A function that writes the cosines of some vectors with every text into an array."""
        encoder, stored = self.corpus.encoder_vectors
        return encoder.scorer(self._settings.measure).against(stored)

    def explained(
        self, query: str, k: int, among: Iterable[Id] | None, ranking: str
    ) -> "SearchExplanation":
        """The `k` best texts for one query, each with the parts of its score."""
        from semkin.documents.search.hits import SearchExplanation
        from semkin.documents.search.reasons import Reasons

        ranker = self._ranker(ranking)
        allowed = self._allowed(among)
        fuses = self.fuses(ranking)
        by_words = ranker.best([query], max(k, FUSED) if fuses else k, allowed)
        is_hit = by_words.positions[0] >= 0  # -1 pads a row with too few hits.
        # Without fusion, these are the final hits, and the encoder's part of each score is 0.
        ranked = Fused(by_words.positions[0, is_hit], by_words.scores[0, is_hit], np.zeros(k))
        # Each hit's score by words, before any fusion.
        unscaled = dict(zip(ranked.positions.tolist(), ranked.from_words.tolist(), strict=True))
        if fuses:
            (ranked,) = self._fused(ranker, [query], by_words, allowed, 1)
        reasons = Reasons(ranker, query)
        corpus = self.corpus
        hits = []
        # Without fusion, the `k` zeros may outnumber the hits, so the `zip` is not strict.
        columns = (column[:k].tolist() for column in ranked)
        for position, from_words, from_encoder in zip(*columns, strict=False):
            # Fusion scales a text's score by words, and each word's part must shrink with it.
            # A text that only the encoder found has no such score, and gets the scale 0.
            scale = from_words / unscaled.get(position, 1)
            hits.append(reasons.hit(corpus, position, scale, from_words, from_encoder))
        return SearchExplanation(query, tuple(hits), by_words.corrections)
