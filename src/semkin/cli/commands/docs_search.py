"""Find the texts that are most relevant to a query.

  semkin docs search tickets.index "printer will not start"
  semkin docs search tickets.csv '"paper jam" tray' --explain
  semkin docs search tickets.index --queries questions.txt -o hits.csv

A word also finds its synonyms, and a typo its word. A phrase in double quotes must occur.
For the texts that are most like a text, use semkin docs compare TEXT SOURCE -k K.
"""

import argparse
from collections.abc import Iterator

import numpy as np

from semkin.cli import text_flags
from semkin.cli.flags import add_flags, comma_list, flag_of, given
from semkin.cli.messages import say
from semkin.cli.output import add_output_options, output_format, write_result
from semkin.cli.text_tables import as_shown, other_columns
from semkin.documents.search.hits import described
from semkin.documents.space import DocumentSpace
from semkin.documents.tables import explained_hits_table, hits_table
from semkin.engine.threads import slices
from semkin.errors import InputError, check_count
from semkin.formats.tables.results import Picked, ResultTable
from semkin.formats.text_collections import SourceTexts, read_queries
from semkin.verbs.options import RANKING

_HITS_AT_ONCE = 1 << 16
_LIKENESS_FLAGS = ("method", "dims", "weight", "measure", "param")
"""The flags that say how `docs compare` scores two texts."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="SOURCE", help="an index, or a source to read now")
    parser.add_argument("query", metavar="QUERY", nargs="?")
    parser.add_argument(
        "--queries", metavar="FILE", help="run each query of a list, a table or JSON Lines"
    )
    parser.add_argument("-k", "--top-k", type=int, default=10, metavar="K", help="default: 10")
    parser.add_argument(
        "--among", metavar="IDS", type=comma_list, action="extend", help="search only these texts"
    )
    parser.add_argument("--among-file", metavar="FILE", help="the same, with one id a line")
    add_flags(parser, {"ranking": RANKING})
    parser.add_argument(
        "--explain", action="store_true", help="add each hit's best passage, and why it matched"
    )
    text_flags.add_text_options(parser)
    add_output_options(parser)


def run(args: argparse.Namespace) -> None:
    # The format `table` is the one for people to read.
    is_table = output_format(args) == "table"
    if (args.query is None) == (args.queries is None):
        raise InputError("give either a QUERY or --queries FILE")
    queries = [args.query]
    labels = None  # What the output calls each query of a file.
    query_file = None
    if args.queries:
        query_file = read_queries(args.queries)
        queries = query_file.texts
        labels = query_file.texts if query_file.are_numbered else query_file.ids
        for note in query_file.notes:
            say(note)
    space, source = _space(args)
    k = min(check_count("k", args.top_k), len(space.ids))
    options = given(args, {"ranking": RANKING})
    if args.among is not None or args.among_file is not None:
        options["among"] = text_flags.own_ids(
            space, text_flags.read_ids(args.among, args.among_file)
        )
    # The other columns of the user's files are shown beside each hit's id and query.
    kept = {"id": other_columns(source)}
    if query_file:
        kept["query"] = other_columns(query_file)
    shows_passages = args.explain or (is_table and not labels)
    unmatched = []  # For each batch, how many of its queries had no hit.

    def tables() -> Iterator[ResultTable]:
        for part in slices(len(queries), _HITS_AT_ONCE // k + 1):
            batch = queries[part]
            names = Picked(labels, np.arange(part.start, part.stop)) if labels else None
            if shows_passages:
                table, corrections = explained_hits_table(space, batch, names, k, **options)
            else:
                running = text_flags.running(args)
                table, corrections = hits_table(space, batch, names, k, **options, **running)
            if corrections:
                say(described(corrections))
            matched = len(np.unique(table.positions("query"))) if labels else bool(len(table))
            unmatched.append(len(batch) - matched)
            if shows_passages and is_table:
                _passages_for_texts(table, args.explain)
            yield as_shown(args, table, kept)

    parts = tables()
    write_result(args, next(parts), parts)
    if any(unmatched) and labels:
        say(f"no text matches {sum(unmatched):,} of {len(queries):,} queries")
    elif any(unmatched):
        say("no text matches")


def _space(args: argparse.Namespace) -> tuple[DocumentSpace, SourceTexts | None]:
    """As `text_flags.filled_space`, without the settings that a search has no use for."""
    if not text_flags.is_index(args.source):
        for name in _LIKENESS_FLAGS:
            if getattr(args, name) not in (None, []):
                say(f"{flag_of(name)} does not change a search; docs compare ranks by likeness")
        # Clear those flags, and --progress too: without a progress bar, fitting puts off making
        # the texts' vectors, which a search does not need.
        args = argparse.Namespace(**vars(args) | dict.fromkeys([*_LIKENESS_FLAGS, "progress"]))
    return text_flags.filled_space(args, args.source)


def _passages_for_texts(table: ResultTable, explains: bool) -> None:
    """People are shown the passage that matches, in place of the whole text."""
    del table.columns["text"]
    if not explains:
        del table.columns["why"]
        table.columns["text"] = table.columns.pop("passage")
