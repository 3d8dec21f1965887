"""Closing up codes, so that `KX-TS108W` and `KXTS108W` are one word, and `USB-C` and `USB C` too.

A *code* is a name of letters and digits, such as a product's model number. A *chain* is a series of
tokens with no space between them, and a *segment* is what stands between two of its hyphens or
slashes. The kinds of two segments decide whether they are parts of one code.

Those hyphens and slashes are not tokens. Each token after a chain's first has the mark `ATTACHED`,
and one that follows a hyphen or a slash has a further mark for that. So a token goes on a segment
only if `ATTACHED` is its sole mark. The space of `USB C` is treated as a hyphen.
"""

import numpy as np

from semkin.engine.arrays import Array, places_of
from semkin.engine.kernels.dispatch import In, Kernel, Out
from semkin.text import english, flags
from semkin.text.cutting import cut
from semkin.text.flags import ATTACHED, NO_WORD
from semkin.text.tokens import Respelling, Tokens
from semkin.text.vocabulary import Vocabulary

# The kinds of token and of segment. A fragment has a few letters that make no word: `USB`, `Wal`.
# A short word has up to three letters. A mixed one has letters and digits, or is a segment of
# several tokens. One of the kind `_OTHER` is never part of a code.
_WORD, _SHORT_WORD, _FRAGMENT, _LETTER, _DIGITS, _MIXED, _OTHER = range(7)

_LONGEST_FRAGMENT = 4
_DIGITS_IN_A_SERIAL = 9
"""More than a date has."""
_BETWEEN_CODES = frozenset({"to", "and"})
"""Words that stand between two codes and are part of neither, as in `HDMI-to-VGA`."""
_IS_LISTED = flags.KNOWN | flags.STOP_WORD | flags.NEGATION


def close_codes(tokens: Tokens) -> None:
    """Take the hyphens and slashes out of codes, and cut them as if they never had any."""
    kinds = tokens.vocabulary.column(_kinds).take(tokens.types)
    is_linked = tokens.marks & ATTACHED
    letters = places_of(kinds == _LETTER)
    # A single letter after a fragment joins its chain despite the space: `USB C`.
    for place in letters[kinds[letters - 1] == _FRAGMENT].tolist():
        if not _opens_initials(tokens, place):
            is_linked[place] = True
    linked = places_of(is_linked)
    firsts, lasts = np.empty((2, len(linked)), np.int64)
    count = _doubtful_chains(linked, kinds, tokens.marks, firsts, lasts, steps=5 * len(linked))
    tokens.respell(zip(firsts[:count].tolist(), lasts[:count].tolist(), strict=True), _codes_in)


def _opens_initials(tokens: Tokens, place: int) -> bool:
    """Whether a single capital follows the letter at this place, as in `Akzo N V` or `N. V`."""
    following = tokens.spellings(slice(place + 1, place + 3))
    word = following[1] if following[0] == "." else following[0]
    return len(word) == 1 and word.isupper()


@Kernel
def _doubtful_chains(linked: In, kinds: In, marks: In, firsts: Out, lasts: Out) -> int:
    """List the first and the last token of each chain that may hold a code, and count them.

    Most chains are words with hyphens, or numbers with their units, and are passed over. `linked`
    has the places of the tokens that are in one chain with the token before.
    """
    count = 0
    first = 0
    is_doubtful = False
    for entry in range(len(linked)):
        place = linked[entry]
        if entry == 0 or linked[entry - 1] < place - 1:
            first = place - 1
            is_doubtful = False
        left = kinds[place - 1]
        is_after_separator = marks[place] != ATTACHED
        # It takes a separator after a fragment, or one with a `_WORD` on neither side.
        if is_after_separator and (left == _FRAGMENT or (left != _WORD and kinds[place] != _WORD)):
            is_doubtful = True
        is_last = entry + 1 == len(linked) or linked[entry + 1] > place + 1
        if is_last and is_doubtful:
            firsts[count] = first
            lasts[count] = place
            count += 1
    return count


def _segments(
    vocabulary: Vocabulary, rows: list[int], marks: list[int]
) -> tuple[list[int], list[str], list[int]]:
    """The first token, the spelling and the kind of each segment of a chain.

    `rows` are the types of the chain's tokens. The first list ends with the length of the chain.
    """
    kind_of = vocabulary.column(_kinds)
    starts: list[int] = []
    segments: list[str] = []
    kinds: list[int] = []
    for place, row in enumerate(rows):
        kind = kind_of.item(row)
        if place and marks[place] == ATTACHED:
            segments[-1] += vocabulary.spellings[row]
            kinds[-1] = _OTHER if _OTHER in (kind, kinds[-1]) else _MIXED
        else:
            starts.append(place)
            segments.append(vocabulary.spellings[row])
            kinds.append(kind)
    starts.append(len(rows))
    return starts, segments, kinds


def _codes_in(vocabulary: Vocabulary, rows: list[int], marks: list[int]) -> list[Respelling]:
    """The first token, the last token and the closed spelling's tokens of each code in a chain."""
    starts, segments, kinds = _segments(vocabulary, rows, marks)
    # A serial number, three or more segments of digits that are too long for a date, is one code.
    is_serial = len(kinds) > 2 and set(kinds) == {_DIGITS}
    is_serial = is_serial and sum(map(len, segments)) >= _DIGITS_IN_A_SERIAL
    codes = []
    first = 0
    # The segments from `first` to `last` make a code, which grows while the next one joins it.
    for last, kind in enumerate(kinds):
        if last + 1 < len(kinds):
            has_slash = marks[starts[last + 1]] & flags.AFTER_SLASH > 0
            is_in_code = _MIXED in kinds[first : last + 2]
            is_short = len(segments[last + 1]) <= _LONGEST_FRAGMENT
            # Digits that open a code and are followed by more digits make a range: `10-20GB`.
            is_range = last == first and kind == _DIGITS and segments[last + 1][0].isdigit()
            joins = not is_range and _joins(kind, kinds[last + 1], is_in_code, is_short, has_slash)
            if is_serial or joins:
                continue
        if last > first:
            closed = "".join(segments[first : last + 1])
            closed_tokens, _ = cut(closed)
            codes.append((starts[first], starts[last + 1] - 1, closed_tokens))
        first = last + 1
    return codes


def _joins(left: int, right: int, is_in_code: bool, is_short: bool, has_slash: bool) -> bool:
    """Whether two segments of the kinds `left` and `right` are parts of one code.

    `is_in_code` says that they or the code so far have a mixed segment, and `is_short` that the
    right one is no longer than a fragment.
    """
    if _OTHER in (left, right) or left == _WORD:
        return False
    if right == _WORD:
        return left == _FRAGMENT and is_short and not has_slash  # Wal-Mart
    if has_slash:  # DSC-W150/B, and not 2GB/16GB
        return is_in_code and is_short and right != _MIXED
    if is_in_code or _FRAGMENT in (left, right):
        return True
    return left in (_LETTER, _SHORT_WORD) and right == _DIGITS  # B-12


def _kinds(vocabulary: Vocabulary, rows: slice) -> Array:
    """The column of each row's kind."""
    is_english = vocabulary.dictionary.is_english
    words = zip(
        vocabulary.spellings[rows],
        vocabulary.norms[rows],
        vocabulary.flags[rows].tolist(),
        strict=True,
    )
    return np.array([_kind(*word, is_english) for word in words], np.uint8)


def _kind(spelling: str, norm: str, row_flags: int, is_english: bool) -> int:
    if row_flags & NO_WORD or norm in _BETWEEN_CODES or not spelling.isalnum():
        return _OTHER
    if not spelling.isalpha():
        return _DIGITS if spelling.isdigit() else _MIXED
    length = len(spelling)
    if length > _LONGEST_FRAGMENT:
        return _WORD
    if length == 1 and not row_flags & flags.STOP_WORD:
        return _LETTER
    # Outside English there is no telling a word from a fragment, so three letters make a word.
    is_word = row_flags & _IS_LISTED or norm in english.PREFIXES or (not is_english and length > 2)
    if not is_word:
        return _FRAGMENT
    return _SHORT_WORD if length < _LONGEST_FRAGMENT else _WORD
