"""The *traits* of a dictionary's spelling: facts that are a yes or a no, one bit each.

Unlike its flags, these are not copied to its tokens. Only a few rules ask for them.
"""

IRREGULAR = 1 << 0
"""No stemmer takes it to its lemma, as with `mice`."""
ALSO_ACRONYM = 1 << 1
"""In capitals it is another word, as `aids` is."""
ALSO_GIVEN_NAME = 1 << 2
"""It is a common word and a given name too, as `bill` is."""
COMPOUND_PART = 1 << 3
"""A word of which a new compound may be made."""
RARE_PART = 1 << 4
"""A `COMPOUND_PART` of three letters that is seldom a noun or an adjective.

Within a longer word, it may as well be a syllable of a name."""
