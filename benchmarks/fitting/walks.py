"""Fit the weights of `blend` and `relatedness`, and cross-validate them.

The folder holds `simverb-dev.tsv`, `semeval17.tsv` and `men-dev.tsv`. A measure's parameters are
fitted by least squares to the ratings of all its sets, scaled to [0, 1]. Pairs with a word that
WordNet lacks are left out.
"""

import numpy as np
from arguments import run
from scipy.optimize import least_squares
from scipy.stats import spearmanr

import semkin
from semkin.evaluation import read_ratings
from semkin.measures import Blend, Relatedness
from semkin.verbs.comparison import LEFT

FOLDS = 10
SEED = 0
TOP_RATINGS = {"simverb-dev": 10, "semeval17": 4, "men-dev": 50}
TUNING = {Blend: ("simverb-dev", "semeval17"), Relatedness: ("men-dev",)}


def known_pairs(path):
    """For each choice of parts of speech: the senses of both sides, and the scaled ratings."""
    words = semkin.wordnet().words
    ratings = read_ratings(path)
    for sides, rows in (ratings.rows_by_pos() or {("", ""): range(len(ratings))}).items():
        left, right = (
            words._comparison(pos=pos or None).encode([side[r] for r in rows], LEFT, False)
            for pos, side in zip(sides, (ratings.left, ratings.right), strict=True)
        )
        known = np.flatnonzero((left.sizes > 0) & (right.sizes > 0))
        yield left[known], right[known], ratings.values[rows][known] / TOP_RATINGS[path.stem]


def table_of(measure, path):
    """A row for each term of the measure's formula and one of ratings; a column for each pair."""
    scorer = measure._word_scorer(semkin.wordnet()._knowledge, likely=True)
    return np.hstack([[*scorer.terms(a, b), values] for a, b, values in known_pairs(path)])


def fitted(kind, table):
    """The measure of this class whose scores are closest to the ratings in the table's last row."""

    def errors(parameters):
        return kind(*parameters)._combined(*table[:-1]) - table[-1]

    names = kind().parameters
    bounds = 0.01, [1 if name == "hierarchy" else np.inf for name in names]
    return kind(*least_squares(errors, np.full(len(names), 0.5), bounds=bounds).x.tolist())


def main(folder):
    for kind, names in TUNING.items():
        tables = [table_of(kind(), folder / f"{name}.tsv") for name in names]
        table = np.hstack(tables)
        sets = np.repeat(names, [t.shape[1] for t in tables])
        folds = np.random.default_rng(SEED).permutation(len(sets)) % FOLDS
        held_out = np.empty(len(sets))
        for fold in range(FOLDS):
            tested = folds == fold
            held_out[tested] = fitted(kind, table[:, ~tested])._combined(*table[:-1, tested])
        weights = fitted(kind, table).parameters
        print(f"{kind.name}, fitted:", ", ".join(f"{k} = {v:.2f}" for k, v in weights.items()))
        for name in names:
            validated, default = (
                spearmanr(scores[sets == name], table[-1, sets == name]).statistic
                for scores in (held_out, kind()._combined(*table[:-1]))
            )
            print(
                f"  {name}, {np.sum(sets == name):,} pairs: Spearman {validated:.3f} "
                f"cross-validated, {default:.3f} for {kind()}"
            )


if __name__ == "__main__":
    run(__doc__, main)
