"""Closing up initials, so that `J. K. Rowling` is read as `J.K. Rowling`, and `z. B.` as `z.B.`."""

from collections.abc import Iterator

from semkin.engine.arrays import places_of
from semkin.text.flags import CASE
from semkin.text.tokens import Respelling, Tokens
from semkin.text.vocabulary import Vocabulary


def close_initials(tokens: Tokens) -> bool:
    """Make one token of each run of two or more letters with periods, and say if there was one."""
    is_period = tokens.types == tokens.vocabulary.rows(["."])[0]
    # Few words stand between two periods, so only those are looked at.
    between_periods = places_of(is_period[:-2] & is_period[2:]) + 1
    if not len(between_periods):
        return False
    has_letters = tokens.flags[between_periods] & CASE > 0
    runs = list(_runs(tokens, between_periods[has_letters].tolist()))
    tokens.respell(runs, _closed)
    return bool(runs)


def _runs(tokens: Tokens, between_periods: list[int]) -> Iterator[tuple[int, int]]:
    """The place of the first letter and of the last period of each run."""
    run = None
    for place in between_periods:
        previous = place - 2
        if not (_is_letter(tokens, place) and _is_letter(tokens, previous)):
            continue
        if run and run[1] == place - 1:
            run = run[0], place + 1
        elif not _ends_a_term(tokens, previous):
            if run:
                yield run
            run = previous, place + 1
    if run:
        yield run


def _is_letter(tokens: Tokens, place: int) -> bool:
    spelling = tokens.vocabulary.spellings[tokens.types.item(place)]
    return len(spelling) == 1 and spelling.isascii() and spelling.isalpha()


def _ends_a_term(tokens: Tokens, place: int) -> bool:
    """Whether a letter belongs to the word before, as in `He has hepatitis B. E. coli grew.`"""
    vocabulary = tokens.vocabulary
    word, letter = (vocabulary.norms[tokens.types.item(at)] for at in (place - 1, place))
    return f"{word} {letter}" in vocabulary.dictionary.lexicon.keys


def _closed(vocabulary: Vocabulary, rows: list[int], marks: list[int]) -> list[Respelling]:
    """A rule for `Tokens.respell`, which writes a run without its spaces."""
    return [(0, len(rows) - 1, ["".join(vocabulary.spellings[row] for row in rows)])]
