"""The stems of each word's relatives, ready to be looked up in any corpus."""

from collections.abc import Mapping

import numpy as np

from semkin.documents.search.lookups import IRREGULAR, LEVELS, Relatives
from semkin.engine.arrays import Array, places_of
from semkin.engine.kernels.string_lookup import Utf8Strings
from semkin.engine.numbering import numbered
from semkin.engine.storage.array_file import section
from semkin.engine.storage.strings import pack_strings, picked
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.text import flags, relatives
from semkin.text.dictionary import dictionary_of, language_source
from semkin.text.phrases import phrases_of
from semkin.text.stems import stems
from semkin.text.version import derived_by_reading
from semkin.text.vocabulary import Vocabulary

LINKS = (*relatives.LINKS, "")
"""The last is `lookups.IRREGULAR`."""


class RelativeStems:
    def __init__(self, knowledge: KnowledgeBase) -> None:
        self._knowledge = knowledge
        tables = relative_stem_tables(knowledge)
        self.stems = Utf8Strings(tables["stems/starts"].astype(np.int64), tables["stems/text"])
        self.table = Relatives(
            *(tables[name] for name in ("starts", "relatives", "levels", "links"))
        )
        self.most = int(np.diff(tables["starts"]).max(initial=0))
        """The most relatives that a word has."""
        self._entry_of_form = tables.get("entry_of_form")

    def lexicon_words(self, vocabulary: Vocabulary, rows: slice) -> list[int]:
        """The lexicon's word for each row: its norm if that is one, else its lemma, else -1."""
        keys = self._knowledge.lexicon().keys
        if self._entry_of_form is not None:
            words: list[int] = self._entry_of_form.take(vocabulary.forms[rows]).tolist()
            for place, bits in enumerate(vocabulary.flags[rows].tolist()):
                if bits & flags.ACRONYM:  # It has no form of its own: `AIDS` is no plural.
                    words[place] = keys.find(vocabulary.norms[rows.start + place])
            return words
        entries = keys.find_all(vocabulary.norms[rows], 1)
        missing = places_of(entries < 0)
        lemmas = picked(vocabulary.lemmas, rows.start + missing)
        entries[missing] = phrases_of(self._knowledge).entries_of(lemmas)
        return list(entries.tolist())


class _NoRelatives:
    """For plain BM25, which then needs no table."""

    stems = Utf8Strings(np.zeros(1, np.int64), np.zeros(0, np.uint8))
    table = Relatives(*(np.zeros(2, dtype) for dtype in (np.int32, np.int32, np.uint8, np.uint8)))
    most = 0


NO_RELATIVES = _NoRelatives()


def relative_stem_tables(knowledge: KnowledgeBase) -> Mapping[str, Array]:
    return derived_by_reading(knowledge, "relative-stems", lambda: _tables(knowledge), True)


def _tables(knowledge: KnowledgeBase) -> dict[str, Array]:
    dictionary = dictionary_of(language_source(knowledge))
    keys = list(knowledge.lexicon().keys)
    forms = dictionary.find(keys)
    lemmas = keys.copy()
    listed = places_of(forms >= 0)
    for word, lemma in zip(
        listed, dictionary.forms.take(dictionary.lemmas[forms[listed]]), strict=True
    ):
        lemmas[word] = lemma
    # Each cell has a word, the name of one of its relatives, a level and a link.
    cells = [
        (word, name, LEVELS, IRREGULAR)
        for word, lemma in enumerate(lemmas)
        if dictionary.irregular_forms(lemma)
        for name in (lemma, *dictionary.irregular_forms(lemma))
    ]
    found = relatives.relatives_of(knowledge, np.arange(len(keys)))
    levels = (found.strengths * LEVELS).round().astype(np.int64)
    columns = found.places, found.entries, levels, found.links
    for word, other, level, link in zip(*(column.tolist() for column in columns), strict=True):
        if " " not in keys[other]:
            names = keys[other].replace(".", ""), *dictionary.irregular_forms(keys[other])
            cells += [(word, name, level, link) for name in names]

    stem_numbers, _, all_stems = numbered([stems([cell[1] for cell in cells], dictionary.language)])
    words, levels, links = (np.array([cell[at] for cell in cells], np.int64) for at in (0, 2, 3))
    # A word's cells are in order of strength, so the first with each stem is the one to keep.
    kept = np.sort(np.unique(words << 32 | stem_numbers, return_index=True)[1])
    kept = kept[words[kept].argsort(kind="stable")]
    tables = {
        **section("stems", pack_strings(all_stems)),
        "starts": words[kept].searchsorted(np.arange(len(keys) + 1)).astype(np.int32),
        "relatives": stem_numbers[kept],
        "levels": levels[kept].astype(np.uint8),
        "links": links[kept].astype(np.uint8),
    }
    if knowledge.is_wordnet and dictionary.is_english:
        own = np.append(knowledge.lexicon().keys.find_all(list(dictionary.forms), 1), -1)
        tables["entry_of_form"] = np.where(own >= 0, own, own[dictionary.lemmas]).astype(np.int32)
    return tables
