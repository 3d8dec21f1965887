"""`Corpus`: the texts that a `DocumentSpace` holds, their ids, and what is made of them.

Search needs only an inverted index, and the other verbs only vectors, so each is made when it is
first asked for. A corpus never changes: adding or removing texts gives a new one.

To *fit* a method is to learn the weights of terms, such as IDF, from texts. The fitted method then
encodes texts as a *batch* of vectors. Settings are *quick* if they have no `dims` and no encoder:
their vectors are cheap to make again, and so are never stored.

The attribute `index` is the inverted index for search, and an *index file* is the saved space. A
`Run` says how to do the work: on which workers, and whether to show progress.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np

from semkin.documents.methods.dense import Encoded
from semkin.documents.methods.method import Fitting, Method, encoded
from semkin.documents.methods.mixed import Mixed
from semkin.documents.methods.terms import MOST_TEXTS_EXPANDED, TermSpace
from semkin.documents.settings import Settings
from semkin.engine.arrays import Array, distinct
from semkin.engine.forks import cached_property
from semkin.engine.scorers.scorer import Batch
from semkin.engine.storage.array_file import Section
from semkin.errors import InputError, quoted
from semkin.verbs.comparison import as_list
from semkin.verbs.run import Run
from semkin.verbs.texts import checked_texts

if TYPE_CHECKING:
    from semkin.documents.search.inverted_index import InvertedIndex

Id = str | int
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")


@dataclass(eq=False, repr=False)
class Corpus:
    """Texts and ids, with the settings by which they are read."""

    settings: Settings
    texts: Sequence[str]
    ids: Sequence[Id]
    """A range, if every text goes by its position."""
    fitted_count: int
    """The first so many texts give the weights. The others were added later."""
    stored: Mapping[str, Array] = field(default_factory=dict)
    """Vectors and weights that need not be made again, as `Method.arrays` gave them."""
    known_index: "InvertedIndex | None" = None
    """The search index as far as it has been made. It may lack the last texts."""
    workers: int | None = None

    @classmethod
    def fitted(
        cls, settings: Settings, texts: Sequence[str], ids: Sequence[Id], run: Run
    ) -> tuple["Corpus", Array]:
        """A corpus that takes its weights from its own texts, and which of them can be scored."""
        corpus = cls(settings, texts, ids, len(texts), workers=run.threads)
        if _can_wait(settings, run):
            return corpus, _usable_before_fitting(settings.unfitted, texts)
        corpus._vectors = settings.unfitted.fitted(texts, run)
        return corpus, corpus.method.usable(corpus.batch)

    def extended(self, texts: Sequence[str], ids: Sequence[Id], run: Run) -> tuple["Corpus", Array]:
        """A corpus with more texts, and which of those can be scored. `ids` names old and new."""
        corpus = replace(self, texts=(*self.texts, *texts), ids=ids, stored={})
        if _can_wait(self.settings, run) and not self.has_vectors:
            return corpus, _usable_before_fitting(self.settings.unfitted, texts)
        # The new texts are encoded with the old weights. An empty corpus has learned none.
        method = self.method if self.texts else self.settings.unfitted
        batch = encoded(method, texts, run)
        corpus._vectors = method, method.joined([self.batch, batch]) if self.texts else batch
        return corpus, method.usable(batch)

    def rearranged(self, order: Array, ids: Sequence[Id], fitted_count: int) -> "Corpus":
        """A corpus of the texts at the positions `order`, with the `ids` and `fitted_count` given.

        No vector that is slow to make is made again.
        """
        texts = tuple(at_positions(self.texts, order))
        stored = {} if self.settings.is_quick else self.method.arrays(self.batch[order])
        index = None if self.known_index is None else self.index.rearranged(order)
        return Corpus(self.settings, texts, ids, fitted_count, stored, index, self.workers)

    def arrays(self) -> Mapping[str, Array]:
        """What an index file keeps of the vectors."""
        return {} if self.settings.is_quick else self.method.arrays(self.batch)

    def _fitting(self) -> Fitting:
        texts = self.texts if isinstance(self.texts, tuple) else tuple(self.texts)
        return Fitting(texts, self.fitted_count, Run(self.workers))

    @cached_property
    def _vectors(self) -> tuple[Method, Batch]:
        """The fitted method and the encoded texts. They cost most, and search never needs them."""
        return self.settings.unfitted.restored(self.stored, self._fitting())

    @property
    def has_vectors(self) -> bool:
        """Whether `_vectors` has been made, or set by `fitted` or `extended`."""
        return "_vectors" in vars(self)

    @property
    def method(self) -> Method:
        return self._vectors[0]

    @property
    def batch(self) -> Batch:
        return self._vectors[1]

    @cached_property
    def encoder_vectors(self) -> tuple[Encoded, Array]:
        """The space's encoder and its vectors of the texts.

        With an encoder, the method is a mix of two, and the encoder is the `second`. The first
        one's vectors are not made for this.
        """
        method = self.method if self.has_vectors else self.settings.unfitted
        assert isinstance(method, Mixed) and isinstance(method.second, Encoded)
        if self.has_vectors:
            return method.second, self.batch.second
        fitting = Fitting(self.texts, self.fitted_count, Run(self.workers))
        return method.second.restored(Section(self.stored, "second"), fitting)

    @cached_property
    def vectors_to_cluster(self) -> tuple[Method, Batch]:
        """The vectors for `cluster`. A large corpus under the `gloss` method gets cheaper ones than
        the other verbs need, unless it has those already."""
        method = self.settings.unfitted
        # The cheaper vectors do not *expand* terms by their glosses. They are fitted on all the
        # texts, so they are not used where some texts were added after fitting.
        is_large = self.fitted_count == len(self.texts) > MOST_TEXTS_EXPANDED
        if is_large and isinstance(method, TermSpace) and method.expands and not self.has_vectors:
            return method.fitted_to_cluster(self._fitting().texts, Run(self.workers))
        return self._vectors

    @cached_property
    def index(self) -> "InvertedIndex":
        """The search index of all the texts."""
        from semkin.documents.search.inverted_index import InvertedIndex

        settings = self.settings
        index = self.known_index or InvertedIndex.empty(settings.knowledge, settings.own_stop_words)
        if len(index) < len(self.texts):
            index = index.extended(self.texts[len(index) :], self.workers)
        self.known_index = index
        return index

    def __getstate__(self) -> dict[str, Any]:
        """Arrays are pickled by value, since the index file that they lie in may be replaced."""
        state = {name: getattr(self, name) for name in self.__dataclass_fields__}
        if self.has_vectors:
            return state | {"stored": {}, "_vectors": self._vectors}
        return state | {"stored": dict(self.stored)}

    def positions(self, names: Iterable[Any]) -> list[int]:
        """The position of the text with each id, or -1."""
        if isinstance(self.ids, range):
            count = len(self.ids)
            return [int(n) if _is_whole(n) and 0 <= n < count else -1 for n in names]
        find = self._position_of.get
        return [find(n, -1) if isinstance(n, str) or _is_whole(n) else -1 for n in names]

    def mask_of(self, names: Iterable[Any], argument: str) -> Array:
        """Whether each text has one of these ids. An id that none has is an error."""
        if isinstance(names, Mapping):
            raise InputError(f"{argument} takes ids, and not a mapping; give its keys()")
        listed = as_list(names, argument)
        places = self.positions(listed)
        if unknown := [name for name, place in zip(listed, places, strict=True) if place < 0]:
            example = self.ids[0]
            is_other_type = isinstance(unknown[0], Integral) != isinstance(example, int)
            kind = f" of type {type(example).__name__}" if is_other_type else ""
            raise InputError(
                f"`{argument}=` takes ids{kind}, such as {example!r}; no text has {quoted(unknown)}"
            )
        mask = np.zeros(len(self.ids), bool)
        mask[places] = True
        return mask

    @cached_property
    def _position_of(self) -> dict[Id, int]:
        return dict(zip(self.ids, range(len(self.ids)), strict=True))


def _can_wait(settings: Settings, run: Run) -> bool:
    """Whether fitting may be put off until the vectors are first needed.

    That is so if fitting cannot fail, shows no progress, and is not needed to tell usable texts.
    """
    is_plain = settings.is_quick and not settings.own_stop_words
    return (
        settings.method in ("gloss", "tfidf") and is_plain and not (run.is_remote or run.progress)
    )


def _usable_before_fitting(method: Method, texts: Sequence[str]) -> Array:
    """Whether each text can be scored. Only those with no letter or digit have to be read."""
    has_letter = (text[:1].isalnum() or bool(_LETTER_OR_DIGIT.search(text)) for text in texts)
    usable = np.fromiter(has_letter, bool, len(texts))
    if not usable.all():  # A sign or an emoji may be a word too.
        doubtful = [texts[position] for position in np.flatnonzero(~usable).tolist()]
        usable[~usable] = method.usable(method.encode(doubtful, Run(1)))
    return usable


def _is_whole(name: Any) -> bool:
    """Whether this is Python's or NumPy's integer, and no bool. The first test is a shortcut."""
    return type(name) is int or (isinstance(name, Integral) and not isinstance(name, bool))


@dataclass(frozen=True)
class Stored:
    """Stands for a slice of the corpus's texts. A verb that gets it reuses their vectors."""

    part: slice


def at_positions(items: Sequence[Any], positions: Array) -> list[Any]:
    """The items at these positions. Each is fetched once, since it may come from a file."""
    if isinstance(items, range):  # These are ids that go by position.
        return list(positions.tolist())
    wanted, places = distinct(positions)
    return list(np.array([items[at] for at in wanted.tolist()], object)[places].tolist())


def named_texts(
    texts: Iterable[Any], ids: Iterable[Any] | None, old: Sequence[Id] = range(0)
) -> tuple[tuple[str, ...], Sequence[Id]]:
    """The checked texts, and the `old` ids followed by theirs. With no ids they go by position."""
    if ids is not None and any(isinstance(side, set | frozenset) for side in (texts, ids)):
        raise InputError("a set has no order by which to pair texts with ids; give lists")
    listed = tuple(checked_texts(texts))
    count = len(listed)
    if ids is None and isinstance(old, range):
        return listed, range(len(old) + count)
    # After `remove`, an old number may lie beyond the last position, so count on from the highest.
    is_numbered = ids is None and all(isinstance(name, int) for name in old)
    first = max(len(old), int(max(old, default=-1)) + 1) if is_numbered else len(old)
    new = range(first, first + count) if ids is None else as_list(ids, "ids")
    if len(new) != count:
        raise InputError(f"there are {count:,} texts and {len(new):,} ids")
    all_ids = (*old, *map(_checked_id, new))
    if len(set(all_ids)) < len(all_ids):
        repeated = quoted([name for name, uses in Counter(all_ids).items() if uses > 1])
        if ids is None:
            raise InputError(f"the new texts need ids, since their positions are taken: {repeated}")
        hint = "" if old else " (if these are labels, give them as y=)"
        raise InputError(f"each id must name one text, and these name several: {repeated}{hint}")
    return listed, all_ids


def _checked_id(name: Any) -> Id:
    if isinstance(name, str):
        return str(name)
    if isinstance(name, Integral):
        return int(name)
    raise InputError(f"ids must be strings or whole numbers, not {name!r:.60}")
