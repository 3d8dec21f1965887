"""For `match(encoder=...)`: a neural encoder's vector for each concept's label.

The vectors are made once for each taxonomy and encoder, and a text is compared with them by cosine.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from semkin.encoders.encoder import Encoder, encoder_name, unit_vectors
from semkin.encoders.mixing import Mix, checked_weight
from semkin.encoders.neural_model import NeuralModel
from semkin.engine.arrays import Array
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.verbs.run import Run


@dataclass(frozen=True, eq=False)
class ConceptVectors:
    encoder: Encoder
    of_labels: Array
    """A unit vector for each concept."""
    mix: Mix
    """How the cosines are weighed against the scores by words."""

    def of_texts(self, texts: Sequence[str]) -> Array:
        return unit_vectors(self.encoder, texts, Run(None), "query").astype(np.float32)

    def cosines(self, vectors: Array) -> Array:
        return np.asarray(vectors @ self.of_labels.T).clip(0, 1)


def label_texts(knowledge: KnowledgeBase) -> list[str]:
    """Each concept's label, or else its name."""
    labels = knowledge.labels or knowledge.names
    return [label or name for label, name in zip(labels, knowledge.names, strict=True)]


def concept_vectors(
    knowledge: KnowledgeBase, encoder: Any, weight: float | None = None
) -> ConceptVectors | None:
    mix = Mix.of(checked_weight(weight, encoder is not None))
    if encoder is None:
        return None
    name = encoder_name(encoder)
    model = NeuralModel(name) if name else encoder

    def label_vectors() -> tuple[Encoder, Array]:
        texts = label_texts(knowledge)
        # An encoder that is code is kept with its vectors, so no other object can take its id.
        return model, unit_vectors(model, texts, Run(None)).astype(np.float32)

    key = ConceptVectors, name or id(encoder)
    _, vectors = knowledge.remembered(key, label_vectors)
    return knowledge.remembered((*key, mix), lambda: ConceptVectors(model, vectors, mix))
