"""The two ways to ask a `DocumentSpace` for its duplicates."""

import math
from abc import ABC, abstractmethod
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from semkin.documents.corpus import Id, at_positions
from semkin.documents.state import SpaceState
from semkin.measures.measure import check_number
from semkin.verbs.comparison import Comparison
from semkin.verbs.options import DUPLICATE_THRESHOLD
from semkin.verbs.run import Run

if TYPE_CHECKING:
    from semkin.documents.duplicates.finder import DuplicateFinder


class DuplicateVerbs(SpaceState, ABC):
    @abstractmethod
    def _comparison(self) -> Comparison: ...

    def _duplicate_finder(self, threshold: float) -> "DuplicateFinder":
        from semkin.documents.duplicates.finder import DuplicateFinder

        (settings, method, _), corpus = self._state, self._corpus("compare")
        most = settings.highest_score()
        allowed = f"above 0 and at most {most:g}" if most < math.inf else "above 0"
        check_number("threshold", threshold, lambda threshold: 0 < threshold <= most, allowed)
        scorer, usable = self._comparison().scorer, method.usable(corpus.batch)
        return DuplicateFinder(settings, scorer, corpus, usable, threshold)

    def duplicates(
        self, threshold: float = DUPLICATE_THRESHOLD, *, workers: Any = None, progress: bool = False
    ) -> list[tuple[Id, Id, float]]:
        """The pairs of the corpus that are nearly the same. None is missed.

        The score alone decides. To choose what to drop, use `duplicate_groups`, which also looks
        at how two texts differ, and makes one group where a thousand copies make 499,500 pairs.

        Args:
            threshold: The lowest score to keep.
            workers: A number of threads (by default, one for each core).
            progress: Show a bar on standard error.

        Returns:
            A list of (earlier id, later id, score), best first.

        Example:
            >>> texts = ["The printer jams", "Refund me", "My printer jammed"]
            >>> semkin.DocumentSpace().fit(texts).duplicates(0.5)[0][:2]
            (0, 2)
        """
        run = Run(workers, None, progress)
        earlier, later, scores = self._duplicate_finder(threshold).pairs(run)
        named = (at_positions(self.ids, side) for side in (earlier, later))
        return list(zip(*named, scores.tolist(), strict=True))

    def duplicate_groups(
        self, threshold: float = DUPLICATE_THRESHOLD, *, workers: Any = None, progress: bool = False
    ) -> list[list[Id]]:
        """The texts of the corpus that are nearly the same, in groups with one to keep.

        Texts are taken in order. Each joins the kept text that it is most like, if they reach the
        threshold, and is otherwise kept itself. So small changes never add up to a chain between
        different texts. To keep the newest or the longest, fit the texts in that order.

        From a threshold of 0.9 up, short texts that differ in a telling word are kept apart,
        whatever their score: Large and Small, 64 GB and 128 GB, "works" and "does not work".

        Args:
            threshold: The lowest score between a text and the one that is kept in its place.
            workers: A number of threads (by default, one for each core).
            progress: Show a bar on standard error.

        Returns:
            Lists of two or more ids in the corpus's order, so that the one to keep is first.

        Example:
            >>> texts = ["The printer jams", "Refund me", "the printer jams!", "The printer jams"]
            >>> semkin.DocumentSpace().fit(texts, ids=["a", "b", "c", "d"]).duplicate_groups()
            [['a', 'c', 'd']]
        """
        run = Run(workers, None, progress)
        members, starts, _ = self._duplicate_finder(threshold).groups(run)
        named = at_positions(self.ids, members)
        return [named[start:stop] for start, stop in pairwise(starts.tolist())]
