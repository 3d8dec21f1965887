"""`Mixed`, the method that scores texts by a weighted mean of two other methods.

It has two uses. The method `hybrid` is a mix of the methods `onto` and `ssm`. And any method can be
mixed with an *encoder*, a neural model, which is then the second of the two. Where only one of the
two can score a pair, that score stands alone.

A *batch* is some texts as one method encodes them. `Method` says what each function below returns.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from semkin.documents.methods.method import Fitting, Method, Shares, unit
from semkin.encoders.mixing import Mix
from semkin.engine.arrays import Array
from semkin.engine.scorers.scorer import Batch, BlockScorer, Scorer
from semkin.engine.storage.array_file import Section, section
from semkin.measures import Measure
from semkin.verbs.run import Run


@dataclass(frozen=True)
class BatchPair:
    """The same texts, as each of the two methods encodes them."""

    first: Batch
    second: Batch

    def __len__(self) -> int:
        return len(self.first)

    def __getitem__(self, rows: slice | Array) -> "BatchPair":
        return BatchPair(self.first[rows], self.second[rows])


class _Mean(Scorer):
    """The weighted mean of two scorers, of which the first has the share `weight`.

    The first alone answers `size` and `fewest_rows`, by which a matrix is cut into blocks.
    """

    def __init__(self, first: Scorer, second: Scorer, weight: float) -> None:
        self._first = first
        self._second = second
        self._mean = Mix(1 - weight).mean  # `Mix` takes the second score's weight.

    def size(self, batch: BatchPair) -> int:
        return self._first.size(batch.first)

    def fewest_rows(self, rows: BatchPair, columns: BatchPair) -> int:
        return self._first.fewest_rows(rows.first, columns.first)

    def pairs(self, left: BatchPair, right: BatchPair) -> Array:
        first = self._first.pairs(left.first, right.first)
        return self._mean(first, self._second.pairs(left.second, right.second))

    def against(self, columns: BatchPair) -> BlockScorer:
        fill_first = self._first.against(columns.first)
        fill_second = self._second.against(columns.second)

        def fill(rows: BatchPair, out: Array) -> None:
            second = np.empty_like(out)
            fill_first(rows.first, out)
            fill_second(rows.second, second)
            out[...] = self._mean(out, second)

        return fill


@dataclass(frozen=True)
class Mixed(Method):
    first: Method
    second: Method
    weight: float
    """The first method's share of the score."""

    def _with(
        self, first: tuple[Method, Batch], second: tuple[Method, Batch]
    ) -> tuple[Self, BatchPair]:
        """Join two fitted methods, each given with its batch of the corpus."""
        return replace(self, first=first[0], second=second[0]), BatchPair(first[1], second[1])

    def fitted(self, texts: Sequence[str], run: Run) -> tuple[Self, BatchPair]:
        return self._with(self.first.fitted(texts, run), self.second.fitted(texts, run))

    def encode(self, texts: Sequence[str], run: Run) -> BatchPair:
        return BatchPair(self.first.encode(texts, run), self.second.encode(texts, run))

    def joined(self, batches: Sequence[BatchPair]) -> BatchPair:
        first = self.first.joined([batch.first for batch in batches])
        return BatchPair(first, self.second.joined([batch.second for batch in batches]))

    def usable(self, batch: BatchPair) -> Array:
        """Whether either method can score each text."""
        return np.asarray(self.first.usable(batch.first) | self.second.usable(batch.second))

    def scorer(self, measure: Measure | None) -> Scorer:
        return _Mean(self.first.scorer(measure), self.second.scorer(measure), self.weight)

    def shares(self, a: str, b: str, measure: Measure | None) -> list[Shares]:
        """The weighted parts of two texts' score, from each method that can score both.

        A part is a matrix of how much of the score each pair of terms carries. A method that
        scores alone has the weight 1.
        """
        sides = (self.first, self.weight), (self.second, 1 - self.weight)
        defined = [
            (method, weight)
            for method, weight in sides
            if method.usable(method.encode([a, b], Run(1))).all()
        ]
        return [
            replace(part, values=part.values * (weight if len(defined) == 2 else 1))
            for method, weight in defined
            for part in method.shares(a, b, measure)
        ]

    def vectors(self, batch: BatchPair) -> Any:
        """The two methods' vectors side by side. They are sparse if the first method's are."""
        from scipy.sparse import csr_array, hstack, issparse

        first = self.first.vectors(batch.first)
        second = self.second.vectors(batch.second)
        if not issparse(first):
            return self._side_by_side(unit(first), second)
        halves = self.weight**0.5 * first, csr_array((1 - self.weight) ** 0.5 * second)
        return hstack(halves, format="csr")

    def feature_names(self, corpus: BatchPair, texts: Sequence[str]) -> list[str]:
        first = self.first.feature_names(corpus.first, texts)
        return first + self.second.feature_names(corpus.second, texts)

    def _side_by_side(self, first: Array, second: Array) -> Array:
        """Join two sets of vectors, scaled so that a dot product is the weighted mean of theirs."""
        return np.hstack([self.weight**0.5 * first, (1 - self.weight) ** 0.5 * second])

    def coordinates(self, batch: BatchPair, measure: Measure | None, run: Run) -> Array:
        """Short unit vectors by which to cluster. A method that can use no text adds no column."""
        sides = (self.first, batch.first), (self.second, batch.second)
        first, second = (
            method.coordinates(texts, measure, run)
            if method.usable(texts).any()
            else np.zeros((len(batch), 0), np.float32)
            for method, texts in sides
        )
        return unit(self._side_by_side(first, second))

    def arrays(self, corpus: BatchPair) -> dict[str, Array]:
        first = section("first", self.first.arrays(corpus.first))
        return first | section("second", self.second.arrays(corpus.second))

    def restored(self, arrays: Mapping[str, Array], fitting: Fitting) -> tuple[Self, BatchPair]:
        first = self.first.restored(Section(arrays, "first"), fitting)
        return self._with(first, self.second.restored(Section(arrays, "second"), fitting))
