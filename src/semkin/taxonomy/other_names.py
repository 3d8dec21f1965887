"""Finding a concept by a name that is none of its stored ids: a label, an IRI or its short form.

An IRI is an id in the form of a web address, such as `http://purl.obolibrary.org/obo/HP_0001166`.
"""

import re
from collections import defaultdict

from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.taxonomy.lexicon.spelling import word_key

_IRI = re.compile(r"<?[a-z][a-z+.-]*://[^\s<>]*[/#=]([^\s<>/#=]+)/?>?")
_UNDERSCORED = re.compile(r"([A-Za-z][\w.]*)_([^\s_:]+)")


def short_id(text: str) -> str:
    """`HP:0001166` for `HP_0001166`, and for an IRI that ends in either."""
    iri = _IRI.fullmatch(text)
    name = iri[1] if iri else text
    parts = _UNDERSCORED.fullmatch(name)
    return f"{parts[1]}:{parts[2]}" if parts else name


def concepts_by_short_id(knowledge: KnowledgeBase, text: str) -> list[int]:
    """The concepts with an id that has the same `short_id` as the text."""
    short = short_id(text)
    keys = knowledge.keys  # All ids, names and aliases. `keys[c]` is the id of concept `c`.
    spellings = text.strip("<>"), short, short.upper(), short.replace(":", "_")
    key = next((key for key in map(keys.find, spellings) if key >= 0), None)
    if key is None:
        concepts = knowledge.remembered("iris", lambda: _iris(knowledge)).get(short.lower(), [])
    else:
        concepts = [int(knowledge.arrays["key_concepts"][key])]
    if "://" in text:
        # Two vocabularies may well end an IRI in the same name, so a concept whose own id is
        # another IRI is no match. An OBO term's own id is its short one.
        return [c for c in concepts if "://" not in keys[c] or keys[c] == text.strip("<>")]
    return concepts


def _iris(knowledge: KnowledgeBase) -> dict[str, list[int]]:
    """The concepts that have an IRI among their ids, by its short form in lower case."""
    by_short_id = defaultdict(set)
    if b"://" in knowledge.arrays["keys/text"].tobytes():
        for key, concept in zip(knowledge.keys, knowledge.arrays["key_concepts"].data, strict=True):
            if "://" in key:
                by_short_id[short_id(key).lower()].add(concept)
    return {short: sorted(concepts) for short, concepts in by_short_id.items()}


def concepts_by_word(knowledge: KnowledgeBase, text: str, language: str | None = None) -> list[int]:
    """The concepts that have this very word, and not just a form of it."""
    lexicon = knowledge.lexicon(language)
    word = lexicon.keys.find(word_key(text))
    # An unknown word is -1, for which this slice is empty.
    senses = slice(lexicon.sense_starts[word], lexicon.sense_starts[word + 1])
    concepts: list[int] = lexicon.concepts[senses].tolist()
    return concepts


def concepts_by_label(knowledge: KnowledgeBase, text: str) -> list[int]:
    """The concepts with this very label or, failing that, with it in another case or spacing."""
    labels = knowledge.labels
    key = word_key(text)
    if not labels or not key:
        return []
    with_word = {c for code in knowledge.languages for c in concepts_by_word(knowledge, text, code)}
    alike = [concept for concept in sorted(with_word) if word_key(labels[concept]) == key]
    return [concept for concept in alike if labels[concept] == text] or alike


def close_labels(knowledge: KnowledgeBase, text: str) -> list[str]:
    """The labels of concepts with a word that the text may be a typo for."""
    if not (labels := knowledge.labels) or knowledge.is_wordnet:
        return []
    words = knowledge.lexicon().keys.close_to(word_key(text))
    close = (labels[concept] for word in words for concept in concepts_by_word(knowledge, word))
    return list(dict.fromkeys(filter(None, close)))[:5]
