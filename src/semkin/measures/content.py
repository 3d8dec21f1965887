"""Measures over the information content of two concepts and their most informative subsumer.

In the formulas, `a` and `b` are the two concepts, and `s` is that subsumer.
"""
# `pair.informative` is the subsumer, and `pair.nearest` the common ancestor with the fewest hops.
# `subsumer.derive(f)` is `f(subsumer)`, worked out once for each subsumer and not for each pair.

import math
from dataclasses import dataclass

import numpy as np

from semkin.engine.arrays import Array
from semkin.explanation import number
from semkin.measures._content import sources
from semkin.measures._formulas.facts import Pair, Subsumer
from semkin.measures.measure import Measure, check_number

IC_NAMES = sources.NAMES
"""The sources of information content that `ic` takes by name."""
_LEAST_FLOAT = float(np.finfo(np.float64).tiny)


@dataclass(frozen=True)
class UsesContent(Measure):
    """A base for measures that take `ic`, the source of information content."""

    ic: sources.Source = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "ic", sources.frozen_source(self.ic))


def _working(measure: Measure, pair: Pair, template: str, fact: str = "ic") -> list[str]:
    """Lines for `explain`. In `template`, `{a}` and `{b}` stand for the two concepts' information
    content, and `{s}` for the subsumer's."""
    a, b, shared = (number(of.fact(fact).item()) for of in (pair.a, pair.b, pair.informative))
    kind = "IC" if fact == "ic" else "IC over the greatest"
    return [
        f"{kind} = {a} and {b}; {shared} for the subsumer",
        f"score = {template.format(a=a, b=b, s=shared)} = {number(measure.formula(pair).item())}",
    ]


def _sum(pair: Pair) -> Array:
    """IC(a) + IC(b) as a divisor. Adding a tiny float turns 0/0 into 0, and alters nothing else."""
    both: Array = pair.a.ic + (pair.b.ic + _LEAST_FLOAT)
    return both


@dataclass(frozen=True)
class Resnik(UsesContent):
    """IC(s), the information content of the most informative subsumer.

    Its name is `"resnik"`, and its scores run from 0 up. Source: Resnik 1995.

    Args:
        ic: The source of information content, as listed in `semkin.information`.

    Example:
        >>> wn, measure = semkin.wordnet(), semkin.measures.Resnik()
        >>> round(wn.concepts.similarity("dog.n.01", "cat.n.01", measure=measure), 3)
        7.912
    """

    name = "resnik"
    range = (0.0, math.inf)
    citation = "Resnik 1995"

    def formula(self, pair: Pair) -> Array:
        return pair.informative.ic

    def arithmetic(self, pair: Pair) -> list[str]:
        return _working(self, pair, "IC(subsumer)")


@dataclass(frozen=True)
class ResnikScaled(UsesContent):
    """Resnik's score over the greatest information content in the part of speech or namespace.

    Its name is `"resnik-scaled"`, and its scores run from 0 to 1. Source: Resnik 1995, scaled.

    Args:
        ic: The source of information content, as listed in `semkin.information`.

    Example:
        >>> wn, measure = semkin.wordnet(), semkin.measures.ResnikScaled(ic="seco")
        >>> round(wn.concepts.similarity("dog.n.01", "cat.n.01", measure=measure), 3)
        0.478
    """

    name = "resnik-scaled"
    citation = "Resnik 1995, scaled"

    def formula(self, pair: Pair) -> Array:
        return pair.informative.scaled_ic

    def arithmetic(self, pair: Pair) -> list[str]:
        return _working(self, pair, "the subsumer's", "scaled_ic")


@dataclass(frozen=True)
class Lin(UsesContent):
    """2·IC(s) / (IC(a) + IC(b)), for the most informative subsumer s.

    Its name is `"lin"`, and its scores run from 0 to 1. Source: Lin 1998.

    Args:
        ic: The source of information content, as listed in `semkin.information`.

    Example:
        >>> wn, measure = semkin.wordnet(), semkin.measures.Lin(ic="seco")
        >>> round(wn.concepts.similarity("dog.n.01", "cat.n.01", measure=measure), 3)
        0.789
    """

    name = "lin"
    citation = "Lin 1998"
    own_score = 1.0

    def formula(self, pair: Pair) -> Array:
        score: Array = pair.informative.derive(lambda s: 2 * s.ic) / _sum(pair)
        return score

    def arithmetic(self, pair: Pair) -> list[str]:
        return _working(self, pair, "2·{s} / ({a} + {b})")


@dataclass(frozen=True)
class JiangConrath(UsesContent):
    """1 / (1 + d), for the distance d = IC(a) + IC(b) - 2·IC(s).

    Its name is `"jiang-conrath"`, and its scores run from 0 to 1. Source: Jiang and Conrath 1997.

    Args:
        ic: The source of information content, as listed in `semkin.information`.

    Example:
        >>> wn, measure = semkin.wordnet(), semkin.measures.JiangConrath()
        >>> round(wn.concepts.similarity("dog.n.01", "cat.n.01", measure=measure), 3)
        0.31
    """

    name = "jiang-conrath"
    citation = "Jiang and Conrath 1997"

    def formula(self, pair: Pair) -> Array:
        score: Array = 1 / (pair.a.ic + pair.b.ic - pair.informative.derive(lambda s: 2 * s.ic) + 1)
        return score

    def arithmetic(self, pair: Pair) -> list[str]:
        return _working(self, pair, "1 / (1 + {a} + {b} - 2·{s})")


@dataclass(frozen=True)
class Faith(UsesContent):
    """IC(s) / (IC(a) + IC(b) - IC(s)), for the most informative subsumer s.

    Its name is `"faith"`, and its scores run from 0 to 1. Source: Pirró and Euzenat 2010.

    Args:
        ic: The source of information content, as listed in `semkin.information`.

    Example:
        >>> wn, measure = semkin.wordnet(), semkin.measures.Faith()
        >>> round(wn.concepts.similarity("dog.n.01", "cat.n.01", measure=measure), 3)
        0.781
    """

    name = "faith"
    citation = "Pirró and Euzenat 2010"
    own_score = 1.0

    def formula(self, pair: Pair) -> Array:
        shared = pair.informative.ic
        score: Array = shared / (_sum(pair) - shared)
        return score

    def arithmetic(self, pair: Pair) -> list[str]:
        return _working(self, pair, "{s} / ({a} + {b} - {s})")


@dataclass(frozen=True)
class Relevance(UsesContent):
    """Lin's score times 1 - p(s), where p(s) = exp(-IC(s)) is the subsumer's probability.

    Its name is `"relevance"`, and its scores run from 0 to 1. Source: Schlicker, Domingues,
    Rahnenführer and Lengauer 2006.

    Args:
        ic: The source of information content, as listed in `semkin.information`.

    Example:
        >>> wn, measure = semkin.wordnet(), semkin.measures.Relevance()
        >>> round(wn.concepts.similarity("dog.n.01", "cat.n.01", measure=measure), 3)
        0.876
    """

    name = "relevance"
    citation = "Schlicker, Domingues, Rahnenführer and Lengauer 2006"

    def formula(self, pair: Pair) -> Array:
        weighted = pair.informative.derive(lambda s: 2 * s.ic * np.abs(np.expm1(-s.ic)))
        score: Array = weighted / _sum(pair)
        return score

    def arithmetic(self, pair: Pair) -> list[str]:
        return _working(self, pair, "2·{s} / ({a} + {b}) · (1 - exp(-{s}))")


@dataclass(frozen=True)
class PirroSeco(UsesContent):
    """3·IC(s) - IC(a) - IC(b) with IC scaled to at most 1, and 1 for a concept with itself.

    Its name is `"pirro-seco"`, and its scores run from -2 to 1. Source: Pirró and Seco 2008.

    Args:
        ic: The source of information content, as listed in `semkin.information`.

    Example:
        >>> wn, measure = semkin.wordnet(), semkin.measures.PirroSeco()
        >>> round(wn.concepts.similarity("dog.n.01", "cat.n.01", measure=measure), 3)
        0.375
    """

    name = "pirro-seco"
    range = (-2.0, 1.0)
    citation = "Pirró and Seco 2008"
    own_score = 1.0

    def formula(self, pair: Pair) -> Array:
        shared = pair.informative.derive(lambda s: 3 * s.scaled_ic)
        score: Array = shared - (pair.a.scaled_ic + pair.b.scaled_ic)
        return score

    def arithmetic(self, pair: Pair) -> list[str]:
        return _working(self, pair, "3·{s} - {a} - {b}", "scaled_ic")


@dataclass(frozen=True)
class WPath(UsesContent):
    """1 / (1 + l·k^IC(s)): the fewest hops l count for less under an informative subsumer s.

    Its name is `"wpath"`, and its scores run from 0 to 1. Source: Zhu and Iglesias 2017.

    Args:
        ic: The source of information content, as listed in `semkin.information`.
        k: Above 0 and at most 1. At 1, the subsumer's information content plays no part.

    Example:
        >>> wn, measure = semkin.wordnet(), semkin.measures.WPath()
        >>> round(wn.concepts.similarity("dog.n.01", "cat.n.01", measure=measure), 3)
        0.594
    """

    k: float = 0.8
    name = "wpath"
    citation = "Zhu and Iglesias 2017"

    def __post_init__(self) -> None:
        check_number("k", self.k, lambda k: 0 < k <= 1, "above 0 and at most 1")
        super().__post_init__()

    def formula(self, pair: Pair) -> Array:
        weight = pair.informative.derive(lambda s: self.k**s.ic)
        score: Array = 1 / (weight * pair.nearest.derive(lambda s: 1.0 * s.hops) + 1)
        return score

    def arithmetic(self, pair: Pair) -> list[str]:
        return _working(self, pair, f"1 / (1 + {pair.nearest.hops.item()} hops · {self.k}^{{s}})")


@dataclass(frozen=True)
class Zhou(UsesContent):
    """1 less a mix, by k, of the logarithm of the fewest hops and Jiang and Conrath's distance.

    Its name is `"zhou"`, and its scores run from 0 to 1. Source: Zhou, Wang and Gu 2008.

    Args:
        ic: The source of information content, as listed in `semkin.information`.
        k: From 0 to 1. The weight of the hops; the rest goes to the distance.

    Example:
        >>> wn, measure = semkin.wordnet(), semkin.measures.Zhou()
        >>> round(wn.concepts.similarity("dog.n.01", "cat.n.01", measure=measure), 3)
        0.744
    """

    k: float = 0.5
    name = "zhou"
    citation = "Zhou, Wang and Gu 2008"

    def __post_init__(self) -> None:
        check_number("k", self.k, lambda k: 0 <= k <= 1, "from 0 to 1")
        super().__post_init__()

    def formula(self, pair: Pair) -> Array:
        # Capped at 1, since a path through a virtual root can be longer than `_longest_way`.
        length = pair.nearest.derive(
            lambda s: self.k * np.minimum(np.log(s.hops + 1) / np.log(_longest_way(s)), 1)
        )
        half = (1 - self.k) / 2
        shared = pair.informative.derive(lambda s: 2 * half * s.scaled_ic)
        score: Array = 1 - (half * pair.a.scaled_ic + half * pair.b.scaled_ic - shared + length)
        return score

    def arithmetic(self, pair: Pair) -> list[str]:
        longest = _longest_way(pair.nearest).item()
        length = f"ln({min(pair.nearest.hops.item() + 1, longest)}) / ln({longest})"
        distance = f"{number(1 - self.k)}·({{a}} + {{b}} - 2·{{s}}) / 2"
        return _working(self, pair, f"1 - {self.k}·{length} - {distance}", "scaled_ic")


def _longest_way(subsumer: Subsumer) -> Array:
    """The most concepts on a path up to a root and down again, in the subsumer's part of speech or
    namespace. It is at least 2, since its logarithm is a divisor."""
    count: Array = np.maximum(2 * subsumer.group_depth + 1, 2)
    return count
