"""Learns from a wordnet how each sense is used: which words stand beside it, and whether it has a
capital. The disambiguator takes both as features.

A *cue* is a fact about a word's neighbours that may point to a sense. There are three: the next
word, the next word's class (such as preposition), and the function word just before. They are
counted in the wordnet's example sentences. A cue's *lift* for a concept says how much likelier the
cue is in that concept's examples than in all those of its part of speech.
"""

from collections.abc import Mapping
from zlib import crc32

import numpy as np

from semkin.engine.arrays import (
    Array,
    Csr,
    distinct,
    owners,
    run_heads,
    run_positions,
    starts_of,
)
from semkin.engine.kernels.sparse_cells import cells
from semkin.engine.storage.strings import picked
from semkin.senses.lexemes import flattened
from semkin.senses.word_classes import closed_class
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.taxonomy.lexicon.spelling import word_key
from semkin.text.reader import Reader
from semkin.text.tokens import Tokens
from semkin.text.version import derived_by_reading
from semkin.text.vocabulary import Vocabulary

CUE_COUNT = 3
_SMOOTHING = 3
"""A concept is taken to have this many more examples, like those of its whole part of speech."""
_CUE_KEYS = np.dtype([("next word", np.uint32), ("next class", np.uint32), ("previous", np.uint32)])


def cues_around(tokens: Tokens, firsts: Array, lasts: Array) -> Array:
    """Take the first and last token of some words, and give each a row with its three cues."""
    keys = tokens.vocabulary.column(_cue_keys)
    # An end mark follows each text, so index -1 finds one before the very first token too.
    before = tokens.types[firsts - 1]
    after = tokens.types.take(lasts + 1, mode="clip")
    columns = keys["next word"][after], keys["next class"][after], keys["previous"][before]
    return np.column_stack(columns)


def _cue_keys(vocabulary: Vocabulary, rows: slice) -> Array:
    """For some rows of the vocabulary, the cues that each gives its neighbours, as checksums."""
    keys = []
    for norm, token_flags in zip(
        vocabulary.norms[rows], vocabulary.flags[rows].tolist(), strict=True
    ):
        word_class = closed_class(norm, token_flags) or ""  # Empty for a content word
        if word_class in ("stop", "comma"):  # The classes of punctuation, which is all one cue.
            word_class = norm = "."
        word = norm.encode("utf-8", "surrogatepass")
        function_word = word if word_class else b""
        # Each kind of cue starts its checksum from another value.
        keys.append((crc32(word, 0), crc32(word_class.encode(), 1), crc32(function_word, 2)))
    return np.array(keys, _CUE_KEYS)


def usage_tables(knowledge: KnowledgeBase) -> Mapping[str, Array]:
    """The arrays of `_cue_tables` and `_capital_tables`, made once for each wordnet."""

    def compute() -> dict[str, Array]:
        return _cue_tables(knowledge) | _capital_tables(knowledge)

    return derived_by_reading(knowledge, "sense-usage", compute)


def cue_lifts(knowledge: KnowledgeBase, concepts: Array, cues: Array) -> Array:
    """Take concepts with a row of cues for each, and give the logarithm of each cue's lift."""
    tables = usage_tables(knowledge)
    # A cell over the concept's count of uses is the lift. Smoothing draws that towards 1.
    scaled_counts = cells(Csr(tables["starts"], tables["cues"], tables["lifts"]), concepts, cues)
    counts = tables["counts"][concepts, None].astype(float)
    return np.asarray(np.log((scaled_counts + _SMOOTHING) / (counts + _SMOOTHING)))


def _cue_tables(knowledge: KnowledgeBase) -> dict[str, Array]:
    """Count the cues in each concept's examples.

    `starts`, `cues` and `lifts` are a sparse matrix of concepts by cues. A cell has the cue's count
    with the concept, divided by the cue's share in the whole part of speech. `counts` has how often
    each concept is used in its examples, by which `cue_lifts` divides the cell.
    """
    graph = knowledge.graph
    concepts, cues = _uses_in_examples(knowledge)

    # For each cue of each use, the share of the uses in that part of speech that have the cue.
    # Two numbers are packed into one, so that `unique` counts pairs.
    pos = graph.group[concepts].astype(np.int64)[:, None]
    _, pair_numbers, totals = np.unique(pos << 32 | cues, return_inverse=True, return_counts=True)
    uses_with_cue = totals[pair_numbers].reshape(cues.shape)
    uses_of_pos = np.bincount(pos.ravel())[pos]
    shares = (uses_with_cue + 1) / (uses_of_pos + 1)

    # A cell is packed as its concept above its cue, so the cells sort by concept, and a cast to 32
    # bits leaves the cue. Each use adds one over its cue's share to the cell.
    packed_cells, cell_numbers = np.unique(concepts[:, None] << 32 | cues, return_inverse=True)
    concept_of_cell = packed_cells >> 32
    counts = np.bincount(concepts, minlength=graph.concept_count)
    return {
        "starts": concept_of_cell.searchsorted(np.arange(graph.concept_count + 1)).astype(np.int32),
        "cues": packed_cells.astype(np.uint32),
        "lifts": np.bincount(cell_numbers.ravel(), 1 / shares.ravel()).astype(np.float32),
        "counts": counts.astype(np.min_scalar_type(counts.max(initial=0))),
    }


def _uses_in_examples(knowledge: KnowledgeBase) -> tuple[Array, Array]:
    """Find where an example uses a word of its own concept. Return each use's concept and cues."""
    lexicon = knowledge.lexicon()
    # Examples stand in quotes. Each concept's make one text, whose number is the concept's.
    examples = [" . ".join(text.split('"')[1::2]) for text in knowledge.examples or ()]
    tokens = Reader(knowledge).read(examples or [""])

    # Pair each token with each sense that it may have. An *entry* is one such pair, and `entries`
    # has the position of its sense in `senses`.
    rows, place_in_rows = distinct(tokens.types)
    norms = picked(tokens.vocabulary.norms, rows)
    senses, sense_counts = flattened(list(map(lexicon.senses, norms)))
    entries, sizes = run_positions(starts_of(sense_counts), place_in_rows)
    token_of_entry = owners(sizes)

    is_of_own_concept = lexicon.concepts[senses[entries]] == tokens.texts[token_of_entry]
    places = token_of_entry[is_of_own_concept]
    places = places[run_heads(places)]  # Each token once.
    return tokens.texts[places].astype(np.int64), cues_around(tokens, places, places)


def _capital_tables(knowledge: KnowledgeBase) -> dict[str, Array]:
    """Two masks of senses, from the concepts' labels. `needs_capital` is true of those that always
    have a capital, and `takes_capital` also of those that may, such as `Earth`."""
    lexicon = knowledge.lexicon()
    keys = list(lexicon.keys)
    always = np.zeros(len(lexicon.concepts), bool)
    sometimes = always.copy()
    for concept, label in enumerate(knowledge.labels or ()):
        if label.islower():
            continue
        words = label.split(", ")  # A label lists the concept's words, with their capitals.
        with_capital = {word_key(word) for word in words if word[:1].isupper()}
        without = {word_key(word) for word in words if not word[:1].isupper()}
        for sense in lexicon.senses_of(concept):
            key = keys[lexicon.word_of(sense)]
            sometimes[sense] = key in with_capital
            always[sense] = key in with_capital and key not in without
    return {"needs_capital": always, "takes_capital": sometimes}
