"""Finding, among many stored strings, those that a text may be a typo for.

A string's *outline* is its length and its set of letters. The set is 32 bits, with a bit for the
first byte of each character, modulo 32. Outlines rule out nearly all strings, and RapidFuzz counts
the edits to the rest (optimal string alignment).
"""

import re
from collections.abc import Callable, Iterator
from itertools import accumulate

import numpy as np

from semkin.engine.arrays import Array, split_by_cost, starts_of

LONGEST_TEXT = 200
COSTS = np.array([1, 0.9, 0.5, 0.6])
"""The costs of an edit, a wrong first letter, a letter too many, and a letter that only one side
has. The last three are waived for words that sound alike. `benchmarks/fitting/typos.py` fits them.
"""
_LENGTHS_FOR_ONE_MORE_EDIT = 4, 9, 16
"""Any text may be one edit from what was meant, and one more from each of these lengths up."""
_SPELLINGS = {"ph": "f", "ck": "k", "kn": "n", "wr": "r", "wh": "w", "rh": "r"}
_SPELLING = re.compile("|".join(_SPELLINGS))
_REPEAT = re.compile(r"(\D)(?=\1)")
_BYTES_AT_ONCE = 1 << 22
_PAIRS_AT_ONCE = 1 << 18

_BYTES = np.arange(256, dtype=np.uint32)
# In UTF-8, the later bytes of a character start with the bits 10.
_STARTS_CHARACTER = (_BYTES > 0) & (_BYTES >> 6 != 0b10)
_BIT_OF_BYTE = _STARTS_CHARACTER.astype(np.uint32) << _BYTES % 32


class TypoFinder:
    """The outlines of some strings, sorted by length, in which to look for a text's close ones.

    With `by_initial` it is far quicker, and finds only the strings that start with a text's first
    or second letter. People seldom mistype the first.
    """

    def __init__(
        self, take: Callable[[Array], list[str]], text: Array, starts: Array, by_initial: bool
    ) -> None:
        """`text` holds the strings in UTF-8, each with a NUL after it. `starts` has where each
        begins, and then where the last ends. `take` gives the strings at some positions."""
        self._take = take
        self._by_initial = by_initial
        lengths, letters = np.empty((2, len(starts) - 1), np.uint32)
        starts = starts.astype(np.int64)
        for part in split_by_cost(starts, _BYTES_AT_ONCE):
            encoded = text[starts[part.start] : starts[part.stop]]
            lengths[part], letters[part] = _outlines(encoded, starts[part] - starts[part.start])
        # Strings are sorted into groups. A group's number has their length in its low byte
        # and, with `by_initial`, their first byte in its high one.
        groups = np.minimum(lengths, 255).astype(np.uint16)
        if by_initial:
            groups |= text[starts[:-1]].astype(np.uint16) << 8
        self._order = np.argsort(groups, kind="stable")
        self._groups = groups[self._order]
        self._letters = letters[self._order]

    def __call__(self, text: str) -> tuple[Array, Array]:
        """The positions of the strings that `text` may be a typo for, and each one's cost."""
        positions, faults = self.faults(text)
        return positions, faults @ COSTS

    def pairs(self, texts: list[str], most: int) -> tuple[Array, Array, Array]:
        """The pairs of a text and a string that are at most `most` edits apart.

        Returns three arrays: the text's place in `texts`, the string's position, and the edits.
        """
        # Late, since importing these takes longer than a query does.
        from rapidfuzz.distance import OSA
        from rapidfuzz.process import cpdist

        found = [np.zeros((3, 0), np.int64)]
        for rows, positions in self._candidates(texts, most):
            if len(rows):
                typed = list(map(texts.__getitem__, rows.tolist()))
                edits = cpdist(typed, self._take(positions), scorer=OSA.distance, score_cutoff=most)
                found.append(np.array([rows, positions, edits])[:, edits <= most])
        rows, positions, edits = np.concatenate(found, axis=1)
        return rows, positions, edits

    def _candidates(self, texts: list[str], most: int) -> Iterator[tuple[Array, Array]]:
        """Yield, in batches, the pairs of a text and a string whose outlines allow `most` edits.

        A batch is two arrays: each text's *row*, its place in `texts`, and each string's position.
        """
        encoded = [text.encode("utf-8", "surrogatepass") + b"\0" for text in texts]
        joined = np.frombuffer(b"".join(encoded), np.uint8)
        starts = np.array([0, *accumulate(map(len, encoded))])[:-1]
        _, typed_letters = _outlines(joined, starts)
        # A *search* is a text's row, and the group that a string of its length and initial is in.
        # It covers the neighbouring groups too, whose lengths differ by `most` or less.
        searches = [
            (row, initial << 8 | len(text))
            for row, text in enumerate(texts)
            if 0 < len(text) <= LONGEST_TEXT
            for initial in (set(encoded[row][:2]) if self._by_initial else (0,))
        ]
        if not searches:
            return
        rows, groups = np.array(searches).T
        # The lowest group to search. Its length stops at 0, so that the initial stays as it is.
        shortest = groups - np.minimum(groups & 0xFF, most)
        firsts = self._groups.searchsorted(shortest.astype(np.uint16))
        stops = self._groups.searchsorted((groups + most).astype(np.uint16), "right")
        for part in split_by_cost(starts_of(stops - firsts), _PAIRS_AT_ONCE):
            searched, others = _close_outlines(
                typed_letters[rows[part]], firsts[part], stops[part], self._letters, most
            )
            yield rows[part][searched], self._order[others]

    def faults(self, text: str) -> tuple[Array, Array]:
        """The positions of the strings near `text`, each with the counts that `COSTS` weighs."""
        most = 1 + sum(len(text) >= length for length in _LENGTHS_FOR_ONE_MORE_EDIT)
        _, positions, edits = self.pairs([text], most)
        order = positions.argsort()
        sound = _sound(text)
        others = self._take(positions[order])
        fault_counts = [
            (count, 0, 0, 0) if _sound(other) == sound else (count, *_differences(text, other))
            for count, other in zip(edits[order].tolist(), others, strict=True)
        ]
        return positions[order], np.array(fault_counts, float).reshape(-1, len(COSTS))


def _close_outlines(
    typed: Array, firsts: Array, stops: Array, letters: Array, most: int
) -> tuple[Array, Array]:
    """The pairs of a text and a string whose sets of letters allow `most` edits or fewer.

    Text `i` has the set `typed[i]`, and is compared with `letters[firsts[i]:stops[i]]`. Returns
    each pair's place in `typed`, and its place in `letters`.
    """
    ranges = zip(firsts.tolist(), stops.tolist(), strict=True)
    compared = np.concatenate([letters[first:stop] for first, stop in ranges])
    bounds = starts_of(stops - firsts)  # Where each text's strings start in `compared`.
    # One edit brings in one letter at most, and takes away one at most. A quick test of both
    # counts together comes first, and the pairs that pass it are tested on each count.
    unshared = np.bitwise_count(typed.repeat(stops - firsts) ^ compared)
    (near,) = (unshared <= 2 * most).nonzero()
    rows = bounds.searchsorted(near, "right") - 1
    of_text = typed[rows]
    of_string = compared[near]
    added = np.bitwise_count(of_text & ~of_string)
    dropped = np.bitwise_count(of_string & ~of_text)
    kept = np.maximum(added, dropped) <= most
    return rows[kept], (near - bounds[rows] + firsts[rows])[kept]


def _sound(word: str) -> str:
    """A key that spellings share if they differ in a doubled or silent letter, or `ph` for `f`."""
    return _REPEAT.sub("", _SPELLING.sub(lambda found: _SPELLINGS[found[0]], word))


def _differences(text: str, other: str) -> tuple[int, ...]:
    """The counts for the last three of `COSTS`, if `text` is a typo for `other`."""
    has_wrong_initial = other[:1] != text[0]
    extra_letters = max(len(text) - len(other), 0)
    unshared_letters = len({*text} ^ {*other})
    return has_wrong_initial, extra_letters, unshared_letters


def _outlines(text: Array, starts: Array) -> tuple[Array, Array]:
    """The length and the set of letters of each string in `text`, given where each one starts."""
    bits = _BIT_OF_BYTE.take(text)  # 0 for a NUL and for the later bytes of a character.
    return np.add.reduceat(bits > 0, starts, dtype=np.uint32), np.bitwise_or.reduceat(bits, starts)
