"""Reading a taxonomy's labels and synonyms, its *names*, into the arrays of a `NameTable`.

The table lets `tag` find a name in any word order. Related words, such as `renal` and `kidney`,
form a *family*, and a name's *bag* is the families of its words. Each family gets a random integer,
its *code*. A name's *key* is the sum of its codes, which no order changes.

A token's *role* is a rough part of speech. Only the roles from `NOUN` up are a name's *words*,
which leaves out punctuation and links such as `of`.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations, pairwise

import numpy as np

from semkin.engine.arrays import Array, starts_of
from semkin.engine.collector import collector_paused
from semkin.engine.numbering import numbered
from semkin.engine.storage.array_file import section
from semkin.engine.storage.strings import pack_strings, picked
from semkin.linking.tagging.candidates import CODE_BITS, MOST_WORDS
from semkin.linking.tagging.words import ABSENCE, NOUN, STRING_FIELDS, Name, Word, words_of
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.taxonomy.written_names import names_of
from semkin.text.reader import Reader

LEAST_SWAPS = 5
LEAST_SWAP_SHARE = 0.2
"""Two words stand for each other if so many concepts, and this share of those with the rarer
word, have two names that differ only in them. HPO so equates `anomaly` with `abnormality`."""


@collector_paused()
def name_table_arrays(knowledge: KnowledgeBase) -> dict[str, Array]:
    """The names, their tokens and their keys, as the arrays that `NameTable` describes."""
    names = _read_names(knowledge)
    swaps = _swaps(names)
    names += _with_compounds_opened(names, Reader(knowledge))
    # `words` are the distinct tokens of any role, and `tokens` all names' tokens as places in it.
    tokens, token_counts, words = numbered(name.tokens for name in names)
    code_of = _codes(words, swaps)

    keys = []
    keyed_names = []  # The number of each key's name. A name may have two keys.
    # The sum of the codes of each two words of a name. A search gives up on any other two words.
    pair_keys: set[int] = set()
    for number, codes in _bags(names, code_of):
        keys.append(sum(codes))
        keyed_names.append(number)
        pair_keys.update(map(sum, combinations(codes, 2)))
    order = np.argsort(keys, kind="stable")

    # The words that a typo may stand for, one for each norm, the commonest norm first.
    commonest_first = np.argsort(-np.bincount(tokens, minlength=len(words)), kind="stable").tolist()
    word_of_norm: dict[str, int] = {}
    for word in commonest_first:
        if words[word].role >= NOUN:
            word_of_norm.setdefault(words[word].norm, word)
    arrays = {
        "roles": np.array([word.role for word in words], np.uint8),
        **section("texts", pack_strings(name.text for name in names)),
        "concepts": np.array([name.concept for name in names], np.int32),
        "is_label": np.array([name.is_label for name in names], bool),
        "token_starts": starts_of(token_counts),
        "tokens": tokens,
        **section("coded_families", pack_strings(code_of)),
        "codes": np.array(list(code_of.values()), np.int64),
        "keys": np.array(keys, np.int64)[order],
        "keyed_names": np.array(keyed_names, np.int32)[order],
        "pair_keys": np.sort(np.fromiter(pair_keys, np.int64, len(pair_keys))),
        **section("known_norms", pack_strings(word_of_norm)),
        "known_words": np.array(list(word_of_norm.values()), np.int32),
    }
    for field in STRING_FIELDS:
        arrays |= section(field, pack_strings(getattr(word, field) for word in words))
    return arrays


def _codes(words: list[Word], swaps: dict[str, str]) -> dict[str, int]:
    """A random code for each family. One in `swaps` takes the code of the family that it maps to.

    `no` always gets a code, since `_bags` needs it even if no name has that word.
    """
    families = sorted({word.family for word in words if word.role >= NOUN})
    random_bits = random.Random(0).getrandbits
    codes = {family: 1 + random_bits(CODE_BITS) for family in families}
    code_of = {family: codes[swaps.get(family, family)] for family in families}
    code_of.setdefault("no", 1 + random_bits(CODE_BITS))
    return code_of


def _bags(names: list[Name], code_of: dict[str, int]) -> Iterator[tuple[int, list[int]]]:
    """The number of each name, with the codes of its words.

    Then each name such as `Absent speech` comes again, with the codes of `no speech`.
    """
    for number, name in enumerate(names):
        yield number, [code_of[word.family] for word in name.words]
    for number, name in enumerate(names):
        rest = [word for word in name.words if word.norm not in ABSENCE]
        if 0 < len(rest) == len(name.words) - 1:
            yield number, [code_of["no"], *(code_of[word.family] for word in rest)]


def _read(texts: list[str], reader: Reader) -> list[list[Word]]:
    """The tokens of each text, less the one that marks its end. A `Word` may be any token."""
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
    # A seam is where a compound may be parted. It is 0 for any other word.
    seams = dictionary.seams[dictionary.find([word.norm for word in words])].tolist()
    compounds = {word: seam for word, seam in zip(words, seams, strict=True) if seam}
    # A comma between the parts keeps the reader from joining them again. It is dropped afterwards.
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
    """For some families, a commoner one that names use in their place: see `LEAST_SWAPS`."""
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
    completing = defaultdict(list)  # For a bag less one family, the families that complete it.
    for bag in bags:
        if len(bag) > 1:
            for family in bag:
                completing[bag - {family}].append(family)
    return {pair for families in completing.values() for pair in combinations(sorted(families), 2)}
