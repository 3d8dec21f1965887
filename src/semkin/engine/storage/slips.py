"""Finding the strings that lie a few slips of the keyboard from a text."""

import re
from collections.abc import Callable

import numpy as np

from semkin.engine.arrays import Array, split_by_cost

LONGEST_TEXT = 200
COSTS = np.array([1, 0.9, 0.5, 0.6])
"""Of an edit and, unless the two sound alike, of a wrong first letter, a letter too many, and a
letter that only one side has. `benchmarks/lexicon.py spelling` fits them."""
_SPELLINGS = {"ph": "f", "ck": "k", "kn": "n", "wr": "r", "wh": "w", "rh": "r"}
_SPELLING, _REPEAT = re.compile("|".join(_SPELLINGS)), re.compile(r"(\D)(?=\1)")
_BYTES_AT_ONCE = 1 << 22

_BYTES = np.arange(256, dtype=np.uint32)
_STARTS_CHARACTER = (_BYTES > 0) & (_BYTES >> 6 != 0b10)
_BIT_OF_BYTE = _STARTS_CHARACTER.astype(np.uint32) << _BYTES % 32


class SlipFinder:
    """Each string's length and set of letters rule out nearly all before any is decoded."""

    def __init__(self, take: Callable[[Array], list[str]], text: Array, starts: Array) -> None:
        """`text` holds the strings in UTF-8, each with a NUL after it. `take` decodes some."""
        self._take = take
        lengths, letters = np.empty((2, len(starts) - 1), np.uint32)
        starts = starts.astype(np.int64)
        for part in split_by_cost(starts, _BYTES_AT_ONCE):
            piece = text[starts[part.start] : starts[part.stop]]
            lengths[part], letters[part] = _outlines(piece, starts[part] - starts[part.start])
        capped = np.minimum(lengths, 255).astype(np.uint8)
        self._order = np.argsort(capped, kind="stable")
        self._firsts = capped[self._order].searchsorted(np.arange(256))
        self._letters = letters[self._order]

    def __call__(self, text: str) -> tuple[Array, Array]:
        """The rising positions of the strings within reach, and how unlikely each one is."""
        positions, faults = self.faults(text)
        return positions, faults @ COSTS

    def faults(
        self, text: str, most: int = 0, are_wanted: Callable[[Array], Array] | None = None
    ) -> tuple[Array, Array]:
        """The same, with a row of the counts that `COSTS` weighs.

        `most` limits the edits, and `are_wanted` gives a mask of the positions to consider.
        """
        nothing = np.zeros(0, np.int64), np.zeros((0, len(COSTS)))
        if not 0 < len(text) <= LONGEST_TEXT:
            return nothing
        most = most or 1 + sum(len(text) >= length for length in (4, 9, 16))
        encoded = np.frombuffer(text.encode("utf-8", "surrogatepass"), np.uint8)
        own = _outlines(encoded, np.zeros(1, np.int64))[1][0]
        near = slice(self._firsts[len(text) - most], self._firsts[len(text) + most + 1])
        letters = self._letters[near]
        # One edit brings in one letter at most, and takes away one at most.
        changed = np.maximum(np.bitwise_count(letters & ~own), np.bitwise_count(own & ~letters))
        positions = np.sort(self._order[near][changed <= most])
        if are_wanted:
            positions = positions[are_wanted(positions)]
        if not len(positions):
            return nothing
        # Late, since importing these takes longer than a query does.
        from rapidfuzz.distance import OSA
        from rapidfuzz.process import cdist

        others = self._take(positions)
        edits = cdist([text], others, scorer=OSA.distance, score_cutoff=most)[0]
        close = np.flatnonzero(edits <= most)
        sound = _sound(text)
        rows = [
            (count, 0, 0, 0) if _sound(other) == sound else (count, *_differences(text, other))
            for count, other in ((edits[at], others[at]) for at in close.tolist())
        ]
        return positions[close], np.array(rows, float).reshape(-1, len(COSTS))


def _sound(word: str) -> str:
    """The same for spellings that differ in a doubled or silent letter, or in `ph` for `f`."""
    return _REPEAT.sub("", _SPELLING.sub(lambda found: _SPELLINGS[found[0]], word))


def _differences(text: str, other: str) -> tuple[int, ...]:
    return other[:1] != text[0], max(len(text) - len(other), 0), len({*text} ^ {*other})


def _outlines(text: Array, starts: Array) -> tuple[Array, Array]:
    """For each run of bytes, how many characters it has, and a bit for each kind."""
    bits = _BIT_OF_BYTE.take(text)
    return np.add.reduceat(bits > 0, starts, dtype=np.uint32), np.bitwise_or.reduceat(bits, starts)
