"""Storing and looking up other vocabularies' ids for concepts, such as `UMLS:C0036572`."""

from collections.abc import Sequence

import numpy as np

from semkin.engine.arrays import Array, adjacency
from semkin.engine.storage.array_file import Section, section
from semkin.engine.storage.strings import StringIndex, pack_strings
from semkin.taxonomy.knowledge_base import KnowledgeBase

_SECTION = "cross_references"


def cross_reference_arrays(references: Sequence[str], concepts: Array) -> dict[str, Array]:
    """The arrays that lead from each `references[i]`, in capitals, to its `concepts[i]`."""
    if not references:
        return {}
    capitals = [reference.upper() for reference in references]
    number_of = {reference: number for number, reference in enumerate(sorted(set(capitals)))}
    numbers = np.array([number_of[reference] for reference in capitals])
    starts, concepts = adjacency(numbers, concepts, len(number_of))
    ids = section("ids", pack_strings(number_of, searchable=True))
    return section(_SECTION, {**ids, "starts": starts, "concepts": concepts})


def concepts_by_cross_reference(knowledge: KnowledgeBase, text: str) -> list[int]:
    """The concepts that have this cross-reference. The id of an annotated item is never one."""
    arrays = Section(knowledge.arrays, _SECTION)
    if ":" not in text or "starts" not in arrays or text in knowledge.annotations:
        return []
    number = StringIndex(Section(arrays, "ids")).find(text.upper())
    if number < 0:
        return []
    start, stop = arrays["starts"][number : number + 2]
    concepts: list[int] = arrays["concepts"][start:stop].tolist()
    return concepts
