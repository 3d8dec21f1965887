"""What `cluster` returns, for texts, words, concepts and sets alike."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from semkin.engine.arrays import Array
from semkin.formats.tables.results import Cells, DataFrame, FrameLibrary, Listing, ResultTable, pick
from semkin.taxonomy.concept import Concept

TYPICAL_SHOWN = 3


@dataclass(frozen=True)
class Cluster:
    """One group of a `Clustering`.

    Attributes:
        label: Its number, from 0.
        size: How many items it has.
        terms: What names it. For texts, these are the words that set it apart best. Otherwise it is
            the label of its `ancestor` or, without one, its representative; and for sets, up to
            three concepts that set it apart.
        typical: Up to three of its items. The representative leads, and the most central follow.
        ancestor: A concept above all of its items, if one sets them apart. Texts have none.
    """

    label: int
    size: int
    terms: tuple[str, ...]
    typical: tuple[Any, ...]
    ancestor: Concept | None = None

    @property
    def name(self) -> str:
        """Its terms, as one text."""
        return ", ".join(self.terms)

    @property
    def representative(self) -> Any:
        """The item with the highest priority, or else the most central."""
        return self.typical[0]


class ShownItems(NamedTuple):
    """Clustered words, concepts or sets, as a table shows them."""

    listing: Listing
    """Each item's id in the table, and any more cells `about` it, such as its label."""
    pandas_index: Any
    """The index for a data frame of the items, if they came with one."""
    representatives: Array
    """The position among the items of each cluster's representative."""


@dataclass(frozen=True, eq=False)
class Clustering:
    """Items in groups, as `cluster` returns them.

    Attributes:
        labels: For each item, its cluster. It is -1 for a text with no usable word, and for any
            other item with no score.
        clusters: In the order of their labels, which is from largest to smallest.
        coordinates: A vector for each item, from which the map is drawn. For texts these are the
            unit vectors that were clustered.
        items: What was clustered: the ids of texts, the keys of a mapping, or the items as given.
    """

    labels: Array
    clusters: tuple[Cluster, ...]
    coordinates: Array = field(repr=False)
    items: Sequence[Any] = field(repr=False)
    # None for a clustering of texts, whose tables have other columns.
    _shown: ShownItems | None = field(default=None, repr=False)

    @property
    def k(self) -> int:
        """The number of clusters."""
        return len(self.clusters)

    def to_frame(self, library: FrameLibrary = "pandas", *, summary: bool = False) -> DataFrame:
        """The command's table, as a data frame with a row for each item.

        Args:
            library: `"pandas"` or `"polars"`.
            summary: Give a row for each cluster instead, with its size and its name.

        Returns:
            For texts, `id` and `cluster`. Otherwise `item`, `cluster`, `cluster_name` and
            `representative`, with any labels of concepts.

        Example:
            >>> groups = semkin.wordnet().words.cluster(["car", "joy", "truck", "fear"], k=2)
            >>> groups.to_frame()["cluster_name"].tolist()
            ['motor vehicle', 'emotion', 'motor vehicle', 'emotion']
        """
        return cluster_table(self, summary).to_frame(library)

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Draw a map of the clusters.

        Args:
            path: A name that ends in `.png`, `.svg` or `.pdf`.
        """
        from semkin.drawing.cluster_map import draw

        draw(self.coordinates, self.labels, [cluster.terms for cluster in self.clusters], path)

    def __str__(self) -> str:
        return "\n".join(f"{c.label} ({c.size:,}): {c.name}" for c in self.clusters)


def cluster_table(
    clustering: Clustering, summary: bool, listing: Listing | None = None
) -> ResultTable:
    """A row for each item or, in a summary, each cluster. `listing` goes to `cluster_columns`."""
    shown = clustering._shown
    if summary:
        sizes = np.array([cluster.size for cluster in clustering.clusters])
        table = ResultTable({"cluster": np.arange(clustering.k), "size": sizes})
        return table.add(cluster_columns(clustering, listing))
    if shown is None:
        return ResultTable({"id": clustering.items, "cluster": clustering.labels})
    table = ResultTable(
        {"item": shown.listing.ids, "cluster": clustering.labels}, shown.pandas_index
    )
    columns = cluster_columns(clustering, listing)
    # Each item gets the cells of its cluster, or empty ones if its label is -1.
    return table.add({name: pick(cells, clustering.labels) for name, cells in columns.items()})


def cluster_columns(clustering: Clustering, listing: Listing | None = None) -> dict[str, Cells]:
    """The columns that describe the clusters, with a cell for each cluster.

    The command gives a `listing`, so that representatives are shown as its input file wrote them.
    """
    names = [cluster.name for cluster in clustering.clusters]
    if clustering._shown is None:
        typical = [", ".join(map(str, cluster.typical)) for cluster in clustering.clusters]
        return {"terms": names, "typical": typical}
    chosen = (listing or clustering._shown.listing).at(clustering._shown.representatives)
    about = {f"representative_{name}": cells for name, cells in chosen.about.items()}
    return {"cluster_name": names, "representative": chosen.ids, **about}
