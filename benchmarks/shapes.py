"""The verbs on inputs of many sizes and shapes, with one thread and with all.

No peer runs here: the point is that no shape costs far more for each score than another.
"""

import random

from arguments import run
from core import frequent_nouns
from timing import THREADS, best_time, duration, run_python

import semkin

SEED = 7


def show(work, scores, call):
    one, many = (best_time(lambda w=workers: call(w), 3) for workers in (1, THREADS))
    print(
        f"| {work} | {duration(many)} | {duration(many / scores)} | {one / many:.1f}× |", flush=True
    )


def batch_verbs(kind, verbs, rows, cols, **options):
    shape = f"{len(rows):,} × {len(cols):,} {kind}"
    cells = len(rows) * len(cols)
    show(f"`matrix`, {shape}", cells, lambda w: verbs.matrix(rows, cols, workers=w, **options))
    show(f"`top_k`, {shape}", cells, lambda w: verbs.top_k(rows, cols, workers=w, **options))


def pairs(kind, verbs, left, right):
    work = f"`paired`, {len(left):,} {kind}"
    show(work, len(left), lambda w: verbs.paired(left, right, workers=w))


def sizes():
    rng = random.Random(SEED)
    wn = semkin.wordnet()
    concepts = list(wn.concepts)
    words = frequent_nouns(20_000)
    sets = [rng.sample(words, 8) for _ in range(3000)]
    for kind, verbs, items, usual in (
        ("concepts", wn.concepts, concepts, 1000),
        ("words", wn.words, words, 1000),
        ("sets of 8 words", wn.words.sets, sets, 100),
    ):
        for size in (5, usual, 10 * usual):
            batch_verbs(kind, verbs, rng.choices(items, k=size), rng.choices(items, k=size))
            count = size * size // 100 + 5
            pairs(kind, verbs, rng.choices(items, k=count), rng.choices(items, k=count))


def odd():
    rng = random.Random(SEED)
    wn = semkin.wordnet()
    words = list(wn.words)
    many = rng.choices(words, k=500_000)
    batch_verbs("words", wn.words, many, many[:3])
    batch_verbs("words", wn.words, many[:3], many)
    typed = [f"{word}s".title() for word in rng.choices(frequent_nouns(), k=500_000)]
    show(
        "`paired`, 500,000 capitalised plurals",
        len(typed),
        lambda w: wn.words.paired(typed, typed[::-1], workers=w, on_unknown="nan"),
    )
    polysemous = ["break", "cut", "run", "play", "make", "light", "set", "hold", "take", "give"]
    pairs("words of about 50 senses", wn.words, *(rng.choices(polysemous, k=5000) for _ in "ab"))
    show("`nearest` to `break`", len(words), lambda w: wn.words.nearest("break", workers=w))
    batch_verbs("words, `deepest`", wn.words, many[:2000], many[-2000:], senses="deepest")


def graphs():
    rng = random.Random(SEED)
    for kind, edges in (
        ("concepts 300 deep", [(n, max(n - rng.randint(1, 130), 0)) for n in range(1, 20_000)]),
        ("concepts, 1,000 under each", [(n, (n - 1) // 1000) for n in range(1, 500_000)]),
        (
            "concepts with 3 parents",
            [(n, rng.randrange(n // 4 + 1)) for n in range(1, 50_000) for _ in "abc"],
        ),
    ):
        concepts = semkin.from_edges(edges).concepts
        ids = list(concepts)
        batch_verbs(kind, concepts, rng.sample(ids, 3000), rng.sample(ids, 3000))
        pairs(kind, concepts, rng.choices(ids, k=200_000), rng.choices(ids, k=200_000))


def fresh():
    """New processes, across the switch from interpreted to compiled kernels."""
    rng = random.Random(SEED)
    nouns = frequent_nouns()
    for verb, counts in (
        ("matrix", (3, 10, 30, 60, 100, 1000)),
        ("paired", (10, 300, 1000, 3000, 10_000)),
    ):
        for count in counts:
            words = rng.choices(nouns, k=count)
            code = f"import semkin; w = {words}; semkin.wordnet().words.{verb}(w, w[::-1])"
            took = best_time(lambda c=code: run_python(c), 2)
            print(
                f"| A new process, `{verb}` on {count:,} words | {duration(took)} | | |", flush=True
            )


def huge():
    import resource

    rng = random.Random(SEED)
    concepts = semkin.wordnet().concepts
    rows = rng.sample(list(concepts), 100_000)
    took = best_time(lambda: concepts.top_k(rows), 1, warm_up=False)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    work = f"`top_k`, 100,000 × 100,000 concepts ({peak:.0f} MB)"
    print(f"| {work} | {duration(took)} | {duration(took / 1e10)} | |")


if __name__ == "__main__":
    print(f"| Work | Time | For each score | {THREADS} threads against 1 |")
    run(__doc__, huge, sizes, odd, graphs, fresh)
