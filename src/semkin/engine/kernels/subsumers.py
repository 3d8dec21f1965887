"""Kernels that find the best common ancestor of two concepts, for any measure's idea of best.

A common ancestor `u` hops above the first concept and `v` above the second gets an integer *key*,
and the largest key wins. Key 0 means no common ancestor. The key is the ancestor's *gain*, a number
that depends on the ancestor alone, plus the larger of two linear forms in `u` and `v`.

The caller chooses the gains and `Weights` so that the key's bit fields hold the facts that its
measure needs. With `gain = 16 * depth + 15` and a weight of -1 for both `u` and `v`, the deepest
ancestor wins, then the nearest, and both depth and hops can be read back from the key.

Row `i` of `ancestry` has the ancestors of concept `i`, and the hops to each.
"""

from typing import NamedTuple

from semkin.engine.arrays import Csr
from semkin.engine.kernels.dispatch import In, Kernel, Out, inlined, like, linear, unsigned
from semkin.engine.kernels.postings import Postings

ABSENT = 0xFFFF
"""The hops to a concept that is not an ancestor."""
STAMP = 1 << 12
"""The step from one stamp to the next in `keys_of_pairs`: more than any number of hops."""
MOST_PAIRS = (1 << 32) // STAMP - 1
"""With more in one call, a stamp would overflow 32 bits."""


class Weights(NamedTuple):
    """key = gain + max(u·first_u + v·first_v + first_bonus, u·second_u + v·second_v).

    `own_bonus` is added where the first concept is itself the ancestor.
    """

    first_u: int = 0
    first_v: int = 0
    first_bonus: int = 0
    second_u: int = 0
    second_v: int = 0
    own_bonus: int = 0

    @classmethod
    def plain(cls, per_u: int, per_v: int, own_bonus: int = 0) -> "Weights":
        """With both forms alike: key = gain + u·per_u + v·per_v."""
        return cls(per_u, per_v, 0, per_u, per_v, own_bonus)


# Kernels get the weights without their names.
_FIRST_U, _FIRST_V, _FIRST_BONUS, _SECOND_U, _SECOND_V, _OWN_BONUS = range(6)


@inlined
def _bases(gain: int, u: int, weights: In) -> tuple[int, int]:
    """The key by each of the two linear forms, before their terms in `v` are added."""
    if u == 0:
        gain += weights[_OWN_BONUS]
    return gain + u * weights[_FIRST_U] + weights[_FIRST_BONUS], gain + u * weights[_SECOND_U]


def key_of_pair(first: dict[int, int], second: dict[int, int], gains: In, weights: Weights) -> int:
    """The key of one pair, from the hops to each side's ancestors."""
    best = 0
    for ancestor in first.keys() & second.keys():
        base, other_base = _bases(gains[ancestor], first[ancestor], weights)
        v = second[ancestor]
        best = max(best, base + v * weights[_FIRST_V], other_base + v * weights[_SECOND_V])
    return best


@Kernel
def keys_of_pairs(
    ancestry: Csr, gains: In, weights: In, left: In, right: In, marks: Out, keys: Out
) -> None:
    """Write the key of each concept of `left` with the one beside it in `right`.

    `marks` has a cell for each row of `ancestry`, and starts as zeros. Each left concept takes a
    new, higher *stamp* and marks its ancestors with the stamp plus the hops. So old marks need no
    clearing, and a left concept that repeats the one before is not marked again.
    """
    indptr, ancestors, hops = ancestry
    marked = -1  # The left concept whose ancestors have the current stamp.
    stamp = 0
    slope = weights[_FIRST_V]
    other_slope = weights[_SECOND_V]
    for pair in range(len(left)):
        if left[pair] != marked or pair == 0:
            marked = left[pair]
            stamp += STAMP
            for entry in range(unsigned(indptr[marked]), unsigned(indptr[marked + 1])):
                marks[ancestors[entry]] = stamp + hops[entry]
        best = 0
        for entry in range(unsigned(indptr[right[pair]]), unsigned(indptr[right[pair] + 1])):
            u = marks[ancestors[entry]] - stamp
            v = hops[entry]
            if u >= 0:  # An earlier concept's mark has a lower stamp.
                base, other_base = _bases(gains[ancestors[entry]], u, weights)
                best = max(best, base + v * slope, other_base + v * other_slope)
        keys[pair] = best


@Kernel
def keys_of_block(
    ancestry: Csr, gains: In, weights: In, rows: In, postings: Postings, keys: Out
) -> None:
    """Write the keys of `rows` with all columns to `keys`, a flat matrix that starts as zeros.

    The rows are the first concepts of the pairs, and the `width` columns are the second ones.

    Each ancestor of a row raises the keys of the columns below it. `postings` lists those columns
    and their hops, under a number that it gives the ancestor, its *slot*. Slots 1 to `dense_count`
    have a dense row, with the hops or `ABSENT` for every column. The others have a list, which is
    empty for slot 0: that of the ancestors with no column below them.
    """
    indptr, ancestors, hops = ancestry
    width, dense_count, slot_of, dense_hops, posting_indptr, posted_columns, posted_hops = postings
    slope = weights[_FIRST_V]
    other_slope = weights[_SECOND_V]
    for row in range(len(rows)):
        best = keys[row * width : (row + 1) * width]
        for entry in range(indptr[rows[row]], indptr[rows[row] + 1]):
            slot = slot_of[ancestors[entry]]
            base, other_base = _bases(gains[ancestors[entry]], hops[entry], weights)
            if 0 < slot <= dense_count:
                below = dense_hops[(slot - 1) * width : slot * width]
                for column in range(width):
                    v = below[column]
                    key = linear(keys, base, v, slope)  # base + v * slope, in the keys' type
                    other_key = linear(keys, other_base, v, other_slope)
                    key = max(key, other_key) if v != ABSENT else like(keys, 0)
                    best[column] = max(key, best[column])
            else:
                columns = posted_columns[posting_indptr[slot] : posting_indptr[slot + 1]]
                below = posted_hops[posting_indptr[slot] : posting_indptr[slot + 1]]
                for posting in range(len(columns)):
                    v = below[posting]
                    place = columns[posting]
                    best[place] = max(best[place], base + v * slope, other_base + v * other_slope)


@Kernel
def look_up(table: In, keys: In, values: Out) -> None:
    """`values[:] = table[keys]`, for a table that has a value, such as a score, for every key."""
    for position in range(len(keys)):
        values[position] = table[keys[position]]
