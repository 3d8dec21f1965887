"""Check the two constants by which `senses="likely"` discounts a word's rare senses.

The *steepness* says how fast a score falls with rarity, and at 0 nothing is discounted. Nor is a
sense whose weight, about its tag count, reaches the *common weight*. The constants in use lie on
the plateau of both.

The folder is that of `walks.py`. Each cell is Spearman's correlation of `weighted-edge-plus` with
people, on the known pairs of SimVerb and of SemEval. A pair that it cannot compare counts as 0.
"""

from dataclasses import replace

import numpy as np
from arguments import run
from fitting.walks import known_pairs
from scipy.stats import spearmanr

import semkin
from semkin.verbs.likely_senses import COMMON_WEIGHT, STEEPNESS, sense_discounts

SETS = ("simverb-dev", "semeval17")
STEEPNESSES = (0, 0.02, 0.05, STEEPNESS, 0.12, 0.2)
COMMON_WEIGHTS = (5, 10, COMMON_WEIGHT, 40, np.inf)


def with_discounts(words, *constants):
    """A batch of words, with its senses' discounts worked out again under other constants."""
    # The batch's `members` are the senses of all its distinct words, end to end.
    bounds = np.unique([0, *words.firsts, *(words.firsts + words.sizes), len(words.members)])
    sizes = np.diff(bounds)
    discounts = sense_discounts(words.weights, sizes, words.inflected, *constants)
    return replace(words, discounts=discounts)


def agreement(pairs, measure, *constants):
    scorer = semkin.wordnet().words._comparison(measure=measure).scorer
    if constants:
        pairs = [
            (with_discounts(a, *constants), with_discounts(b, *constants), v) for a, b, v in pairs
        ]
    scores = np.concatenate([scorer.pairs(a, b) for a, b, _ in pairs])
    ratings = np.concatenate([values for *_, values in pairs])
    return f"{spearmanr(np.nan_to_num(scores), ratings).statistic:.3f}"


def main(folder):
    sets = [list(known_pairs(folder / f"{name}.tsv")) for name in SETS]

    def cell(measure, *constants):
        return "; ".join(agreement(pairs, measure, *constants) for pairs in sets)

    print("| Steepness \\ common weight |", " | ".join(f"{w:g}" for w in COMMON_WEIGHTS), "|")
    print("|---" * (len(COMMON_WEIGHTS) + 1) + "|")
    for steepness in STEEPNESSES:
        cells = [cell("weighted-edge-plus", steepness, weight) for weight in COMMON_WEIGHTS]
        print(f"| {steepness:g} |", " | ".join(cells), "|")
    for measure in ("weighted-edge", "weighted-edge-plus"):
        print(f"{measure}: {cell(measure)}")


if __name__ == "__main__":
    run(__doc__, main)
