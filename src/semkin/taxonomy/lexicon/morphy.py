"""WordNet's Morphy: the base forms that an inflected English word may have.

A *rule of detachment* replaces an ending: `("ies", "y")` takes `ponies` to `pony`. There are rules
for each part of speech (`pos`): nouns, verbs and adjectives. Irregular forms are not handled here.
A `key` is a word in its normalised spelling, in lower case.
"""

import re

# `spammed` and `spamming` are forms of `spam`.
_DOUBLED_CONSONANTS = [
    (letter * 2 + ending, letter) for letter in "bdfgklmnprtvz" for ending in ("ed", "ing")
]
_ENDINGS = {
    "n": (
        ("s", ""), ("ses", "s"), ("xes", "x"), ("zes", "z"), ("ches", "ch"), ("shes", "sh"),
        ("men", "man"), ("ies", "y"),
    ),
    "v": (
        ("s", ""), ("ies", "y"), ("es", ""), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", ""),
        # Morphy leaves these to its lists, which lack `readied`, `spammed` and many more.
        ("ied", "y"), ("ying", "ie"), ("cked", "c"), ("cking", "c"), ("zzes", "z"),
        *_DOUBLED_CONSONANTS,
    ),
    "a": (("er", ""), ("est", ""), ("er", "e"), ("est", "e")),
}  # fmt: skip

INFLECTED_ENDINGS = ("s", "sful", "men", "ed", "ing", "er", "est")
"""Each rule's ending ends with one of these."""
_RULES_BY_LAST_LETTER = {
    (pos, letter): [rule for rule in rules if rule[0].endswith(letter)]
    for pos, rules in _ENDINGS.items()
    for letter in "sndgrt"
}

_VOWEL = re.compile("[aeiouy]")
# An adjective of one or two letters, or a Roman numeral, has no comparative: `liver` is no form
# of `liv`, which WordNet has for 54.
_SHORT_OR_NUMERAL = re.compile(r"..?|c*(xc|xl|l?x*)(ix|iv|v?i*)")


def detached(key: str, pos: str) -> list[str]:
    """Candidates by the rules of detachment. Only those in the lexicon are base forms."""
    if pos == "n" and key.endswith("sful"):  # `cupsful` is a plural of `cupful`.
        return [base + "ful" for base in detached(key[:-3], pos)]
    if pos == "n" and (len(key) <= 2 or key.endswith("ss")):
        return []
    bases = [
        key.removesuffix(ending) + replacement
        for ending, replacement in _RULES_BY_LAST_LETTER.get((pos, key[-1:]), ())
        if key.endswith(ending) and _may_detach(key.removesuffix(ending), ending)
    ]
    return [base for base in bases if pos != "a" or not _SHORT_OR_NUMERAL.fullmatch(base)]


def _may_detach(rest: str, ending: str) -> bool:
    """Whether `ending` can be an inflection when `rest` is what stands before it."""
    if ending in ("er", "est", "ed", "ing"):
        # These follow a syllable: `lest` is no form of `l`, nor `bing` of `be`. The verb `tsk` is
        # a syllable with no vowel.
        return bool(_VOWEL.search(rest)) or rest == "tsk"
    # An ending that starts with a doubled consonant, such as `mmed`, must follow a vowel.
    return ending[:1] != ending[1:2] or rest.endswith(tuple("aeiouy"))


def attached(key: str, pos: str) -> list[str]:
    """The reverse of `detached`: the spellings that the rules would take to this base form."""
    if pos == "n" and key.endswith("ful"):
        return [key + "s", *(form + "ful" for form in attached(key[:-3], pos))]
    rules = _ENDINGS.get(pos, ())
    return [key.removesuffix(base) + inflected for inflected, base in rules if key.endswith(base)]


def plurals(key: str) -> list[str]:
    """What the regular plural of a noun may be."""
    rules = (*_ENDINGS["n"], ("oes", "o"))
    forms = [key.removesuffix(end) + plural for plural, end in rules if key.endswith(end)]
    return [form for form in forms if not form.endswith("ss")]
