"""Comparing each word of a passage with the words around it, where nearer words count for more.

Words are sparse vectors of *features*, and each has a *time*: its position in the passage. A
*probe* is a vector to be scored, and the *sources* are those that it is compared with. Its result
is the sum over all sources of `dot(probe, source) * exp(-distance in time)`. One pass from each end
keeps a running sum of the sources, so the cost is linear in the passage's length.

Two such sums are made at once, by two clocks. On the *fast* clock times lie far apart, so only near
words count. On the *slow* clock distant words count too.
"""

from math import exp
from typing import NamedTuple

import numpy as np

from semkin.engine.arrays import Array, Csr
from semkin.engine.kernels.dispatch import Kernel, Out, unsigned

_LONGEST_TIME = 600.0
"""The largest time whose exponential is taken. That is still well inside a float."""


class Timed(NamedTuple):
    """A sequence of vectors: the row of each in a matrix, and its time on both clocks.

    Times never fall along the sequence, and no step is longer on the slow clock than on the fast.
    """

    rows: Array
    fast: Array
    slow: Array

    def reversed(self, fast_end: float, slow_end: float) -> "Timed":
        return Timed(self.rows[::-1].copy(), fast_end - self.fast[::-1], slow_end - self.slow[::-1])


def fading_sums(sources: Csr, given: Timed, probes: Csr, asked: Timed, width: int) -> Array:
    """The faded sum of each probe in `asked`: a row for the fast clock, and one for the slow.

    `given` is a sequence of rows of `sources`, and `asked` one of rows of `probes`. Both matrices
    have `width` columns. A source at the same fast time as a probe does not count for that probe.
    """
    fast_end = max(given.fast.max(initial=0), asked.fast.max(initial=0))
    slow_end = max(given.slow.max(initial=0), asked.slow.max(initial=0))
    steps = 2 * (_entry_count(sources, given) + _entry_count(probes, asked))
    steps += int(fast_end / _LONGEST_TIME) * width

    def from_earlier(given: Timed, asked: Timed) -> Array:
        sums = np.zeros(2 * len(asked.rows))
        _sweep(sources, given, probes, asked, np.zeros(2 * width), sums, steps=steps)
        return sums.reshape(-1, 2)

    before = from_earlier(given, asked)
    after = from_earlier(given.reversed(fast_end, slow_end), asked.reversed(fast_end, slow_end))
    return np.asarray((before + after[::-1]).T)


def _entry_count(vectors: Csr, timed: Timed) -> int:
    return int((vectors.indptr[timed.rows + 1] - vectors.indptr[timed.rows]).sum())


@Kernel
def _sweep(sources: Csr, given: Timed, probes: Csr, asked: Timed, totals: Out, sums: Out) -> None:
    """Write to `sums` each probe's faded products with the sources that come before it.

    `totals` is the running sum of the sources. Fading it at each step would touch every feature, so
    a source is instead scaled up by `exp(time - origin)`, and a probe's sum is scaled down
    likewise. `totals` has two cells for each feature, and `sums` two for each probe: fast, then
    slow.
    """
    source_starts, source_features, source_values = sources
    probe_starts, probe_features, probe_values = probes
    given_rows, given_fast, given_slow = given
    asked_rows, asked_fast, asked_slow = asked
    source = 0
    fast_origin = 0.0
    slow_origin = 0.0
    for probe in range(len(asked_rows)):
        while source < len(given_rows) and given_fast[source] < asked_fast[probe]:
            if given_fast[source] - fast_origin > _LONGEST_TIME:  # Scale back before it overflows.
                fast_scale = exp(fast_origin - given_fast[source])
                slow_scale = exp(slow_origin - given_slow[source])
                for feature in range(len(totals) // 2):
                    totals[unsigned(2 * feature)] *= fast_scale
                    totals[unsigned(2 * feature + 1)] *= slow_scale
                fast_origin = given_fast[source]
                slow_origin = given_slow[source]
            fast_scale = exp(given_fast[source] - fast_origin)
            slow_scale = exp(given_slow[source] - slow_origin)
            row = given_rows[source]
            for entry in range(unsigned(source_starts[row]), unsigned(source_starts[row + 1])):
                cell = 2 * source_features[entry]
                value = source_values[entry]
                totals[unsigned(cell)] += fast_scale * value
                totals[unsigned(cell + 1)] += slow_scale * value
            source += 1

        row = asked_rows[probe]
        fast_sum = 0.0
        slow_sum = 0.0
        for entry in range(unsigned(probe_starts[row]), unsigned(probe_starts[row + 1])):
            cell = 2 * probe_features[entry]
            value = probe_values[entry]
            fast_sum += totals[unsigned(cell)] * value
            slow_sum += totals[unsigned(cell + 1)] * value
        sums[2 * probe] = fast_sum * exp(fast_origin - asked_fast[probe])
        sums[2 * probe + 1] = slow_sum * exp(slow_origin - asked_slow[probe])
