"""The two operators of a query: "a phrase" that must occur, and a -word that must not."""

import re
from typing import NamedTuple

import numpy as np

from semkin.documents.search.inverted_index import InvertedIndex
from semkin.engine.arrays import Array
from semkin.engine.storage.strings import picked
from semkin.text import flags
from semkin.text.cutting import Span
from semkin.text.reader import Reader

MOST_WORDS_BESIDE_OPERATORS = 10
"""A longer query is pasted prose, whose quotation marks and dashes are only punctuation."""
# A mark inside a word or after a number, as in `27" screen`, opens nothing. Nor is `-5` or the
# hyphen of `e-mail` a minus.
_OPERATOR = re.compile(
    r"""(?<!\S)-(?:["“”„](?P<excluded_phrase>[^"“”„]*)["“”„]|(?P<excluded>[^\W\d_]\S*))
    |(?<!\w)["“”„](?P<phrase>[^"“”„]*)["“”„]""",
    re.VERBOSE,
)
may_have_operator = re.compile(r'["“”„]|-(?<!\S-)').search


class Query(NamedTuple):
    wanted: str
    """The query, with spaces in the place of what it excludes."""
    spans: list[Span]
    """Where its phrases stand."""
    excluded: list[str]

    @property
    def phrases(self) -> list[str]:
        return [self.wanted[start:end] for start, end in self.spans]


def parsed(query: str) -> Query:
    if len(_OPERATOR.sub(" ", query).split()) > MOST_WORDS_BESIDE_OPERATORS:
        return Query(query, [], [])
    found = list(_OPERATOR.finditer(query))
    spans = [operator.span("phrase") for operator in found if operator["phrase"]]
    excluded = [operator["excluded"] or operator["excluded_phrase"] for operator in found]
    wanted = _OPERATOR.sub(lambda part: part[0] if part["phrase"] else " " * len(part[0]), query)
    return Query(wanted, spans, list(filter(None, excluded)))


def texts_allowed(query: Query, index: InvertedIndex, reader: Reader) -> Array:
    """A mask of the texts that have a query's phrases, and nothing that it excludes."""
    words = index.words
    tokens = reader.read([*query.phrases, *query.excluded])
    allowed = np.ones(len(index), bool)
    for text in range(len(tokens.sources)):
        places = np.arange(tokens.starts[text], tokens.starts[text + 1])
        places = places[tokens.flags[places] & flags.PUNCTUATION == 0]
        if not len(places):
            continue
        has_it = np.zeros(len(index), bool)
        norms = words.words.find_each(tokens.norms(places))
        if min(norms) >= 0:
            readings = map(words.terms_of_norm, norms)
            certain = [terms[0] for terms in readings if len(terms) == 1]
            has_it[index.texts_with(certain, norms)[0]] = True
        if text < len(query.spans):
            allowed &= has_it
            continue
        # An excluded word takes its inflections along, and its closed spelling.
        stems = picked(tokens.vocabulary.stems, tokens.types[places])
        terms = words.terms_of(stems, tokens.flags[places] & index.stopped > 0)
        closed_stem = "".join(tokens.norms(places[:-1])) + stems[-1]
        closed = words.terms_of([closed_stem], [False])
        for run in (terms, closed):
            if min(run) >= 0:
                has_it[index.texts_with(run)[0]] = True
        allowed &= ~has_it
    return allowed
