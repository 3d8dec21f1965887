"""Find the best concepts for short texts, such as job titles or the names of products.

semkin match "leather couch" "kids bike" --taxonomy categories.txt --explain
semkin match --file jobs.csv --columns title --taxonomy esco.tsv -o coded.csv
semkin match --file new.csv --taxonomy categories.txt --examples sorted.csv --confidence 0.9
"""

import argparse
from collections.abc import Iterator

from semkin.api import Taxonomy
from semkin.api.tables import Found, GivenTexts, MatchColumns
from semkin.cli.example_flags import add_example_options, trained_taxonomy
from semkin.cli.flags import add_encoder_flag, add_flags, encoder_options, given
from semkin.cli.messages import counted, say
from semkin.cli.output import Column, add_output_options, as_column, write_chunks, write_result
from semkin.cli.scoring_flags import add_running_options
from semkin.cli.taxonomy_flags import add_taxonomy_options
from semkin.cli.text_input import TextTable, add_text_input, joined_cells, text_table
from semkin.engine.threads import progress_bar
from semkin.errors import check_count
from semkin.formats.tables.results import ResultTable
from semkin.formats.tables.writers import distinct_names
from semkin.formats.text_columns import SHORT_TEXTS
from semkin.verbs.options import WORD_OPTIONS

_DEFAULT_K = 5


def configure(parser: argparse.ArgumentParser) -> None:
    add_text_input(parser, joins=True)
    parser.add_argument(
        "-k", type=int, help=f"concepts for each text (default: {_DEFAULT_K}, and 1 with --file)"
    )
    add_flags(parser, {"within": WORD_OPTIONS["within"]})
    parser.add_argument("--leaves", action="store_true", help="only concepts with none below them")
    parser.add_argument(
        "--confidence",
        type=float,
        metavar="P",
        help="with examples: give the deepest concept that is this likely, or none",
    )
    parser.add_argument("--explain", action="store_true", help="say which words matched which")
    add_encoder_flag(parser)
    add_example_options(parser)
    add_taxonomy_options(parser)
    add_running_options(parser, cluster=True)
    add_output_options(parser)


def run(args: argparse.Namespace) -> None:
    source = text_table(args, SHORT_TEXTS, joins=True)
    default_k = 1 if source else _DEFAULT_K
    k = check_count("k", default_k if args.k is None else args.k)
    if source is None:
        matches = _Matches(args, trained_taxonomy(args), k)
        write_result(args, matches.as_rows(args.texts))
    else:
        text_names = [source.names[column] for column in source.columns]
        matches = _Matches(args, trained_taxonomy(args, text_names), k)
        # The columns of the best match keep their names, and those of the next end in `_2`.
        suffixes = ["", *(f"_{rank}" for rank in range(2, matches.k + 1))]
        added = [name + suffix for suffix in suffixes for name in matches.names]
        write_chunks(args, distinct_names([*source.names, *added]), _chunks(args, source, matches))
    if matches.missed:
        say(f"no concept for {matches.missed:,} of {counted(matches.count, 'text')}")


def _chunks(
    args: argparse.Namespace, source: TextTable, matches: "_Matches"
) -> Iterator[list[Column]]:
    """The table's rows with their matches, some at a time."""
    with progress_bar(source.table.most_rows(), args.progress) as advance:
        for rows in source.chunks(args.workers):
            texts = joined_cells([rows.columns[column] for column in source.columns])
            yield [*rows.columns, *matches.as_columns(texts)]
            advance(len(texts))


class _Matches:
    """The matches of texts as columns, and a count of the texts that have none."""

    def __init__(self, args: argparse.Namespace, taxonomy: Taxonomy, k: int) -> None:
        self._taxonomy = taxonomy
        self._encoder = encoder_options(args)
        self._options = given(args, ("within", "leaves", "confidence", "workers")) | self._encoder
        self.k = min(k, len(taxonomy.concepts))
        # Bad options are refused before the header is written.
        taxonomy.match([], **self._options)
        self.count = 0
        self.missed = 0
        self._columns = MatchColumns(taxonomy.concepts, self._reason if args.explain else None)
        _, empty_columns = self._columns.of([], [])
        self.names = list(empty_columns)

    def as_rows(self, texts: list[str]) -> ResultTable:
        """A row for each match, and for each text without one."""
        return self._columns.table(GivenTexts(texts), self._match(texts))

    def as_columns(self, texts: list[str]) -> Iterator[Column]:
        """A row for each text, with the columns of its best match first."""
        found = self._match(texts)
        for rank in range(self.k):
            _, columns = self._columns.of(texts, [matches[rank : rank + 1] for matches in found])
            yield from map(as_column, columns.values())

    def _match(self, texts: list[str]) -> Found:
        found: Found = self._taxonomy.match(texts, self.k, **self._options)
        self.count += len(found)
        self.missed += found.count([])
        return found

    def _reason(self, text: str, concept: str) -> str:
        return str(self._taxonomy.explain_match(text, concept, **self._encoder))
