"""Run the Weighted Edge paper's experiments from scratch, and draw its Figure 3.

semkin reproduce
semkin reproduce --plot figure.pdf
semkin reproduce --no-plot --format json
"""

import argparse
import os
from itertools import chain, count

from semkin.cli.evaluation_output import write_plot, write_results
from semkin.cli.messages import say
from semkin.cli.output import add_output_options, output_format
from semkin.drawing.figures import check_figure
from semkin.errors import FileError, UnsupportedError
from semkin.evaluation import reproduce

_FIGURE = "weighted-edge-figure-3"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--plot",
        metavar="FILE",
        help=f"draw to this .png, .svg or .pdf (default: {_FIGURE}.png, numbered if that exists)",
    )
    parser.add_argument("--no-plot", action="store_true", help="draw nothing")
    add_output_options(parser)


def run(args: argparse.Namespace) -> None:
    output_format(args)  # Refuse a wrong format before any work.
    asked = args.plot and not args.no_plot
    if asked:
        check_figure(args.plot)
    found = reproduce()
    rows = found.rows()
    summary = {"table_3": rows, "agreements": found.agreements, "baseline": found.baseline}
    write_results(args, str(found), rows, summary | vars(found))
    if args.no_plot:
        return
    try:
        write_plot(found.plot, args.plot or _free_name(), "Figure 3")
    except (UnsupportedError, FileError) as error:
        if asked:
            raise
        say(f"Figure 3 was not drawn: {error}")


def _free_name() -> str:
    names = chain([f"{_FIGURE}.png"], (f"{_FIGURE}-{number}.png" for number in count(2)))
    return next(name for name in names if not os.path.lexists(name))
