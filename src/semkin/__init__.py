"""How alike two words, concepts or documents are, and why.

Start from `wordnet`, `load` or `from_edges` for words and concepts, and from `DocumentSpace` for
texts.

Example:
    >>> import semkin
    >>> round(semkin.wordnet().words.similarity("car", "bus", measure="path"), 3)
    0.5
"""

import importlib

import lazy_loader

# Importing this makes a fork wait for imports in other threads, so it precedes any late import.
from semkin.engine import forks as _forks  # noqa: F401

# The stub beside this file lists the names. Each is imported on first use, for a quick start.
_imported, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    if name == "__version__":
        return importlib.import_module("importlib.metadata").version("semkin")
    return _imported(name)
