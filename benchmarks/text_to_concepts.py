"""The quality and the speed of `match`, beside scikit-learn, and of `tag`, beside FastHPOCR.

FOLDER holds:

- esco.tsv and wands.tsv, which are taxonomies of occupations and of products;
- esco-queries.tsv and wands-queries.tsv, with the columns text and concept;
- gsc.jsonl, the GSC+ abstracts: each line is a text, with its mentions as start, end and HPO id.

--hpo is the Human Phenotype Ontology's hp.obo. FastHPOCR runs in the Python of --peer-python, on
the index that `peer-index` writes into the folder --peer; --shortcut mends the slowest loop of
that. --peer-share is how many titles scikit-learn is timed on.
"""

import csv
import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from functools import partial

import numpy as np
from arguments import run
from timing import best_time, duration, report

import semkin
from semkin.linking.matching.matcher import Matcher
from semkin.linking.matching.parameters import DEFAULT
from semkin.linking.matching.ranking import Ranker
from semkin.taxonomy.concept_names import find_concepts
from semkin.taxonomy.written_names import names_of

SETS = ("esco", "wands")
ABNORMALITY = "HP:0000118"

PEER_INDEX = """
import sys, time
from FastHPOCR.IndexHPO import IndexHPO
if sys.argv[3] == "True":
    # The same index, without a pass over the whole vocabulary for each cluster.
    from FastHPOCR.cr.CRIndexKB import CRIndexKB
    members = {}
    def listed(self, cluster, clusters):
        if not members:
            for token, own in clusters.items():
                members.setdefault(own, []).append(token)
        return list(members.get(cluster, ()))
    CRIndexKB.compileClusterList = listed
IndexHPO(sys.argv[1], sys.argv[2]).index()
print(time.process_time())
"""
PEER_TAG = """
import json, sys, time
from FastHPOCR.HPOAnnotator import HPOAnnotator
annotator, texts = HPOAnnotator(sys.argv[1]), json.load(sys.stdin)
start = time.process_time()
found = [[mention.getHPOUri() for mention in annotator.annotate(text)] for text in texts]
print(json.dumps([time.process_time() - start, found]))
"""


class Labelled:
    """A taxonomy, and texts with the right concept of each."""

    def __init__(self, folder, name):
        self.taxonomy = semkin.load(folder / f"{name}.tsv")
        self.knowledge = self.taxonomy._knowledge
        with (folder / f"{name}-queries.tsv").open(encoding="utf-8") as file:
            rows = list(csv.DictReader(file, delimiter="\t"))
        self.texts = [row["text"] for row in rows]
        self.right = find_concepts(self.knowledge, [row["concept"] for row in rows])

    def hits(self, parameters):
        """A mask with a row for each text: which of its five best matches is the right concept."""
        found, scores = Ranker(Matcher(self.knowledge, parameters)).best(self.texts, 5, None)
        return (found == self.right[:, None]) & (scores > 0)


def shares(hits):
    """The share of the texts whose first match is right, and of those with any right match."""
    return f"{hits[:, 0].mean():.3f}; {hits.any(axis=1).mean():.3f}"


def character_ngrams(knowledge, texts, k=5):
    """The baseline: each text's `k` best concepts by scikit-learn's TF-IDF of 3- and 4-grams.

    A concept scores as its best name does.
    """
    from sklearn.feature_extraction.text import TfidfVectorizer

    names = names_of(knowledge)
    vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 4), dtype=np.float32)
    columns = vectorizer.fit_transform(names.texts).T.tocsr()
    concepts, firsts = np.unique(names.concepts, return_index=True)
    best = []
    for first in range(0, len(texts), 500):
        cosines = (vectorizer.transform(texts[first : first + 500]) @ columns).toarray()
        scores = np.maximum.reduceat(cosines, firsts, axis=1)
        top = np.argpartition(-scores, k, axis=1)[:, :k]
        order = np.argsort(-np.take_along_axis(scores, top, 1), axis=1)
        best.append(concepts[np.take_along_axis(top, order, 1)])
    return np.concatenate(best)


def score_match(folder, *, encoder=""):
    for name in SETS:
        labelled = Labelled(folder, name)
        baseline = character_ngrams(labelled.knowledge, labelled.texts) == labelled.right[:, None]
        row = [name, shares(baseline), shares(labelled.hits(DEFAULT))]
        if encoder:
            found = labelled.taxonomy.match(labelled.texts, encoder=encoder)
            right = np.array(list(map(labelled.knowledge.name, labelled.right)))
            padded = ([concept for concept, _ in matches] + [""] * 5 for matches in found)
            five_best = np.array([concepts[:5] for concepts in padded])
            row.append(shares(five_best == right[:, None]))
        print("|", " | ".join(row), "|")


def time_match(folder, *, peer_share=10_000):
    """In CPU time. To be distinct, each title joins a query to another word and a number."""
    esco = Labelled(folder, "esco")
    pick = random.Random(0).choice
    words = " ".join(esco.texts + Labelled(folder, "wands").texts).split()
    titles = [f"{pick(words)} {pick(esco.texts)} {n}" for n in range(100_000)]
    start = time.process_time()
    esco.taxonomy.match(titles)
    ours = time.process_time() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    start = time.process_time()
    character_ngrams(esco.knowledge, titles[:peer_share])
    theirs = (time.process_time() - start) * len(titles) / peer_share
    report("`match`, 100,000 titles against ESCO", ours, "scikit-learn", theirs, 2)
    print(f"{peak // 1024:,} MB at most")


def time_start(folder, *, hpo):
    """One text from a new process, with the command."""
    with tempfile.TemporaryDirectory() as scratch:
        command = [sys.executable, "-m", "semkin"]
        stored = f"{scratch}/stored.semkin"

        def seconds(*words):
            match = partial(subprocess.run, [*command, *words], capture_output=True, check=True)
            return duration(best_time(match, 3))

        print("| WordNet | |", seconds("match", "short fingers"), "|")
        for name, path in (("ESCO", folder / "esco.tsv"), ("HPO", hpo)):
            subprocess.run([*command, "compile", path, "--for-match", "-o", stored], check=True)
            times = (seconds("match", "short fingers", "--taxonomy", t) for t in (path, stored))
            print(f"| {name} |", " | ".join(times), "|")


def run_peer(python, code, *arguments, given=None):
    """Run a program in the peer's Python with `given` as JSON, and parse its last line."""
    command = [python, "-c", code, *map(str, arguments)]
    done = subprocess.run(
        command, input=json.dumps(given), text=True, stdout=subprocess.PIPE, check=True
    )
    return json.loads(done.stdout.splitlines()[-1])


def abstracts(folder):
    return list(map(json.loads, (folder / "gsc.jsonl").read_text("utf-8").splitlines()))


def compare_sets(ontology, texts, right_ids, our_ids, peer, peer_python):
    """Precision, recall and F1 of each text's set of phenotypes."""
    knowledge = ontology._knowledge
    phenotypes = set(find_concepts(knowledge, ontology.concepts.descendants(ABNORMALITY)).tolist())

    def pairs_of_text_and_phenotype(lists):
        numbered = (find_concepts(knowledge, ids).tolist() for ids in lists)
        return {
            (text, concept)
            for text, found in enumerate(numbered)
            for concept in phenotypes & {*found}
        }

    right = pairs_of_text_and_phenotype(right_ids)
    systems = {"semkin": our_ids}
    if peer:
        systems["FastHPOCR"] = run_peer(peer_python, PEER_TAG, peer / "hp.index", given=texts)[1]
    for name, lists in systems.items():
        found = pairs_of_text_and_phenotype(lists)
        shared = len(found & right)
        precision = shared / len(found)
        recall = shared / len(right)
        f1 = 2 * shared / (len(found) + len(right))
        print(f"| {name} | {precision:.3f} | {recall:.3f} | {f1:.3f} |")


def score_tag(folder, *, hpo, peer=None, peer_python=sys.executable):
    """Score `tag` on GSC+, which marks nested mentions and negated ones too."""
    ontology = semkin.load(hpo)
    labelled = abstracts(folder)
    texts = [abstract["text"] for abstract in labelled]
    right = [[mention[2] for mention in abstract["mentions"]] for abstract in labelled]
    found = ontology.tag_many(texts, ABNORMALITY, nested=True)
    ours = [[mention.concept for mention in mentions] for mentions in found]
    compare_sets(ontology, texts, right, ours, peer, peer_python)


def score_findings(folder, *, hpo, peer=None, peer_python=sys.executable):
    """The findings that are not negated in each line of clinical/findings.tsv, beside FOLDER."""
    ontology = semkin.load(hpo)
    right = {}
    with (folder.parent / "clinical/findings.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            is_finding = row["Term"] != "NA" and row["Negated"] != "X"
            right.setdefault(row["Text"], []).extend([row["Term"]] * is_finding)
    found = ontology.tag_many(list(right), ABNORMALITY)
    ours = [[mention.concept for mention in row if not mention.negated] for row in found]
    compare_sets(ontology, list(right), right.values(), ours, peer, peer_python)


def time_tag(folder, *, hpo, peer, peer_python=sys.executable):
    """In CPU time. SciFact's abstracts, if they are beside FOLDER, keep the words varied."""
    texts = [abstract["text"] for abstract in abstracts(folder)]
    if (scifact := folder.parent / "search/scifact/corpus.jsonl").exists():
        texts += [json.loads(line)["text"] for line in scifact.read_text("utf-8").splitlines()]
    texts = (texts * 100)[:10_000]

    def seconds(work):
        """The time to load the ontology, and then that of `work`, which meets only new words."""
        start = time.process_time()
        ontology = semkin.load(hpo)
        ontology.tag("seizures")
        built = time.process_time()
        work(ontology)
        return built - start, time.process_time() - built

    building, at_once = seconds(lambda ontology: ontology.tag_many(texts, ABNORMALITY))
    _, one_by_one = seconds(lambda ontology: [ontology.tag(text, ABNORMALITY) for text in texts])
    print(f"Reading the ontology and building the index: {building:.2f} s")
    theirs = run_peer(peer_python, PEER_TAG, peer / "hp.index", given=texts)[0]
    report("`tag_many`, 10,000 abstracts", at_once, "FastHPOCR", theirs, 5)
    report("`tag` on each", one_by_one, "FastHPOCR", theirs, 2)


def peer_index(*, hpo, peer, peer_python=sys.executable, shortcut=False):
    """Without --shortcut, this takes many minutes."""
    peer.mkdir(exist_ok=True)
    print(f"{run_peer(peer_python, PEER_INDEX, hpo, peer, shortcut):.0f} s")


if __name__ == "__main__":
    run(
        __doc__,
        score_match,
        time_match,
        time_start,
        score_tag,
        score_findings,
        time_tag,
        peer_index,
    )
