"""The flags of the commands that score, and what they select."""

import argparse
import sys
from dataclasses import replace
from typing import Any

from semkin import measures
from semkin.cli.flags import add_flags, comma_list, given, parsed_value, split_setting
from semkin.cli.taxonomy_flags import add_taxonomy_options
from semkin.errors import InputError, import_extra
from semkin.measures.parameters import assign_parameters
from semkin.verbs.options import ON_UNKNOWN, SET_OPTIONS, WORD_OPTIONS


def add_scoring_options(parser: argparse.ArgumentParser, *, several: bool = False) -> None:
    """Everything that `ChosenVerbs` reads. With `several`, more than one measure may be given."""
    add_measure_options(parser, several=several)
    group = parser.add_argument_group("items (words, unless a flag says otherwise)")
    group.add_argument("--concepts", action="store_true", help="items are concepts' names or ids")
    group.add_argument(
        "--sets",
        action="store_true",
        help="an item is members between commas or semicolons, or an annotated item's name",
    )
    on_unknown = replace(ON_UNKNOWN, default=f"{ON_UNKNOWN.default}, but nan for a file's items")
    add_flags(group, SET_OPTIONS | {"on_unknown": on_unknown})
    add_flags(parser.add_argument_group("words"), WORD_OPTIONS)
    add_taxonomy_options(parser, lang=False)


def add_measure_options(
    parser: argparse.ArgumentParser,
    *,
    several: bool = False,
    default: str = measures.DEFAULT,
    title: str = "measure",
) -> None:
    group = parser.add_argument_group(title)
    group.add_argument(
        "-m",
        "--measure",
        metavar="NAMES" if several else "NAME",
        type=comma_list,
        action="extend",
        help=f"{'one or more of those' if several else 'one'} that `semkin measures` lists "
        f"(default: {default})",
    )
    example = "alpha=0.9 or li.alpha=0.2" if several else "alpha=0.9"
    group.add_argument(
        "--param",
        metavar="NAME=VALUE",
        action="append",
        default=[],
        help=f"a measure's parameter, such as {example}; may be repeated",
    )
    parser.set_defaults(several_measures=several, default_measure=default)


def add_running_options(
    parser: argparse.ArgumentParser, *, batch: bool = False, cluster: bool = False
) -> None:
    """Add --workers and --progress. `cluster` adds --cluster, and `batch` that and --dtype."""
    group = parser.add_argument_group("running")
    place = group.add_mutually_exclusive_group()
    place.add_argument("--workers", type=int, metavar="N", help="threads (default: every core)")
    group.add_argument(
        "--progress",
        action=argparse.BooleanOptionalAction,
        default=sys.stderr.isatty(),
        help="show a bar during long work (default: only on a terminal)",
    )
    if batch or cluster:
        place.add_argument(
            "--cluster",
            dest="workers",
            type=lambda address: import_extra("distributed", "dask").Client(address, timeout=10),
            metavar="ADDRESS",
            help="run on the Dask scheduler at this address",
        )
    if batch:
        group.add_argument(
            "--dtype",
            choices=("float32", "float64"),
            help="the scores' precision (default: float32 for a matrix, otherwise float64)",
        )


def verb_options(args: argparse.Namespace) -> dict[str, Any]:
    """The keywords for a verb that the user set, other than the measure."""
    return given(args, [*WORD_OPTIONS, *SET_OPTIONS, "workers", "dtype"])


def chosen_parameters(args: argparse.Namespace) -> dict[str, object]:
    usage = "--param takes NAME=VALUE, as in alpha=0.9"
    settings = (split_setting(setting, usage) for setting in args.param)
    return {key: parsed_value(text) for key, text in settings}


def chosen_measures(args: argparse.Namespace) -> list[measures.Measure]:
    """The measures of --measure, each with those of --param that it takes."""
    names = dict.fromkeys(map(str.lower, args.measure or [args.default_measure]))
    chosen = list(map(measures.get, names))
    if len(chosen) > 1 and not args.several_measures:
        raise InputError(f"this command takes one measure, not {len(chosen)}")
    assigned = assign_parameters(chosen_parameters(args), chosen)
    return [
        measures.get(measure, **parameters)
        for measure, parameters in zip(chosen, assigned, strict=True)
    ]
