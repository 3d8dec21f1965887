"""Information content from how often concepts occur: -ln(count / total), after Resnik 1995.

A concept's count includes everything below it. Each group, a part of speech or a namespace, has a
total of its own. The *nodes* are the concepts, and after them the virtual roots.
"""

import numpy as np

from semkin.engine.arrays import Array, adjacency, owners
from semkin.errors import UnsupportedError
from semkin.measures._content.intrinsic import greatest_in_group
from semkin.taxonomy.closures import closures, summed_upward
from semkin.taxonomy.knowledge_base import KnowledgeBase


def from_totals(knowledge: KnowledgeBase, counts: Array, totals: Array) -> Array:
    """The information content of each node, from each node's count and each group's total."""
    graph = knowledge.graph
    total = np.maximum(totals[graph.group], greatest_in_group(graph, counts))
    counts = _with_uncounted(knowledge, counts, total)
    counts[graph.concept_count :] = total[graph.concept_count :]  # So virtual roots have IC 0.
    if not total.all():
        # In a group that was never counted, each concept is taken to occur once.
        is_concept = np.arange(graph.node_count) < graph.concept_count
        below = np.maximum(summed_upward(knowledge, is_concept), 1)
        sizes = np.maximum(np.bincount(graph.group, is_concept)[graph.group], 1)
        counts = np.where(total > 0, counts, below)
        total = np.where(total > 0, total, sizes)
    content: Array = np.log(total) - np.log(counts)
    return content


def _with_uncounted(knowledge: KnowledgeBase, counts: Array, total: Array) -> Array:
    """Give a small count to each node that has none, so that its information content is finite.

    A leaf gets half the least count. A node gets more for each concept below it, or else it would
    tell as much as its children, but stays under the count of any counted ancestor.
    """
    ancestry = knowledge.ancestry
    least = counts[counts > 0].min()
    limits = np.where(counts > 0, counts, np.maximum(total, least))
    # A node's ceiling is the least count among its counted ancestors, or else its group's total.
    ceilings = np.minimum.reduceat(limits.take(ancestry.ancestors), ancestry.starts[:-1])
    nodes_below = np.bincount(ancestry.ancestors, minlength=len(counts))
    # Half the least count for each node below, damped so that it nears the ceiling from beneath.
    damping = 1 + (nodes_below - 1) * least / 2 / ceilings
    return np.where(counts > 0, counts, least / 2 * nodes_below / damping)


def from_annotations(knowledge: KnowledgeBase) -> Array:
    """A concept's count is the number of items that are annotated at or below it."""
    _check_annotated(knowledge)
    graph = knowledge.graph
    annotations = knowledge.annotations
    _, reached = closures(knowledge.ancestry, annotations.starts, annotations.concepts)
    counts = np.bincount(reached, minlength=graph.node_count).astype(np.float64)
    items = owners(np.diff(annotations.starts))
    _, groups_of_items = adjacency(items, graph.group[annotations.concepts], len(annotations))
    totals = np.bincount(groups_of_items, minlength=len(graph.group_names))
    return from_totals(knowledge, counts, totals)


def from_annotation_rows(knowledge: KnowledgeBase) -> Array:
    """A concept's count is the annotation file's rows at or below it, as in R's GOSemSim."""
    _check_annotated(knowledge)
    rows = knowledge.annotations.row_counts
    if rows is None:
        raise UnsupportedError(
            f"{knowledge.title} was compiled without the counts of its annotation rows; "
            "load its annotations again"
        )
    graph = knowledge.graph
    direct_counts = np.zeros(graph.node_count)
    direct_counts[knowledge.annotations.counted] = rows
    totals = np.bincount(graph.group, direct_counts, len(graph.group_names))
    return from_totals(knowledge, summed_upward(knowledge, direct_counts), totals)


def _check_annotated(knowledge: KnowledgeBase) -> None:
    if not len(knowledge.annotations.concepts):
        raise UnsupportedError(f"{knowledge.title} has no annotations; load some, or choose an ic")
