"""The parts of an explanation for two sets: each member's best match in the other set, and the
arithmetic that leads from those matches to the score.
"""

import math
from typing import Any

import numpy as np

from semkin.engine.arrays import Array
from semkin.engine.scorers.groups import Groups
from semkin.engine.scorers.share_of_ideal import ShareOfIdeal
from semkin.explanation import Match, number
from semkin.verbs.comparison import LEFT, RIGHT
from semkin.verbs.concepts import ConceptComparison
from semkin.verbs.words import WordComparison

Cell = tuple[int, int]
"""A member of the first set and one of the second, by their positions."""


def set_title(item: Any) -> str:
    """A list of members in braces, and a set that was given as a text as it is."""
    return "{" + ", ".join(map(str, item)) + "}" if isinstance(item, list) else str(item)


def best_matches(
    members: ConceptComparison | WordComparison,
    combine: str,
    left: list[Any],
    right: list[Any],
    score: float,
) -> tuple[tuple[Match, ...], tuple[str, ...]]:
    """Each member's best match, the best pair first, and lines of arithmetic that give the score.

    `members` scores single words or concepts. `combine` names the rule that makes the sets' `score`
    from those scores.
    """
    scorer = members.scorer
    scores = np.empty((len(left), len(right)))
    fill = scorer.against(members.encode(right, RIGHT, False))
    fill(members.encode(left, LEFT, False), scores)
    # A larger merit is better, for a distance too.
    merits = np.where(np.isnan(scores), -np.inf, scores * scorer.sign)
    forward: list[Cell] = list(enumerate(merits.argmax(axis=1).tolist()))
    backward = [(row, column) for column, row in enumerate(merits.argmax(axis=0).tolist())]

    shown = dict.fromkeys(forward if combine == "directed" else forward + backward)
    matches = []
    for cell in sorted(shown, key=lambda cell: -merits[cell]):
        if math.isnan(scores[cell]):
            continue
        a = left[cell[0]]
        b = right[cell[1]]
        if cell not in forward:
            note = "best for the second"
        elif cell in backward:
            note = "best for both"
        else:
            note = "best for the first"
        if ancestor := members.explain(a, b, False).ancestor:
            note += f", under {ancestor}"
        names = members.describe(a, LEFT), members.describe(b, RIGHT)
        matches.append(Match(*names, float(scores[cell]), note))

    counted = np.where(np.isnan(scores), scorer.worst, scores)
    return tuple(matches), _arithmetic(combine, counted, forward, backward, score)


def _arithmetic(
    combine: str, scores: Array, forward: list[Cell], backward: list[Cell], score: float
) -> tuple[str, ...]:
    """The lines of arithmetic. `forward` has the best cell of each row, and `backward` of each
    column."""
    rows, columns = scores.shape
    first = number(np.mean([scores[cell] for cell in forward]))
    second = number(np.mean([scores[cell] for cell in backward]))
    working = {
        "max": "the best pair",
        "mean": f"the mean of {rows} × {columns} pairs",
        "directed": "the first set's mean",
        "best-match": f"({first} + {second}) / 2",
        "best-match-max": f"the better of {first} and {second}",
        "best-match-pooled": f"({rows}·{first} + {columns}·{second}) / {rows + columns}",
    }
    result = f"score = {working[combine]} = {number(score)}"
    if combine in ("max", "mean"):
        return (result,)
    return f"mean best match: {first} for the first set, {second} for the second", result


def share_arithmetic(scorer: ShareOfIdeal, a: Groups, b: Groups, score: float) -> tuple[str, ...]:
    """The arithmetic for a measure that divides by what the first set scores with itself.

    The scorer's two `parts` score sets by their best pair, and by the mean of their best matches.
    """
    best, mean = (
        f"{number(part.pairs(a, b)[0])} / {number(part.pairs(a, a)[0])}" for part in scorer.parts
    )
    return (
        f"over the first set's with itself: the best pair {best}, the mean best match {mean}",
        f"score = ({best} + {mean}) / 2, at most 1 = {number(score)}",
    )
