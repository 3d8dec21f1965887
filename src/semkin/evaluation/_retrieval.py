"""Measuring how well search finds the texts that people judged relevant to queries.

The figures are nDCG, mean average precision (MAP) and recall, worked out as by TREC's `trec_eval`.
Here *measures* means these three, and not the rules that score concepts.

A *judgment* gives a text a *grade* for a query, and above 0 is relevant. A *ranking* is one way to
order the hits: `default`, `words`, which leaves out any encoder, or `bm25`, which is plain BM25.
"""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from semkin.engine.arrays import Array
from semkin.engine.threads import slices, thread_count
from semkin.errors import InputError, UnsupportedError, check_count, quoted
from semkin.formats.tables.results import DataFrame, FrameLibrary, ResultTable
from semkin.formats.tables.writers import aligned_lines
from semkin.verbs.comparison import as_list
from semkin.verbs.options import Ranking
from semkin.verbs.texts import checked_texts

if TYPE_CHECKING:
    from semkin.documents.space import DocumentSpace

RECALL_DEPTH = 100
MAP_DEPTH = 1000
_QUERIES_AT_ONCE = 2048

Judged = Collection[str | int] | Mapping[Any, float]
"""The ids of the relevant texts, or each judged id with its grade."""


@dataclass(frozen=True, eq=False)
class RankingResult:
    """One ranking's means over the queries.

    Attributes:
        ranking: Its name, as `search` takes it.
        ndcg: The discounted gain of the first `k` hits, as a share of the best possible.
        map: The mean average precision of the first 1,000.
        recall: The share of the relevant texts that are among the first 100.
        ndcg_by_query: For each query that has a judgment, in order.
    """

    ranking: str
    ndcg: float
    map: float
    recall: float
    ndcg_by_query: Array = field(repr=False)


@dataclass(frozen=True, eq=False)
class SearchEvaluation:
    """What `evaluate_search` finds. It prints as a table, and a ranking's name gives its result.

    Attributes:
        results: One for each ranking, with plain BM25 last.
        k: The depth of nDCG.
        queries: How many queries the means are over.
        unjudged: How many more were left out, since no text was judged for them.
        missing: The relevant ids that the corpus lacks. They count as not found.
    """

    results: tuple[RankingResult, ...]
    k: int
    queries: int
    unjudged: int
    missing: tuple[str, ...]

    def __getitem__(self, ranking: str) -> RankingResult:
        return {result.ranking: result for result in self.results}[ranking]

    def rows(self) -> list[dict[str, Any]]:
        """The figures as plain data.

        Returns:
            One dict for each ranking. `better` and `worse` count the queries on which its nDCG
            is above and below plain BM25's.

        Example:
            >>> space = semkin.DocumentSpace().fit(["Ask your doctor", "The printer jams"])
            >>> semkin.evaluation.evaluate_search(space, ["physician"], [[0]]).rows()[0]["better"]
            1
        """
        plain = self["bm25"].ndcg_by_query
        return [
            {
                "ranking": result.ranking,
                f"ndcg@{self.k}": result.ndcg,
                "map": result.map,
                f"recall@{RECALL_DEPTH}": result.recall,
                "better": int((result.ndcg_by_query > plain).sum()),
                "worse": int((result.ndcg_by_query < plain).sum()),
            }
            for result in self.results
        ]

    def to_frame(self, library: FrameLibrary = "pandas") -> DataFrame:
        """The records of `rows`, as a data frame.

        Args:
            library: `"pandas"` or `"polars"`.

        Returns:
            The table of `semkin evaluate --corpus`.

        Example:
            >>> space = semkin.DocumentSpace().fit(["Ask your doctor", "The printer jams"])
            >>> found = semkin.evaluation.evaluate_search(space, ["physician"], [[0]])
            >>> found.to_frame()["ranking"].tolist()
            ['default', 'bm25']
        """
        return ResultTable.of_records(self.rows()).to_frame(library)

    def __str__(self) -> str:
        lines = [["ranking", f"nDCG@{self.k}", "MAP", f"recall@{RECALL_DEPTH}", "better", "worse"]]
        for name, *means, better, worse in map(dict.values, self.rows()):
            counts = ["", ""] if name == "bm25" else [f"{better:,}", f"{worse:,}"]
            lines.append([name, *(f"{mean:.3f}" for mean in means), *counts])
        heading = f"{self.queries:,} {'query' if self.queries == 1 else 'queries'}"
        if self.unjudged:
            heading += f", without {self.unjudged:,} for which no text is judged"
        if self.missing:
            heading += f"; the corpus lacks the relevant {quoted(self.missing, 3)}"
        columns = list(map(list, zip(*lines, strict=True)))
        return "\n".join([heading, *aligned_lines(columns, [False, *[True] * 5])])


def evaluate_search(
    space: "DocumentSpace",
    queries: Iterable[str],
    judgments: Iterable[Judged],
    k: int = 10,
    *,
    workers: int | None = None,
) -> SearchEvaluation:
    """Score a space's search on judged queries, beside plain BM25.

    The measures are those of trec_eval: a text's gain is its grade, and above 0 is relevant. Hits
    with equal scores are ranked by their ids, the greatest first. A query whose judgments are all
    0 counts as 0, and so does one with no hits, as under `trec_eval -c`.

    Args:
        space: One that holds the corpus.
        queries: Strings, as `search` takes them.
        judgments: For each query, the ids of its relevant texts, or a mapping from ids to grades.
            Ids are compared as strings.
        k: The depth of nDCG.
        workers: A number of threads; by default, one for each core.

    Returns:
        The nDCG, MAP and recall of each ranking.

    Example:
        >>> space = semkin.DocumentSpace().fit(["Ask your doctor", "The printer jams"], ["a", "b"])
        >>> found = semkin.evaluation.evaluate_search(space, ["physician", "jam"], [["a"], ["b"]])
        >>> found["default"].ndcg, found["bm25"].ndcg
        (1.0, 0.5)
    """
    k = check_count("k", k)
    asked = as_list(queries, "queries")
    if isinstance(queries, Mapping) or isinstance(judgments, Mapping):
        raise InputError("queries and judgments are two lists in one order, and no mappings")
    grades = list(map(_grades, as_list(judgments, "judgments")))
    if len(asked) != len(grades):
        raise InputError(f"there are {len(asked):,} queries and {len(grades):,} sets of judgments")
    # Drop the queries with no judgment. Of the others' texts, keep only the relevant ones.
    judged_queries = [query for query, graded in zip(asked, grades, strict=True) if graded]
    grades = [
        {name: grade for name, grade in graded.items() if grade > 0} for graded in grades if graded
    ]
    ids = list(map(str, space.ids))
    if not ids:
        raise UnsupportedError("this space holds no texts to search; call fit first")
    relevant_ids = {name for relevant in grades for name in relevant}
    if not relevant_ids:
        raise InputError("no query has a relevant text")
    if relevant_ids.isdisjoint(ids):
        examples = quoted(sorted(relevant_ids)[:2])
        raise InputError(
            f"no relevant id is in the corpus: the judgments have {examples}, "
            f"and the corpus has {quoted(ids[:2])}"
        )

    searcher = space._searcher()
    threads = thread_count(workers)
    depth = min(max(k, MAP_DEPTH), len(ids))
    # For each text, the place of its id among the sorted ids.
    id_ranks = np.argsort(sorted(range(len(ids)), key=ids.__getitem__))

    def result(ranking: Ranking) -> RankingResult:
        parts = []
        for part in slices(len(judged_queries), _QUERIES_AT_ONCE):
            # As `search_many`, but without its warning of the typos that it corrected.
            hits = searcher.best(
                checked_texts(judged_queries[part]), depth, None, ranking, threads, False
            )
            # Sort each query's row by score, and equal scores by id, the greater first. A row is
            # padded with the position -1 and the score NaN, which sorts last.
            order = np.lexsort((-id_ranks[hits.positions], -hits.scores))
            positions = np.take_along_axis(hits.positions, order, axis=1)
            parts.append(ranking_measures(positions, ids, grades[part], k))
        measures = np.concatenate(parts)
        ndcg, precision, recall = measures.mean(axis=0).tolist()
        return RankingResult(ranking, ndcg, precision, recall, measures[:, 0])

    has_encoder = space.encoder is not None
    rankings: list[Ranking] = ["default", "words", "bm25"] if has_encoder else ["default", "bm25"]
    missing = tuple(sorted(relevant_ids.difference(ids)))
    results = tuple(map(result, rankings))
    return SearchEvaluation(
        results, k, len(judged_queries), len(asked) - len(judged_queries), missing
    )


def _grades(judged: Judged) -> dict[str, float]:
    """One query's grades by id. An id that is only listed has the grade 1."""
    if not isinstance(judged, Mapping):
        return dict.fromkeys(map(str, as_list(judged, "each query's judgments")), 1.0)
    for grade in judged.values():
        if not isinstance(grade, Real) or not math.isfinite(grade):
            raise InputError(f"a grade must be a number, not {grade!r:.60}")
    return {str(name): float(grade) for name, grade in judged.items()}


def ranking_measures(
    positions: Array, ids: Sequence[str], grades: Sequence[Mapping[str, float]], k: int
) -> Array:
    """A row for each query, with its nDCG, average precision and recall.

    `positions` has each query's hits, best first, as positions in `ids` and padded with -1.
    `grades` has the grades of each query's relevant texts, by id.
    """
    measures = np.zeros((len(grades), 3))
    for row, (hits, relevant) in enumerate(zip(positions.tolist(), grades, strict=True)):
        if not relevant:
            continue
        gains = np.array([relevant.get(ids[hit], 0.0) for hit in hits if hit >= 0])
        best = np.sort(list(relevant.values()))[::-1]  # The gains in an ideal ranking.
        # The ranks of the relevant hits, from 1. At the nth of them, the precision is n / rank.
        ranks = np.flatnonzero(gains[:MAP_DEPTH]) + 1
        measures[row] = (
            _discounted(gains[:k]) / _discounted(best[:k]),
            (np.arange(1, len(ranks) + 1) / ranks).sum() / len(best),
            (ranks <= RECALL_DEPTH).sum() / len(best),
        )
    return measures


def _discounted(gains: Array) -> float:
    """The discounted cumulative gain: the sum of each gain over log2(rank + 1)."""
    return float((gains / np.log2(np.arange(len(gains)) + 2)).sum())
