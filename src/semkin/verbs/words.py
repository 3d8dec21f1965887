"""What the six verbs need to compare words. See `Comparison` for what each method is for.

A word is encoded as the group of its senses that the options leave (see `senses.py`). Most measures
score concepts, and two words then get the score of their best pair of senses. Under
`senses="likely"`, each pair's score is first multiplied by a *discount* for each rare sense. A few
measures score whole words, with no pair of senses behind the score.

Each *side* of a pair, `LEFT` or `RIGHT`, has a `SenseChooser`, since the two may differ in language
or context. With `strict`, an unknown word is an error. A *ranker* is the scorer by which to sort
candidates. It differs from the measure's own only where distinct scores would round to one number.

In `SenseGroups` and `Runs`, each word's `members` are the concepts of its senses, and their
`weights` say how common or probable each is. `flat()` lays them end to end, and `discounted()` does
so with the discounts as the weights. A scorer's `sign` is -1 for a distance, and else 1.
"""

import dataclasses
import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from semkin import measures
from semkin.engine.arrays import Array, owners, ranges, run_heads
from semkin.engine.forks import cached_property
from semkin.engine.kernels.discounts import discounted
from semkin.engine.scorers.combined import BestAmongDeepest, Combined
from semkin.engine.scorers.discounted import BestDiscounted
from semkin.engine.scorers.groups import Groups, Runs
from semkin.engine.scorers.scorer import Scorer
from semkin.errors import InputError, UnknownItemError, check_choice
from semkin.explanation import Explanation, number
from semkin.measures import Measure
from semkin.taxonomy.concept_names import find_by_id, item_text
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.taxonomy.lexicon.spelling import word_key
from semkin.verbs.comparison import LEFT, RIGHT, MeasuredComparison, Screen, as_list
from semkin.verbs.options import WORD_OPTIONS
from semkin.verbs.senses import SenseChooser, SenseGroups, is_sentence, read_context

# Up to this many pairs of senses, a plain loop is quicker than setting up arrays.
_FEW_SENSE_PAIRS = 100


def _sides(value: Any, option: str, noun: str) -> tuple[Any, Any]:
    """An option's value on the left and on the right. `noun` says in an error what a value is."""
    is_one = isinstance(value, str) or not isinstance(value, Iterable)
    values = [value] if is_one else as_list(value, option)
    if len(values) not in (1, 2):
        raise InputError(f"{option} takes one {noun} or one for each side, not {value!r:.200}")
    return values[0], values[-1]


class WordComparison(MeasuredComparison):
    """Compares words by one measure. The arguments are the keywords that the verbs take."""

    def __init__(
        self,
        knowledge: KnowledgeBase,
        measure: str | Measure = measures.DEFAULT,
        pos: str | Iterable[str] | None = None,
        senses: str | None = None,
        within: Any = None,
        lang: str | Sequence[str] | None = None,
        context: str | Sequence[str] | None = None,
    ) -> None:
        super().__init__(knowledge, measure)
        languages = _sides(lang, "lang", "language code")
        contexts = _sides(context, "context", "text")
        are_alike = languages[0] == languages[1] and contexts[0] == contexts[1]
        # Where both sides are alike, these lists have one entry for both.
        sides = [LEFT] if are_alike else [LEFT, RIGHT]
        read = [read_context(knowledge, languages[side], contexts[side]) for side in sides]
        if context is not None and senses in ("max", "deepest"):
            raise InputError(f'senses="{senses}" would ignore the context; use likely or first')
        self._rule = self._sense_rule(senses, has_context=any(read))
        # Both sides read these, and an iterator could be read only once.
        pos, within = (
            list(value) if isinstance(value, Iterator) else value for value in (pos, within)
        )
        choosers = [
            SenseChooser(knowledge, languages[side], pos, within, self._rule == "first", read[side])
            for side in sides
        ]
        self.choosers = choosers[0], choosers[-1]
        self._languages_differ = choosers[0].lexicon is not choosers[-1].lexicon
        self.sides_differ = self._languages_differ or read[0] is not read[-1]
        # Whether scores are discounted. That needs something that tells rare senses from common.
        self.likely = self._rule == "likely" and any(chooser.has_counts for chooser in choosers)
        self._senses_of = lru_cache(1 << 16)(self._find_senses)

    def _sense_rule(self, senses: str | None, has_context: bool) -> str:
        """Check the keyword `senses`, or choose its default."""
        can_discount = tuple(self.measure.range) == (0, 1)
        if senses is None and has_context:
            senses = "likely" if can_discount else "first"
        if senses is None:
            senses = self.measure._default_senses
        check_choice("senses", senses, WORD_OPTIONS["senses"].choices)
        if senses == "likely" and not can_discount:
            raise InputError(
                f'senses="likely" needs scores from 0 to 1, which {self.measure.name} lacks; '
                "use max or first"
            )
        return senses

    def scorer_for(self, measure: Measure) -> Scorer:
        # `declared` gives a scorer the measure's sign and its worst score.
        whole_words = measure._word_scorer(self.knowledge, self.likely)
        if whole_words is not None and self._rule == "deepest":
            raise InputError(f'{measure.name} has no subsumer, so senses cannot be "deepest"')
        if whole_words is not None:
            return self.declared(whole_words, measure)
        concepts = self.declared(measure._scorer(self.knowledge), measure)
        if self._rule == "deepest":
            return BestAmongDeepest(concepts, self.measure._subsumer_depths(self.knowledge))
        return BestDiscounted(concepts) if self.likely else Combined(concepts)

    @cached_property
    def ranker(self) -> tuple[Scorer, Callable[[Array], Array]]:
        # A discount multiplies the score itself, so with discounts the ranker is the scorer.
        return (self.scorer, lambda scores: scores) if self.likely else super().ranker

    def encode(
        self, items: list[Any], side: int, strict: bool, workers: int | None = 1
    ) -> SenseGroups:
        places, words = self.members(items, side, workers)
        if strict and places.min(initial=0) < 0:  # An unknown word has the place -1.
            raise self.unknown(items[int(places.argmin())], side)
        return words[places]

    def members(
        self, items: list[Any], side: int, workers: int | None
    ) -> tuple[Array, SenseGroups]:
        """Each item's place among the distinct words, or -1 if it is unknown, and those words.

        Besides `encode`, sets and texts use this for the words that are their members.
        """
        return self.choosers[side].number(items, workers)

    def unknown(self, item: Any, side: int) -> Exception:
        chooser = self.choosers[side]
        error = chooser.unknown(item)
        if isinstance(item, str) and find_by_id(chooser.knowledge, item) >= 0:
            return UnknownItemError(f"{error} (.concepts compares concepts)")
        if isinstance(item, str) and is_sentence(chooser.knowledge, item):
            return UnknownItemError(f"{error} (DocumentSpace compares texts)")
        return error

    def describe(self, item: Any, side: int) -> str:
        return str(item)

    def _find_senses(self, word: str, side: int) -> list[tuple[int, float]]:
        """The concept and the discount of each chosen sense of a word."""
        chooser = self.choosers[side]
        if chooser.context is None:
            senses = chooser.senses(word)
            # With no discounts, or with only one sense, every discount is 1.
            if not self.likely or len(senses) < 2:
                return [(concept, 1.0) for concept in chooser.lexicon.concepts[senses].tolist()]
        readings = chooser.of_word(word)
        return list(zip(readings.members.tolist(), readings.discounts.tolist(), strict=True))

    def one(self, a: Any, b: Any, strict: bool) -> float:
        """The score of one pair. With few senses, plain Python is quicker than arrays."""
        scorer: Any = self.scorer
        # The loop below does what just these two do. Their `inner` scorer is that of concepts.
        if type(scorer) not in (Combined, BestDiscounted) or not scorer.inner.is_quick_for_one:
            return super().one(a, b, strict)
        left = self._senses_of(item_text(a), LEFT)
        right = self._senses_of(item_text(b), RIGHT)
        if not 0 < len(left) * len(right) <= _FEW_SENSE_PAIRS:
            return super().one(a, b, strict)
        score_concepts = scorer.inner.one
        scores: list[float] = []
        for left_concept, left_discount in left:
            for right_concept, right_discount in right:
                score = score_concepts(left_concept, right_concept)
                if score != score:  # NaN
                    continue
                if self.likely:
                    score = discounted(score, left_discount * right_discount, scorer.worst)
                scores.append(score)
        best = max if scorer.sign > 0 else min
        return best(scores, default=math.nan)

    def everything(self) -> tuple[Sequence[str], Groups]:
        chooser = self.choosers[RIGHT]
        return chooser.lexicon.spellings, chooser.all_words()

    def screen(self, query: Any, encoded: SenseGroups) -> Screen | None:
        """The words that `nearest` leaves out for this query, such as offensive ones."""
        return self._screens(item_text(query), encoded) if self.knowledge.is_wordnet else None

    @cached_property
    def _screens(self) -> Callable[[str, SenseGroups], Screen]:
        """A function from a query, as typed and as encoded, to its `Screen`."""
        from semkin.verbs.screens import WordScreens

        words: Any = self._default_candidates.batch
        return WordScreens(self.choosers, words, self.ranker[0])

    def is_same(self, query: Any, label: Any) -> bool:
        if self._languages_differ:
            return False
        lexicon = self.choosers[LEFT].lexicon
        key = word_key(item_text(query))
        other = word_key(item_text(label))
        if key == other or key in lexicon.keys:
            return key == other
        # The lexicon holds `geese` only as `goose`, so a query that it does not list is the same as
        # any word through which it has senses.
        return lexicon.keys.find(other) in map(lexicon.word_of, lexicon.senses(key))

    @cached_property
    def _sense_ranker(self) -> Combined | None:
        """The ranker, if it takes the best pair of senses. None for a measure of whole words."""
        ranker = self.ranker[0]
        return ranker if isinstance(ranker, Combined) else None

    def _sense_sort_keys(self, ranker: Combined, left: Runs, right: Runs) -> list[Array]:
        """Sort keys for every pair of a left and a right sense, in which smaller is better.

        The first key counts most. The weights of `left` and `right` are their discounts.
        """
        sides = left.members.repeat(len(right.members)), np.tile(right.members, len(left.members))
        scores = ranker.inner.pairs(*sides)
        if self.likely:
            discounts = np.multiply.outer(left.weights, right.weights).ravel()
            scores = discounted(scores, discounts, ranker.worst)
        sort_keys = [-ranker.sign * scores]
        if isinstance(ranker, BestAmongDeepest):
            sort_keys.insert(0, -ranker.depths.pairs(*sides))
        return sort_keys

    def tie_breakers(self, query: SenseGroups, candidates: SenseGroups) -> list[Array]:
        """Judge each candidate by its best pair of senses with the query. A base form comes first,
        then a commoner sense of the query, then a commoner sense of the candidate.

        Returns sort keys with a value for each candidate, in which smaller is better.
        """
        left = query.flat()
        right = candidates.flat()
        # For each sense of `right`, whether the candidate has it only through its base form.
        inflected = candidates.inflected[ranges(candidates.firsts, candidates.sizes)]
        if self._sense_ranker is None:
            # No one pair of senses makes the score, so the commoner word wins: the one with more
            # weight in senses that it has without being taken to a base form.
            return [-dataclasses.replace(right, weights=right.weights * ~inflected).totals()]

        # These have a value for each pair of senses, with the query's sense changing slowest.
        sort_keys = self._sense_sort_keys(
            self._sense_ranker, query.discounted(), candidates.discounted()
        )
        rarity = [
            np.tile(inflected, len(left.members)),
            -np.repeat(left.weights, len(right.members)),
            -np.tile(right.weights, len(left.members)),
        ]
        if self.knowledge.is_wordnet:
            # Most senses have no tag count to tell them apart. The familiar ones tend to have more
            # children, so that is the last key.
            starts, _ = self.knowledge.graph.children
            child_counts = starts[right.members + 1].astype(np.int64) - starts[right.members]
            rarity.append(-np.tile(child_counts, len(left.members)))
        candidate = np.tile(owners(right.sizes), len(left.members))

        # Sort each candidate's pairs together, the best first, and take that first one.
        order = np.lexsort([candidate, *sort_keys, *rarity][::-1])
        best_pairs = order[run_heads(candidate[order])]
        return [values[best_pairs] for values in rarity]

    def explain(self, a: Any, b: Any, strict: bool) -> Explanation:
        words = self.encode([a], LEFT, strict), self.encode([b], RIGHT, strict)
        for side, word in enumerate((a, b)):
            if not self.choosers[side].lexicon.senses(item_text(word)):
                return self.unscored(a, b, str(self.unknown(word, side)))
            if not words[side].sizes[0]:
                return self.unscored(a, b, f"{str(word)!r} has no sense left under pos and within")
        if self._sense_ranker is None:
            explanation = self.measure._explain_words(self.knowledge, *words, self.likely)
            return dataclasses.replace(explanation, a=str(a), b=str(b))

        score = self.one(a, b, strict)
        left, right = (word.flat() for word in words)
        if math.isnan(score):
            graph = self.knowledge.graph
            parts_of_speech = [
                {graph.group_names[group] for group in graph.group[side.members]}
                for side in (left, right)
            ]
            reason = self.measure._why_incomparable(self.knowledge, *parts_of_speech)
            return self.unscored(a, b, reason)

        # Sort all the pairs of senses, best first. Ties go to the commoner pair and then to the
        # lower concept numbers, whichever word is on the left.
        ties = (
            -np.multiply.outer(left.weights, right.weights),
            np.minimum.outer(left.members, right.members),
            np.maximum.outer(left.members, right.members),
        )
        left_discounted, right_discounted = (word.discounted() for word in words)
        sort_keys = self._sense_sort_keys(self._sense_ranker, left_discounted, right_discounted)
        order = np.lexsort([*sort_keys, *(tie.ravel() for tie in ties)][::-1])
        firsts, seconds = np.divmod(order, len(right.members))
        senses = left.members[firsts], right.members[seconds]
        if self.likely:
            discounts = left_discounted.weights[firsts], right_discounted.weights[seconds]
            why = self._explain_discounts(self._sense_ranker.inner, senses, discounts, score)
        else:
            why = self.measure._explain(self.knowledge, int(senses[0][0]), int(senses[1][0]), score)
        return dataclasses.replace(why, a=str(a), b=str(b))

    def _explain_discounts(
        self,
        scorer: Scorer,
        senses: tuple[Array, Array],
        discounts: tuple[Array, Array],
        score: float,
    ) -> Explanation:
        """Explain the first of some pairs of senses, with its discounts.

        If another pair is closer before the discounts, name that one too.
        """
        undiscounted = scorer.pairs(*senses)

        def working(pair: int) -> str:
            """The arithmetic of one pair's discounts, such as `0.8 · 0.5 = 0.4`."""
            factors = [float(side[pair]) for side in discounts]
            kept = "".join(f" · {number(factor)}" for factor in factors if factor < 1)
            result = number(discounted(undiscounted[pair], factors[0] * factors[1], scorer.worst))
            if scorer.sign < 0:
                return f"1 − (1 − {number(undiscounted[pair])}){kept} = {result}"
            return f"{number(undiscounted[pair])}{kept} = {result}"

        why = self.measure._explain(
            self.knowledge, int(senses[0][0]), int(senses[1][0]), undiscounted[0]
        )
        lines = list(why.arithmetic)
        discount_a, discount_b = (float(side[0]) for side in discounts)
        if discount_a * discount_b < 1:
            lines = [re.sub("^score", "these senses", line) for line in lines]
            lines.append(f"score = {working(0)}, after the discount for rarity")
        if closest := int(np.nanargmax(scorer.sign * undiscounted)):  # Pair 0 is explained above.
            names = " ~ ".join(self.knowledge.name(side[closest]) for side in senses)
            lines.append(f"{names} is closer but rarer: {working(closest)}")
        return dataclasses.replace(
            why, score=score, arithmetic=tuple(lines), discount_a=discount_a, discount_b=discount_b
        )
