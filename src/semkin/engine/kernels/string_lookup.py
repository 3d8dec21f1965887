"""Finding strings in a stored hash table, without making Python objects of them.

The table is that of `StringIndex`. Strings are in UTF-8, and a string's bucket is the low bits of
its CRC-32, which is worked out a byte at a time from `crc_table`. Compiled code gets named tuples
as plain ones, so their fields are read by position.
"""

from typing import NamedTuple

from semkin.engine.arrays import Array
from semkin.engine.kernels.dispatch import In, Kernel, Out, inlined, unsigned

_FIRST_CRC = 0xFFFFFFFF


class Utf8Strings(NamedTuple):
    """String `i` has the bytes of `text` from `starts[i]`, and a NUL at `starts[i + 1] - 1`."""

    starts: Array
    text: Array


class HashTable(NamedTuple):
    """Bucket `b` lists some strings' positions: `entries[bucket_starts[b]:bucket_starts[b + 1]]`.

    `starts` and `text` hold the strings, as in `Utf8Strings`.
    """

    crc_table: Array
    bucket_starts: Array
    entries: Array
    starts: Array
    text: Array


@inlined
def bytes_of(strings: tuple[In, In], position: int) -> In:
    """The bytes of one of some `Utf8Strings`, without the NUL."""
    starts, text = strings
    return text[starts[position] : starts[position + 1] - 1]


@inlined
def find_joined(table: HashTable, head: In, tail: In) -> int:
    """The position of the string that is these two runs of bytes together, or -1."""
    crc_table = table[0]
    crc = _FIRST_CRC
    for byte in head:
        crc = _next_crc(crc_table, crc, byte)
    for byte in tail:
        crc = _next_crc(crc_table, crc, byte)
    return _probe(table, _bucket_of(table, crc), head, tail)


@inlined
def find(table: HashTable, string: In) -> int:
    """The position of the string with these bytes, or -1."""
    return find_joined(table, string, string[:0])


@inlined
def _next_crc(crc_table: In, crc: int, byte: int) -> int:
    return int(crc_table[(crc ^ byte) & 0xFF] ^ (crc >> 8))


@inlined
def _bucket_of(table: HashTable, crc: int) -> int:
    bucket_count = len(table[1]) - 1  # A power of two
    return ~crc & (bucket_count - 1)


@inlined
def _probe(table: HashTable, bucket: int, head: In, tail: In) -> int:
    """The position of the first string in a bucket that is `head` and then `tail`, or -1."""
    _, bucket_starts, entries, starts, text = table
    for slot in range(bucket_starts[bucket], bucket_starts[bucket + 1]):
        position = int(entries[slot])
        start = int(starts[position])
        if starts[position + 1] - start - 1 == len(head) + len(tail):
            differs = 0
            for offset in range(len(head)):
                differs |= text[unsigned(start + offset)] ^ head[offset]
            for offset in range(len(tail)):
                differs |= text[unsigned(start + len(head) + offset)] ^ tail[offset]
            if not differs:
                return position
    return -1


@Kernel
def find_strings(table: HashTable, queries: In, stops: Out, found: Out) -> bool:
    """Write to `found` the position of each string of `queries`, or -1. A NUL ends each string.

    `stops` is working space of the size of `found`. Returns False if there are too many strings, as
    when one has a NUL of its own. Hashing has a pass to itself, so that the processor can work on
    several strings at once.
    """
    crc_table = table[0]
    count = 0
    crc = _FIRST_CRC
    for place in range(len(queries)):
        if queries[place]:
            crc = _next_crc(crc_table, crc, queries[place])
        elif count == len(found):
            return False
        else:
            found[count] = _bucket_of(table, crc)  # Until the second pass
            stops[count] = place
            count += 1
            crc = _FIRST_CRC

    start = 0
    for query in range(count):
        found[query] = _probe(table, found[query], queries[start : stops[query]], queries[:0])
        start = stops[query] + 1
    return True


@Kernel
def find_halves(table: HashTable, queries: In, halves: Out) -> int:
    """List each way to cut a string of `queries` into two of the table's. A NUL ends each string.

    `halves` gets three numbers for each way: which query it is, and the positions of the two parts.
    Returns how many numbers were written.
    """
    count = 0
    query = 0
    start = 0
    for stop in range(len(queries)):
        if queries[stop]:
            continue
        for seam in range(start + 1, stop):
            last = find(table, queries[seam:stop])
            first = find(table, queries[start:seam]) if last >= 0 else -1
            if first >= 0:
                halves[count] = query
                halves[count + 1] = first
                halves[count + 2] = last
                count += 3
        query += 1
        start = stop + 1
    return count
