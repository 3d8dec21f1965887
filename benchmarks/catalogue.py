"""The classic measures: their speed beside NLTK, hpo3 and Weighted Edge, and agreement with NLTK.

It needs `nltk` with `wordnet`, `wordnet_ic` and `brown`, and `hpo3`. The last two parts print the
shares in docs/from-nltk.md; `agreement` fails if scores differ where the definitions are the same.
"""

import math
import random
import sys
from collections import Counter

import core
import numpy as np
from arguments import run
from timing import THREADS, best_time, report

import semkin

OVER_THE_SUBSUMER = [
    "lch", "resnik", "lin", "jiang-conrath", "wpath", "faith", "pirro-seco", "relevance", "zhou",
    "subsumer-height",
]  # fmt: skip
OVER_ALL_ANCESTORS = ["wang", "wup-nltk", "ancestor-jaccard", "graph-ic", "sanchez-batet"]
PAIRS = 20_000


def brown():
    from nltk.corpus import wordnet_ic

    return wordnet_ic.ic("ic-brown.dat")


def hpo():
    for measure in ("lin", "resnik"):
        print(f"`{measure}`")
        core.hpo(measure=measure)


def words():
    rng = random.Random(core.SEED)
    ours = semkin.wordnet().words
    nouns = core.frequent_nouns()
    counts = brown()
    rows, cols = (rng.sample(nouns, 1000) for _ in range(2))

    def took(measure):
        return best_time(lambda: ours.matrix(rows, cols, pos="n", measure=measure), 7)

    def nltk_lin(a, b):
        return 1.0 if a == b else a.lin_similarity(b, counts)

    sample = [pair for pair in zip(rows, cols, strict=True) if "".join(pair).isalpha()][:400]
    theirs = core.nltk_word_time(sample, nltk_lin) * 1e6
    for measure in ("lin", "resnik"):
        report(f"1,000 × 1,000 frequent nouns, `{measure}`", took(measure), "NLTK", theirs, 500)
    for names, most in ((OVER_THE_SUBSUMER, 5), (OVER_ALL_ANCESTORS, 20)):
        for measure in names:
            times = took(measure), took("weighted-edge")
            work = f"`{measure}`, {times[0] / times[1]:.1f}× the time"
            report(work, times[0], "`weighted-edge`", times[1], 1 / most)


def calls():
    from nltk.corpus import wordnet

    rng = random.Random(core.SEED)
    concepts = semkin.wordnet().concepts
    counts = brown()
    names = [name for name in concepts if ".n." in name]
    pairs = [tuple(rng.sample(names, 2)) for _ in range(3000)]
    synsets = [(wordnet.synset(a), wordnet.synset(b)) for a, b in pairs]
    for measure, score in {
        "lin": lambda a, b: a.lin_similarity(b, counts),
        "resnik": lambda a, b: a.res_similarity(b, counts),
        "jiang-conrath": lambda a, b: a.jcn_similarity(b, counts),
        "lch": lambda a, b: a.lch_similarity(b),
        "wup-nltk": lambda a, b: a.wup_similarity(b),
    }.items():
        took = best_time(lambda m=measure: [concepts.similarity(*p, measure=m) for p in pairs])
        theirs = best_time(lambda s=score: [s(*pair) for pair in synsets], 2)
        report(f"One warm call, `{measure}`", took / len(pairs), "NLTK", theirs / len(pairs), 2)


def sample_pairs(rng, synsets):
    """Half are drawn at random, and half by a short walk, so that they lie close."""

    def walk(synset):
        for _ in range(rng.randint(1, 4)):
            up = synset.hypernyms() + synset.instance_hypernyms()
            down = synset.hyponyms() + synset.instance_hyponyms()
            synset = rng.choice(sorted(rng.choice([up or down, down or up])) or [synset])
        return synset

    firsts = rng.choices(synsets, k=PAIRS)
    return [(a, walk(a) if place % 2 else rng.choice(synsets)) for place, a in enumerate(firsts)]


def are_same(pairs, measure, score):
    """For each pair of synsets, whether semkin's `measure` gives what NLTK's `score` does."""
    left, right = ([synset.name() for synset in side] for side in zip(*pairs, strict=True))
    ours = semkin.wordnet().concepts.paired(left, right, measure=measure)
    return np.isclose(ours, [score(*pair) for pair in pairs], rtol=1e-9, atol=1e-12)


def agreement():
    from nltk.corpus import wordnet

    rng = random.Random(core.SEED)
    counts = brown()
    faults = []
    scores = {
        "path": lambda a, b: a.path_similarity(b),
        "lch": lambda a, b: a.lch_similarity(b),
        "wup": lambda a, b: a.wup_similarity(b),
        "wup-nltk": lambda a, b: a.wup_similarity(b),
        "resnik": lambda a, b: a.res_similarity(b, counts),
        "lin": lambda a, b: a.lin_similarity(b, counts) if a.name() != "entity.n.01" else math.nan,
        "jiang-conrath": lambda a, b: 1 / (1 + 1 / (a.jcn_similarity(b, counts) or math.nan)),
    }
    print("| Pairs | Measure | Differ | Differ where the definitions are the same |")
    for pos in "nv":
        pairs = sample_pairs(rng, sorted(wordnet.all_synsets(pos)))
        counted = np.array([all(counts[pos].get(s.offset()) for s in pair) for pair in pairs])
        counted &= [all(s.name() != "entity.n.01" for s in pair) for pair in pairs]
        print(f"| {pos} | both counted in Brown: {counted.mean():.2%} | | |")
        one_path = np.array([all(len(s.hypernym_paths()) == 1 for s in pair) for pair in pairs])
        rooted = np.array([bool(a.common_hypernyms(b)) for a, b in pairs])
        # For each measure, the pairs on which the two libraries define it alike.
        same_definition = dict.fromkeys(("resnik", "lin", "jiang-conrath"), counted)
        same_definition |= dict.fromkeys(("path", "lch"), rooted | one_path)
        same_definition |= {"wup": one_path & (pos == "n"), "wup-nltk": np.ones(PAIRS, bool)}
        swapped = np.mean([a.wup_similarity(b) != b.wup_similarity(a) for a, b in pairs])
        print(f"| {pos} | NLTK's `wup` changes when swapped: {swapped:.2%} | | |")
        for measure, score in scores.items():
            differ = ~are_same(pairs, measure, score)
            wrong = int(differ[same_definition[measure]].sum())
            among = int(same_definition[measure].sum())
            print(f"| {pos} | `{measure}` | {differ.mean():.2%} | {wrong:,} of {among:,} |")
            if wrong:
                faults.append(measure)

    everything = sorted(wordnet.all_synsets())
    mixed = [(rng.choice(everything), rng.choice(everything)) for _ in range(PAIRS)]
    mixed += [(synset, synset) for synset in everything]
    wrong = int((~are_same(mixed, "wup-nltk", scores["wup-nltk"])).sum())
    print(f"| any, and each synset with itself | `wup-nltk` | | {wrong:,} of {len(mixed):,} |")
    if faults or wrong:
        sys.exit(f"scores differ from NLTK's: {faults or ['wup-nltk']}")


def senses():
    """How often a word of running text has other senses than `wordnet.synsets` gives."""
    from nltk.corpus import brown as corpus
    from nltk.corpus import wordnet

    rng = random.Random(core.SEED)
    lexicon = semkin.wordnet().words
    forms = rng.sample(sorted({word.lower() for word in corpus.words()}), PAIRS)
    kinds = Counter()
    for form in forms:
        theirs = {synset.name() for synset in wordnet.synsets(form)}
        ours = {sense.name for sense in lexicon.senses(form)} if form in lexicon else set()
        if ours > theirs:
            kinds["more"] += 1
        elif ours != theirs:
            kinds["fewer or other"] += 1
        elif ours:
            kinds["same"] += 1
    for kind, count in kinds.most_common():
        print(f"| Senses | {kind} | {count / kinds.total():.2%} of {kinds.total():,} |")


if __name__ == "__main__":
    print(f"{THREADS} threads")
    run(__doc__, hpo, words, calls, agreement, senses)
