"""A hash of each text's words in their order, which tells `dog bites man` from `man bites dog`.

A bag of terms forgets the order, so these are kept beside it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from semkin.engine.arrays import Array, ranges, starts_of
from semkin.engine.storage.strings import picked
from semkin.text import flags
from semkin.text.tokens import Tokens

MIXER = -0x61C8864680B583EB
"""A large odd number, by which to make one key of two."""


class Wordings(NamedTuple):
    words: Array
    """For each text, a hash of its words."""
    tokens: Array
    """For each text, a hash of its words and its punctuation."""
    compounds: frozenset[str]
    """The words that the reader split into two tokens, such as `smartwatch`."""

    @classmethod
    def of(cls, tokens: Tokens, word_places: Array) -> "Wordings":
        """The wordings of some texts. `word_places` are the tokens that count as words."""
        keys = tokens.vocabulary.keys.take(tokens.types)
        of_words = sequence_hashes(keys.take(word_places), word_places.searchsorted(tokens.starts))
        return cls(of_words, sequence_hashes(keys, tokens.starts), _compounds(tokens))

    @classmethod
    def joined(cls, parts: Sequence["Wordings"]) -> "Wordings":
        words, tokens, compounds = zip(*parts, strict=True)
        return cls(np.concatenate(words), np.concatenate(tokens), frozenset().union(*compounds))


def sequence_hashes(keys: Array, starts: Array) -> Array:
    """A polynomial hash of each run of keys, which changes with their order."""
    sizes = np.diff(starts)
    powers = np.full(sizes.max(initial=0), MIXER).cumprod()
    # Multiply each key by a power of `MIXER` for its place in its run, and sum each run as a
    # difference of running totals. Overflow wraps around, which does a hash no harm.
    running = starts_of(keys * powers.take(ranges(np.zeros_like(sizes), sizes)))
    return np.asarray(np.diff(running[starts]))


def _compounds(tokens: Tokens) -> frozenset[str]:
    """The words that the reader split in two, joined again with the second part as its lemma.

    So `smartwatches` gives `smartwatch`.
    """
    second_parts = tokens.having(flags.SAME_WORD)
    first_types = tokens.types[second_parts - 1].astype(np.int64)
    pairs = np.unique(first_types << 32 | tokens.types[second_parts])
    firsts = picked(tokens.vocabulary.norms, pairs >> 32)
    lasts = picked(tokens.vocabulary.lemmas, pairs & 0xFFFFFFFF)
    return frozenset(map(str.__add__, firsts, lasts))
