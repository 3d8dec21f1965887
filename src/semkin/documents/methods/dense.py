"""The methods whose vectors are short and dense, and are compared by their cosine.

`Reduced` is latent semantic analysis, as in the `ssm` of Song, Liang and Park (2014). `Encoded`
takes the vectors of a neural model or of a user's function.

A method's `shares` explain a score: they say how much of it each pair of terms carries. Its
`arrays` are what an index saves, and `restored` reads them back. `Method` describes the other
overrides. A *batch* is some encoded texts, and a parameter `corpus` is the batch of all of them.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, Self

import numpy as np

from semkin.documents.methods.method import (
    CLUSTER_DIMS,
    Fitting,
    Method,
    Shares,
    lengths,
    principal,
)
from semkin.documents.methods.svd import exact_basis
from semkin.documents.methods.term_vectors import TermVectors
from semkin.documents.methods.terms import TermSpace
from semkin.encoders.encoder import Encoder, check_widths, unit_vectors
from semkin.encoders.neural_model import Role
from semkin.engine.arrays import Array
from semkin.engine.forks import cached_property
from semkin.engine.scorers.scorer import BlockScorer, Scorer
from semkin.engine.storage.array_file import Section, section
from semkin.engine.term_matrix import places_in
from semkin.errors import InputError, UnsupportedError
from semkin.measures import Measure
from semkin.verbs.run import Run

_ROUNDING_NOISE = 1e-9
_MOST_DRIFT = 0.25
"""The greatest distance between two vectors of one text that may still come from the same encoder.

The vectors of an int8 model vary with the batch and with the processor.
"""
_NO_DRIFT = 1e-3
"""A distance below this shows that a text was encoded just as before."""
_ROWS_SEARCHED_FOR_A_SAMPLE = 1000


def _scales(vectors: Array) -> Array:
    """One over each row's length, or NaN for a row of zeros."""
    row_lengths = lengths(vectors)
    return np.asarray(1 / np.where(row_lengths > 0, row_lengths, np.nan))


class Cosines(Scorer):
    """Scores dense vectors by their cosine. A row of zeros scores NaN."""

    def fewest_rows(self, rows: Array, columns: Array) -> int:
        """How many rows a block of scores needs to be worth its fixed costs."""
        return 256

    def pairs(self, left: Array, right: Array) -> Array:
        check_widths(left, right)
        return np.asarray(np.einsum("ij,ij->i", left, right) * (_scales(left) * _scales(right)))

    def against(self, columns: Array) -> BlockScorer:
        scales = _scales(columns)

        def fill(rows: Array, out: Array) -> None:
            check_widths(rows, columns)
            np.matmul(rows, columns.T, out=out)
            out *= _scales(rows)[:, None]
            out *= scales

        return fill


class DenseMethod(Method):
    """A method whose batch is an array with a row for each text. A row of zeros is unusable."""

    column_prefix: ClassVar[str]
    """Starts the name of each dimension, as in `svd0`."""

    def joined(self, batches: Sequence[Array]) -> Array:
        check_widths(*batches)
        return np.concatenate(batches)

    def usable(self, batch: Array) -> Array:
        return np.asarray(batch.any(axis=1))

    def scorer(self, measure: Measure | None) -> Scorer:
        return Cosines()

    def vectors(self, batch: Array) -> Array:
        return batch

    def feature_names(self, corpus: Array, texts: Sequence[str]) -> list[str]:
        return [f"{self.column_prefix}{column}" for column in range(corpus.shape[1])]

    def coordinates(self, batch: Array, measure: Measure | None, run: Run) -> Array:
        """A short unit vector for each text, by which to cluster."""
        return principal(batch, CLUSTER_DIMS)


@dataclass(frozen=True)
class Reduced(DenseMethod):
    """A `TermSpace`'s sparse vectors, projected on the corpus's first `dims` singular vectors.

    Over TF-IDF, this is `ssm`.
    """

    space: TermSpace
    dims: int
    by_term: Array | None = None
    """The singular vectors, with a row for each term. None until the method is fitted."""
    by_feature: Array | None = None
    """Their rows for the *features*, the words of the terms' glosses, if the space has those."""
    column_prefix = "svd"

    def fitted(self, texts: Sequence[str], run: Run) -> tuple[Self, Array]:
        space, corpus = self.space.fitted(texts, run)
        by_term, by_feature = exact_basis(corpus, self.dims)
        fitted = replace(self, space=space, by_term=by_term, by_feature=by_feature)
        return fitted, fitted._projected(corpus)

    def encode(self, texts: Sequence[str], run: Run) -> Array:
        return self._projected(self.space.encode(texts, run))

    def _projected(self, texts: TermVectors) -> Array:
        """Each text's sparse vector times the singular vectors."""
        terms = self.space.terms
        features = self.space.features
        if terms is None or self.by_term is None:
            raise UnsupportedError("ssm, hybrid and dims learn from a corpus; call fit first")
        # These texts number their terms and features in their own way, so `_rows` picks the
        # fitted rows by *key*, a hash of the term or feature.
        by_feature = None
        if features and texts.expansion is not None and self.by_feature is not None:
            by_feature = _rows(self.by_feature, features.keys, texts.expansion.keys)
        vectors = texts.times(_rows(self.by_term, terms.keys, texts.bag.keys), by_feature)
        # A text at right angles to all singular vectors is left with only rounding errors. It is
        # set to zeros, so that those do not pass for a direction.
        vectors[lengths(vectors) < _ROUNDING_NOISE] = 0
        return vectors

    def shares(self, a: str, b: str, measure: Measure | None) -> list[Shares]:
        # Each text's heaviest terms, with a vector for each: its part of the text's vector. So the
        # dot products of those parts, over the lengths of the whole vectors, are parts of a cosine.
        rows, left = self.space.heaviest(a)
        columns, right = self.space.heaviest(b)
        scale = _scales(self.encode([a, b], Run(1))).prod()
        values = self._projected(left) @ self._projected(right).T * scale

        def note(row: int, column: int) -> str:
            return self.space.link(left, row, right, column) or "used alike in the corpus"

        return [Shares(rows, columns, values, note)]

    def arrays(self, corpus: Array) -> dict[str, Array]:
        tables = {"by_term": self.by_term, "by_feature": self.by_feature, "vectors": corpus}
        present = {name: table for name, table in tables.items() if table is not None}
        return present | section("space", self.space.fitted_arrays())

    def restored(self, arrays: Mapping[str, Array], fitting: Fitting) -> tuple[Self, Array]:
        if "vectors" not in arrays:
            return super().restored(arrays, fitting)
        space = self.space.refitted(Section(arrays, "space"))
        by_term = arrays["by_term"]
        by_feature = arrays.get("by_feature")
        return replace(self, space=space, by_term=by_term, by_feature=by_feature), arrays["vectors"]


def _rows(table: Array, table_keys: Array, keys: Array) -> Array:
    """The row of the table for each key, or zeros for a key that it lacks."""
    if keys is table_keys:
        return table
    places = places_in(table_keys, keys)
    rows = np.zeros((len(keys), table.shape[1]))
    rows[places >= 0] = table[places[places >= 0]]
    return rows


@dataclass(frozen=True)
class Encoded(DenseMethod):
    """Unit vectors from a user's encoder, which is None in an index that was loaded without it."""

    encoder: Encoder | None
    sample: tuple[str, Array] | None = field(default=None, compare=False)
    """A text of a saved index, and the vector that the encoder gave it then."""
    column_prefix = "encoder"

    def fitted(self, texts: Sequence[str], run: Run) -> tuple[Self, Array]:
        return self, self.encode(texts, run)

    def encode(self, texts: Sequence[str], run: Run, role: Role = "document") -> Array:
        if self.encoder is None:
            raise UnsupportedError(
                "this index was made with an encoder, which cannot be saved; "
                "give the same one again, as in DocumentSpace.load(folder, encoder=...)"
            )
        self.check()
        # If the index's texts had no prompt (see `_stored_role`), no later text gets one.
        stored_role, _ = self._stored_role
        return unit_vectors(self.encoder, texts, run, role if stored_role else None)

    def check(self) -> None:
        """Refuse another encoder than the index's: its scores would look right and mean nothing."""
        _, drift = self._stored_role
        if drift > _MOST_DRIFT:
            raise InputError("this index was made with another encoder than this one")

    @cached_property
    def _stored_role(self) -> tuple[Role, float]:
        """The role in which the index's texts were encoded, and how far the sample now drifts.

        Some models put a prompt before each text, by its *role* as a query or a document. An index
        may have been made with that prompt or with none (the role None), so the sample is encoded
        in both ways. Its *drift* is its distance from the stored vector, and the least one wins.
        """
        if self.encoder is None or self.sample is None:
            return "document", 0.0
        text, stored = self.sample
        distances: dict[Role, float] = {}
        for role in ("document", None):
            (again,) = unit_vectors(self.encoder, [text], Run(1), role)
            is_as_wide = len(again) == len(stored)
            distances[role] = float(np.linalg.norm(again - stored)) if is_as_wide else np.inf
            if distances[role] < _NO_DRIFT:
                break
        return min(distances.items(), key=lambda item: item[1])

    def shares(self, a: str, b: str, measure: Measure | None) -> list[Shares]:
        return []

    def arrays(self, corpus: Array) -> dict[str, Array]:
        return {"vectors": corpus}

    def restored(self, arrays: Mapping[str, Array], fitting: Fitting) -> tuple[Self, Array]:
        if "vectors" not in arrays:
            return self.fitted(fitting.texts, fitting.run)
        vectors = arrays["vectors"]
        # The sample is the first text whose vector is not all zeros.
        first = int(vectors[:_ROWS_SEARCHED_FOR_A_SAMPLE].any(axis=1).argmax())
        return replace(self, sample=(fitting.texts[first], vectors[first])), vectors
