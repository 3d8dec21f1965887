"""Counts the words or concepts in a user's input that a taxonomy lacks, and suggests spellings.

The verbs only give such items NaN. The command, the server and `evaluate` use this to report them.
A *member* is one word or concept: a part of a set, or else the whole item.
"""

import itertools
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from semkin.api.taxonomy import Taxonomy
from semkin.engine.arrays import Array, owners
from semkin.errors import UnknownItemError
from semkin.taxonomy.concept_names import unknown_annotated_item, unknown_concept, unknown_member
from semkin.taxonomy.lexicon.spelling import word_key
from semkin.taxonomy.other_names import concepts_by_word
from semkin.verbs.comparison import LEFT, RIGHT
from semkin.verbs.senses import SenseChooser
from semkin.verbs.written_sets import written_concepts


class UnknownItems:
    """A tally of the unknown words or concepts among items that come a batch at a time.

    With `sets`, an item is a list of members or the name of an annotated item. `lang` is one
    language or one for each side, as in the verbs. An empty text is missing, and not unknown.
    """

    def __init__(
        self,
        taxonomy: Taxonomy,
        *,
        concepts: bool = False,
        sets: bool = False,
        lang: str | Sequence[str] | None = None,
    ) -> None:
        self.counts: Counter[str] = Counter()
        """How often each unknown item or member was met, in the order of first meeting."""
        self._taxonomy = taxonomy
        self._of_concepts = concepts
        self._of_sets = sets
        codes = [lang] if lang is None or isinstance(lang, str) else list(lang)
        self._languages = codes[0], codes[-1]

    def add(self, items: Sequence[Any], *sides: int, counted: bool = True) -> Array:
        """Tally the unknown ones among some items. Return a mask of the items with nothing known.

        `sides` are `LEFT`, `RIGHT` or both, and say in which languages to look. `counted=False` is
        for items that have been added before, on the other side.
        """
        if not self._of_sets:
            return np.asarray(self._add_members(items, sides, counted).any(axis=0))
        items = list(map(self._spelt_out, items))
        sets = [item if isinstance(item, list) else [] for item in items]
        unknown = self._add_members(list(itertools.chain.from_iterable(sets)), sides, counted)
        sizes = np.fromiter(map(len, sets), np.int64, len(sets))
        unknown_counts = [np.bincount(owners(sizes), on_side, len(sets)) for on_side in unknown]
        is_all_unknown: Array = (np.max(unknown_counts, axis=0) == sizes) & (sizes > 0)
        return is_all_unknown

    def _spelt_out(self, item: Any) -> Any:
        """A set that is written as one text becomes the list of its members."""
        if isinstance(item, str) and self._of_concepts and item not in self._taxonomy.annotations:
            return written_concepts(item, self._taxonomy._knowledge)
        return item

    def _add_members(self, members: Sequence[str], sides: Sequence[int], counted: bool) -> Array:
        """Tally the unknown members. Return a mask of them, with a row for each of the `sides`."""
        unknown = ~np.array([self.known(members, side) for side in sides or [LEFT]])
        texts = []
        for place in np.flatnonzero(unknown.any(axis=0)).tolist():
            if members[place]:
                texts.append(members[place])
            else:
                unknown[:, place] = False
        self.counts.update(texts if counted else dict.fromkeys(texts, 0))
        return unknown

    def known(self, members: Sequence[str], side: int) -> Array:
        """Whether each word or concept is in the taxonomy. Nothing is tallied."""
        if self._of_concepts:
            known = self._taxonomy.concepts.known(members)
            if self._of_sets:  # A member may be an annotated item too.
                for place in np.flatnonzero(~known).tolist():
                    known[place] = members[place] in self._taxonomy.annotations
            return known
        return self._taxonomy.words.known(members, lang=self._languages[side])

    def table(self, pos: Any = None, within: Any = None) -> dict[str, list[Any]]:
        """Every unknown item, the commonest first, with its count and any best suggestion.

        Items that differ only in case or spacing share a row.
        `pos` and `within` narrow the suggestions.
        """
        counts = Counter[str]()
        spelling_of = dict[str, str]()
        for item, count in self.counts.most_common():
            counts[spelling_of.setdefault(word_key(item), item)] += count
        items = [item for item, _ in counts.most_common()]
        return {
            "unknown": items,
            "count": [counts[item] for item in items],
            "suggestion": [self._suggestion(item, pos, within) for item in items],
        }

    def _suggestion(self, member: str, pos: Any, within: Any) -> str:
        if self._of_concepts:  # An id that is one digit off is quite another concept.
            return ""
        unknown_side = RIGHT if self.known([member], LEFT)[0] else LEFT
        lang = self._languages[unknown_side]
        return "".join(self._taxonomy.words.suggest(member, 1, pos=pos, within=within, lang=lang))

    def error(self, member: str, side: int) -> UnknownItemError:
        """The error that says why a member is unknown, with the spellings that are close to it."""
        knowledge = self._taxonomy._knowledge
        if not self._of_concepts:
            language = self._languages[side]
            chooser = SenseChooser(knowledge, language, pos=None, within=None, first_only=False)
            return chooser.unknown(member)
        # In a set, the user may have meant a concept or an annotated item. A prefix such as `HP:`
        # that the taxonomy's first concept has too, or a match with its words, suggests a concept.
        prefix, colon, _ = member.partition(":")
        resembles_concept = colon and knowledge.name(0).startswith(prefix + colon)
        if not (self._of_sets and knowledge.annotations) or resembles_concept:
            return unknown_concept(knowledge, member)
        if knowledge.labels and concepts_by_word(knowledge, member):
            return unknown_member(knowledge, member)
        return unknown_annotated_item(knowledge, member)
