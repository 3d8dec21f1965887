"""Two tables of the senses that the words of a text may have.

A *word type* is a spelling or a phrase that is looked up once for all its uses in the text.
`Candidates` lists each word type's senses while rules still weed them out. `Lexemes` groups the
remaining senses by *lexeme*, which is a word type in one part of speech: `saw` as a noun, or `saw`
as a verb.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple, Self

import numpy as np

from semkin.engine.arrays import Array, owners, places_of, run_heads, starts_of
from semkin.engine.scorers.groups import Groups
from semkin.taxonomy.lexicon.lexicon import Lexicon


class Candidates(NamedTuple):
    """A table with a row for each sense of each word type, sorted by word type and then by part of
    speech."""

    types: Array
    senses: Array
    pos: Array
    """A position in `PARTS_OF_SPEECH`."""
    weights: Array
    """How common the sense is."""
    is_inflected: Array
    """Whether the sense belongs to a base form, as the senses of `glass` do for `glasses`."""

    def where(self, chosen: Array) -> "Candidates":
        """The rows that a mask or a list of positions picks."""
        return Candidates(*(column[chosen] for column in self))

    def any_of_type(self, mask: Array) -> Array:
        """For each row, whether the mask is true of any row of the same word type."""
        return np.asarray(np.bincount(self.types, mask)[self.types] > 0)

    @classmethod
    def joined(cls, parts: Sequence["Candidates"]) -> "Candidates":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


@dataclass(frozen=True)
class Lexemes:
    """The lexemes of some words. Word type `t` has those from `starts[t]` to `starts[t + 1]`."""

    starts: Array
    pos: Array
    senses: Groups
    """Each lexeme's senses, weighted by how common they are."""
    commonness: Array
    """The sum of those weights."""
    lemmas: Array
    """The base form's number in the lexicon: the same for `banks` and `bank`, as noun or verb."""

    @classmethod
    def of(cls, candidates: Candidates, type_count: int, lexicon: Lexicon) -> Self:
        first_rows = places_of(run_heads(candidates.types) | run_heads(candidates.pos))
        sizes = np.diff(first_rows, append=len(candidates.senses))
        return cls(
            starts=starts_of(np.bincount(candidates.types[first_rows], minlength=type_count)),
            pos=candidates.pos[first_rows],
            senses=Groups.of(sizes, candidates.senses, candidates.weights),
            commonness=np.bincount(owners(sizes), candidates.weights),
            lemmas=lexicon.words_of(candidates.senses[first_rows]),
        )


def flattened(lists: Sequence[Sequence[int]]) -> tuple[Array, Array]:
    """The senses in some lists, end to end, and the length of each list."""
    senses = np.fromiter(chain.from_iterable(lists), np.int32)
    return senses, np.fromiter(map(len, lists), np.int64, len(lists))
