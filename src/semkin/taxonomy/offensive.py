"""Finding the senses that are slurs, disparaging or obscene, so that they are not offered unasked.

A sense is *marked* if a wordnet's usage link leads from it to a concept such as `ethnic slur`, or
if its definition says something like "offensive term for". A short list of words covers the rest.
"""

import re
from collections.abc import Mapping

import numpy as np

from semkin.engine.arrays import Array, owners
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.taxonomy.lexicon.language_codes import is_english

_OFFENSIVE_USAGE = r"ethnic slur|disparagement|derogation|obscenity|vulgarism"
_KIND_OF_WORD = r"\)? (?:slang|terms?|names?|reference)\b"
_IN_GLOSS = re.compile(
    rf"\b(?:offensive|derogatory|disparaging|pejorative|contemptuous|obscene|vulgar){_KIND_OF_WORD}"
    r"|\bterms? of (?:abuse|contempt|disparagement)|\bnow considered offensive"
    r"|\(used (?:pejoratively|disparagingly|offensively)\)"
    r"|\((?:ethnic slur|offensive|derogatory|disparaging|pejorative|obscene|vulgar)\)"
)
_OBSCENE = re.compile("obscen|vulgar")
_OBSCENE_SHARE = 0.25
# Model-labelled: English words that WordNet leaves unmarked in some senses, but that readers take
# as abuse in any.
_ALWAYS_OFFENSIVE = """chinaman, chink, coon, fag, faggot, fucker, fuckup, golliwog, gook, gyp,
    half breed, homo, hottentot, jewess, kaffir, mongolism, mongoloid, mulatto, negress, negro,
    negroid, octoroon, pederastic, quadroon, retard, shithead, shitty, slut, spic, spick, squaw,
    wank, whore, whorehouse, yellow race"""


def offensive_concepts(knowledge: KnowledgeBase) -> Array:
    """A mask of the concepts that are marked as a whole."""
    marks = _marks(knowledge)
    return _mask(knowledge.graph.concept_count, marks["concepts"])


def offensive_senses(knowledge: KnowledgeBase, language: str | None = None) -> Array:
    """A mask over the senses of a language."""
    lexicon = knowledge.lexicon(language)
    marks = _marks(knowledge)
    count = knowledge.graph.concept_count
    word_of = owners(np.diff(lexicon.sense_starts))
    is_marked: Array = _mask(count, marks["concepts"])[lexicon.concepts]

    # In a synset where only some word is marked, mark each word that has a *note*: a usage link of
    # any kind. If none of its words has one in this language, mark them all.
    has_note = _mask(len(word_of), lexicon.links("usage")[0])
    synset_has_note = _mask(count, lexicon.concepts[has_note])[lexicon.concepts]
    is_marked_in_part = _mask(count, marks["in_part"])[lexicon.concepts]
    is_marked |= is_marked_in_part & (has_note | ~synset_has_note)

    # A word with many obscene senses reads as obscene in its others too, unless a corpus shows
    # that it has an everyday use.
    if lexicon.counts.any():
        obscene_counts = np.bincount(word_of, _mask(count, marks["obscene"])[lexicon.concepts])
        is_obscene = obscene_counts >= _OBSCENE_SHARE * np.diff(lexicon.sense_starts)
        is_obscene[word_of[~is_marked & (lexicon.counts > 0)]] = False
        is_marked |= is_obscene[word_of]
    if knowledge.is_wordnet and is_english(language or knowledge.languages[0]):
        listed = [lexicon.keys.find(word.strip()) for word in _ALWAYS_OFFENSIVE.split(",")]
        is_marked |= np.isin(word_of, listed)
    return is_marked


def _marks(knowledge: KnowledgeBase) -> Mapping[str, Array]:
    """Three arrays of concepts: `concepts` are marked as a whole, `in_part` have some marked word,
    and `obscene` are those of `concepts` whose mark says obscene or vulgar."""
    if not knowledge.is_wordnet:
        return dict.fromkeys(("concepts", "in_part", "obscene"), np.zeros(0, np.int32))
    # A wordnet with no definitions borrows the embedded WordNet's marks, if their concepts match.
    english = knowledge
    if not knowledge.definitions and knowledge.princeton:
        english = knowledge.princeton
    return english.derived("offensive-1", lambda: _find_marks(english))


def _find_marks(knowledge: KnowledgeBase) -> dict[str, Array]:
    lexicon = knowledge.lexicon()
    labels = knowledge.labels
    marked, usages = knowledge.links("usage")
    links = {
        (concept, usage)
        for concept, usage in zip(marked.tolist(), usages.tolist(), strict=True)
        if labels and re.search(_OFFENSIVE_USAGE, labels[usage])
    }
    # A link that starts at one word's sense marks only a part of its concept.
    senses, targets = lexicon.links("usage")
    of_words = lexicon.concepts[senses].tolist(), lexicon.concepts[targets].tolist()
    in_part = links.intersection(zip(*of_words, strict=True))
    # Each wholly marked concept, with the words that mark it.
    reasons = [(concept, labels[mark]) for concept, mark in links - in_part if labels]
    reasons += [
        (concept, wording[0])
        for concept, definition in enumerate(knowledge.definitions or ())
        if (wording := _IN_GLOSS.search(definition))
    ]
    marks = {
        "concepts": {concept for concept, _ in reasons},
        "in_part": {concept for concept, _ in in_part},
        "obscene": {concept for concept, reason in reasons if _OBSCENE.search(reason)},
    }
    return {name: np.array(sorted(concepts), np.int32) for name, concepts in marks.items()}


def _mask(size: int, positions: Array) -> Array:
    mask = np.zeros(size, bool)
    mask[positions] = True
    return mask
