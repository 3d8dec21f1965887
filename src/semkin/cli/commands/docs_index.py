"""Save texts in a folder that opens at once, or change such an index.

semkin docs index tickets.csv -o tickets.index
semkin docs index today.csv -o tickets.index --add
semkin docs index tickets.csv -o tickets.index --update
semkin docs index tickets.index --remove T7,T9
"""

import argparse
from collections import Counter, defaultdict
from itertools import count
from pathlib import Path, PurePosixPath

from semkin.cli import readings, text_flags
from semkin.cli.flags import comma_list, flag_of
from semkin.cli.messages import counted, say
from semkin.documents.index_file import locked, protect_folder_of_texts, stored_readings
from semkin.documents.space import DocumentSpace, keep_readings
from semkin.errors import FileError, InputError, quoted
from semkin.formats.text_collections import CELL_JOINER, TextCollection
from semkin.formats.text_encoding import assume_encoding

# A *reading* records the columns and flags by which an earlier source of the index was read. Its
# *layout* is the flags among those, such as --separator. `are_numbered` says that a source has no
# ids, so that its line numbers stand in. A command changes an index only while it holds the index's
# lock, for which other such commands wait.


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="SOURCE", nargs="?")
    parser.add_argument("-o", "--output", metavar="FOLDER", help="where to save")
    existing = parser.add_mutually_exclusive_group()
    existing.add_argument(
        "--add", action="store_true", help="add what is new to the index, keeping its weights"
    )
    existing.add_argument(
        "--update", action="store_true", help="the same, and replace the texts that were edited"
    )
    existing.add_argument("--replace", action="store_true", help="discard an index that is there")
    parser.add_argument(
        "--remove", metavar="IDS", type=comma_list, action="extend", help="take these texts out"
    )
    parser.add_argument("--remove-file", metavar="FILE", help="the same, with one id a line")


def run(args: argparse.Namespace) -> None:
    adds = args.add or args.update
    if args.remove is not None or args.remove_file is not None:
        if adds or args.replace:
            raise InputError("--remove cannot go with --add, --update or --replace; run it first")
        _remove(args)
        return
    if args.source is None or args.output is None:
        raise InputError("give a SOURCE of texts, and the index's folder with -o")
    is_own_source = Path(args.output).resolve() == Path(args.source).resolve()
    if is_own_source and (adds or not text_flags.is_index(args.source)):
        # Later commands would take the folder for an index, and no longer see its files of texts.
        raise InputError(f"the index needs a folder of its own, not {args.source} itself")
    if adds:
        space = _add(args)
    elif is_own_source:
        space = _save_again(args)
    else:
        space = _make(args)
    say(f"{args.output} holds {counted(len(space.ids), 'text')}")


def _make(args: argparse.Namespace) -> DocumentSpace:
    _protect_index(args)
    if not args.replace:
        protect_folder_of_texts(args.output)
    if text_flags.is_index(args.source):
        space = text_flags.saved_space(args, args.source)
    else:
        space = text_flags.new_space(args)
        collection = text_flags.read_texts(args, args.source)
        space.fit(collection.texts, collection.ids, **text_flags.running(args))
        keep_readings(space, readings.with_reading([], args, collection))
    with locked(args.output):
        _protect_index(args)  # Another command may have made one meanwhile.
        space.save(args.output, replace=args.replace)
    return space


def _protect_index(args: argparse.Namespace) -> None:
    if text_flags.is_index(args.output) and not args.replace:
        raise InputError(
            f"{args.output} already holds an index; --add adds to it, and --replace discards it"
        )


def _save_again(args: argparse.Namespace) -> DocumentSpace:
    """Write an index over itself, which brings it to the present format."""
    with locked(args.output):
        space = text_flags.saved_space(args, args.output)
        space.save(args.output)
    return space


def _remove(args: argparse.Namespace) -> None:
    named = [folder for folder in (args.source, args.output) if folder is not None]
    if len({Path(folder).resolve() for folder in named}) != 1:
        raise InputError("--remove takes one index, as in: docs index FOLDER --remove ID")
    folder = named[0]
    if not text_flags.is_index(folder):
        raise FileError.at(folder, "is not a folder with a saved index")
    # Read before locking, so that a slow pipe does not keep other commands waiting.
    names = text_flags.read_ids(args.remove, args.remove_file)
    with locked(folder):
        space = text_flags.saved_space(args, folder)
        before = len(space.ids)
        space.remove(text_flags.own_ids(space, names)).save(folder)
    say(f"removed {before - len(space.ids):,}; {folder} holds {counted(len(space.ids), 'text')}")


def _add(args: argparse.Namespace) -> DocumentSpace:
    """Add the source's new texts to the index, and with --update replace the edited ones."""
    flag = "--update" if args.update else "--add"
    if not text_flags.is_index(args.output):
        raise FileError.at(args.output, f"is not a folder with a saved index; leave out {flag}")
    if text_flags.is_index(args.source):
        raise FileError.at(args.source, f"is an index, and {flag} takes the files of texts")
    earlier = stored_readings(args.output)
    if layout := readings.earlier_layout(earlier, args):
        say(f"{args.source}: read with the index's earlier {', '.join(map(flag_of, layout))}")
        args = argparse.Namespace(**vars(args) | layout)
    # Read before locking, so that a slow pipe does not keep other commands waiting.
    with assume_encoding(args.encoding):
        collection = text_flags.read_texts(args, args.source, readings.earlier_names(earlier))
    if args.update and collection.are_numbered:
        advice = "name their column with --id, or use --add"
        raise FileError.at(args.source, f"has no ids to tell an edited text by; {advice}")
    with locked(args.output):
        space = text_flags.saved_space(args, args.output)
        earlier = stored_readings(args.output)  # Another command may have added to them.
        if not (args.columns or earlier):
            _check_same_columns(collection, args.source, space)
        if collection.are_numbered:
            new = _new_lines(collection, args.source, space)
        else:
            new = _new_texts(collection, args.source, space, args.update)
        if skipped := len(collection.texts) - len(new):
            say(f"{args.source}: skipped {counted(skipped, 'text')} that the index already holds")
        if new:
            ids = text_flags.own_ids(space, new)
            space.add(list(new.values()), ids, replace=args.update, **text_flags.running(args))
            keep_readings(space, readings.with_reading(earlier, args, collection))
            space.save(args.output)
    return space


def _check_same_columns(collection: TextCollection, source: str, space: DocumentSpace) -> None:
    """Refuse a source that is read with one more column in front, such as `title`, than before.

    The sign is that the index holds one of the texts without its first cell. The check is for an
    older index, which does not say which columns it was made of.
    """
    if len(collection.columns) < 2:
        return
    # A text is its cells joined. Its body is the rest after the first cell, and counts only if it
    # is not also a whole text of the source.
    bodies = {text.partition(CELL_JOINER)[2] for text in collection.texts} - {"", *collection.texts}
    if not bodies.isdisjoint(space.texts):
        raise FileError.at(
            source,
            f"the index holds its texts without {collection.columns[0]!r}, so nothing was added; "
            "name the columns that it was made of with --columns, or start afresh with --replace",
        )


def _new_texts(
    collection: TextCollection, source: str, space: DocumentSpace, updates: bool
) -> dict[str, str]:
    """The texts to add, by id: those that the index lacks, less the files that only moved.

    A text is *edited* if the index has another under its id. That is an error unless `updates`.
    """
    held = dict(zip(map(str, space.ids), space.texts, strict=True))
    given = dict(zip(collection.ids, collection.texts, strict=True))
    new = {name: text for name, text in given.items() if held.get(name) != text}
    edited = [name for name in new if name in held]
    if edited and not updates:
        raise FileError.at(
            source,
            f"the index has another text under {quoted(edited)}, so nothing was added; "
            "to put the new text in its place, use --update; to keep both, give it another name; "
            "or to start afresh from this source alone, use --replace",
        )
    if edited:
        say(f"{source}: replacing {counted(len(edited), 'edited text')}: {quoted(edited)}")
    if Path(source).is_dir() and (moved := _moved(new, given, held)):
        say(f"{source}: the index keeps the earlier name of {quoted(moved)}")
        return {name: text for name, text in new.items() if name not in moved}
    return new


def _moved(new: dict[str, str], given: dict[str, str], held: dict[str, str]) -> dict[str, str]:
    """For each file of a folder that was moved or renamed, the path that the index has for it.

    Each argument maps paths to texts: `given` is the folder, `held` the index, and `new` the part
    of `given` that the index lacks. A file has moved if the index has its text under a path that
    is gone. If no file is unchanged, the folder may be a different one that happens to hold
    copies, so a file then counts as moved only if it has also kept its file name.
    """
    is_known_folder = len(new) < len(given)

    def identity(path: str, text: str) -> tuple[str, str]:
        return "" if is_known_folder else PurePosixPath(path).name, text

    gone = defaultdict(list)
    for path, text in held.items():
        if path not in given:
            gone[identity(path, text)].append(path)
    return {
        path: earlier.pop()
        for path, text in new.items()
        if path not in held and (earlier := gone.get(identity(path, text)))
    }


def _new_lines(collection: TextCollection, source: str, space: DocumentSpace) -> dict[str, str]:
    """The new texts of a file that has no ids, under new ids.

    A text that the file has three times and the index twice is new once, whatever its line.
    The ids are such as `new.txt:7`, or `new.txt#2:7` when other texts have come under that name.
    """
    held = Counter(space.texts)
    new = {}
    for line, text in zip(collection.ids, collection.texts, strict=True):
        held[text] -= 1
        if held[text] < 0:
            new[line] = text
    taken = set(space.ids)
    name = Path(source).name
    prefixes = (name if turn == 1 else f"{name}#{turn}" for turn in count(1))
    prefix = next(each for each in prefixes if taken.isdisjoint(f"{each}:{line}" for line in new))
    return {f"{prefix}:{line}": text for line, text in new.items()}
