"""Storing and listing the labels of annotated items: a disease's name, or a gene's symbol."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from semkin.engine.storage.array_file import section
from semkin.engine.storage.strings import pack_strings
from semkin.taxonomy.knowledge_base import KnowledgeBase

if TYPE_CHECKING:
    from semkin.api import Taxonomy


def with_item_labels(knowledge: KnowledgeBase, labels: Mapping[str, str]) -> KnowledgeBase:
    arrays = section("item_labels/items", pack_strings(labels))
    return knowledge.extended(arrays | section("item_labels/texts", pack_strings(labels.values())))


def item_labels(taxonomy: "Taxonomy") -> dict[str, str]:
    """The disease name or gene symbol of each annotated item that its file gave one.

    Args:
        taxonomy: One that was loaded with an HPOA or GAF file as its `annotations`.

    Returns:
        Each label, by the item's id.

    Example:
        >>> with open("diseases.hpoa", "w") as file:
        ...     print("database_id", "disease_name", "hpo_id", "aspect", sep="\\t", file=file)
        ...     print("D:1", "Influenza", "fever.n.01", "P", sep="\\t", file=file)
        >>> semkin.item_labels(semkin.load(annotations="diseases.hpoa"))
        {'D:1': 'Influenza'}
    """
    annotations = taxonomy.annotations
    return {item: annotations.labels[item] for item in annotations if item in annotations.labels}
