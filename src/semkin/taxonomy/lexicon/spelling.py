"""Normalising spellings, so that `Hot-Dog`, `hot_dog` and `hot dog` are looked up by one *key*."""

import re
import unicodedata

_TYPOGRAPHY = str.maketrans(
    {
        "’": "'",
        "‘": "'",
        "ʼ": "'",
        "‐": "-",
        "–": "-",
        "—": "-",
        "\xad": "",
        "\u200b": "",
        "\ufeff": "",
    }
)

# Accents, Hebrew points and Arabic vowels. The marks of kana or Devanagari are never left off.
_OPTIONAL_MARKS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u064b-\u065f\u0670\u0640]")

ASCII_FOLDING = bytes(range(256)).lower().replace(b"_", b" ").replace(b"-", b" ")
"""What `word_key` does to single bytes."""


def word_key(text: str) -> str:
    """Fold letter case, and write each run of spaces, hyphens and underscores as one space."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY)
    return " ".join(text.casefold().replace("_", " ").replace("-", " ").split())


def squeezed(key: str) -> str:
    """A key without its separators and periods."""
    return key.replace(" ", "").replace(".", "")


def unmarked(key: str) -> str:
    """A key without the marks that people leave off when they type."""
    bare = _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFD", key))
    return unicodedata.normalize("NFC", bare)


def unaccented(key: str) -> str:
    """A key without any combining mark, even one that `unmarked` keeps."""
    if key.isascii():
        return key
    return "".join(c for c in unicodedata.normalize("NFD", key) if not unicodedata.combining(c))
