"""Finding the phrases of a taxonomy's lexicon, such as `heart attack`, among tokens.

A *name* is a word or a phrase of the lexicon, and an *entry* is its position there. The names are
read as texts, but for a wordnet's plain single words. Their lemmas are numbered, and are called
*parts*. The phrases lie in a trie over their parts, which is walked from each token. From the left,
the longest phrase wins.

With `is_literal`, no word is respelt, and numbers and compounds stay as written.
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
    """The first and the last token of each phrase, and its entry in the lexicon."""

    firsts: Array
    lasts: Array
    entries: Array


def phrases_of(knowledge: KnowledgeBase, is_literal: bool = False) -> "Phrases":
    return knowledge.remembered((Phrases, is_literal), lambda: Phrases(knowledge, is_literal))


def phrase_tables(knowledge: KnowledgeBase, is_literal: bool = False) -> Mapping[str, Array]:
    name = "literal-phrases" if is_literal else "phrases"
    return derived_by_reading(knowledge, name, lambda: _trie_arrays(knowledge, is_literal))


class _Trie(NamedTuple):
    """A trie whose edges lie in one sorted array, and are found by binary search.

    Node `p` is the path of part `p` alone. An edge is the integer `node << 32 | part`. The edge at
    position `e` leads to node `part_count + e`, where the phrase `entries[e]` ends unless that is
    -1.
    """

    edges: Array
    entries: Array
    may_open: Array
    """A Bloom filter of the first two parts of each phrase, which spares most searches."""
    part_count: int


class Phrases:
    """The phrases of one lexicon."""

    def __init__(self, knowledge: KnowledgeBase, is_literal: bool) -> None:
        arrays = phrase_tables(knowledge, is_literal)
        self._keys = knowledge.lexicon().keys
        self._parts = StringIndex(Section(arrays, "parts"))
        self._singles = np.append(arrays["singles"], -1)
        """For each part, the entry whose name is that one word, or -1.

        The added last value answers a look-up of -1, which stands for a lemma that is no part.
        """
        edges = arrays["edges"]
        # The edges from the first `len(parts)` nodes sort first, and each is a phrase's first two
        # parts.
        openings = edges[: edges.searchsorted(len(self._parts) << 32)]
        may_open = np.zeros(_FILTER_SIZE, bool)
        may_open[_slot(openings >> 32, openings & 0xFFFFFFFF)] = True
        self._trie = _Trie(edges, arrays["entries"], may_open, len(self._parts))

    def entries_of(self, terms: Sequence[str]) -> Array:
        """The entry of each term, or -1. The lemma `sofa` finds the label `Sofas`."""
        entries = self._keys.find_all(terms, workers=1)
        missing = places_of(entries < 0)
        parts = self._parts.find_all(picked(terms, missing), workers=1)
        entries[missing] = self._singles[parts]
        return entries

    def _parts_of_rows(self, vocabulary: Vocabulary, rows: slice) -> Array:
        """The part of each of these rows, or -1 if its lemma is no part."""
        return self._parts.find_all(vocabulary.lemmas[rows], workers=1)

    def find(self, tokens: "Tokens") -> PhraseSpans:
        parts = tokens.vocabulary.column(self._parts_of_rows)
        # A phrase takes two tokens or more, so this is room for the most that there can be.
        firsts, lasts = np.empty((2, len(tokens) // 2), np.int64)
        spans = PhraseSpans(firsts, lasts, np.empty(len(firsts), np.int32))
        count = _find_phrases(self._trie, parts, tokens.types, spans, steps=4 * len(tokens))
        return PhraseSpans(*(column[:count].copy() for column in spans))


@inlined
def _slot(first: Any, second: Any) -> Any:
    """Where the Bloom filter has its bit for two parts. It takes numbers or arrays."""
    # The multiplier is 2**16 over the golden ratio, as in Fibonacci hashing.
    return (first * 40_503 + second) & (_FILTER_SIZE - 1)


@inlined
def _edge(edges: In, node: int, part: int) -> int:
    """The position of the edge from a node by a part, or -1: a binary search."""
    wanted = node << 32 | part  # The part -1 makes this -1, which no edge is.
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
def _find_phrases(trie: _Trie, part_of_row: In, types: In, spans: Written[PhraseSpans]) -> int:
    """Write the phrases among some tokens to `spans`, and count them.

    The last token must be no part, so that every walk ends. The mark at the end of a text is none.
    """
    edges, entries, may_open, part_count = trie
    firsts, lasts, span_entries = spans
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
                    span_entries[count] = entries[edge]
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
    # Late, since the reader imports this module. Reading the names asks for no phrases.
    from semkin.text.reader import Reader

    lexicon = knowledge.lexicon()
    keys = list(lexicon.keys)
    # A wordnet's single words are lemmas as they stand, and need not be read. Nor need any single
    # word if the reading is literal. `entries` has the other names.
    is_lemma = knowledge.is_wordnet or is_literal
    entries = np.flatnonzero([not (is_lemma and key.isalnum() and key.isascii()) for key in keys])
    names = picked(keys if is_literal else list(lexicon.spellings), entries)
    tokens = Reader(knowledge, is_literal=is_literal).read(names)
    firsts = tokens.starts[:-1]
    # Each name is read as a text, and a text ends in one more token that marks its end.
    sizes = np.diff(tokens.starts) - 1

    # Number the parts, and give each token its own.
    vocabulary = tokens.vocabulary
    rows, place_in_rows = distinct(tokens.types)
    norms = picked(vocabulary.norms, rows)
    lemmas = picked(vocabulary.lemmas, rows)
    part_names = sorted(set(lemmas) - {""})
    number_of = dict(zip(part_names, range(len(part_names)), strict=True))
    parts = np.array([number_of.get(lemma, -1) for lemma in lemmas], np.int64)[place_in_rows]

    def count_in_names(row_counts: list[bool] | Array) -> Array:
        """How many of each name's tokens count, given a mask of `rows`."""
        return np.bincount(tokens.texts, np.array(row_counts, bool)[place_in_rows], len(names))

    stop_words = default_stop_words(knowledge)
    is_stop_word = np.array([norm in stop_words for norm in norms], bool)
    is_punctuation = vocabulary.flags[rows] & flags.PUNCTUATION > 0
    content_counts = count_in_names(~is_punctuation & ~is_stop_word)
    # WordNet lists `the man` and `in time`, which texts seldom mean as terms. So a wordnet's phrase
    # needs two content words: those that are neither stop words nor punctuation.
    is_term = content_counts >= (2 if knowledge.is_wordnet else 1)
    if not is_literal:
        is_term |= (content_counts > 0) & _have_a_stop_word_as_noun(tokens, sizes)
    is_phrase = is_term & (sizes > 1) & (sizes <= _MOST_PARTS)

    # Of names with the same lemmas, the least inflected wins. `singles` is written in reverse
    # order, so that the winner is written last.
    is_inflected = [norm != lemma for norm, lemma in zip(norms, lemmas, strict=True)]
    order = np.argsort(count_in_names(is_inflected), kind="stable")
    singles = np.full(len(part_names), -1, np.int32)
    of_one_word = order[sizes[order] == 1][::-1]
    singles[parts[firsts[of_one_word]]] = entries[of_one_word]
    phrases = order[is_phrase[order]]
    return {
        **section("parts", pack_strings(part_names, searchable=True)),
        **_edge_arrays(parts, len(part_names), firsts[phrases], sizes[phrases], entries[phrases]),
        "singles": singles,
    }


def _edge_arrays(
    parts: Array, part_count: int, firsts: Array, sizes: Array, entries: Array
) -> dict[str, Array]:
    """The `edges` and the `entries` of a `_Trie`, which is built a level at a time.

    Phrase `i` is `entries[i]`, and has `sizes[i]` of `parts` from `firsts[i]` on. Of two phrases
    with the same parts, the first wins.
    """
    edges = [np.zeros(0, np.int64)]
    entries_of_edges = [np.zeros(0, np.int32)]
    unfinished = np.arange(len(entries))
    nodes = parts[firsts]  # Where the path of each unfinished phrase has got to
    next_node = part_count
    # A level has the edges to the `length`th part. Its nodes have higher numbers than those of the
    # level before, so the levels laid end to end are sorted.
    length = 2
    while len(unfinished):
        next_parts = parts[firsts[unfinished] + length - 1]
        level, edge_of_phrase = np.unique(nodes << 32 | next_parts, return_inverse=True)
        ends_here = sizes[unfinished] == length
        last_edges, winners = np.unique(edge_of_phrase[ends_here], return_index=True)
        entries_of_level = np.full(len(level), -1, np.int32)
        entries_of_level[last_edges] = entries[unfinished[ends_here][winners]]
        edges.append(level)
        entries_of_edges.append(entries_of_level)

        unfinished = unfinished[~ends_here]
        nodes = next_node + edge_of_phrase[~ends_here]
        next_node += len(level)
        length += 1
    return {"edges": np.concatenate(edges), "entries": np.concatenate(entries_of_edges)}


def _have_a_stop_word_as_noun(tokens: "Tokens", sizes: Array) -> Array:
    """Whether each name has two words, of which one is a stop word used as a noun.

    Examples are `can opener` and `vitamin A`.
    """
    pairs = places_of(sizes == 2)
    firsts = tokens.norms(tokens.starts[pairs])
    lasts = tokens.norms(tokens.starts[pairs] + 1)
    # Only some stop words count as nouns in each position, which keeps out `a lot`, `who is` and
    # `make it`. `closing` has those that count in the second.
    closing = english.ALSO_NOUNS - {"it", "us"}
    has_one = np.zeros(len(sizes), bool)
    has_one[pairs] = [
        first in ("can", "may", "will") or last in closing
        for first, last in zip(firsts, lasts, strict=True)
    ]
    return has_one
