"""Finding the best common ancestor of pairs of concepts, as an integer key.

A key is made of bit fields, such as depth and hops, with the most important in the highest bits.
So the largest key is the best ancestor, and holds the facts that a formula reads.

A *block* is a matrix of keys, for each concept of its rows with each concept of its columns.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from semkin.engine.arrays import Array
from semkin.engine.kernels import subsumers
from semkin.engine.kernels.postings import Postings, invert
from semkin.engine.threads import slices
from semkin.taxonomy.graph import Ancestry


@dataclass(frozen=True)
class Field:
    """Some bits of a key. A field of no bits has `unit` 0, and adds nothing to a key."""

    shift: int
    bits: int

    @property
    def unit(self) -> int:
        return 1 << self.shift if self.bits else 0

    @property
    def top(self) -> int:
        return (1 << self.bits) - 1

    def read(self, keys: Array) -> Array:
        values: Array = ((keys >> self.shift) & self.top).astype(np.int64)
        return values


def fields(**largest: int) -> dict[str, Field]:
    """Lay out a key. Each keyword names a field and gives its largest value, the highest first.

    `fields(depth=5, hops=9)` puts `hops` in the low four bits, and `depth` in the three above.
    """
    laid_out = {}
    shift = 0
    for name, value in reversed(largest.items()):
        laid_out[name] = Field(shift, value.bit_length())
        shift += value.bit_length()
    return laid_out


def index_columns(ancestry: Ancestry, columns: Array) -> Postings:
    """For each ancestor, the columns below it and their hops. It serves every `KeySearch`."""
    return invert(ancestry.csr, columns, ancestry.node_count, subsumers.ABSENT)


class KeySearch:
    """Finds the largest key among the common ancestors of pairs: `one`, `pairs` or a `block`.

    An ancestor's key is its entry in `gains` plus multiples of the hops from each side, which
    `weights` gives. Every key is below `key_count`, and 0 means that there is no common ancestor.
    """

    def __init__(
        self, ancestry: Ancestry, gains: Array, weights: subsumers.Weights, key_count: int
    ) -> None:
        self.ancestry = ancestry
        self.key_count = key_count
        self.dtype = np.dtype(_key_type(key_count))
        gains = gains.astype(np.int64)
        self._inputs = (ancestry.csr, gains, np.array(weights, np.int64))
        hops_from = ancestry.hops_from
        gain_of = gains.data
        self.one: Callable[[int, int], int] = lambda a, b: subsumers.key_of_pair(
            hops_from(a), hops_from(b), gain_of, weights
        )

    def pairs(self, left: Array, right: Array) -> Array:
        keys = np.empty(len(left), self.dtype)
        for part in slices(len(left), subsumers.MOST_PAIRS):
            marks = np.zeros(self.ancestry.node_count, np.uint32)
            steps = 2 * len(keys[part]) * self.ancestry.mean_size
            pairs = left[part], right[part]
            subsumers.keys_of_pairs(*self._inputs, *pairs, marks, keys[part], steps=steps)
        return keys

    def block(self, rows: Array, columns: Postings) -> Array:
        keys = np.zeros(len(rows) * columns.width, self.dtype)
        # A rough count of the kernel's loop turns, which only decides whether to compile it.
        steps = 16 * len(keys) + 8 * len(rows) * self.ancestry.mean_size
        subsumers.keys_of_block(*self._inputs, rows, columns, keys, steps=steps)
        return keys.reshape(len(rows), columns.width)


def _key_type(key_count: int) -> type:
    if key_count <= 1 << 16:
        return np.uint16
    return np.uint32 if key_count <= 1 << 32 else np.int64


def look_up(table: Array, keys: Array, out: Array | None = None) -> Array:
    """`table[keys]`, several times faster than NumPy on large blocks."""
    if out is None:
        out = np.empty(keys.shape, table.dtype)
    # A kernel is compiled once its steps add up. This one falls back on NumPy, and not on a slow
    # Python loop, so compiling gains less: 32 keys count as only one step.
    if keys.size > 1024 and subsumers.look_up.compiles(keys.size // 32):
        subsumers.look_up.run_compiled(table, keys.reshape(-1), out.reshape(-1))
    else:
        out[...] = table[keys]
    return out
