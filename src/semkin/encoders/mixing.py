"""Mixing two scores of a pair of texts: semkin's own, *by words*, and a neural encoder's cosine.

The mix is a weighted mean. Similarity, search and `match` all use it.
"""

from dataclasses import dataclass

import numpy as np

from semkin.engine.arrays import Array
from semkin.errors import InputError
from semkin.measures.measure import check_number

DEFAULT_WEIGHT = 0.5
DEFAULT_SEARCH_WEIGHT = 0.6


def checked_weight(weight: float | None, has_encoder: bool) -> float | None:
    """The user's `encoder_weight`. None leaves it to the defaults."""
    if weight is None:
        return None
    if not has_encoder:
        raise InputError("`encoder_weight=` needs an encoder; give one in `encoder=`")
    check_number("encoder_weight", weight, lambda weight: 0 <= weight <= 1, "from 0 to 1")
    return float(weight)


@dataclass(frozen=True)
class Mix:
    """A weighted mean of two scores, in which the encoder's has `weight`."""

    weight: float

    @classmethod
    def of(cls, weight: float | None, default: float = DEFAULT_WEIGHT) -> "Mix":
        return cls(default if weight is None else weight)

    def parts(self, by_words: Array, cosines: Array) -> tuple[Array, Array]:
        """What each of the two adds to the mean."""
        return (1 - self.weight) * by_words, self.weight * cosines

    def mean(self, by_words: Array, cosines: Array) -> Array:
        """Where one score is undefined, the other stands alone."""
        mean: Array = np.add(*self.parts(by_words, cosines))
        undefined = np.isnan(mean)
        # `fmax` passes over a NaN, and so picks the score that is defined.
        mean[undefined] = np.fmax(by_words[undefined], cosines[undefined])
        return mean

    def is_found(self, by_words: Array, cosines: Array, least_cosine: float) -> Array:
        """A mask of the candidates that belong in a ranking. `by_words` marks those that the words
        found.

        Everything has some cosine, so a candidate that no word leads to needs `least_cosine`. At a
        weight of 0 or 1, one side decides alone.
        """
        if self.weight == 0:
            return by_words
        if self.weight == 1:
            return cosines > 0
        return np.asarray(by_words | (cosines >= least_cosine))
