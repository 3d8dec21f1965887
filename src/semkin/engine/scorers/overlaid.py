"""Scoring some pairs of concepts, such as those of two adjectives, by a second scorer."""

from collections.abc import Callable
from functools import cache

import numpy as np

from semkin.engine.arrays import Array
from semkin.engine.scorers.scorer import BlockScorer, Scorer


class Overlaid(Scorer):
    """Scores by `main`, except where both concepts are `marked`. Those pairs go to another scorer,
    which is made when first needed. Where that gives NaN, they score `apart`."""

    def __init__(
        self, main: Scorer, marked: Array, make_other: Callable[[], Scorer], apart: float
    ) -> None:
        self._main = main
        self._other = cache(make_other)
        self._apart = apart
        self._marked = np.append(marked, False)  # An unknown concept, -1, reads this last cell.
        self.is_quick_for_one = main.is_quick_for_one
        # A closure over these is quicker for one pair than a method.
        is_marked = self._marked.data
        main_one = main.one
        other = self._other

        def one(a: int, b: int) -> float:
            if not (is_marked[a] and is_marked[b]):
                return main_one(a, b)
            score = other().one(a, b)
            return score if score == score else apart

        self.one = one  # type: ignore[method-assign]

    def _filled(self, scores: Array) -> Array:
        """Put `apart` in the place of each NaN."""
        np.putmask(scores, np.isnan(scores), self._apart)
        return scores

    def pairs(self, left: Array, right: Array) -> Array:
        scores = self._main.pairs(left, right)
        both = np.flatnonzero(self._marked.take(left))
        both = both[self._marked.take(right[both])]
        if len(both):
            scores[both] = self._filled(self._other().pairs(left[both], right[both]))
        return scores

    def against(self, columns: Array) -> BlockScorer:
        fill_main = self._main.against(columns)
        marked_columns = np.flatnonzero(self._marked[columns])
        if not len(marked_columns):
            return fill_main
        fill_other = cache(lambda: self._other().against(columns[marked_columns]))

        def fill(rows: Array, out: Array) -> None:
            fill_main(rows, out)
            marked_rows = np.flatnonzero(self._marked[rows])
            if len(marked_rows):
                block = np.empty((len(marked_rows), len(marked_columns)), out.dtype)
                fill_other()(rows[marked_rows], block)
                out[marked_rows[:, None], marked_columns] = self._filled(block)

        return fill
