"""Making one token of each number that is written as several, such as `twenty five`.

This module finds the runs of tokens that may hold one, and `numerals.py` works out its value.
"""

from collections.abc import Iterator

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
    token_flags = tokens.flags.data
    types = tokens.types.data
    norms = tokens.vocabulary.norms

    def may_lead(place: int) -> bool:
        return (
            token_flags[place] & (flags.NUMBER | flags.NUMBER_WORD) > 0
            or norms[types[place]] in _LINKS
        )

    run = None
    # Most number words stand alone, and are digits already.
    for last in tokens.having(flags.NUMBER_WORD).tolist():
        if not may_lead(last - 1):
            continue
        first = last - 1
        if may_lead(first - 1) or norms[types[first - 1]] in CURRENCIES:
            first -= 1
        if run and first <= run[1] + 1:  # It goes on from the run before.
            first = run[0]
        elif run:
            yield run
        run = first, last
    if run:
        yield run


def _numerals_in(vocabulary: Vocabulary, rows: list[int], marks: list[int]) -> list[Respelling]:
    """A rule for `Tokens.respell`, which puts digits in the place of each number of a run."""
    words = []
    for row in rows:
        # The norm of `twenty` is 20 already, but only the word can start `twenty five`.
        is_word = vocabulary.flags.item(row) & flags.NUMBER_WORD
        words.append(vocabulary.spellings[row].lower() if is_word else vocabulary.norms[row])
    return [(first, last, [digits]) for first, last, digits in numerals(words)]
