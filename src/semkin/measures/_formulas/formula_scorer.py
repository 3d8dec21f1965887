"""Scoring concepts by a measure's formula: one pair, a list of pairs, or a block of a matrix.

A formula reads *facts*, such as depths, of the two concepts (its *sides*) and of their subsumers. A
*rule*, such as `deepest`, picks each subsumer. For each rule, a search gives a pair an integer
*key*, and a *layout* says how the subsumer's facts are read out of the key. Key 0 means that the
pair has no common ancestor. That is so under every rule alike, so only the first rule's is tested.

Where the possible keys are few, each fact is tabled by key. If the formula then reads one subsumer
and no side, the score itself is tabled, and scoring a pair is one search and one look-up.
"""

from collections.abc import Callable, Hashable, Mapping, Set
from functools import partial

import numpy as np

from semkin.engine.arrays import Array
from semkin.engine.forks import cached_property
from semkin.engine.scorers.scorer import BlockScorer, Scorer
from semkin.engine.threads import slices
from semkin.measures._formulas.facts import ConceptFacts, Pair, Subsumer, TabledSubsumer
from semkin.measures._formulas.subsumer_keys import index_columns, look_up
from semkin.measures._formulas.subsumer_rules import KeyLayout, NodeFacts, layout_of
from semkin.measures._formulas.tracer import Traced, trace
from semkin.taxonomy.knowledge_base import KnowledgeBase

# Keys and a formula's temporary arrays should stay in cache.
_CELLS_AT_ONCE = 1 << 16
_FLOAT64 = np.dtype(np.float64)


class _Side(ConceptFacts):
    """The facts of the concepts on one side of some pairs."""

    def __init__(self, facts: NodeFacts, concepts: Array) -> None:
        self._facts = facts
        self.concepts = concepts

    def fact(self, name: str) -> Array:
        return self._facts(name).take(self.concepts)


class _Decoded(Subsumer):
    """The facts of some subsumers, read out of their keys."""

    def __init__(self, layout: KeyLayout, keys: Array) -> None:
        self._layout = layout
        self.keys = keys

    def fact(self, name: str) -> Array:
        return self._layout.read(name, self.keys)


class _Tables:
    """Functions of a subsumer, worked out for each of a layout's keys."""

    def __init__(self, layout: KeyLayout, possible_keys: Array) -> None:
        self._all_subsumers = _Decoded(layout, possible_keys)
        self._size = layout.search.key_count
        self._tables: dict[Hashable, Array] = {}

    def of(self, name: Hashable, function: Callable[[Subsumer], Array] | None = None) -> Array:
        """A table with a value for each key, which is made once and then kept under `name`.

        The values are those of `function` or, if none is given, those of the fact called `name`.
        """
        if name not in self._tables:
            subsumers = self._all_subsumers
            with np.errstate(all="ignore"):
                values = np.asarray(function(subsumers) if function else subsumers.fact(str(name)))
            table = np.zeros(self._size, values.dtype)
            table[subsumers.keys] = values
            self._tables[name] = table
        return self._tables[name]


class FormulaScorer(Scorer):
    """Scores concepts by a formula.

    Args:
        facts: From a fact's name to an array of its value for every node of the graph.
        subsumer_facts: The facts that the formula reads of each rule's subsumer.
        reads_sides: Whether it reads facts of the two concepts too.
        directed: Whether swapping the two may change the score.
        own_score: What a concept scores with itself, if that is not left to the formula.
        takes_blocks: Whether the formula broadcasts a column of concepts against a row.
    """

    def __init__(
        self,
        knowledge: KnowledgeBase,
        formula: Callable[[Pair], Array],
        facts: NodeFacts,
        subsumer_facts: Mapping[str, Set[str]],
        reads_sides: bool,
        directed: bool,
        own_score: float | None = None,
        takes_blocks: bool = True,
    ) -> None:
        self._own_score = own_score
        self._takes_blocks = takes_blocks
        self._ancestry = knowledge.ancestry
        self._formula = formula
        self._facts = facts
        # A formula that reads no subsumer still needs a search, to tell the pairs that have none.
        self._layouts = {
            rule: layout_of(knowledge, rule, facts, used, directed)
            for rule, used in (subsumer_facts or {"deepest": set()}).items()
        }
        self._searches = [layout.search for layout in self._layouts.values()]
        # For each rule, a function from two concepts to their key.
        self._first_key, *self._other_keys = (search.one for search in self._searches)
        self._tables = {
            rule: _Tables(layout, keys)
            for rule, layout in self._layouts.items()
            if (keys := layout.possible_keys()) is not None
        }
        self._scores: dict[np.dtype, Array] = {}
        """The score of each key, in each precision, if the formula reads one subsumer alone."""
        if len(self._layouts) == len(self._tables) == 1 and not reads_sides:
            self._tabulate_scores()

    def _tabulate_scores(self) -> None:
        """Run the formula once for each possible key, so that a score is one look-up."""
        ((rule, tables),) = self._tables.items()
        unread = _Side(self._facts, np.zeros(0, np.int32))  # The formula reads no side.
        scores = tables.of(
            "score", lambda subsumer: self._formula(Pair(unread, unread, {rule: subsumer}))
        )
        scores = np.concatenate([[np.nan], scores[1:]])  # Key 0 is for no common ancestor.
        self._scores = {np.dtype(kind): scores.astype(kind) for kind in (np.float32, np.float64)}
        self.is_quick_for_one = True
        if self._own_score is None:  # Replace the method `one` by a bare look-up, which is quicker.
            score_of = scores.data
            key_of = self._first_key
            self.one = lambda a, b: score_of[key_of(a, b)]  # type: ignore[method-assign]

    def facts_of_one(self, a: int, b: int) -> Pair:
        """The facts of one pair, each as an array of one."""
        keys = [np.array([search.one(a, b)]) for search in self._searches]
        first, second = (_Side(self._facts, np.array([side])) for side in (a, b))
        return self._pair(first, second, keys)

    def _pair(self, a: _Side, b: _Side, keys: list[Array]) -> Pair:
        """The formula's argument for some pairs. `keys` has their keys under each rule."""
        subsumers: dict[str, Subsumer] = {}
        for (rule, layout), rule_keys in zip(self._layouts.items(), keys, strict=True):
            if rule in self._tables:
                read = partial(look_up, keys=rule_keys)
                subsumers[rule] = TabledSubsumer(self._tables[rule].of, read)
            else:
                subsumers[rule] = _Decoded(layout, rule_keys)
        return Pair(a, b, subsumers)

    def _evaluate(self, a: _Side, b: _Side, keys: list[Array], out: Array) -> None:
        """Write the scores to `out`. `keys` has an array for each rule that the formula uses."""
        if self._scores:
            look_up(self._scores[out.dtype], keys[0], out)
        else:
            with np.errstate(all="ignore"):
                out[...] = self._formula(self._pair(a, b, keys))
        if self._own_score is not None:
            out.reshape(-1)[np.flatnonzero(a.concepts == b.concepts)] = self._own_score
        # A pair with no common ancestor has key 0, and no score. The table of scores has NaN
        # there already, but after the formula or `own_score` it must be written.
        is_from_table = self._scores and self._own_score is None
        if not is_from_table and keys[0].min(initial=1) == 0:
            np.putmask(out, keys[0] == 0, np.nan)

    @cached_property
    def _traced(self) -> Traced | None:
        """The formula as a quick function of one pair, from `[a, b, each rule's key]` to its score.

        It is None unless every rule's facts are tabled, and the formula is plain arithmetic.
        """
        if len(self._tables) < len(self._layouts):
            return None
        return trace(self._formula, self._facts, {r: t.of for r, t in self._tables.items()})

    def one(self, a: int, b: int) -> float:
        """One pair's score, in the quickest way that works: by table, `_traced`, or arrays."""
        key = self._first_key(a, b)
        if not key:  # No common ancestor.
            return np.nan
        if a == b and self._own_score is not None:
            return self._own_score
        if self._scores:
            return float(self._scores[_FLOAT64][key])
        if traced := self._traced:
            arguments = [a, b, key]
            for other_key in self._other_keys:
                arguments.append(other_key(a, b))
            try:
                return float(traced(arguments))
            except ZeroDivisionError:  # NumPy, below, gives infinity or NaN instead.
                pass
        with np.errstate(all="ignore"):
            return float(np.asarray(self._formula(self.facts_of_one(a, b))).item())

    def pairs(self, left: Array, right: Array) -> Array:
        out = np.empty(len(left))
        keys = [search.pairs(left, right) for search in self._searches]
        self._evaluate(_Side(self._facts, left), _Side(self._facts, right), keys, out)
        return out

    def against(self, columns: Array) -> BlockScorer:
        # For each ancestor, the columns that are below it.
        postings = index_columns(self._ancestry, columns)
        column_side = _Side(self._facts, columns)
        # A table of scores needs no temporary arrays, so more cells fit.
        cells = _CELLS_AT_ONCE * (4 if self._scores else 1)

        def fill(rows: Array, out: Array) -> None:
            for part in slices(len(rows), cells // (len(columns) + 1) + 1):
                keys = [search.block(rows[part], postings) for search in self._searches]
                if self._takes_blocks or self._scores:
                    self._evaluate(
                        _Side(self._facts, rows[part, None]), column_side, keys, out[part]
                    )
                    continue
                # The formula takes only flat lists of pairs.
                cross = np.broadcast_arrays(rows[part, None], columns)
                a, b = (_Side(self._facts, concepts.ravel()) for concepts in cross)
                self._evaluate(
                    a, b, [rule_keys.ravel() for rule_keys in keys], out[part].reshape(-1)
                )

        return fill
