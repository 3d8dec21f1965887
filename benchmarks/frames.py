"""What returning a data frame, with `as_frame`, adds to the time of a large job.

TEXTS_FILE holds some thousands of short texts, such as Banking77's questions.
"""

import random
import time
import warnings
from functools import partial

import pandas as pd
import polars as pl
from arguments import run
from timing import duration

import semkin

REPEATS = 3


def cpu_times(works):
    """The least CPU time of each, taken in turns so that a busy machine slows all alike."""
    times = [[] for _ in works]
    for _ in range(REPEATS + 1):
        for work, of_work in zip(works, times, strict=True):
            start = time.process_time()
            work()
            of_work.append(time.process_time() - start)
    return [min(of_work[1:]) for of_work in times]


def report(name, verb, *columns, **options):
    """Each library's job starts from its own Series."""
    cells = []
    for library, series in (("pandas", pd.Series), ("polars", pl.Series)):
        job = partial(verb, *map(series, columns), **options)
        plain, framed = cpu_times([job, partial(job, as_frame=library)])
        cells.append(f"{duration(plain)} | {framed / plain - 1:+.0%}")
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def main(texts_file):
    texts = semkin.read_texts(texts_file).texts
    warnings.simplefilter("ignore", semkin.SemkinWarning)
    wn = semkin.wordnet()
    chance = random.Random(0)
    words = chance.sample(list(wn.words), 5000)
    nouns = chance.sample([name for name in wn.concepts if ".n." in name], 10_000)
    space = semkin.DocumentSpace().fit(texts)

    print("| Job | From pandas | Its frame | From polars | Its frame |\n|---|---|---|---|---|")
    sides = [chance.choices(words, k=1_000_000) for _ in range(2)]
    report("`paired`, a million pairs of words", wn.words.paired, *sides)
    report("`matrix`, 5,000 words", wn.words.matrix, words)
    report("`matrix`, 10,000 concepts", wn.concepts.matrix, nouns)
    report("`top_k`, 10,000 concepts", wn.concepts.top_k, nouns)
    report(f"`top_k`, {len(texts):,} texts", space.top_k, texts)
    report(f"`search_many`, {len(texts):,} queries", space.search_many, texts)
    report(f"`match`, {len(texts):,} texts", wn.match, texts)
    report(f"`tag_many`, {len(texts):,} texts", wn.tag_many, texts)
    report("`duplicates` at 0.7", space.duplicates, threshold=0.7)
    report("`duplicate_groups` at 0.7", space.duplicate_groups, threshold=0.7)


if __name__ == "__main__":
    run(__doc__, main)
