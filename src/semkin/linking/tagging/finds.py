"""Finding every place where a batch of texts has one of a taxonomy's names. Each is a *find*.

`candidates.py` proposes runs of words that have the bag of words of a name. `wording.py` compares
each run with those names, and `surroundings.py` checks its neighbours. Finds may still overlap.

A *run* here is some words in order, perhaps with gaps. Related words, such as `renal` and `kidney`,
are one *family*, and each family has a random integer as its *code*. The *key* of a run or a name
is the sum of its words' codes. A *section* is a stretch of words to search. Under a heading such as
`EYES:`, one word of the heading counts as part of each run. A *place* is a token's position.

A token's *role* is its rough word class. `surroundings.words` has a `Word` for every token, also
for punctuation, and so is indexed by place.
"""

from collections.abc import Iterator
from math import prod
from typing import NamedTuple
from weakref import WeakKeyDictionary

from semkin.engine.arrays import Array, places_of
from semkin.linking.tagging.candidates import Section, runs_in
from semkin.linking.tagging.name_table import NameTable
from semkin.linking.tagging.surroundings import Surroundings
from semkin.linking.tagging.wording import FACTORS, differences, says_absent
from semkin.linking.tagging.words import NOUN, Name, Word
from semkin.text.tokens import Tokens
from semkin.text.vocabulary import Vocabulary

_MOST_REMEMBERED = 1 << 16
_Wording = tuple[bytes, int, Word | None]
"""The types of a run of tokens, which of its words are taken, and the word of a heading."""


class Reading(NamedTuple):
    """A name that some words may stand for."""

    score: float
    name: Name
    differences: list[str]
    """How the words depart from the name, as in their order. Each lowers the score from 1."""


class Find(NamedTuple):
    places: list[int]
    """The tokens that are the name's words, other than any in a heading above them."""
    best: Reading
    readings: list[Reading]
    """Every name that they may stand for, the best first."""


class Finder:
    """Finds the names of the concepts in the mask `allowed`, or of all if that is None."""

    def __init__(self, table: NameTable, allowed: Array | None) -> None:
        self._table = table
        self._allowed = allowed
        self._known: WeakKeyDictionary[Vocabulary, dict[_Wording, list[Reading]]]
        self._known = WeakKeyDictionary()
        """For each vocabulary, the readings of the runs that have been met."""

    def finds(self, tokens: Tokens, surroundings: Surroundings) -> Iterator[Find]:
        table = self._table
        roles = tokens.vocabulary.column(table.roles).take(tokens.types)
        # Words have the roles from `NOUN` up, which leaves out punctuation and links such as `of`.
        # The ends of texts, of type 0, stay among the words, so that no run crosses one.
        word_places = places_of((roles >= NOUN) | (tokens.types == 0))
        codes = tokens.vocabulary.column(table.codes).take(tokens.types[word_places])
        sections, heading_places = self._sections(tokens, surroundings, word_places)
        # The two filters let through only what may be a name. A run comes as its section's number,
        # its first word's position in `word_places`, the bits `taken`, and its key.
        runs = runs_in(codes, roles[word_places], sections, table.name_filter, table.pair_filter)

        place_of = word_places.data
        types = tokens.types.data
        known = self._known.setdefault(tokens.vocabulary, {})
        if len(known) > _MOST_REMEMBERED:
            known.clear()
        # The places of the words before a colon that start a find. The section of all the words is
        # searched first, so these are known by the time that the headings' sections are.
        names_before_colons: set[int] = set()
        for section, first, taken, key in runs:
            # Bit `i` of `taken` is set if the run takes the word that stands `i` after its first.
            if taken == 1:
                places = [place_of[first]]
            else:
                offsets = (offset for offset in range(taken.bit_length()) if taken >> offset & 1)
                places = [place_of[first + offset] for offset in offsets]
            heading_place = heading_places[section]
            # A name that was found across a colon, as in `EMG: myotonic discharges`, shows that the
            # word before the colon is no heading.
            if heading_place in names_before_colons:
                continue
            heading_word = None if heading_place is None else surroundings.words[heading_place]
            wording = types[places[0] : places[-1] + 1].tobytes(), taken, heading_word
            readings = known.get(wording)
            if readings is None:
                readings = self._readings(surroundings.words, places, heading_word, key)
                known[wording] = readings
            if readings and surroundings.allow(places, readings[0].differences, heading_word):
                if len(places) > 1 and surroundings.words[places[0] + 1].norm == ":":
                    names_before_colons.add(places[0])
                yield Find(places, readings[0], readings)

    def _sections(
        self, tokens: Tokens, surroundings: Surroundings, word_places: Array
    ) -> tuple[list[Section], list[int | None]]:
        """The sections to search: all the words, and then one for each word of each heading.

        The second list has the place of each section's heading word, which the first section lacks.
        """
        code_of = self._table.code_of
        sections = [Section(0, len(word_places), 0)]
        heading_places: list[int | None] = [None]
        # A heading has the tokens from `first` to its colon, and covers those from there to `stop`.
        for first, colon, stop in tokens.headings:
            for place, word in enumerate(surroundings.words[first:colon], first):
                if word.role >= NOUN and word.family in code_of:
                    start, end = word_places.searchsorted([colon, stop]).tolist()
                    sections.append(Section(start, end, code_of[word.family]))
                    heading_places.append(place)
        return sections, heading_places

    def _readings(
        self, all_words: list[Word], places: list[int], heading_word: Word | None, key: int
    ) -> list[Reading]:
        """The names with this key that the words at these places stand for, the best first."""
        words = [all_words[place] for place in places]
        stretch = all_words[places[0] : places[-1] + 1]
        readings = []
        for name in map(self._table.name, self._table.numbers_with(key)):
            is_allowed = self._allowed is None or self._allowed[name.concept]
            if is_allowed and (ways := differences(words, stretch, heading_word, name)) is not None:
                score = round(prod(map(FACTORS.__getitem__, ways), start=1.0), 4)
                readings.append(Reading(score, name, ways))
        if not readings:
            return []
        norms = [token.norm for token in stretch]

        def precedence(reading: Reading) -> tuple[float, bool, bool]:
            is_verbatim = [token.norm for token in reading.name.tokens] == norms
            return -reading.score, not is_verbatim, not reading.name.is_label

        if len(readings) > 1:
            readings.sort(key=precedence)
        best = readings[0]
        # Words that are a name just as it is written stand for it, even if they could deny another.
        is_reworded = bool(best.differences) or len(stretch) != len(best.name.tokens)
        return [] if is_reworded and self._denies_a_name(words, key) else readings

    def _denies_a_name(self, words: list[Word], key: int) -> bool:
        """Whether some words have `no` or `absent`, and the others are a name by themselves.

        They then deny that name. So `no seizure` is no `Absence seizure`, though `no speech` is
        `Absent speech`.
        """
        table = self._table
        # The key of the other words, for each word that says `absent`.
        rests = (key - table.code_of[word.family] for word in words if says_absent(word))
        return any(map(table.numbers_with, rests))
