"""The dot product of each vector of a sequence with a sum of others, which fade with distance."""

from math import exp
from typing import NamedTuple

import numpy as np

from semkin.engine.arrays import Array, Csr
from semkin.engine.kernels.dispatch import Kernel, Out, unsigned

_LONGEST_TIME = 600.0
"""Its exponential is well inside a float."""


class Timed(NamedTuple):
    """Rows of some vectors in a sequence, and when each comes by two clocks. Neither clock runs
    backwards, and the slow one never gains on the fast one."""

    rows: Array
    fast: Array
    slow: Array

    def reversed(self, fast_end: float, slow_end: float) -> "Timed":
        return Timed(self.rows[::-1].copy(), fast_end - self.fast[::-1], slow_end - self.slow[::-1])


def fading_sums(sources: Csr, given: Timed, probes: Csr, asked: Timed, width: int) -> Array:
    """For each clock and probe: its products with the sources before and after it, each times
    e to the minus their distance. One at the same fast time does not count."""
    ends = [max(given[clock].max(initial=0), asked[clock].max(initial=0)) for clock in (1, 2)]
    steps = sum(
        2 * int((vectors.indptr[timed.rows + 1] - vectors.indptr[timed.rows]).sum())
        for vectors, timed in ((sources, given), (probes, asked))
    )
    steps += int(ends[0] / _LONGEST_TIME) * width
    before, after = np.zeros((2, 2 * len(asked.rows)))
    _sweep(sources, given, probes, asked, np.zeros(2 * width), before, steps=steps)
    given, asked = given.reversed(*ends), asked.reversed(*ends)
    _sweep(sources, given, probes, asked, np.zeros(2 * width), after, steps=steps)
    return np.asarray((before.reshape(-1, 2) + after.reshape(-1, 2)[::-1]).T)


@Kernel
def _sweep(sources: Csr, given: Timed, probes: Csr, asked: Timed, totals: Out, sums: Out) -> None:
    """Later sources are added to `totals` at a larger scale, which spares fading the earlier."""
    source_starts, source_features, source_values = sources
    probe_starts, probe_features, probe_values = probes
    given_rows, given_fast, given_slow = given
    asked_rows, asked_fast, asked_slow = asked
    source, fast_origin, slow_origin = 0, 0.0, 0.0
    for probe in range(len(asked_rows)):
        while source < len(given_rows) and given_fast[source] < asked_fast[probe]:
            if given_fast[source] - fast_origin > _LONGEST_TIME:
                fast = exp(fast_origin - given_fast[source])
                slow = exp(slow_origin - given_slow[source])
                for feature in range(len(totals) // 2):
                    totals[unsigned(2 * feature)] *= fast
                    totals[unsigned(2 * feature + 1)] *= slow
                fast_origin, slow_origin = given_fast[source], given_slow[source]
            fast = exp(given_fast[source] - fast_origin)
            slow = exp(given_slow[source] - slow_origin)
            row = given_rows[source]
            for entry in range(unsigned(source_starts[row]), unsigned(source_starts[row + 1])):
                cell, value = 2 * source_features[entry], source_values[entry]
                totals[unsigned(cell)] += fast * value
                totals[unsigned(cell + 1)] += slow * value
            source += 1
        row, fast, slow = asked_rows[probe], 0.0, 0.0
        for entry in range(unsigned(probe_starts[row]), unsigned(probe_starts[row + 1])):
            cell, value = 2 * probe_features[entry], probe_values[entry]
            fast += totals[unsigned(cell)] * value
            slow += totals[unsigned(cell + 1)] * value
        sums[2 * probe] = fast * exp(fast_origin - asked_fast[probe])
        sums[2 * probe + 1] = slow * exp(slow_origin - asked_slow[probe])
