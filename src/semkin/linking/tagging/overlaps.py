"""Choosing among the *finds*, the places where a text has a taxonomy's name, that share words.

A find's `places` are the positions of its tokens, and `best` is the name that they match best. It
has a *gap* if other words stand between them. It has help from a *heading* if one word of the name
comes from there, as `Small eyes` does in `EYES: small`.

Finds are taken greedily: those with no help from a heading and no gap first, then the longest, then
the best. Each stays unless one that was taken before displaces it.
"""

from collections.abc import Callable, Iterator

from semkin.linking.tagging.finds import Find
from semkin.linking.tagging.surroundings import Surroundings
from semkin.linking.tagging.wording import GAP, HEADING

IsAbove = Callable[[Find, Find], bool]
"""Whether the concept of the first is an ancestor of that of the second."""


def without_overlaps(
    finds: list[Find], surroundings: Surroundings, is_above: IsAbove, nested: bool
) -> list[tuple[Find, bool]]:
    """The finds that stay, in the order of the text, and whether each is an ancestor of another.

    Such an ancestor stays only with `nested`: a `renal cyst` is a `cyst`. Any other find inside a
    longer one goes, since `hearing loss` is no `hearing`.
    """
    finds = _within_compounds(_within_lines(finds, surroundings), surroundings)
    finds.sort(key=lambda find: find.places[0])
    chosen = []
    for group in _groups(finds):
        chosen += _chosen(group, is_above, nested) if len(group) > 1 else [(group[0], False)]
    return chosen


def _groups(finds: list[Find]) -> Iterator[list[Find]]:
    """Each run of finds whose spans overlap."""
    group: list[Find] = []
    last = -1
    for find in finds:
        if group and find.places[0] > last:
            yield group
            group = []
        group.append(find)
        last = max(last, find.places[-1])
    if group:
        yield group


def _chosen(finds: list[Find], is_above: IsAbove, nested: bool) -> list[tuple[Find, bool]]:
    """`without_overlaps`, for one group of finds."""
    finds.sort(key=_precedence)
    kept_at: dict[int, list[Find]] = {}
    kept = []
    for find in finds:
        others = [other for place in find.places for other in kept_at.get(place, ())]
        if not any(_displaces(other, find, is_above) for other in others):
            kept.append(find)
            for place in find.places:
                kept_at.setdefault(place, []).append(find)

    kept.sort(key=lambda find: (find.places[0], -find.places[-1], -find.best.score))
    chosen = []
    for find in kept:
        others = [other for place in find.places for other in kept_at[place] if other is not find]
        is_inner = any(is_above(find, other) for other in others)
        if not is_inner or (nested and GAP not in find.best.differences):
            chosen.append((find, is_inner))
    return chosen


def _precedence(find: Find) -> tuple[bool, bool, int, float]:
    """A key by which the finds that should win sort first."""
    has_gap = GAP in find.best.differences
    return _needs_heading(find), has_gap, -len(find.places), -find.best.score


def _needs_heading(find: Find) -> bool:
    return HEADING in find.best.differences


def _displaces(earlier: Find, find: Find, is_above: IsAbove) -> bool:
    """Whether a find that was kept rules out another, with which it shares a word."""
    if is_above(find, earlier):
        return False
    if earlier.best.name.concept == find.best.name.concept:
        return True
    if set(find.places) < set(earlier.places):
        return True
    # A heading may only make a find more specific.
    return _needs_heading(find) and not _needs_heading(earlier) and not is_above(earlier, find)


def _within_lines(finds: list[Find], surroundings: Surroundings) -> list[Find]:
    """Drop each find that crosses the end of a line which is, as a whole, another find.

    Such a line is an item of a list, so its words do not go with those of the next line.
    """
    if not surroundings.is_wrapped:  # No sentence goes on in a new line.
        return finds
    breaks = [surroundings.line_starts(find.places[0], find.places[-1]) for find in finds]
    after_items = {
        find.places[-1] + 1
        for find, its_breaks in zip(finds, breaks, strict=True)
        if not its_breaks and surroundings.opens_line(find.places[0])
    }
    return [
        find
        for find, its_breaks in zip(finds, breaks, strict=True)
        if after_items.isdisjoint(its_breaks)
    ]


def _within_compounds(finds: list[Find], surroundings: Surroundings) -> list[Find]:
    """Drop each find that is one word of a compound, unless the words beside it are finds too.

    So both parts of `ataxia-telangiectasia` stay.
    """
    singles = {find.places[0] for find in finds if len(find.places) == 1}
    parts = set()
    for place in singles:
        if surroundings.splits_compound([place]):
            with_neighbours = [at for at in (place - 1, place, place + 1) if at in singles]
            if surroundings.splits_compound(with_neighbours):
                parts.add(place)
    return [find for find in finds if len(find.places) > 1 or find.places[0] not in parts]
