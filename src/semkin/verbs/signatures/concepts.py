"""The types and examples of the six verbs on concepts, and on sets of concepts."""
# Each class takes fewer keywords than `Verbs` does, so that a type checker refuses the others.
# mypy: disable-error-code="override"

from collections.abc import Iterable
from typing import Any, Unpack, overload

from semkin.engine.arrays import Array
from semkin.explanation import Explanation
from semkin.formats.tables.results import AsFrame, DataFrame
from semkin.verbs.base import Best, Cols, Items, Neighbors, Out, Verbs
from semkin.verbs.keywords import (
    ConceptLike,
    Options,
    SetOptions,
    keywords_of,
    with_full_help,
)

ConceptSet = str | Iterable[ConceptLike]


@with_full_help
class ConceptVerbs(Verbs):
    _noun = "concepts"
    _keywords = keywords_of(Options)

    def similarity(self, a: ConceptLike, b: ConceptLike, **options: Unpack[Options]) -> float:
        """The score of two concepts, or NaN if they cannot be compared.

        Example:
            >>> concepts = semkin.wordnet().concepts
            >>> concepts.similarity("dog.n.01", "cat.n.01", measure="path")
            0.2
        """
        comparison, strict, _ = self._prepare(options)
        return comparison.one(a, b, strict)

    @overload
    def paired(self, left: Items, right: Items, **options: Unpack[Options]) -> Array: ...
    @overload
    def paired(
        self, left: Items, right: Items, *, as_frame: AsFrame, **options: Unpack[Options]
    ) -> DataFrame: ...
    def paired(
        self, left: Items, right: Items, *, as_frame: AsFrame = False, **options: Unpack[Options]
    ) -> Any:
        """An array with the score of each concept in `left` and the one beside it in `right`.

        Example:
            >>> pets = semkin.from_edges([("cat", "pet"), ("dog", "pet"), ("pug", "dog")])
            >>> pets.concepts.paired(["cat", "dog"], ["pug", "pug"], measure="path")
            array([0.25, 0.5 ])
        """
        return super().paired(left, right, as_frame=as_frame, **options)

    @overload
    def matrix(
        self, rows: Items, cols: Cols = None, *, out: Out = None, **options: Unpack[Options]
    ) -> Array: ...
    @overload
    def matrix(
        self,
        rows: Items,
        cols: Cols = None,
        *,
        out: Out = None,
        as_frame: AsFrame,
        **options: Unpack[Options],
    ) -> DataFrame: ...
    def matrix(
        self,
        rows: Items,
        cols: Cols = None,
        *,
        out: Out = None,
        as_frame: AsFrame = False,
        **options: Unpack[Options],
    ) -> Any:
        """An array with the score of each concept in `rows` and each in `cols`.

        Example:
            >>> pets = semkin.from_edges([("cat", "pet"), ("dog", "pet"), ("pug", "dog")])
            >>> pets.concepts.matrix(["cat", "pug"], measure="path").tolist()
            [[1.0, 0.25], [0.25, 1.0]]
        """
        return super().matrix(rows, cols, out=out, as_frame=as_frame, **options)

    @overload
    def top_k(
        self, rows: Items, cols: Cols = None, k: int = 10, **options: Unpack[Options]
    ) -> Best: ...
    @overload
    def top_k(
        self,
        rows: Items,
        cols: Cols = None,
        k: int = 10,
        *,
        as_frame: AsFrame,
        **options: Unpack[Options],
    ) -> DataFrame: ...
    def top_k(
        self,
        rows: Items,
        cols: Cols = None,
        k: int = 10,
        *,
        as_frame: AsFrame = False,
        **options: Unpack[Options],
    ) -> Any:
        """For each concept in `rows`, the positions and the scores of its `k` best in `cols`.

        Example:
            >>> pets = semkin.from_edges([("cat", "pet"), ("dog", "pet"), ("pug", "dog")])
            >>> positions, scores = pets.concepts.top_k(["pug"], ["cat", "dog"], 1, measure="path")
            >>> positions.tolist(), scores.tolist()
            ([[1]], [[0.5]])
        """
        return super().top_k(rows, cols, k, as_frame=as_frame, **options)

    @overload
    def nearest(
        self, query: ConceptLike, k: int = 10, among: Cols = None, **options: Unpack[Options]
    ) -> Neighbors: ...
    @overload
    def nearest(
        self,
        query: ConceptLike,
        k: int = 10,
        among: Cols = None,
        *,
        as_frame: AsFrame,
        **options: Unpack[Options],
    ) -> DataFrame: ...
    def nearest(
        self,
        query: ConceptLike,
        k: int = 10,
        among: Cols = None,
        *,
        as_frame: AsFrame = False,
        **options: Unpack[Options],
    ) -> Any:
        """The `k` concepts most like `query`, with their scores, best first.

        Without `among`, the whole taxonomy is searched, less offensive concepts and, unless the
        query is one, named individuals. The query is left out.

        Example:
            >>> pets = semkin.from_edges([("cat", "pet"), ("dog", "pet"), ("pug", "dog")])
            >>> pets.concepts.nearest("pug", k=1, measure="path")
            [('dog', 0.5)]
        """
        return super().nearest(query, k, among, as_frame=as_frame, **options)

    def explain(self, a: ConceptLike, b: ConceptLike, **options: Unpack[Options]) -> Explanation:
        """The score of two concepts, and the links that make it.

        Example:
            >>> concepts = semkin.wordnet().concepts
            >>> concepts.explain("dog.n.01", "cat.n.01").subsumer
            'carnivore.n.01'
        """
        return super().explain(a, b, **options)


@with_full_help
class ConceptSetVerbs(Verbs):
    _noun = "sets of concepts"
    _keywords = keywords_of(SetOptions)

    def similarity(self, a: ConceptSet, b: ConceptSet, **options: Unpack[SetOptions]) -> float:
        """The score of two sets of concepts, or NaN if they cannot be compared.

        Example:
            >>> pets = semkin.from_edges([("cat", "pet"), ("dog", "pet"), ("pug", "dog")])
            >>> pets.concepts.sets.similarity(["cat", "dog"], ["pug"], measure="simui")
            0.5
        """
        comparison, strict, _ = self._prepare(options)
        return comparison.one(a, b, strict)

    @overload
    def paired(self, left: Items, right: Items, **options: Unpack[SetOptions]) -> Array: ...
    @overload
    def paired(
        self, left: Items, right: Items, *, as_frame: AsFrame, **options: Unpack[SetOptions]
    ) -> DataFrame: ...
    def paired(
        self, left: Items, right: Items, *, as_frame: AsFrame = False, **options: Unpack[SetOptions]
    ) -> Any:
        """An array with the score of each set in `left` and the one beside it in `right`.

        Example:
            >>> pets = semkin.from_edges([("cat", "pet"), ("dog", "pet"), ("pug", "dog")])
            >>> pets.concepts.sets.paired([["cat", "dog"]], [["dog"]], measure="wup", combine="max")
            array([1.])
        """
        return super().paired(left, right, as_frame=as_frame, **options)

    @overload
    def matrix(
        self, rows: Items, cols: Cols = None, *, out: Out = None, **options: Unpack[SetOptions]
    ) -> Array: ...
    @overload
    def matrix(
        self,
        rows: Items,
        cols: Cols = None,
        *,
        out: Out = None,
        as_frame: AsFrame,
        **options: Unpack[SetOptions],
    ) -> DataFrame: ...
    def matrix(
        self,
        rows: Items,
        cols: Cols = None,
        *,
        out: Out = None,
        as_frame: AsFrame = False,
        **options: Unpack[SetOptions],
    ) -> Any:
        """An array with the score of each set in `rows` and each in `cols`.

        Example:
            >>> pets = semkin.from_edges([("cat", "pet"), ("dog", "pet"), ("pug", "dog")])
            >>> pets.concepts.sets.matrix([["cat", "dog"], ["pug"]], measure="simui").tolist()
            [[1.0, 0.5], [0.5, 1.0]]
        """
        return super().matrix(rows, cols, out=out, as_frame=as_frame, **options)

    @overload
    def top_k(
        self, rows: Items, cols: Cols = None, k: int = 10, **options: Unpack[SetOptions]
    ) -> Best: ...
    @overload
    def top_k(
        self,
        rows: Items,
        cols: Cols = None,
        k: int = 10,
        *,
        as_frame: AsFrame,
        **options: Unpack[SetOptions],
    ) -> DataFrame: ...
    def top_k(
        self,
        rows: Items,
        cols: Cols = None,
        k: int = 10,
        *,
        as_frame: AsFrame = False,
        **options: Unpack[SetOptions],
    ) -> Any:
        """For each set in `rows`, the positions and the scores of its `k` best in `cols`.

        Example:
            >>> pets = semkin.from_edges([("cat", "pet"), ("dog", "pet"), ("pug", "dog")])
            >>> positions, scores = pets.concepts.sets.top_k([["pug"]], [["cat"], ["dog"]], k=1)
            >>> positions.tolist()
            [[1]]
        """
        return super().top_k(rows, cols, k, as_frame=as_frame, **options)

    @overload
    def nearest(
        self, query: ConceptSet, k: int = 10, among: Cols = None, **options: Unpack[SetOptions]
    ) -> Neighbors: ...
    @overload
    def nearest(
        self,
        query: ConceptSet,
        k: int = 10,
        among: Cols = None,
        *,
        as_frame: AsFrame,
        **options: Unpack[SetOptions],
    ) -> DataFrame: ...
    def nearest(
        self,
        query: ConceptSet,
        k: int = 10,
        among: Cols = None,
        *,
        as_frame: AsFrame = False,
        **options: Unpack[SetOptions],
    ) -> Any:
        """The `k` sets of concepts most like `query`, with their scores, best first.

        Without `among`, the annotated items are searched. The query is left out.

        Example:
            >>> pets = semkin.from_edges([("cat", "pet"), ("dog", "pet"), ("pug", "dog")])
            >>> homes = pets.with_annotations({"farm": ["cat", "dog"], "flat": ["cat"]})
            >>> homes.concepts.sets.nearest(["pug"], measure="simui")
            [('farm', 0.5), ('flat', 0.25)]
        """
        return super().nearest(query, k, among, as_frame=as_frame, **options)

    def explain(self, a: ConceptSet, b: ConceptSet, **options: Unpack[SetOptions]) -> Explanation:
        """The score of two sets of concepts, and the matches or the ancestors that make it.

        Example:
            >>> pets = semkin.from_edges([("cat", "pet"), ("dog", "pet"), ("pug", "dog")])
            >>> why = pets.concepts.sets.explain(["cat", "dog"], ["pug"], measure="path")
            >>> [(match.a, match.b, match.score) for match in why.matches]
            [('dog', 'pug', 0.5), ('cat', 'pug', 0.25)]
        """
        return super().explain(a, b, **options)
