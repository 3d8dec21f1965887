"""Finding the phrases of a taxonomy's lexicon, such as `heart attack`, among tokens.

The phrases lie in a trie over their lemmas, which is walked from each token. From the left, the
longest phrase wins.
"""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from semkin.engine.arrays import Array, distinct, places_of
from semkin.engine.kernels.dispatch import In, Kernel, Written, inlined, unsigned
from semkin.engine.storage.array_file import Section, section
from semkin.engine.storage.strings import StringIndex, pack_strings, picked
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.text import english, flags
from semkin.text.stop_words import default_stop_words
from semkin.text.version import derived_by_reading
from semkin.text.vocabulary import Vocabulary

if TYPE_CHECKING:
    from semkin.text.tokens import Tokens

_MOST_PARTS = 16
_FILTER_SIZE = 1 << 20


class PhraseSpans(NamedTuple):
    """The first and the last token of each phrase, and its word in the lexicon."""

    firsts: Array
    lasts: Array
    entries: Array


def phrases_of(knowledge: KnowledgeBase, is_literal: bool = False) -> "Phrases":
    return knowledge.remembered((Phrases, is_literal), lambda: Phrases(knowledge, is_literal))


def phrase_tables(knowledge: KnowledgeBase, is_literal: bool = False) -> Mapping[str, Array]:
    name = "literal-phrases" if is_literal else "phrases"
    return derived_by_reading(knowledge, name, lambda: _trie_arrays(knowledge, is_literal))


class _Trie(NamedTuple):
    """A trie over the lemmas of each phrase's words, which are numbered as its *parts*.

    Node `p` is the path of part `p` alone. Edge `e`, which is `node << 32 | part`, leads to node
    `part_count + e`, where the lexicon's word `entries[e]` ends unless that is -1.
    """

    edges: Array
    entries: Array
    may_open: Array
    """A Bloom filter of the first two parts of each phrase, which spares most searches."""
    part_count: int


class Phrases:
    def __init__(self, knowledge: KnowledgeBase, is_literal: bool) -> None:
        arrays = phrase_tables(knowledge, is_literal)
        self._keys = knowledge.lexicon().keys
        self._parts = StringIndex(Section(arrays, "parts"))
        self._singles = np.append(arrays["singles"], -1)
        edges = arrays["edges"]
        openings = edges[: edges.searchsorted(len(self._parts) << 32)]
        may_open = np.zeros(_FILTER_SIZE, bool)
        may_open[_slot(openings >> 32, openings & 0xFFFFFFFF)] = True
        self._trie = _Trie(edges, arrays["entries"], may_open, len(self._parts))

    def entries_of(self, terms: Sequence[str]) -> Array:
        """The lexicon's word for each term, or -1. The lemma `sofa` finds the label `Sofas`."""
        entries = self._keys.find_all(terms, 1)
        missing = places_of(entries < 0)
        entries[missing] = self._singles[self._parts.find_all(picked(terms, missing), 1)]
        return entries

    def _parts_of_rows(self, vocabulary: Vocabulary, rows: slice) -> Array:
        return self._parts.find_all(vocabulary.lemmas[rows], 1)

    def find(self, tokens: "Tokens") -> PhraseSpans:
        parts = tokens.vocabulary.column(self._parts_of_rows)
        firsts, lasts = np.empty((2, len(tokens) // 2), np.int64)
        found = PhraseSpans(firsts, lasts, np.empty(len(firsts), np.int32))
        count = _find_phrases(self._trie, parts, tokens.types, found, steps=4 * len(tokens))
        return PhraseSpans(*(column[:count].copy() for column in found))


@inlined
def _slot(first: Any, second: Any) -> Any:
    """Where the Bloom filter has its bit for two parts. It takes numbers or arrays."""
    return (first * 40_503 + second) & (_FILTER_SIZE - 1)


@inlined
def _edge(edges: In, node: int, part: int) -> int:
    """The position of the edge from a node by a part, or -1: a binary search."""
    wanted = node << 32 | part
    low = 0
    high = len(edges)
    while low < high:
        middle = (low + high) >> 1
        if edges[middle] < wanted:
            low = middle + 1
        else:
            high = middle
    return low if low < len(edges) and edges[low] == wanted else -1


@Kernel
def _find_phrases(trie: _Trie, part_of_row: In, types: In, found: Written[PhraseSpans]) -> int:
    """List the phrases among some tokens, and count them. The last token must be no part."""
    edges, entries, may_open, part_count = trie
    firsts, lasts, found_entries = found
    count = 0
    first = 0
    while first + 1 < len(types):
        node = int(part_of_row[unsigned(types[unsigned(first)])])
        place = first + 1
        part = part_of_row[unsigned(types[unsigned(place)])]
        last = first
        if may_open[unsigned(_slot(node, part))] and node >= 0:
            edge = _edge(edges, node, part)
            while edge >= 0:
                if entries[edge] >= 0:
                    last = place
                    found_entries[count] = entries[edge]
                place += 1
                edge = _edge(edges, part_count + edge, part_of_row[types[place]])
        if last > first:
            firsts[count] = first
            lasts[count] = last
            count += 1
        first = last + 1
    return count


def _trie_arrays(knowledge: KnowledgeBase, is_literal: bool) -> dict[str, Array]:
    """The arrays of `Phrases`, from the lexicon's names as the reader cuts them."""
    from semkin.text.reader import Reader

    lexicon = knowledge.lexicon()
    keys = list(lexicon.keys)
    # A wordnet's single words are lemmas as they stand.
    is_lemma = knowledge.is_wordnet or is_literal
    words = np.flatnonzero([not (is_lemma and key.isalnum() and key.isascii()) for key in keys])
    names = picked(keys if is_literal else list(lexicon.spellings), words)
    tokens = Reader(knowledge, is_literal=is_literal).read(names)
    vocabulary = tokens.vocabulary
    rows, types = distinct(tokens.types)
    norms = picked(vocabulary.norms, rows)
    lemmas = picked(vocabulary.lemmas, rows)
    part_names = sorted(set(lemmas) - {""})
    number_of = dict(zip(part_names, range(len(part_names)), strict=True))
    parts = np.array([number_of.get(lemma, -1) for lemma in lemmas], np.int64)[types]

    def per_name(of_rows: list[bool] | Array) -> Array:
        """How many of each name's tokens have this property."""
        return np.bincount(tokens.texts, np.array(of_rows, bool)[types], len(words))

    firsts = tokens.starts[:-1]
    sizes = np.diff(tokens.starts) - 1
    stopped = default_stop_words(knowledge)
    is_mark = vocabulary.flags[rows] & flags.PUNCTUATION > 0
    content = per_name(~is_mark & ~np.array([norm in stopped for norm in norms], bool))
    inflected = per_name([norm != lemma for norm, lemma in zip(norms, lemmas, strict=True)])
    # WordNet lists `the man` and `in time`, which texts seldom mean as terms.
    is_term = content >= 1 + knowledge.is_wordnet
    if not is_literal:
        is_term |= (content > 0) & _have_a_stop_word_as_noun(tokens, sizes)
    # Of names with the same lemmas, the least inflected takes the node.
    order = np.argsort(inflected, kind="stable")
    singles = np.full(len(part_names), -1, np.int32)
    lone = order[sizes[order] == 1][::-1]
    singles[parts[firsts[lone]]] = words[lone]

    # Build a level at a time. `live` has the names that are longer than the levels so far.
    live = order[(is_term & (sizes > 1) & (sizes <= _MOST_PARTS))[order]]
    edges = [np.zeros(0, np.int64)]
    entries = [np.zeros(0, np.int32)]
    nodes = parts[firsts[live]]
    next_node = len(part_names)
    length = 2
    while len(live):
        steps = nodes << 32 | parts[firsts[live] + length - 1]
        level, places = np.unique(steps, return_inverse=True)
        ended = sizes[live] == length
        end_nodes, first_names = np.unique(places[ended], return_index=True)
        edges.append(level)
        entries.append(np.full(len(level), -1, np.int32))
        entries[-1][end_nodes] = words[live[ended][first_names]]
        live = live[~ended]
        nodes = next_node + places[~ended]
        next_node += len(level)
        length += 1
    return {
        **section("parts", pack_strings(part_names, searchable=True)),
        "edges": np.concatenate(edges),
        "entries": np.concatenate(entries),
        "singles": singles,
    }


def _have_a_stop_word_as_noun(tokens: "Tokens", sizes: Array) -> Array:
    """Whether each name has two words, and is like `can opener` or `vitamin A`."""
    pairs = places_of(sizes == 2)
    firsts = tokens.norms(tokens.starts[pairs])
    lasts = tokens.norms(tokens.starts[pairs] + 1)
    # The others are pronouns and articles there: `a lot`, `make it`, `who is`.
    closing = english.ALSO_NOUNS - {"it", "us"}
    found = np.zeros(len(sizes), bool)
    found[pairs] = [
        first in ("can", "may", "will") or last in closing
        for first, last in zip(firsts, lasts, strict=True)
    ]
    return found
