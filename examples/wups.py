"""WUPS (Malinowski and Fritz, 2014): question answering scored with credit for near misses.

Usage: python wups.py data/answers.csv   (columns: predicted, truth; `;` parts several answers)
"""

import csv
import sys
from pathlib import Path

import numpy as np

import semkin

words = semkin.wordnet().words


def covered(these: list[str], those: list[str], threshold: float) -> float:
    # Published results use NLTK's reading of Wu and Palmer, which depends on the order.
    scores = words.matrix(these, those, measure="wup-nltk", pos="n", on_unknown="nan")
    # A word outside WordNet, such as a brand, matches itself and nothing else.
    scores = np.where(np.equal.outer(these, those), 1, np.nan_to_num(scores))
    scores = np.where(scores < threshold, scores / 10, scores)
    return scores.max(axis=1).prod()


def wups(predicted: list[str], truth: list[str], threshold: float) -> float:
    return min(covered(predicted, truth, threshold), covered(truth, predicted, threshold))


def answers(cell: str) -> list[str]:
    return [answer.strip().lower() for answer in cell.split(";")]


with Path(sys.argv[1]).open(encoding="utf-8-sig", newline="") as file:
    rows = [(answers(row["predicted"]), answers(row["truth"])) for row in csv.DictReader(file)]

for threshold in (0.9, 0.0):
    print(f"WUPS@{threshold}\t{np.mean([wups(*row, threshold) for row in rows]):.3f}")
