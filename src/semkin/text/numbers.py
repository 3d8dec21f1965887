"""Making one token of each number that is written as several, such as `twenty five`.

This module finds the runs of tokens that may hold one, and `numerals.py` works out its value.
"""

from collections.abc import Iterator

import numpy as np

from semkin.engine.arrays import Array
from semkin.text import flags
from semkin.text.numerals import CURRENCIES, numerals
from semkin.text.tokens import Respelling, Tokens
from semkin.text.vocabulary import Vocabulary

_LINKS = frozenset({"a", "and"})
"""As in `a hundred and five`."""


def join_numerals(tokens: Tokens) -> None:
    """Give its digits to each number of several words: `twenty five`, `2 million`, `10k`."""
    tokens.respell(_runs_of_number_words(tokens), _numerals_in)


def _runs_of_number_words(tokens: Tokens) -> Iterator[tuple[int, int]]:
    """The first and the last token of each run that may hold such a number."""
    types = tokens.types
    vocabulary = tokens.vocabulary
    may_lead = vocabulary.column(_may_lead)
    places = tokens.having(flags.NUMBER_WORD)
    run = None
    # Most number words stand alone, and are digits already.
    for last in places[may_lead[types[places - 1]]].tolist():
        first = last - 1
        row_before = types.item(first - 1)
        if may_lead.item(row_before) or vocabulary.norms[row_before] in CURRENCIES:
            first -= 1
        if run and first <= run[1] + 1:  # It goes on from the run before.
            first = run[0]
        elif run:
            yield run
        run = first, last
    if run:
        yield run


def _may_lead(vocabulary: Vocabulary, rows: slice) -> Array:
    """Whether each row may stand before another word of the same number."""
    is_link = np.fromiter(map(_LINKS.__contains__, vocabulary.norms[rows]), bool)
    return np.asarray(is_link | (vocabulary.flags[rows] & (flags.NUMBER | flags.NUMBER_WORD) > 0))


def _numerals_in(vocabulary: Vocabulary, rows: list[int], marks: list[int]) -> list[Respelling]:
    """A rule for `Tokens.respell`, which puts digits in the place of each number of a run."""
    words = []
    for row in rows:
        # The norm of `twenty` is 20 already, but only the word can start `twenty five`.
        is_word = vocabulary.flags.item(row) & flags.NUMBER_WORD
        words.append(vocabulary.spellings[row].lower() if is_word else vocabulary.norms[row])
    return [(first, last, [digits]) for first, last, digits in numerals(words)]
