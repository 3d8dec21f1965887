"""The plots of evaluation, drawn by Matplotlib from plain numbers.

`scatter` plots scores against human ratings, `sweep` is Figure 3 of the Weighted Edge paper, and
`match_panels` shows how well texts were sorted into a taxonomy.

In that paper, an edge's weight falls with its depth at the rate *alpha*, and a *transfer function*
turns the weighted distance of two words into their similarity. *D1* is its set of rated pairs for
choosing alpha.
"""

import math
import os
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

import numpy as np

from semkin.drawing.figures import save_figure
from semkin.engine.arrays import Array
from semkin.errors import LimitError, import_extra, printable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_PANELS = 120
_BLUE = "#1f63c6"
_ORANGE = "#c85a10"
_GREEN = "#1d8560"
_MUTED = "#5b6675"
_GRID = "#e6e9ee"
_PANELS_IN_A_ROW = 4


@dataclass(frozen=True)
class Panel:
    """One measure on one set of ratings."""

    measure: str
    ratings_name: str
    ratings: Array
    scores: Array
    is_distance: bool
    caption: str


@dataclass(frozen=True)
class Curve:
    """One transfer function's correlation at each alpha."""

    transfer: str
    correlations: Sequence[float]
    best_alpha: float


def scatter(sets: list[list[Panel]], path: str | os.PathLike[str] | None) -> "Figure":
    """A panel for each set of ratings and each measure. `sets[i][j]` is set `i` under measure `j`.

    Each set starts a row, unless there is one measure.
    """
    measure_count = len(sets[0])
    if len(sets) * measure_count > MOST_PANELS:
        raise LimitError(f"a plot has at most {MOST_PANELS} panels, one a set and measure")
    columns = min(measure_count if measure_count > 1 else len(sets), _PANELS_IN_A_ROW)
    # A set takes whole rows of the grid, so its last row may have gaps.
    places_of_a_set = math.ceil(measure_count / columns) * columns if measure_count > 1 else 1
    rows = math.ceil(len(sets) * places_of_a_set / columns)
    figure = _figure(4.5 * columns, 4.1 * rows)
    for measure_number, panels in enumerate(zip(*sets, strict=True)):
        # One measure has one scale in all of its panels: each y-axis is stretched to take in the
        # two points of `extent`, whose x is ignored.
        scores = np.concatenate([panel.scores for panel in panels])
        scores = scores[np.isfinite(scores)]
        extent = [(0, scores.min()), (0, scores.max())] if len(scores) else []
        for set_number, panel in enumerate(panels):
            place = set_number * places_of_a_set + measure_number
            axes = figure.add_subplot(rows, columns, place + 1)
            axes.update_datalim(extent, updatex=False)
            _draw_panel(axes, panel)
    if path is not None:
        save_figure(figure, path)
    return figure


def _draw_panel(axes: Any, panel: Panel) -> None:
    _style(axes)
    pair_count = len(panel.ratings)
    scored = np.isfinite(panel.scores)
    # The more dots there are, the smaller and fainter each is. `s` is a dot's area, and `alpha`
    # here is its opacity.
    crowding = math.sqrt(max(pair_count, 60) / 60)
    dots = {"s": max(30 / crowding**0.7, 3), "alpha": max(0.8 / crowding**0.5, 0.08)}
    dots["rasterized"] = pair_count > 5000
    axes.scatter(panel.ratings[scored], panel.scores[scored], color=_BLUE, linewidths=0, **dots)
    if panel.is_distance:
        axes.invert_yaxis()
    if not scored.all():
        _draw_unscored(axes, panel.ratings[~scored], dots, has_scores=bool(scored.any()))
    name = PurePath(panel.ratings_name).name[-32:]
    axes.set_xlabel(f"human rating in {name}", parse_math=False)
    quantity = "distance" if panel.is_distance else "score"
    axes.set_ylabel(f"{quantity} ({scored.sum():,} of {pair_count:,} pairs)")
    title = textwrap.fill(panel.measure, 40, max_lines=2)
    axes.set_title(title, loc="left", size=11, weight="bold", pad=20, parse_math=False)
    axes.text(0, 1.025, panel.caption, transform=axes.transAxes, color=_MUTED, size=9.5)


def _draw_unscored(axes: Any, ratings: Array, dots: dict[str, float], has_scores: bool) -> None:
    """Draw the pairs that have a rating but no score, as marks in a strip below the rest.

    `dots` is the style of the other pairs. The strip's y is a share of the panel's height.
    """
    axes.scatter(
        ratings,
        np.full(len(ratings), 0.035),
        marker="|",
        color=_ORANGE,
        linewidths=0.8,
        transform=axes.get_xaxis_transform(),
        **(dots | {"s": 60, "alpha": max(dots["alpha"], 0.5)}),
    )
    # Lengthen the axis downwards to clear the strip, and let no new tick appear there.
    bottom, top = axes.get_ylim()
    ticks = [tick for tick in axes.get_yticks() if min(bottom, top) <= tick <= max(bottom, top)]
    axes.set_yticks(ticks if has_scores else [])
    axes.set_ylim(bottom - 0.07 * (top - bottom), top)
    axes.text(
        -0.02, 0.035, "none", transform=axes.transAxes, color=_ORANGE, ha="right", va="center"
    )


def sweep(alphas: Array, curves: list[Curve], path: str | os.PathLike[str] | None) -> "Figure":
    """Plot the correlation against alpha, and beside it a close-up of the curves' peaks."""
    figure = _figure(10.5, 4.8)
    whole, peaks = figure.subplots(1, 2, width_ratios=(3, 2))
    # The close-up starts 0.1 before the earliest peak, with some slack for rounding.
    near = alphas > min(curve.best_alpha for curve in curves) - 0.11
    styles = zip(curves, (_BLUE, _ORANGE, _GREEN), "os^", strict=True)
    for number, (curve, colour, marker) in enumerate(styles, 1):
        correlations = np.array(curve.correlations)
        peak = correlations.max()
        # S stands for *strategy*, of which there is one for each transfer function.
        label = f"S{number}, {curve.transfer}: {peak:.4f} at α = {curve.best_alpha:.2f}"
        whole.plot(alphas, correlations, color=colour, marker=marker, ms=4, label=label)
        peaks.plot(alphas[near], correlations[near], color=colour, marker=marker, ms=5)
        peaks.plot(curve.best_alpha, peak, "o", ms=12, mfc="none", mec=colour, mew=1.3)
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


def match_panels(
    scores: Array,
    is_right: Array,
    precision: float,
    confusions: Sequence[tuple[str, str, int]],
    path: str | os.PathLike[str] | None,
) -> "Figure":
    """Plot precision against the share accepted, the calibration, and the commonest mistakes.

    `scores` has the score of each text's first answer, or NaN, and `is_right` whether that is
    right. An answer is *accepted* if its score reaches a threshold. `precision` is the one that the
    user asked for, and is drawn as a line. Each of `confusions` is the right concept, the one that
    was found, and a count of texts.
    """
    text_count = len(scores)
    figure = _figure(10, 8)
    panels = figure.subplot_mosaic([["accepted", "calibration"], ["confusions", "confusions"]])
    for axes in panels.values():
        _style(axes)
    is_scored = np.isfinite(scores)
    order = np.argsort(-scores[is_scored], kind="stable")
    scores = scores[is_scored][order]
    is_right = is_right[is_scored][order]

    # The answers are now in falling order of score, so a threshold accepts the first so many.
    counts = np.arange(1, len(scores) + 1)
    axes = panels["accepted"]
    axes.plot(counts / text_count, is_right.cumsum() / counts, color=_BLUE)
    axes.axhline(precision, color=_MUTED, linestyle="--", linewidth=1)
    axes.set(xlabel="share accepted, surest first", ylabel="precision", xlim=(0, 1), ylim=(0, 1.02))

    tenths = np.array_split(np.arange(len(scores)), 10)
    points = [(scores[tenth].mean(), is_right[tenth].mean()) for tenth in tenths if len(tenth)]
    axes = panels["calibration"]
    axes.plot([0, 1], [0, 1], color=_MUTED, linestyle="--", linewidth=1)
    axes.plot(*np.reshape(points, (-1, 2)).T, color=_BLUE, marker="o")
    axes.set(xlabel="mean score, for each tenth of the answers", ylabel="share that is right")

    axes = panels["confusions"]
    bars = axes.barh(range(len(confusions)), [count for _, _, count in confusions], color=_GRID)
    for bar, (right, found, _) in zip(bars, confusions, strict=True):
        label = printable(f" {right[-55:]}  →  {found[-55:]}")
        axes.text(0, bar.get_center()[1], label, va="center", parse_math=False)
    axes.invert_yaxis()
    axes.grid(False)
    axes.locator_params(axis="x", integer=True)
    axes.set(xlabel="texts", yticks=[], title="Commonest mistakes: right → found")
    if path is not None:
        save_figure(figure, path)
    return figure
