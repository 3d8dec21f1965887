"""Score two texts, or every text of a source against the others or against a second source.

  semkin docs compare "The doctor bought a car" "A physician purchased an automobile" --explain
  semkin docs compare draft.txt final.txt
  semkin docs compare tickets.csv -o matrix.csv
  semkin docs compare tickets.csv --threshold 0.9
  semkin docs compare ours.csv theirs.csv --threshold 0.7
  semkin docs compare tickets.csv --groups -o duplicates.csv
  semkin docs compare questions.csv answers.csv -k 3

Two plain text files are two texts, unless --lines is given.
"""

import argparse
import os
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from semkin.cli import text_flags
from semkin.cli.matrices import write_in_blocks
from semkin.cli.messages import counted, say
from semkin.cli.output import add_output_options, output_format, shown, write_report, write_result
from semkin.cli.text_tables import as_shown, other_columns
from semkin.documents import tables
from semkin.documents.corpus import Id, Stored
from semkin.documents.space import DocumentSpace
from semkin.engine.arrays import Array
from semkin.errors import FileError, InputError
from semkin.formats.files import plain_suffix, read_text
from semkin.formats.json_files import JSON_SUFFIXES
from semkin.formats.tables.results import Listing
from semkin.formats.text_collections import TABLE_SUFFIXES, SourceTexts
from semkin.verbs.base import naming_of
from semkin.verbs.options import DUPLICATE_THRESHOLD
from semkin.verbs.run import Run
from semkin.verbs.tables import neighbors_table

# A *source* holds many texts, as a table or a folder does. A *space* is a `DocumentSpace`, which
# scores texts. A source's `other_columns`, those besides id and text, are shown beside its ids.

# What looks like a path: it has a slash and no space, or it ends as a file's name does.
_PATH = re.compile(r"\S*[/\\]\S*|.*\w\.(txt|md|csv|tsv|xlsx?|jsonl?|gz|zip)|\S+\.[a-z]{2,5}")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("a", metavar="A", help="a text, a file, a source or an index")
    parser.add_argument("b", metavar="B", nargs="?", help="a second one")
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument("--text", action="store_true", help="A and B are texts, and never paths")
    kind.add_argument("--lines", action="store_true", help="A and B hold one text a line")
    result = parser.add_mutually_exclusive_group()
    result.add_argument("--explain", action="store_true", help="show the word pairs of two texts")
    result.add_argument("-k", "--top-k", type=int, metavar="K", help="list each text's K best")
    result.add_argument(
        "--threshold",
        type=float,
        metavar="T",
        help="list the pairs within A, or between A and B, from this score up",
    )
    parser.add_argument(
        "--groups",
        action="store_true",
        help="list them in groups, each with a text to keep "
        f"(default --threshold: {DUPLICATE_THRESHOLD})",
    )
    parser.add_argument(
        "--corpus",
        metavar="SOURCE",
        help="the source or index that weighs the words (default: A and B, if they are sources)",
    )
    text_flags.add_text_options(parser)
    add_output_options(parser)


def run(args: argparse.Namespace) -> None:
    output_format(args)  # A bad choice of output fails before any work.
    if [args.a, args.b, args.corpus].count("-") > 1 and not args.text:
        raise InputError("standard input can be read only once")
    if args.groups or (args.threshold is not None and args.b is None):
        _duplicates(args)
    elif args.threshold is not None:
        _sources(args)
    elif args.b is not None and _is_single(args, args.a) and _is_single(args, args.b):
        _two_texts(args)
    elif args.explain:
        raise InputError("--explain is for two texts")
    else:
        _sources(args)


def _is_literal(args: argparse.Namespace, given: str) -> bool:
    """Whether an argument is itself a text, and not a path. A mistyped path is an error."""
    if args.text:
        return True
    if given == "-" or os.path.exists(given):  # noqa: PTH110
        return False
    if _PATH.fullmatch(given):
        raise FileError.at(given, "there is no such file; if it is a text, give --text")
    return True


def _is_single(args: argparse.Namespace, given: str) -> bool:
    """Whether an argument is one text, typed or in a plain file, and not a source of many."""
    if _is_literal(args, given):
        return True
    has_rows = plain_suffix(given) in TABLE_SUFFIXES + JSON_SUFFIXES
    return not (args.lines or has_rows or text_flags.asks_for_table(args) or os.path.isdir(given))  # noqa: PTH112


def _two_texts(args: argparse.Namespace) -> None:
    if args.top_k is not None:
        raise InputError("-k is for sources; --lines reads a file as one text a line")
    if not args.corpus and (args.dims or args.method in ("ssm", "hybrid")):
        raise InputError("ssm, hybrid and --dims learn from a corpus; give one with --corpus")
    if args.corpus:
        space, _ = text_flags.filled_space(args, args.corpus)
    else:
        space = text_flags.new_space(args)
    a, b = (given if _is_literal(args, given) else read_text(given) for given in (args.a, args.b))
    why = space.explain(a, b)
    if why.reason:
        say(f"no score: {why.reason}")
    row = {"a": args.a, "b": args.b, "method": why.measure, "score": why.score}
    if args.explain:
        write_report(args, str(why), row, why)
    else:
        write_report(args, shown(why.score), row)


def _duplicates(args: argparse.Namespace) -> None:
    """List the near-duplicates within A, as pairs or in groups."""
    if args.b is not None or args.corpus or args.explain or args.top_k is not None:
        flag = "--groups" if args.groups else "--threshold, with no B,"
        raise InputError(f"{flag} finds the near-duplicates within one source or index")
    space, source = text_flags.filled_space(args, args.a)
    others = other_columns(source)
    run = Run(args.workers, None, args.progress)
    threshold = DUPLICATE_THRESHOLD if args.threshold is None else args.threshold
    if not args.groups:
        pairs = tables.duplicates_table(space, threshold, run)
        write_result(args, as_shown(args, pairs, {"a": others, "b": others}))
        return
    groups = tables.groups_table(space, threshold, run)
    write_result(args, as_shown(args, groups, {"id": others}))
    # The table has a row for each grouped text, and each group has one text to keep.
    count = sum(keep for (keep,) in groups.rows("keep"))
    total = counted(len(space.ids), "text")
    say(f"{counted(count, 'group')}; {len(groups) - count:,} of {total} can be dropped")


class _Side(NamedTuple):
    """The texts of A or of B."""

    texts: Sequence[str]
    ids: Sequence[Id]
    source: SourceTexts | None = None
    """The source as it was read. A typed text or an index has none."""
    saved: DocumentSpace | None = None
    """The index that holds the texts, if there is one."""

    @property
    def listing(self) -> Listing:
        return Listing(self.ids, {"text": self.texts})


def _side(args: argparse.Namespace, given: str) -> _Side:
    """Read A or B. A typed text is its own id, and is allowed only if there are two sides."""
    if args.b is not None and _is_literal(args, given):
        return _Side([given], [given])
    if not text_flags.is_index(given):
        found = text_flags.read_texts(args, given)
        return _Side(found.texts, found.ids, source=found)
    space = text_flags.saved_space(args, given)
    return _Side(space.texts, space.ids, saved=space)


def _sources(args: argparse.Namespace) -> None:
    """Score A's texts against B's, or one another: all, the best, or from a threshold up."""
    given = [args.a] if args.b is None else [args.a, args.b]
    sides = [_side(args, source) for source in given]
    rows = sides[0]
    cols = sides[-1]  # With no B, this is A again.
    options = text_flags.running(args)
    left: Any = rows.texts
    right: Any = cols.texts
    if args.corpus:
        space, _ = text_flags.filled_space(args, args.corpus)
    elif saved := cols.saved or rows.saved:
        space = saved
    else:
        # Fit on A's texts and then B's. Ids must be distinct, so with two sides each gets a letter.
        everything = [text for side in sides for text in side.texts]
        names = [
            f"{letter}: {name}"
            for letter, side in zip("AB", sides, strict=False)
            for name in side.ids
        ]
        space = text_flags.new_space(args)
        space.fit(everything, rows.ids if args.b is None else names, **options)
        # The space holds the texts now, so they are given by position and not read again.
        left = Stored(slice(len(left)))
        right = Stored(slice(-len(right), None))
        options["on_unknown"] = "nan"  # Fitting has named the texts with no usable word.

    def score_rows(part: slice) -> Array:
        # Rows that the space holds are given by position, and any others as texts. If it holds
        # them they are its first texts, so `part` needs no offset.
        is_stored = isinstance(left, Stored) or left is space.texts
        block_rows: Any = Stored(part) if is_stored else left[part]
        scores: Array = space.matrix(block_rows, right, **options)
        return scores

    listings = rows.listing, cols.listing
    if args.threshold is not None:
        table = tables.across_table(space, listings, (left, right), args.threshold, options)
        id_columns = "a", "b"
    elif args.top_k is not None:
        k = min(args.top_k, len(cols.texts))
        best = space.top_k(left, None if args.b is None else right, k, **options)
        table = neighbors_table(naming_of(space), *listings, best)
        id_columns = "id", "neighbor"
    else:
        write_in_blocks(args, list(map(str, rows.ids)), list(map(str, cols.ids)), score_rows)
        return
    others = other_columns(rows.source), other_columns(cols.source)
    write_result(args, as_shown(args, table, dict(zip(id_columns, others, strict=True))))
