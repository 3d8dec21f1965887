"""A table of results, which becomes a data frame, a command's output or the server's answer.

Each verb's columns are defined once, as a `ResultTable`. Ids and texts stay positions until they
are shown, so a table of millions of rows is little more than its arrays.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, Literal, Self, TypeAlias, get_args

import numpy as np

from semkin.engine.arrays import Array, distinct
from semkin.engine.storage.strings import picked
from semkin.errors import InputError, UnsupportedError

FrameLibrary = Literal["pandas", "polars"]
AsFrame = bool | FrameLibrary
DataFrame: TypeAlias = Any
"""One of pandas or of polars, neither of which need be installed."""


@dataclass(frozen=True, eq=False)
class Picked:
    """A column whose cell `i` is `values[positions[i]]`, or is empty if that position is -1."""

    values: Sequence[Any]
    positions: Array

    def __len__(self) -> int:
        return len(self.positions)

    def __getitem__(self, rows: slice | Array) -> "Picked":
        return Picked(self.values, self.positions[rows])

    def distinct(self) -> tuple[list[Any], Array]:
        """The values in use, each fetched once, and each row's place among them or -1."""
        used, places = distinct(self.positions)
        if len(used) and used[0] < 0:  # The -1 of empty cells sorts first.
            return picked(self.values, used[1:]), places - 1
        return picked(self.values, used), places

    def tolist(self, empty: Any = None) -> list[Any]:
        values, places = self.distinct()
        # The place -1 picks `empty`, which stands last.
        cells: list[Any] = np.fromiter([*values, empty], object)[places].tolist()
        return cells


Cells = Picked | Array | Sequence[Any]


def pick(cells: Cells, positions: Array) -> Picked:
    """The cells at these positions, where -1 gives an empty one."""
    if isinstance(cells, Picked):
        # The position -1 picks the appended -1, and so stays empty.
        return Picked(cells.values, np.append(cells.positions, -1)[positions])
    return Picked(cells.tolist() if isinstance(cells, np.ndarray) else cells, positions)


@dataclass(frozen=True, eq=False)
class Listing:
    """Some items as a table shows them."""

    ids: Cells
    about: Mapping[str, Cells] = field(default_factory=dict)
    """What else is shown of each, such as its label or its text."""

    @property
    def headings(self) -> Cells:
        """What a matrix calls each item: its id or, if the ids are only positions, its text."""
        return self.about.get("text", self.ids) if isinstance(self.ids, range) else self.ids

    def at(self, positions: Array) -> "Listing":
        """The items at these positions, where -1 gives empty cells."""
        about = {name: pick(cells, positions) for name, cells in self.about.items()}
        return Listing(pick(self.ids, positions), about)


class ResultTable:
    """Named columns of one length. `index` is the pandas index of the rows, if they have one."""

    def __init__(self, columns: Mapping[str, Cells], index: Any = None) -> None:
        self.columns = dict(columns)
        self.index = index

    @classmethod
    def of_records(cls, records: Sequence[Mapping[str, Any]]) -> Self:
        """A table with a row for each record. There must be one, and its keys name the columns."""
        return cls({name: [record[name] for record in records] for name in records[0]})

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def add(self, columns: Mapping[str, Cells], prefix: str = "") -> Self:
        """Put columns at the end. A name that is taken is numbered, as `score_2`."""
        from semkin.formats.tables.writers import distinct_names

        names = distinct_names([*self.columns, *(prefix + name for name in columns)])
        self.columns = dict(zip(names, [*self.columns.values(), *columns.values()], strict=True))
        return self

    def positions(self, name: str) -> Array:
        """For each cell of a column, its position in the list that it was picked from, or -1.

        A column that is not `Picked` is its own list, and so gives 0, 1, 2 and so on.
        """
        cells = self.columns[name]
        return cells.positions if isinstance(cells, Picked) else np.arange(len(cells))

    def rows(self, *names: str) -> Iterator[tuple[Any, ...]]:
        """Some columns as plain values, a row at a time."""
        return zip(*(plain_cells(self.columns[name]) for name in names), strict=True)

    def to_frame(self, as_frame: AsFrame) -> DataFrame:
        from semkin.formats.tables.result_frames import table_frame

        return table_frame(frame_library(as_frame), self)


def plain_cells(cells: Cells) -> Sequence[Any]:
    return cells.tolist() if isinstance(cells, Picked | np.ndarray) else cells


def frame_library(as_frame: object) -> Any:
    """The module that `as_frame` asks for, or None. Verbs ask before they start a long job."""
    if as_frame is False:
        return None
    name = "pandas" if as_frame is True else as_frame
    if not isinstance(name, str) or name not in get_args(FrameLibrary):
        raise InputError(f"a frame is 'pandas' (or True) or 'polars', not {as_frame!r:.60}")
    try:
        return import_module(name)
    except ImportError as error:
        raise UnsupportedError(f"this frame needs {name}; run: pip install {name}") from error


def pandas_index(items: Iterable[Any]) -> Any:
    """The index of a pandas Series, and None for anything else."""
    return getattr(items, "index", None) if hasattr(items, "iloc") else None


def ranked_cells(positions: Array, keeps_empty_rows: bool) -> tuple[Array, Array]:
    """The row and the rank, from 0, of each result in `positions`.

    That array has a row for each query, with its results best first and then -1 as padding. With
    `keeps_empty_rows`, a row with no result is listed once, at rank 0, where its position is -1.
    """
    is_listed = positions >= 0
    is_listed[:, :1] |= keeps_empty_rows
    rows, ranks = is_listed.nonzero()
    return rows, ranks
