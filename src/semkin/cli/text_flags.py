"""The flags of `semkin docs`, and the texts and the `DocumentSpace` that they select."""

import argparse
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from semkin.cli.flags import (
    add_encoder_flag,
    add_flags,
    comma_list,
    encoder_options,
    flag_of,
    given,
)
from semkin.cli.messages import say
from semkin.cli.scoring_flags import add_measure_options, add_running_options, chosen_measures
from semkin.cli.table_flags import add_table_options, table_layout
from semkin.cli.taxonomy_flags import add_taxonomy_options, chosen_taxonomy
from semkin.documents.corpus import Id
from semkin.documents.index_file import FILE_NAME
from semkin.documents.space import DocumentSpace, check_parameters
from semkin.errors import FileError, InputError
from semkin.formats import text_collections
from semkin.formats.files import read_text
from semkin.formats.text_columns import DOCUMENTS, TextKind
from semkin.verbs.options import TEXT_LANGUAGE, TEXT_MEASURE, TEXT_OPTIONS

_METHOD_FLAGS = (*TEXT_OPTIONS, "stop_words", "measure", "param", "taxonomy", "lang")


def add_text_options(parser: argparse.ArgumentParser) -> None:
    add_table_options(parser, "the column or JSON field of the texts, or several").add_argument(
        "--id",
        metavar="COLUMN",
        help="the column or field that names each text (default: id, or else the line number)",
    )
    group = parser.add_argument_group("method")
    add_flags(group, TEXT_OPTIONS)
    add_encoder_flag(group)
    group.add_argument("--stop-words", metavar="FILE", help="words to ignore")
    title = "measure (for onto and hybrid, or in place of best-match's own)"
    add_measure_options(parser, default=TEXT_MEASURE, title=title)
    add_flags(group, TEXT_LANGUAGE)
    add_taxonomy_options(parser, lang=False)
    add_running_options(parser)


def running(args: argparse.Namespace) -> dict[str, Any]:
    """The keywords that say how a long job runs."""
    return {"workers": args.workers, "progress": args.progress}


def asks_for_table(args: argparse.Namespace) -> bool:
    """Whether the user gave a flag that makes sense only if the file is a table."""
    return bool(args.columns or args.id or args.sheet or args.separator or args.header)


def read_texts(
    args: argparse.Namespace, path: str, kind: TextKind = DOCUMENTS
) -> text_collections.SourceTexts:
    if Path(path).name == FILE_NAME:
        raise FileError.at(path, "is part of an index; give the folder that holds it")
    columns = comma_list(args.columns or "")
    found = text_collections.read_collection(path, kind, columns, args.id, **table_layout(args))
    for note in found.notes:
        say(note)
    return found


def new_space(args: argparse.Namespace) -> DocumentSpace:
    measure = stop_words = None
    if args.measure or args.param:
        (measure,) = chosen_measures(args)
    if args.stop_words:
        stop_words = read_text(args.stop_words).replace(",", " ").split()
    space = DocumentSpace(
        **given(args, TEXT_OPTIONS),
        measure=measure,
        stop_words=stop_words,
        taxonomy=chosen_taxonomy(args),
        lang=args.lang,
        **encoder_options(args),
    )
    check_parameters(space)  # A wrong option should not wait for a large file to be read.
    return space


def is_index(path: str) -> bool:
    return Path(path, FILE_NAME).is_file()


def saved_space(args: argparse.Namespace, folder: str) -> DocumentSpace:
    for name in _METHOD_FLAGS:
        if getattr(args, name) not in (None, []):
            flag = flag_of(name)
            raise InputError(f"the index in {folder} has its own settings, so {flag} cannot apply")
    return DocumentSpace.load(folder, **encoder_options(args))


def filled_space(
    args: argparse.Namespace, path: str
) -> tuple[DocumentSpace, text_collections.SourceTexts | None]:
    """A saved index; or a space fitted to the texts at `path`, and those as they were read."""
    if is_index(path):
        return saved_space(args, path), None
    space = new_space(args)
    found = read_texts(args, path)
    return space.fit(found.texts, found.ids, **running(args)), found


def read_ids(typed: list[str] | None, path: str | None) -> list[str]:
    """The ids that were typed, and those of a file with one a line."""
    lines = read_text(path).split("\n") if path else []
    return list(filter(None, map(str.strip, [*(typed or ()), *lines])))


def own_ids(space: DocumentSpace, names: Iterable[str]) -> list[Id]:
    """Turn the ids that the user typed into the space's own, which may be numbers: `7` for "7"."""
    id_of = {str(name): name for name in space.ids}
    return [id_of.get(name, name) for name in names]
