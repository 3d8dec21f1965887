"""Wu and Palmer's measure exactly as NLTK 3.10 computes it.

NLTK takes the common ancestor with the greatest shortest depth, preferring the first argument
and then the first name, but scores it by its longest depth. The way from a concept to it may go
up past it and down again. Unless both are nouns, one more root stands a hop above the farthest
ancestor of each, and wins a tie with a real root.

With that ancestor at depth d, counting from 1, and u and v hops away, the score is 2d/(2d + u + v).

A *node* is a concept or, from the number `concept_count` on, a virtual root. An `Ancestry` lists
each node's ancestors with their hops, end to end, and an *entry* is a position in those lists.
"""

import dataclasses
import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from semkin.engine.arrays import Array, owners, starts_of
from semkin.engine.kernels.subsumers import Weights
from semkin.engine.scorers.scorer import BlockScorer, Scorer
from semkin.engine.threads import slices
from semkin.explanation import Explanation, number
from semkin.measures._formulas.subsumer_keys import KeySearch, fields, index_columns, look_up
from semkin.measures.measure import Measure
from semkin.taxonomy.graph import Ancestry
from semkin.taxonomy.knowledge_base import KnowledgeBase

_CELLS_IN_CACHE = 1 << 16


def nltk_tables(knowledge: KnowledgeBase) -> Mapping[str, Array]:
    """What NLTK's way of counting needs beyond the lists of ancestors.

    - `by_name`: the concepts in the order of their names.
    - `entries`: positions in the lists where going up past the ancestor and down again is shorter.
    - `hops`: the lengths of those shorter ways.
    """

    def compute() -> dict[str, Array]:
        graph = knowledge.graph
        ancestry = knowledge.ancestry
        sizes = np.diff(ancestry.starts)
        names = list(knowledge.names)
        # Only a concept with several parents somewhere above it can have a shorter way.
        is_fork = np.diff(graph.parent_starts) > 1
        below_fork = np.logical_or.reduceat(is_fork[ancestry.ancestors], ancestry.starts[:-1])
        is_real = ancestry.ancestors < graph.concept_count
        # A way up past an ancestor and down again has at least two hops, so try only longer ones.
        entries = np.flatnonzero(below_fork.repeat(sizes) & is_real & (ancestry.hops > 2))
        # Find the shortest way between each concept and such an ancestor. The search gives the
        # greatest `gain - hops` over their common ancestors. With these gains the fewest hops win,
        # and a way through a real ancestor beats one through a virtual one.
        longest = 2 * graph.max_depth + 3  # More hops than any way has.
        gains = np.where(np.arange(graph.node_count) < graph.concept_count, 2 * longest, longest)
        search = KeySearch(ancestry, gains, Weights.plain(-1, -1), 2 * longest + 1)
        ends = owners(sizes)[entries], ancestry.ancestors[entries].astype(np.int32)
        # The ancestor is real, so the winning gain is `2 * longest`, and the hops can be read off.
        hops = 2 * longest - search.pairs(*ends)
        shorter = hops < ancestry.hops[entries]
        by_name = np.array(sorted(range(len(names)), key=names.__getitem__), np.int32)
        return {"by_name": by_name, "entries": entries[shorter], "hops": hops[shorter]}

    return knowledge.derived("wup-nltk", compute)


def _nltk_ancestry(knowledge: KnowledgeBase) -> Ancestry:
    """The ancestor lists with the hops that NLTK counts."""
    graph = knowledge.graph
    ancestry = knowledge.ancestry
    tables = nltk_tables(knowledge)
    starts = ancestry.starts
    ancestors = ancestry.ancestors
    sizes = np.diff(ancestry.starts)
    is_real = ancestors < graph.concept_count
    # A virtual root stands one hop above a concept's farthest real ancestor.
    to_root = np.maximum.reduceat(ancestry.hops * is_real, starts[:-1]) + 1
    hops = np.where(is_real, ancestry.hops, to_root.repeat(sizes))
    hops[tables["entries"]] = tables["hops"]
    if knowledge.is_wordnet:
        # Node `concept_count` is the verbs' virtual root. It also serves as NLTK's extra root, so
        # add it at the end of each list that lacks it.
        lacks_it = ~np.logical_or.reduceat(ancestors == graph.concept_count, starts[:-1])
        ancestors = np.insert(ancestors, starts[1:][lacks_it], graph.concept_count)
        hops = np.insert(hops, starts[1:][lacks_it], to_root[lacks_it])
        starts = starts_of(sizes + lacks_it)
    return Ancestry({"starts": starts, "ancestors": ancestors, "hops": hops})


class _NltkScorer(Scorer):
    """Gives each common ancestor an integer key, and takes the largest.

    A key's bit fields follow NLTK's preferences: the shortest depth (`level`), being the first
    concept itself (`own`), and the name (`rank`). The lowest field has the hops from both sides.
    """

    is_quick_for_one = True

    def __init__(self, knowledge: KnowledgeBase) -> None:
        graph = knowledge.graph
        count = knowledge.graph.concept_count
        self.ancestry = _nltk_ancestry(knowledge)
        is_verb = is_noun = np.zeros(graph.node_count, bool)
        if knowledge.is_wordnet:
            is_noun, is_verb = (graph.group == graph.group_names.index(pos) for pos in "nv")
        # NLTK's depths do not count the verbs' virtual root.
        level = np.maximum(graph.min_depth - is_verb, 0)
        depth = np.maximum(graph.depth - is_verb, 0)
        # Rank the nodes from worst to best, for ties. In a wordnet, only nouns beat a virtual root.
        # `_node_of` has the node of each rank. The first name wins a tie, so it ranks highest.
        last_name_first = nltk_tables(knowledge)["by_name"][::-1]
        loses_to_virtual = (~is_noun & knowledge.is_wordnet)[last_name_first]
        self._node_of = np.concatenate(
            [
                [0],  # Rank 0 stands for no ancestor.
                last_name_first[loses_to_virtual],
                np.arange(count, graph.node_count),
                last_name_first[~loses_to_virtual],
            ]
        )
        self._fields = fields(
            level=graph.max_depth, own=1, rank=graph.node_count, hops=2 * graph.max_depth + 2
        )
        unit = {name: field.unit for name, field in self._fields.items()}
        # A node's gain is the part of its key that no pair changes. `weights` adds the rest.
        gains = level.astype(np.int64) * unit["level"]
        gains[self._node_of[1:]] += np.arange(1, graph.node_count + 1) * unit["rank"]
        # The rest is 1 for each hop from either side, and `own` if the node is the first concept.
        weights = Weights.plain(1, 1, own_bonus=unit["own"])
        key_count = 1 << sum(field.bits for field in self._fields.values())
        self._search = KeySearch(self.ancestry, gains, weights, key_count)
        # By rank, the numerator of the score. NLTK counts a root as depth 1.
        self._twice_depth = 2.0 * (depth[self._node_of] + 1)
        self._twice_depth[0] = np.nan

    def _decoded(self, keys: Array | int) -> tuple[Array | int, Array | int]:
        """The subsumer's rank, and the hops through it."""
        rank = self._fields["rank"]
        hops = self._fields["hops"]
        return (keys >> rank.shift) & rank.top, keys & hops.top

    def subsumer(self, a: int, b: int) -> tuple[int, int]:
        """The node that NLTK picks for a pair, and its depth counting the root as 1."""
        rank, _ = self._decoded(self._search.one(a, b))
        return int(self._node_of[rank]), int(self._twice_depth[rank]) // 2

    def _scores(self, keys: Array) -> Array:
        """The score of each key: twice the subsumer's depth, over that plus the hops."""
        ranks, hops = self._decoded(keys)
        shared = look_up(self._twice_depth, np.asarray(ranks))
        shared /= shared + hops
        return shared

    def one(self, a: int, b: int) -> float:
        rank, hops = self._decoded(self._search.one(a, b))
        shared = float(self._twice_depth[rank])
        return shared / (shared + int(hops))

    def pairs(self, left: Array, right: Array) -> Array:
        return self._scores(self._search.pairs(left, right))

    def against(self, columns: Array) -> BlockScorer:
        # For each ancestor, the columns below it.
        postings = index_columns(self.ancestry, columns)

        def fill(rows: Array, out: Array) -> None:
            # Take a few rows at a time, so that their keys stay in the processor's cache.
            for part in slices(len(rows), _CELLS_IN_CACHE // (len(columns) + 1) + 1):
                out[part] = self._scores(self._search.block(rows[part], postings))

        return fill


@dataclass(frozen=True)
class WuPalmerNLTK(Measure):
    """NLTK's `wup_similarity` to the last digit, for comparing with published WUPS results.

    Its name is `"wup-nltk"`, and its scores run from 0 to 1. Swapping the two items may change the
    score. Source: Wu and Palmer 1994, as in NLTK 3.10.

    Example:
        >>> wn, measure = semkin.wordnet(), semkin.measures.WuPalmerNLTK()
        >>> round(wn.concepts.similarity("dog.n.01", "cat.n.01", measure=measure), 3)
        0.857
    """

    name = "wup-nltk"
    citation = "Wu and Palmer 1994, as in NLTK 3.10"
    directed = True

    def _scorer(self, knowledge: KnowledgeBase) -> Scorer:
        return _NltkScorer(knowledge)

    def _explain(self, knowledge: KnowledgeBase, a: int, b: int, score: float) -> Explanation:
        explanation = self._plain_explanation(knowledge, a, b, score)
        if math.isnan(score):
            return explanation
        scorer = knowledge.remembered(self, lambda: _NltkScorer(knowledge))
        subsumer, depth = scorer.subsumer(a, b)
        # Paths can be shown only to an ancestor of both, which NLTK's extra root may not be.
        if all(subsumer in knowledge.ancestry.hops_from(side) for side in (a, b)):
            explanation = self._with_paths(explanation, knowledge, a, b, subsumer)
        u, v = (scorer.ancestry.hops_from(side)[subsumer] for side in (a, b))
        lines = (
            f"NLTK takes {knowledge.name(subsumer)}, at depth {depth} counting from 1, "
            f"and finds it {u} and {v} hops away",
            f"score = 2·{depth} / (2·{depth} + {u} + {v}) = {number(score)}",
        )
        return dataclasses.replace(explanation, arithmetic=lines)
