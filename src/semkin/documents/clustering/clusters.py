"""Groups the texts of a corpus by subject, which is what `DocumentSpace.cluster` does.

The method gives each text a short unit vector, its *coordinates*, and `kmeans.py` parts those. Each
cluster is then described by its most telling terms and its most typical texts.
"""

from collections.abc import Sequence
from numbers import Integral

import numpy as np
from threadpoolctl import threadpool_limits

from semkin.clustering import TYPICAL_SHOWN, Cluster, Clustering
from semkin.documents.clustering.kmeans import partition
from semkin.documents.corpus import Corpus, Id
from semkin.documents.methods.method import lengths
from semkin.documents.methods.term_vectors import TermVectors
from semkin.engine.arrays import Array
from semkin.engine.term_matrix import inverse, sparse, with_values
from semkin.errors import InputError, check_count
from semkin.text import flags
from semkin.text.bags import Bag, read_bag
from semkin.verbs.run import Run

TERMS_SHOWN = 8
_TERMS_CONSIDERED = 20 * TERMS_SHOWN
"""How many of the best terms are ranked, so that enough stay without stop words and numbers."""


def cluster(corpus: Corpus, k: int | None, seed: int, run: Run) -> Clustering:
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"seed must be a whole number from 0 up, not {seed!r}")
    settings = corpus.settings
    method, batch = corpus.vectors_to_cluster
    usable = method.usable(batch)
    _check_k(k if k is None else check_count("k", k), usable)
    # BLAS's idle threads spin, and would take the cores from those of the sparse products.
    with threadpool_limits(1, "blas"):
        points = method.coordinates(batch, settings.measure, run)
    bag = batch.bag if isinstance(batch, TermVectors) else read_bag(settings.reader, corpus.texts)
    return _clustered(points, usable, bag, corpus.ids, k, seed)


def _clustered(
    coordinates: Array, usable: Array, bag: Bag, ids: Sequence[Id], k: int | None, seed: int
) -> Clustering:
    """The clusters of the usable texts, the largest first. `coordinates` is centred in place."""
    rows = np.flatnonzero(usable)
    # Take off the mean, which tells no texts apart, and scale back to unit length.
    coordinates -= coordinates.sum(axis=0, dtype=np.float64) / len(rows)
    coordinates *= (usable * inverse(lengths(coordinates)))[:, None]
    points = coordinates if usable.all() else coordinates[rows]
    solution = partition(points, k, seed)
    # Equal texts cannot be parted, so fewer clusters than k may have members.
    filled, firsts, sizes = np.unique(solution.labels, return_index=True, return_counts=True)
    by_size = filled[np.lexsort((firsts, -sizes))]
    members = [np.flatnonzero(solution.labels == centre) for centre in by_size]
    labels = np.full(len(usable), -1)  # An unusable text is in no cluster.
    for label, inside in enumerate(members):
        labels[rows[inside]] = label

    clusters = []
    for label, terms in enumerate(_telling_terms(bag, labels, len(members))):
        inside = members[label]
        closeness = points[inside] @ solution.centres[by_size[label]]
        typical = rows[inside[np.argsort(-closeness, kind="stable")[:TYPICAL_SHOWN]]]
        clusters.append(Cluster(label, len(inside), terms, tuple(ids[i] for i in typical.tolist())))
    return Clustering(labels, tuple(clusters), coordinates, ids)


def _check_k(k: int | None, usable: Array) -> None:
    count = int(usable.sum())
    if not count:
        raise InputError("no text has a usable word, so there is nothing to cluster")
    if k and k > count:
        texts = "1 text" if count == 1 else f"{count:,} texts"
        raise InputError(f"{texts} with a usable word cannot make {k:,} clusters")


def _telling_terms(bag: Bag, labels: Array, k: int) -> list[tuple[str, ...]]:
    """Each cluster's best terms by p·ln(p/q).

    p is the share of the cluster's texts that have the term, and q the share of all other texts,
    smoothed so that it is never 0.
    """
    # `counts[label + 1, term]` is how many of a cluster's texts have a term. Row 0 is for label -1.
    members = sparse(
        np.ones(len(labels), np.float32), labels + 1, np.arange(len(labels) + 1), k + 1
    )
    counts = members.T.tocsr() @ with_values(bag.matrix, np.ones(bag.matrix.nnz, np.float32))
    totals = counts.sum(axis=0)
    sizes = np.bincount(labels + 1)
    is_content = ~bag.are(flags.STOP_WORD)
    described = []
    for row in range(1, k + 1):
        span = slice(counts.indptr[row], counts.indptr[row + 1])
        terms = counts.indices[span]
        uses = counts.data[span]
        inside = uses / sizes[row]
        outside = (totals[terms] - uses + 0.5) / (len(labels) - sizes[row] + 1)
        best = _highest(terms, inside * np.log(inside / outside))
        names = [bag.terms[term] for term in best.tolist() if is_content[term]]
        words = [name for name in names if any(map(str.isalpha, name))]
        described.append(tuple(words[:TERMS_SHOWN]))
    return described


def _highest(terms: Array, merits: Array) -> Array:
    """The terms of most merit, best first. Of two that tie, the lower column is first."""
    if len(terms) > _TERMS_CONSIDERED:
        is_high = merits >= np.partition(merits, -_TERMS_CONSIDERED)[-_TERMS_CONSIDERED]
        terms = terms[is_high]
        merits = merits[is_high]
    return np.asarray(terms[np.lexsort((terms, -merits))[:_TERMS_CONSIDERED]])
