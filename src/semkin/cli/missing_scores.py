"""Telling the user which of a file's items got no score, and why.

A *member* is one word or concept: a part of a set, or else the whole item. A *side* is `LEFT` or
`RIGHT` of a pair, and says in which language a word is looked up. `ChosenVerbs` holds the taxonomy,
the kind of item and the measures that the user's flags chose.
"""

import argparse
import warnings
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any

from semkin.cli.chosen_verbs import ChosenVerbs
from semkin.cli.messages import counted, say
from semkin.cli.output import output_format, write_table
from semkin.cli.overwriting import protect_scores
from semkin.engine.arrays import Array
from semkin.errors import FileError, quoted
from semkin.formats.tables.corrections import read_corrections
from semkin.taxonomy.lexicon.spelling import word_key
from semkin.verbs.sets import UnknownMembersWarning

_MOST_ITEMS_NAMED = 20


def add_correction_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("unknown items in files")
    group.add_argument(
        "--write-unknown",
        metavar="FILE",
        help="write each one, with its count and best suggestion, to this table",
    )
    group.add_argument(
        "--corrections",
        metavar="FILE",
        help="read such a table back, and score each suggestion in its item's place",
    )


class MissingScores:
    """Tallies a command's unknown items, and the known pairs that a measure cannot compare."""

    def __init__(self, args: argparse.Namespace, chosen: ChosenVerbs) -> None:
        self._chosen = chosen
        self._unknown = chosen.unknown
        self._stops = args.on_unknown == "raise"
        self._incomparable: Counter[int] = Counter()
        """By a measure's position among those chosen, how many pairs it could not compare."""
        self._examples: dict[int, tuple[Sequence[str], Sequence[Any]]] = {}
        """Likewise, the first such pair: as the user wrote it, and as it was scored."""
        self._args = args
        self._corrected: set[str] = set()
        """The misspellings that were met and corrected, each as its `word_key`."""
        self._table_args = _table_args(args)
        self._corrections = read_corrections(args.corrections) if args.corrections else {}
        # Unknown members are named once at the end, and not for every chunk.
        warnings.simplefilter("ignore", UnknownMembersWarning)

    def items(self, texts: Sequence[str]) -> Sequence[Any]:
        """The items that these cells stand for, with any --corrections applied to their members."""
        items = self._chosen.items(texts)
        if not self._corrections:
            return items
        correct = cache(self._correct)
        return [
            list(map(correct, item)) if isinstance(item, list) else correct(item) for item in items
        ]

    def _correct(self, text: str) -> str:
        key = word_key(text)
        meant = self._corrections.get(key)
        if meant is None:
            return text
        self._corrected.add(key)
        return meant

    def add_items(
        self,
        items: Sequence[Any],
        sides: Sequence[int],
        source: str,
        lines: Sequence[int],
        count: bool = True,
    ) -> Array:
        """Count the unknown members, and say for each item whether nothing in it is known.

        The items stand on these `lines` of the file `source`, and are looked up for each of
        `sides`. `count=False` is for items that were counted before, on the other side.

        Under `--on-unknown raise`, the first unknown member is an error that names its line.
        """
        is_lost = self._unknown.add(items, *sides, counted=count)
        if self._stops and self._unknown.counts:
            # An earlier unknown member would have raised, so this one is among these items.
            member = next(iter(self._unknown.counts))
            row = next(
                row for row, item in enumerate(items) if member in self._chosen.members(item)
            )
            side = next(side for side in sides if not self._unknown.known([member], side)[0])
            raise FileError.at(source, self._chosen.why_unknown(member, side), lines[row])
        return is_lost

    def add_incomparable(
        self, count: int, labels: Sequence[str], items: Sequence[Any], measure: int = 0
    ) -> None:
        """Add `count` pairs that have no score under the measure at the position `measure`.

        One of the pairs is given as an example: `labels` as the user wrote it, `items` as scored.
        """
        self._incomparable[measure] += count
        self._examples.setdefault(measure, (labels, items))

    def report_unknown(self, outcome: str) -> None:
        """Name the unknown items, and write any --write-unknown.

        `outcome` says what came of them, such as `no score in 3 of 10 rows`.
        """
        if self._args.corrections:
            say(f"{self._args.corrections}: used {counted(len(self._corrected), 'correction')}")
        if self._table_args:
            write_table(self._table_args, self._unknown.table(self._args.pos, self._args.within))
        if unknown_counts := self._unknown.counts:
            has_more = len(unknown_counts) > _MOST_ITEMS_NAMED and not self._table_args
            chosen = self._chosen
            # Among sets of concepts, an unknown name may also be meant as an annotated item.
            kind = "item" if chosen.of_sets and chosen.of_concepts else chosen.member_kind
            left_out = "left out of their sets; " if chosen.of_sets else ""
            say(
                f"{counted(len(unknown_counts), f'unknown {kind}')} ({left_out}{outcome}): "
                f"{quoted(unknown_counts, _MOST_ITEMS_NAMED)}"
                f"{chosen.missing_flag(next(iter(unknown_counts)))}"
                f"{'; --write-unknown FILE lists them all' if has_more else ''}"
            )

    def report_incomparable(self) -> None:
        """For each measure, say how many known pairs had no score, and why one of them had none."""
        for measure, (labels, items) in self._examples.items():
            options = self._chosen.options(measure, on_unknown="nan")
            say(
                f"no score for {counted(self._incomparable[measure], 'pair')} of known items, "
                f"such as {quoted(labels[:1])} with {quoted(labels[1:])}: "
                f"{self._chosen.verbs.explain(*items, **options).reason}"
            )


def _table_args(args: argparse.Namespace) -> argparse.Namespace | None:
    """The output options for --write-unknown. A wrong one fails before any work is done."""
    if args.write_unknown is None:
        return None
    protect_scores(args)
    table_args = argparse.Namespace(output=args.write_unknown, format=None, piped_format="csv")
    output_format(table_args)
    return table_args
