"""The arguments of the commands that look one word up."""

import argparse
from dataclasses import replace

from semkin.api.unknown_items import UnknownItems
from semkin.api.words import Words
from semkin.cli.flags import add_flags
from semkin.cli.output import add_output_options
from semkin.cli.taxonomy_flags import add_taxonomy_options, chosen_taxonomy
from semkin.verbs.comparison import LEFT
from semkin.verbs.options import WORD_OPTIONS

LOOK_UP_OPTIONS = {
    name: replace(WORD_OPTIONS[name], per_side=False) for name in ("pos", "within", "lang")
}


def add_word_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("word", metavar="WORD")
    add_flags(parser.add_argument_group("words"), LOOK_UP_OPTIONS)
    add_taxonomy_options(parser, lang=False)
    add_output_options(parser)


def words_that_know(args: argparse.Namespace) -> Words:
    """The chosen taxonomy's words. If they lack the word, the error gives close spellings."""
    taxonomy = chosen_taxonomy(args)
    if not taxonomy.words.known([args.word], lang=args.lang)[0]:
        raise UnknownItems(taxonomy, lang=args.lang).error(args.word, LEFT)
    return taxonomy.words
