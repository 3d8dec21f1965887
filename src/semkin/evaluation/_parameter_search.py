"""Choosing a measure's parameters by grid search, on one set of ratings, to be tested on another.

A `System` is a measure, or a method for texts, that can be made again with other parameters.
"""

import itertools
import math
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from semkin.engine.threads import progress_bar
from semkin.errors import InputError, LimitError, SemkinWarning, quoted
from semkin.evaluation._ratings import Ratings
from semkin.evaluation._statistics import STATISTICS, correlations
from semkin.evaluation._systems import System
from semkin.measures.parameters import assign_parameters
from semkin.verbs.comparison import as_list

MOST_TRIALS = 10_000
_LIMIT = f"tuning tries at most {MOST_TRIALS:,} settings"

Grid = dict[str, list[Any]]


@dataclass(frozen=True)
class Trial:
    """One choice of parameters, and its correlation with the ratings."""

    parameters: dict[str, Any]
    correlation: float


@dataclass(frozen=True)
class Tuning:
    """Every setting that was tried for one measure.

    Attributes:
        measure: The measure's label in the reports.
        ratings: The name of the ratings that it was tuned on.
        statistic: "spearman" or "pearson".
        trials: Each has `parameters` and a `correlation`.
        best: The first of those with the highest correlation.
    """

    measure: str
    ratings: str
    statistic: str
    trials: tuple[Trial, ...]
    best: Trial


def grids_for(systems: Sequence[System], tune: Mapping[str, Iterable[Any]]) -> list[Grid]:
    """For each system, the values to try of its own parameters."""
    values = {key: _values_to_try(key, tune[key]) for key in tune}
    grids = assign_parameters(values, systems, tuning=True)
    for grid in grids:
        if (count := math.prod(map(len, grid.values()))) > MOST_TRIALS:
            raise LimitError(f"{_LIMIT}, not {count:,}")
    return grids


def _values_to_try(key: str, values: Iterable[Any]) -> list[Any]:
    if isinstance(values, Iterator | range):
        values = itertools.islice(values, MOST_TRIALS + 1)
    listed = as_list(values, f"the values of {key}")
    if not listed:
        raise InputError(f"there are no values of {key} to try")
    if len(listed) > MOST_TRIALS:
        raise LimitError(f"{_LIMIT}, and {key} alone has more values")
    return listed


def search(
    system: System,
    grid: Grid,
    ratings: Ratings,
    statistic: str,
    drop_unscored: bool = False,
    progress: bool = False,
) -> Tuning:
    """Try every combination of the grid's values."""
    settings = [dict(zip(grid, row, strict=True)) for row in itertools.product(*grid.values())]
    # All are made first, so that a value out of range fails before any work.
    candidates = list(map(system.changed, settings))
    trials = []
    with progress_bar(len(settings), progress, "settings") as advance:
        for setting, candidate in zip(settings, candidates, strict=True):
            scores = candidate.scores(ratings)
            kept = np.isfinite(scores) | (not drop_unscored)
            both = correlations(ratings.values[kept], candidate.likeness(scores)[None, kept])
            trials.append(Trial(setting, both[STATISTICS.index(statistic)].item()))
            advance(1)
    usable = [trial for trial in trials if not math.isnan(trial.correlation)]
    if not usable:
        problem = f"{system.name} scores too few pairs, or all alike, under every setting"
        raise InputError(f"cannot tune on {ratings.name}: {problem}")
    best = max(usable, key=lambda trial: trial.correlation)
    return Tuning(system.name, ratings.name, statistic, tuple(trials), best)


def warn_of_shared(tuned_on: Ratings, tested_on: Ratings) -> None:
    """Warn if some of the pairs that a measure is tested on were also used to tune it."""
    seen = set(tuned_on.pair_keys())
    rows = [row for row, key in enumerate(tested_on.pair_keys()) if key in seen]
    if rows:
        example = quoted([tested_on.left[rows[0]]]), quoted([tested_on.right[rows[0]]])
        warnings.warn(
            f"{len(rows):,} of the {len(tested_on):,} pairs of {tested_on.name} are also in "
            f"{tuned_on.name}, such as {' with '.join(example)}, so its tuned figures may flatter",
            SemkinWarning,
            stacklevel=3,
        )
