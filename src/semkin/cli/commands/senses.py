"""List the senses of a word and of its base forms, the commonest first in each part of speech.

semkin senses crane
semkin senses crane --within animal.n.01
semkin senses crane --context "The crane lifted the steel beam"
"""

import argparse
from dataclasses import replace

import numpy as np

from semkin.cli.flags import add_flags, given
from semkin.cli.messages import say
from semkin.cli.output import Column, write_table
from semkin.cli.word_flags import LOOK_UP_OPTIONS, add_word_arguments, words_that_know
from semkin.verbs.options import WORD_OPTIONS

# The verbs take a context for each of two words, and this command has only one word.
_CONTEXT = {"context": replace(WORD_OPTIONS["context"], per_side=False)}


def configure(parser: argparse.ArgumentParser) -> None:
    add_word_arguments(parser)
    add_flags(parser, _CONTEXT)


def run(args: argparse.Namespace) -> None:
    senses = words_that_know(args).senses(args.word, **given(args, LOOK_UP_OPTIONS | _CONTEXT))
    if not senses:
        say(f"{args.word!r} has no sense left under --pos and --within")
    columns: dict[str, Column] = {"concept": [sense.name for sense in senses]}
    if args.context is not None:
        columns["probability"] = np.array([sense.probability for sense in senses], float)
        columns["clues"] = [", ".join(sense.clues) for sense in senses]
    for field in ("id", "word", "count", "depth", "definition"):
        columns[field] = [getattr(sense, field) for sense in senses]
    write_table(args, columns)
