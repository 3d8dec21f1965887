"""The work behind `Taxonomy.with_examples`: checks the labelled texts, and stores them in the
taxonomy beside the model that is learned from them.

`Examples` reads both back, for `match`. It also finds the examples most like a text, for
`explain_match`.

An *encoder* is an optional neural model that turns texts into vectors, and its *weight* is its part
of a score. A `Ranker` scores concepts by their names, and the model takes those scores as an input.
"""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from semkin.encoders.encoder import encoder_name
from semkin.engine.arrays import Array, places_of
from semkin.engine.storage.array_file import Section, section
from semkin.engine.storage.strings import Strings, pack_strings, picked
from semkin.errors import InputError, UnknownItemError
from semkin.linking.examples.features import Features, cosines, joined, of_words
from semkin.linking.examples.learning import learn
from semkin.linking.examples.model import Model
from semkin.linking.matching.concept_vectors import concept_vectors
from semkin.linking.matching.matcher import matcher_of
from semkin.linking.matching.ranking import Ranker, batches
from semkin.linking.matching.short_texts import spaced_paths, words_of
from semkin.taxonomy.concept_names import find_concepts, is_gap, unknown_concept
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.text.version import reading_version
from semkin.verbs.comparison import as_list
from semkin.verbs.texts import checked_texts

MODEL_VERSION = 2
"""Raise it with any change to the model's inputs. A stored model is then learned anew."""


class Labelled(NamedTuple):
    """Texts and their concepts."""

    texts: list[str]
    concepts: Array
    rows: Array
    """The position of each among those that the caller gave."""


def checked_examples(knowledge: KnowledgeBase, texts: Any, concepts: Iterable[Any]) -> Labelled:
    """Keep the rows that have both a text and a concept. An unknown concept is an error."""
    texts = checked_texts(texts)
    names = list(as_list(concepts, "concepts"))
    if len(texts) != len(names):
        raise InputError(f"each text needs one concept, not {len(names):,} for {len(texts):,}")
    has_both = [
        bool(text.strip()) and not is_gap(name.strip() if isinstance(name, str) else name)
        for text, name in zip(texts, names, strict=True)
    ]
    rows = np.flatnonzero(has_both)
    if not len(rows):
        raise InputError("no example has both a text and a concept")
    numbers = find_concepts(knowledge, picked(names, rows))
    unknown = rows[numbers < 0].tolist()  # An unknown concept has the number -1.
    if unknown:
        first = unknown[0]
        others = f" ({len(unknown):,} examples have such a concept)" if len(unknown) > 1 else ""
        problem = unknown_concept(knowledge, names[first])
        raise UnknownItemError(f"example {first + 1:,}, {texts[first]!r:.60}: {problem}{others}")
    return Labelled(picked(texts, rows), numbers, rows)


def with_examples(
    knowledge: KnowledgeBase,
    examples: Labelled,
    encoder: Any,
    weight: float | None,
    workers: int | None,
) -> KnowledgeBase:
    """Learn a model, and return the taxonomy with it and the examples as more arrays."""
    # Drop repeats. Learning tests the model on examples that it holds out, and a copy left among
    # the others would make the model too sure.
    pairs = dict.fromkeys(zip(examples.texts, examples.concepts.tolist(), strict=True))
    texts = [text for text, _ in pairs]
    concepts = np.array([concept for _, concept in pairs], np.int32)
    vectors = concept_vectors(knowledge, encoder, weight)  # None without an encoder
    arrays = {
        **section("texts", pack_strings(texts)),
        "concepts": concepts,
        **section("model", learn(Ranker(matcher_of(knowledge), vectors), texts, concepts, workers)),
    }
    facts = {
        "version": _version(),
        "encoder": encoder_name(encoder),
        "encoder_weight": vectors.mix.weight if vectors else None,
        "encoder_width": vectors.of_labels.shape[1] if vectors else None,
    }
    return knowledge.extended(section("labelled", arrays), labelled=facts)


def _version() -> str:
    """What a stored model depends on: its inputs, and the way in which texts are read."""
    return f"{MODEL_VERSION}-{reading_version()}"


class Examples:
    """The stored examples of a taxonomy, and their model."""

    def __init__(self, knowledge: KnowledgeBase) -> None:
        self._knowledge = knowledge
        self._facts: Mapping[str, Any] = knowledge.description["labelled"]
        self._arrays = Section(knowledge.arrays, "labelled")
        self.texts = Strings(Section(self._arrays, "texts"))
        self.concepts = self._arrays["concepts"]
        self._model: Model | None = None
        self._features: Features | None = None

    @classmethod
    def of(cls, knowledge: KnowledgeBase) -> "Examples":
        """The taxonomy's examples, which are read only once."""
        return knowledge.remembered(Examples, lambda: cls(knowledge))

    def ranker(self, encoder: Any, weight: float | None) -> Ranker:
        """The `Ranker` that scores concepts by their names, as an input of the model.

        It has the encoder and the weight that the model was learned with. The caller's `encoder`
        and `weight` must be those, or None.
        """
        facts = self._facts
        learned_weight = facts["encoder_weight"]
        # A weight shows that there was an encoder. One with no name was a function or an object.
        is_code = learned_weight is not None and facts["encoder"] is None
        if encoder is None and is_code:
            raise InputError(
                "these examples were learned with an encoder that is code, which no file holds; "
                "give it again in `encoder=`"
            )
        is_other_encoder = encoder is not None and (
            learned_weight is None or encoder_name(encoder) != facts["encoder"]
        )
        vectors = None
        if not is_other_encoder:
            chosen = facts["encoder"] if encoder is None else encoder
            vectors = concept_vectors(self._knowledge, chosen, learned_weight)
            # Code has no name to compare, but vectors of another width give a wrong one away.
            is_other_encoder = bool(
                vectors and vectors.of_labels.shape[1] != facts["encoder_width"]
            )
        if is_other_encoder or weight not in (None, learned_weight):
            raise InputError(
                "these examples were not learned with that encoder and weight; "
                "give those together with the examples"
            )
        return Ranker(matcher_of(self._knowledge), vectors)

    def model(self, ranker: Ranker) -> Model:
        """The stored model, or a new one if another version of semkin stored it."""
        if self._model is None:
            arrays: Mapping[str, Array] = Section(self._arrays, "model")
            if self._facts["version"] != _version():
                arrays = learn(ranker, list(self.texts), self.concepts, None)
            self._model = Model(self._knowledge, arrays)
        return self._model

    def likenesses(self, text: str) -> Array:
        """The cosine of a text with each example, by their words."""
        if self._features is None:
            texts = list(self.texts)
            self._features = Features.stacked(
                [self._by_words(texts[part]) for part in batches(texts)]
            )
        return cosines(self._features, self._by_words([text]))

    def _by_words(self, texts: list[str]) -> Features:
        """A vector for each text, from its words alone, with no encoder."""
        tokens = matcher_of(self._knowledge).index.reader.read(spaced_paths(texts))
        return joined(of_words(tokens, words_of(tokens)))

    def nearest(self, likenesses: Array, branch: Array, k: int) -> Array:
        """The positions of the `k` examples with the highest `likenesses`, among those whose
        concept is in `branch`, an array of concepts. A likeness of 0 is left out."""
        eligible = places_of(np.isin(self.concepts, branch) & (likenesses > 0))
        return eligible[np.argsort(-likenesses[eligible], kind="stable")[:k]]
