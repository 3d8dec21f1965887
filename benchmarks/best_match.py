"""The agreement of `best-match` with people, and its speed beside a neural model.

DATA holds stsb-train.tsv, stsb-dev.tsv and sick-dev.tsv (text1, text2, score). `speed` needs
onnxruntime, tokenizers and huggingface_hub.
"""

import math

import numpy as np
from arguments import run
from documents import rated
from timing import THREADS, best_time, report

from semkin import DocumentSpace

MODEL = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 384
BATCH_SIZE = 32
PAIRS_FOR_THE_MODEL = 300


def quality(data):
    for name in ("stsb-train", "stsb-dev", "sick-dev"):
        left, right, ratings = rated(data / f"{name}.tsv")
        spaces = {
            "no corpus": DocumentSpace("best-match"),
            "these texts as the corpus": DocumentSpace("best-match").fit(left + right),
            "measure li": DocumentSpace("best-match", measure="li"),
        }
        for how, space in spaces.items():
            pearson = np.corrcoef(space.paired(left, right), ratings)[0, 1]
            print(f"| {name} | {how} | {pearson:.3f} |")


def model():
    """A function that scores pairs of texts by the neural model, run directly by ONNX Runtime.

    It takes texts in batches of like length, which is the model's quickest way.
    """
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from tokenizers import Padding, Tokenizer

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = THREADS
    session = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"), options)
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json")).compile()

    def paired(left, right):
        texts = left + right
        vectors = np.empty((len(texts), DIMENSIONS))
        order = np.argsort(list(map(len, texts)))
        for batch in np.array_split(order, math.ceil(len(texts) / BATCH_SIZE)):
            tokens = tokenizer.encode_batch([texts[at] for at in batch], padding=Padding())
            ids = np.array([each.ids for each in tokens], np.int64)
            mask = np.array([each.attention_mask for each in tokens], np.int64)
            inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
            vectors[batch] = (session.run(None, inputs)[0] * mask[..., None]).sum(axis=1)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return (vectors[: len(left)] * vectors[len(left) :]).sum(axis=1)

    return paired


def speed(data):
    """Both sides are loaded and warm. Each run has a new space, which has read no word yet."""
    left, right, _ = rated(data / "stsb-dev.tsv")
    warm_up = rated(data / "sick-dev.tsv")[:2]
    by_model = model()
    step = len(left) // PAIRS_FOR_THE_MODEL
    by_model(warm_up[0][:32], warm_up[1][:32])
    for _ in range(3):
        DocumentSpace("best-match").paired(*warm_up)
    few = left[::step], right[::step]
    theirs = best_time(lambda: by_model(*few), 3, False) / len(few[0])
    for a, b in (few, (left, right)):
        ours = best_time(lambda a=a, b=b: DocumentSpace("best-match").paired(a, b), 3, False)
        report(f"`best-match`, {len(a):,} unseen pairs", ours, MODEL, theirs * len(a), 10)


if __name__ == "__main__":
    run(__doc__, quality, speed)
