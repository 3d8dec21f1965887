"""`evaluate`: how well measures agree with people's ratings of pairs, reported for each set.

A *system* is whatever scores the pairs: a measure for words or concepts, or a method for texts. The
steps are to read the ratings, make the systems, tune them if asked, and correlate their scores with
the ratings. Intervals come from the bootstrap, and differences get Williams's test.
"""

import itertools
import math
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, Literal

import numpy as np

from semkin import measures
from semkin.api import Taxonomy, wordnet
from semkin.api.unknown_items import UnknownItems
from semkin.engine.arrays import Array
from semkin.errors import FileError, InputError, check_choice, quoted
from semkin.evaluation._parameter_search import grids_for, search, warn_of_shared
from semkin.evaluation._rating_files import kind_of, read_ratings
from semkin.evaluation._ratings import DEFAULT_SETS, Ratings, from_rows
from semkin.evaluation._results import Difference, Estimate, Evaluation, Report, Result
from semkin.evaluation._statistics import STATISTICS, bootstrap, correlations, interval, williams
from semkin.evaluation._systems import MeasureSystem, System, labels_of
from semkin.formats.files import is_frame
from semkin.measures.measure import check_number
from semkin.measures.parameters import assign_parameters
from semkin.verbs.options import WORD_OPTIONS

RESAMPLES = 2000
_MOST_RESAMPLES = 1_000_000

Source = str | os.PathLike[str] | Ratings | Iterable[Any]


@dataclass(frozen=True)
class _Settings:
    """How the figures are worked out."""

    drop_unscored: bool
    resamples: int
    confidence: float
    seed: int
    workers: int | None
    progress: bool

    def __post_init__(self) -> None:
        check_number("confidence", self.confidence, lambda c: 0 < c < 1, "between 0 and 1")
        if not isinstance(self.seed, Integral) or self.seed < 0:
            raise InputError(f"seed must be a whole number from 0 up, not {self.seed!r}")
        count = self.resamples
        if not isinstance(count, Integral) or not (count == 0 or 100 <= count <= _MOST_RESAMPLES):
            allowed = f"0 or a whole number from 100 to {_MOST_RESAMPLES:,}"
            raise InputError(f"resamples must be {allowed}, not {count!r}")

    def estimate(self, value: Any, resampled: Array) -> Estimate:
        """A figure, with the interval that its values in the bootstrap's resamples give."""
        return Estimate(float(value), *interval(resampled, self.confidence))


def evaluate(
    *ratings: Source,
    measure: str | measures.Measure | Iterable[str | measures.Measure] | None = None,
    parameters: Mapping[str, Any] | None = None,
    method: Any = None,
    encoder: Any = None,
    encoder_weight: float | None = None,
    fit: bool = False,
    taxonomy: Taxonomy | None = None,
    kind: str | None = None,
    unscored: Literal["worst", "drop"] = "worst",
    by_pos: bool = False,
    tune: Mapping[str, Iterable[Any]] | None = None,
    tune_on: Source | None = None,
    tune_by: Literal["spearman", "pearson"] = "spearman",
    resamples: int = RESAMPLES,
    confidence: float = 0.95,
    seed: int = 0,
    workers: int | None = None,
    progress: bool = False,
    **options: Any,
) -> Evaluation:
    """Correlate scores with human ratings; by default, with the embedded RG and MC sets.

    Args:
        *ratings: Each is a file, the name of an embedded set, `Ratings`, a data frame, or
            (a, b, rating) rows.
        measure: One or several. For texts, they go to the methods that compare words.
        parameters: Values for the measures and methods. `alpha` goes to each that has one, and
            `li.alpha` only to that measure.
        method: For texts: one or several names of methods, or `DocumentSpace` objects.
        encoder: For texts: a neural model to join with every method, as in `DocumentSpace`.
        encoder_weight: Its part of each score.
        fit: Fit every method on the rated texts, even those that need no corpus.
        taxonomy: By default, the embedded WordNet.
        kind: "words", "concepts" or "texts". By default it is worked out from the items.
        unscored: "worst" counts an unscored pair as the measure's worst. "drop" uses only the
            pairs that every measure scores.
        by_pos: Add a report for each part of speech.
        tune: The values to try for each parameter. `alpha` is tuned apart for each measure that
            has one, and `li.alpha` only for that measure.
        tune_on: The ratings on which the best of those values are chosen.
        tune_by: The correlation by which they are chosen.
        resamples: Of the bootstrap, from 100 to a million, or 0 for no intervals.
        confidence: Of the intervals.
        seed: Of the bootstrap.
        workers: The number of threads; by default, one for each core.
        progress: Show progress bars.
        **options: `pos`, `senses`, `within`, `lang` and `context`, as in the verbs on words.
            Texts take `lang` too.

    Returns:
        A report for each set of ratings. It prints as tables.

    Raises:
        InputError: A set has under four pairs, only one rating, or no item that is known.

    Example:
        >>> found = semkin.evaluate("rg65", measure=["path", "li"])
        >>> round(found["rg65"]["li"].spearman.value, 3)
        0.784
    """
    check_choice("unscored", unscored, ("worst", "drop"))
    check_choice("statistic", tune_by, STATISTICS)
    for name in options:
        check_choice("option", name, WORD_OPTIONS)
    if bool(tune) != (tune_on is not None):
        raise InputError("tuning needs both the values to try and the ratings to try them on")
    settings = _Settings(unscored == "drop", resamples, confidence, seed, workers, progress)
    taxonomy = taxonomy or wordnet()
    if method is not None or encoder is not None or encoder_weight is not None:
        if kind not in (None, "texts"):
            raise InputError(f"a method is for texts, so it cannot score {kind}; give a measure")
        kind = "texts"

    sources = [*(ratings or DEFAULT_SETS), *([] if tune_on is None else [tune_on])]
    sets = [
        _as_ratings(source, taxonomy, kind, f"ratings {number}")
        for number, source in enumerate(sources, 1)
    ]
    for rated in sets:
        rated._check()
    options = {name: value for name, value in options.items() if value is not None}
    systems: list[System]
    if _are_texts(sets):
        from semkin.evaluation._text_systems import text_systems

        lang = options.pop("lang", None)
        if options:
            raise InputError(f"{next(iter(options))} is for words, and these are pairs of texts")
        methods = text_systems(_listed(method), _listed(measure), taxonomy, fit, workers, lang)
        encoding = {"encoder": encoder, "encoder_weight": encoder_weight}
        shared = {name: value for name, value in encoding.items() if value is not None}
        systems = _with_parameters(methods, parameters or {}, shared)
    elif fit:
        raise InputError(f"fit is for texts, and these are pairs of {sets[0].kind}")
    else:
        chosen = list(map(measures.get, _listed(measure) or [measures.DEFAULT]))
        assigned = assign_parameters(parameters or {}, chosen)
        systems = [
            MeasureSystem(measures.get(each, **values), taxonomy, options | {"workers": workers})
            for each, values in zip(chosen, assigned, strict=True)
        ]
    labelled = dict(zip(labels_of(systems), systems, strict=True))

    tunings = []
    if tune:
        tuning_set = sets.pop()  # `tune_on` was read last, and gets no report.
        grids = grids_for(systems, tune)
        for rated in sets:
            warn_of_shared(tuning_set, rated)
        for (label, system), grid in zip(labelled.items(), grids, strict=True):
            # A system's grid has the values to try, and is empty if it has no parameter to tune.
            if grid:
                tuning = search(system, grid, tuning_set, tune_by, settings.drop_unscored, progress)
                labelled[label] = system.changed(tuning.best.parameters)
                tunings.append(replace(tuning, measure=label))

    reports = []
    for rated in sets:
        reports += _reports_of(rated, labelled, taxonomy, options.get("lang"), by_pos, settings)
    return Evaluation(tuple(reports), tuple(tunings), confidence, resamples, seed)


def _reports_of(
    rated: Ratings,
    systems: Mapping[str, System],
    taxonomy: Taxonomy,
    lang: str | None,
    by_pos: bool,
    settings: _Settings,
) -> list[Report]:
    """The report on one set of ratings and, with `by_pos`, one on each of its parts of speech."""
    scores = np.array([system.scores(rated) for system in systems.values()], np.float64)
    parts = _parts_of_speech(rated) if by_pos else []
    unknown = _unknown(rated, scores, taxonomy, lang)
    if unknown and len(unknown) == len({*rated.left, *rated.right}):
        problem = f"{taxonomy.title} has none of its {rated.kind}"
        raise InputError(f"{rated.name}: {problem}, such as {quoted(unknown[:2])}")
    reports = [_report(rated, systems, scores, unknown, settings)]
    for part, rows in parts:
        unknown = _unknown(part, scores[:, rows], taxonomy, lang)
        reports.append(_report(part, systems, scores[:, rows], unknown, settings))
    return reports


def _with_parameters(
    methods: Sequence[System], parameters: Mapping[str, Any], shared: dict[str, Any]
) -> list[System]:
    """Each method for texts with those `parameters` that it takes, and with all of `shared`."""
    return [
        method.changed(values | shared) if values or shared else method
        for method, values in zip(methods, assign_parameters(parameters, methods), strict=True)
    ]


def _as_ratings(source: Source, taxonomy: Taxonomy, kind: str | None, name: str) -> Ratings:
    """Read any source of ratings. `name` is for rows, which have none of their own."""
    if isinstance(source, Ratings):
        return source._of_kind(kind)
    if isinstance(source, str | os.PathLike) or is_frame(source):
        try:
            rated = read_ratings(source, kind=kind, taxonomy=taxonomy)
        except FileError as error:
            # A message may advise an option, in backticks, which `evaluate` itself does not take.
            # Say which function does.
            if "`" not in str(error):
                raise
            raise FileError(f"{error} (an option of read_ratings)") from error
        return replace(rated, name=name) if is_frame(source) else rated
    rated = from_rows(name, source)
    # The first few pairs are enough to tell words, concepts and texts apart.
    return rated._of_kind(kind or kind_of([*rated.left[:15], *rated.right[:15]], taxonomy))


def _listed(choice: Any) -> list[Any]:
    """An argument that takes None, one value or several, as a list."""
    if isinstance(choice, Iterable) and not isinstance(choice, str):
        return list(choice)
    return [] if choice is None else [choice]


def _are_texts(sets: list[Ratings]) -> bool:
    """Whether the sets hold texts. It is an error if only some do."""
    texts = [rated for rated in sets if rated.kind == "texts"]
    others = [rated for rated in sets if rated.kind != "texts"]
    if texts and others:
        problem = f"{texts[0].name} holds texts and {others[0].name} holds {others[0].kind}"
        raise InputError(f"{problem}; evaluate them one after the other")
    return bool(texts)


def _parts_of_speech(rated: Ratings) -> list[tuple[Ratings, Any]]:
    """Each part of speech's ratings, and their rows in `rated`. Empty if there is only one."""
    if not rated.pos:
        raise InputError(f"{rated.name} gives no parts of speech to report by")
    parts: dict[str, list[int]] = {}
    # A noun with a verb and a verb with a noun both go under `n-v`.
    for sides, rows in rated.rows_by_pos().items():
        parts.setdefault("-".join(sorted({side or "any" for side in sides})), []).extend(rows)
    split = parts.items() if len(parts) > 1 else ()
    return [(rated.subset(f"{rated.name} ({pos})", rows), rows) for pos, rows in split]


def _unknown(rated: Ratings, scores: Array, taxonomy: Taxonomy, lang: Any) -> tuple[str, ...]:
    """The items that the taxonomy lacks, sought among the pairs that no measure scores."""
    if rated.kind == "texts":
        return ()
    rows = np.flatnonzero(np.isnan(scores).all(axis=0)).tolist()
    unknown = UnknownItems(taxonomy, concepts=rated.kind == "concepts", lang=lang)
    for side, items in enumerate((rated.left, rated.right)):
        unknown.add([items[row] for row in rows], side)
    return tuple(sorted(unknown.counts))


def _report(
    rated: Ratings,
    systems: Mapping[str, System],
    scores: Array,
    unknown: tuple[str, ...],
    settings: _Settings,
) -> Report:
    """Correlate the ratings with `scores`, which has a row for each system."""
    scored = np.isfinite(scores)
    # `likeness` turns distances round, and gives an unscored pair the system's worst score.
    by_system = zip(systems.values(), scores, strict=True)
    likeness = np.array([system.likeness(row) for system, row in by_system])
    # `used` lists the pairs to correlate. They are sorted, so that the order of a file's rows
    # changes no resample, and so no figure.
    keys = list(zip(rated.values.tolist(), rated.left, rated.right, strict=True))
    used = np.array(sorted(range(len(rated)), key=keys.__getitem__))
    if settings.drop_unscored:
        used = used[scored[:, used].all(axis=0)]
    human = rated.values[used]
    compared = likeness[:, used]
    # Both are indexed by [statistic, system], with Spearman's first and then Pearson's.
    observed = correlations(human, compared)
    resampled = bootstrap(
        human, compared, settings.resamples, settings.seed, settings.workers, settings.progress
    )

    results = []
    for i, (label, system) in enumerate(systems.items()):
        spearman, pearson = map(settings.estimate, observed[:, i], resampled[:, i])
        # The same two correlations, over only the pairs that this system scores.
        when_scored = correlations(rated.values[scored[i]], likeness[None, i, scored[i]])
        spearman_scored, pearson_scored = when_scored[:, 0].tolist()
        result = Result(
            measure=label,
            parameters=system.parameters,
            pairs=len(rated),
            scored=int(scored[i].sum()),
            spearman=spearman,
            pearson=pearson,
            spearman_scored=spearman_scored,
            pearson_scored=pearson_scored,
            is_distance=system.is_distance,
            scores=scores[i],
        )
        results.append(result)
    differences = _differences(list(systems), compared, observed, resampled, settings)
    return Report(rated, len(used), tuple(results), differences, unknown)


def _differences(
    labels: Sequence[str], compared: Array, observed: Array, resampled: Array, settings: _Settings
) -> tuple[Difference, ...]:
    """The lead of each measure over each one with a lower Spearman correlation.

    `compared` has a row of scores for each measure. `observed[statistic, measure]` is a correlation
    with the ratings, Spearman's and then Pearson's, and `resampled` has it for each resample.
    """
    ranking = np.argsort(-np.nan_to_num(observed[0], nan=-math.inf), kind="stable").tolist()
    # Williams's test also needs the correlation of the two measures with each other.
    between = {first: correlations(compared[first], compared) for first in ranking[:-1]}
    pair_count = compared.shape[1]
    differences = []
    for first, second in itertools.combinations(ranking, 2):
        leads = observed[:, first] - observed[:, second]
        resampled_leads = resampled[:, first] - resampled[:, second]
        spearman, pearson = map(settings.estimate, leads, resampled_leads)
        spearman_p, pearson_p = (
            williams(with_ratings[first], with_ratings[second], with_first[second], pair_count)
            for with_ratings, with_first in zip(observed, between[first], strict=True)
        )
        differences.append(
            Difference(labels[first], labels[second], spearman, spearman_p, pearson, pearson_p)
        )
    return tuple(differences)
