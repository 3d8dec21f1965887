"""The runs of three letters in words, by which words that the taxonomy lacks are compared."""

from collections.abc import Sequence

import numpy as np

from semkin.engine.arrays import Array, owners

_SHORTEST = 5
"""Shorter words get no trigrams. They are often acronyms, and would share trigrams by chance."""
_BITS_OF_A_CHARACTER = 21
_ONE_CHARACTER = (1 << _BITS_OF_A_CHARACTER) - 1


def trigrams(words: Sequence[str]) -> tuple[Array, Array]:
    """For each trigram of some words: its word's place, and its three characters as one integer.

    A space stands before and after each word, so a word has a trigram centred on each letter.
    The words themselves must have no spaces.
    """
    letters = np.frombuffer(f" {' '.join(words)} ".encode("utf-32-le"), np.uint32).astype(np.int64)
    keys = (letters[:-2] << _BITS_OF_A_CHARACTER | letters[1:-1]) << _BITS_OF_A_CHARACTER
    keys |= letters[2:]
    keys = keys[letters[1:-1] != ord(" ")]
    sizes = np.fromiter(map(len, words), np.int64, len(words))
    rows = owners(sizes)
    is_long = sizes[rows] >= _SHORTEST
    return rows[is_long], keys[is_long]


def trigram_spelling(key: int) -> str:
    codes = (key >> place * _BITS_OF_A_CHARACTER & _ONE_CHARACTER for place in (2, 1, 0))
    return "".join(map(chr, codes)).replace(" ", "_")
