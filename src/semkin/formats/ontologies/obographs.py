"""Reading an ontology in OBO Graphs, the JSON form of OBO: lists of `nodes` and of `edges`.

All the graphs of a file make one taxonomy. As in OBO, a *term* here is a class, which becomes a
concept. An edge is a child, a relation and a parent, under the keys `sub`, `pred` and `obj`.
"""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any

from semkin.errors import FileError
from semkin.formats.files import StrPath, display_name
from semkin.formats.notes import tally
from semkin.formats.ontologies.ontology import (
    EXACT_SYNONYM,
    LABEL,
    OBO_IN_OWL,
    OTHER_SYNONYM,
    REPLACED_BY,
    Ontology,
    short_id,
)
from semkin.taxonomy.lexicon.language_codes import ENGLISH
from semkin.taxonomy.source import IS_A, Source

_IS_A_SPELLINGS = (IS_A, "rdfs:subClassOf", "http://www.w3.org/2000/01/rdf-schema#subClassOf")
_NODE_TYPES = ("", "CLASS", "INDIVIDUAL", "PROPERTY")
_EDGE_KEYS = ("sub", "pred", "obj")
_NOT_BETWEEN_CLASSES = ("subPropertyOf", "inverseOf", "type")
"""The relations of edges between properties, or from an individual. Such edges are skipped."""
_TYPE_NAMES: dict[type, str] = {list: "a list", dict: "an object", str: "text"}


class _ShapeError(Exception):
    """A value is missing, or of the wrong type."""


def is_obographs(document: Any) -> bool:
    if not isinstance(document, dict):
        return False
    nodes = document.get("nodes")
    has_labels = isinstance(nodes, list) and any(
        isinstance(node, dict) and "lbl" in node for node in nodes
    )
    return "graphs" in document or has_labels or ("nodes" in document and "edges" in document)


def read_obographs(path: StrPath, document: Any, relations: Iterable[str] = (IS_A,)) -> Source:
    """The taxonomy in `document`, the file's parsed JSON. `relations` make its hierarchy."""
    ontology = Ontology(display_name(path))
    non_classes: set[str] = set()
    untyped: set[str] = set()
    place = "the top level"  # For a message
    try:
        graphs = _member(document, "graphs", list) or [document]  # A file may be one bare graph.
        for number, graph in enumerate(graphs):
            place = f"graphs[{number}]"
            for index, node in enumerate(_member(graph, "nodes", list)):
                place = f"graphs[{number}].nodes[{index}]"
                _read_node(ontology, node, non_classes, untyped)
            place = f"graphs[{number}]"
            _read_axioms(ontology, graph)
            for index, edge in enumerate(_member(graph, "edges", list)):
                place = f"graphs[{number}].edges[{index}]"
                _read_edge(ontology, edge)
        place = "graphs[0]"
        version = _text(_member(graphs[0], "meta", dict), "version")
        ontology.title = version or _text(graphs[0], "id")
    except _ShapeError as error:
        raise FileError.at(ontology.file, f"{place} {error}") from None

    # An id that is a class anywhere stays one. Drop the edges from or to any other typed node.
    non_classes -= ontology.terms
    ontology.edges = [edge for edge in ontology.edges if non_classes.isdisjoint((edge[0], edge[2]))]
    # Exporters leave subsets and annotation properties untyped; hand-made files type nothing.
    # So an untyped node is a class if it is linked or obsolete, or if no node is typed as a class.
    linked = {end for child, _, parent in ontology.edges for end in (child, parent)}
    classes = untyped & (linked | ontology.obsolete) if ontology.terms else untyped
    ontology.terms |= classes
    ontology.notes += tally(
        "nodes that are not classes, skipped", (non_classes | untyped) - classes
    )
    return ontology.source(relations)


def _read_node(ontology: Ontology, node: Any, non_classes: set[str], untyped: set[str]) -> None:
    """Add a node's id to the ontology's terms, to `non_classes` or to `untyped`, by its type."""
    term = short_id(_text(node, "id", required=True))
    kind = _text(node, "type").upper()
    if kind not in _NODE_TYPES:
        raise _ShapeError(f"has the unknown type {kind[:80]!r}")
    if kind == "PROPERTY":
        ontology.relation_names[term] = _text(node, "lbl") or term
    if kind == "CLASS":
        _read_class(ontology, term, node)
        ontology.terms.add(term)
    elif not kind:
        _read_class(ontology, term, node)
        untyped.add(term)
    else:
        non_classes.add(term)


def _read_edge(ontology: Ontology, edge: Any) -> None:
    child, name, parent = (_text(edge, key, required=True) for key in _EDGE_KEYS)
    if name not in _NOT_BETWEEN_CLASSES:
        relation = IS_A if name in _IS_A_SPELLINGS else short_id(name)
        ontology.edges.append((short_id(child), relation, short_id(parent)))


def _read_axioms(ontology: Ontology, graph: Any) -> None:
    """Read the logical definitions and the sets of equivalent classes. See `axioms.py`.

    In "a cell that is part of the liver", the cell is the *genus* and the liver the *filler*.
    """
    for axiom in _member(graph, "logicalDefinitionAxioms", list):
        term = short_id(_text(axiom, "definedClassId", required=True))
        ontology.intersections += [(term, IS_A, genus) for genus in _ids(axiom, "genusIds")]
        for part in filter(None, _member(axiom, "restrictions", list)):
            relation, filler = (short_id(_text(part, key)) for key in ("propertyId", "fillerId"))
            if relation and filler:
                ontology.intersections.append((term, relation, filler))
    for group in _member(graph, "equivalentNodesSets", list):
        # A chain of pairs is enough to make the whole set one class.
        ontology.equivalents += pairwise(_ids(group, "nodeIds"))


def _ids(owner: Any, key: str) -> list[str]:
    """The ids in the list under `key`. Each is wrapped in an object, so that `_text` checks it."""
    return [short_id(_text({key: name}, key, required=True)) for name in _member(owner, key, list)]


def _read_class(ontology: Ontology, term: str, node: Any) -> None:
    """Add what a node says of its term: its words, its definition, its other ids and so on."""
    words = ontology.words[ENGLISH]
    meta = _member(node, "meta", dict)
    if label := _text(node, "lbl"):
        words.append((term, label, LABEL))
    if definition := _text(_member(meta, "definition", dict), "val"):
        ontology.definitions.append((term, definition))
    if meta.get("deprecated") in (True, "true"):
        ontology.obsolete.add(term)
    for synonym in _member(meta, "synonyms", list):
        exact = _text(synonym, "pred").endswith("hasExactSynonym")
        words.append((term, _text(synonym, "val"), EXACT_SYNONYM if exact else OTHER_SYNONYM))
    for reference in _member(meta, "xrefs", list):
        ontology.cross_references.append((term, _text(reference, "val")))
    for statement in _member(meta, "basicPropertyValues", list):
        name = _text(statement, "pred")
        if name == OBO_IN_OWL + "hasOBONamespace":
            ontology.namespaces.append((term, _text(statement, "val")))
        elif name == OBO_IN_OWL + "hasAlternativeId":
            ontology.alternatives.append((term, short_id(_text(statement, "val", required=True))))
        elif name == REPLACED_BY:
            ontology.replacements[term].add(short_id(_text(statement, "val")))
        elif name == OBO_IN_OWL + "consider":
            ontology.suggestions[term].add(short_id(_text(statement, "val")))


def _member(owner: Any, key: str, kind: type) -> Any:
    """An object's value under `key`, checked to be of this kind. An absent one is empty."""
    if not isinstance(owner, dict):
        raise _ShapeError(f"needs an object with {key!r}")
    value = owner.get(key)
    if value is None:
        return kind()
    if not isinstance(value, kind):
        raise _ShapeError(f"has a {key!r} that is not {_TYPE_NAMES[kind]}")
    return value


def _text(owner: Any, key: str, *, required: bool = False) -> str:
    text: str = _member(owner, key, str).strip()
    if required and not text:
        raise _ShapeError(f"has no {key!r}")
    # JSON can spell half of a surrogate pair, which no file can store, so that becomes `?`.
    return text if text.isascii() else text.encode(errors="replace").decode()
