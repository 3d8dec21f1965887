"""Reading SKOS thesauri and OWL or RDFS class hierarchies, from the triples of an RDF file.

`rdfs:subClassOf` and `skos:broader` are the is-a links. No reasoner is run: of OWL's axioms, only
equivalence, intersections and "some values from" are read. `rdf_parser.py` parses the file.

Here a *term* is a class or a thesaurus's entry, known by its id. The functions fill an `Ontology`
with terms and with *edges*, each a (child, relation, parent), which then makes the taxonomy.

`triples[predicate]` lists (subject, object) pairs of rdflib's *nodes*. A node is an IRI (a long id
like a URL), a literal (a text), or *blank*: an unnamed one, which OWL uses to build expressions.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import product
from typing import Any

from semkin.errors import import_extra
from semkin.formats.files import StrPath, display_name
from semkin.formats.notes import tally, warned
from semkin.formats.ontologies.ontology import (
    EXACT_SYNONYM,
    LABEL,
    OBO,
    OBO_IN_OWL,
    OTHER_SYNONYM,
    REPLACED_BY,
    TOP_CLASSES,
    Ontology,
    local_name,
    relation_key,
    short_id,
)
from semkin.formats.ontologies.rdf_parser import BASE, Triples, parse_rdf
from semkin.taxonomy.lexicon.language_codes import ENGLISH, language_code
from semkin.taxonomy.source import IS_A, Source

_RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
_RDFS = "http://www.w3.org/2000/01/rdf-schema#"
_OWL = "http://www.w3.org/2002/07/owl#"
_SKOS = "http://www.w3.org/2004/02/skos/core#"
_SKOS_XL = "http://www.w3.org/2008/05/skos-xl#"
_TERMS = "http://purl.org/dc/terms/"  # Dublin Core

_CONCEPT_TYPES = (_SKOS + "Concept", _OWL + "Class", _RDFS + "Class")
_COLLECTION_TYPES = (_SKOS + "Collection", _SKOS + "OrderedCollection")
_BOUNDS = TOP_CLASSES | {_OWL + "Nothing"}
"""The classes of everything, such as `owl:Thing`, and that of nothing."""
# The predicates that give a term a word, each with the word's rank: a label ranks first.
_WORDS = {
    **{skos + "prefLabel": LABEL for skos in (_SKOS, _SKOS_XL)},
    **{skos + "altLabel": EXACT_SYNONYM for skos in (_SKOS, _SKOS_XL)},
    **{skos + "hiddenLabel": OTHER_SYNONYM for skos in (_SKOS, _SKOS_XL)},
    _RDFS + "label": LABEL,
    OBO_IN_OWL + "hasExactSynonym": EXACT_SYNONYM,
    **{f"{OBO_IN_OWL}has{scope}Synonym": OTHER_SYNONYM for scope in ("Broad", "Narrow", "Related")},
}
_DEFINITIONS = (OBO + "IAO_0000115", _SKOS + "definition", _RDFS + "comment")
"""The predicates that give a definition, the best first."""

_Pairs = list[tuple[str, str]]


class _Graph:
    """A file's triples, as rdflib's nodes or as the names of terms."""

    def __init__(self, rdflib: Any, triples: Triples) -> None:
        self.rdflib = rdflib
        self.triples = triples

    def is_iri(self, node: Any) -> bool:
        return isinstance(node, self.rdflib.URIRef)

    def is_literal(self, node: Any) -> bool:
        return isinstance(node, self.rdflib.Literal)

    def named(self, predicate: str) -> _Pairs:
        """The subjects and objects of a predicate as strings, where neither is a blank node.

        An IRI gives a term's id, and a literal its text. Empty objects are left out.
        """
        blank = self.rdflib.BNode
        return [
            (_name(subject), _name(value))
            for subject, value in self.triples[predicate]
            if not isinstance(subject, blank) and not isinstance(value, blank) and _text(value)
        ]

    def upward(self, up: str, down: str) -> _Pairs:
        """(child, parent) pairs, from the predicate `up` and from its inverse `down`."""
        return self.named(up) + [(child, parent) for parent, child in self.named(down)]

    def restrictions(self) -> dict[Any, tuple[str, str]]:
        """The relation and the class of each node that says "related to some of this class"."""
        fillers = dict(self.triples[_OWL + "someValuesFrom"])
        return {
            node: (_name(relation), _name(fillers[node]))
            for node, relation in self.triples[_OWL + "onProperty"]
            if self.is_iri(fillers.get(node))
        }


def read_rdf(path: StrPath, syntax: str, relations: Iterable[str] = (IS_A,)) -> Source:
    """Read a file in one of rdflib's syntaxes. The graphs of N-Quads and TriG are pooled."""
    rdflib = import_extra("rdflib", "rdf")
    triples, prefixes = parse_rdf(rdflib, path, syntax)
    graph = _Graph(rdflib, triples)
    relations = list(relations)
    types = graph.named(_RDF + "type")
    subclasses = graph.named(_RDFS + "subClassOf")
    broader = graph.upward(_SKOS + "broader", _SKOS + "narrower")

    ontology = Ontology(display_name(path))
    ontology.title = min((term for term, kind in types if kind == _OWL + "Ontology"), default="")
    ontology.terms = {term for term, kind in types if kind in _CONCEPT_TYPES}
    ontology.terms.update(child for child, _ in subclasses + broader)
    ontology.edges = [(child, IS_A, parent) for child, parent in subclasses + broader]
    _add_other_links(ontology, graph)
    _add_collections(ontology, types, graph.named(_SKOS + "member"), relations)
    composed = _add_intersections(ontology, graph)
    ontology.edges = [edge for edge in ontology.edges if edge[2] not in TOP_CLASSES]
    _leave_out_schema(ontology, types, subclasses, broader)
    _add_other_ids(ontology, graph)
    _add_texts(ontology, graph)
    ontology.notes += tally("imports, not read", {iri for _, iri in graph.named(_OWL + "imports")})
    _warn_of_unplaced(ontology, composed)

    source = ontology.source(relations)
    source.aliases = _short_names(source.ids, prefixes) | source.aliases
    return source


def _add_other_links(ontology: Ontology, graph: _Graph) -> None:
    """The links that make the hierarchy only if the user chooses them."""
    related = graph.named(_SKOS + "related")
    ontology.edges += [(term, "related", other) for term, other in related]
    distant = graph.upward(_SKOS + "broaderTransitive", _SKOS + "narrowerTransitive")
    ontology.edges += [(child, "broader_transitive", parent) for child, parent in distant]
    restrictions = graph.restrictions()
    ontology.edges += [
        (_name(child), *restrictions[node])
        for child, node in graph.triples[_RDFS + "subClassOf"]
        if graph.is_iri(child) and node in restrictions
    ]
    # Of a relation's several labels, the first in sorted order is kept.
    labels = dict(sorted(graph.named(_RDFS + "label"), reverse=True))
    used = (_name(relation) for _, relation in graph.triples[_OWL + "onProperty"])
    ontology.relation_names = {name: labels.get(name) or local_name(name) for name in used}


def _add_intersections(ontology: Ontology, graph: _Graph) -> set[str]:
    """Add a link for each part of each intersection, such as "an X that is part of some Y".

    Returns the terms that are an intersection, or a subclass of one.
    """
    restrictions = graph.restrictions()
    firsts = dict(graph.triples[_RDF + "first"])
    rests = dict(graph.triples[_RDF + "rest"])
    lists = dict(graph.triples[_OWL + "intersectionOf"])
    defined = graph.triples[_OWL + "equivalentClass"] + graph.triples[_RDFS + "subClassOf"]
    # A class may also have its `intersectionOf` directly, with no blank node between.
    direct = [(node, node) for node in lists]
    for term, node in defined + direct:
        # Skip an unnamed class, and a link to another named class, which keeps its own parts.
        if not graph.is_iri(term) or (term != node and graph.is_iri(node)):
            continue
        # An RDF list is a chain of cells, each with a member (`first`) and the next cell (`rest`).
        # A faulty file may close it into a circle, so stop at a cell that was seen.
        cell = lists.get(node)
        seen = set()
        while cell in firsts and cell not in seen:
            seen.add(cell)
            member = firsts[cell]
            if graph.is_iri(member):
                ontology.intersections.append((_name(term), IS_A, _name(member)))
            elif member in restrictions:
                ontology.intersections.append((_name(term), *restrictions[member]))
            cell = rests.get(cell)
    return {_name(term) for term, node in defined + direct if node in lists and graph.is_iri(term)}


def _add_other_ids(ontology: Ontology, graph: _Graph) -> None:
    """Equivalent classes, obsolete terms with their successors, and OBO's ids and namespaces."""
    equal = graph.named(_OWL + "equivalentClass")
    ontology.equivalents = [pair for pair in equal if _BOUNDS.isdisjoint(pair)]
    flags = graph.named(_OWL + "deprecated")
    ontology.obsolete = {term for term, flag in flags if flag.lower() in ("true", "1")}
    ontology.obsolete &= ontology.terms
    for term, other in graph.named(REPLACED_BY) + graph.named(_TERMS + "isReplacedBy"):
        ontology.replacements[term].add(other)
    for term, other in graph.named(OBO_IN_OWL + "consider"):
        ontology.suggestions[term].add(other)
    ontology.namespaces = graph.named(OBO_IN_OWL + "hasOBONamespace")
    ontology.alternatives = graph.named(OBO_IN_OWL + "hasAlternativeId")
    ontology.cross_references = graph.named(OBO_IN_OWL + "hasDbXref")


def _add_texts(ontology: Ontology, graph: _Graph) -> None:
    """The words of each language, and for each term its best kind of definition."""
    # In SKOS-XL a label is a node of its own, whose `literalForm` is the text.
    forms = dict(graph.triples[_SKOS_XL + "literalForm"])
    for predicate, rank in _WORDS.items():
        for subject, value in graph.triples[predicate]:
            if graph.is_literal(word := forms.get(value, value)):
                ontology.words[_language(word)].append((_name(subject), _text(word), rank))
    described: set[str] = set()
    # Definitions come from the file's main language, and for a term with none there from English.
    # A text with no language tag counts as English.
    languages = dict.fromkeys([*ontology.languages()[:1], ENGLISH])
    for language, predicate in product(languages, _DEFINITIONS):
        found = [
            (_name(subject), _text(value))
            for subject, value in graph.triples[predicate]
            if graph.is_literal(value) and _language(value) == language
        ]
        ontology.definitions += [pair for pair in found if pair[0] not in described]
        described.update(term for term, _ in found)


def _warn_of_unplaced(ontology: Ontology, composed: set[str]) -> None:
    """Warn of the terms in `composed`, which an intersection defines, that have no parent."""
    links = ontology.edges + ontology.intersections
    placed = {child for child, kind, parent in links if kind == IS_A and parent not in TOP_CLASSES}
    what = f"{ontology.file}: classes that only a reasoner would give a parent, kept as roots"
    ontology.notes += map(warned, tally(what, (composed & ontology.terms) - placed))


def _add_collections(
    ontology: Ontology, types: _Pairs, members: _Pairs, relations: list[str]
) -> None:
    """Link the members of SKOS collections to them. A collection groups concepts without being
    broader, so it becomes a term only if `member` is among the chosen `relations`."""
    collections = {term for term, kind in types if kind in _COLLECTION_TYPES}
    collections.update(collection for collection, _ in members)
    ontology.edges += [(member, "member", collection) for collection, member in members]
    if "member" in map(relation_key, relations):
        ontology.terms |= collections
    else:
        what = "collections, left out unless member is among the relations"
        ontology.notes += tally(what, collections - ontology.terms)


def _concept_classes(subclasses: _Pairs) -> set[str]:
    """`skos:Concept`, and all the classes below it."""
    below = defaultdict(list)
    for child, parent in subclasses:
        below[parent].append(child)
    classes = set()
    pending = [_SKOS + "Concept"]
    while pending:
        if (name := pending.pop()) not in classes:
            classes.add(name)
            pending += below[name]
    return classes


def _leave_out_schema(
    ontology: Ontology, types: _Pairs, subclasses: _Pairs, broader: _Pairs
) -> None:
    """Leave out a thesaurus's *schema*: the classes, such as `Occupation`, that describe its
    entries and are no entries themselves."""
    concept_classes = _concept_classes(subclasses)
    # An *entry* is an instance of one of those classes, or an end of a `broader` link.
    typed_entries = {term for term, kind in types if kind in concept_classes}
    entries = typed_entries.union(*broader)
    if not entries:
        return
    classes = {term for term, kind in types if kind in _CONCEPT_TYPES}.union(*subclasses) - entries
    # In a file that is mostly a thesaurus, every class is part of the schema.
    is_thesaurus = len(entries) > len(classes - concept_classes)
    schema = classes if is_thesaurus else concept_classes - entries
    # A subclass or superclass of an entry stays, unless it is `skos:Concept` or below that.
    linked_to_entries = {end for link in subclasses if not entries.isdisjoint(link) for end in link}
    schema -= linked_to_entries - concept_classes
    ontology.notes += tally("classes of the thesaurus's schema, skipped", schema & ontology.terms)
    ontology.terms = (ontology.terms | typed_entries) - schema
    for edges in (ontology.edges, ontology.intersections):
        edges[:] = [edge for edge in edges if edge[0] not in schema and edge[2] not in schema]


def _name(node: Any) -> str:
    """The id that one of rdflib's nodes has as a term, such as `GO:0005634` for an OBO IRI.

    `BASE` is what the parser puts before a relative IRI. Other IRIs and texts stay as they are.
    """
    return short_id(_text(node).removeprefix(BASE))


def _text(node: Any) -> str:
    """The node as text, with `?` for half of a surrogate pair, which no file can store."""
    return str(node).strip().encode(errors="replace").decode()


def _language(literal: Any) -> str:
    return language_code(literal.language or ENGLISH)


def _short_names(ids: list[str], prefixes: dict[str, str]) -> dict[str, int]:
    """`ex:milk` and `milk` for `http://example.org/milk`, where no other concept has them.

    Each maps to a position in `ids`. `prefixes` has `ex` under `http://example.org/`.
    """
    names = []
    for position, iri in enumerate(ids):
        if (local := local_name(iri)) not in ("", iri):
            names.append((local, position))
            if prefix := prefixes.get(iri.removesuffix(local)):
                names.append((f"{prefix}:{local}", position))
    uses = Counter([name for name, _ in names] + ids)
    return {name: position for name, position in names if uses[name] == 1}
