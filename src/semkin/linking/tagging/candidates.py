"""Finding the runs of words that may be a taxonomy's name, so that Python looks only at those.

Here a *run* is some words of a text, and a *name* is a label or a synonym. Each word has a *role*,
such as noun or conjunction, and a *code*, a random integer. The *key* of a run or a name is the sum
of its words' codes, which no order of the words changes: see `name_table.py`. The caller has
already left out links such as `of` and `the`.

From each word, a depth-first search extends a run, which may skip a few words. It takes a word only
if some name has both that word and the run's first. A run is reported if its key is that of a name.
Both tests ask a Bloom filter with one hash, so a few runs get through that are no names.
"""

from typing import NamedTuple

import numpy as np

from semkin.engine.arrays import Array
from semkin.engine.kernels.dispatch import In, Kernel, Out, inlined
from semkin.linking.tagging.words import CONJUNCTION, MODIFIER, PUNCTUATION

MOST_WORDS = 24
"""The most words that a run may span, with those that it skips."""
MOST_SKIPPED = 3
CODE_BITS = 56
"""So that the sum of a name's codes fits a signed integer."""
_FIELDS = 4
"""A row of the stack, and one of the results, is so many numbers in a flat array."""
_STACK_SIZE = MOST_WORDS * (MOST_SKIPPED + 1)
_BITS_FOR_A_KEY = 256
"""A filter has so many bits for each key, so that it passes one wrong key in 256 at most."""


class Section(NamedTuple):
    """The words from `start` to `stop`, in which to look for runs."""

    start: int
    stop: int
    heading_code: int
    """The code of one word of a heading that they stand under, such as `EYES:`, or 0 for none. That
    word counts as part of every run."""


def key_filter(keys: Array) -> Array:
    """A Bloom filter of some keys, as bytes. Keys are random, so each is its own hash."""
    # Its length is a power of two. A key's low three bits pick a bit, and the next ones a byte.
    bloom = np.zeros(1 << (len(keys) * _BITS_FOR_A_KEY // 8).bit_length(), np.uint8)
    byte_of_key = (keys >> 3) & (len(bloom) - 1)
    bit_of_key = (1 << (keys & 7)).astype(np.uint8)
    np.bitwise_or.at(bloom, byte_of_key, bit_of_key)
    return bloom


def runs_in(
    codes: Array, roles: Array, sections: list[Section], names: Array, pairs: Array
) -> list[list[int]]:
    """Find the runs that may be names. Each is its section, its first word, a mask and its key.

    Bit `i` of the mask is set if the run takes the word that stands `i` after its first.

    Args:
        codes: The code of each word of some texts, or 0 if no name has it. The last must be 0.
        roles: The role of each of those words.
        sections: Where to look.
        names: The filter of the keys of names.
        pairs: The filter of the keys of each two words that some name has.
    """
    bounds = np.array(sections, np.int64).ravel()
    stack = np.empty(_STACK_SIZE * _FIELDS, np.int64)
    room = len(codes) // 8 + 64  # A guess. If there are more runs, the search is made again.
    while True:
        out = np.empty(room * _FIELDS, np.int64)
        count = _find_runs(codes, roles, bounds, names, pairs, stack, out, steps=8 * len(codes))
        if count <= room:
            runs: list[list[int]] = out[: count * _FIELDS].reshape(count, _FIELDS).tolist()
            return runs
        room = count


@inlined
def _holds(bloom: In, key: int) -> bool:
    """Whether a `key_filter` may have a key."""
    byte = bloom[(key >> 3) & (len(bloom) - 1)]
    return bool((byte >> (key & 7)) & 1)


@inlined
def _push(rows: Out, count: int, a: int, b: int, c: int, d: int) -> int:
    """Write four numbers as row `count` of `rows`, if there is room, and return `count + 1`."""
    at = count * _FIELDS
    if at < len(rows):
        rows[at] = a
        rows[at + 1] = b
        rows[at + 2] = c
        rows[at + 3] = d
    return count + 1


@inlined
def _may_skip(roles: In, place: int) -> bool:
    """Whether a run may skip a word. It may skip the roles from `MODIFIER` up: modifiers, fillers
    such as `very`, and conjunctions. Any other word must stand beside a conjunction.

    So `hypoplasia of nails and teeth` has the run `hypoplasia teeth`.
    """
    return bool(roles[place] >= MODIFIER or CONJUNCTION in (roles[place - 1], roles[place + 1]))


@Kernel
def _find_runs(
    codes: In, roles: In, sections: In, names: In, pairs: In, stack: Out, out: Out
) -> int:
    """The loop of `runs_in`. It counts all runs, and writes to `out` as many as fit.

    `sections` has the three fields of each `Section`, end to end.
    """
    count = 0
    for section in range(len(sections) // 3):
        stop = sections[3 * section + 1]
        heading_code = sections[3 * section + 2]
        for first in range(sections[3 * section], stop):
            code = codes[first]
            if not code or (heading_code and not _holds(pairs, heading_code + code)):
                continue
            # A row of the stack has a run's last word, its mask, its key and how many it skipped.
            depth = _push(stack, 0, first, 1, heading_code + code, 0)
            while depth:
                depth -= 1
                last = stack[depth * _FIELDS]
                taken = stack[depth * _FIELDS + 1]
                key = stack[depth * _FIELDS + 2]
                skipped = stack[depth * _FIELDS + 3]
                if _holds(names, key):
                    count = _push(out, count, section, first, taken, key)
                # Try each later word as the run's next. To try the one after it is to skip it.
                for place in range(last + 1, min(stop, first + MOST_WORDS)):
                    if codes[place] and _holds(pairs, code + codes[place]):
                        longer = taken | 1 << (place - first)
                        depth = _push(stack, depth, place, longer, key + codes[place], skipped)
                    skipped += 1
                    if skipped > MOST_SKIPPED or roles[place] == PUNCTUATION:
                        break
                    if not _may_skip(roles, place):
                        break
    return count
