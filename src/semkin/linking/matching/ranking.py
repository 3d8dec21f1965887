"""Picks the best few concepts for each short text, for `match` on a taxonomy without examples.

The `Matcher` scores every concept by the words of its names. An encoder's cosines are mixed in if
there is one, and a concept that the text names exactly is put first. Threads do this for a few
texts at a time, so that the full rows of scores stay small.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from semkin.engine.arrays import Array, split_by_cost, starts_of
from semkin.engine.kernels.dispatch import expect
from semkin.engine.kernels.name_scores import Tallies
from semkin.engine.kernels.top_k import best_columns
from semkin.engine.threads import run_slices, slices
from semkin.linking.matching.concept_vectors import ConceptVectors
from semkin.linking.matching.matcher import Batch, Matcher
from semkin.linking.matching.parameters import LEAST_SCORE

LEAST_COSINE = 0.3
"""A concept that no word leads to is a match only if its cosine reaches this."""
SCORES_AT_ONCE = 1 << 17
_CHARACTERS_AT_ONCE = 1 << 20
_TEXTS_FOR_A_THREAD = 256


def batches(texts: Sequence[str]) -> list[slice]:
    """Cut a list of texts into slices of about equal size. An empty text counts a little too."""
    costs = starts_of(np.fromiter(map(len, texts), np.int64, len(texts)) + 8)
    return split_by_cost(costs, _CHARACTERS_AT_ONCE)


@dataclass(frozen=True)
class Ranker:
    """Ranks concepts by their names."""

    matcher: Matcher
    encoder: ConceptVectors | None = None
    allowed: Array | None = None
    """Whether each concept may be an answer. None stands for all."""

    def read(self, texts: Sequence[str]) -> Batch:
        batch = self.matcher.read(texts)
        return batch._replace(vectors=self.encoder.of_texts(texts)) if self.encoder else batch

    def scores(
        self, batch: Batch, part: slice, tallies: Tallies, keeps_weak: bool = False
    ) -> Array:
        """A row for each of some texts of the batch, and a column for each concept.

        With an encoder, a concept that is weak by both words and cosine gets 0, unless
        `keeps_weak`. `tallies` are the kernel's working arrays, which each thread has of its own.
        """
        encoder = self.encoder
        scores = self.matcher.scores(batch, part, tallies)
        if encoder and batch.vectors is not None:
            cosines = encoder.cosines(batch.vectors[part]) * ~batch.is_blank[part, None]
            is_match = encoder.mix.is_found(scores >= LEAST_SCORE, cosines, LEAST_COSINE)
            scores = encoder.mix.mean(scores, cosines) * (is_match | keeps_weak)
        # Exact names go first, unless the encoder has all the weight.
        if not encoder or encoder.mix.weight < 1:
            batch.exact.promote(scores, part)
        if self.allowed is not None:
            scores *= self.allowed
        return scores

    def best(self, texts: Sequence[str], k: int, workers: int | None) -> tuple[Array, Array]:
        """The concepts and the scores of each text, best first. A score of 0 pads each row."""
        return self.best_of_batch(self.read(texts), k, workers)

    def best_of_batch(self, batch: Batch, k: int, workers: int | None) -> tuple[Array, Array]:
        """As `best`, for texts that have been read."""
        matcher = self.matcher
        count = len(batch.is_blank)
        concepts = np.empty((count, k), np.int64)
        scores = np.empty((count, k))
        # Announce the size of the job, so that a large one is compiled from its start.
        expect(int(batch.steps[-1]) + count * matcher.width)

        def rank(share: slice) -> None:
            tallies = matcher.tallies()
            for rows in slices(share.stop - share.start, SCORES_AT_ONCE // matcher.width + 1):
                part = slice(share.start + rows.start, share.start + rows.stop)
                concepts[part], scores[part] = best_columns(self.scores(batch, part, tallies), k)

        run_slices(rank, count, _TEXTS_FOR_A_THREAD, workers)
        if not self.encoder:
            scores[scores < LEAST_SCORE] = 0
        return concepts, scores
