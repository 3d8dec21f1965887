"""A row for each distinct spelling that a reader has met, with its facts in columns.

This is spaCy's split between word types and tokens: each spelling is analysed once, and a token is
only the number of its row. A column is filled when it is first asked for.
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
from semkin.text.spelling import folded, guessed_singular, respelt, without_clitic
from semkin.text.stems import stems
from semkin.text.stop_words import unspaced_stop_words

Column = Callable[["Vocabulary", slice], Any]
"""Gives a column's values for some rows: a list, or a flat array."""

_KEPT_AS_IT_IS = flags.STOP_WORD | flags.NUMBER | flags.PUNCTUATION
_KINDS_OF_TERM = flags.STOP_WORD | flags.GIVEN_NAME


class Vocabulary:
    """It only grows, and one thread at a time may use it. Row 0 is the end of a text.

    With `is_literal`, words keep their spelling and only lose their case, as the papers have it.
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
        self._seconds = GrowingArray(np.int32)
        # `don't` folds to `not`, which only the word itself may stop.
        words = [word for word in ignored if not word.endswith(("n't", "n’t", "nnot"))]
        self._ignored_norms = frozenset(self._analysed(words)[0] if words else ()) - {END}
        # A user's stop word takes its inflections along. Ours do not, since `cans` is no `can`.
        self._ignored_lemmas = self._ignored_norms - STOP_WORDS
        self.rows([END])

    def __len__(self) -> int:
        return len(self.spellings)

    @property
    def flags(self) -> Array:
        return self._flags.values

    @property
    def forms(self) -> Array:
        """The norm's place in the dictionary, or -1."""
        return self._forms.values

    @property
    def doubts(self) -> Array:
        """What else an ambiguous spelling may be: see `capitals.py`."""
        return self._doubts.values

    @property
    def seconds(self) -> Array:
        """The row of an ambiguous spelling's other reading, or else the row itself."""
        return self._seconds.values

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
        found: list[str] = self.column(_lemmas)
        return found

    @property
    def stems(self) -> list[str]:
        """Snowball's stem of the norm."""
        found: list[str] = self.column(_stems)
        return found

    @property
    def keys(self) -> Array:
        """A hash of the lemma, in which the stop word `us` differs from the country."""
        found: Array = self.column(_keys)
        return found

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
        """The row of each term that stands for several tokens, given with its flags."""
        row_of = self._row_of_term
        if new := list(dict.fromkeys(filterfalse(row_of.__contains__, terms))):
            first = len(self)
            norms = [term for term, _ in new]
            self._append(norms, norms, np.array([bits for _, bits in new]), np.full(len(new), -1))
            row_of.update(zip(new, count(first)))
        return np.fromiter(map(row_of.__getitem__, terms), np.int32, len(terms))

    def _append(self, spellings: list[str], norms: list[str], bits: Array, forms: Array) -> None:
        first = len(self)
        self._flags.extend(bits)
        self._forms.extend(forms)
        self._doubts.extend(np.zeros(len(norms), np.uint8))
        self._seconds.extend(np.arange(first, first + len(norms)))
        self.norms += norms
        self.spellings += spellings

    def _add_words(self, spellings: list[str]) -> None:
        first = len(self)
        norms, bits, forms, notable = self._analysed(spellings)
        self._append(spellings, norms, bits, forms)
        if self._ignored_norms:
            is_ignored = [norm in self._ignored_norms for norm in norms]
            self.flags[first:][is_ignored] |= flags.IGNORED
            is_ignored = [lemma in self._ignored_lemmas for lemma in self.lemmas[first:]]
            self.flags[first:][is_ignored] |= flags.IGNORED
        if notable and self.dictionary.is_english:
            self._add_second_readings([first + place for place in notable])

    def _add_second_readings(self, candidates: list[int]) -> None:
        rows = []
        norms = []
        bits = []
        for row in candidates:
            traits = int(self.dictionary.traits[self.forms[row]])
            doubt, norm, own = second_reading(self.norms[row], int(self.flags[row]), traits)
            if doubt != NO_DOUBT:
                self.doubts[row] = doubt
                rows.append(row)
                norms.append(norm)
                bits.append(own)
        if rows:
            self.flags[rows] |= flags.AMBIGUOUS
            self.seconds[rows] = len(self) + np.arange(len(rows))
            spellings = [self.spellings[row] for row in rows]
            # No second reading is inflected: `AIDS` is no plural, and `5 am` has no verb.
            self._append(spellings, norms, np.array(bits), np.full(len(rows), -1))

    def _analysed(self, spellings: list[str]) -> tuple[list[str], Array, Array, list[int]]:
        """The norm, the flags and the dictionary's form of each, and the places of any that may
        have a second reading."""
        dictionary = self.dictionary
        norms = list(map(str.lower, spellings))
        plain = spellings.copy()
        bits = np.full(len(spellings), UNFLAGGED, np.int32)
        for place in compress(count(), map(not_, map(is_plain, spellings))):
            norms[place], bits[place] = self._unusual(spellings[place])
            plain[place] = ""
        if self.is_literal and dictionary.is_english and "cannot" in norms:
            norms = ["not" if norm == "cannot" else norm for norm in norms]
        forms = dictionary.find(norms)
        notable = flag_spellings(plain, forms, bits, dictionary, respells=not self.is_literal)
        for place in notable:
            usual = dictionary.usual.item(forms.item(place))
            if usual != forms[place]:
                forms[place] = usual
                norm = norms[place] = dictionary.forms[usual]
                bits[place] &= ~flags.SIGN if norm[0].isalpha() else -1
                bits[place] |= _number_flag(norm)
            if bits.item(place) & (flags.UNSPACED | flags.ACRONYM):
                norms[place], bits[place] = _settled(norms[place], bits.item(place))
        return norms, bits, forms, notable

    def _unusual(self, token: str) -> tuple[str, int]:
        """The norm and the first flags of a token that is more than ASCII's letters and digits."""
        if token in PUNCTUATION_MARKS or token == END:
            return token, flags.PUNCTUATION
        if token in BREAK_MARKS:
            return token, flags.PUNCTUATION | flags.BREAK
        if len(token) == len(MINUS_IN_BRACKETS) and classes(token) == MINUS_IN_BRACKETS:
            return MINUS_IN_BRACKETS, flags.PUNCTUATION
        norm = (folded if self.is_literal else respelt)(token, self.dictionary)
        case = _case_flags(without_clitic(token))
        if not norm or is_sign(norm):
            return norm or token, flags.SIGN
        if norm[1:2] == "." and norm[0].isalpha():
            return norm, case | flags.ACRONYM
        if " " in norm and not self.is_literal:
            return norm, case | flags.SEVERAL_WORDS
        return norm, case | _number_flag(norm) | flags.UNSPACED * is_unspaced(norm)


def _settled(norm: str, bits: int) -> tuple[str, int]:
    """The norm and the flags of an abbreviation with periods, or of an unspaced character."""
    if bits & flags.ACRONYM:
        return norm.replace(".", ""), bits
    # A syllable alone says little, unless it is a word.
    says_little = norm in unspaced_stop_words() or not (bits & flags.KNOWN or is_ideograph(norm))
    return norm, bits | flags.STOP_WORD * says_little


def _case_flags(token: str) -> int:
    if token.isupper():
        return flags.CAPITALISED | flags.ALL_CAPITALS
    if token == token.upper():  # It has no letters, or none with a case.
        return 0
    return flags.HAS_LOWER_CASE | flags.CAPITALISED * token[0].isupper()


def _number_flag(norm: str) -> int:
    return flags.NUMBER * (norm[0] in "-0123456789" and norm[-1].isdigit())


def _lemmas(vocabulary: Vocabulary, rows: slice) -> list[str]:
    dictionary = vocabulary.dictionary
    lemmas = vocabulary.norms[rows]
    forms = vocabulary.forms[rows]
    bits = vocabulary.flags[rows]
    inflects = bits & (_KEPT_AS_IT_IS | flags.ACRONYM | flags.PHRASE | flags.UNSPACED) == 0
    unlisted = places_of(inflects & (forms < 0) & (bits & flags.KNOWN == 0))
    norms = picked(lemmas, unlisted)
    if dictionary.is_english:
        guesses = list(map(guessed_singular, norms))
    elif vocabulary.is_literal:
        guesses = norms
    else:
        guesses = stems(norms, dictionary.language)
        forms = forms.copy()
        forms[unlisted] = dictionary.find(guesses)
    for place, guess in zip(unlisted.tolist(), guesses, strict=True):
        lemmas[place] = guess
    listed = places_of(inflects & (dictionary.lemmas[forms] != forms))
    bases = dictionary.forms.take(dictionary.lemmas[forms[listed]])
    for place, base in zip(listed.tolist(), bases, strict=True):
        lemmas[place] = base
    return lemmas


def _stems(vocabulary: Vocabulary, rows: slice) -> list[str]:
    found = stems(vocabulary.norms[rows], vocabulary.dictionary.language)
    for place in places_of(vocabulary.flags[rows] & (flags.STOP_WORD | flags.ACRONYM)).tolist():
        found[place] = vocabulary.norms[rows.start + place]
    return found


def _keys(vocabulary: Vocabulary, rows: slice) -> Array:
    return keys_of(vocabulary.lemmas[rows], vocabulary.flags[rows])


def keys_of(terms: Sequence[str], bits: Array | int = 0) -> Array:
    """The keys of terms that have these flags."""
    return np.asarray(term_keys(terms) ^ (bits & _KINDS_OF_TERM))
