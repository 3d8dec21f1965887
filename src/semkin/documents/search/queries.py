"""From queries as typed to the lists of terms that they look for.

Each token of a query has a few *slots*, each of which holds the number of a list of weighted terms.
`expansions.py` fills the two that a word has in any query: `OF_WORD` with its own term and its
synonyms, and `FURTHER` with its other spellings. This module fills those that depend on the query:
`OF_COMPOUND` for words that the corpus writes as one, and in short queries `IF_SHORT` and
`OF_PHRASE` with related phrases. A quoted word is *literal*, and keeps only its own term.

A token's *place* is its position among the tokens of all the queries, and its *row* is its row in
the vocabulary. A *content* word is one that is enough to make a hit. A *plain* search is bare BM25,
and fills none of the slots that depend on the query.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from semkin.documents.search import short_queries
from semkin.documents.search.entry_lists import EMPTY
from semkin.documents.search.expansions import (
    FURTHER,
    IF_SHORT,
    OF_COMPOUND,
    OF_PHRASE,
    OF_WORD,
    Expansions,
)
from semkin.documents.search.inverted_index import InvertedIndex
from semkin.documents.search.parameters import Parameters
from semkin.documents.search.runs import Runs
from semkin.documents.search.syntax import Query, may_have_operator, parsed
from semkin.engine.arrays import Array
from semkin.text import flags
from semkin.text.compounds import is_same_when_closed
from semkin.text.tokens import Tokens

# Past either limit, all that was remembered of earlier queries is dropped. `Runs` holds the
# postings that those queries needed and the index lacks, such as those of words in a row.
_MOST_POSTINGS_OF_RUNS = 1 << 24
_MOST_LISTS_REMEMBERED = 1 << 18


class ExpandedQueries(NamedTuple):
    """A batch of queries, ready to be ranked."""

    tokens: Tokens
    expansions: Expansions
    starts: list[int]
    """Where each query's tokens start, and where the last one's stop."""
    slots: Array
    """A row for each token, with the number of a list in each of its `SLOTS`."""
    last_tokens: dict[tuple[int, int], int]
    """The last token of each phrase and compound, by its first token and its slot."""
    operators: dict[int, Query]
    """The queries that have a quoted phrase or an excluded word, by their positions."""
    corrections: dict[str, str]
    """Each typo, and the word that it was taken for."""


class QueryReader:
    """Reads and expands queries, on one thread. It remembers what each word looks for."""

    def __init__(self, index: InvertedIndex, parameters: Parameters, weights: Array) -> None:
        self.reader = index.new_reader()
        self._index = index
        self._parameters = parameters
        self._is_plain = parameters.is_plain
        self._weights = weights
        self._expansions: Expansions | None = None
        self._known_lists: dict[tuple[int, ...], int] = {}
        """The number of each list made here, by its slot and its tokens' rows.

        A compound's key also says whether its tokens are written without a space.
        """

    def read(self, queries: Sequence[str]) -> ExpandedQueries:
        texts, operators = _without_exclusions(queries)
        tokens = self.reader.read(texts)
        expansions = self._take_expansions(tokens)
        starts = [0, len(tokens)] if len(texts) == 1 else tokens.starts.tolist()
        slots = expansions.slots_of(tokens.types)
        expanded = ExpandedQueries(tokens, expansions, starts, slots, {}, operators, {})

        is_content = expansions.are_content.values.take(tokens.types).tolist()
        short: list[range] = []  # The places of each short query
        literal: list[int] = []  # The places of the tokens that look only for their own term
        for position, (first, stop) in enumerate(pairwise(starts)):
            content_words = sum(is_content[first:stop])
            if position in operators and operators[position].phrases:
                literal += _quoted(tokens, operators[position], range(first, stop), is_content)
            elif not content_words:  # Stop words count in full if a query has no other.
                literal += range(first, stop)
            if 0 < content_words <= short_queries.MOST_WORDS:
                short.append(range(first, stop))
        for place in literal:
            slots[place, OF_WORD] = expansions.literal(tokens.types.item(place))
            slots[place, FURTHER] = EMPTY
            is_content[place] = False

        if not self._is_plain:
            rows = tokens.types.tolist()
            self._add_compounds(expanded, rows, set(literal))
            if short:
                self._add_for_short_queries(expanded, rows, is_content, short)
            if not expansions.typos.isdisjoint(rows):
                _note_typos(expanded, rows, is_content)
        self._expansions = expansions
        return expanded

    def _take_expansions(self, tokens: Tokens) -> Expansions:
        """The expansions of earlier queries, or new ones if those are too large or out of date.

        They are taken out of `self` until `read` is done. So if Ctrl-C stops `read` while it adds
        words to them, the half-updated ones are never used again.
        """
        known = self._expansions
        self._expansions = None
        if (
            known is not None
            and known.vocabulary is tokens.vocabulary
            and known.runs.size < _MOST_POSTINGS_OF_RUNS
            and len(self._known_lists) < _MOST_LISTS_REMEMBERED
        ):
            return known
        self._known_lists = {}
        return Expansions(Runs(self._index, self._parameters, self._weights), tokens.vocabulary)

    def _add_compounds(self, queries: ExpandedQueries, rows: list[int], literal: set[int]) -> None:
        """Look for the corpus's other spellings of words in a row: `smartwatch`, `KXTS108W`."""
        expansions = queries.expansions
        tokens = queries.tokens
        known = self._known_lists
        are_content = expansions.are_content.values
        for first, last in expansions.respellings.compounds_in(tokens, are_content):
            parts = rows[first : last + 1]
            is_attached = tokens.marks.item(last) & flags.ATTACHED > 0
            key = OF_COMPOUND, is_attached, *parts
            if key not in known:
                known[key] = _list_of_compound(expansions, parts, is_attached)
            if known[key] != EMPTY and not literal.issuperset((first, last)):
                queries.slots[first, OF_COMPOUND] = known[key]
                queries.last_tokens[first, OF_COMPOUND] = last

    def _add_for_short_queries(
        self, queries: ExpandedQueries, rows: list[int], is_content: list[bool], short: list[range]
    ) -> None:
        """Look for what `short_queries.py` adds. `short` has the places of each short query."""
        expansions = queries.expansions
        known = self._known_lists
        places = {place for query in short for place in query if is_content[place]}
        key: tuple[int, ...]
        for place in places:
            key = IF_SHORT, rows[place]
            if key not in known:
                known[key] = short_queries.list_of_word(expansions, rows[place])
            queries.slots[place, IF_SHORT] = known[key]
        if len(places) <= len(short):  # One word makes no phrase.
            return
        phrases = (column.tolist() for column in queries.tokens.phrases)
        for first, last, lexicon_word in zip(*phrases, strict=True):
            if last in places:
                parts = rows[first : last + 1]
                key = OF_PHRASE, *parts
                if key not in known:
                    known[key] = short_queries.list_of_phrase(expansions, parts, lexicon_word)
                queries.slots[first, OF_PHRASE] = known[key]
                queries.last_tokens[first, OF_PHRASE] = last


def _without_exclusions(queries: Sequence[str]) -> tuple[list[str], dict[int, Query]]:
    """The text that each query looks for, and by position those that have operators."""
    texts = list(queries)
    operators = {}
    for position, text in enumerate(texts):
        if may_have_operator(text):
            query = parsed(text)
            if query.phrases or query.excluded:
                operators[position] = query
                texts[position] = query.wanted
    return texts, operators


def _list_of_compound(expansions: Expansions, rows: list[int], is_attached: bool) -> int:
    """The number of a new list of the other spellings of the compound that has these rows."""
    respellings = expansions.respellings
    words = [expansions.words[row] for row in rows]
    lead = "".join(word.norm for word in words[:-1])
    last = words[-1].norm
    closed = lead + last
    if closed.isdigit() or not closed.isalnum():
        return EMPTY
    # `closed` is the words written as one. Each of `ways` is the terms of one way to spell it.
    if is_attached and not closed.isalpha():
        ways = respellings.of_code(closed)
    elif is_attached or is_same_when_closed(lead, last, expansions.vocabulary.dictionary):
        ways = [respellings.terms_of([closed])]
    else:
        return EMPTY
    # A typo's term is only a guess, so here it counts as -1: a word that the corpus lacks.
    own_terms = [-1 if word.correction else word.term for word in words]
    # Another spelling weighs what the content words that were typed do.
    typed = [term for term, word in zip(own_terms, words, strict=True) if word.is_content]
    entries = []
    for terms in ways:
        if terms != own_terms:  # That is the very spelling of the query.
            entries += respellings.entries(terms, typed)
    return expansions.lists.add(entries)


def _quoted(tokens: Tokens, query: Query, places: range, is_content: list[bool]) -> list[int]:
    """The places of a query's quoted words. Stop words count only if a phrase has no other."""
    starts = tokens.offsets[0]
    literal = []
    for start, end in query.spans:
        quoted = [place for place in places if start <= starts[place] < end]
        literal += [place for place in quoted if is_content[place]] or quoted
    return literal


def _note_typos(queries: ExpandedQueries, rows: list[int], is_content: list[bool]) -> None:
    """Fill in the corrections. Part of a compound that the corpus spells otherwise is no typo."""
    respelt: set[int] = set()
    for (first, slot), last in queries.last_tokens.items():
        if slot == OF_COMPOUND:
            respelt.update(range(first, last + 1))
    for place, row in enumerate(rows):
        word = queries.expansions.words[row]
        if word.correction and place in respelt:
            queries.slots[place, OF_WORD] = EMPTY
        elif word.correction and is_content[place]:
            queries.corrections[word.spelling] = word.correction
