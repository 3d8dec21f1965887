"""Storing many strings in blocks compressed by zlib, so that one is read without the rest.

Block `i` is `blocks[block_starts[i] : block_starts[i + 1]]`. It holds the strings from number
`firsts[i]` to `firsts[i + 1]`, in UTF-8 with a separator between them.
"""

import zlib
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, repeat
from typing import Any

import numpy as np

from semkin.engine.arrays import Array, split_by_cost, starts_of
from semkin.engine.threads import in_order, slices

_CHARACTERS_IN_A_BLOCK = 1 << 15
_BLOCKS_IN_A_TASK = 16
_QUICKEST_LEVEL = 1
_SEPARATOR = b"\xff"
"""No UTF-8 has this byte."""


def compress_strings(texts: Sequence[str]) -> dict[str, Array]:
    """The arrays of a `CompressedStrings`."""
    costs = starts_of(np.fromiter(map(len, texts), np.int64, len(texts)) + 1)
    parts = split_by_cost(costs, _CHARACTERS_IN_A_BLOCK)

    def compressed(part: slice) -> bytes:
        encoded = map(str.encode, texts[part], repeat("utf-8"), repeat("surrogatepass"))
        return zlib.compress(_SEPARATOR.join(encoded), _QUICKEST_LEVEL)

    tasks = slices(len(parts), _BLOCKS_IN_A_TASK)
    blocks_by_task = in_order(lambda task: list(map(compressed, parts[task])), tasks)
    blocks = list(chain.from_iterable(blocks_by_task))
    return {
        "blocks": np.frombuffer(b"".join(blocks), np.uint8),
        "block_starts": starts_of(np.array(list(map(len, blocks)), np.int64)),
        "firsts": np.array([*(part.start for part in parts), len(texts)], np.int64),
    }


class CompressedStrings(Sequence[str]):
    """Reads what `compress_strings` made, and keeps the latest block decompressed."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self._blocks = arrays["blocks"].data
        self._block_starts = arrays["block_starts"].data
        self._firsts = arrays["firsts"].data
        self._latest: tuple[int, list[bytes]] = (-1, [])

    def __len__(self) -> int:
        return self._firsts[-1]

    def _block(self, number: int) -> list[bytes]:
        latest, texts = self._latest
        if latest != number:
            block = self._blocks[self._block_starts[number] : self._block_starts[number + 1]]
            texts = zlib.decompress(block).split(_SEPARATOR)
            self._latest = number, texts
        return texts

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[position] for position in range(len(self))[index]]
        position = range(len(self))[index]
        number = bisect_right(self._firsts, position) - 1
        return self._block(number)[position - self._firsts[number]].decode("utf-8", "surrogatepass")

    def __iter__(self) -> Iterator[str]:
        for number in range(len(self._firsts) - 1):
            yield from map(
                bytes.decode, self._block(number), repeat("utf-8"), repeat("surrogatepass")
            )
