"""Information content from the shape of the hierarchy alone.

Where a formula wants the size of the taxonomy, it gets that of the largest tree in the part of
speech or namespace, so that a stray root changes nothing.

Each result has a value for every node of the graph. The nodes from `graph.first_join` on are the
virtual roots that join separate trees. Those are left out of sizes and ancestor counts.
`ancestry.ancestors` lists each node's ancestors, itself among them, end to end.
"""

import numpy as np

from semkin.engine.arrays import Array
from semkin.taxonomy.closures import summed_upward
from semkin.taxonomy.graph import Graph
from semkin.taxonomy.knowledge_base import KnowledgeBase


def greatest_in_group(graph: Graph, values: Array) -> Array:
    """For each node, the greatest value in its part of speech or namespace."""
    greatest = np.zeros(len(graph.group_names), values.dtype)
    np.maximum.at(greatest, graph.group[: graph.first_join], values[: graph.first_join])
    return greatest.take(graph.group)


def seco(knowledge: KnowledgeBase) -> Array:
    """1 - ln(concepts at or below) / ln(all concepts), from Seco, Veale and Hayes 2004."""
    graph = knowledge.graph
    below = np.bincount(knowledge.ancestry.ancestors, minlength=graph.node_count)
    content: Array = 1 - np.log(below) / np.log(np.maximum(greatest_in_group(graph, below), 2))
    return content


def sanchez(knowledge: KnowledgeBase) -> Array:
    """-ln((leaves below / ancestors + 1) / (all leaves + 1)), from Sánchez, Batet and Isern
    2011."""
    graph = knowledge.graph
    ancestry = knowledge.ancestry
    is_leaf = np.bincount(graph.parents, minlength=graph.node_count) == 0
    leaves = summed_upward(knowledge, is_leaf) - is_leaf
    is_real = ancestry.ancestors < graph.first_join
    subsumers = np.maximum(np.add.reduceat(is_real, ancestry.starts[:-1], dtype=np.int64), 1)
    content: Array = np.log((greatest_in_group(graph, leaves) + 1) / (leaves / subsumers + 1))
    return content


def zhou(knowledge: KnowledgeBase) -> Array:
    """The mean of `seco` and a term for depth (Zhou, Wang and Gu 2008)."""
    graph = knowledge.graph
    depth = np.log(graph.depth + 1.0) / np.log(np.maximum(graph.group_depth + 1.0, 2))
    content: Array = (seco(knowledge) + depth) / 2
    return content
