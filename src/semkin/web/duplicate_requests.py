"""The requests and answers of the two POST routes that find duplicate texts, among a request's own
texts or in the server's index.

A request's *cost* decides which worker process answers it, so that large ones hold up no others.
"""

from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from semkin.api import Taxonomy
from semkin.errors import InputError, UnsupportedError
from semkin.verbs.options import DUPLICATE_THRESHOLD
from semkin.verbs.run import Run
from semkin.web.limits import LARGE_COST, LIMITS, MEDIUM_COST
from semkin.web.resources import Resources
from semkin.web.schemas import Answer, ApiRequest, Many, Text

if TYPE_CHECKING:
    from semkin.documents.space import DocumentSpace

_QUICK_TEXTS = 1000


class Pair(Answer):
    a: str | int
    b: str | int
    score: float


class DuplicatePairs(Answer):
    pairs: list[Pair]
    """Best first."""


class Groups(Answer):
    groups: list[list[str | int]]
    """Each starts with the text to keep."""


class _Request(ApiRequest):
    texts: Many[Text] | None = None
    """By default, the index's. The answer names given texts by position, and the index's by id."""
    threshold: Annotated[float, Field(strict=True, gt=0, le=1)] = DUPLICATE_THRESHOLD
    """The lowest score to keep."""

    def cost(self, taxonomy: Taxonomy) -> int:
        is_quick = self.texts is not None and len(self.texts) <= _QUICK_TEXTS
        return MEDIUM_COST if is_quick else LARGE_COST

    def _space(self, resources: Resources) -> "DocumentSpace":
        if self.texts is None:
            if resources.index is None:
                raise UnsupportedError("give texts, or start the server with --index")
            return resources.index
        if not self.texts:
            raise InputError("texts is empty")
        return resources.new_space().fit(self.texts)


class Duplicates(_Request):
    """The pairs of texts that are nearly the same"""

    response_model = DuplicatePairs

    against: Many[Text] | None = None
    """Other texts. Each pair then has one of these as `b`, by position."""

    def cost(self, taxonomy: Taxonomy) -> int:
        return LARGE_COST if len(self.against or ()) > _QUICK_TEXTS else super().cost(taxonomy)

    def answer(self, resources: Resources) -> object:
        from semkin.documents.tables import duplicates_table

        space = self._space(resources)
        table = duplicates_table(space, self.threshold, Run(), self.against, most=LIMITS["scores"])
        rows = table.rows("a", "b", "score")
        return {"pairs": [{"a": a, "b": b, "score": score} for a, b, score in rows]}


class DuplicateGroups(_Request):
    """Groups of texts that are nearly the same, each with one to keep"""

    response_model = Groups

    def answer(self, resources: Resources) -> object:
        return {"groups": self._space(resources).duplicate_groups(self.threshold)}
