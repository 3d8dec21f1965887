"""The notes and warnings in which a reader says what it skipped or mended."""

import warnings
from collections import defaultdict
from collections.abc import Collection, Iterable

from semkin.errors import SemkinWarning, quoted
from semkin.taxonomy.lexicon.spelling import word_key


def tally(what: str, items: Collection[str]) -> list[str]:
    """A note that counts the items and shows a few, or no note if there are none."""
    return [f"{what} ({len(items):,}): {quoted(sorted(items), 5)}"] if items else []


def warned(note: str) -> str:
    """Issue a note as a warning too, and return it."""
    warnings.warn(note, SemkinWarning, stacklevel=2)
    return note


def twin_notes(file: str, suspects: Iterable[str], names: Iterable[str]) -> list[str]:
    """Warn of `names` that differ from one of the `suspects` only in case or punctuation.

    Such twins may be typos. They are not merged, since ids can differ so on purpose.
    """

    def key(name: str) -> str:
        return word_key(name).rstrip(".")

    wanted = set(map(key, suspects))
    spellings = defaultdict(list)
    for name in names:
        if (folded := key(name)) in wanted:
            spellings[folded].append(name)
    twins = [" / ".join(sorted(group)) for group in spellings.values() if len(group) > 1]
    what = f"{file}: names that differ only in case or punctuation, kept apart"
    return list(map(warned, tally(what, twins)))
