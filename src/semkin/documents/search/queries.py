"""From a query as typed to the weighted terms that it looks for, and the phrases that it needs."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from semkin.documents.search.expansion import ENTRY, NOTES
from semkin.documents.search.inverted_index import InvertedIndex
from semkin.documents.search.parameters import Parameters
from semkin.documents.search.pieces import Pieces, Word
from semkin.documents.search.vocabulary import is_shouted

MOST_WORDS_BESIDE_PHRASES = 10
"""A longer query is pasted prose, whose quotation marks are only punctuation."""
# A mark inside a word or after a number, as in `27" screen`, opens nothing.
_PHRASE = re.compile(r'(?<!\w)["“”„]([^"“”„]*)["“”„]')

Phrase = list[list[int]]
"""For each word, the corpus's forms that spell it."""


class Reading(NamedTuple):
    entries: list[bytes]
    """For each query, what it looks for, as the kernel takes it."""
    phrases: dict[int, list[Phrase]]
    """By the position of their query."""
    corrections: dict[str, str]
    """Each typo, and the word that it was taken for."""


class Sought(NamedTuple):
    """A term that a query looks for, and the word of the query that asks for it."""

    term: int
    weight: float
    role: int
    word: str
    note: str


class QueryReader:
    def __init__(self, index: InvertedIndex, parameters: Parameters) -> None:
        self.pieces, self._forms = Pieces(index, parameters), index.vocabulary.forms

    def read(self, queries: Sequence[str]) -> Reading:
        reading, known = Reading([], {}, {}), self.pieces
        join, entries_of, add = b"".join, known.__getitem__, reading.entries.append
        is_usual, is_slight = known.unusual.isdisjoint, known.slight.issuperset
        for place, query in enumerate(queries):
            pieces = query.split()
            try:
                entries = join(map(entries_of, pieces))
            except KeyError:
                known.learn(" ".join(queries[place:]).split())
                entries = join(map(entries_of, pieces))
            if not is_usual(pieces) or is_slight(pieces):
                entries = self._read_whole(query, reading)
            add(entries)
        return reading

    def _read_whole(self, query: str, reading: Reading) -> bytes:
        parts, known = _parts(query), self.pieces
        pieces = " ".join(parts[::2]).split()
        known.learn(pieces)
        for piece in filter(known.typos.__contains__, pieces):
            reading.corrections.update(known.typos[piece])
        if phrases := list(map(self._phrase, filter(None, map(self._words, parts[1::2])))):
            reading.phrases[len(reading.entries)] = phrases
        if not (phrases or known.slight.issuperset(pieces)):
            return b"".join(map(known.__getitem__, pieces))
        return b"".join(known[text] if own is None else own for text, own in self._units(parts))

    def sought(self, query: str) -> list[Sought]:
        """What `read` packs, word by word."""
        units, found = list(self._units(_parts(query))), list[tuple[str, bytes]]()
        usual = iter(self.pieces.word_by_word([text for text, own in units if own is None]))
        for text, own in units:
            words = [word for word, _ in self.pieces.words(text)] if own is None else []
            found += zip([*words, text], next(usual) if own is None else [own], strict=False)
        return [
            Sought(int(term), weight, int(role), word, NOTES[int(note)])
            for word, entries in found
            for term, weight, role, note in ENTRY.iter_unpack(entries)
        ]

    def _units(self, parts: list[str]) -> Iterator[tuple[str, bytes | None]]:
        """Each piece that is read as usual, with None, and each other word with its entries.

        Small words count in full if the query or a phrase has no other.
        """
        expander, words = self.pieces.expander, list(map(self._words, parts))
        are_slight = [all(expander.is_slight(form) for _, form in some) for some in words]
        for place, part in enumerate(parts):
            is_quoted = place % 2 == 1
            if not (is_quoted or all(are_slight)):
                yield from ((piece, None) for piece in part.split())
                continue
            for word, form in words[place]:
                if are_slight[place]:
                    yield word, expander.literal([form.lower()])[0]
                elif expander.is_slight(form):
                    yield word, expander.slight(form)
                else:
                    yield word, expander.literal([form])[0]

    def _words(self, text: str) -> list[Word]:
        return [word for piece in text.split() for word in self.pieces.words(piece)]

    def _phrase(self, words: list[Word]) -> Phrase:
        spellings = ({form, form.lower(), form.upper()} for _, form in words)
        return [[n for n in map(self._forms.find, each) if n >= 0] for each in spellings]


def _parts(query: str) -> list[str]:
    """The stretches of a query, of which every second one is a quoted phrase."""
    query = (query.lower() if is_shouted(query) else query).lstrip().removeprefix("A ")
    parts = _PHRASE.split(query)
    is_prose = len(parts) > 1 and len(" ".join(parts[::2]).split()) > MOST_WORDS_BESIDE_PHRASES
    return [query] if is_prose else parts
