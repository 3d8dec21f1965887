"""The quality and the speed of search, beside bm25s and Tantivy.

- `quality` prints nDCG@10 on the judged collections of DATA: see judged_collections.py. --test adds
  a column for a file of SciFact's test queries. --encoder adds rows for a model, whose vectors are
  kept in the file --cache.
- `build` times making each side's index, by running `build-one` in a new process for each. It
  leaves the indexes in the folder --keep, for the other parts to open.
- `queries` times single queries and batches, `start` a new process up to its first hit, and
  `interfaces` the command and the server.

Timings are on SciFact or, with --texts, on so many texts made from NLTK's Reuters corpus. With
`--lang de`, `build` and `queries` take them from its German Europarl instead. The peers
are bm25s (with PyStemmer and Numba) and tantivy.
"""

import atexit
import json
import resource
import shutil
import subprocess
import sys
import tempfile
import time
import warnings
from functools import lru_cache, partial
from itertools import product
from pathlib import Path

import numpy as np
from arguments import run
from judged_collections import cached_encoder, collection, collections
from timing import THREADS, best_time, duration, report, run_python

from semkin import DocumentSpace

K = 10
VECTORS = Path("model-vectors.npy")
SIDES = ("semkin", "bm25s", "tantivy")
LANGUAGES = {"en": "english", "de": "german"}
TARGETS = {"bm25": 2, "default": 1}
"""For each ranking, how many times as quick as bm25s it is meant to be."""


class Bm25s:
    """An index of `texts`, or else the one saved in `folder`."""

    def __init__(self, texts=None, folder=None, lang="en"):
        import bm25s
        import Stemmer

        stemmer = Stemmer.Stemmer(LANGUAGES[lang])
        self.tokenize = partial(
            bm25s.tokenize, stopwords=lang, stemmer=stemmer, show_progress=False
        )
        if texts is None:
            self.model = bm25s.BM25.load(folder)
        else:
            self.model = bm25s.BM25(backend="numba")
            self.model.index(self.tokenize(texts), show_progress=False)

    def many(self, queries, threads=THREADS):
        tokens = self.tokenize(queries, return_ids=False)
        return self.model.retrieve(tokens, k=K, show_progress=False, n_threads=threads)[0]

    def one(self, query):
        return self.many([query], 1)

    def save(self, folder):
        self.model.save(folder, show_progress=False)


class Tantivy:
    """An index in `folder`, with any `texts` added. Like semkin's, it can find phrases."""

    def __init__(self, texts=None, folder=None, lang="en"):
        import tantivy

        language = LANGUAGES[lang]
        fields = tantivy.SchemaBuilder().add_text_field("text", tokenizer_name=language)
        schema = fields.add_unsigned_field("place", stored=True).build()
        self.index = tantivy.Index(schema, folder and str(folder))
        words = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple())
        words = words.filter(tantivy.Filter.lowercase()).filter(tantivy.Filter.stopword(language))
        analyzer = words.filter(tantivy.Filter.stemmer(language)).build()
        self.index.register_tokenizer(language, analyzer)
        if texts is not None:
            writer = self.index.writer(num_threads=THREADS)
            for place, text in enumerate(texts):
                document = tantivy.Document(text=text)
                document.add_unsigned("place", place)
                writer.add_document(document)
            writer.commit()
            writer.wait_merging_threads()
        self.index.reload()
        self.searcher = self.index.searcher()

    def one(self, query):
        plain = "".join(c if c.isalnum() else " " for c in query.lower())
        found = self.searcher.search(self.index.parse_query(plain, ["text"]), K, count=False)
        return [self.searcher.doc(address)["place"][0] for _, address in found.hits]

    def many(self, queries):
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(THREADS) as pool:
            return np.array([(hits + [-1] * K)[:K] for hits in pool.map(self.one, queries)])


def quality(data, *, test=None, encoder="", cache=VECTORS):
    def ours(judged, encoder=None, **options):
        space = DocumentSpace("tfidf", encoder=encoder).fit(judged.texts)
        return space.search_many(judged.queries, K, **options)[0]

    def by_cosine_alone(judged):
        texts, queries = map(encode, (judged.texts, judged.queries))
        return np.argsort(-queries @ texts.T / np.linalg.norm(texts, axis=1), axis=1)[:, :K]

    rows = {
        "The default": ours,
        '`ranking="bm25"`': partial(ours, ranking="bm25"),
        "bm25s with its stemmer": lambda judged: Bm25s(judged.texts).many(judged.queries),
        "Tantivy": lambda judged: Tantivy(judged.texts).many(judged.queries),
    }
    if encoder:
        encode = cached_encoder(encoder, cache)
        rows[f"{encoder} alone"] = by_cosine_alone
        rows["The default, fused with it"] = partial(ours, encoder=encode)
    tuned = collections(data)
    tested = [collection(data, "scifact", test)] if test else []
    headings = [judged.name for judged in tuned] + ["Mean"] + [judged.name for judged in tested]
    print(f"| | {' | '.join(headings)} |")
    for name, rank in rows.items():
        scores = [judged.ndcg(rank(judged)) for judged in tuned + tested]
        scores.insert(len(tuned), np.mean(scores[: len(tuned)]))
        print(f"| {name} | {' | '.join(f'{score:.3f}' for score in scores)} |", flush=True)


def queries_of(data, count, lang="en"):
    """The queries of a workload. They do not depend on how many texts are made, so one will do."""
    return workload(data, min(count, 1), lang)[1]


@lru_cache
def workload(data, count, lang="en"):
    """Texts and queries: SciFact's, or else `count` texts from NLTK's data.

    In English the queries are Reuters' headlines. In German they are six words from the middle of
    some sentences, and the texts are the sentences themselves as long as there are enough.
    """
    if not count:
        found = collection(data, "scifact")
        return found.texts, found.queries
    from nltk.corpus import europarl_raw, reuters

    if lang == "de":
        sentences = europarl_raw.german.raw().splitlines()
        middles = [sentence.split()[4:10] for sentence in sentences[::20]]
        # bm25s fails on a query of stop words alone.
        asked = [" ".join(words) for words in middles if any(len(word) > 9 for word in words)]
        return sentences[:count] if count <= len(sentences) else made_texts(sentences, count), asked
    articles = list(map(reuters.raw, reuters.fileids()))
    headlines = [article.split("\n")[0].lower().replace('"', "") for article in articles[::20]]
    asked = [headline for headline in headlines if 3 <= len(headline.split()) <= 15]
    return made_texts(articles, count), asked


def made_texts(sources, count):
    """Each joins two passages of 15 words and a number of its own."""
    stream = " ".join(sources).split()
    starts = np.random.default_rng(0).integers(len(stream) - 15, size=(count, 2)).tolist()
    return [
        " ".join([*stream[a : a + 15], *stream[b : b + 15], f"T{number}"])
        for number, (a, b) in enumerate(starts)
    ]


def build_one(data=None, *, texts=0, lang="en", keep, side: str):
    """Build one side's index and print its figures. Peak memory needs a process to itself."""
    corpus, queries = workload(data, texts, lang)
    folder = keep / side
    folder.mkdir(parents=True, exist_ok=True)
    for old in folder.iterdir():
        old.unlink()

    def searchable(documents):
        if side == "semkin":
            space = DocumentSpace(lang=lang).fit(documents)
            space.search(queries[0])
            return space
        return Bm25s(documents, lang=lang) if side == "bm25s" else Tantivy(documents, folder, lang)

    if side != "tantivy":  # Load or compile the kernels.
        searchable(corpus[:20_000])
    start = time.perf_counter()
    index = searchable(corpus)
    ready = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    if side != "tantivy":  # It writes its files as it builds.
        index.save(folder)
    saved = time.perf_counter() - start
    last_peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    size_on_disk = sum(file.stat().st_size for file in folder.iterdir())
    size_of_texts = sum(len(text.encode()) for text in corpus)
    print(json.dumps([ready, peak, saved, last_peak, size_on_disk, size_of_texts]))


def new_folder():
    """A temporary folder, which is removed when the script ends."""
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder)
    return Path(folder)


def build(data=None, *, texts=0, lang="en", keep=None, only=SIDES):
    keep = keep or new_folder()
    size = ["--texts", str(texts), "--lang", lang] if texts else [str(data)]
    print("| | Ready to search | Peak | And saved | Peak | On disk |")
    for side in only:
        command = [
            sys.executable,
            __file__,
            "build-one",
            *size,
            "--keep",
            keep,
            "--side",
            side,
        ]
        figures = json.loads(subprocess.check_output(command))
        ready, peak, saved, last_peak, size_on_disk, size_of_texts = figures
        cells = (
            duration(ready),
            f"{peak / 1e6:.2f} GB",
            duration(saved),
            f"{last_peak / 1e6:.2f} GB",
            f"{size_on_disk / 1e6:,.0f} MB, {size_on_disk / size_of_texts:.1f}× the texts",
        )
        print(f"| {side} | {' | '.join(cells)} |", flush=True)


def built(data, texts, keep, lang="en"):
    """The folders of the three indexes, which are built unless `keep` has them."""
    keep = keep or new_folder()
    if not (keep / "tantivy").exists():
        build(data, texts=texts, lang=lang, keep=keep)
    return keep / "semkin", keep / "bm25s", keep / "tantivy"


def queries(data=None, *, texts=0, lang="en", keep=None):
    ours, theirs, tantivy = built(data, texts, keep, lang)
    asked = queries_of(data, texts, lang)
    peers = {"bm25s": Bm25s(None, theirs, lang), "Tantivy": Tantivy(None, tantivy, lang)}
    repeats = 3 if texts else 7

    def singly(search, **options):
        return lambda: [search(query, **options) for query in asked]

    def together(search, **options):
        return partial(search, asked, **options)

    def opened():
        """A space remembers the words of its queries, and this one has met none of them."""
        space = DocumentSpace.load(ours)
        for name in TARGETS:
            space.search("qqqqz", ranking=name)
        return space

    # Each ranking is asked twice in a round, so its second row has met the words.
    rows = list(product(TARGETS, ("new words", "words met before")))
    for kind, ask, verb, peer_verb in (
        ("one query", singly, "search", "one"),
        ("a batch, for each query", together, "search_many", "many"),
    ):
        rounds = []
        for _ in range(repeats + 1):  # By turns, so that a busy moment falls on every side.
            space = opened()
            works = [ask(getattr(space, verb), ranking=name) for name, _ in rows]
            works += [ask(getattr(peer, peer_verb)) for peer in peers.values()]
            rounds.append([best_time(work, 1, False) for work in works])
        # The first round only warms up.
        *our_times, bm25s_time, tantivy_time = np.min(rounds[1:], axis=0) / len(asked)
        for (name, words), taken in zip(rows, our_times, strict=True):
            report(f"{name}, {kind}, {words}", taken, "bm25s", bm25s_time, TARGETS[name])
            report(f"{name}, {kind}, {words}", taken, "Tantivy", tantivy_time)


def start(data=None, *, texts=0, keep=None):
    ours, theirs, _ = built(data, texts, keep)
    asked = queries_of(data, texts)
    query = asked[7]
    our_program = (
        f"import semkin; assert semkin.DocumentSpace.load({str(ours)!r}).search({query!r})"
    )
    taken = best_time(partial(run_python, our_program), 3)
    for backend in ("numpy", "numba"):
        their_program = (
            f"import bm25s, Stemmer; model = bm25s.BM25.load({str(theirs)!r}, mmap=True, "
            f"backend={backend!r}); model.retrieve(bm25s.tokenize([{query!r}], stopwords='en', "
            "stemmer=Stemmer.Stemmer('english'), return_ids=False, show_progress=False), "
            f"k={K}, show_progress=False)"
        )
        repeats = 3 if backend == "numpy" else 1
        theirs_taken = best_time(partial(run_python, their_program), repeats, False)
        report("A new process to its first hit", taken, f"bm25s on {backend}", theirs_taken, 1)
    timed = (
        f"import semkin, timeit; space = semkin.DocumentSpace.load({str(ours)!r}); "
        f"print([timeit.timeit(lambda: space.search(q), number=1) for q in {asked[7:18]!r}])"
    )
    seconds = np.min([json.loads(run_python(timed)) for _ in range(5)], axis=0)
    first, *_, eleventh = map(duration, seconds)
    print(f"| Its first query, and its eleventh | {first} | {eleventh} |")


def interfaces(data=None, *, texts=0, keep=None):
    from server import Client

    index, _, _ = built(data, texts, keep)
    asked = queries_of(data, texts)
    queries_file = index.parent / "queries.txt"
    queries_file.write_text("\n".join(asked), "utf-8")
    command = [sys.executable, "-m", "semkin"]
    arguments = {"one query": [asked[7]], f"{len(asked)} queries": ["--queries", queries_file]}
    for name, rest in arguments.items():
        whole = [*command, "docs", "search", index, *rest, "--format", "csv"]
        search = partial(subprocess.run, whole, check=True, capture_output=True)
        print(f"| The command, {name} | {duration(best_time(search, 3))} |", flush=True)
    serve = [*command, "serve", "--port", "0", "--index", index]
    with subprocess.Popen(serve, stdout=subprocess.PIPE) as server:
        try:
            line_with_url = server.stdout.readline()
            port = int(line_with_url.split(b":")[2].split(b"/")[0])
            client = Client(port)
            client.ask("texts/search_many", {"queries": asked})
            batch = min(client.ask("texts/search_many", {"queries": asked})[0] for _ in range(3))
            print(f"| HTTP, {len(asked)} queries | {duration(batch)} |")
            for route in ("search", "explain_search"):
                each = [client.ask(f"texts/{route}", {"query": query})[0] for query in asked[:200]]
                print(f"| HTTP, `{route}`, median | {duration(np.median(each))} |")
        finally:
            server.terminate()


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    run(__doc__, quality, build, build_one, queries, start, interfaces)
