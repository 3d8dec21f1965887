"""Building the arrays of a `Lexicon` from the words that a taxonomy's file lists for its concepts.

A word's *key* is its normalised spelling. Words are numbered in the order of their keys, and senses
word by word. The *readings* of a word are its own senses and those of its base forms: `saw` also
reads as `see`. A concept's *group* is its part of speech or its namespace.
"""

import numpy as np

from semkin.engine.arrays import Array, adjacency, owners, ranges, run_heads, starts_of
from semkin.engine.storage.array_file import section
from semkin.engine.storage.strings import pack_strings
from semkin.taxonomy.graph import Graph
from semkin.taxonomy.lexicon.lexicon import Lexicon
from semkin.taxonomy.lexicon.morphy import INFLECTED_ENDINGS
from semkin.taxonomy.lexicon.spelling import squeezed, word_key
from semkin.taxonomy.source import Links, Senses


def lexicon_arrays(
    senses: Senses, concepts: Array, graph: Graph, is_english: bool, has_pos: bool
) -> dict[str, Array]:
    """The arrays of one language. `concepts` has each sense's concept, numbered as in `graph`.

    `has_pos` says whether the graph's groups are parts of speech.
    """
    sense_keys = list(map(word_key, senses.words))
    keys = sorted(set(sense_keys) - {""})
    number_of = dict(zip(keys, range(len(keys)), strict=True))
    # Each sense's word, or -1 if that is blank.
    words = np.array([number_of.get(key, -1) for key in sense_keys], np.int64)
    given_ranks = np.array(senses.ranks or np.zeros(len(words)), np.int64)
    counts = np.array(senses.counts or np.zeros(len(words)), np.int32)
    groups = graph.group[concepts].astype(np.int64)

    # Sort the senses by word, then group, then commonest first. Drop blank words and repeats.
    order = np.lexsort((concepts, -counts, given_ranks, groups, words))
    order = order[words[order] >= 0]
    pairs = words * graph.node_count + concepts
    firsts = np.unique(pairs[order], return_index=True)[1]
    order = order[np.sort(firsts)]
    # A sense's rank counts from 1 within its word and group.
    group_heads = np.flatnonzero(run_heads(words[order] << 32 | groups[order]))
    group_sizes = np.diff(group_heads, append=len(order))
    ranks = ranges(np.ones_like(group_sizes), group_sizes)

    spellings = _preferred_spellings(words, senses.words, len(keys))
    # Irregular forms with their base forms, such as `("n mice", "mouse")`.
    irregular = sorted(
        {(f"{pos} {word_key(form)}", word_key(base)) for form, pos, base in senses.exceptions}
    )
    # `hot dog` is also found as `hotdog`, its squeezed key.
    separated = [word for word, key in enumerate(keys) if " " in key or "." in key]
    squeezed_keys = [squeezed(keys[word]) for word in separated]
    sense_starts = starts_of(np.bincount(words[order], minlength=len(keys)))
    arrays = {
        **section("keys", pack_strings(keys, searchable=True)),
        **section("spellings", pack_strings(spellings)),
        **section("irregular", pack_strings([form for form, _ in irregular], searchable=True)),
        **section("irregular_bases", pack_strings([base for _, base in irregular])),
        **section("squeezed", pack_strings(squeezed_keys, searchable=True)),
        "squeezed_words": np.array(separated, np.int32),
        "sense_starts": sense_starts,
        "concepts": concepts[order].astype(np.int32),
        "counts": counts[order],
        "ranks": ranks.astype(np.int32),
        "reading_starts": sense_starts,
        "readings": np.arange(len(order), dtype=np.int32),
    }
    for relation, links in senses.links.items():
        arrays |= section(f"links/{relation}", _sense_links(links, pairs, pairs[order]))
    if has_pos and (is_english or irregular):
        irregular_forms = {word_key(form) for form, _, _ in senses.exceptions}
        arrays |= _reading_arrays(
            Lexicon(arrays, graph, is_english, has_pos), keys, irregular_forms
        )
    return arrays


def _preferred_spellings(words: Array, written_words: list[str], word_count: int) -> list[str]:
    """One spelling for each word: lower case before capitals, and a space before a hyphen."""
    spellings = [""] * word_count
    for word, written in zip(words.tolist(), written_words, strict=True):
        if word >= 0 and (not spellings[word] or written.swapcase() < spellings[word].swapcase()):
            spellings[word] = written
    return spellings


def _reading_arrays(lexicon: Lexicon, keys: list[str], irregular: set[str]) -> dict[str, Array]:
    """Each word's readings. Only a word that may be inflected has more than its own senses."""
    sense_starts = lexicon.sense_starts.tolist()
    readings = [
        lexicon.inflected_senses(key)
        if key.endswith(INFLECTED_ENDINGS) or key in irregular
        else range(sense_starts[word], sense_starts[word + 1])
        for word, key in enumerate(keys)
    ]
    return {
        "reading_starts": starts_of(np.array(list(map(len, readings)), np.int64)),
        "readings": np.array([sense for senses in readings for sense in senses], np.int32),
    }


def _sense_links(links: Links, given_pairs: Array, kept_pairs: Array) -> dict[str, Array]:
    """Links between senses, renumbered from the file's order to the lexicon's.

    A *pair* is one number for a word and a concept, negative for a blank word. `given_pairs` has
    each sense's in the file's order, and `kept_pairs` in the lexicon's.
    """
    ends = given_pairs[np.array(links, np.int64)]
    ends = ends[:, (ends >= 0).all(axis=0)]
    order = np.argsort(kept_pairs)
    sources, targets = order[kept_pairs[order].searchsorted(ends)]
    starts, targets = adjacency(sources, targets, len(kept_pairs))
    return {"from": owners(np.diff(starts)), "to": targets}
