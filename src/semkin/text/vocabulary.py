"""A row for each distinct spelling that a reader has met, with its facts in columns.

This is spaCy's split between word types and tokens: each spelling is analysed once, and a token is
only the number of its row. The row of `Colours` has the norm `colors`, the lemma `color` and flags
such as `CAPITALISED`. The norm and the flags are worked out when a row is added. Any other column
is filled when it is first asked for, and any module can define one: see `Column`.

An ambiguous spelling gets a second row too, as `US` does for the country beside the stop word.
`capitals.py` chooses between the two for each token. The other word is its *second reading*.

A *form* is held here as its place in the dictionary, and -1 is a spelling that the dictionary
lacks. The dictionary's arrays have a last entry for that. An *unspaced* script, such as Chinese,
has no spaces between its words.
"""

from collections.abc import Callable, Sequence
from itertools import compress, count, filterfalse
from operator import not_
from typing import Any

import numpy as np

from semkin.engine.arrays import Array, GrowingArray, places_of
from semkin.engine.kernels.string_lookup import Utf8Strings
from semkin.engine.numbering import Numbering
from semkin.engine.storage.strings import GrowingStrings, picked
from semkin.engine.term_matrix import term_keys
from semkin.text import flags
from semkin.text.capitals import NO_DOUBT, second_reading
from semkin.text.characters import (
    BREAK_MARKS,
    PUNCTUATION_MARKS,
    classes,
    is_ideograph,
    is_sign,
    is_unspaced,
)
from semkin.text.cutting import END, MINUS_IN_BRACKETS
from semkin.text.dictionary import Dictionary
from semkin.text.english import STOP_WORDS
from semkin.text.shapes import UNFLAGGED, flag_spellings, is_plain
from semkin.text.spelling import folded, respelt, without_clitic
from semkin.text.stems import guessed_singular, stems
from semkin.text.stop_words import unspaced_stop_words

Column = Callable[["Vocabulary", slice], Any]
"""Gives a column's values for some rows: a list, or a flat array."""

_NEVER_INFLECTED = (
    flags.STOP_WORD
    | flags.NUMBER
    | flags.PUNCTUATION
    | flags.ACRONYM
    | flags.PHRASE
    | flags.UNSPACED
)
_KINDS_OF_TERM = flags.STOP_WORD | flags.GIVEN_NAME
"""Two terms of one spelling have different keys if they differ in these flags."""


class Vocabulary:
    """The table of rows. It only grows, and one thread at a time may use it.

    Row 0 stands for the end of a text.

    Args:
        dictionary: What is known of each spelling.
        ignored: The user's stop words, which get the flag `IGNORED`.
        is_literal: A norm is only the spelling in lower case, and is not respelt. The methods
            that follow published papers read texts so.
    """

    def __init__(self, dictionary: Dictionary, ignored: frozenset[str], is_literal: bool) -> None:
        self.dictionary = dictionary
        self.is_literal = is_literal
        self.spellings: list[str] = []
        """As written."""
        self.norms: list[str] = []
        """In lower case and in the usual spelling: `colors` for `Colours`, `25` for `XXV`."""
        self._flags = GrowingArray(np.int32)
        self._forms = GrowingArray(np.int32)
        self._row_of = Numbering[str]()
        self._encoded_norms = GrowingStrings()
        self._row_of_term: dict[tuple[str, int], int] = {}
        self._columns: dict[Column, Any] = {}
        self._doubts = GrowingArray(np.uint8)
        self._second_rows = GrowingArray(np.int32)
        # The norm of `don't` and `cannot` is `not`. They are skipped, so that a list with one of
        # them does not make every `not` a stop word.
        words = [word for word in ignored if not word.endswith(("n't", "n’t", "nnot"))]
        self._ignored_norms = frozenset(self._analysis(words)[0] if words else ()) - {END}
        # The inflections of a user's stop word are ignored too, unless it is also one of semkin's:
        # the noun `cans` is no form of the stop word `can`.
        self._ignored_lemmas = self._ignored_norms - STOP_WORDS
        self.rows([END])

    def __len__(self) -> int:
        return len(self.spellings)

    @property
    def flags(self) -> Array:
        """Each row's bits from `flags.py`."""
        return self._flags.values

    @property
    def forms(self) -> Array:
        """The norm's place in the dictionary, or -1."""
        return self._forms.values

    @property
    def doubts(self) -> Array:
        """For each row, bits that say what else its spelling may be: see `capitals.py`."""
        return self._doubts.values

    @property
    def second_rows(self) -> Array:
        """The row of an ambiguous spelling's other reading, or else the row itself."""
        return self._second_rows.values

    @property
    def encoded_norms(self) -> Utf8Strings:
        """The norms, for kernels."""
        done = len(self._encoded_norms)
        if done < len(self.norms):
            self._encoded_norms.extend(self.norms[done:])
        return self._encoded_norms.values

    @property
    def lemmas(self) -> list[str]:
        """The commonest base form. Outside English, that of an unlisted word is its stem."""
        lemmas: list[str] = self.column(_lemmas)
        return lemmas

    @property
    def stems(self) -> list[str]:
        """Snowball's stem of the norm."""
        stems_of_rows: list[str] = self.column(_stems)
        return stems_of_rows

    @property
    def keys(self) -> Array:
        """A hash of the lemma, in which the stop word `us` differs from the country."""
        keys: Array = self.column(_keys)
        return keys

    def column(self, compute: Column) -> Any:
        """A value for each row. `compute` is called for the rows that have none yet."""
        values = self._columns.get(compute)
        done = 0 if values is None else len(values)
        if done < len(self.spellings):
            new = compute(self, slice(done, len(self.spellings)))
            if values is None:
                values = [] if isinstance(new, list) else GrowingArray(new.dtype)
            values.extend(new)
            self._columns[compute] = values
        return values.values if isinstance(values, GrowingArray) else values

    def rows(self, spellings: Sequence[str]) -> Array:
        """The row of each of these tokens. New ones are analysed together."""
        rows, new = self._row_of.numbers(spellings, len(self.spellings))
        if new:
            self._add_words(new)
        return rows

    def rows_of_terms(self, terms: Sequence[tuple[str, int]]) -> Array:
        """The row of each term that stands for several tokens, such as `heart attack`.

        Each comes as its spelling and its flags, and is not analysed.
        """
        row_of = self._row_of_term
        if new := list(dict.fromkeys(filterfalse(row_of.__contains__, terms))):
            first = len(self)
            norms = [norm for norm, _ in new]
            new_flags = np.array([term_flags for _, term_flags in new])
            self._append(norms, norms, new_flags, forms=np.full(len(new), -1))
            row_of.update(zip(new, count(first)))
        return np.fromiter(map(row_of.__getitem__, terms), np.int32, len(terms))

    def _append(
        self, spellings: list[str], norms: list[str], new_flags: Array, forms: Array
    ) -> None:
        """Add rows, each with no doubts and as its own second row."""
        first = len(self)
        self._flags.extend(new_flags)
        self._forms.extend(forms)
        self._doubts.extend(np.zeros(len(norms), np.uint8))
        self._second_rows.extend(np.arange(first, first + len(norms)))
        self.norms += norms
        self.spellings += spellings

    def _add_words(self, spellings: list[str]) -> None:
        """Analyse new spellings, and add a row for each and for any second reading."""
        first = len(self)
        norms, new_flags, forms, notable = self._analysis(spellings)
        self._append(spellings, norms, new_flags, forms)
        if self._ignored_norms:
            is_ignored = [norm in self._ignored_norms for norm in norms]
            self.flags[first:][is_ignored] |= flags.IGNORED
            is_ignored = [lemma in self._ignored_lemmas for lemma in self.lemmas[first:]]
            self.flags[first:][is_ignored] |= flags.IGNORED
        if notable and self.dictionary.is_english:
            self._add_second_readings([first + place for place in notable])

    def _add_second_readings(self, candidates: list[int]) -> None:
        """Give a second row to each of these rows that may be another word too."""
        rows = []
        norms = []
        second_flags = []
        for row in candidates:
            traits = int(self.dictionary.traits[self.forms[row]])
            doubt, norm, its_flags = second_reading(self.norms[row], int(self.flags[row]), traits)
            if doubt != NO_DOUBT:
                self.doubts[row] = doubt
                rows.append(row)
                norms.append(norm)
                second_flags.append(its_flags)
        if rows:
            self.flags[rows] |= flags.AMBIGUOUS
            self.second_rows[rows] = len(self) + np.arange(len(rows))
            spellings = [self.spellings[row] for row in rows]
            # A second reading gets the form -1, so that it does not take the first one's lemma:
            # `AIDS` is no plural, and `5 am` has no verb.
            self._append(spellings, norms, np.array(second_flags), np.full(len(rows), -1))

    def _analysis(self, spellings: list[str]) -> tuple[list[str], Array, Array, list[int]]:
        """Work out the norm, the flags and the dictionary's form of each spelling.

        The fourth result has the places of the spellings that may have a second reading.
        """
        dictionary = self.dictionary
        # Most spellings are *plain*, with only ASCII letters and digits or a simple decimal, and
        # only lose their case. The others are taken one by one, and blanked out in `plain`.
        norms = list(map(str.lower, spellings))
        plain = spellings.copy()
        # `UNFLAGGED` stands for the flags of a plain spelling, until `flag_spellings` sets them.
        new_flags = np.full(len(spellings), UNFLAGGED, np.int32)
        not_plain = compress(count(), map(not_, map(is_plain, spellings)))  # Their places
        for place in not_plain:
            norms[place], new_flags[place] = self._norm_and_flags(spellings[place])
            plain[place] = ""
        # Literal norms are not respelt, but `cannot` must still be a negation.
        if self.is_literal and dictionary.is_english and "cannot" in norms:
            norms = ["not" if norm == "cannot" else norm for norm in norms]

        forms = dictionary.find(norms)
        # This completes the flags, and gives the places of the few spellings that need more work.
        notable = flag_spellings(plain, forms, new_flags, dictionary, respells=not self.is_literal)
        for place in notable:
            usual = dictionary.usual.item(forms.item(place))
            if usual != forms[place]:  # `color` for `colour`, `percent` for `%`, `20` for `twenty`
                forms[place] = usual
                norm = norms[place] = dictionary.forms[usual]
                if norm[0].isalpha():
                    new_flags[place] &= ~flags.SIGN
                new_flags[place] |= _number_flag(norm)
            row_flags = new_flags.item(place)
            if row_flags & (flags.UNSPACED | flags.ACRONYM):
                norms[place], new_flags[place] = _after_look_up(norms[place], row_flags)
        return norms, new_flags, forms, notable

    def _norm_and_flags(self, token: str) -> tuple[str, int]:
        """For a token that is not plain: its norm, and the flags that need no dictionary."""
        if token in PUNCTUATION_MARKS or token == END:
            return token, flags.PUNCTUATION
        if token in BREAK_MARKS:
            return token, flags.PUNCTUATION | flags.BREAK
        # `(-)`, with any kind of hyphen or minus: `classes` gives `-` for them all.
        if len(token) == len(MINUS_IN_BRACKETS) and classes(token) == MINUS_IN_BRACKETS:
            return MINUS_IN_BRACKETS, flags.PUNCTUATION
        norm = (folded if self.is_literal else respelt)(token, self.dictionary)
        case = _case_flags(without_clitic(token))  # `AIDS's` is in capitals, despite its `'s`.
        if not norm or is_sign(norm):
            return norm or token, flags.SIGN
        if norm[1:2] == "." and norm[0].isalpha():  # U.S.
            return norm, case | flags.ACRONYM
        if " " in norm and not self.is_literal:
            return norm, case | flags.SEVERAL_WORDS
        return norm, case | _number_flag(norm) | flags.UNSPACED * is_unspaced(norm)


def _after_look_up(norm: str, row_flags: int) -> tuple[str, int]:
    """Finish the norm and the flags of a token that had to be looked up first.

    An abbreviation such as `u.s.` loses its periods. A character of an unspaced script may become a
    stop word.
    """
    if row_flags & flags.ACRONYM:
        return norm.replace(".", ""), row_flags
    # Besides the listed stop words, a lone syllable becomes one, since it says little. A word of
    # the dictionary or an ideograph has a meaning, and does not.
    if norm in unspaced_stop_words() or not (row_flags & flags.KNOWN or is_ideograph(norm)):
        row_flags |= flags.STOP_WORD
    return norm, row_flags


def _case_flags(token: str) -> int:
    if token.isupper():
        return flags.CAPITALISED | flags.ALL_CAPITALS
    if token == token.upper():  # It has no letters, or none with a case.
        return 0
    return flags.HAS_LOWER_CASE | flags.CAPITALISED * token[0].isupper()


def _number_flag(norm: str) -> int:
    """`NUMBER` if the norm starts with a digit or a minus and ends with a digit, or else 0."""
    return flags.NUMBER * (norm[0] in "-0123456789" and norm[-1].isdigit())


def _lemmas(vocabulary: Vocabulary, rows: slice) -> list[str]:
    """The column of lemmas. Each starts as the norm, and changes if that is inflected."""
    dictionary = vocabulary.dictionary
    lemmas = vocabulary.norms[rows]
    forms = vocabulary.forms[rows]
    row_flags = vocabulary.flags[rows]
    inflects = row_flags & _NEVER_INFLECTED == 0

    # Guess for the words that the dictionary lacks.
    unlisted = places_of(inflects & (forms < 0) & (row_flags & flags.KNOWN == 0))
    norms = picked(lemmas, unlisted)
    if dictionary.is_english:
        guesses = list(map(guessed_singular, norms))
    elif vocabulary.is_literal:
        guesses = norms
    else:
        # Outside English, the dictionary leads from a stem to the commonest word that has it.
        guesses = stems(norms, dictionary.language)
        forms = forms.copy()
        forms[unlisted] = dictionary.find(guesses)
    for place, guess in zip(unlisted.tolist(), guesses, strict=True):
        lemmas[place] = guess

    # Look up the forms whose lemma is another form. The dictionary's lemma for the form -1 is -1.
    listed = places_of(inflects & (dictionary.lemmas[forms] != forms))
    bases = dictionary.forms.take(dictionary.lemmas[forms[listed]])
    for place, base in zip(listed.tolist(), bases, strict=True):
        lemmas[place] = base
    return lemmas


def _stems(vocabulary: Vocabulary, rows: slice) -> list[str]:
    """The column of stems. Stop words and acronyms keep their endings."""
    stemmed = stems(vocabulary.norms[rows], vocabulary.dictionary.language)
    for place in places_of(vocabulary.flags[rows] & (flags.STOP_WORD | flags.ACRONYM)).tolist():
        stemmed[place] = vocabulary.norms[rows.start + place]
    return stemmed


def _keys(vocabulary: Vocabulary, rows: slice) -> Array:
    return keys_of(vocabulary.lemmas[rows], vocabulary.flags[rows])


def keys_of(terms: Sequence[str], term_flags: Array | int = 0) -> Array:
    """A 64-bit hash of each term, which also depends on its flags among `_KINDS_OF_TERM`."""
    return np.asarray(term_keys(terms) ^ (term_flags & _KINDS_OF_TERM))
