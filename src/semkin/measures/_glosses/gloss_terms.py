"""Tables of the terms and phrases in a taxonomy's definitions, for `lesk` and the random walks.

A *term* is the base form of a word, or of a compound that the lexicon lists. A *content word* is
any but a stop word. A *phrase* is here any sequence of one or more content words within a *clause*,
which is what stands between punctuation marks. The tables are computed once, and saved with the
taxonomy.
"""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from semkin.engine.arrays import Array, adjacency, owners
from semkin.engine.storage.array_file import section
from semkin.engine.storage.strings import picked
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.text import flags
from semkin.text.version import derived_by_reading

if TYPE_CHECKING:
    from semkin.text.tokens import Tokens

TEXT_KINDS = ("definitions", "examples", "labels")
LONGEST_PHRASE = 64
"""In words."""


def gloss_terms(knowledge: KnowledgeBase) -> Mapping[str, Array]:
    """The terms of each concept's texts. Of its label, only those count that are not among the
    concept's own words in the lexicon.

    For each of `TEXT_KINDS`, `sizes` has how many terms each concept has, and `terms` lists them.
    `words` has each term's word in the lexicon, or -1.
    """
    return derived_by_reading(knowledge, "gloss-terms", lambda: _terms(knowledge))


def gloss_phrases(knowledge: KnowledgeBase) -> Mapping[str, Array]:
    """The phrases of each definition, by which `lesk` finds what two definitions share.

    - `phrases`: concept by concept, the numbers of the phrases that another definition has too.
    - `sizes`: how many of those each concept has.
    - `weights`: the weight of each such phrase.
    - `own`: for each concept, the summed weight of the phrases that no other definition has.
    """
    return derived_by_reading(knowledge, "gloss-phrases", lambda: _phrases(knowledge))


def _read(knowledge: KnowledgeBase, texts: Sequence[str]) -> "Tokens":
    """Cut texts into tokens, with the default stop words, and without the reader's later edits."""
    from semkin.text.reader import Reader
    from semkin.text.stop_words import default_stop_words

    return Reader(knowledge, default_stop_words(knowledge), is_literal=True).read(texts)


def _narrow(numbers: Array) -> Array:
    """The numbers, none of them negative, in the smallest type that holds them."""
    return numbers.astype(np.min_scalar_type(numbers.max(initial=0)))


def _by_use(numbers: Array, count: int) -> tuple[Array, Array]:
    """Renumber from the commonest down, which compresses better.

    Returns the new numbers, and for each new number the old one.
    """
    order = np.argsort(-np.bincount(numbers, minlength=count), kind="stable")
    return np.argsort(order)[numbers], order


def _terms(knowledge: KnowledgeBase) -> dict[str, Array]:
    """The tables of `gloss_terms`."""
    count = knowledge.graph.concept_count
    lexicon = knowledge.lexicon()
    texts = [text for kind in TEXT_KINDS for text in getattr(knowledge, kind) or [""] * count]
    bag = _read(knowledge, texts).bag()
    # A row is one kind of text of one concept: row `kind * count + concept`. `rows` and `terms`
    # have an entry for each distinct term of each row.
    rows = owners(np.diff(bag.matrix.indptr)).astype(np.int64)
    terms = bag.matrix.indices
    words = lexicon.keys.find_all(list(bag.terms), 1)

    # Leave a concept's own words out of its label, comparing (row, word) pairs as single numbers.
    # A term that the lexicon lacks has the word -1. Its number is then -1 too, and so it is kept.
    label_rows = lexicon.concepts.astype(np.int64) + TEXT_KINDS.index("labels") * count
    own_words = label_rows << 32 | owners(np.diff(lexicon.sense_starts))
    kept = ~np.isin(rows << 32 | words[terms], own_words)
    # Number the remaining terms afresh, the commonest first, and list them row by row.
    used, terms = np.unique(terms[kept], return_inverse=True)
    terms, order = _by_use(terms, len(used))
    starts, terms = adjacency(rows[kept], terms, len(texts))

    arrays = {"words": words[used[order]]}
    for place, kind in enumerate(TEXT_KINDS):
        bounds = starts[place * count : (place + 1) * count + 1]
        lists = {"sizes": np.diff(bounds), "terms": terms[bounds[0] : bounds[-1]]}
        arrays |= section(kind, {name: _narrow(array) for name, array in lists.items()})
    return arrays


def content_words(
    knowledge: KnowledgeBase, texts: Sequence[str]
) -> tuple[Array, Array, Array, Array]:
    """The content words of some texts, as four arrays.

    The first three give each word's text, its clause and the number of its lemma. The fourth has
    the lemma that each number stands for.
    """
    tokens = _read(knowledge, texts)
    clauses = np.cumsum(tokens.flags & flags.PUNCTUATION > 0)
    kept = tokens.flags & (flags.PUNCTUATION | flags.IGNORED) == 0
    rows, places = np.unique(tokens.types[kept], return_inverse=True)
    lemmas = np.array(picked(tokens.vocabulary.lemmas, rows), object)
    bases, numbers = np.unique(lemmas, return_inverse=True)
    return tokens.texts[kept], clauses[kept], numbers[places], bases


def phrase_weight(length: int) -> int:
    """1 for a single word, and 2 for a longer phrase.

    The measure `lesk` gives n² to a shared phrase of n words. Inside that are n single words and
    n(n - 1)/2 longer phrases, so these weights add up to n².
    """
    return min(length, 2)


def _phrases(knowledge: KnowledgeBase) -> dict[str, Array]:
    """The tables of `gloss_phrases`. Phrases are found one length at a time, each as a shorter
    phrase and its next word."""
    count = knowledge.graph.concept_count
    text_of, clauses, words, _ = content_words(knowledge, list(knowledge.definitions or ()))
    clauses = np.append(clauses, -1)  # So that the very last word has no next word in its clause.
    # For each use of a phrase of the current length: its last word, and the phrase's number.
    last_words = np.arange(len(words))
    phrases = words.astype(np.int64)
    unshared_weights = np.zeros(count, np.int64)
    weights = np.zeros(0, np.uint8)
    # For each length, the pairs of a definition and a shared phrase, as two parallel arrays.
    sharing_glosses = []
    shared_phrases = []
    for length in range(1, LONGEST_PHRASE + 1):
        weight = phrase_weight(length)
        # Pair each definition with each of its phrases once. A phrase in two pairs is shared.
        starts, used = adjacency(text_of[last_words], phrases, count)
        glosses = owners(np.diff(starts))
        is_shared = np.bincount(used) > 1
        is_shared_use = is_shared[used]
        unshared_weights += weight * np.bincount(glosses[~is_shared_use], minlength=count)
        # The shared phrases of this length are numbered on from those of the shorter lengths.
        number_among_shared = np.cumsum(is_shared) + len(weights) - 1
        sharing_glosses.append(glosses[is_shared_use])
        shared_phrases.append(number_among_shared[used[is_shared_use]])
        weights = np.append(weights, np.full(is_shared.sum(), weight, np.uint8))

        # Lengthen each use by the next word of its clause, and number the new phrases.
        goes_on = clauses[last_words + 1] == clauses[last_words]
        last_words = last_words[goes_on] + 1
        if not len(last_words):
            break
        _, phrases = np.unique(phrases[goes_on] << 32 | words[last_words], return_inverse=True)
    numbers, order = _by_use(np.concatenate(shared_phrases), len(weights))
    starts, numbers = adjacency(np.concatenate(sharing_glosses), numbers, count)
    lists = {
        "sizes": np.diff(starts),
        "phrases": numbers,
        "weights": weights[order],
        "own": unshared_weights,
    }
    return {name: _narrow(array) for name, array in lists.items()}
