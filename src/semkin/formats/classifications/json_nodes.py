"""Finding the concepts in a JSON or YAML document, and which of them holds which.

An object is either a *record*, whose keys are fields, as in `{"name": "dog", "children": [...]}`,
or a *map*, whose keys are the names of concepts, as in `{"dog": {"puppy": {}}}`. A field's *role*
is what it holds, such as the label, whatever its key is called. A *link key* holds a record's
children, its parents or its path. `find_nodes` takes off any wrapper around the tree, and walks it
level by level. `json_trees.py` makes a taxonomy of the nodes.

A record is *named* if it has an id, a label or a description. A *plain* value is a text or a
number. A *wrapper* is an outer object that is no concept, such as `{"version": 2, "data": ...}`.
`name_key` reduces a key to the spelling by which it is compared with the known ones.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any
from unicodedata import normalize

from semkin.errors import FileError, quoted
from semkin.formats.classifications import headings
from semkin.formats.notes import tally, warned
from semkin.formats.tables.header import name_key

_CHILDREN = (
    "children", "child", "child_ids", "children_ids", "childs", "narrower", "subclasses",
    "subcategories", "subcategory", "categories", "subs", "items", "nodes", "branches",
)  # fmt: skip
_LABELS = (*headings.LABEL_NAMES, "label_name", "display", "text", "term", "category", "value")
_KEYS_OF_ROLE = {
    "children": _CHILDREN,
    "parents": headings.PARENT_NAMES,
    "id": headings.ID_NAMES,
    "label": _LABELS,
    "path": ("path",),
    "synonyms": headings.SYNONYM_NAMES,
    "description": headings.DEFINITION_NAMES,
}
ROLES = {
    name_key(name): (role, rank)
    for role, names in _KEYS_OF_ROLE.items()
    for rank, name in enumerate(names)
}
"""The role of each known key, and its rank among that role's keys. The lowest rank wins."""
_MOST_FIELDS = 200
"""An object with so many keys is a map."""
_WRAPPERS = ("data", "tree", "taxonomy", "taxonomies", "hierarchy", "verticals", *_CHILDREN)
"""Keys under which a wrapper often holds the tree."""
# Keys that describe the file, and are no part of its tree.
_OF_A_RELEASE = re.compile(r"[vV]ersion$|^(?:\$schema|date|license|source|status|count|meta\w*)$")
NAMING = ("id", "label")
_LINKING = ("children", "parents", "path")
# Keys whose lists hold something other than children.
_CROSS_REFERENCE = re.compile(
    r"(?:has)?parts?|related.*|(?:cross|x)?ref(?:erence)?s?|seealso|links|attributes|properties"
    r"|examples|tags|keywords|aliases|translations|notes|ancestors|meta(?:data)?"
)


@dataclass(slots=True)
class Node:
    """One place where the document names a concept."""

    parent: int
    """The position of the node that holds this one, or -1."""
    name: str = ""
    """The key that it stands under, or the text that it is."""
    record: dict[str, Any] = field(default_factory=dict)
    values: dict[str, Any] = field(default_factory=dict)
    """The record's values by role."""

    def text(self, role: str) -> str:
        return as_cell(self.values.get(role))


@lru_cache(1024)
def roles_of(keys: tuple[str, ...]) -> dict[str, str]:
    """The key that fills each role, such as `{"label": "name"}` for the keys `name` and `size`."""
    ranked = sorted((ROLES[name_key(key)], key) for key in keys if name_key(key) in ROLES)
    # A later entry overwrites an earlier one, so the key of the lowest rank is put last.
    return {role: key for (role, _), key in reversed(ranked)}


def as_cell(value: Any) -> str:
    """A JSON value as one text, as a table's cell would hold it.

    A record gives its id or else its label, and `{"en": ..., "de": ...}` gives the English text.
    The members of a list are joined by `|`.
    """
    if isinstance(value, dict):
        roles = roles_of(tuple(value))
        value = value.get(roles.get("id") or roles.get("label") or _english(value))
    if isinstance(value, list):
        return "|".join(filter(None, (as_cell(v) for v in value if not isinstance(v, list))))
    if value is None or isinstance(value, dict):
        return ""
    text = str(value).strip()
    # JSON can spell half of a surrogate pair, which no file can store.
    return text if text.isascii() else normalize("NFC", text.encode(errors="replace").decode())


def _fields_of(value: dict[str, Any]) -> dict[str, str]:
    """As `roles_of`, but an object with very many keys is a map, and has no roles."""
    return roles_of(tuple(value)) if len(value) < _MOST_FIELDS else {}


def _english(texts: dict[str, Any]) -> str:
    """The key of the English text, such as `en-GB`, or nothing."""
    return next((key for key in texts if key.partition("-")[0] == "en"), "")


def _is_named_record(value: dict[str, Any]) -> bool:
    """Whether an object has a field with its id, label or description."""
    roles = _fields_of(value)
    named = [value[roles[role]] for role in (*NAMING, "description") if role in roles]
    return any(
        isinstance(name, str | int) or (isinstance(name, dict) and _english(name)) for name in named
    )


def _link_key(value: dict[str, Any]) -> str | None:
    """The object's key that holds its children, its parents or its path, if it has one.

    A key with a capital does not count, since a category may well be called Children.
    """
    roles = _fields_of(value)
    keys = [roles[role] for role in _LINKING if role in roles]
    # Only children come as an object. A parent or a path is a name, or a list of names.
    keys = [key for key in keys if key == roles.get("children") or not isinstance(value[key], dict)]
    return next((key for key in keys if key[0].islower()), None)


def _holds_nodes(value: Any) -> bool:
    """Whether a value is a list or an object that is not empty, and so may hold concepts."""
    return isinstance(value, list | dict) and bool(value)


def _lists_records(value: Any) -> bool:
    """Whether a value is a list of records, to judge by its first member."""
    if not (isinstance(value, list) and value and isinstance(value[0], dict)):
        return False
    return _is_named_record(value[0]) or _link_key(value[0]) is not None


def _lists_ids(value: Any) -> bool:
    """Whether a value is a list of records that have ids or name their parents."""
    return _lists_records(value) and bool(roles_of(tuple(value[0])).keys() & {"id", "parents"})


def find_nodes(file: str, document: Any, notes: list[str]) -> list[Node]:
    """Every concept of a document, each after the one that holds it.

    Warnings, such as of the keys that were left `unread`, are added to `notes`.
    """
    unread: set[str] = set()
    top = _unwrapped(document, unread)
    is_map = isinstance(top, dict) and not _is_named_record(top)
    # A flat map, such as `{"A01": "Cholera"}`, is a table of two columns.
    if is_map and all(isinstance(title, str | int | float) for title in top.values()):
        return [Node(-1, record={"key": key, "value": title}) for key, title in top.items()]
    keys_are_fields = _link_keys_are_fields(file, top, notes)

    def is_record(value: dict[str, Any], parent: int, name: str) -> bool:
        """Whether an object is a record, and not a map. `parent` and `name` are as in `Node`."""
        if _is_named_record(value):
            return True
        if value is top:
            return False
        is_in_top_list = parent < 0 and not name
        return bool(keys_are_fields and _link_key(value)) or (is_in_top_list and _is_row(value))

    children_keys = _ChildrenKeys(file, unread)
    nodes: list[Node] = []
    # Each value to visit, after the position of the node that holds it and the key it stands under.
    level: list[tuple[int, str, Any]] = [(-1, "", top)]
    while level:
        record_positions = []
        next_level: list[tuple[int, str, Any]] = []
        for parent, name, value in level:
            if isinstance(value, dict) and is_record(value, parent, name):
                values = {role: value[key] for role, key in roles_of(tuple(value)).items()}
                record_positions.append(len(nodes))
                nodes.append(Node(parent, name, value, values))
            elif isinstance(value, dict | list):
                # A map or a list under a key is the concept of that name, and holds its members.
                # With no key it is no concept, and its members go to its parent.
                if name:
                    nodes.append(Node(parent, name))
                holder = len(nodes) - 1 if name else parent
                next_level += ((holder, key, inner) for key, inner in _members(value))
            elif name:  # Beside a name, a text is that concept's title.
                nodes.append(Node(parent, name, values={"label": value}))
            elif text := as_cell(value):  # A text under no key is a concept's name.
                nodes.append(Node(parent, text))
        # Which key holds a record's children is decided for the whole level at once.
        keys = children_keys.of([nodes[position] for position in record_positions])
        for position, key in zip(record_positions, keys, strict=True):
            if key:
                next_level.append((position, "", nodes[position].record[key]))
        level = next_level
    what = f"{file}: keys that hold lists or objects, and were not read as children"
    notes += map(warned, tally(what, unread))
    return nodes


def _members(value: dict[str, Any] | list[Any]) -> Iterator[tuple[str, Any]]:
    """What an object or a list holds, each after its key if it has one."""
    if isinstance(value, dict):
        return ((as_cell(key), inner) for key, inner in value.items())
    return (("", inner) for inner in value)


def _is_row(value: dict[str, Any]) -> bool:
    """In a list, an object of plain values is a table's row, whatever its keys are called."""
    return len(value) > 1 and not any(map(_holds_nodes, value.values()))


def _unwrapped(document: Any, unread: set[str]) -> Any:
    """The tree inside any wrappers, such as `{"version": 2, "data": ...}`.

    The keys of a wrapper's other lists and objects are added to `unread`.
    """
    while isinstance(document, dict) and (keys := _wrapper_keys(document)):
        # The largest candidate is taken for the tree.
        key = max(keys, key=lambda key: len(document[key]))
        if key.isdecimal():  # `{"1": [...], "2": [...]}` has a list of records for each level.
            return [record for key in keys for record in document[key]]
        others = (other for other in document if other != key and _holds_nodes(document[other]))
        unread.update(other for other in others if not _OF_A_RELEASE.search(other))
        document = document[key]
    return document


def _wrapper_keys(document: dict[str, Any]) -> list[str]:
    """The keys that may hold the tree, or none if the object is a part of the tree itself."""
    holders = [key for key, value in document.items() if _holds_nodes(value)]
    with_ids = [key for key in holders if _lists_ids(document[key])]
    if _is_named_record(document):
        # With only an id or a description, the object may describe the file and not a concept.
        is_concept = bool(roles_of(tuple(document)).keys() & {"label", "children"})
        return [] if is_concept else with_ids
    # Lists of records under the numbers of their levels: `{"1": [...], "2": [...]}`.
    if with_ids == holders and all(map(str.isdecimal, holders)):
        return holders
    # The signs of a wrapper: facts about the file, such as its version, or just one key that holds
    # more than a plain value.
    facts = [key for key in document if _OF_A_RELEASE.search(key)]
    has_plain_facts = any(isinstance(document[key], str | int | float) for key in facts)
    not_plain = {key for key, value in document.items() if not isinstance(value, str | int | float)}
    stands_alone = len(not_plain.difference(facts)) == 1
    named = [key for key in holders if key in _WRAPPERS]
    has_records = any(_lists_records(document[key]) for key in named)
    # A wrapper's key needs such a sign, or records: beside `men` and `women`, `children` is a name.
    if named and (has_plain_facts or stands_alone or has_records):
        return named
    # Under any other key, the tree is a list of records with ids or parents, or else whatever
    # stands beside facts about the file.
    if with_ids and (facts or len(holders) == 1):
        return with_ids
    return holders if has_plain_facts else []


def _link_keys_are_fields(file: str, top: Any, notes: list[str]) -> bool:
    """Whether `children`, in an object with no id or label, is a field or the name of a concept.

    The same goes for any link key. It is a field if the document has a named record, if it occurs
    again below itself, or if it lists other keys of the document. Otherwise the objects vote: one
    with no name beside the link key counts for a field, and a map of names counts against.
    """
    # How many objects have each link key, and no name beside it
    sole_uses: Counter[str] = Counter()
    map_count = 0
    keys: set[str] = set()
    listed: set[str] = set()  # The texts that are listed under link keys
    pending: list[tuple[Any, str | None]] = [(top, None)]  # Each with the link key above it
    while pending:
        value, link_above = pending.pop()
        if isinstance(value, list):
            pending += ((inner, link_above) for inner in value if _holds_nodes(inner))
        if not isinstance(value, dict):
            continue
        link = None if value is top else _link_key(value)
        if _is_named_record(value) or (link and link == link_above):
            return True
        keys.update(value)
        has_names = any(_may_be_a_name(key, value) for key in value if key != link)
        if link and not has_names:
            sole_uses[link] += 1
        if link and not isinstance(value[link], dict):
            listed.update(as_cell(value[link]).split("|"))
        # A map under a link key could be the children of a record, so it does not vote, unless it
        # has a link key too.
        if has_names and value is not top and (link or not link_above):
            map_count += 1
        pending += ((inner, link if key == link else link_above) for key, inner in value.items())
    if not keys.isdisjoint(listed):  # What a link key lists is a key elsewhere.
        return True
    # The commonest link key must win the vote with two votes or more. One vote is enough if there
    # is none against and a link key lists something, but that gets a warning.
    ((link, use_count),) = sole_uses.most_common(1) or [("", 0)]
    if use_count == 1 and not map_count and listed:
        notes.append(warned(f"{file}: took {link!r} as a field, and not as a concept's name"))
        return True
    return use_count > max(map_count, 1)


def _may_be_a_name(key: str, value: dict[str, Any]) -> bool:
    """Whether an object's key could be the name of a concept, with that one's children under it."""
    if isinstance(value[key], str | int | float) or _CROSS_REFERENCE.fullmatch(name_key(key)):
        return False
    role, _ = ROLES.get(name_key(key), ("", 0))
    # A list under a key such as `parents` or `synonyms` is a field's value, and no children.
    return isinstance(value[key], dict) or role not in ("parents", "synonyms")


def _defining_keys(records: list[Node], lists: list[list[str]]) -> set[str]:
    """The keys that list new records, and do not just refer to others of the same level.

    `lists` has, for each record, its keys that list records.
    """
    names = {node.text("id") or node.text("label") for node in records}
    return {
        key
        for node, keys in zip(records, lists, strict=True)
        for key in keys
        if not names.issuperset(map(as_cell, node.record[key]))
    }


class _ChildrenKeys:
    """Chooses, level by level, the one key under which each record holds its children."""

    def __init__(self, file: str, unread: set[str]) -> None:
        self._file = file
        self._unread = unread
        self._used: list[set[str]] = []
        """The keys that were chosen on each level so far."""
        self._outranked: set[str] = set()
        """Keys that stood beside a known key such as `children`, and so hold something else."""

    def of(self, records: list[Node]) -> list[str | None]:
        """Take the records of one level, and give each one's key for its children, or None.

        Call it for each level in turn, from the top.
        """
        if not records:
            return []
        # For each record: its known key for children or None, and its other keys that list records.
        known = [roles_of(tuple(node.record)).get("children") for node in records]
        lists = [self._lists(node) for node in records]
        for key, others in zip(known, lists, strict=True):
            self._outranked.update(others if key else ())
        # If any record has children under a known key, the level uses known keys. Otherwise one
        # unknown key is chosen for all.
        if any(node.values.get("children") for node in records):
            keys = [None if key in self._outranked else key for key in known]
        else:
            key = self._publishers_key(_defining_keys(records, lists))
            keys = [key if key in node.record else None for node in records]
        # Note the keys that might have held children, and were not chosen.
        for node, key, known_key, others in zip(records, keys, known, lists, strict=True):
            self._unread.update(set(others) - {key})
            if known_key and known_key != key and node.record[known_key]:
                self._unread.add(known_key)
        self._used.append(set(filter(None, keys)))
        return keys

    def _lists(self, node: Node) -> list[str]:
        """The record's keys, other than its known fields, that list records like itself.

        To be alike, the first of them must have an id if this record has, and likewise a label.
        """
        roles = roles_of(tuple(node.record))
        naming = roles.keys() & NAMING
        return [
            key
            for key, value in node.record.items()
            if _lists_records(value) and key not in roles.values()
            if naming.issubset(roles_of(tuple(value[0])))
        ]

    def _publishers_key(self, keys: set[str]) -> str | None:
        """Which of these unknown keys, coined by the file's publisher, holds the children, if any.

        It is the key that the level above used. Failing that, the publisher may have a new key for
        each level, such as `divisions` under `sections`. Several such candidates are an error.
        """
        above = self._used[-1] if self._used else set()
        if keys & above:
            return min(keys & above)
        # If two levels used one key, the whole tree does, and these keys hold something else.
        if any(above & earlier for earlier in self._used[:-1]):
            return None
        keys = {
            key for key in keys - self._outranked if not _CROSS_REFERENCE.fullmatch(name_key(key))
        }
        if len(keys) > 1:
            problem = (
                f"any of {quoted(sorted(keys))} may hold the children; rename that one 'children'"
            )
            raise FileError.at(self._file, problem)
        return min(keys, default=None)
