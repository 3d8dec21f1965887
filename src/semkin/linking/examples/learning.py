"""Learns the model of `Taxonomy.with_examples` from labelled texts, in two stages.

First a ridge regression learns to score the concepts from a text's features (see `features.py` and
`ridge.py`). Each concept's label is one more example for it. Then some examples are *held out*,
which means scored as if they had not been seen. From those, `fit_weights` learns how to turn scores
into probabilities (see `probabilities.py`).

A concept's score *by its names* is the one that `match` gives it without examples, from its label
and synonyms. A concept is *regressed* if the regression learns to score it.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from semkin.engine.arrays import Array, distinct, spread
from semkin.engine.kernels.dispatch import expect
from semkin.engine.storage.array_file import section
from semkin.engine.storage.strings import picked
from semkin.engine.term_matrix import TermMatrix
from semkin.engine.threads import slices
from semkin.linking.examples.features import Features, joined, of_matches, of_words, with_encoder
from semkin.linking.examples.probabilities import (
    USUAL_WEIGHTS,
    USUAL_WITHOUT_LABELS,
    Evidence,
    Tree,
    fit_weights,
)
from semkin.linking.examples.ridge import Ridge, fit_ridge
from semkin.linking.matching.concept_vectors import label_texts
from semkin.linking.matching.ranking import SCORES_AT_ONCE, Ranker, batches

MOST_UNTAUGHT_CONCEPTS = 1_000
"""If at most this many concepts have no examples, they are regressed too, from their labels alone.
Otherwise they are scored only by their names."""
_MATCHES = 12
"""How many of a text's best concepts by their names the model sees."""
_MOST_HELD_OUT = 1_500
_STEPS_FOR_A_TEXT = 2_000


class Matched(NamedTuple):
    """Each text's best concepts by their names, and their scores."""

    concepts: Array
    scores: Array

    def dense(self, part: slice, width: int) -> Array:
        """The scores of a slice of the texts, with a column for each of `width` concepts."""
        scores = np.zeros((part.stop - part.start, width), np.float32)
        np.put_along_axis(scores, self.concepts[part], self.scores[part], axis=1)
        return scores


class Described(NamedTuple):
    features: Features
    matched: Matched
    is_blank: Array
    """Whether each text has no words, or is only a placeholder."""


def describe(ranker: Ranker, texts: Sequence[str], workers: int | None) -> Described:
    """All that the model looks at, in one batch of texts."""
    batch = ranker.read(texts)
    matched = Matched(*ranker.best_of_batch(batch, min(_MATCHES, ranker.matcher.width), workers))
    descriptions = [*of_words(batch.tokens, batch.words), of_matches(*matched)]
    if ranker.encoder and batch.vectors is not None:
        descriptions = with_encoder(descriptions, batch.vectors, ranker.encoder.mix.weight)
    return Described(joined(descriptions), matched, batch.is_blank)


def learn(
    ranker: Ranker, texts: Sequence[str], concepts: Array, workers: int | None
) -> dict[str, Array]:
    """Learn from texts and the concept of each, and return the arrays of a `Model`."""
    knowledge = ranker.matcher.knowledge
    counts = np.bincount(concepts, minlength=ranker.matcher.width)
    is_regressed = (counts > 0) | (np.count_nonzero(counts == 0) <= MOST_UNTAUGHT_CONCEPTS)
    regressed = np.flatnonzero(is_regressed)

    # Each label is one more example. The held-out examples go last.
    held = spread(len(texts), _MOST_HELD_OUT)
    order = np.append(np.setdiff1d(np.arange(len(texts)), held), held)
    every_text = picked(label_texts(knowledge), regressed) + picked(texts, order)
    # For each of those texts, its concept's place among the regressed ones.
    _, columns = distinct(np.append(regressed, concepts[order]))
    expect(_STEPS_FOR_A_TEXT * len(every_text))
    described = [describe(ranker, every_text[part], workers) for part in batches(every_text)]
    features = Features.stacked([part.features for part in described])
    matched = Matched(
        np.concatenate([part.matched.concepts for part in described])[-len(held) :],
        np.concatenate([part.matched.scores for part in described])[-len(held) :],
    )
    del described

    ridge = fit_ridge(features, columns, len(held), workers)
    evidence = _held_out_evidence(ridge, matched, concepts[held], counts, is_regressed)
    usual = USUAL_WEIGHTS if is_regressed.all() else USUAL_WITHOUT_LABELS
    return {
        **section("regression", TermMatrix(ridge.weights, regressed).arrays()),
        "features": ridge.keys,
        "signal_weights": fit_weights(Tree(knowledge), evidence, usual),
        "has_examples": counts > 0,
    }


def _held_out_evidence(
    ridge: Ridge, matched: Matched, right: Array, counts: Array, is_regressed: Array
) -> Iterator[tuple[Evidence, Array]]:
    """Yield, block by block, the evidence on the held-out texts and their `right` concepts.

    `counts` has each concept's number of examples. A concept whose examples were all held out
    counts as having none, and so teaches how such a concept is to be weighed.
    """
    width = len(counts)
    for part in slices(len(right), SCORES_AT_ONCE // width + 1):
        # Count the examples that the scoring model saw: all but the text itself, or all but the
        # whole held-out set.
        if ridge.left_out_singly:
            has_examples = counts > np.equal.outer(right[part], np.arange(width))
        else:
            has_examples = counts > np.bincount(right, minlength=width)
        # A concept with no example keeps its score only if such concepts are regressed.
        is_known = has_examples | is_regressed.all()
        scores = np.zeros((part.stop - part.start, width), np.float32)
        scores[:, is_regressed] = ridge.held_out[part]
        names = matched.dense(part, width)
        yield Evidence(scores * is_known, names, has_examples), right[part]
