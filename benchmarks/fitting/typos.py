"""Fit the costs of typos on 3,000 real misspellings, and score the built-in costs on 3,000 more.

A candidate word's cost is a weighted sum of its *faults*, the counts of each kind of edit, and of
its rarity. The weights maximise the chance of the word that was meant, under a softmax over the
candidates. FOLDER holds codespell's `dictionary.txt`, as `codespell_lib/data` does.
"""

import random

import numpy as np
from arguments import run
from scipy.optimize import minimize

import semkin
from semkin.taxonomy.thesaurus import thesaurus_of


def fit(thesaurus, pairs):
    keys = thesaurus.lexicon.keys
    choices = []
    right = []
    for typed, meant in pairs:
        close, faults = keys.typos.faults(typed)
        offered = thesaurus.commonness[close] > 0
        rows = np.column_stack([faults[offered], -np.log(thesaurus.commonness[close[offered]])])
        if (is_meant := close[offered] == keys.find(meant)).any():
            choices.append(rows)
            right.append(rows[is_meant][0])
    rows = np.concatenate(choices)
    starts = np.cumsum([0, *map(len, choices[:-1])])

    def loss(costs):
        of_all_candidates = np.add.reduceat(np.exp(-rows @ costs), starts)
        return np.mean(np.array(right) @ costs + np.log(of_all_candidates))

    costs = minimize(loss, np.full(rows.shape[1], 0.3)).x
    print("Fitted costs, and the weight of commonness:", (costs / costs[0]).round(2))


def score(words, pairs):
    offers = [([word.lower() for word in words.suggest(typed)], meant) for typed, meant in pairs]
    for k in (1, 3):
        share = np.mean([meant in offered[:k] for offered, meant in offers])
        print(f"The right word is among the first {k} for {share:.1%} of {len(pairs):,}")


def score_inflected(words, lexicon, pairs):
    """The word that was meant is inflected, so any of its base forms is right."""
    is_right = []
    for typed, meant in pairs:
        first = lexicon.keys.find("".join(words.suggest(typed, 1)).lower())
        is_right.append(first in map(lexicon.word_of, lexicon.senses(meant)))
    print(f"The base form is first for {np.mean(is_right):.1%} of {len(pairs):,} inflected words")


def main(folder):
    words = semkin.wordnet().words
    thesaurus = thesaurus_of(semkin.wordnet()._knowledge)
    keys = thesaurus.lexicon.keys
    lines = (folder / "dictionary.txt").read_text("utf-8").splitlines()
    listed = (line.split("->") for line in lines)
    pairs = [(typed, meant) for typed, meant in listed if (typed + meant).isalpha()]
    inflected = [
        (typed, meant)
        for typed, meant in pairs[::10]
        if meant in words and meant not in keys and typed not in words
    ]
    pairs = [(typed, meant) for typed, meant in pairs if meant in keys and typed not in words]
    random.Random(0).shuffle(pairs)
    fit(thesaurus, pairs[:3000])
    score(words, pairs[3000:6000])
    score_inflected(words, thesaurus.lexicon, inflected)


if __name__ == "__main__":
    run(__doc__, main)
