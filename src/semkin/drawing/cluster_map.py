"""Drawing a clustering as a scatter plot, flattened by t-SNE (van der Maaten and Hinton 2008)."""

import os
from collections.abc import Sequence

import numpy as np

from semkin.drawing.figures import check_figure, save_figure
from semkin.engine.arrays import Array, spread
from semkin.errors import import_extra

_MOST_POINTS = 1500
_MOST_NAMED = 40


def _flattened(points: Array) -> Array:
    """Two coordinates for each point: by t-SNE, or by principal components if the points are
    few."""
    if len(points) < 10 or points.shape[1] < 3 or len(np.unique(points, axis=0)) < 3:
        left, sizes, _ = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
        # Columns of zeros make up for any missing component.
        return np.pad(left * sizes, ((0, 0), (0, 2)))[:, :2]
    manifold = import_extra("sklearn.manifold", "plot")
    layout = manifold.TSNE(perplexity=min(30, len(points) // 3), max_iter=500, random_state=0)
    return np.asarray(layout.fit_transform(points))


def draw(
    coordinates: Array, labels: Array, terms: Sequence[Sequence[str]], path: str | os.PathLike[str]
) -> None:
    """Plot a sample of the items, coloured by cluster, and name each cluster by its `terms`.

    `coordinates` has a vector for each item, and `labels` its cluster, or -1 to leave it out.
    """
    check_figure(path)
    rows = np.flatnonzero(labels >= 0)
    rows = rows[spread(len(rows), _MOST_POINTS)]
    places = _flattened(coordinates[rows])
    labels = labels[rows]
    palette = import_extra("matplotlib", "plot").colormaps["tab20"].colors
    palette = palette[::2] + palette[1::2]  # The ten dark colours before their light partners.
    figure = import_extra("matplotlib.figure", "plot").Figure((11, 7), layout="constrained")
    axes = figure.subplots()
    axes.set_axis_off()
    for label, names in enumerate(terms):
        inside = places[labels == label]
        colour = palette[label % len(palette)]
        name = f"{label}: {', '.join(names[:4]):.45}" if label < _MOST_NAMED else None
        axes.scatter(*inside.T, s=14, color=colour, label=name)
        if name and len(inside):
            box = {"boxstyle": "round", "facecolor": "white", "edgecolor": colour, "alpha": 0.85}
            axes.text(*np.median(inside, axis=0), str(label), ha="center", va="center", bbox=box)
    legend = figure.legend(loc="outside right center", frameon=False, fontsize=9, markerscale=2)
    for text in legend.get_texts():
        text.set_parse_math(False)
    save_figure(figure, path)
