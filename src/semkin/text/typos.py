"""Which word a mistyped one was meant to be.

`engine/typos.py` finds the known words that are an edit or two away. Of those, the one with the
lowest cost wins, and then the commonest.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from math import inf

import numpy as np

from semkin.engine.arrays import Array
from semkin.engine.storage.strings import Strings

SHORTEST = 4
LONGEST = 24
_SHORTEST_WITH_ANY_LETTER_WRONG = 7
_SHORTEST_WITH_TWO_EDITS = 8
_VOWELS = frozenset("aeiouy")
_KEYBOARD_ROWS = "qwertyuiop", "asdfghjkl", "zxcvbnm"
_NEIGHBOURING_KEYS = frozenset(frozenset(two) for row in _KEYBOARD_ROWS for two in pairwise(row))

Cost = Callable[[str, str, int], float]
"""How unlikely a typo is, from what was typed, what was meant and the edits between them."""


def is_spelt_out(term: str) -> bool:
    """Whether a term is all letters, and of a length at which a typo can be told."""
    return SHORTEST <= len(term) <= LONGEST and term.isalpha()


def any_edit(typed: str, meant: str, edits: int) -> float:
    """A cost that allows every edit but a plural's ending.

    It suits candidates that are a corpus's own words, where nothing else would match.
    """
    shorter, longer = sorted((typed, meant), key=len)
    return inf if longer.removeprefix(shorter) in ("s", "es") else edits


def likely_edit(typed: str, meant: str, edits: int) -> float:
    """A cost of 1 for a letter added, dropped or moved, 2 for a wrong one, and else infinity.

    In a short word, a wrong letter more often makes a name or a word that the dictionary lacks. So
    there it must be a vowel for a vowel, or the next key.
    """
    if edits > 1:
        return inf
    # Another length means a letter added or dropped, and the same letters mean two swapped.
    if len(typed) != len(meant) or sorted(typed) == sorted(meant):
        return 1
    if typed[0] != meant[0]:
        return inf
    letters = next(frozenset(two) for two in zip(typed, meant, strict=True) if two[0] != two[1])
    is_likely = len(typed) > SHORTEST and letters <= _VOWELS
    is_likely |= len(typed) > SHORTEST + 1 and letters in _NEIGHBOURING_KEYS
    return 2 if is_likely or len(typed) >= _SHORTEST_WITH_ANY_LETTER_WRONG else inf


def words_meant(
    typed: Sequence[str],
    known: Strings,
    cost: Cost,
    uses: Callable[[int], float],
    allows_two_edits: bool = False,
) -> Array:
    """For each typed word, the position of the likeliest one in `known`, or -1.

    `uses` says how common the known word at a position is, which breaks ties of cost. A word with
    no uses is never chosen.
    """
    meant = np.full(len(typed), -1)
    places_by_most_edits: dict[int, list[int]] = {}  # The words allowed 1 edit, and those allowed 2
    for place, word in enumerate(typed):
        if is_spelt_out(word):
            is_long = allows_two_edits and len(word) >= _SHORTEST_WITH_TWO_EDITS
            places_by_most_edits.setdefault(1 + is_long, []).append(place)
    best: dict[int, tuple[float, float, str]] = {}
    for most_edits, places in places_by_most_edits.items():
        words = [typed[place] for place in places]
        # Each near match: its row in `words`, its position in `known`, and the edits between them.
        rows, positions, edits = known.typos_by_initial.pairs(words, most_edits)
        candidates = rows.tolist(), positions.tolist(), known.take(positions), edits.tolist()
        for row, position, word, edit_count in zip(*candidates, strict=True):
            place = places[row]
            if edit_count and word.isalpha() and uses(position):
                rank = cost(typed[place], word, edit_count), -uses(position), word
                if rank[0] < inf and (place not in best or rank < best[place]):
                    best[place] = rank
                    meant[place] = position
    return meant
