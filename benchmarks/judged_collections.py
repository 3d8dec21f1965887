"""Collections with judged queries, shared by the search benchmarks.

DATA has a folder for each collection, with corpus.jsonl (id, text) and queries.jsonl (text, and
the ids that are `relevant`).
"""

from typing import NamedTuple

import numpy as np

import semkin
from semkin.encoders.neural_model import NeuralModel
from semkin.evaluation import read_judgments
from semkin.evaluation._retrieval import ranking_measures

NAMES = {"cranfield": "Cranfield", "cisi": "CISI", "cacm": "CACM", "scifact": "SciFact"}


class Collection(NamedTuple):
    name: str
    texts: list
    ids: list
    queries: list
    judgments: list

    def ndcg(self, positions):
        return ranking_measures(positions, self.ids, self.judgments, 10)[:, 0].mean()


def collection(data, folder, queries=None):
    corpus = semkin.read_texts(data / folder / "corpus.jsonl")
    judged = read_judgments(queries or data / folder / "queries.jsonl")
    name = f"{NAMES[folder]}, test" if queries else NAMES[folder]
    return Collection(name, corpus.texts, corpus.ids, judged.queries, judged.judgments)


def collections(data):
    return [collection(data, folder) for folder in NAMES]


def cached_encoder(name, path):
    """An encoder that keeps each text's vector in the file at `path`, for later runs."""
    known = np.load(path, allow_pickle=True).item() if path.exists() else {}

    def encode(texts):
        if new := [text for text in dict.fromkeys(texts) if text not in known]:
            known.update(zip(new, NeuralModel(name)(new), strict=True))
            np.save(path, known)
        return np.array([known[text] for text in texts])

    return encode
