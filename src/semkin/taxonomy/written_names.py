"""Listing every label and synonym of a taxonomy as it is written, for `match` and `tag`."""

from typing import NamedTuple

import numpy as np

from semkin.engine.arrays import Array, owners
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.taxonomy.lexicon.spelling import word_key


class Names(NamedTuple):
    """The names in the default language, in the order of their concepts."""

    texts: list[str]
    concepts: Array
    is_label: Array
    """Whether each is its concept's label. In a wordnet: whether that concept is the word's
    commonest sense."""


def names_of(knowledge: KnowledgeBase) -> Names:
    lexicon = knowledge.lexicon()
    senses = np.argsort(lexicon.concepts, kind="stable")
    words = owners(np.diff(lexicon.sense_starts))[senses]
    concepts = lexicon.concepts[senses]
    texts = list(map(list(lexicon.spellings).__getitem__, words.tolist()))
    if knowledge.is_wordnet:
        weights = lexicon.weights(senses)
        greatest_weights = np.zeros(len(lexicon))
        np.maximum.at(greatest_weights, words, weights)
        return Names(texts, concepts, weights == greatest_weights[words])
    if not knowledge.labels:  # A word then counts as the label of its first sense.
        return Names(texts, concepts, lexicon.ranks[senses] == 1)
    labels = list(knowledge.labels)
    word_of_label = lexicon.keys.find_all(list(map(word_key, labels)), 1)
    is_label = word_of_label[concepts] == words
    # The lexicon keeps one spelling for `AIDS` and `Aids`, so a label is taken as it is written.
    for name in np.flatnonzero(is_label).tolist():
        texts[name] = labels[concepts[name]]
    return Names(texts, concepts, is_label)
