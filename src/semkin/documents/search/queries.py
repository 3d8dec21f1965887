"""From queries as typed to the lists of terms that they look for."""

from collections.abc import Sequence
from itertools import compress, count, pairwise
from typing import NamedTuple

import numpy as np

from semkin.documents.search.entry_lists import EMPTY
from semkin.documents.search.expansions import Expansions
from semkin.documents.search.inverted_index import InvertedIndex
from semkin.documents.search.parameters import Parameters
from semkin.documents.search.runs import Runs
from semkin.documents.search.syntax import Query, may_have_operator, parsed
from semkin.engine.arrays import Array
from semkin.text import flags
from semkin.text.compounds import is_same_when_closed
from semkin.text.tokens import Tokens

_MOST_WORDS_IN_A_SHORT_QUERY = 4
_MOST_POSTINGS_OF_RUNS = 1 << 24
_MOST_PAIRS_REMEMBERED = 1 << 18

# Each token has a list of each kind. The last two may be for several tokens, from this one on.
_OF_WORD, _FURTHER, _IF_SHORT, _OF_PHRASE, _OF_COMPOUND = range(KINDS := 5)


class Reading(NamedTuple):
    """Some queries."""

    tokens: Tokens
    expansions: Expansions
    starts: Array
    """Where each query's lists start."""
    lists: Array
    """`KINDS` numbers for each token."""
    last_tokens: dict[int, int]
    """By position in `lists`, the last token of each list that is for several."""
    operators: dict[int, Query]
    """By position, the queries that have any."""
    corrections: dict[str, str]
    """Each typo, and the word that it was taken for."""


class QueryReader:
    """For one thread. It remembers what each word that it has met looks for."""

    def __init__(self, index: InvertedIndex, parameters: Parameters, weights: Array) -> None:
        self.reader = index.new_reader()
        self._index = index
        self._parameters = parameters
        self._is_plain = parameters.is_plain
        self._weights = weights
        self._expansions: Expansions | None = None
        self._compounds: dict[tuple[int, ...], int] = {}
        """The list for the other spellings of each run of rows."""

    def _expansions_for(self, tokens: Tokens) -> Expansions:
        known = self._expansions
        self._expansions = None  # Until it is whole again: an interruption would leave it uneven.
        if len(self._compounds) > _MOST_PAIRS_REMEMBERED:
            self._compounds = {}
        is_current = known is not None and known.vocabulary is tokens.vocabulary
        if known is not None and is_current and known.runs.size < _MOST_POSTINGS_OF_RUNS:
            return known
        self._compounds = {}
        return Expansions(Runs(self._index, self._parameters, self._weights), tokens.vocabulary)

    def read(self, queries: Sequence[str]) -> Reading:
        texts = list(queries)
        operators = {}
        for place in compress(count(), map(may_have_operator, queries)):
            query = parsed(queries[place])
            if query.phrases or query.excluded:
                operators[place] = query
                texts[place] = query.wanted
        tokens = self.reader.read(texts)
        expansions = self._expansions_for(tokens)
        lists = np.zeros(KINDS * len(tokens), np.int32)
        lists[_OF_WORD::KINDS] = tokens.vocabulary.column(expansions.usual).take(tokens.types)

        rows = tokens.types.tolist()
        is_content = expansions.are_content.values.take(tokens.types).tolist()
        bounds = [0, len(rows)] if len(texts) == 1 else tokens.starts.tolist()
        starts = np.array([KINDS * bound for bound in bounds])
        reading = Reading(tokens, expansions, starts, lists, {}, operators, {})
        short = []
        literal: list[int] = []
        for place, (first, stop) in enumerate(pairwise(bounds)):
            size = sum(is_content[first:stop])
            if place in operators and operators[place].phrases:
                literal += _quoted(tokens, operators[place], range(first, stop), is_content)
            elif not size:  # Stop words count in full if a query has no other.
                literal += range(first, stop)
            if 0 < size <= _MOST_WORDS_IN_A_SHORT_QUERY:
                short.append(range(first, stop))
        for place in literal:
            lists[KINDS * place] = expansions.literal(rows[place])
            is_content[place] = False
        if not self._is_plain:
            literal_places = set(literal)
            further = expansions.further_lists
            for place in compress(count(), map(further.__contains__, rows)):
                if place not in literal_places:
                    lists[KINDS * place + _FURTHER] = further[rows[place]]
            self._add_compounds(reading, rows, literal_places)
            if short:
                _add_for_short_queries(reading, rows, is_content, short)
            if not expansions.corrections.keys().isdisjoint(rows):
                _note_typos(reading, rows, is_content)
        self._expansions = expansions
        return reading

    def _add_compounds(self, reading: Reading, rows: list[int], literal: set[int]) -> None:
        """Look for the corpus's other spellings of words in a row: `smartwatch`, `KXTS108W`."""
        expansions = reading.expansions
        tokens = reading.tokens
        for first, last in expansions.respellings.compounds_in(
            tokens, expansions.are_content.values
        ):
            key = tokens.marks.item(last) & flags.ATTACHED, *rows[first : last + 1]
            if key not in self._compounds:
                self._compounds[key] = _other_spellings(expansions, list(key[1:]), bool(key[0]))
            if self._compounds[key] != EMPTY and not literal.issuperset((first, last)):
                reading.lists[KINDS * first + _OF_COMPOUND] = self._compounds[key]
                reading.last_tokens[KINDS * first + _OF_COMPOUND] = last


def _other_spellings(expansions: Expansions, rows: list[int], is_attached: bool) -> int:
    """The list of the compound that has these rows."""
    vocabulary = expansions.vocabulary
    respellings = expansions.respellings
    *leading, last = (vocabulary.norms[row] for row in rows)
    lead = "".join(leading)
    closed = lead + last
    if closed.isdigit() or not closed.isalnum():
        return EMPTY
    if is_attached and not closed.isalpha():
        ways = respellings.of_code(closed)
    elif is_attached or is_same_when_closed(lead, last, vocabulary.dictionary):
        ways = [respellings.terms_of([closed])]
    else:
        return EMPTY
    own = [-1 if row in expansions.corrections else expansions.terms[row] for row in rows]
    typed = [term for term, row in zip(own, rows, strict=True) if expansions.is_content(row)]
    entries = (respellings.entries(terms, typed) for terms in ways if terms != own)
    return expansions.lists.add([entry for some in entries for entry in some])


def _quoted(tokens: Tokens, query: Query, places: range, is_content: list[bool]) -> list[int]:
    """The places of a query's quoted words. Stop words are among them if a phrase has no other."""
    starts = tokens.offsets[0]
    found = []
    for start, end in query.spans:
        quoted = [place for place in places if start <= starts[place] < end]
        found += [place for place in quoted if is_content[place]] or quoted
    return found


def _add_for_short_queries(
    reading: Reading, rows: list[int], is_content: list[bool], queries: list[range]
) -> None:
    expansions = reading.expansions
    places = [place for query in queries for place in query if is_content[place]]
    for place in places:
        reading.lists[KINDS * place + _IF_SHORT] = expansions.for_short_queries((rows[place],))
    if len(places) > len(queries):
        wanted = set(places)
        for first, last, entry in zip(
            *(part.tolist() for part in reading.tokens.phrases), strict=True
        ):
            if last in wanted:
                phrase = tuple(rows[first : last + 1])
                reading.lists[KINDS * first + _OF_PHRASE] = expansions.for_short_queries(
                    phrase, entry
                )
                reading.last_tokens[KINDS * first + _OF_PHRASE] = last


def _note_typos(reading: Reading, rows: list[int], is_content: list[bool]) -> None:
    """Part of a compound that the corpus spells otherwise is no typo."""
    corrections = reading.expansions.corrections
    respelt = {
        place
        for position, last in reading.last_tokens.items()
        if position % KINDS == _OF_COMPOUND
        for place in range(position // KINDS, last + 1)
    }
    for place in compress(count(), map(corrections.__contains__, rows)):
        if place in respelt:
            reading.lists[KINDS * place] = EMPTY
        elif is_content[place]:
            spelling = reading.tokens.vocabulary.spellings[rows[place]]
            reading.corrections[spelling] = corrections[rows[place]]
