"""What is special about the Gene Ontology: its three namespaces, or *aspects*, and their roots."""

from semkin.taxonomy.knowledge_base import KnowledgeBase

ASPECT_LETTERS = {
    "BP": "P",
    "MF": "F",
    "CC": "C",
    "BIOLOGICAL_PROCESS": "P",
    "MOLECULAR_FUNCTION": "F",
    "CELLULAR_COMPONENT": "C",
}
"""For each name of an aspect, in capitals, its letter in a gene annotation (GAF) file."""

_ROOTS = ("GO:0008150", "GO:0003674", "GO:0005575")


def aspect_roots(knowledge: KnowledgeBase) -> list[int]:
    """Those of the three roots that a taxonomy has.

    Curators annotate a gene with a root to say that nothing is known of it.
    """
    keys = [key for key in map(knowledge.keys.find, _ROOTS) if key >= 0]
    roots: list[int] = knowledge.arrays["key_concepts"][keys].tolist()
    return roots


def aspect_of(knowledge: KnowledgeBase, concept: int) -> str:
    """The letter of a concept's aspect, or nothing if its namespace is none of the three."""
    graph = knowledge.graph
    namespace = graph.group_names[graph.group[concept]]
    return ASPECT_LETTERS.get(namespace.upper(), "")
