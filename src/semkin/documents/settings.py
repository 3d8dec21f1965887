"""Checks the parameters of a `DocumentSpace`, and builds the reader and method that they name.

The methods are:

- `tfidf`: the cosine of TF-IDF vectors. `gloss` adds the words that define each term.
- `ssm`: `tfidf` reduced by SVD to `dims` dimensions.
- `onto`: the mean score, by `measure`, of all pairs of the two texts' words.
- `hybrid`: `weight` times `onto`, and the rest from `ssm`.
- `best-match`: an alignment of each word with its most similar partner.

An *encoder* is a neural model, whose cosine is mixed into the score of any of them.
"""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from math import inf
from typing import Any

from semkin import measures
from semkin.api import Taxonomy, wordnet
from semkin.documents.methods.dense import Encoded, Reduced
from semkin.documents.methods.method import Method
from semkin.documents.methods.mixed import Mixed
from semkin.documents.methods.terms import TermSpace
from semkin.encoders.encoder import encoder_name
from semkin.encoders.mixing import Mix, checked_weight
from semkin.encoders.neural_model import NeuralModel
from semkin.engine.forks import cached_property
from semkin.errors import InputError, check_choice, check_count
from semkin.measures import Measure
from semkin.measures.measure import check_number
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.taxonomy.lexicon.language_codes import is_english
from semkin.text.glosses import glosses_of
from semkin.text.reader import Reader
from semkin.text.stop_words import default_stop_words
from semkin.verbs.comparison import as_list
from semkin.verbs.options import TEXT_MEASURE, TEXT_OPTIONS

METHODS = TEXT_OPTIONS["method"].choices
WORD_METHODS = ("onto", "best-match", "hybrid")
"""Those that compare words by a measure."""
PAPER_METHODS = ("ssm", "onto", "hybrid")
"""Those of Song, Liang and Park (2014), which read words as they are spelt."""
SSM_DIMS = 300
HYBRID_WEIGHT = TEXT_OPTIONS["weight"].default


@dataclass(frozen=True)
class Settings:
    """A space's checked parameters. `dims` and `weight` are None for a method without them."""

    method: str
    dims: int | None
    weight: float | None
    stop_words: frozenset[str]
    knowledge: KnowledgeBase
    """The taxonomy's data, in the language of the texts."""
    has_encoder: bool
    encoder_name: str | None = None
    """The full name of a model. An encoder that the user gave as a Python object has none."""
    encoder_code: Any = field(default=None, compare=False)
    """That object. It is None in an index that was loaded without it, despite `has_encoder`."""
    encoder_weight: float | None = None
    measure: Measure | None = None
    """None if the method compares no words, or if `best-match` compares its own word vectors."""

    @classmethod
    def checked(
        cls,
        method: str,
        dims: int | None,
        weight: float | None,
        measure: str | Measure | None,
        stop_words: Collection[str] | None,
        taxonomy: Taxonomy | None,
        encoder: Any,
        encoder_weight: float | None,
        lang: str | None,
    ) -> "Settings":
        """The settings for a space's parameters, with defaults filled in. A wrong one raises."""
        check_choice("method", method, METHODS)
        if dims is not None:
            _check_use("dims", method, ("gloss", "ssm", "hybrid"))
            dims = check_count("dims", dims)
        elif method in ("ssm", "hybrid"):
            dims = SSM_DIMS
        if weight is not None:
            _check_use("weight", method, ("hybrid",))
            check_number("weight", weight, lambda weight: 0 <= weight <= 1, "from 0 to 1")
            weight = float(weight)
        elif method == "hybrid":
            weight = HYBRID_WEIGHT
        if not isinstance(taxonomy, Taxonomy | None):
            raise InputError(f"taxonomy must come from semkin.load, not be {taxonomy!r:.60}")
        name = encoder_name(encoder)
        encoder_weight = checked_weight(encoder_weight, encoder is not None)
        knowledge = (taxonomy or wordnet())._knowledge
        if lang is not None:
            knowledge = _for_language(knowledge, lang, method)
        stopped = default_stop_words(knowledge) if stop_words is None else stop_words
        listed = as_list(stopped, "stop_words")
        if not isinstance(stopped, Collection) or not all(isinstance(w, str) for w in listed):
            raise InputError("stop_words must be a list or a set of strings")
        settings = cls(
            method,
            dims,
            weight,
            frozenset(listed),
            knowledge,
            has_encoder=encoder is not None,
            encoder_name=name,
            encoder_code=None if name else encoder,
            encoder_weight=encoder_weight,
        )
        return settings.with_measure(measure)

    def parameters(self, encoder: Any) -> dict[str, Any]:
        """The arguments for which `checked` would give these settings.

        `encoder` is the user's own object, if there is one.
        """
        language = self.knowledge.languages[0]
        return {
            "method": self.method,
            "dims": self.dims,
            "weight": self.weight,
            "measure": self.measure,
            "stop_words": self.own_stop_words,
            "taxonomy": Taxonomy(self.knowledge),
            "encoder": self.encoder_name if encoder is None else encoder,
            "encoder_weight": self.encoder_weight,
            "lang": None if is_english(language) else language,
        }

    def with_measure(self, measure: str | Measure | None) -> "Settings":
        """These settings with another word measure.

        None keeps theirs. If they have none, `onto` and `hybrid` get the default.
        """
        if measure is None and self.measure is None and self.method in ("onto", "hybrid"):
            measure = TEXT_MEASURE
        if measure is None:
            return self
        _check_use("measure", self.method, WORD_METHODS)
        chosen = measures.get(measure)
        if chosen.is_distance and (self.method == "hybrid" or self.has_encoder):
            raise InputError(f"{chosen.name} is a distance, so it cannot be mixed with a cosine")
        return replace(self, measure=chosen)

    def check_threshold(self, threshold: float) -> None:
        """Refuse a threshold for duplicates that lies outside the range of the scores."""
        highest = max(1.0, self.measure.range[1]) if self.measure else 1.0
        allowed = f"above 0 and at most {highest:g}" if highest < inf else "above 0"
        check_number("threshold", threshold, lambda threshold: 0 < threshold <= highest, allowed)

    @property
    def own_stop_words(self) -> frozenset[str] | None:
        """The user's stop words, or None if they are the default ones.

        Every method skips the user's stop words, but only `PAPER_METHODS` skip the default ones.
        """
        return None if self.stop_words == default_stop_words(self.knowledge) else self.stop_words

    @property
    def has_word_order(self) -> bool:
        """Whether pairs of adjacent words count too."""
        return self.method == "gloss" and not self.dims

    @property
    def is_quick(self) -> bool:
        """Whether a corpus's vectors are so quick to make again that no index stores them."""
        return not (self.dims or self.has_encoder)

    @cached_property
    def reader(self) -> Reader:
        """What cuts texts into tokens and terms. A *literal* one takes words as they are spelt."""
        if self.method in PAPER_METHODS:
            return Reader(self.knowledge, self.stop_words, is_literal=True)
        return Reader(self.knowledge, self.own_stop_words or frozenset())

    @cached_property
    def unfitted(self) -> Method:
        """The method before any corpus has weighed its words."""
        glosses = glosses_of(self.knowledge)
        # `space` alone is `tfidf` or `gloss`. `Reduced` adds the SVD, `WordPairs` is `onto`, and
        # `Mixed` blends two methods, given the weight of the first.
        space = TermSpace(self.reader, glosses, self.method == "gloss", self.has_word_order)
        method: Method = Reduced(space, self.dims) if self.dims else space
        if self.method == "best-match":
            from semkin.documents.methods.alignment.best_match import BestMatch

            method = BestMatch(self.reader, glosses)
        elif self.method in WORD_METHODS:
            from semkin.documents.methods.word_pairs import WordPairs

            words = WordPairs(self.reader)
            method = words if self.weight is None else Mixed(words, method, self.weight)
        if not self.has_encoder:
            return method
        encoder = NeuralModel(self.encoder_name) if self.encoder_name else self.encoder_code
        return Mixed(method, Encoded(encoder), 1 - Mix.of(self.encoder_weight).weight)

    def __str__(self) -> str:
        given = {"measure": self.measure, "dims": self.dims, "weight": self.weight}
        listed = ", ".join(f"{name}={value}" for name, value in given.items() if value is not None)
        method = f"{self.method}({listed})" if listed else self.method
        return f"{method} with an encoder" if self.has_encoder else method


def _for_language(knowledge: KnowledgeBase, lang: str, method: str) -> KnowledgeBase:
    """The taxonomy in this language or, if it has no words there, an empty one that reads it.

    An empty one is of no use to a method that needs senses, so `in_language` then raises an error.
    """
    from semkin.text.languages import checked_language, has_words_in, in_language, without_words

    code = checked_language(knowledge, lang)
    needs_senses = method in ("onto", "hybrid")
    if has_words_in(knowledge, code) or needs_senses:
        return in_language(knowledge, code)
    return without_words(code)


def _check_use(option: str, method: str, takers: tuple[str, ...]) -> None:
    """Refuse an option that was given, unless the method is among those that take it."""
    if method not in takers:
        raise InputError(f"{option} is for {', '.join(takers)}, and the method here is {method}")
