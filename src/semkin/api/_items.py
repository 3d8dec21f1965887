"""The base classes of `taxonomy.words`, `taxonomy.concepts` and their `sets`.

They add `cluster` to the six verbs, and tell the verbs which `Comparison` to make: the object that
numbers and scores one kind of item.
"""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.verbs.base import Verbs
from semkin.verbs.comparison import Comparison
from semkin.verbs.concepts import ConceptComparison
from semkin.verbs.naming import Naming
from semkin.verbs.options import SET_OPTIONS
from semkin.verbs.words import WordComparison

if TYPE_CHECKING:
    from semkin.clustering import Clustering


class _TaxonomyVerbs(Verbs):
    """The six verbs, and `cluster`."""

    def cluster(
        self,
        items: Iterable[Any],
        k: int | None = None,
        *,
        threshold: float | None = None,
        priority: Iterable[float] | Mapping[Any, float] | None = None,
        **options: Any,
    ) -> "Clustering":
        """Put items that are alike into named groups, each with a representative.

        Args:
            items: A list, an array or a pandas Series. Of a mapping to texts or sets, the values
                are clustered, and the keys name them. Repeats are never parted.
            k: The number of clusters, by Ward's linkage. With neither this nor `threshold`, it
                is the number up to 30 that parts the items most cleanly.
            threshold: The score that every pair in a cluster must reach, by complete linkage. For
                a distance it is the most, and a directed measure must reach it both ways.
            priority: A number for each item, as a list or a mapping. The highest in a cluster
                makes its representative, so negate p-values. By default that is the most central.
            **options: The keywords of `matrix`, such as `measure`.

        Returns:
            Each item's cluster as `labels`, with -1 for one that has no score, and each
            cluster's name and representative in `clusters`.

        Raises:
            LimitError: The pairs of distinct items do not fit in memory.

        Example:
            >>> words = ["car", "joy", "truck", "fear", "anger"]
            >>> groups = semkin.wordnet().words.cluster(words, k=2)
            >>> groups.labels.tolist(), [cluster.name for cluster in groups.clusters]
            ([1, 0, 1, 0, 0], ['emotion', 'motor vehicle'])
        """
        from semkin.verbs.grouping.verb import cluster_items

        job_for = partial(self._job, cols=None, options=options)
        return cluster_items(items, k, threshold, priority, job_for, self._naming)


class _Items(_TaxonomyVerbs):
    """The verbs on single words or concepts. A subclass names its comparison in `_kind`."""

    _kind: ClassVar[type[ConceptComparison | WordComparison]]

    def __init__(self, knowledge: KnowledgeBase) -> None:
        super().__init__()
        self._knowledge = knowledge
        of_concepts = self._kind is ConceptComparison
        self._naming = Naming("concept", knowledge) if of_concepts else Naming("word")

    def _comparison(self, **options: Any) -> ConceptComparison | WordComparison:
        self._check(options)
        return self._kind(self._knowledge, **options)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._knowledge,)


class _Sets(_TaxonomyVerbs):
    """The verbs on sets whose members are compared by `items`."""

    def __init__(self, items: _Items) -> None:
        super().__init__()
        self._items = items
        self._naming = Naming("set", items._naming.knowledge)

    def _comparison(
        self, combine: str = SET_OPTIONS["combine"].default, **options: Any
    ) -> Comparison:
        from semkin.verbs.sets import SetComparison

        self._check(options)
        return SetComparison(self._items._comparison(**options), combine)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._items,)
