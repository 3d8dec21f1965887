"""Scores against ratings, and the paper's Figure 3."""

import math
import os
import textwrap
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

import numpy as np

from semkin.drawing.figures import save_figure
from semkin.errors import LimitError, import_extra
from semkin.evaluation._results import Evaluation, Report, Result, figure_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from semkin.evaluation._paper import Reproduction

MOST_PANELS = 120
_BLUE, _ORANGE, _GREEN, _MUTED, _GRID = "#1f63c6", "#c85a10", "#1d8560", "#5b6675", "#e6e9ee"
_PANELS_IN_A_ROW = 4


def scatter(evaluation: Evaluation, path: str | os.PathLike[str] | None) -> "Figure":
    """A panel for each set and measure. Each set starts a row, unless there is one measure."""
    reports = evaluation.reports
    measures = len(reports[0].results)
    if len(reports) * measures > MOST_PANELS:
        raise LimitError(f"a plot has at most {MOST_PANELS} panels, one a set and measure")
    columns = min(measures if measures > 1 else len(reports), _PANELS_IN_A_ROW)
    stride = math.ceil(measures / columns) * columns if measures > 1 else 1
    rows = math.ceil(len(reports) * stride / columns)
    figure = _figure(4.5 * columns, 4.1 * rows)
    for position in range(measures):
        # One measure has one scale in all of its panels.
        scores = np.concatenate([report[position].scores for report in reports])
        scores = scores[np.isfinite(scores)]
        extent = [(0, scores.min()), (0, scores.max())] if len(scores) else []
        for number, report in enumerate(reports):
            axes = figure.add_subplot(rows, columns, number * stride + position + 1)
            axes.update_datalim(extent, updatex=False)
            _panel(axes, report, report[position])
    if path is not None:
        save_figure(figure, path)
    return figure


def _panel(axes: Any, report: Report, result: Result) -> None:
    _style(axes)
    human, scored = report.ratings.values, np.isfinite(result.scores)
    crowding = math.sqrt(max(len(human), 60) / 60)
    dots = {"s": max(30 / crowding**0.7, 3), "alpha": max(0.8 / crowding**0.5, 0.08)}
    dots["rasterized"] = len(human) > 5000
    axes.scatter(human[scored], result.scores[scored], color=_BLUE, linewidths=0, **dots)
    label = f"score ({result.scored:,} of {result.pairs:,} pairs)"
    if result.is_distance:
        axes.invert_yaxis()
        label = label.replace("score", "distance")
    if not scored.all():
        # Unscored pairs have a rating but no height, so they stand in a strip below the rest.
        axes.scatter(
            human[~scored],
            np.full(len(human) - result.scored, 0.035),
            marker="|",
            color=_ORANGE,
            linewidths=0.8,
            transform=axes.get_xaxis_transform(),
            **(dots | {"s": 60, "alpha": max(dots["alpha"], 0.5)}),
        )
        bottom, top = axes.get_ylim()
        ticks = [t for t in axes.get_yticks() if min(bottom, top) <= t <= max(bottom, top)]
        axes.set_yticks(ticks if scored.any() else [])
        axes.set_ylim(bottom - 0.07 * (top - bottom), top)
        axes.text(
            -0.02, 0.035, "none", transform=axes.transAxes, color=_ORANGE, ha="right", va="center"
        )
    name = PurePath(report.ratings.name).name[-32:]
    axes.set_xlabel(f"human rating in {name}", parse_math=False)
    axes.set_ylabel(label)
    title = textwrap.fill(result.measure, 40, max_lines=2)
    axes.set_title(title, loc="left", size=11, weight="bold", pad=20, parse_math=False)
    spearman, pearson = figure_text(result.spearman.value), figure_text(result.pearson.value)
    figures = f"Spearman {spearman}, Pearson {pearson} (n = {report.used:,})"
    axes.text(0, 1.025, figures, transform=axes.transAxes, color=_MUTED, size=9.5)


def sweep(reproduction: "Reproduction", path: str | os.PathLike[str] | None) -> "Figure":
    """The whole sweep, and beside it the peaks, which lie too close to be told apart there."""
    figure = _figure(10.5, 4.8)
    whole, peaks = figure.subplots(1, 2, width_ratios=(3, 2))
    alphas = np.array(reproduction.alphas)
    near = alphas > min(run.alpha for run in reproduction.strategies) - 0.11
    styles = zip(reproduction.strategies, (_BLUE, _ORANGE, _GREEN), "os^", strict=True)
    for number, (run, colour, marker) in enumerate(styles, 1):
        found, peak = np.array(run.sweep), max(run.sweep)
        label = f"S{number}, {run.transfer}: {peak:.4f} at α = {run.alpha:.2f}"
        whole.plot(alphas, found, color=colour, marker=marker, ms=4, label=label)
        peaks.plot(alphas[near], found[near], color=colour, marker=marker, ms=5)
        peaks.plot(run.alpha, peak, "o", ms=12, mfc="none", mec=colour, mew=1.3)
    for axes in (whole, peaks):
        _style(axes)
        axes.set_xlabel("weight decreasing rate α")
    whole.set(xlim=(0, 1.03), xticks=np.linspace(0, 1, 11), ylabel="Pearson r on D1 (37 pairs)")
    whole.set_title("Weighted Edge against human ratings", loc="left", weight="bold")
    whole.legend(loc="upper left", edgecolor=_GRID, framealpha=1)
    peaks.set_xticks(alphas[near])
    peaks.set_title("Close up, with each best α ringed", loc="left", color=_MUTED, size=11)
    if path is not None:
        save_figure(figure, path)
    return figure


def _figure(width: float, height: float) -> "Figure":
    import_extra("matplotlib", "plot")
    from matplotlib.figure import Figure
    from matplotlib.layout_engine import ConstrainedLayoutEngine

    return Figure((width, height), dpi=130, layout=ConstrainedLayoutEngine(h_pad=0.14, w_pad=0.14))


def _style(axes: Any) -> None:
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[:].set_color(_MUTED)
    axes.grid(color=_GRID)
    axes.set_axisbelow(True)
