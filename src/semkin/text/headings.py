"""The headings of a note, such as `EYES:` and `Family history:`, and what stands under each."""

from bisect import bisect_left
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from semkin.engine.arrays import Array, places_of
from semkin.text import flags
from semkin.text.cues import KIN
from semkin.text.vocabulary import Vocabulary

if TYPE_CHECKING:
    from semkin.text.tokens import Tokens

_MOST_WORDS = 4
_MOST_LINES = 30
_COLON = 1
_LINE_END = 2
_KINDS = {":": _COLON, "\n": _LINE_END, "": _LINE_END}
"""The empty token follows each text. Its type is 0, and it counts as punctuation."""


class Heading(NamedTuple):
    """Its words are the tokens from `first` to `colon`, and its section runs on to `stop`."""

    first: int
    colon: int
    stop: int


def headings_in(tokens: "Tokens") -> list[Heading]:
    """Find the headings: each is a few words before a colon, at the start of a line or a clause.

    A section ends with its line or, if its heading stands alone, at an empty line. It always ends
    at the next heading.
    """
    kinds = tokens.vocabulary.column(_kinds).take(tokens.types)
    places = places_of(kinds)
    if len(places) == len(tokens.sources):  # Only the ends of the texts
        return []
    is_colon = kinds[places] == _COLON
    line_ends = places[~is_colon].tolist()
    token_flags = tokens.flags.data
    types = tokens.types.data
    headings: list[Heading] = []
    for colon in places[is_colon].tolist():
        # Go back to punctuation or to the start of the line.
        first = colon
        while colon - first <= _MOST_WORDS and not token_flags[first - 1] & flags.PUNCTUATION:
            first -= 1
            if token_flags[first] & flags.STARTS_LINE:
                break
        if not 0 < colon - first <= _MOST_WORDS or token_flags[colon - 1] & flags.NUMBER:
            continue
        # `Mother:` starts no section, but is part of a family history.
        if tokens.vocabulary.norms[types[colon - 1]] in KIN:
            continue
        if headings and headings[-1].stop > first:
            headings[-1] = headings[-1]._replace(stop=first)
        line = bisect_left(line_ends, colon)
        # A heading that stands alone on its line covers the paragraph below.
        if line_ends[line] == colon + 1 or token_flags[colon + 1] & flags.STARTS_LINE:
            line = _end_of_paragraph(line_ends, line, types, colon)
        headings.append(Heading(first, colon, line_ends[line]))
    return headings


def _end_of_paragraph(line_ends: list[int], line: int, types: memoryview, colon: int) -> int:
    """The first line from `line` on that ends its text, or that an empty line follows.

    A line is a position in `line_ends`. An empty line just after the `colon` does not count.
    """
    for last in range(line, line + _MOST_LINES):
        end = line_ends[last]
        if not types[end] or (end > colon + 2 and line_ends[last + 1] == end + 1):
            break
    return last


def _kinds(vocabulary: Vocabulary, rows: slice) -> Array:
    """The column that says whether a row is a colon, the end of a line, or 0 for neither."""
    return np.array([_KINDS.get(norm, 0) for norm in vocabulary.norms[rows]], np.uint8)
