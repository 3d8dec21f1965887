"""The experiments of the Weighted Edge paper (Dong, Srimani and Wang), run from scratch.

The measure has a parameter alpha, and a *transfer function* that turns a distance into a score. For
each transfer function, alpha is chosen on *D1*, 37 rated pairs of Rubenstein and Goodenough's, and
tested on *D0*, 28 of Miller and Charles's. The paper's *survey* asked people which of two pairs is
more alike: an *inheritance* pair, of a thing and its kind, or a *categorization* pair, of siblings.
"""

import os
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Final

import numpy as np

from semkin.api import wordnet
from semkin.evaluation._parameter_search import search
from semkin.evaluation._ratings import embedded_ratings, embedded_rows
from semkin.evaluation._results import aligned
from semkin.evaluation._statistics import correlations
from semkin.evaluation._systems import MeasureSystem
from semkin.formats.tables.results import DataFrame, FrameLibrary, ResultTable
from semkin.measures import WeightedEdge

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ALPHAS = tuple(step / 20 for step in range(1, 21))
PAPERS_RULE: Final = "deepest"
"""Of two words' senses, the paper takes the pair with the deepest subsumer."""
OUR_RULE = "max"
"""By default, `weighted-edge` takes the pair of senses that scores best."""
# The alpha and the correlation of the paper's Table 3. They are shown, and never computed with.
PUBLISHED = {"sech": (0.85, 0.8111), "tanhc": (0.9, 0.8247), "sech-tanhc": (0.85, 0.8350)}


@dataclass(frozen=True)
class Strategy:
    """One transfer function under one rule for senses. All correlations are Pearson's."""

    transfer: str
    senses: str
    """The rule by which two words' senses are paired: `PAPERS_RULE` or `OUR_RULE`."""
    sweep: tuple[float, ...]
    """The correlation on D1 at each of `ALPHAS`."""
    alpha: float
    """The best of `ALPHAS` on D1."""
    correlation: float
    """On D0, at that alpha."""


@dataclass(frozen=True)
class SurveyPair:
    """One of the two pairs of a survey group."""

    words: tuple[str, str]
    votes: int
    score: float


@dataclass(frozen=True)
class SurveyGroup:
    """Two pairs, of which people chose the more alike."""

    inheritance: SurveyPair
    categorization: SurveyPair

    @property
    def people(self) -> str:
        """The pair with more votes: `"inheritance"`, `"categorization"` or `"neither"`."""
        return _preferred(self.inheritance.votes, self.categorization.votes)

    @property
    def measure(self) -> str:
        """Likewise, the pair with the higher score."""
        return _preferred(self.inheritance.score, self.categorization.score)


@dataclass(frozen=True, repr=False)
class Reproduction:
    """The paper's experiments, as semkin finds them. It prints as tables.

    Attributes:
        alphas: The values of alpha that were tried.
        strategies: For each `transfer` function, under the paper's rule for senses: the `sweep` of
            Pearson correlations on D1, the best `alpha`, and its `correlation` on D0.
        default_strategies: The same under `senses="max"`, the default of `weighted-edge`.
        groups: The survey. Each has an `inheritance` and a `categorization` pair, with their
            `words`, `votes` and `score`.
    """

    alphas: tuple[float, ...]
    strategies: tuple[Strategy, ...]
    default_strategies: tuple[Strategy, ...]
    groups: tuple[SurveyGroup, ...]

    @property
    def agreements(self) -> int:
        """In how many groups the measure prefers the pair that most people did."""
        return sum(group.measure == group.people for group in self.groups)

    @property
    def baseline(self) -> int:
        """In how many groups always answering "inheritance" agrees with most people."""
        return sum(group.people == "inheritance" for group in self.groups)

    def rows(self) -> list[dict[str, Any]]:
        """The paper's Table 3, as flat records.

        Returns:
            For each transfer function, the alpha and correlation as published and as found.

        Example:
            >>> from semkin.evaluation import reproduce
            >>> [row["transfer"] for row in reproduce().rows()]
            ['sech', 'tanhc', 'sech-tanhc']
        """
        return [
            {
                "transfer": theirs.transfer,
                "published_alpha": PUBLISHED[theirs.transfer][0],
                "published_r": PUBLISHED[theirs.transfer][1],
                **{f"{run.senses}_alpha": run.alpha for run in (theirs, ours)},
                **{f"{run.senses}_r": run.correlation for run in (theirs, ours)},
            }
            for theirs, ours in zip(self.strategies, self.default_strategies, strict=True)
        ]

    def to_frame(self, library: FrameLibrary = "pandas") -> DataFrame:
        """The records of `rows`, as a data frame.

        Args:
            library: `"pandas"` or `"polars"`.

        Returns:
            The table of `semkin reproduce --format csv`.

        Example:
            >>> len(semkin.evaluation.reproduce().to_frame())
            3
        """
        return ResultTable.of_records(self.rows()).to_frame(library)

    def plot(self, path: str | os.PathLike[str] | None = None) -> "Figure":
        """Draw the paper's Figure 3. This needs the `plot` extra.

        Args:
            path: A `.png`, `.svg` or `.pdf` file to save the figure to.

        Returns:
            A Matplotlib figure.

        Example:
            >>> from semkin.evaluation import reproduce
            >>> figure = reproduce().plot("figure-3.svg")
        """
        from semkin.evaluation._plots import Curve, sweep

        curves = [Curve(run.transfer, run.sweep, run.alpha) for run in self.strategies]
        return sweep(np.array(self.alphas), curves, path)

    def __repr__(self) -> str:
        sections = self._sweep_lines(), self._table_lines(), self._survey_lines()
        return "\n\n".join(map("\n".join, sections))

    def _sweep_lines(self) -> list[str]:
        rows = [["alpha", *(run.transfer for run in self.strategies)]]
        for step, alpha in enumerate(self.alphas):
            cells = (
                f"{run.sweep[step]:.4f}{'*' if run.alpha == alpha else ''}"
                for run in self.strategies
            )
            rows.append([f"{alpha:.2f}", *cells])
        title = "Figure 3: Pearson r on D1, the 37 Rubenstein-Goodenough pairs outside D0 (* best)"
        return [title, *aligned(rows)]

    def _table_lines(self) -> list[str]:
        rules = f"senses={PAPERS_RULE} (the paper's)", f"senses={OUR_RULE} (the best pair)"
        rows = [["transfer", "published", *rules]]
        for runs in zip(self.strategies, self.default_strategies, strict=True):
            results = [PUBLISHED[runs[0].transfer], *((run.alpha, run.correlation) for run in runs)]
            rows.append([runs[0].transfer, *(f"{r:.4f} ({alpha:.2f})" for alpha, r in results)])
        title = "Table 3: Pearson r on D0, 28 Miller-Charles pairs (at the alpha chosen on D1)"
        return [title, *aligned(rows)]

    def _survey_lines(self) -> list[str]:
        rows = [["inheritance", "votes", "score", "categorization", "votes", "score", "agrees"]]
        for group in self.groups:
            cells = []
            for pair in (group.inheritance, group.categorization):
                score = "none" if np.isnan(pair.score) else f"{pair.score:.3f}"
                cells += [" / ".join(pair.words), str(pair.votes), score]
            rows.append([*cells, "yes" if group.measure == group.people else "no"])
        count = len(self.groups)
        verdict = "beats" if self.agreements > self.baseline else "does not beat"
        return [
            f"Tables 1 and 2: which pair is more alike? ({_best(self.strategies)}, "
            f"senses={PAPERS_RULE})",
            *aligned(rows, right={1, 2, 4, 5}),
            f"The measure agrees with the majority in {self.agreements} of {count} groups.",
            f'Always answering "inheritance" agrees in {self.baseline} of {count}, '
            f"so the measure {verdict} that baseline.",
        ]


def reproduce() -> Reproduction:
    """Run the experiments of the Weighted Edge paper.

    It chooses alpha on D1, tests it on D0, and scores the pairs of the survey.

    Returns:
        The figures, which print as the paper's tables.

    Example:
        >>> from semkin.evaluation import reproduce
        >>> best = reproduce().strategies[-1]
        >>> best.transfer, best.alpha, round(best.correlation, 4)
        ('sech-tanhc', 0.85, 0.835)
    """
    theirs, ours = (
        tuple(_strategy(transfer, senses) for transfer in PUBLISHED)
        for senses in (PAPERS_RULE, OUR_RULE)
    )
    return Reproduction(ALPHAS, theirs, ours, _survey(_best(theirs)))


def _strategy(transfer: str, senses: str) -> Strategy:
    """Choose alpha on D1 for one transfer function and rule for senses, and test it on D0."""
    d1 = embedded_ratings("rg37")
    d0 = embedded_ratings("mc28")
    untuned = MeasureSystem(WeightedEdge(transfer=transfer), wordnet(), {"senses": senses})
    tuning = search(untuned, {"alpha": list(ALPHAS)}, d1, "pearson")
    scores = untuned.changed(tuning.best.parameters).scores(d0)
    # `correlations` takes a row of scores for each system, and here there is one.
    _, pearson = correlations(d0.values, scores[None])
    sweep = tuple(trial.correlation for trial in tuning.trials)
    return Strategy(transfer, senses, sweep, tuning.best.parameters["alpha"], pearson.item())


def _best(strategies: tuple[Strategy, ...]) -> WeightedEdge:
    """The measure of the strategy that does best on D0, which is the one that the paper adopts."""
    best = max(strategies, key=lambda strategy: strategy.correlation)
    return WeightedEdge(best.alpha, best.transfer)


def _survey(measure: WeightedEdge) -> tuple[SurveyGroup, ...]:
    """The survey's groups, with the measure's score for each pair of nouns."""

    def pair(a: str, b: str, votes: str) -> SurveyPair:
        score = wordnet().words.similarity(
            a, b, measure=measure, pos="n", senses=PAPERS_RULE, on_unknown="nan"
        )
        return SurveyPair((a, b), int(votes), score)

    # A row has a count of hops, which is unused, and then two words and their votes for each pair.
    return tuple(SurveyGroup(pair(*row[1:4]), pair(*row[4:])) for row in embedded_rows("survey"))


def _preferred(inheritance: float, categorization: float) -> str:
    """The name of the greater, or `neither` if they tie or one is NaN."""
    if inheritance > categorization:
        return "inheritance"
    return "categorization" if categorization > inheritance else "neither"
