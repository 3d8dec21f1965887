"""The part of `semkin evaluate` that scores `match`, or another classifier, on labelled texts."""

import argparse
from typing import Any

from semkin.cli.evaluation_output import write_plot, write_results
from semkin.cli.example_flags import add_example_options, read_labelled, trained_taxonomy
from semkin.cli.flags import comma_list, encoder_options, flag_of, given
from semkin.cli.table_flags import table_layout
from semkin.drawing.figures import check_figure
from semkin.errors import InputError
from semkin.evaluation import evaluate_matches
from semkin.formats.tables.table import Table

_OWN_FLAGS = ("matches", "examples", "example_columns", "folds", "predicted", "precision", "leaves")
_OTHER_FLAGS = ("measure", "param", "method", "kind", "fit", "by_pos", "tune", "tune_on", "corpus")
"""The flags for the rest of `semkin evaluate`, which are refused here."""


def configure(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("matching (FILE then holds texts and their right concepts)")
    group.add_argument(
        "--matches", action="store_true", default=None, help="score `semkin match` on the file"
    )
    group.add_argument("--folds", type=int, metavar="N", help="cross-validate learning from it")
    group.add_argument(
        "--predicted",
        metavar="CONCEPT[,SCORE]",
        help="score these of its columns instead: another classifier's answers",
    )
    group.add_argument(
        "--precision", type=float, metavar="P", help="at which to accept answers (default: 0.9)"
    )
    group.add_argument("--leaves", action="store_true", default=None, help="as in `semkin match`")
    add_example_options(parser)


def is_asked_for(args: argparse.Namespace) -> bool:
    return bool(given(args, _OWN_FLAGS))


def run(args: argparse.Namespace) -> None:
    if len(args.files) != 1:
        raise InputError("name one table of texts and their concepts: evaluate TABLE --matches")
    for name in _OTHER_FLAGS:
        if value := getattr(args, name):
            flag = flag_of(value if name == "kind" else name)  # --words and the like set `kind`.
            raise InputError(f"{flag} is not for matches")
    if len(given(args, ("examples", "folds", "predicted"))) > 1:
        raise InputError("give only one of --examples, --folds and --predicted")
    predicted = comma_list(args.predicted or "")
    if len(predicted) > 2:
        raise InputError("--predicted takes a column of concepts, and perhaps one of scores")
    if args.plot:
        check_figure(args.plot)
    # These name the texts' columns and then the concepts'. --examples may have the former too.
    chosen = comma_list(args.columns or "")
    taxonomy = trained_taxonomy(args, chosen[:-1])
    table, texts, concepts = read_labelled(
        taxonomy,
        args.files[0],
        chosen,
        "--columns",
        other_columns=predicted,
        layout=table_layout(args),
    )
    found = evaluate_matches(
        taxonomy,
        texts,
        concepts,
        predictions=_predictions(table, predicted) if predicted else None,
        **given(args, ("folds", "precision", "within", "leaves", "workers")),
        **encoder_options(args),
    )
    details = {
        **found.rows()[0],
        "left_out": found.left_out,
        "seen": found.seen,
        "confusions": [confusion._asdict() for confusion in found.confusions],
    }
    write_results(args, str(found), found.rows(), details)
    if args.plot:
        write_plot(found.plot, args.plot, "the matches")


def _predictions(table: Table, columns: list[str]) -> list[Any]:
    concepts = table.column(table.index(columns[0]))
    if len(columns) == 1:
        return concepts
    return list(zip(concepts, table.numbers(table.index(columns[1])), strict=True))
