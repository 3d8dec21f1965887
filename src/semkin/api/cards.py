"""Gathers all that is known of one concept into a `Card`, which the command and the server show."""

from dataclasses import dataclass, replace
from typing import Any

from semkin.api.concepts import Concepts
from semkin.taxonomy.concept import Concept, written_words
from semkin.taxonomy.concept_names import find_concepts


@dataclass(frozen=True)
class Labelled:
    """A concept's name, and its label if it has one."""

    name: str
    label: str


@dataclass(frozen=True)
class Card(Concept):
    """A concept with its neighbours. `relations` has those by each relation other than is-a."""

    information_content: float
    parents: list[Labelled]
    children: list[Labelled]
    relations: dict[str, list[Labelled]]


def in_language(concepts: Concepts, concept: Concept, lang: str | None) -> Concept:
    """The concept with its words in another language, and a label made of those words.

    A concept with no word there keeps its label, unless it is a synset, whose name will do.
    """
    knowledge = concepts._knowledge
    if lang is None or (lexicon := knowledge.lexicon(lang)) is knowledge.lexicon():
        return concept
    words = [word for _, word in written_words(knowledge, lexicon, concepts._number(concept))]
    label = ", ".join(words) if words or knowledge.is_wordnet else concept.label
    return replace(concept, label=label, words=words)


def labelled(concepts: Concepts, names: list[str], lang: str | None = None) -> list[Labelled]:
    """Each of some concepts' names with its label."""
    if lang is not None:
        return [Labelled(name, in_language(concepts, concepts[name], lang).label) for name in names]
    labels = concepts._knowledge.labels
    if not labels:
        return [Labelled(name, "") for name in names]
    numbers = find_concepts(concepts._knowledge, names, 1).tolist()
    return [Labelled(name, labels[number]) for name, number in zip(names, numbers, strict=True)]


def card(concepts: Concepts, concept: Any, lang: str | None = None) -> Card:
    return Card(
        **vars(in_language(concepts, concepts[concept], lang)),
        information_content=concepts.information_content(concept),
        parents=labelled(concepts, concepts.parents(concept), lang),
        children=labelled(concepts, concepts.children(concept), lang),
        relations={
            relation: labelled(concepts, names, lang)
            for relation, names in concepts.relations(concept).items()
        },
    )
