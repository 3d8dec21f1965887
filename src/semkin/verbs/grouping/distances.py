"""The distances between all pairs of a list's items, for `cluster`.

They are kept in the *condensed* form that SciPy's linkage takes: the upper triangle of the matrix,
row by row, in one flat array.
"""

import dataclasses

import numpy as np

from semkin.engine.arrays import Array
from semkin.engine.memory import fits_in_memory
from semkin.engine.threads import progress_bar, slices
from semkin.errors import LimitError
from semkin.verbs import jobs
from semkin.verbs.run import Run

_CELLS_IN_A_BAND = 1 << 23
# Each pair is a float64, SciPy works on a copy, and the rest of the process needs room too.
_BYTES_FOR_A_PAIR = 20


def check_size(count: int) -> None:
    """Refuse a list whose pairs cannot fit in memory."""
    size = _BYTES_FOR_A_PAIR * count * (count - 1) // 2
    if not fits_in_memory(size):
        raise LimitError(
            f"clustering {count:,} distinct items needs {size / 1e9:,.1f} GB, which does not fit "
            "in memory; cluster a sample, and find each other item's group with top_k"
        )


class Distances:
    """A distance is a score, negated where higher is better, so that a threshold holds exactly.

    Under a directed measure, two items are as far apart as their worse direction. A pair with no
    score is farther apart than any other.
    """

    def __init__(self, job: jobs.Job, run: Run, is_symmetric: bool) -> None:
        self.count = len(job.rows)
        rows = np.arange(self.count)
        self._offsets = rows * self.count - rows * (rows + 3) // 2 - 1
        """The pair of items `i < j` is at `_offsets[i] + j`."""
        self.condensed = np.empty(self.count * (self.count - 1) // 2)
        self._fill(job, run, is_symmetric)
        # The least and the greatest are those among the pairs that have a score.
        self.least = float(np.fmin.reduce(self.condensed, initial=np.inf))
        self.greatest = float(self.condensed.max(initial=-np.inf))
        has_gaps = np.isnan(self.greatest)  # `max` passes a NaN on, and `fmax` skips it.
        if has_gaps:
            self.greatest = float(np.fmax.reduce(self.condensed, initial=-np.inf))
        if self.least > self.greatest:  # No pair has a score.
            self.least = self.greatest = 0.0
        if has_gaps:
            unscored = self.greatest + (self.greatest - self.least or 1.0)
            np.copyto(self.condensed, unscored, where=np.isnan(self.condensed))

    def _fill(self, job: jobs.Job, run: Run, is_symmetric: bool) -> None:
        """Score a band of rows at a time, against only the columns from its own on."""
        sign = job.comparison.scorer.sign  # 1 where higher is better, and else -1
        worse = np.minimum if sign > 0 else np.maximum
        quiet = Run(run.workers, np.float64)

        def scores(rows: slice, columns: slice) -> Array:
            part = dataclasses.replace(job, rows=job.rows[rows], columns=job.columns[columns])
            return jobs.matrix(part, quiet)

        with progress_bar(self.count, bool(run.progress)) as advance:
            for band in slices(self.count, _CELLS_IN_A_BAND // self.count + 1):
                rest = slice(band.start, self.count)
                block = scores(band, rest)
                if not is_symmetric:
                    worse(block, scores(rest, band).T, out=block)
                for place, row in enumerate(range(band.start, band.stop)):
                    start = self._offsets[row]
                    stored = self.condensed[start + row + 1 : start + self.count]
                    np.multiply(block[place, place + 1 :], -sign, out=stored)
                advance(len(block))

    def shift_to_zero(self) -> None:
        """Put the closest pair 0 apart, for a linkage that squares distances."""
        self.condensed -= self.least
        self.greatest -= self.least
        self.least = 0.0

    def between(self, rows: Array, columns: Array) -> Array:
        """A block of the square matrix, shifted so that the closest pair is 0 apart."""
        if self.count < 2:
            return np.zeros((len(rows), len(columns)))
        earlier = np.minimum(rows[:, None], columns)
        later = np.maximum(rows[:, None], columns)
        block: Array = self.condensed[self._offsets[earlier] + later] - self.least
        block[earlier == later] = 0
        return block

    def summed_within(self, members: Array) -> Array:
        """Each member's total distance to the others. `members` are in ascending order."""
        totals = np.zeros(len(members))
        for place, member in enumerate(members[:-1].tolist()):
            to_later = self.condensed[self._offsets[member] + members[place + 1 :]]
            totals[place] += to_later.sum()
            totals[place + 1 :] += to_later
        return totals
