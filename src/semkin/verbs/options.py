"""Each option's name, choices, default and help, from which flags and HTTP schemas are made."""

from dataclasses import dataclass
from typing import Any, Literal, get_args

OnUnknown = Literal["raise", "nan"]
SenseRule = Literal["likely", "max", "first", "deepest"]
CombineRule = Literal[
    "best-match", "best-match-pooled", "bma", "best-match-max", "directed", "max", "mean"
]
Ranking = Literal["default", "words", "bm25"]
TextMethod = Literal["gloss", "tfidf", "ssm", "onto", "best-match", "hybrid"]


@dataclass(frozen=True, eq=False, repr=False)
class Option:
    """A keyword that a command line or a request can spell."""

    metavar: str
    """A word that stands for the value, as in argparse."""
    help: str
    """What the option does. It names the default only where `default` is None."""
    default: Any = None
    choices: tuple[str, ...] = ()
    value_type: type = str
    repeats: bool = False
    """It takes one value or several."""
    per_side: bool = False
    """It takes one value, or one for each side of a pair."""
    is_text: bool = False
    """Its value may be long, and hold commas."""


ON_UNKNOWN = Option(
    "RULE", "stop at an unknown item, or leave it without a score", "raise", get_args(OnUnknown)
)

WORD_OPTIONS = {
    "pos": Option("POS", "n, v, a, r or several, as in n,v (default: all)"),
    "senses": Option(
        "RULE",
        "the senses that count: the best pair once rare ones are discounted (the default for "
        "weighted-edge-plus, or with a context), the best pair (the default otherwise), the "
        "commonest, or the pair with the deepest subsumer",
        None,
        get_args(SenseRule),
    ),
    "within": Option("CONCEPT", "keep only the senses at or below this concept", repeats=True),
    "lang": Option("CODE", "the words' language, such as spa", per_side=True),
    "context": Option(
        "TEXT",
        "a text or a topic, which says how likely each sense is",
        per_side=True,
        is_text=True,
    ),
}

SET_OPTIONS = {
    "combine": Option(
        "RULE", "how the scores of a set's members become one", "best-match", get_args(CombineRule)
    ),
}

TEXT_OPTIONS = {
    "method": Option("NAME", "how texts are compared", "gloss", get_args(TextMethod)),
    "dims": Option("K", "reduce gloss, ssm or hybrid by SVD", value_type=int),
    "weight": Option("W", "the part of onto in hybrid", 0.25, value_type=float),
}
"""The arguments of `DocumentSpace`."""

TEXT_LANGUAGE = {"lang": Option("CODE", "the texts' language, such as de (default: English)")}

RANKING = Option(
    "NAME",
    "how to rank (words leaves out any encoder, and bm25 is plain BM25)",
    "default",
    get_args(Ranking),
)

TEXT_MEASURE = "li"
"""The default of the text methods that compare words."""

DUPLICATE_THRESHOLD = 0.9
MOST_PAIRS = 20_000_000
"""The most pairs of duplicates in one result."""
