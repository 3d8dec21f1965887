"""List the measures, or describe some in full.

semkin measures
semkin measures li
"""

import argparse

from semkin import measures
from semkin.cli.output import add_output_options, output_format, write_report, write_table


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", metavar="NAME", nargs="*", help="default: all")
    add_output_options(parser)


def run(args: argparse.Namespace) -> None:
    rows = [_facts(measures.get(name.lower())) for name in args.names or measures.NAMES]
    columns = {field: [row[field] for row in rows] for field in rows[0]}
    if output_format(args) != "table":
        write_table(args, columns)
    elif args.names:
        blocks = (
            "\n".join(f"{field:12}{text}" for field, text in row.items() if text) for row in rows
        )
        write_report(args, "\n\n".join(blocks), {})
    else:
        write_table(args, {field: columns[field] for field in ("name", "range", "summary")})


def _facts(measure: measures.Measure) -> dict[str, str]:
    kind = "distance" if measure.is_distance else "similarity"
    return {
        "name": measure.name,
        "summary": measure.summary(),
        "kind": f"directed {kind}" if measure.directed else kind,
        "range": "{:g} to {:g}".format(*measure.range),
        "parameters": ", ".join(
            name if value is None else f"{name}={value}"
            for name, value in measure.parameters.items()
        ),
        "citation": measure.citation,
    }
