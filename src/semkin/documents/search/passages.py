"""Choosing the passage to show of a hit: the stretch of its text with most of the query."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from semkin.documents.search.hits import Span

PASSAGE_LENGTH = 240
"""In characters."""
_SENTENCE_END = re.compile(r"[.!?|]\s+|[。！？\n]\s*")
_SPACE = re.compile(r"\s+")


class Use(NamedTuple):
    """Where a text has one of the query's terms, in characters."""

    start: int
    end: int
    term: int


def best_passage(text: str, uses: list[Use], weights: Mapping[int, float]) -> Span:
    """The earliest stretch with the heaviest set of terms, and then with them closest together.

    A window slides over the uses, which must be in order.
    """
    best_merit = (0.0, 0)
    best = (0, 0)
    first = 0
    inside: Counter[int] = Counter()
    for last, use in enumerate(uses):
        inside[use.term] += 1
        # Drop the window's first use while its term recurs later on, or the window is too long.
        while first < last and (
            inside[uses[first].term] > 1 or use.end - uses[first].start > PASSAGE_LENGTH
        ):
            inside[uses[first].term] -= 1
            first += 1
        # Rounding lets equal weights tie, whatever the order in which they were added up.
        weight = round(sum(weights[term] for term, count in inside.items() if count), 9)
        length = use.end - uses[first].start if first < last else 0
        if (weight, -length) > best_merit:
            best_merit = weight, -length
            best = uses[first].start, use.end
    return _widened(text, *best)


def _widened(text: str, start: int, end: int) -> Span:
    """Widen a span to `PASSAGE_LENGTH`, from the start of a sentence if one is near.

    It is cut between words, and up to two thirds of the added length come before it.
    """
    if len(text) <= PASSAGE_LENGTH:
        return 0, len(text)
    spare = max(PASSAGE_LENGTH - (end - start), 0)
    earliest = max(start - spare * 2 // 3, 0)
    openings = [stop.end() for stop in _SENTENCE_END.finditer(text, earliest, start)]
    if openings:
        start = openings[-1]
    else:
        space = _SPACE.search(text, earliest, start) if earliest else None
        start = space.end() if space else earliest
    latest = max(start + PASSAGE_LENGTH, end)
    if latest >= len(text):
        return start, len(text)
    spaces = [space.start() for space in _SPACE.finditer(text, end, latest + 1)]
    return start, max(spaces, default=latest)
