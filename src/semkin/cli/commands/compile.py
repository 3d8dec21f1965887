"""Store a taxonomy, with its words and annotations, in a file that opens at once.

semkin compile hp.obo --annotations phenotype.hpoa -o hp.semkin
semkin compile --lexicon wn-data-spa.tab -o spanish.semkin
semkin compile categories.txt --examples sorted.csv -o trained.semkin
"""

import argparse
from pathlib import Path

from semkin.cli.example_flags import add_example_options, trained_taxonomy
from semkin.cli.flags import add_encoder_flag
from semkin.cli.messages import counted, say
from semkin.cli.taxonomy_flags import add_taxonomy_options
from semkin.errors import InputError

SUFFIX = ".semkin"


def configure(parser: argparse.ArgumentParser) -> None:
    add_taxonomy_options(parser, positional=True)
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help=f"default: the taxonomy's name with {SUFFIX}, in the current folder",
    )
    parser.add_argument(
        "--for-match", action="store_true", help="also store the index of `semkin match`"
    )
    parser.add_argument("--for-tag", action="store_true", help="the same for `semkin tag`")
    add_example_options(parser)
    add_encoder_flag(parser)


def run(args: argparse.Namespace) -> None:
    if not (args.output or args.taxonomy):
        raise InputError("name a taxonomy, or with -o a file to write")
    if args.output == "-":
        raise InputError("a compiled taxonomy cannot go to standard output; name a file with -o")
    args.output = args.output or _default_name(Path(args.taxonomy))
    if args.examples is None and (args.encoder or args.encoder_weight is not None):
        raise InputError("an encoder is stored only with what it learned; add --examples")
    taxonomy = trained_taxonomy(args)
    # A call with nothing to do builds the index, which `save` then stores.
    if args.for_match:
        taxonomy.match([])
    if args.for_tag:
        taxonomy.tag("")
    taxonomy.save(args.output)
    summary = f"wrote {args.output}: {counted(len(taxonomy.concepts), 'concept')}"
    if taxonomy.annotations:
        summary += f", {counted(len(taxonomy.annotations), 'annotated item')}"
    if taxonomy.has_examples:
        summary += ", and the examples with their texts"
    if taxonomy.notes:
        summary += f"; semkin info shows {counted(len(taxonomy.notes), 'note')} from the reader"
    say(summary)


def _default_name(source: Path) -> str:
    source = source.resolve()
    if source.is_dir():
        return source.name + SUFFIX
    is_packed = source.suffix.lower() in (".gz", ".bz2", ".xz")
    return (Path(source.stem).stem if is_packed else source.stem) + SUFFIX
