"""Show a concept's words, definition and neighbours, or list the concepts around it.

semkin concept dog.n.01
semkin concept dog.n.01 --list descendants -o dogs.csv
semkin concept car.n.01 --list part_meronym
semkin concept dog.n.01 --path cat.n.01
semkin concept --taxonomy hp.obo
"""

import argparse

from semkin.api.cards import Card, Labelled, card, labelled
from semkin.cli.messages import say
from semkin.cli.output import add_output_options, write_report, write_table
from semkin.cli.taxonomy_flags import add_taxonomy_options, chosen_taxonomy
from semkin.errors import InputError
from semkin.formats.tables.writers import aligned_lines

_NEIGHBOURS_SHOWN = 12


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "concept", metavar="CONCEPT", nargs="?", help="a name or an id (default: list the roots)"
    )
    listing = parser.add_argument_group("listing").add_mutually_exclusive_group()
    listing.add_argument(
        "--list",
        metavar="RELATION",
        help="parents, children, ancestors, descendants, or a relation such as part_meronym",
    )
    listing.add_argument("--path", metavar="OTHER", help="a shortest way to another concept")
    listing.add_argument(
        "--common-ancestors", metavar="OTHER", help="those that it shares with another concept"
    )
    add_taxonomy_options(parser)
    add_output_options(parser)


def run(args: argparse.Namespace) -> None:
    if args.concept is None and (args.list or args.path or args.common_ancestors):
        raise InputError("name the concept to start from")
    concepts = chosen_taxonomy(args).concepts
    if args.concept is None:
        names = concepts.roots()
    elif args.list is not None:
        names = concepts.related(args.concept, args.list)
    elif args.path is not None:
        names = concepts.path(args.concept, args.path)
    elif args.common_ancestors is not None:
        names = concepts.common_ancestors(args.concept, args.common_ancestors)
    else:
        _write_card(args, card(concepts, args.concept))
        return
    if not names:
        say(f"{args.concept!r} has no {args.list or 'ancestor in common with the other'}")
    labels = [each.label for each in labelled(concepts, names)]
    columns = {"concept": names} | ({"label": labels} if any(labels) else {})
    if concepts._knowledge.own_ids:  # Concepts go by their paths, and have ids besides.
        columns["concept_id"] = concepts.ids(names)
    write_table(args, columns)


def _write_card(args: argparse.Namespace, shown: Card) -> None:
    """Write all that is known of one concept, which is its *card*.

    The text for people lists only the first neighbours of each kind. A table or JSON has them all.
    """
    neighbours = {"parents": shown.parents, "children": shown.children, **shown.relations}
    facts = {
        "name": [shown.name],
        "id": [shown.id],
        "words": [", ".join(shown.words)],
        "definition": [shown.definition],
        "examples": shown.examples,
        "group": [shown.group],
        "lexname": [shown.lexname],
        "depth": [str(shown.depth)],
        "information_content": [f"{shown.information_content:.6g}"],
    }
    listed = facts | {relation: _lines(relation, each) for relation, each in neighbours.items()}
    # A heading stands beside its first line only.
    rows = [
        ("" if number else heading, line)
        for heading, lines in listed.items()
        for number, line in enumerate(filter(None, lines))
    ]
    text = "\n".join(aligned_lines(list(zip(*rows, strict=True)), [False, False]))
    whole = facts | {
        relation: [each.name for each in related] for relation, related in neighbours.items()
    }
    write_report(args, text, {name: " | ".join(cells) for name, cells in whole.items()}, shown)


def _lines(relation: str, neighbours: list[Labelled]) -> list[str]:
    lines = [f"{each.name}  {each.label}" for each in neighbours[:_NEIGHBOURS_SHOWN]]
    if more := len(neighbours) - len(lines):
        lines.append(f"and {more:,} more: --list {relation}")
    return lines
