"""Cutting the bytes of many texts into pieces, and numbering the distinct pieces.

A piece is what stands between spaces. Here it is also cut at a hyphen or a slash between words, and
punctuation around a word is a piece of its own. `number_pieces` looks each one up in a hash table
of bytes, so only the distinct ones ever become Python strings. The reader then lays out the pieces'
tokens with `copy_runs`, and edits them with `splice`.

The bytes always end in a `SEPARATOR`, of the kind `END_OF_TEXT`. It stops every scan, and is also
what index -1 finds before the first byte, so a look at a neighbour needs no check of bounds.
"""

from typing import NamedTuple

from semkin.engine.arrays import Array
from semkin.engine.kernels.dispatch import In, Kernel, Out, Written, inlined, unsigned

# The kinds of byte, which the array `kinds` gives for each of the 256. Their order matters: those
# up to END_OF_TEXT always end a piece, and a JOINER, `-` or `/`, ends one between two words.
# An OPENER is such as `(`, and a CLOSER such as `)` or `,`. A WIDE byte is outside ASCII. The kinds
# from ALPHANUMERIC up may end a word.
SPACE, TAB, NEWLINE, END_OF_TEXT, JOINER = range(5)
OTHER, OPENER, CLOSER, PERIOD, ALPHANUMERIC, WIDE = range(5, 11)
SEPARATOR = 0xFF
"""It follows each text, and each distinct piece. No UTF-8 has this byte."""

_TAIL_BYTES = 7
"""With one byte for the length, a key then fills 64 bits."""
_TAIL_MASK = (1 << 8 * _TAIL_BYTES) - 1
_FNV_PRIME = 16777619
_HIGH_BITS_SHIFT = 21
"""The low bits of an FNV hash are poorly mixed, so higher ones are folded into them."""


class PieceTable(NamedTuple):
    """A hash table of the distinct pieces, with linear probing.

    A slot is two numbers: a piece's *key*, or 0, and the piece's number. The key is its last
    `_TAIL_BYTES` bytes and its length, so that a short piece needs no other comparison.
    """

    slots: Array
    starts: Array
    """Where each distinct piece starts in `spellings`."""
    spellings: Array
    """The distinct pieces' bytes. Piece 0 is empty, and stands for the end of a text."""


@inlined
def _joins(text: In, kinds: In, place: int) -> bool:
    """Whether a hyphen or a slash stands between two letters or digits."""
    is_after_word: bool = kinds[text[place - 1]] == ALPHANUMERIC
    return is_after_word and kinds[text[place + 1]] == ALPHANUMERIC


@inlined
def _end_of_piece(text: In, kinds: In, start: int, stop: int) -> int:
    """Where the piece ends that has at least the bytes from `start` to `stop`.

    Punctuation around a word is cut off, so that `(cat),` makes no new piece of `cat`.
    """
    if kinds[text[start]] == OPENER and kinds[text[start + 1]] == ALPHANUMERIC:
        return start + 1
    # Go on to the next white space or end of text, or else to a joiner between two words.
    while True:
        while kinds[text[unsigned(stop)]] > JOINER:
            stop += 1
        if kinds[text[unsigned(stop)]] < JOINER:
            break
        if _joins(text, kinds, stop):
            return stop
        stop += 1
    # Step back over closers and periods. They are cut off only if a word stands before them.
    word_end = stop
    while word_end > start + 1 and CLOSER <= kinds[text[unsigned(word_end - 1)]] <= PERIOD:
        word_end -= 1
    if word_end == stop or kinds[text[unsigned(word_end - 1)]] < ALPHANUMERIC:
        return stop
    # The last period of `U.S.` is part of the word.
    if word_end > start + 1 and kinds[text[unsigned(word_end - 2)]] == PERIOD:
        return stop
    return word_end


@inlined
def _with_byte(hashed: int, tail: int, byte: int) -> tuple[int, int]:
    """A piece's hash (FNV-1a) and its last bytes, after one more byte."""
    return (hashed ^ byte) * _FNV_PRIME, tail << 8 | byte


@inlined
def _is_spelt(table: PieceTable, number: int, text: In, start: int, length: int) -> bool:
    """Whether piece `number` has the `length` bytes of `text` from `start` on.

    The caller has compared their keys, so the last bytes are not compared again.
    """
    _, starts, spellings = table
    first = starts[unsigned(number)]
    if starts[unsigned(number + 1)] - first - 1 != length:
        return False
    differs = 0
    for offset in range(length - _TAIL_BYTES):
        differs |= spellings[unsigned(first + offset)] ^ text[unsigned(start + offset)]
    return not differs


@Kernel
def number_pieces(
    text: In, kinds: In, seed: int, table: Written[PieceTable], numbers: Out, joiners: Out
) -> tuple[int, int]:
    """Cut `text` into pieces, add new ones to `table`, and write each one's number to `numbers`.

    A line break is a piece, and so is a tab after a word. `joiners` must be all 0, and gets the
    hyphen or the slash before each piece that was cut off at one.

    Returns the counts of all pieces and of the distinct ones, or -1 twice if the table is too
    small. It must run compiled, where a hash wraps around at 64 bits.
    """
    slots, starts, spellings = table
    slot_mask = len(slots) - 2  # A slot starts at an even place.
    starts[0] = 0
    starts[1] = 1
    spellings[0] = SEPARATOR
    distinct_count = 1
    piece_count = 0
    start = 0
    while start < len(text):
        kind = kinds[text[unsigned(start)]]
        # Skip a space, and a tab that follows white space or starts a text.
        if kind == SPACE or (kind == TAB and kinds[text[start - 1]] <= END_OF_TEXT):
            start += 1
            continue
        if kind == JOINER and _joins(text, kinds, start):
            joiners[piece_count] = text[start]
            start += 1
            continue
        if kind == END_OF_TEXT:
            numbers[piece_count] = 0
            piece_count += 1
            start += 1
            continue

        # Most pieces are letters before a space, and are hashed in the pass that finds their end.
        hashed, tail = _with_byte(seed, 0, text[unsigned(start)])
        stop = start + 1
        while kind == ALPHANUMERIC and kinds[text[unsigned(stop)]] == ALPHANUMERIC:
            hashed, tail = _with_byte(hashed, tail, text[unsigned(stop)])
            stop += 1
        # If the piece may go on, find its end and hash the rest.
        if kind > END_OF_TEXT and kinds[text[unsigned(stop)]] > END_OF_TEXT:
            end = _end_of_piece(text, kinds, start, stop)
            while stop < end:
                hashed, tail = _with_byte(hashed, tail, text[unsigned(stop)])
                stop += 1
        length = stop - start

        # Find the piece's slot, or the empty one where it belongs. In the key, all lengths above
        # `_TAIL_BYTES` are one value, and such pieces are told apart by `_is_spelt`.
        key = (tail & _TAIL_MASK) | min(length, _TAIL_BYTES + 1) << 8 * _TAIL_BYTES
        slot = (hashed ^ hashed >> _HIGH_BITS_SHIFT) & slot_mask
        while slots[unsigned(slot)]:
            if slots[unsigned(slot)] == key and (
                length <= _TAIL_BYTES
                or _is_spelt(table, slots[unsigned(slot + 1)], text, start, length)
            ):
                break
            slot = (slot + 2) & slot_mask

        if not slots[unsigned(slot)]:  # A new piece
            if distinct_count + 1 == len(starts):
                return -1, -1
            first = starts[distinct_count]
            for offset in range(length):
                spellings[first + offset] = text[start + offset]
            spellings[first + length] = SEPARATOR
            starts[distinct_count + 1] = first + length + 1
            slots[unsigned(slot)] = key
            slots[unsigned(slot + 1)] = distinct_count
            distinct_count += 1
        numbers[unsigned(piece_count)] = slots[unsigned(slot + 1)]
        piece_count += 1
        start = stop + (kinds[text[unsigned(stop)]] == SPACE)  # Skip one space at once.
    return piece_count, distinct_count


@Kernel
def copy_runs(
    runs: In, first_marks: In, starts: In, types: In, marks: In, out_types: Out, out_marks: Out
) -> int:
    """Copy the chosen `runs` of `types` and of `marks`, end to end, to the two outputs.

    A run holds the tokens of one distinct piece, and is bounded by `starts`. Unless `first_marks`
    is empty, it has more marks for the first token of each chosen run. Returns how many tokens were
    written, or -1 if the outputs are too short.
    """
    size = 0
    for place in range(len(runs)):
        first = starts[unsigned(runs[place])]
        stop = starts[unsigned(runs[place] + 1)]
        if size + stop - first > len(out_types):
            return -1
        mark = first_marks[place] if len(first_marks) else 0
        for entry in range(first, stop):
            out_types[unsigned(size)] = types[unsigned(entry)]
            out_marks[unsigned(size)] = marks[unsigned(entry)] | mark
            mark = 0
            size += 1
    return size


@Kernel
def splice(old: In, firsts: In, lasts: In, counts: In, new: In, out: Out) -> None:
    """Copy `old` to `out`, with some stretches replaced.

    Stretch `i` is `old[firsts[i] : lasts[i] + 1]`, and gives way to the next `counts[i]` values of
    `new`. The stretches must be in order.
    """
    read = 0
    written = 0
    taken = 0
    for stretch in range(len(firsts)):
        kept = firsts[stretch] - read
        out[written : written + kept] = old[read : read + kept]
        written += kept
        for _ in range(counts[stretch]):
            out[written] = new[taken]
            written += 1
            taken += 1
        read = lasts[stretch] + 1
    out[written:] = old[read:]
