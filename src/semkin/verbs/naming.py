"""Decides how a table of results shows each word, concept, set or text.

An item gets a name in one column, such as `HP:0001250`. Further columns *about* it give its label
and its id in the source, where the name does not show those already. Together they are a `Listing`.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from operator import contains
from typing import Any, Literal

import numpy as np

from semkin.engine.arrays import distinct
from semkin.formats.tables.results import Cells, Listing, Picked, pandas_index, plain_cells
from semkin.taxonomy.concept import Concept
from semkin.taxonomy.concept_names import find_concepts, is_gap
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.verbs.comparison import labels_and_items

_ROWS_SAMPLED = 1000


@dataclass(frozen=True, eq=False)
class Naming:
    noun: Literal["word", "concept", "set", "text"]
    knowledge: KnowledgeBase | None = None
    """Where concepts, or annotated items, have their labels."""

    def listing(self, given: Iterable[Any], *, all_labels: bool = False) -> Listing:
        """List a caller's items. A mapping's keys name them, as does a pandas index for texts or
        sets. Other texts are numbered, and other items are named as they are written."""
        labels, items = labels_and_items(given, "items")
        index = pandas_index(given)
        has_keys = labels is not items  # Without keys, both are the same list.
        if self.noun == "text":
            if has_keys:
                return Listing(labels, {"text": items})
            return Listing(range(len(items)) if index is None else index.tolist(), {"text": items})
        if self.noun == "set":
            labels = index_names(given) or labels
        ids = written(labels)
        return self.labelled(ids, are_own_names=has_keys, all_labels=all_labels)

    def labelled(
        self, ids: Sequence[Any], *, are_own_names: bool = False, all_labels: bool = False
    ) -> Listing:
        """List items by these names, with the labels and ids that the names do not show.

        `are_own_names` says that the caller chose the names, so they are no concepts. `all_labels`
        adds every column that is not empty.
        """
        if are_own_names and self.noun == "concept":
            return Listing(ids)
        sample = ids[:_ROWS_SAMPLED]
        if all_labels:
            names = [name for name, cells in self.about(ids).items() if any(plain_cells(cells))]
        else:
            names = self.missing(sample, [sample])
        return Listing(ids, self.about(ids, names))

    def about(self, ids: Sequence[Any], names: Sequence[str] = ("label", "id")) -> dict[str, Cells]:
        """Each item's `label` and its `id` in the source, as far as the taxonomy has those."""
        knowledge = self.knowledge
        if knowledge is None or not names:
            return {}
        columns: dict[str, Cells] = {}
        if self.noun == "set":
            columns["label"] = list(map(knowledge.annotations.label, ids))
        else:
            concepts = find_concepts(knowledge, list(ids))
            if knowledge.labels:
                columns["label"] = Picked(knowledge.labels, concepts)
            if knowledge.own_ids:
                used, places = distinct(concepts)
                own_ids = [
                    knowledge.source_id(concept) if concept >= 0 else ""
                    for concept in used.tolist()
                ]
                columns["id"] = Picked(own_ids, np.where(concepts < 0, -1, places))
        return {name: columns[name] for name in names if name in columns}

    def missing(self, ids: Sequence[Any], columns: Sequence[Sequence[Any]]) -> list[str]:
        """The names of the columns of `about` that would add something to these `columns`.

        One adds nothing if, in every row, its text is part of the cell of one of the `columns`.
        """
        if self.knowledge is None or (self.knowledge.is_wordnet and self.noun == "concept"):
            return []
        shown = [_folded(cells) for cells in columns]
        about = {name: _folded(plain_cells(cells)) for name, cells in self.about(ids).items()}
        return [
            name
            for name, cells in about.items()
            if not any(all(map(contains, column, cells)) for column in shown)
        ]


def written(items: Sequence[Any]) -> Sequence[Any]:
    """Items as cells: a concept by its name, and a set with semicolons between its members."""
    return items if set(map(type, items)) <= {str, int} else list(map(_written, items))


def _written(item: Any) -> Any:
    if isinstance(item, Concept):
        return item.name
    if isinstance(item, Iterable) and not isinstance(item, str | bytes | Mapping):
        members = [str(member) for member in map(_written, item) if member is not None]
        return "; ".join(sorted(members) if isinstance(item, set | frozenset) else members)
    return None if is_gap(item) else item


def index_names(given: Iterable[Any]) -> list[Any]:
    """The labels of a pandas index, unless it has no name and only numbers the rows."""
    index = pandas_index(given)
    if index is None or (index.name is None and index.dtype.kind in "iu"):
        return []
    return list(index.tolist())


def _folded(cells: Sequence[Any]) -> list[str]:
    return ["" if cell is None else str(cell).casefold() for cell in cells]
