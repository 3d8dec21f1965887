"""A memory of the tokens of each distinct piece of text, so that no piece is cut twice.

A piece is what stands between spaces: `(KX-TS108W),` is one piece, with several tokens.
"""

from collections.abc import Sequence

import numpy as np

from semkin.engine.arrays import Array, GrowingArray
from semkin.engine.kernels.splitting import copy_runs
from semkin.engine.numbering import Numbering
from semkin.text.cutting import END, cut, is_one_token
from semkin.text.vocabulary import Vocabulary


class Pieces:
    """Piece `p` has the tokens from `starts[p]` to `starts[p + 1]`. Piece 0 ends a text."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self._numbering = Numbering[str](None, {END: 0})
        self._starts = GrowingArray(np.int32)
        self._types = GrowingArray(np.int32)
        self._marks = GrowingArray(np.uint8)
        self._starts.extend([0, 1])
        self._types.extend([0])
        self._marks.extend([0])

    def __len__(self) -> int:
        return len(self._numbering)

    def numbers(self, pieces: Sequence[str]) -> Array:
        """The number of each piece. New ones are cut, and their tokens join the vocabulary."""
        numbers, new = self._numbering.numbers(pieces, len(self._numbering))
        if new:
            self._add(new)
        return numbers

    def _add(self, pieces: list[str]) -> None:
        tokens: list[str] = []
        marks: list[int] = []
        stops = []
        first = len(self._types.values)
        for piece in pieces:
            if is_one_token(piece):
                tokens.append(piece)
                marks.append(0)
            else:
                its_tokens, its_marks = cut(piece)
                tokens += its_tokens
                marks += its_marks
            stops.append(first + len(tokens))
        self._types.extend(self.vocabulary.rows(tokens))
        self._marks.extend(marks)
        self._starts.extend(stops)

    def tokens(self, numbers: Array, first_marks: Array) -> tuple[Array, Array]:
        """The types and the marks of the tokens of the pieces with these numbers, end to end.

        `first_marks` has the marks of each piece's first token, or is empty if there are none.
        """
        starts = self._starts.values
        table = starts, self._types.values, self._marks.values
        room = 2 * len(numbers) + 16  # A guess. If it is too low, the tokens are counted.
        while True:
            types = np.empty(room, np.int32)
            marks = np.empty(room, np.uint8)
            size = copy_runs(numbers, first_marks, *table, types, marks, steps=3 * len(numbers))
            if size >= 0:
                return types[:size], marks[:size]
            room = int((starts[numbers + 1] - starts[numbers]).sum(dtype=np.int64))
