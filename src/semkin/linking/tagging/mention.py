"""A concept that was found in a text."""

from collections import deque
from dataclasses import dataclass, field, fields
from itertools import repeat
from typing import TYPE_CHECKING, Any

from semkin.text.cues import Status

if TYPE_CHECKING:
    from semkin.text.assertions import Assertion

MOST_RIVALS = 4


@dataclass(frozen=True, slots=True)
class Mention:
    """A place where a text speaks of a concept.

    Attributes:
        start: The first character, or among tagged tokens the first token.
        end: One past the last.
        text: What stands there.
        concept: The concept's name.
        score: From 0 to 1. On a wordnet it is the sense's probability, and elsewhere how closely
            the words fit a label.
        negated: Whether the text denies it, as in "no seizures".
        status: `"affirmed"`, `"negated"`, `"uncertain"` as in "rule out scoliosis", or
            `"relative"` as in "his mother has asthma". What is denied of a relative is
            `"relative"`, and `negated` too.
        rivals: With `explain=True`, the next best concepts and their scores.
        reason: With `explain=True`, why this concept was chosen, and the cue of its status.
    """

    start: int
    end: int
    text: str
    concept: str
    score: float
    negated: bool = False
    status: Status = "affirmed"
    rivals: tuple[tuple[str, float], ...] = field(default=(), repr=False)
    reason: str = field(default="", repr=False)


def mentions_of(*columns: list[Any]) -> list[Mention]:
    """Many mentions, from a list for each of their first fields.

    Filling the slots a field at a time takes half as long as calling a frozen class.
    """
    mentions = list(map(object.__new__, repeat(Mention, len(columns[0]))))
    for place, declared in enumerate(fields(Mention)):
        values = columns[place] if place < len(columns) else repeat(declared.default)
        set_field = getattr(Mention, declared.name).__set__
        deque(map(set_field, mentions, values), maxlen=0)  # Runs the calls, and keeps nothing.
    return mentions


def status_fields(asserted: dict[int, "Assertion"], count: int) -> tuple[list[bool], list[Status]]:
    """The fields `negated` and `status` of `count` mentions. One not in `asserted` is affirmed."""
    negated = [False] * count
    statuses: list[Status] = ["affirmed"] * count
    for index, assertion in asserted.items():
        negated[index] = assertion.is_negated
        statuses[index] = assertion.status
    return negated, statuses
