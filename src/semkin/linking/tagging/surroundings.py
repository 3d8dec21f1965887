"""Checking that the neighbours of some words let them be read as a taxonomy's name.

`small nose with a broad tip` has the words of `Small tip`, and does not mean it. There is no
parser: each rule looks a few tokens to either side, at their flags and their roles. The further the
words are from the name's own wording, the more rules they must pass. Among those `differences`,
`ORDER` is another word order and `GAP` is other words in between.

A *role* is a rough part of speech. In rising order, they are `PUNCTUATION`, `LINK` (`of`, `the`,
`is`), `NOUN`, `MODIFIER`, `FILLER` (`very`, `with`) and `CONJUNCTION`. So `role >= NOUN` is any
token but punctuation and links. A *family* is one key for related words: `renal` and `kidney`.

Throughout, `places` are the tokens that matched the name's words, and `first` and `last` are the
outermost. One more word may come from a heading: `EYES: small` has the name `Small eyes`.

Every text ends in a token of punctuation with an empty norm. The rules stop at it, so they need no
check of bounds: even the place -1, before the first token, finds such a token.
"""

from itertools import pairwise

from semkin.linking.tagging.name_table import NameTable
from semkin.linking.tagging.wording import GAP, ORDER
from semkin.linking.tagging.words import (
    CONJUNCTION,
    FILLER,
    LINK,
    MODIFIER,
    NOUN,
    PUNCTUATION,
    Word,
)
from semkin.text import flags
from semkin.text.tokens import Tokens

_IN_A_COMPOUND = flags.AFTER_HYPHEN | flags.SAME_WORD
_NO_NOUN = flags.STOP_WORD | flags.NEGATION | flags.NUMBER | flags.FINITE_VERB
_AFTER_A_PHRASE = flags.STOP_WORD | flags.STARTS_LINE | flags.FINITE_VERB
_COPULAS = frozenset(["is", "are", "was", "were"])
_REACH = 8
"""How many tokens a rule looks through."""


class Surroundings:
    """The word and the flags of each token of a text, and the rules that look at them."""

    def __init__(self, tokens: Tokens, table: NameTable) -> None:
        self.words: list[Word] = tokens.vocabulary.column(table.words).take(tokens.types).tolist()
        self.token_flags = tokens.flags.data
        self.is_wrapped = len(tokens.having(flags.STARTS_LINE)) > 0
        """Whether any sentence goes on in a new line."""

    def allow(self, places: list[int], differences: list[str], heading_word: Word | None) -> bool:
        """Whether the words at `places` may stand for a name, given how they differ from it."""
        words = self.words
        first = places[0]
        last = places[-1]
        if first == last and not heading_word:
            return True
        if first < last and self.splits_compound(places):
            return False
        if not differences:
            # A word after a comma may open the next phrase: `retardation, profound speech delay`
            # does not have the name `Retardation, profound`.
            return words[last - 1].norm != "," or self._ends_phrase(last)
        # The lines of a list are not to be shuffled together.
        if (ORDER in differences or GAP in differences) and self.line_starts(first, last):
            return False
        if any(words[place].norm == "no" for place in places):
            # `No speech` stands for `Absent speech` only in just that form.
            is_plain = words[first].norm == "no" and first < last and GAP not in differences
            return is_plain and self._ends_list(last)
        # The last word must not modify a further one: a `small sacral dimple` is no small sacrum.
        is_scattered = ORDER in differences and GAP in differences
        may_modify_next_word = words[last].role == MODIFIER or is_scattered
        if may_modify_next_word and not self._ends_phrase(last):
            return False
        if heading_word and not self._is_about_heading(places, heading_word):
            return False
        return all(self._allows_gap(places, *pair) for pair in pairwise(places))

    def splits_compound(self, places: list[int]) -> bool:
        """Whether these tokens take only part of a compound.

        `neck deformity` does so in `swan-neck deformity`.
        """
        first = places[0]
        last = places[-1]
        if self._is_seam(first):
            return True
        # `Seizure-free` and `fever-induced` still speak of seizures and fever.
        following = self.words[last + 1].norm
        if self._is_seam(last + 1) and following != "free" and not following.endswith("ed"):
            return True
        if last - first < len(places):  # Nothing is skipped.
            return False
        # Does a word that is skipped form a compound with one that is taken?
        skipped = (at for at in range(first, last) if at not in places)
        return any(
            (self._is_seam(at) and at - 1 in places) or (self._is_seam(at + 1) and at + 1 in places)
            for at in skipped
            if self.words[at].role >= NOUN
        )

    def line_starts(self, first: int, last: int) -> list[int]:
        """The tokens after `first`, up to `last`, at which the text goes on in a new line."""
        return [at for at in range(first + 1, last + 1) if self.token_flags[at] & flags.STARTS_LINE]

    def opens_line(self, place: int) -> bool:
        """Whether a token is the first of its line, its text or an item of a list."""
        # The token that ends a text has an empty norm.
        is_after_break = self.token_flags[place - 1] & flags.BREAK or not self.words[place - 1].norm
        return bool(is_after_break or self.token_flags[place] & flags.STARTS_LINE)

    def _is_seam(self, place: int) -> bool:
        """Whether a token is in one compound with the token before it."""
        if not self.token_flags[place] & _IN_A_COMPOUND:
            return False
        return not (self.token_flags[place - 1] | self.token_flags[place]) & flags.NEGATION  # isn't

    def _is_noun(self, place: int) -> bool:
        return self.words[place].role == NOUN and not self.token_flags[place] & _NO_NOUN

    def _allows_gap(self, places: list[int], before: int, after: int) -> bool:
        """Whether the tokens between `before` and `after`, two of `places`, may be skipped."""
        words = self.words
        between = words[before + 1 : after]
        roles = [word.role for word in between if word.role != LINK]
        if not any(role >= NOUN for role in roles):
            return True
        if CONJUNCTION not in roles and PUNCTUATION not in roles:
            # Within one phrase, no noun may be skipped. Nor may `with`, if the first word is a
            # modifier: `small nose with a broad tip` has no small tip.
            has_with = any(word.norm == "with" for word in between)
            if NOUN in roles or (has_with and words[places[0]].role == MODIFIER):
                return False
            # Nor may a modifier before a link, which is a verb: `malformations restricted to the
            # limbs`.
            return not any(
                word.role == MODIFIER and following.role == LINK
                for word, following in pairwise(between)
            )
        if roles[-1] == CONJUNCTION:
            # The gap is an earlier item of a list. `hypoplasia of the nails and teeth` has
            # hypoplasia of the teeth, but `short stature and neck pain` has no short neck.
            return len(roles) > 1 and self._ends_phrase(places[-1])
        # The gap must be the rest of a list of modifiers, whose last may be a noun. `palmar and
        # plantar pits` has palmar pits, but `the neck is short, broad thumbs` has no broad neck.
        has_link = len(roles) < len(between)
        if has_link or (NOUN in roles and roles[-2:] != [CONJUNCTION, NOUN]):
            return False
        return words[before].role == MODIFIER and not self._is_predicate(places[0])

    def _is_predicate(self, place: int) -> bool:
        """Whether a modifier is said of a noun before it: `fontanelle open, soft and flat`."""
        for start in range(place, place - _REACH, -1):
            before = self.words[start - 1]
            if self.opens_line(start):
                break
            if before.norm in _COPULAS:
                return True
            # Go back over a list of modifiers, with its commas and conjunctions, to its noun.
            parts_items = before.role == CONJUNCTION or before.norm == ","
            if parts_items and self.words[start - 2].role not in (MODIFIER, PUNCTUATION):
                break
            if not parts_items and before.role not in (MODIFIER, FILLER):
                return self._is_noun(start - 1)
        return False

    def _ends_phrase(self, last: int) -> bool:
        """Whether a noun phrase ends at `last`, in that no noun or adjective of it follows."""
        following = self.words[last + 1]
        if following.role not in (NOUN, MODIFIER) or following.norm.endswith("ly"):
            return True
        return bool(self.token_flags[last + 1] & _AFTER_A_PHRASE)

    def _is_about_heading(self, places: list[int], heading_word: Word) -> bool:
        """Whether some words describe what their heading names.

        `EYES: small` speaks of the eyes. `EYES: small cyst` and `EYES: pupils are small` do not.
        """
        words = self.words
        first = places[0]
        last = places[-1]
        following = words[last + 1]
        # Each example below shows words that are about something other than the heading.
        if following.role == LINK and following.norm not in _COPULAS:  # swelling of the lids
            return False
        roles = {words[place].role for place in places}
        if MODIFIER not in roles and words[first - 1].role == MODIFIER:  # scrotal edema
            return False
        if NOUN not in roles:
            is_shared = following.role == CONJUNCTION and words[last + 2].role == MODIFIER
            if is_shared and self._is_noun(last + 3):  # small and round pupils
                return False
            subject = self._noun_before(first)
            return subject is None or subject.family == heading_word.family
        return self._ends_phrase(last) and not self._is_predicate(first)

    def _noun_before(self, place: int) -> Word | None:
        """The nearest noun before a token, in the same sentence."""
        for before in range(place - 1, place - 1 - _REACH, -1):
            word = self.words[before]
            if self.opens_line(before + 1) or (word.role == PUNCTUATION and word.norm != ","):
                break
            if word.role == NOUN:
                return word
        return None

    def _ends_list(self, last: int) -> bool:
        """Whether a negated list ends at `last`.

        It does in `no speech`, but not after `hand` in `no hand or foot anomalies`.
        """
        if not self._ends_phrase(last):
            return False
        # After `and`, two nouns may end in one that is shared: `no hand and foot anomalies`.
        if self.words[last + 1].norm == "and":
            return not (self._is_noun(last + 2) and self._is_noun(last + 3))
        for word in self.words[last + 1 : last + _REACH]:
            if word.norm in ("or", "nor"):
                return False
            if word.role < NOUN and word.norm != ",":
                break
        return True
