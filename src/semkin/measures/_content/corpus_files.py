"""Reading a file of counts or of texts, which a measure takes as its information content (`ic`)."""

import os
from functools import lru_cache

import numpy as np

from semkin.errors import InputError
from semkin.formats.files import check_input, plain_suffix, read_text
from semkin.formats.text_encoding import named_encoding
from semkin.formats.wordnets.ic_file import SynsetCounts, read_ic_file
from semkin.information import Corpus, Counts, Frequencies, Texts
from semkin.taxonomy.concept_names import find_concepts
from semkin.taxonomy.knowledge_base import KnowledgeBase


class SynsetFile(Corpus):
    """A file of synset counts in the format of WordNet::Similarity, such as `ic-brown.dat`.

    Each count includes all below its synset, and the roots' counts add up to the total.
    """

    def _frequencies(self, knowledge: KnowledgeBase) -> Frequencies:
        """The count of each node with all below it, and the total of each part of speech."""
        graph = knowledge.graph
        ancestry = knowledge.ancestry
        file: SynsetCounts = self._data
        concepts = find_concepts(knowledge, list(file.ids))
        given = np.array(file.counts)
        if concepts.min() < 0:  # The taxonomy lacks some synset.
            raise self._mismatch(knowledge, file.ids, concepts)
        if not given.any():
            raise InputError(f"every count in {self} is 0")
        counts = np.zeros(graph.node_count)
        counts[concepts] = given
        # Some files let a child outcount its parent, so raise each count to the largest below it.
        np.maximum.at(counts, ancestry.ancestors, counts.repeat(np.diff(ancestry.starts)))
        at_roots = given * np.array(file.is_root)
        totals = np.bincount(graph.group[concepts], at_roots, len(graph.group_names))
        return counts, totals


def read_corpus(path: str, as_texts: bool) -> Corpus:
    """An `ic-*.dat` file, a table of items and counts, or with `as_texts` running text.

    A regular file is read again only if it has changed. A pipe is never cached.
    """
    status = os.stat(path) if os.path.isfile(path) else None  # noqa: PTH113, PTH116
    if status is None:
        return _read.__wrapped__(path, as_texts, None)
    check_input(path)  # Reading runs this check, but a cached file is not read.
    times = status.st_mtime_ns, status.st_ctime_ns  # On Windows the second is that of creation.
    return _read(path, as_texts, (named_encoding(), status.st_ino, status.st_size, times))


@lru_cache(4)
def _read(path: str, as_texts: bool, version: object) -> Corpus:
    """`version` is not used here. It makes the cache miss when the file has changed."""
    if as_texts:
        return Texts(read_text(path).split("\n\n"), f"texts:{path}")
    if plain_suffix(path) == ".dat":
        return SynsetFile(path, read_ic_file(path))
    from semkin.formats.tables.counts import read_counts

    return Counts(read_counts(path), path)
