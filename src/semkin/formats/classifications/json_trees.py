"""Reading a tree in JSON or YAML: nested records, nested names, or records that list others' ids.

`json_nodes.py` finds the *nodes*, the places where the document names a concept. Nodes that have
ids become a table, for the readers of tables. Nested names become a taxonomy at once.

A *record* is an object of fields, such as `{"id": "7", "name": "dog"}`. A field's *role* is what it
holds, such as the label, whatever its key is called. A node's `name` is the key that it stands
under, or the text that it is. Its `parent` is the position of the earlier node that holds it, or
-1. Its `values` are its record's fields by role, and `text(role)` gives one of them as a string,
which may be empty. The `NAMING` roles are the id and the label.
"""

from collections import defaultdict
from typing import Any

from semkin.errors import FileError, quoted
from semkin.formats.classifications import headings
from semkin.formats.classifications.classification import Classification
from semkin.formats.classifications.json_nodes import (
    NAMING,
    ROLES,
    Node,
    as_cell,
    find_nodes,
    roles_of,
)
from semkin.formats.notes import tally, warned
from semkin.formats.tables.header import name_key
from semkin.formats.tables.json_rows import check_shared_fields
from semkin.formats.tables.table import Table, table_of
from semkin.taxonomy.source import Source

_TEXTS = ("label", "synonyms", "description")
"""The roles that become columns of a table of links, beside the child and the parent."""


def read_json_tree(file: str, document: Any) -> Source | Table:
    """The taxonomy of a parsed document, or a table that the caller reads like any other."""
    notes: list[str] = []
    nodes = find_nodes(file, document, notes)
    if not nodes:
        raise FileError.at(file, "holds neither OBO Graphs nor a tree of names or ids")
    tree = _read_nodes(file, nodes)
    tree.notes.extend(notes)
    return tree


def _read_nodes(file: str, nodes: list[Node]) -> Source | Table:
    """Tell the document's shape, and read it: flat records, linked ids, or a tree of names."""
    if all(node.parent < 0 and node.record for node in nodes):
        return _flat_table(file, nodes)
    nameless = (node for node in nodes if not (node.name or any(map(node.text, NAMING))))
    if node := next(nameless, None):
        raise FileError.at(file, f"an object with the keys {quoted(node.record)} has no name or id")
    records = [node for node in nodes if node.record]
    most_have_ids = 2 * sum(bool(node.text("id")) for node in records) > len(records)
    if most_have_ids:
        return _linked_table(file, nodes, [node.text("id") or node.name for node in nodes])
    names = [node.name or node.text("label") for node in nodes]
    # `tops` are the outermost names, and `listed` the plain names that stand below others.
    tops = {name for node, name in zip(nodes, names, strict=True) if node.parent < 0}
    listed = {node.name for node in nodes if node.parent >= 0 and not node.record}
    is_shallow = all(node.parent < 0 or nodes[node.parent].parent < 0 for node in nodes)
    # In `{"a": ["b"], "b": ["c"]}`, the listed names come again as keys, and so are links. That is
    # taken to be the shape if at least half of the smaller set is in the other too.
    names_recur = 2 * len(tops & listed) >= min(len(tops), len(listed)) > 0
    if is_shallow and names_recur:
        _refuse_if_upside_down(file, records, len(tops - listed), len(listed - tops))
        return _linked_table(file, nodes, names)
    return _tree_of_names(file, nodes, names)


def _refuse_if_upside_down(file: str, records: list[Node], roots: int, leaves: int) -> None:
    """Refuse a document such as `{"dog": ["animal"], "cat": ["animal"]}`.

    Plain lists are read as children. If that gives more roots than leaves, they may be parents.
    """
    if not records and roots > leaves:
        problem = 'its lists may hold parents or children; put each under "parents" or "children"'
        raise FileError.at(file, problem)


def _flat_table(file: str, nodes: list[Node]) -> Table:
    """A row for each record, and a column for each key."""
    spellings = dict.fromkeys(key for node in nodes for key in node.record)
    # Some records may have `parent_id` where others have `parentId`. The spellings of a key that
    # has a role share one column, under the first of them.
    first_spelling = {name_key(key): key for key in reversed(spellings)}
    column_of = {
        key: first_spelling[name_key(key)] if name_key(key) in ROLES else key for key in spellings
    }
    keys = list(dict.fromkeys(column_of.values()))
    check_shared_fields(file, [node.record for node in nodes], len(keys))

    def cell(key: str, value: Any) -> str:
        is_path = isinstance(value, list) and "path" in key.lower()
        return " > ".join(map(as_cell, value)) if is_path else as_cell(value)

    records = (
        {column_of[key]: value for key, value in node.record.items() if value is not None}
        for node in nodes
    )
    rows = [[cell(key, record.get(key)) for key in keys] for record in records]
    # Records that stand under keys, and have no ids of their own, take those keys as ids.
    if any(node.name for node in nodes) and "id" not in roles_of(tuple(keys)):
        keys = ["id", *keys]
        rows = [[node.name, *row] for node, row in zip(nodes, rows, strict=True)]
    return table_of(file, list(map(as_cell, keys)), rows)


class _References:
    """Finds the record that a name in a list of children or parents refers to."""

    def __init__(self, nodes: list[Node], ids: list[str]) -> None:
        self._by_label: dict[str, set[str]] = defaultdict(set)
        self._by_field: dict[str, set[str]] = defaultdict(set)
        self.record_ids: set[str] = set()
        for node, concept in zip(nodes, ids, strict=True):
            if node.record and concept:
                self.record_ids.add(concept)
                self._by_label[node.text("label")].add(concept)
                # A list may name a record by a prefixed code in another of its fields.
                for value in node.record.values():
                    if isinstance(value, str) and value != concept and ":" in value:
                        self._by_field[value].add(concept)

    def concept_of(self, name: str) -> str:
        """The id of the one record that a name refers to, or else the name itself."""
        if not name or name in self.record_ids:
            return name
        meant = self._by_label.get(name) or self._by_field.get(name, set())
        return min(meant) if len(meant) == 1 else name


def _linked_table(file: str, nodes: list[Node], ids: list[str]) -> Table:
    """A row for each link, whether nesting, a list of children or one of parents states it.

    `ids` has what identifies each node: its id, or its name in a document without ids, or nothing.
    A root gets one row, with an empty parent.
    """
    references = _References(nodes, ids)
    concepts = [
        references.concept_of(name or node.text("label"))
        for node, name in zip(nodes, ids, strict=True)
    ]
    parents: dict[str, set[str]] = defaultdict(set)
    # An object with no id may only be a title over a flat list of all the records. So it counts as
    # the parent only of a concept that has no other.
    holders: dict[str, set[str]] = defaultdict(set)
    for node, concept in zip(nodes, concepts, strict=True):
        listed = filter(None, node.text("parents").split("|"))
        parents[concept].update(map(references.concept_of, listed))
        if node.parent >= 0:
            links = parents if ids[node.parent] else holders
            links[concept].add(concepts[node.parent])
    roles = [role for role in _TEXTS if any(role in node.values for node in nodes)]
    rows: list[list[str]] = []
    for node, concept in zip(nodes, concepts, strict=True):
        texts = list(map(node.text, roles))
        # Popping gives a concept's links once, at the first of its nodes.
        stated = parents.pop(concept, set())
        holding = holders.pop(concept, set())
        rows += ([concept, parent, *texts] for parent in sorted(stated or holding) or [""])
    table = table_of(file, ["child", "parent", *roles], rows)
    defined = {concept for node, concept in zip(nodes, concepts, strict=True) if node.record}
    missing = set(concepts) - defined
    # A few children with no record look like a mistake. Many are the document's way: no warning.
    if missing and 2 * len(missing) < len(defined):
        problem = f"lists children that it never defines: {quoted(sorted(missing), 5)}"
        table.notes.append(warned(f"{file}: {problem}"))
    return table


def _tree_of_names(file: str, nodes: list[Node], names: list[str]) -> Source | Table:
    """A taxonomy in which each concept's id is its path of names from the top.

    Codes such as `A00.1` that have fields beside them are ids already, and give a table of links.
    """
    if all(map(headings.is_code, names)) and any(node.values for node in nodes):
        return _linked_table(file, nodes, names)
    classification = Classification(file)
    paths: list[str] = []
    for node, name in zip(nodes, names, strict=True):
        parent = paths[node.parent] if node.parent >= 0 else ""
        paths.append(classification.add_under(parent, name or node.text("id")))
        classification.definitions[paths[-1]] = node.text("description")
        classification.alias(node.text("id"), paths[-1])
    # In `{"dog": "a pet"}`, the text is read as a label, and this shape has no use for one.
    titles = {node.text("label") for node in nodes if node.name and not node.record} - {""}
    what = f"{file}: texts beside names, left out; a child belongs in a list"
    classification.notes += map(warned, tally(what, titles))
    # A plain list of names may do without any link, but not one that has codes.
    return classification.source(may_be_flat=not any(map(headings.is_code, names)))
