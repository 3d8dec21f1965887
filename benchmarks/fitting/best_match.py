"""Fit the parameters of `best-match`, and print them for `alignment/parameters.py`.

DATA holds stsb-train.tsv (text1, text2, score).
"""

from dataclasses import fields, replace

import numpy as np
from arguments import run
from documents import rated
from scipy.optimize import least_squares

from semkin import DocumentSpace
from semkin.documents.methods.alignment.parameters import FITTED, Parameters
from semkin.documents.methods.alignment.word_bags import read_words


def main(data):
    """Least squares about the best straight line, which is to maximise Pearson's r."""
    left, right, ratings = rated(data / "stsb-train.tsv")
    method = DocumentSpace("best-match")._method
    bag = read_words(method.reader, left + right, progress=False)

    def residuals(values):
        tried = replace(method, parameters=Parameters(*values))
        texts = tried.grouped(bag)
        scores = tried.scorer(None).pairs(texts[: len(left)], texts[len(left) :])
        return np.polyval(np.polyfit(scores, ratings, 1), scores) - ratings

    names = [field.name for field in fields(Parameters)]
    start = [getattr(FITTED, name) for name in names]
    highest = [1 if name in ("negation", "opposites", "numbers") else np.inf for name in names]
    solution = least_squares(
        residuals, start, bounds=(0, highest), x_scale=start, diff_step=0.01, ftol=1e-4, max_nfev=12
    )
    for name, value in zip(names, solution.x, strict=True):
        print(f"{name}: float = {value:.3g}")
    print(f"r = {np.sqrt(1 - solution.fun.var() / ratings.var()):.4f}")


if __name__ == "__main__":
    run(__doc__, main)
