"""Cutting texts into tokens, in two steps.

Texts are first cut into *pieces*, at white space, and the distinct pieces are numbered. A pattern
then cuts each distinct piece into tokens, so it never sees the same one twice.

The pattern reads the `classes` of a piece's characters: ASCII stands for itself, and one character
stands for each other class. So `LETTER` is any other letter, `MARK` a combining accent or the like,
`UNSPACED` a letter of a script with no spaces, `LEADING_VOWEL` a Thai or Lao vowel that is written
before its consonant, and `SYMBOL` a sign such as `$`. `MARK` has nothing to do with a token's
*marks*, the flags that tie it to the token before.
"""

import random
import re
from collections.abc import Sequence
from itertools import repeat
from string import ascii_letters, digits
from typing import NamedTuple

import numpy as np

from semkin.engine.arrays import Array
from semkin.engine.kernels import splitting
from semkin.text.characters import (
    BREAK_MARKS,
    LEADING_VOWEL,
    LETTER,
    MARK,
    SYMBOL,
    UNSPACED,
    classes,
    prepared,
)
from semkin.text.flags import AFTER_HYPHEN, AFTER_SLASH, ATTACHED

Span = tuple[int, int]

END = ""
"""The piece, and the token, that follows each text."""
MINUS_IN_BRACKETS = "(-)"

_ALPHA = f"A-Za-z{LETTER}"
_LETTER = f"[{_ALPHA}{MARK}]"
_ALNUM = f"[{_ALPHA}{MARK}0-9]"
_WORD = f"[{_ALPHA}0-9]{_ALNUM}*+"
_MINUS = f"(?<![{_ALPHA}{MARK}0-9)%-])-"
"""A `-` that may be a minus sign, unlike the hyphens of `covid-19` and `3-5`."""
_TOKEN = re.compile(
    "|".join([
        r"[A-Za-z]{3,}+(?=[-/,.;:)]|$)",  # The commonest case comes first, for speed alone.
        rf"\d++(?i:st|nd|rd|th|'?s)(?!{_ALNUM})",  # 2nd, 1990s
        rf"(?:{_MINUS})?(?:\d++(?:[.,]\d++)++|(?<![\w.,)%])\.\d++)",  # -3.5, 1,000, .5
        rf"(?:{_MINUS})?\d++(?!{_LETTER}++\d|'{_LETTER})",  # The 128 of 128GB, and not of 128f3a
        rf"[{_ALPHA}]{_LETTER}{{2,}}+(?=\d++(?!{_LETTER}))",  # The covid of covid19; B12 is one
        r"[A-Za-z](?:\.[A-Za-z]\b)+\.?",  # U.S.
        rf"[A-Za-z](?:\+\+|#)|(?i:ab|[a-do])[+-](?![{_ALPHA}0-9-])",  # C++, C#, A+, O-
        rf"{_WORD}(?:'{_WORD})*",  # Any other word, with its apostrophes: don't
        rf"{LEADING_VOWEL}?[{LEADING_VOWEL}{UNSPACED}]{MARK}*",  # One letter of an unspaced script
        rf"[{SYMBOL}%&]{MARK}*|{_MINUS}\{SYMBOL}",  # A sign, or the -$ of -$5
        # Signs that compare or add, as in <5 and a=b, but not those of <b>, => and ====
        r"^[<>]=?$|[<>]=?(?=[-.$]?\d)|(?<![<>=+])[=+](?![=+>])",
        r"""\(-\)|[.,;:!?()\[\]"|]""",  # `MINUS_IN_BRACKETS`, and punctuation
    ])
)  # fmt: skip
"""It reads the `classes` of a piece's characters. Punctuation is kept, so no phrase crosses it."""
is_one_token = re.compile(
    r"[A-Za-zÀ-ÖØ-öø-ɏΑ-Ρα-ωЀ-џ]+|[A-Za-z]{0,2}[0-9]+|[0-9]+(?:[.,][0-9]+)+|[.,;:()]"
).fullmatch
"""A quick test for a piece that is plainly one token, which spares most pieces `_TOKEN`."""

_SPACES = "\t\n\x0b\x0c\r\x1c\x1d\x1e\x1f "
_PIECE = re.compile(f"[^{_SPACES}]+|\n|(?<=[^{_SPACES}])\t")
"""A line end is a piece too, and so is a tab right after a piece."""
_MARKS_OF_GAP = {"": ATTACHED, "-": ATTACHED | AFTER_HYPHEN, "/": ATTACHED | AFTER_SLASH}
"""The marks of a token, by what stands between it and the word before."""
_MARKS_OF_JOINER = bytes(_MARKS_OF_GAP.get(chr(byte), 0) for byte in range(256))
"""The same as a table for `bytes.translate`: from the byte of a `-` or a `/` to its marks."""
_PUNCTUATION_CLASSES = '.,;:!?()[]"|'
_SEPARATOR = bytes([splitting.SEPARATOR])
_SEED = random.SystemRandom().getrandbits(32)
"""The seed of the pieces' hash. It is random, so that no text can be written to collide.

No result depends on it.
"""


class NumberedPieces(NamedTuple):
    """The pieces of some texts, each as its position in `distinct`."""

    distinct: list[str]
    numbers: Array
    marks: Array
    """How each piece stands to the one before."""


def _byte_kinds() -> Array:
    """For each of the 256 bytes, the kind by which the kernel tells where a piece ends."""
    kinds = np.full(256, splitting.OTHER, np.uint8)
    kinds[0x80:] = splitting.WIDE
    kinds[splitting.SEPARATOR] = splitting.END_OF_TEXT
    for characters, kind in (
        (_SPACES, splitting.SPACE),
        ("\t", splitting.TAB),
        ("\n", splitting.NEWLINE),
        ("-/", splitting.JOINER),
        ('(["', splitting.OPENER),
        (",;:!?)]", splitting.CLOSER),
        (".", splitting.PERIOD),
        (ascii_letters + digits, splitting.ALPHANUMERIC),
    ):
        kinds[list(characters.encode())] = kind
    return kinds


_BYTE_KINDS = _byte_kinds()


def pieces_of(text: str) -> list[str]:
    """The pieces of one text, and `END`."""
    # A printable text has no tab, line end or colour code, so a plain split is enough.
    pieces = text.split() if text.isprintable() else _PIECE.findall(prepared(text))
    pieces.append(END)
    return pieces


def numbered_pieces(texts: Sequence[str]) -> NumberedPieces:
    """The pieces of many texts, cut by a kernel while other threads run.

    The kernel also cuts at hyphens and around punctuation. So its pieces are smaller than those of
    `pieces_of`, but they give the same tokens.
    """
    data = _encoded(texts)
    if b"\r" in data or b"\x1b" in data:  # Other line ends, or a terminal's colour codes
        data = _encoded(list(map(prepared, texts)))
    text = np.frombuffer(data, np.uint8)
    # These are sized for the worst case, since memory that is never written costs nothing.
    numbers = np.empty(len(text), np.int32)
    joiners = np.zeros(len(text), np.uint8)  # For each piece, any `-` or `/` that joins it on.
    spellings = np.empty(2 * len(text) + 1, np.uint8)
    # Guess that there is a distinct piece for every 128 bytes, and start again if there are more.
    capacity = 2 << (len(text) // 128).bit_length()
    while True:
        starts = np.empty(capacity, np.int64)
        table = splitting.PieceTable(np.zeros(4 * capacity, np.int64), starts, spellings)
        piece_count, distinct_count = splitting.number_pieces.run_compiled(
            text, _BYTE_KINDS, _SEED, table, numbers, joiners
        )
        if piece_count >= 0:  # It is negative if the table was full.
            break
        capacity *= 8
    # `spellings` now has the distinct pieces, each followed by `_SEPARATOR`. No piece has a space,
    # so they are decoded at once, with spaces between them and without the last separator.
    joined = spellings[: starts[distinct_count] - 1].tobytes().replace(_SEPARATOR, b" ")
    marks = np.frombuffer(joiners[:piece_count].tobytes().translate(_MARKS_OF_JOINER), np.uint8)
    return NumberedPieces(
        joined.decode("utf-8", "surrogatepass").split(" "), numbers[:piece_count], marks
    )


def _encoded(texts: Sequence[str]) -> bytes:
    """The texts in UTF-8, with `_SEPARATOR` after each."""
    return _SEPARATOR.join([*map(str.encode, texts, repeat("utf-8"), repeat("surrogatepass")), b""])


def token_spans(piece: str) -> list[Span]:
    """Where each token of a piece starts and ends."""
    return list(map(re.Match.span, _TOKEN.finditer(classes(piece))))


def cut(piece: str) -> tuple[list[str], list[int]]:
    """The tokens of a piece, and the flags that say how each stands to the word before it."""
    kinds = classes(piece)
    tokens = []
    marks = []
    word_end = -1  # Where the token before ends, if that is a word
    for match in _TOKEN.finditer(kinds):
        start, end = match.span()
        tokens.append(piece[start:end])
        # Punctuation is tied to nothing. The test for a digit tells it from a number such as `.5`.
        if kinds[start] in _PUNCTUATION_CLASSES and not kinds[end - 1].isdigit():
            marks.append(0)
            word_end = -1
        else:
            marks.append(_MARKS_OF_GAP.get(kinds[word_end:start], 0) if word_end >= 0 else 0)
            word_end = end
    # A bullet, a dash or a line end is a token only at the start of a piece. Add it here, unless
    # the pattern took it into the first token, as in `-5`.
    if piece[0] in BREAK_MARKS and not (tokens and tokens[0][0] == piece[0]):
        return [piece[0], *tokens], [0, *marks]
    return tokens, marks
