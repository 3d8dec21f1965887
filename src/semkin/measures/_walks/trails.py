"""Explaining `blend` and `relatedness` by the chains of links on which two words' walks meet.

Those measures take the cosine of two random walks, one from each word's senses. Each concept that
both walks visit adds to the cosine. That part is credited to the pair of senses from which the
concept is likeliest reached, and each such pair is shown with its likeliest chain.

The likeliest chain to each concept is found by Dijkstra's algorithm, over products of chances.

The graph's first *nodes* are the concepts. Any others stand for the terms of the glosses, and join
a concept to a term's senses or to other glosses that use it. A *way* is a list of nodes. A cosine
with `partners` measures opposition: its walks meet at a pair of antonyms, and not at one concept.

A way's *chance* is the share of the walk that starts at its sense, times the share that each of its
links passes on. A word is given as `Groups` with one group, whose members are its senses' concepts.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from semkin.engine.forks import cached_property
from semkin.engine.scorers.groups import Groups
from semkin.explanation import LEAST_LISTED, Match
from semkin.measures._glosses.gloss_terms import TEXT_KINDS, gloss_terms
from semkin.measures._walks.graphs import Links, relation_links
from semkin.measures._walks.walk_scorer import Cosine
from semkin.measures._walks.walker import Walker, sense_shares
from semkin.taxonomy.concept import Concept
from semkin.taxonomy.knowledge_base import KnowledgeBase

_MOST_LINKS = 5
_MOST_OPPOSITES = 2
# A walk drops any share below its floor. But it adds up many ways to a concept, so the likeliest
# way alone may be far fainter: down to this fraction of the floor.
_FAINTEST = 0.01

_SensePair = tuple[int, int]
_Meeting = tuple[float, int, int]
"""The chance of two ways, and the concept at which each ends."""


class _Trails:
    """One word's walk, and the likeliest way from its senses to each concept on it."""

    def __init__(self, walker: Walker, word: Groups) -> None:
        walks = walker(word)
        values = walks.vectors.values / np.sqrt(walks.squares[0])
        self.values = dict(zip(walks.vectors.features.tolist(), values.tolist(), strict=True))
        """The walk as a unit vector, with a value for each concept that it visits."""
        starts, targets, shares = (walker.graph[n].data for n in ("starts", "targets", "shares"))
        _, senses, chances = sense_shares(word)
        # The heap gives its least first, so it holds (-chance, node, the node before).
        # A way starts at a sense, before which there is no node: -1.
        waiting = sorted(
            (-chance, sense, -1)
            for chance, sense in zip(chances.tolist(), senses.tolist(), strict=True)
        )
        self.commonest_sense: int = waiting[0][1]
        self._previous: dict[int, int] = {}
        self.chances: dict[int, float] = {}
        """The chance of the likeliest way to each node that was reached."""
        best_chances = {sense: -negated for negated, sense, _ in waiting}
        faintest = walker.floor * _FAINTEST
        while waiting:
            negated, node, previous = heapq.heappop(waiting)
            if node in self._previous:
                continue
            self._previous[node] = previous
            self.chances[node] = -negated
            for link in range(starts[node], starts[node + 1]):
                target = targets[link]
                chance = -negated * shares[link]
                if chance < faintest:
                    break  # A node's links come heaviest first.
                # `values` has only concepts, so a way may pass through any term's node.
                is_on_walk = target in self.values or target >= walker.concept_count
                if is_on_walk and chance > best_chances.get(target, 0):
                    best_chances[target] = chance
                    heapq.heappush(waiting, (-chance, target, node))

    def to(self, node: int) -> list[int]:
        """The nodes on the likeliest way from one of the word's senses to this one."""
        way = [node]
        while (node := self._previous[node]) >= 0:
            way.append(node)
        return way[::-1]


class _Wording:
    """Puts a way through the graph into words."""

    def __init__(self, knowledge: KnowledgeBase) -> None:
        self._knowledge = knowledge
        self._count = knowledge.graph.concept_count

    @cached_property
    def _links(self) -> list[Links]:
        return list(relation_links(self._knowledge))

    def chain(self, way: list[int]) -> str:
        """Such as `car.n.01 [broader] motor_vehicle.n.01`."""
        # Only concepts are shown. A term's node between two of them becomes their link's wording.
        stops = [place for place, node in enumerate(way) if node < self._count]
        parts = [str(Concept._of(self._knowledge, way[0]))]
        for first, last in pairwise(stops):
            source = way[first]
            target = way[last]
            link = (
                self._relation(source, target)
                if last == first + 1
                else self._mention(source, way[first + 1], target)
            )
            parts += [f"[{link}]", str(Concept._of(self._knowledge, target))]
        return " ".join(parts)

    def _relation(self, source: int, target: int) -> str:
        """The name of a direct link. One of no relation joins two senses of the same word."""
        for links in self._links:
            if target in links.targets[links.sources == source]:
                return links.name
        return "same word"

    def _mention(self, source: int, node: int, target: int) -> str:
        """Say how two concepts are linked through `node`, which stands for a term of the
        glosses."""
        table = gloss_terms(self._knowledge)
        # After the concepts, all terms have a node for one direction, and then one for the other.
        term = (node - self._count) % len(table["words"])
        if table["words"][term] < 0:  # The term is no word of the lexicon, so it has no senses.
            return "a word in both glosses"

        def kinds_using(concept: int) -> Iterator[str]:
            """Which of a concept's texts have the term, such as `definition`."""
            for kind in TEXT_KINDS:
                sizes = table[f"{kind}/sizes"]
                start = int(sizes[:concept].sum())
                if term in table[f"{kind}/terms"][start : start + int(sizes[concept])]:
                    yield kind.removesuffix("s")

        lexicon = self._knowledge.lexicon()
        word = table["words"][term]
        senses = lexicon.concepts[lexicon.sense_starts[word] : lexicon.sense_starts[word + 1]]
        # Either the source's text uses a word of the target, or the target's text uses the term.
        # In the chain, the target follows the second wording's `of`.
        if target in senses and (kind := next(kinds_using(source), None)):
            return f"its {kind} says {lexicon.spellings[word]!r}"
        return f"{lexicon.spellings[word]!r} is in the {next(kinds_using(target))} of"


def strongest_links(
    knowledge: KnowledgeBase, cosines: Sequence[Cosine], a: Groups, b: Groups
) -> tuple[tuple[Match, ...], tuple[int, int]]:
    """The pairs of senses that add most to each cosine, each with its part and its chain.

    Also returns the best pair of the first cosine or, if its walks never meet, the words' commonest
    senses.
    """
    wording = _Wording(knowledge)
    matches = []
    leaders = []
    for cosine in cosines:
        first = _Trails(cosine.walker, a)
        second = _Trails(cosine.walker, b)
        parts, likeliest = _meetings(cosine, first, second)
        ranked = sorted(parts, key=lambda senses: (-parts[senses], sorted(senses)))
        leaders.append(ranked[0] if ranked else (first.commonest_sense, second.commonest_sense))
        for senses in ranked[: _MOST_OPPOSITES if cosine.partners else _MOST_LINKS]:
            if parts[senses] < LEAST_LISTED:
                break
            _, left, right = likeliest[senses]
            from_first = first.to(left)
            to_second = second.to(right)[::-1]
            if cosine.partners:
                note = (
                    f"opposition: {wording.chain(from_first)} [antonym] {wording.chain(to_second)}"
                )
            elif from_first + to_second == [left, left]:
                note = "the same concept"  # Neither way has a link, so both words have this sense.
            else:
                note = wording.chain(from_first + to_second[1:])
            start, end = (str(Concept._of(knowledge, sense)) for sense in senses)
            matches.append(Match(start, end, parts[senses], note))
    return tuple(matches), leaders[0]


def _meetings(
    cosine: Cosine, first: _Trails, second: _Trails
) -> tuple[dict[_SensePair, float], dict[_SensePair, _Meeting]]:
    """For each pair of senses whose ways meet: its part of the cosine and likeliest meeting."""
    parts: dict[_SensePair, float] = defaultdict(float)
    likeliest: dict[_SensePair, _Meeting] = {}
    for left in sorted(first.chances.keys() & first.values.keys()):
        for right in _partners(cosine, left):
            if right in second.chances:
                senses = first.to(left)[0], second.to(right)[0]
                parts[senses] += first.values[left] * second.values[right]
                meeting = first.chances[left] * second.chances[right], left, right
                likeliest[senses] = max(meeting, likeliest.get(senses, meeting))
    return parts, likeliest


def _partners(cosine: Cosine, concept: int) -> list[int]:
    """Where the second walk must be to meet the first: on the same concept, or on an opposite."""
    if cosine.partners is None:
        return [concept]
    starts, partners = cosine.partners
    opposites: list[int] = partners[starts[concept] : starts[concept + 1]].tolist()
    return opposites
