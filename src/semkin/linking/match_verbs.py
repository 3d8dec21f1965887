"""The work behind `Taxonomy.match` and `Taxonomy.explain_match`: the best concepts for short texts,
and why.

This module checks the options, picks a ranker, and feeds it each distinct text once, in batches or
on Dask workers. A `Ranker` scores concepts by their names (see `matching/`). For a taxonomy with
*examples*, which are texts that the user has labelled with concepts, a `LearnedRanker` gives
probabilities instead (see `examples/`). Its `names` is the plain `Ranker` whose scores it uses.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from math import ceil
from typing import TYPE_CHECKING, Any

import numpy as np

from semkin.engine.arrays import Array
from semkin.engine.collector import collector_paused
from semkin.engine.numbering import numbered
from semkin.engine.threads import progress_bar
from semkin.errors import InputError, check_count
from semkin.linking.matching.concept_vectors import concept_vectors
from semkin.linking.matching.matcher import matcher_of
from semkin.linking.matching.ranking import Ranker, batches
from semkin.linking.matching.reasons import ExampleMatch, Explainer, MatchExplanation
from semkin.measures.measure import check_number
from semkin.taxonomy.concept_names import require_concept
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.taxonomy.offensive import offensive_concepts
from semkin.verbs.run import Run
from semkin.verbs.texts import checked_texts
from semkin.verbs.within import concepts_within

if TYPE_CHECKING:
    from semkin.linking.examples.model import LearnedRanker

_MOST_TEXTS_IN_A_TASK = 20_000
_EXAMPLES_SHOWN = 3


@dataclass(frozen=True)
class MatchOptions:
    """The keywords of `match` that decide its answers. `Taxonomy.match` describes each."""

    within: Any = None
    leaves: bool = False
    confidence: float | None = None
    encoder: Any = None
    encoder_weight: float | None = None


def match(
    knowledge: KnowledgeBase, texts: Iterable[Any], k: int, options: MatchOptions, run: Run
) -> list[list[tuple[str, float]]]:
    """For each text, the names and the scores of its best `k` concepts."""
    concepts, scores = best_concepts(knowledge, checked_texts(texts), k, options, run)
    used = np.unique(concepts[concepts >= 0]).tolist()
    name_of = dict(zip(used, map(knowledge.name, used), strict=True))
    with collector_paused():
        return [
            [(name_of[concept], score) for concept, score in zip(*row, strict=True) if concept >= 0]
            for row in zip(concepts.tolist(), scores.round(6).tolist(), strict=True)
        ]


def best_concepts(
    knowledge: KnowledgeBase, texts: list[str], k: int, options: MatchOptions, run: Run
) -> tuple[Array, Array]:
    """The concepts and the scores of each text, best first. The concept -1 pads each row."""
    k = min(check_count("k", k), knowledge.graph.concept_count)
    allowed = _allowed(knowledge, options)
    # Even for Dask workers a ranker is made here, to refuse bad options before any task is sent.
    ranker = ranker_of(knowledge, allowed, options)
    # `rows` has each text's place among the distinct ones.
    rows, _, distinct_texts = numbered([texts])
    concepts = np.empty((len(distinct_texts), k), np.int64)
    scores = np.empty((len(distinct_texts), k))

    def store(part: slice, best: tuple[Array, Array]) -> None:
        concepts[part], scores[part] = best

    if run.is_remote and distinct_texts:
        # `allowed` already holds what `within` says, so that need not be sent.
        task = partial(_remote_task, knowledge, allowed, replace(options, within=None), k)
        step = min(ceil(len(distinct_texts) / run.lanes), _MOST_TEXTS_IN_A_TASK)
        run.map(task, len(distinct_texts), step, store, distinct_texts.__getitem__)
    else:
        with progress_bar(len(distinct_texts), bool(run.progress), "texts") as advance:
            for part in batches(distinct_texts):
                store(part, ranker.best(distinct_texts[part], k, run.threads))
                advance(part.stop - part.start)
    concepts[scores == 0] = -1  # A ranker pads its rows with scores of 0.
    return concepts[rows], scores[rows]


def _remote_task(
    knowledge: KnowledgeBase, allowed: Array | None, options: MatchOptions, k: int
) -> Callable[[list[str]], tuple[Array, Array]]:
    """Make, on a Dask worker, the function that gives the best concepts and scores of texts."""
    return partial(ranker_of(knowledge, allowed, options).best, k=k, workers=1)


def _allowed(knowledge: KnowledgeBase, options: MatchOptions) -> Array | None:
    """Whether each concept may be an answer. None stands for all."""
    count = knowledge.graph.concept_count
    masks = []
    if options.within is not None:
        masks.append(concepts_within(knowledge, options.within))
    if options.leaves:
        child_starts, _ = knowledge.graph.children
        masks.append(np.diff(child_starts) == 0)
    if knowledge.is_wordnet:
        masks.append(~offensive_concepts(knowledge)[:count])
    return np.all(np.array(masks), axis=0) if masks else None


def ranker_of(
    knowledge: KnowledgeBase, allowed: Array | None, options: MatchOptions
) -> "Ranker | LearnedRanker":
    """The ranker for these options, whose answers are among the `allowed` concepts."""
    confidence = options.confidence
    if confidence is not None:
        check_number("confidence", confidence, lambda value: 0 < value <= 1, "above 0, and up to 1")
        if not knowledge.has_examples:
            raise InputError(
                "a confidence needs probabilities, which are learned from examples; "
                "give some to `with_examples`, or in --examples"
            )
    if not knowledge.has_examples:
        vectors = concept_vectors(knowledge, options.encoder, options.encoder_weight)
        return Ranker(matcher_of(knowledge), vectors, allowed)
    # Late, since a plain match has no need of the solvers.
    from semkin.linking.examples.labelled import Examples
    from semkin.linking.examples.model import LearnedRanker

    examples = Examples.of(knowledge)
    names = examples.ranker(options.encoder, options.encoder_weight)
    if allowed is not None and not allowed.any():  # No concept can match, so no model is needed.
        return replace(names, allowed=allowed)
    return LearnedRanker(names, examples.model(names), allowed, confidence)


def explain(
    knowledge: KnowledgeBase, text: str, concept: Any, options: MatchOptions
) -> MatchExplanation:
    """Why a text has the score that it has for one concept."""
    if not isinstance(text, str):
        raise InputError(f"the text must be a string, not {text!r:.60}")
    node = require_concept(knowledge, concept)
    ranker = ranker_of(knowledge, None, options)
    # A text's matches are mostly explained one after another, so the taxonomy keeps the latest
    # explainer, in a cache of one entry that it `remembered` under the key `_explainer`.
    cached_explainer = knowledge.remembered(_explainer, lambda: lru_cache(1)(_explainer))
    explain_concept = cached_explainer(ranker, text)
    return explain_concept(node)


def _explainer(ranker: "Ranker | LearnedRanker", text: str) -> Callable[[int], MatchExplanation]:
    """Score one text, and return a function that explains the score of any concept."""
    if isinstance(ranker, Ranker):
        return Explainer(ranker, text).explain
    from semkin.linking.examples.labelled import Examples

    knowledge = ranker.names.matcher.knowledge
    examples = Examples.of(knowledge)
    by_names = Explainer(ranker.names, text)
    # The probabilities are those of a `match` with no options.
    allowed = _allowed(knowledge, MatchOptions())
    score_texts = ranker.model.scorer(ranker.names, [text], allowed, workers=1)
    (probabilities,) = score_texts(slice(0, 1))
    likenesses = examples.likenesses(text)  # How alike the text and each example are

    def explained(concept: int) -> MatchExplanation:
        # The examples shown are those of this concept and of all below it, its *branch*.
        branch = ranker.model.tree.branches[[concept]].indices
        nearest = tuple(
            ExampleMatch(
                examples.texts[example],
                knowledge.name(examples.concepts[example]),
                round(float(likenesses[example]), 4),
            )
            for example in examples.nearest(likenesses, branch, _EXAMPLES_SHOWN).tolist()
        )
        score = float(probabilities[concept].round(6))
        return replace(by_names.explain(concept), score=score, examples=nearest)

    return explained
