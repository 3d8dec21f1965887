"""What OWL's axioms say of the hierarchy, as far as that needs no reasoner.

Equivalent classes become one term. A class that is defined as an intersection, such as "a cell that
is part of the liver", is linked to each part of it. The part that it is a kind of is its *genus*.

A *term* here is a class, by its id. An *edge* is (child, relation, parent). A term's words each
have a *rank*, which is lowest for its label.
"""

from collections import defaultdict

from semkin.formats.ontologies.statements import Statements
from semkin.taxonomy.source import IS_A

_Edge = tuple[str, str, str]


def merge_equivalents(ontology: Statements) -> set[str]:
    """Make one term of each group of equivalent ones, and return the terms that were absorbed."""
    if not ontology.equivalents:
        return set()
    kept = _representatives(ontology)
    words = ontology.words

    def renamed(edges: list[_Edge]) -> list[_Edge]:
        """The edges between the kept terms, without any that merging has turned into a loop."""
        new_edges = []
        for edge in edges:
            child, relation, parent = edge
            new_child = kept.get(child, child)
            new_parent = kept.get(parent, parent)
            new_edge = (new_child, relation, new_parent)
            if new_child != new_parent or new_edge == edge:
                new_edges.append(new_edge)
        return new_edges

    ontology.edges = renamed(ontology.edges)
    ontology.intersections = renamed(ontology.intersections)
    for language in words:
        # An absorbed term's words go down one rank, so that its label becomes a synonym.
        words[language] = [
            (kept.get(term, term), word, rank + 1 if term in kept else rank)
            for term, word, rank in words[language]
        ]
    ontology.definitions = [(kept.get(term, term), text) for term, text in ontology.definitions]
    ontology.cross_references = [
        (kept.get(term, term), reference) for term, reference in ontology.cross_references
    ]
    ontology.alternatives = [(kept.get(term, term), old) for term, old in ontology.alternatives]
    ontology.alternatives += [(term, old) for old, term in kept.items()]
    merged = ontology.terms & kept.keys()
    ontology.terms -= merged
    return merged


def _representatives(ontology: Statements) -> dict[str, str]:
    """Map each term that is to be absorbed to the one of its group that stays.

    That is a term which the file declares. A labelled one is preferred, and then the lowest id.
    """
    neighbors = defaultdict(list)
    for one, other in ontology.equivalents:
        if ontology.obsolete.isdisjoint((one, other)):
            neighbors[one].append(other)
            neighbors[other].append(one)
    labelled = {term for words in ontology.words.values() for term, _, _ in words}
    kept: dict[str, str] = {}
    defined = neighbors.keys() & ontology.terms
    for first in sorted(defined, key=lambda term: (term not in labelled, term)):
        pending = [first]
        while pending:
            if (term := pending.pop()) not in kept:
                kept[term] = first
                pending += neighbors[term]
    return {term: first for term, first in kept.items() if term != first}


def implied_links(ontology: Statements) -> list[_Edge]:
    """The links to add for the terms that are defined as intersections.

    A term with no is-a parent gets all the links of its definition. Any other gets only that to its
    genus, and only if it is not below the genus yet. In a published ontology it mostly is, and a
    second link straight up would be a short cut that changes the length of paths.
    """
    if not ontology.intersections:
        return []
    parents = defaultdict(list)
    for child, relation, parent in ontology.edges:
        if relation == IS_A:
            parents[child].append(parent)

    def is_below(term: str, genus: str) -> bool:
        seen = {term}
        pending = [term]
        while pending and genus not in seen:
            above = [parent for parent in parents.get(pending.pop(), ()) if parent not in seen]
            seen.update(above)
            pending += above
        return genus in seen

    return [
        (term, relation, other)
        for term, relation, other in ontology.intersections
        if term not in parents
        or (relation == IS_A and other in ontology.terms and not is_below(term, other))
    ]
