"""Measuring how well `match`, or any other classifier, sorts labelled texts into a taxonomy.

A text is *labelled* with its *right* concept. Its *answer* is the concept, or the ranked concepts,
that the classifier gives. A taxonomy's *examples* are labelled texts that its `match` learns from.
"""

from collections import Counter
from collections.abc import Iterable
from numbers import Real
from typing import Any

import numpy as np

from semkin.api import Names, Taxonomy
from semkin.engine.arrays import Array, places_of, run_heads
from semkin.engine.numbering import numbered
from semkin.engine.storage.strings import picked
from semkin.errors import InputError, check_count
from semkin.evaluation._match_results import Confusion, MatchEvaluation
from semkin.measures.measure import check_number
from semkin.taxonomy.concept_names import is_gap, require_concept
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.verbs.comparison import as_list

_RANKS = 5
"""How many of a text's ranked concepts are looked at."""
_CONFUSIONS = 10
"""How many of the commonest mistakes are reported."""
_BINS = 10
"""The calibration error sorts scores into so many bins of equal width."""


def evaluate_matches(
    taxonomy: Taxonomy,
    texts: Iterable[str],
    concepts: Iterable[Any],
    *,
    predictions: Iterable[Any] | None = None,
    folds: int | None = None,
    precision: float = 0.9,
    within: Names = None,
    leaves: bool = False,
    encoder: Any = None,
    encoder_weight: float | None = None,
    workers: int | None = None,
) -> MatchEvaluation:
    """Score a taxonomy's `match`, or another classifier's answers, on labelled texts.

    Args:
        taxonomy: With examples or without.
        texts: Short texts.
        concepts: The right concept of each. A row that lacks either is left out.
        predictions: Score these instead. For each text: a concept, a pair of a concept and its
            score, a list of either with the best first, or None.
        folds: Cross-validate: match each of so many parts of the texts, with the rest as examples.
        precision: That at which to measure the share of answers that can be accepted.
        within: As in `match`.
        leaves: As in `match`.
        encoder: As in `match`.
        encoder_weight: As in `match`.
        workers: A number of threads; by default, every core.

    Returns:
        The figures, which print as a report.

    Example:
        >>> shop = semkin.from_edges([("Sofas", "Furniture"), ("Chairs", "Furniture")])
        >>> texts, right = ["leather couch", "love seat"], ["Sofas", "Chairs"]
        >>> semkin.evaluation.evaluate_matches(shop, texts, right, predictions=["Sofas"] * 2).first
        0.5
    """
    from semkin.linking.examples.labelled import Examples, checked_examples
    from semkin.verbs.texts import checked_texts

    if not isinstance(taxonomy, Taxonomy):
        raise InputError(f"the first argument must be a taxonomy, not {taxonomy!r:.60}")
    check_number("precision", precision, lambda share: 0 < share <= 1, "above 0, and up to 1")
    knowledge = taxonomy._knowledge
    given = checked_texts(texts)
    # The texts that have a concept, the numbers of those concepts, and their places in `given`.
    listed, right, rows = checked_examples(knowledge, given, concepts)
    learning = {"encoder": encoder, "encoder_weight": encoder_weight, "workers": workers}
    matching: dict[str, Any] = {"k": _RANKS, "within": within, "leaves": leaves, **learning}
    seen = 0  # How many of the texts are also among the taxonomy's examples.
    if predictions is not None:
        if folds is not None:
            raise InputError("give either predictions or folds, not both")
        answers = list(as_list(predictions, "predictions"))
        if len(answers) != len(given):
            raise InputError(f"there are {len(answers):,} predictions for {len(given):,} texts")
        answers = picked(answers, rows)
    elif folds is None:
        answers = taxonomy.match(listed, **matching)
        if taxonomy.has_examples:
            seen = sum(map(set(Examples.of(knowledge).texts).__contains__, listed))
    else:
        answers = _cross_validated(taxonomy, listed, right, folds, learning, matching)

    ranked, scores = _ranked(knowledge, answers)
    is_answered = ranked[:, 0] >= 0
    is_right = ranked[:, 0] == right
    # Without examples, the scores of `match` are no probabilities, so calibration means nothing.
    has_probabilities = predictions is not None or folds is not None or taxonomy.has_examples
    by_level, hierarchical_f1 = _tree_figures(knowledge, ranked[:, 0], right)
    accepted, threshold = _acceptable(scores[is_answered], is_right[is_answered], precision)
    is_mistake = is_answered & ~is_right
    # Two lists of names: the right concepts, and those that were given in their place.
    mistakes = [picked(knowledge.names, side[is_mistake]) for side in (right, ranked[:, 0])]
    confusions = Counter(zip(*mistakes, strict=True)).most_common(_CONFUSIONS)
    return MatchEvaluation(
        texts=len(listed),
        left_out=len(given) - len(listed),
        seen=seen,
        answered=float(is_answered.mean()),
        first=float(is_right.mean()),
        first_five=float((ranked == right[:, None]).any(axis=1).mean()),
        by_level=by_level,
        hierarchical_f1=hierarchical_f1,
        severity=_severity(taxonomy, *mistakes),
        precision=precision,
        accepted=accepted / len(listed),
        threshold=threshold,
        calibration_error=(
            _calibration_error(scores[is_answered], is_right[is_answered])
            if has_probabilities
            else np.nan
        ),
        confusions=tuple(Confusion(a, b, count) for (a, b), count in confusions),
        scores=scores,
        is_right=is_right,
    )


def _cross_validated(
    taxonomy: Taxonomy,
    texts: list[str],
    right: Array,
    folds: int,
    learning: dict[str, Any],
    matching: dict[str, Any],
) -> list[Any]:
    """Each text's matches, from a taxonomy that has the texts of the other folds as examples.

    `learning` has the keywords for `with_examples`, and `matching` those for `match`.
    """
    answers: list[Any] = [None] * len(texts)
    for is_tested in _folds(texts, folds):
        taught = places_of(~is_tested)
        names = picked(taxonomy._knowledge.names, right[taught])
        trained = taxonomy.with_examples(picked(texts, taught), names, **learning)
        tested = places_of(is_tested)
        fold_answers = trained.match(picked(texts, tested), **matching)
        for row, matches in zip(tested.tolist(), fold_answers, strict=True):
            answers[row] = matches
    return answers


def _folds(texts: list[str], count: int) -> list[Array]:
    """For each fold, a mask of its texts. The repeats of a text are in one fold."""
    numbers, _, distinct_texts = numbered([texts])
    if not 2 <= check_count("folds", count) <= len(distinct_texts):
        raise InputError(f"folds must be from 2 to the number of distinct texts, not {count}")
    # Shuffle the distinct texts and deal them out in turn. `numbers` has each text's among them.
    folds = np.random.default_rng(0).permutation(len(distinct_texts))[numbers] % count
    return [folds == fold for fold in range(count)]


def _is_scored(answer: Any) -> bool:
    """Whether this is a concept with its score, and not two concepts with numbers as ids.

    `("Sofas", 1)` and `(17, 0.9)` have a score, and `(17, 42)` is two concepts.
    """
    is_pair = isinstance(answer, tuple | list) and len(answer) == 2
    if not (is_pair and isinstance(answer[1], Real)):
        return False
    return isinstance(answer[0], str) or not isinstance(answer[1], int | np.integer)


def _ranked(knowledge: KnowledgeBase, answers: list[Any]) -> tuple[Array, Array]:
    """Each text's first concepts, padded with -1, and the score of the very first or NaN."""
    concepts = np.full((len(answers), _RANKS), -1)
    scores = np.full(len(answers), np.nan)
    for row, answer in enumerate(answers):
        is_list = isinstance(answer, list | tuple | np.ndarray) and not _is_scored(answer)
        for rank, entry in enumerate(answer[:_RANKS] if is_list else [answer]):
            name, score = entry if _is_scored(entry) else (entry, np.nan)
            if not is_gap(name):  # A missing value, such as None, is no answer.
                concepts[row, rank] = require_concept(knowledge, name)
                if rank == 0:
                    scores[row] = score
    return concepts, scores


def _tree_figures(
    knowledge: KnowledgeBase, answers: Array, right: Array
) -> tuple[tuple[float, ...], float]:
    """The accuracy at each level, and hierarchical F1 (Kiritchenko et al. 2006).

    A *level* is a depth. An answer is right at a level if it shares an ancestor that deep with the
    right concept. An answer of -1 stands for none, and has no ancestors.

    Neither figure counts the ancestors that all concepts share. The others are *telling*.
    """
    graph = knowledge.graph
    ancestry = knowledge.ancestry
    count = graph.concept_count
    # Count how many concepts have each one among their ancestors, which include themselves.
    # A taxonomy's only concept counts as telling, so that there is a level.
    descendant_counts = np.bincount(ancestry.ancestors[: ancestry.starts[count]])[:count]
    is_telling = (descendant_counts < count) | (count == 1)
    top_depth = int(graph.depth[:count][is_telling].min())

    def above(concept: int) -> set[int]:
        """The concept and its ancestors, if telling. Nodes from `count` on are virtual roots."""
        return {node for node in ancestry.hops_from(concept) if node < count and is_telling[node]}

    def levels_of(nodes: set[int]) -> slice:
        """The levels from the top down to the deepest of the nodes; none, if there is no node."""
        deepest = max((int(graph.depth[node]) for node in nodes), default=-1)
        return slice(top_depth, deepest + 1)

    # For each level: how many right concepts reach it, and how many answers agree down to it.
    reaching = np.zeros(graph.max_depth + 2)
    agreeing = np.zeros(graph.max_depth + 2)
    # For F1: the ancestors that answers share with right concepts, and those of both sides in all.
    shared = 0
    total = 0
    for (answer, truth), uses in Counter(
        zip(answers.tolist(), right.tolist(), strict=True)
    ).items():
        claimed = above(answer)
        true = above(truth)
        shared += uses * len(claimed & true)
        total += uses * (len(claimed) + len(true))
        reaching[levels_of(true)] += uses
        agreeing[levels_of(claimed & true)] += uses
    accuracies = agreeing[reaching > 0] / reaching[reaching > 0]
    return tuple(accuracies.tolist()), 2 * shared / total if total else np.nan


def _severity(taxonomy: Taxonomy, right: list[str], found: list[str]) -> float:
    """How far the mistakes lie from the right concepts: 1 less their mean similarity."""
    if not right:
        return np.nan
    alike = taxonomy.concepts.paired(right, found, measure="weighted-edge")
    return float(1 - np.nan_to_num(alike).mean())


def _acceptable(scores: Array, is_right: Array, precision: float) -> tuple[float, float]:
    """The most answers that a threshold on scores can accept at this precision, and that threshold.

    Both are NaN if an answer has no score.
    """
    if not len(scores):
        return 0, np.nan
    if np.isnan(scores).any():
        return np.nan, np.nan
    order = np.argsort(-scores)
    # A threshold cannot part equal scores, so the list may be cut only after the last of them.
    ends_a_tie = run_heads(scores[order][::-1])[::-1]
    precisions = is_right[order].cumsum() / np.arange(1, len(order) + 1)
    cuts = places_of(ends_a_tie & (precisions >= precision))
    if not len(cuts):
        return 0, np.nan
    last = int(cuts[-1])
    return last + 1, float(scores[order[last]])


def _calibration_error(scores: Array, is_right: Array) -> float:
    """The expected calibration error: the mean gap between score and accuracy, by bins."""
    if not len(scores) or not ((scores >= 0) & (scores <= 1)).all():
        return np.nan
    bins = np.minimum(scores * _BINS, _BINS - 1).astype(np.int64)
    # A bin's gap times its size is the sum of its scores less its number of right answers.
    return float(np.abs(np.bincount(bins, scores - is_right)).sum() / len(scores))
