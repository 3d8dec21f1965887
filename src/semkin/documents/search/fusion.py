"""Mixing the ranking by words with that by a neural encoder's cosines, for hybrid search.

A text's score is a weighted mean of the two. Only the best texts of each ranking take part.
"""

from typing import NamedTuple

import numpy as np

from semkin.encoders.mixing import Mix
from semkin.engine.arrays import Array

FUSED = 100
"""How many of each ranking's best texts take part, unless more are asked for."""
LEAST_COSINE = 0.25
"""A text that the words did not find is a hit only from this cosine up."""


class Fused(NamedTuple):
    """Texts, best first, and the two parts of the score of each."""

    positions: Array
    from_words: Array
    from_encoder: Array


def fused(
    positions: Array, scores: Array, cosines: Array, allowed: Array | None, mix: Mix
) -> Fused:
    """Rank one query's texts by a mix of their cosines and their scores by words.

    `positions` and `scores` are the query's hits by words, best first, and -1 pads `positions`.
    Each score is divided by the best. `cosines` and the mask `allowed` have a value for every text.
    """
    depth = len(positions)
    hits = positions[positions >= 0]
    by_words = np.zeros(len(cosines))
    by_words[hits] = scores[: len(hits)] / scores[0]
    is_found = mix.is_found(by_words > 0, cosines, LEAST_COSINE)
    (texts,) = (is_found if allowed is None else is_found & allowed).nonzero()
    # Keep the hits by words, and the `depth` best texts by cosine.
    if len(texts) > depth:
        lowest_of_best = np.partition(cosines[texts], -depth)[-depth]
        texts = texts[(cosines[texts] >= lowest_of_best) | (by_words[texts] > 0)]
    from_words, from_encoder = mix.parts(by_words[texts], cosines[texts].clip(0).round(6))
    order = np.argsort(-(from_words + from_encoder), kind="stable")
    return Fused(texts[order], from_words[order], from_encoder[order])
