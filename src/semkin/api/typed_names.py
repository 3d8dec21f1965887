"""Serves the explorer's input boxes: says which word or concept a typed text names, and offers
completions, corrections and examples.

The *explorer* is the web page of `semkin serve`. `pos` is a part of speech and `lang` a language
code; None stands for any part of speech, and for the taxonomy's default language.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Literal

import numpy as np

from semkin.api.cards import in_language
from semkin.api.taxonomy import Taxonomy
from semkin.taxonomy.completions import completions, id_completions, is_like_id
from semkin.taxonomy.concept import Concept, written_words
from semkin.taxonomy.concept_names import close_concepts
from semkin.taxonomy.lexicon.language_codes import is_english
from semkin.taxonomy.thesaurus import thesaurus_of

_COMPLETIONS = 8
_MOST_BRACKETS = 10
"""How many opening brackets of a text are tried as the start of an id."""
_EXAMPLES = (
    "car", "bicycle", "dog", "violin", "apple", "horse", "bus", "piano", "lemon", "cat", "flute",
    "pear",
)  # fmt: skip


@dataclass
class Lookup:
    """What a text names. `senses` has a word's senses or the concept itself, as `pos` allows.

    An unknown text has `suggestions`, and the other `languages` in which it is a word.
    `ignores_context` says that a context was given, but has no word that could favour a sense.
    """

    kind: Literal["word", "concept", "unknown"]
    senses: list[Concept] = field(default_factory=list)
    suggestions: list[str] = field(default_factory=list)
    languages: list[str] = field(default_factory=list)
    ignores_context: bool = False


def complete(taxonomy: Taxonomy, prefix: str, lang: str | None) -> list[str]:
    """The words and labels that complete `prefix`, and then the concepts whose id does."""
    words = completions(taxonomy._knowledge, prefix, lang)
    names = id_completions(taxonomy._knowledge, prefix)
    offers = chain(words, (full_name(taxonomy, name, lang) for name in names))
    return list(islice(offers, _COMPLETIONS))


def full_name(taxonomy: Taxonomy, name: str, lang: str | None) -> str:
    """A concept as `Hypotonia (HP:0001252)`, which both a person and `identify` can read."""
    concept = in_language(taxonomy.concepts, taxonomy.concepts[name], lang)
    is_path = concept.id.endswith(concept.label)  # `Furniture > Sofas` shows its label.
    has_label = not is_path and not taxonomy.is_wordnet
    return f"{concept.label} ({concept.id})" if has_label else concept.name


def _name_in(taxonomy: Taxonomy, text: str) -> str:
    """`HP:0001252` for `Hypotonia (HP:0001252)` or `HP:0001252 Hypotonia`. Other texts are kept."""
    concepts = taxonomy.concepts
    words = text.split()
    # Both the label and the name may have brackets of their own, so each ` (` is tried as the one
    # that opens the name. The name may also be the first or the last word.
    openings = islice(re.finditer(r" \(", text), _MOST_BRACKETS)
    bracketed = [text[opening.end() : -1] for opening in openings]
    for name in filter(concepts.__contains__, [*bracketed, *words[:1], *words[-1:]]):
        for lang in taxonomy.languages:
            label = in_language(concepts, concepts[name], lang).label
            if text in (f"{label} ({name})", f"{label} {name}", f"{name} {label}"):
                return name
    return text


def identify(
    taxonomy: Taxonomy, text: str, pos: str | None, lang: str | None, context: str | None = None
) -> Lookup:
    """Whether a text is a word, a concept or neither, with its senses."""
    concepts = taxonomy.concepts
    if taxonomy.words.known([text], lang=lang)[0]:
        senses = taxonomy.words.senses(text, pos=pos, lang=lang, context=context)
        found = Lookup("word", [in_language(concepts, sense, lang) for sense in senses])
        if context is not None:
            # A chooser of senses drops a context that has no word of use to it.
            chooser = taxonomy.words._chooser(lang, pos, None, context)
            found.ignores_context = chooser.context is None
        return found
    if (name := _name_in(taxonomy, text)) not in concepts:
        return Lookup("unknown")
    concept = in_language(concepts, concepts[name], lang)
    # In a wordnet, a concept's group is its part of speech.
    return Lookup("concept", [concept] if pos in (None, concept.group) else [])


def look_up(
    taxonomy: Taxonomy, text: str, pos: str | None, lang: str | None, context: str | None = None
) -> Lookup:
    """As `identify`, but an unknown text gets suggestions."""
    found = identify(taxonomy, text, pos, lang, context)
    words = taxonomy.words
    if found.kind == "unknown":
        spellings = words.suggest(text, 5, pos=pos, lang=lang)
        longer = complete(taxonomy, text, lang)
        # In a wordnet an unknown text is mostly a typo, so corrections are preferred. An id or an
        # ontology's long label is mostly typed in part, so there completions are.
        is_word = taxonomy.is_wordnet and not is_like_id(text)
        close = (spellings or longer) if is_word else (longer or spellings)
        found.suggestions = close or [
            full_name(taxonomy, name, lang) for name in close_concepts(taxonomy._knowledge, text)
        ]
        found.languages = [code for code in taxonomy.languages if words.known([text], lang=code)[0]]
    return found


def example_words(taxonomy: Taxonomy, lang: str | None = None) -> list[str]:
    """A few words to show as examples: everyday things, or else a sample of the concepts."""
    knowledge = taxonomy._knowledge
    thesaurus = thesaurus_of(knowledge, lang)
    default = knowledge.lexicon()
    lexicon = thesaurus.lexicon
    # Outside English, a wordnet lists a concept's words in no order, with `canis familiaris` before
    # `chien`. They are then sorted by commonness, which the thesaurus has for each word.
    is_unordered = knowledge.is_wordnet and not is_english(lang or knowledge.languages[0])

    def words_for(concepts: Iterable[int]) -> list[str]:
        """The first word of each concept, unless it is offensive, without repeats."""
        offered = []
        for concept in concepts:
            written = written_words(knowledge, lexicon, concept)  # Pairs of a sense and its word
            if is_unordered:
                written.sort(key=lambda entry: -thesaurus.commonness[lexicon.word_of(entry[0])])
            offered += [word for sense, word in written[:1] if not thesaurus.is_offensive[sense]]
        return list(dict.fromkeys(offered))

    # Find the everyday things in the default language, and name them in the one asked for.
    first_senses = [sense for word in _EXAMPLES for sense in default.senses(word)[:1]]
    everyday = words_for(default.concepts[sense] for sense in first_senses)
    if len(everyday) > len(_EXAMPLES) // 2:
        return everyday
    # Otherwise the most annotated concepts, and then an even sample of those that have words.
    uses = np.bincount(knowledge.annotations.concepts)
    most_used = np.argsort(-uses, kind="stable")[: min(np.count_nonzero(uses), len(_EXAMPLES))]
    worded = np.unique(lexicon.concepts)
    sample = worded[:: len(worded) // len(_EXAMPLES) + 1]
    return words_for([*most_used.tolist(), *sample.tolist()])[: len(_EXAMPLES)]
