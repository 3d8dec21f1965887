"""Saves and loads a `DocumentSpace`. An index is one file, so that replacing it is a single step.

The file has a description in JSON, and sections of arrays: the texts, their ids, the search index,
any vectors that are slow to make, and the taxonomy if it is the user's own. The description also
keeps the *readings*, which are the command's notes on how it read its input files.

Three things have versions. `FORMAT_VERSION` is that of the file's layout, and `reading_version`
that of the rules that cut and stem texts. In `Versions`, it is the checksum of one saved file.
"""

import json
import os
import reprlib
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from semkin import measures
from semkin.documents import migration
from semkin.documents.corpus import Corpus, Id
from semkin.documents.search.inverted_index import InvertedIndex
from semkin.documents.settings import Settings
from semkin.encoders.encoder import encoder_name
from semkin.encoders.hub_cache import RememberedName
from semkin.encoders.mixing import checked_weight
from semkin.engine.arrays import Array
from semkin.engine.forks import cached_property
from semkin.engine.storage.array_file import ArrayFile, Section, is_stored, section, write_arrays
from semkin.engine.storage.compressed_strings import CompressedStrings, compress_strings
from semkin.engine.storage.strings import Strings, pack_strings
from semkin.errors import FileError, InputError
from semkin.formats.files import check_input
from semkin.formats.text_collections import is_folder_of_texts
from semkin.measures import Measure
from semkin.taxonomy.knowledge_base import KnowledgeBase, embedded
from semkin.taxonomy.lexicon.language_codes import is_english
from semkin.text.stop_words import default_stop_words
from semkin.text.version import reading_version

FILE_NAME = "index.semkin"
LOCK_NAME = "index.lock"
FILE_KIND = "document index"
FORMAT_VERSION = 3

Folder = str | os.PathLike[str]
Versions = Mapping[str, int | None]
"""For each folder's real path, the checksum of the index that a space last read or wrote there."""


class _Stored(Sequence[Any]):
    """An index's texts or ids, which act as a tuple.

    They stay on disk, and are neither read nor checked for damage until one is asked for.
    """

    def __init__(self, arrays: Section, count: int, are_ids: bool) -> None:
        self._arrays = arrays
        self._count = count
        self._are_ids = are_ids

    @cached_property
    def _strings(self) -> Sequence[str]:
        return _strings_in(self._arrays)

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            positions = range(self._count)[index]
            return list(self) if positions == range(self._count) else [self[at] for at in positions]
        return self._decoded(self._strings[range(self._count)[index]])

    def __iter__(self) -> Any:
        return map(self._decoded, self._strings) if self._are_ids else iter(self._strings)

    def __eq__(self, other: object) -> bool:
        """It equals the tuple that was saved."""
        return isinstance(other, tuple | _Stored) and tuple(self) == tuple(other)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __repr__(self) -> str:
        return reprlib.repr(tuple(self[: reprlib.aRepr.maxtuple + 1]))

    def __reduce__(self) -> tuple[Any, ...]:
        """It pickles as a plain tuple, which does not need the file."""
        return tuple, (tuple(self),)

    def _decoded(self, text: str) -> Id:
        """An id is stored after a letter for its type: `i` for an integer, `s` for a string."""
        if not self._are_ids:
            return text
        return int(text[1:]) if text[0] == "i" else text[1:]


def _strings_in(arrays: Section) -> Sequence[str]:
    """The strings of a section. Only a compressed one has an array `blocks`."""
    return CompressedStrings(arrays) if "blocks" in arrays else Strings(arrays)


def _packed_texts(texts: Sequence[str]) -> Mapping[str, Array]:
    """The texts as compressed arrays. Those that were loaded in that form are used as they are."""
    if isinstance(texts, _Stored) and "blocks" in texts._arrays:
        return texts._arrays
    return compress_strings(tuple(texts))


def _described(measure: Measure) -> dict[str, Any]:
    """A measure's name and, if that and JSON can make it again, its parameters."""
    try:
        parameters = json.loads(json.dumps(measure.parameters))
        if measures.get(measure.name, **parameters) == measure:
            return {"name": measure.name, "parameters": parameters}
    except (TypeError, ValueError):
        pass
    return {"name": measure.name}


@contextmanager
def locked(folder: Folder) -> Iterator[None]:
    """Wait for any other writer of the index. A thread may nest this, and readers need none."""
    from filelock import FileLock

    with ExitStack() as stack:
        try:
            Path(folder).mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise FileError.at(folder, f"cannot be made a folder: {error.strerror}") from error
        try:
            stack.enter_context(FileLock(Path(folder).resolve() / LOCK_NAME, is_singleton=True))
        except OSError as error:
            raise FileError.at(folder, f"cannot be written: {error.strerror or error}") from error
        yield


def _checksum(path: Path) -> int | None:
    with suppress(FileError):
        return int(ArrayFile(path, FILE_KIND, FORMAT_VERSION).checksum)
    return None


def protect_folder_of_texts(folder: Folder) -> None:
    """Refuse to save among text files, which commands would then pass over for the index."""
    if not Path(folder, FILE_NAME).exists() and is_folder_of_texts(folder):
        raise FileError.at(
            folder, "is a folder of texts, which an index there would hide; name a new folder"
        )


def _protect_earlier_index(folder: Folder, texts: Sequence[str], known: Versions) -> None:
    """Refuse to overwrite the index in `folder` if that would undo changes or lose texts.

    `texts` are those about to be saved. A space may always overwrite the very file that it loaded
    or saved, whose checksum is in `known`.
    """
    try:
        file = ArrayFile(Path(folder, FILE_NAME), FILE_KIND, sys.maxsize)  # Of any format version
        # A folder that this space has never used passes the first test.
        if known.get(os.path.realpath(folder), file.checksum) != file.checksum:
            problem = (
                "has changed since this space loaded or saved it, and saving would undo that; "
                "load it again and repeat your changes"
            )
        elif file.checksum in known.values():  # Under any path, since a folder may be renamed.
            return
        elif file.version > FORMAT_VERSION:
            problem = "holds an index of a later semkin; upgrade to open it"
        elif lost := (Counter(_strings_in(Section(file, "texts"))) - Counter(texts)).total():
            problem = f"holds an index that would lose {lost:,} of its texts; load it and add to it"
        else:
            return
    except FileError:  # There is none, or it is damaged.
        return
    raise FileError.at(folder, f"{problem}, save to another folder, or give `replace=True`")


def stored_readings(folder: Folder) -> list[Any]:
    file = ArrayFile(Path(folder, FILE_NAME), FILE_KIND, FORMAT_VERSION)
    return list(file.description.get("readings", ()))


def save(
    folder: Folder, corpus: Corpus, readings: list[Any], known: Versions, replaces: bool
) -> Versions:
    """Write the corpus to `folder`, and return `known` with the new file's checksum.

    `replaces` skips the checks that protect what the folder already holds.
    """
    if not replaces:
        protect_folder_of_texts(folder)
    settings = corpus.settings
    knowledge = settings.knowledge
    description = {
        "method": settings.method,
        "dims": settings.dims,
        "weight": settings.weight,
        "measure": settings.measure and _described(settings.measure),
        "stop_words": sorted(settings.stop_words),
        "has_encoder": settings.has_encoder,
        "encoder": settings.encoder_name,
        "encoder_weight": settings.encoder_weight,
        "readings": readings,
        "count": len(corpus.texts),
        "fitted_count": corpus.fitted_count,
        "reader": reading_version(),
        "fingerprint": knowledge.fingerprint,
    }
    arrays = section("method", corpus.arrays())
    arrays |= section("texts", _packed_texts(corpus.texts))
    arrays |= section("search", corpus.index.arrays_to_save())
    # A range means that the ids are the texts' positions, which need not be stored.
    if not isinstance(corpus.ids, range):
        tagged = [f"s{name}" if isinstance(name, str) else f"i{name}" for name in corpus.ids]
        arrays |= section("ids", pack_strings(tagged))
    if knowledge is not embedded():
        description["taxonomy"] = dict(knowledge.description)
        arrays |= section("taxonomy", knowledge.arrays)
    path = Path(folder, FILE_NAME)
    place = os.path.realpath(folder)
    with locked(folder):
        if not replaces:
            _protect_earlier_index(folder, corpus.texts, known)
        write_arrays(path, FILE_KIND, FORMAT_VERSION, description, arrays)
        return {**known, place: _checksum(path)}


def load(
    folder: Folder, encoder: Any, encoder_weight: float | None, measure: str | Measure | None
) -> tuple[Corpus, list[Any], Versions]:
    """The corpus in `folder`, the command's readings, and the `Versions` of just this file.

    An `encoder`, an `encoder_weight` or a `measure` that is given takes the place of the saved one.
    """
    path = Path(folder, FILE_NAME)
    if not is_stored(path):
        raise FileError.at(folder, f"is not a folder with a saved index ({FILE_NAME})")
    check_input(path)
    file = ArrayFile(path, FILE_KIND, FORMAT_VERSION)
    about = file.description
    settings = _saved_settings(folder, file, encoder, encoder_weight)
    settings = settings.with_measure(_saved_measure(folder, file) if measure is None else measure)
    count = about["count"]
    texts = _Stored(Section(file, "texts"), count, are_ids=False)
    ids = _Stored(Section(file, "ids"), count, are_ids=True) if "ids/text" in file else range(count)
    # The stored terms hold only if semkin still cuts and stems texts as it did when it saved them.
    if about.get("reader") == reading_version():
        index = InvertedIndex(settings.knowledge, settings.own_stop_words, Section(file, "search"))
        corpus = Corpus(settings, texts, ids, about["fitted_count"], Section(file, "method"), index)
    else:
        corpus = migration.to_read_again(folder, file, settings, texts, ids)
    # Check that a given encoder is the one that made the stored vectors. One that only the file
    # names is not checked here, so that its model is not loaded until it is used.
    if encoder is not None:
        encoder_method, _ = corpus.encoder_vectors
        encoder_method.check()
    return corpus, about.get("readings", []), {os.path.realpath(folder): file.checksum}


def _saved_taxonomy(folder: Folder, file: ArrayFile) -> KnowledgeBase:
    """The taxonomy that the index holds, or else the embedded one."""
    description = file.description.get("taxonomy")
    if description:
        # A section would pickle as the file's path, and the next save would spoil that pickle. A
        # dict of its arrays is given instead.
        knowledge = KnowledgeBase(description, dict(Section(file, "taxonomy")))
    else:
        knowledge = embedded()
    if knowledge.fingerprint != file.description["fingerprint"]:
        problem = f"was made with another taxonomy than this {knowledge.title}"
        raise FileError.at(Path(folder, FILE_NAME), problem)
    return knowledge


def _saved_settings(
    folder: Folder, file: ArrayFile, encoder: Any, encoder_weight: float | None
) -> Settings:
    """The index's settings but for its measure, with any encoder and weight that were given."""
    about = file.description
    knowledge = _saved_taxonomy(folder, file)
    if encoder is not None and not about["has_encoder"]:
        raise InputError(f"the index in {folder} was made without an encoder")
    name = encoder_name(encoder)
    if encoder is None and about.get("encoder"):
        name = RememberedName(about["encoder"])
    if encoder_weight is None:
        encoder_weight = about.get("encoder_weight")
    stop_words = frozenset(about["stop_words"])
    # Outside English, formats 1 and 2 saved an empty list to mean the default stop words.
    if file.version < 3 and not stop_words and not is_english(knowledge.languages[0]):
        stop_words = default_stop_words(knowledge)
    return Settings(
        about["method"],
        about["dims"],
        about["weight"],
        stop_words,
        knowledge,
        about["has_encoder"],
        encoder_name=name,
        encoder_code=None if name else encoder,
        encoder_weight=checked_weight(encoder_weight, about["has_encoder"]),
    )


def _saved_measure(folder: Folder, file: ArrayFile) -> Measure | None:
    saved = file.description["measure"]
    if file.version == 1:
        saved = migration.measure_meant(file.description["method"], saved)
    if not saved:
        return None
    if "parameters" not in saved:
        raise InputError(
            f"the index in {folder} was made with the measure {saved['name']}, which cannot be "
            "saved; give it again, as in DocumentSpace.load(folder, measure=...)"
        )
    return measures.get(saved["name"], **saved["parameters"])
