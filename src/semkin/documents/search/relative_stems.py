"""The stems of each word's relatives, ready to be looked up in any corpus.

A relative is a synonym or a derived word from `text/relatives.py`, or an irregular form such as
`mice`. Its *link* says which of these it is, and its *level* is its strength, from 0 to `LEVELS`.
The embedded WordNet's table is made at build time, so that a query stems none of them.

A word of the lexicon, also called an *entry*, is known by its position among the lexicon's `keys`,
which are the normalised spellings.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from semkin.documents.search.lookups import IRREGULAR, LEVELS, Relatives
from semkin.engine.arrays import Array, places_of
from semkin.engine.numbering import numbered
from semkin.engine.storage.array_file import section
from semkin.engine.storage.strings import pack_strings, picked
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.text import flags, relatives
from semkin.text.dictionary import Dictionary, dictionary_of, language_source
from semkin.text.phrases import phrases_of
from semkin.text.stems import stems
from semkin.text.version import derived_by_reading
from semkin.text.vocabulary import Vocabulary

LINKS = (*relatives.LINKS, "")
"""The name of each kind of link. The last has none, and is `lookups.IRREGULAR`."""


NO_RELATIVES = Relatives(
    starts=np.zeros(1, np.int32),
    stems=np.zeros(0, np.int32),
    levels=np.zeros(0, np.uint8),
    links=np.zeros(0, np.uint8),
    stem_starts=np.zeros(1, np.uint32),
    stem_text=np.zeros(0, np.uint8),
    most=0,
)
"""For plain BM25, which then needs no table."""


def relative_stems_of(knowledge: KnowledgeBase) -> "RelativeStems":
    return knowledge.remembered(RelativeStems, lambda: RelativeStems(knowledge))


class RelativeStems:
    """The table of a taxonomy's relatives, and the way from a query's words into it."""

    def __init__(self, knowledge: KnowledgeBase) -> None:
        self._knowledge = knowledge
        tables = relative_stem_tables(knowledge)
        self.relatives = Relatives(
            starts=tables["starts"],
            stems=tables["relatives"],
            levels=tables["levels"],
            links=tables["links"],
            stem_starts=tables["stems/starts"],
            stem_text=tables["stems/text"],
            most=int(np.diff(tables["starts"]).max(initial=0)),
        )
        self._entry_of_form = tables.get("entry_of_form")
        """Only an English wordnet has it: the lexicon's word for each form of the dictionary."""

    def lexicon_words(self, vocabulary: Vocabulary, rows: slice) -> list[int]:
        """For each of these rows of the vocabulary, the position of a word in the lexicon.

        That word is the row's norm or, failing that, its lemma. With neither, the position is -1.
        """
        keys = self._knowledge.lexicon().keys
        if self._entry_of_form is not None:
            # A row that is not in the dictionary has the form -1, which takes the table's last -1.
            words: list[int] = self._entry_of_form.take(vocabulary.forms[rows]).tolist()
            for place, row_flags in enumerate(vocabulary.flags[rows].tolist()):
                if row_flags & flags.ACRONYM:  # It has no form of its own: `AIDS` is no plural.
                    words[place] = keys.find(vocabulary.norms[rows.start + place])
            return words
        entries = keys.find_all(vocabulary.norms[rows], 1)
        missing = places_of(entries < 0)
        lemmas = picked(vocabulary.lemmas, rows.start + missing)
        entries[missing] = phrases_of(self._knowledge).entries_of(lemmas)
        return list(entries.tolist())


def relative_stem_tables(knowledge: KnowledgeBase) -> Mapping[str, Array]:
    """The arrays of `_tables`: those that the taxonomy keeps, or else new ones."""
    # `True` says that they hold stems, and so depend on the stemmer's version too.
    return derived_by_reading(knowledge, "relative-stems", lambda: _tables(knowledge), True)


class _Cell(NamedTuple):
    """A word of the lexicon and one spelling of a relative, with its strength and its link."""

    word: int
    relative: str
    level: int
    link: int


def _tables(knowledge: KnowledgeBase) -> dict[str, Array]:
    """The arrays of `Relatives`, with one cell for each distinct stem of a word's relatives."""
    dictionary = dictionary_of(language_source(knowledge))
    keys = knowledge.lexicon().keys
    cells = list(_cells(knowledge, dictionary))
    relative_stems = stems([cell.relative for cell in cells], dictionary.language)
    stem_numbers, _, all_stems = numbered([relative_stems])
    words = np.array([cell.word for cell in cells], np.int64)
    # A word's cells come strongest first, so keep the first for each pair of a word and a stem.
    _, firsts = np.unique(words << 32 | stem_numbers, return_index=True)
    # Sort them by word, and within a word back into that order.
    kept = firsts[np.lexsort((firsts, words[firsts]))]
    tables = {
        **section("stems", pack_strings(all_stems)),
        "starts": words[kept].searchsorted(np.arange(len(keys) + 1)).astype(np.int32),
        "relatives": stem_numbers[kept],
        "levels": np.array([cell.level for cell in cells], np.uint8)[kept],
        "links": np.array([cell.link for cell in cells], np.uint8)[kept],
    }
    if knowledge.is_wordnet and dictionary.is_english:
        # A form leads to its own entry, or else to that of its lemma. The last -1 is for no form.
        entries = np.append(keys.find_all(list(dictionary.forms), 1), -1)
        of_lemmas = entries[dictionary.lemmas]
        tables["entry_of_form"] = np.where(entries >= 0, entries, of_lemmas).astype(np.int32)
    return tables


def _cells(knowledge: KnowledgeBase, dictionary: Dictionary) -> Iterator[_Cell]:
    """Yield every word's irregular forms, at full strength. Then yield every word's one-word
    relatives, strongest first, and their irregular forms."""
    keys = list(knowledge.lexicon().keys)
    for word, key in enumerate(keys):
        lemma = dictionary.lemma_of(key)
        if irregular_forms := dictionary.irregular_forms(lemma):
            for form in (lemma, *irregular_forms):
                yield _Cell(word, form, LEVELS, IRREGULAR)
    related = relatives.relatives_of(knowledge, np.arange(len(keys)))
    levels = (related.strengths * LEVELS).round().astype(np.int64)
    columns = related.places, related.entries, levels, related.links
    for word, relative, level, link in zip(*(column.tolist() for column in columns), strict=True):
        key = keys[relative]
        if " " not in key:
            for form in (key.replace(".", ""), *dictionary.irregular_forms(key)):
                yield _Cell(word, form, level, link)
