"""Mending the typos of a corpus by its own words, so that a record can meet its mistyped copy.

A *record* is a short text, and one typo takes most of its score, since the mistyped word is its
rarest. So each unknown word is compared with the corpus's other words, the records with typos are
mended and read again, and those that then have the same words as another text are its copies.

A `Bag` counts the corpus's terms. Each term has a *column* in it, and a *key*, which is its hash.
"""

from collections.abc import Collection, Sequence
from math import inf
from typing import NamedTuple

import numpy as np

from semkin.documents.duplicates.variants import LONGEST_RECORD, without_variants
from semkin.engine.arrays import Array, places_of
from semkin.engine.storage.strings import Strings, pack_strings, picked
from semkin.engine.term_matrix import first_places
from semkin.text import flags
from semkin.text.bags import Bag, read_counts
from semkin.text.glosses import glosses_of
from semkin.text.reader import Reader
from semkin.text.typos import is_spelt_out, likely_edit, words_meant
from semkin.text.wordings import Wordings
from semkin.verbs.run import Run

_SHORTEST_TYPO = 5
_SHORTEST_NAME = 7
"""Shorter names that are one edit apart are mostly different names."""
_TIMES_COMMONER = 10
"""A name with a wrong letter is a typo only for a spelling that is this much commoner."""
_MOST_TARGETS = 50_000
"""Typos are sought only for this many spellings, so that the work for each typo is bounded."""


class _Standing(NamedTuple):
    """Of two spellings, the one that stands higher is taken to be the right one."""

    is_ordinary: bool
    """It is a word of the dictionary or a compound of two, and no person's name."""
    frequency: int
    length: int
    spelling: str


def mistyped_copies(
    reader: Reader, texts: Sequence[str], bag: Bag, wordings: Wordings, is_usable: Array, run: Run
) -> tuple[Array, Array]:
    """The positions of the mended records and of their copies, and the first copy of each.

    `wordings` has two hashes of each text: one of its `words`, and one of its `tokens`, which
    include punctuation. It also lists the `compounds` that were read as two words.
    """
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    records = places_of(is_usable & (lengths <= LONGEST_RECORD))
    terms = bag[records]
    meant = _corrections(reader, bag, places_of(terms.frequencies()), wordings.compounds)
    if not meant:
        return records[:0], records[:0]
    is_typo = np.zeros(len(bag.keys), bool)
    is_typo[list(meant)] = True
    typo_entries = places_of(is_typo.take(terms.matrix.indices))
    mistyped = records[np.unique(terms.matrix.indptr.searchsorted(typo_entries, "right") - 1)]

    meant_by_key = {int(bag.keys[column]): word for column, word in meant.items()}
    mended = _mended(reader, picked(texts, mistyped), meant_by_key)
    reworded = read_counts(reader, mended, with_wordings=True).wordings
    assert reworded
    words = wordings.words.copy()
    words[mistyped] = reworded.words
    tokens = wordings.tokens.copy()
    tokens[mistyped] = reworded.tokens

    # Group the texts that now have the same words, but keep apart those that say different things.
    rows = places_of(np.isin(words, reworded.words) & is_usable)
    mended_at = dict(zip(mistyped.tolist(), mended, strict=True))
    their_texts = [mended_at.get(row) or texts[row] for row in rows.tolist()]
    firsts = without_variants(reader, their_texts, first_places(words[rows]), tokens[rows], run)
    return rows, rows[firsts]


def _corrections(
    reader: Reader, bag: Bag, columns: Array, compounds: Collection[str]
) -> dict[int, str]:
    """The columns, of those given, that are typos, and the word that each was meant to be."""
    if not len(columns):
        return {}
    is_word = np.fromiter(map(is_spelt_out, bag.terms), bool, len(bag.keys))
    is_word &= ~bag.are(flags.STOP_WORD | flags.GIVEN_NAME | flags.UNSPACED)
    word_flags = np.zeros(len(bag.keys), np.int64)
    forms = reader.dictionary.find(picked(bag.terms, places_of(is_word)))
    word_flags[is_word] = reader.dictionary.flags[forms]
    unknown = columns[is_word[columns] & (word_flags[columns] & flags.KNOWN == 0)]
    suspects = {
        column: bag.terms[column]
        for column in unknown.tolist()
        if len(bag.terms[column]) >= _SHORTEST_TYPO
    }
    if not suspects:
        return {}
    standings = {word: _Standing(True, 1, len(word), word) for word in compounds}
    standings |= _standings(bag, is_word, word_flags)
    meant = _better_spellings(reader, list(suspects.values()), standings)

    def best_spelling(word: str) -> str:
        while word in meant:
            word = meant[word]
        return word

    return {column: best_spelling(word) for column, word in suspects.items() if word in meant}


def _standings(bag: Bag, is_word: Array, word_flags: Array) -> dict[str, _Standing]:
    """The standing of each term that `is_word`, given its flags in the dictionary."""
    is_name = word_flags & (flags.SURNAME | flags.EVERYDAY) == flags.SURNAME
    is_ordinary = (word_flags & flags.KNOWN > 0) & ~is_name
    words = picked(bag.terms, places_of(is_word))
    frequencies = bag.frequencies()[is_word].tolist()
    standings = map(_Standing, is_ordinary[is_word].tolist(), frequencies, map(len, words), words)
    return dict(zip(words, standings, strict=True))


def _better_spellings(
    reader: Reader, typed: list[str], standings: dict[str, _Standing]
) -> dict[str, str]:
    """For each typed word that seems to be a typo, the corpus's word that was meant."""
    targets = [standing.spelling for standing in sorted(standings.values())[-_MOST_TARGETS:]]

    def cost(typed: str, meant: str, edits: int) -> float:
        return _cost(standings[typed], standings[meant], edits)

    # The targets rise in standing, so of two that fit, the later wins.
    places = words_meant(typed, Strings(pack_strings(targets)), cost, lambda place: place + 1)
    meant = {word: targets[at] for word, at in zip(typed, places.tolist(), strict=True) if at >= 0}

    # The corpus's terms are lemmas, which may be far from a mistyped `manufacturng`. So the rest
    # are compared with the inflected words of the taxonomy's glosses, such as `manufacturing`, and
    # get that word's lemma if the corpus has it. A short word may be a name, and is left alone.
    glosses = glosses_of(reader.knowledge)
    others = [word for word in typed if word not in meant and len(word) >= _SHORTEST_NAME]
    for word, place in zip(others, glosses.mended(others).tolist(), strict=True):
        lemma = glosses.terms[place] if place >= 0 else ""
        if lemma in standings and standings[lemma].is_ordinary and lemma[0] == word[0]:
            meant[word] = lemma
    return meant


def _cost(typed: _Standing, meant: _Standing, edits: int) -> float:
    """The cost of a typo: 1 for a letter added, dropped or moved, 2 for a wrong one, else infinity.

    It is stricter than `likely_edit` where both words may be names, such as Petrov and Petrova.
    """
    if meant <= typed or typed.spelling[0] != meant.spelling[0]:
        return inf
    cost = likely_edit(typed.spelling, meant.spelling, edits)
    if meant.is_ordinary:
        return cost
    is_long = max(typed.length, meant.length) >= _SHORTEST_NAME
    ends_alike = typed.spelling[-1] == meant.spelling[-1]
    is_far_commoner = meant.frequency >= _TIMES_COMMONER * typed.frequency
    return cost if is_long and ends_alike and (cost == 1 or is_far_commoner) else inf


def _mended(reader: Reader, texts: Sequence[str], meant: dict[int, str]) -> list[str]:
    """The texts, with the word that was meant in the place of each typo.

    `meant` maps a typo's key to that word.
    """
    mended: list[str] = []
    for tokens in reader.batches(texts):
        batch = list(tokens.sources)
        keys = tokens.vocabulary.keys[tokens.types]
        # From the last typo back, so that no change moves another.
        places = places_of(np.isin(keys, list(meant)))[::-1]
        starts, ends = tokens.offsets
        typos = np.column_stack([tokens.texts[places], starts[places], ends[places], keys[places]])
        for text, start, end, key in typos.tolist():
            batch[text] = batch[text][:start] + meant[key] + batch[text][end:]
        mended += batch
    return mended
