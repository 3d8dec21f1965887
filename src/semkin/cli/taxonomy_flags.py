"""The flags that say how to read a taxonomy and its annotations: one for each option of `load`."""

import argparse

from semkin.api import Taxonomy, load
from semkin.api.languages import with_unstated_language
from semkin.cli.flags import add_flags, given
from semkin.formats.files import check_input
from semkin.verbs.options import Option

_READING_OPTIONS = {
    "annotations": Option(
        "FILE", "HPOA, GAF, GPAD, phenopackets, or a table of items and concepts"
    ),
    "lexicon": Option("FILE", "a tab or WN-LMF file with another language's words", repeats=True),
    "relations": Option("NAMES", "those that make the hierarchy, such as is_a,part_of", "is_a"),
    "roots": Option("RULE", "join or separate (default: join within each namespace)"),
    "parent_column": Option("COLUMN", "a child-parent table's column of parents, or its number"),
    "child_column": Option("COLUMN", "its column of children"),
    "code_column": Option("COLUMN", "a table's column of codes that start with their parents'"),
    "level_columns": Option("COLUMNS", "a table's columns of levels, from the top down"),
    "taxonomy_sheet": Option("SHEET", "the sheet that holds that table, by name or number"),
    "annotation_source": Option("NAMES", "keep only these databases, such as OMIM"),
    "annotation_aspect": Option(
        "NAMES", "keep only these aspects, such as BP, MF or CC, or all (default: P for HPOA)"
    ),
    "annotation_columns": Option(
        "ITEM[,CONCEPT]", "an annotation table's columns; for GAF, id or symbol"
    ),
    "exclude_evidence": Option("CODES", "leave out annotations with this evidence, such as IEA"),
}
_LANGUAGE = {"lang": Option("CODE", "the labels' language, such as de, for stop words and stems")}
_KEYWORDS = {"lexicon": "lexicons", "taxonomy_sheet": "sheet"}
"""The keyword of `load` for each flag that is named otherwise."""


def add_taxonomy_options(
    parser: argparse.ArgumentParser, *, positional: bool = False, lang: bool = True
) -> None:
    """Add --taxonomy and the flags for reading it. With `positional`, a bare FILE names it too.

    With `lang`, --lang is added as the labels' language. Without it, the command has a --lang of
    its own, for its words or texts.
    """
    text = "any supported file or folder (default: WordNet 3.0)"
    if positional:
        parser.add_argument(
            "taxonomy", nargs="?", default=argparse.SUPPRESS, metavar="FILE", help=text
        )
    parser.add_argument(
        "--taxonomy", metavar="FILE", help=argparse.SUPPRESS if positional else text
    )
    parser.add_argument(
        "--encoding", metavar="NAME", help="that of any file which is not Unicode (default: detect)"
    )
    add_flags(
        parser.add_argument_group("reading a taxonomy"),
        _READING_OPTIONS | (_LANGUAGE if lang else {}),
    )
    parser.set_defaults(lang_is_of_labels=lang)


def chosen_taxonomy(args: argparse.Namespace) -> Taxonomy:
    if args.taxonomy:
        # The readers run this check themselves, but a compiled taxonomy goes through no reader.
        check_input(args.taxonomy)
    options = {
        _KEYWORDS.get(name, name): value for name, value in given(args, _READING_OPTIONS).items()
    }
    if args.lang_is_of_labels:
        return load(args.taxonomy, lang=args.lang, **options)
    # --lang is that of the words or texts. A taxonomy that states no language is taken to share it.
    taxonomy = load(args.taxonomy, **options)
    return with_unstated_language(taxonomy, args.lang) if isinstance(args.lang, str) else taxonomy
