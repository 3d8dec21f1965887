"""The two operators of a query: "a phrase" that must occur, and a -word that must not."""

import re
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from semkin.documents.search.inverted_index import InvertedIndex
from semkin.engine.arrays import Array, places_of
from semkin.engine.storage.strings import picked
from semkin.text import flags
from semkin.text.cutting import Span
from semkin.text.reader import Reader
from semkin.text.tokens import Tokens

MOST_WORDS_BESIDE_OPERATORS = 10
"""A longer query is pasted prose, whose quotation marks and dashes are only punctuation."""
# A quotation mark inside a word or after a number, as in `27" screen`, opens no phrase. `-5` and
# the hyphen of `e-mail` exclude nothing.
_OPERATOR = re.compile(
    r"""(?<!\S)-(?:["“”„](?P<excluded_phrase>[^"“”„]*)["“”„]|(?P<excluded>[^\W\d_]\S*))
    |(?<!\w)["“”„](?P<phrase>[^"“”„]*)["“”„]""",
    re.VERBOSE,
)
may_have_operator = re.compile(r'["“”„-](?<!\S-)').search
"""A quick test for a quotation mark or a dash that starts a word. Without one, skip `parsed`."""


class Query(NamedTuple):
    """A query, taken apart by its operators."""

    wanted: str
    """The query, with spaces in the place of what it excludes."""
    spans: list[Span]
    """Where its quoted phrases stand."""
    excluded: list[str]

    @property
    def phrases(self) -> list[str]:
        return [self.wanted[start:end] for start, end in self.spans]


def parsed(query: str) -> Query:
    """Take a query apart. In a long one, no quotation mark or dash is an operator."""
    if len(_OPERATOR.sub(" ", query).split()) > MOST_WORDS_BESIDE_OPERATORS:
        return Query(query, [], [])
    operators = list(_OPERATOR.finditer(query))
    spans = [operator.span("phrase") for operator in operators if operator["phrase"]]
    excluded = [operator["excluded"] or operator["excluded_phrase"] for operator in operators]
    return Query(_OPERATOR.sub(_blank_if_excluded, query), spans, list(filter(None, excluded)))


def _blank_if_excluded(operator: re.Match[str]) -> str:
    return operator[0] if operator["phrase"] else " " * len(operator[0])


def texts_allowed(query: Query, index: InvertedIndex, reader: Reader) -> Array:
    """A mask of the texts that have a query's phrases, and nothing that it excludes."""
    tokens = reader.read([*query.phrases, *query.excluded])
    allowed = np.ones(len(index), bool)
    for position, (first, stop) in enumerate(pairwise(tokens.starts.tolist())):
        places = first + places_of(tokens.flags[first:stop] & flags.PUNCTUATION == 0)
        if not len(places):
            continue
        has_phrase = _has_phrase(index, tokens.norms(places))
        if position < len(query.spans):
            allowed &= has_phrase
        else:
            allowed &= ~(has_phrase | _has_other_form(index, tokens, places))
    return allowed


def _has_phrase(index: InvertedIndex, norms: list[str]) -> Array:
    """A mask of the texts that have these very words in a row."""
    mask = np.zeros(len(index), bool)
    words = index.words.words.find_each(norms)
    if min(words) >= 0:  # A word that no text has is -1.
        terms_of_words = map(index.words.terms_of_norm, words)
        # Terms only narrow down the texts to read. A word with two, such as `us`, cannot help.
        certain_terms = [terms[0] for terms in terms_of_words if len(terms) == 1]
        texts, _ = index.texts_with(certain_terms, words)
        mask[texts] = True
    return mask


def _has_other_form(index: InvertedIndex, tokens: Tokens, places: Array) -> Array:
    """A mask of the texts that have these tokens in any inflection, or written as one word."""
    stems = picked(tokens.vocabulary.stems, tokens.types[places])
    # The terms of the words apart, as in `smart watch`, and closed up, as in `smartwatch`.
    apart = index.words.terms_of(stems, tokens.flags[places] & index.stopped > 0)
    closed_stem = "".join(tokens.norms(places[:-1])) + stems[-1]
    closed = index.words.terms_of([closed_stem], [False])
    mask = np.zeros(len(index), bool)
    for terms in (apart, closed):
        if min(terms) >= 0:  # A term that no text has is -1.
            texts, _ = index.texts_with(terms)
            mask[texts] = True
    return mask
