"""The fitted weights and penalties of `best-match`, which scores two texts by aligning their words.

docs/sentences.md has the formulas in which they stand.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Parameters:
    """`benchmarks/fitting/best_match.py` prints these, from STS-B's training pairs alone."""

    # The weight of a word.
    rarity_power: float = 1.57
    """A word weighs its IDF to this power."""
    stop_word: float = 1.55
    """A stop word's factor, on top of the one that the `gloss` method gives it."""

    # How much each kind of evidence adds to the likeness of two words.
    glosses: float = 2.13
    synonyms: float = 10.2
    neighbours: float = 1.13
    """For a sense of one word that is a parent or a relative of a sense of the other."""
    siblings: float = 3.47
    """Counts against: a cat and a dog have much in common, yet one is not said for the other."""

    # The score is the matched share of the words to a power, which falls with the texts' length.
    power: float = 0.904
    length_power: float = 0.323

    # Each penalty multiplies the score by one of these.
    negation: float = 0.897
    opposites: float = 0.759
    numbers: float = 0.851


FITTED = Parameters()
