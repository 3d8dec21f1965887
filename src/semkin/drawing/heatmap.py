"""Drawing a matrix of scores as a heat map, with its rows and columns clustered by likeness."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from semkin import measures
from semkin.drawing.figures import save_figure
from semkin.engine.arrays import Array
from semkin.errors import InputError, LimitError, import_extra

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from semkin.drawing.leaf_order import Ordering

__all__ = ["heat_map"]

MOST_ITEMS = 3000
_MOST_LABELLED = 150
"""A side with more items gets neither labels nor a dendrogram."""
_MOST_NUMBERED = 20
"""With more items on a side, the scores are not written in the cells."""
_LONGEST_LABEL = 40


def check_heat_map(rows: int, cols: int) -> None:
    """Refuse what cannot be drawn, before any score is worked out."""
    import_extra("matplotlib", "plot")
    if max(rows, cols) > MOST_ITEMS:
        raise LimitError(
            f"a heat map takes at most {MOST_ITEMS:,} items a side, not {max(rows, cols):,}"
        )
    if not min(rows, cols):
        raise InputError("a heat map needs at least one row and one column")


def heat_map(
    scores: Array,
    rows: Sequence[Any],
    cols: Sequence[Any] | None = None,
    *,
    measure: str | measures.Measure = measures.DEFAULT,
    path: str | os.PathLike[str] | None = None,
) -> "Figure":
    """Draw a matrix of scores, with alike rows and columns together. This needs the `plot` extra.

    Darker is more alike, and grey is no score.

    Args:
        scores: What `matrix(rows, cols, measure=measure)` returned.
        rows: The labels of the rows.
        cols: The labels of the columns; by default, the rows are the columns too.
        measure: The one that gave the scores. It names the key, and turns it round for a distance.
        path: A `.png`, `.svg` or `.pdf` file to save the figure to.

    Returns:
        A Matplotlib figure.

    Raises:
        LimitError: A side has over 3,000 items.

    Example:
        >>> from semkin.drawing.heatmap import heat_map
        >>> items = ["car", "apple", "bus", "banana"]
        >>> scores = semkin.wordnet().words.matrix(items, measure="weighted-edge")
        >>> figure = heat_map(scores, items, measure="weighted-edge", path="map.svg")
        >>> [label.get_text() for label in figure.axes[0].get_yticklabels()]
        ['car', 'bus', 'banana', 'apple']
    """
    row_labels = list(map(str, rows))
    column_labels = list(map(str, rows if cols is None else cols))
    shape = len(row_labels), len(column_labels)
    check_heat_map(*shape)
    from matplotlib import colormaps
    from matplotlib.figure import Figure

    from semkin.drawing.leaf_order import cluster

    if np.shape(scores) != shape:
        raise InputError(f"{shape[0]} × {shape[1]} labels do not fit {np.shape(scores)}")
    chosen = measures.get(measure)
    # The order of the rows, and that of the columns.
    down, across = cluster(scores, same_items=cols is None, is_distance=chosen.is_distance)
    ordered = np.asarray(scores)[np.ix_(down.positions, across.positions)]

    # Sizes are in inches. The cells fill the figure, and the rest stands outside it.
    cell = float(np.clip(9 / max(shape), 0.13, 0.45))
    height = _side_length(row_labels, cell)
    width = _side_length(column_labels, cell)
    figure = Figure((width, height), dpi=130)
    axes = figure.add_axes((0, 0, 1, 1))
    colours = colormaps["Blues_r" if chosen.is_distance else "Blues"].with_extremes(bad="#c9c9c9")
    image = axes.imshow(ordered, colours, aspect="auto", interpolation_stage="data")
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0, labelsize=min(10, cell * 56))
    axes.yaxis.tick_right()
    _label_axis(axes.yaxis, row_labels, down, rotation=0)
    _label_axis(axes.xaxis, column_labels, across, rotation=90)
    if max(shape) <= _MOST_NUMBERED:
        _write_scores(axes, ordered, image.get_clim(), chosen.is_distance)
    # An inset is (left, bottom, width, height) as shares of the figure, so inches are divided by
    # its size. The dendrograms stand to the left and above, and the colour key above all.
    _tree(axes.inset_axes((-0.75 / width, 0, 0.7 / width, 1)), down, upright=False)
    _tree(axes.inset_axes((0, 1 + 0.05 / height, 1, 0.7 / height)), across, upright=True)
    key = axes.inset_axes((0, 1 + 1.1 / height, min(1, 3 / width), 0.12 / height))
    figure.colorbar(image, key, orientation="horizontal").ax.tick_params(labelsize=8)
    key.set_title(str(chosen), loc="left", size=10, parse_math=False)
    if path is not None:
        save_figure(figure, path)
    return figure


def _side_length(labels: Sequence[str], cell: float) -> float:
    """The length of one side in inches. It may be longer if its labels are shown."""
    longest = 20 if len(labels) <= _MOST_LABELLED else 9
    return float(np.clip(cell * len(labels), 0.9, longest))


def _label_axis(axis: Any, labels: Sequence[str], order: "Ordering", rotation: int) -> None:
    shown = [_label(labels[i]) for i in order.positions] if len(labels) <= _MOST_LABELLED else []
    axis.set_ticks(range(len(shown)), shown, rotation=rotation, parse_math=False, usetex=False)


def _write_scores(axes: Any, scores: Array, limits: tuple[float, float], is_distance: bool) -> None:
    """Write each score in its cell. `limits` are the scores at the ends of the colour scale."""
    low, high = limits
    for (row, col), score in np.ndenumerate(scores):
        if np.isfinite(score):
            darkness = high - score if is_distance else score - low
            ink = "white" if darkness > 0.6 * (high - low) else "black"
            axes.text(col, row, f"{score:.2f}", ha="center", va="center", size=8, color=ink)


def _label(text: str) -> str:
    """A label on one line, cut short, with a replacement mark for each unprintable character."""
    line = " ".join(text.split())
    line = line if len(line) <= _LONGEST_LABEL else line[: _LONGEST_LABEL - 1] + "…"
    return "".join(letter if letter.isprintable() else "\ufffd" for letter in line)


def _tree(axes: Any, order: "Ordering", upright: bool) -> None:
    """Draw the dendrogram of one side: `upright` above the columns, or lying beside the rows."""
    from scipy.cluster.hierarchy import dendrogram

    axes.set_axis_off()
    count = len(order.positions)
    if order.merges is None or count > _MOST_LABELLED:
        return
    branches = dendrogram(order.merges, no_plot=True)
    # `places` run along the side, in cells. SciPy sets the leaves 10 apart.
    places = np.transpose(branches["icoord"]) / 10
    heights = np.transpose(branches["dcoord"])
    points = (places, heights) if upright else (heights, places)
    axes.plot(*points, color="dimgrey", linewidth=0.8, clip_on=False)
    top = heights.max() * 1.03 or 1  # The axis needs a length even if all heights are 0.
    # A lying tree's axes run backwards, to put its root on the left and its first leaf on top.
    axes.set(xlim=(0, count) if upright else (top, 0), ylim=(0, top) if upright else (count, 0))
