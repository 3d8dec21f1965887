"""The verb `cluster`: from a list of words, concepts or sets to named groups.

Each distinct item that has a score is one *point*. The points are grouped by hierarchical
clustering of their distances (see `linkage.py`). Each group then gets a representative, which is
its item of highest priority or else its most central, and a name from its items' ancestors (see
`ancestors.py`). A group's number is its *label*. An item's *name* is what the result calls it.
"""

import dataclasses
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from numbers import Real
from typing import Any

import numpy as np

from semkin.clustering import TYPICAL_SHOWN, Cluster, Clustering, ShownItems
from semkin.engine.arrays import Array, adjacency, spread
from semkin.errors import InputError, check_count, quoted
from semkin.formats.tables.results import pandas_index
from semkin.measures.measure import check_number
from semkin.taxonomy.concept import Concept
from semkin.taxonomy.concept_names import find_concept, is_gap, item_text
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.verbs import jobs
from semkin.verbs.comparison import Comparison, MeasuredComparison, as_list, labels_and_items
from semkin.verbs.concepts import ConceptComparison
from semkin.verbs.grouping.ancestors import GroupAncestors
from semkin.verbs.grouping.distances import Distances, check_size
from semkin.verbs.grouping.linkage import groups_by_count, groups_within
from semkin.verbs.naming import Naming
from semkin.verbs.run import Run
from semkin.verbs.sets import SetComparison

# An item's place on the map comes from its distances to this many others.
_LANDMARKS = 128


def cluster_items(
    given: Iterable[Any],
    k: int | None,
    threshold: float | None,
    priority: Iterable[float] | Mapping[Any, float] | None,
    job_for: Callable[[list[Any]], tuple[jobs.Job, Run]],
    naming: Naming,
) -> Clustering:
    """Cluster the `given` items. `job_for` prepares the matrix of a list of items with itself."""
    _check_cut(k, threshold)
    given = list(given) if isinstance(given, Iterator) else given
    names, items = labels_and_items(given, "items")
    items = [list(item) if isinstance(item, Iterator) else item for item in items]  # Read twice.
    priorities = _priorities(priority, names)
    job, run, points = _points(items, job_for)
    usable = np.flatnonzero(points >= 0)
    if not len(usable):
        raise InputError("no item has a score, so there is nothing to cluster")
    if k is not None and k > len(usable):
        raise InputError(f"k is {k:,}, but the number of items with a score is {len(usable):,}")

    comparison = job.comparison
    assert isinstance(comparison, MeasuredComparison | SetComparison)
    distances = Distances(job, run, comparison.is_symmetric)
    if threshold is None:
        groups = groups_by_count(distances, k)
    else:
        # A distance is a negated similarity, so the threshold is negated too. A measure that gives
        # distances itself has the `sign` -1, which leaves the threshold as it is.
        groups = groups_within(distances, -comparison.scorer.sign * threshold)
    groups = _largest_first(groups, points[usable])
    # `groups` has a number for each point, and `labels` one for each item, or -1 for no score.
    labels = np.where(points >= 0, groups[points], -1)

    remoteness = np.empty(len(groups))  # Each point's total distance to the others of its group.
    for members in _members(groups):
        remoteness[members] = distances.summed_within(members)
    knowledge = comparison.knowledge
    ancestors = GroupAncestors(knowledge, job.rows, groups)
    clusters = []
    representatives = []
    for label, members in enumerate(_members(labels)):
        typical = _typical(members, points, remoteness, priorities)
        representatives.append(typical[0])
        # A group of several points is named by an ancestor of them all. Failing that, sets are
        # named by the concepts that set them apart, and the last resort is the representative.
        common = ancestors.common(label) if len(typical) > 1 else None
        telling = [] if common is None else [common]
        if not telling and isinstance(comparison, SetComparison):
            telling = ancestors.telling(label)
        terms = [_name_of(knowledge, concept) for concept in telling]
        clusters.append(
            Cluster(
                label,
                len(members),
                tuple(terms or [_own_name(comparison, items[typical[0]])]),
                tuple(names[member] for member in typical),
                None if common is None else Concept._of(knowledge, common),
            )
        )
    shown = ShownItems(naming.listing(given), pandas_index(given), np.array(representatives))
    return Clustering(labels, tuple(clusters), _coordinates(distances, points), names, shown)


def _points(
    items: list[Any], job_for: Callable[[list[Any]], tuple[jobs.Job, Run]]
) -> tuple[jobs.Job, Run, Array]:
    """Return the job that compares all points, how to run it, and each item's point or -1."""
    distinct, place_of_item = _distinct(items)
    check_size(len(distinct))
    job, run = job_for(distinct)
    # An item has a score if it has one with itself.
    scores_with_self = jobs.paired(job, Run(run.workers))
    scored = np.flatnonzero(~np.isnan(scores_with_self))
    job = dataclasses.replace(job, rows=job.rows[scored], columns=job.columns[scored])
    point_of_place = np.full(len(distinct), -1)
    point_of_place[scored] = np.arange(len(scored))
    return job, run, point_of_place[place_of_item]


def _check_cut(k: int | None, threshold: float | None) -> None:
    if k is not None and threshold is not None:
        raise InputError("give either k or threshold, not both")
    if k is not None:
        check_count("k", k)
    if threshold is not None:
        check_number("threshold", threshold, lambda _: True, "on the measure's scale")


def _priorities(priority: Any, names: list[Any]) -> Array:
    """A number for each item. One that is missing comes below all others."""
    if priority is None:
        return np.zeros(len(names))
    if isinstance(priority, Mapping) or _is_indexed_by(priority, names):
        by_name = {_key(name): value for name, value in priority.items()}
        if names and by_name.keys().isdisjoint(map(_key, names)):
            raise InputError(f"priority has none of the items, but {quoted(priority.keys(), 3)}")
        values = [by_name.get(_key(name)) for name in names]
    else:
        values = as_list(priority, "priority")
    if len(values) != len(names):
        raise InputError(f"priority has {len(values):,} numbers for {len(names):,} items")
    for value in values:
        if not (isinstance(value, Real) or is_gap(value)):
            raise InputError(f"a priority must be a number, not {value!r:.60}")
    return np.array([-math.inf if is_gap(value) else value for value in values], float)


def _is_indexed_by(priority: Any, names: list[Any]) -> bool:
    """Whether this is a pandas Series with the items' names as its index, in any order."""
    if not hasattr(priority, "items") or hasattr(priority, "columns"):
        return False
    index = {key for key in priority.keys() if isinstance(key, str)}  # noqa: SIM118
    return any(isinstance(name, str) and name in index for name in names)


def _key(item: Any) -> tuple[str, ...]:
    """Equal for items that are written alike, whatever the order of a set's members."""
    if isinstance(item, str) or not isinstance(item, Iterable):
        return (item_text(item),)
    # The empty string tells a set of one member from that member.
    return ("", *sorted(set(map(item_text, item))))


def _distinct(items: list[Any]) -> tuple[list[Any], Array]:
    """The distinct items, and each item's place among them. They are sorted, so that the order of
    the input changes nothing."""
    keys = list(map(_key, items))
    item_of = dict(zip(keys, items, strict=True))
    place_of = {key: place for place, key in enumerate(sorted(item_of))}
    return [item_of[key] for key in place_of], np.array([place_of[key] for key in keys], np.int64)


def _largest_first(groups: Array, points: Array) -> Array:
    """Each point's group, numbered anew: the most items first, and then by their first item.

    `points` has the point of each item that has one.
    """
    _, firsts, sizes = np.unique(groups[points], return_index=True, return_counts=True)
    ranks: Array = np.argsort(np.lexsort((firsts, -sizes)))
    return ranks[groups]


def _members(labels: Array) -> list[Array]:
    """The positions that have each label from 0 up."""
    positions = np.flatnonzero(labels >= 0)
    starts, members = adjacency(labels[positions], positions, int(labels.max()) + 1)
    return np.split(members, starts[1:-1])


def _typical(members: Array, points: Array, remoteness: Array, priorities: Array) -> list[int]:
    """A group's representative, and then its most central other items, one for each point.

    `members` and the result are positions of items.
    """
    own_points = points[members]
    # Rounding keeps the order of a sum from deciding a tie.
    central_first = members[np.lexsort((own_points, remoteness[own_points].round(9)))]
    # `argmax` takes the first of equal priorities, which is the most central.
    representative = int(central_first[priorities[central_first].argmax()])
    member_at = {points[representative]: representative}
    for member in central_first.tolist():
        if len(member_at) == TYPICAL_SHOWN:
            break
        member_at.setdefault(points[member], member)
    return list(member_at.values())


def _name_of(knowledge: KnowledgeBase, node: int) -> str:
    concept = Concept._of(knowledge, node)
    # A synset's label lists all of its words, so take only the first.
    if knowledge.is_wordnet and concept.words:
        return concept.words[0]
    return concept.label or concept.name


def _own_name(comparison: Comparison, item: Any) -> str:
    """A concept's label, and any other item as it is written."""
    if isinstance(comparison, ConceptComparison):
        return _name_of(comparison.knowledge, find_concept(comparison.knowledge, item))
    return "; ".join(filter(None, _key(item)))


def _coordinates(distances: Distances, points: Array) -> Array:
    """What the map is drawn from: each item's distances to a few points, or zeros if it has none.

    Items that are alike get rows that are alike.
    """
    landmarks = spread(distances.count, _LANDMARKS)
    profiles = distances.between(np.arange(distances.count), landmarks).astype(np.float32)
    coordinates: Array = profiles[points]
    coordinates[points < 0] = 0
    return coordinates
