"""Choosing the columns of a table that hold what a caller needs: by their names, or their cells."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from semkin.errors import FileError, quoted
from semkin.formats.tables.numerals import is_number
from semkin.formats.tables.table import Table

_ITEMS = ("word", "concept", "term", "item", "lemma", "synset", "set", "gene", "disease")
VAGUE_NAMES = ("symbol", "name", "id")
"""Headers that may stand over items, or over anything else."""

LIST_NAMES = (
    *_ITEMS,
    *(f"{name}s" for name in _ITEMS),
    "response", "entry", "stimulus", "members", "phenotypes", "hpo_id",
    *VAGUE_NAMES,
)  # fmt: skip
"""Headers of a column of items."""

PAIR_NAMES = (
    *((f"{name}1", f"{name}2") for name in (*_ITEMS, "w", "id")),
    *((f"{name}_a", f"{name}_b") for name in (*_ITEMS, "w")),
    ("cue", "target"), ("prime", "target"), ("source", "target"), ("cue", "response"),
    ("stimulus", "response"), ("left", "right"), ("first", "second"), ("a", "b"),
)  # fmt: skip
"""Headers of two columns of items."""

Names = Sequence[str | tuple[str, ...]]
"""Headers, best first. A tuple names columns that belong together."""


class Choice(NamedTuple):
    columns: list[int]
    is_guess: bool
    """Other columns could have been meant, so the user should be told."""


def named_columns(table: Table, names: Names, taken: Collection[int] = ()) -> Iterator[list[int]]:
    """The columns of each of the names that the header holds."""
    for name in names:
        columns = list(map(table.find, [name] if isinstance(name, str) else name))
        if all(column is not None and column not in taken for column in columns):
            yield [column for column in columns if column is not None]


def choose_columns(
    table: Table,
    what: str,
    names: Names,
    *,
    advice: str,
    count: int = 1,
    given: Sequence[str] = (),
    taken: Collection[int] = (),
    holds: Callable[[str], bool] | None = None,
    vague: Collection[str] = (),
    settle: Callable[[list[int]], list[int]] | None = None,
) -> Choice:
    """Choose `count` columns, in the first of these ways that works.

    1. Those that the user has `given`.
    2. Those with one of the `names`, whose cells pass the test `holds`.
    3. Those with one of the `names`, unless that is `vague` or they hold numbers.
    4. All those that pass `holds`. If they are too many or too few, `settle` may pick others.

    Columns that are `taken` are passed over. An error says `what` was sought, and gives `advice`.
    """
    if given:
        return Choice(list(map(table.index, given)), False)
    # The margin is the empty, nameless columns before the first one in use.
    free = [column for column in range(table.margin, table.width) if column not in taken]
    if len(free) == count or holds is None:
        fitting = free
    else:
        fitting = [column for column in table.holding(holds) if column in free]
    named = []
    for columns in named_columns(table, names, taken):
        if set(columns) & set(fitting):
            return Choice(columns, len(fitting) > count)
        named.append(columns)
    doubtful = {*table.holding(is_number), *map(table.find, vague)} if named else set()
    for columns in named:
        if columns[0] not in doubtful:
            return Choice(columns, len(fitting) > count)
    chosen = settle(fitting) if settle and len(fitting) != count else fitting
    if len(chosen) != count:
        listed = quoted(table.names[column] for column in chosen or free) or "its columns"
        cause = f"it could be {listed}" if chosen else f"none of {listed} fits"
        problem = f"cannot tell which columns hold {what}: {cause}; {advice}"
        raise FileError.at(table.source, problem)
    return Choice(chosen, len(free) > count)
