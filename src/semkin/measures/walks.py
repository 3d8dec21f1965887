"""`blend` and `relatedness`, which compare random walks from all of a word's senses at once.

The method is after Hughes and Ramage 2007, and `_walks/` has its graphs and its scorer.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from semkin.engine.arrays import Array
from semkin.engine.scorers.discounted import BestDiscounted
from semkin.engine.scorers.scorer import Scorer
from semkin.explanation import Explanation, number
from semkin.measures._walks.graphs import both_ways, gloss_graph, likeness_graph
from semkin.measures._walks.walk_scorer import Cosine, WalkScorer, as_words
from semkin.measures._walks.walker import Walker
from semkin.measures.measure import Measure, check_number
from semkin.measures.weighted_edge_plus import WeightedEdgePlus
from semkin.taxonomy.concept import Concept
from semkin.taxonomy.knowledge_base import KnowledgeBase

_STEPS = 5
_BLEND_STEPS = 6
_FLOOR = 1e-4
"""A walk drops any share of itself that is smaller."""
# The short walks that look for opposites take one step. A second would lead from an adjective,
# through its attribute, to its own opposite: `hot`, `temperature`, `cold`.
_CLOSE_STEPS = 1
_CLOSE_FLOOR = 1e-3


@dataclass(frozen=True)
class WalkMeasure(Measure, ABC):
    """A base for measures that combine *terms*: cosines of walks, and any other scores.

    A word's walk is a vector of how much it visits each concept, and the *overlap* of two walks is
    their cosine.
    """

    power: float

    def __post_init__(self) -> None:
        check_number("power", self.power, lambda power: power > 0, "above 0")

    @abstractmethod
    def _cosines(self, knowledge: KnowledgeBase) -> list[Cosine]:
        """The cosines of walks that the measure uses. They are its first terms."""

    def _others(self, knowledge: KnowledgeBase) -> list[Scorer]:
        """Scorers of concepts that count beside the walks.

        Two words get such a score from their best pair of senses, with rare senses discounted.
        """
        return []

    @abstractmethod
    def _combined(self, *terms: Array) -> Array:
        """The scores, from one array for each of `_cosines` and then of `_others`."""

    @abstractmethod
    def _working(self, *terms: str) -> list[str]:
        """The arithmetic of `_combined` for one pair, as text. The last line lacks its result."""

    # Hooks of `Measure`: two that score concepts and whole words, and two that explain them.

    def _scorer(self, knowledge: KnowledgeBase) -> WalkScorer:
        return WalkScorer(self._cosines(knowledge), self._others(knowledge), self._combined)

    def _word_scorer(self, knowledge: KnowledgeBase, likely: bool) -> WalkScorer:
        # `likely`, which asks to favour common senses, is ignored: a walk always favours them.
        others = [BestDiscounted(other) for other in self._others(knowledge)]
        return WalkScorer(self._cosines(knowledge), others, self._combined)

    def _explain(self, knowledge: KnowledgeBase, a: int, b: int, score: float) -> Explanation:
        sides = (np.array([concept], np.int32) for concept in (a, b))
        explanation = self._explain_with(self._scorer(knowledge), knowledge, *sides)
        first = Concept._of(knowledge, a)
        second = Concept._of(knowledge, b)
        return replace(explanation, a=first.name, b=second.name, concept_a=first, concept_b=second)

    def _explain_words(self, knowledge: KnowledgeBase, a: Any, b: Any, likely: bool) -> Explanation:
        explanation = self._explain_with(self._word_scorer(knowledge, likely), knowledge, a, b)
        return replace(explanation, all_senses=True)

    def _explain_with(
        self, scorer: WalkScorer, knowledge: KnowledgeBase, a: Any, b: Any
    ) -> Explanation:
        """Explain one pair. `a` and `b` are batches of one concept, or of one word.

        The two items' names are left empty, to be filled in later. The concepts shown are the pair
        of senses that adds most to the overlap.
        """
        from semkin.measures._walks.trails import strongest_links

        terms = scorer.terms(a, b)
        score = float(self._combined(*terms)[0])
        *lines, last = self._working(*(number(term[0]) for term in terms))
        matches, senses = strongest_links(knowledge, scorer.cosines, as_words(a), as_words(b))
        return Explanation(
            "",
            "",
            str(self),
            score,
            Concept._of(knowledge, senses[0]),
            Concept._of(knowledge, senses[1]),
            matches=matches,
            arithmetic=(*lines, f"score = {last} = {number(score)}"),
        )


@dataclass(frozen=True)
class Blend(WalkMeasure):
    """How alike two meanings are, in any part of speech: the overlap of random walks over the
    relations and definitions, mixed with the hierarchy's score and lowered for opposites.

    Its name is `"blend"`, and its scores run from 0 to 1. Source: After Hughes and Ramage 2007;
    fitted on SimVerb-3500's development pairs and SemEval-2017's.

    Args:
        power: Above 0. The overlap is raised to it, which spreads the low scores out.
        antonymy: From 0 up. How much opposites lose; at 0, nothing.
        hierarchy: From 0 to 1. The share of `weighted-edge-plus` in the mix.

    Example:
        >>> wn, measure = semkin.wordnet(), semkin.measures.Blend()
        >>> round(wn.words.similarity("smart", "clever", measure=measure), 3)
        0.849
    """

    name = "blend"
    citation = "After Hughes and Ramage 2007; fitted on SimVerb-3500 and SemEval-2017 pairs"
    power: float = 0.29
    antonymy: float = 2.72
    hierarchy: float = 0.17

    def __post_init__(self) -> None:
        super().__post_init__()
        check_number("antonymy", self.antonymy, lambda weight: weight >= 0, "from 0 up")
        check_number("hierarchy", self.hierarchy, lambda share: 0 <= share <= 1, "from 0 to 1")

    def _cosines(self, knowledge: KnowledgeBase) -> list[Cosine]:
        graph = likeness_graph(knowledge)
        return [
            Cosine(Walker(graph, _BLEND_STEPS, _FLOOR)),
            # The *opposition*: how much one short walk visits the antonyms of what the other does.
            Cosine(Walker(graph, _CLOSE_STEPS, _CLOSE_FLOOR), both_ways(knowledge, "antonym")),
        ]

    def _others(self, knowledge: KnowledgeBase) -> list[Scorer]:
        return [knowledge.remembered("blend", lambda: WeightedEdgePlus()._scorer(knowledge))]

    def _combined(self, *terms: Array) -> Array:
        overlap, opposition, by_hierarchy = terms
        scores: Array = overlap**self.power
        scores += self.hierarchy * (by_hierarchy - scores)
        # Opposites lose a part of their score. Some words are their own opposites, and the factor
        # `1 - overlap` keeps them at 1 with themselves.
        is_opposed = opposition > 0
        loss = self.antonymy * np.sqrt(opposition[is_opposed]) * (1 - overlap[is_opposed])
        scores[is_opposed] *= np.exp(-loss)
        return scores

    def _working(self, *terms: str) -> list[str]:
        overlap, opposition, by_hierarchy = terms
        return [
            f"overlap of the walks = {overlap}",
            f"{WeightedEdgePlus.name} = {by_hierarchy}",
            f"opposition = {opposition}",
            f"({1 - self.hierarchy:g} · {overlap}^{self.power:g}"
            f" + {self.hierarchy:g} · {by_hierarchy})"
            f" · exp(−{self.antonymy:g} · √{opposition} · (1 − {overlap}))",
        ]


@dataclass(frozen=True)
class Relatedness(WalkMeasure):
    """How much two meanings have to do with each other, in any part of speech: the overlap of
    random walks over the relations and the words of definitions.

    Its name is `"relatedness"`, and its scores run from 0 to 1. Source: After Hughes and Ramage
    2007; fitted on MEN's development pairs.

    Args:
        power: Above 0. The overlap is raised to it, which spreads the low scores out.

    Example:
        >>> wn, measure = semkin.wordnet(), semkin.measures.Relatedness()
        >>> round(wn.words.similarity("cup", "coffee", measure=measure), 3)
        0.633
    """

    name = "relatedness"
    citation = "After Hughes and Ramage 2007; fitted on MEN's development pairs"
    power: float = 0.23

    def _cosines(self, knowledge: KnowledgeBase) -> list[Cosine]:
        return [Cosine(Walker(gloss_graph(knowledge), _STEPS, _FLOOR))]

    def _combined(self, *terms: Array) -> Array:
        scores: Array = terms[0] ** self.power
        return scores

    def _working(self, *terms: str) -> list[str]:
        return [f"overlap of the walks = {terms[0]}", f"{terms[0]}^{self.power:g}"]
