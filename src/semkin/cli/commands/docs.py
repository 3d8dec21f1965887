"""Compare, index, search and cluster documents, or find near-duplicates.

  semkin docs compare "The doctor bought a car" "A physician purchased an automobile"
  semkin docs index tickets.csv -o tickets.index
  semkin docs search tickets.index "printer will not start"
  semkin docs compare tickets.csv --groups
  semkin docs cluster notes/ -k 8 --map map.png

A source is a folder of text files, a CSV, TSV or workbook, JSON Lines, or one text a line.
"""

import argparse

from semkin.cli import text_flags
from semkin.cli.commands import docs_compare, docs_index, docs_search
from semkin.cli.messages import say
from semkin.cli.output import add_output_options, output_format, write_result
from semkin.cli.text_tables import as_shown, other_columns
from semkin.clustering import cluster_table
from semkin.drawing.figures import check_figure


def configure(parser: argparse.ArgumentParser) -> None:
    commands = parser.add_subparsers(metavar="ACTION", required=True, prog=parser.prog)

    def command(name: str, summary: str, details: str | None = None) -> argparse.ArgumentParser:
        return commands.add_parser(
            name,
            help=summary,
            description=details or f"{summary.capitalize()}.",
            formatter_class=parser.formatter_class,
            allow_abbrev=False,
        )

    compare = command("compare", "score texts, or find near-duplicates", docs_compare.__doc__)
    docs_compare.configure(compare)
    compare.set_defaults(action=docs_compare.run)

    index = command("index", "save texts in a folder that opens at once", docs_index.__doc__)
    docs_index.configure(index)
    index.set_defaults(action=docs_index.run)

    search = command("search", "find the texts that answer a query", docs_search.__doc__)
    docs_search.configure(search)
    search.set_defaults(action=docs_search.run)

    cluster = command("cluster", "group texts by subject")
    cluster.add_argument("source", metavar="SOURCE", help="an index, or a source to read now")
    cluster.add_argument("-k", type=int, help="the number of clusters (default: choose it)")
    cluster.add_argument("--seed", type=int, default=0, help="default: 0")
    cluster.add_argument("--summary", action="store_true", help="list the clusters, not the texts")
    cluster.add_argument("--map", metavar="IMAGE", help="draw them in a .png, .svg or .pdf file")
    cluster.set_defaults(action=_cluster)

    for each in (index, cluster):
        text_flags.add_text_options(each)
    add_output_options(cluster)


def run(args: argparse.Namespace) -> None:
    args.action(args)


def _cluster(args: argparse.Namespace) -> None:
    output_format(args)  # Refuse a wrong format before any work.
    if args.map:
        check_figure(args.map)
    space, source = text_flags.filled_space(args, args.source)
    found = space.cluster(args.k, seed=args.seed, **text_flags.running(args))
    table = cluster_table(found, args.summary)
    if args.summary:
        write_result(args, table)
    else:
        write_result(args, as_shown(args, table, {"id": other_columns(source, with_texts=True)}))
        for line in str(found).split("\n"):
            say(f"cluster {line}")
    if args.map:
        found.plot(args.map)
