"""Lays out the results of search and of the search for duplicates as tables.

Data frames, the command and the server are all made from these. A `Listing` is a list of items as
a table shows them: their ids, and further columns `about` them, such as their text. A *hit* is
a text that a search found.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from semkin.documents.corpus import Id, at_positions
from semkin.engine.arrays import Array, owners
from semkin.engine.collector import collector_paused
from semkin.formats.tables.results import Cells, Listing, ResultTable, pick, ranked_cells
from semkin.verbs.options import MOST_PAIRS, RANKING
from semkin.verbs.run import Run

if TYPE_CHECKING:
    from semkin.documents.duplicates.finder import DuplicateFinder
    from semkin.documents.duplicates.matches import Matches
    from semkin.documents.space import DocumentSpace


class Hits(NamedTuple):
    table: ResultTable
    corrections: dict[str, str]
    """Each word that was taken for a typo, and the word that was sought instead."""


def corpus_listing(space: "DocumentSpace") -> Listing:
    return Listing(space.ids, {"text": space.texts})


def listing_by_id(space: "DocumentSpace", ids: Iterable[Id]) -> Listing:
    """The texts of the corpus that have these ids."""
    positions = space._corpus_to("search").positions(ids)
    return corpus_listing(space).at(np.array(positions, np.int64))


def hits_table(
    space: "DocumentSpace",
    queries: Sequence[str],
    names: Cells | None,
    k: int,
    among: Iterable[Id] | None = None,
    ranking: str = RANKING.default,
    workers: int | None = None,
    progress: bool = False,
) -> Hits:
    """A table of the best `k` hits of each query, `among` the texts with these ids if given.

    With `names`, which has one for each query, the first columns are `query` and `rank`.
    """
    searcher = space._searcher()
    found = searcher.best(queries, min(k, len(space.ids)), among, ranking, workers, progress)
    # `positions` has a row for each query, with its hits best first and then -1 as padding.
    rows, ranks = ranked_cells(found.positions, keeps_empty_rows=False)
    hits = corpus_listing(space).at(found.positions[rows, ranks])
    table = _ranked_table(names, rows, ranks, hits, found.scores[rows, ranks])
    return Hits(table.add(hits.about), found.corrections)


def explained_hits_table(
    space: "DocumentSpace", queries: Sequence[str], names: Cells | None, k: int, **options: Any
) -> Hits:
    """A table of hits, with `why` each hit matched and its best `passage`."""
    results = [space.explain_search(query, k, **options) for query in queries]
    found = [hit for result in results for hit in result.hits]
    rows = owners(np.array([len(result.hits) for result in results], np.int64))
    # `rows` has each hit's query, in rising order, so searching it finds that query's first hit.
    ranks = np.arange(len(rows)) - rows.searchsorted(rows)
    hits = listing_by_id(space, [hit.id for hit in found])
    table = _ranked_table(names, rows, ranks, hits, np.array([hit.score for hit in found], float))
    table.add({"why": [hit.reasons() for hit in found], "passage": [hit.marked() for hit in found]})
    corrections = {typo: meant for result in results for typo, meant in result.corrections.items()}
    return Hits(table.add(hits.about), corrections)


def _ranked_table(
    names: Cells | None, rows: Array, ranks: Array, hits: Listing, scores: Array
) -> ResultTable:
    """A row for each hit. `rows` says which query it answers, and `ranks` counts from 0."""
    columns: dict[str, Cells] = {}
    if names is not None:
        columns = {"query": pick(names, rows), "rank": ranks + 1}
    return ResultTable({**columns, "id": hits.ids, "score": scores})


def duplicates_table(
    space: "DocumentSpace",
    threshold: float,
    run: Run,
    against: Iterable[str] | None = None,
    most: int = MOST_PAIRS,
) -> ResultTable:
    """The pairs of duplicates within the corpus, or between it and the texts of `against`.

    `most` is the limit on their number.
    """
    corpus = corpus_listing(space)
    if against is None:
        return _pairs_table(corpus, corpus, _finder(space, threshold).pairs(run, most))
    space._corpus_to("compare")  # An error if the space holds no texts.
    others = space._listing(against)
    given = space.texts, others.about["text"]
    options = {"workers": run.workers, "progress": run.progress}
    return across_table(space, (corpus, others), given, threshold, options, most)


def across_table(
    space: "DocumentSpace",
    sides: tuple[Listing, Listing],
    given: tuple[Any, Any],
    threshold: float,
    options: Mapping[str, Any],
    most: int = MOST_PAIRS,
) -> ResultTable:
    """The pairs of duplicates that have a text from each of two lists.

    `given` has the two lists to compare, as the arguments `rows` and `cols` of `space.matrix`, and
    `options` has that verb's keywords. `sides` has the same lists as the table is to show them.
    """
    from semkin.documents.duplicates.across import pairs_across

    space._settings.check_threshold(threshold)
    job, run = space._job(*given, options)
    return _pairs_table(*sides, pairs_across(space._method, job, run, threshold, most))


def _pairs_table(first: Listing, second: Listing, found: "Matches") -> ResultTable:
    """A row for each pair. `found.earlier` has positions in `first`, and `later` in `second`."""
    a = first.at(found.earlier)
    b = second.at(found.later)
    table = ResultTable({"a": a.ids, "b": b.ids, "score": found.scores})
    return table.add(a.about, "a_").add(b.about, "b_")


def groups_table(space: "DocumentSpace", threshold: float, run: Run) -> ResultTable:
    """A row for each text in a group of duplicates, with its score against the group's first text.

    That first text is the one to keep, and the column `keep` marks it.
    """
    found = _finder(space, threshold).groups(run)
    # `found.members` has the groups end to end, from `found.starts`. They are numbered from 1.
    groups = owners(np.diff(found.starts)).astype(np.int64) + 1
    keep = np.zeros(len(groups), bool)
    keep[found.starts[:-1]] = True
    members = corpus_listing(space).at(found.members)
    table = ResultTable({"group": groups, "id": members.ids, "keep": keep, "score": found.scores})
    return table.add(members.about)


@collector_paused()
def listed_groups(space: "DocumentSpace", threshold: float, run: Run) -> list[list[Id]]:
    """The ids in each group of duplicates."""
    members, starts, _ = _finder(space, threshold).groups(run)
    ids = at_positions(space.ids, members)
    return [ids[start:stop] for start, stop in pairwise(starts.tolist())]


def _finder(space: "DocumentSpace", threshold: float) -> "DuplicateFinder":
    from semkin.documents.duplicates.finder import DuplicateFinder

    return DuplicateFinder(space._corpus_to("compare"), threshold)
