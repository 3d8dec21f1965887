"""Sorting characters into the classes by which texts are cut: letters, marks, symbols and so on.

Python's patterns know no Unicode categories, so a text is first written as the classes of its
characters. One character stands for each class, and ASCII stands for itself. So `Łódź €5` becomes
`éédé $5`. A *mark* here is a character that belongs to the one before, such as a combining accent.
"""

import re
import unicodedata

LETTER = "é"
MARK = "\u0301"
SYMBOL = "$"
UNSPACED = "中"
"""A letter of a script that puts no spaces between words."""
LEADING_VOWEL = "เ"
"""A Thai or Lao vowel that is written before its consonant, and belongs to it."""
PUNCTUATION_MARKS = frozenset('.,;:!?()[]"“”—|…«»¿¡。、，；：！？（）「」،؛؟।')
BREAK_MARKS = frozenset("\n\t-–*/•·●○▪■◦‣►")

_LOOKALIKES = {**dict.fromkeys("’‘´ʼ", "'"), **dict.fromkeys("‐‑–−", "-")}
_HAN = "\u3005\u3007\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_KANA = "\u3040-\u30ff\u31f0-\u31ff\uff66-\uff9d"
_THAI_LAO_MYANMAR_KHMER = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
# Soft hyphens, joiners, emoji's variation selectors and skin tones: they make no other word.
_SILENT = "\xad\u200c\u200d\u2060\ufe0e\ufe0f\U0001f3fb-\U0001f3ff"
# Unicode calls these letters, but they act as marks: some Thai and Lao vowels, and the voicing
# signs of half-width kana.
_TRAILING = "\u0e30\u0e32\u0e33\u0e45\u0eb0\u0eb2\u0eb3\uff9e\uff9f"
_LEADING = "\u0e40-\u0e44\u0ec0-\u0ec4"
_ORNAMENTS = "©®™\ufffc\ufffd\u2500-\u25ff"
_MOST_MARKS = 30
_EXTRA_MARKS = re.compile(f"{MARK}{{{_MOST_MARKS + 1},}}")
_COLOUR_CODE = re.compile(r"\x1b(?:\[[0-?]*[@-~]|\(B)")


def _is_among(ranges: str, character: str) -> bool:
    return bool(re.match(f"[{ranges}]", character))


def _class_of(character: str) -> str:
    category = unicodedata.category(character)
    usual = unicodedata.normalize("NFKC", character)
    if character.isascii() or character in _LOOKALIKES:
        return _LOOKALIKES.get(character, character)
    if character in PUNCTUATION_MARKS:
        return ";"
    if category[0] == "M" or _is_among(_SILENT + _TRAILING, character):
        return MARK
    if category == "Nd":
        return "0"
    if category[0] in "LN":
        if _is_among(_LEADING, character):
            return LEADING_VOWEL
        is_unspaced = _is_among(_HAN + _KANA + _THAI_LAO_MYANMAR_KHMER, character)
        return UNSPACED if is_unspaced else LETTER
    if usual in ("%", "&", "+", "-", "="):
        return usual
    is_symbol = category in ("Sc", "Sm", "So") and not _is_among(_ORNAMENTS, character)
    return SYMBOL if is_symbol else " "


class _Classes(dict[int, str]):
    """A table for `str.translate`, which works out a character's class when first asked."""

    def __missing__(self, code: int) -> str:
        its_class = self[code] = _class_of(chr(code))
        return its_class


_CLASSES = _Classes()


def prepared(text: str) -> str:
    """A text of the same length, with one kind of line break and with no colour codes.

    A terminal's code (ECMA-48), such as `ESC[31m`, becomes spaces. Its last letter would otherwise
    join the next word.
    """
    if "\r" in text:
        text = text.replace("\r\n", " \n").replace("\r", "\n")
    return _COLOUR_CODE.sub(lambda code: " " * len(code[0]), text) if "\x1b" in text else text


def classes(text: str) -> str:
    """The class of each character."""
    return text if text.isascii() else text.translate(_CLASSES)


def is_sign(form: str) -> bool:
    """Whether a token that is no punctuation is a symbol or an emoji."""
    return not form[:1].isalnum() and not form[-1:].isdigit()


def is_unspaced(form: str) -> bool:
    """Whether a token is of a script that puts no spaces between words."""
    return _CLASSES[ord(form[0])] in (UNSPACED, LEADING_VOWEL)


def is_ideograph(form: str) -> bool:
    return _is_among(_HAN, form)


def without_stacked_marks(token: str) -> str:
    """The token with each run of marks cut to 30, which no language exceeds (UAX 15).

    Unicode's normalisation takes quadratic time in such a run.
    """
    if len(token) <= _MOST_MARKS or token.isascii():
        return token
    runs = list(_EXTRA_MARKS.finditer(classes(token)))
    starts = [0, *(run.end() for run in runs)]
    stops = [*(run.start() + _MOST_MARKS for run in runs), len(token)]
    return "".join(token[start:stop] for start, stop in zip(starts, stops, strict=True))


def plain(form: str, drops_accents: bool = False) -> str:
    """A word with ASCII's digits and no silent characters. Only Latin letters lose accents."""
    if form.isascii():
        return form
    form = re.sub(r"\d", lambda digit: str(int(digit[0])), re.sub(f"[{_SILENT}]", "", form))
    if drops_accents:
        form = re.sub("(?<=[a-z])[\u0300-\u036f]+", "", unicodedata.normalize("NFD", form))
    return unicodedata.normalize("NFC", form)
