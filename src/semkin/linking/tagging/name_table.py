"""A table of a taxonomy's labels and synonyms, its *names*, that ignores word order.

A *family* is a group of related words, such as `renal` and `kidney`. So `Renal cyst` and `cysts of
the kidney` have the same bag of families. Each family gets a random integer, its *code*, and the
*key* of a bag is the sum of its codes, which no order changes. So a run of words in a text is
looked up by adding their codes.

A word's *role* is a rough part of speech. The roles below `NOUN` are punctuation and words such as
`of` and `the`, which do not count in a name.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping

import numpy as np

from semkin.engine.arrays import Array, places_of
from semkin.engine.storage.array_file import Section
from semkin.engine.storage.strings import Strings
from semkin.linking.tagging.candidates import key_filter
from semkin.linking.tagging.words import NOUN, STRING_FIELDS, Name, Word, words_of
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.text import flags
from semkin.text.dictionary import language_source
from semkin.text.reader import Reader
from semkin.text.typos import likely_edit, words_meant
from semkin.text.version import derived_by_reading
from semkin.text.vocabulary import Vocabulary

_SHORTEST_TYPO = 7
_NO_TYPO = flags.KNOWN | flags.STOP_WORD | flags.NUMBER | flags.PUNCTUATION


def _stored_arrays(knowledge: KnowledgeBase) -> Mapping[str, Array]:
    def compute() -> dict[str, Array]:
        from semkin.linking.tagging.name_table_builder import name_table_arrays

        return name_table_arrays(knowledge)

    return derived_by_reading(knowledge, "tag-names", compute, has_stems=True)


class NameTable:
    """The names by their keys, and the reader with which to read the texts that are tagged.

    The names lie in arrays, which a compiled taxonomy may hold, and become objects only when a text
    has their key. The methods `words`, `codes` and `roles` define columns of the reader's
    vocabulary: see `Vocabulary.column`.
    """

    def __init__(self, knowledge: KnowledgeBase) -> None:
        arrays = _stored_arrays(knowledge)
        self.reader = Reader(knowledge)
        self.concept_names = list(knowledge.names)
        families = Strings(Section(arrays, "coded_families"))
        self.code_of = dict(zip(families, arrays["codes"].tolist(), strict=True))
        """The code of each family. Families that stand for each other share one."""
        self.name_filter = key_filter(arrays["keys"])
        """A Bloom filter of the keys of the names."""
        self.pair_filter = key_filter(arrays["pair_keys"])
        """A Bloom filter of the key of each two words that some name has."""

        # The keys in rising order, and the name that has each.
        self._keys = arrays["keys"].data
        self._keyed_names = arrays["keyed_names"].data
        # For each name. Its tokens are the numbers of words.
        self._texts = Strings(Section(arrays, "texts"))
        self._concepts = arrays["concepts"].data
        self._is_label = arrays["is_label"].data
        self._token_starts = arrays["token_starts"].data
        self._tokens = arrays["tokens"].data
        # For each distinct word of the names.
        self._word_fields = [Strings(Section(arrays, field)) for field in STRING_FIELDS]
        self._roles = arrays["roles"].data
        self._made_words: dict[int, Word] = {}
        # The words that a typo may stand for, the commonest first.
        self._known_norms = Strings(Section(arrays, "known_norms"))
        self._known_words = arrays["known_words"].data

    def numbers_with(self, key: int) -> list[int]:
        """The numbers of the names that have a key."""
        first = bisect_left(self._keys, key)
        return list(self._keyed_names[first : bisect_right(self._keys, key, first)])

    def name(self, number: int) -> Name:
        first, stop = self._token_starts[number : number + 2]
        tokens = list(map(self._word, self._tokens[first:stop]))
        words = [token for token in tokens if token.role >= NOUN]
        is_label = bool(self._is_label[number])
        return Name(self._texts[number], self._concepts[number], is_label, tokens, words)

    def _word(self, number: int) -> Word:
        if number not in self._made_words:
            strings = [field[number] for field in self._word_fields]
            self._made_words[number] = Word._make([*strings, self._roles[number], False])
        return self._made_words[number]

    def words(self, vocabulary: Vocabulary, rows: slice) -> Array:
        """The `Word` of each row. A typo has that of the word that was meant."""
        words = words_of(vocabulary, rows)
        if vocabulary.dictionary.is_english:  # Elsewhere too few words are known to tell a typo.
            self._mend_typos(words, vocabulary.flags[rows])
        return np.fromiter(words, object)

    def _mend_typos(self, words: list[Word], row_flags: Array) -> None:
        """Replace each long unknown word that is one edit from a word of a name."""
        places = [
            place
            for place in places_of(row_flags & _NO_TYPO == 0).tolist()
            if len(words[place].norm) >= _SHORTEST_TYPO and words[place].family not in self.code_of
        ]
        if not places:
            return
        known = self._known_words
        typed = [words[place].norm for place in places]
        meant = words_meant(typed, self._known_norms, likely_edit, lambda rank: len(known) - rank)
        if (meant < 0).all():
            return
        from semkin.text.glosses import glosses_of  # Slow to import, and most texts have no typo.

        meant[glosses_of(language_source(self.reader.knowledge)).are_used(typed)] = -1
        for place, position in zip(places, meant.tolist(), strict=True):
            if position >= 0:
                word = self._word(known[position])
                words[place] = word._replace(spelling=words[place].spelling, is_typo=True)

    def codes(self, vocabulary: Vocabulary, rows: slice) -> Array:
        """The code of each row's family, or 0 if no name has that."""
        words = vocabulary.column(self.words)[rows]
        return np.array([self.code_of.get(word.family, 0) for word in words], np.int64)

    def roles(self, vocabulary: Vocabulary, rows: slice) -> Array:
        return np.array([word.role for word in vocabulary.column(self.words)[rows]], np.uint8)
