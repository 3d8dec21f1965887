"""Explaining a `best-match` score: which words matched, which did not, and each penalty.

Each word takes as its *partner* the word of the other text to which it has the strongest *link*.
A link is one integer that holds a strength and a `Kind`. The words are `ALIKE` or `OPPOSITE`; if
just one of them is negated, those become `DENIED` and `REVERSED` (`not open` and `closed`). A
`Tally` sums up the links of one text's words.

The strength is in a link's high bits, so the largest link is the strongest, and 0 is no link. The
arrays of a `Tally` and of `ScoreParts` have a value for each pair of texts, and here there is one.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from semkin.documents.methods.alignment.aligner import Aligner, ScoreParts, Tally, tally
from semkin.documents.methods.alignment.links import Kind, unpacked
from semkin.documents.methods.alignment.word_bags import located_words
from semkin.documents.methods.alignment.word_vectors import WordBatch
from semkin.documents.methods.method import Findings, Shares
from semkin.documents.methods.terms import MOST_TERMS_EXPLAINED
from semkin.documents.methods.word_pairs import WordTexts
from semkin.engine.arrays import Array
from semkin.engine.term_matrix import sparse
from semkin.engine.threads import slices
from semkin.explanation import Penalty, number
from semkin.text.cutting import Span
from semkin.text.reader import Reader

MOST_WORDS_LISTED = 20
_CELLS_AT_ONCE = 1 << 21

_Names = tuple[str, str]


@dataclass(frozen=True)
class _Side:
    """One text's words in the order of reading, and the partner that each takes in the other."""

    names: list[str]
    """Each distinct word, as the text first spells it."""
    spans: list[Span]
    words: WordBatch
    weights: Array
    links: Array
    """How strong each word's tie to its partner is, and of which kind: see `links.py`."""
    partners: Array
    """The position of each word's partner among the other text's words."""

    @classmethod
    def of(cls, text: str, encoded: WordTexts, reader: Reader) -> Self:
        """The words of `text`, with no partners yet. `encoded` is a batch of that text alone."""
        spans: dict[int, Span] = {}  # Where each word first stands, by its key, which is a hash.
        for start, end, key in located_words(reader, text):
            spans.setdefault(key, (start, end))
        # `encoded` has an entry for each distinct word. Put those in the order of reading.
        entry_of = {key: at for at, key in enumerate(encoded.bag.keys[encoded.members].tolist())}
        order = np.array(list(map(entry_of.__getitem__, spans)))
        words = encoded.items(encoded.members[order])
        links, partners = np.zeros((2, len(order)), np.int32)  # `_take_partners` fills them.
        names = [text[start:end] for start, end in spans.values()]
        return cls(names, list(spans.values()), words, encoded.weights[order], links, partners)

    @property
    def kinds(self) -> Array:
        return unpacked(self.links)[1]

    @property
    def credits(self) -> Array:
        """How well each word is matched, from 0 to 1. An opposite earns nothing."""
        return np.asarray(unpacked(self.links)[0] * (self.kinds != Kind.OPPOSITE))

    @property
    def has_opposite(self) -> Array:
        """Whether each word's partner is its opposite. Link 0 has that kind too, but is no link."""
        return np.asarray((self.kinds == Kind.OPPOSITE) & (self.links > 0))

    def tally(self) -> Tally:
        """Sum up the links, with the text as a matrix of one row of its words' weights."""
        count = len(self.names)
        text = sparse(self.weights, np.arange(count), np.array([0, count]), count)
        return tally(text, self.words, self.links)

    def listed(self, chosen: Array) -> list[int]:
        """The positions, in order, of the words in the mask `chosen`. Of too many, the heaviest."""
        (places,) = chosen.nonzero()
        heaviest = places[np.argsort(-self.weights[places], kind="stable")][:MOST_WORDS_LISTED]
        return sorted(heaviest.tolist())

    def named(self, chosen: Array) -> tuple[str, ...]:
        return _once(self.names[place] for place in self.listed(chosen))

    def located(self, chosen: Array) -> tuple[Span, ...]:
        return tuple(dict.fromkeys(self.spans[place] for place in self.listed(chosen)))


def account(
    texts: tuple[str, str], encoded: Iterable[WordTexts], reader: Reader, aligner: Aligner
) -> Shares:
    """The parts of the score of two texts, each of which is also given as it was encoded."""
    a, b = (_Side.of(text, one, reader) for text, one in zip(texts, encoded, strict=True))
    _take_partners(a, b, aligner)
    tallies = a.tally(), b.tally()
    parts = aligner.score_parts(*tallies, np.array([len(a.names)]), np.array([len(b.names)]))
    penalties = tuple(_penalties(a, b, parts))
    arithmetic = _arithmetic(tallies, parts, penalties)
    findings = Findings(a.named(a.credits == 0), b.named(b.credits == 0), penalties, arithmetic)

    carried, first_links = _carried(a, b, tallies, float(parts.score()[0]))
    heaviest = dict(carried.most_common(MOST_TERMS_EXPLAINED))
    rows = list(_once(first for first, _ in heaviest))
    columns = list(_once(second for _, second in heaviest))
    values = np.zeros((len(rows), len(columns)))
    for (first, second), part in heaviest.items():
        values[rows.index(first), columns.index(second)] = part

    def note(row: int, column: int) -> str:
        """Say how the two words of a cell of `values` are linked."""
        left, right, link = first_links[rows[row], columns[column]]
        return aligner.links.note(a.words[left : left + 1], b.words[right : right + 1], link)

    return Shares(rows, columns, values, note, findings)


def _arithmetic(
    tallies: tuple[Tally, Tally], parts: ScoreParts, penalties: Iterable[Penalty]
) -> tuple[str, str]:
    """The two lines that show how the score is worked out."""
    first, second = (number(side.matched[0]) for side in tallies)
    matched = number(float(parts.matched[0]))
    power = number(float(parts.power[0]))
    factors = "".join(f" · {number(penalty.factor)}" for penalty in penalties)
    return (
        f"matched = √({first} of the first text · {second} of the second) = {matched}",
        f"best-match = {matched}^{power}{factors} = {number(float(parts.score()[0]))}",
    )


def _carried(
    a: _Side, b: _Side, tallies: tuple[Tally, Tally], score: float
) -> tuple[Counter[_Names], dict[_Names, tuple[int, int, int]]]:
    """Share out the score among the pairs of a spelling in `a` and a spelling in `b`.

    Each text carries half of the score, shared among its words by weight and credit. Returns each
    pair's share, and for each pair the first link found, as (position in `a`, in `b`, link).
    """
    carried: Counter[_Names] = Counter()
    first_links: dict[_Names, tuple[int, int, int]] = {}
    for side, its_tally in zip((a, b), tallies, strict=True):
        scale = score / its_tally.matched[0] / 2 if score else 0
        shares = side.weights * side.credits * scale
        largest_first = np.argsort(-shares, kind="stable")[: np.count_nonzero(shares)]
        for word in largest_first.tolist():
            partner = side.partners[word]
            row, column = (word, partner) if side is a else (partner, word)
            pair = a.names[row], b.names[column]
            carried[pair] += shares[word]
            first_links.setdefault(pair, (row, column, side.links[word]))
    return carried, first_links


def _take_partners(a: _Side, b: _Side, aligner: Aligner) -> None:
    """Fill in each word's strongest link into the other text, and the word at its end."""
    for side, other in ((a, b), (b, a)):
        links_of = aligner.links.against(other.words)
        for slab in slices(len(side.names), _CELLS_AT_ONCE // len(other.names) + 1):
            links = links_of(side.words[slab])
            side.links[slab] = links.max(axis=1)
            side.partners[slab] = links.argmax(axis=1)


def _penalties(a: _Side, b: _Side, parts: ScoreParts) -> Iterator[Penalty]:
    """Each penalty that lowered the score, with the words of both texts that caused it."""
    negated = []
    opposed = []
    lone = []  # The numbers that the other text lacks. Each list gets a mask for each text.
    both_negate = all(side.tally().negations[0] > 0 for side in (a, b))
    for side, other in ((a, b), (b, a)):
        # Where both texts negate something, a negated word counts only if the other text affirms
        # it. Otherwise it counts unless the other text has its opposite, which says the same.
        is_at_issue = side.kinds == Kind.DENIED if both_negate else side.kinds != Kind.REVERSED
        negated.append(side.words.are_negated & is_at_issue)
        lone.append(side.words.are_numbers & (side.links == 0))
        is_opposed = side.has_opposite
        # A word is also listed if a word of the other text took it as its opposite.
        is_opposed[other.partners[other.has_opposite]] = True
        opposed.append(is_opposed)
    for kind, (left, right), factor in (
        ("negation", negated, parts.negation),
        ("opposites", opposed, parts.opposites),
        ("numbers", lone, parts.numbers),
    ):
        if factor[0] != 1:
            words = (a.named(left), b.named(right))
            spans = (a.located(left), b.located(right))
            yield Penalty(kind, *words, float(factor[0]), *spans)


def _once(names: Iterable[str]) -> tuple[str, ...]:
    """Without repeats. One spelling may stand for two words, as `don't` for `do` and `not`."""
    return tuple(dict.fromkeys(names))
