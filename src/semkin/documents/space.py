"""`DocumentSpace`: the six verbs on texts, and a corpus to fit, extend and save."""

import os
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, Self, cast

from semkin.api import Taxonomy
from semkin.documents.clustering.verbs import ClusterVerbs
from semkin.documents.corpus import Corpus, Id, Stored, named_texts
from semkin.documents.duplicates.verbs import DuplicateVerbs
from semkin.documents.estimator import Estimator
from semkin.documents.methods.method import encoded
from semkin.documents.pending import Pending, can_wait, usable_before_fitting
from semkin.documents.search.verbs import SearchVerbs
from semkin.documents.state import State
from semkin.documents.text_comparison import DocumentComparison, report_unusable
from semkin.engine.scorers.scorer import Batch
from semkin.errors import InputError
from semkin.measures import Measure, MeasureName
from semkin.verbs.comparison import LEFT, Comparison, as_list
from semkin.verbs.jobs import Job
from semkin.verbs.options import TextMethod
from semkin.verbs.run import Run
from semkin.verbs.signatures import TextVerbs

if TYPE_CHECKING:
    from semkin.documents.index_file import Versions
    from semkin.documents.search.searcher import Searcher

Ids = Iterable[Id] | None


class DocumentSpace(TextVerbs, SearchVerbs, DuplicateVerbs, ClusterVerbs, Estimator):
    """Compares, searches and clusters texts. It is a scikit-learn transformer too.

    A text with no usable word scores NaN, with a warning unless `on_unknown` is given. As in
    scikit-learn, the parameters are checked when they are first used.

    Args:
        method: `"gloss"` is the cosine of TF-IDF vectors in which each word also stands for the
            words that define it, and `"tfidf"` the plain one. `"ssm"` reduces that by SVD.
            `"best-match"` aligns the words, and notices negation, opposites and clashing
            numbers: choose it to rate pairs of sentences. `"onto"` is the mean score of all pairs
            of words. `"hybrid"` mixes `onto` and `ssm`. It and `ssm` need `fit`.
        dims: Reduce `gloss`, `ssm` or `hybrid` to this many dimensions by SVD, which needs `fit`.
            For the last two the default is 300.
        weight: The part of `onto` in `hybrid`, from 0 to 1; by default, 0.25.
        measure: A word measure in place of Li in `onto` and `hybrid`, or of `best-match`'s own.
        stop_words: Single words to ignore. By default, small words such as "the" count a
            little, except in `onto`, `ssm` and `hybrid`, which drop them.
        taxonomy: The source of words and definitions; by default, the embedded WordNet.
        encoder: A neural model, whose cosine is half of each score. Give the folder of one in
            ONNX form or its name on the Hugging Face Hub, such as `"Xenova/all-MiniLM-L6-v2"`,
            which is downloaded once; both need the `neural` extra. A sentence-transformers model
            or any function from a list of texts to vectors will do too.

    Example:
        >>> space = semkin.DocumentSpace().fit(["My printer jams", "Refund me"], ids=["a", "b"])
        >>> space.nearest("repayment", k=1)[0][0]
        'b'
    """

    def __init__(
        self,
        method: TextMethod = "gloss",
        *,
        dims: int | None = None,
        weight: float | None = None,
        measure: MeasureName | Measure | None = None,
        stop_words: Collection[str] | None = None,
        taxonomy: Taxonomy | None = None,
        encoder: Any = None,
    ) -> None:
        super().__init__()
        self.method, self.dims, self.weight, self.measure = method, dims, weight, measure
        self.stop_words, self.taxonomy, self.encoder = stop_words, taxonomy, encoder
        self._versions: Versions = {}

    def _searcher(self) -> "Searcher":
        if self._searching is None:
            from semkin.documents.search.searcher import Searcher

            if self._pending and not self._pending.settings.has_encoder:
                self._searching = Searcher(self._pending.settings, None, self._pending.corpus)
            else:
                self._searching = Searcher(*self._state[:2], self._corpus("search"))
        return self._searching

    def fit(
        self, texts: Iterable[str], ids: Ids = None, *, workers: Any = None, progress: bool = False
    ) -> Self:
        """Take these texts as the corpus, and learn from them how much each word counts.

        What only search needs, or only the other verbs, may be left until it is first needed.

        Args:
            texts: Strings. A missing value counts as an empty text.
            ids: A distinct string or whole number for each; by default, its position. These are
                not scikit-learn's `y`, which goes to `fit_transform`.
            workers: A number of threads (by default, one for each core), or a Dask client.
            progress: Show a bar on standard error.

        Returns:
            The space itself.

        Example:
            >>> space = semkin.DocumentSpace().fit(["My printer jams", "Refund me"], ids=["a", "b"])
            >>> space.ids
            ('a', 'b')
        """
        settings, method, _ = self._unfitted()
        texts, names = named_texts(texts, ids)
        if not texts:
            raise InputError("there are no texts to fit")
        run, named = Run(workers, None, progress), None if ids is None else names
        if can_wait(settings, run):
            report_unusable(settings, usable_before_fitting(method, texts), named)
            return self._become(Pending.fitting(settings, Corpus(texts, names, None), method, run))
        method, batch = method.fitted(texts, run)
        report_unusable(settings, method.usable(batch), named)
        return self._become(State(settings, method, Corpus(texts, names, batch)))

    def add(
        self, texts: Iterable[str], ids: Ids = None, *, workers: Any = None, progress: bool = False
    ) -> Self:
        """Put more texts in the corpus. The weights stay, and so do all scores but `search`'s.

        Args:
            texts: Strings. A missing value counts as an empty text.
            ids: A new string or whole number for each; by default, its position in the corpus.
            workers: A number of threads (by default, one for each core), or a Dask client.
            progress: Show a bar on standard error.

        Returns:
            The space itself.

        Example:
            >>> space = semkin.DocumentSpace().fit(["My printer jams", "Refund me"], ids=["a", "b"])
            >>> space.add(["The scanner is broken"], ids=["c"]).ids
            ('a', 'b', 'c')
        """
        settings, method, corpus = self._state
        texts, names = named_texts(texts, ids, self.ids)
        if not texts:
            return self
        batch = encoded(method, texts, Run(workers, None, progress))
        report_unusable(settings, method.usable(batch), names[-len(texts) :])
        index = None
        if corpus is not None:
            index = self._searcher().known
            texts, batch = (*corpus.texts, *texts), method.joined([corpus.batch, batch])
        return self._become(State(settings, method, Corpus(texts, names, batch, index)))

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the space, with its texts, as one file in `folder`.

        Args:
            folder: It is made if need be. An earlier index there is replaced in one step.

        Raises:
            FileError: The index there has changed since this space loaded or saved it.

        Example:
            >>> semkin.DocumentSpace().fit(["My printer jams"]).save("tickets")
        """
        from semkin.documents.index_file import save

        corpus = replace(self._corpus("save"), index=self._searcher().index)
        settings, method, _ = self._state
        self._versions = save(folder, settings, method, corpus, self._versions)

    @classmethod
    def load(
        cls,
        folder: str | os.PathLike[str],
        *,
        encoder: Any = None,
        measure: MeasureName | Measure | None = None,
    ) -> Self:
        """Open a saved space, memory-mapped.

        Args:
            folder: What was given to `save`.
            encoder: The space's encoder again, if that was code. A model's name is remembered,
                but it is downloaded only if it is given here.
            measure: Its measure again, if that was one of your own.

        Returns:
            The space, with its corpus.

        Example:
            >>> semkin.DocumentSpace().fit(["My printer jams"]).save("tickets")
            >>> list(semkin.DocumentSpace.load("tickets").texts)
            ['My printer jams']
        """
        from semkin.documents.index_file import load

        state, versions = load(folder, encoder, measure)
        settings = state.settings
        space = cls(
            cast(TextMethod, settings.method),
            dims=settings.dims,
            weight=settings.weight,
            measure=settings.measure,
            stop_words=settings.own_stop_words,
            taxonomy=Taxonomy(settings.knowledge),
            encoder=settings.encoder_name if encoder is None else encoder,
        )
        space._versions = versions
        return space._become(state)

    def _comparison(self, raises: bool = False, **options: Any) -> Comparison:
        self._check(options)
        settings, method, corpus = self._state
        return DocumentComparison(
            settings.with_measure(options.get("measure")), method, corpus, raises
        )

    def _prepare(self, options: Mapping[str, Any]) -> tuple[Comparison, bool, Run]:
        # One empty cell should not stop a whole table, so by default it only warns.
        rule = options.get("on_unknown")
        own = {"on_unknown": "raise" if rule is None else rule, "raises": rule == "raise"}
        return super()._prepare({**options, **own})

    def _job(self, rows: Any, cols: Any, options: Mapping[str, Any]) -> tuple[Job, Run]:
        comparison, strict, run = self._prepare(options)
        settings, method, corpus = self._state

        def vectors(items: Any, name: str) -> Batch:
            if corpus is None or not (items is corpus.texts or isinstance(items, Stored)):
                return comparison.encode(as_list(items, name), LEFT, strict, run.threads)
            batch = corpus.batch[items.part] if isinstance(items, Stored) else corpus.batch
            if strict:
                report_unusable(
                    settings, method.usable(batch), None, bool(options.get("on_unknown"))
                )
            return batch

        left = vectors(rows, "rows")
        right = left if cols is None else vectors(cols, "cols")
        # A cluster needs the weights, and not the corpus.
        chosen = settings.with_measure(options.get("measure"))
        remake = partial(DocumentComparison, chosen, method, None, False)
        return Job(comparison, remake, left, right), run
