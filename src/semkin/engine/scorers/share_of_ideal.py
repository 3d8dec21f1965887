"""Scoring two sets as a share of what the first would score with its ideal match, itself.

This is how PhenoDigm (Smedley and others 2013) scales its scores.
"""

import numpy as np

from semkin.engine.arrays import Array
from semkin.engine.scorers.combined import Combined
from semkin.engine.scorers.groups import Groups
from semkin.engine.scorers.scorer import BlockScorer, Scorer


class ShareOfIdeal(Scorer):
    """Scores two sets in two ways: by their best pair, and by the mean of their members' best
    matches. Each score is divided by the first set's with itself. The result is their mean, at most
    1."""

    def __init__(self, inner: Scorer) -> None:
        self._best_matches = Combined(inner, "best-match-pooled")
        self.parts = Combined(inner, "max"), self._best_matches

    def size(self, batch: Groups) -> int:
        return self._best_matches.size(batch)

    def fewest_rows(self, rows: Groups, columns: Groups) -> int:
        return self._best_matches.fewest_rows(rows, columns)

    def pairs(self, left: Groups, right: Groups) -> Array:
        return _mean([part.pairs(left, right) / _ideal(part, left) for part in self.parts])

    def against(self, columns: Groups) -> BlockScorer:
        fills = [part.against(columns) for part in self.parts]

        def fill(rows: Groups, out: Array) -> None:
            shares = [np.empty(out.shape) for _ in fills]
            for part, fill_part, share in zip(self.parts, fills, shares, strict=True):
                fill_part(rows, share)
                share /= _ideal(part, rows)[:, None]
            out[...] = _mean(shares)

        return fill


def _ideal(scorer: Combined, sets: Groups) -> Array:
    """Each set's score with itself. Where that is 0 it counts as 1, so that no share is 0/0."""
    with_itself = scorer.pairs(sets, sets)
    return np.where(with_itself > 0, with_itself, 1.0)


def _mean(shares: list[Array]) -> Array:
    mean: Array = np.minimum((shares[0] + shares[1]) / 2, 1.0)
    return mean
