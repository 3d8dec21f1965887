"""Connects a document method to the verbs, such as `similarity`, `nearest` and `explain`.

The verbs are written once, over a `Comparison` that encodes items, scores them and explains a
score. This is the one for texts. It also reports the texts that have no usable word.

A *batch* is some texts as the method encodes them. A *space* is a `DocumentSpace`, which has a
corpus once it is fitted. A text's *label* is its id there.
"""

import math
import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from semkin.documents.corpus import Corpus, Stored
from semkin.documents.methods.method import DECIMALS, Findings, Method, Shares
from semkin.documents.methods.term_vectors import TermVectors
from semkin.documents.nearest_texts import PostedTexts
from semkin.documents.settings import Settings
from semkin.engine.arrays import Array
from semkin.engine.forks import cached_property
from semkin.engine.scorers.scorer import Batch, BlockScorer, Scorer
from semkin.errors import InputError, SemkinWarning, UnknownItemError, UnsupportedError, quoted
from semkin.explanation import LEAST_LISTED, Explanation, Match, number
from semkin.measures import Measure
from semkin.text.bags import located_uses
from semkin.text.cutting import Span
from semkin.verbs.comparison import (
    LEFT,
    Candidates,
    Comparison,
    Shortlisted,
    as_list,
    labels_and_items,
)
from semkin.verbs.run import Run
from semkin.verbs.texts import checked_texts

MOST_MATCHES = 20
_TITLE_LENGTH = 60


class _Rounded(Scorer):
    """Rounds scores, whose last digits depend on the order of adding, so that equal texts tie."""

    def __init__(self, inner: Scorer) -> None:
        self._inner = inner
        self.sign = inner.sign

    def size(self, batch: Batch) -> int:
        return self._inner.size(batch)

    def fewest_rows(self, rows: Batch, columns: Batch) -> int:
        return self._inner.fewest_rows(rows, columns)

    def pairs(self, left: Batch, right: Batch) -> Array:
        return self._inner.pairs(left, right).round(DECIMALS)

    def against(self, columns: Batch) -> BlockScorer:
        fill_exact = self._inner.against(columns)

        def fill(rows: Batch, out: Array) -> None:
            # Score and round in 64 bits, even where `out` is narrower.
            exact = out if out.dtype == np.float64 else np.empty(out.shape)
            if exact.size:
                fill_exact(rows, exact)
            out[...] = exact.round(DECIMALS, out=exact)

        return fill


def rounded_scorer(method: Method, measure: Measure | None) -> Scorer:
    """The method's scorer, with its scores as users get them."""
    return _Rounded(method.scorer(measure))


def what_is_lacking(settings: Settings) -> str:
    """The end of the sentence "A text has ...", for one that these settings cannot score."""
    if settings.method == "onto":
        return f"no usable word (none in {settings.knowledge.title}, stop words aside)"
    if settings.dims:  # The vectors are reduced to so many dimensions, fitted on a corpus.
        return "no usable word (none that the fitted space holds, stop words aside)"
    if settings.method in ("gloss", "tfidf", "best-match") and not settings.own_stop_words:
        return "no usable word (empty, or only punctuation)"
    return "no usable word (empty, or only stop words and punctuation)"


def report_unusable(
    settings: Settings, usable: Array, names: Sequence[Any] | None, raises: bool = False
) -> None:
    """Warn of the texts that are not `usable`, or with `raises` refuse them.

    The message lists them by their `names`, or by position if that is None.
    """
    if usable.all():
        return
    positions = np.flatnonzero(~usable).tolist()
    which = quoted(positions if names is None else map(names.__getitem__, positions))
    if len(usable) == 1:
        message = f"a text has {what_is_lacking(settings)}"
    else:
        have = "has" if len(positions) == 1 else "have"
        where = "at position " + which.replace("'", "") if names is None else which
        counted = f"{len(positions):,} of {len(usable):,} texts"
        message = f"{counted} {have} {what_is_lacking(settings)}: {where}"
    if raises:
        raise UnknownItemError(message)
    warnings.warn(message, SemkinWarning, stacklevel=4)


class DocumentComparison(Comparison):
    """Encodes, scores and explains texts by one method.

    A call with `strict` reports any text with no usable word: by an error if `raises`, and else by
    a warning.
    """

    def __init__(
        self, settings: Settings, method: Method, corpus: Corpus | None, raises: bool
    ) -> None:
        self._settings = settings
        self._method = method
        self._corpus = corpus
        self._raises = raises

    @cached_property
    def scorer(self) -> Scorer:
        return rounded_scorer(self._method, self._settings.measure)

    def encode(self, items: list[Any], side: int, strict: bool, workers: int | None = 1) -> Batch:
        batch = self._method.encode(checked_texts(items), Run(workers))
        if strict:
            report_unusable(self._settings, self._method.usable(batch), None, self._raises)
        return batch

    def batch_of(self, items: Any, argument: str, strict: bool, workers: int | None) -> Batch:
        """One side of a matrix, encoded. `argument` is its name in error messages.

        The corpus's own texts, or a `Stored` slice of them, are not read again.
        """
        corpus = self._corpus
        if corpus is None or not (items is corpus.texts or isinstance(items, Stored)):
            return self.encode(labels_and_items(items, argument)[1], LEFT, strict, workers)
        batch = corpus.batch[items.part] if isinstance(items, Stored) else corpus.batch
        if strict:
            report_unusable(self._settings, self._method.usable(batch), None, self._raises)
        return batch

    def remaker(self) -> Callable[[], "DocumentComparison"]:
        """What makes this comparison again on a cluster: with the weights, but not the corpus."""
        return partial(DocumentComparison, self._settings, self._method, None, False)

    def one(self, a: Any, b: Any, strict: bool) -> float:
        both = self.encode([a, b], LEFT, strict)
        return float(self.scorer.pairs(both[:1], both[1:])[0])

    def everything(self) -> tuple[Sequence[Any], Batch]:
        """The ids and the batch of the corpus, which `nearest` searches if it has no `among`."""
        if self._corpus is None:
            raise UnsupportedError("this space holds no texts to search; call fit, or give among")
        return self._corpus.ids, self._corpus.batch

    def candidates(self, among: Any, strict: bool, workers: int | None) -> Candidates | Shortlisted:
        """What `nearest` chooses from. This adds a check that `among` holds texts, and not ids."""
        if self._corpus is not None and not (among is None or isinstance(among, Mapping)):
            among = as_list(among, "among")
            _refuse_ids(among, self._corpus)
        return super().candidates(among, strict, workers)

    @cached_property
    def _default_candidates(self) -> Candidates | Shortlisted:
        """The corpus as candidates. Term vectors can be searched through postings, for speed."""
        labels, batch = self.everything()
        if isinstance(batch, TermVectors):
            return PostedTexts(labels, batch, self.scorer.against(batch))
        return Candidates(labels, batch, self.scorer.against(batch))

    def is_same(self, query: Any, label: Any) -> bool:
        """Never, so that `nearest` keeps a stored copy of the query, which is its best hit."""
        return False

    def explain(self, a: Any, b: Any, strict: bool) -> Explanation:
        """The score, the pairs of terms that carry most of it, and how they add up to it."""
        a, b = checked_texts([a, b])
        score = self.one(a, b, strict and self._raises)
        heading = title(a), title(b), self._caption(), score
        if math.isnan(score):
            usable = self._method.usable(self.encode([a, b], LEFT, False))
            which = "each"
            if usable.any():
                which = "the second text" if usable[0] else "the first text"
            return Explanation(*heading, reason=f"{which} has {what_is_lacking(self._settings)}")
        parts = self._method.shares(a, b, self._settings.measure)
        matches = _matches(parts, self._spans(a), self._spans(b))
        # Only `best-match` has findings: unmatched words, penalties and arithmetic of its own.
        findings = next((part.findings for part in parts if part.findings), Findings())
        carried = sum(match.score for match in matches)
        rest = number(round(score - carried, 9) + 0.0)  # Adding 0.0 turns -0.0 into 0.0.
        # Add a line with the sum, unless the method has its own and the pairs leave nothing over.
        if rest != "0" or not findings.arithmetic:
            total = f"{number(carried)} from these pairs + {rest} from {self._other_sources()}"
            arithmetic = (*findings.arithmetic, f"score = {total} = {number(score)}")
            findings = findings._replace(arithmetic=arithmetic)
        return Explanation(*heading, matches=matches, **findings._asdict())

    def _other_sources(self) -> str:
        """What gives the part of a score that an explanation's pairs of terms do not."""
        sources = ["other pairs"]
        if self._settings.has_word_order and self._corpus is not None:
            sources.append("word order")
        if self._settings.has_encoder:
            sources.append("the encoder")
        return " and ".join(sources)

    def _caption(self) -> str:
        """The method's name, and the corpus that weighed the words, since that moves scores."""
        if self._corpus is None or self._settings.method == "onto":
            return str(self._settings)
        return f"{self._settings}, with words weighed by {len(self._corpus.ids):,} indexed texts"

    def _spans(self, text: str) -> dict[str, Span]:
        """Where each spelling first stands as a term, and not as a part of a longer one."""
        uses = located_uses(self._settings.reader.read([text]))
        # Backwards, so that the first use of a spelling is the one that stays.
        return {text[start:end]: (start, end) for start, end, _ in reversed(uses)}


def _matches(
    parts: list[Shares], spans_a: dict[str, Span], spans_b: dict[str, Span]
) -> tuple[Match, ...]:
    """The pairs of terms that carry most of a score, with their shares summed over the parts.

    A method may mix several others, and each gives a *part*: a matrix of how much of the score each
    pair carries, with the first text's terms as rows and the second's as columns.
    """
    # Take the largest pairs of each part, with the part's note on each.
    notes = {}
    for part in parts:
        values = part.values.ravel()
        cells = np.flatnonzero(values >= LEAST_LISTED)
        for cell in cells[np.argsort(-values[cells], kind="stable")[:MOST_MATCHES]].tolist():
            row, column = divmod(cell, len(part.columns))
            notes[part.rows[row], part.columns[column]] = part.note(row, column)

    def share(first: str, second: str) -> float:
        return sum(
            float(part.values[part.rows.index(first), part.columns.index(second)])
            for part in parts
            if first in part.rows and second in part.columns
        )

    matches = [
        Match(a, b, share(a, b), note, spans_a.get(a), spans_b.get(b))
        for (a, b), note in notes.items()
    ]
    matches.sort(key=lambda match: -match.score)
    return tuple(matches[:MOST_MATCHES])


def _refuse_ids(among: list[Any], corpus: Corpus) -> None:
    """Raise if `among` holds mostly ids of the corpus. Read as texts, they would all score 0."""
    places = zip(among, corpus.positions(among), strict=True)
    ids = [name for name, place in places if place >= 0 and corpus.texts[place] != name]
    if 2 * len(ids) > len(among):
        raise InputError(
            f"nearest takes texts in among, and these are ids of the corpus: {quoted(ids, 3)}; "
            "use search(query, among=ids), or give a mapping from labels to texts"
        )


def title(text: str) -> str:
    """The start of a text, on one line."""
    # Split only the start of a long text, with room to spare for runs of spaces.
    line = " ".join(text[: 4 * _TITLE_LENGTH].split())
    return line if len(line) <= _TITLE_LENGTH else line[: _TITLE_LENGTH - 1] + "…"
