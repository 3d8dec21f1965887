"""The one set of rules that makes a taxonomy of what an OBO, OBO Graphs or RDF file states.

A *term* here is a concept, known by its id, and it is *live* unless it is obsolete.

Equivalent terms are merged. An obsolete or alternative id leads to the *current* term that took its
place; if there is no single one, it is *retired*. The chosen relations make the hierarchy, and the
others are kept beside it. An IRI is the long id that RDF gives a term, which looks like a URL.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import TypeVar
from urllib.parse import unquote

from semkin.errors import FileError, InputError, quoted
from semkin.formats.notes import tally
from semkin.formats.ontologies import axioms
from semkin.formats.ontologies.statements import Statements
from semkin.taxonomy.lexicon.language_codes import ENGLISH
from semkin.taxonomy.source import IS_A, Links, Senses, Source

LABEL, EXACT_SYNONYM, OTHER_SYNONYM = 1, 2, 3
"""Sense ranks: a word means first the concept that it labels."""

OBO = "http://purl.obolibrary.org/obo/"
OBO_IN_OWL = "http://www.geneontology.org/formats/oboInOwl#"
REPLACED_BY = OBO + "IAO_0100001"
TOP_CLASSES = frozenset(
    {
        "owl:Thing",
        "http://www.w3.org/2002/07/owl#Thing",
        "http://www.w3.org/2000/01/rdf-schema#Resource",
    }
)

_Key = TypeVar("_Key")
_CAMEL_CASE_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])")
# A name such as `C0012`, `42` or `Q5`, which is no word.
_CODE = re.compile(r"\d{3}|^[\W\d_]*$|^\w?[_-]?\d+$")
# Only the first so many languages get words from IRIs, since each may add one for every concept.
_LANGUAGES_WITH_IRI_NAMES = 40
_OBO_IRI = re.compile(re.escape(OBO) + r"(?:([A-Za-z][\w.]*)_([^_/#]+)|[^#]+#(.+))")
_SPELLINGS = {"isa": IS_A, "subclassof": IS_A, "rdfs:subclassof": IS_A, "partof": "part_of"}
# Files in IRI form often use these without declaring their names.
_RELATION_NAMES = {
    "BFO:0000050": "part_of",
    "BFO:0000051": "has_part",
    "BFO:0000066": "occurs_in",
    "RO:0002202": "develops_from",
    "RO:0002211": "regulates",
    "RO:0002212": "negatively_regulates",
    "RO:0002213": "positively_regulates",
}


def short_id(iri: str) -> str:
    """The OBO id of an OBO Foundry IRI, such as `GO:0005634`. Other text is left as it is."""
    match = _OBO_IRI.fullmatch(iri)
    if match is None:
        return iri
    return match[3] or f"{match[1]}:{match[2]}"


def local_name(iri: str) -> str:
    """`milk` for `http://example.org/food#milk`."""
    return iri[max(iri.rfind("/"), iri.rfind("#")) + 1 :]


def relation_key(name: str) -> str:
    """One spelling for `part of`, `Part-Of`, `BFO:0000050` and its IRI."""
    name = short_id(name.strip())
    key = re.sub(r"[\s-]+", "_", name.lower())
    return _RELATION_NAMES.get(name) or _SPELLINGS.get(key.replace("_", ""), key)


def choose_relations(
    file: str, wanted: Iterable[str], present: Collection[str], known: Collection[str] = ()
) -> list[str]:
    """The `wanted` relations, sorted. Each must be is-a, be `present` in the file's links, or at
    least be `known`, which is to say that the file declares it."""
    chosen = sorted(set(wanted))
    if missing := [name for name in chosen if name not in {IS_A, *present, *known}]:
        raise InputError(
            f"{file} has no relation {quoted(missing)}; it has {quoted(sorted({IS_A, *present}))}"
        )
    return chosen


class Ontology(Statements):
    """A reader fills in the statements, and `source` makes a taxonomy of them."""

    def undefined_parents(self) -> set[str]:
        """The ids that is-a links lead to, but that the file does not define."""
        parents = {parent for _, relation, parent in self.edges if relation == IS_A}
        return parents - self.terms - {other for _, other in self.alternatives} - TOP_CLASSES

    def source(self, relations: Iterable[str]) -> Source:
        """The concepts, words and links to build a taxonomy from. `relations` are its hierarchy."""
        merged = axioms.merge_equivalents(self)
        self.edges += axioms.implied_links(self)
        current, retired = self._other_ids()
        edges = self._edges_by_relation(current, retired)
        # The user may give a relation by its id, or by its name in any spelling. `names` leads
        # from the id of each declared relation to its one name.
        names = {relation_key(key): self._relation(key) for key in self.relation_names}
        wanted = (names.get(key, key) for key in map(relation_key, relations))
        chosen = choose_relations(self.file, wanted, edges, names.values())

        live = self.terms - self.obsolete - TOP_CLASSES
        undefined = {end for name in chosen for edge in edges[name] for end in edge} - live
        ids = sorted(live | undefined)
        if not ids:
            raise FileError.at(self.file, "holds no concepts")
        position = dict(zip(ids, range(len(ids)), strict=True))
        links = {name: _positions(pairs, position) for name, pairs in sorted(edges.items())}
        # The chosen relations are popped from `links` below, which leaves only the others.
        senses = self._senses(position)
        labels = self._labels(list(senses))
        senses = _with_iri_names(senses, ids)
        return Source(
            title=self.title or self.file,
            ids=ids,
            parents={name: links.pop(name) for name in chosen},
            labels=first_texts(labels, ids),
            definitions=first_texts(self.definitions, ids),
            groups=self._groups(ids, undefined, [pair for name in chosen for pair in edges[name]]),
            aliases={old: position[new] for old, new in current.items() if new in position},
            cross_references=[
                (reference, position[term])
                for term, reference in self.cross_references
                if term in position and reference not in retired
            ],
            retired=retired,
            senses=senses,
            links={name: pair for name, pair in links.items() if len(pair[0])},
            cycles="break",
            notes=[
                *self.notes,
                *tally("classes merged into an equivalent one", merged),
                *tally(
                    "terms with conditional or negated links, which are unused", self.conditional
                ),
                *tally("obsolete terms that resolve to a current one", self.obsolete & {*current}),
                *tally("obsolete terms with no single replacement, left out", retired),
                *tally("terms that are linked to but not defined, kept as concepts", undefined),
                *tally("terms with no label", live - {term for term, _ in labels}),
                *tally("relations left out of the hierarchy", links),
            ],
        )

    def _relation(self, name: str) -> str:
        """The one name of a relation that the file gives by its id or in any spelling."""
        return _RELATION_NAMES.get(name) or relation_key(self.relation_names.get(name, name))

    def _other_ids(self) -> tuple[dict[str, str], dict[str, str]]:
        """The current term of each old id that has one, and for each retired id the reason."""
        live = self.terms - self.obsolete
        successors: dict[str, set[str]] = defaultdict(set)
        for term, other in self.alternatives:
            if other not in live and other != term:
                successors[other].add(term)
        for term in self.obsolete:
            replacements = self.replacements.get(term, set())
            # An obsolete term may also be another's alternative id. If it names just one
            # replacement of its own, that wins.
            if len(replacements) == 1 or term not in successors:
                successors[term] = replacements
        current = _chain_ends(successors, live)
        retired = {}
        for old in sorted(successors.keys() - current.keys()):
            hints = sorted(successors[old] | self.suggestions.get(old, set()))
            retired[old] = "it is obsolete" + (f"; consider {', '.join(hints)}" if hints else "")
        return current, retired

    def _edges_by_relation(
        self, current: dict[str, str], retired: Collection[str]
    ) -> dict[str, list[tuple[str, str]]]:
        """Each relation's (child, parent) links, without those of obsolete terms or owl:Thing.

        A link to an old id that has a current term is kept, and leads to that term.
        """
        written = {relation for _, relation, _ in self.edges}
        names = {relation: self._relation(relation) for relation in written}
        edges: dict[str, list[tuple[str, str]]] = defaultdict(list)
        dropped = set()
        for child, relation, parent in self.edges:
            if child in self.obsolete or parent in TOP_CLASSES or child in TOP_CLASSES:
                continue
            if parent in retired:
                dropped.add(f"{child} > {parent}")
            else:
                edges[names[relation]].append((child, current.get(parent, parent)))
        self.notes += tally("links to obsolete terms, dropped", dropped)
        return edges

    def _senses(self, position: dict[str, int]) -> dict[str, Senses]:
        """The words of each language. A word that a term has twice keeps its best rank."""
        senses = {}
        for language in self.languages():
            ranks: dict[tuple[str, int], int] = {}
            for term, word, rank in self.words[language]:
                if word and term in position:
                    sense = word, position[term]
                    if ranks.setdefault(sense, rank) > rank:
                        ranks[sense] = rank
            if ranks:
                words, concepts = zip(*ranks, strict=True)
                senses[language] = Senses(list(words), list(concepts), list(ranks.values()))
        return senses

    def languages(self) -> list[str]:
        """English first, and then the languages with the most words."""
        used = (language for language, words in self.words.items() if words)
        return sorted(used, key=lambda code: (code != ENGLISH, -len(self.words[code]), code))

    def _labels(self, languages: list[str]) -> list[tuple[str, str]]:
        """Each term's labels in the first language in which it has any."""
        labels: list[tuple[str, str]] = []
        labelled: set[str] = set()
        for language in languages:
            words = self.words[language]
            new = [
                (term, word) for term, word, rank in words if rank == LABEL and term not in labelled
            ]
            labels += new
            labelled.update(term for term, _ in new)
        return labels

    def _groups(
        self, ids: list[str], undefined: set[str], edges: list[tuple[str, str]]
    ) -> list[str] | None:
        """The namespace of each term. An undefined parent takes that of a child."""
        # In reverse order, so that of several namespaces the first in the alphabet stays.
        declared = dict(sorted(self.namespaces, reverse=True))
        inherited = [
            (parent, declared[child])
            for child, parent in edges
            if parent in undefined and child in declared
        ]
        declared.update(sorted(inherited, reverse=True))
        groups = [declared.get(term, self.default_namespace) for term in ids]
        # One namespace separates nothing, whether it is stated for all terms or for a few.
        return groups if len(set(groups) - {""}) > 1 else None


def _chain_ends(successors: dict[str, set[str]], live: set[str]) -> dict[str, str]:
    """For each old id, the live term to which a chain of single replacements leads, if one does."""
    end: dict[str, str | None] = {}
    for old in successors:
        step = old
        trail = []
        while step not in end and len(successors.get(step, ())) == 1:
            end[step] = None  # Marks the trail, so that a circle of replacements ends.
            trail.append(step)
            (step,) = successors[step]
        # The trail stopped at a live term, at an id that was settled before, or at a dead end.
        end.update(dict.fromkeys(trail, step if step in live else end.get(step)))
    return {old: new for old, new in end.items() if new is not None}


def _with_iri_names(senses: dict[str, Senses], ids: list[str]) -> dict[str, Senses]:
    """The senses by language, where a concept with no word in a language gets the name in its IRI,
    such as `goat Milk` for `food#goatMilk`. A name that is a code is not used."""
    names = {
        concept: _CAMEL_CASE_BREAK.sub(" ", unquote(name).replace("_", " "))
        for concept, iri in enumerate(ids)
        if (name := local_name(iri)) != iri and not _CODE.search(name)
    }
    if names and not senses:  # The file has no labels at all, so its ids serve as words too.
        senses = {ENGLISH: Senses(list(ids), list(range(len(ids))), [OTHER_SYNONYM] * len(ids))}
        unnamed = [(ENGLISH, list(names))]
    else:
        chosen = list(senses)[:_LANGUAGES_WITH_IRI_NAMES] if names else []
        unnamed = [(code, sorted(names.keys() - senses[code].concepts)) for code in chosen]
    for language, concepts in unnamed:
        known = senses[language]
        # A name in an IRI is mostly English, and must not add a sense to another language's word.
        # So it is left out where that language has a word of the same spelling.
        taken = set() if language == ENGLISH else set(map(str.casefold, known.words))
        concepts = [concept for concept in concepts if names[concept].casefold() not in taken]
        known.words += map(names.__getitem__, concepts)
        known.concepts += concepts
        known.ranks = list(known.ranks or ()) + [LABEL] * len(concepts)
    return senses


def _positions(edges: list[tuple[str, str]], position: dict[str, int]) -> Links:
    """The links as two lists of positions, without any that has an end outside the taxonomy."""
    inside = [edge for edge in edges if edge[0] in position and edge[1] in position]
    return [position[child] for child, _ in inside], [position[parent] for _, parent in inside]


def first_texts(texts: Iterable[tuple[_Key, str]], ids: Iterable[_Key]) -> list[str] | None:
    """One text for each id. Of several, the first in the alphabet, so that order never matters."""
    first: dict[_Key, str] = {}
    for term, text in texts:
        if first.setdefault(term, text) > text:
            first[term] = text
    return [first.get(term, "") for term in ids] if first else None
