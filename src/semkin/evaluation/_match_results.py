"""What `evaluate_matches` finds, as a report, as plain data and as a plot.

That function matches texts whose *right* concepts are known. A text's *answers* are the concepts
that `match` finds for it, best first. A threshold *accepts* a text if the first answer's score
reaches it, and its *precision* is the share of right first answers among the texts that it accepts.
"""

import math
import os
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from semkin.engine.arrays import Array
from semkin.errors import printable
from semkin.evaluation._plots import match_panels
from semkin.formats.tables.results import DataFrame, FrameLibrary, ResultTable
from semkin.formats.tables.writers import aligned_lines

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FIGURES = (
    "texts", "answered", "first", "first_five", "hierarchical_f1", "severity", "precision",
    "accepted", "threshold", "calibration_error",
)  # fmt: skip


class Confusion(NamedTuple):
    """A right concept, the one that was found in its place, and for how many texts."""

    right: str
    found: str
    texts: int


@dataclass(frozen=True, eq=False)
class MatchEvaluation:
    """What `evaluate_matches` finds. It prints as a report. A figure that is undefined is NaN.

    Attributes:
        texts: How many were scored.
        left_out: How many more lacked a text or a right concept.
        seen: How many are also among the examples that the taxonomy learned from, which flatters
            the figures.
        answered: The share of the texts that got any answer.
        first: The share whose first answer is right.
        first_five: The share with the right answer among the first five.
        by_level: From the top level down, the share whose first answer lies in the right branch,
            of the texts whose right concept is that deep.
        hierarchical_f1: The F1 of the first answers' ancestors against the right concepts'.
        severity: The mean, over the wrong first answers, of 1 less their Weighted Edge similarity
            to the right concept.
        precision: The share of right answers that was asked for among the accepted texts.
        accepted: The largest share of the texts that a threshold accepts at that precision.
        threshold: The lowest score that is then accepted.
        calibration_error: Where the scores are probabilities, the mean gap between them and the
            share of right answers, in ten bins of equal width.
        confusions: The ten commonest mistakes.
        scores: The score of each text's first answer, or NaN if it got none.
        is_right: Whether each text's first answer is right.
    """

    texts: int
    left_out: int
    seen: int
    answered: float
    first: float
    first_five: float
    by_level: tuple[float, ...]
    hierarchical_f1: float
    severity: float
    precision: float
    accepted: float
    threshold: float
    calibration_error: float
    confusions: tuple[Confusion, ...]
    scores: Array = field(repr=False)
    is_right: Array = field(repr=False)

    def rows(self) -> list[dict[str, Any]]:
        """The figures as plain data.

        Returns:
            One dict, with `level_1` and so on for `by_level`.

        Example:
            >>> shop = semkin.from_edges([("Sofas", "Furniture"), ("Lamps", "Lighting")])
            >>> semkin.evaluation.evaluate_matches(shop, ["couch"], ["Sofas"]).rows()[0]["level_1"]
            1.0
        """
        levels = {f"level_{level}": share for level, share in enumerate(self.by_level, 1)}
        return [{name: getattr(self, name) for name in _FIGURES} | levels]

    def to_frame(self, library: FrameLibrary = "pandas") -> DataFrame:
        """The record of `rows`, as a data frame.

        Args:
            library: `"pandas"` or `"polars"`.

        Returns:
            The table of `semkin evaluate --matches`.

        Example:
            >>> shop = semkin.from_edges([("Sofas", "Furniture"), ("Lamps", "Lighting")])
            >>> len(semkin.evaluation.evaluate_matches(shop, ["couch"], ["Sofas"]).to_frame())
            1
        """
        return ResultTable.of_records(self.rows()).to_frame(library)

    def plot(self, path: str | os.PathLike[str] | None = None) -> "Figure":
        """Draw precision against the share accepted, right answers by score, and the confusions.

        Args:
            path: A `.png`, `.svg` or `.pdf` file to save it in.

        Returns:
            A Matplotlib figure.

        Example:
            >>> shop = semkin.from_edges([("Sofas", "Furniture"), ("Lamps", "Lighting")])
            >>> len(semkin.evaluation.evaluate_matches(shop, ["couch"], ["Sofas"]).plot().axes)
            3
        """
        return match_panels(self.scores, self.is_right, self.precision, self.confusions, path)

    def __str__(self) -> str:
        figures = {
            "answered": self.answered,
            "right first": self.first,
            "right in the first five": self.first_five,
            **{f"right at level {level}": share for level, share in enumerate(self.by_level, 1)},
            "hierarchical F1": self.hierarchical_f1,
            "severity of mistakes": self.severity,
            "calibration error": self.calibration_error,
            f"accepted at a precision of {self.precision:g}": self.accepted,
            "  from a score of": self.threshold,
        }
        shown = {name: f"{value:.3f}" for name, value in figures.items() if not math.isnan(value)}
        lines = [f"{self.texts:,} text{'s' * (self.texts != 1)}"]
        lines += _indented([list(shown), list(shown.values())], [False, True])
        if self.confusions:
            right, found, counts = (
                list(map(str, side)) for side in zip(*self.confusions, strict=True)
            )
            columns = [["texts", *counts], ["right", *right], ["found", *found]]
            lines += ["", *_indented(columns, [True, False, False])]
        if self.left_out:
            lines += ["", f"Left out, for want of a text or a concept: {self.left_out:,}."]
        if self.seen:
            lines += ["", f"Also among the examples, which flatters the figures: {self.seen:,}."]
        return "\n".join(lines)


def _indented(columns: list[list[str]], is_right_aligned: list[bool]) -> list[str]:
    """The indented lines of a table, which is given column by column."""
    safe = [list(map(printable, column)) for column in columns]
    return [f"  {line}".rstrip() for line in aligned_lines(safe, is_right_aligned)]
