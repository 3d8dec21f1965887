"""The base class of every measure. Most are one formula over the facts of a pair of concepts.

A *fact* is a named number, such as the depth or the information content of either concept or of
their subsumer. A *rule*, such as `deepest` or `nearest`, says which ancestor is the subsumer. A
*probe* runs a formula on made-up facts, to learn which rules and facts it reads.

A concept's *group* is its part of speech or namespace. The class `Groups` is another thing: a batch
of words or sets, each a list of its members. `likely` says that a rare sense is to count for less.
"""

import dataclasses
import math
from collections.abc import Callable
from functools import cache
from numbers import Real
from typing import Any, ClassVar

import numpy as np

from semkin.engine.arrays import Array
from semkin.engine.scorers.scorer import Scorer
from semkin.errors import InputError
from semkin.explanation import Explanation, Step
from semkin.measures._formulas.facts import Pair
from semkin.measures._formulas.formula_scorer import FormulaScorer
from semkin.measures._formulas.probe import Probe, checked_probe, takes_blocks
from semkin.measures._formulas.subsumer_rules import HOP_FACTS, NodeFacts
from semkin.taxonomy.concept import Concept
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.taxonomy.navigation import path_up

_GROUP_NAMES = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb"}


class Measure:
    """The base of every measure.

    For one of your own, subclass it as a frozen dataclass, whose fields are the parameters, and
    write `formula`. It then runs in every verb.

    Example:
        >>> from dataclasses import dataclass
        >>> @dataclass(frozen=True)
        ... class Fading(semkin.measures.Measure):
        ...     rate: float = 0.5
        ...
        ...     def formula(self, pair):
        ...         return self.rate**pair.nearest.hops
        >>> semkin.wordnet().words.similarity("dog", "wolf", measure=Fading())
        0.25
    """

    name: ClassVar[str]
    """What explanations call it; by default, the name of the class."""
    range: ClassVar[tuple[float, float]] = (0.0, 1.0)
    """The lowest and the highest score. A distance that declares none has no upper bound."""
    citation: ClassVar[str] = ""
    """Where it was published."""
    is_distance: ClassVar[bool] = False
    """Smaller is better."""
    directed: ClassVar[bool] = False
    """Swapping the arguments may change the score."""
    own_score: ClassVar[float | None] = None
    """What a concept scores with itself, where that is not left to the formula."""
    _has_set_rule: ClassVar[bool] = False
    """Sets are scored by `_set_scorer`, and not from their members' scores as `combine=` says."""
    _default_senses: ClassVar[str] = "max"
    """How a word's senses give one score, where the user gives no `senses`."""
    _zero_is_unlinked: ClassVar[bool] = False
    """On a wordnet a score of 0 means that nothing joins the two, so `nearest` offers neither."""
    _wordnet_needs: ClassVar[str] = "a common is-a ancestor, which only two nouns or two verbs have"
    """Ends the message that says why two concepts of a wordnet have no score."""

    def __init_subclass__(cls) -> None:
        # Fill in the defaults that `name` and `range` describe.
        if "name" not in vars(cls):
            cls.name = cls.__name__
        range_declarer = next(base for base in cls.__mro__ if "range" in vars(base))
        if cls.is_distance and range_declarer is Measure:
            cls.range = (0.0, math.inf)

    @classmethod
    def summary(cls) -> str:
        """What the measure computes, in one sentence: the first paragraph of its docstring.

        Example:
            >>> semkin.measures.Path.summary()
            '1 / (1 + l), for the fewest hops l through a common ancestor.'
        """
        return " ".join((cls.__doc__ or "").split("\n\n")[0].split())

    @property
    def parameters(self) -> dict[str, Any]:
        """The value of each parameter, by name.

        Example:
            >>> semkin.measures.Li(beta=0.5).parameters
            {'alpha': 0.08, 'beta': 0.5}
        """
        fields: Any = dataclasses.fields(self) if dataclasses.is_dataclass(self) else ()
        return {field.name: getattr(self, field.name) for field in fields}

    def __str__(self) -> str:
        given = [f"{k}={v!s:.60}" for k, v in self.parameters.items() if v is not None]
        return f"{self.name}({', '.join(given)})" if given else self.name

    def formula(self, pair: Pair) -> Array:
        """The scores of many pairs, as a NumPy expression over their facts.

        It is first run on made-up facts, to learn which ones it reads, so it must not branch on
        their values: use `np.where`.

        Args:
            pair: The facts of the two concepts and of their common ancestors, as arrays.

        Returns:
            A score for each pair. Those with no common ancestor become NaN whatever it is.
        """
        raise InputError(f"measure {self.name} has no formula(self, pair) method")

    def arithmetic(self, pair: Pair) -> list[str]:
        """The working that `explain` shows. By default there is none.

        Args:
            pair: The facts of one pair, each as an array of one.

        Returns:
            Lines that lead from the facts to the score.
        """
        return []

    def _edge_weight(self, level: int) -> float:
        """The weight that an explanation gives to an edge below a concept at this depth."""
        return 1.0

    def _for_ranking(self) -> tuple["Measure", Callable[[Array], Array]]:
        """A measure to rank candidates by, and a function from its scores to this measure's.

        A measure whose scores round to ties gives here the distance behind them, which does not.
        """
        return self, lambda scores: scores

    def _worst(self, knowledge: KnowledgeBase) -> float:
        """What an incomparable pair counts as inside a set."""
        if not self.is_distance:
            return self.range[0]
        # A distance with no upper bound takes one more than the taxonomy's greatest depth.
        return self.range[1] if math.isfinite(self.range[1]) else knowledge.graph.max_depth + 1

    def _scorer(self, knowledge: KnowledgeBase) -> Scorer:
        """The scorer of concepts.

        A measure that is no formula over a subsumer overrides this and `_explain`.
        """
        probe = checked_probe(self.formula, self.name, self.directed)
        return FormulaScorer(
            knowledge,
            self.formula,
            self._node_facts(knowledge),
            probe.subsumer_facts,
            reads_sides=bool(probe.side_facts),
            directed=self.directed,
            own_score=self.own_score,
            takes_blocks=takes_blocks(self.formula, probe),
        )

    def _subsumer_depths(self, knowledge: KnowledgeBase) -> Scorer:
        """A scorer of the subsumer's depth, by which `senses="deepest"` chooses a pair of
        senses."""
        return SubsumerDepth()._scorer(knowledge)

    def _word_scorer(self, knowledge: KnowledgeBase, likely: bool) -> Scorer | None:
        """For a measure that starts from all senses at once, a scorer of `Groups` of senses.

        Otherwise it is None, and two words score as their best pair of senses does.
        """
        return None

    def _explain_words(self, knowledge: KnowledgeBase, a: Any, b: Any, likely: bool) -> Explanation:
        """Explain two `Groups` of one word each. Needed only beside `_word_scorer`."""
        raise NotImplementedError

    def _set_scorer(self, knowledge: KnowledgeBase, members: Scorer, likely: bool) -> Scorer:
        """With `_has_set_rule`, the scorer of sets. `members` scores their words or concepts."""
        raise NotImplementedError

    def _explain_sets(self, knowledge: KnowledgeBase, a: Any, b: Any, likely: bool) -> Explanation:
        """Explain two `Groups` of one set each.

        It is needed where the best matches of their members do not account for the score.
        """
        raise NotImplementedError

    def _node_facts(self, knowledge: KnowledgeBase) -> NodeFacts:
        """A function from the name of a fact, such as `depth`, to its value for every node."""

        @cache
        def facts(name: str) -> Array:
            if name not in ("ic", "scaled_ic"):
                values = np.array(getattr(knowledge.graph, name), np.int64)
                if name == "group_depth" and knowledge.description["roots"] == "join":
                    # With `roots="join"`, one virtual root, numbered last, is above all groups. So
                    # it takes the depth of the whole taxonomy.
                    values[knowledge.graph.first_join :] = knowledge.graph.max_depth
                return values
            from semkin.measures._content.sources import information_content, scaled_content

            content = information_content if name == "ic" else scaled_content
            # A measure that reads information content names its source in a parameter `ic`.
            return content(knowledge, getattr(self, "ic", None))

        return facts

    def _explain(self, knowledge: KnowledgeBase, a: int, b: int, score: float) -> Explanation:
        """Explain the score of two concepts."""
        plain = self._plain_explanation(knowledge, a, b, score)
        if math.isnan(score):
            return plain
        # The subsumer shown is that of the formula's first rule or, if it has none, the deepest.
        rules = Probe(self.formula).subsumer_facts or {"deepest": set()}
        # From a subsumer's `node`, which is its number, every fact but the hops can be looked up.
        all_facts = {rule: HOP_FACTS | {"node"} for rule in rules}
        facts = self._node_facts(knowledge)
        ic = getattr(self, "ic", None)
        if ic is not None:
            from semkin.measures._content.sources import frozen_source

            ic = frozen_source(ic)  # Hashable, to serve in the key below
        # This scorer only supplies facts, and its formula is never run. So one is kept for all
        # measures with the same rules and source of information content.
        scorer = knowledge.remembered(
            ("facts", *rules, ic),
            lambda: FormulaScorer(
                knowledge, self.formula, facts, all_facts, reads_sides=True, directed=True
            ),
        )
        pair = scorer.facts_of_one(a, b)
        subsumer = int(pair.subsumer(next(iter(rules))).fact("node")[0])
        with np.errstate(all="ignore"):
            arithmetic = tuple(self.arithmetic(pair))
        if a == b and self.own_score is not None:
            arithmetic = (f"score = {self.own_score:g}, as for any concept with itself",)
        return dataclasses.replace(
            self._with_paths(plain, knowledge, a, b, subsumer), arithmetic=arithmetic
        )

    def _plain_explanation(
        self, knowledge: KnowledgeBase, a: int, b: int, score: float
    ) -> Explanation:
        """The two concepts, their score and, if they have no common ancestor, why not."""
        first = Concept._of(knowledge, a)
        second = Concept._of(knowledge, b)
        reason = (
            self._why_incomparable(knowledge, {first.group}, {second.group})
            if math.isnan(score)
            else ""
        )
        return Explanation(first.name, second.name, str(self), score, first, second, reason=reason)

    def _with_paths(
        self, explanation: Explanation, knowledge: KnowledgeBase, a: int, b: int, subsumer: int
    ) -> Explanation:
        """Add the shortest ways down from `subsumer` to `a` and to `b`."""
        depth = int(knowledge.graph.depth[subsumer])

        def steps_down(concept: int) -> tuple[Step, ...]:
            _, *below_subsumer = reversed(path_up(knowledge, concept, subsumer))
            return tuple(
                Step(Concept._of(knowledge, node), self._edge_weight(level))
                for level, node in enumerate(below_subsumer, depth)
            )

        path_a = steps_down(a)
        path_b = steps_down(b)
        ancestor = Concept._of(knowledge, subsumer)
        return dataclasses.replace(explanation, ancestor=ancestor, path_a=path_a, path_b=path_b)

    def _why_incomparable(
        self, knowledge: KnowledgeBase, groups_a: set[str], groups_b: set[str]
    ) -> str:
        """Why concepts of these parts of speech or namespaces have no score."""
        shared = groups_a & groups_b
        if knowledge.is_wordnet:
            shared -= {"a", "r"}  # Adjectives and adverbs have no hierarchy.
        # Unless roots are kept separate, any two concepts of one group have a common ancestor.
        if shared and knowledge.description["roots"] != "separate":
            return f"these have a common ancestor, but {self.name}'s formula gives no number"
        name_of = _GROUP_NAMES.__getitem__ if knowledge.is_wordnet else repr
        first = " or ".join(sorted(map(name_of, groups_a)))
        second = " or ".join(sorted(map(name_of, groups_b)))
        if knowledge.is_wordnet:
            return (
                f"{self.name} needs {self._wordnet_needs} (here: {first} against {second}); "
                "blend and relatedness can compare them"
            )
        where = f" (namespaces {first} and {second})" if first != second else ""
        return (
            f"{self.name} needs a common ancestor, and these have none{where}; "
            "load the taxonomy with roots set to join to compare them"
        )


@dataclasses.dataclass(frozen=True)
class SubsumerDepth(Measure):
    """The depth of the deepest subsumer."""

    range = (0.0, math.inf)

    def formula(self, pair: Pair) -> Array:
        return pair.deepest.depth


def check_number(name: str, value: object, allowed: Callable[[float], bool], wording: str) -> None:
    """Refuse a parameter that is not a finite number for which `allowed` holds."""
    is_number = isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)
    if not (is_number and allowed(value)):  # type: ignore[arg-type]
        raise InputError(f"{name} must be a number {wording}, not {value!r}")
