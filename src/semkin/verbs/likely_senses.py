"""Computes the *discount* of each sense for `senses="likely"`: a factor from 0 to 1 on its scores,
which is lower the rarer the sense is.

A sense's *weight* is about its tag count. Word `i` has the next `sizes[i]` senses.
"""

import numpy as np

from semkin.engine.arrays import Array, starts_of

# Both were chosen with `benchmarks/fitting/senses.py`.
STEEPNESS = 0.08
COMMON_WEIGHT = 20.0
"""A sense that weighs this much is common, however much commoner another one is."""


def sense_discounts(
    weights: Array,
    sizes: Array,
    inflected: Array,
    steepness: float = STEEPNESS,
    common_weight: float = COMMON_WEIGHT,
) -> Array:
    """For runs of senses, exp(-steepness · ln² rarity), where a sense's rarity is how many times
    the word's commonest sense outweighs it.

    The square spares a sense that is only a little rarer: with few tags, that may be chance.

    `inflected` marks the senses that a word has only as a form of another, as `saw` has those of
    `see`. The word's own senses are weighed only against each other.
    """
    sizes = sizes[sizes > 0]
    heads = starts_of(sizes)[:-1]
    commonest = np.maximum.reduceat(weights, heads).repeat(sizes)
    if inflected.any():
        # The tags of `see` say nothing of how often `saw` is the tool.
        uninflected_weights = np.where(inflected, 0, weights)
        commonest_uninflected = np.maximum.reduceat(uninflected_weights, heads).repeat(sizes)
        commonest = np.where(inflected, commonest, commonest_uninflected)
    rarity = np.maximum(np.minimum(commonest, common_weight) / weights, 1)
    discounts: Array = np.exp(-steepness * np.log(rarity) ** 2)
    return discounts


def shares_of_likeliest(probabilities: Array, sizes: Array) -> Array:
    """The discounts under a context: each sense's probability over that of its word's likeliest."""
    sizes = sizes[sizes > 0]
    likeliest = np.maximum.reduceat(probabilities, starts_of(sizes)[:-1]).repeat(sizes)
    return np.asarray(probabilities / likeliest)
