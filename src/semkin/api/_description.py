"""Gathers the facts that `Taxonomy.describe` returns: the size and shape of a taxonomy."""

from typing import Any

import numpy as np

from semkin.api.concepts import Concepts


def description(concepts: Concepts) -> dict[str, Any]:
    knowledge = concepts._knowledge
    graph = knowledge.graph
    children, _ = graph.links()
    # A group is a part of speech or a namespace.
    sizes = np.bincount(graph.group[: len(concepts)], minlength=len(graph.group_names)).tolist()
    return {
        "title": knowledge.title,
        "fingerprint": knowledge.fingerprint,
        "concepts": len(concepts),
        "links": len(children),
        "relations": list(knowledge.description["hierarchy_relations"]),
        "depth": graph.max_depth,
        "roots": concepts.roots(),
        "groups": dict(zip(graph.group_names, sizes, strict=True)) if len(sizes) > 1 else {},
        "words": {code: len(knowledge.lexicon(code)) for code in knowledge.languages},
        "annotated_items": len(knowledge.annotations),
        "notes": list(knowledge.description["notes"]),
    }
