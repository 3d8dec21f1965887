"""WordNet's Morphy: the base forms that an inflected English word may have."""

import re

_ENDINGS = {
    "n": (
        ("s", ""), ("ses", "s"), ("xes", "x"), ("zes", "z"), ("ches", "ch"), ("shes", "sh"),
        ("men", "man"), ("ies", "y"),
    ),
    "v": (("s", ""), ("ies", "y"), ("es", ""), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", "")),
    "a": (("er", ""), ("est", ""), ("er", "e"), ("est", "e")),
}  # fmt: skip

ENDINGS_BY_POS = {pos: ("sful", *dict(rules)) for pos, rules in _ENDINGS.items()}
INFLECTED_ENDINGS = tuple({ending for endings in ENDINGS_BY_POS.values() for ending in endings})

_VOWEL = re.compile("[aeiouy]")
# No such adjective compares, yet they would make forms of `pier` and `liver`.
_SHORT_OR_NUMERAL = re.compile(r"..?|c*(xc|xl|l?x*)(ix|iv|v?i*)")


def detached(key: str, pos: str) -> list[str]:
    """Candidates by the rules of detachment. Only those in the lexicon are base forms."""
    if not key.endswith(ENDINGS_BY_POS.get(pos, ())):
        return []
    if pos == "n" and key.endswith("sful"):
        return [base + "ful" for base in detached(key[:-3], pos)]
    if pos == "n" and (len(key) <= 2 or key.endswith("ss")):
        return []
    bases = [
        key.removesuffix(ending) + replacement
        for ending, replacement in _ENDINGS.get(pos, ())
        if key.endswith(ending)
        # These endings follow a syllable: `lest` is no form of `l`, nor `bing` of `be`.
        and (ending not in ("er", "est", "ed", "ing") or _VOWEL.search(key.removesuffix(ending)))
    ]
    return [base for base in bases if pos != "a" or not _SHORT_OR_NUMERAL.fullmatch(base)]


def plurals(key: str) -> list[str]:
    """What the regular plural of a noun may be."""
    rules = (*_ENDINGS["n"], ("oes", "o"))
    forms = [key.removesuffix(end) + plural for plural, end in rules if key.endswith(end)]
    return [form for form in forms if not form.endswith("ss")]
