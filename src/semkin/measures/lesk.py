"""Scoring concepts by the phrases that their definitions share (Banerjee and Pedersen 2003).

A concept's *extended gloss* is its definition with those of its neighbours, such as its parents. It
is held as a vector of phrases, so that a score is a dot product. A shared word earns 1 point and a
longer shared phrase 2, so a run of n words earns n² with all the phrases within it.
"""

import math
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from semkin.engine.arrays import Array
from semkin.engine.kernels.shared_features import PRODUCT
from semkin.engine.scorers.overlaps import Overlap
from semkin.engine.scorers.scorer import Scorer
from semkin.errors import UnsupportedError
from semkin.explanation import Explanation, Match
from semkin.measures._glosses.extended import ExtendedGlosses
from semkin.measures.measure import Measure
from semkin.taxonomy.knowledge_base import KnowledgeBase

_MOST_PHRASES_SHOWN = 8


@dataclass(frozen=True)
class Lesk(Measure):
    """Extended gloss overlap: each run of n words that the definitions of two concepts or of
    their neighbours share adds n².

    Its name is `"lesk"`, and its scores run from 0 up. Source: Banerjee and Pedersen 2003.

    Example:
        >>> wn, measure = semkin.wordnet(), semkin.measures.Lesk()
        >>> round(wn.concepts.similarity("dog.n.01", "cat.n.01", measure=measure), 3)
        22.0
    """

    name = "lesk"
    range = (0.0, math.inf)
    citation = "Banerjee and Pedersen 2003"

    def _scorer(self, knowledge: KnowledgeBase) -> Scorer:
        if not knowledge.definitions:
            raise UnsupportedError(
                f"lesk compares definitions, and {knowledge.title} has none; blend needs only links"
            )
        return Overlap(ExtendedGlosses(knowledge), PRODUCT, _whole)

    def _why_incomparable(
        self, knowledge: KnowledgeBase, groups_a: set[str], groups_b: set[str]
    ) -> str:
        return "lesk compares definitions, and one side has none with a content word; try blend"

    def _explain(self, knowledge: KnowledgeBase, a: int, b: int, score: float) -> Explanation:
        plain = self._plain_explanation(knowledge, a, b, score)
        shown = _MOST_PHRASES_SHOWN
        if math.isnan(score):
            return plain
        shared = ExtendedGlosses(knowledge).shared_phrases(a, b)
        ranked = _points_by_longest(shared).most_common()
        terms = [str(earned) for _, earned in ranked[:shown]]
        if rest := ranked[shown:]:
            terms.append(f"{sum(earned for _, earned in rest)} from {len(rest)} more")
        ends = str(plain.concept_a), str(plain.concept_b)
        return replace(
            plain,
            matches=tuple(
                Match(*ends, earned, f"both extended glosses say {text!r}")
                for text, earned in ranked[:shown]
            ),
            arithmetic=(f"score = {' + '.join(terms) or 'no shared word'} = {score:.0f}",),
        )


def _points_by_longest(shared: dict[tuple[str, ...], int]) -> Counter[str]:
    """Credit each shared phrase's points to the longest shared phrase that holds it."""
    points: Counter[str] = Counter()
    # From the longest down, a phrase passes its holder on to the two that are one word shorter.
    holders: dict[tuple[str, ...], str] = {}
    for phrase in sorted(shared, key=lambda p: (-len(p), p)):
        longest = holders.get(phrase, " ".join(phrase))
        for part in (phrase[1:], phrase[:-1]):
            holders.setdefault(part, longest)
        points[longest] += shared[phrase]
    return points


def _whole(sums: Array, totals: Array) -> Array:
    """Turn the dot products `sums`, which are NaN where nothing is shared, into whole scores.

    `totals` is 0, or NaN if either concept has an empty extended gloss, and so no score.
    """
    scores: Array = np.rint(np.fmax(sums, 0)) + totals
    return scores
