"""The quality and the speed of the document methods, beside their peers.

DATA holds stsb-dev.tsv and sick-dev.tsv (text1, text2, score), banking77.tsv (text, intent), and
reuters-dev.jsonl and newsgroups-dev.jsonl (text, label). `products` reads
records/abt-buy-left.tsv and -right.tsv (id, title) and -gold.tsv (two ids).
The timings read NLTK's Reuters corpus. `onto` and --lee need gensim.

--encoder adds rows for all-MiniLM-L6-v2, whose vectors are kept in the file --cache. --lee adds
Lee's 50 texts, unfitted and then fitted. --only takes parts of the names of the rows to measure.
"""

import json
import resource
import tempfile
import time
import warnings
from functools import partial
from pathlib import Path

import numpy as np
from arguments import run
from timing import best_time, duration, report

from semkin import DocumentSpace
from semkin.documents.clustering import kmeans
from semkin.documents.settings import METHODS
from semkin.encoders.neural_model import NeuralModel
from semkin.text.english import STOP_WORDS

MODEL = "Xenova/all-MiniLM-L6-v2"
VECTORS = Path("model-vectors.npy")
SEEDS = range(5)


def rated(path):
    rows = [line.split("\t") for line in path.read_text("utf-8").splitlines()[1:]]
    return [r[0] for r in rows], [r[1] for r in rows], np.array([float(r[2]) for r in rows])


def labelled(path):
    rows = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    return [row["text"] for row in rows], [row["label"] for row in rows]


def intents(path):
    rows = [line.split("\t") for line in path.read_text("utf-8").splitlines()[1:]]
    return [row[0] for row in rows], np.array([row[1] for row in rows])


def same_intent(scores, labels):
    """The share of texts whose nearest other text has the same label."""
    scores = np.nan_to_num(scores)
    np.fill_diagonal(scores, -1)
    return np.mean(labels[scores.argmax(axis=1)] == labels)


def lee_pairs():
    from gensim.test.utils import datapath

    texts = Path(datapath("lee.cor")).read_text("latin-1").strip().split("\n")
    first, second = np.triu_indices(len(texts), 1)
    ratings = np.loadtxt(datapath("similarities0-1.txt"))[first, second]
    return [texts[i] for i in first], [texts[i] for i in second], ratings


def nmi(labels, found):
    from sklearn.metrics import normalized_mutual_info_score

    return normalized_mutual_info_score(labels, found)


def cached_encoder(path):
    known = dict(np.load(path, allow_pickle=True).item()) if path.exists() else {}

    def encode(texts):
        if new := [text for text in dict.fromkeys(texts) if text not in known]:
            known.update(zip(new, NeuralModel(MODEL)(new), strict=True))
            np.save(path, known)
        return kmeans.unit(np.array([known[text] for text in texts]))

    return encode


def tfidf(texts):
    from sklearn.feature_extraction.text import TfidfVectorizer

    return TfidfVectorizer(stop_words="english", sublinear_tf=True).fit_transform(texts)


def lsa(texts, dims):
    from sklearn.decomposition import TruncatedSVD
    from sklearn.preprocessing import normalize

    return normalize(
        TruncatedSVD(min(dims, len(texts)), random_state=0).fit_transform(tfidf(texts))
    )


class Peer:
    """Vectors fitted to the texts at hand, and scikit-learn's k-means with 10 restarts."""

    def __init__(self, for_pairs, for_clusters=None):
        self.for_pairs, self.for_clusters = for_pairs, for_clusters or for_pairs

    def scores(self, left, right, fit):
        from sklearn.metrics.pairwise import cosine_similarity

        place = {text: i for i, text in enumerate(dict.fromkeys(left + right))}
        cosines = cosine_similarity(self.for_pairs(list(place)))
        return cosines[[place[text] for text in left], [place[text] for text in right]]

    def clusterings(self, texts, k):
        from sklearn.cluster import KMeans

        vectors = self.for_clusters(texts)
        return [KMeans(k, n_init=10, random_state=seed).fit_predict(vectors) for seed in SEEDS]


class Ours:
    def __init__(self, **options):
        self.options = options

    def scores(self, left, right, fit):
        space = DocumentSpace(**self.options)
        if fit or space.method in ("ssm", "hybrid"):
            space.fit(dict.fromkeys(left + right).keys())
        return np.nan_to_num(space.paired(left, right))

    def clusterings(self, texts, k):
        space = DocumentSpace(**self.options).fit(texts)
        first = space.cluster(k, seed=SEEDS[0])
        # The coordinates do not depend on the seed, and are slow to find for the word methods.
        found, usable = [first.labels.copy() for _ in SEEDS], first.labels >= 0
        for seed, labels in zip(SEEDS[1:], found[1:], strict=True):
            labels[usable] = kmeans.partition(first.coordinates[usable], k, seed).labels
        return found


def quality(data, *, encoder=False, cache=VECTORS, lee=False, only=()):
    systems = {f"`{name}`": Ours(method=name) for name in METHODS}
    systems["scikit-learn TF-IDF"] = Peer(tfidf)
    systems["scikit-learn LSA"] = Peer(lambda t: lsa(t, 300), lambda t: lsa(t, 50))
    if encoder:
        encode = cached_encoder(cache)
        systems |= {"all-MiniLM-L6-v2": Peer(encode), "`gloss` with it": Ours(encoder=encode)}
    pairs = [(rated(data / f"{name}-dev.tsv"), False) for name in ("stsb", "sick")]
    pairs += [(lee_pairs(), False), (lee_pairs(), True)] if lee else []
    corpora = [labelled(data / f"{name}-dev.jsonl") for name in ("reuters", "newsgroups")]
    for name, system in systems.items():
        if only and not any(part in name for part in only):
            continue
        row = [np.corrcoef(system.scores(a, b, fit), y)[0, 1] for (a, b, y), fit in pairs]
        for texts, labels in corpora:
            found = system.clusterings(texts, len(set(labels)))
            row.append(np.mean([nmi(labels, each) for each in found]))
        print(f"| {name} | {' | '.join(f'{value:.3f}' for value in row)} |", flush=True)


def neighbours(data, *, encoder=False, cache=VECTORS):
    """Each system is fitted to Banking77's texts, and never sees their intents."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    texts, labels = intents(data / "banking77.tsv")
    scores = {f"`{m}`": DocumentSpace(m).fit(texts).matrix(texts) for m in ("gloss", "tfidf")}
    grams = {"analyzer": "char_wb", "ngram_range": (3, 5)}
    for name, options in (("words", {}), ("character 3- to 5-grams", grams)):
        rows = TfidfVectorizer(sublinear_tf=True, **options).fit_transform(texts)
        scores[f"scikit-learn TF-IDF of {name}"] = (rows @ rows.T).toarray()
    if encoder:
        rows = cached_encoder(cache)(texts)
        scores["all-MiniLM-L6-v2"] = rows @ rows.T
    for name, matrix in scores.items():
        print(f"| {name} | {same_intent(matrix, labels):.3f} |")


def products(data):
    """The share of one shop's titles whose best match at the other shop is the same product."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    def rows(name):
        lines = (data / "records" / f"abt-buy-{name}.tsv").read_text("utf-8").splitlines()
        return [tuple(line.split("\t")[:2]) for line in lines[1:]]

    abt, buy = dict(rows("left")), dict(rows("right"))
    gold = set(rows("gold"))
    is_same = np.array([[(left, right) in gold for right in buy] for left in abt])
    left, right = list(abt.values()), list(buy.values())
    spaces = {method: DocumentSpace(method).fit(left + right) for method in ("gloss", "tfidf")}
    scores = {f"`{method}`": space.matrix(left, right) for method, space in spaces.items()}
    grams = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 3)).fit(left + right)
    cosines = grams.transform(left) @ grams.transform(right).T
    scores["scikit-learn TF-IDF of character trigrams"] = cosines.toarray()
    for name, matrix in scores.items():
        forth = is_same[np.arange(len(left)), matrix.argmax(axis=1)].mean()
        back = is_same[matrix.argmax(axis=0), np.arange(len(right))].mean()
        print(f"| {name} | {forth:.3f} | {back:.3f} |")


def genetic(data):
    """The genetic search against restarts that get as much time, on the same coordinates."""
    from sklearn.cluster import KMeans

    def by_sklearn(points, k, random):
        found = KMeans(k, n_init=1, random_state=random.integers(2**31)).fit(points)
        return kmeans.refined(points, kmeans.unit(found.cluster_centers_), 2)

    def spherical(points, k, random):
        return kmeans.refined(points, kmeans.seeded(points, k, random), 30)

    for name in ("reuters", "newsgroups"):
        texts, labels = labelled(data / f"{name}-dev.jsonl")
        k, space = len(set(labels)), DocumentSpace().fit(texts)
        points, found = space.cluster(k).coordinates, {}
        by_sklearn(points, k, np.random.default_rng(0))
        for seed in range(10):
            start = time.perf_counter()
            found.setdefault("genetic", []).append(kmeans.partition(points, k, seed))
            budget = time.perf_counter() - start
            for search in (by_sklearn, spherical):
                random, tries, start = np.random.default_rng(seed), [], time.perf_counter()
                while time.perf_counter() - start < budget:
                    tries.append(search(points, k, random))
                found.setdefault(search.__name__, []).append(max(tries, key=lambda t: t.fit))
        for search, solutions in found.items():
            fit = np.mean([solution.fit for solution in solutions]) / len(points)
            mean = np.mean([nmi(labels, solution.labels) for solution in solutions])
            print(f"| {name} | {search} | cosine {fit:.4f} | NMI {mean:.3f} | {duration(budget)} |")
        chosen = space.cluster()
        print(f"{name}: chose k = {chosen.k} for {k} classes, NMI {nmi(labels, chosen.labels):.3f}")


def reuters(first=0, count=7000):
    from nltk.corpus import reuters

    names = reuters.fileids()
    order = np.random.default_rng(0).permutation(len(names))[first : first + count]
    return [reuters.raw(names[place]) for place in order]


def words(text):
    from gensim.utils import simple_preprocess

    return [word for word in simple_preprocess(text) if word not in STOP_WORDS]


def onto():
    """The peer is Li's measure in a double loop over NLTK, with each word pair scored once."""
    from nltk.corpus import wordnet

    def li(a, b):
        hops = a.shortest_path_distance(b, simulate_root=a.pos() == "v")
        above = a.lowest_common_hypernyms(b, use_min_depth=True)
        return np.exp(-0.08 * hops) * np.tanh(0.6 * above[0].min_depth()) if above else 0

    def pair(a, b):
        left, right = ([wordnet.synsets(word) for word in set(words(text))] for text in (a, b))
        return [
            max((li(s, t) for s in x for t in y if s.pos() == t.pos() in "nv"), default=0)
            for x in left
            for y in right
        ]

    texts, space = reuters(), DocumentSpace("onto")
    space.matrix(texts[:50])
    pair("dog", "cat")
    ours = best_time(lambda: space.matrix(texts), 1, False)
    theirs = best_time(lambda: list(map(pair, texts[:5], texts[5:10])), 1, False)
    report("`onto`, all pairs of 7,000", ours, "NLTK, 5 pairs", theirs, 1)


def nearest(*, tickets=0):
    """In 7,000 articles, or else in so many tickets."""
    space = DocumentSpace().fit(ticket_texts(tickets, reuters()) if tickets else reuters())
    articles = reuters(7000, 25)
    kinds = {"headline": [article.split("\n")[0] for article in articles], "article": articles}
    for kind, asked in kinds.items():
        taken = np.median([best_time(partial(space.nearest, query), 3) for query in asked])
        print(f"| The texts most like an unseen {kind} | {duration(taken)} |")


def clusters():
    from sklearn.cluster import KMeans

    texts = reuters()
    ours = best_time(lambda: DocumentSpace().fit(texts).cluster(20), 3)
    for starts, target in ((1, 2), (10, None)):
        peer = KMeans(20, n_init=starts)
        theirs = best_time(lambda peer=peer: peer.fit(lsa(texts, 50)), 3)
        report("Raw text to 20 clusters", ours, f"scikit-learn, n_init={starts}", theirs, target)


def vectors():
    texts, encoder = reuters(), NeuralModel(MODEL)
    theirs = best_time(lambda: encoder(texts[:128]), 1) * len(texts) / 128
    ours = best_time(lambda: DocumentSpace().fit_transform(texts), 3)
    report("Raw text to vectors", ours, "the model (from 128)", theirs, 100)


def ticket_texts(count, articles):
    """Each text joins two passages of 15 words from the articles, and its own ticket number."""
    stream = " ".join(articles).split()
    starts = np.random.default_rng(0).integers(len(stream) - 15, size=(count, 2))
    return [
        " ".join([*stream[a : a + 15], *stream[b : b + 15], f"T{number}"])
        for number, (a, b) in enumerate(starts)
    ]


def million():
    texts = ticket_texts(1_000_000, reuters(0, 10788))

    def timed(name, work):
        start, result = time.perf_counter(), work()
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
        print(f"| {name} | {duration(time.perf_counter() - start)} | {peak:.2f} GB |", flush=True)
        return result

    with tempfile.TemporaryDirectory() as folder:
        # `fit` leaves its work to the first verb that needs it.
        timed("Fit and save", lambda: DocumentSpace().fit(texts).save(folder))
        space = timed("Open", lambda: DocumentSpace.load(folder))
        timed("First query", lambda: space.nearest("wheat exports"))
        timed("Next query", lambda: space.nearest("the price of petroleum fell"))
        timed("20 clusters", lambda: space.cluster(20))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    run(__doc__, quality, neighbours, products, genetic, onto, nearest, clusters, vectors, million)
