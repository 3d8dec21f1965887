"""Abbreviations that a text defines, as in `atrial septal defect (ASD)`.

The rule is that of Schwartz and Hearst (2003): each letter of the short form is found, from right
to left, in the words beside the bracket, and the first letter starts a word.

A *place* is a token's position in the batch of texts. A *find* is some places that have one of a
taxonomy's names, and its *readings* are the names that they may stand for. If the long form is
within a find, each use of the short form in that text becomes a find of the same name. If it is
not, the short form means something else there, and its own finds are dropped.

`words` has a `Word` for each place, whose `role` is a rough part of speech. Each text ends in a
token that counts as punctuation. So a look to either side stops there, even at the place -1.
"""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import filterfalse
from typing import NamedTuple

import numpy as np

from semkin.engine.arrays import Array, places_of
from semkin.linking.tagging.finds import Find, Reading
from semkin.linking.tagging.surroundings import Surroundings
from semkin.linking.tagging.wording import ABBREVIATION
from semkin.linking.tagging.words import PUNCTUATION, Word
from semkin.text.tokens import Tokens
from semkin.text.vocabulary import Vocabulary

_LONGEST_SHORT_FORM = 10
_CLOSERS = (")", ",", ";")


class _Definition(NamedTuple):
    place: int
    """The token of the short form."""
    readings: list[Reading]
    """The names that the long form matches, if any."""


def with_abbreviations(tokens: Tokens, surroundings: Surroundings, finds: list[Find]) -> list[Find]:
    """The finds, with each defined abbreviation in the meaning that its text last gave it."""
    words = surroundings.words
    is_short = tokens.vocabulary.column(_are_short_forms).take(tokens.types)
    relevant = list(_beside_finds(finds, words, is_short.data))
    if not relevant:
        return finds
    ending_at: dict[int, list[Find]] = {}
    for find in finds:
        ending_at.setdefault(find.places[-1], []).append(find)

    # The readings of each use of a defined short form. With none, it means no name of the taxonomy.
    meanings: dict[int, list[Reading]] = {}
    for uses in _uses(tokens, words, is_short, relevant):
        definitions = list(filter(None, (_definition(words, use, ending_at) for use in uses)))
        if not definitions:
            continue
        defined_at = [definition.place for definition in definitions]
        for use in uses:
            # A use takes the latest definition so far or, before there is one, the first.
            latest = max(bisect_right(defined_at, use) - 1, 0)
            meanings[use] = definitions[latest].readings
    # Drop the finds that are just a defined short form, and add those of its defined meaning.
    kept = [find for find in finds if len(find.places) > 1 or find.places[0] not in meanings]
    return kept + [
        Find([use], readings[0], readings) for use, readings in meanings.items() if readings
    ]


def _uses(
    tokens: Tokens, words: list[Word], is_short: Array, relevant: list[int]
) -> Iterator[list[int]]:
    """For each short form at a `relevant` place, list all its places in the same text, in order.

    `is_short` is a mask of the places. A plural, such as `ASDs`, counts with its singular.
    """
    # Texts are numbered from 1 here: a place's number is how many texts start at or before it.
    text_is_wanted = np.zeros(len(tokens.starts), bool)
    text_is_wanted[tokens.starts.searchsorted(relevant, "right")] = True
    places = places_of(is_short)
    text_numbers = tokens.starts.searchsorted(places, "right")
    kept = text_is_wanted[text_numbers]
    uses_of: dict[tuple[int, str], list[int]] = {}
    for text, place in zip(text_numbers[kept].tolist(), places[kept].tolist(), strict=True):
        uses_of.setdefault((text, _singular(words[place])), []).append(place)
    return filterfalse(set(relevant).isdisjoint, uses_of.values())


def _beside_finds(finds: list[Find], words: list[Word], is_short: memoryview) -> Iterator[int]:
    """The places of the short forms that are a find, or that only a bracket parts from one."""
    for find in finds:
        first = find.places[0]
        last = find.places[-1]
        if first == last and is_short[first]:
            yield first
        if words[last + 1].norm == "(" and is_short[last + 2]:
            yield last + 2
        if words[first - 1].norm == "(" and is_short[first - 2]:
            yield first - 2


def _are_short_forms(vocabulary: Vocabulary, rows: slice) -> Array:
    """A column of the vocabulary: whether the spelling of each of these rows is a short form."""
    return np.fromiter(map(_is_short_form, vocabulary.spellings[rows]), bool)


def _is_short_form(spelling: str) -> bool:
    """Whether a word is short and has two capitals or more, as `ASD` and `mRNA` do."""
    if spelling.islower() or len(spelling) > _LONGEST_SHORT_FORM:
        return False
    return sum(map(str.isupper, spelling)) > 1


def _singular(word: Word) -> str:
    return word.spelling.removesuffix("s")


def _definition(
    words: list[Word], place: int, ending_at: dict[int, list[Find]]
) -> _Definition | None:
    """The definition that the short form at `place` has there, or None.

    It must stand beside its long form, with either in brackets. `ending_at` has the finds by their
    last token.
    """
    short = _singular(words[place]).lower()
    most_words = min(len(short) + 5, 2 * len(short))  # Schwartz and Hearst's limit
    # `stop` is the place after the long form's last word.
    if words[place - 1].norm == "(" and words[place + 1].norm in _CLOSERS:  # heart rate (HR)
        stop = place - 1
    elif words[place + 1].norm == "(":  # HR (heart rate)
        stop = place + 2
        while stop - place < most_words + 2 and words[stop].role != PUNCTUATION:
            stop += 1
    else:
        return None
    first = _long_form(words, stop, short, most_words)
    if first is None:
        return None
    # Of the finds that end with the long form and cover it, the shortest wins, and then the best.
    covering = [find for find in ending_at.get(stop - 1, []) if find.places[0] <= first]
    if not covering:
        return _Definition(place, [])
    best = max(covering, key=lambda find: (find.places[0], find.best.score)).best
    # `differences` lists the ways in which a text's wording departs from the name.
    return _Definition(place, [best._replace(differences=[*best.differences, ABBREVIATION])])


def _long_form(words: list[Word], stop: int, short: str, most_words: int) -> int | None:
    """The place of the first of the fewest words before `stop` that spell out `short`, or None."""
    letters = [letter for letter in short if letter.isalnum()]
    for place in range(stop - 1, stop - 1 - most_words, -1):
        if words[place].role == PUNCTUATION:
            break
        spelling = words[place].spelling.lower()
        end = len(spelling)
        # Match all letters but the first, from the right. `end` is where the latest one was found.
        while len(letters) > 1 and (position := spelling.rfind(letters[-1], 0, end)) >= 0:
            letters.pop()
            end = position
        # The first letter must start the word, unless another has taken that position (`end` is 0).
        if len(letters) == 1 and end and spelling.startswith(letters[0]):
            return place
    return None
