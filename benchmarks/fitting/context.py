"""Fit the weights that choose a sense from its context, and cross-validate them.

A sense's score is a weighted sum of its features, and a softmax over a word's senses gives their
chances. The weights maximise the log chance of the right senses, less a ridge penalty. A *case* is
three arrays: the features of some words' senses, whether each is right, and how many each word has.

The folder holds Senseval-3 and SemEval-2007, as `annotated_senses.py` reads them. Each text counts
twice, whole and sentence by sentence, since users give both. Topics are fitted on `topics.tsv`.
"""

from itertools import chain
from pathlib import Path

import numpy as np
from annotated_senses import read_texts, tagged
from arguments import run
from scipy.optimize import minimize

import semkin
from semkin.engine.arrays import owners, starts_of
from semkin.linking.tagging.sense_tagger import token_passages
from semkin.senses.context import TOPIC_WEIGHTS, Context
from semkin.senses.disambiguator import WEIGHTS, Disambiguator, Evidence, softmax

KNOWLEDGE = semkin.wordnet()._knowledge
RIDGE = 0.5


def joined(cases):
    """Several cases as one."""
    return tuple(map(np.concatenate, zip(*cases, strict=True)))


def text_case(model, tokens):
    cases = []
    for part, pairs in token_passages(tagged(tokens)):
        words = model.reader.tagged(pairs)
        gold = [token.senses for token in tokens[part]]
        (targets,) = np.array(list(map(bool, gold)))[words.word_of].nonzero()
        if len(targets):
            evidence = Evidence(model, words, targets)
            rows = zip(evidence.concepts, evidence.word_of, strict=True)
            right = [KNOWLEDGE.name(concept) in gold[place] for concept, place in rows]
            cases.append((evidence.features.T, right, evidence.sizes))
    return cases


def topic_case(line):
    """The case of a line of `topics.tsv`: a topic, then cells of a word and its right senses'
    numbers."""
    topic, *cells = line.split("\t")
    context = Context(KNOWLEDGE, None, topic)
    lexicon = KNOWLEDGE.lexicon()
    cases = []
    for word, *numbers in map(str.split, cells):
        senses = np.array(lexicon.senses(word))
        right = np.isin(np.arange(len(senses)) + 1, list(map(int, numbers)))
        cases.append((context.topic_features(senses), right, [len(senses)]))
    return joined(cases)


def fit(features, right, sizes):
    word = owners(sizes)

    def loss(weights):
        chances = softmax(features @ weights, sizes)
        hits = np.bincount(word, chances * right)
        slope = features.T @ (chances - chances * right / hits[word])
        return RIDGE * weights @ weights - np.log(hits).sum(), slope + 2 * RIDGE * weights

    return minimize(loss, np.zeros(features.shape[1]), jac=True, method="L-BFGS-B").x


def outcomes(weights, features, right, sizes):
    """For each word, whether the likeliest sense is right, and the log chance of a right one."""
    chances = softmax(features @ weights, sizes)
    word = owners(sizes)
    best = np.lexsort((-chances, word))[starts_of(sizes)[:-1]]
    return np.column_stack([right[best], np.log(np.bincount(word, chances * right))])


def cross_validate(names, views):
    """`views` has, for each way to cut up the data, a case for each fold."""
    folds = list(zip(*views.values(), strict=True))
    weights = [fit(*joined(chain(*folds[:k], *folds[k + 1 :]))) for k in range(len(folds))]
    for view, cases in views.items():
        held_out = np.vstack([outcomes(w, *case) for w, case in zip(weights, cases, strict=True)])
        right, likelihood = held_out.mean(axis=0)
        print(f"{view}: {right:.2%} of {len(held_out):,} right; log chance {likelihood:.4f}")
    print(dict(zip(names, fit(*joined(chain(*folds))).round(2).tolist(), strict=True)))


def fit_texts(texts):
    model = Disambiguator(KNOWLEDGE)
    whole = [joined(text_case(model, list(chain(*text)))) for text in texts]
    apart = [joined(chain(*(text_case(model, tokens) for tokens in text))) for text in texts]
    cross_validate(WEIGHTS, {"Whole texts": whole, "Single sentences": apart})


def fit_topics():
    lines = Path(__file__).with_name("topics.tsv").read_text().splitlines()[1:]
    cross_validate(TOPIC_WEIGHTS, {"Topics": list(map(topic_case, lines))})


def main(folder):
    fit_texts(read_texts(folder))
    fit_topics()


if __name__ == "__main__":
    run(__doc__, main)
