"""What a `DocumentSpace` has made of its parameters and texts. It is made when first needed."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from semkin.documents.corpus import Corpus, Id
from semkin.documents.methods.method import Method
from semkin.documents.pending import Pending
from semkin.documents.settings import Settings
from semkin.errors import UnsupportedError

if TYPE_CHECKING:
    from semkin.documents.search.searcher import Searcher

PARAMETERS = ("method", "dims", "weight", "measure", "stop_words", "taxonomy", "encoder")


class State(NamedTuple):
    settings: Settings
    method: Method
    corpus: Corpus | None


class SpaceState:
    encoder: Any
    _made: State | None
    _pending: Pending | None
    _kept: dict[Any, Any]

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, value)
        if name in PARAMETERS:  # What was made under the old value must not answer for the new.
            self._become(None)

    @property
    def _state(self) -> State:
        if self._made is None:
            if (pending := self._pending) is None:
                self._made = self._unfitted()
            else:
                method, batch = pending.finish()
                self._made = State(pending.settings, method, replace(pending.corpus, batch=batch))
        return self._made

    def _unfitted(self) -> State:
        settings = Settings.checked(**self.get_params())
        return State(settings, settings.unfitted(self.encoder), None)

    def _become(self, state: State | Pending | None) -> Self:
        self._made, self._pending = (None, state) if isinstance(state, Pending) else (state, None)
        self._kept = {}
        self._searching: Searcher | None = None
        return self

    def _corpus(self, work: str) -> Corpus:
        if self._state.corpus is None:
            raise UnsupportedError(f"this space holds no texts to {work}; call fit first")
        return self._state.corpus

    @property
    def texts(self) -> Sequence[str]:
        """The corpus, in order."""
        return corpus.texts if (corpus := (self._pending or self._state).corpus) else ()

    @property
    def ids(self) -> Sequence[Id]:
        """The id of each text of the corpus, or its position if it was given none."""
        return corpus.ids if (corpus := (self._pending or self._state).corpus) else range(0)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The arguments that the space was made with, as scikit-learn asks for them.

        Args:
            deep: Ignored.

        Returns:
            Each one's value, by name.

        Example:
            >>> semkin.DocumentSpace(dims=50).get_params()["dims"]
            50
        """
        return {name: getattr(self, name) for name in PARAMETERS}

    def __getstate__(self) -> dict[str, Any]:
        made = self._state if self._pending else self._made
        return {**vars(self), "_made": made, "_pending": None, "_kept": {}, "_searching": None}

    def __repr__(self) -> str:
        given = {name: value for name, value in self.get_params().items() if value is not None}
        return f"DocumentSpace({', '.join(f'{n}={value!r:.60}' for n, value in given.items())})"
