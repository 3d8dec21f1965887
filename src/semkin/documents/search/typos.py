"""The words of a corpus that mistyped ones were meant to be."""

from collections.abc import Iterator

import numpy as np

from semkin.documents.search.inverted_index import InvertedIndex
from semkin.engine.forks import cached_property
from semkin.engine.storage.strings import StringIndex, pack_strings

_SHORTEST = 4
_SHORTEST_WITH_TWO_SLIPS = 8
_LONGEST_ACRONYM = 6
_COMMONER_THAN_ITS_TYPO = 50

Slip = tuple[str, str, int]
"""A form, another that it may be a slip for, and the edits between them."""


def is_code(word: str) -> bool:
    """By its capitals, as in `mRNA` and `TFRC`. Nobody means another word by it."""
    return not (word[1:].islower() or (word.isupper() and len(word) > _LONGEST_ACRONYM))


class Typos:
    """Each method gives the closest other word for some forms, and of those the commonest."""

    def __init__(self, index: InvertedIndex) -> None:
        self._index, self._forms = index, index.vocabulary.forms

    def of_absent(self, forms: list[str]) -> dict[str, str]:
        """For forms that no text has."""
        if not forms:
            return {}
        short = [form for form in forms if len(form) < _SHORTEST_WITH_TWO_SLIPS]
        long = [form for form in forms if len(form) >= _SHORTEST_WITH_TWO_SLIPS]
        meant = self._likeliest([*_slips(self._forms, short, 1), *_slips(self._forms, long, 2)])
        return {a: b for a, b in meant.items() if a.removesuffix("s") != b.removesuffix("s")}

    def of_rare(self, forms: list[str]) -> dict[str, str]:
        """For forms that some text has, which get one slip, and only from a far commoner word."""
        if not forms or len(self._index) < _COMMONER_THAN_ITS_TYPO:
            return {}
        slips, count = _slips(self._common, forms, 1), self._text_count
        return self._likeliest(
            [slip for slip in slips if count(slip[1]) >= _COMMONER_THAN_ITS_TYPO * count(slip[0])]
        )

    def _likeliest(self, slips: list[Slip]) -> dict[str, str]:
        slips.sort(key=lambda slip: (slip[2], -self._text_count(slip[1]), slip[1]), reverse=True)
        return {form: other for form, other, _ in slips}

    def _text_count(self, form: str) -> int:
        term = self._index.vocabulary.term_of_form[self._forms.find(form)]
        return int(self._index.frequencies[term])

    @cached_property
    def _common(self) -> StringIndex:
        counts = self._index.frequencies[self._index.vocabulary.term_of_form]
        common = self._forms.take(np.flatnonzero(counts >= _COMMONER_THAN_ITS_TYPO))
        return StringIndex(pack_strings(common, searchable=True))


def _slips(words: StringIndex, forms: list[str], most: int) -> Iterator[Slip]:
    if forms := [form for form in forms if len(form) >= _SHORTEST and form.isalpha()]:
        rows, positions, edits = words.slips.pairs(forms, most, trusts_start=True)
        for row, other, count in zip(rows, words.take(positions), edits.tolist(), strict=True):
            form = forms[row]
            # People seldom slip on the first letter, and `nexin` is no `kexin`.
            is_likely = other[0] == form[0] or count < most or sorted(other) == sorted(form)
            if count and is_likely and other.isalpha():
                yield form, other, count
