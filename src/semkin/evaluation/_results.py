"""The results of `evaluate`: correlations, their intervals and differences, as tables and plots."""

import math
import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from semkin.engine.arrays import Array
from semkin.engine.storage.home import with_home
from semkin.errors import InputError, quoted
from semkin.evaluation._parameter_search import Tuning
from semkin.evaluation._ratings import Ratings
from semkin.evaluation._statistics import STATISTICS
from semkin.evaluation._systems import settings_text
from semkin.formats.tables.results import DataFrame, FrameLibrary, ResultTable
from semkin.formats.tables.writers import aligned_lines

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Estimate:
    """A value and its bootstrap interval. NaN where the scores or ratings do not vary.

    Attributes:
        value: The figure on the pairs as they were given.
        low: The interval's lower end, or NaN without resamples.
        high: Its upper end.
    """

    value: float
    low: float
    high: float

    def __format__(self, sign: str) -> str:
        """As in `0.784 [0.650, 0.870]`. The format `+` shows the sign of positive numbers too."""
        if math.isnan(self.value):
            return "undefined"
        bounds = "" if math.isnan(self.low) else f" [{self.low:{sign}z.3f}, {self.high:{sign}z.3f}]"
        return f"{self.value:{sign}z.3f}{bounds}"


@dataclass(frozen=True, eq=False)
class Result:
    """One measure on one set of ratings. Distances are negated, so higher is always better.

    Attributes:
        measure: Its name, with the parameters that tell it from others of that name.
        parameters: Those that it was run with, after any tuning.
        pairs: How many pairs were rated.
        scored: How many of them the measure scores.
        spearman: The rank correlation with the ratings.
        pearson: The linear correlation.
        spearman_scored: The rank correlation on only the pairs that this measure scores.
        pearson_scored: The linear correlation on those.
        is_distance: Whether its lower scores mean more alike.
        scores: The measure's own scores in the order of the pairs, with NaN for unscored ones.
    """

    measure: str
    parameters: dict[str, Any]
    pairs: int
    scored: int
    spearman: Estimate
    pearson: Estimate
    spearman_scored: float
    pearson_scored: float
    is_distance: bool
    scores: Array = field(repr=False)

    @property
    def coverage(self) -> float:
        """The share of the pairs that the measure scores."""
        return self.scored / self.pairs


@dataclass(frozen=True)
class Difference:
    """By how much `first`, whose Spearman correlation is no lower, exceeds `second`.

    Attributes:
        first: The leading measure.
        second: The other measure.
        spearman: The difference of their rank correlations.
        spearman_p: Its two-sided p by Williams's test.
        pearson: The difference of their linear correlations.
        pearson_p: Its two-sided p.
    """

    first: str
    second: str
    spearman: Estimate
    spearman_p: float
    pearson: Estimate
    pearson_p: float


@dataclass(frozen=True, eq=False)
class Report:
    """Every measure on one set of ratings. A measure's name or position gives its `Result`.

    Attributes:
        ratings: The rated pairs.
        used: How many pairs the correlations and tests rest on.
        results: One for each measure, in the order given.
        differences: Each two measures, starting with the best against the rest.
        unknown: The words or concepts that the taxonomy lacks.

    Example:
        >>> report = semkin.evaluate("rg65", measure=["weighted-edge", "li"])["rg65"]
        >>> report["li"].coverage, report.differences[0].first
        (1.0, 'li')
    """

    ratings: Ratings
    used: int
    results: tuple[Result, ...]
    differences: tuple[Difference, ...]
    unknown: tuple[str, ...]

    def __getitem__(self, measure: str | int) -> Result:
        names = [result.measure for result in self.results]
        return self.results[_position(measure, names, "measure")]

    @property
    def from_best(self) -> list[Difference]:
        """The lead of the best measure over each of the others."""
        # `differences` starts with the best measure's leads, so its first entry names the best.
        return [gap for gap in self.differences if gap.first == self.differences[0].first]

    def __str__(self) -> str:
        pairs = len(self.ratings)
        has_unscored = any(result.scored < pairs for result in self.results)
        heading = f"{self.ratings.name}: {pairs:,} pairs of {self.ratings.kind}"
        if self.used < pairs:
            heading += f"; figures are for the {self.used:,} that every measure scores"
        elif has_unscored:
            heading += "; an unscored pair counts as the measure's worst"
        rows = [["measure", "scored", "Spearman", "Pearson", "Spearman, Pearson if scored"]]
        rows += [
            [
                f"{result.measure} (negated)" if result.is_distance else result.measure,
                f"{result.scored:,}/{pairs:,}",
                f"{result.spearman}",
                f"{result.pearson}",
                f"{figure_text(result.spearman_scored)}, {figure_text(result.pearson_scored)}",
            ]
            for result in self.results
        ]
        if not has_unscored:  # The last column would only repeat the two before it.
            rows = [row[:-1] for row in rows]
        lines = [heading, *aligned(rows, right={1})]
        if self.unknown:
            lines.append(f"  not in the taxonomy: {quoted(self.unknown)}")
        lines += self._known_but_unscored()
        if self.differences:
            rows = [[f"lead of {self.differences[0].first} over", "Spearman", "p", "Pearson", "p"]]
            for gap in self.from_best:
                spearman = f"{gap.spearman:+}", _p_text(gap.spearman_p)
                rows.append([gap.second, *spearman, f"{gap.pearson:+}", _p_text(gap.pearson_p)])
            lines += ["", *aligned(rows)]
        return "\n".join(lines)

    def _known_but_unscored(self) -> list[str]:
        """A line on the pairs that have no score, although the taxonomy has both their items.

        It is about the measure that scores the fewest pairs.
        """
        result = min(self.results, key=lambda result: result.scored)
        unknown = set(self.unknown)
        left = self.ratings.left
        right = self.ratings.right
        unscored = np.flatnonzero(np.isnan(result.scores)).tolist()
        rows = [row for row in unscored if unknown.isdisjoint((left[row], right[row]))]
        if not rows:
            return []
        example = f"{quoted([left[rows[0]]])} with {quoted([right[rows[0]]])}"
        return [f"  {result.measure} cannot compare {len(rows):,} of the pairs, such as {example}"]


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """A report for each set of ratings. It prints as tables.

    A set's name, path or position gives its `Report`.

    Attributes:
        reports: One for each set, followed by its parts of speech if those were asked for.
        tunings: One for each measure that was tuned.
        confidence: Of the intervals.
        resamples: Of the bootstrap.
        seed: Of the bootstrap.

    Example:
        >>> semkin.evaluate("rg65", measure="li", resamples=0)
        rg65: 65 pairs of words
          measure  scored  Spearman  Pearson
          li        65/65  0.784     0.784
    """

    reports: tuple[Report, ...]
    tunings: tuple[Tuning, ...]
    confidence: float
    resamples: int
    seed: int

    def __getitem__(self, ratings: str | os.PathLike[str] | int) -> Report:
        names = [report.ratings.name for report in self.reports]
        key = os.fspath(ratings) if isinstance(ratings, os.PathLike) else ratings
        return self.reports[_position(with_home(key), names, "set of ratings")]

    def rows(self) -> list[dict[str, Any]]:
        """A flat record for each set and measure, as a data frame or a CSV file takes them.

        Returns:
            Dictionaries with the columns of `semkin evaluate --format csv`.

        Example:
            >>> (row,) = semkin.evaluate("rg65", measure="li").rows()
            >>> row["measure"], row["scored"], round(row["spearman"], 3)
            ('li', 65, 0.784)
        """
        return [_row(report, result) for report in self.reports for result in report.results]

    def to_frame(self, library: FrameLibrary = "pandas") -> DataFrame:
        """The records of `rows`, as a data frame.

        Args:
            library: `"pandas"` or `"polars"`.

        Returns:
            The table of `semkin evaluate --format csv`.

        Example:
            >>> semkin.evaluate("rg65", measure=["li", "path"]).to_frame()["scored"].tolist()
            [65, 65]
        """
        return ResultTable.of_records(self.rows()).to_frame(library)

    def plot(self, path: str | os.PathLike[str] | None = None) -> "Figure":
        """Draw scores against ratings. This needs the `plot` extra.

        Args:
            path: A `.png`, `.svg` or `.pdf` file to save the figure to.

        Returns:
            A Matplotlib figure, with a panel for each set and measure.

        Example:
            >>> len(semkin.evaluate("mc30", measure=["path", "li"]).plot("mc30.svg").axes)
            2
        """
        from semkin.evaluation._plots import Panel, scatter

        def panel(report: Report, result: Result) -> Panel:
            spearman = figure_text(result.spearman.value)
            pearson = figure_text(result.pearson.value)
            return Panel(
                measure=result.measure,
                ratings_name=report.ratings.name,
                ratings=report.ratings.values,
                scores=result.scores,
                is_distance=result.is_distance,
                caption=f"Spearman {spearman}, Pearson {pearson} (n = {report.used:,})",
            )

        sets = [[panel(report, result) for result in report.results] for report in self.reports]
        return scatter(sets, path)

    def __repr__(self) -> str:
        tuned = "\n".join(
            f"{tuning.measure}: chose {settings_text(tuning.best.parameters)} on {tuning.ratings} "
            f"({tuning.statistic.title()} {tuning.best.correlation:.3f} there, "
            f"the best of {len(tuning.trials):,})"
            for tuning in self.tunings
        )
        method = []
        if self.resamples:
            resamples = f"{self.resamples:,} resamples, seed {self.seed}"
            method.append(
                f"In brackets: {100 * self.confidence:g}% bootstrap interval ({resamples})."
            )
        if self.reports[0].differences:
            method.append("p: Williams's test, two-sided, not corrected for multiple comparisons.")
        return "\n\n".join(filter(None, [tuned, *map(str, self.reports), "\n".join(method)]))


def _row(report: Report, result: Result) -> dict[str, Any]:
    """One record of `Evaluation.rows`. `STATISTICS` are `spearman` and `pearson`."""
    row: dict[str, Any] = {"ratings": report.ratings.name, "measure": result.measure}
    row |= {"parameters": settings_text(result.parameters), "pairs": result.pairs}
    row |= {"scored": result.scored, "used": report.used}
    for name in STATISTICS:
        estimate = getattr(result, name)
        row |= {name: estimate.value, f"{name}_low": estimate.low, f"{name}_high": estimate.high}
        row[f"{name}_scored"] = getattr(result, f"{name}_scored")
    if report.differences:
        # The p is that of the best measure's lead over this one. The best itself gets NaN.
        gap = next((gap for gap in report.from_best if gap.second == result.measure), None)
        row["best"] = report.differences[0].first
        row |= {f"{name}_p": getattr(gap, f"{name}_p", math.nan) for name in STATISTICS}
    return row


def _position(key: str | int, names: list[str], what: str) -> int:
    """The position of a name among `names`. A number is a position already."""
    if not isinstance(key, str):
        return key
    if key not in names:
        raise InputError(f"there is no {what} {key!r} here, only {quoted(names)}")
    return names.index(key)


def figure_text(value: float) -> str:
    return "undefined" if math.isnan(value) else f"{value:z.3f}"


def _p_text(p: float) -> str:
    return "<0.001" if p < 0.001 else figure_text(p)


def aligned(rows: Sequence[Sequence[str]], right: Collection[int] = ()) -> list[str]:
    """Indented lines of a table. `right` lists the columns that are set to the right."""
    columns = list(zip(*rows, strict=True))
    lines = aligned_lines(columns, [index in right for index in range(len(columns))])
    return [f"  {line}".rstrip() for line in lines]
