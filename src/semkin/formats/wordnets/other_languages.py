"""Attaching the words of other languages to a wordnet.

A lexicon names its synsets by *keys*: WordNet 3.0's offsets, such as `n02084071`, or ids in the
interlingual index, such as `i46360`. Either is translated into the ids that the wordnet has.
The interlingual index is a numbering of concepts that the wordnets of many languages share.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from semkin.engine.arrays import Array
from semkin.errors import InputError
from semkin.formats.notes import tally
from semkin.formats.wordnets.omw import ExternalLexicon
from semkin.taxonomy.builder import with_words
from semkin.taxonomy.concept_names import find_concepts
from semkin.taxonomy.knowledge_base import KnowledgeBase, embedded
from semkin.taxonomy.lexicon.language_codes import language_code
from semkin.taxonomy.source import Senses

# The interlingual index began as WordNet 3.0, numbered from i1 by offset, with the parts of speech
# in this order: adjectives, adverbs, verbs and nouns.
_INDEX_ORDER = "arvn"
_OFFSET_ID = re.compile(r"[arvn]\d{8}")
# A taxonomy is a set of named arrays. Those with these prefixes are dropped when its default
# language changes: the texts would be taken to be in the new one, and the derived arrays are
# numbered by the old one's words. Those that are derived from the graph alone stay.
_OF_ONE_LANGUAGE = ("definitions/", "examples/", "labels/", "derived/")
_DERIVED_FROM_THE_GRAPH = ("derived/ancestry/", "derived/ic-")


def with_lexicons(knowledge: KnowledgeBase, lexicons: Sequence[ExternalLexicon]) -> KnowledgeBase:
    """The taxonomy with the words of these lexicons added. Those of one language are pooled."""
    by_language = defaultdict(list)
    for lexicon in lexicons:
        by_language[language_code(lexicon.language)].append(lexicon)
    present = set(map(language_code, knowledge.languages))
    for code, group in by_language.items():
        if code in present:
            raise InputError(
                f"{group[0].title} is in language {group[0].language!r}, "
                f"in which {knowledge.title} already has words"
            )
        pooled = Senses()
        notes = []
        for lexicon in group:
            notes += _pool(pooled, lexicon, knowledge)
        knowledge = with_words(knowledge, group[0].language, pooled, notes)
    return knowledge


def with_default_language(knowledge: KnowledgeBase, language: str) -> KnowledgeBase:
    """The same taxonomy with this language first, which makes it the default."""
    languages = sorted(
        knowledge.languages, key=lambda code: language_code(code) != language_code(language)
    )
    if languages == knowledge.languages:
        return knowledge
    changes = {"languages": languages, "title": f"{knowledge.title} ({languages[0]})"}
    return KnowledgeBase({**knowledge.description, **changes}, _ForAnyLanguage(knowledge))


class _ForAnyLanguage(Mapping[str, Array]):
    """A taxonomy's arrays, without those that belong to its default language."""

    def __init__(self, knowledge: KnowledgeBase) -> None:
        self._knowledge = knowledge

    def __contains__(self, name: object) -> bool:
        text = str(name)
        is_kept = not text.startswith(_OF_ONE_LANGUAGE) or text.startswith(_DERIVED_FROM_THE_GRAPH)
        return is_kept and name in self._knowledge.arrays

    def __getitem__(self, name: str) -> Array:
        if name not in self:
            raise KeyError(name)
        return self._knowledge.arrays[name]

    def __iter__(self) -> Iterator[str]:
        return filter(self.__contains__, self._knowledge.arrays)

    def __len__(self) -> int:
        return sum(1 for _ in self)


def _pool(pooled: Senses, lexicon: ExternalLexicon, knowledge: KnowledgeBase) -> list[str]:
    """Add the lexicon's senses to `pooled`, with the taxonomy's numbers for their concepts.

    A sense whose concept the taxonomy lacks is left out. Returns notes for the user.
    """
    concepts = _concepts(knowledge, lexicon.keys)
    senses = lexicon.senses
    # So far a sense's concept is a position in `lexicon.keys`.
    concept_of_sense = concepts[np.array(senses.concepts, np.int64)]
    kept = np.flatnonzero(concept_of_sense >= 0).tolist()
    if not kept:
        raise InputError(
            f"{lexicon.title} shares no concept with {knowledge.title}; its words attach to "
            "Princeton's WordNet 3.0, or to a WN-LMF wordnet with interlingual ids"
        )
    pooled.words += [senses.words[sense] for sense in kept]
    pooled.concepts += concept_of_sense[kept].tolist()
    # A lexicon may have no ranks or no tag counts. Its senses then all rank first, or count 0.
    ranks = senses.ranks
    counts = senses.counts
    pooled.ranks = [*(pooled.ranks or ()), *(ranks[sense] if ranks else 1 for sense in kept)]
    pooled.counts = [*(pooled.counts or ()), *(counts[sense] if counts else 0 for sense in kept)]
    pooled.exceptions += senses.exceptions
    missing = {lexicon.keys[key] for key in np.flatnonzero(concepts < 0).tolist()}
    return [*lexicon.notes, *tally(f"{lexicon.title}: concepts that the graph lacks", missing)]


def _concepts(knowledge: KnowledgeBase, keys: list[str]) -> Array:
    """The concept of each key, or -1.

    Interlingual ids are looked up as they are, or else as WordNet 3.0's offsets if the wordnet is
    that one. Offsets mean nothing in any other wordnet, so there they become interlingual ids.
    """
    if not knowledge.is_wordnet:
        return np.full(len(keys), -1)
    # A lexicon's keys are all of one kind, so the first one tells which.
    if not keys or not _OFFSET_ID.fullmatch(keys[0]):
        found = find_concepts(knowledge, keys)
        if (found >= 0).any() or not _has_princeton_ids(knowledge):
            return found
        translation = _interlingual_index()
    elif _has_princeton_ids(knowledge):
        return find_concepts(knowledge, keys)
    else:
        translation = {offset: ili for ili, offset in _interlingual_index().items()}
    return find_concepts(knowledge, list(map(translation.get, keys)))


def _interlingual_index() -> dict[str, str]:
    """WordNet 3.0's id for each interlingual id."""
    # The ids are sorted already, so within a part of speech this stable sort leaves them by offset.
    ids = sorted(_ids(embedded()), key=lambda name: _INDEX_ORDER.index(name[0]))
    return {f"i{number}": name for number, name in enumerate(ids, 1)}


def _ids(knowledge: KnowledgeBase) -> list[str]:
    """The concepts' ids, in sorted order. They come first among the strings that name concepts."""
    return knowledge.keys[: knowledge.graph.concept_count]


def _has_princeton_ids(knowledge: KnowledgeBase) -> bool:
    """Whether the concepts have the ids of WordNet 3.0.

    An equal fingerprint, a hash of the taxonomy, settles it quickly. Otherwise the ids are
    compared, since copies of 3.0 mend its one cycle in different ways, and so differ in that hash.
    """
    return knowledge.fingerprint == embedded().fingerprint or _ids(knowledge) == _ids(embedded())
