"""Wrapping a `DocumentSpace` as a `System`, so that `evaluate` can score rated pairs of texts."""

import warnings
from collections.abc import Mapping
from typing import Any

from semkin import measures
from semkin.api import Taxonomy
from semkin.documents.settings import WORD_METHODS, Settings
from semkin.documents.space import DocumentSpace
from semkin.engine.arrays import Array
from semkin.errors import InputError, SemkinWarning
from semkin.evaluation._ratings import Ratings
from semkin.evaluation._systems import System
from semkin.verbs.options import TEXT_MEASURE, TEXT_OPTIONS


class TextSystem(System):
    """Scores pairs of texts by a space.

    A space with no corpus is first fitted on the rated texts if its method needs that, or with
    `fit`.
    """

    def __init__(self, space: DocumentSpace, fit: bool, workers: int | None) -> None:
        self.space = space
        self.fit = fit
        self.workers = workers
        self._settings = settings = Settings.checked(**space.get_params())
        self.name = settings.method
        self.parameters = {}
        # `dims` is the size of an SVD space, which must be fitted. `gloss` may do without one.
        if settings.dims or self.name == "gloss":
            self.parameters["dims"] = settings.dims
        if settings.weight is not None:
            self.parameters["weight"] = settings.weight
        if settings.encoder_name:
            self.parameters["encoder"] = settings.encoder_name
        if settings.encoder_weight is not None:
            self.parameters["encoder_weight"] = settings.encoder_weight
        if measure := settings.measure:
            self.parameters |= {"measure": measure.name, **measure.parameters}
            self.is_distance = measure.is_distance
            if self.is_distance:
                self.worst = measure._worst(settings.knowledge)

    def changed(self, parameters: Mapping[str, Any]) -> "TextSystem":
        """A new system with these parameters. Those that the space lacks go to its measure."""
        of_space = self.space.get_params()
        of_measure = dict(parameters)
        of_space |= {name: of_measure.pop(name) for name in parameters if name in of_space}
        if of_measure:
            of_space["measure"] = measures.get(of_space["measure"] or TEXT_MEASURE, **of_measure)
        space = DocumentSpace(**of_space)
        if self.space.texts:
            space.fit(self.space.texts)
        return TextSystem(space, self.fit, self.workers)

    def scores(self, ratings: Ratings) -> Array:
        space = self.space
        if not space.texts and (self.fit or self._settings.dims):
            with warnings.catch_warnings():
                # Texts without a usable word are reported as coverage.
                warnings.simplefilter("ignore", SemkinWarning)
                texts = sorted({*ratings.left, *ratings.right})
                space = DocumentSpace(**space.get_params()).fit(texts, workers=self.workers)
        return space.paired(ratings.left, ratings.right, on_unknown="nan", workers=self.workers)


def text_systems(
    methods: list[Any],
    word_measures: list[Any],
    taxonomy: Taxonomy,
    fit: bool = False,
    workers: int | None = None,
    lang: str | None = None,
) -> list[TextSystem]:
    """A system for each method, which is a name or a `DocumentSpace`.

    A named method that compares words gets a system for each of `word_measures`.
    """
    if word_measures and not any(method in WORD_METHODS for method in methods):
        takers = ", ".join(WORD_METHODS)
        raise InputError(f"these are texts, so a measure needs one of the methods {takers}")
    spaces = []
    for method in methods or [TEXT_OPTIONS["method"].default]:
        if isinstance(method, DocumentSpace):
            if lang is not None:
                raise InputError("a DocumentSpace has its own language; give `lang=` to it")
            spaces.append(method)
        else:
            takes_measures = word_measures and method in WORD_METHODS
            for measure in word_measures if takes_measures else [None]:
                spaces.append(DocumentSpace(method, measure=measure, taxonomy=taxonomy, lang=lang))
    return [TextSystem(space, fit, workers) for space in spaces]
