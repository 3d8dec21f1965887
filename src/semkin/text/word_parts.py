"""Splitting a word that the dictionary lacks into the words that it joins.

Three rules propose parts: a prefix and a word (`nonstick`), two common words (`smartwatch`), and a
phrase of the lexicon without its spaces (`tshirts`).
"""

from semkin.engine.arrays import places_of
from semkin.text import english, flags
from semkin.text.dictionary import Dictionary
from semkin.text.traits import COMPOUND_PART, RARE_PART

_SHORTEST_PART = 3
_SHORTEST_AFTER_A_PREFIX = 4
_PREFIXES = tuple(sorted(english.PREFIXES))
_NOUN_ENDINGS = {"stic": "sia", "tic": "sis", "ic": "ia", "al": "um"}
"""Those of some Greek and Latin adjectives, and those of their nouns."""

Parts = dict[int, list[str]]
"""The parts of some words, by their places in a list."""


def parts_of(words: list[str], dictionary: Dictionary) -> Parts:
    """The parts of each word that has any. Of two rules that split a word, the later one wins."""
    parts = _prefixed(words, dictionary) | _joining_two(words, dictionary)
    for place in list(parts):
        if _has_a_listed_noun(words[place], dictionary):
            del parts[place]
    return parts | _listed_apart(words, dictionary)


def _prefixed(words: list[str], dictionary: Dictionary) -> Parts:
    """Split the words that have a prefix: `ebike`, `nonstick`. The longest prefix wins."""
    parts: Parts = {}
    if not dictionary.is_english:
        return parts
    for place, word in enumerate(words):
        if not word.startswith(_PREFIXES):
            continue
        for prefix in filter(word.startswith, _PREFIXES):
            rest = word.removeprefix(prefix)
            rest_flags = dictionary.flags.item(dictionary.forms.find(rest))
            is_word = rest_flags & (flags.KNOWN | flags.STOP_WORD) == flags.KNOWN
            if is_word and len(rest) >= _SHORTEST_AFTER_A_PREFIX and rest not in english.NO_PARTS:
                parts[place] = [prefix, rest]
    return parts


def _joining_two(words: list[str], dictionary: Dictionary) -> Parts:
    """Split the words that join two common ones: `chatbot`, not `Marfan`. The leftmost cut wins."""
    traits = dictionary.traits
    parts: Parts = {}
    cuts = set()
    # Each way to cut a word into two forms. A `RARE_PART` may as well be a syllable of a name.
    for place, first_form, last_form in dictionary.forms.halves(words).tolist():
        first_traits = traits.item(first_form)
        last_traits = traits.item(last_form)
        if not first_traits & last_traits & COMPOUND_PART:
            continue
        first = dictionary.forms[first_form]
        last = dictionary.forms[last_form]
        if min(len(first), len(last)) < _SHORTEST_PART or last in english.NAME_ENDINGS:
            continue
        cuts.add((place, len(first)))
        is_short = len(first) == _SHORTEST_PART
        is_doubtful = first_traits & RARE_PART or (is_short and last_traits & RARE_PART)
        # If the word can also be cut before an `s`, that `s` is no plural of the first part:
        # `dipswitches` is not `dips` and `witches`.
        takes_an_initial = first.endswith("s") and (place, len(first) - 1) in cuts
        if not (is_doubtful or takes_an_initial):
            parts.setdefault(place, [first, last])
    return parts


def _has_a_listed_noun(word: str, dictionary: Dictionary) -> bool:
    """Whether a word is the adjective of a listed noun, as `hypoplastic` is of `hypoplasia`."""
    return any(
        word.removesuffix(ending) + noun_ending in dictionary.forms
        for ending, noun_ending in _NOUN_ENDINGS.items()
        if word.endswith(ending)
    )


def _listed_apart(words: list[str], dictionary: Dictionary) -> Parts:
    """Split the words that the lexicon writes apart, and their plurals: `tshirts`."""
    lexicon = dictionary.lexicon
    # Try each word without its plural `s`, and then as it stands.
    readings = [(place, "s") for place, word in enumerate(words) if word.endswith("s")]
    readings += [(place, "") for place in range(len(words))]
    closed = [words[place].removesuffix(ending) for place, ending in readings]
    parts = {}
    for reading in places_of(lexicon.are_written_apart(closed)).tolist():
        place, ending = readings[reading]
        for entry in lexicon.written_apart(closed[reading]):
            key = lexicon.keys[entry]
            if "." not in key:
                parts[place] = (key + ending).split()
    return parts
