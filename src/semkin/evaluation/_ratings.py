"""Pairs that people have rated, and the sets that come with semkin."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from semkin.engine.arrays import Array
from semkin.errors import InputError, SemkinWarning, check_choice
from semkin.taxonomy.concept_names import is_gap, item_text
from semkin.taxonomy.lexicon.spelling import word_key
from semkin.verbs.comparison import as_rows

KINDS = ("words", "concepts", "texts")
EMBEDDED_SETS = ("rg65", "mc30", "mc28", "rg37")
DEFAULT_SETS = ("rg65", "mc30")
FEWEST_PAIRS = 4

# In words. Names such as `heart attack` are seldom longer, and sentences seldom this short.
_LONGEST_TERM = 3


@dataclass(frozen=True, eq=False)
class Ratings:
    """Pairs of items, and how alike people found them: the higher, the more alike.

    Attributes:
        name: What reports call the set.
        left: The first item of each pair.
        right: The second item of each pair.
        values: The rating of each pair, as an array.
        kind: "words", "concepts" or "texts".
        pos: The part of speech of each side of each pair. An empty string allows any.
        notes: What the reader worked out, for the user to check.

    Example:
        >>> import numpy as np
        >>> from semkin.evaluation import Ratings
        >>> Ratings("mine", ["cat", "car"], ["dog", "tree"], np.array([6.1, 0.8]))
        <mine: 2 rated pairs of words>
    """

    name: str
    left: Sequence[str]
    right: Sequence[str]
    values: Array
    kind: str = "words"
    pos: Sequence[tuple[str, str]] | None = None
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        check_choice("kind", self.kind, KINDS)

    def __len__(self) -> int:
        return len(self.values)

    def __repr__(self) -> str:
        return f"<{self.name}: {len(self):,} rated pairs of {self.kind}>"

    def subset(self, name: str, rows: Sequence[int]) -> "Ratings":
        """Some of the pairs, as a set of their own.

        Args:
            name: The new set's name.
            rows: The positions of the pairs, from 0.

        Returns:
            Those pairs, in that order.

        Example:
            >>> from semkin.evaluation import embedded_ratings
            >>> embedded_ratings("rg65").subset("first ten", range(10))
            <first ten: 10 rated pairs of words>
        """
        left, right = ([side[row] for row in rows] for side in (self.left, self.right))
        pos = self.pos and [self.pos[row] for row in rows]
        return Ratings(name, left, right, self.values[list(rows)], self.kind, pos)

    def pair_keys(self) -> list[frozenset[str]]:
        """Each pair without regard to order, letter case or separators.

        Returns:
            A key for each pair, by which those of two sets can be matched.

        Example:
            >>> from semkin.evaluation import embedded_ratings
            >>> {"car", "automobile"} in embedded_ratings("mc30").pair_keys()
            True
        """
        return [frozenset(map(word_key, pair)) for pair in zip(self.left, self.right, strict=True)]

    def rows_by_pos(self) -> dict[tuple[str, str], list[int]]:
        """Group the pairs by their parts of speech.

        Returns:
            For each two parts of speech, the positions of their pairs. It is empty without `pos`.

        Example:
            >>> from semkin.evaluation import embedded_ratings
            >>> embedded_ratings("mc30").rows_by_pos()
            {('n', 'n'): [0, 1, 2, ..., 29]}
        """
        rows: dict[tuple[str, str], list[int]] = {}
        for row, sides in enumerate(self.pos or ()):
            rows.setdefault(sides, []).append(row)
        return dict(sorted(rows.items()))

    def _of_kind(self, kind: str | None) -> "Ratings":
        """The same pairs as items of `kind`, if one is given. A change of kind drops `pos`."""
        return self if kind in (None, self.kind) else replace(self, kind=kind, pos=None)

    def _check(self) -> None:
        """Refuse ratings that nothing can correlate with."""
        if len(self) < FEWEST_PAIRS:
            problem = f"a correlation needs {FEWEST_PAIRS} rated pairs, and there are {len(self)}"
            raise InputError(f"{self.name}: {problem}")
        if not np.isfinite(self.values).all():
            pair = int(np.isfinite(self.values).argmin()) + 1
            raise InputError(f"{self.name}: the rating of pair {pair} is not a finite number")
        if not np.ptp(self.values):
            raise InputError(f"{self.name}: every pair has the same rating, {self.values[0]:g}")


def is_long(item: str) -> bool:
    """Whether an item is more like a sentence than a term."""
    return len(item.split(maxsplit=_LONGEST_TERM)) > _LONGEST_TERM


def from_rows(name: str, rows: Iterable[Any]) -> Ratings:
    """Ratings from (a, b, rating) rows, or from a data frame of three such columns."""
    listed = as_rows(rows, "ratings")
    left = []
    right = []
    values = []
    lacking = []  # The numbers of the rows with a *gap*, a missing value
    for number, row in enumerate(listed, 1):
        try:
            # A string of three letters would unpack, so a string is wrapped to make that fail.
            a, b, value = [row] if isinstance(row, str) else row
            if any(map(is_gap, (a, b, value))):
                lacking.append(number)
                continue
            values.append(float(value))
        except (TypeError, ValueError):
            problem = f"{name}: row {number} is not (a, b, rating): {row!r:.80}"
            if isinstance(row, str | Path):
                problem += "; give each file or set as an argument of its own"
            raise InputError(problem) from None
        left.append(item_text(a))
        right.append(item_text(b))
    if lacking:
        warnings.warn(
            f"{name}: left out {len(lacking):,} of {len(listed):,} rows for lack of an item or a "
            f"rating, first row {lacking[0]}",
            SemkinWarning,
            stacklevel=2,
        )
    return Ratings(name, left, right, np.array(values))


def embedded_rows(name: str) -> list[list[str]]:
    """The rows of a table that comes with semkin, below its header."""
    path = Path(__file__).parent.parent / "data" / "ratings" / f"{name}.tsv"
    return [line.split("\t") for line in path.read_text("utf-8").splitlines()[1:]]


def embedded_ratings(name: str) -> Ratings:
    """A set of rated noun pairs that comes with semkin.

    Args:
        name: "rg65" (Rubenstein and Goodenough), "mc30" (Miller and Charles), or the Weighted
            Edge paper's sets: "mc28" (D0) and "rg37" (D1).

    Returns:
        The pairs with their mean ratings, from 0 to 4.

    Example:
        >>> from semkin.evaluation import embedded_ratings
        >>> embedded_ratings("mc28")
        <mc28: 28 rated pairs of words>
    """
    check_choice("set of ratings", name, EMBEDDED_SETS)
    rows = embedded_rows("rg65" if name.startswith("rg") else "mc30")
    if name == "mc28":
        # Miller and Charles print "chord" for Rubenstein and Goodenough's "cord".
        rows = [["cord" if cell == "chord" else cell for cell in row] for row in rows]
        # The set of 28, as is usual, lacks the two pairs with "woodland".
        rows = [row for row in rows if "woodland" not in row]
    elif name == "rg37":
        # These are the 65 pairs less the 28.
        in_mc28 = set(embedded_ratings("mc28").pair_keys())
        rows = [row for row in rows if frozenset(row[:2]) not in in_mc28]
    return replace(from_rows(name, rows), pos=[("n", "n")] * len(rows))
