"""Why a pair got its score, as plain data that prints as a tree."""

import math
import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field

from semkin.errors import InputError, printable
from semkin.taxonomy.concept import Concept

ALL_SENSES = "all senses together"
LEAST_LISTED = 5e-5
"""A pair that adds less is no reason worth reading."""
NARROWEST = 280
WIDEST = 2000
"""The widths that a drawing may have, in pixels."""
_MOST_DIGITS = 9
_PLAIN_SIGNS = {
    "└": "`", "├": "|", "│": "|", "─": "-", "−": "-", "·": "*", "×": "x", "√": "sqrt ", "…": "..."
}  # fmt: skip


@dataclass(frozen=True)
class Step:
    """One edge on the way down from the subsumer.

    Attributes:
        concept: The concept at its lower end.
        weight: What the measure counts the edge as.
    """

    concept: Concept
    weight: float


@dataclass(frozen=True)
class Match:
    """Two parts that carry some of a score: members of sets, words of texts, linked senses.

    Attributes:
        a: The part of the first item.
        b: The part of the second item.
        score: How alike the two are, or how much they add.
        note: What links them.
        span_a: For words of texts, where `a` starts and ends in the first text.
        span_b: Where `b` does in the second.
    """

    a: str
    b: str
    score: float
    note: str = ""
    span_a: tuple[int, int] | None = field(default=None, repr=False, compare=False)
    span_b: tuple[int, int] | None = field(default=None, repr=False, compare=False)


@dataclass(frozen=True)
class Penalty:
    """A disagreement of two texts, which lowers their `best-match` score.

    Attributes:
        kind: `"negation"`, `"opposites"` or `"numbers"`.
        a: The first text's words that it rests on: those negated, opposed or left over.
        b: Those of the second.
        factor: What the score is multiplied by.
        spans_a: Where the words of `a` start and end in the first text.
        spans_b: Where those of `b` do in the second.
    """

    kind: str
    a: tuple[str, ...]
    b: tuple[str, ...]
    factor: float
    spans_a: tuple[tuple[int, int], ...] = field(default=(), repr=False, compare=False)
    spans_b: tuple[tuple[int, int], ...] = field(default=(), repr=False, compare=False)

    def __str__(self) -> str:
        a, b = (", ".join(words) or "none" for words in (self.a, self.b))
        return fit_to_print(f"{self.kind}: {a} against {b}  × {number(self.factor)}")


@dataclass(frozen=True)
class Explanation:
    """Why a pair got its score, as `explain` returns it.

    It prints as a tree, and draws itself in a notebook.

    Attributes:
        a: The first item.
        b: The second item.
        measure: The measure or method, with its parameters.
        score: What `similarity` gives, or NaN.
        concept_a: The first concept that was compared: for a word, the chosen sense.
        concept_b: The second.
        ancestor: The common ancestor that the score rests on, if the measure uses one.
        path_a: The steps from just below `ancestor` down to `concept_a`.
        path_b: Those down to `concept_b`.
        matches: The pairs of members, words or senses that carry the score.
        arithmetic: The working, a line at a time.
        reason: Why the score is NaN, and what to try.
        discount_a: Under `senses="likely"`, the share of the score that `concept_a` keeps: below
            1 if it is a rare sense of its word.
        discount_b: The same for `concept_b`.
        unmatched_a: Under `best-match`, the first text's words that matched nothing: up to 20.
        unmatched_b: Those of the second.
        penalties: Under `best-match`, each disagreement that lowers the score.
        all_senses: Whether all senses of two words count together, as under `blend`. No sense is
            then chosen, and `concept_a` and `concept_b` are at most the pair that adds most.
        subsumer: The name of `ancestor`.

    Example:
        >>> why = semkin.wordnet().words.explain("car", "bicycle", measure="weighted-edge")
        >>> round(why.score, 4), why.subsumer
        (0.7911, 'wheeled_vehicle.n.01')
        >>> [step.concept.name for step in why.path_b]
        ['bicycle.n.01']
    """

    a: str
    b: str
    measure: str
    score: float
    concept_a: Concept | None = None
    concept_b: Concept | None = None
    ancestor: Concept | None = None
    path_a: tuple[Step, ...] = ()
    path_b: tuple[Step, ...] = ()
    matches: tuple[Match, ...] = ()
    arithmetic: tuple[str, ...] = ()
    reason: str = ""
    discount_a: float = 1.0
    discount_b: float = 1.0
    unmatched_a: tuple[str, ...] = ()
    unmatched_b: tuple[str, ...] = ()
    penalties: tuple[Penalty, ...] = ()
    all_senses: bool = False
    subsumer: str | None = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "subsumer", self.ancestor and self.ancestor.name)

    def __str__(self) -> str:
        score = "no score" if math.isnan(self.score) else number(self.score)
        parts = [
            [f"{self.a} ~ {self.b}: {score}  [{self.measure}]"],
            list(self._senses()),
            list(self._tree()),
            [f"{m.a} ~ {m.b}  {number(m.score)}  {m.note}".rstrip() for m in self.matches],
            [*self._unmatched(), *map(str, self.penalties)],
            [*self.arithmetic, *filter(None, [self.reason])],
        ]
        return fit_to_print("\n\n".join("\n".join(lines) for lines in parts if lines))

    def svg(self, width: int = 640) -> str:
        """Draw the explanation.

        Args:
            width: In pixels, from 280 to 2,000.

        Returns:
            SVG text, which can stand in a web page as it is.

        Example:
            >>> semkin.wordnet().words.explain("car", "bicycle").svg(width=400)
            '<svg ...><title>car ~ bicycle: ...</svg>'
        """
        from semkin.drawing._explanation_svg import draw

        return draw(self, width)

    def _repr_svg_(self) -> str:
        return self.svg()

    def save(self, path: str | os.PathLike[str], *, width: int = 640) -> None:
        """Write the drawing to a file.

        Args:
            path: A name that ends in `.svg`.
            width: In pixels, from 280 to 2,000.

        Example:
            >>> semkin.wordnet().words.explain("car", "bicycle").save("why.svg")
        """
        from semkin.engine.storage.atomic import replacing

        if not os.fspath(path).lower().endswith(".svg"):
            raise InputError(f"an explanation is saved as .svg, not as {os.fspath(path)!r}")
        with replacing(path, keeps_links=True) as draft:
            draft.write_text(self.svg(width) + "\n", encoding="utf-8")

    def _senses(self) -> Iterator[str]:
        if self.all_senses:
            yield ALL_SENSES
            return
        sides = (self.a, self.concept_a, self.discount_a), (self.b, self.concept_b, self.discount_b)
        for item, concept, discount in sides:
            if concept and (concept.definition or item != str(concept)):
                chosen = "" if item in (concept.name, concept.id) else f"{item} = "
                rarity = f" ({rarity_note(discount)})" if discount < 1 else ""
                yield f"{chosen}{concept}{rarity}: {concept.definition}".removesuffix(": ")

    def _unmatched(self) -> Iterator[str]:
        for which, words in (("first", self.unmatched_a), ("second", self.unmatched_b)):
            if words:
                yield f"unmatched in the {which} text: {', '.join(words)}"

    def _tree(self) -> Iterator[str]:
        if self.ancestor is None:
            return
        yield f"{self.ancestor}  (subsumer, depth {self.ancestor.depth})"
        paths = [path for path in (self.path_a, self.path_b) if path]
        for place, path in enumerate(paths, 1):
            fork, margin = ("└─", "   ") if place == len(paths) else ("├─", "│  ")
            for level, step in enumerate(path):
                indent = fork if level == 0 else f"{margin}{'   ' * min(level - 1, 24)}└─"
                yield f"{indent} {step.concept}  (edge {number(step.weight)})"


def rarity_note(discount: float) -> str:
    return f"a rarer sense: × {number(discount)}"


def fit_to_print(text: str) -> str:
    """Make lines safe to print, whatever users' texts they quote: escape their control characters.

    ASCII stands for the signs that standard output lacks, as a redirected one does on Windows.
    """
    text = "\n".join(map(printable, text.split("\n")))
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    for sign, plain in _PLAIN_SIGNS.items():
        if sign in text and not sign.encode(encoding, "ignore"):
            text = text.replace(sign, plain)
    return text


def number(value: float) -> str:
    """Four digits, or as many as it takes to tell a near miss from a perfect score."""
    digits = 4
    text = f"{value:.4g}"
    while text == "1" and value < 1 and digits < _MOST_DIGITS:
        digits += 1
        text = f"{value:.{digits}g}"
    return text
