"""Score and time `match` with examples, beside scikit-learn's TF-IDF and `LinearSVC`.

For groceries and electronics, FOLDER/categories holds NAME.tsv, which is the taxonomy, and
NAME-examples.tsv and NAME-test.tsv, with the columns text and concept. FOLDER/banking77.tsv has
texts and intents: 1,000 of them are drawn to test on, and the rest are examples.
"""

import csv
import random
import resource
import time
import warnings
from functools import partial
from pathlib import Path

import numpy as np
from arguments import run
from timing import report

import semkin
from semkin.encoders.neural_model import NeuralModel
from semkin.evaluation import evaluate_matches

SIZES = {"groceries": (100, 500, 3000), "electronics": (500, 3000), "banking77": (500, 2000)}


def labelled(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file, delimiter="\t"))[1:]


def data_set(folder, name):
    """The taxonomy, and the rows of examples and of tests."""
    if name == "banking77":
        rows = labelled(folder / "banking77.tsv")
        random.Random(0).shuffle(rows)
        taxonomy = semkin.from_edges(sorted({(intent, "intents") for _, intent in rows}))
        return taxonomy, rows[1000:], rows[:1000]
    stem = folder / "categories" / name
    tables = (labelled(Path(f"{stem}-{part}.tsv")) for part in ("examples", "test"))
    return semkin.load(f"{stem}.tsv"), *tables


def columns(rows):
    return [text for text, _ in rows], [concept for _, concept in rows]


def svm():
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline, make_union
    from sklearn.svm import LinearSVC

    words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True)
    letters = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), sublinear_tf=True)
    return make_pipeline(make_union(words, letters), LinearSVC(random_state=0))


def score(folder):
    """Print, for each set and number of examples: the share of right first answers of the SVM and
    of semkin; semkin's calibration error; and, at a confidence of 0.9, the share of texts that it
    answers and the share of those answers that are the right concept or an ancestor of it."""
    for name, sizes in SIZES.items():
        taxonomy, examples, tests = data_set(folder, name)
        texts, right = columns(tests)
        plain = evaluate_matches(taxonomy, texts, right, leaves=True)
        print(f"| {name}, no examples | | {plain.first:.3f} |")
        for size in sizes:
            trained = taxonomy.with_examples(*columns(examples[:size]))
            found = evaluate_matches(trained, texts, right)
            hedged = trained.match(texts, k=1, confidence=0.9)
            holds = [
                row[0][0] in (concept, *taxonomy.concepts.ancestors(concept))
                for row, concept in zip(hedged, right, strict=True)
                if row
            ]
            peer = svm().fit(*columns(examples[:size])).score(texts, right)
            figures = peer, found.first, found.calibration_error, len(holds) / len(texts)
            print_row(f"{name}, {size}", *figures, np.mean(holds))


def score_withheld(folder):
    """The share of right first answers from 3,000 examples, less those of every third concept."""
    for name in ("groceries", "electronics"):
        taxonomy, examples, tests = data_set(folder, name)
        withheld = set(sorted(taxonomy.concepts)[::3])
        kept = columns([row for row in examples[:3000] if row[1] not in withheld])
        found = evaluate_matches(taxonomy.with_examples(*kept), *columns(tests))
        on_withheld = found.is_right[[concept in withheld for _, concept in tests]].mean()
        print_row(name, svm().fit(*kept).score(*columns(tests)), found.first, on_withheld)


def score_encoder(folder, *, encoder="Xenova/all-MiniLM-L6-v2"):
    """The share of right first answers: `LinearSVC` on an encoder's vectors, and semkin with it."""
    from sklearn.svm import LinearSVC

    model = NeuralModel(encoder)
    remembered = {}

    def encode(texts):
        new = list(set(texts) - remembered.keys())
        remembered.update(zip(new, model(new) if new else (), strict=True))
        vectors = np.array([remembered[text] for text in texts])
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    for name, sizes in SIZES.items():
        taxonomy, examples, tests = data_set(folder, name)
        texts, right = columns(tests)
        for size in sizes:
            taught, concepts = columns(examples[:size])
            peer = LinearSVC(random_state=0).fit(encode(taught), concepts)
            trained = taxonomy.with_examples(taught, concepts, encoder=encode)
            found = evaluate_matches(trained, texts, right)
            print_row(f"{name}, {size}", peer.score(encode(texts), right), found.first)


def print_row(name, *figures):
    print(f"| {name} |", " | ".join(f"{figure:.3f}" for figure in figures), "|", flush=True)


def cpu_time(work):
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def time_small(folder):
    """In CPU time, after a first run of each. Set OPENBLAS_NUM_THREADS=1, or waiting counts."""
    for name in ("groceries", "electronics"):
        taxonomy, examples, tests = data_set(folder, name)
        taught = columns(examples[:3000])
        taxonomy.with_examples(*columns(tests)).match(columns(tests)[0])
        ours, trained = cpu_time(partial(taxonomy.with_examples, *taught))
        theirs, _ = cpu_time(partial(svm().fit, *taught))
        report(f"Learning from 3,000 of {name}", ours, "LinearSVC", theirs, 2)
        titles = columns(examples + tests)[0]
        times = [cpu_time(partial(each.match, titles))[0] for each in (trained, taxonomy)]
        report(f"Matching {len(titles):,} of {name}", times[0], "no examples", times[1], 0.5)


def time_large(folder, *, peer_share=30):
    """Learn from 100,000 made-up titles for 3,000 occupations of FOLDER/match/esco.tsv.

    A title has two words of its concept's label, one of three words drawn for that concept, and
    three of any product. The SVM fits each concept against all the rest, so it is timed on
    --peer-share concepts, and the time is scaled up.
    """
    taxonomy = semkin.load(folder / "match/esco.tsv")
    pick = random.Random(0)
    words = " ".join(columns(data_set(folder, "groceries")[1])[0]).split()
    concepts = pick.sample(list(taxonomy.concepts), 3000)
    labels = {concept: taxonomy.concepts[concept].label.split() for concept in concepts}
    telling_words = {concept: pick.sample(sorted(set(words)), 3) for concept in concepts}
    right = pick.choices(concepts, k=110_000)
    titles = [
        " ".join(
            [
                *pick.choices(words, k=3),
                pick.choice(telling_words[c]),
                *pick.choices(labels[c], k=2),
            ]
        )
        for c in right
    ]
    ours, trained = cpu_time(partial(taxonomy.with_examples, titles[:100_000], right[:100_000]))
    print(f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024:,} MB at most")
    found = evaluate_matches(trained, titles[100_000:], right[100_000:])
    print_row("right first; calibration error", found.first, found.calibration_error)
    times = [cpu_time(partial(each.match, titles[:30_000]))[0] for each in (trained, taxonomy)]
    report("Matching 30,000", times[0], "no examples", times[1], 0.5)

    peer = svm()
    reading, vectors = cpu_time(partial(peer[0].fit_transform, titles[:100_000]))
    timed_concepts = set(concepts[:peer_share])
    classes = [concept if concept in timed_concepts else "" for concept in right[:100_000]]
    fitting, _ = cpu_time(partial(peer[1].fit, vectors, classes))
    theirs = reading + fitting * len(concepts) / (len(timed_concepts) + 1)
    report("Learning from 100,000", ours, "LinearSVC", theirs, 2)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    run(__doc__, score, score_withheld, score_encoder, time_small, time_large)
