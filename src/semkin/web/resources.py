"""What one process answers requests from: the taxonomy, the index and prepared verbs.

*Prepared verbs* are an object such as `taxonomy.words`, which has the six verbs as methods, and
keeps the tables that it builds to score by one choice of options.
"""

import copy
import gc
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple
from weakref import WeakSet

from semkin.api import Taxonomy
from semkin.engine.forks import cached_property
from semkin.taxonomy.item_labels import item_labels

if TYPE_CHECKING:
    from semkin.documents.space import DocumentSpace


class Served(NamedTuple):
    """What the server was started with. No request can name a file or a model."""

    taxonomy: Taxonomy
    index_folder: str | None = None
    encoder: str | None = None
    encoder_weight: float | None = None
    lang: str | None = None
    """The language of a request's own texts. An index has its own."""


class Resources:
    def __init__(self, served: Served, cache_size: int) -> None:
        """`cache_size` is how many choices of options stay prepared."""
        self.taxonomy = served.taxonomy
        self._index_folder = served.index_folder
        self._lang = served.lang
        self.encoder_options: dict[str, Any] = {
            "encoder": served.encoder,
            "encoder_weight": served.encoder_weight,
        }
        self._cache_size = cache_size
        self.verbs = lru_cache(cache_size)(self._new_verbs)
        """`verbs(kind, **options)` gives the prepared verbs, which are made on first use."""
        self.warm: WeakSet[Any] = WeakSet()
        """The verbs that have built their tables, and score a pair by a few look-ups."""

    @cached_property
    def index(self) -> "DocumentSpace | None":
        if self._index_folder is None:
            return None
        from semkin.documents.space import DocumentSpace

        return DocumentSpace.load(self._index_folder, **self.encoder_options)

    @cached_property
    def item_labels(self) -> dict[str, str]:
        return item_labels(self.taxonomy)

    def new_space(self, **options: Any) -> "DocumentSpace":
        from semkin.documents.space import DocumentSpace

        return DocumentSpace(
            **options, taxonomy=self.taxonomy, lang=self._lang, **self.encoder_options
        )

    def _new_verbs(self, kind: str, **options: Any) -> Any:
        """The object with the verbs for one kind of item and one choice of options.

        Each choice gets an object of its own, so that its tables are freed when it leaves the
        cache.
        """
        made = self.verbs.cache_info().misses
        size = self._cache_size
        if made > size and made % (max(size // 3, 1)) == 0:
            # Dropped verbs hold large arrays in cycles, which Python is slow to notice. So collect
            # each time that a third of the cache has been replaced.
            gc.collect()
        if kind == "texts":
            return self.index if self.index and not options else self.new_space(**options)
        taxonomy = copy.copy(self.taxonomy)  # It shares the tables, and has new verbs.
        items = taxonomy.words if kind.startswith("word") else taxonomy.concepts
        return items.sets if kind.endswith("sets") else items
