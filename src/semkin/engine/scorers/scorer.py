"""The interface of a scorer, which is all that the verbs need from a measure."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from semkin.engine.arrays import Array

Batch: TypeAlias = Any
"""Items with a `len`, to be indexed by a slice or an array of positions.

Concepts are an int32 array with -1 for an unknown one. Words and sets are `Groups`.
"""

BlockScorer: TypeAlias = Callable[[Batch, Array], None]
"""Writes the scores of some rows into a contiguous float32 or float64 block. Thread-safe."""


class Scorer(ABC):
    """Scores items of one kind. An unknown item or an incomparable pair scores NaN."""

    sign = 1.0
    """-1 where smaller is better."""
    worst = 0.0
    """What an incomparable pair counts as inside a mean."""
    is_quick_for_one = False
    """Whether `one` is so cheap that a loop over it beats a small batch."""

    @abstractmethod
    def pairs(self, left: Batch, right: Batch) -> Array:
        """The float64 score of each item with the one beside it."""

    @abstractmethod
    def against(self, columns: Batch) -> BlockScorer:
        """Prepare the columns of a matrix once, and return a function that scores rows on them."""

    def one(self, a: int, b: int) -> float:
        """The score of two concepts. Only scorers of concepts are asked."""
        return float(self.pairs(np.array([a], np.int32), np.array([b], np.int32))[0])

    def size(self, batch: Batch) -> int:
        """How many concepts a batch stands for. A block costs about the product of two sizes."""
        return len(batch)

    def fewest_rows(self, rows: Batch, columns: Batch) -> int:
        """How many rows a block needs to share its fixed costs well."""
        return 1
