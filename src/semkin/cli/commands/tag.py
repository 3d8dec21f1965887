"""Find the concepts that a running text speaks of: senses in a wordnet, and elsewhere labels.

semkin tag "The crane lifted the steel beam" --explain
semkin tag --file notes.csv --columns note --taxonomy hp.obo -o tagged.csv
"""

import argparse
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from semkin.api.cards import labelled
from semkin.api.tables import mention_columns
from semkin.cli.flags import add_flags
from semkin.cli.messages import counted, say
from semkin.cli.output import Column, add_output_options, as_column, write_chunks
from semkin.cli.scoring_flags import add_running_options
from semkin.cli.taxonomy_flags import add_taxonomy_options, chosen_taxonomy
from semkin.cli.text_input import CHARACTERS_FOR_A_WORKER, TextTable, add_text_input, text_table
from semkin.engine.arrays import split_by_cost, starts_of
from semkin.engine.threads import progress_bar
from semkin.errors import InputError
from semkin.formats.tables.writers import distinct_names, kept_cells
from semkin.formats.text_columns import RUNNING_TEXTS
from semkin.linking.tagging.mention import Mention
from semkin.verbs.options import WORD_OPTIONS
from semkin.verbs.run import Run

Chunks = Iterator[list[Column]]
"""A table in parts. Each part has some of the rows, as a list of columns."""


def configure(parser: argparse.ArgumentParser) -> None:
    add_text_input(parser)
    parser.add_argument(
        "--mentions",
        action="store_true",
        help="with --file: write a row for each mention, in place of a list of concepts",
    )
    add_flags(parser, {"within": WORD_OPTIONS["within"]})
    parser.add_argument(
        "--nested", action="store_true", help="also give the ancestors that a phrase names"
    )
    parser.add_argument("--explain", action="store_true", help="give each mention's reason")
    add_taxonomy_options(parser)
    add_running_options(parser, cluster=True)
    add_output_options(parser)


def run(args: argparse.Namespace) -> None:
    if args.file and args.explain and not args.mentions:
        raise InputError("--explain needs a row for each mention; add --mentions")
    source = text_table(args, RUNNING_TEXTS)
    total = source.table.most_rows() if source else 0
    with progress_bar(total, args.progress and total > 0) as advance:
        tags = _Tags(args, advance)
        if source is None:
            names, chunks = _of_arguments(tags, args.texts)
        elif args.mentions:
            names, chunks = _row_for_each_mention(tags, source, args.workers)
        else:
            names, chunks = _row_for_each_text(tags, source, args.workers)
        write_chunks(args, distinct_names(names), chunks)
    if tags.missed:
        say(f"no concept in {tags.missed:,} of {counted(tags.count, 'text')}")
    if tags.left_out:
        mentions = counted(tags.left_out, "mention")
        say(f"left out {mentions} in doubt or of a relative; --mentions lists all")


def _of_arguments(tags: "_Tags", texts: list[str]) -> tuple[list[str], Chunks]:
    """For texts on the command line: the names of the columns, and a row for each mention.

    The first column, `row`, numbers the texts. It is dropped if there is only one.
    """
    chunks = tags.as_rows(texts, [])
    if len(texts) > 1:
        return ["row", *tags.mention_names], chunks
    return tags.mention_names, (columns[1:] for columns in chunks)


def _row_for_each_mention(
    tags: "_Tags", source: TextTable, workers: object
) -> tuple[list[str], Chunks]:
    """For a file: the names of the columns, and the mentions beside their rows' other cells."""
    (column,) = source.columns
    # The text's own column is left out, since it would be repeated for each of its mentions.
    others = [other for other in range(len(source.names)) if other != column]
    chunks = (
        chunk
        for rows in source.chunks(workers)
        for chunk in tags.as_rows(rows.columns[column], [rows.columns[other] for other in others])
    )
    return ["row", *(source.names[other] for other in others), *tags.mention_names], chunks


def _row_for_each_text(
    tags: "_Tags", source: TextTable, workers: object
) -> tuple[list[str], Chunks]:
    """For a file: the names of the columns, and its rows with each text's concepts added."""
    (column,) = source.columns
    chunks = (
        [*rows.columns, *tags.as_sets(rows.columns[column])] for rows in source.chunks(workers)
    )
    return [*source.names, *tags.set_names], chunks


class _Tags:
    """Tags texts and lays their mentions out as columns. It keeps counts for the closing notes.

    `mention_names` heads the columns of a mention in `as_rows`, and `set_names` those of `as_sets`.
    `advance` moves the progress bar on by a number of texts.
    """

    def __init__(self, args: argparse.Namespace, advance: Callable[[int], object]) -> None:
        self._taxonomy = chosen_taxonomy(args)
        self._args = args
        self._advance = advance
        # Tagging no texts raises any error in the options before output is written.
        self._taxonomy.tag_many([], args.within, workers=args.workers)
        self.count = 0
        self.missed = 0
        """How many of the `count` texts so far had no mention."""
        self.left_out = 0
        """How many mentions `as_sets` dropped, as doubted or as said of a patient's relative."""

        knowledge = self._taxonomy._knowledge
        self._is_wordnet = knowledge.is_wordnet
        self._has_labels = not self._is_wordnet and knowledge.labels is not None
        # Where concepts go by their paths from the root, the file may give them ids too.
        self._has_own_ids = knowledge.own_ids is not None
        _, empty_columns = mention_columns(self._taxonomy.concepts, [], args.explain)
        self.mention_names = list(empty_columns)
        self.set_names = ["concepts", "negated"]
        if self._has_labels:
            self.set_names.insert(1, "labels")
        if self._has_own_ids:
            self.set_names.append("concept_ids")

    def _tag(self, texts: Sequence[str]) -> Iterator[tuple[int, list[list[Mention]]]]:
        """Tag the texts in batches. For each, yield where it starts and its texts' mentions."""
        args = self._args
        texts = list(texts)
        # A batch has about `CHARACTERS_FOR_A_WORKER` for each thread that can run at once.
        costs = starts_of(np.array([len(text) + 1 for text in texts], np.int64))
        for part in split_by_cost(costs, CHARACTERS_FOR_A_WORKER * Run(args.workers).lanes):
            found = self._taxonomy.tag_many(
                texts[part],
                args.within,
                explain=args.explain,
                nested=args.nested,
                workers=args.workers,
            )
            self.count += len(found)
            self.missed += found.count([])
            self._advance(len(found))
            yield part.start, found

    def as_rows(self, texts: Sequence[str], kept: list[Sequence[str]]) -> Chunks:
        """A row for each mention, with its text's number and that text's `kept` cells."""
        before = self.count  # The texts of earlier calls, since the numbering runs on.
        for first, found in self._tag(texts):
            rows, columns = mention_columns(self._taxonomy.concepts, found, self._args.explain)
            rows = rows + first
            yield [
                before + rows + 1,
                *(kept_cells(cells, rows) for cells in kept),
                *map(as_column, columns.values()),
            ]

    def as_sets(self, texts: Sequence[str]) -> list[Column]:
        """The columns of `set_names`. A cell lists one text's distinct concepts between semicolons,
        which is how `--concepts --sets` reads a set."""
        affirmed: list[list[str]] = []
        negated: list[list[str]] = []
        for _, batch in self._tag(texts):
            for mentions in batch:
                by_status: dict[str, list[str]] = {"affirmed": [], "negated": []}
                for mention in mentions:
                    by_status.setdefault(self._status(mention), []).append(mention.concept)
                affirmed.append(list(dict.fromkeys(by_status.pop("affirmed"))))
                negated.append(list(dict.fromkeys(by_status.pop("negated"))))
                self.left_out += sum(map(len, by_status.values()))
        columns = [affirmed, negated]
        if self._has_labels:
            used = list({name for names in affirmed for name in names})
            label_of = {each.name: each.label for each in labelled(self._taxonomy.concepts, used)}
            columns.insert(1, [[label_of[name] for name in names] for names in affirmed])
        if self._has_own_ids:
            columns.append(list(map(self._taxonomy.concepts.ids, affirmed)))
        return [list(map("; ".join, cells)) for cells in columns]

    def _status(self, mention: Mention) -> str:
        """One of `affirmed`, `negated`, `uncertain` and `relative` (said of a family member).

        On a wordnet only negation counts: `my mother's car` is about a car all the same.
        """
        if self._is_wordnet:
            return "negated" if mention.negated else "affirmed"
        return mention.status
