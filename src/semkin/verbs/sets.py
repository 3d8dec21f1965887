"""What the six verbs need to compare sets of concepts or of words. See `Comparison` for the
methods.

This module reads each set's members, however the set is given, and has the members' own comparison
number and score them. The rule `combine` makes one score of the members' scores, unless the measure
has a rule for sets of its own.

Sets are encoded as `Groups` of *places*. A member's place is its concept's number or, for a word,
its position in a *pool* of the distinct words. An *annotated item*, such as a disease, stands for
the set of its concepts. `side` says whether an item is on the `LEFT` or the `RIGHT` of a pair, and
`strict` makes an unknown one an error. A candidate's *label* is what `nearest` shows for it: the
set as it was given, or its name.
"""

import dataclasses
import math
import warnings
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import Any

import numpy as np

from semkin.engine.arrays import Array, adjacency, owners
from semkin.engine.forks import cached_property
from semkin.engine.scorers.combined import Combined
from semkin.engine.scorers.groups import Groups
from semkin.engine.scorers.scorer import Scorer
from semkin.engine.scorers.share_of_ideal import ShareOfIdeal
from semkin.errors import InputError, SemkinWarning, UnsupportedError, check_choice, quoted
from semkin.explanation import Explanation
from semkin.taxonomy.concept_names import is_gap, item_text, unknown_annotated_item, unknown_member
from semkin.taxonomy.gene_ontology import aspect_roots
from semkin.verbs.comparison import LEFT, RIGHT, Candidates, Comparison, Shortlisted, as_list
from semkin.verbs.concepts import ConceptComparison
from semkin.verbs.options import SET_OPTIONS
from semkin.verbs.set_explanations import best_matches, set_title, share_arithmetic
from semkin.verbs.words import WordComparison
from semkin.verbs.written_sets import written_concepts, written_words

_COMBINE = SET_OPTIONS["combine"]


class UnknownMembersWarning(SemkinWarning):
    """Sets were scored without their unknown members."""


def _is_listed(item: object) -> bool:
    """Whether a set is given as a collection, and not as a text."""
    return isinstance(item, Iterable) and not isinstance(item, str)


class SetComparison(Comparison):
    """A set is a collection of members, a text that lists them, or an annotated item's name."""

    warns_of_ties = True

    def __init__(self, members: ConceptComparison | WordComparison, combine: str) -> None:
        check_choice("combine", combine, _COMBINE.choices)
        if members.measure._has_set_rule and combine != _COMBINE.default:
            raise InputError(f"{members.measure.name} compares whole sets, and takes no combine")
        self.members = members
        # `bma`, the best-match average, is another name for that rule.
        self.combine = "best-match-pooled" if combine == "bma" else combine
        self.measure = members.measure
        self.knowledge = members.knowledge
        self.sides_differ = members.sides_differ
        """Whether a word may be read differently on the two sides, as in two languages."""
        self._of_concepts = isinstance(members, ConceptComparison)
        self._has_names = self._of_concepts and bool(self.knowledge.annotations)
        """Whether a set may be given by the name of an annotated item."""
        self._placeholders = aspect_roots(self.knowledge) if self._of_concepts else []
        """Concepts that only say that nothing is known, and so are in no set."""

    @cached_property
    def scorer(self) -> Scorer:
        members = self.members
        if not self.measure._has_set_rule:
            return Combined(members.scorer, self.combine)
        scorer = self.measure._set_scorer(self.knowledge, members.scorer, members.likely)
        return members.declared(scorer, self.measure)  # It gets the measure's sign and worst score.

    @cached_property
    def ranker(self) -> tuple[Scorer, Callable[[Array], Array]]:
        """The scorer that `nearest` ranks by, and a function from its values to scores.

        Where distinct scores would round to one number, the members have *ranking values* that keep
        them apart. `max` can rank by those, since they pick the same best pair. A mean cannot.
        """
        if self.combine != "max":
            return super().ranker
        ranker, to_scores = self.members.ranker
        return Combined(ranker), to_scores

    @property
    def is_symmetric(self) -> bool:
        # `ShareOfIdeal` divides by what the first set would score with itself.
        is_directed = self.combine == "directed" or isinstance(self.scorer, ShareOfIdeal)
        return self.members.is_symmetric and not is_directed

    def tie_breakers(self, query: Groups, candidates: Groups) -> list[Array]:
        """Where two means round to one score, compare the means of the members' ranking values."""
        ranker = self.members.ranker[0]
        if self.combine == "max" or ranker is self.members.scorer:
            return []
        # Repeat the query for each candidate, and flip the values so that the best is the smallest.
        queries = query[np.zeros(len(candidates), np.int64)]
        return [-ranker.sign * Combined(ranker, self.combine).pairs(queries, candidates)]

    def _members_of(self, item: Any, side: int, strict: bool) -> list[Any]:
        """A set's members as a list, however the set is given."""
        if isinstance(item, list):
            return item
        if not strict and is_gap(item):
            return []
        text = item_text(item)
        if self._has_names and text in self.knowledge.annotations:
            return self.knowledge.annotations[text]
        # A collection has no text. A number has one, but is a set only as an annotated item's name.
        if not text or not (isinstance(item, str) or self._has_names):
            return as_list(item, "a set")
        if not self._of_concepts:
            return written_words(text, lambda word: self._places([word], side)[0] >= 0)
        members = written_concepts(text, self.knowledge)
        # A text that is neither a list nor a concept is taken for an unknown annotated item.
        if self._has_names and members == [text] and self._places(members, side)[0] < 0:
            if strict:
                raise unknown_annotated_item(self.knowledge, item)
            return []
        return members

    def _places(self, members: list[Any], side: int) -> list[int]:
        """A number for each member, which is the same for equal ones, and -1 for unknown ones."""
        places: list[int] = self.members.members(members, side, 1)[0].tolist()
        return places

    def _pooled(self, members: list[Any]) -> list[Any]:
        """The members, with each annotated item's name replaced by that item's concepts.

        This has nothing to do with the pool of words.
        """
        if not self._has_names:
            return members
        pooled = []
        for member, place in zip(members, self._places(members, LEFT), strict=True):
            if place >= 0:
                pooled.append(member)
            else:
                pooled += self.knowledge.annotations.get(item_text(member), [member])
        return pooled

    def encode(self, items: list[Any], side: int, strict: bool, workers: int | None = 1) -> Groups:
        """The sets as `Groups`. Unless `strict`, unknown members are left out with a warning."""
        # If all are names of annotated items, their sets are encoded already.
        if self._has_names and items and all(isinstance(item, str) for item in items):
            named = self.knowledge.annotations.names.find_all(items, workers)
            if named.min() >= 0:
                return self._annotated[named]
        sets = [self._members_of(item, side, strict) for item in items]
        if not self._of_concepts and strict and max(map(len, sets), default=0) == 1:
            # Lone words where sets belong are likelier a mistake than sets of one.
            for item in items:
                as_list(item, "a set")  # This raises an error for a string.
        members = list(chain.from_iterable(sets))
        places, pool = self.members.members(members, side, workers)
        # A member that is no concept may be the name of an annotated item.
        if self._has_names and places.min(initial=0) < 0:
            sets = list(map(self._pooled, sets))
            members = list(chain.from_iterable(sets))
            places, pool = self.members.members(members, side, workers)
        if places.min(initial=0) < 0:
            unknown = [members[position] for position in np.flatnonzero(places < 0).tolist()]
            self._report_unknown(unknown, side, strict)
        sizes = np.fromiter(map(len, sets), np.int64, len(sets))
        return self._grouped(sizes, places, pool)

    def _report_unknown(self, unknown: list[Any], side: int, strict: bool) -> None:
        if strict and self._has_names:
            raise unknown_member(self.knowledge, unknown[0])
        if strict:
            raise self.members.unknown(unknown[0], side)
        names = quoted(dict.fromkeys(map(str, unknown)))
        warnings.warn(f"left unknown members out: {names}", UnknownMembersWarning, stacklevel=5)

    def _grouped(self, sizes: Array, places: Array, pool: Any = None) -> Groups:
        """Sets whose members lie end to end, without repeats, unknown members or placeholders."""
        is_kept = places >= 0
        for placeholder in self._placeholders:
            is_kept &= places != placeholder
        starts, places = adjacency(owners(sizes)[is_kept], places[is_kept], len(sizes))
        return Groups.of(np.diff(starts), places, pool=pool)

    @cached_property
    def _annotated(self) -> Groups:
        """The set of each annotated item."""
        annotations = self.knowledge.annotations
        sizes = np.diff(annotations.starts)
        if self._placeholders:
            return self._grouped(sizes, annotations.concepts)
        return Groups.of(sizes, annotations.concepts)

    def everything(self) -> tuple[Sequence[str], Groups]:
        """The names and the sets that `nearest` searches by default: all the annotated items."""
        if not self._has_names:
            raise UnsupportedError(
                f"{self.knowledge.title} has no annotated sets to search; give among, "
                "or load annotations"
            )
        return self.knowledge.annotations.names, self._annotated

    def candidates(self, among: Any, strict: bool, workers: int | None) -> Candidates | Shortlisted:
        """What `nearest` chooses from. Given all the annotations, it reuses the default ones."""
        is_default = self._has_names and among is self.knowledge.annotations
        return super().candidates(None if is_default else among, strict, workers)

    def is_same(self, query: Any, label: Any) -> bool:
        """A set is the query if it has the query's name, or if both list the same members."""
        # A query that lists its members in a text is read as a list, to compare with another list.
        if _is_listed(label) and isinstance(query, str) and query not in self.knowledge.annotations:
            query = self._members_of(query, LEFT, strict=False)
        if not (_is_listed(query) and _is_listed(label)):
            query_name = item_text(query)
            label_name = item_text(label)
            # They are the same text, or two names of one annotated item. `find` gives -1 for none.
            find = self.knowledge.annotations.find
            return query_name == label_name != "" or find(query_name) == find(label_name) >= 0
        query_members = self._pooled(as_list(query, "a set"))
        label_members = self._pooled(as_list(label, "a set"))
        places = self._places(query_members + label_members, LEFT)
        count = len(query_members)
        return not self.sides_differ and set(places[:count]) == set(places[count:])

    def explain(self, a: Any, b: Any, strict: bool) -> Explanation:
        a, b = (as_list(item, "a set") if _is_listed(item) else item for item in (a, b))
        score = self.one(a, b, strict)
        left = self._distinct_members(a, LEFT)
        right = self._distinct_members(b, RIGHT)
        measure = self.measure
        method = str(measure) if measure._has_set_rule else f"{measure}, {self.combine}"
        plain = Explanation(set_title(a), set_title(b), method, score)
        if not (left and right):
            reason = self._why_empty(b, RIGHT) if left else self._why_empty(a, LEFT)
            return dataclasses.replace(plain, reason=reason)
        if math.isnan(score):
            of_members = self.members.explain(left[0], right[0], False)
            return dataclasses.replace(plain, reason=of_members.reason)

        first = self.encode([left], LEFT, False)
        second = self.encode([right], RIGHT, False)
        if measure._has_set_rule and not isinstance(self.scorer, ShareOfIdeal):
            why = measure._explain_sets(self.knowledge, first, second, self.members.likely)
            return dataclasses.replace(why, a=plain.a, b=plain.b, all_senses=not self._of_concepts)

        matches, arithmetic = best_matches(self.members, self.combine, left, right, score)
        if isinstance(self.scorer, ShareOfIdeal):
            arithmetic = share_arithmetic(self.scorer, first, second, score)
        return dataclasses.replace(plain, matches=matches, arithmetic=arithmetic)

    def _distinct_members(self, item: Any, side: int) -> list[Any]:
        """The members that count in a set, without repeats."""
        members = self._pooled(self._members_of(item, side, strict=False))
        member_at = dict(zip(self._places(members, side), members, strict=True))
        left_out = (-1, *self._placeholders)
        return [member for place, member in member_at.items() if place not in left_out]

    def _why_empty(self, item: Any, side: int) -> str:
        """Why no member counts in a set."""
        members = self._pooled(self._members_of(item, side, strict=False))
        if max(self._places(members, side), default=-1) < 0:
            return "a set has no known member"
        return "a set has only a root of the Gene Ontology, which says that nothing is known"
