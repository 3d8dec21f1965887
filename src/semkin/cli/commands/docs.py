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
from semkin.cli.output import add_output_options, output_format, write_table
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

    index = command("index", "save texts in a folder that opens at once")
    index.add_argument("source", metavar="SOURCE")
    index.add_argument("-o", "--output", metavar="FOLDER", required=True, help="where to save")
    existing = index.add_mutually_exclusive_group()
    existing.add_argument(
        "--add", action="store_true", help="add what is new to the index, keeping its weights"
    )
    existing.add_argument("--replace", action="store_true", help="discard an index that is there")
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
    output_format(args)
    if args.map:
        check_figure(args.map)
    space = text_flags.filled_space(args, args.source)
    found = space.cluster(args.k, seed=args.seed, **text_flags.running(args))
    if args.summary:
        write_table(
            args,
            {
                "cluster": [cluster.label for cluster in found.clusters],
                "size": [cluster.size for cluster in found.clusters],
                "terms": [", ".join(cluster.terms) for cluster in found.clusters],
                "typical": [", ".join(map(str, cluster.typical)) for cluster in found.clusters],
            },
        )
    else:
        write_table(args, {"id": list(map(str, space.ids)), "cluster": found.labels})
        for line in str(found).split("\n"):
            say(f"cluster {line}")
    if args.map:
        found.plot(args.map)
