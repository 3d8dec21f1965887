"""Find the items most like one item, best first.

semkin nearest car -k 5
semkin nearest car --among words.txt
semkin nearest --taxonomy hp.obo --annotations phenotype.hpoa --concepts --sets \\
    -m likelihood-ratio HP:0001250,HP:0001263
"""

import argparse
import warnings
from itertools import islice
from typing import Any

from semkin.cli.chosen_verbs import ChosenVerbs
from semkin.cli.item_lists import add_list_options, read_items
from semkin.cli.messages import say
from semkin.cli.missing_scores import MissingScores
from semkin.cli.output import add_output_options, output_format, write_result
from semkin.cli.scoring_flags import add_running_options, add_scoring_options
from semkin.cli.table_flags import chosen_columns
from semkin.errors import InputError, quoted
from semkin.verbs.comparison import LEFT, RIGHT
from semkin.verbs.nearest import TieWarning
from semkin.verbs.tables import nearest_table


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("query", metavar="ITEM")
    parser.add_argument("-k", "--top-k", type=int, default=10, metavar="K", help="default: 10")
    candidates = parser.add_mutually_exclusive_group()
    candidates.add_argument(
        "--among",
        metavar="FILE",
        help="a list to search (default: all words, all concepts or the annotated items)",
    )
    candidates.add_argument(
        "--everything",
        action="store_true",
        help="also offer offensive senses, named individuals and inflections of the item",
    )
    add_scoring_options(parser)
    add_list_options(parser, "the column of --among that holds the items")
    add_running_options(parser, batch=True)
    add_output_options(parser)


def run(args: argparse.Namespace) -> None:
    output_format(args)  # Refuses a wrong format before any work.
    chosen = ChosenVerbs(args)
    query = chosen.typed(args.query, LEFT)
    options = chosen.options(progress=args.progress)
    among = None
    texts: dict[Any, str] = {}
    if args.among:
        among, texts = _candidates(args, chosen)
        options["on_unknown"] = "nan"
    elif args.sets and not args.concepts:
        raise InputError("sets of words need --among; to search annotated items, add --concepts")
    elif args.columns or args.label or args.sheet:
        raise InputError("--columns, --label and --sheet are for the file of --among")
    elif args.write_unknown or args.corrections:
        raise InputError("--write-unknown and --corrections are for the file of --among")
    # `chosen.verbs` is a taxonomy's `words` or `concepts`, which is also the list of them all.
    # Given None instead, `nearest` would leave out offensive senses and the like.
    searched: Any = chosen.verbs if args.everything and not args.sets else among
    warnings.simplefilter("ignore", TieWarning)  # It is said below the table.
    found: Any = chosen.verbs.nearest(query, args.top_k, searched, **options)
    if not found:
        # To learn why, explain the query against itself and against the first two candidates.
        others = [query, *islice((among or {}).values(), 2)]
        reasons = (chosen.verbs.explain(query, other, **options).reason for other in others)
        reason = next(filter(None, reasons), "")
        advice = "this measure can compare it with nothing else; see `semkin measures`"
        say(f"no score for {args.query!r}: {reason or advice}")

    labels = [texts.get(label, label) for label, _ in found]
    listing = chosen.naming.labelled(labels, are_own_names=bool(args.label), all_labels=True)
    write_result(args, nearest_table(chosen.naming, listing, [score for _, score in found]))
    say(found.tie_note)


def _candidates(
    args: argparse.Namespace, chosen: ChosenVerbs
) -> tuple[dict[Any, Any], dict[Any, str]]:
    """The items of --among, by key, and the text to show for each key."""
    missing = MissingScores(args, chosen)
    listed = read_items(args, args.among, chosen_columns(args, 1), [RIGHT], chosen, missing)
    missing.report_unknown(
        "not ranked" if not args.sets else "a set with nothing left is not ranked"
    )
    candidates: dict[Any, Any] = {}
    texts: dict[Any, str] = {}
    for label, item in zip(listed.labels, listed.items, strict=True):
        # `nearest` leaves out the candidate whose key is the query. A set with no name is keyed
        # by its members, so that the query `a,b` also leaves out the file's `a; b`.
        key = tuple(item) if isinstance(item, list) and not listed.is_named else label
        texts.setdefault(key, label)
        if candidates.setdefault(key, item) != item:
            raise InputError(f"{quoted([label])} names two items; with --sets they form one set")
    if args.sets:  # The query may also be the name of a listed set, which is then left out.
        candidates.pop(args.query.strip(), None)
    return candidates, texts
