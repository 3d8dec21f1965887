"""Lists of strings as arrays, so that they open at once and can be searched without loading.

`text` has the strings in UTF-8 with a NUL after each, and `starts` says where each begins. A
searchable list also has a hash table by CRC-32: bucket `b` has the positions
`entries[bucket_starts[b]:bucket_starts[b + 1]]`.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import repeat
from typing import Any, overload
from zlib import crc32

import numpy as np

from semkin.engine.arrays import Array, GrowingArray, adjacency, ranges, starts_of
from semkin.engine.forks import cached_property
from semkin.engine.kernels.string_lookup import HashTable, Utf8Strings, find_halves, find_strings
from semkin.engine.threads import run_slices
from semkin.engine.typos import TypoFinder

# Lone surrogates reach us from undecodable command-line arguments and file names.
_ERRORS = "surrogatepass"
_FEWEST_FOUND_AT_ONCE = 5
"""Fewer strings are looked up one by one, which costs less than calling a kernel."""
_FOUND_IN_A_TASK = 1 << 15
"""How many strings one thread looks up at a time."""
# `take` gathers the bytes and decodes them in one call, which pays for many short strings only.
_FEWEST_TAKEN_AT_ONCE = 48
_LONGEST_TAKEN_AT_ONCE = 32


def pack_strings(texts: Iterable[str], *, searchable: bool = False) -> dict[str, Array]:
    """The arrays of a `Strings`, or with `searchable` of a `StringIndex`."""
    encoded = list(map(str.encode, texts, repeat("utf-8"), repeat(_ERRORS)))
    starts = starts_of(np.fromiter(map(len, encoded), np.int64, len(encoded)) + 1)
    arrays = {
        "text": np.frombuffer(b"\0".join([*encoded, b""]), np.uint8),
        "starts": starts.astype(np.uint32) if starts[-1] < 2**32 else starts,
    }
    if searchable:
        bucket_count = 1 << len(encoded).bit_length()
        buckets = np.fromiter(map(crc32, encoded), np.int64, len(encoded)) % bucket_count
        bucket_starts, entries = adjacency(buckets, np.arange(len(encoded)), bucket_count)
        arrays["bucket_starts"] = bucket_starts.astype(np.uint32)
        arrays["entries"] = entries.astype(np.uint32)
    return arrays


class Strings(Sequence[str]):
    """A read-only list over the arrays of `pack_strings`. A string is decoded when asked for."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self._arrays = arrays
        # These are memoryviews, which are quicker than arrays at giving one item.
        self._text = arrays["text"].data
        self._starts = arrays["starts"].data

    def __len__(self) -> int:
        return len(self._starts) - 1

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        if isinstance(index, slice):
            return [self[position] for position in range(len(self))[index]]
        if index < 0:
            index = range(len(self))[index]
        return str(self._text[self._starts[index] : self._starts[index + 1] - 1], "utf-8", _ERRORS)

    def __iter__(self) -> Iterator[str]:
        texts = str(self._text, "utf-8", _ERRORS).split("\0")[:-1]
        # A string with a NUL of its own would be split in two. If one was, decode them one by one.
        return iter(texts if len(texts) == len(self) else self[:])

    def take(self, positions: Array) -> list[str]:
        """The strings at these positions."""
        if len(positions) >= _FEWEST_TAKEN_AT_ONCE and positions.min() >= 0:
            starts = self._arrays["starts"]
            firsts = starts[positions].astype(np.int64)
            lengths = starts[1:][positions] - firsts
            if lengths.mean() <= _LONGEST_TAKEN_AT_ONCE:
                joined = self._arrays["text"][ranges(firsts, lengths)]
                texts = str(joined.data, "utf-8", _ERRORS).split("\0")[:-1]
                if len(texts) == len(positions):  # No string has a NUL of its own.
                    return texts
        return list(map(self.__getitem__, positions.tolist()))

    @cached_property
    def typos(self) -> TypoFinder:
        """Finds the strings that a text may be a typo for."""
        return TypoFinder(self.take, self._arrays["text"], self._arrays["starts"], by_initial=False)

    @cached_property
    def typos_by_initial(self) -> TypoFinder:
        """A quicker `typos`, among the strings that begin with a text's first or second letter."""
        return TypoFinder(self.take, self._arrays["text"], self._arrays["starts"], by_initial=True)

    def close_to(self, text: str, limit: int = 5) -> list[str]:
        """The strings that `text` is likeliest to be a typo for."""
        positions, costs = self.typos(text)
        return self.take(positions[np.argsort(costs, kind="stable")[:limit]])

    def matching(self, pattern: re.Pattern[bytes]) -> Array:
        """For each string, whether a match starts in its UTF-8."""
        places = np.fromiter(map(re.Match.start, pattern.finditer(self._text)), np.int64)
        has_match = np.zeros(len(self), bool)
        has_match[self._arrays["starts"].searchsorted(places, "right") - 1] = True
        return has_match

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the arrays alone, since memoryviews cannot be pickled."""
        return type(self), (self._arrays,)


def picked(items: Sequence[Any], positions: Array) -> list[Any]:
    """The items at these positions."""
    if isinstance(items, Strings):
        return items.take(positions)
    return list(map(items.__getitem__, positions.tolist()))


def terminated(items: Sequence[Any], part: slice) -> bytes:
    """The items of `part` in UTF-8, with a NUL after each. One that is no string is left empty.

    The slice must give both its start and its stop.
    """
    if isinstance(items, Strings):
        return items._text[items._starts[part.start] : items._starts[part.stop]].tobytes()
    try:
        joined = "\0".join(items[part])
    except TypeError:
        joined = "\0".join(item if isinstance(item, str) else "" for item in items[part])
    return joined.encode("utf-8", _ERRORS) + b"\0"


class StringIndex(Strings):
    """Strings with a hash table from each one to its position."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        super().__init__(arrays)
        self._bucket_starts = arrays["bucket_starts"].data
        self._entries = arrays["entries"].data

    def positions(self, text: str) -> list[int]:
        """Every position of `text`, in order."""
        encoded = text.encode("utf-8", _ERRORS)
        buckets = self._bucket_starts
        starts = self._starts
        positions = []
        bucket = crc32(encoded) % (len(buckets) - 1)
        # Most buckets have one entry or none, so a slice or a comprehension would cost more.
        for slot in range(buckets[bucket], buckets[bucket + 1]):
            entry = self._entries[slot]
            if self._text[starts[entry] : starts[entry + 1] - 1] == encoded:
                positions.append(entry)
        return positions

    def find(self, text: object) -> int:
        """The first position of `text`, or -1."""
        found = self.positions(text) if isinstance(text, str) else None
        return found[0] if found else -1

    def __contains__(self, text: object) -> bool:
        return self.find(text) >= 0

    def find_all(
        self, texts: Sequence[Any], workers: int | None = None, folding: bytes | None = None
    ) -> Array:
        """The first position of each text, or -1.

        `folding` is a table for `bytes.translate`, such as one to lower case. It is applied only if
        there is enough work for the compiled kernel. So the caller must fold, and look up again,
        the texts that were not found.
        """
        if len(texts) < _FEWEST_FOUND_AT_ONCE and not folding:
            return np.fromiter(map(self.find, texts), np.int32, len(texts))
        found = np.empty(len(texts), np.int32)
        compiled = find_strings.compiles(8 * len(texts))

        def find_part(part: slice) -> None:
            if compiled:
                joined = terminated(texts, part)
                queries = np.frombuffer(joined.translate(folding) if folding else joined, np.uint8)
                stops = np.empty(part.stop - part.start, np.int64)
                if find_strings.run_compiled(self.table, queries, stops, found[part]):
                    return
            # The kernel is not compiled, or it gave up because a text has a NUL of its own.
            found[part] = [self.find(text) for text in texts[part]]

        if len(texts) <= _FOUND_IN_A_TASK:
            find_part(slice(0, len(texts)))
        else:
            run_slices(find_part, len(texts), _FOUND_IN_A_TASK, workers)
        return found

    def halves(self, words: Sequence[str]) -> Array:
        """A row for each way to cut one of `words` into two of these strings, from the left.

        A row holds the word's place in `words`, and the positions of its first and its last part.
        """
        queries = np.frombuffer(terminated(words, slice(0, len(words))), np.uint8)
        halves = np.empty(3 * len(queries), np.int32)
        # `count` is of the numbers written, three for each way.
        count = find_halves(self.table, queries, halves, steps=30 * len(queries))
        return halves[:count].reshape(-1, 3)

    @cached_property
    def table(self) -> HashTable:
        """What a kernel needs to look strings up."""
        # After the CRC table, each field is the array of the same name.
        names = HashTable._fields[1:]
        return HashTable(_crc_table(), *(self._arrays[name] for name in names))

    def find_each(self, texts: Sequence[str]) -> list[int]:
        """`find_all` on one thread, as a list."""
        if len(texts) < _FEWEST_FOUND_AT_ONCE:
            return list(map(self.find, texts))
        return list(self.find_all(texts, 1).tolist())


class GrowingStrings:
    """A list of strings that is added to, and that kernels read as `values`.

    The strings must hold no NUL.
    """

    def __init__(self) -> None:
        self._starts = GrowingArray(np.int64)
        self._text = GrowingArray(np.uint8)
        self._starts.extend([0])
        self.values = Utf8Strings(self._starts.values, self._text.values)

    def __len__(self) -> int:
        return len(self._starts.values) - 1

    def extend(self, strings: Sequence[str]) -> None:
        text = np.frombuffer("\0".join([*strings, ""]).encode("utf-8", _ERRORS), np.uint8)
        (ends,) = (text == 0).nonzero()
        # The next string starts one past each NUL, counting from the start of the whole text.
        self._starts.extend(ends + (len(self._text.values) + 1))
        self._text.extend(text)
        self.values = Utf8Strings(self._starts.values, self._text.values)


@cache
def _crc_table() -> Array:
    """The usual table by which CRC-32 takes in a byte, read off zlib's own results."""
    return np.array(
        [crc32(bytes([byte]), 0xFFFFFFFF) ^ 0xFFFFFFFF for byte in range(256)], np.uint32
    )
