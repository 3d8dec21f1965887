"""Checking what a user gives as an *encoder*, and making unit vectors of texts with it.

An encoder is the name or folder of a neural model, a function from a list of texts to their
vectors, or an object with an `encode` method. A text's *role*, query or document, picks the model's
prompt.
"""

import os
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from semkin.encoders.model_files import full_name
from semkin.encoders.neural_model import NeuralModel, Role
from semkin.engine.arrays import Array
from semkin.engine.threads import progress_bar, slices
from semkin.errors import InputError
from semkin.verbs.run import Run

Encoder = Callable[[list[str]], Any]

_TEXTS_AT_ONCE = 1024


def encoder_name(encoder: Any) -> str | None:
    """The full name of a model. An encoder that is code has none."""
    if isinstance(encoder, str | os.PathLike):
        return full_name(encoder)
    if encoder is not None and not callable(getattr(encoder, "encode", encoder)):
        raise InputError(
            "encoder must be a model's name or folder, or turn a list of texts into vectors, "
            f"not be {encoder!r:.60}"
        )
    return None


def unit_vectors(
    encoder: Encoder, texts: Sequence[str], run: Run, role: Role = "document"
) -> Array:
    """A row of length 1 for each text, or of zeros for one with no letter or digit."""
    if isinstance(encoder, NeuralModel):
        encoder = partial(encoder, threads=run.threads, role=role)
    else:  # A sentence-transformers model is callable too, but not on texts.
        encoder = getattr(encoder, f"encode_{role}", None) or getattr(encoder, "encode", encoder)
    if not texts:  # The empty result still needs the vectors' width.
        return _checked_vectors(encoder, [""])[:0]
    blocks = []
    with progress_bar(len(texts), bool(run.progress), "texts") as advance:
        for part in slices(len(texts), _TEXTS_AT_ONCE):
            blocks.append(_checked_vectors(encoder, texts[part]))
            advance(part.stop - part.start)
    check_widths(*blocks)
    return np.concatenate(blocks)


def check_widths(*blocks: Array) -> None:
    if len(widths := sorted({block.shape[1] for block in blocks})) > 1:
        raise InputError(
            f"the encoder gave vectors of {widths[0]:,} and of {widths[-1]:,} numbers; "
            "it must put every text in one space, and not fit itself to each list"
        )


def _checked_vectors(encoder: Encoder, texts: Sequence[str]) -> Array:
    given = encoder(list(texts))
    wanted = f"the encoder must give one row of finite numbers for each of {len(texts):,} texts"
    try:
        vectors = np.array(given.toarray() if hasattr(given, "toarray") else given, np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{wanted}, not this {type(given).__name__}") from error
    if vectors.ndim != 2 or len(vectors) != len(texts) or not vectors.size:
        raise InputError(f"{wanted}; it gave shape {vectors.shape}")
    vectors[[not any(map(str.isalnum, text)) for text in texts]] = 0
    is_finite = np.isfinite(vectors).all(axis=1)
    if not is_finite.all():
        raise InputError(
            f"{wanted}, or zeros for one that it cannot read; "
            f"it gave NaN or infinity for {texts[int(is_finite.argmin())]!r:.60}"
        )
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray(np.divide(vectors, lengths, out=vectors, where=lengths > 0))
