"""The types and examples of the six verbs on words, and on sets of words."""
# `Verbs` does the work and takes any keyword. These classes narrow its signatures for type checkers
# and for `help()`, which mypy would report as a faulty override.
# mypy: disable-error-code="override"

from collections.abc import Iterable
from typing import Any, Unpack, overload

from semkin.engine.arrays import Array
from semkin.explanation import Explanation
from semkin.formats.tables.results import AsFrame, DataFrame
from semkin.verbs.base import Best, Cols, Items, Neighbors, Out, Verbs
from semkin.verbs.keywords import (
    WordOptions,
    WordSetOptions,
    keywords_of,
    with_full_help,
)


@with_full_help
class WordVerbs(Verbs):
    _noun = "words"
    _keywords = keywords_of(WordOptions)

    def similarity(self, a: str, b: str, **options: Unpack[WordOptions]) -> float:
        """The score of two words, or NaN if they cannot be compared.

        Example:
            >>> words = semkin.wordnet().words
            >>> round(words.similarity("car", "bus", measure="wup", pos="n", senses="first"), 3)
            0.667
        """
        comparison, strict, _ = self._prepare(options)
        return comparison.one(a, b, strict)

    @overload
    def paired(self, left: Items, right: Items, **options: Unpack[WordOptions]) -> Array: ...
    @overload
    def paired(
        self, left: Items, right: Items, *, as_frame: AsFrame, **options: Unpack[WordOptions]
    ) -> DataFrame: ...
    def paired(
        self,
        left: Items,
        right: Items,
        *,
        as_frame: AsFrame = False,
        **options: Unpack[WordOptions],
    ) -> Any:
        """An array with the score of each word in `left` and the one beside it in `right`.

        Example:
            >>> words = semkin.wordnet().words
            >>> words.paired(["car", "geese"], ["bicycle", "duck"], measure="path").round(3)
            array([0.333, 0.333])
        """
        return super().paired(left, right, as_frame=as_frame, **options)

    @overload
    def matrix(
        self, rows: Items, cols: Cols = None, *, out: Out = None, **options: Unpack[WordOptions]
    ) -> Array: ...
    @overload
    def matrix(
        self,
        rows: Items,
        cols: Cols = None,
        *,
        out: Out = None,
        as_frame: AsFrame,
        **options: Unpack[WordOptions],
    ) -> DataFrame: ...
    def matrix(
        self,
        rows: Items,
        cols: Cols = None,
        *,
        out: Out = None,
        as_frame: AsFrame = False,
        **options: Unpack[WordOptions],
    ) -> Any:
        """An array with the score of each word in `rows` and each in `cols`.

        Example:
            >>> words = semkin.wordnet().words
            >>> words.matrix(["cat", "dog"], ["tiger", "wolf", "happy"], measure="wup").round(2)
            array([[0.97, 0.86,  nan],
                   [0.83, 0.93,  nan]], dtype=float32)
        """
        return super().matrix(rows, cols, out=out, as_frame=as_frame, **options)

    @overload
    def top_k(
        self, rows: Items, cols: Cols = None, k: int = 10, **options: Unpack[WordOptions]
    ) -> Best: ...
    @overload
    def top_k(
        self,
        rows: Items,
        cols: Cols = None,
        k: int = 10,
        *,
        as_frame: AsFrame,
        **options: Unpack[WordOptions],
    ) -> DataFrame: ...
    def top_k(
        self,
        rows: Items,
        cols: Cols = None,
        k: int = 10,
        *,
        as_frame: AsFrame = False,
        **options: Unpack[WordOptions],
    ) -> Any:
        """For each word in `rows`, the positions and the scores of its `k` best in `cols`.

        Example:
            >>> words = semkin.wordnet().words
            >>> positions, scores = words.top_k(["car", "cat", "bus", "dog"], k=1, measure="wup")
            >>> positions.ravel().tolist()
            [2, 3, 0, 1]
        """
        return super().top_k(rows, cols, k, as_frame=as_frame, **options)

    @overload
    def nearest(
        self, query: str, k: int = 10, among: Cols = None, **options: Unpack[WordOptions]
    ) -> Neighbors: ...
    @overload
    def nearest(
        self,
        query: str,
        k: int = 10,
        among: Cols = None,
        *,
        as_frame: AsFrame,
        **options: Unpack[WordOptions],
    ) -> DataFrame: ...
    def nearest(
        self,
        query: str,
        k: int = 10,
        among: Cols = None,
        *,
        as_frame: AsFrame = False,
        **options: Unpack[WordOptions],
    ) -> Any:
        """The `k` words most like `query`, with their scores, best first.

        Without `among`, the language's words are searched. That leaves out offensive senses,
        inflections of the query, and named individuals unless the query is one.
        `among=taxonomy.words` searches them all. The query is left out.

        Example:
            >>> words = semkin.wordnet().words
            >>> words.nearest("dog", k=2, among=["car", "fox", "puppy"], measure="path")
            [('puppy', 0.5), ('fox', 0.3333333333333333)]
        """
        return super().nearest(query, k, among, as_frame=as_frame, **options)

    def explain(self, a: str, b: str, **options: Unpack[WordOptions]) -> Explanation:
        """The score of two words, and the senses and the links that make it.

        Example:
            >>> words = semkin.wordnet().words
            >>> words.explain("dog", "cat", measure="wup", senses="first").subsumer
            'carnivore.n.01'
        """
        return super().explain(a, b, **options)


@with_full_help
class WordSetVerbs(Verbs):
    _noun = "sets of words"
    _keywords = keywords_of(WordSetOptions)

    def similarity(
        self, a: Iterable[str], b: Iterable[str], **options: Unpack[WordSetOptions]
    ) -> float:
        """The score of two sets of words, or NaN if they cannot be compared.

        Example:
            >>> sets = semkin.wordnet().words.sets
            >>> sets.similarity(["car", "dog"], ["automobile"], measure="path", combine="max")
            1.0
        """
        comparison, strict, _ = self._prepare(options)
        return comparison.one(a, b, strict)

    @overload
    def paired(self, left: Items, right: Items, **options: Unpack[WordSetOptions]) -> Array: ...
    @overload
    def paired(
        self, left: Items, right: Items, *, as_frame: AsFrame, **options: Unpack[WordSetOptions]
    ) -> DataFrame: ...
    def paired(
        self,
        left: Items,
        right: Items,
        *,
        as_frame: AsFrame = False,
        **options: Unpack[WordSetOptions],
    ) -> Any:
        """An array with the score of each set in `left` and the one beside it in `right`.

        Example:
            >>> sets = semkin.wordnet().words.sets
            >>> sets.paired([["car", "bus"]], [["automobile"]], measure="path")
            array([0.875])
        """
        return super().paired(left, right, as_frame=as_frame, **options)

    @overload
    def matrix(
        self, rows: Items, cols: Cols = None, *, out: Out = None, **options: Unpack[WordSetOptions]
    ) -> Array: ...
    @overload
    def matrix(
        self,
        rows: Items,
        cols: Cols = None,
        *,
        out: Out = None,
        as_frame: AsFrame,
        **options: Unpack[WordSetOptions],
    ) -> DataFrame: ...
    def matrix(
        self,
        rows: Items,
        cols: Cols = None,
        *,
        out: Out = None,
        as_frame: AsFrame = False,
        **options: Unpack[WordSetOptions],
    ) -> Any:
        """An array with the score of each set in `rows` and each in `cols`.

        Example:
            >>> sets = semkin.wordnet().words.sets
            >>> sets.matrix([["car", "bus"], ["automobile"]], measure="path").tolist()
            [[1.0, 0.875], [0.875, 1.0]]
        """
        return super().matrix(rows, cols, out=out, as_frame=as_frame, **options)

    @overload
    def top_k(
        self, rows: Items, cols: Cols = None, k: int = 10, **options: Unpack[WordSetOptions]
    ) -> Best: ...
    @overload
    def top_k(
        self,
        rows: Items,
        cols: Cols = None,
        k: int = 10,
        *,
        as_frame: AsFrame,
        **options: Unpack[WordSetOptions],
    ) -> DataFrame: ...
    def top_k(
        self,
        rows: Items,
        cols: Cols = None,
        k: int = 10,
        *,
        as_frame: AsFrame = False,
        **options: Unpack[WordSetOptions],
    ) -> Any:
        """For each set in `rows`, the positions and the scores of its `k` best in `cols`.

        Example:
            >>> sets = semkin.wordnet().words.sets
            >>> positions, scores = sets.top_k([["wolf"]], [["car", "bus"], ["cat", "dog"]], k=1)
            >>> positions.tolist()
            [[1]]
        """
        return super().top_k(rows, cols, k, as_frame=as_frame, **options)

    @overload
    def nearest(
        self,
        query: Iterable[str],
        k: int = 10,
        among: Cols = None,
        **options: Unpack[WordSetOptions],
    ) -> Neighbors: ...
    @overload
    def nearest(
        self,
        query: Iterable[str],
        k: int = 10,
        among: Cols = None,
        *,
        as_frame: AsFrame,
        **options: Unpack[WordSetOptions],
    ) -> DataFrame: ...
    def nearest(
        self,
        query: Iterable[str],
        k: int = 10,
        among: Cols = None,
        *,
        as_frame: AsFrame = False,
        **options: Unpack[WordSetOptions],
    ) -> Any:
        """The `k` sets of words most like `query`, with their scores, best first.

        `among` must be given. The query is left out.

        Example:
            >>> sets = semkin.wordnet().words.sets
            >>> topics = {"traffic": ["car", "bus"], "pets": ["cat", "dog"]}
            >>> [topic for topic, score in sets.nearest(["wolf", "fox"], among=topics)]
            ['pets', 'traffic']
        """
        return super().nearest(query, k, among, as_frame=as_frame, **options)

    def explain(
        self, a: Iterable[str], b: Iterable[str], **options: Unpack[WordSetOptions]
    ) -> Explanation:
        """The score of two sets of words, and each member's best match.

        Example:
            >>> sets = semkin.wordnet().words.sets
            >>> why = sets.explain(["car", "dog"], ["wolf", "automobile"])
            >>> [(match.a, match.b) for match in why.matches]
            [('car', 'automobile'), ('dog', 'wolf')]
        """
        return super().explain(a, b, **options)
