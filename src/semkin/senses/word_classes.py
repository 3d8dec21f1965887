"""Gives each token of an English text its chance of being a noun, a verb, an adjective or an
adverb, by a hidden Markov model whose states are classes of words.

A *closed* class, such as the articles, lists its words. An *open* class is a part of speech in one
form or position, such as plural nouns. The chance that one class follows another comes from the
Brown corpus (see `transitions.py`). The *emission*, which is the chance of a word within its class,
comes from the wordnet's tag counts (see `entries.py`).
"""

import numpy as np

from semkin.engine.arrays import Array, Csr, owners, places_of, run_positions, starts_of
from semkin.engine.kernels.markov_chains import posteriors
from semkin.senses.transitions import COSTS
from semkin.text import flags

PARTS_OF_SPEECH = "nvar"
NOUN, VERB, ADJECTIVE, ADVERB = range(4)

_CLOSED = {
    "stop": ". ! ? ; : |",
    "comma": ', ( ) [ ] "',
    "article": "a an the my your his its our their whose every no another",
    "demonstrative": "this these those some any each such all both either neither her",
    "that": "that",
    "subject": "i he she we they who",
    "object": """me him us them myself yourself yourselves himself herself itself ourselves
        themselves mine yours hers ours theirs""",
    "pronoun": """it you there which what whom whatever whoever something anything everything
        nothing someone anyone everyone somebody anybody everybody nobody none others""",
    "be": "am is are was were be been being",
    "have": "has have had having",
    "do": "do does did",
    "modal": "can could may might must shall should will would ought",
    "to": "to",
    "of": "of",
    "preposition": """in on at by for from with into onto upon about during through between among
        via per as than over under against without within across along around behind below beneath
        beside besides beyond toward towards above after before despite except throughout until
        till unlike like near inside outside amid versus""",
    "particle": "up down off out",
    "and": "and or but nor",
    "conjunction": """if so because while whether though although unless since when where why how
        whereas whenever wherever""",
    "not": "not",
    "number": "",
}
_OPEN = ("n", "n-s", "n-'s", "v", "v-s", "v-ed", "v-past", "v-ing", "a", "a-before-noun", "r")
"""Each starts with its letter of `PARTS_OF_SPEECH`. `v-past` is a past that is no participle."""

CLASSES = (*_CLOSED, *_OPEN)
NUMBER_OF = {name: number for number, name in enumerate(CLASSES)}
AUXILIARIES = ("be", "have", "do")
ALSO_OPEN = {
    "like": "v",
    "near": "va",
    "inside": "na",
    "outside": "na",
    "down": "n",
    "can": "n",
    "will": "n",
    "might": "n",
    "mine": "n",
    "being": "n",
}
"""The parts of speech that a word of a closed class may have as well."""

_CLASS_OF = {word: name for name, words in _CLOSED.items() for word in words.split()}
_PAST_ONLY = frozenset(
    """ate became began bit blew bore broke came chose dove drank drew drove fell flew forgot gave
    grew hid knew lay ran rang rode rose sang sank saw shook spoke sprang stole swam threw took tore
    went woke wore wrote""".split()  # noqa: SIM905
)
"""These are never participles, so after an article they are nouns: `the saw`."""
PAST_AS_BASE = frozenset(
    """bet bid burst cast come become cost cut hit hurt let put quit read run set shut split
    spread""".split()  # noqa: SIM905
)
"""Verbs whose participle is spelt as their base form."""
_CLASS_OF_ENDING = {"s": "n-s", "ed": "v-ed", "ing": "v-ing", "ly": "r"}

CLOSED_EMISSIONS = np.array([1 / max(len(words.split()), 1) for words in _CLOSED.values()])
"""The words of a closed class are taken to be equally likely."""
_TRANSITIONS = np.exp(-np.array(COSTS.split(), float) / 4).reshape(len(CLASSES), -1)
"""A cost is -4 times the logarithm of a chance."""
_CHANCE_OF_A_CAPITAL = {"n": 1.0, "v": 0.01, "a": 0.3, "r": 0.01}
"""How likely each part of speech is to have a capital inside a sentence."""
_BASE_NAMES = [name.split("-")[0] for name in CLASSES]
"""The classes without their forms: `n` for `n-s`."""
CAPITAL_FACTORS = np.array([_CHANCE_OF_A_CAPITAL.get(name, 1) for name in _BASE_NAMES])
"""What a capital multiplies a word's emission by, in each class."""

# The chances of the classes are added up by *role*: a part of speech, or one of these four.
_AUXILIARY, _BETWEEN_VERBS, _NUMBER, _OTHER = range(4, 8)
_ROLE_OF_BASE_NAME = {
    "n": NOUN,
    "v": VERB,
    "a": ADJECTIVE,
    "r": ADVERB,
    "be": _AUXILIARY,
    "have": _AUXILIARY,
    "do": _AUXILIARY,
    "not": _BETWEEN_VERBS,
    "subject": _BETWEEN_VERBS,  # As in `did she go`.
    "number": _NUMBER,
}
_ROLES = np.array([_ROLE_OF_BASE_NAME.get(name, _OTHER) for name in _BASE_NAMES])


def closed_class(norm: str, token_flags: int) -> str | None:
    """The closed class of a token, or None. `norm` is its spelling as the reader normalised it."""
    if norm in _CLASS_OF:
        return _CLASS_OF[norm]
    if token_flags & flags.BREAK or not norm:
        return "stop"
    if token_flags & flags.NUMBER:
        return "number"
    if token_flags & (flags.PUNCTUATION | flags.SIGN):
        return "comma"
    return None


def inflected_verb_class(norm: str) -> str:
    """The class that a word has if it is an inflected verb."""
    if norm in _PAST_ONLY:
        return "v-past"
    if norm.endswith("ing"):
        return "v-ing"
    return "v-s" if norm.endswith("s") else "v-ed"


def guessed_class(norm: str) -> str:
    """The class that its ending suggests for an unknown word, which may also be a plain noun."""
    for length in 1, 2, 3:
        if norm[-length:] in _CLASS_OF_ENDING:
            return _CLASS_OF_ENDING[norm[-length:]]
    return "a"


def pos_chances(emissions: Array, types: Array) -> Array:
    """For each token, the chance of each of `PARTS_OF_SPEECH`.

    Args:
        emissions: A row for each word type (a distinct spelling), with its emission in each class.
        types: The word type of each token. The last token must be of the class `stop`, as `.` is.
    """
    # With that stop in front too, the first text starts as every other does.
    roles = _role_chances(emissions, np.append(types[-1:], types))[:, 1:]
    chances = roles[: len(PARTS_OF_SPEECH)]

    # `be`, `have` and `do` mean something only where no other verb follows.
    auxiliaries = places_of(roles[_AUXILIARY])
    is_verb = roles[VERB] + roles[_AUXILIARY] >= 0.5
    # `not`, a subject and adverbs may stand between the two verbs, and are skipped.
    unskipped = places_of(roles[_BETWEEN_VERBS] + roles[ADVERB] < 0.5)
    # For each auxiliary, the next token that is not skipped.
    following = unskipped[unskipped.searchsorted(auxiliaries, "right")]
    chances[VERB, auxiliaries] = roles[_AUXILIARY, auxiliaries] * ~is_verb[following]

    # A number is an adjective before what it counts, and otherwise a noun.
    numbers = places_of(roles[_NUMBER])
    counts_something = chances[NOUN, numbers + 1] + chances[ADJECTIVE, numbers + 1]
    chances[ADJECTIVE, numbers] = counts_something
    chances[NOUN, numbers] = np.maximum(1 - counts_something, 0)

    # Squaring sharpens the chances, and scaling keeps their sum. Otherwise the one sense of the
    # noun `Ate` could beat the verb `eat`, whose chance is shared among six senses.
    squares = np.square(chances)
    scales = chances.sum(axis=0) / np.maximum(squares.sum(axis=0), 1e-300)
    return np.asarray(squares * scales).T


def _role_chances(emissions: Array, types: Array) -> Array:
    """Run the model. The result has a row for each role and a column for each token."""
    # A word type can be in few classes, so the model gets only those, as a sparse row a token.
    rows, classes = emissions.nonzero()
    type_starts = starts_of(np.bincount(rows, minlength=len(emissions)))
    entries, sizes = run_positions(type_starts, types)
    token_emissions = Csr(starts_of(sizes), classes[entries], emissions[rows, classes][entries])
    chances = posteriors(_TRANSITIONS, token_emissions)

    role_count = _OTHER + 1
    cells = _ROLES[token_emissions.indices] * len(types) + owners(sizes)
    return np.bincount(cells, chances, role_count * len(types)).reshape(role_count, len(types))
