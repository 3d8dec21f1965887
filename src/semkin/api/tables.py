"""Lays the results of `match` and `tag_many` out as tables, for data frames and for the command.

A `Picked` column holds each distinct value once, with a position for each row. The position -1
gives an empty cell.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np

from semkin.api.concepts import Concepts
from semkin.engine.arrays import Array, owners
from semkin.formats.tables.results import Cells, Picked, ResultTable, pandas_index, pick
from semkin.taxonomy.concept_names import find_concepts
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.verbs.comparison import labels_and_items

if TYPE_CHECKING:
    from semkin.linking.tagging.mention import Mention

Found = Sequence[Sequence[tuple[str, float]]]
"""The matches of each text, as names and scores."""
_NO_MATCH = ("", np.nan)


class GivenTexts:
    """A caller's texts, with the keys or the pandas index that name them."""

    def __init__(self, given: Iterable[Any]) -> None:
        keys, self.texts = labels_and_items(given, "texts")
        # Texts that have no keys come back as their own labels, in the very same list.
        self.keys = None if keys is self.texts else keys
        self.index = pandas_index(given)

    def index_at(self, rows: Array) -> Any:
        """The pandas index of a table that has these rows of the texts."""
        return rows if self.index is None else self.index.take(rows)


class MatchColumns:
    """Makes the columns for matches. A function `reason(text, concept)` adds one of reasons."""

    def __init__(self, concepts: Concepts, reason: Callable[[str, str], str] | None = None) -> None:
        self._concepts = concepts
        self._reason = reason
        knowledge = concepts._knowledge
        # A path such as `Furniture > Sofas` shows its label already.
        self._has_labels = not all(map(str.endswith, knowledge.names, knowledge.labels or ()))

    def of(self, texts: Sequence[str], found: Found) -> tuple[Array, dict[str, Cells]]:
        """Make a row for each match, and for each text without one.

        Return the position of each row's text, and the columns.
        """
        listed = [matches or [_NO_MATCH] for matches in found]
        rows = owners(np.fromiter(map(len, listed), np.int64, len(listed)))
        flat = list(chain.from_iterable(listed))
        names = _concept_column([name for name, _ in flat])
        columns: dict[str, Cells] = {"concept": names}
        if self._has_labels:
            knowledge = self._concepts._knowledge
            columns["label"] = _of_each(knowledge, knowledge.labels, names)
        columns["score"] = np.array([score for _, score in flat], float)
        if self._reason:
            pairs = zip(rows.tolist(), names.tolist(""), strict=True)
            columns["reason"] = [name and self._reason(texts[row], name) for row, name in pairs]
        return rows, columns | _own_ids(self._concepts, names)

    def table(self, given: GivenTexts, found: Found) -> ResultTable:
        rows, columns = self.of(given.texts, found)
        keys = {} if given.keys is None else {"id": pick(given.keys, rows)}
        return ResultTable(
            {**keys, "text": pick(given.texts, rows), **columns}, given.index_at(rows)
        )


def mention_columns(
    concepts: Concepts, found: Sequence[Sequence["Mention"]], explain: bool
) -> tuple[Array, dict[str, Cells]]:
    """Make a row for each mention. Return the position of each row's text, and the columns."""
    rows = owners(np.fromiter(map(len, found), np.int64, len(found)))
    flat = list(chain.from_iterable(found))
    names = _concept_column([mention.concept for mention in flat])
    columns: dict[str, Cells] = {
        "start": np.array([mention.start for mention in flat], np.int64),
        "end": np.array([mention.end for mention in flat], np.int64),
        "mention": [mention.text for mention in flat],
        "concept": names,
        "score": np.array([mention.score for mention in flat], float),
        "negated": np.array([mention.negated for mention in flat], bool),
        "status": [mention.status for mention in flat],
    }
    if explain:
        columns["reason"] = [mention.reason for mention in flat]
    knowledge = concepts._knowledge
    if knowledge.is_wordnet:
        columns["definition"] = _of_each(knowledge, knowledge.definitions, names)
    else:
        columns["label"] = _of_each(knowledge, knowledge.labels, names)
    return rows, columns | _own_ids(concepts, names)


def mentions_table(
    concepts: Concepts, given: GivenTexts, found: Sequence[Sequence["Mention"]], explain: bool
) -> ResultTable:
    rows, columns = mention_columns(concepts, found, explain)
    names = given.keys if given.index is None else given.index.tolist()
    return ResultTable(
        {"row": rows.astype(np.int64) if names is None else pick(names, rows), **columns}
    )


def _of_each(knowledge: KnowledgeBase, texts: Sequence[str] | None, names: Picked) -> Picked:
    """For each row, its concept's entry in `texts`, such as the taxonomy's labels."""
    if texts is None:
        return Picked([], np.full(len(names), -1))
    return pick(Picked(texts, find_concepts(knowledge, list(names.values))), names.positions)


def _concept_column(names: list[str]) -> Picked:
    """A column of names, in which each concept is held once. An empty name gives an empty cell."""
    distinct = [name for name in dict.fromkeys(names) if name]
    place_of = {name: place for place, name in enumerate(distinct)} | {"": -1}
    return Picked(distinct, np.fromiter(map(place_of.__getitem__, names), np.int64, len(names)))


def _own_ids(concepts: Concepts, names: Picked) -> dict[str, Cells]:
    """Where concepts are named by their paths, a column of the ids that their file gave them."""
    if concepts._knowledge.own_ids is None:
        return {}
    return {"concept_id": Picked(concepts.ids(names.values), names.positions)}
