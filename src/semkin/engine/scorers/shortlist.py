"""The interface of a scorer that is too slow for `nearest` to run on a whole taxonomy.

Such a scorer offers a cheap way to pick a shortlist, and only the shortlist is scored exactly.
"""

from abc import abstractmethod
from collections.abc import Callable

from semkin.engine.arrays import Array
from semkin.engine.scorers.scorer import Batch, Scorer


class CostlyScorer(Scorer):
    most_candidates = 2000
    """Up to this many items, a search of all of them is exact."""

    @abstractmethod
    def shortlister(self, candidates: Batch) -> Callable[[Batch, int, Array | None], Array]:
        """Prepare the candidates once, and return a function that picks a shortlist.

        The function takes a batch of one query, `k`, and any positions among the candidates to
        leave out. It returns, in rising order, the positions among which the `k` best are likely to
        be.
        """
