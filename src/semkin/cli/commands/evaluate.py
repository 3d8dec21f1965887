"""Correlate scores with human ratings of pairs, or score search or matching on labelled data.

semkin evaluate --measure weighted-edge,li,wup
semkin evaluate SimLex-999.txt --measure blend,lin --by-pos --plot simlex.png
semkin evaluate test.csv --tune alpha=0.05:1:0.05 --tune transfer=sech,tanhc --tune-on dev.csv
semkin evaluate sts-dev.csv --method gloss,tfidf
semkin evaluate queries.jsonl --corpus corpus.jsonl --judgments qrels.tsv
semkin evaluate sorted.csv --taxonomy categories.txt --folds 5 --plot matches.png
"""

import argparse
import inspect
from collections.abc import Iterable
from decimal import Decimal
from typing import Any, get_args

from semkin.cli.commands import evaluate_matches, evaluate_search
from semkin.cli.evaluation_output import write_plot, write_results
from semkin.cli.flags import (
    add_encoder_flag,
    add_flags,
    comma_list,
    encoder_options,
    flag_of,
    given,
    parsed_value,
    split_setting,
)
from semkin.cli.messages import say
from semkin.cli.output import add_output_options, output_format
from semkin.cli.scoring_flags import (
    add_measure_options,
    add_running_options,
    chosen_parameters,
    verb_options,
)
from semkin.cli.table_flags import add_table_options, chosen_columns, table_layout
from semkin.cli.taxonomy_flags import add_taxonomy_options, chosen_taxonomy
from semkin.drawing.figures import check_figure
from semkin.errors import InputError
from semkin.evaluation import (
    DEFAULT_SETS,
    EMBEDDED_SETS,
    Evaluation,
    Ratings,
    evaluate,
    read_ratings,
)
from semkin.verbs.options import TEXT_OPTIONS, WORD_OPTIONS, Option


def _option(name: str, metavar: str, text: str) -> Option:
    """A keyword of `evaluate`, with the default and the choices that its signature gives."""
    keyword = inspect.signature(evaluate).parameters[name]
    choices = get_args(keyword.annotation)
    return Option(metavar, text, keyword.default, choices, type(keyword.default))


# The *figures* are the statistics in the report. Their intervals come from a bootstrap.
_FIGURE_OPTIONS = {
    "unscored": _option(
        "unscored",
        "RULE",
        "count an unscored pair as the measure's worst, or keep only pairs that all measures score",
    ),
    "resamples": _option("resamples", "N", "of the bootstrap; 0 for no intervals"),
    "confidence": _option("confidence", "N", "of the intervals"),
    "seed": _option("seed", "N", "of the bootstrap"),
}
_TUNE_BY = {"tune_by": _option("tune_by", "NAME", "the statistic to raise")}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        metavar="FILE",
        nargs="*",
        help=f"a table of two items and a rating, or an embedded set: {', '.join(EMBEDDED_SETS)} "
        f"(default: {' and '.join(DEFAULT_SETS)})",
    )
    add_measure_options(parser, several=True)
    items = parser.add_argument_group("items (default: work out which they are)")
    kinds = items.add_mutually_exclusive_group()
    for kind in ("words", "concepts", "texts"):
        kinds.add_argument(
            f"--{kind}", dest="kind", action="store_const", const=kind, help=f"pairs of {kind}"
        )
    method = TEXT_OPTIONS["method"]
    items.add_argument(
        "--method",
        metavar="NAMES",
        type=comma_list,
        action="extend",
        help=f"for texts: one or more of {', '.join(method.choices)} (default: {method.default})",
    )
    items.add_argument(
        "--fit",
        action="store_true",
        help="for texts: fit every method on the file's texts (default: only those with dims)",
    )

    add_encoder_flag(items)

    figures = parser.add_argument_group("figures")
    add_flags(figures, _FIGURE_OPTIONS)
    figures.add_argument("--by-pos", action="store_true", help="add each part of speech apart")
    figures.add_argument("--plot", metavar="FILE", help="a scatter plot, as .png, .svg or .pdf")

    tuning = parser.add_argument_group("tuning")
    tuning.add_argument(
        "--tune",
        metavar="NAME=VALUES",
        action="append",
        default=[],
        help="values to try, as a,b,c or FIRST:LAST:STEP; li.alpha is one measure's; "
        "may be repeated",
    )
    tuning.add_argument("--tune-on", metavar="FILE", help="the ratings to choose them on")
    add_flags(tuning, _TUNE_BY)
    evaluate_search.configure(parser)
    evaluate_matches.configure(parser)
    add_flags(parser.add_argument_group("words"), WORD_OPTIONS)
    add_taxonomy_options(parser, lang=False)
    add_table_options(parser, "the two items, the rating and optionally the part of speech")
    add_running_options(parser)
    add_output_options(parser)


def run(args: argparse.Namespace) -> None:
    output_format(args)  # This refuses a wrong format before any work.
    # Matching and search have modules of their own. The rest of this function is for rated pairs.
    if evaluate_matches.is_asked_for(args):
        evaluate_matches.run(args)
        return
    if args.corpus is not None:
        evaluate_search.run(args)
        return
    for name in evaluate_search.OWN_FLAGS:
        if getattr(args, name) is not None:
            raise InputError(f"{flag_of(name)} is for scoring search, which needs --corpus")
    if bool(args.tune) != bool(args.tune_on):
        raise InputError("--tune and --tune-on go together: --tune alpha=0.8,0.9 --tune-on dev.csv")
    grid = dict(map(_values_to_try, args.tune))
    if args.plot:
        check_figure(args.plot)
    taxonomy = chosen_taxonomy(args)
    # --columns lists three, or four with the part of speech.
    layout = {"columns": chosen_columns(args, 3, 4), **table_layout(args)}
    kind = args.kind or ("texts" if args.method or args.encoder else None)

    def read(source: str) -> Ratings:
        ratings = read_ratings(source, kind=kind, taxonomy=taxonomy, **layout)
        for note in ratings.notes:
            say(note)
        if args.pos and ratings.pos:
            say(f"{ratings.name}: --pos replaces its own parts of speech, and leaves out no pair")
        return ratings

    evaluation = evaluate(
        *map(read, args.files or DEFAULT_SETS),
        measure=_names(args.measure),
        parameters=chosen_parameters(args),
        method=_names(args.method),
        **encoder_options(args),
        fit=args.fit,
        taxonomy=taxonomy,
        kind=args.kind,
        by_pos=args.by_pos,
        tune=grid,
        tune_on=read(args.tune_on) if grid else None,
        progress=args.progress,
        **given(args, _FIGURE_OPTIONS | _TUNE_BY),
        **verb_options(args),
    )
    write_results(args, str(evaluation), evaluation.rows(), _details(evaluation))
    if args.plot:
        write_plot(evaluation.plot, args.plot, "the plot")


def _names(typed: list[str] | None) -> list[str] | None:
    """The typed measures or methods in lower case, once each. None asks for the default."""
    return list(dict.fromkeys(map(str.lower, typed))) if typed else None


def _values_to_try(setting: str) -> tuple[str, Iterable[Any]]:
    """The parameter and the values of one --tune, such as `alpha=0.8,0.9` or `alpha=0:1:0.1`."""
    usage = "--tune takes NAME=a,b,c or NAME=FIRST:LAST:STEP"
    key, text = split_setting(setting, usage)
    wrong = InputError(f"{usage}, not {setting!r}")
    if not text:
        raise wrong
    # A value may have a colon too, so a range must also start as a number does.
    is_range = ":" in text and (text[0].isdigit() or text[0] in "-.")
    if not is_range:
        return key, list(map(parsed_value, comma_list(text)))
    try:
        # Decimals step exactly, so 0.05:1:0.05 ends at 1 and not just past it.
        first, last, step = map(Decimal, text.split(":"))
        if step <= 0 or last < first:
            raise wrong
        count = int((last - first) / step) + 1
    except (ArithmeticError, ValueError):
        raise wrong from None
    return key, (parsed_value(str(first + step * number)) for number in range(count))


def _details(evaluation: Evaluation) -> dict[str, Any]:
    """The results as they are written in JSON."""
    sets = [
        {
            "ratings": report.ratings.name,
            "kind": report.ratings.kind,
            "unknown": report.unknown,
            "differences": report.differences,
        }
        for report in evaluation.reports
    ]
    bootstrap = {name: getattr(evaluation, name) for name in ("confidence", "resamples", "seed")}
    return {"results": evaluation.rows(), "sets": sets, "tunings": evaluation.tunings, **bootstrap}
