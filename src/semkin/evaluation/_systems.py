"""`System`: one interface over all that `evaluate` can score rated pairs with.

`MeasureSystem`, here, is a measure on words or concepts. Methods for texts have another subclass.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from semkin import measures
from semkin.api import Taxonomy
from semkin.engine.arrays import Array
from semkin.evaluation._ratings import Ratings
from semkin.measures import Measure
from semkin.verbs.comparison import LEFT, RIGHT


class System(ABC):
    """Whatever scores rated pairs, and can be made again with other parameters."""

    name: str
    parameters: dict[str, Any]
    """What may be tuned, with its present value."""
    is_distance = False
    worst = 0.0
    """The score of the least alike pair that there can be."""

    @abstractmethod
    def changed(self, parameters: Mapping[str, Any]) -> "System": ...

    @abstractmethod
    def scores(self, ratings: Ratings) -> Array:
        """A score for each pair, or NaN."""

    def likeness(self, scores: Array) -> Array:
        """The scores, negated if they are distances, and with a low value in place of each NaN.

        That value is `worst` or the lowest score, whichever is lower and finite, and else 0.
        """
        sign = -1 if self.is_distance else 1
        scored = np.isfinite(scores)
        bounds = [sign * self.worst, (sign * scores[scored]).min(initial=math.inf)]
        return np.where(scored, sign * scores, min(filter(math.isfinite, bounds), default=0))


class MeasureSystem(System):
    def __init__(self, measure: Measure, taxonomy: Taxonomy, options: Mapping[str, Any]) -> None:
        self.measure = measure
        self.taxonomy = taxonomy
        self.options = options
        senses = options.get("senses") or measure._default_senses
        self.name = measure.name
        self.parameters = measure.parameters | {"senses": senses}
        self.is_distance = measure.is_distance
        self.worst = float(measure._worst(taxonomy._knowledge))

    def changed(self, parameters: Mapping[str, Any]) -> "MeasureSystem":
        of_measure = dict(parameters)
        options = dict(self.options)
        if "senses" in of_measure:  # It is tuned as a parameter, but is an option of the verbs.
            options["senses"] = of_measure.pop("senses")
        return MeasureSystem(measures.get(self.measure, **of_measure), self.taxonomy, options)

    def scores(self, ratings: Ratings) -> Array:
        options: Any = {**self.options, "measure": self.measure, "on_unknown": "nan"}
        verbs = self.taxonomy.concepts if ratings.kind == "concepts" else self.taxonomy.words
        # The ratings' own parts of speech are used only on a wordnet, and if the user gave none.
        if not ratings.pos or "pos" in options or not self.taxonomy._knowledge.is_wordnet:
            whole: Array = verbs.paired(ratings.left, ratings.right, **options)
            return whole
        scores = np.empty(len(ratings))
        for (left_pos, right_pos), rows in ratings.rows_by_pos().items():
            part = ratings.subset(ratings.name, rows)
            if left_pos == right_pos:
                options["pos"] = left_pos or None
                scores[rows] = verbs.paired(part.left, part.right, **options)
            else:
                scores[rows] = self._across(part.left, part.right, (left_pos, right_pos))
        return scores

    def _across(self, left: Sequence[str], right: Sequence[str], pos: tuple[str, str]) -> Array:
        """Score pairs whose two sides have different parts of speech.

        The verbs take one `pos` for both sides, so here each side is looked up by itself.
        """
        options = {name: value for name, value in self.options.items() if name != "workers"}
        first, second = (
            self.taxonomy.words._comparison(measure=self.measure, pos=side or None, **options)
            for side in pos
        )
        sides = first.encode(list(left), LEFT, False), second.encode(list(right), RIGHT, False)
        return first.scorer.pairs(*sides)


def labels_of(systems: Sequence[System]) -> list[str]:
    """Each system's name, with the parameters that tell it from others of that name."""
    labels: list[str] = []
    for system in systems:
        namesakes = [other.parameters for other in systems if other.name == system.name]
        differing = {
            key: value
            for key, value in system.parameters.items()
            if any(repr(other.get(key, value)) != repr(value) for other in namesakes)
        }
        label = f"{system.name}({settings_text(differing)})" if differing else system.name
        labels.append(f"{label} #{len(labels) + 1}" if label in labels else label)
    return labels


def settings_text(parameters: Mapping[str, Any]) -> str:
    return ", ".join(f"{key}={value!s:.40}" for key, value in parameters.items())
