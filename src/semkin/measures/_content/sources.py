"""Turning a measure's parameter `ic` into the information content of every concept.

`ic` names a source: a formula over the hierarchy, the taxonomy's annotations, the counts of a
corpus that come with WordNet, or a user's own counts or texts. `semkin.information` lists them.
"""

import os
from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from semkin.engine.arrays import Array
from semkin.errors import InputError, UnsupportedError
from semkin.measures._content import frequency, intrinsic
from semkin.taxonomy.knowledge_base import KnowledgeBase, embedded

if TYPE_CHECKING:
    from semkin.information import Corpus

Source: TypeAlias = "str | os.PathLike[str] | Mapping[Any, float] | Corpus | None"
"""One of `NAMES`, a file, `texts:` and a file, counts, `Texts`, or None for the default."""

EMBEDDED_CORPORA = ("brown", "semcor")


def _from_embedded(corpus: str, knowledge: KnowledgeBase) -> Array:
    if not knowledge.princeton:  # Its concepts are not those of the embedded WordNet.
        raise UnsupportedError(
            f"the {corpus} counts were made for the embedded WordNet 3.0, and this taxonomy "
            f"({knowledge.title}) has other concepts or links; choose seco, or counts made for it"
        )
    return embedded().arrays[f"derived/ic-{corpus}/content"]


_RECIPES: dict[str, Callable[[KnowledgeBase], Array]] = {
    "seco": intrinsic.seco,
    "sanchez": intrinsic.sanchez,
    "zhou": intrinsic.zhou,
    "annotations": frequency.from_annotations,
    "annotation-rows": frequency.from_annotation_rows,
    **{corpus: partial(_from_embedded, corpus) for corpus in EMBEDDED_CORPORA},
}
NAMES = tuple(_RECIPES)


def default_source(knowledge: KnowledgeBase) -> str:
    if len(knowledge.annotations.concepts):
        return "annotations"
    return "brown" if knowledge.princeton else "seco"


def frozen_source(source: object) -> "str | Corpus | None":
    """A user's `ic` as a name or a `Corpus`. These can be hashed and pickled, and never change."""
    if source is None:
        return None
    if isinstance(source, str) and (name := source.lower().replace("á", "a")) in NAMES:
        return name
    from semkin.information import Corpus, Counts
    from semkin.measures._content.corpus_files import read_corpus

    if isinstance(source, Corpus):
        return source
    if hasattr(source, "items"):
        return Counts(source)  # type: ignore[arg-type]
    if isinstance(source, str | os.PathLike):
        given = os.fspath(source)
        path = os.path.expanduser(given.removeprefix("texts:"))  # noqa: PTH111
        # A bare word that is no file is more likely a mistyped name.
        looks_like_path = path != source or "." in path or os.sep in path
        if looks_like_path or os.path.exists(path):  # noqa: PTH110
            return read_corpus(path, as_texts=given.startswith("texts:"))
    raise InputError(
        f"unknown ic {source!r:.60}; choose from {', '.join(NAMES)}, "
        "or give a file, a mapping of counts or semkin.information.Texts"
    )


def information_content(knowledge: KnowledgeBase, source: object = None) -> Array:
    """A float64 for every node, virtual ones too: finite, from 0 up, never below a parent's."""
    chosen = frozen_source(source) or default_source(knowledge)

    def compute() -> Array:
        if isinstance(chosen, str):
            content = _RECIPES[chosen](knowledge)
        else:
            content = frequency.from_totals(knowledge, *chosen._frequencies(knowledge))
        return content if chosen in EMBEDDED_CORPORA else _never_falling(knowledge, content)

    return knowledge.remembered(("ic", chosen), compute)


def scaled_content(knowledge: KnowledgeBase, source: object = None) -> Array:
    """Information content over the greatest in its part of speech or namespace."""
    content = information_content(knowledge, source)
    greatest = intrinsic.greatest_in_group(knowledge.graph, content)
    return _never_falling(knowledge, content / np.where(greatest > 0, greatest, 1))


def _never_falling(knowledge: KnowledgeBase, content: Array) -> Array:
    """Raise each node's content to the greatest of its ancestors'. Virtual nodes get 0.

    Rounding, or a link between namespaces, can leave a child with less than its parent.
    """
    ancestry = knowledge.ancestry
    content = np.maximum(content, 0.0)
    content[knowledge.graph.concept_count :] = 0
    raised: Array = np.maximum.reduceat(content.take(ancestry.ancestors), ancestry.starts[:-1])
    raised.flags.writeable = False
    return raised


def store_corpus(knowledge: KnowledgeBase, corpus: str, path: os.PathLike[str]) -> None:
    """Keep one of `EMBEDDED_CORPORA` with the WordNet that is being compiled."""
    from semkin.formats.wordnets.ic_file import read_ic_file
    from semkin.measures._content.corpus_files import SynsetFile

    counts = SynsetFile(corpus, read_ic_file(path))
    knowledge.derived(f"ic-{corpus}", lambda: {"content": information_content(knowledge, counts)})
