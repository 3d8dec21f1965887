"""Building a taxonomy: from the `Source` that a file was read into, to a `KnowledgeBase` of arrays.

`build` numbers the concepts, checks the hierarchy for cycles, adds virtual roots and packs the
texts. Each `with_` function returns a built taxonomy with something added.

A concept's *group* is its part of speech or its namespace. Its *name*, if the source has names, is
a unique text such as `dog.n.01` to show in place of its id. A *node* is a concept or a virtual
root. A `section` is some arrays whose names share a prefix.
"""

import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from itertools import chain
from typing import Any

import numpy as np

from semkin.engine.arrays import Array, adjacency, owners
from semkin.engine.storage.array_file import Section, section
from semkin.engine.storage.strings import pack_strings
from semkin.errors import CycleError, InputError, LimitError, check_choice, quoted
from semkin.taxonomy import hierarchy
from semkin.taxonomy.concept_names import (
    distinct_texts,
    find_concepts,
    is_gap,
    item_text,
    unknown_concept,
)
from semkin.taxonomy.cross_references import cross_reference_arrays
from semkin.taxonomy.cycles import find_cycle, links_to_drop
from semkin.taxonomy.graph import Graph
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.taxonomy.lexicon.index import lexicon_arrays
from semkin.taxonomy.lexicon.language_codes import is_english
from semkin.taxonomy.source import IS_A, WORDNET_GROUPS, Links, Positions, Senses, Source

ROOT_RULES = ("join", "separate")


def source_of_edges(edges: Iterable[Sequence[Any]], title: str = "the taxonomy") -> Source:
    """Read (child, parent) pairs. A parent of None declares a root."""
    number_of: dict[str, int] = {}
    children = []
    parents = []
    for position, edge in enumerate(edges, 1):
        try:  # A string, mapping or set of two would unpack too, so `[]` makes those fail.
            child, parent = [] if isinstance(edge, str | Mapping | Set) else edge
        except (TypeError, ValueError):
            raise InputError(f"edge {position} is {edge!r}, not a (child, parent) pair") from None
        child_id = item_text(child)
        parent_id = item_text(parent)
        is_root = not parent_id and is_gap(parent)
        if not child_id or not (parent_id or is_root):
            raise InputError(f"edge {position} is {edge!r}; ids must be strings or whole numbers")
        child_number = number_of.setdefault(child_id, len(number_of))
        if not is_root:
            children.append(child_number)
            parents.append(number_of.setdefault(parent_id, len(number_of)))
    return Source(title, list(number_of), {IS_A: (children, parents)})


def build(source: Source, roots: str | None = None) -> KnowledgeBase:
    """Number the concepts, check the graph, and pack everything into named arrays."""
    if roots is not None:
        check_choice("roots", roots, ROOT_RULES)
    _check_ids(source)
    numbering = _Numbering(source.ids)
    ids = numbering.reordered(source.ids)
    names = numbering.reordered(source.names)
    notes = list(source.notes)

    relations = {name: numbering.links(links) for name, links in sorted(source.parents.items())}
    no_links = np.zeros(0, np.int32)
    children = np.concatenate([no_links, *(lower for lower, _ in relations.values())])
    parents = np.concatenate([no_links, *(upper for _, upper in relations.values())])
    children, parents = _without_cycles(children, parents, names or ids, source, notes)
    group_names, groups = _numbered_groups(source, numbering)
    graph_arrays, first_join = _graph_arrays(children, parents, groups, source.is_wordnet, roots)

    arrays = section("graph", graph_arrays)
    arrays |= _key_arrays(source, numbering, ids, names)
    arrays |= _text_arrays(source, numbering)
    links = {name: numbering.links(pairs) for name, pairs in source.links.items()}
    # The graph does not say which relation a link has. So unless all are is-a, they are stored by
    # relation too, as those outside the hierarchy are.
    if list(relations) != [IS_A]:
        links |= relations
    for name, pairs in links.items():
        arrays |= _link_arrays(f"links/{name}", *pairs)
    # A wordnet has some links once more under finer kinds, such as parts and members for meronyms.
    for name, finer_links in source.link_kinds.items():
        arrays |= _link_arrays(f"link_kinds/{name}", *numbering.links(finer_links))

    description = {
        "title": source.title,
        "fingerprint": _fingerprint(ids, graph_arrays),
        "concept_count": len(ids),
        "first_join": first_join,
        "groups": group_names,
        "is_wordnet": source.is_wordnet,
        "has_names": bool(names),
        "has_link_kinds": source.is_wordnet,
        "roots": roots,
        "hierarchy_relations": list(relations),
        "relations": sorted(links),
        "languages": list(source.senses) or ["en"],
        "notes": notes,
    }
    graph = Graph(description, Section(arrays, "graph"))
    for language, senses in source.senses.items():
        concepts = numbering.concepts(senses.concepts)
        arrays |= _lexicon_section(language, senses, concepts, graph, source.is_wordnet)
    knowledge = KnowledgeBase(description, arrays)
    _ = knowledge.ancestry  # A graph past the limits is refused now, and not at its first score.
    return knowledge


def _check_ids(source: Source) -> None:
    count = len(source.ids)
    if not count:
        raise InputError(f"{source.title} has no concepts")
    if count > hierarchy.MAX_CONCEPTS:
        raise LimitError(f"{source.title} has more than {hierarchy.MAX_CONCEPTS:,} concepts")
    if len(set(source.ids)) < count:
        repeated = [key for key, uses in Counter(source.ids).items() if uses > 1]
        raise InputError(f"{source.title} has repeated ids: {quoted(repeated)}")


class _Numbering:
    """Numbers the concepts in order of id, so that nothing depends on the order of a file."""

    def __init__(self, ids: list[str]) -> None:
        self._order = sorted(range(len(ids)), key=ids.__getitem__)
        self._number_of = np.empty(len(ids), np.int32)
        self._number_of[self._order] = np.arange(len(ids))

    def concepts(self, positions: Positions) -> Array:
        """The numbers of the concepts at these positions in the source."""
        return self._number_of[np.asarray(positions, np.int64)]

    def reordered(self, texts: list[str] | None) -> list[str]:
        """One of the source's lists of texts, in the order of the concepts' numbers."""
        return [texts[position] for position in self._order] if texts else []

    def links(self, links: Links) -> tuple[Array, Array]:
        """The source's links between concept numbers, sorted and without repeats."""
        sources, targets = map(self.concepts, links)
        starts, targets = adjacency(sources, targets, len(self._order))
        return owners(np.diff(starts)), targets


def _numbered_groups(source: Source, numbering: _Numbering) -> tuple[list[str], Array]:
    """The parts of speech or namespaces, and the position of each concept's among them."""
    names = list(WORDNET_GROUPS) if source.is_wordnet else sorted(set(source.groups or [""]))
    if not source.groups:
        return names, np.zeros(len(source.ids), np.int32)
    number_of = {name: number for number, name in enumerate(names)}
    groups = [number_of[name] for name in numbering.reordered(source.groups)]
    return names, np.array(groups, np.int32)


def _key_arrays(
    source: Source, numbering: _Numbering, ids: list[str], names: list[str]
) -> dict[str, Array]:
    """The arrays for looking up an id, a name, an alias, a retired id or a cross-reference."""
    aliases = sorted(source.aliases)
    aliased = numbering.concepts([source.aliases[alias] for alias in aliases])
    # The keys are the ids, the names and the aliases, in that order. This is the concept of each.
    key_concepts = [np.arange(len(ids)), np.arange(len(names)), aliased]
    retired = sorted(source.retired)
    references = [reference for reference, _ in source.cross_references]
    referring = numbering.concepts([concept for _, concept in source.cross_references])
    return {
        **section("keys", pack_strings(chain(ids, names, aliases), searchable=True)),
        "key_concepts": np.concatenate(key_concepts, dtype=np.int32),
        **section("retired", pack_strings(retired, searchable=True)),
        **section("retired_reasons", pack_strings(map(source.retired.__getitem__, retired))),
        **cross_reference_arrays(references, referring),
    }


def _text_arrays(source: Source, numbering: _Numbering) -> dict[str, Array]:
    """The arrays of the texts that each concept has. A kind that no concept has is left out."""
    arrays: dict[str, Array] = {}
    for kind in ("labels", "definitions", "examples", "own_ids"):
        texts = getattr(source, kind)
        if any(texts or ()):
            arrays |= section(kind, pack_strings(numbering.reordered(texts)))
    # A lexname is a wordnet's lexicographer file, such as `noun.animal`. Each is stored only once.
    if any(source.lexnames or ()):
        lexnames, files = np.unique(numbering.reordered(source.lexnames), return_inverse=True)
        arrays |= section("lexnames", pack_strings(lexnames.tolist()))
        arrays["lexnames/of_concept"] = files.astype(np.min_scalar_type(len(lexnames)))
    return arrays


def _link_arrays(name: str, sources: Array, targets: Array) -> dict[str, Array]:
    return section(name, {"from": sources, "to": targets})


def _fingerprint(ids: list[str], graph_arrays: Mapping[str, Array]) -> str:
    """A hash of the ids and the hierarchy."""
    digest = hashlib.sha256("\0".join(ids).encode("utf-8", "surrogatepass"))
    for part in ("parent_starts", "parents"):
        digest.update(graph_arrays[part].astype("<i8").tobytes())
    return digest.hexdigest()[:16]


def _without_cycles(
    children: Array, parents: Array, names: list[str], source: Source, notes: list[str]
) -> tuple[Array, Array]:
    """Refuse a cycle or, if the source allows it, drop the links that close one and note them."""
    on_or_below_cycle = hierarchy.longest_paths(children, parents, len(names)) < 0
    if not on_or_below_cycle.any():
        return children, parents
    if source.cycles == "error":
        cycle = [names[node] for node in find_cycle(children, parents, on_or_below_cycle)]
        shown = cycle if len(cycle) <= 30 else [*cycle[:20], "...", *cycle[-5:]]
        raise CycleError(f"{source.title} has a cycle: {' -> '.join(shown)}")
    dropped = links_to_drop(children, parents, len(names))
    notes.extend(
        f"broke a cycle by dropping the link from {names[child]} up to {names[parent]}"
        for child, parent in zip(children[dropped].tolist(), parents[dropped].tolist(), strict=True)
    )
    return children[~dropped], parents[~dropped]


def _graph_arrays(
    children: Array, parents: Array, groups: Array, is_wordnet: bool, roots: str | None
) -> tuple[dict[str, Array], int]:
    """The arrays of a `Graph`, with virtual nodes added and depths measured, and its `first_join`.

    A *join* is a virtual parent of several roots. By default the roots of each group get one, with
    `roots="join"` all roots get the same one, and with `"separate"` there is none. Joins are the
    last nodes, numbered from `first_join` on, and add nothing to depths.
    """
    is_root = np.bincount(children, minlength=len(groups)) == 0

    def add_parents(below: Array, new_parents: Array, new_groups: Array) -> None:
        """Add a node for each of `new_groups`, and put `below[i]` under the `new_parents[i]`th."""
        nonlocal children, parents, groups
        children = np.concatenate([children, below])
        parents = np.concatenate([parents, len(groups) + new_parents])
        groups = np.concatenate([groups, new_groups], dtype=np.int32)

    if is_wordnet:
        # All verbs go under one new root. Adjectives and adverbs have no hierarchy, so no roots.
        noun = WORDNET_GROUPS.index("n")
        verb = WORDNET_GROUPS.index("v")
        verb_roots = np.flatnonzero(is_root & (groups == verb))
        # The roots are now the nouns' roots, and the new node if it has any verbs.
        is_root = np.append(is_root & (groups == noun), len(verb_roots) > 0)
        add_parents(verb_roots, np.zeros_like(verb_roots), np.array([verb]))
    first_join = len(groups)
    depth = hierarchy.longest_paths(children, parents, first_join)
    min_depth = hierarchy.shortest_paths(*adjacency(children, parents, first_join), depth)

    if roots != "separate":
        # Roots that are to be comparable get one virtual parent, unless a root is alone.
        tops = np.flatnonzero(is_root)
        # The roots that have the same number in `families` share a join.
        families = np.zeros_like(tops) if roots == "join" else groups[tops]
        joined = np.bincount(families)[families] > 1
        join_groups, joins = np.unique(families[joined], return_inverse=True)
        add_parents(tops[joined], joins, join_groups)
    parent_starts, parents = adjacency(children, parents, len(groups))
    padding = (0, len(groups) - first_join)  # Each join gets depth 0.
    return {
        "parent_starts": parent_starts,
        "parents": parents,
        "depth": np.pad(depth, padding),
        "min_depth": np.pad(min_depth, padding),
        "group": groups,
    }, first_join


def _lexicon_section(
    language: str, senses: Senses, concepts: Array, graph: Graph, has_pos: bool
) -> dict[str, Array]:
    """The arrays of one language's words. `concepts` has the number of each sense's concept."""
    arrays = lexicon_arrays(senses, concepts, graph, is_english(language), has_pos)
    return section(f"lexicon/{language}", arrays)


def with_words(
    knowledge: KnowledgeBase, language: str, senses: Senses, notes: Sequence[str] = ()
) -> KnowledgeBase:
    """Add a language. `senses.concepts` holds numbers from `find_concepts`."""
    if language in knowledge.languages:
        raise InputError(f"{knowledge.title} already has words in language {language!r}")
    concepts = np.array(senses.concepts, np.int64)
    return knowledge.extended(
        _lexicon_section(language, senses, concepts, knowledge.graph, knowledge.is_wordnet),
        languages=[*knowledge.languages, language],
        notes=[*knowledge.description["notes"], *notes],
    )


def with_hierarchy_relation(knowledge: KnowledgeBase, relation: str) -> KnowledgeBase:
    """The taxonomy with a stored relation, such as `part_of`, counted as is-a within each
    namespace.

    The result is for scoring only: of the arrays derived from the old graph, only the ancestors are
    made again.
    """
    graph = knowledge.graph
    starts, ends = knowledge.links(relation)
    inside = (graph.group[starts] == graph.group[ends]) & (starts != ends)
    is_a_children, is_a_parents = graph.links()
    children = np.append(is_a_children, starts[inside])
    parents = np.append(is_a_parents, ends[inside])
    # A depth below 0 shows that the new links closed a cycle, which is then broken.
    if (hierarchy.longest_paths(children, parents, graph.concept_count) < 0).any():
        kept = ~links_to_drop(children, parents, graph.concept_count)
        children = children[kept]
        parents = parents[kept]
    groups = graph.group[: graph.concept_count]
    roots = knowledge.description["roots"]
    arrays, first_join = _graph_arrays(children, parents, groups, False, roots)
    ancestry = hierarchy.ancestor_lists(arrays["parent_starts"], arrays["parents"])
    # The empty array `.` marks a derived section as computed.
    return knowledge.extended(
        section("graph", arrays)
        | section("derived/ancestry", {**ancestry, ".": np.zeros(0)})
        | _link_arrays(f"links/{IS_A}", is_a_children, is_a_parents),
        first_join=first_join,
        hierarchy_relations=[IS_A, relation],
        relations=sorted({IS_A, *knowledge.description["relations"]}),
    )


def with_annotations(
    knowledge: KnowledgeBase,
    annotations: Mapping[str, Iterable[Any]],
    notes: Sequence[str] = (),
    row_counts: Mapping[str, int] | None = None,
) -> KnowledgeBase:
    """Set the concepts of each annotated item, such as a disease. An unknown concept is an error.

    `row_counts` says how many rows of a file name each concept. Without it, each concept that an
    item lists counts as a row.
    """
    by_item = _checked_annotations(annotations)
    names = sorted(by_item)
    lists = [by_item[name] for name in names]
    members = list(chain.from_iterable(lists))
    texts, places = distinct_texts(members, np.arange(len(members)))
    concepts = find_concepts(knowledge, texts)[places]  # -1 for an unknown one.
    if (concepts < 0).any():
        raise unknown_concept(knowledge, members[int(concepts.argmin())])
    count = knowledge.graph.concept_count
    if row_counts is None:
        rows = np.bincount(concepts, minlength=count)
    else:
        counted = find_concepts(knowledge, list(row_counts))
        rows = np.bincount(counted, list(row_counts.values()), count)
    items = owners(np.array(list(map(len, lists)), np.int64))
    starts, concepts = adjacency(items, concepts, len(names))
    arrays = {
        **section("names", pack_strings(names, searchable=True)),
        "starts": starts,
        "concepts": concepts,
        # The concepts that some row names, and then how many rows name each.
        "counted": np.flatnonzero(rows).astype(np.int32),
        "row_counts": rows[rows > 0].astype(np.int32),
    }
    return knowledge.extended(
        section("annotations", arrays), notes=[*knowledge.description["notes"], *notes]
    )


def _checked_annotations(annotations: Mapping[str, Iterable[Any]]) -> dict[str, list[Any]]:
    """A user's mapping, with each item's id as a text and its concepts as a list."""
    if not hasattr(annotations, "items") or hasattr(annotations, "columns"):
        raise InputError("annotations are a mapping from each item to a list of its concepts")
    by_item: dict[str, list[Any]] = {}
    for name, listed in annotations.items():
        if isinstance(listed, str) or not isinstance(listed, Iterable):
            kind = "one string" if isinstance(listed, str) else f"{listed!r:.60}"
            raise InputError(f"the annotated item {name!r} needs a list of concepts, not {kind}")
        by_item.setdefault(item_text(name) or str(name), []).extend(listed)
    return by_item
