"""Reading WordNet's database, in a folder or a zip, as wndb(5WN) and senseidx(5WN) describe it.

`data.noun` and the like have a line for each synset, with its words, *pointers* to other synsets
and gloss. `index.noun` orders each word's senses, and `index.sense` has their keys and tag counts.
A synset's id is its part of speech and its byte offset, such as `n02084071`. But files are read by
line and never by offset, since a copy may have other line ends.

A *sense key* is a lasting name of one sense. The *exception lists*, such as `noun.exc`, give the
base forms of irregular words. A *lexname* is a synset's broad class, such as `noun.animal`. A
*satellite* is an adjective that is filed under a similar one, its *head*.
"""

import os
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.resources.abc import Traversable
from itertools import accumulate
from pathlib import Path

from semkin.errors import FileError
from semkin.formats.files import check_unpacked_size, decode, decode_head
from semkin.formats.notes import tally
from semkin.taxonomy.source import INSTANCE_OF, IS_A, Links, Senses, Source

_FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
# The part of speech of each digit in a sense key. 5 is a satellite.
_KEY_TYPES = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}
# The relation of each pointer's symbol. Their inverses, such as `~` for a hyponym, are skipped.
_RELATIONS = {
    "@": IS_A, "@i": IS_A, "!": "antonym", "&": "similar", "^": "also", "$": "verb_group",
    "+": "derivation", "\\": "pertainym", "<": "participle", "=": "attribute",
    "%m": "meronym", "%s": "meronym", "%p": "meronym", "*": "entailment", ">": "cause",
    ";c": "topic", ";r": "region", ";u": "usage",
}  # fmt: skip
# Finer names for some of those pointers, under which their links are listed once more.
_LINK_KINDS = {
    "@i": INSTANCE_OF, "%m": "member_meronym", "%p": "part_meronym", "%s": "substance_meronym",
}  # fmt: skip
# By number, as in lexnames(5WN). Not every copy of the database has that file.
_LEXNAMES = dict(enumerate([
    "adj.all", "adj.pert", "adv.all",
    *(f"noun.{name}" for name in (
        "Tops", "act", "animal", "artifact", "attribute", "body", "cognition", "communication",
        "event", "feeling", "food", "group", "location", "motive", "object", "person", "phenomenon",
        "plant", "possession", "process", "quantity", "relation", "shape", "state", "substance",
        "time",
    )),
    *(f"verb.{name}" for name in (
        "body", "change", "cognition", "communication", "competition", "consumption", "contact",
        "creation", "emotion", "motion", "perception", "possession", "social", "stative", "weather",
    )),
    "adj.ppl",
]))  # fmt: skip
# Where an adjective may stand, as in `galore(ip)`.
_MARKER = re.compile(r"\((a|p|ip)\)$")
# The quotation mark that opens a gloss's first example, with the punctuation before it.
_EXAMPLES = re.compile(r'(?:^|[;:,.]\s*(?:e\.g\.,?\s*)?)"')


@dataclass
class _Synset:
    id: str
    type: str
    """The part of speech, or `s` for a satellite adjective."""
    words: list[str]
    pointers: list[tuple[str, str, int]]
    """As (symbol, target's id, words). `words` is 0 if the pointer joins two whole synsets, and
    otherwise has a byte for each of the two words that it joins, counted from 1."""
    lexname: str
    gloss: str
    line: int


def read_wndb(path: str | os.PathLike[str]) -> Source:
    with _database(Path(path)) as folder:
        synsets: list[_Synset] = []
        for pos, name in _FILES.items():
            _read_lines(folder, f"data.{name}", _synset_reader(pos, synsets))
        number_of = {synset.id: number for number, synset in enumerate(synsets)}
        if len(number_of) < len(synsets):
            repeated = next(
                synset for number, synset in enumerate(synsets) if number_of[synset.id] != number
            )
            raise _fault(folder, repeated, "another synset has the same offset")
        links = _links(folder, synsets, number_of, _RELATIONS)
        link_kinds = _links(folder, synsets, number_of, _LINK_KINDS)
        indexed = _read_index(folder, number_of)
        aliases, counts = _read_sense_keys(folder, number_of)
        senses = Senses(exceptions=_read_exceptions(folder), links=_word_links(synsets, number_of))
        names = _add_senses(folder, synsets, indexed, counts, senses)
        notes = [] if aliases else ["no index.sense, so no sense keys and no tag counts"]
        lists = [f"{name}.exc" for name in _FILES.values()]
        absent = [name for name in lists if not (folder / name).is_file()]
        notes += tally("missing exception lists, so forms such as geese are unknown", absent)
        title = _title(folder) or Path(path).name
    glosses = [_split_gloss(synset.gloss) for synset in synsets]
    return Source(
        title,
        list(number_of),
        {IS_A: links.pop(IS_A, ([], []))},
        names=names,
        labels=[", ".join(synset.words).replace("_", " ") for synset in synsets],
        definitions=[definition for definition, _ in glosses],
        examples=[examples for _, examples in glosses],
        groups=[synset.id[0] for synset in synsets],
        aliases=aliases,
        senses={"en": senses},
        links=links,
        link_kinds=link_kinds,
        lexnames=[synset.lexname for synset in synsets],
        is_wordnet=True,
        cycles="break",
        notes=notes,
    )


@contextmanager
def _database(path: Path) -> Iterator[Traversable]:
    """The folder that holds `data.noun`, up to two levels down."""

    def search(top: Traversable) -> Traversable:
        folders = [top]
        for _ in range(3):
            for folder in folders:
                if (folder / "data.noun").is_file():
                    return folder
            inner = (entry for folder in folders for entry in folder.iterdir() if entry.is_dir())
            folders = sorted(inner, key=str)
        raise FileError.at(path, "holds no WordNet database (no data.noun)")

    try:
        if path.is_dir():
            yield search(path)
        else:
            with zipfile.ZipFile(path) as archive:
                size = sum(member.file_size for member in archive.infolist())
                check_unpacked_size(path, path.stat().st_size, size)
                yield search(zipfile.Path(archive))
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise FileError.at(path, getattr(error, "strerror", None) or str(error)) from error


def _read_lines(folder: Traversable, name: str, read: Callable[[str, int], None]) -> None:
    """Pass each line of a file, with its number, to `read`, and report any fault with its place.

    The lines of the licence, which begin with two spaces, are skipped.
    """
    file = folder / name
    if not file.is_file():
        raise FileError.at(file, "is missing")
    number = 0
    try:
        lines = decode(file.read_bytes(), str(file)).split("\n")
        for number, line in enumerate(lines, 1):
            if line.strip() and not line.startswith("  "):
                if number == len(lines):  # Text after the last line end: the file is cut short.
                    raise ValueError("no line end")
                read(line, number)
    except KeyError as error:
        raise FileError.at(file, f"names {error}, which is not in the database", number) from error
    except (ValueError, IndexError) as error:
        raise FileError.at(file, "the line is malformed or cut short", number) from error


def _synset_reader(pos: str, synsets: list[_Synset]) -> Callable[[str, int], None]:
    """A function that parses a line of a data file, and adds its synset to `synsets`."""

    def read(line: str, number: int) -> None:
        head, gloss = line.split("|", 1)
        fields = head.split()
        # Offset, file number, type, word count; two fields a word; pointer count; four a pointer.
        words_end = 4 + 2 * int(fields[3], 16)
        pointers_end = words_end + 1 + 4 * int(fields[words_end])
        # A pointer's fields: its symbol, the target's offset and type, and the words it joins.
        pointers = [
            (fields[at], fields[at + 2].replace("s", "a") + fields[at + 1], int(fields[at + 3], 16))
            for at in range(words_end + 1, pointers_end, 4)
            if fields[at] in _RELATIONS
        ]
        words = [_MARKER.sub("", word) for word in fields[4:words_end:2]]
        if not words:
            raise ValueError("no words")
        lexname = _LEXNAMES.get(int(fields[1]), "")
        synsets.append(
            _Synset(pos + fields[0], fields[2], words, pointers, lexname, gloss.strip(), number)
        )

    return read


def _fault(folder: Traversable, synset: _Synset, problem: str) -> FileError:
    return FileError.at(folder / f"data.{_FILES[synset.id[0]]}", problem, synset.line)


def _links(
    folder: Traversable, synsets: list[_Synset], number_of: dict[str, int], names: dict[str, str]
) -> dict[str, Links]:
    """The links between synsets, by relation. `names` has the relation of each symbol to keep."""
    links: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for number, synset in enumerate(synsets):
        for symbol, target, _ in synset.pointers:
            if target not in number_of:
                raise _fault(folder, synset, f"points to {target}, which is not in the database")
            if symbol in names:
                links[names[symbol]][0].append(number)
                links[names[symbol]][1].append(number_of[target])
    return dict(links)


def _word_links(synsets: list[_Synset], number_of: dict[str, int]) -> dict[str, Links]:
    """The pointers between single words, which are numbered as `_add_senses` lists them.

    A pointer is left out if the same relation also joins the two whole synsets.
    """
    first_senses = [0, *accumulate(len(synset.words) for synset in synsets)]
    links: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for number, synset in enumerate(synsets):
        for symbol, target, words in synset.pointers:
            word, target_word = divmod(words, 256)
            end = number_of[target]
            are_words = 0 < word <= len(synset.words) and 0 < target_word <= len(synsets[end].words)
            if are_words and (symbol, target, 0) not in synset.pointers:
                links[_RELATIONS[symbol]][0].append(first_senses[number] + word - 1)
                links[_RELATIONS[symbol]][1].append(first_senses[end] + target_word - 1)
    return dict(links)


def _read_index(folder: Traversable, number_of: dict[str, int]) -> dict[tuple[str, str], list[int]]:
    """The synsets of each word and part of speech, commonest first."""
    indexed = {}

    def read(line: str, _: int) -> None:
        # A line ends in the offsets of the word's `count` synsets.
        word, pos, count, *rest = line.split()
        indexed[word.lower(), pos] = [number_of[pos + offset] for offset in rest[-int(count) :]]

    for name in _FILES.values():
        _read_lines(folder, f"index.{name}", read)
    return indexed


def _read_sense_keys(
    folder: Traversable, number_of: dict[str, int]
) -> tuple[dict[str, int], dict[tuple[str, int], int]]:
    """The synset of each sense key, and the tag count of each word in each synset.

    A key is such as `dog%1:05:00::`, where the digit after `%` is the part of speech.
    """
    keys: dict[str, int] = {}
    counts: dict[tuple[str, int], int] = {}

    def read(line: str, _: int) -> None:
        key, offset, _sense_number, count = line.split()
        word, _percent, place = key.rpartition("%")
        keys[key] = number_of[_KEY_TYPES[place[0]] + offset]
        counts[word, keys[key]] = int(count)

    if (folder / "index.sense").is_file():
        _read_lines(folder, "index.sense", read)
    return keys, counts


def _read_exceptions(folder: Traversable) -> list[tuple[str, str, str]]:
    """Each irregular form, with its part of speech and a base form: `geese`, `n`, `goose`."""
    exceptions: list[tuple[str, str, str]] = []
    for pos, name in _FILES.items():

        def read(line: str, _: int, pos: str = pos) -> None:
            form, *bases = line.split()
            exceptions.extend((form, pos, base) for base in bases)

        if (folder / f"{name}.exc").is_file():
            _read_lines(folder, f"{name}.exc", read)
    return exceptions


def _add_senses(
    folder: Traversable,
    synsets: list[_Synset],
    indexed: dict[tuple[str, str], list[int]],
    counts: dict[tuple[str, int], int],
    senses: Senses,
) -> list[str]:
    """Fill `senses`, and return the name of each synset, such as `dog.n.01`.

    `indexed` comes from `_read_index`, and `counts` from `_read_sense_keys`. A name has the
    synset's first word, its type, and which sense of that word it is.
    """
    senses.ranks = []
    senses.counts = []
    names = []
    keyed = {number for _, number in counts}  # The synsets that `index.sense` lists.
    for number, synset in enumerate(synsets):
        for written in synset.words:
            ordered = indexed.get((written.lower(), synset.id[0]), [])
            if number not in ordered:
                raise _fault(folder, synset, f"{written} is missing from the index")
            senses.words.append(written.replace("_", " "))
            senses.concepts.append(number)
            senses.ranks.append(ordered.index(number))
            senses.counts.append(counts.get((written.lower(), number), 0))
        if counts and number not in keyed:
            raise _fault(folder, synset, "the synset is missing from index.sense")
        first = synset.words[0].lower()
        ordered = indexed[first, synset.id[0]]
        if synset.type == "s":  # NLTK numbers satellites apart from head adjectives.
            ordered = [other for other in ordered if synsets[other].type == "s"]
        names.append(f"{first}.{synset.type}.{ordered.index(number) + 1:02}")
    return names


def _split_gloss(gloss: str) -> tuple[str, str]:
    """The definition, and the quoted examples. A gloss that opens with a quote is not split."""
    quote = _EXAMPLES.search(gloss)
    if quote is None or quote.start() == 0:
        return gloss.rstrip("; "), ""
    return gloss[: quote.start()].rstrip("; "), gloss[quote.end() - 1 :]


def _title(folder: Traversable) -> str | None:
    """The name and version in the licence, such as `WordNet 3.0`, if it has them."""
    with (folder / "data.noun").open("rb") as file:
        licence = decode_head(file.read(4000))
    named = re.search(r"^ +\d+ (.*word ?net [\d.]+) Copyright", licence, re.I | re.M)
    return named[1] if named else None
