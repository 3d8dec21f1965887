"""Opens an index of another release, whose texts were cut into words by other rules than today's.

Its texts, its ids and an encoder's vectors are kept. Its weights, term vectors and search index are
made again in memory, and the file is not touched.
"""

import os
import warnings
from collections.abc import Sequence
from typing import Any

from semkin import measures
from semkin.documents.corpus import Corpus, Id
from semkin.documents.settings import Settings
from semkin.engine.storage.array_file import ArrayFile
from semkin.errors import SemkinWarning

MOST_TEXTS_IN_SILENCE = 50_000
"""About a second's work."""
_COST_OF_AN_SVD = 50
"""A space with `dims` takes about this many times as long to fit."""


def measure_meant(method: str, saved: dict[str, Any]) -> dict[str, Any] | None:
    """The measure that an index of format 1 was made with, or None.

    That format saved the default, Li, even if the user chose no measure. A saved Li therefore
    counts only under `onto` and `hybrid`, which use it by default.
    """
    is_unchosen = saved == {"name": "li", "parameters": measures.Li().parameters}
    return None if is_unchosen and method not in ("onto", "hybrid") else saved


def to_read_again(
    folder: str | os.PathLike[str],
    file: ArrayFile,
    settings: Settings,
    texts: Sequence[str],
    ids: Sequence[Id],
) -> Corpus:
    """A corpus of the index's texts that will read them anew. It warns if that will be slow."""
    if len(texts) * (_COST_OF_AN_SVD if settings.dims else 1) > MOST_TEXTS_IN_SILENCE:
        warnings.warn(
            f"the index in {folder} was made by another release, so its {len(texts):,} texts are "
            f"read anew each time it is opened; save it once to end that: semkin docs index "
            f"{folder} -o {folder}, or DocumentSpace.load(folder).save(folder)",
            SemkinWarning,
            stacklevel=4,
        )
    # The weights come from the first `fitted_count` texts. Formats 1 and 2 lack that number, so the
    # number of texts that their term frequencies counted stands in for it.
    counted = next((int(file[name][0]) for name in file if name.endswith("terms/total")), 0)
    fitted_count = file.description.get("fitted_count", counted)
    # An encoder is the second of two mixed methods. Its vectors do not depend on the reading.
    stored = {"second/vectors": file["method/second/vectors"]} if settings.has_encoder else {}
    return Corpus(settings, texts, ids, fitted_count, stored)
