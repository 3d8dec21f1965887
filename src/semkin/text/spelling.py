"""One spelling for each word: without its case, its typography, its accents or its clitic.

A *clitic* is a short word that leans on another, such as the `'s` of `cat's`. Only tokens with more
than ASCII's letters and digits come here. `folded` changes little, for the methods that must read
words literally, as their papers do. `respelt` goes on from there for every other feature.
"""

import re

from semkin.taxonomy.lexicon.spelling import word_key
from semkin.text import english
from semkin.text.characters import classes, plain, without_stacked_marks
from semkin.text.dictionary import Dictionary
from semkin.text.flags import STOP_WORD

_CLITIC = re.compile(r"(?:'(?:s|re|ve|ll|d|m)){1,3}$")
_NUMBER = re.compile(r"[-−–]?(?:\d{1,3}(?:,\d{3})+|\d*)(?:\.\d+)?")
_APOSTROPHE = re.compile("['’‘´ʼ]")
_LIGATURES = {"œ": "oe"}
_NO_ENGLISH_LETTERS = {"æ": "ae", "ł": "l", "ø": "o", "đ": "d", "ð": "d", "þ": "th", "ı": "i"}
_IN_ANY_LANGUAGE = str.maketrans({**_LIGATURES, "'": "", " ": ""})
_IN_ENGLISH = _IN_ANY_LANGUAGE | str.maketrans(_NO_ENGLISH_LETTERS)


def folded(token: str, dictionary: Dictionary) -> str:
    """A token in lower case, with plain typography: `1000` for `1,000`, and `cat` for `Cat’s`.

    A word that the lexicon lists keeps its accents and its apostrophe.
    """
    if _NUMBER.fullmatch(token):
        return _number(token)
    token = without_stacked_marks(token)
    # `classes` gives "-" for a hyphen or a minus of any kind. One at either end of a token stays.
    if classes(token[-1]) == "-":  # The blood group O-
        return word_key(token[:-1]) + "-"
    if classes(token[0]) == "-":  # -$
        return "-" + word_key(token[1:])
    form = word_key(token.replace("´", "'"))
    if form[1:2] == "." and form[-1].isalpha():  # `U.S` gets its last dot.
        return f"{form}."
    if (not form.isascii() or "'" in form) and form not in dictionary.lexicon.keys:
        form = plain(form, drops_accents=dictionary.is_english)
        form = _CLITIC.sub("", form) if dictionary.is_english else form
    return "not" if dictionary.is_english and form.endswith("n't") else form


def respelt(token: str, dictionary: Dictionary) -> str:
    """A token's standard spelling. One that stands for two words gets a space."""
    parts = _APOSTROPHE.split(token)
    if len(parts) > 1 and (words := _elided(parts, dictionary)):
        return words
    form = folded(token, dictionary)
    if not dictionary.is_english:
        return form.translate(_IN_ANY_LANGUAGE)
    return _CLITIC.sub("", plain(form, drops_accents=True)).translate(_IN_ENGLISH)


def _elided(parts: list[str], dictionary: Dictionary) -> str:
    """The two words that an apostrophe joins, as in `isn't` and `l'homme`, or else `""`.

    `parts` is the token, split at its apostrophes.
    """
    head, tail = parts[0], parts[-1]
    is_stop_word = bool(dictionary.flags[dictionary.forms.find(head.lower())] & STOP_WORD)
    if not dictionary.is_english:
        return f"{head} {'’'.join(parts[1:])}" if is_stop_word else ""
    if contraction := english.CONTRACTIONS.get("'".join(parts).lower()):
        return contraction
    clitic = tail.lower()
    # After any other word, 's may be a possessive.
    if clitic in english.CLITICS and (clitic != "s" or is_stop_word):
        return f"{head} {english.CLITICS[clitic]}"
    return ""


def without_clitic(token: str) -> str:
    """`AIDS` for `AIDS's`, whose `s` says nothing of the case of the word."""
    return _APOSTROPHE.split(token, 1)[0] if token[-1:] == "s" else token


def _number(token: str) -> str:
    """A number without commas or an empty fraction: `1000` for `1,000.00`.

    Other zeros stay, since 007 is no 7 and version 3.10 no 3.1.
    """
    sign = "-" if classes(token[0]) == "-" else ""
    whole, _, fraction = plain(token[len(sign) :]).replace(",", "").partition(".")
    return sign + (whole or "0") + (f".{fraction}" if fraction.strip("0") else "")
