"""The default measure beside `weighted-edge`, on the work of `core.py`.

The two take turns, and the best CPU time of each counts. The concepts are WordNet's nouns, since
on any other taxonomy the two measures run the same code.
"""

import random
import resource
import tempfile
import time

from arguments import run
from core import SEED, frequent_nouns
from timing import THREADS, report, run_python

import semkin

MEASURES = ("weighted-edge-plus", "weighted-edge")
MOST_TIMES_SLOWER = 1.5


def compare(work, job, repeats=7, calls=1):
    """Time `job(measure)` for both measures. The first run warms up, and a job makes `calls`
    calls."""
    times = {measure: [] for measure in MEASURES}
    for _ in range(repeats + 1):
        for measure in MEASURES:
            before = cpu_time()
            job(measure)
            times[measure].append(cpu_time() - before)
    ours, theirs = (min(times[measure][1:]) / calls for measure in MEASURES)
    report(work, ours, "`weighted-edge`", theirs, 1 / MOST_TIMES_SLOWER)


def cpu_time():
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def warm():
    rng = random.Random(SEED)
    concepts = semkin.wordnet().concepts
    words = semkin.wordnet().words
    names = [name for name in concepts if ".n." in name]
    nouns = frequent_nouns()

    left, right = (rng.choices(names, k=1_000_000) for _ in range(2))
    compare("A million concept pairs", lambda m: concepts.paired(left, right, measure=m), 3)
    rows, cols = (rng.sample(names, 10_000) for _ in range(2))
    few = rows[:1000], cols[:1000]
    compare("1,000 × 1,000 concepts", lambda m: concepts.matrix(*few, measure=m), 30)
    compare("10,000 × 10,000 concepts", lambda m: concepts.matrix(rows, cols, measure=m), 3)
    pairs = list(zip(*few, strict=True))
    compare(
        "One call on two concepts",
        lambda m: [concepts.similarity(a, b, measure=m) for a, b in pairs],
        calls=len(pairs),
    )

    left, right = (rng.choices(nouns, k=200_000) for _ in range(2))
    compare(
        "200,000 pairs of frequent nouns", lambda m: words.paired(left, right, measure=m, pos="n")
    )
    rows, cols = (rng.sample(nouns, 1000) for _ in range(2))
    compare("1,000 × 1,000 frequent nouns", lambda m: words.matrix(rows, cols, measure=m, pos="n"))
    compare(
        "The same words, in every part of speech", lambda m: words.matrix(rows, cols, measure=m)
    )
    pairs = list(zip(rows, cols, strict=True))
    compare(
        "One call on two words",
        lambda m: [words.similarity(a, b, measure=m) for a, b in pairs],
        calls=len(pairs),
    )
    compare(
        "`nearest` over all words",
        lambda m: [words.nearest(word, measure=m) for word in rows[:50]],
        repeats=3,
        calls=50,
    )


def start():
    for way, code in (
        ("library", "import semkin; semkin.wordnet().words.similarity('car', 'bus', measure='{}')"),
        ("command", "from semkin.cli import main; main(['similarity', 'car', 'bus', '-m', '{}'])"),
    ):
        # An empty kernel cache makes each run a very first one.
        with tempfile.TemporaryDirectory() as cache:
            compare(
                f"A new process to its first answer, {way}",
                lambda m, code=code, cache=cache: run_python(code.format(m), NUMBA_CACHE_DIR=cache),
            )


if __name__ == "__main__":
    print(f"{THREADS} threads")
    run(__doc__, warm, start)
