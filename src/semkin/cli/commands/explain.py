"""Show why two items get their score: the senses, the subsumer, the paths and the arithmetic.

semkin explain car bus
semkin explain crane stork --within animal.n.01 --format json
semkin explain car bicycle -o why.svg
"""

import argparse

from semkin.cli.chosen_verbs import ChosenVerbs
from semkin.cli.output import add_output_options, output_suffix, write_report
from semkin.cli.scoring_flags import add_scoring_options
from semkin.drawing.figures import SUFFIXES
from semkin.errors import InputError
from semkin.verbs.comparison import LEFT, RIGHT


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("a", metavar="A", help="the first item")
    parser.add_argument("b", metavar="B", help="the second item")
    add_scoring_options(parser)
    add_output_options(parser)


def run(args: argparse.Namespace) -> None:
    as_picture = output_suffix(args) in SUFFIXES
    if as_picture and args.format:
        raise InputError("a picture is no table, so it cannot go with --format")
    chosen = ChosenVerbs(args)
    a = chosen.typed(args.a, LEFT)
    b = chosen.typed(args.b, RIGHT)
    why = chosen.verbs.explain(a, b, **chosen.options())
    if as_picture:
        why.save(args.output)
        return
    row: dict[str, str | float] = {
        "a": why.a,
        "b": why.b,
        "measure": why.measure,
        "score": why.score,
        "concept_a": why.concept_a.name if why.concept_a else "",
        "concept_b": why.concept_b.name if why.concept_b else "",
        "subsumer": why.subsumer or "",
        "reason": why.reason,
    }
    write_report(args, str(why), row, why)
