"""Reading English numbers in words, such as `two hundred and five`, and Roman numerals.

A number is read from the left. Units and tens add to an open *group*, and a scale such as
`thousand` multiplies the group and moves it to the total.
"""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

_UNITS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"
_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
_ROMAN_UNITS = "", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"

_VALUES = {word: value for value, word in enumerate(_UNITS.split())}
_VALUES |= {word: 10 * value for value, word in enumerate(_TENS, 2)}
_SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_SUFFIXES = {"k": 10**3, "bn": 10**9}
_SUFFIXES_OF_MONEY = _SUFFIXES | {"m": 10**6, "b": 10**9}
"""Elsewhere, `5m` is as likely a length."""
_MOST_DIGITS = 15
_BEFORE_A_SUFFIX = re.compile(r"(?!401$)[1-9]\d{0,2}(\.\d+)?|0\.\d+")
"""`2700K` is a temperature, and `401k` a pension."""

DIGITS = {word: str(value) for word, value in (_VALUES | _SCALES).items()}
ROMAN = {"x" * (value // 10) + _ROMAN_UNITS[value % 10]: str(value) for value in range(1, 40)}
DOUBTFUL_ROMAN = frozenset({"i", "iv", "v", "vi", "x", "xi", "xx", "xxx"})
"""These are as often letters, words or abbreviations."""
CURRENCIES = frozenset({"dollar", "euro", "pound"})
ORDINALS = {f"{value}{word[-2:]}": word for value, word in enumerate(_ORDINALS.split(), 1)}
"""`second` for `2nd`. Ordinals are read as words, since `second` is a unit of time too."""
_UNIT_ORDINALS = {word: digits for digits, word in list(ORDINALS.items())[:9]}
NUMBER_WORDS = frozenset({*DIGITS, *_SUFFIXES_OF_MONEY, *_UNIT_ORDINALS, "minus"})
"""A number of several words ends with one of these."""


def numerals(words: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    """The first and last word, and the digits, of each number of several words."""
    first = 0
    while first < len(words):
        is_negative = words[first] == "minus"
        stop, value = _longest(words, first + is_negative)
        following = words[stop] if stop < len(words) else ""
        if following in _UNIT_ORDINALS and words[stop - 1] in _TENS and stop > first:
            yield first, stop, f"{value // 10}{_UNIT_ORDINALS[following]}"  # 21st
            stop += 1
        elif stop > first + 1:
            yield first, stop - 1, f"{(-value if is_negative else value).normalize():f}"
        first = max(stop, first + 1)


def _longest(words: Sequence[str], first: int) -> tuple[int, Decimal]:
    """Where the number that starts at `first` stops, and its value."""
    suffixes = _SUFFIXES_OF_MONEY if first and words[first - 1] in CURRENCIES else _SUFFIXES
    scale = suffixes.get(words[first + 1]) if first + 1 < len(words) else None
    if scale and _BEFORE_A_SUFFIX.fullmatch(words[first]):
        return first + 2, Decimal(words[first]) * scale
    # In `two million three hundred five`, the total is two million and the open group is 305.
    total = Decimal(0)
    group = Decimal(0)
    room = 100  # A word may add less than this to the group.
    ceiling = 10**12  # A later scale must be under this.
    stop = first
    for place in range(first, len(words)):
        word = words[place]
        is_first = place == first
        # `zero` may only start a number. A scale must start it, or have a group to multiply.
        if word in _VALUES and _VALUES[word] < room and (is_first or _VALUES[word]):
            group += _VALUES[word]
            room = 10 if _VALUES[word] >= 20 else 0  # Only the tens take a unit after them.
        elif word == "hundred" and group < 100 and (is_first or group):
            group = (group or Decimal(1)) * 100
            room = 100
        elif 100 < _SCALES.get(word, 0) < ceiling and (is_first or group):
            ceiling = _SCALES[word]
            total += (group or 1) * ceiling
            group = Decimal(0)
            room = 100
        elif is_first and len(word) <= _MOST_DIGITS and word.replace(".", "", 1).isdecimal():
            group = Decimal(word)
            room = 0
        elif (is_first and word == "a") or (word == "and" and stop == place and not is_first):
            # These count only if the number goes on: `a thousand`, `hundred and five`.
            following = words[place + 1] if place + 1 < len(words) else ""
            goes_on = following in _SCALES if is_first else room == 100 and following in _VALUES
            if not goes_on:
                break
            if is_first:
                group += 1
            continue
        else:
            break
        stop = place + 1
    return stop, total + group
