"""Reading a child-parent table: each row links a child to a parent, and may describe the child.

The rows are read into `_LinkRows`, and then cleaned step by step: labels are settled, rows of
synonyms merged, lists of parents split, and *marks* for no parent, such as `NULL`, dropped. A
concept that is only named as a parent is *rowless*. `link_columns.py` finds the columns, each by
its *role*: what it holds, such as `label`, `relation` or, in a synonym's row, the `accepted` id.
`notes` are lines that tell the user how the file was read.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import compress, count

import numpy as np

from semkin.errors import FileError, quoted
from semkin.formats.classifications import parent_cells
from semkin.formats.classifications.classification import (
    ASIDES,
    many_roots_notes,
    synonym_notes,
    two_labels,
)
from semkin.formats.classifications.link_columns import detail_columns, link_columns
from semkin.formats.notes import tally, twin_notes, warned
from semkin.formats.ontologies.ontology import (
    EXACT_SYNONYM,
    LABEL,
    choose_relations,
    first_texts,
    relation_key,
)
from semkin.formats.tables.table import Rows, Table
from semkin.taxonomy.lexicon.language_codes import ENGLISH
from semkin.taxonomy.lexicon.spelling import word_key
from semkin.taxonomy.source import IS_A, Links, Senses, Source

_MANY_ROWLESS_ROOTS = 10
_NONE = -1


@dataclass
class _LinkRows:
    """The rows of the table, with each concept as its position in `ids`."""

    ids: list[str]
    children: list[int]
    parents: list[int]
    """`_NONE` where a row names no parent."""
    cells: dict[str, list[str]]
    """The other columns, by role, such as `label` or `definition`."""
    obsolete: set[str]
    """The ids whose rows were left out as obsolete."""
    aliases: dict[str, str] = field(default_factory=dict)
    """For the id of each row that was a synonym, the id of the accepted concept."""

    @property
    def labels_only_children(self) -> bool:
        """Whether only a row of its own gives a concept a label, so that each should have one."""
        return "label" in self.cells and "parent label" not in self.cells

    def rowless(self) -> list[int]:
        """The concepts that are only named as parents."""
        row_counts = np.bincount(self.children, minlength=len(self.ids))
        rowless: list[int] = np.flatnonzero(row_counts == 0).tolist()
        return rowless

    def remove(self, concepts: list[int]) -> None:
        """Leave out concepts that have no row. A link to one of them becomes no link."""
        kept = np.ones(len(self.ids), bool)
        kept[concepts] = False
        new_positions = np.where(kept, np.cumsum(kept) - 1, _NONE)
        new_positions = np.append(new_positions, _NONE)  # So that -1 leads to -1.
        self.ids = list(compress(self.ids, kept.tolist()))
        self.children = new_positions[self.children].tolist()
        self.parents = new_positions[self.parents].tolist()

    def add_synonym(self, row: int, word: str) -> None:
        """Add a word to the row's cell of synonyms, which has `|` between them."""
        if "synonyms" not in self.cells:
            self.cells["synonyms"] = [""] * len(self.children)
        self.cells["synonyms"][row] += f"|{word}"


def read_edges(
    table: Table, parent: str | None, child: str | None, relations: Iterable[str] = (IS_A,)
) -> Source:
    """`parent` and `child` are the columns that the user named. A row may have no parent."""
    parent_column, child_column = link_columns(table, parent, child)
    rows = _read_rows(table, parent_column, child_column)
    notes = list(table.notes)
    labels_are_guessed = _settle_labels(table, child_column, rows, notes)
    _merge_synonym_rows(rows, notes)
    _split_lists(rows, is_plural=table.names[parent_column].endswith("s"))
    _remove_marks(table.source, rows, notes)
    _refuse_lost_zeros(table, parent_column, rows.ids, rows.rowless())

    links = _by_relation(rows.children, rows.parents, rows.cells.get("relation"))
    # The `chosen` relations make the hierarchy. The others stay in `links`, as plain links.
    chosen = choose_relations(table.source, map(relation_key, relations), links)
    if not links.keys() & chosen and links:
        problem = f"has no is-a rows; choose the relations from {quoted(links)}"
        raise FileError.at(table.source, problem)
    notes += _header_notes(table, rows)
    notes += _root_notes(table.source, rows)

    ids = rows.ids
    texts = _texts(rows)
    labels = first_texts(texts.get("label", []), range(len(ids)))
    if labels_are_guessed:  # An id is a word only where there is no label, so keep it as a synonym.
        texts["synonyms"] = [*texts.get("synonyms", ()), *enumerate(ids)]
    obsolete = rows.obsolete.difference(ids)
    notes += tally("obsolete concepts, left out", obsolete)
    position = dict(zip(ids, count())) if rows.aliases else {}
    return Source(
        title=table.source,
        ids=ids,
        parents={name: links.pop(name, ([], [])) for name in chosen},
        labels=labels,
        definitions=first_texts(texts.get("definition", []), range(len(ids))),
        aliases={alias: position[concept] for alias, concept in rows.aliases.items()},
        senses={ENGLISH: _senses(ids, labels, texts)} if texts.get("synonyms") else {},
        links=links,
        retired=dict.fromkeys(obsolete, "it is obsolete"),
        notes=[*notes, *tally("relations left out of the hierarchy", links)],
    )


def _read_rows(table: Table, parent: int, child: int) -> _LinkRows:
    columns = detail_columns(table, parent, child)
    link_rows = _LinkRows([], [], [], {role: [] for role in columns}, set())
    # An id gets the next position when it is first looked up. An empty cell gives `_NONE`.
    position: dict[str, int] = defaultdict(count().__next__, {"": _NONE})
    # pandas writes the parent `1` as `1.0` once a root's cell is empty. The `.0` is then taken off.
    floats = parent_cells.are_floats(table.sample.columns[parent], table.sample.columns[child])
    for rows in table.chunks():
        rows = _without_asides(rows, table.header, child, parent)
        if "obsolete" in columns:
            rows = _without_obsolete(rows, columns["obsolete"], child, link_rows.obsolete)
        if "" in rows.columns[child]:
            line = rows.lines[rows.columns[child].index("")]
            raise FileError.at(table.source, "the row has no child", line)
        link_rows.children += map(position.__getitem__, rows.columns[child])
        parents = rows.columns[parent]
        if floats:
            parents = [cell.removesuffix(".0") for cell in parents]
        link_rows.parents += map(position.__getitem__, parents)
        for role, column in columns.items():
            link_rows.cells[role] += rows.columns[column]
    link_rows.ids = list(position)[1:]  # Without the empty cell.
    if not link_rows.ids:
        raise FileError.at(table.source, "holds no concepts")
    return link_rows


def _without_asides(rows: Rows, header: list[str] | None, child: int, parent: int) -> Rows:
    """Leave out comments, code fences, and the headers that joining several files repeats."""
    children = rows.columns[child]
    parents = rows.columns[parent]
    header_link = (header[child], header[parent]) if header else None
    first_cells = "\n".join(rows.columns[0])
    may_have_asides = any(mark in first_cells for mark in ASIDES)
    if not may_have_asides and not (header and header[child] in children):
        return rows
    links = zip(children, parents, strict=True)
    is_data = [
        link != header_link and not first_cell.startswith(ASIDES)
        for link, first_cell in zip(links, rows.columns[0], strict=True)
    ]
    return rows.where(is_data)


def _without_obsolete(rows: Rows, flags: int, child: int, obsolete: set[str]) -> Rows:
    """Leave out the rows that are true in the column `flags`, and add their ids to `obsolete`."""
    is_obsolete = [cell.lower() in ("true", "1", "yes") for cell in rows.columns[flags]]
    obsolete.update(compress(rows.columns[child], is_obsolete))
    return rows.where([not flag for flag in is_obsolete])


def _settle_labels(table: Table, child: int, rows: _LinkRows, notes: list[str]) -> bool:
    """Give each id one label, and say whether the column of labels is a guess.

    An id's second label becomes a synonym if its parent is the same, and is an error otherwise.
    With no column named as labels, the guess is a column of text with the role `title`, or else
    each row's last filled cell in the columns of levels, whose roles are `tier 0` and so on.
    """
    cells = rows.cells
    tiers = [cells.pop(role) for role in list(cells) if role.startswith("tier")]
    deepest = [next(filter(None, reversed(row)), "") for row in zip(*tiers, strict=True)]
    guessed = cells.pop("title", deepest)  # Empty if a column is named as the labels.
    labels = cells.get("label", guessed)  # Empty if there is no guess either: the loop is skipped.
    first_rows: dict[int, int] = {}  # Each concept's first row that has a label.
    relabelled = set()
    for row, (concept, label) in enumerate(zip(rows.children, labels, strict=False)):
        first = first_rows.setdefault(concept, row) if label else row
        if first == row or word_key(labels[first]) == word_key(label):
            continue
        if guessed:  # One id has two values there, so the guess was wrong and is dropped.
            return False
        name = rows.ids[concept]
        if rows.parents[first] != rows.parents[row]:
            places = zip(table.lines, table.column(child), strict=True)
            line = max(line for line, cell in places if cell == name)
            raise FileError.at(table.source, two_labels(name, labels[first], label), line)
        rows.add_synonym(row, label)
        labels[row] = ""
        relabelled.add(name)
    notes += synonym_notes(table.source, relabelled)
    if guessed:
        cells["label"] = guessed
    return bool(guessed)


def _merge_synonym_rows(rows: _LinkRows, notes: list[str]) -> None:
    """Merge each row that names another id as the accepted one into that concept.

    Its label becomes a synonym, its id an alias, and its link is dropped.
    """
    if "accepted" not in rows.cells:
        return
    position = {rows.ids[concept]: concept for concept in rows.children}
    accepted = {
        concept: position[cell]
        for concept, cell in zip(rows.children, rows.cells.pop("accepted"), strict=True)
        if cell in position and position[cell] != concept
    }
    # A synonym of a synonym stays a concept.
    accepted = {synonym: target for synonym, target in accepted.items() if target not in accepted}
    labels = rows.cells.get("label")
    for row, concept in enumerate(rows.children):
        if concept in accepted:
            rows.add_synonym(row, labels[row] if labels else rows.ids[concept])
            rows.children[row] = accepted[concept]
            rows.parents[row] = _NONE
            for role in rows.cells.keys() & {"label", "definition"}:
                rows.cells[role][row] = ""
    rows.parents = [accepted.get(parent, parent) for parent in rows.parents]
    rows.aliases = {rows.ids[synonym]: rows.ids[target] for synonym, target in accepted.items()}
    notes += tally("rows read as synonyms of the accepted ones", rows.aliases)
    named = {*rows.children, *rows.parents}
    rows.remove([concept for concept in range(len(rows.ids)) if concept not in named])


def _split_lists(rows: _LinkRows, is_plural: bool) -> None:
    """Give each parent in a cell such as `mammal|pet` a row, with the relation of the cell's row.

    Until now, such a cell was the id of a rowless concept. That concept is removed, so the cell's
    own row keeps its other cells but has no link. `is_plural` is true of a heading like `parents`.
    """
    rowless = rows.rowless()
    known = set(rows.ids) if rowless else set()
    lists = {}
    for concept in rowless:
        if parts := parent_cells.listed_parents(rows.ids[concept], known, is_plural):
            lists[concept] = parts
    if not lists:
        return
    for child, parent in zip(rows.children, rows.parents, strict=True):
        # A cell that seems to list its own child is a name: `Food, Drink` as the parent of `Food`.
        if "|" not in rows.ids[parent] and rows.ids[child] in lists.get(parent, ()):
            del lists[parent]
    # A listed parent that is no id yet gets the next position when it is first looked up.
    position = defaultdict(count(len(rows.ids)).__next__, zip(rows.ids, count()))
    for row in [row for row, parent in enumerate(rows.parents) if parent in lists]:
        for part in lists[rows.parents[row]]:
            rows.children.append(rows.children[row])
            rows.parents.append(position[part])
            for role, column in rows.cells.items():
                column.append(column[row] if role == "relation" else "")
    rows.ids = list(position)
    rows.remove(list(lists))


def _remove_marks(source: str, rows: _LinkRows, notes: list[str]) -> None:
    """Leave out the parents, such as `NULL`, that only say that there is none."""
    rowless = {rows.ids[concept]: concept for concept in rows.rowless()}
    # Where every concept has a row with its label, a 0 that has none is no concept.
    marks = parent_cells.marks_for_none(list(rowless), zero_is_mark=rows.labels_only_children)
    if not marks:
        return
    rows.remove([rowless[mark] for mark in marks])
    # A doubtful mark, such as `NA`, may have been a real name, and so earns a warning.
    if rows.labels_only_children or set(marks).issubset(parent_cells.NO_PARENT):
        notes += tally("parents read as none", marks)
    else:
        what = f"{source}: parents read as none; give a concept of that name a row of its own"
        notes += map(warned, tally(what, marks))


def _header_notes(table: Table, rows: _LinkRows) -> list[str]:
    """Warn of a first row that is linked to nothing else, as a header would be."""
    if table.header is not None or len(rows.children) <= 2 or rows.parents[0] == _NONE:
        return []
    first = rows.children[0], rows.parents[0]
    if any(rows.children.count(end) + rows.parents.count(end) > 1 for end in first):
        return []
    doubt = f"took {quoted(rows.ids[end] for end in first)} as a link"
    return [warned(f"{table.source}: {doubt}; for a header, give the columns by name")]


def _root_notes(source: str, rows: _LinkRows) -> list[str]:
    """Warn of roots that may be typos: a misspelt parent cuts a branch off."""
    ids = rows.ids
    is_link = np.not_equal(rows.parents, _NONE) & np.not_equal(rows.parents, rows.children)
    has_parent = np.bincount(rows.children, is_link, len(ids)) > 0
    roots = [ids[root] for root in np.flatnonzero(~has_parent).tolist()]
    notes = twin_notes(source, roots, ids) if len(roots) > 1 else []

    # A rowless parent is suspect where roots normally have rows, or where there are many and no
    # parent has a row.
    rowless = rows.rowless()
    roots_have_rows = len(roots) > len(rowless) or rows.labels_only_children
    is_flat = len(rowless) >= _MANY_ROWLESS_ROOTS and set(rows.parents) == set(rowless)
    if rowless and (roots_have_rows or is_flat):
        names = [ids[concept] for concept in rowless]
        (note,) = tally("parents with no row of their own, kept as roots", names)
        return [*notes, warned(f"{source}: {note}") if len(rowless) > 1 else note]
    return notes + many_roots_notes(source, roots, len(ids))


def _texts(rows: _LinkRows) -> dict[str, list[tuple[int, str]]]:
    """The filled cells of labels, synonyms and definitions, by role, as (concept, text).

    A rowless concept takes its label from the column `parent label`.
    """
    texts = {
        role: list(compress(zip(rows.children, cells, strict=True), cells))
        for role, cells in rows.cells.items()
        if role in ("label", "synonyms", "definition")
    }
    if "parent label" in rows.cells:
        rowless = set(rows.rowless())
        named = zip(rows.parents, rows.cells["parent label"], strict=True)
        labels = {(parent, text) for parent, text in named if text and parent in rowless}
        texts["label"] += sorted(labels)
    return texts


def _refuse_lost_zeros(table: Table, column: int, ids: list[str], rowless: list[int]) -> None:
    """Refuse a rowless parent such as `11` beside an id `011`, whose zero a spreadsheet took."""
    rowless_ids = (ids[concept] for concept in rowless)
    numbers = {name.lstrip("0"): name for name in rowless_ids if name.isdecimal()}
    if not numbers:
        return
    for name in filter(str.isdecimal, ids):
        parent = numbers.get(name.lstrip("0"), name)
        if parent != name:
            problem = (
                f"the parent {parent!r} has no row, but {name!r} is an id: leading zeros were "
                "lost, as in a spreadsheet that reads the column as numbers"
            )
            lines = compress(table.lines, map(parent.__eq__, table.column(column)))
            raise FileError.at(table.source, problem, next(lines, None))


def _by_relation(
    children: list[int], parents: list[int], relations: list[str] | None
) -> dict[str, Links]:
    """The links of each relation, as an array of children and one of parents.

    With no column of `relations`, every link is is-a, and so is one whose cell there is empty.
    """
    starts = np.array(children, np.int32)
    ends = np.array(parents, np.int32)
    ends[ends == starts] = _NONE  # Some tables make a root its own parent: that is no link.
    if relations is None:
        return {IS_A: (starts[ends >= 0], ends[ends >= 0])}
    keys = {name: relation_key(name or IS_A) for name in set(relations)}
    rows = defaultdict(list)
    for row in np.flatnonzero(ends >= 0).tolist():
        rows[keys[relations[row]]].append(row)
    return {name: (starts[rows[name]], ends[rows[name]]) for name in sorted(rows)}


def _senses(
    ids: list[str], labels: Sequence[str] | None, texts: dict[str, list[tuple[int, str]]]
) -> Senses:
    """A concept's words are its labels and synonyms, or its id where it has no label.

    Each gets a *rank*, `LABEL` or `EXACT_SYNONYM`, so that a word means first what it labels.
    """
    ranks = {
        (concept, word): EXACT_SYNONYM
        for concept, cell in texts["synonyms"]
        for word in map(str.strip, cell.split("|"))
        if word
    }
    unlabelled = (
        (concept, name) for concept, name in enumerate(ids) if not (labels and labels[concept])
    )
    ranks |= dict.fromkeys([*texts.get("label", ()), *unlabelled], LABEL)
    concepts, words = zip(*ranks, strict=True)
    return Senses(list(words), list(concepts), list(ranks.values()))
