"""The weights and likenesses with which `match` scores a short text against a concept's names.

A *name* is a label or a synonym. The *head* of a text or name is its main noun, and the other words
are *modifiers*. A concept's *profile* has the words of all its names, of its ancestors' labels and
of its definition.

A *link* pairs a word of the text with a word like it in a name, and is worth their *likeness*, from
0 to 1. The links *cover* some share of the text's weight, and some of the name's. "What is left of"
a link or a score is a factor by which it is multiplied.

`benchmarks/fitting/match.py` searches for the `Parameters` on job titles and shopping queries.
Those of the heads were then moved by hand, to suit products' titles too: see
`benchmarks/categories.py`.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Parameters:
    synonym: float = 0.95
    """How alike two words are that share their commonest sense, where a word and itself have 1."""
    kind: float = 0.5
    """How alike a word is to one that it is a kind of."""
    gloss: float = 0.9
    """What the cosine of two words' glosses is multiplied by."""
    rarity: float = 1.5
    """The power of a word's IDF in its weight, in a text."""
    unlinked: float = 0.3
    """What a word's weight is multiplied by, if no word of the taxonomy is much like it."""
    name_rarity: float = 0.6
    """The power of a word's IDF in its weight, in a name."""
    name_head: float = 1.15
    """The weight of a name's head word, against a modifier's."""
    text_head: float = 1.5
    """The weight of a text's head word, if it has just one, against a modifier's."""
    aside: float = 0.9
    """The weight of a word in brackets, or after a preposition."""
    head_as_modifier: float = 0.85
    """What is left of a link from the text's head to a modifier in a name."""
    modifier_as_head: float = 0.8
    """What is left of a link from a modifier in the text to a name's head."""
    name_share: float = 0.5
    """How much it counts that the text covers the name, against the name covering the text."""
    profile_share: float = 0.4
    """How much a concept's profile counts, against its best name."""
    label_share: float = 0.2
    """What a word loses in a profile by being only in synonyms."""
    saturation: float = 0.1
    """In a profile, a word counts as the share of the names that have it, to this power."""


DEFAULT = Parameters()

# These are set by hand. The labelled sets have too few cases of each.
FAMILY_LIKENESS = 0.8
"""How alike two words of one family are, such as `teach` and `teacher`."""
TYPO_LIKENESS = 0.9
OTHER_POLARITY = 0.4
"""What is left of a link between a negated word and an affirmed one. `no thumb` is not far from
`Absent thumb`, which has no word of negation."""
OPPOSED_WORTH = 0.5
"""What is left of a score for a concept with the opposite of a word of the text."""
SYNONYM_WORTH = 0.9
"""What is left of a score for a name that is not the label."""
ANCESTOR_STRENGTHS = (0.7, 0.6, 0.5, 0.4)
"""What a word counts in a profile if it is in a parent's label, in a grandparent's, and so on."""
DEFINITION_STRENGTH = 0.4
LEAST_SCORE = 0.1
"""A concept with a lower score is no match."""
