"""The likelihood ratio, which ranks annotated items, such as diseases, by a few findings.

A *finding* is a concept of the query, such as a patient's symptom. Each adds a *part*: the
logarithm of how much likelier it is under the item than in general, as in LIRICAL (Robinson and
others 2020). The model of that likelihood is semkin's own, and needs no frequencies. A part is the
sum of:

- a term for the best ancestor that the finding shares with the item: the rarer, the larger;
- a term for how many of the item's concepts lie at or below the finding;
- a term against large items, which match many findings by chance.

The last two are query likelihood with Dirichlet smoothing (Zhai and Lafferty 2001).

A *node* is a concept or a virtual root. A finding is *evidence* unless it lies in a branch where
nothing is annotated; then its part is 0. A *term* here is a summand, and the item is given as the
*set* of its concepts. `Groups` and `Runs` are two layouts of many sets. The hooks of `Measure` pass
`likely`, which asks to discount rare senses, and `members`, a scorer of pairs; neither is used.
"""

import dataclasses
import math
from dataclasses import dataclass

import numpy as np

from semkin.engine.arrays import Array, adjacency, owners, run_heads, run_positions, starts_of
from semkin.engine.scorers.groups import Groups, Runs
from semkin.engine.scorers.scorer import BlockScorer, Scorer
from semkin.explanation import Explanation, Match, number
from semkin.measures._content.sources import default_source, information_content
from semkin.measures.ancestors import concepts_of
from semkin.measures.content import Resnik, UsesContent
from semkin.measures.measure import check_number
from semkin.taxonomy.concept import Concept
from semkin.taxonomy.knowledge_base import KnowledgeBase

# A concept's share of all annotations is taken as its share of the items over this number.
_TYPICAL_SET_SIZE = 15


@dataclass(frozen=True)
class LikelihoodRatio(UsesContent):
    """For sets: the log of how much likelier the first set's concepts are, given the second set.

    Its name is `"likelihood-ratio"`. It is directed: findings come first, and the item that may
    account for them second. Each finding adds a part, which is above 0 if it speaks for the item,
    and `explain` lists the parts. Scores have no bounds, and rank the items for one query; they
    are no probabilities. Source: after Robinson and others 2020.

    Args:
        ic: The source of information content, as listed in `semkin.information`.
        noise: The share of findings that are taken to have nothing to do with the item.
        prior: The number of unlisted concepts that each item is taken to have. The larger it is,
            the less an item's size counts against it.

    Example:
        >>> signs = semkin.from_edges([("cough", "chest"), ("wheeze", "chest"), ("rash", "skin")])
        >>> ills = signs.with_annotations({"asthma": ["cough", "wheeze"], "eczema": ["rash"]})
        >>> ranked = ills.concepts.sets.nearest(["wheeze"], measure="likelihood-ratio")
        >>> [(name, round(score, 2)) for name, score in ranked]
        [('asthma', 1.03), ('eczema', -0.03)]
    """

    noise: float = 0.5
    prior: float = 30.0

    name = "likelihood-ratio"
    range = (-math.inf, math.inf)
    citation = "After Robinson and others 2020"
    directed = True
    _has_set_rule = True

    def __post_init__(self) -> None:
        super().__post_init__()
        check_number("noise", self.noise, lambda value: 0 < value < 1, "between 0 and 1")
        check_number("prior", self.prior, lambda value: value > 0, "above 0")

    def _worst(self, knowledge: KnowledgeBase) -> float:
        # What an incomparable pair counts as: a finding that is noise, against a set of one.
        return math.log(self.noise) - math.log1p(1 / self.prior)

    def _scorer(self, knowledge: KnowledgeBase) -> Scorer:
        return _OfConcepts(self._ratios(knowledge))

    def _set_scorer(self, knowledge: KnowledgeBase, members: Scorer, likely: bool) -> Scorer:
        return self._ratios(knowledge)

    def _ratios(self, knowledge: KnowledgeBase) -> "_Ratios":
        return knowledge.remembered(self, lambda: _Ratios(self, knowledge))

    def _explain(self, knowledge: KnowledgeBase, a: int, b: int, score: float) -> Explanation:
        """Explain two concepts as sets of one, with the paths to their ancestor from `Resnik`."""
        first, second = (_singletons(np.array([concept])) for concept in (a, b))
        parts = self._explain_sets(knowledge, first, second, likely=False)
        if math.isnan(score):
            plain = self._plain_explanation(knowledge, a, b, score)
            return dataclasses.replace(plain, reason=parts.reason)
        paths = Resnik(self.ic)._explain(knowledge, a, b, score)
        working = f"score = ln(likelihood ratio) = {number(score)} ({parts.matches[0].note})"
        return dataclasses.replace(paths, measure=str(self), arithmetic=(working,))

    def _explain_sets(
        self, knowledge: KnowledgeBase, a: Groups, b: Groups, likely: bool
    ) -> Explanation:
        """List each finding's part, the largest first. `a` and `b` hold one set each."""
        ratios = self._ratios(knowledge)
        score = float(ratios.pairs(a, b)[0])
        findings = _distinct_concepts(a)
        item = _distinct_concepts(b)
        if math.isnan(score):
            reason = self._why_unscored(knowledge, findings.members, item.members)
            return Explanation("", "", str(self), score, reason=reason)
        parts, _ = ratios.parts(findings, item)
        matches = []
        for place in np.argsort(-parts, kind="stable").tolist():
            finding = int(findings.members[place])
            partner, note = ratios.best_match(finding, item.members.tolist())
            name = str(Concept._of(knowledge, finding))
            matches.append(Match(name, partner, float(parts[place]), note))
        arithmetic = (
            "each part is ln(likelihood ratio), and above 0 speaks for the second set",
            f"score = the sum of the parts = {number(score)}",
        )
        return Explanation("", "", str(self), score, matches=tuple(matches), arithmetic=arithmetic)

    def _why_unscored(self, knowledge: KnowledgeBase, findings: Array, concepts: Array) -> str:
        if not self._ratios(knowledge).is_evidence[findings].any():
            return "no annotated item has a concept in the same branch as the first side"
        graph = knowledge.graph
        first, second = (
            {graph.group_names[group] for group in graph.group[side]}
            for side in (findings, concepts)
        )
        return self._why_incomparable(knowledge, first, second)


class _Postings:
    """For each node, the sets that have concepts at or below it, and how many each has."""

    def __init__(self, knowledge: KnowledgeBase, sets: Runs) -> None:
        ancestry = knowledge.ancestry
        entries, ancestor_counts = run_positions(ancestry.starts, sets.members)
        owning_sets = owners(sets.sizes).repeat(ancestor_counts)
        # There is a key for each ancestor of each member, so its repeats count the set's concepts
        # at or below that node.
        keys = np.sort(self._key(ancestry.ancestors[entries], owning_sets))
        firsts = np.flatnonzero(run_heads(keys))
        self._keys = keys[firsts]
        self._counts = np.diff(firsts, append=len(keys))
        self._sets = self._keys & 0xFFFFFFFF

    @staticmethod
    def _key(nodes: Array, sets: Array) -> Array:
        """A node in the high 32 bits and a set in the low ones, so that keys sort by node."""
        keys: Array = nodes.astype(np.int64) << 32 | sets
        return keys

    def of(self, node: int) -> tuple[Array, Array]:
        """The sets that reach a node, and the count of each."""
        start, stop = self._keys.searchsorted([node << 32, (node + 1) << 32])
        return self._sets[start:stop], self._counts[start:stop]

    def counts(self, nodes: Array, sets: Array) -> Array:
        """For each node, the count of the set beside it, which may be 0."""
        if not len(self._keys):
            return np.zeros(len(nodes), np.int64)
        keys = self._key(nodes, sets)
        places = np.minimum(self._keys.searchsorted(keys), len(self._keys) - 1)
        return np.where(self._keys[places] == keys, self._counts[places], 0)


class _Ratios(Scorer):
    """Scores sets of findings, on the left, against sets of concepts."""

    def __init__(self, measure: LikelihoodRatio, knowledge: KnowledgeBase) -> None:
        self._measure = measure
        self._knowledge = knowledge
        self._content = information_content(knowledge, measure.ic)
        self.is_evidence = _in_annotated_branch(knowledge, measure.ic)
        self._for_ancestor = np.logaddexp(
            math.log(measure.noise), math.log1p(-measure.noise) + self._content
        )
        """The term for each node as the best ancestor that a set shares: the rarer, the larger."""

    def _for_count(self, findings: Array | int, counts: Array) -> Array:
        """The term for the number of the set's concepts that are at or below the finding."""
        # `exp(-IC)` is the share of the items that have the finding. `expected` is how many of an
        # item's `prior` unlisted concepts would be at or below it by chance.
        expected = self._measure.prior * np.exp(-self._content[findings]) / _TYPICAL_SET_SIZE
        terms: Array = np.log1p(counts / expected)
        return terms

    def _for_size(self, sizes: Array) -> Array:
        """The term against a large set, which matches many findings by chance."""
        terms: Array = -np.log1p(sizes / self._measure.prior)
        return terms

    def size(self, batch: Groups) -> int:
        """How many members the sets have, from which the cost of a block of scores is judged."""
        return int(batch.sizes.sum())

    def fewest_rows(self, rows: Groups, columns: Groups) -> int:
        """Ask for tall blocks: queries share many findings, and a block scores each one once."""
        return 512

    def parts(self, findings: Runs, sets: Runs) -> tuple[Array, Array]:
        """Each finding's part, where run `i` of `findings` is scored against run `i` of `sets`.

        Also whether it was *compared*: it is evidence, and shares an ancestor with its set. A pair
        in which no finding was compared scores NaN.
        """
        ancestry = self._knowledge.ancestry
        postings = _Postings(self._knowledge, sets)
        concepts = findings.members
        partners = owners(findings.sizes)  # For each finding, the set that it is scored against.
        entries, lengths = run_positions(ancestry.starts, concepts)
        ancestors = ancestry.ancestors[entries]
        is_shared = postings.counts(ancestors, partners.repeat(lengths)) > 0
        terms = np.where(is_shared, self._for_ancestor[ancestors], np.nan)
        # Each finding's largest term. No run is empty, since a concept is its own ancestor.
        best = np.fmax.reduceat(terms, starts_of(lengths)[:-1])
        # `best` is NaN for a finding that shares no ancestor with its set. It is then only noise.
        parts = np.fmax(best, math.log(self._measure.noise))
        parts += self._for_count(concepts, postings.counts(concepts, partners))
        parts += self._for_size(sets.sizes)[partners]
        is_evidence = self.is_evidence[concepts]
        return np.where(is_evidence, parts, 0.0), is_evidence & ~np.isnan(best)

    def pairs(self, left: Groups, right: Groups) -> Array:
        findings = _distinct_concepts(left)
        parts, is_compared = self.parts(findings, _distinct_concepts(right))
        pair_of_part = owners(findings.sizes)
        scores = np.bincount(pair_of_part, parts, len(left))
        return np.where(np.bincount(pair_of_part, is_compared, len(left)) > 0, scores, np.nan)

    def against(self, columns: Groups) -> BlockScorer:
        sets = _distinct_concepts(columns)
        postings = _Postings(self._knowledge, sets)
        size_terms = self._for_size(sets.sizes)

        def fill(rows: Groups, out: Array) -> None:
            # Score each distinct finding once, and add its parts to the rows that have it.
            findings = _distinct_concepts(rows)
            concepts, places = np.unique(findings.members, return_inverse=True)
            starts, rows_with = adjacency(places, owners(findings.sizes), len(concepts))
            scores = np.zeros(out.shape)
            is_scored = np.zeros(out.shape, bool)
            for place in np.flatnonzero(self.is_evidence[concepts]).tolist():
                parts, is_compared = self._parts_of_one(int(concepts[place]), postings, size_terms)
                for row in rows_with[starts[place] : starts[place + 1]].tolist():
                    scores[row] += parts
                    is_scored[row] |= is_compared
            out[...] = np.where(is_scored, scores, np.nan)

        return fill

    def _parts_of_one(
        self, finding: int, postings: _Postings, size_terms: Array
    ) -> tuple[Array, Array]:
        """As `parts`, for one finding with every set."""
        ancestry = self._knowledge.ancestry
        ancestors = ancestry.ancestors[ancestry.starts[finding] : ancestry.starts[finding + 1]]
        terms = self._for_ancestor[ancestors]
        best = np.full(len(size_terms), np.nan)
        for place in np.argsort(terms).tolist():  # A better ancestor overwrites a worse one.
            sets, _ = postings.of(int(ancestors[place]))
            best[sets] = terms[place]
        parts = np.fmax(best, math.log(self._measure.noise))
        sets, counts = postings.of(finding)
        parts[sets] += self._for_count(finding, counts)
        parts += size_terms
        return parts, ~np.isnan(best)

    def best_match(self, finding: int, concepts: list[int]) -> tuple[str, str]:
        """Which of a set's concepts stands closest to a finding, and how, in words."""
        knowledge = self._knowledge
        if not self.is_evidence[finding]:
            return "nothing", "left out: no annotated item has a concept in its branch"
        above_finding = knowledge.ancestry.hops_from(finding)
        # An ancestor with no information, such as the root, counts only if it is the finding.
        meetings = [
            (-self._content[ancestor], above_finding[ancestor], hops, concept, ancestor)
            for concept in concepts
            for ancestor, hops in knowledge.ancestry.hops_from(concept).items()
            if ancestor in above_finding
            if self._content[ancestor] > 0 or ancestor == finding
        ]
        if not meetings:
            return "nothing", "the second set has nothing like it"
        # The most informative shared ancestor wins, and then the nearest.
        *_, concept, ancestor = min(meetings)
        if concept == finding:
            note = "the same concept"
        elif ancestor == finding:
            note = "the second set has a kind of it"
        elif ancestor == concept:
            note = "the second set has a broader concept"
        else:
            note = f"both under {Concept._of(knowledge, ancestor)}"
        return str(Concept._of(knowledge, concept)), note


class _OfConcepts(Scorer):
    """Scores single concepts as sets of one."""

    def __init__(self, sets: _Ratios) -> None:
        self._sets = sets

    def pairs(self, left: Array, right: Array) -> Array:
        return self._sets.pairs(_singletons(left), _singletons(right))

    def against(self, columns: Array) -> BlockScorer:
        fill = self._sets.against(_singletons(columns))
        return lambda rows, out: fill(_singletons(rows), out)


def _singletons(concepts: Array) -> Groups:
    """A set of one for each concept, and an empty set for an unknown one, which is -1."""
    is_known = concepts >= 0
    return Groups.of(is_known, concepts[is_known])


def _distinct_concepts(groups: Groups) -> Runs:
    """The concepts of each set, once each. A word stands for all of its senses."""
    runs = concepts_of(groups, likely=False)
    starts, concepts = adjacency(owners(runs.sizes), runs.members, len(runs))
    return Runs(starts, concepts, np.ones(len(concepts)))


def _in_annotated_branch(knowledge: KnowledgeBase, ic: object) -> Array:
    """Whether each node is annotated, or shares more than a root with an annotated concept.

    The others, such as a phenotype's "Mild" and "Left", would only count against large sets. If the
    information content does not come from annotations, every node passes.
    """
    graph = knowledge.graph
    if (ic or default_source(knowledge)) not in ("annotations", "annotation-rows"):
        return np.ones(graph.node_count, bool)
    ancestry = knowledge.ancestry
    entries, _ = run_positions(ancestry.starts, np.unique(knowledge.annotations.concepts))
    is_reached = np.zeros(graph.node_count, bool)
    is_reached[ancestry.ancestors[entries]] = True
    # A *branch* is a node below the roots that is annotated, or above an annotated concept.
    is_branch = is_reached & (graph.depth > 0)
    is_in_branch = np.logical_or.reduceat(is_branch[ancestry.ancestors], ancestry.starts[:-1])
    counted: Array = is_reached | is_in_branch
    return counted
