"""The tables of `paired`, `top_k` and `nearest`, for data frames and for the command.

A `Naming` knows the kind of item, its `noun`, and how a table shows it. A `Listing` is some items
as shown: their `ids`, and further columns `about` them, such as their labels or texts.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from semkin.engine.arrays import Array
from semkin.formats.tables.results import Listing, ResultTable, pandas_index, ranked_cells
from semkin.verbs.naming import Naming, written


def pair_names(naming: Naming) -> list[str]:
    """The names of two columns of items that bring none of their own."""
    return ["a", "b"] if naming.noun == "text" else [f"{naming.noun}1", f"{naming.noun}2"]


def pairs_table(
    naming: Naming, given: Sequence[Any], items: Sequence[Any], measure: str, scores: Array
) -> ResultTable:
    """The result of `paired`. `given` has both sides as they came, and `items` as lists."""
    names: list[Any] = [getattr(side, "name", None) for side in given]
    if not all(isinstance(name, str) and name for name in names) or names[0] == names[1]:
        names = pair_names(naming)
    # A Series of plain values goes into the frame as it is, which costs nothing.
    sides = [
        side if _is_plain_series(side) else written(listed)
        for side, listed in zip(given, items, strict=True)
    ]
    table = ResultTable(dict(zip(names, sides, strict=True)), pandas_index(given[0]))
    table.add({measure: scores})
    for name, listed in zip(names, items, strict=True):
        table.add(naming.labelled(listed).about, f"{name}_")
    return table


def _is_plain_series(side: Any) -> bool:
    return hasattr(side, "to_frame") and str(side.dtype).lower().startswith(("str", "int"))


def neighbors_table(
    naming: Naming, rows: Listing, cols: Listing, best: tuple[Array, Array]
) -> ResultTable:
    """The result of `top_k`, with a row for each neighbor, and one for an item that has none.

    `best` has the neighbors' positions in `cols`, padded with -1, and their scores.
    """
    positions, scores = best
    listed, ranks = ranked_cells(positions, keeps_empty_rows=True)
    items = rows.at(listed)
    neighbors = cols.at(positions[listed, ranks])
    is_text = naming.noun == "text"
    table = ResultTable(
        {
            "id" if is_text else "item": items.ids,
            "rank": ranks + 1,
            "neighbor": neighbors.ids,
            "score": scores[listed, ranks],
        }
    )
    return table.add(items.about, "" if is_text else "item_").add(neighbors.about, "neighbor_")


def nearest_table(naming: Naming, found: Listing, scores: Sequence[float]) -> ResultTable:
    heading = "id" if naming.noun == "text" else "item"
    table = ResultTable({heading: found.ids, "score": np.array(scores, float)})
    about = {"concept_id" if name == "id" else name: cells for name, cells in found.about.items()}
    return table.add(about)
