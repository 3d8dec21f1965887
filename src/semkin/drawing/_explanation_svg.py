"""Drawing an `Explanation` as SVG, for notebooks, files and the explorer.

The drawing goes down the page: the score, the paths from the subsumer, the chosen senses, the
matched pairs and the arithmetic. The first item is on the left, in the tone (colour) `a`. Each part
takes `top`, where it may start, and returns where it ends. Sizes are in pixels.

The bare numbers in `wrapped(text, size, width, most_lines)` and `canvas.lines(lines, x, top, size)`
are mostly font sizes, limits on the number of lines, and gaps.
"""

import math
from collections.abc import Sequence

from semkin.drawing._canvas import Canvas, line_height, text_width, wrapped
from semkin.errors import InputError
from semkin.explanation import (
    ALL_SENSES,
    NARROWEST,
    WIDEST,
    Explanation,
    Match,
    Step,
    number,
    rarity_note,
)
from semkin.taxonomy.concept import Concept

_MARGIN = 14
_THICKEST = 12
"""The width of an edge of weight 1."""
_THINNEST = 0.6
_MOST_STEPS = 24
_MOST_MATCHES = 25


def draw(why: Explanation, width: int) -> str:
    """The SVG text of a drawing `width` pixels wide."""
    if not NARROWEST <= width <= WIDEST:
        raise InputError(f"width must be from {NARROWEST} to {WIDEST:,} pixels, not {width!r}")
    score = "no score" if math.isnan(why.score) else number(why.score)
    canvas = Canvas(width, f"{why.a[:80]} ~ {why.b[:80]}: {score}", str(why))
    top = _heading(canvas, why, score)
    if why.ancestor:
        top = _paths(canvas, why, why.ancestor, top + 18)
    top = _senses(canvas, why, top)
    top = _matches(canvas, why.matches, top)
    if why.unmatched_a or why.unmatched_b:
        top = _word_lists(canvas, "unmatched", why.unmatched_a, why.unmatched_b, top)
    for penalty in why.penalties:
        label = f"{penalty.kind} × {number(penalty.factor)}"
        top = _word_lists(canvas, label, penalty.a, penalty.b, top)
    top += 14
    for note in (*why.arithmetic, why.reason):
        lines = wrapped(note, 12.5, width - 2 * _MARGIN, 8)
        top = canvas.lines(lines, width / 2, top, 12.5, "ink" if note is why.reason else "muted")
    return canvas.finished(top + _MARGIN)


def _columns(canvas: Canvas) -> tuple[float, float, float]:
    """The middles of the two sides, and the room that each has."""
    room = (canvas.width - 3 * _MARGIN) / 2
    return _MARGIN + room / 2, canvas.width - _MARGIN - room / 2, room


def _heading(canvas: Canvas, why: Explanation, score: str) -> float:
    middle = canvas.width / 2
    top = canvas.lines([score], middle, _MARGIN, 30, bold=True)
    top = canvas.lines(
        wrapped(why.measure, 12, 2 * (middle - _MARGIN), 2), middle, top, 12, "muted"
    )
    if why.ancestor:
        return top
    left, right, room = _columns(canvas)
    return max(
        canvas.lines(wrapped(item, 14, room * 0.9, 3), x, top + 14, 14, tone, bold=True)
        for item, x, tone in (
            (_called(why.a, why.concept_a), left, "a"),
            (_called(why.b, why.concept_b), right, "b"),
        )
    )


def _called(item: str, concept: Concept | None) -> str:
    """What to call an item: its concept's label if the item is a bare id, and else the item."""
    if concept and concept.label and item == concept.name == concept.id:
        return concept.label
    return item


def _node(canvas: Canvas, text: str, x: float, top: float, room: float, tone: str = "") -> float:
    """A boxed text. With a tone it stands out."""
    size = 13 if canvas.width > 420 else 12
    stretch = 1.08 if tone else 1  # Bold letters are wider.
    lines = wrapped(text, size * stretch, room - 12, 3) or [""]
    width = min(max(text_width(line, size * stretch) for line in lines) + 20, room)
    height = len(lines) * line_height(size) + 10
    fill = {"": "paper", "ink": "shade"}.get(tone, f"{tone}-soft")
    canvas.box(x - width / 2, top, width, height, fill, tone or "line")
    canvas.lines(lines, x, top + 5, size, bold=bool(tone))
    return top + height


def _paths(canvas: Canvas, why: Explanation, ancestor: Concept, top: float) -> float:
    middle = canvas.width / 2
    left, right, room = _columns(canvas)
    top = canvas.lines([f"subsumer, depth {ancestor.depth}"], middle, top, 11, "muted")
    fork = _node(canvas, str(ancestor), middle, top + 2, 2 * room, "ink")
    return max(
        _path(canvas, why.path_a, left, fork, "a"), _path(canvas, why.path_b, right, fork, "b")
    )


def _path(canvas: Canvas, steps: Sequence[Step], x: float, top: float, tone: str) -> float:
    """One side's concepts from the subsumer down, each under an edge as thick as its weight."""
    room = _columns(canvas)[2]
    outward = -1 if tone == "a" else 1
    start = canvas.width / 2 + 9 * outward
    shown: list[Step | None] = list(steps)
    if len(steps) > _MOST_STEPS:  # None stands for the middle of a long path.
        shown[_MOST_STEPS // 2 : 1 - _MOST_STEPS // 2] = [None]
    for place, step in enumerate(shown, 1):
        if step is None:
            left_out = f"⋮ {len(steps) - len(shown) + 1:,} more edges"
            top = canvas.lines([left_out], x, top + 8, 12, "muted") + 8
            continue
        end = top + (52 if place == 1 else 26)
        canvas.edge(start, top, x, end, max(_THICKEST * step.weight, _THINNEST), tone)
        anchor = "end" if outward < 0 else "start"
        canvas.lines([f"{step.weight:.3g}"], x + 12 * outward, end - 20, 11, "muted", anchor)
        start = x
        top = _node(canvas, str(step.concept), x, end, room, tone if place == len(shown) else "")
    return top


def _senses(canvas: Canvas, why: Explanation, top: float) -> float:
    """Each side's chosen concept: its name, any discount for being a rare sense, and its gloss."""
    if why.all_senses:
        return canvas.lines([ALL_SENSES], canvas.width / 2, top, 12, "muted")
    left, right, room = _columns(canvas)
    ends = [top]
    for item, concept, discount, x, tone in (
        (why.a, why.concept_a, why.discount_a, left, "a"),
        (why.b, why.concept_b, why.discount_b, right, "b"),
    ):
        if concept is None:
            continue
        end = top
        if why.ancestor:
            name = wrapped(_called(item, concept), 15, room, 2)
            end = canvas.lines(name, x, top + 14, 14, tone, bold=True)
        if item != str(concept) and not (why.ancestor and why.path_a and why.path_b):
            end = canvas.lines(wrapped(str(concept), 12, room, 2), x, end, 12)
        if discount < 1:
            end = canvas.lines(wrapped(rarity_note(discount), 12, room, 2), x, end, 12, tone)
        ends.append(canvas.lines(wrapped(concept.definition, 12, room, 6), x, end, 12, "muted"))
    return max(ends)


def _matches(canvas: Canvas, matches: Sequence[Match], top: float) -> float:
    """Each matched pair, joined by a line whose thickness shows its score."""
    middle = canvas.width / 2
    half_length = canvas.width * 0.09
    room = middle - half_length - _MARGIN - 8
    largest = max((abs(m.score) for m in matches if math.isfinite(m.score)), default=0) or 1
    for match in matches[:_MOST_MATCHES]:
        top = canvas.lines([number(match.score)], middle, top + 8, 11, "muted")
        share = abs(match.score) / largest if math.isfinite(match.score) else 0
        thickness = max(0.75 * _THICKEST * share, _THINNEST)
        canvas.edge(
            middle - half_length, top + 5, middle + half_length, top + 5, thickness, "muted"
        )
        top = max(
            canvas.lines(wrapped(text, 13, room, 3), x, top - 4, 13, tone, anchor)
            for text, x, tone, anchor in (
                (match.a, middle - half_length - 8, "a", "end"),
                (match.b, middle + half_length + 8, "b", "start"),
            )
        )
        note = wrapped(match.note, 11, canvas.width - 2 * _MARGIN, 10)
        top = canvas.lines(note, middle, top, 11, "muted")
    if len(matches) > _MOST_MATCHES:
        rest = f"and {len(matches) - _MOST_MATCHES:,} more pairs"
        top = canvas.lines([rest], middle, top + 10, 12, "muted")
    return top


def _word_lists(
    canvas: Canvas, label: str, a: Sequence[str], b: Sequence[str], top: float
) -> float:
    left, right, room = _columns(canvas)
    top = _node(canvas, label, canvas.width / 2, top + 14, 2 * room)
    return max(
        canvas.lines(wrapped(", ".join(words) or "–", 13, room, 6), x, top + 4, 13, tone)
        for words, x, tone in ((a, left, "a"), (b, right, "b"))
    )
