"""What the six verbs need to compare concepts: from names to numbers, and the measure's scorer.

To *encode* concepts is to number them. An unknown one gets -1, or with `strict` is an error. A
*side* is the left or the right of a pair, and makes no difference to concepts. For `nearest`,
`everything` lists the candidates, a *screen* leaves some out, such as offensive ones, and
`tie_breakers` orders equal scores, the smallest first. See `Comparison` for the rest.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np

from semkin import measures
from semkin.engine.arrays import Array
from semkin.engine.forks import cached_property
from semkin.engine.scorers.scorer import Scorer
from semkin.explanation import Explanation
from semkin.measures import Measure
from semkin.taxonomy.concept import Concept
from semkin.taxonomy.concept_names import find_concept, find_concepts, unknown_concept
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.verbs.comparison import LEFT, MeasuredComparison, Screen


class ConceptComparison(MeasuredComparison):
    def __init__(self, knowledge: KnowledgeBase, measure: str | Measure = measures.DEFAULT) -> None:
        super().__init__(knowledge, measure)
        self._find = lru_cache(1 << 18)(partial(find_concept, knowledge))

    def scorer_for(self, measure: Measure) -> Scorer:
        return self.declared(measure._scorer(self.knowledge), measure)

    def encode(self, items: list[Any], side: int, strict: bool, workers: int | None = 1) -> Array:
        concepts = find_concepts(self.knowledge, items, workers)
        if strict and concepts.min(initial=0) < 0:
            raise unknown_concept(self.knowledge, items[int(concepts.argmin())])
        return concepts

    def members(self, items: list[Any], side: int, workers: int | None) -> tuple[Array, None]:
        """For sets: the number of each item or -1, and None, since no other batch holds them."""
        return self.encode(items, side, False, workers), None

    def unknown(self, item: Any, side: int) -> Exception:
        return unknown_concept(self.knowledge, item)

    def describe(self, item: Any, side: int) -> str:
        return str(Concept._of(self.knowledge, find_concept(self.knowledge, item)))

    def one(self, a: Any, b: Any, strict: bool) -> float:
        try:
            first = self._find(a)
            second = self._find(b)
        except TypeError:  # It cannot be hashed for the cache.
            first = second = -1
        if first < 0 or second < 0:  # The general way deals with what was not found.
            return super().one(a, b, strict)
        return self.scorer.one(first, second)

    def everything(self) -> tuple[Sequence[str], Array]:
        count = self.knowledge.graph.concept_count
        return self.knowledge.names, np.arange(count, dtype=np.int32)

    def screen(self, query: Any, encoded: Array) -> Screen | None:
        return self._screens(encoded) if self.knowledge.is_wordnet else None

    @cached_property
    def _screens(self) -> Callable[[Array], Screen]:
        from semkin.verbs.screens import concept_screens

        return concept_screens(self.knowledge)

    def is_same(self, query: Any, label: Any) -> bool:
        return find_concept(self.knowledge, query) == find_concept(self.knowledge, label)

    @cached_property
    def _tag_counts(self) -> Array:
        lexicon = self.knowledge.lexicon()
        return np.bincount(lexicon.concepts, lexicon.counts, self.knowledge.graph.concept_count)

    def tie_breakers(self, query: Array, candidates: Array) -> list[Array]:
        if self.knowledge.is_wordnet:  # The commoner concept comes first.
            return [-self._tag_counts[candidates], candidates]
        return [candidates]

    def explain(self, a: Any, b: Any, strict: bool) -> Explanation:
        first, second = self.encode([a, b], LEFT, strict).tolist()
        if min(first, second) < 0:
            return self.unscored(a, b, str(self.unknown(a if first < 0 else b, LEFT)))
        return self.measure._explain(self.knowledge, first, second, self.scorer.one(first, second))
