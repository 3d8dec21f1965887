"""The facts about a token that are a yes or a no, one bit each.

The first five depend on where the token stands, and are its *marks*. The others belong to its row
in the vocabulary.
"""

# How a token stands to the word before it.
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
"""A symbol or an emoji."""
NUMBER = 1 << 11
UNSPACED = 1 << 12
"""A character of a script that puts no spaces between words."""
PHRASE = 1 << 13
"""A row that stands for several tokens, such as `heart attack`."""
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

# Facts for the reader's own rules, which settle capitals, numbers and compounds.
SURNAME = 1 << 22
EVERYDAY = 1 << 23
"""It is common in lower case."""
DETERMINER = 1 << 24
"""Such as `the` or `my`."""
NUMBER_WORD = 1 << 25
"""It may end a number of several words, as `five` and `million` do."""
TAKES_NUMERAL = 1 << 26
"""A Roman numeral may follow it, as in `type II`."""
OPENS_COMPOUND = 1 << 27
"""It is the first part of a compound that may be written apart: the `key` of `key board`."""
CLOSES_COMPOUND = 1 << 28
SEVERAL_WORDS = 1 << 29
"""Its norm has a space: `do not` for `don't`."""
AMBIGUOUS = 1 << 30
"""Its neighbours may show it to be another word: see `capitals.py`."""

NO_WORD = PUNCTUATION | SIGN | UNSPACED | PHRASE
"""A token with any of these is not a single word of its own."""
CASE = CAPITALISED | ALL_CAPITALS | HAS_LOWER_CASE
