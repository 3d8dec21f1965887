"""Finds the pairs between two lists of texts that reach a threshold.

The lists are the `rows` and the `columns` of a `Job`. Two long lists are joined and searched as
one, and the pairs within either are dropped. That search uses prefix filtering (`buckets.py`): a
text is compared only with those that share its rarest words. For short lists, or where the filter
does not apply, the whole matrix is scored, a block at a time.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from semkin.documents.duplicates.matches import Matches, can_filter, matches
from semkin.documents.methods.method import Method
from semkin.engine.arrays import places_of
from semkin.errors import LimitError
from semkin.verbs.jobs import Job, block_task
from semkin.verbs.run import Run

_CELLS_FOR_A_TEXT = 500
"""Filtering one text takes about as long as scoring this many pairs."""


def pairs_across(method: Method, job: Job, run: Run, threshold: float, most: int) -> Matches:
    """The close pairs, best first: `earlier` among the job's rows, `later` among its columns."""
    scorer = job.comparison.scorer
    parts = [Matches(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0))]
    total = 0

    def keep(found: Matches) -> None:
        nonlocal total
        parts.append(found)
        total += len(found.scores)
        if total > most:
            raise LimitError(
                f"more than {most:,} pairs score {threshold:g} or better; ask for a stricter "
                "threshold, or for each text's best (top_k, or -k)"
            )

    height = len(job.rows)
    width = len(job.columns)
    if height * width > _CELLS_FOR_A_TEXT * (height + width) and can_filter(job.rows, threshold):
        for found in _filtered(method, job, run, threshold):
            keep(found)
    elif height and width:
        task = partial(_close_task, job, threshold)
        run.map(task, height, job.step(scorer, run), lambda _, found: keep(found))
    rows, columns, scores = Matches.joined(parts)
    order = np.lexsort((columns, rows, -scorer.sign * scores))
    return Matches(rows[order], columns[order], scores[order])


def _filtered(method: Method, job: Job, run: Run, threshold: float) -> Iterator[Matches]:
    """Search both lists as one, and yield the close pairs that have a text from each."""
    both = method.joined([job.rows, job.columns])
    usable = places_of(method.usable(both))
    height = len(job.rows)
    for found in matches(job.comparison.scorer, both, usable, threshold, run, keeps_all=True):
        rows = usable[found.earlier]
        columns = usable[found.later] - height
        is_across = (rows < height) & (columns >= 0)
        yield Matches(rows[is_across], columns[is_across], found.scores[is_across])


def _close_task(job: Job, threshold: float) -> Callable[[slice], Matches]:
    """A function that scores some rows against all columns, and gives the close pairs."""
    score = block_task(job, np.dtype(np.float64))
    is_distance = job.comparison.scorer.sign < 0

    def close_pairs(part: slice) -> Matches:
        block = score(part)
        cells = np.flatnonzero(block <= threshold if is_distance else block >= threshold)
        rows, columns = np.divmod(cells, block.shape[1])
        return Matches(rows + part.start, columns, block[rows, columns])

    return close_pairs
