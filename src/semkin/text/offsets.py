"""Where each token stands in its text.

The reader cuts each distinct piece once and keeps no positions, since most features need none. So
the tokens are sought again, in order, each by its length and its first and last character.
"""

from collections.abc import Sequence

import numpy as np

from semkin.engine.arrays import Array
from semkin.engine.kernels.dispatch import In, Kernel, Out
from semkin.text.characters import prepared
from semkin.text.vocabulary import Vocabulary

_CHARACTER_BITS = 21
_CHARACTER = (1 << _CHARACTER_BITS) - 1


def offsets_of(texts: Sequence[str], types: Array, vocabulary: Vocabulary) -> tuple[Array, Array]:
    """Where each token starts and ends.

    `types` are those from before the reader's edits, such as `twenty five` to `25`. Each text ends
    in a token of type 0.
    """
    joined = "".join(map(prepared, texts)).encode("utf-32-le", "surrogatepass")
    characters = np.frombuffer(joined, np.uint32)
    sizes = np.fromiter(map(len, texts), np.int64, len(texts))
    lengths = vocabulary.column(_lengths)
    edges = vocabulary.column(_edges)
    starts = np.empty(len(types), np.int32)
    ends = np.empty(len(types), np.int32)
    _seek(characters, sizes, types, lengths, edges, starts, ends, steps=5 * len(types))
    return starts, ends


def _lengths(vocabulary: Vocabulary, rows: slice) -> Array:
    return np.fromiter(map(len, vocabulary.spellings[rows]), np.int64)


def _edges(vocabulary: Vocabulary, rows: slice) -> Array:
    """The first and the last character of each spelling, packed into one integer."""
    spellings = (spelling or "\0" for spelling in vocabulary.spellings[rows])
    return np.array([ord(s[0]) << _CHARACTER_BITS | ord(s[-1]) for s in spellings], np.int64)


@Kernel
def _seek(
    characters: In, sizes: In, types: In, lengths: In, edges: In, starts: Out, ends: Out
) -> None:
    """Write where each token starts and ends in its text.

    `characters` has the code points of all texts end to end, and `sizes` the length of each text.
    `lengths` and `edges` have a value for each row of the vocabulary.
    """
    text = 0
    text_start = 0
    place = 0
    for token in range(len(types)):
        row = types[token]
        length = lengths[row]
        first = edges[row] >> _CHARACTER_BITS
        last = edges[row] & _CHARACTER
        while row and place + length < text_start + sizes[text]:
            if characters[place] == first and characters[place + length - 1] == last:
                break
            place += 1
        starts[token] = place - text_start
        place += length
        ends[token] = place - text_start
        if not row:  # The end of a text
            text_start += sizes[text]
            place = text_start
            text += 1
