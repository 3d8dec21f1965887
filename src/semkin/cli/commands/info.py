"""Show a taxonomy's size, depth, roots and fingerprint, and what the reader skipped or mended.

semkin info hp.obo --annotations phenotype.hpoa
"""

import argparse

from semkin.cli.output import add_output_options, write_report
from semkin.cli.taxonomy_flags import add_taxonomy_options, chosen_taxonomy

_ROOTS_SHOWN = 8
_NAME_WIDTH = 17


def configure(parser: argparse.ArgumentParser) -> None:
    add_taxonomy_options(parser, positional=True)
    add_output_options(parser)


def run(args: argparse.Namespace) -> None:
    taxonomy = chosen_taxonomy(args)
    facts = taxonomy.describe()
    roots = facts["roots"]
    notes = facts["notes"]
    first = (taxonomy.concepts[root] for root in roots[:_ROOTS_SHOWN])
    named = ", ".join(root.name if root.label in root.name else str(root) for root in first)
    more = ", ..." if len(roots) > _ROOTS_SHOWN else ""
    shown = facts | {
        "roots": f"{len(roots):,}: {named}{more}",
        "relations": ", ".join(facts["relations"]),
        "groups": _counts(facts["groups"]),
        "words": _counts(facts["words"]),
        "notes": " | ".join(notes),
    }
    lines = []
    for name, value in shown.items():
        if value == "" or name == "notes" or (name == "annotated_items" and not value):
            continue
        text = f"{value:,}" if isinstance(value, int) else value
        lines.append(f"{name.replace('_', ' '):{_NAME_WIDTH}}{text}")
    lines += (f"{'note':{_NAME_WIDTH}}{note}" for note in notes)
    write_report(args, "\n".join(lines), shown, facts)


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{name or '(none)'} {count:,}" for name, count in counts.items())
