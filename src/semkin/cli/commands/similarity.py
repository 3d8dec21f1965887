"""Score two words, concepts or sets.

semkin similarity car bus
semkin similarity car bus --measure li --param alpha=0.2
semkin similarity --concepts dog.n.01 cat.n.01
semkin similarity --sets "car,bus" train
"""

import argparse
import math

from semkin.cli.chosen_verbs import ChosenVerbs
from semkin.cli.messages import say
from semkin.cli.output import add_output_options, write_report
from semkin.cli.scoring_flags import add_scoring_options
from semkin.verbs.comparison import LEFT, RIGHT


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("a", metavar="A", help="the first item")
    parser.add_argument("b", metavar="B", help="the second item")
    add_scoring_options(parser, several=True)
    add_output_options(parser)


def run(args: argparse.Namespace) -> None:
    chosen = ChosenVerbs(args)
    a = chosen.typed(args.a, LEFT)
    b = chosen.typed(args.b, RIGHT)
    scores = {}
    for position, measure in enumerate(chosen.measures):
        options = chosen.options(position)
        scores[measure.name] = chosen.verbs.similarity(a, b, **options)
        if math.isnan(scores[measure.name]):
            say(f"no score: {chosen.verbs.explain(a, b, **options).reason}")
    width = max(map(len, scores)) + 2
    lines = [f"{name:{width}}{score:.6g}" for name, score in scores.items()]
    text = "\n".join(lines) if len(lines) > 1 else lines[0][width:]
    write_report(args, text, {"a": args.a, "b": args.b, **scores})
