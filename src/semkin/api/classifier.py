"""`Taxonomy.with_examples` as a scikit-learn estimator. It needs no scikit-learn of its own."""

import inspect
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, Self

import numpy as np

from semkin.api.taxonomy import Taxonomy
from semkin.engine.arrays import Array
from semkin.engine.threads import slices, thread_count
from semkin.errors import InputError
from semkin.linking.examples.labelled import Examples, checked_examples
from semkin.linking.matching.ranking import SCORES_AT_ONCE, batches
from semkin.verbs.comparison import as_list
from semkin.verbs.texts import checked_texts


class ConceptClassifier:
    """Sorts texts into a taxonomy's concepts, in scikit-learn's pipelines and searches.

    Args:
        taxonomy: The concepts. Any examples that it has are replaced.
        encoder: As in `Taxonomy.with_examples`.
        encoder_weight: Likewise.
        workers: Likewise.

    Attributes:
        taxonomy_: After `fit`, the taxonomy with the examples.
        classes_: Every concept, with examples or without, and written as in `y` if it is there.

    Example:
        >>> shop = semkin.from_edges([("Sofas", "Furniture"), ("Lamps", "Lighting")])
        >>> model = semkin.ConceptClassifier(shop).fit(["Ektorp", "Hektar"], ["Sofas", "Lamps"])
        >>> model.predict(["Ektorp 3-seat", "desk lamp"]).tolist()
        ['Sofas', 'Lamps']
    """

    def __init__(
        self,
        taxonomy: Taxonomy | None = None,
        *,
        encoder: Any = None,
        encoder_weight: float | None = None,
        workers: int | None = None,
    ) -> None:
        self.taxonomy = taxonomy
        self.encoder = encoder
        self.encoder_weight = encoder_weight
        self.workers = workers

    def fit(self, X: Iterable[str], y: Iterable[Any]) -> Self:
        """Learn from texts and their concepts.

        Args:
            X: The texts.
            y: The concept of each.

        Returns:
            This classifier.

        Example:
            >>> shop = semkin.from_edges([("Sofas", "Furniture")])
            >>> semkin.ConceptClassifier(shop).fit(["Ektorp"], ["Sofas"]).classes_.tolist()
            ['Furniture', 'Sofas']
        """
        if not isinstance(self.taxonomy, Taxonomy):
            raise InputError(f"ConceptClassifier needs a taxonomy, not {self.taxonomy!r:.60}")
        knowledge = self.taxonomy._knowledge
        texts = _texts(X)
        labels = list(as_list(y, "y"))
        # `rows` are the examples that have both a text and a concept.
        _, concepts, rows = checked_examples(knowledge, texts, labels)
        given = {concept: labels[row] for concept, row in zip(concepts.tolist(), rows, strict=True)}
        # A concept's class is its label as `given` in `y`, or else its own name.
        classes: dict[int, Any] = dict(enumerate(knowledge.names))
        if not any(isinstance(label, str) for label in given.values()):
            # Numbers cannot be mixed with names, so a concept without a number is no class.
            classes = {}
            for concept in range(knowledge.graph.concept_count):
                with suppress(ValueError):
                    classes[concept] = int(knowledge.source_id(concept))
        classes |= given
        # The classes come out sorted, which `score` relies on.
        self.classes_, firsts = np.unique(list(classes.values()), return_index=True)
        self._concepts = np.array(list(classes))[firsts]  # The concept of each of `classes_`.
        settings = {name: getattr(self, name) for name in ("encoder", "encoder_weight", "workers")}
        self.taxonomy_ = self.taxonomy.with_examples(texts, labels, **settings)
        return self

    def predict_proba(self, X: Iterable[str]) -> Array:
        """The probability of each class.

        Args:
            X: Texts. One that says nothing gets the classes' shares among the examples.

        Returns:
            A row for each text, which adds up to 1, and a column for each of `classes_`.

        Example:
            >>> shop = semkin.from_edges([("Sofas", "Furniture")])
            >>> semkin.ConceptClassifier(shop).fit(["Ektorp"], ["Sofas"]).predict_proba([""])
            array([[0., 1.]])
        """
        blocks = list(self._probabilities(X))
        return np.concatenate([np.zeros((0, len(self.classes_))), *blocks])

    def predict(self, X: Iterable[str]) -> Array:
        """The likeliest class of each text.

        Args:
            X: Texts.

        Returns:
            One of `classes_` for each.

        Example:
            >>> shop = semkin.from_edges([("Sofas", "Furniture")])
            >>> semkin.ConceptClassifier(shop).fit(["Ektorp"], ["Sofas"]).predict(["couch"])[0]
            np.str_('Sofas')
        """
        best = [block.argmax(axis=1) for block in self._probabilities(X)]
        return np.asarray(self.classes_[np.concatenate([np.zeros(0, np.int64), *best])])

    def score(self, X: Iterable[str], y: Iterable[Any], sample_weight: Any = None) -> float:
        """The accuracy of `predict`.

        Args:
            X: Texts.
            y: Their right concepts.
            sample_weight: How much each text counts.

        Returns:
            The share of right answers.

        Example:
            >>> model = semkin.ConceptClassifier(semkin.from_edges([("Sofas", "Furniture")]))
            >>> model.fit(["Ektorp"], ["Sofas"]).score(["couch"], ["Sofas"])
            1.0
        """
        texts = _texts(X)
        # Concepts are compared, not classes, since `y` may write a concept in another way.
        found = self._concepts[np.searchsorted(self.classes_, self.predict(texts))]
        _, right, rows = checked_examples(self.taxonomy_._knowledge, texts, y)
        weights = None if sample_weight is None else np.asarray(sample_weight)[rows]
        return float(np.average(found[rows] == right, weights=weights))

    def _probabilities(self, texts: Iterable[str]) -> Iterator[Array]:
        """Yield the rows of `predict_proba`, a block at a time."""
        if not hasattr(self, "taxonomy_"):
            raise _not_fitted()
        listed = _texts(texts)
        knowledge = self.taxonomy_._knowledge
        count = knowledge.graph.concept_count
        examples = Examples.of(knowledge)
        names = examples.ranker(self.taxonomy_._encoder, None)  # Scores by the concepts' names.
        is_class = np.isin(np.arange(count), self._concepts)
        shares = np.bincount(examples.concepts, minlength=count) / len(examples.concepts)
        for batch in map(listed.__getitem__, batches(listed)):
            # `score` takes a slice of the batch, and gives each text's probability of each concept.
            score = examples.model(names).scorer(names, batch, is_class, thread_count(self.workers))
            for block in map(score, slices(len(batch), SCORES_AT_ONCE // count + 1)):
                block[~block.any(axis=1)] = shares  # A text that says nothing has a row of zeros.
                yield block[:, self._concepts]

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The settings, for scikit-learn.

        Args:
            deep: Ignored.

        Returns:
            Each argument of the constructor.

        Example:
            >>> semkin.ConceptClassifier(workers=1).get_params()["workers"]
            1
        """
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **settings: Any) -> Self:
        """Change settings for the next `fit`, for scikit-learn.

        Args:
            **settings: Arguments of the constructor.

        Returns:
            This classifier.

        Example:
            >>> semkin.ConceptClassifier().set_params(workers=1).workers
            1
        """
        if unknown := settings.keys() - self.get_params().keys():
            raise InputError(f"ConceptClassifier has no setting {min(unknown)!r}")
        vars(self).update(settings)
        return self

    def __sklearn_tags__(self) -> Any:
        # scikit-learn calls this, to learn that this is a classifier whose input is strings.
        from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags

        return Tags(
            estimator_type="classifier",
            target_tags=TargetTags(required=True),
            classifier_tags=ClassifierTags(),
            input_tags=InputTags(string=True, two_d_array=False),
        )

    def __repr__(self) -> str:
        return f"ConceptClassifier({self.taxonomy!r})"


def _texts(given: Any) -> list[str]:
    """The texts of a list, or of a table with one column, which is what a pipeline may give."""
    is_column = getattr(given, "shape", ())[1:] == (1,)
    return checked_texts(np.asarray(given, object)[:, 0] if is_column else given)


def _not_fitted() -> Exception:
    """The error for a use before `fit`: scikit-learn's own if that is installed, or else ours."""
    problem = "this ConceptClassifier is not fitted; call `fit` first"
    with suppress(ImportError):
        from sklearn.exceptions import NotFittedError

        error: Exception = NotFittedError(problem)
        return error
    return InputError(problem)
