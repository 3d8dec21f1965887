"""What a scoring command works with: the taxonomy, the kind of item and the measures of its flags.

`ChosenVerbs` also turns what the user wrote into items: `car,bus` is a set of two *members* under
--sets. An *annotated item*, such as a disease, is written as its id or its label, and stands for
the set of its concepts. `annotations` knows it by either, and `annotations.names` has only the ids.
"""

import argparse
import re
from collections.abc import Sequence
from typing import Any

from semkin.api.unknown_items import UnknownItems
from semkin.cli.flags import flag_of, given
from semkin.cli.scoring_flags import chosen_measures, verb_options
from semkin.cli.taxonomy_flags import chosen_taxonomy
from semkin.errors import InputError, UnknownItemError
from semkin.taxonomy.concept_names import ambiguous_member, find_by_id
from semkin.verbs.base import naming_of
from semkin.verbs.comparison import LEFT, RIGHT
from semkin.verbs.options import ON_UNKNOWN, SET_OPTIONS, WORD_OPTIONS
from semkin.verbs.senses import is_sentence
from semkin.verbs.written_sets import written_concepts, written_words

_MEMBERS_LOOKED_AT = 10


class ChosenVerbs:
    """The verbs, measures and options that the flags of `add_scoring_options` select."""

    def __init__(self, args: argparse.Namespace) -> None:
        self.measures = chosen_measures(args)
        self.of_concepts = args.concepts
        self.of_sets = args.sets
        if not args.sets and (misplaced := list(given(args, SET_OPTIONS))):
            raise InputError(f"{flag_of(misplaced[0])} is for sets; add --sets")
        if args.concepts and (misplaced := list(given(args, WORD_OPTIONS))):
            raise InputError(f"{flag_of(misplaced[0])} is for words, and not for --concepts")
        self.taxonomy = chosen_taxonomy(args)
        members = self.taxonomy.concepts if args.concepts else self.taxonomy.words
        self.verbs = members.sets if args.sets else members
        self.naming = naming_of(self.verbs)
        self.member_kind = "concept" if args.concepts else "word"
        self._annotated = self.taxonomy.annotations if args.concepts and args.sets else {}
        self._lang = args.lang
        self._knowledge = self.taxonomy._knowledge
        self._options = verb_options(args) | {"on_unknown": args.on_unknown or ON_UNKNOWN.default}
        self.unknown = UnknownItems(
            self.taxonomy, concepts=args.concepts, sets=args.sets, lang=args.lang
        )

    def options(self, measure: int = 0, **changes: Any) -> dict[str, Any]:
        """A verb's keywords, with `changes`. `measure` is a position in `self.measures`."""
        return self._options | {"measure": self.measures[measure]} | changes

    def item(self, text: str) -> Any:
        """The list of members that a text spells under --sets, or else the text itself.

        An annotated item's id or label stays a text, which the verbs look up.
        """
        if not self.of_sets or text in self._annotated:
            return text
        if self.of_concepts:
            return written_concepts(text, self._knowledge)
        return written_words(text, self.is_known)

    def is_member(self, text: str) -> bool:
        """Whether a text is a known word or concept, or else an annotated item."""
        return self.is_known(text) or text in self._annotated

    def items(self, texts: Sequence[str]) -> Sequence[Any]:
        if not self.of_sets:
            return texts
        items = {text: self.item(text) for text in set(texts)}
        return list(map(items.__getitem__, texts))

    def typed(self, text: str, side: int) -> Any:
        """As `item`, for an argument typed on the command line, as the `LEFT` or `RIGHT` item.

        A set of concepts may also be the path of a phenopacket, a patient's findings in JSON. An
        unknown member is an error, unless --on-unknown says otherwise.
        """
        text = text.strip()
        if self.of_concepts and self.of_sets and text.lower().endswith(".json"):
            from semkin.formats.annotations.phenopackets import read_phenopacket

            item = text if text in self._annotated else read_phenopacket(text)
        else:
            item = self.item(text)
        is_label = text in self._annotated and text not in self.taxonomy.annotations.names
        # A text that is both an annotated item's label and a concept could mean either.
        if is_label and self.is_known(text):
            raise ambiguous_member(self._knowledge, text)
        if self._options["on_unknown"] == "raise":
            for member in self.members(item):
                if not self.unknown.known([member], side)[0]:
                    raise UnknownItemError(self.why_unknown(member, side))
        return item

    def members(self, item: Any) -> list[str]:
        """The words or concepts of an `item` that must be known. An annotated item has none."""
        if isinstance(item, list):
            return item
        return [] if self.of_sets else [item]

    def is_known(self, text: str) -> bool:
        """Whether a text is a known concept or, without --concepts, a word on either side."""
        if self.of_concepts:
            return text in self.taxonomy.concepts
        if self._lang is None:
            return text in self.taxonomy.words
        return any(self.unknown.known([text], side)[0] for side in (LEFT, RIGHT))

    def is_item(self, cell: str) -> bool:
        """Whether a table's cell looks like something to score: most of its members are known."""
        # WordNet knows numbers and letters, but columns of them are ids, ratings and codes. So they
        # do not count as its words here.
        is_code = (len(cell) < 2 and cell.isascii()) or not any(map(str.isalpha, cell))
        if is_code and not self.of_concepts and self._knowledge.is_wordnet:
            return False
        members = self.members(self.item(cell))[:_MEMBERS_LOOKED_AT]
        return cell in self._annotated or 2 * sum(map(self.is_member, members)) > len(members)

    def is_id(self, cell: str) -> bool:
        """As `is_item`, but concepts and annotated items count only if written as ids.

        This tells a column of ids from the column of their labels beside it.
        """
        if not self.of_concepts:
            return self.is_item(cell)
        item = self.item(cell)
        if self.of_sets and isinstance(item, str):
            return item in self.taxonomy.annotations.names
        members = self.members(item)[:_MEMBERS_LOOKED_AT]
        return 2 * sum(find_by_id(self._knowledge, text) >= 0 for text in members) > len(members)

    def why_unknown(self, member: str, side: int) -> str:
        """The library's message, with close spellings, and the flag that would help."""
        return f"{self.unknown.error(member, side)}{self.missing_flag(member)}"

    def missing_flag(self, member: str) -> str:
        """For an unknown text that would be known under another flag, a hint that names it."""
        parts = [part.strip() for part in re.split("[,;]", member)]
        if member in self.taxonomy.annotations and not (self.of_concepts and self.of_sets):
            return " (an annotated item needs --concepts --sets)"
        if not self.of_concepts and parts[0] in self.taxonomy.concepts and len(parts) == 1:
            return " (a concept needs --concepts)"
        if len(parts) > 1 and not self.of_sets and all(map(self.is_known, parts)):
            return " (a set needs --sets)"
        if is_sentence(self._knowledge, member):
            return " (semkin docs compare takes texts)"
        return ""
