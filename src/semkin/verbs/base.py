"""The code of the six verbs, for every kind of item: `similarity`, `paired`, `matrix`, `top_k`,
`nearest` and `explain`.

A verb turns its keywords into a `Comparison`, which numbers and scores one kind of item, and a
`Run`, which says on which threads or cluster. `jobs.py` and `nearest.py` then do the work.

With `as_frame`, a verb returns a data frame. A `Listing` has the columns that show some items
there, such as their ids and labels, and the `Naming` of each kind of item makes those.
"""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

import numpy as np

from semkin.engine.arrays import Array
from semkin.engine.storage.strings import Strings
from semkin.errors import InputError, check_choice, check_count
from semkin.explanation import Explanation
from semkin.formats.tables.results import AsFrame, DataFrame, Listing, frame_library
from semkin.measures import DEFAULT, get
from semkin.verbs import jobs, tables
from semkin.verbs.comparison import LEFT, RIGHT, Comparison, keyed, labels_and_items
from semkin.verbs.keywords import Keyword
from semkin.verbs.naming import Naming
from semkin.verbs.nearest import best_candidates
from semkin.verbs.options import ON_UNKNOWN
from semkin.verbs.run import Run

_KEPT_COMPARISONS = 32
_VERB_OPTIONS = ("on_unknown", "workers", "dtype", "progress")
"""The keywords that the verbs use themselves. All others go to the `Comparison`."""

Items = Iterable[Any]
Cols = Items | None
Out = str | os.PathLike[str] | None
Best = tuple[Array, Array]
Neighbors = list[tuple[Any, float]]


class Verbs(ABC):
    """The code of the six verbs. `signatures/` gives them types for each kind of item."""

    _noun: ClassVar[str]
    """What error messages call the items, such as `sets of words`."""
    _keywords: ClassVar[Mapping[str, Keyword]]
    """The keywords that the verbs take for this kind of item."""
    _naming: Naming

    def __init__(self) -> None:
        self._kept: dict[Any, tuple[Comparison, bool, Run]] = {}
        """The latest results of `_prepare`, by their keywords."""

    @abstractmethod
    def _comparison(self, **options: Any) -> Comparison:
        """Make a `Comparison` from the keywords that are meant for it."""

    def _check(self, options: Iterable[str]) -> None:
        """Refuse any keyword that is not in `_keywords`. Each subclass's `_comparison` calls it."""
        for name in options:
            if name not in self._keywords:
                raise InputError(
                    f"unknown option {name!r} for {self._noun}, which take "
                    f"{', '.join(self._keywords)} (a measure's parameters go to the measure)"
                )

    def _prepare(self, options: Mapping[str, Any]) -> tuple[Comparison, bool, Run]:
        """Return the comparison, whether unknown items are errors (`strict`), and how to run.

        The result is kept for later calls with the same keywords, if those can be hashed.
        """
        key: Any = tuple(options.items())
        try:
            return self._kept[key]
        except KeyError:
            pass
        except TypeError:  # A value cannot be hashed. Try again with tuples for lists and sets.
            as_tuples = {
                name: tuple(value)
                for name, value in options.items()
                if isinstance(value, list | set)
            }
            if as_tuples:
                return self._prepare({**options, **as_tuples})
            key = None  # The result will not be kept.
        on_unknown = options.get("on_unknown", ON_UNKNOWN.default)
        check_choice("on_unknown", on_unknown, ON_UNKNOWN.choices)
        run = Run(options.get("workers"), options.get("dtype"), options.get("progress"))
        prepared = self._comparison(**_comparison_options(options)), on_unknown == "raise", run
        if key is not None and _is_immutable(options.get("measure", "")):
            if len(self._kept) >= _KEPT_COMPARISONS:
                self._kept.clear()
            self._kept[key] = prepared
        return prepared

    def _job(self, rows: Items, cols: Cols, options: Mapping[str, Any]) -> tuple[jobs.Job, Run]:
        """Number the items of both sides. Without `cols`, the rows stand on both."""
        comparison, strict, run = self._prepare(options)
        rows = _listed(rows, "rows")
        left = right = comparison.encode(rows, LEFT, strict, run.threads)
        # The rows are numbered again if the right side reads them differently.
        if cols is not None or comparison.sides_differ:
            cols = rows if cols is None else _listed(cols, "cols")
            right = comparison.encode(cols, RIGHT, strict, run.threads)
        # A job that is sent to another process makes its comparison again there, by this.
        remake = partial(self._comparison, **_comparison_options(options))
        return jobs.Job(comparison, remake, left, right), run

    def _listing(self, items: Items, all_labels: bool = False) -> Listing:
        """A caller's items, as a frame shows them. `all_labels` adds each column that has text."""
        return self._naming.listing(items, all_labels=all_labels)

    def _found_listing(self, labels: list[Any]) -> Listing:
        """What `nearest` found, as a frame shows it, where the caller listed no candidates.

        A space of documents overrides this, since what it finds are the ids of its texts.
        """
        return self._naming.labelled(labels, all_labels=True)

    def similarity(self, a: Any, b: Any, **options: Any) -> float:
        """The score of one pair.

        Args:
            a: The first of the pair.
            b: The second.

        Returns:
            The score. Higher is more alike, unless the measure is a distance.
        """
        comparison, strict, _ = self._prepare(options)
        return comparison.one(a, b, strict)

    def paired(
        self, left: Items, right: Items, *, as_frame: AsFrame = False, **options: Any
    ) -> Any:
        """The score of each item with the one at the same position.

        Args:
            left: A list, an array, a pandas Series or any other iterable, but not one string
                or a set.
            right: Another of the same length.
            as_frame: True for a pandas frame of the pairs and their scores, with the index of
                `left`; or `"polars"`.

        Returns:
            A score for each pair, or NaN where there is none. By default they are float64.
        """
        if isinstance(left, set | frozenset) or isinstance(right, set | frozenset):
            raise InputError("paired goes by position, and a set has no order; give two lists")
        library = frame_library(as_frame)
        given = left, right
        left = _listed(left, "left")
        right = _listed(right, "right")
        if len(left) != len(right):
            raise InputError(
                f"paired needs lists of equal length, not {len(left):,} and {len(right):,}"
            )
        scores = jobs.paired(*self._job(left, right, options))
        if not library:
            return scores
        # The column of scores is named after the measure, except for texts.
        is_text = self._naming.noun == "text"
        name = "score" if is_text else get(options.get("measure", DEFAULT)).name
        table = tables.pairs_table(self._naming, given, (left, right), name, scores)
        return table.to_frame(as_frame)

    def matrix(
        self,
        rows: Items,
        cols: Cols = None,
        *,
        out: Out = None,
        as_frame: AsFrame = False,
        **options: Any,
    ) -> Any:
        """The score of every row with every column.

        Args:
            rows: A list, an array, a pandas Series or any other iterable, but not one string. Of
                a mapping to texts or sets, the values are scored.
            cols: Another; by default, the rows themselves.
            out: A `.npy` file to stream the matrix to. It is then returned memory-mapped.
            as_frame: True for a pandas frame with labelled rows and columns, or `"polars"` for
                one whose first column has the rows' labels.

        Returns:
            The scores, of shape (rows, cols), with NaN where there is none. By default they are
            float32.
        """
        if library := frame_library(as_frame):
            return self._matrix_frame(library, _reusable(rows), _reusable(cols), out, options)
        job, run = self._job(rows, cols, options)
        return jobs.matrix(job, run) if out is None else jobs.matrix_file(job, run, out)

    def _matrix_frame(
        self, library: Any, rows: Items, cols: Cols, out: Out, options: Mapping[str, Any]
    ) -> DataFrame:
        """`matrix`, as a frame of `library`, which is the module pandas or polars."""
        from semkin.formats.tables.result_frames import matrix_frame

        job, run = self._job(rows, cols, options)
        if out is not None:
            scores = jobs.matrix_file(job, run, out)
        elif library.__name__ == "polars" and job.comparison.is_symmetric:
            # polars stores each column in one piece. Scoring with the sides swapped gives that
            # layout, and is quicker than copying the matrix into it.
            scores = jobs.matrix(replace(job, rows=job.columns, columns=job.rows), run).T
        else:
            scores = jobs.matrix(job, run)
        down = across = self._listing(rows).headings
        if cols is not None:
            across = self._listing(cols).headings
        return matrix_frame(library, scores, down, across)

    def top_k(
        self,
        rows: Items,
        cols: Cols = None,
        k: int = 10,
        *,
        as_frame: AsFrame = False,
        **options: Any,
    ) -> Any:
        """The best columns of each row.

        The whole matrix is never held. Ties go to the earlier column.

        Args:
            rows: A list, an array, a pandas Series or any other iterable, but not one string. Of
                a mapping to texts or sets, the values are scored.
            cols: Another; by default, the rows themselves, each without its own position.
            k: How many to keep for each row.
            as_frame: True for a pandas frame with a row for each neighbor, or `"polars"`.

        Returns:
            The positions in `cols` and the scores (by default float32), each of shape (rows, k)
            and best first. -1 and NaN stand where fewer than `k` scores exist.
        """
        k = check_count("k", k)
        library = frame_library(as_frame)
        rows = _reusable(rows)
        cols = _reusable(cols)
        best = jobs.top_k(*self._job(rows, cols, options), k, skip_own=cols is None)
        if not library:
            return best
        items = self._listing(rows)
        others = items if cols is None else self._listing(cols)
        return tables.neighbors_table(self._naming, items, others, best).to_frame(as_frame)

    def nearest(
        self,
        query: Any,
        k: int = 10,
        among: Cols = None,
        *,
        as_frame: AsFrame = False,
        **options: Any,
    ) -> Any:
        """The best items for one query.

        Args:
            query: What to find the like of.
            k: The most results to give.
            among: The candidates. If it is a mapping, its values are scored and its keys label
                the results.
            as_frame: True for a pandas frame with a row for each result, or `"polars"`.

        Returns:
            A list of (candidate, score). Those with no score are left out. If a tie runs past the
            last, the list's `tied` is the number of candidates in it. For sets it also warns.
        """
        comparison, strict, run = self._prepare(options)
        k = check_count("k", k)
        library = frame_library(as_frame)
        among = _reusable(among)
        ranking = best_candidates(comparison, _reusable(query), k, among, strict, run.threads)
        if not library:
            return ranking
        if among is None:
            found = self._found_listing([label for label, _ in ranking])
        else:
            found = self._listing(among, all_labels=True).at(np.array(ranking.places, int))
        scores = [score for _, score in ranking]
        return tables.nearest_table(self._naming, found, scores).to_frame(as_frame)

    def explain(self, a: Any, b: Any, **options: Any) -> Explanation:
        """The score of one pair, and why.

        Args:
            a: The first of the pair.
            b: The second.

        Returns:
            An `Explanation`, which prints as text. If there is no score, its `reason` says why.
        """
        comparison, strict, _ = self._prepare(options)
        return comparison.explain(a, b, strict)


def naming_of(verbs: Verbs) -> Naming:
    """How the tables of these verbs name their items."""
    return verbs._naming


def _reusable(items: Any) -> Any:
    """The same items, in a form that can be read twice: once to score and once to label them.

    A frame of a column `id` and one other becomes a mapping. Anything else, even None, is kept.
    """
    return list(items) if isinstance(items, Iterator) else keyed(items)


def _listed(items: Items, name: str) -> Any:
    """The items as a list, or a mapping's values. `name` is the argument's, for error messages.

    Packed `Strings` stay as they are, since they are quicker to look up.
    """
    return items if isinstance(items, Strings) else labels_and_items(items, name)[1]


def _comparison_options(options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if name not in _VERB_OPTIONS}


def _is_immutable(measure: object) -> bool:
    """Whether a measure is a name or a frozen dataclass, and so is safe as the key of a cache."""
    # Ask the class itself, since a plain subclass of a frozen dataclass may add mutable state.
    declared = vars(type(measure)).get("__dataclass_params__")
    return isinstance(measure, str) or bool(declared and declared.frozen)
