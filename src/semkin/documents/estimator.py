"""A `DocumentSpace` as a transformer of scikit-learn."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, Self

import numpy as np

from semkin.documents.corpus import checked_texts
from semkin.documents.methods.method import encoded
from semkin.documents.state import PARAMETERS, SpaceState
from semkin.documents.text_comparison import report_unusable
from semkin.engine.arrays import Array
from semkin.errors import InputError, check_choice
from semkin.verbs.options import TextMethod
from semkin.verbs.run import Run


class Estimator(SpaceState, ABC):
    method: TextMethod
    dims: int | None

    @abstractmethod
    def fit(self, texts: Iterable[str]) -> Self: ...

    def transform(
        self, texts: Iterable[str], *, workers: Any = None, progress: bool = False
    ) -> Any:
        """The vectors of texts. `onto`, `best-match` and `hybrid` have none.

        Args:
            texts: Strings, or a table with one column of them.
            workers: A number of threads (by default, one for each core), or a Dask client.
            progress: Show a bar on standard error.

        Returns:
            A row for each text: dense with `dims` or `ssm`, and otherwise a SciPy CSR array.

        Example:
            >>> space = semkin.DocumentSpace("tfidf").fit(["red wine", "red apples"])
            >>> space.transform(["apples"]).data
            array([1.])
        """
        settings, method, _ = self._state
        batch = encoded(method, checked_texts(_one_column(texts)), Run(workers, None, progress))
        vectors = method.vectors(batch)
        report_unusable(settings, method.usable(batch), None)
        return vectors

    def fit_transform(self, texts: Iterable[str], y: object = None) -> Any:
        """Take these texts as the corpus, and give their vectors.

        Args:
            texts: Strings, or a table with one column of them.
            y: Ignored. It is there for scikit-learn's pipelines.

        Returns:
            A row for each text, as from `transform`.

        Example:
            >>> texts = ["My printer jams", "The printer is jammed", "Refund me", "I want a refund"]
            >>> semkin.DocumentSpace(dims=2).fit_transform(texts).shape
            (4, 2)
        """
        vectors = self.fit(_one_column(texts))._state.method.vectors(
            self._corpus("transform").batch
        )
        return vectors.copy()  # Later steps may write to it, and it may be the corpus's own.

    def get_feature_names_out(self, input_features: object = None) -> Array:
        """The name of each column of `transform`, in a fitted space.

        A term's column has its name, which for a small word starts with an underscore. That of a
        defining word starts with `gloss:`, and that of a trigram with `letters:`. Dense
        columns are numbered: `svd0` and up, and `encoder0` and up.

        Args:
            input_features: Ignored. It is there for scikit-learn's pipelines.

        Returns:
            An array of distinct strings.

        Example:
            >>> space = semkin.DocumentSpace("tfidf").fit(["Cats purr", "A cat hunts"])
            >>> sorted(space.get_feature_names_out())
            ['_a', 'cat', 'hunt', 'purr']
        """
        batch = self._corpus("name features after").batch
        return np.array(self._state.method.feature_names(batch), object)

    def set_params(self, **parameters: Any) -> Self:
        """Change parameters, and forget the corpus.

        Args:
            **parameters: New values for any of the arguments of `DocumentSpace`.

        Returns:
            The space itself.

        Example:
            >>> semkin.DocumentSpace().set_params(method="tfidf")
            DocumentSpace(method='tfidf')
        """
        for name in parameters:
            check_choice("parameter", name, PARAMETERS)
        for name, value in parameters.items():
            setattr(self, name, value)
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return bool(self._pending or (self._made and self._made.corpus))

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import InputTags, Tags, TargetTags, TransformerTags

        return Tags(
            estimator_type=None,
            target_tags=TargetTags(required=False),
            transformer_tags=TransformerTags(preserves_dtype=[]),
            input_tags=InputTags(two_d_array=False, string=True),
            requires_fit=self.method in ("ssm", "hybrid") or self.dims is not None,
        )


def _one_column(texts: Any) -> Any:
    """A `ColumnTransformer` hands over a table where its column was named in a list."""
    if len(getattr(texts, "shape", ())) != 2:
        return texts
    if (width := texts.shape[1]) != 1:
        raise InputError(f"a space reads one column of texts, not {width}; give each its own")
    return np.asarray(texts, object)[:, 0]
