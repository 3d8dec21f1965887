"""Finding *cues* such as `no` and `possible` in a text, and the *scope* that each one governs.

This follows NegEx (Chapman et al. 2001) and ConText (Harkema et al. 2009). A cue governs the words
after it, or those before it, as far as the end of its clause or its list. In
`no fever or cough, but a rash`, the scope of `no` is `fever or cough`.

`cues.py` lists the cues. The caller finds their *key words*, which are rare, and `Clauses.cues`
works outwards from each: first to the whole cue, and then to its scope. There is no parser. A
clause ends at punctuation, at one of the words listed here, or at a verb that follows a noun.

A cue's `status` is negated, uncertain or relative, which means said of a family member. Its
`direction` is `FORWARD`, `BACKWARD`, `CLOSING` (backward, from the end of a clause), or `FALSE` for
words that only look like a cue. An *item* is here one entry of a list in a text.
"""

from collections.abc import Iterator
from itertools import product, takewhile
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from semkin.engine.arrays import Array
from semkin.text import flags
from semkin.text.cues import BACKWARD, CLOSING, FALSE, FORWARD, KIN, PATTERNS, Status
from semkin.text.vocabulary import Vocabulary

if TYPE_CHECKING:
    from semkin.text.tokens import Tokens


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_END_A_CLAUSE = _words("""
but however although though except apart aside besides yet whereas while which who because due
despite since until when after if unless positive presents presented presenting referred admitted
""")
_OPEN_A_CLAUSE = _words("""
he she they it we i you there patient child has had have is was are were with also now only just
so no then shows showed reports reported develops developed complains complained
""")
"""After a comma or `and`, these start a new clause and not the next item of a list."""
CONJUNCTIONS = _words("and or nor")
_AUXILIARIES = _words("is are was were has have had do does did can could will would should")
_INSIDE_A_SCOPE = _words(', ( ) [ ] " “ ” : /')
"""The punctuation that a scope may cross."""
_BRACKETS = {"(": 1, "[": 1, ")": -1, "]": -1}
"""What each adds to the depth of brackets."""
_END_A_SUBJECT = _END_A_CLAUSE | _AUXILIARIES
_END_A_SCOPE = frozenset(
    [("other", "than"), *product(("cause", "etiology", "reason", "explanation"), ("of", "for"))]
)
"""Pairs of words that end a scope: `No cause of the fever was found` does not deny the fever."""
_END_A_DOUBT = _words("with given in on")
"""These end an uncertain cue's scope: `Possible pneumonia with fever` does not doubt the fever."""
_LIST_CUES = _words("deny denies denied denying negative neg rule r evaluate screen monitor watch")
"""A cue that starts with one of these takes a list even with no conjunction: `denies fever, cough`.
The `r` is that of `r/o`."""
_MOST_WORDS_IN_AN_ITEM = 8
_MOST_WORDS_BEFORE = 7
"""The most words in an item, where the scope stands before its cue."""
_LONGEST_SCOPE = 60
_WORDS_IN_A_FULL_LINE = 5
"""A line with fewer is an item of a list, and was not wrapped."""
_LONGEST_LEAD = 4
"""The most tokens of a cue before its key word."""

_BEFORE_KIN = _words("""
the a an his her their my our both one two three patient proband child maternal paternal older
younger elder twin half great first second healthy affected biological
""")
"""The words of a phrase that names a relative: `his older brother`."""
_HAVE = _words("""
has have had with who is are was were died suffers suffer suffered developed diagnosed affected
do does did shows showed carries also both too : - (
""")
"""After a relative, these lead to what the relative has."""
_TELL = _words("""
notice notices noticed note notes noted observed report reports reported say says said state states
stated seen told concern concerns concerned worried worries bring brings brought describe describes
described think thinks thought feel feels felt believe believes recall recalls deny denies denied
""")
"""A relative who does this is speaking of the patient."""
BACK_TO_THE_PATIENT = _TELL | _words("""
he she i patient patients proband exam examination presents presented presenting referred
admitted whereas while however
""")
"""These end what is said of a relative."""


def _norms(vocabulary: Vocabulary, rows: slice) -> Array:
    """The norms as a column of objects, which is several times quicker to index than a list."""
    return np.fromiter(vocabulary.norms[rows], object)


class Cue(NamedTuple):
    """A cue in a text. Its tokens run from `first` up to `stop`, and it governs `scope`."""

    first: int
    stop: int
    key: int
    """The place of the word by which it was found."""
    status: Status
    scope: range


class Clauses(NamedTuple):
    """The norm and the flags of each token of some texts, and the rules that find scopes.

    The methods take places of tokens. `first` and `stop` are those of a cue. An empty word, which
    counts as punctuation, follows each text, so every word has a neighbour on both sides. For the
    very first word, place -1 finds the empty word after the last text.
    """

    words: list[str]
    token_flags: memoryview

    @classmethod
    def of(cls, tokens: "Tokens") -> "Clauses":
        return cls(tokens.vocabulary.column(_norms).take(tokens.types).tolist(), tokens.flags.data)

    def cues(self, keys: list[int], is_english: bool) -> Iterator[Cue]:
        """The cues that govern something, given the places of some key words in order."""
        stop = 0
        for key in keys:
            if key < stop:  # It is part of the cue before.
                continue
            status: Status
            if is_english and not self.token_flags[key] & flags.UNSPACED:
                first, stop, status, direction = self._cue_around(key, stop)
            else:  # In other languages, a cue is one word that negates what follows.
                first = key
                stop = key + 1
                status = "negated"
                direction = FORWARD
            if direction != FALSE and (scope := self._scope(first, stop, status, direction)):
                yield Cue(first, stop, key, status, scope)

    def _cue_around(self, key: int, earliest: int) -> tuple[int, int, Status, int]:
        """The first token, the stop, the status and the direction of a key word's cue.

        The cue that starts first wins, though none starts before `earliest`, and then the longest.
        The direction is `FALSE` if there is none.
        """
        words = self.words
        for first in range(max(key - _LONGEST_LEAD, earliest), key + 1):
            longest = None
            written = words[first]
            stop = first + 1
            while written in PATTERNS:  # It also holds the openings of longer cues.
                for status, direction in PATTERNS[written]:
                    if stop > key and self._is_cue_here(first, stop, direction):
                        longest = first, stop, status, direction
                written += " " + words[stop]
                stop += 1
            if longest:
                return longest
        return key, key + 1, "affirmed", FALSE

    def _is_cue_here(self, first: int, stop: int, direction: int) -> bool:
        """Whether some words that are listed as a cue have the neighbours that it needs.

        Only closing cues and a few ambiguous words need any.
        """
        words, token_flags = self
        ends_here = bool(token_flags[stop] & (flags.PUNCTUATION | flags.STARTS_LINE))
        follows_a_word = not token_flags[first - 1] & (flags.PUNCTUATION | flags.STOP_WORD)
        if direction == CLOSING:
            # In `Seizures? He has none`, the question mark closes. In `, ?seizures` it opens.
            if words[first:stop] == ["?"]:
                return follows_a_word and (ends_here or token_flags[stop] & flags.CAPITALISED > 0)
            return ends_here and (follows_a_word or token_flags[first] & flags.PUNCTUATION > 0)
        if words[first:stop] == ["free"]:  # `sugar-free` and `sugar free`, but not `feel free to`
            is_joined = token_flags[first] & (flags.AFTER_HYPHEN | flags.SAME_WORD) > 0
            before = token_flags[first - 1]
            is_after_noun = follows_a_word and not before & (flags.MODIFIER | flags.NUMBER)
            return is_joined or (is_after_noun and words[stop] not in ("to", "of", "from"))
        if words[first] in ("w", "r"):  # `w/o` (without) and `r/o` (rule out) need their slash.
            return token_flags[stop - 1] & flags.AFTER_SLASH > 0
        if words[first] == "no" and words[stop] == ".":  # `No. 5` is no cue.
            return not token_flags[stop + 1] & flags.NUMBER
        return True

    def _scope(self, first: int, stop: int, status: Status, direction: int) -> range:
        """The tokens that a cue governs."""
        if direction in (BACKWARD, CLOSING):
            return self._scope_before(first)
        if status == "relative":
            if self.words[first] in KIN:
                return self._scope_of_kin(first)
            # `Family history` governs itself too, since it may be a mention: the Human Phenotype
            # Ontology has a concept of that name.
            return range(first, self._scope_about_relatives(stop, (".",)).stop)
        scope = self._scope_after(first, stop, status)
        if status == "negated" and not self.content_in(scope):  # `The card does not.`
            # Nothing of substance follows, so the cue governs its subject. Failing that, it takes
            # what does follow, or else a stop word just before it.
            follows_stop_word = self.token_flags[first - 1] & flags.STOP_WORD > 0
            stop_word_before = range(first - follows_stop_word, first)
            return self._subject_of(first) or scope or stop_word_before
        return scope

    def _scope_of_kin(self, kin: int) -> range:
        """The tokens that say something of the relative at the place `kin`.

        There are none if the relative only brings the patient, or tells of the patient.
        """
        words, token_flags = self
        start = kin  # It moves to the start of the phrase, such as `his older brother`.
        while words[start - 1] in _BEFORE_KIN:
            start -= 1
        before = words[start - 1]
        after = words[kin + 1]
        nothing = range(0)
        if before == "in" and words[start - 2] != "as":  # seizures in his father
            return self._scope_before(start - 1)
        if before == "(" and after == ")":  # asthma (mother)
            return self._scope_before(start - 1)
        # In `born to a mother with diabetes`, the words after the relative still describe her.
        is_described = after in ("with", "who") and before != "by"
        if before in ("by", "per", "to", "of", "with", "from", "like") and not is_described:
            return nothing  # brought by his mother
        if before == "and" and words[start - 2] in ("he", "she", "patient", "proband"):
            return nothing  # she and her sister
        # A son or daughter is a relative only after `his` or `her`: `my son` is the patient.
        if words[kin] in ("son", "daughter") and words[start] not in ("his", "her"):
            return nothing
        following = takewhile(str.isalpha, words[kin + 1 : kin + 4])
        if not _TELL.isdisjoint(following):
            return nothing
        # Nothing is said of a relative in `relative weakness`, or by a verb that is not in `_HAVE`.
        is_adjective = words[kin] == "relative" and after not in _HAVE
        if is_adjective or (token_flags[kin + 1] & flags.FINITE_VERB and after not in _HAVE):
            return nothing
        return self._scope_about_relatives(kin + 1, (".", ";"), is_described)

    def _scope_about_relatives(
        self, start: int, ends: tuple[str, ...], is_aside: bool = False
    ) -> range:
        """From `start` to one of the punctuation marks `ends`, or to a return to the patient.

        `is_aside` says that the relative is described in passing, after `with` or `who`. A comma
        before a new clause then ends the scope too.
        """
        words = self.words
        depth = 0
        for place in range(start, start + _LONGEST_SCOPE):
            word = words[place]
            depth += _BRACKETS.get(word, 0)
            if not word or word in ends or word in BACK_TO_THE_PATIENT or depth < 0:
                break
            # A new line or a colon ends the scope, except at its start: `Family history: asthma`.
            if place > start + 1 and (word in ("\n", ":") or self._opens_a_line(place)):
                break
            # `The boy, born to a mother with diabetes, has`
            if is_aside and word == "," and self._opens_a_clause(place + 1):
                break
        return range(start, place)

    def _scope_after(self, first: int, stop: int, status: Status) -> range:
        """The tokens after a cue, as far as the end of its clause or of its list."""
        words, token_flags = self
        # In `no patient had seizures`, the cue is in the subject and denies the whole clause.
        opens_clause = token_flags[first - 1] & flags.PUNCTUATION > 0
        is_subject = opens_clause and words[first] in ("no", "none", "neither")
        commas = []
        depth = 0
        has_conjunction = False
        clause_is_complete = False
        item_start = stop
        place = stop
        while place < stop + _LONGEST_SCOPE and place - item_start < _MOST_WORDS_IN_AN_ITEM:
            word = words[place]
            depth += _BRACKETS.get(word, 0)
            if (
                word in _END_A_CLAUSE
                or self._opens_a_line(place)
                or depth < 0  # The cue stood in brackets, which close here.
                or (token_flags[place] & flags.PUNCTUATION and word not in _INSIDE_A_SCOPE)
                or (status == "uncertain" and word in _END_A_DOUBT)
                or (words[place - 1], word) in _END_A_SCOPE
                or (word == ":" and place > stop)
            ):
                break
            if word == "," or word in CONJUNCTIONS:  # The list may go on.
                if word != "or" and (clause_is_complete or self._opens_a_clause(place + 1)):
                    break
                # After `no`, an article ends the list: `no seizures, a short neck and small hands`.
                if word != "or" and words[place + 1] in ("a", "an") and words[first] == "no":
                    break
                if word == ",":
                    commas.append(place)
                has_conjunction |= word != ","
                item_start = place + 1
            elif place > item_start and self._is_main_verb(place):
                if not is_subject:
                    break
                # After `No fever was seen`, a comma or `and` ends the scope.
                clause_is_complete = word in ("is", "are", "was", "were")
            place += 1
        # `no fever, cough or rash` is a list, but `no ataxia, brisk reflexes` is two findings.
        # Where there is no list, the scope ends at the first comma.
        is_list = status == "negated" and (has_conjunction or len(commas) > 1)
        if commas and not is_list and words[first] not in _LIST_CUES:
            place = commas[0]
        return range(stop, place)

    def _opens_a_line(self, place: int) -> bool:
        """Whether a line break before this token follows a short line, as in a list."""
        token_flags = self.token_flags
        if not token_flags[place] & flags.STARTS_LINE:
            return False
        if token_flags[place - 1] & (flags.STOP_WORD | flags.NEGATION | flags.PUNCTUATION):
            return False  # A line that ends in `of`, `no` or a comma runs on.
        # The line before is short if it starts within these few tokens.
        tokens_before = range(place - 1, max(place - _WORDS_IN_A_FULL_LINE, -1) - 1, -1)
        line_start = flags.STARTS_LINE | flags.BREAK
        return any(token_flags[at] & line_start or not self.words[at] for at in tokens_before)

    def _opens_a_clause(self, place: int) -> bool:
        """Whether the token after a comma or a conjunction starts a new clause."""
        words, token_flags = self
        if words[place] in _OPEN_A_CLAUSE:
            return True
        if token_flags[place] & flags.FINITE_VERB:  # `referred for`, but not `enlarged liver`
            is_before_stop_word = token_flags[place + 1] & flags.STOP_WORD > 0
            return is_before_stop_word and words[place + 1] not in CONJUNCTIONS
        if token_flags[place] & flags.DETERMINER:  # `and the mechanic changed`
            return self._is_main_verb(place + 2) or self._is_main_verb(place + 3)
        return False

    def _is_main_verb(self, place: int) -> bool:
        """Whether a token is the verb of the noun before it."""
        words, token_flags = self
        # A caller that looks ahead may have passed the end of its text.
        if place >= len(words) or not words[place - 2]:
            return False
        is_verb = words[place] in _AUXILIARIES or token_flags[place] & flags.FINITE_VERB > 0
        is_no_noun = flags.STOP_WORD | flags.MODIFIER | flags.PUNCTUATION | flags.FINITE_VERB
        is_hyphenated = token_flags[place] & flags.ATTACHED > 0
        return is_verb and not is_hyphenated and not token_flags[place - 1] & is_no_noun

    def _scope_before(self, first: int) -> range:
        """The phrase before a cue or, if the cue starts with a verb such as `are`, the whole list.

        For a relative, `first` is the `in` of `in his father` or the bracket of `(mother)`.
        """
        words, token_flags = self
        if words[first] == "free":  # It governs one written word, as in `sugar-free`.
            start = first - 1
            while token_flags[start] & flags.ATTACHED:
                start -= 1
            return range(start, first)
        takes_a_list = words[first] in ("are", "were", "have", "had")
        depth = 0
        # Walk backwards. `item_stop` is where the item that is being read ends.
        start = item_stop = first
        while first - start < _LONGEST_SCOPE and item_stop - start < _MOST_WORDS_BEFORE:
            word = words[start - 1]
            depth -= _BRACKETS.get(word, 0)
            is_aside = word in _BRACKETS and depth >= 0  # `septal defect (ASD) was ruled out`
            is_punctuation = token_flags[start - 1] & flags.PUNCTUATION
            if word == "," or word in CONJUNCTIONS:
                if not takes_a_list:
                    break
                item_stop = start - 1
            elif word in _END_A_SUBJECT or (is_punctuation and not is_aside):
                # In `he has ataxia and reflexes are normal`, `ataxia` belongs to `has`. So the
                # item that was being read is dropped.
                if not is_punctuation and item_stop < first:
                    start = item_stop + 1
                break
            start -= 1
            if self._opens_a_line(start):
                break
        return range(start, first)

    def _subject_of(self, first: int) -> range:
        """The last word that is no stop word, in the clause before a cue."""
        place = first - 1
        while self.token_flags[place] & flags.STOP_WORD and self.words[place] not in _END_A_CLAUSE:
            place -= 1
        if self.token_flags[place] & (flags.PUNCTUATION | flags.STOP_WORD | flags.NEGATION):
            return range(0)
        return range(place, place + 1)

    def content_in(self, scope: range) -> list[int]:
        """The places in a scope that hold no stop word, punctuation or negation."""
        no_content = flags.STOP_WORD | flags.PUNCTUATION | flags.NEGATION | flags.IGNORED
        return [place for place in scope if not self.token_flags[place] & no_content]
