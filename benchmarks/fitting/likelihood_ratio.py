"""Choose the parameters of `likelihood-ratio`, by the mean log rank of the true disease.

The files are those of `diagnosis.py`. The last line holds each fifth of the diseases out in turn,
and so says what to expect on patients that had no part in the choice.
"""

from itertools import product

import numpy as np
from arguments import run
from diagnosis import load, places, print_accuracy

from semkin.measures import LikelihoodRatio

GRID = {"noise": (0.25, 0.5, 0.75, 0.9), "prior": (10, 20, 30, 45, 60)}
FOLDS = 5


def main(hpo_folder, patients_file):
    hp, rows, patients = load(hpo_folder, patients_file)
    diseases = list(hp.annotations)
    answers = [row["disease"] for row in rows]
    measures = [LikelihoodRatio(**dict(zip(GRID, v, strict=True))) for v in product(*GRID.values())]
    rankings = []
    for measure in measures:
        scores = hp.concepts.sets.matrix(patients, diseases, measure=measure, dtype="float64")
        rankings.append(places(scores, diseases, answers))
    # For each measure and patient: how many diseases beat the true one, and how many tie with it.
    better, tied = np.transpose(rankings, (1, 0, 2))
    log_ranks = np.log(better + (tied + 1) / 2)
    for choice in np.argsort(log_ranks.mean(axis=1))[:5]:
        title = f"{measures[choice]}: {log_ranks[choice].mean():.3f}"
        print_accuracy(title, better[choice], tied[choice])

    folds = np.unique(answers, return_inverse=True)[1] % FOLDS
    chosen = np.array([log_ranks[:, folds != fold].mean(axis=1).argmin() for fold in range(FOLDS)])
    held_out = chosen[folds], np.arange(len(rows))
    print_accuracy("held out", better[held_out], tied[held_out])


if __name__ == "__main__":
    run(__doc__, main)
