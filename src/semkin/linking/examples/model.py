"""`match` on a taxonomy with examples: applies the model that `learning.py` made.

A ridge regression scores each concept from a text's features. A softmax then weighs a few *signals*
into probabilities (see `probabilities.py`): that score, how well the concept's names match the
text, and the concept's place in the taxonomy.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from semkin.engine.arrays import Array
from semkin.engine.kernels.top_k import best_columns
from semkin.engine.storage.array_file import Section
from semkin.engine.term_matrix import TermMatrix, kept_entries, row_sizes, rows_of, sparse
from semkin.engine.threads import run_slices
from semkin.linking.examples.features import Features
from semkin.linking.examples.learning import describe
from semkin.linking.examples.probabilities import Evidence, Tree, softmax
from semkin.linking.matching.ranking import SCORES_AT_ONCE, Ranker
from semkin.taxonomy.knowledge_base import KnowledgeBase

LEAST_PROBABILITY = 0.001
_FILL_OF_A_DENSE_ROW = 1 / 8
"""A row with more than this share of its cells filled is quicker to multiply as a dense one."""


class Model:
    def __init__(self, knowledge: KnowledgeBase, arrays: Mapping[str, Array]) -> None:
        self.tree = Tree(knowledge)
        self._keys = arrays["features"]
        regression = TermMatrix.restored(Section(arrays, "regression"))
        self._weights = regression.matrix
        self._regressed = regression.keys
        """The concept of each column of the weights."""
        self._signal_weights = arrays["signal_weights"]
        self._has_examples = arrays["has_examples"]
        self._width = len(self._has_examples)

    def scorer(
        self, names: Ranker, texts: Sequence[str], allowed: Array | None, workers: int | None
    ) -> Callable[[slice], Array]:
        """Read the texts, and return a function from a slice of them to their rows of
        probabilities.

        Concepts outside the mask `allowed` get 0. `names` scores concepts by their names, and must
        leave none out. A text gets a row of zeros if it matches no name, and is blank or has no
        score from the regression.
        """
        features, matched, is_blank = describe(names, texts, workers)
        regression = self._regression(features)

        def probabilities(part: slice) -> Array:
            scores = regression(part)
            by_names = matched.dense(part, self._width)
            evidence = Evidence(scores, by_names, self._has_examples)
            logits = self.tree.logits(evidence, self._signal_weights)
            if allowed is not None:
                logits[:, ~allowed] = -np.inf
            is_named = matched.scores[part, 0] > 0
            says_something = is_named | (scores.any(axis=1) & ~is_blank[part])
            rows = softmax(logits)
            rows[~says_something] = 0
            return rows

        return probabilities

    def _regression(self, features: Features) -> Callable[[slice], Array]:
        """Return a function from a slice of the texts to the regression's score for each concept.

        A text's score is a weighted sum over its *atoms*, such as words and pairs of words, so each
        atom is scored once. Words have scores for most concepts, and pairs for few.
        """
        # `features.atoms` is a matrix of texts by atoms, and `meanings` one of atoms by features.
        atom_scores = features.meanings.over(self._keys) @ self._weights
        is_dense = row_sizes(atom_scores) > _FILL_OF_A_DENSE_ROW * atom_scores.shape[1]
        dense_scores = atom_scores[is_dense].toarray()

        # Split the matrix of texts by atoms in two, and renumber the atoms with dense scores.
        atoms = features.atoms.matrix
        sparse_atoms = kept_entries(atoms, ~is_dense[atoms.indices])
        kept = kept_entries(atoms, is_dense[atoms.indices])
        dense_numbers = is_dense.cumsum() - 1
        dense_atoms = sparse(kept.data, dense_numbers[kept.indices], kept.indptr, len(dense_scores))

        def scores(part: slice) -> Array:
            sums = rows_of(dense_atoms, part) @ dense_scores
            sums = sums + (rows_of(sparse_atoms, part) @ atom_scores).toarray()
            if sums.shape[1] == self._width:
                return np.asarray(sums)
            of_all_concepts = np.zeros((len(sums), self._width), np.float32)
            of_all_concepts[:, self._regressed] = sums
            return of_all_concepts

        return scores


@dataclass(frozen=True)
class LearnedRanker:
    """Ranks concepts by the model's probabilities. `names` is the ranker by names that it builds
    on, and `confidence` is as in `Taxonomy.match`."""

    names: Ranker
    model: Model
    allowed: Array | None = None
    confidence: float | None = None

    def best(self, texts: Sequence[str], k: int, workers: int | None) -> tuple[Array, Array]:
        """The concepts and the scores of each text, best first. A score of 0 pads each row."""
        score = self.model.scorer(self.names, texts, self.allowed, workers)
        concepts = np.empty((len(texts), k), np.int64)
        scores = np.empty((len(texts), k))

        def rank(part: slice) -> None:
            probabilities = score(part)
            if self.confidence is not None:
                # Keep only the narrowest branches that are this likely.
                probabilities = self.model.tree.hedged(probabilities, self.confidence, self.allowed)
            concepts[part], scores[part] = best_columns(probabilities, k)

        run_slices(rank, len(texts), SCORES_AT_ONCE // self.names.matcher.width + 1, workers)
        # The best concept is kept, however unlikely it is.
        scores[scores < np.minimum(LEAST_PROBABILITY, scores[:, :1])] = 0
        return concepts, scores
