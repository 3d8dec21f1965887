"""The default measure: Weighted Edge (Dong, Srimani and Wang), with two additions of semkin's.

A word's rare senses count for less. And *modifiers*, the adjectives and adverbs, which have no is-a
links, are scored by the same formula on a hierarchy that is made from their other links.
"""

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from semkin.engine.arrays import Array
from semkin.engine.scorers.overlaid import Overlaid
from semkin.engine.scorers.scorer import Scorer
from semkin.explanation import Explanation
from semkin.measures._formulas.modifiers import is_modifier, modifier_hierarchy
from semkin.measures.measure import Measure, SubsumerDepth
from semkin.measures.weighted_edge import WeightedDistance, WeightedEdge
from semkin.taxonomy.knowledge_base import KnowledgeBase

# Beyond any distance through a subsumer. An infinite one would count as no score.
_FAR_APART = 1e6


def _with_modifiers(measure: Measure, knowledge: KnowledgeBase, apart: float) -> Scorer:
    """The measure's formula, with `apart` for two adjectives or adverbs that share no ancestor."""
    scorer = Measure._scorer(measure, knowledge)
    if not knowledge.is_wordnet:
        return scorer
    return Overlaid(
        scorer,
        is_modifier(knowledge),
        lambda: Measure._scorer(measure, modifier_hierarchy(knowledge)),
        apart,
    )


@dataclass(frozen=True)
class _Distance(WeightedDistance):
    """The distance behind the score. `nearest` ranks by it, since scores may round to ties."""

    def _scorer(self, knowledge: KnowledgeBase) -> Scorer:
        return _with_modifiers(self, knowledge, _FAR_APART)


@dataclass(frozen=True)
class WeightedEdgePlus(WeightedEdge):
    """Weighted Edge that also compares adjectives and adverbs, and takes words at their likely
    senses.

    Its name is `"weighted-edge-plus"`, it is the default, and its scores run from 0 to 1. On noun
    and verb concepts, and on the concepts of any other taxonomy, it is `WeightedEdge`. The two
    additions are semkin's, and no part of the paper.

    Args:
        alpha: As in `WeightedEdge`.
        transfer: As in `WeightedEdge`.

    Example:
        >>> words = semkin.wordnet().words
        >>> words.paired(["smart", "hot"], ["intelligent", "cold"]).round(2).tolist()
        [0.92, 0.0]
    """

    name = "weighted-edge-plus"
    citation = "Dong, Srimani and Wang, Weighted Edge; modifiers and likely senses are semkin's"
    _default_senses = "likely"
    _zero_is_unlinked = True
    _wordnet_needs = "two nouns, two verbs, or two words that are adjectives or adverbs"

    def _scorer(self, knowledge: KnowledgeBase) -> Scorer:
        return _with_modifiers(self, knowledge, 0.0)

    def _subsumer_depths(self, knowledge: KnowledgeBase) -> Scorer:
        # Two modifiers with no subsumer get -1, which loses to any depth.
        return _with_modifiers(SubsumerDepth(), knowledge, -1.0)

    def _for_ranking(self) -> tuple[Measure, Callable[[Array], Array]]:
        ranking, to_scores = super()._for_ranking()
        if ranking is self:  # A subclass has its own formula, and is ranked by that.
            return ranking, to_scores
        return _Distance(self.alpha), lambda x: np.where(x == _FAR_APART, 0.0, to_scores(x))

    def _explain(self, knowledge: KnowledgeBase, a: int, b: int, score: float) -> Explanation:
        if not (knowledge.is_wordnet and is_modifier(knowledge)[[a, b]].all()):
            return super()._explain(knowledge, a, b, score)
        hierarchy = modifier_hierarchy(knowledge)
        if hierarchy.ancestry.hops_from(a).keys() & hierarchy.ancestry.hops_from(b).keys():
            why = super()._explain(hierarchy, a, b, score)
            links = ["the edges are similar-to, see-also or pertainym links"] if a != b else []
            return dataclasses.replace(why, arithmetic=(*links, *why.arithmetic))
        why = self._plain_explanation(knowledge, a, b, score)
        lines = ("no similar-to, see-also or pertainym links bring these together", "score = 0")
        return dataclasses.replace(why, arithmetic=lines)
