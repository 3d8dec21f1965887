"""`blend` and `relatedness`: agreement with people, recall of `nearest`, and speed beside NLTK.

`quality` runs every measure on each `.tsv` file of ratings in the folder. `speed` needs `nltk`
with its WordNet.
"""

import random
import tempfile

import numpy as np
from arguments import run
from core import SEED, frequent_nouns, nltk_word_time
from timing import THREADS, best_time, report, run_python

import semkin
from semkin import measures
from semkin.evaluation import evaluate
from semkin.verbs.comparison import Comparison
from semkin.verbs.concepts import ConceptComparison
from semkin.verbs.words import WordComparison

WALKS = ("blend", "relatedness")


def quality(folder):
    """Spearman, with an unscored pair counting 0 or, for a distance, as its worst."""
    files = sorted(folder.glob("*.tsv"))
    reports = evaluate(*files, measure=measures.NAMES, resamples=0).reports
    titles = [f"{f.stem} ({len(r.ratings)})" for f, r in zip(files, reports, strict=True)]
    print("| Measure |", " | ".join(titles), "|")
    print("|---" * (len(files) + 1) + "|")
    for place, name in enumerate(measures.NAMES):
        cells = [
            f"{result.spearman.value:.3f}" + f" ({result.scored})" * (result.coverage < 1)
            for result in (each[place] for each in reports)
        ]
        print(f"| `{name}` |", " | ".join(cells), "|")


def recall(measure_names=WALKS):
    """How much `nearest` misses by scoring only a shortlist: the share of its results that score at
    least as much as the true k-th best."""
    wordnet = semkin.wordnet()
    rng = random.Random(SEED)
    words = list(wordnet._knowledge.lexicon().spellings)
    concepts = list(wordnet.concepts)
    searches = (
        (wordnet.words, words, rng.sample(frequent_nouns(), 100) + rng.sample(words, 100)),
        (wordnet.concepts, concepts, rng.sample(concepts, 200)),
    )
    # The shortlist alone is measured, so nothing is screened out.
    WordComparison.screen = ConceptComparison.screen = Comparison.screen
    print("| Measure | Words, k = 10 | Words, k = 100 | Concepts, k = 10 | Concepts, k = 100 |")
    print("|---|---|---|---|---|")
    for name in measure_names:
        shares = []
        for verbs, everything, queries in searches:
            # Place 0 holds the query's own score.
            best = -np.sort(-verbs.matrix(everything, queries, measure=name).T)
            for k in (10, 100):
                scores = [[s for _, s in verbs.nearest(q, k=k, measure=name)] for q in queries]
                shares.append(np.mean(np.float32(scores) >= best[:, k, None]))
        print(f"| `{name}` |", " | ".join(f"{share:.3f}" for share in shares), "|", flush=True)


def speed():
    print(f"{THREADS} threads")
    rng = random.Random(SEED)
    wordnet = semkin.wordnet()
    sampled = rng.sample(list(wordnet._knowledge.lexicon().keys), 8000)
    any_nouns = [w for w in sampled if wordnet.words.senses(w, pos="n")]
    for kind, nouns in (("frequent", frequent_nouns(2200)), ("random", any_nouns)):
        # NLTK tells a space from a hyphen, so it would miss some phrases.
        nouns = rng.sample([noun for noun in nouns if noun.isalpha()], 2000)
        rows = nouns[:1000]
        cols = nouns[1000:]
        per_pair = nltk_word_time(list(zip(rows[:400], cols[:400], strict=True)))
        for name in (*WALKS, "lesk"):
            # A new taxonomy object remembers no walk, so every word is unseen.
            def unseen(name=name, rows=rows, cols=cols):
                semkin.Taxonomy(wordnet._knowledge).words.matrix(rows, cols, measure=name, pos="n")

            work = f"`{name}`, 1,000 × 1,000 unseen {kind} nouns"
            target = 1000 if name == "blend" else None
            report(work, best_time(unseen, 3), "NLTK `wup`", per_pair * 1e6, target)

    nltk = (
        "from nltk.corpus import wordnet as wn; "
        "wn.synset('car.n.01').wup_similarity(wn.synset('bus.n.01'))"
    )
    theirs = best_time(lambda: run_python(nltk), repeats=2)
    for name in (*WALKS, "lesk"):
        code = f"import semkin; semkin.wordnet().words.similarity('car', 'bus', measure='{name}')"
        # An empty kernel cache makes each run a very first one.
        with tempfile.TemporaryDirectory() as cache:
            took = best_time(lambda c=code: run_python(c, NUMBA_CACHE_DIR=cache), 3)
        work = f"`{name}`, a new process to its first answer"
        report(work, took, "NLTK", theirs, 2 if name == "blend" else None)


if __name__ == "__main__":
    run(__doc__, quality, recall, speed)
