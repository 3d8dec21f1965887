"""Asking a `DocumentSpace` for its clusters."""

from numbers import Integral
from typing import TYPE_CHECKING, Any

from semkin.documents.methods.term_vectors import TermVectors
from semkin.documents.state import SpaceState
from semkin.errors import InputError, check_count
from semkin.verbs.run import Run

if TYPE_CHECKING:
    from semkin.documents.clustering.clusters import Clustering


class ClusterVerbs(SpaceState):
    def cluster(
        self, k: int | None = None, *, seed: int = 0, workers: Any = None, progress: bool = False
    ) -> "Clustering":
        """Group the corpus by subject.

        Args:
            k: The number of clusters; by default, as many as suit the corpus. Equal texts are
                never parted, so there may be fewer.
            seed: The same seed gives the same clusters.
            workers: A number of threads (by default, one for each core), or a Dask client.
            progress: Show a bar on standard error.

        Returns:
            Each text's cluster as `labels`, and each cluster's size and terms as `clusters`.

        Example:
            >>> texts = ["My printer jams", "The printer is jammed", "Refund me", "I want a refund"]
            >>> semkin.DocumentSpace().fit(texts).cluster(k=2).labels.tolist()
            [0, 0, 1, 1]
        """
        from threadpoolctl import threadpool_limits

        from semkin.documents.clustering.clusters import check_k, clustered

        if not isinstance(seed, Integral) or seed < 0:
            raise InputError(f"seed must be a whole number from 0 up, not {seed!r}")
        if self._made is None and self._pending and self._pending.sketch:
            settings, corpus = self._pending.settings, self._pending.corpus
            method, batch = self._pending.sketch()
        else:
            (settings, method, _), corpus = self._state, self._corpus("cluster")
            batch = corpus.batch
        usable = method.usable(batch)
        check_k(k if k is None else check_count("k", k), usable)
        # BLAS's idle threads spin, and would take the cores from those of the sparse products.
        with threadpool_limits(1, "blas"):
            points = method.coordinates(batch, settings.measure, Run(workers, None, progress))
        bag = batch.bag if isinstance(batch, TermVectors) else settings.reader().bag(corpus.texts)
        return clustered(points, usable, bag, corpus.ids, k, seed)
