"""Correlations, their bootstrap, and the test of a difference between two of them.

They compare people's *ratings* of some pairs with the *scores* that measures give the same pairs.
A *resample* draws as many pairs as there are, with replacement. Here the values are sorted once for
all resamples. `scipy.stats.bootstrap` ranks each anew, which takes several times as long
(benchmarks/evaluation.py). The tests check these figures against SciPy's.
"""

import math

import numpy as np

from semkin.engine.arrays import Array, run_heads
from semkin.engine.threads import run_slices

STATISTICS = ("spearman", "pearson")
_BLOCK_CELLS = 1 << 16  # Few enough for a block of resamples to stay in cache.


class _Variable:
    """The ratings, or one measure's scores, sorted once so that any resample can be ranked.

    A *tie* is all the values that are equal, even if that is only one. `weights` and `counts` have
    a row for each resample, and a column for each value. `counts` says how often a value is drawn.
    """

    def __init__(self, values: Array) -> None:
        # Shifting and scaling leave a correlation as it is, and keep sums of squares accurate.
        centred = values - values.mean()
        self.values = centred / (np.abs(centred).max() or 1)
        self.order = np.argsort(values, kind="stable")
        self.tie_starts = np.flatnonzero(run_heads(values[self.order]))

    def by_tie(self, weights: Array) -> Array:
        """The sum of the weights of each distinct value, from the lowest value up."""
        ordered = weights.take(self.order, axis=1)
        if len(self.tie_starts) == len(self.order):
            return ordered
        return np.add.reduceat(ordered, self.tie_starts, axis=1)

    def ranks(self, counts: Array) -> tuple[Array, Array]:
        """For each resample: each tie's mean rank less the middle rank, and the sum of the squares
        of those over all draws."""
        tied = self.by_tie(counts)
        # A tie's mean rank is `cumsum - (tied - 1) / 2`, and the middle rank is `(size + 1) / 2`.
        ranks = np.cumsum(tied, axis=1) - (tied + len(self.order)) / 2
        return ranks, np.einsum("ij,ij,ij->i", tied, ranks, ranks)


class _Sample:
    """Ratings beside the scores of some measures, to be correlated in many resamples.

    A resample is given as `counts`: how often it draws each pair. Its ranks then follow from
    running sums over one fixed order, so nothing is sorted again.
    """

    def __init__(self, ratings: Array, scores: Array) -> None:
        self._ratings = _Variable(ratings)
        self._scores = [_Variable(row) for row in scores]
        self._tie_of_row = np.unique(ratings, return_inverse=True)[1]
        """For each pair, the number of its rating's tie."""
        # As in the formulas, x is a measure's scores and y the ratings.
        x = np.array([variable.values for variable in self._scores])
        y = self._ratings.values
        self._products = np.stack([x, x * x, x * y])

    def correlations(self, counts: Array) -> Array:
        """The correlations, indexed by statistic, measure and resample.

        One is NaN where a resample's ratings or scores are all equal.
        """
        size = counts.shape[1]
        y = self._ratings.values
        # Spearman's is the sum of the products of the centred ranks, over the root of the product
        # of their sums of squares, the *spreads*. Pearson's is the same for the values.
        tie_ranks, rank_spread = self._ratings.ranks(counts)
        # The centred rank of each pair's rating, times how often the pair is drawn.
        weighted_ranks = tie_ranks.take(self._tie_of_row, axis=1) * counts
        # einsum sums in a fixed order, which BLAS under threads does not. Its axes are the kind of
        # sum (k), the measure (m), the resample (i) and the pair (j).
        sum_y, sum_yy = np.einsum("kj,ij->ki", [y, y * y], counts)
        sum_x, sum_xx, sum_xy = np.einsum("kmj,ij->kmi", self._products, counts)
        spearman = np.empty_like(sum_x)
        with np.errstate(invalid="ignore", divide="ignore"):
            for position, variable in enumerate(self._scores):
                ranks, spread = variable.ranks(counts)
                shared = np.einsum("ij,ij->i", ranks, variable.by_tie(weighted_ranks))
                spearman[position] = shared / np.sqrt(spread * rank_spread)
            spreads = (sum_xx - sum_x**2 / size) * (sum_yy - sum_y**2 / size)
            pearson = (sum_xy - sum_x * sum_y / size) / np.sqrt(spreads)
        # If one side is constant, rounding may still give Pearson's a value. Ranks are exact, so
        # Spearman's is NaN there, and Pearson's is made to follow.
        pearson[np.isnan(spearman)] = np.nan
        return np.stack([spearman, pearson]).clip(-1, 1)


def correlations(ratings: Array, scores: Array) -> Array:
    """Spearman's and then Pearson's correlation of the ratings with each row of scores."""
    if len(ratings) < 3:
        return np.full((2, len(scores)), np.nan)
    return _Sample(ratings, scores).correlations(np.ones((1, len(ratings))))[..., 0]


def bootstrap(
    ratings: Array,
    scores: Array,
    resamples: int,
    seed: int,
    workers: int | None = None,
    progress: bool = False,
) -> Array:
    """As `correlations`, for each resample of the pairs. Every measure gets the same resamples."""
    size = len(ratings)
    resampled = np.full((2, len(scores), resamples), np.nan)
    if size < 3:
        return resampled
    sample = _Sample(ratings, scores)

    def fill(part: slice) -> None:
        count = part.stop - part.start
        drawn = np.random.default_rng([seed, part.start]).integers(size, size=(count, size))
        # Offset each resample's draws, so that one `bincount` counts them all apart.
        drawn += size * np.arange(count)[:, None]
        counts = np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape)
        resampled[..., part] = sample.correlations(counts.astype(np.float64))

    run_slices(fill, resamples, max(_BLOCK_CELLS // size, 1), workers, progress)
    return resampled


def interval(resampled: Array, confidence: float) -> tuple[float, float]:
    """The percentile interval of the resamples that have a value."""
    values = resampled[~np.isnan(resampled)]
    if not len(values):
        return math.nan, math.nan
    low, high = np.quantile(values, [(1 - confidence) / 2, (1 + confidence) / 2])
    return float(low), float(high)


def williams(first: float, second: float, between: float, size: int) -> float:
    """The two-sided p of Williams's test that two correlations with one variable are equal.

    `first` and `second` are two measures' correlations with the ratings of `size` pairs, and
    `between` is that of the measures with each other (Steiger 1980, equation 7).
    """
    from scipy.special import stdtr

    if size < 4 or math.isnan(first + second + between):
        return math.nan
    if between > 1 - 1e-12:  # One measure is the other rescaled, and the statistic is 0/0.
        return 1.0
    determinant = max(1 - first**2 - second**2 - between**2 + 2 * first * second * between, 0)
    mean = (first + second) / 2
    variance = 2 * (size - 1) / (size - 3) * determinant + mean**2 * (1 - between) ** 3
    if not variance:
        return math.nan
    t = (first - second) * math.sqrt((size - 1) * (1 + between) / variance)
    return float(2 * stdtr(size - 3, -abs(t)))
