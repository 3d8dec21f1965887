"""The requests and answers of the three POST routes that search the server's index of texts."""

from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field, StrictBool, StrictInt

from semkin.api import Taxonomy
from semkin.documents.search.hits import SearchExplanation
from semkin.errors import UnsupportedError
from semkin.verbs.options import RANKING, Ranking
from semkin.web.limits import MEDIUM_COST, check_limit
from semkin.web.resources import Resources
from semkin.web.schemas import Answer, ApiRequest, Count, Many, Text

if TYPE_CHECKING:
    from semkin.documents.space import DocumentSpace

_CHARACTERS_IN_A_PAIR = 5
"""A request's cost is counted in pairs to score. So many characters of a query cost as one."""
_NO_TEXT = {"text": "", "text_marks": ()}


class Found(Answer):
    id: str | int
    score: float


class Hits(Answer):
    hits: list[Found]
    """Best first. A text that matches nothing is not listed."""
    corrections: dict[str, str]
    """Each word that was taken for a typo, and the word that was sought instead."""


class ManyHits(Answer):
    hits: list[list[Found]]
    """For each query."""
    corrections: dict[str, str]


class _Search(ApiRequest):
    k: Count = 10
    among: Many[Text | StrictInt] | None = None
    """The ids of the only texts to consider."""
    ranking: Annotated[Ranking, Field(description=RANKING.help)] = RANKING.default

    def _space(self, resources: Resources) -> "DocumentSpace":
        if resources.index is None:
            raise UnsupportedError("this server has no index to search; start it with --index")
        return resources.index

    def _hits(self, resources: Resources, queries: list[str]) -> dict[str, Any]:
        from semkin.documents.tables import hits_table

        # `search` reports typos in a warning. This returns them, so that they can go in the answer.
        space = self._space(resources)
        numbers = range(len(queries))
        table, corrections = hits_table(space, queries, numbers, self.k, self.among, self.ranking)
        hits: list[list[dict[str, Any]]] = [[] for _ in queries]
        for query, name, score in table.rows("query", "id", "score"):
            hits[query].append({"id": name, "score": score})
        return {"hits": hits, "corrections": corrections}


class Search(_Search):
    """The texts of the index that are most relevant to a query"""

    response_model = Hits

    query: Text
    """Some words. A phrase in double quotes must occur."""

    def answer(self, resources: Resources) -> object:
        found = self._hits(resources, [self.query])
        return found | {"hits": found["hits"][0]}


class SearchMany(_Search):
    """The most relevant texts for each of many queries"""

    response_model = ManyHits

    queries: Many[Text]

    def cost(self, taxonomy: Taxonomy) -> int:
        check_limit("scores", len(self.queries) * self.k, "scores in one answer")
        return max(MEDIUM_COST, sum(map(len, self.queries)) // _CHARACTERS_IN_A_PAIR)

    def answer(self, resources: Resources) -> object:
        return self._hits(resources, self.queries)


class ExplainSearch(_Search):
    """The hits of a search, each with its text, its best passage and the parts of its score"""

    response_model = SearchExplanation

    query: Text
    """Some words. A phrase in double quotes must occur."""
    texts: StrictBool = True
    """Whether each hit has its whole text, or an empty one."""

    def answer(self, resources: Resources) -> object:
        space = self._space(resources)
        found = space.explain_search(self.query, self.k, self.among, ranking=self.ranking)
        hits = [vars(hit) | ({} if self.texts else _NO_TEXT) for hit in found.hits]
        return vars(found) | {"hits": hits}
