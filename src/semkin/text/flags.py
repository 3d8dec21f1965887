"""The facts about a token that are a yes or a no, one bit each."""

# How a token stands to the word before it. These depend on its place.
ATTACHED = 1 << 0
"""No space parts them, as with the `GB` of `128GB`."""
AFTER_HYPHEN = 1 << 1
AFTER_SLASH = 1 << 2
SAME_WORD = 1 << 3
"""The two were written as one: the `not` of `don't`, and the `watch` of `smartwatch`."""
STARTS_LINE = 1 << 4
"""A sentence was wrapped just before it."""

# How it is written.
CAPITALISED = 1 << 5
ALL_CAPITALS = 1 << 6
HAS_LOWER_CASE = 1 << 7

# What it is.
PUNCTUATION = 1 << 8
"""The end of a text is punctuation too."""
BREAK = 1 << 9
"""Punctuation that lays a text out: a line break, a tab, a bullet, or a dash between spaces."""
SIGN = 1 << 10
NUMBER = 1 << 11
UNSPACED = 1 << 12
"""A character of a script that puts no spaces between words."""
PHRASE = 1 << 13
STOP_WORD = 1 << 14
IGNORED = 1 << 15
"""One of the user's own stop words."""
NEGATION = 1 << 16
KNOWN = 1 << 17
"""The dictionary has it, in some form."""
GIVEN_NAME = 1 << 18
ACRONYM = 1 << 19
"""Its capitals make it another word: `AIDS`, `US`."""
MODIFIER = 1 << 20
"""Mostly an adjective or an adverb."""
FINITE_VERB = 1 << 21
"""Mostly a verb in the past tense, or in the third person."""

# What the reader's own rules ask of it.
SURNAME = 1 << 22
EVERYDAY = 1 << 23
"""It is common in lower case."""
DETERMINER = 1 << 24
NUMBER_WORD = 1 << 25
TAKES_NUMERAL = 1 << 26
OPENS_COMPOUND = 1 << 27
CLOSES_COMPOUND = 1 << 28
SEVERAL_WORDS = 1 << 29
AMBIGUOUS = 1 << 30
"""Its neighbours may show it to be its `second` reading."""

NO_WORD = PUNCTUATION | SIGN | UNSPACED | PHRASE
CASE = CAPITALISED | ALL_CAPITALS | HAS_LOWER_CASE
