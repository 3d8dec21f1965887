"""The loops that count the terms and the word pairs of texts, and turn counts into TF-IDF weights.

They serve `text/bags.py` and `text/term_weights.py`. A matrix has a row for each text, and its
*entries* are the values that it stores, row after row. A *key* is a hash of a term or a pair.

The last loops *sketch* a text: they sum the hashes of a few of its terms, so that near copies get
the same number (MinHash). A text's terms are in the order of their hashes, so its first few are
those with the lowest. A form letter's filled-in names are left out, so that its copies agree.
"""

from math import log, sqrt
from typing import NamedTuple

from semkin.engine.arrays import Array, Csr
from semkin.engine.kernels.dispatch import In, Kernel, Out, Written, inlined, unsigned

_SKETCH_SIZE = 8
_TIMES_RARER = 16
"""A term looks filled in if it is this many times rarer than its text's terms (geometric mean)."""
_MOST_FILLED_IN = 0.15
"""A text is no form letter if more than this share of its terms look filled in."""


class KeyTable(NamedTuple):
    """A hash table that gives each distinct key a column."""

    slots: Array
    """Each slot's column, or -1 if it is free. There are 2**n slots, and more than keys."""
    keys: Array
    """The key of each column."""
    last_entries: Array
    """For each column, the latest entry that was written in it."""


class Pairs(NamedTuple):
    """The first and the second token of each pair. Text `i` has those from `starts[i]` on."""

    starts: Array
    firsts: Array
    lasts: Array


@Kernel
def count_cells(cells: In, column_bits: int, out: Written[Csr]) -> int:
    """Count the repeats among sorted cells, each `row << column_bits | column`.

    Each distinct cell becomes an entry of `out`, and their number is returned. The rows' sizes go
    to `out.indptr[1:]`, which starts as zeros, and which the caller must sum up into starts.
    """
    sizes, columns, counts = out
    filled = 0
    previous = -1
    for cell in cells:
        if cell == previous:
            counts[filled - 1] += 1
            continue
        previous = cell
        sizes[unsigned((cell >> column_bits) + 1)] += 1
        columns[unsigned(filled)] = cell & ((1 << column_bits) - 1)
        counts[unsigned(filled)] = 1
        filled += 1
    return filled


@Kernel
def list_pairs(word_starts: In, words: In, types: In, is_skipped: In, out: Written[Pairs]) -> None:
    """List each text's pairs of adjacent words.

    `words` holds the places of the tokens that are words, and text `i` has those from
    `word_starts[i]` on. A pair passes over a word whose type `is_skipped`. In a text with no pair,
    each word is listed alone, with -1 for its second token.
    """
    starts, firsts, lasts = out
    count = 0
    starts[0] = 0
    for text in range(len(word_starts) - 1):
        text_words = words[word_starts[text] : word_starts[text + 1]]
        previous = -1
        for word in text_words:
            if is_skipped[unsigned(types[unsigned(word)])]:
                continue
            if previous >= 0:
                firsts[unsigned(count)] = previous
                lasts[unsigned(count)] = word
                count += 1
            previous = word
        if count == starts[text]:
            for word in text_words:
                firsts[count] = word
                lasts[count] = -1
                count += 1
        starts[text + 1] = count


@Kernel
def count_keys(starts: In, keys: In, table: Written[KeyTable], out: Written[Csr]) -> int:
    """Count each row's keys into a matrix with a column for each distinct key; return its width.

    Row `i` has the keys from `starts[i]` on, and `table` starts with every slot free. The keys are
    hashes already, so some of their bits pick a slot. Collisions take the next slot.
    """
    slots, column_keys, last_entries = table
    out_starts, columns, counts = out
    mask = len(slots) - 1
    width = 0
    filled = 0
    out_starts[0] = 0
    for row in range(len(starts) - 1):
        first_entry = filled
        for key in keys[starts[row] : starts[row + 1]]:
            slot = key >> 20 & mask
            while slots[slot] >= 0 and column_keys[unsigned(slots[slot])] != key:
                slot = (slot + 1) & mask
            column = slots[slot]
            if column < 0:
                column = width
                width += 1
                slots[slot] = column
                column_keys[column] = key
            elif last_entries[column] >= first_entry:  # This row has had the key before.
                counts[last_entries[column]] += 1
                continue
            last_entries[column] = filled
            columns[filled] = column
            counts[filled] = 1
            filled += 1
        out_starts[row + 1] = filled
    return width


@Kernel
def weigh_rows(counts: Csr, weights: In, out: Out) -> None:
    """Give each entry (1 + ln count) times its column's weight, and each row a length of 1."""
    starts, columns, values = counts
    for row in range(len(starts) - 1):
        square = 0.0
        for entry in range(unsigned(starts[row]), unsigned(starts[row + 1])):
            weight = weights[unsigned(columns[entry])]
            if values[entry] != 1:
                weight *= 1 + log(int(values[entry]))
            out[entry] = weight
            square += weight * weight
        length = sqrt(square)
        for entry in range(unsigned(starts[row]), unsigned(starts[row + 1])):
            out[entry] /= length


@inlined
def _least_log_frequency(terms: In, log_frequencies: In) -> float:
    """The log frequency below which a term of this text looks filled into a form letter.

    It is 0, which no term is below, if the text is short or has too many such terms.
    """
    if len(terms) <= 2 * _SKETCH_SIZE:
        return 0.0
    total = 0.0
    for term in terms:
        total += log_frequencies[unsigned(term)]
    least = total / len(terms) - log(_TIMES_RARER)
    rare_count = 0
    for term in terms:
        rare_count += log_frequencies[unsigned(term)] < least
    return least if rare_count <= _MOST_FILLED_IN * len(terms) else 0.0


@inlined
def _sketch(terms: In, log_frequencies: In, least: float, hashes: In) -> int:
    """The sum of the hashes of the first few terms, skipping too rare ones and a hash of 0."""
    total = 0
    count = 0
    for term in terms:
        if hashes[unsigned(term)] and log_frequencies[unsigned(term)] >= least:
            total += hashes[unsigned(term)]
            count += 1
            if count == _SKETCH_SIZE:
                break
    return total


@Kernel
def sketch_rows(texts: Csr, log_frequencies: In, hashes: In, heads: Out, tails: Out) -> None:
    """Sketch each text by its first few terms into `heads`, and by its last few into `tails`.

    For each term, `log_frequencies` has the log of how many texts have it, and `hashes` has its
    hash, or 0 to leave it out. A text with no term left gets 0.
    """
    starts, columns, _ = texts
    for row in range(len(heads)):
        terms = columns[starts[row] : starts[row + 1]]
        least = _least_log_frequency(terms, log_frequencies)
        heads[row] = _sketch(terms, log_frequencies, least, hashes)
        tails[row] = _sketch(terms[::-1], log_frequencies, least, hashes)
