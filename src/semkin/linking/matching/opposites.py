"""Finds the opposites of a text's words among a taxonomy's words, so that `match` does not take
`Elevated sodium` for `low sodium`.

Opposites have alike glosses, so they would pass for related words. They come from the wordnet's
antonyms, from a list of words for high and low, and from pairs of prefixes.
"""

from typing import NamedTuple

import numpy as np

from semkin.engine.arrays import Array, places_of
from semkin.engine.term_matrix import Sparse, places_in, summed
from semkin.linking.matching.short_texts import Terms
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.taxonomy.lexicon.language_codes import is_english
from semkin.text.vocabulary import keys_of

_MORE = "high elevate elevated increase increased raise raised excess excessive".split()  # noqa: SIM905
_LESS = "low decrease decreased reduce reduced diminish diminished deficient deficiency".split()  # noqa: SIM905
"""Words for a level. WordNet opposes only some of their pairs, and joins few as synonyms."""
_SAME_DIRECTION = dict.fromkeys(_MORE, _MORE) | dict.fromkeys(_LESS, _LESS)
_OTHER_DIRECTION = dict.fromkeys(_MORE, _LESS) | dict.fromkeys(_LESS, _MORE)
_PREFIXES = ("hyper", "hypo"), ("macro", "micro"), ("tachy", "brady")
_OPPOSITE_PREFIXES = dict(_PREFIXES) | {second: first for first, second in _PREFIXES}
_EVERY_PREFIX = tuple(_OPPOSITE_PREFIXES)
_SENSES_TRIED = 2


class Polarities(NamedTuple):
    """Two matrices of 0 and 1, with a row for each of the texts' words and a column for each of the
    taxonomy's terms. `low` is opposite to `high`, and has the same direction as `reduced`."""

    opposite: Sparse
    same_direction: Sparse


def polarities(source: KnowledgeBase, words: Terms, term_keys: Array) -> Polarities | None:
    """Relate the words to the taxonomy's terms, which are given by their hashes.

    `source` is a wordnet of the words' language. The result is None if no term is related.
    """
    antonyms = source.remembered(_antonyms, lambda: _antonyms(source))
    opposed = [
        (place, other)
        for place, lemma in enumerate(words.lemmas)
        for other in antonyms.get(lemma, ())
    ]
    agreeing = []
    for place, lemma in enumerate(words.lemmas if is_english(source.languages[0]) else ()):
        if lemma in _SAME_DIRECTION:
            opposed += [(place, other) for other in _OTHER_DIRECTION[lemma]]
            agreeing += [(place, other) for other in _SAME_DIRECTION[lemma]]
        elif lemma.startswith(_EVERY_PREFIX):
            opposed += [
                (place, other + lemma.removeprefix(prefix))
                for prefix, other in _OPPOSITE_PREFIXES.items()
                if lemma.startswith(prefix)
            ]

    related_keys = keys_of([other for _, other in opposed + agreeing])
    if (places_in(term_keys, related_keys) < 0).all():
        return None

    def matrix(pairs: list[tuple[int, str]]) -> Sparse:
        rows = np.array([place for place, _ in pairs], np.int64)
        columns = places_in(term_keys, keys_of([other for _, other in pairs]))
        known = places_of(columns >= 0)
        shape = len(words.lemmas), len(term_keys)
        return summed(rows[known], columns[known], np.ones(len(known)), shape).sign()

    return Polarities(matrix(opposed), matrix(agreeing))


def _antonyms(source: KnowledgeBase) -> dict[str, list[str]]:
    """The antonyms of each word's commonest senses. Verbs are left out, since in a title `pack` is
    mostly a noun."""
    lexicon = source.lexicon()
    senses, others = lexicon.links("antonym")
    is_verb = np.array(source.graph.group_names) == "v"
    kept = np.maximum(lexicon.ranks[senses], lexicon.ranks[others]) <= _SENSES_TRIED
    kept &= ~is_verb[source.graph.group[lexicon.concepts[senses]]]
    sides = (lexicon.keys.take(lexicon.words_of(side[kept])) for side in (senses, others))
    antonyms: dict[str, list[str]] = {}
    for word, other in zip(*sides, strict=True):
        antonyms.setdefault(word, []).append(other)
    return antonyms
