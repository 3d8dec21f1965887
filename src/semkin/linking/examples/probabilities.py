"""For `match` with examples: turns a text's scores into the probability of each concept, and of
each *branch*, which is a concept with all those below it.

A ridge *regression*, learned from the examples, has already scored each concept. A softmax weighs a
few *signals*: that score, those of the concept's siblings, how well the concept's names match,
whether it is a leaf, and whether it has examples. The weights are fitted on examples that the
regression did not see, as in stacking (Wolpert 1992), which calibrates the probabilities.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from semkin.engine.arrays import Array
from semkin.engine.term_matrix import Sparse, sparse, summed
from semkin.taxonomy.knowledge_base import KnowledgeBase

USUAL_WEIGHTS = np.array([-3.0, 12.0, 4.0, 2.0, 3.0, 2.0, 0.0])
"""A weight for each of `Tree.signals`. With few examples, the fit stays close to these."""
_PULLS = np.array([3.0, 3.0, 1.0, 1.0, 10.0, 1.0, 10.0])
"""How hard each weight is drawn to its usual value: the precision of a Gaussian prior."""
USUAL_WITHOUT_LABELS = np.array([-3.0, 12.0, 4.0, 2.0, 8.0, 2.0, 0.0])
"""The regression may learn a concept that has no examples from its label. These are the usual
weights where it has not. It then has no score for such a concept, whose names count for more."""
_CAUTION = 0.7
"""The prior's mean is the usual weights times this. Unscaled, they would give probabilities too
close to 0 and 1 when there are few examples."""
# Beside a text's right concept, the fit looks at the likeliest wrong ones and a sample of the rest.
_LIKELIEST = 24
_SAMPLED = 16


class Evidence(NamedTuple):
    """What is known of some texts. Each array has a column for each concept, and a row for each
    text or one for all."""

    regression: Array
    """The ridge regression's scores."""
    names: Array
    """The scores by the concepts' names, as `match` gives them without examples."""
    has_examples: Array


class Tree:
    """A taxonomy's hierarchy as sparse matrices, which add up scores over siblings and branches."""

    def __init__(self, knowledge: KnowledgeBase) -> None:
        count = knowledge.graph.concept_count
        children, parents = knowledge.graph.links()
        ones = np.ones(len(children), np.float32)
        below = summed(parents, children, ones, (count, count))
        self.is_leaf = np.diff(below.indptr) == 0
        self._families: Sparse = below[~self.is_leaf]
        """A row for each parent, with a 1 for each child."""
        self._memberships: Sparse = self._families.T.tocsr()
        ancestry = knowledge.ancestry
        ones = np.ones(len(ancestry.ancestors), np.float32)
        above = sparse(ones, ancestry.ancestors, ancestry.starts, ancestry.node_count)
        # The nodes from `count` on are virtual roots, and are cut off.
        self.branches: Sparse = above[:count, :count].T.tocsr()
        """A row for each concept, with a 1 for itself and for each one below it."""

    def signals(self, evidence: Evidence) -> Iterator[Array]:
        """Yield the softmax's inputs, in the weights' order. Each has a column for each concept."""
        scores = np.maximum(evidence.regression, 0)
        is_untaught = ~evidence.has_examples
        yield scores
        yield np.sqrt(scores)
        family_totals = self._families @ scores.T
        yield (self._memberships @ family_totals).T  # A concept's score with its siblings'.
        yield evidence.names
        yield evidence.names * is_untaught
        yield self.is_leaf
        yield is_untaught

    def logits(self, evidence: Evidence, weights: Array) -> Array:
        logits = np.zeros(evidence.names.shape, np.float32)
        for weight, signal in zip(weights.astype(np.float32), self.signals(evidence), strict=True):
            logits += weight * signal
        return logits

    def hedged(self, probabilities: Array, confidence: float, allowed: Array | None) -> Array:
        """Answer with the narrowest branches whose probability reaches `confidence`.

        The result has those branches' probabilities under their top concepts, and 0 elsewhere.
        Both it and `probabilities` have a row for each text. `allowed` is a mask of the concepts
        that may be answers, or None for all.
        """
        allowed = np.ones(len(self.is_leaf), bool) if allowed is None else allowed
        of_branches = (self.branches @ probabilities.T).T.clip(max=1)
        # A branch with every allowed concept says nothing, so only its top concept's share counts.
        holds_all = self.branches @ allowed == allowed.sum()
        of_branches[:, holds_all] = probabilities[:, holds_all]
        is_likely = (of_branches >= confidence) & allowed
        # A likely branch is narrowest if the only likely branch within it is itself.
        likely_within = (self.branches @ is_likely.T.astype(np.float32)).T
        return np.asarray(of_branches * (is_likely & (likely_within == 1)), np.float64)


def softmax(logits: Array) -> Array:
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(powers * (1 / powers.sum(axis=1, keepdims=True, dtype=np.float64)))


def fit_weights(tree: Tree, blocks: Iterable[tuple[Evidence, Array]], usual: Array) -> Array:
    """The weights of the signals that best predict the right concepts, with a prior near `usual`.

    Each block has the evidence on some texts, and the right concept of each.
    """
    from scipy.optimize import minimize

    prior = _CAUTION * usual
    random = np.random.default_rng(0)
    sampled = [_sampled(tree, evidence, right, random) for evidence, right in blocks]
    # Added to a logit, its offset makes a sampled concept count for all those that it stands for.
    signals, offsets = map(np.concatenate, zip(*sampled, strict=True))
    of_right = signals[:, 0].sum(axis=0)  # Each text's right concept is its first.
    flat = signals.reshape(-1, len(usual))

    def loss(weights: Array) -> tuple[float, Array]:
        """The negative log posterior, and its gradient."""
        probabilities = softmax((flat @ weights).reshape(offsets.shape) + offsets)
        change = weights - prior
        value = _PULLS @ change**2 / 2 - np.log(probabilities[:, 0] + 1e-300).sum()
        return value, _PULLS * change + probabilities.ravel() @ flat - of_right

    return np.asarray(minimize(loss, prior, jac=True, method="L-BFGS-B").x)


def _sampled(
    tree: Tree, evidence: Evidence, right: Array, random: np.random.Generator
) -> tuple[Array, Array]:
    """Pick a few concepts for each text, so that the fit need not go through all.

    The right one comes first, then the wrong ones that the usual weights find likeliest, then a
    random sample of the rest. Return their signals, as texts by concepts by signals, and the log of
    how many concepts each stands for.
    """
    height, width = evidence.names.shape
    rows = np.arange(height)[:, None]
    logits = tree.logits(evidence, USUAL_WEIGHTS)
    logits[rows[:, 0], right] = -np.inf  # So that the right concept is not chosen a second time.
    # With few concepts, all are chosen, and the sample adds nothing.
    count = width - 1 if width <= _LIKELIEST + _SAMPLED else _LIKELIEST
    chosen = np.column_stack([right, np.argpartition(-logits, count, axis=1)[:, :count]])
    sample = random.integers(width, size=(height, _SAMPLED))
    is_chosen = (sample[:, :, None] == chosen[:, None, :]).any(axis=2)
    # A sampled concept that was already chosen stands for none, so that it is not counted twice.
    stands_for = np.where(is_chosen, -np.inf, np.log(width / _SAMPLED))
    columns = np.hstack([chosen, sample])
    signals = [
        np.broadcast_to(signal, logits.shape)[rows, columns] for signal in tree.signals(evidence)
    ]
    offsets = np.hstack([np.zeros(chosen.shape), stands_for])
    return np.stack(signals, axis=2, dtype=float), offsets
