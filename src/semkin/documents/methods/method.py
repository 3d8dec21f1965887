"""`Method`, the interface of a way to compare texts, such as `gloss` or `best-match`.

A method encodes texts as a *batch*, which can be sliced like a list. It also gives a scorer of such
batches, and explains a score.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np

from semkin.engine.arrays import Array, spread
from semkin.engine.scorers.scorer import Batch, Scorer
from semkin.engine.term_matrix import inverse
from semkin.engine.threads import run_slices
from semkin.errors import UnsupportedError
from semkin.explanation import Penalty
from semkin.measures import Measure
from semkin.verbs.run import Run

CLUSTER_DIMS = 50
DECIMALS = 12
"""Scores are rounded to this many, so that the order of adding does not show."""
_LANDMARKS = 500
"""A method with no vectors places a text by its scores against this many others."""
_ROWS_IN_A_TASK = 2048
_TEXTS_IN_A_TASK = 50_000
_NO_VECTORS = "onto, best-match and hybrid have no vectors; use gloss, tfidf or ssm"


class Findings(NamedTuple):
    """The fields of an `Explanation` that only `best-match` fills."""

    unmatched_a: tuple[str, ...] = ()
    unmatched_b: tuple[str, ...] = ()
    penalties: tuple[Penalty, ...] = ()
    arithmetic: tuple[str, ...] = ()


@dataclass(frozen=True)
class Shares:
    """How much of a score each pair of terms carries, with the terms as the texts spell them."""

    rows: list[str]
    columns: list[str]
    values: Array
    note: Callable[[int, int], str]
    """Says what links the term of a row with that of a column."""
    findings: Findings | None = None


class Fitting(NamedTuple):
    """A corpus, of which the first `fitted_count` texts give the weights."""

    texts: Sequence[str]
    fitted_count: int
    run: Run


class Method(ABC):
    """Immutable and picklable. Fitting gives a new one."""

    @abstractmethod
    def fitted(self, texts: Sequence[str], run: Run) -> tuple[Self, Batch]:
        """Return a copy of this method with weights learned from `texts`, and their batch."""

    @abstractmethod
    def encode(self, texts: Sequence[str], run: Run) -> Batch:
        """The texts as a batch. No text affects another's row."""

    @abstractmethod
    def joined(self, batches: Sequence[Batch]) -> Batch:
        """What `encode` would give for all of their texts at once."""

    @abstractmethod
    def usable(self, batch: Batch) -> Array:
        """Whether each text can be scored."""

    @abstractmethod
    def scorer(self, measure: Measure | None) -> Scorer:
        """A scorer of batches, which fills only float64 blocks. Most methods ignore `measure`."""

    @abstractmethod
    def shares(self, a: str, b: str, measure: Measure | None) -> list[Shares]:
        """The parts of the score of two usable texts."""

    def arrays(self, corpus: Batch) -> dict[str, Array]:
        """The arrays for an index to store: the weights and vectors that are slow to make again."""
        return {}

    def restored(self, arrays: Mapping[str, Array], fitting: Fitting) -> tuple[Self, Batch]:
        """The fitted method and its encoded corpus. What `arrays` lacks is made again."""
        texts, count, run = fitting
        if count == len(texts):
            return self.fitted(texts, run)
        if not count:
            return self, self.encode(texts, run)
        method, batch = self.fitted(texts[:count], run)
        return method, method.joined([batch, method.encode(texts[count:], run)])

    def vectors(self, batch: Batch) -> Any:
        """A row for each text, whose cosines are the scores."""
        raise UnsupportedError(_NO_VECTORS)

    def feature_names(self, corpus: Batch, texts: Sequence[str]) -> list[str]:
        """The name of each column of `vectors`, given the texts that were fitted."""
        raise UnsupportedError(_NO_VECTORS)

    def coordinates(self, batch: Batch, measure: Measure | None, run: Run) -> Array:
        """A short unit vector for each text, by which to cluster. The caller may write to them.

        By default a text's *profile*, its scores against a sample of texts, is reduced by PCA.
        """
        usable = np.flatnonzero(self.usable(batch))
        landmarks = batch[usable[spread(len(usable), _LANDMARKS)]]
        fill = self.scorer(measure).against(landmarks)
        profiles = np.empty((len(batch), len(landmarks)), np.float32)

        def score(part: slice) -> None:
            scores = np.empty(profiles[part].shape)
            fill(batch[part], scores)
            profiles[part] = scores

        run_slices(score, len(batch), _ROWS_IN_A_TASK, run.threads, bool(run.progress))
        # Some texts score high against everything, which says nothing of their subject.
        profiles[usable] -= np.nanmean(profiles[usable], axis=1, keepdims=True)
        profiles[usable] -= np.nanmean(profiles[usable], axis=0)
        return principal(np.nan_to_num(profiles, copy=False), CLUSTER_DIMS)


def encoded(method: Method, texts: Sequence[str], run: Run) -> Batch:
    """`method.encode`, on a Dask cluster if `run` has one."""
    if not (run.is_remote and texts):
        return method.encode(texts, run)
    batches: dict[int, Batch] = {}
    run.map(
        partial(_encoding_task, method),
        len(texts),
        min(_TEXTS_IN_A_TASK, -(-len(texts) // run.lanes)),
        lambda part, batch: batches.update({part.start: batch}),
        texts.__getitem__,
    )
    return method.joined([batches[start] for start in sorted(batches)])


def _encoding_task(method: Method) -> Callable[[Sequence[str]], Batch]:
    return partial(method.encode, run=Run(1))


def lengths(vectors: Array) -> Array:
    return np.asarray(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)))


def unit(vectors: Array) -> Array:
    """Rows of length 1. A row of zeros stays so."""
    return np.asarray(vectors * inverse(lengths(vectors))[:, None])


def principal(vectors: Array, dims: int) -> Array:
    """The rows projected on their `dims` leading singular vectors, and scaled to length 1."""
    vectors = unit(vectors.astype(np.float32, copy=False))
    if vectors.shape[1] <= dims:
        return vectors
    _, directions = np.linalg.eigh(vectors.T @ vectors)  # The weakest comes first.
    return unit(vectors @ directions[:, ::-1][:, :dims])
