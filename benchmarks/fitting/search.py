"""Choose the default ranking's parameters, one set for all collections.

`fit` moves one parameter at a time, on a coarse grid. `held-out` scores each collection under a fit
on the others. `parts` scores the default without each of its parts. `fusion` varies the encoder's
share of a fused score, and keeps its vectors in the file --cache.
For DATA, see judged_collections.py.
"""

import warnings
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np
from arguments import run
from judged_collections import cached_encoder, collections

from semkin import DocumentSpace
from semkin.documents.search.inverted_index import InvertedIndex
from semkin.documents.search.parameters import BM25, DEFAULT
from semkin.documents.search.ranker import Ranker
from semkin.taxonomy.knowledge_base import embedded

GRID = {
    "lead": (0, 1, 2),
    "burstiness": (0, 0.25, 0.5, 0.75),
    "relative_weight": (0.25, 0.4, 0.55),  # Synonyms must count, whatever the collections say.
    "pair_weight": (0, 0.1, 0.2, 0.3),
    "feedback_weight": (0, 1, 1.5, 2, 3),
    "most_likeness": (0.1, 0.2, 0.3, 0.4),
    "k1": (1.2, 1.6, 2),
    "b": (0.45, 0.6, 0.75),
}
START = replace(BM25, relative_weight=0.25, most_likeness=0.3)
LEAST_GAIN = 0.0005


def scorer(sets):
    """A function from parameters to each collection's nDCG@10."""
    read = [InvertedIndex.empty(embedded()).extended(each.texts) for each in sets]

    @lru_cache(4)
    def indexes(k1, b, lead, burstiness):
        chosen = replace(DEFAULT, k1=k1, b=b, lead=lead, burstiness=burstiness)
        return [index.of_words(index.words, parameters=chosen) for index in read]

    @lru_cache(None)
    def scores(chosen):
        built = indexes(chosen.k1, chosen.b, chosen.lead, chosen.burstiness)
        ranked = (Ranker(i, chosen).best(s.queries, 10) for i, s in zip(built, sets, strict=True))
        return np.array([s.ndcg(r.positions) for s, r in zip(sets, ranked, strict=True)])

    return scores


def fitted(scores, used):
    """Coordinate ascent over `GRID`, on the mean score of the collections that `used` picks."""
    best = START
    last = None
    while best != last:
        last = best
        for name, values in GRID.items():
            trials = [replace(best, **{name: value}) for value in values]
            leader = max(trials, key=lambda trial: scores(trial)[used].mean())
            if scores(leader)[used].mean() > scores(best)[used].mean() + LEAST_GAIN:
                best = leader
    return best


def show(name, values):
    print(f"| {name} | {' | '.join(f'{v:.3f}' for v in [*values, np.mean(values)])} |", flush=True)


def collections_with_heading(data):
    sets = collections(data)
    print(f"| | {' | '.join(each.name for each in sets)} | Mean |")
    return sets


def fit(data):
    sets = collections_with_heading(data)
    scores = scorer(sets)
    best = fitted(scores, np.arange(len(sets)))
    print(best)
    show("Fitted", scores(best))


def held_out(data):
    sets = collections_with_heading(data)
    scores = scorer(sets)
    every = np.arange(len(sets))
    show("Each fitted on the others", [scores(fitted(scores, every != n))[n] for n in every])


def parts(data):
    scores = scorer(collections_with_heading(data))
    show("The default", scores(DEFAULT))
    for name in ("lead", "burstiness", "relative_weight", "pair_weight", "feedback_weight"):
        show(f"`{name}` = 0", scores(replace(DEFAULT, **{name: 0})))


def fusion(data, *, encoder="Xenova/all-MiniLM-L6-v2", cache=Path("model-vectors.npy")):
    sets = collections_with_heading(data)
    encode = cached_encoder(encoder, cache)
    for weight in (0.3, 0.4, 0.5, 0.6, 0.7):
        options = {"encoder": encode, "encoder_weight": weight}
        spaces = [DocumentSpace("tfidf", **options).fit(each.texts) for each in sets]
        ranked = (space.search_many(s.queries)[0] for space, s in zip(spaces, sets, strict=True))
        show(weight, [s.ndcg(r) for s, r in zip(sets, ranked, strict=True)])


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    run(__doc__, fit, held_out, parts, fusion)
