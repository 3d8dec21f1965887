"""Giving flags to the spellings that are new to a vocabulary, in one pass over their bytes.

Some flags follow from a spelling's *shape*: `Cat` is capitalised, and `3.5` is a number. The others
come from the dictionary. The pass also picks out the few spellings that need a closer look in
Python, such as `colour`, whose usual spelling is another, and `US`, which may be the country or
the pronoun.

A *plain* spelling is ASCII letters and digits, or a simple decimal. To *respell* is to replace a
form by its usual spelling. A form's *traits* are further bits that the dictionary has for it.
"""

import re

import numpy as np

from semkin.engine.arrays import Array
from semkin.engine.kernels.dispatch import In, Kernel, Out, inlined
from semkin.text.dictionary import Dictionary
from semkin.text.flags import (
    ACRONYM,
    ALL_CAPITALS,
    CAPITALISED,
    HAS_LOWER_CASE,
    NUMBER,
    NUMBER_WORD,
    SEVERAL_WORDS,
    STOP_WORD,
    UNSPACED,
)
from semkin.text.traits import ALSO_ACRONYM, ALSO_GIVEN_NAME

is_plain = re.compile(r"[A-Za-z0-9]+|[0-9]+\.[0-9]*[1-9]").fullmatch
"""Whether a token needs no more than lower case to be looked up."""
UNFLAGGED = -1
"""Stands for the flags of a plain spelling until they are worked out."""

_NINE, _CAPITAL_A, _CAPITAL_Z, _SMALL_A = b"9AZa"
_SMALL_I, _SMALL_V, _SMALL_X = b"ivx"
_LOWER_CASE_BIT = 0x20
_KEPT_WHEN_RESPELT = NUMBER_WORD | SEVERAL_WORDS
"""`twenty` is respelt `20` and takes the flags of that, but is still a number word."""


def flag_spellings(
    plain: list[str], forms: Array, word_flags: Array, dictionary: Dictionary, respells: bool
) -> list[int]:
    """Complete the flags of some spellings, and return the places of those that need more work.

    Args:
        plain: The spellings, with `""` in the place of each that is not plain.
        forms: The position of each in the dictionary, or -1.
        word_flags: The flags so far, which are `UNFLAGGED` for a plain spelling.
        dictionary: The source of the flags that do not follow from a shape.
        respells: If False, only the shapes are flagged, and no spelling needs more work.
    """
    text = np.frombuffer("\0".join([*plain, ""]).encode(), np.uint8)
    notable = np.empty(len(plain), np.int32)
    count = _flag_spellings(
        text,
        dictionary.usual,
        dictionary.flags,
        dictionary.traits,
        respells,
        forms,
        word_flags,
        notable,
        steps=4 * len(text),
    )
    return list(notable[:count].tolist())


@inlined
def _flags_of_shape(first_byte: int, last_byte: int, has_upper: bool, has_lower: bool) -> int:
    shape = 0
    if has_lower:
        shape = HAS_LOWER_CASE
    elif has_upper:
        shape = ALL_CAPITALS | CAPITALISED
    if _CAPITAL_A <= first_byte <= _CAPITAL_Z:
        shape |= CAPITALISED
    if first_byte <= _NINE and last_byte <= _NINE:  # In ASCII, digits come before letters.
        shape |= NUMBER
    return shape


@Kernel
def _flag_spellings(
    text: In,
    usual_of_form: In,
    flags_of_form: In,
    traits_of_form: In,
    respells: bool,
    forms: In,
    word_flags: Out,
    notable: Out,
) -> int:
    """The loop of `flag_spellings`. `text` has the spellings, with a NUL after each.

    The places that need more work go to `notable`, and their count is returned.
    """
    count = 0
    position = 0
    for word in range(len(forms)):
        start = position
        has_upper = False
        has_lower = False
        is_roman = True  # Whether it may be a Roman numeral: only I, V and X.
        while text[position]:
            byte = text[position]
            has_upper |= _CAPITAL_A <= byte <= _CAPITAL_Z
            has_lower |= byte >= _SMALL_A
            letter = byte | _LOWER_CASE_BIT
            is_roman &= (letter == _SMALL_I) | (letter == _SMALL_V) | (letter == _SMALL_X)
            position += 1
        flags = word_flags[word]
        if flags == UNFLAGGED:
            flags = _flags_of_shape(text[start], text[position - 1], has_upper, has_lower)
        is_roman &= position > start
        position += 1

        if respells:
            form = forms[word]  # The dictionary's arrays have a last entry for -1.
            usual = usual_of_form[form]
            flags |= flags_of_form[usual] | (flags_of_form[form] & _KEPT_WHEN_RESPELT)
            may_be_other = is_roman or traits_of_form[usual] & (ALSO_ACRONYM | ALSO_GIVEN_NAME) > 0
            if usual != form or may_be_other or flags & (STOP_WORD | UNSPACED | ACRONYM):
                notable[count] = word
                count += 1
        word_flags[word] = flags
    return count
