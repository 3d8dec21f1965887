"""Runs `paired`, `matrix` and `top_k`: cuts the rows into slices, scores each slice on a thread or
a Dask worker, and gathers the results.

A *batch* is a list of items as numbers. A scorer's `size` of a batch counts the concepts in it, so
a word counts once for each sense. `expect` tells the kernels roughly how many steps lie ahead, so
that they are compiled only if that pays. A single `step` is something else: the rows in a slice.

A `Run` here says how to do the work: on which workers, and with what type of result. `run.map`
takes a function that makes a *task*, once in each process. The task scores one slice, and the last
argument stores the result. A comparison's `ranker` is the scorer to rank by, and a function from
its values to scores. It differs from `scorer` where distinct scores would round to one number.
"""

import os
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import ceil
from typing import Any

import numpy as np

from semkin.engine.arrays import Array
from semkin.engine.kernels.dispatch import expect
from semkin.engine.kernels.top_k import best_columns
from semkin.engine.memory import allocate
from semkin.engine.scorers.scorer import Batch, BlockScorer, Scorer
from semkin.engine.storage.home import with_home
from semkin.engine.threads import run_slices
from semkin.errors import FileError, InputError, LimitError
from semkin.verbs.comparison import Comparison
from semkin.verbs.run import Run

# A slice of this many concept pairs takes about a millisecond, and fills whole huge pages.
_CELLS_IN_A_SLICE = 1 << 20
_MOST_CELLS_HELD = 1 << 23
"""The most scores in one slice, which bounds its memory."""
_PAIRS_IN_A_SLICE = 1 << 15
# A task on a cluster costs milliseconds before it starts.
_REMOTE_SLICE_FACTOR = 16
_CELLS_FOR_A_ROW = 100
"""What a row costs beyond its cells."""
# Rough costs, for `expect`.
_STEPS_FOR_A_CELL = 16
_STEPS_FOR_A_COLUMN = 50
_STEPS_FOR_A_PAIR = 20
_TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".json", ".parquet", ".xlsx")


@dataclass(eq=False, repr=False)
class Job:
    """Two batches to compare.

    For a Dask worker it is pickled without its `comparison`, which `remake` builds again there.
    """

    comparison: Comparison
    remake: Callable[[], Comparison]
    rows: Batch
    columns: Batch

    def __reduce__(self) -> tuple[Any, ...]:
        return _remade, (self.remake, self.rows, self.columns)

    def pair_cost(self) -> int:
        """How many pairs of concepts stand behind one score, on average."""
        size = self.comparison.scorer.size
        concept_pairs = size(self.rows) * size(self.columns)
        item_pairs = max(len(self.rows) * len(self.columns), 1)
        return max(concept_pairs // item_pairs, 1)

    def block_scorer(self, scorer: Scorer) -> BlockScorer:
        """A function that fills in the scores of any rows against all the columns."""
        steps_by_column = _STEPS_FOR_A_CELL * scorer.size(self.rows) + _STEPS_FOR_A_COLUMN
        expect(steps_by_column * scorer.size(self.columns))
        return scorer.against(self.columns)

    def step(self, scorer: Scorer, run: Run) -> int:
        """How many rows go in a slice."""
        height = len(self.rows)
        width = len(self.columns)
        cells = scorer.size(self.rows) * scorer.size(self.columns)
        wanted = _CELLS_IN_A_SLICE * (_REMOTE_SLICE_FACTOR if run.is_remote else 1)
        # `cells` counts pairs of concepts. Divide those wanted in a slice by the cost of one row.
        step = wanted * height // (cells + _CELLS_FOR_A_ROW * height + 1)
        step = max(step, scorer.fewest_rows(self.rows, self.columns))
        if cells > _CELLS_IN_A_SLICE // 2:  # Enough work to give every thread some.
            step = min(step, ceil(height / run.lanes))
        return max(min(step, _MOST_CELLS_HELD // (width + 1)), 1)


def _remade(remake: Callable[[], Comparison], rows: Batch, columns: Batch) -> Job:
    return Job(remake(), remake, rows, columns)


def paired(job: Job, run: Run) -> Array:
    """The score of each row with the column at the same position."""
    scores = np.empty(len(job.rows), run.dtype_or(np.float64))
    cost = job.pair_cost()
    # A pair of words or sets is `cost` pairs of concepts. A slice may hold up to 8 times
    # `_PAIRS_IN_A_SLICE` of those.
    step = _PAIRS_IN_A_SLICE * min(cost, 8) // cost + 1
    step *= _REMOTE_SLICE_FACTOR if run.is_remote else 1
    run.map(partial(_pair_task, job, cost), len(scores), step, scores.__setitem__)
    return scores


def _pair_task(job: Job, cost: int) -> Callable[[slice], Array]:
    expect(_STEPS_FOR_A_PAIR * cost * len(job.rows))
    scorer = job.comparison.scorer
    return lambda part: scorer.pairs(job.rows[part], job.columns[part])


def matrix(job: Job, run: Run) -> Array:
    scores = allocate(
        (len(job.rows), len(job.columns)),
        run.dtype_or(np.float32),
        "stream it to a .npy file (out=, or -o x.npy), or keep each row's best with top_k",
    )
    if not scores.size:
        return scores
    step = job.step(job.comparison.scorer, run)
    if run.is_remote:
        run.map(partial(block_task, job, scores.dtype), len(scores), step, scores.__setitem__)
        return scores
    fill = job.block_scorer(job.comparison.scorer)
    run_slices(
        lambda part: fill(job.rows[part], scores[part]),
        len(scores),
        step,
        run.threads,
        bool(run.progress),
    )
    return scores


def block_task(job: Job, dtype: np.dtype, ranking: bool = False) -> Callable[[slice], Array]:
    """A function from a slice of the rows to its block of scores, or of the values to rank by."""
    fill = job.block_scorer(job.comparison.ranker[0] if ranking else job.comparison.scorer)

    def score(part: slice) -> Array:
        block = np.empty((part.stop - part.start, len(job.columns)), dtype)
        fill(job.rows[part], block)
        return block

    return score


def _check_array_path(path: str | os.PathLike[str]) -> None:
    name = os.fspath(path)
    if name.lower().endswith(_TABLE_SUFFIXES):
        raise InputError(f"out is written as a NumPy array, so name a .npy file, not {name!r}")
    if os.path.exists(name) and not os.path.isfile(name):  # noqa: PTH110, PTH113
        raise FileError.at(name, "cannot be written: the matrix is mapped, which needs a file")


def matrix_file(job: Job, run: Run, path: str | os.PathLike[str]) -> Array:
    """Stream the matrix to a `.npy` file, and return that memory-mapped."""
    import shutil

    from semkin.engine.storage.atomic import replacing
    from semkin.engine.storage.mapping import open_to_map

    path = with_home(path)
    _check_array_path(path)
    dtype = run.dtype_or(np.float32)
    height = len(job.rows)
    width = len(job.columns)
    step = job.step(job.comparison.scorer, run)
    writing = threading.Lock()
    # Plain writes report a full disk, where a memory map would kill the process.
    with replacing(path) as draft, draft.open("wb") as file:
        size = height * width * dtype.itemsize
        free = shutil.disk_usage(draft).free
        if size > free:
            raise LimitError(
                f"{path} needs {size / 1e9:,.1f} GB and its disk has {free / 1e9:,.1f} GB free; "
                "keep each row's best with top_k"
            )
        header = {"descr": dtype.str, "fortran_order": False, "shape": (height, width)}
        np.lib.format.write_array_header_1_0(file, header)
        first_byte = file.tell()

        def write(part: slice, block: Array) -> None:
            with writing:
                file.seek(first_byte + part.start * width * dtype.itemsize)
                file.write(block.reshape(-1).data)

        if size:
            run.map(partial(block_task, job, dtype), height, step, write)
    with open_to_map(path) as saved:
        scores: Array = np.memmap(saved, dtype, "r", first_byte, (height, width))
    return scores


def top_k(job: Job, run: Run, k: int, skip_own: bool) -> tuple[Array, Array]:
    """The positions and scores of each row's best columns. `skip_own` leaves out the diagonal."""
    shape = (len(job.rows), k)
    remedy = "ask for a smaller k"
    indices = allocate(shape, np.dtype(np.int64), remedy)
    scores = allocate(shape, run.dtype_or(np.float32), remedy)
    found = min(k, len(job.columns))  # With fewer than k columns, -1 and NaN pad each row.
    indices[:, found:] = -1
    scores[:, found:] = np.nan

    def store(part: slice, best: tuple[Array, Array]) -> None:
        indices[part, :found], scores[part, :found] = best

    if found:
        step = job.step(job.comparison.ranker[0], run)
        run.map(partial(_selection_task, job, found, skip_own), len(indices), step, store)
    return indices, scores


def _selection_task(job: Job, k: int, skip_own: bool) -> Callable[[slice], tuple[Array, Array]]:
    """A function from a slice of the rows to the positions and scores of their best columns."""
    score = block_task(job, np.dtype(np.float64), ranking=True)
    ranker, to_scores = job.comparison.ranker

    def select(part: slice) -> tuple[Array, Array]:
        block = score(part)
        if skip_own:
            # The rows are the columns, so the rows of `part` meet themselves in its columns.
            np.fill_diagonal(block[:, part], np.nan)
        columns, best = best_columns(block, k, ranker.sign)
        return columns, to_scores(best)

    return select
