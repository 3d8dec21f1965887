"""One spelling for each compound, whether it is written open, hyphenated or closed.

| Written | Read as | Because |
|---|---|---|
| key board, start-up | keyboard, startup | The dictionary has it closed |
| tshirt, icecream | t shirt, ice cream | The dictionary mostly has it open |
| smartwatch | smart watch | It is no word, and joins two: see `word_parts.py` |
| KX-TS108W, USB-C, Wal-Mart | KXTS108W, USBC, WalMart | Its parts are no words: see `codes.py` |

To *close* a compound is to write it as one word, and to *open* it is to write it as two. Its *seam*
is where the two meet. The dictionary lists it as the length of the first part, or as 0 where no
space may stand. A *place* is a token's position.
"""

import numpy as np

from semkin.engine.arrays import Array, places_of
from semkin.engine.kernels.dispatch import In, Kernel, Out
from semkin.engine.kernels.string_lookup import HashTable, Utf8Strings, bytes_of, find_joined
from semkin.text import english
from semkin.text.codes import close_codes
from semkin.text.dictionary import Dictionary
from semkin.text.flags import (
    ACRONYM,
    AFTER_HYPHEN,
    CLOSES_COMPOUND,
    KNOWN,
    NEGATION,
    NO_WORD,
    NUMBER,
    OPENS_COMPOUND,
    SEVERAL_WORDS,
    STOP_WORD,
)
from semkin.text.tokens import Respelling, Tokens
from semkin.text.vocabulary import Vocabulary
from semkin.text.word_parts import parts_of

LONGEST_COMPOUND = 30
_SHORTEST_COMPOUND = 4
_GRAMMATICAL = english.STOP_WORDS | english.PARTICLES | english.PREFIXES
_NO_LAST_PART = english.PARTICLES | (english.STOP_WORDS - {"a", "i"})
"""These words cannot end a compound that the dictionary lacks."""
_NEVER_OPENED = KNOWN | STOP_WORD | NEGATION | NUMBER | ACRONYM | NO_WORD


def open_words(tokens: Tokens) -> None:
    """Give a token each to the words of `don't`, and to those of `icecream`."""
    places = tokens.having(SEVERAL_WORDS).tolist()
    tokens.respell(zip(places, places, strict=True), _words_of_norm)


def close_compounds(tokens: Tokens) -> None:
    """Give each compound its one spelling."""
    close_codes(tokens)
    _join_to_previous(tokens, _listed_seams(tokens, AFTER_HYPHEN | CLOSES_COMPOUND))
    # An unknown word that joins known ones is opened instead, as `smartwatch` is.
    places = places_of(tokens.vocabulary.column(_have_parts).take(tokens.types)).tolist()
    tokens.respell(zip(places, places, strict=True), _words_of_parts)


def close_affixes(tokens: Tokens) -> None:
    """Close only the compounds with a hyphen and a prefix or a particle: `e-mail`, `start-up`."""
    norms = tokens.vocabulary.norms
    types = tokens.types.data
    seams = [
        place
        for place in _listed_seams(tokens, AFTER_HYPHEN)
        if norms[types[place - 1]] in _GRAMMATICAL or norms[types[place]] in _GRAMMATICAL
    ]
    _join_to_previous(tokens, seams)


def is_same_when_closed(first: str, last: str, dictionary: Dictionary) -> bool:
    """Whether two words mean what they do when written as one. `work out` and `car pet` do not.

    If the dictionary has the closed word, it must list a seam just there.
    """
    form = dictionary.forms.find(first + last)  # -1 if it is missing, which has no flags
    if dictionary.flags.item(form) & (KNOWN | STOP_WORD):
        return bool(dictionary.seams.item(form) == len(first))
    return last not in _NO_LAST_PART


def _listed_seams(tokens: Tokens, wanted: int) -> list[int]:
    """The places of the tokens that make a word of the dictionary with the token before.

    Only the tokens with a `wanted` flag are tried.
    """
    places = tokens.having(wanted)
    vocabulary = tokens.vocabulary
    dictionary = vocabulary.dictionary
    count = _keep_listed_seams(
        tokens.types,
        tokens.flags,
        vocabulary.encoded_norms,
        dictionary.forms.table,
        dictionary.flags,
        dictionary.seams,
        places,
        steps=10 * len(places),
    )
    return list(places[:count].tolist())


@Kernel
def _keep_listed_seams(
    types: In,
    flags: In,
    norms: Utf8Strings,
    forms: HashTable,
    flags_of_form: In,
    seam_of_form: In,
    places: Out,
) -> int:
    """Move to the front of `places` those that make a word with the token before, and count them.

    A hyphen may stand anywhere in the word, and a space only at the word's seam.
    """
    count = 0
    for place in places:
        has_hyphen = flags[place] & AFTER_HYPHEN > 0
        if flags[place] & NUMBER or not (has_hyphen or flags[place - 1] & OPENS_COMPOUND):
            continue
        head = bytes_of(norms, types[place - 1])
        form = find_joined(forms, head, bytes_of(norms, types[place]))
        # It must be a known word that is usually closed, and no stop word. A missing form is -1,
        # which has no flags.
        if flags_of_form[form] & (KNOWN | SEVERAL_WORDS | STOP_WORD) != KNOWN:
            continue
        length = 0  # Of the first part, in characters
        for byte in head:
            length += byte >> 6 != 0b10  # The others carry on a character of UTF-8.
        if has_hyphen or seam_of_form[form] == length:
            places[count] = place
            count += 1
    return count


def _join_to_previous(tokens: Tokens, places: list[int]) -> None:
    """Join the token at each place to the one before.

    If a word could join both its neighbours, the later pair wins: `saw tooth brush` has a
    toothbrush.
    """
    seams = set(places)
    tokens.respell(((place - 1, place) for place in places if place + 1 not in seams), _closed)


# The next three are rules for `Tokens.respell`, which is given stretches of tokens as (first place,
# last place). A rule gets the types and marks of one stretch. It returns edits, each as the first
# and the last token to replace, counted from 0 in the stretch, and the words to put in.
#
# The last two compute columns of the vocabulary, for a slice of its rows.


def _closed(vocabulary: Vocabulary, rows: list[int], marks: list[int]) -> list[Respelling]:
    first, last = rows
    return [(0, 1, [vocabulary.spellings[first] + vocabulary.spellings[last]])]


def _words_of_norm(vocabulary: Vocabulary, rows: list[int], marks: list[int]) -> list[Respelling]:
    return [(0, 0, vocabulary.norms[rows[0]].split())]


def _words_of_parts(vocabulary: Vocabulary, rows: list[int], marks: list[int]) -> list[Respelling]:
    return [(0, 0, vocabulary.column(_parts)[rows[0]])]


def _have_parts(vocabulary: Vocabulary, rows: slice) -> Array:
    return np.fromiter(map(bool, vocabulary.column(_parts)[rows]), bool)


def _parts(vocabulary: Vocabulary, rows: slice) -> list[list[str] | None]:
    """The words that each unknown word joins, if it does."""
    norms = vocabulary.norms[rows]
    parts: list[list[str] | None] = [None] * len(norms)
    unknown = [
        place
        for place in places_of(vocabulary.flags[rows] & _NEVER_OPENED == 0).tolist()
        if _SHORTEST_COMPOUND <= len(norms[place]) <= LONGEST_COMPOUND and norms[place].isalpha()
    ]
    if unknown:
        words = [norms[place] for place in unknown]
        for position, its_parts in parts_of(words, vocabulary.dictionary).items():
            parts[unknown[position]] = its_parts
    return parts
