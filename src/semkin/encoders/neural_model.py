"""Running a neural sentence model with ONNX Runtime, so that no PyTorch is needed.

Some models want a *prompt* before each text, such as `query: `, that tells the text's role. A text
gets that prompt, and is cut into tokens. The model gives a vector for each token, and these are
*pooled*, as by their mean, into one vector for the text.
"""

import mmap
import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any, Literal

import numpy as np

from semkin.encoders.model_files import ModelFiles, model_files
from semkin.engine.arrays import Array
from semkin.engine.threads import run_slices, slices
from semkin.errors import FileError, UnsupportedError, import_extra

Role = Literal["query", "document"] | None
"""What a text is for. None serves an older index, whose vectors were made with the model's default
prompt and kept at full length."""

_TOKENS_AT_ONCE = 512
_POOLS: dict[str, Callable[[Array], Array]] = {
    # By the names that models give them. `tokens` has the axes text, token and dimension.
    "cls": lambda tokens: tokens[:, 0],
    "lasttoken": lambda tokens: tokens[:, -1],
    "max": lambda tokens: tokens.max(axis=1),
    "mean": lambda tokens: tokens.mean(axis=1),
    "mean_sqrt_len_tokens": lambda tokens: tokens.sum(axis=1) / tokens.shape[1] ** 0.5,
    "weightedmean": lambda tokens: np.average(tokens, 1, np.arange(tokens.shape[1]) + 1),
}


@dataclass(frozen=True)
class NeuralModel:
    """An encoder that holds only a model's name, so it pickles. The model opens on first use."""

    name: str

    def __call__(
        self, texts: Sequence[str], threads: int | None = None, role: Role = "document"
    ) -> Array:
        return _opened(self.name).vectors(texts, threads, role)


def _tokenizer(library: ModuleType, files: ModelFiles) -> Any:
    """The model's tokenizer, with no padding and with the model's own limit on tokens.

    The padding and the limit in the tokenizer's file are often left over from training.
    """
    tokenizer = library.Tokenizer.from_file(str(files.tokenizer))
    if hasattr(tokenizer, "compile"):  # From tokenizers 1.0 on.
        tokenizer.padding = None
        tokenizer.truncation = library.Truncation(files.most_tokens)
        return tokenizer.compile()
    # Older versions are still needed, since 1.0 cannot be installed beside transformers.
    tokenizer.no_padding()
    tokenizer.enable_truncation(files.most_tokens)
    return tokenizer


def _depends_on_batch(graph: Path) -> bool:
    """Whether a text's vector depends on the other texts in its batch.

    It does in an int8 model, which rounds by the range of the whole batch. Such a model's file has
    the name of a step like `DynamicQuantizeLinear` in plain bytes.
    """
    with graph.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return content.find(b"DynamicQuantize") >= 0


class _Session:
    """An opened model: its tokenizer, and its *graph*, the network that ONNX Runtime runs."""

    def __init__(self, name: str) -> None:
        # ONNX Runtime otherwise reports its use to Microsoft.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        runtime = import_extra("onnxruntime", "neural")
        tokenizers = import_extra("tokenizers", "neural")
        self._name = name
        self._files = model_files(name)
        if unknown := set(self._files.pooling) - set(_POOLS):
            raise UnsupportedError(f"the model {name} pools by {min(unknown)}, which semkin lacks")
        options = runtime.SessionOptions()
        # Our own threads take whole batches, which is quicker, obeys `workers` and survives a fork.
        options.intra_op_num_threads = 1
        options.log_severity_level = 4  # Log only fatal errors.
        try:  # Neither library's errors have a narrower base.
            self._tokenizer = _tokenizer(tokenizers, self._files)
            self._graph = runtime.InferenceSession(
                self._files.graph, options, ["CPUExecutionProvider"]
            )
            self._inputs = [each.name for each in self._graph.get_inputs()]
            self._pooled(np.array([self._tokens("a test")]))  # So that a wrong model fails here.
            self._runs_singly = _depends_on_batch(self._files.graph)
        except Exception as error:
            cause = " ".join(str(error).split())[:300]
            raise FileError.at(name, f"cannot be run as a sentence model: {cause}") from error

    def _tokens(self, text: str) -> list[int]:
        """The numbers of a text's tokens. A lone surrogate, which is not UTF-8, is read as `?`."""
        text = text.strip().encode(errors="replace").decode()
        return list(self._tokenizer.encode(text.lower() if self._files.lowers_case else text).ids)

    def _pooled(self, tokens: Array) -> Array:
        """One vector for each row of token numbers."""
        # Every input that a model may ask for. Nothing is padded, so no token is masked.
        known = {
            "input_ids": tokens,
            "attention_mask": np.ones_like(tokens),
            "token_type_ids": np.zeros_like(tokens),
            "position_ids": np.indices(tokens.shape, np.int64)[1],
        }
        states = self._graph.run(None, {name: known[name] for name in self._inputs})[0]
        # An output named `logits` holds scores of classes or of words, which are no such vectors.
        if states.shape[:-1] != tokens.shape or self._graph.get_outputs()[0].name == "logits":
            raise ValueError("it does not give a vector for each token")
        return np.hstack([_POOLS[mode](states) for mode in self._files.pooling])

    def vectors(self, texts: Sequence[str], threads: int | None, role: Role) -> Array:
        """A vector for each text. A batch holds texts of one length, so no time goes on padding."""
        prompt = self._files.prompts[role] if role else self._files.default_prompt
        tokens_at_once = 0 if self._runs_singly else _TOKENS_AT_ONCE  # 0 gives batches of one.
        tokens = {text: self._tokens(prompt + text) for text in dict.fromkeys(texts)}
        by_length = defaultdict(list)
        for text, listed in tokens.items():
            by_length[len(listed)].append(text)
        batches = [
            same_length[part]
            for length, same_length in sorted(by_length.items(), reverse=True)
            for part in slices(len(same_length), tokens_at_once // (length + 1) + 1)
        ]
        vector_of: dict[str, Array] = {}

        def run(one_batch: slice) -> None:
            batch = batches[one_batch.start]
            pooled = self._pooled(np.array([tokens[text] for text in batch], np.int64))
            vector_of.update(zip(batch, pooled, strict=True))

        run_slices(run, len(batches), 1, threads)
        dimensions = self._files.dimensions if role else None  # How many to keep; None keeps all.
        return np.array([vector_of[text][:dimensions] for text in texts])


_opened = lru_cache(maxsize=2)(_Session)
