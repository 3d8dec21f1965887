"""Helps a `DocumentSpace` act as a scikit-learn transformer, without needing scikit-learn.

It takes the inputs that pipelines pass, and makes the data frames that `set_output` asks for.
"""

import sys
from importlib import import_module
from typing import Any

import numpy as np

from semkin.engine.arrays import Array
from semkin.errors import InputError, UnsupportedError

OUTPUTS = ("default", "pandas", "polars")


def is_called_by_scikit_learn() -> bool:
    """Whether the caller's own caller is scikit-learn, which passes `y` where users pass ids.

    The values cannot tell: ids that repeat by mistake look just like labels.
    """
    return str(sys._getframe(2).f_globals.get("__name__")).startswith("sklearn.")


def tags(needs_fit: bool) -> Any:
    """What scikit-learn asks about an estimator: this one turns strings into vectors."""
    from sklearn.utils import InputTags, Tags, TargetTags, TransformerTags

    return Tags(
        estimator_type=None,
        target_tags=TargetTags(required=False),
        transformer_tags=TransformerTags(preserves_dtype=[]),
        input_tags=InputTags(two_d_array=False, string=True),
        requires_fit=needs_fit,
    )


def one_column(texts: Any) -> Any:
    """The column of a table that has only one. Anything but a table is left as it is."""
    if len(getattr(texts, "shape", ())) != 2:
        return texts
    if (width := texts.shape[1]) != 1:
        raise InputError(f"a space reads one column of texts, not {width}; give each its own")
    return np.asarray(texts, object)[:, 0]


def as_frame(library: str, vectors: Any, names: Array, texts: Any) -> Any:
    """The vectors of `texts` as a data frame. One of pandas keeps their index."""
    frames = import_module(library)
    is_dense = isinstance(vectors, np.ndarray)
    if library == "polars":
        if not is_dense:
            raise UnsupportedError("polars has no sparse columns; give the space `dims=`")
        return frames.DataFrame(vectors, schema=names.tolist(), orient="row")
    index = texts.index if isinstance(texts, frames.Series | frames.DataFrame) else None
    if is_dense:
        return frames.DataFrame(vectors, index, names)
    # From pandas 3, the cells that a sparse matrix leaves out would read as NaN.
    return frames.DataFrame.sparse.from_spmatrix(vectors, index, names).fillna(0.0)
