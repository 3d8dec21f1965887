"""What capitals and neighbours show a word to be: `US sales`, `the can`, `type I`, `Bill Smith`.

Such a word is ambiguous. Its first *reading* is the everyday one, and `second_reading` gives the
other, which gets a row of its own in the vocabulary. The word's *doubt* says what kind of thing the
second reading is. `choose_readings` then looks at the neighbours of each such token, with a rule
for each kind of doubt.

Two more facts come from capitals: `telling_capitals` says which of them mean something, and
`personal_names` finds people's names.

An empty token of type 0, which counts as punctuation, follows each text. Index -1 finds the last of
them, so every word has a neighbour on both sides.
"""

from typing import TYPE_CHECKING

import numpy as np

from semkin.engine.arrays import Array, places_of
from semkin.engine.kernels.dispatch import In, Kernel, Out, inlined
from semkin.text import english
from semkin.text.flags import (
    ACRONYM,
    ALL_CAPITALS,
    AMBIGUOUS,
    ATTACHED,
    BREAK,
    CAPITALISED,
    CASE,
    DETERMINER,
    EVERYDAY,
    FINITE_VERB,
    GIVEN_NAME,
    HAS_LOWER_CASE,
    IGNORED,
    KNOWN,
    NEGATION,
    NUMBER,
    PUNCTUATION,
    SIGN,
    STOP_WORD,
    SURNAME,
    TAKES_NUMERAL,
)
from semkin.text.numerals import DOUBTFUL_ROMAN, ROMAN
from semkin.text.traits import ALSO_ACRONYM, ALSO_GIVEN_NAME

if TYPE_CHECKING:
    from semkin.text.tokens import Tokens

# The kinds of doubt. `IT` may be an acronym or a noun, so these are bits.
NO_DOUBT = 0
_ACRONYM = 1 << 0  # US, AIDS
_CODE = 1 << 1  # A stop word of two capitals, as in `Portland, OR 97201`
_NOUN = 1 << 2  # the can, his will
_LETTER = 1 << 3  # vitamin A
_TIME = 1 << 4  # 5 am
_NUMERAL = 1 << 5  # stage IV
_NAME = 1 << 6  # Bill Smith
_PRONOUN = 1 << 7  # `I`, which is a numeral less often than the others are

_SHOUTED_RUN = 3
"""So many words in capitals are *shouted*: their capitals are for emphasis."""
_REACH = 6
"""How many tokens to look through for lower case."""
_CAPITALS_IN_A_TITLE = 0.9
"""A sentence is a title if this share of its dictionary words have a capital."""
_OPEN_A_SENTENCE = frozenset(['"', "“", "(", ".", "!", "?", ":", "|", "。", ""])
"""The tokens after which a sentence starts. The empty one is the end of the text before."""
_PERIOD = frozenset(".")


def second_reading(norm: str, word_flags: int, traits: int) -> tuple[int, str, int]:
    """The doubt of a word that has these flags and traits, and its other reading's norm and flags.

    The doubt is `NO_DOUBT` if the word has no other reading. *Traits* are bits for what the
    dictionary knows of a spelling, such as that it is also a given name.
    """
    # The other reading keeps the word's case, and whether it is one of the user's own stop words.
    kept = word_flags & (CASE | IGNORED)
    if norm in DOUBTFUL_ROMAN:
        return _NUMERAL | _PRONOUN * (norm == "i"), ROMAN[norm], kept | NUMBER
    if traits & ALSO_GIVEN_NAME:
        return _NAME, norm, kept | KNOWN | GIVEN_NAME
    doubt = NO_DOUBT
    if word_flags & ALL_CAPITALS and (traits & ALSO_ACRONYM or norm in english.ALSO_ACRONYMS):
        doubt = _ACRONYM
    elif word_flags & ALL_CAPITALS and word_flags & STOP_WORD and len(norm) == 2:
        doubt = _CODE
    if doubt:
        kept |= ACRONYM
    if norm in english.ALSO_NOUNS and word_flags & STOP_WORD:
        doubt |= _NOUN | _LETTER * (norm == "a") | _TIME * (norm == "am")
    return doubt, norm, kept | KNOWN


@inlined
def _is_shouted(types: In, marks: In, flags: In, place: int) -> bool:
    """Whether the word at `place` is in capitals only because the words around it are too.

    With lower case within reach, that takes `_SHOUTED_RUN` words in capitals in a row. With none,
    one neighbour in capitals is enough, unless it is attached as in `US-EU`. So are `_SHOUTED_RUN`
    other words in capitals anywhere within reach.
    """
    run_length = 1
    has_neighbour = False
    others_in_capitals = 0
    has_lower_case = False
    for step in (-1, 1):
        is_in_run = True
        other = place + step
        while types[other] and abs(other - place) <= _REACH:  # Type 0 ends a text.
            other_flags = flags[types[other]]
            is_in_run = is_in_run and other_flags & ALL_CAPITALS > 0
            if is_in_run:
                run_length += 1
                # Of two tokens, the later one has the mark that ties them.
                has_neighbour = has_neighbour or not marks[max(other, other - step)] & ATTACHED
            if other_flags & ALL_CAPITALS:
                others_in_capitals += 1
            has_lower_case = has_lower_case or other_flags & HAS_LOWER_CASE > 0
            other += step
    if has_lower_case:
        return run_length >= _SHOUTED_RUN
    return has_neighbour or others_in_capitals >= _SHOUTED_RUN


@inlined
def _is_noun(doubt: int, before: int, word: int, after: int, follows_a: bool) -> bool:
    """Whether a stop word is a noun here. `before`, `word` and `after` are three tokens' flags.

    `follows_a` says that the token before is the word `a`.
    """
    if before & DETERMINER and not (follows_a and doubt & _LETTER):  # Not `a a`
        return True
    if doubt & _TIME and before & NUMBER:
        return True
    if doubt & _LETTER and after & PUNCTUATION:
        return True
    # A capital inside a sentence, unless the words on both sides have one too, as in a title.
    if not word & CAPITALISED or before & PUNCTUATION or before & after & CAPITALISED:
        return False
    # A neighbour must have lower case, and neither may be all in capitals.
    return (before | after) & (HAS_LOWER_CASE | ALL_CAPITALS) == HAS_LOWER_CASE


@inlined
def _is_numeral(doubt: int, before: int, word: int, after: int) -> bool:
    """Whether a word is a Roman numeral here. `before`, `word` and `after` are tokens' flags."""
    if before & TAKES_NUMERAL:
        return True
    if doubt & _PRONOUN:  # Elizabeth I
        return after & PUNCTUATION > 0 and not before & (STOP_WORD | PUNCTUATION | NEGATION)
    return before & GIVEN_NAME > 0 and word & ALL_CAPITALS > 0  # Henry V


@inlined
def _is_surname(word: int, given_name: int) -> bool:
    """Whether a word can be the surname that goes with a given name. Both come as their flags."""
    if word & (PUNCTUATION | NUMBER | SIGN | STOP_WORD) or (word & KNOWN and not word & SURNAME):
        return False
    if word & given_name & CAPITALISED:
        return True
    # Without a capital on both, it must be a surname that is no everyday word.
    return word & (SURNAME | EVERYDAY) == SURNAME


@Kernel
def _choose_readings(
    places: In, marks: In, flags: In, doubts: In, second_rows: In, types: In, chosen: Out
) -> None:
    """Write to `chosen` the row that the token at each of `places` should have.

    `marks` and `types` have a value for each token. `flags`, `doubts` and `second_rows` are columns
    of the vocabulary.
    """
    for entry in range(len(places)):
        place = places[entry]
        row = types[place]
        doubt = doubts[row]
        before = flags[types[place - 1]]
        word = flags[row]
        after = flags[types[place + 1]]
        is_second = False
        if doubt & _ACRONYM or (doubt & _CODE and after & (PUNCTUATION | NUMBER)):
            is_second = not _is_shouted(types, marks, flags, place)
        if doubt & _NOUN and not is_second:
            follows_a = doubts[types[place - 1]] & _LETTER > 0
            is_second = _is_noun(doubt, before, word, after, follows_a)
        if doubt & _NUMERAL:
            is_second = _is_numeral(doubt, before, word, after)
        if doubt & _NAME:
            is_second = _is_surname(after, word)
            if before & PUNCTUATION and after & PUNCTUATION and types[place - 1]:  # Smith, Bill
                is_second = _is_surname(flags[types[place - 2]], word)
        chosen[entry] = second_rows[row] if is_second else row


def choose_readings(tokens: "Tokens") -> None:
    """Move to its second row each ambiguous token whose neighbours call for that."""
    vocabulary = tokens.vocabulary
    places = tokens.having(AMBIGUOUS)
    chosen = np.empty(len(places), np.int32)
    columns = vocabulary.flags, vocabulary.doubts, vocabulary.second_rows
    _choose_readings(places, tokens.marks, *columns, tokens.types, chosen, steps=10 * len(places))
    tokens.retype(places, chosen)


def telling_capitals(tokens: "Tokens") -> Array:
    """For each token: 1 for a capital that means something, -1 for lower case, and else 0.

    Capitals mean nothing at the start of a sentence, in a title, and in a shouted line.
    """
    token_flags = tokens.flags
    opens_sentence = _open_sentences(tokens)
    cases = np.zeros(len(tokens), np.int8)
    cases[token_flags & HAS_LOWER_CASE > 0] = -1
    is_capitalised = token_flags & (CAPITALISED | NUMBER) == CAPITALISED  # Not `II`
    # A capital is 1, or 0 at the start of a sentence.
    cases[is_capitalised] = ~opens_sentence[is_capitalised]

    # Tell prose from titles by the words that a title would capitalise: dictionary words other than
    # stop words, and finite verbs even if they are stop words. So `He has AIDS` is prose.
    is_counted = (token_flags & (KNOWN | STOP_WORD) == KNOWN) | (token_flags & FINITE_VERB > 0)
    sentences = opens_sentence.cumsum()
    capitalised_words = np.bincount(sentences, is_counted & (cases > 0))
    all_words = np.bincount(sentences, is_counted & (cases != 0))
    is_prose = capitalised_words < _CAPITALS_IN_A_TITLE * all_words
    # Outside prose, each 1 becomes 0.
    return np.asarray(np.minimum(cases, is_prose[sentences]), np.int8)


def _open_sentences(tokens: "Tokens") -> Array:
    """Whether each token is the first of a sentence, a quotation or an item of a list."""
    punctuation = tokens.having(PUNCTUATION)
    is_end = _are_among(tokens, punctuation, _OPEN_A_SENTENCE)
    is_end |= tokens.flags[punctuation] & BREAK > 0
    is_end &= ~_end_honorifics(tokens, punctuation)
    ends_sentence = np.zeros(len(tokens), bool)
    ends_sentence[punctuation[is_end]] = True
    return np.roll(ends_sentence, 1)  # The last text's end comes round to mark the first token.


def personal_names(tokens: "Tokens") -> Array:
    """Whether each token is a given name, or the surname after one or after an honorific."""
    token_flags = tokens.flags
    is_name = token_flags & GIVEN_NAME > 0
    capitalised = places_of(token_flags & (CAPITALISED | STOP_WORD) == CAPITALISED)
    before = capitalised - 1
    follows_honorific = _are_among(tokens, before, english.HONORIFICS)
    follows_honorific |= _end_honorifics(tokens, before)
    is_name[capitalised] |= follows_honorific | is_name[before]
    return np.asarray(is_name)


def _end_honorifics(tokens: "Tokens", places: Array) -> Array:
    """Whether each of some tokens is the period of a word such as `Dr.`."""
    is_match = _are_among(tokens, places, _PERIOD)
    is_match[is_match] = _are_among(tokens, places[is_match] - 1, english.HONORIFICS)
    return is_match


def _are_among(tokens: "Tokens", places: Array, norms: frozenset[str]) -> Array:
    """Whether the token at each of `places` has one of these norms."""
    return np.fromiter(map(norms.__contains__, tokens.norms(places)), bool, len(places))
