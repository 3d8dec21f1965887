"""Autocompletion: the words, labels and concept ids to offer for what a user has typed so far."""

import re
from bisect import bisect_left
from collections.abc import Iterator

import numpy as np

from semkin.engine.arrays import Array
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.taxonomy.lexicon.spelling import word_key
from semkin.taxonomy.offensive import offensive_concepts
from semkin.taxonomy.thesaurus import Thesaurus, thesaurus_of

_MOST_TOKENS = 8


def completions(knowledge: KnowledgeBase, text: str, language: str | None = None) -> Iterator[str]:
    """The words and labels that have, for each typed token, a word that starts with it.

    `hot d` gives `hot dog`. A word whose senses are all offensive is left out. An exact match comes
    first, and then the most used. A wordnet puts those that start with the text before other
    phrases. Elsewhere a concept is offered once, and labels come before synonyms.
    """
    thesaurus = thesaurus_of(knowledge, language)
    key = word_key(text)
    if not key:
        return
    lexicon = thesaurus.lexicon
    tokens = key.split()[:_MOST_TOKENS]
    is_finished = text.endswith((" ", "_", "-"))
    matches = thesaurus.commonness > 0  # It is 0 for a word whose senses are all offensive.
    for token in tokens:
        is_whole = is_finished and token == tokens[-1]
        matches &= lexicon.keys.matching(_word_start(token, is_whole))
    (words,) = matches.nonzero()
    is_inexact = words != lexicon.keys.find(key)
    if knowledge.is_wordnet:
        # The keys, which are the words' folded spellings, are sorted. So those that start with the
        # text lie together.
        first = bisect_left(lexicon.keys, key)
        end = bisect_left(lexicon.keys, key + "\U0010ffff")
        starts_otherwise = (words < first) | (words >= end)
        order = np.lexsort((-thesaurus.commonness[words], starts_otherwise, is_inexact))
        yield from map(lexicon.spellings.__getitem__, words[order].tolist())
    else:
        yield from _one_for_each_concept(knowledge, thesaurus, words, is_inexact)


def is_like_id(text: str) -> bool:
    """Whether it has a digit, a colon or an inner point, as `HP:00` and `dog.n` have."""
    return bool(re.search(r"[\d:]|\w\.\w", text))


def id_completions(knowledge: KnowledgeBase, text: str) -> Iterator[str]:
    """The names of the inoffensive concepts that have an id with this start.

    Present ids come before former ones, and short ones first. Outside a wordnet, an id's prefix
    may be left out: `00012` starts `HP:0001250`.
    """
    if not is_like_id(text):
        return
    literal = re.escape(text.strip().encode(errors="surrogatepass"))
    # The keys are the concepts' names and ids. They are searched as one text, with NUL between
    # them. A match must start a key, or follow a prefix such as `HP:`.
    not_before = rb"[^\0]" if knowledge.is_wordnet else rb"[^\0:/#_]"
    pattern = re.compile(literal + b"(?<!" + not_before + literal + b")", re.IGNORECASE)
    (positions,) = knowledge.keys.matching(pattern).nonzero()
    concepts = knowledge.arrays["key_concepts"][positions].tolist()
    ordered = []
    for key, concept in zip(knowledge.keys.take(positions), concepts, strict=True):
        is_former = key not in (knowledge.source_id(concept), knowledge.name(concept))
        ordered.append((is_former, len(key), key, concept))
    ordered.sort()
    is_offensive = offensive_concepts(knowledge)
    for concept in dict.fromkeys(concept for *_, concept in ordered):
        if not is_offensive[concept]:
            yield knowledge.name(concept)


def _word_start(token: str, is_whole: bool) -> re.Pattern[bytes]:
    """A pattern for a word that starts with the token or, if `is_whole`, that is the token."""
    literal = re.escape(token.encode(errors="surrogatepass"))
    # With the literal first, the search skips from one use of it to the next.
    starts_word = b"(?<![a-z0-9]" + literal + b")"
    ends_word = b"(?![a-z0-9])" if is_whole else b""
    return re.compile(literal + starts_word + ends_word)


def _one_for_each_concept(
    knowledge: KnowledgeBase, thesaurus: Thesaurus, words: Array, is_inexact: Array
) -> Iterator[str]:
    """One spelling for each concept that `words` name: its label if that matched, or a synonym."""
    lexicon = thesaurus.lexicon
    labels = knowledge.labels
    concepts = lexicon.concepts[lexicon.sense_starts[words]]  # Of each word's first sense.
    count = knowledge.graph.concept_count
    annotation_counts = np.bincount(knowledge.annotations.concepts, minlength=count)
    # Failing annotations, many synonyms and children are the sign of a much used concept.
    child_counts = np.diff(knowledge.graph.children[0])
    name_and_child_counts = np.bincount(lexicon.concepts, minlength=count) + child_counts
    order = np.lexsort((-name_and_child_counts[concepts], -annotation_counts[concepts], is_inexact))
    # An exact match or a label is offered at once. Synonyms wait, in case their label follows.
    offered: set[int] = set()
    synonyms: dict[int, int] = {}
    for position in order.tolist():
        word = words.item(position)
        concept = concepts.item(position)
        if labels and is_inexact[position] and word_key(labels[concept]) != lexicon.keys[word]:
            synonyms.setdefault(concept, word)
        elif concept not in offered:
            offered.add(concept)
            yield lexicon.spellings[word]
    for concept, word in synonyms.items():
        if concept not in offered:
            yield lexicon.spellings[word]
