"""Scoring groups from the scores of their members: words by their senses, and sets by their items.

Each member of one group is scored with each member of the other, and a *rule* makes one score:

- `max`: the best pair.
- `mean`: the mean of all pairs.
- `directed`: the mean, over the left group's members, of each one's best match on the right.
- `best-match`: the mean of `directed` in both directions.
- `best-match-max`: the better of the two directions.
- `best-match-pooled`: the mean of the best matches of both groups' members together.

A group's members are concepts or, if it has a `pool`, positions in that batch of other items, as in
a set of words. A scorer's `sign` is 1 where a higher score is better, and -1 for a distance.
"""

from functools import partial

import numpy as np

from semkin.engine.arrays import Array, split_by_cost, starts_of
from semkin.engine.scorers.groups import Groups, Runs, cross
from semkin.engine.scorers.member_scores import Block, MemberScores, SideBySide, Strips
from semkin.engine.scorers.scorer import BlockScorer, Scorer
from semkin.engine.threads import slices

_PAIRS_AT_ONCE = 1 << 17
_PAIRS_WORTH_A_BLOCK = 1 << 13
"""Two groups with more pairs of members than this are quicker to score as a matrix."""
_CELLS_IN_CACHE = 1 << 20
_CELLS_IN_MEMORY = 1 << 24


class Combined(Scorer):
    """Scores `Groups`: `inner` scores their members, and `rule` combines those scores."""

    def __init__(self, inner: Scorer, rule: str = "max") -> None:
        self.inner = inner
        self.rule = rule
        self.sign = inner.sign
        self.worst = inner.worst

    def size(self, batch: Groups) -> int:
        """How many concepts the groups stand for. A pool's items count at their mean size."""
        members = int(batch.sizes.sum())
        if batch.pool is None:
            return members
        return members * max(self.inner.size(batch.pool) // max(len(batch.pool), 1), 1)

    def fewest_rows(self, rows: Groups, columns: Groups) -> int:
        # A block scores each distinct member once. Sets, which the other rules are for, share many
        # members, so they gain from tall blocks.
        return 32 if self.rule == "max" else 512

    def pairs(self, left: Groups, right: Groups) -> Array:
        out = np.empty(len(left))
        cells = left.sizes * right.sizes
        is_large = cells > _PAIRS_WORTH_A_BLOCK
        for pair in np.flatnonzero(is_large).tolist():
            this_pair = slice(pair, pair + 1)
            self.against(right[this_pair])(left[this_pair], out[this_pair, None])
        small = np.flatnonzero(~is_large)
        # The 1 gives a pair with an empty group a cost too.
        for part in split_by_cost(starts_of(cells[small] + 1), _PAIRS_AT_ONCE):
            chosen = small[part]
            out[chosen] = self._small_pairs(left[chosen], right[chosen])
        return out

    def _small_pairs(self, left: Groups, right: Groups) -> Array:
        """Score groups side by side, from one flat list of all their pairs of members."""
        left_runs = left.flat()
        right_runs = right.flat()
        left_members, right_members = cross(left_runs, right_runs)
        scores = self.inner.pairs(left.items(left_members), right.items(right_members))
        if self.rule == "max":
            return Runs.in_order(left.sizes * right.sizes).best(scores, self.sign)
        return self._combine(SideBySide(left_runs, right_runs, scores))

    def against(self, columns: Groups) -> BlockScorer:
        """Score the distinct members as one matrix, and reduce it group by group.

        If that matrix is too large, the rows are halved. A single row that is still too large is
        scored in *strips*, a few members at a time.
        """
        column_runs, column_items = columns.over_distinct()
        fill_members = self.inner.against(column_items)
        width = len(column_items)

        def fill(rows: Groups, out: Array) -> None:
            # The best of rounded scores is the rounded best, so `max` can work in float32. A mean
            # needs float64.
            dtype = out.dtype if self.rule == "max" else np.float64
            budget = _CELLS_IN_CACHE if self.rule == "max" else _CELLS_IN_MEMORY
            row_runs, row_items = rows.over_distinct()
            # A row's member gets a score with each column's member, and then with each column.
            breadth = max(width, len(columns), 1)

            def score(chosen: slice | Array) -> Array:
                """The scores of some of the rows' members with all of the columns' members."""
                items = row_items[chosen]
                scores = np.empty((len(items), width), dtype)
                fill_members(items, scores)
                return scores

            is_too_large = len(row_items) * breadth > budget
            if is_too_large and len(rows) > 1:
                for half in slices(len(rows), (len(rows) + 1) // 2):
                    fill(rows[half], out[half])
            elif is_too_large:
                strips = Strips(row_runs, column_runs, score, budget // breadth + 1)
                out[...] = self._combine(strips)
            else:
                out[...] = self._combine(Block(row_runs, column_runs, score(slice(None))))

        return fill

    def _combine(self, members: MemberScores) -> Array:
        """Apply the rule. `members.reduce` takes two steps: it gives each member of one side a
        score from those with its partners on the other, and then makes one score of these. That
        side is the left if `of_left`. Under `max`, either side gives the same."""
        best = partial(Runs.best, sign=self.sign)
        mean = partial(Runs.mean, worst=self.worst)
        if self.rule == "max":
            return members.reduce(best, best, of_left=False)
        over_partners = mean if self.rule == "mean" else best
        forward = members.reduce(over_partners, mean, of_left=True)
        if self.rule == "directed":
            return forward
        # A plain mean is taken both ways too, so that swapping the sets cannot move its last bit.
        backward = members.reduce(over_partners, mean, of_left=False)
        combined: Array
        if self.rule == "best-match-max":
            better = np.maximum if self.sign > 0 else np.minimum
            combined = better(forward, backward)
        elif self.rule == "best-match-pooled":
            left_weights = members.left.totals()
            right_weights = members.right.totals()
            if forward.ndim == 2:  # A matrix, whose rows are the left groups.
                left_weights = left_weights[:, None]
            weighted_sum = left_weights * forward + right_weights * backward
            combined = weighted_sum / (left_weights + right_weights)
        else:
            combined = (forward + backward) / 2
        return combined


class BestAmongDeepest(Combined):
    """Scores words by their best pair of senses, among the pairs with the deepest subsumer.

    `depths` is a scorer that gives the depth of a pair's subsumer. Both overrides set the scores
    of the shallower pairs to NaN, which `Runs.best` passes over, and then take the best.
    """

    def __init__(self, inner: Scorer, depths: Scorer) -> None:
        super().__init__(inner)
        self.depths = depths

    def _small_pairs(self, left: Groups, right: Groups) -> Array:
        concepts = cross(left.flat(), right.flat())
        runs = Runs.in_order(left.sizes * right.sizes)
        depths = self.depths.pairs(*concepts)
        is_deepest = depths == np.repeat(runs.best(depths, 1.0), runs.sizes)
        return runs.best(np.where(is_deepest, self.inner.pairs(*concepts), np.nan), self.sign)

    def against(self, columns: Groups) -> BlockScorer:
        concepts = columns.flat().members
        column_runs = Runs.in_order(columns.sizes)
        fill_scores = self.inner.against(concepts)
        fill_depths = self.depths.against(concepts)
        largest = partial(Runs.best, sign=1.0)

        def fill(rows: Groups, out: Array) -> None:
            for part in split_by_cost(starts_of(rows.sizes * len(concepts) + 1), _CELLS_IN_CACHE):
                senses = rows[part].flat().members
                row_runs = Runs.in_order(rows.sizes[part])
                scores = np.empty((len(senses), len(concepts)), out.dtype)
                depths = np.empty(scores.shape, np.float32)
                fill_scores(senses, scores)
                fill_depths(senses, depths)
                block = Block(row_runs, column_runs, depths)
                deepest = block.reduce(largest, largest, of_left=False)
                # Spread each pair of words' greatest depth over its pairs of senses.
                deepest = deepest.repeat(columns.sizes, axis=1).repeat(row_runs.sizes, axis=0)
                scores[depths != deepest] = np.nan
                out[part] = self._combine(Block(row_runs, column_runs, scores))

        return fill
