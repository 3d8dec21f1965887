"""The verb `nearest`: scores one query against all candidates, and picks the best `k`.

It takes a few more than `k` of the best candidates, the *leaders*, and puts ties in a fixed order.
It drops the query itself, and whatever the comparison's `Screen` bars, such as offensive words. If
too few are left, it takes twice as many. A *merit* is a score signed so that higher is better.

A `Comparison` knows how to score one kind of item. Its candidates have `labels`, which the result
shows, and a `batch`, which is the same candidates in the form that a scorer takes.
"""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from semkin.engine.arrays import Array
from semkin.engine.kernels.dispatch import expect
from semkin.engine.kernels.top_k import best_columns
from semkin.errors import SemkinWarning
from semkin.verbs.comparison import LEFT, Candidates, Comparison

_SPARE = 4
"""More leaders to take where a screen may drop some, so that a second round is rare."""


class TieWarning(SemkinWarning):
    """Candidates that `nearest` left out score as well as its last."""


class Ranking(list[tuple[Any, float]]):
    """Candidates and their scores, best first."""

    places: Sequence[int] = ()
    """Where each stands among the candidates, if the caller listed those."""
    tied = 0
    """If a tie runs past the last row, how many candidates are in it."""

    @property
    def tie_note(self) -> str:
        if not self.tied:
            return ""
        return (
            f"a tie runs past the last row: {self.tied:,} candidates score {self[-1][1]:.4g}; "
            "a larger k shows them"
        )


def best_candidates(
    comparison: Comparison, query: Any, k: int, among: Any, strict: bool, workers: int | None
) -> Ranking:
    """The `k` best for a query. `among` is the caller's list of candidates, or None for all."""
    encoded = comparison.encode([query], LEFT, strict)
    pool = comparison.candidates(among, strict, workers)
    # A screen bars some candidates outright. `passes` is its costlier test, for leaders only.
    passes = None
    if among is None and (screen := comparison.screen(query, encoded)):
        pool = pool.without(screen.barred)
        passes = screen.passes
    candidates = pool.for_query(encoded, k)  # All of them, or a shortlist of those worth scoring.
    # The ranker's values are the scores, or the distances behind scores that would round to ties.
    ranker, to_scores = comparison.ranker
    count = len(candidates.batch)
    if not count:
        return Ranking()
    # Roughly 2 steps for each pair of concepts, and 8 for each concept of the candidates.
    expect((2 * ranker.size(encoded) + 8) * ranker.size(candidates.batch))
    values = np.empty((1, count))
    candidates.fill(encoded, values)
    merits = values[0] * ranker.sign

    def leaders_of(wanted: int) -> Array:
        """The positions of the best so many candidates, in order."""
        best, _ = best_columns(values, min(wanted, count), ranker.sign)
        # Take all that are as good as the last of the best, so that no tie is cut by chance. That
        # last is -1 if too few have a score. Then take all that have one: NaN fails the comparison.
        last = best[0, -1]
        leaders = np.flatnonzero(merits >= (merits[last] if last >= 0 else -np.inf))
        # Under some measures, a score of 0 means that nothing links the two. Drop such candidates.
        if among is None and comparison.zero_is_unlinked:
            leaders = leaders[to_scores(values[0, leaders]) > 0]
        return _in_order(comparison, encoded, candidates, leaders, merits, wanted)

    # One more than k shows whether a tie runs on, and one may be the query itself.
    wanted = k + 2 + (_SPARE if passes else 0)
    # `given` has the items behind the labels, if the caller listed the candidates.
    items = candidates.labels if candidates.given is None else candidates.given
    while True:
        leaders = leaders_of(wanted)
        offered = leaders[passes(candidates.batch[leaders])] if passes else leaders
        kept = [
            place
            for place in offered.tolist()
            if not comparison.is_query(query, candidates.labels[place], items[place])
        ]
        if len(kept) > k or len(leaders) < wanted:  # There are enough, or there are no more.
            break
        wanted *= 2

    labels = [candidates.labels[place] for place in kept[:k]]
    ranking = Ranking(zip(labels, to_scores(values[0, kept[:k]]).tolist(), strict=True))
    ranking.places = kept[:k]
    if len(kept) > k and merits[kept[k]] == merits[kept[k - 1]]:
        is_tied = merits == merits[kept[k]]
        # The leaders that were dropped do not count.
        is_tied[np.setdiff1d(leaders, kept)] = False
        ranking.tied = int(is_tied.sum())
        if comparison.warns_of_ties:
            warnings.warn(ranking.tie_note, TieWarning, stacklevel=4)
    return ranking


def _in_order(
    comparison: Comparison,
    query: Any,
    candidates: Candidates,
    leaders: Array,
    merits: Array,
    wanted: int,
) -> Array:
    """The best `wanted` of the leaders, by merit and then by whatever breaks their ties."""
    tie_breakers = []
    # There is a tie if the distinct merits are fewer than the leaders. More than `wanted` leaders
    # come only from a tie, so `wanted + 1` merits are enough to tell, in whatever order they are.
    has_ties = len(set(merits[leaders[: wanted + 1]].tolist())) < len(leaders)
    if has_ties:
        tie_breakers = comparison.tie_breakers(query, candidates.batch[leaders])
        if candidates.given is not None:
            labels = [candidates.labels[leader] for leader in leaders.tolist()]
            tie_breakers.append(_alphabetical(labels))
    order = np.lexsort((*reversed(tie_breakers), -merits[leaders]))  # The last key counts most.
    best: Array = leaders[order[:wanted]]
    return best


def _alphabetical(labels: list[Any]) -> Array:
    """The rank of each label, so that the order of `among` decides no tie."""
    texts = [
        str(sorted(map(str, label)) if isinstance(label, set | frozenset) else label)
        for label in labels
    ]
    return np.argsort(sorted(range(len(texts)), key=texts.__getitem__))
