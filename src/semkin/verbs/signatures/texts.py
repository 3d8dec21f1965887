"""The six verbs on texts, as an editor, mypy and `help()` show them.

Each method has its own types and example, and leaves the work to `Verbs`.
"""
# These methods take fewer keywords than those of `Verbs` on purpose: only those that suit texts.
# mypy: disable-error-code="override"

from typing import Any, Unpack, overload

from semkin.engine.arrays import Array
from semkin.explanation import Explanation
from semkin.formats.tables.results import AsFrame, DataFrame
from semkin.verbs.base import Best, Cols, Items, Neighbors, Out, Verbs
from semkin.verbs.keywords import (
    TextOptions,
    keywords_of,
    with_full_help,
)
from semkin.verbs.naming import Naming
from semkin.verbs.options import Option


@with_full_help
class TextVerbs(Verbs):
    _noun = "documents"
    _naming = Naming("text")
    _keywords = keywords_of(
        TextOptions,
        measure=Option(
            "NAME", "in `onto`, `best-match` and `hybrid`, a measure in place of the space's"
        ),
        on_unknown=Option(
            "RULE", "at a text with no usable word: stop, give NaN, or (None) also warn"
        ),
    )

    def similarity(self, a: str, b: str, **options: Unpack[TextOptions]) -> float:
        """The score of two texts, or NaN if they cannot be compared.

        Example:
            >>> space = semkin.DocumentSpace()
            >>> round(space.similarity("The physician bought a car", "A doctor purchased a car"), 1)
            0.9
        """
        comparison, strict, _ = self._prepare(options)
        return comparison.one(a, b, strict)

    @overload
    def paired(self, left: Items, right: Items, **options: Unpack[TextOptions]) -> Array: ...
    @overload
    def paired(
        self, left: Items, right: Items, *, as_frame: AsFrame, **options: Unpack[TextOptions]
    ) -> DataFrame: ...
    def paired(
        self,
        left: Items,
        right: Items,
        *,
        as_frame: AsFrame = False,
        **options: Unpack[TextOptions],
    ) -> Any:
        """An array with the score of each text in `left` and the one beside it in `right`.

        Example:
            >>> space = semkin.DocumentSpace()
            >>> scores = space.paired(["a doctor", "a doctor"], ["a physician", "a printer"])
            >>> bool(scores[0] > scores[1])
            True
        """
        return super().paired(left, right, as_frame=as_frame, **options)

    @overload
    def matrix(
        self, rows: Items, cols: Cols = None, *, out: Out = None, **options: Unpack[TextOptions]
    ) -> Array: ...
    @overload
    def matrix(
        self,
        rows: Items,
        cols: Cols = None,
        *,
        out: Out = None,
        as_frame: AsFrame,
        **options: Unpack[TextOptions],
    ) -> DataFrame: ...
    def matrix(
        self,
        rows: Items,
        cols: Cols = None,
        *,
        out: Out = None,
        as_frame: AsFrame = False,
        **options: Unpack[TextOptions],
    ) -> Any:
        """An array with the score of each text in `rows` and each in `cols`.

        Example:
            >>> space = semkin.DocumentSpace()
            >>> space.matrix(["a doctor", "a printer"], ["a physician", "paper", "a nurse"]).shape
            (2, 3)
        """
        return super().matrix(rows, cols, out=out, as_frame=as_frame, **options)

    @overload
    def top_k(
        self, rows: Items, cols: Cols = None, k: int = 10, **options: Unpack[TextOptions]
    ) -> Best: ...
    @overload
    def top_k(
        self,
        rows: Items,
        cols: Cols = None,
        k: int = 10,
        *,
        as_frame: AsFrame,
        **options: Unpack[TextOptions],
    ) -> DataFrame: ...
    def top_k(
        self,
        rows: Items,
        cols: Cols = None,
        k: int = 10,
        *,
        as_frame: AsFrame = False,
        **options: Unpack[TextOptions],
    ) -> Any:
        """For each text in `rows`, the positions and the scores of its `k` best in `cols`.

        Example:
            >>> space = semkin.DocumentSpace()
            >>> positions, scores = space.top_k(["a doctor"], ["a printer", "a physician"], k=1)
            >>> positions.tolist()
            [[1]]
        """
        return super().top_k(rows, cols, k, as_frame=as_frame, **options)

    @overload
    def nearest(
        self, query: str, k: int = 10, among: Cols = None, **options: Unpack[TextOptions]
    ) -> Neighbors: ...
    @overload
    def nearest(
        self,
        query: str,
        k: int = 10,
        among: Cols = None,
        *,
        as_frame: AsFrame,
        **options: Unpack[TextOptions],
    ) -> DataFrame: ...
    def nearest(
        self,
        query: str,
        k: int = 10,
        among: Cols = None,
        *,
        as_frame: AsFrame = False,
        **options: Unpack[TextOptions],
    ) -> Any:
        """The `k` texts most like `query`, with their scores, best first.

        Without `among`, the corpus is searched and its ids label the results. A stored copy of the
        query is a hit like any other.

        Example:
            >>> space = semkin.DocumentSpace().fit(["My printer jams", "Refund me"], ids=["a", "b"])
            >>> [name for name, score in space.nearest("repayment", k=1)]
            ['b']
        """
        return super().nearest(query, k, among, as_frame=as_frame, **options)

    def explain(self, a: str, b: str, **options: Unpack[TextOptions]) -> Explanation:
        """The score of two texts, and the pairs of words that carry most of it.

        Example:
            >>> space = semkin.DocumentSpace()
            >>> best = space.explain("The physician is late", "Call a doctor").matches[0]
            >>> best.a, best.b
            ('physician', 'doctor')
        """
        return super().explain(a, b, **options)
