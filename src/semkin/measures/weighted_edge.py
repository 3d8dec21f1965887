"""Weighted Edge (Dong, Srimani and Wang): a path length in which deeper links count for less."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from semkin.engine.arrays import Array
from semkin.errors import check_choice
from semkin.explanation import number
from semkin.measures._formulas.facts import Pair
from semkin.measures.measure import Measure, check_number
from semkin.taxonomy.hierarchy import MAX_DEPTH


def _sech(x: Array) -> Array:
    decay = np.exp(-x)
    score: Array = 2 * decay / (1 + decay * decay)
    return score


def _tanhc(x: Array) -> Array:
    score: Array = np.divide(np.tanh(x), x, out=np.ones_like(x), where=x != 0)
    return score


TRANSFERS: dict[str, tuple[Callable[[Array], Array], str]] = {
    "sech": (_sech, "sech(x)"),
    "tanhc": (_tanhc, "tanh(x)/x"),
    "sech-tanhc": (lambda x: _sech(x) * _tanhc(x), "sech(x) · tanh(x)/x"),
}
"""The functions that turn a distance into a score, each with how an explanation writes it."""


@lru_cache(16)
def _series(alpha: float) -> tuple[Array, Array]:
    """Two tables by m: alpha^m, and alpha^0 + ... + alpha^(m - 1)."""
    with np.errstate(under="ignore"):
        powers = alpha ** np.arange(MAX_DEPTH + 1)
    return powers, np.concatenate([[0], powers.cumsum()])


@dataclass(frozen=True)
class WeightedDistance(Measure):
    """The sum of the edge weights alpha^depth on the way through the deepest subsumer."""

    alpha: float
    range = (0.0, math.inf)
    is_distance = True

    def formula(self, pair: Pair) -> Array:
        subsumer = pair.deepest
        powers, sums = _series(float(self.alpha))
        distance: Array = powers[subsumer.depth] * (sums[subsumer.hops_a] + sums[subsumer.hops_b])
        return distance


@dataclass(frozen=True)
class WeightedEdge(Measure):
    """A falling function of the path length, in which edges weigh less the deeper they lie.

    Its name is `"weighted-edge"`, and its scores run from 0 to 1. Source: Dong, Srimani and Wang,
    Weighted Edge.

    Args:
        alpha: Above 0 and at most 1. An edge below a concept at depth h weighs alpha^h.
        transfer: What turns the distance x into a score: `"sech"`, `"tanhc"` for tanh(x)/x, or
            `"sech-tanhc"` for their product.

    Example:
        >>> wn, measure = semkin.wordnet(), semkin.measures.WeightedEdge(alpha=0.9)
        >>> round(wn.concepts.similarity("dog.n.01", "cat.n.01", measure=measure), 3)
        0.387
    """

    alpha: float = 0.85
    transfer: str = "sech-tanhc"
    name = "weighted-edge"
    citation = "Dong, Srimani and Wang, Weighted Edge"

    def __post_init__(self) -> None:
        check_number("alpha", self.alpha, lambda alpha: 0 < alpha <= 1, "above 0 and at most 1")
        check_choice("transfer", self.transfer, TRANSFERS)

    def _score_of(self, distance: Array) -> Array:
        # Rounding can lift a transfer function a hair above 1 near distance 0.
        score: Array = np.minimum(TRANSFERS[self.transfer][0](distance), 1.0)
        return score

    def formula(self, pair: Pair) -> Array:
        return self._score_of(WeightedDistance(self.alpha).formula(pair))

    def _for_ranking(self) -> tuple[Measure, Callable[[Array], Array]]:
        if type(self).formula is not WeightedEdge.formula:  # A subclass has its own formula.
            return super()._for_ranking()
        return WeightedDistance(self.alpha), self._score_of

    def _edge_weight(self, level: int) -> float:
        return float(self.alpha**level)

    def arithmetic(self, pair: Pair) -> list[str]:
        depth = pair.deepest.depth.item()
        sums = [
            " + ".join(f"{self.alpha}^{level}" for level in range(depth, depth + hops.item()))
            for hops in (pair.deepest.hops_a, pair.deepest.hops_b)
        ]
        distance = WeightedDistance(self.alpha).formula(pair).item()
        return [
            f"x = ({sums[0] or 0}) + ({sums[1] or 0}) = {number(distance)}",
            f"score = {TRANSFERS[self.transfer][1]} = {number(self.formula(pair).item())}",
        ]
