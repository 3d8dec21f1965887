"""Time synonyms, walks of the graph and spelling suggestions, beside NLTK and difflib.

It needs `nltk` with its WordNet.
"""

import difflib
import random
import time

from arguments import run
from core import SEED, frequent_nouns
from timing import best_time, report

import semkin


def first_and_warm(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start, best_time(work, 3, warm_up=False)


def main():
    from nltk.corpus import wordnet

    ours = semkin.wordnet()
    rng = random.Random(SEED)
    words = ours.words
    everything = list(ours.words)
    _ = wordnet.synonyms("dog"), words.synonyms("dog")
    samples = {"random": rng.sample(everything, 10_000), "frequent": frequent_nouns(10_000)}
    for kind, sample in samples.items():
        joined = [word.replace(" ", "_") for word in sample]
        took = first_and_warm(lambda s=sample: [words.synonyms(word) for word in s])
        theirs = first_and_warm(lambda s=joined: [wordnet.synonyms(word) for word in s])
        for which, our_time, their_time in zip(("first pass", "warm"), took, theirs, strict=True):
            report(f"Synonyms of 10,000 {kind} words, {which}", our_time, "NLTK", their_time, 2)
    took = best_time(lambda: [words.synonyms(word, pos="n") for word in sample], 3)
    theirs = best_time(
        lambda: [{n for s in wordnet.synsets(w, "n") for n in s.lemma_names()} for w in joined], 3
    )
    report("The same, of nouns only", took, "NLTK", theirs, 2)

    entity = wordnet.synset("entity.n.01")
    took = best_time(lambda: ours.concepts.descendants("entity.n.01"))
    theirs = best_time(
        lambda: list(entity.closure(lambda s: s.hyponyms() + s.instance_hyponyms())), 2
    )
    report("The descendants of `entity.n.01`", took, "NLTK", theirs, 2)

    cuts = [(word, rng.randrange(len(word))) for word in rng.sample(samples["frequent"], 20)]
    typos = [word[:at] + rng.choice("aeiourst") + word[at + 1 :] for word, at in cuts]
    took = best_time(lambda: [words.suggest(typo) for typo in typos])
    theirs = best_time(lambda: [difflib.get_close_matches(t, everything) for t in typos], 1, False)
    report("One suggestion", took / len(typos), "difflib", theirs / len(typos), 50)


if __name__ == "__main__":
    run(__doc__, main)
