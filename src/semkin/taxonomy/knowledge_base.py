"""`KnowledgeBase`: everything that is known of one taxonomy, as named arrays and a description.

The arrays are held in memory or mapped from a compiled file. The class saves and opens them, wraps
them in objects such as `Graph` and `Lexicon` when first asked, and caches what is computed from
them.
"""

import os
from collections import ChainMap
from collections.abc import Callable, Hashable, Mapping
from functools import cache
from typing import Any, TypeVar

import numpy as np

from semkin.engine.arrays import Array, adjacency
from semkin.engine.forks import cached_property
from semkin.engine.storage.array_file import ArrayFile, Section, section, stored_links, write_arrays
from semkin.engine.storage.strings import StringIndex, Strings
from semkin.errors import FileError, InputError, quoted
from semkin.taxonomy.annotations import Annotations
from semkin.taxonomy.graph import Ancestry, Graph
from semkin.taxonomy.hierarchy import ancestor_lists
from semkin.taxonomy.lexicon.language_codes import is_english, language_code
from semkin.taxonomy.lexicon.lexicon import Lexicon
from semkin.taxonomy.source import Senses

FILE_KIND = "compiled taxonomy"
FORMAT_VERSION = 1
_PACKAGE = os.path.dirname(os.path.dirname(__file__))  # noqa: PTH120
EMBEDDED_PATH = os.path.join(_PACKAGE, "data", "wordnet-3.0.semkin")  # noqa: PTH118
VIRTUAL_ROOT = "*ROOT*"
_MOST_REMEMBERED = 16

Value = TypeVar("Value")


class KnowledgeBase:
    """An immutable taxonomy. An array is looked up in its own `arrays`, and then in those of
    `base`."""

    def __init__(
        self,
        description: Mapping[str, Any],
        arrays: Mapping[str, Array],
        base: "KnowledgeBase | None" = None,
    ) -> None:
        self.description = description
        self._own_arrays = arrays
        self._base = base
        self._derived: dict[str, Array] = {}
        self._remembered: dict[Hashable, Any] = {}
        self._lexicons: dict[str, Lexicon] = {}
        layers: list[Any] = [self._derived, arrays, *([base.arrays] if base else [])]
        self.arrays: Mapping[str, Array] = ChainMap(*layers)
        self.graph = Graph(description, Section(self.arrays, "graph"))
        self.title: str = description["title"]
        self.fingerprint: str = description["fingerprint"]
        """A hash of the ids and the hierarchy."""
        self.is_wordnet: bool = description["is_wordnet"]
        self.languages: list[str] = description["languages"]

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> "KnowledgeBase":
        file = ArrayFile(path, FILE_KIND, FORMAT_VERSION)
        return cls(file.description, file)

    def save(self, path: str | os.PathLike[str]) -> None:
        _ = self.ancestry, self.lexicon()  # Derive them now, so that the file opens at once.
        write_arrays(path, FILE_KIND, FORMAT_VERSION, self.description, self.arrays)

    def extended(self, arrays: Mapping[str, Array], **description: Any) -> "KnowledgeBase":
        """A new taxonomy with these arrays and entries of the description laid over this one's."""
        return KnowledgeBase({**self.description, **description}, arrays, self)

    def __reduce__(self) -> tuple[Any, ...]:
        if isinstance(self._own_arrays, ArrayFile) and self._own_arrays.path == EMBEDDED_PATH:
            return embedded, ()
        return KnowledgeBase, (self.description, self._own_arrays, self._base)

    def derived(self, name: str, compute: Callable[[], Mapping[str, Array]]) -> Mapping[str, Array]:
        """Arrays that are computed once, saved with the taxonomy and left out of pickles.

        They may depend on the graph, the texts, the links and the default lexicon, but not on
        annotations. Give them a new name when their recipe changes, since users' files keep them.
        """
        # The empty array named `.` says that the others have been computed.
        if f"derived/{name}/." not in self.arrays:
            self._derived.update(section(f"derived/{name}", {**compute(), ".": np.zeros(0)}))
        return Section(self.arrays, f"derived/{name}")

    def remembered(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        """Keep a few costly objects for as long as this one lives. They are never saved."""
        value: Value | None = self._remembered.get(key)
        if value is None:
            if len(self._remembered) >= _MOST_REMEMBERED:
                self._remembered.clear()
            value = self._remembered[key] = compute()
        return value

    @cached_property
    def ancestry(self) -> Ancestry:
        graph = self.graph
        return Ancestry(
            self.derived("ancestry", lambda: ancestor_lists(graph.parent_starts, graph.parents))
        )

    def _texts(self, name: str) -> Strings | None:
        return Strings(Section(self.arrays, name)) if f"{name}/text" in self.arrays else None

    @cached_property
    def keys(self) -> StringIndex:
        """Every string that identifies a concept. The array `key_concepts` has each one's concept.

        The ids come first, in concept order. Any names such as `dog.n.01` follow in the same order,
        and then the *aliases*, which are other ids.
        """
        return StringIndex(Section(self.arrays, "keys"))

    @cached_property
    def labels(self) -> Strings | None:
        return self._texts("labels")

    @cached_property
    def own_ids(self) -> Strings | None:
        """The id that the source file gives each concept, or `""`.

        Only a taxonomy that uses the concepts' paths from the root as their ids has these.
        """
        return self._texts("own_ids")

    def source_id(self, concept: int) -> str:
        own_id = self.own_ids[concept] if self.own_ids else ""
        return own_id or self.keys[concept]

    @cached_property
    def definitions(self) -> Strings | None:
        return self._texts("definitions")

    @cached_property
    def examples(self) -> Strings | None:
        """Each concept's example sentences. They have nothing to do with `has_examples`."""
        return self._texts("examples")

    @cached_property
    def names(self) -> Strings:
        """What each concept is shown as."""
        count = self.graph.concept_count
        first = count if self.description["has_names"] else 0
        starts = self.arrays["keys/starts"][first : first + count + 1]
        text = self.arrays["keys/text"][starts[0] : starts[-1]]
        return Strings({"text": text, "starts": starts - starts[0]})

    def name(self, node: int) -> str:
        return self.names[node] if node < self.graph.concept_count else VIRTUAL_ROOT

    def links(self, relation: str) -> tuple[Array, Array]:
        """Where the links of a relation outside the hierarchy start and end, if there are any."""
        return stored_links(self.arrays, f"links/{relation}")

    @cached_property
    def princeton(self) -> "KnowledgeBase | None":
        """The embedded WordNet, if this one has the same concepts under the same numbers."""
        if self.is_wordnet and self.fingerprint == embedded().fingerprint:
            return embedded()
        return None

    @cached_property
    def _details(self) -> Mapping[str, Array]:
        """The arrays that hold the kinds of link and the lexicographer files.

        A wordnet that was compiled without them borrows the embedded WordNet's, if those fit.
        """
        if not self.description.get("has_link_kinds") and self.princeton:
            return self.princeton.arrays
        return self.arrays

    @property
    def has_examples(self) -> bool:
        """Whether it holds labelled texts, from which `match` has learned."""
        return "labelled" in self.description

    @property
    def has_link_kinds(self) -> bool:
        """Whether it tells instances from other hyponyms, and parts from members and substances."""
        return bool(self.description.get("has_link_kinds") or self.princeton)

    def links_of_kind(self, kind: str) -> tuple[Array, Array]:
        """As `links`, for one of `WORDNET_LINK_KINDS`."""
        return stored_links(self._details, f"link_kinds/{kind}")

    @cached_property
    def lexnames(self) -> tuple[list[str], Array] | None:
        """The names of the lexicographer files, and the position of each concept's among them.

        Those files are a wordnet's broad categories, such as `noun.animal`.
        """
        if "lexnames/text" not in self._details:
            return None
        arrays = Section(self._details, "lexnames")
        return list(Strings(arrays)), arrays["of_concept"]

    @cached_property
    def aliases(self) -> tuple[Array, Array]:
        """The positions in `keys` of each concept's other ids, as starts and values."""
        concepts = self.arrays["key_concepts"]
        count = self.graph.concept_count
        first = count * (2 if self.description["has_names"] else 1)
        return adjacency(concepts[first:], np.arange(first, len(concepts)), count)

    @property
    def labels_are_words(self) -> bool:
        """Whether each concept's one word is its label or else its id, for want of any others."""
        return f"lexicon/{self.languages[0]}/concepts" not in self.arrays

    def lexicon(self, language: str | None = None) -> Lexicon:
        code = self.languages[0] if language is None else self._language(language)
        if code not in self._lexicons:
            arrays: Mapping[str, Array] = Section(self.arrays, f"lexicon/{code}")
            if f"lexicon/{code}/concepts" not in self.arrays:
                arrays = self.derived("labels-as-words", self._labels_as_words)
            self._lexicons[code] = Lexicon(
                arrays, self.graph, is_english(code), self.is_wordnet, _irregular_nouns
            )
        return self._lexicons[code]

    def _language(self, asked: str) -> str:
        for code in self.languages:
            if language_code(code) == language_code(str(asked)):
                return code
        raise InputError(
            f"{self.title} has no words in language {asked!r}; it has {quoted(self.languages)}"
        )

    def _labels_as_words(self) -> dict[str, Array]:
        from semkin.taxonomy.lexicon.index import lexicon_arrays

        count = self.graph.concept_count
        words = list(self.keys)[:count]
        if self.labels:
            words = [label or word for label, word in zip(self.labels, words, strict=True)]
        return lexicon_arrays(Senses(words), np.arange(count), self.graph, True, self.is_wordnet)

    @cached_property
    def annotations(self) -> Annotations:
        return Annotations(self)


@cache
def embedded() -> KnowledgeBase:
    """WordNet 3.0, from the compiled file inside the package."""
    if not os.path.exists(EMBEDDED_PATH):  # noqa: PTH110
        raise FileError.at(EMBEDDED_PATH, "is missing; installing semkin with pip builds it")
    return KnowledgeBase.open(EMBEDDED_PATH)


@cache
def _irregular_nouns() -> Mapping[str, list[str]]:
    """For an irregular English plural its singulars, and for such a singular its plurals."""
    partners: dict[str, list[str]] = {}
    for form, base in zip(*embedded().lexicon().exceptions, strict=True):
        if form.startswith("n "):  # A form is listed after its part of speech: `n mice`.
            partners.setdefault(form[2:], []).append(base)
            partners.setdefault(base, []).append(form[2:])
    return partners
