"""Serves the keyword `within`, which keeps only what lies at or below one concept or several."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from semkin.engine.arrays import Array
from semkin.errors import InputError
from semkin.taxonomy.concept_names import require_concept
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.verbs.comparison import as_list


def top_concepts(knowledge: KnowledgeBase, within: Any) -> list[int]:
    """The numbers of the concepts that `within` names."""
    several = isinstance(within, Iterable) and not isinstance(within, str)
    tops = as_list(within, "within") if several else [within]
    if not tops:
        raise InputError("within lists no concept, which would leave no sense of any word")
    return [require_concept(knowledge, top) for top in tops]


def concepts_within(knowledge: KnowledgeBase, within: Any) -> Array | None:
    """Whether each concept is at or below one of these. None stands for all."""
    if within is None:
        return None
    tops = top_concepts(knowledge, within)
    ancestry = knowledge.ancestry

    def marked() -> Array:
        is_below = np.logical_or.reduceat(np.isin(ancestry.ancestors, tops), ancestry.starts[:-1])
        return is_below[: knowledge.graph.concept_count]

    return knowledge.remembered((concepts_within, *tops), marked)
