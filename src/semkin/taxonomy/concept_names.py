"""Finding the concept that a user means, and wording the error if there is none or several.

A concept may be written as its id, a short or former id, its label or a cross-reference. In a
wordnet, `dog.n.01` and `02084071-n` serve too. The result is the concept's number in the graph.
A *short id* is `HP:0001166` for `HP_0001166` or its IRI, and a *cross-reference* is the concept's
id in another vocabulary. An *annotated item* is one that has annotations, such as a disease.

`item_text`, `distinct_texts`, `is_gap` and `unknown_item` serve other items too, such as words.
"""

import re
from collections import defaultdict
from collections.abc import Collection
from itertools import count
from numbers import Integral
from typing import Any

import numpy as np

from semkin.engine.arrays import Array
from semkin.engine.storage.array_file import Section
from semkin.engine.storage.strings import StringIndex, Strings, pack_strings, picked
from semkin.errors import InputError, UnknownItemError, quoted
from semkin.taxonomy.concept import Concept
from semkin.taxonomy.cross_references import concepts_by_cross_reference
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.taxonomy.lexicon.spelling import word_key
from semkin.taxonomy.other_names import (
    close_labels,
    concepts_by_label,
    concepts_by_short_id,
    concepts_by_word,
    short_id,
)


def find_concepts(knowledge: KnowledgeBase, items: list[Any], workers: int | None = None) -> Array:
    """The number of each concept, or -1."""
    # `knowledge.keys` has every id, name and alias, and `key_concepts` the concept of each. An item
    # that is not there exactly gets the key -1. Its concept is then overwritten by a slower search.
    keys = knowledge.keys.find_all(items, workers)
    concepts: Array = knowledge.arrays["key_concepts"].take(keys)
    missed = np.flatnonzero(keys < 0)
    if len(missed):
        texts, places = distinct_texts(items, missed)
        concepts[missed] = np.array([find_concept(knowledge, text) for text in texts])[places]
    return concepts


def distinct_texts(items: list[Any], positions: Array) -> tuple[list[str], Array]:
    """The distinct texts of the items at `positions`, and each such item's index among them."""
    chosen = picked(items, positions)
    if kinds := set(map(type, chosen)) - {str, int}:
        for kind in kinds:
            # Refuse a list or the like. Taken for an unknown item, it would silently score NaN.
            if issubclass(kind, Collection) and not issubclass(kind, str | bytes):
                item = next(item for item in chosen if type(item) is kind)
                shown = " ".join(repr(item).split())[:60]
                raise InputError(f"{shown} stands where one item belongs; .sets compares sets")
        chosen = list(map(item_text, chosen))
    # Each text gets the next number when it is first looked up.
    place_of: defaultdict[Any, int] = defaultdict(count().__next__)
    places = np.fromiter(map(place_of.__getitem__, chosen), np.int32, len(chosen))
    return list(map(str, place_of)), places


def item_text(item: object) -> str:
    """The text to look an item up by: `"460"` for 460 or 460.0, and `""` for None, NaN or True."""
    if isinstance(item, str):
        return item
    if isinstance(item, Integral) and not isinstance(item, bool):
        return str(int(item))
    if isinstance(item, float | np.float32) and item.is_integer():
        # From `exact_below` up, a float may have lost an id's last digits, so it names nothing.
        whole = int(item)
        exact_below = 1 << 53 if isinstance(item, float) else 1 << 24
        return str(whole) if abs(whole) < exact_below else ""
    return item.id if isinstance(item, Concept) else ""


def is_gap(cell: object) -> bool:
    """Whether this stands for an empty cell: None, NaN, pandas' NA or an empty string."""
    if isinstance(cell, str):
        return not cell
    is_nan = isinstance(cell, float | np.floating) and cell != cell
    return cell is None or bool(is_nan) or type(cell).__name__ == "NAType"


def find_concept(knowledge: KnowledgeBase, item: object) -> int:
    """The one concept that has this id or, failing that, this label or cross-reference; or -1."""
    return _only(concepts_named(knowledge, item))


def find_by_id(knowledge: KnowledgeBase, item: object) -> int:
    """As `find_concept`, but without trying labels and cross-references."""
    return _only(_concepts_by_id(knowledge, item_text(item)))


def _only(concepts: list[int]) -> int:
    return concepts[0] if len(concepts) == 1 else -1


def concepts_named(knowledge: KnowledgeBase, item: object) -> list[int]:
    """Every concept that the item may name. A wordnet's labels are not looked up."""
    text = item_text(item)
    found = _concepts_by_id(knowledge, text)
    if found or knowledge.is_wordnet:
        return found
    text = text.strip()
    return concepts_by_label(knowledge, text) or concepts_by_cross_reference(knowledge, text)


def _concepts_by_id(knowledge: KnowledgeBase, text: str) -> list[int]:
    bare = text.strip()
    for spelling in (text, bare, bare.lower(), bare.upper()):
        if (key := knowledge.keys.find(spelling)) >= 0:
            return [int(knowledge.arrays["key_concepts"][key])]
    if not knowledge.is_wordnet:
        return concepts_by_short_id(knowledge, bare)
    synset = _find_synset(knowledge, bare.lower())
    return [synset] if synset >= 0 else []


def _find_synset(knowledge: KnowledgeBase, text: str) -> int:
    """The synset with this offset, `02084071-n`, or name, `domestic_dog.n.01`; or -1.

    An *offset* is WordNet's number for a synset. The letter is the part of speech, and may also
    come first, as it does in the stored id: `n02084071`.
    """
    if offset := re.fullmatch(r"(\d{1,8})-?([nvasr])|([nvasr])(\d{1,8})", text):
        pos = (offset[2] or offset[3]).replace("s", "a")
        key = knowledge.keys.find(f"{pos}{int(offset[1] or offset[4]):08}")
        return int(knowledge.arrays["key_concepts"][key]) if key >= 0 else -1
    if name := re.fullmatch(r"(.+)\.([nvasr])\.(\d{1,3})", text):
        word, pos, sense_number = name.groups()
        graph = knowledge.graph
        # A concept's `group` is its part of speech. `s` marks a *satellite*, a kind of adjective
        # whose group is `a` too. With `s`, the sense number counts only the word's satellites,
        # which are known by the `.s.` in their names.
        synsets = [
            concept
            for concept in concepts_by_word(knowledge, word)
            if graph.group_names[graph.group[concept]] == pos.replace("s", "a")
            and (pos != "s" or knowledge.name(concept).rsplit(".", 2)[-2:-1] == ["s"])
        ]
        if 0 < int(sense_number) <= len(synsets):
            return synsets[int(sense_number) - 1]
    return -1


def require_concept(knowledge: KnowledgeBase, item: object) -> int:
    concept = find_concept(knowledge, item)
    if concept < 0:
        raise unknown_concept(knowledge, item)
    return concept


def unknown_concept(knowledge: KnowledgeBase, item: object) -> UnknownItemError:
    """The error for an item that names no one concept: it is ambiguous, retired or unknown."""
    text = item_text(item).strip()
    if len(named := concepts_named(knowledge, item)) > 1:
        return _ambiguous(knowledge, text, named, [])
    retired_ids = StringIndex(Section(knowledge.arrays, "retired"))
    retired = max(retired_ids.find(text), retired_ids.find(short_id(text)))
    if retired >= 0:
        reason = Strings(Section(knowledge.arrays, "retired_reasons"))[retired]
        return UnknownItemError(f"{text!r} is not a concept of {knowledge.title}: {reason}")
    return unknown_item(
        "concept",
        item,
        knowledge.title,
        close_concepts(knowledge, text) or close_labels(knowledge, text),
    )


def close_concepts(knowledge: KnowledgeBase, text: str) -> list[str]:
    """Up to five names to suggest for an unknown concept, none of an offensive one.

    They are those of the concepts that have the text as a word, less any ending such as `.n.09`.
    Failing that, they are the ids and names that are spelt like it.
    """
    from semkin.taxonomy.offensive import offensive_concepts

    is_offensive = offensive_concepts(knowledge)
    close = []
    if knowledge.is_wordnet or knowledge.labels:
        named = concepts_by_word(knowledge, re.sub(r"\.[nvasr]\.\d+$", "", text))
        close = [knowledge.name(concept) for concept in named if not is_offensive[concept]]
    if not close:
        alike = knowledge.keys.close_to(text, 10)
        close = [key for key in alike if not is_offensive[find_concept(knowledge, key)]]
    return close[:5]


def unknown_annotated_item(knowledge: KnowledgeBase, item: object) -> UnknownItemError:
    annotations = knowledge.annotations
    text = item_text(item)
    if len(named := annotations.candidates(text)) > 1:
        return _ambiguous(knowledge, text, [], named)
    # The items' labels are searched only for a text of middling length. Nearly every label contains
    # a very short text, and none is like a very long one.
    labels = set(annotations.labels.values()) if 2 < len(text) < 200 else set()
    containing = [label for label in labels if text.casefold() in label.casefold()]
    close = (
        annotations.names.close_to(text)
        or sorted(containing, key=len)[:5]
        or _labels_spelt_like(text, labels)
        or close_labels(knowledge, text)
    )
    return unknown_item("annotated item", item, knowledge.title, close)


def _labels_spelt_like(text: str, labels: set[str]) -> list[str]:
    if not labels:
        return []
    by_key = {word_key(label): label for label in sorted(labels)}
    return [by_key[key] for key in Strings(pack_strings(by_key)).close_to(word_key(text))]


def unknown_member(knowledge: KnowledgeBase, item: object) -> UnknownItemError:
    """The error for an unknown member of a set, which may be a concept or an annotated item."""
    if len(knowledge.annotations.candidates(item)) > 1:
        return ambiguous_member(knowledge, item_text(item))
    return unknown_concept(knowledge, item)


def ambiguous_member(knowledge: KnowledgeBase, text: str) -> UnknownItemError:
    concepts = concepts_named(knowledge, text)
    items = knowledge.annotations.candidates(text)
    return _ambiguous(knowledge, text, concepts, items)


def _ambiguous(
    knowledge: KnowledgeBase, text: str, concepts: list[int], items: list[int]
) -> UnknownItemError:
    ids = [*map(knowledge.name, concepts), *map(knowledge.annotations.names.__getitem__, items)]
    shown = ", ".join(map(repr, ids[:10]))
    if len(ids) > 10:
        shown += f" and {len(ids) - 10:,} more"
    return UnknownItemError(
        f"{quoted([text])} is ambiguous in {knowledge.title}; give one of {shown}"
    )


def unknown_item(kind: str, item: object, place: str, close: list[str]) -> UnknownItemError:
    shown = quoted([item]) if isinstance(item, str) else repr(item)[:80]
    hint = f"; did you mean {quoted(close)}?" if close else ""
    return UnknownItemError(f"unknown {kind} {shown} in {place}{hint}")
