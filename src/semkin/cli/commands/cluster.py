"""Put words, concepts or sets into named groups, and add each row's group to its table.

  semkin cluster words.txt -k 5 --summary
  semkin cluster enriched.tsv --concepts --taxonomy go.semkin -m relevance \\
      --threshold 0.3 --priority qvalue -o reduced.tsv
  semkin cluster cohort/ --concepts --sets --taxonomy hp.semkin -m simgic --map cohort.png

For texts, see `semkin docs cluster`.
"""

import argparse
import re

import numpy as np

from semkin.cli.chosen_verbs import ChosenVerbs
from semkin.cli.item_lists import ItemList, add_list_options, read_items
from semkin.cli.messages import counted, say
from semkin.cli.missing_scores import MissingScores
from semkin.cli.output import (
    Column,
    add_output_options,
    as_column,
    output_format,
    write_chunks,
    write_result,
)
from semkin.cli.scoring_flags import add_running_options, add_scoring_options
from semkin.cli.table_flags import chosen_columns
from semkin.clustering import Clustering, cluster_columns, cluster_table
from semkin.drawing.figures import check_figure
from semkin.engine.arrays import Array
from semkin.errors import InputError, quoted
from semkin.formats.tables.header import name_key
from semkin.formats.tables.results import Cells, pick
from semkin.formats.tables.writers import distinct_names
from semkin.verbs.comparison import LEFT, RIGHT
from semkin.verbs.senses import is_sentence

# Headings such as `pvalue`, `p.adjust`, `qval` and `FDR`, as `name_key` gives them.
_P_VALUE = re.compile(r"(adj(usted)?|corrected)?([pq](val(ue)?)?|fdr)(adj(ust(ed)?)?|fdr\w*)?")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a list or a table; - is standard input")
    cut = parser.add_mutually_exclusive_group()
    cut.add_argument("-k", type=int, help="the number of clusters (default: choose it)")
    cut.add_argument(
        "--threshold", type=float, metavar="SCORE", help="what every pair in a cluster must reach"
    )
    parser.add_argument(
        "--priority",
        metavar="COLUMN",
        help="numbers whose highest picks each representative (default: the most central)",
    )
    parser.add_argument(
        "--lowest-first",
        action=argparse.BooleanOptionalAction,
        help="let the lowest priority win (default: for a column such as pvalue, qvalue or FDR)",
    )
    parser.add_argument("--summary", action="store_true", help="list the clusters, not the rows")
    parser.add_argument("--map", metavar="IMAGE", help="draw them in a .png, .svg or .pdf file")
    add_scoring_options(parser)
    add_list_options(parser, "the column of items")
    add_running_options(parser)
    add_output_options(parser, piped="csv")


def run(args: argparse.Namespace) -> None:
    output_format(args)  # Refuses a wrong format before any work.
    if args.map:
        check_figure(args.map)
    if args.lowest_first is not None and not args.priority:
        raise InputError("--lowest-first is for the column of --priority; add that flag")
    chosen = ChosenVerbs(args)
    missing = MissingScores(args, chosen)
    named = chosen_columns(args, 1)
    # Each item is scored with every other, so it stands on both sides of a pair.
    listed = read_items(args, args.file, named, [LEFT, RIGHT], chosen, missing, args.priority)
    _refuse_texts(listed, chosen)
    missing.report_unknown(f"{counted(listed.usable.count(False), 'item')} in no cluster")

    # Where the file names its items, as with sets, the clusters show those names if all differ.
    by_name = dict(zip(listed.labels, listed.items, strict=True))
    has_names = listed.is_named and len(by_name) == len(listed.items)
    options = chosen.options(on_unknown="nan", progress=args.progress)
    clustering = chosen.verbs.cluster(
        by_name if has_names else listed.items,
        args.k,
        threshold=args.threshold,
        priority=_priorities(args, listed),
        **options,
    )
    _report_unscored(listed, clustering, chosen)
    listing = listed.listing(chosen)
    if args.summary:
        write_result(args, cluster_table(clustering, summary=True, listing=listing))
    else:
        _write_rows(args, listed, clustering.labels, cluster_columns(clustering, listing))
    if args.map:
        clustering.plot(args.map)


def _refuse_texts(listed: ItemList, chosen: ChosenVerbs) -> None:
    """Refuse a file that is mostly sentences, which was meant for `semkin docs cluster`."""
    pairs = zip(listed.labels, listed.usable, strict=True)
    unknown = [label for label, is_usable in pairs if not is_usable]
    are_mostly_unknown = 2 * len(unknown) > len(listed.labels)
    if are_mostly_unknown and is_sentence(chosen.taxonomy._knowledge, unknown[0]):
        raise InputError(f"{quoted(unknown[:1])} is a text; use semkin docs cluster")


def _priorities(args: argparse.Namespace, listed: ItemList) -> Array | None:
    """The priority of each item, where higher wins. A set of several rows takes their best."""
    if not args.priority:
        return None
    if listed.table is None:
        raise InputError("--priority names a column, and phenopackets have none")
    column = listed.table.index(args.priority)
    name = listed.table.names[column]
    lowest_first = args.lowest_first
    if lowest_first is None and _P_VALUE.fullmatch(name_key(name)):
        say(f"{name!r} holds p-values, so the lowest wins (--no-lowest-first for the highest)")
        lowest_first = True
    values = np.array(listed.table.numbers(column)) * (-1 if lowest_first else 1)
    priorities = np.full(len(listed.items), np.nan)
    # `item_of_row` has the position of each row's item, or -1 for an empty cell.
    has_item = listed.item_of_row >= 0
    np.fmax.at(priorities, listed.item_of_row[has_item], values[has_item])
    return priorities


def _report_unscored(listed: ItemList, clustering: Clustering, chosen: ChosenVerbs) -> None:
    """Name the known items that are in no cluster, and say why the first has no score."""
    # `clustering.labels` are the numbers of the items' clusters, or -1. `listed.labels` are names.
    unscored = np.flatnonzero((clustering.labels < 0) & listed.usable).tolist()
    if unscored:
        item = listed.items[unscored[0]]
        reason = chosen.verbs.explain(item, item, **chosen.options(on_unknown="nan")).reason
        labels = quoted((listed.labels[place] for place in unscored), 3)
        say(f"no cluster for {counted(len(unscored), 'known item')} ({labels}): {reason}")


def _write_rows(
    args: argparse.Namespace, listed: ItemList, clusters: Array, of_clusters: dict[str, Cells]
) -> None:
    """Write the table's own columns, and then those of each row's cluster.

    `clusters` has the number of each item's cluster, or -1, which gets empty cells. `of_clusters`
    has the columns to add by their headings, with a cell for each cluster.
    """
    table = listed.table
    kept: list[Column]
    if table is None:  # The items were phenopackets.
        names = ["item"]
        kept = [listed.labels]
    else:
        names = ["item"] if table.header is None and table.width == 1 else table.names
        kept = [table.column(index) for index in range(table.width)]
    row_clusters = np.append(clusters, -1)[listed.item_of_row]  # A row with no item gets the -1.
    added = [as_column(pick(cells, row_clusters)) for cells in of_clusters.values()]
    heading = distinct_names([*names, "cluster", *of_clusters])
    write_chunks(args, heading, [[*kept, row_clusters, *added]])
