"""`Comparison`: what one kind of item (words, concepts, sets or texts) supplies to the six verbs.

A comparison *encodes* a list of items as a *batch* of numbers, and has a `Scorer` for two batches.
It also explains a score, and lists the candidates of `nearest`, each with the *label* that a result
shows for it. The functions at the end turn the lists, mappings and frames that callers give into
plain lists.

A label here is whatever names a candidate: its key in a mapping, or else the item itself. `among`
is the user's own list or mapping of candidates, or None for the default ones.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, cast

import numpy as np

from semkin import measures
from semkin.engine.arrays import Array
from semkin.engine.forks import cached_property
from semkin.engine.scorers.scorer import Batch, BlockScorer, Scorer
from semkin.engine.scorers.shortlist import CostlyScorer
from semkin.errors import InputError, quoted
from semkin.explanation import Explanation
from semkin.measures import Measure
from semkin.taxonomy.annotations import Annotations
from semkin.taxonomy.knowledge_base import KnowledgeBase

LEFT, RIGHT = 0, 1


@dataclass(eq=False, repr=False)
class Screen:
    """The candidates that `nearest` leaves out for one query, such as offensive words."""

    barred: Array
    """The positions of those that are left out in any case."""
    passes: Callable[[Any], Array] | None = None
    """A costlier test, run only on the best of the rest. It takes their batch, and returns a mask
    of those that may be offered.
    """


@dataclass(eq=False, repr=False)
class Candidates:
    """What `nearest` chooses from."""

    labels: Sequence[Any]
    batch: Batch
    fill: BlockScorer
    """`fill(query, out)` writes the query's score with each candidate into a row."""
    given: Sequence[Any] | None = field(default=None, kw_only=True)
    """The items behind the labels, if the user listed them."""

    def for_query(self, query: Batch, k: int) -> "Candidates":
        """The candidates that are worth scoring for this query: here all, unlike `Shortlisted`."""
        return self

    def without(self, barred: Array) -> "Candidates":
        """These candidates, with no score at some positions."""

        def fill(row: Batch, out: Array) -> None:
            self.fill(row, out)
            out[0, barred] = np.nan

        return replace(self, fill=fill)


@dataclass(eq=False, repr=False)
class Shortlisted:
    """Candidates that are too many to score. A cheap `shortlist(query, k, barred)` picks a few,
    which are then scored exactly."""

    labels: Sequence[Any]
    batch: Batch
    scorer: Scorer
    shortlist: Callable[[Batch, int, Array | None], Array]
    barred: Array | None = None

    def without(self, barred: Array) -> "Shortlisted":
        return replace(self, barred=barred)

    def for_query(self, query: Batch, k: int) -> Candidates:
        chosen = self.shortlist(query, k, self.barred)
        batch = self.batch[chosen]

        def fill(row: Batch, out: Array) -> None:
            # Repeat the query once for each candidate, and score them as pairs.
            out[0] = self.scorer.pairs(row[np.zeros(len(batch), np.int64)], batch)

        return Candidates([self.labels[place] for place in chosen.tolist()], batch, fill)


class Comparison(ABC):
    """One kind of item under one choice of options. It is kept between calls, and shared by
    threads."""

    sides_differ = False
    """Whether an item may be read differently on the left and on the right."""
    zero_is_unlinked = False
    """Whether a score of 0 means no link at all. `nearest` then leaves out such a candidate, unless
    the user listed it.
    """
    warns_of_ties = False
    """Whether `nearest` warns of a tie that runs past its last row."""

    @property
    def is_symmetric(self) -> bool:
        """Whether swapping two items is known to keep their score."""
        return False

    @abstractmethod
    def encode(self, items: list[Any], side: int, strict: bool, workers: int | None = 1) -> Batch:
        """Number the items of a side, `LEFT` or `RIGHT`. With `strict`, unknown ones are errors."""

    @property
    @abstractmethod
    def scorer(self) -> Scorer: ...

    @property
    def ranker(self) -> tuple[Scorer, Callable[[Array], Array]]:
        """The scorer to rank by, and a function from its values to scores.

        It is another scorer only where distinct scores would round to the same number.
        """
        return self.scorer, lambda scores: scores

    @abstractmethod
    def everything(self) -> tuple[Sequence[Any], Batch]:
        """The labels and the items that `nearest` searches by default."""

    @abstractmethod
    def is_same(self, query: Any, label: Any) -> bool:
        """Whether a candidate is the query itself."""

    def is_query(self, query: Any, label: Any, item: Any) -> bool:
        """Whether `nearest` skips a candidate as the query itself. By default its label decides."""
        return self.is_same(query, label)

    @abstractmethod
    def explain(self, a: Any, b: Any, strict: bool) -> Explanation: ...

    def one(self, a: Any, b: Any, strict: bool) -> float:
        """The score of one pair."""
        left = self.encode([a], LEFT, strict)
        right = self.encode([b], RIGHT, strict)
        return float(self.scorer.pairs(left, right)[0])

    def tie_breakers(self, query: Batch, candidates: Batch) -> list[Array]:
        """Among equal scores, smaller values come first. The first array counts most."""
        return []

    def screen(self, query: Any, encoded: Batch) -> Screen | None:
        """What to leave out, where the user did not list the candidates."""
        return None

    def candidates(self, among: Any, strict: bool, workers: int | None) -> Candidates | Shortlisted:
        if among is None:
            return self._default_candidates
        labels = as_list(among.keys() if isinstance(among, Mapping) else among, "among")
        items = list(among.values()) if isinstance(among, Mapping) else labels
        batch = self.encode(items, RIGHT, strict, workers)
        return Candidates(labels, batch, self.ranker[0].against(batch), given=items)

    @cached_property
    def _default_candidates(self) -> Candidates | Shortlisted:
        labels, batch = self.everything()
        ranker = self.ranker[0]
        if not (isinstance(ranker, CostlyScorer) and len(batch) > ranker.most_candidates):
            return Candidates(labels, batch, ranker.against(batch))
        return Shortlisted(labels, batch, ranker, ranker.shortlister(batch))


class MeasuredComparison(Comparison):
    """Items of a taxonomy, compared by a `Measure`."""

    likely = False
    """Whether rare senses are discounted."""

    def __init__(self, knowledge: KnowledgeBase, measure: str | Measure = measures.DEFAULT) -> None:
        self.knowledge = knowledge
        self.measure = measures.get(measure)
        self.zero_is_unlinked = knowledge.is_wordnet and self.measure._zero_is_unlinked

    @abstractmethod
    def scorer_for(self, measure: Measure) -> Scorer:
        """The scorer of these items under a measure: the chosen one, or the one to rank by."""

    def is_query(self, query: Any, label: Any, item: Any) -> bool:
        # The item must be the query, since a label such as a row's number may spell it by chance. A
        # separate label must match too, so an equal item under another key is still offered.
        return self.is_same(query, item) and (label is item or self.is_same(query, label))

    @property
    def is_symmetric(self) -> bool:
        return not (self.measure.directed or self.sides_differ)

    def declared(self, scorer: Scorer, measure: Measure) -> Scorer:
        """Tell a scorer whether lower is better and what its worst score is, and return it."""
        scorer.sign = -1.0 if measure.is_distance else 1.0
        scorer.worst = float(measure._worst(self.knowledge))
        return scorer

    @cached_property
    def scorer(self) -> Scorer:
        return self.scorer_for(self.measure)

    @cached_property
    def ranker(self) -> tuple[Scorer, Callable[[Array], Array]]:
        measure, to_scores = self.measure._for_ranking()
        return (self.scorer if measure is self.measure else self.scorer_for(measure)), to_scores

    def unscored(self, a: Any, b: Any, reason: str) -> Explanation:
        """The explanation of a pair that has no score."""
        return Explanation(str(a), str(b), str(self.measure), np.nan, reason=reason)


def as_list(items: Iterable[Any], name: str) -> list[Any]:
    """The items of a list, an array, a Series or any other iterable, as a list.

    A string, a data frame and a scalar are errors, whose message calls the argument `name`.
    """
    if isinstance(items, list):
        return items
    if (
        isinstance(items, str | bytes)
        or not isinstance(items, Iterable)
        or hasattr(items, "columns")
        or getattr(items, "ndim", 1) == 0
    ):
        kind = f"the string {items!r:.60}" if isinstance(items, str) else type(items).__name__
        raise InputError(f"{name} must be a sequence of items, not {kind}")
    if hasattr(items, "tolist"):
        return list(items.tolist())
    return list(items.to_list() if hasattr(items, "to_list") else items)  # polars


def keyed(items: Any) -> Any:
    """A frame of a column `id` and one other, as a mapping. Anything else is left as it is."""
    names = list(getattr(items, "columns", ()))
    if len(names) != 2 or names.count("id") != 1:
        return items
    names.remove("id")
    ids = as_list(items["id"], "id")
    by_id = dict(zip(ids, as_list(items[names[0]], names[0]), strict=True))
    if len(by_id) < len(ids):
        repeated = quoted(name for name, uses in Counter(ids).items() if uses > 1)
        raise InputError(f"each id must name one row, and these name several: {repeated}")
    return _Keyed(by_id)


class _Keyed(dict[Any, Any]):
    """What `keyed` makes of a frame. `labels_and_items` takes its values as the items, even if they
    are neither texts nor sets.
    """


def labels_and_items(items: Iterable[Any], name: str) -> tuple[list[Any], list[Any]]:
    """Return a list of labels and a list of items.

    For a mapping to texts or sets, they are its keys and its values. Otherwise both are the one
    list that `as_list` gives.
    """
    items = keyed(items)
    is_labelled = isinstance(items, _Keyed) or (
        isinstance(items, Mapping)
        # An annotated item's id already stands for its set, and is quicker to encode.
        and not isinstance(items, Annotations)
        and any(isinstance(value, Iterable) for value in items.values())
    )
    labels = as_list(items, name)
    if not is_labelled:
        return labels, labels
    return labels, list(cast(Mapping[Any, Any], items).values())


def as_rows(table: Any, name: str) -> list[Any]:
    """As `as_list`, but a data frame gives its rows, each cell with its own column's type."""
    if hasattr(table, "itertuples"):
        return list(table.itertuples(index=False, name=None))
    return as_list(table.to_numpy() if hasattr(table, "to_numpy") else table, name)
