"""A table of a taxonomy's labels and synonyms, its *names*, that ignores word order.

`Renal cyst` and `cysts of the kidney` have the same bag of word families. Each family gets a random
integer, its *code*, and the *key* of a bag is the sum of its codes, which no order changes. So a
run of words in a text is looked up by adding their codes.
"""

import random
from collections import Counter, defaultdict
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from semkin.engine.arrays import Array, places_of
from semkin.engine.storage.strings import Strings, pack_strings, picked
from semkin.linking.tagging.candidates import CODE_BITS, MOST_WORDS, key_filter
from semkin.linking.tagging.words import NOUN, Word, words_of
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.taxonomy.written_names import names_of
from semkin.text import flags
from semkin.text.reader import Reader
from semkin.text.typos import likely_edit, words_meant
from semkin.text.vocabulary import Vocabulary

LEAST_SWAPS = 5
LEAST_SWAP_SHARE = 0.2
"""Two words stand for each other if so many concepts, and this share of those with the rarer
word, have two names that differ only in them. HPO so equates `anomaly` with `abnormality`."""
ABSENCE = frozenset(["absent", "absence"])
_SHORTEST_TYPO = 7
_NO_TYPO = flags.KNOWN | flags.STOP_WORD | flags.NUMBER | flags.PUNCTUATION


class Name(NamedTuple):
    text: str
    concept: int
    is_label: bool
    tokens: list[Word]
    words: list[Word]
    """The tokens other than punctuation and links."""


class NameTable:
    """The names by their keys, and the reader with which to read the texts that are tagged.

    The methods `words`, `codes` and `roles` define columns of that reader's vocabulary: see
    `Vocabulary.column`.
    """

    def __init__(self, knowledge: KnowledgeBase) -> None:
        self.reader = Reader(knowledge)
        self.concept_names = list(knowledge.names)
        names = _read_names(knowledge)
        swaps = _swaps(names)
        names += _with_compounds_opened(names, self.reader)

        uses = Counter(word for name in names for word in name.words)
        families = sorted({word.family for word in uses})
        random_bits = random.Random(0).getrandbits
        codes = {family: 1 + random_bits(CODE_BITS) for family in families}
        self.code_of = {family: codes[swaps.get(family, family)] for family in families}
        """The code of each family. Families that stand for each other share one."""

        self.names: dict[int, list[Name]] = {}
        """The names with each key."""
        pair_keys: set[int] = set()
        for name in names:
            name_codes = [self.code_of[word.family] for word in name.words]
            self.names.setdefault(sum(name_codes), []).append(name)
            pair_keys.update(map(sum, combinations(name_codes, 2)))
        self.code_of.setdefault("no", 1 + random_bits(CODE_BITS))
        self._add_no_for_absent(names, pair_keys)
        self.name_filter = key_filter(self.names)
        """A Bloom filter of the keys of the names."""
        self.pair_filter = key_filter(pair_keys)
        """A Bloom filter of the key of each two words that some name has."""

        self._known_words = list({word.norm: word for word, _ in uses.most_common()}.values())
        """The words that a typo may stand for, the commonest first."""
        self._known_norms = Strings(pack_strings(word.norm for word in self._known_words))

    def _add_no_for_absent(self, names: list[Name], pair_keys: set[int]) -> None:
        """List each name such as `Absent speech` under the key of `no speech` too."""
        code_of_no = self.code_of["no"]
        for name in names:
            rest = [self.code_of[word.family] for word in name.words if word.norm not in ABSENCE]
            if 0 < len(rest) == len(name.words) - 1:
                self.names.setdefault(code_of_no + sum(rest), []).append(name)
                pair_keys.update(code_of_no + code for code in rest)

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
        for place, position in zip(places, meant.tolist(), strict=True):
            if position >= 0:
                spelling = words[place].spelling
                words[place] = known[position]._replace(spelling=spelling, is_typo=True)

    def codes(self, vocabulary: Vocabulary, rows: slice) -> Array:
        """The code of each row's family, or 0 if no name has that."""
        words = vocabulary.column(self.words)[rows]
        return np.array([self.code_of.get(word.family, 0) for word in words], np.int64)

    def roles(self, vocabulary: Vocabulary, rows: slice) -> Array:
        return np.array([word.role for word in vocabulary.column(self.words)[rows]], np.uint8)


def _read(texts: list[str], reader: Reader) -> list[list[Word]]:
    """The tokens of each text."""
    tokens = reader.read(texts)
    words = words_of(tokens.vocabulary, slice(0, len(tokens.vocabulary)))
    all_tokens = picked(words, tokens.types)
    return [all_tokens[first : stop - 1] for first, stop in pairwise(tokens.starts.tolist())]


def _read_names(knowledge: KnowledgeBase) -> list[Name]:
    """The taxonomy's labels and synonyms, other than those that are empty or too long."""
    texts, concepts, is_label = names_of(knowledge)
    readings = _read(texts, Reader(knowledge))
    words = ([word for word in tokens if word.role >= NOUN] for tokens in readings)
    names = map(Name, texts, concepts.tolist(), is_label.tolist(), readings, words)
    return [name for name in names if 0 < len(name.words) <= MOST_WORDS]


def _with_compounds_opened(names: list[Name], reader: Reader) -> list[Name]:
    """A copy of each name that has a compound, with that in two words: `Long eye lashes`.

    In a text the parts may stand apart, as in `EYES: long lashes`.
    """
    dictionary = reader.dictionary
    words = list({word for name in names for word in name.words})
    seams = dictionary.seams[dictionary.find([word.norm for word in words])].tolist()
    compounds = {word: seam for word, seam in zip(words, seams, strict=True) if seam}
    # The comma keeps the reader from closing them again.
    opened = [f"{word.norm[:seam]}, {word.norm[seam:]}" for word, seam in compounds.items()]
    parts = {
        word: [part for part in tokens if part.norm != ","]
        for word, tokens in zip(compounds, _read(opened, reader), strict=True)
    }
    copies = []
    for name in names:
        if not parts.keys().isdisjoint(name.words):
            tokens = [part for token in name.tokens for part in parts.get(token, [token])]
            opened_words = [word for word in tokens if word.role >= NOUN]
            copies.append(name._replace(tokens=tokens, words=opened_words))
    return copies


def _swaps(names: list[Name]) -> dict[str, str]:
    """For some families, a commoner one that the taxonomy uses in their place."""
    bags_of_concept = defaultdict(set)
    for name in names:
        bags_of_concept[name.concept].add(frozenset(word.family for word in name.words))
    concepts_with_family = Counter[str]()
    concepts_with_swap = Counter[tuple[str, str]]()
    for bags in bags_of_concept.values():
        concepts_with_family.update(frozenset().union(*bags))
        if len(bags) > 1:
            concepts_with_swap.update(_swapped_pairs(bags))

    swaps: dict[str, str] = {}
    commonest_first = sorted(concepts_with_swap.items(), key=lambda item: (-item[1], item[0]))
    for pair, count in commonest_first:
        rarer, commoner = sorted(pair, key=concepts_with_family.__getitem__)
        if count >= max(LEAST_SWAPS, LEAST_SWAP_SHARE * concepts_with_family[rarer]):
            swaps.setdefault(rarer, commoner)
    # The commoner family may itself be swapped for a third.
    return {rarer: swaps.get(commoner, commoner) for rarer, commoner in swaps.items()}


def _swapped_pairs(bags: set[frozenset[str]]) -> set[tuple[str, str]]:
    """The pairs of families in which alone two of a concept's names differ."""
    completing = defaultdict(list)
    for bag in bags:
        if len(bag) > 1:
            for family in bag:
                completing[bag - {family}].append(family)
    return {pair for families in completing.values() for pair in combinations(sorted(families), 2)}
