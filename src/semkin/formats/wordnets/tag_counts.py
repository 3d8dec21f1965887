"""Borrowing WordNet 3.0's tag counts for an English wordnet that is published without any.

A sense key, such as `dog%1:05:00::`, stays the same from one release to the next. So each sense
takes the count that its key has in WordNet 3.0.
"""

from dataclasses import replace

import numpy as np

from semkin.engine.arrays import owners
from semkin.taxonomy.knowledge_base import embedded
from semkin.taxonomy.lexicon.language_codes import is_english
from semkin.taxonomy.lexicon.spelling import word_key
from semkin.taxonomy.source import Source


def with_tag_counts(source: Source) -> Source:
    """The source with those counts, unless it has its own or is not English."""
    language, senses = next(iter(source.senses.items()))
    if not is_english(language) or any(senses.counts or ()):
        return source
    tagged = _tagged_senses(source.aliases)
    if not tagged:
        return source
    pairs = zip(map(word_key, senses.words), senses.concepts, strict=True)
    counted = replace(senses, counts=[tagged.get(pair, 0) for pair in pairs])
    note = f"no tag counts, so {len(tagged):,} senses take those of their keys in WordNet 3.0"
    return replace(source, senses=source.senses | {language: counted}, notes=[*source.notes, note])


def _tagged_senses(aliases: dict[str, int]) -> dict[tuple[str, int], int]:
    """WordNet 3.0's tag counts above 0, by word and by concept of the source.

    `aliases` maps the source's other ids, among them its sense keys, to its concepts.
    """
    if not any("%" in alias for alias in aliases):
        return {}
    princeton = embedded()
    lexicon = princeton.lexicon()
    tagged = np.flatnonzero(lexicon.counts)
    word_of_sense = owners(np.diff(lexicon.sense_starts))
    tagged_words = lexicon.keys.take(word_of_sense[tagged])
    tagged_concepts = lexicon.concepts[tagged]
    senses = zip(tagged_words, tagged_concepts.tolist(), strict=True)
    princeton_counts = dict(zip(senses, lexicon.counts[tagged].tolist(), strict=True))

    # `princeton.keys` has every id, name and alias of a concept. Those with a `%` are sense keys.
    key_concepts = princeton.arrays["key_concepts"]
    places = np.flatnonzero(np.isin(key_concepts, tagged_concepts))
    keys = princeton.keys.take(places)
    counts = {}
    for key, concept in zip(keys, key_concepts[places].tolist(), strict=True):
        if "%" in key and key in aliases:
            lemma = word_key(key.rpartition("%")[0])
            if count := princeton_counts.get((lemma, concept)):
                counts[lemma, aliases[key]] = count
    return counts
