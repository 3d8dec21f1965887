"""`DocumentSpace`, through which users compare, search and cluster texts.

A space holds its parameters, the `Settings` that checking them gives, and a `Corpus` once it has
been fitted. Its methods check their arguments, and hand the work to the folders beside this file.
"""

import os
import warnings
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Generic, Literal, Self, TypeVar, cast, overload

import numpy as np

from semkin.api import Taxonomy
from semkin.documents import scikit_learn, tables
from semkin.documents.corpus import Corpus, Id, named_texts
from semkin.documents.methods.method import Method, encoded
from semkin.documents.settings import Settings
from semkin.documents.text_comparison import DocumentComparison, report_unusable
from semkin.documents.upkeep import with_replacements, without
from semkin.engine.arrays import Array
from semkin.engine.storage.home import with_home
from semkin.engine.threads import thread_count
from semkin.errors import InputError, SemkinWarning, UnsupportedError, check_choice, check_count
from semkin.formats.tables.results import AsFrame, DataFrame, Listing, frame_library
from semkin.measures import Measure, MeasureName
from semkin.verbs.comparison import Comparison, labels_and_items
from semkin.verbs.jobs import Job
from semkin.verbs.naming import index_names
from semkin.verbs.options import DUPLICATE_THRESHOLD, Ranking, TextMethod
from semkin.verbs.run import Run
from semkin.verbs.signatures.texts import TextVerbs
from semkin.verbs.texts import checked_texts

if TYPE_CHECKING:
    from semkin.clustering import Clustering
    from semkin.documents.index_file import Versions
    from semkin.documents.search.hits import SearchExplanation
    from semkin.documents.search.searcher import Searcher

Ids = Iterable[Id] | None
_Value = TypeVar("_Value")
_PARAMETERS = (
    "method",
    "dims",
    "weight",
    "measure",
    "stop_words",
    "taxonomy",
    "encoder",
    "encoder_weight",
    "lang",
)


class _Parameter(Generic[_Value]):
    """An argument of `DocumentSpace`. Setting it drops the corpus, which the old value shaped."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, space: Any, owner: type) -> _Value:
        return cast(_Value, self if space is None else vars(space)[self._name])

    def __set__(self, space: "DocumentSpace", value: _Value) -> None:
        vars(space)[self._name] = value
        space._hold(None)


class DocumentSpace(TextVerbs):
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
        stop_words: Single words to ignore. By default, stop words such as "the" count a
            little, except in `onto`, `ssm` and `hybrid`, which drop them.
        taxonomy: The source of words and definitions; by default, the embedded WordNet.
        encoder: A neural model, whose cosine is part of each score. Give the folder of one in
            ONNX form or its name on the Hugging Face Hub, such as `"Xenova/all-MiniLM-L6-v2"`,
            which is downloaded once; both need the `neural` extra. A sentence-transformers model
            or any function from a list of texts to vectors will do too.
        encoder_weight: The encoder's part of each score, from 0 to 1, where 1 is the model alone.
            By default it is 0.5, and 0.6 in `search`.
        lang: The language of the texts, such as `"de"`; by default, the taxonomy's first. If the
            taxonomy has no words in it, texts are compared by its stems and stop words alone.

    Example:
        >>> space = semkin.DocumentSpace().fit(["My printer jams", "Refund me"], ids=["a", "b"])
        >>> space.nearest("repayment", k=1)[0][0]
        'b'
    """

    method = _Parameter[TextMethod]()
    dims = _Parameter[int | None]()
    weight = _Parameter[float | None]()
    measure = _Parameter[MeasureName | Measure | None]()
    stop_words = _Parameter[Collection[str] | None]()
    taxonomy = _Parameter[Taxonomy | None]()
    encoder = _Parameter[Any]()
    encoder_weight = _Parameter[float | None]()
    lang = _Parameter[str | None]()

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
        encoder_weight: float | None = None,
        lang: str | None = None,
    ) -> None:
        super().__init__()
        self.method = method
        self.dims = dims
        self.weight = weight
        self.measure = measure
        self.stop_words = stop_words
        self.taxonomy = taxonomy
        self.encoder = encoder
        self.encoder_weight = encoder_weight
        self.lang = lang
        self._corpus: Corpus | None = None
        self._checked: Settings | None = None
        self._prepared_searcher: Searcher | None = None
        self._versions: Versions = {}  # The checksum of each index that it has loaded or saved.
        # The columns and flags with which `semkin docs index` read each source file. An index
        # keeps them, so that `--add` reads a later file alike.
        self._readings: list[Any] = []
        self._sklearn_output_config: dict[str, str] = {}  # scikit-learn's `clone` copies this.

    @property
    def texts(self) -> Sequence[str]:
        """The corpus, in order."""
        return self._corpus.texts if self._corpus else ()

    @property
    def ids(self) -> Sequence[Id]:
        """The id of each text of the corpus, or its position if it was given none."""
        return self._corpus.ids if self._corpus else range(0)

    @property
    def _settings(self) -> Settings:
        if self._checked is None:
            self._checked = Settings.checked(**self.get_params())
        return self._checked

    @property
    def _method(self) -> Method:
        return self._corpus.method if self._corpus else self._settings.unfitted

    def _hold(self, corpus: Corpus | None) -> Self:
        """Take another corpus, and drop all that was prepared for the last one."""
        self._corpus = corpus
        self._checked = corpus.settings if corpus else None
        self._kept = {}  # The comparisons that the verbs keep between calls.
        self._prepared_searcher = None
        return self

    def _corpus_to(self, work: str) -> Corpus:
        """The corpus, or else an error that says that there is none to do this `work` on."""
        if self._corpus is None:
            raise UnsupportedError(f"this space holds no texts to {work}; call fit first")
        return self._corpus

    def _searcher(self) -> "Searcher":
        if self._prepared_searcher is None:
            from semkin.documents.search.searcher import Searcher

            self._prepared_searcher = Searcher(self._corpus_to("search"))
        return self._prepared_searcher

    def fit(
        self,
        texts: Iterable[str],
        ids: Ids = None,
        *,
        y: object = None,
        workers: Any = None,
        progress: bool = False,
    ) -> Self:
        """Take these texts as the corpus, and learn from them how much each word counts.

        What only search needs, or only the other verbs, may be left until it is first needed.

        Args:
            texts: Strings, or a table with one column of them. A missing value counts as an
                empty text.
            ids: A distinct string or whole number for each; by default, its position.
            y: Ignored, as are the labels that scikit-learn's own pipelines and unions pass.
            workers: A number of threads (by default, one for each core), or a Dask client.
            progress: Show a bar on standard error.

        Returns:
            The space itself.

        Example:
            >>> space = semkin.DocumentSpace().fit(["My printer jams", "Refund me"], ids=["a", "b"])
            >>> space.ids
            ('a', 'b')
        """
        settings = self._settings
        if scikit_learn.is_called_by_scikit_learn():
            ids = None
        texts, names = named_texts(scikit_learn.one_column(texts), ids)
        if not texts:
            raise InputError("there are no texts to fit")
        corpus, usable = Corpus.fitted(settings, texts, names, Run(workers, None, progress))
        report_unusable(settings, usable, None if ids is None else names)
        return self._hold(corpus)

    def add(
        self,
        texts: Iterable[str],
        ids: Ids = None,
        *,
        replace: bool = False,
        workers: Any = None,
        progress: bool = False,
    ) -> Self:
        """Put more texts in the corpus. The weights stay, and so do all scores but `search`'s.

        Args:
            texts: Strings. A missing value counts as an empty text.
            ids: A new string or whole number for each; by default, the next free numbers.
            replace: Let a text take the place of the one that has its id, as if that were removed.
            workers: A number of threads (by default, one for each core), or a Dask client.
            progress: Show a bar on standard error.

        Returns:
            The space itself.

        Example:
            >>> space = semkin.DocumentSpace().fit(["My printer jams", "Refund me"], ids=["a", "b"])
            >>> space.add(["The scanner is broken"], ids=["c"]).ids
            ('a', 'b', 'c')
            >>> space.add(["My printer works"], ids=["a"], replace=True).texts[0]
            'My printer works'
        """
        if replace and ids is None:
            raise InputError("`replace=True` needs `ids=`, to tell which texts to replace")
        corpus = self._corpus or Corpus(self._settings, (), range(0), 0)
        texts, names = named_texts(
            scikit_learn.one_column(texts), ids, range(0) if replace else self.ids
        )
        if not texts:
            return self
        run = Run(workers, None, progress)
        if replace:
            corpus, usable = with_replacements(corpus, texts, names, run)
        else:
            corpus, usable = corpus.extended(texts, names, run)
        report_unusable(self._settings, usable, names[-len(texts) :])
        return self._hold(corpus)

    def remove(self, ids: Iterable[Id]) -> Self:
        """Take texts out of the corpus. The others keep their ids.

        `search` then scores as if they had never been there, and they no longer weigh any word.
        A space with `dims`, `ssm` or `hybrid` keeps the dimensions that it has learnt.

        Args:
            ids: Those of the texts. An id that no text has is an error, and nothing is removed.

        Returns:
            The space itself.

        Example:
            >>> space = semkin.DocumentSpace().fit(["My printer jams", "Refund me"], ids=["a", "b"])
            >>> space.remove(["a"]).ids
            ('b',)
        """
        return self._hold(without(self._corpus_to("remove"), ids))

    def save(self, folder: str | os.PathLike[str], *, replace: bool = False) -> None:
        """Write the space, with its texts, as one file in `folder`.

        Args:
            folder: It is made if need be. An earlier index there is replaced in one step.
            replace: Write the index whatever the folder holds.

        Raises:
            FileError: The index there has texts that this space never saw, or has changed since
                this space loaded or saved it; or the folder is one of text files.

        Example:
            >>> semkin.DocumentSpace().fit(["My printer jams"]).save("tickets")
        """
        from semkin.documents.index_file import save

        corpus = self._corpus_to("save")
        self._versions = save(with_home(folder), corpus, self._readings, self._versions, replace)

    @classmethod
    def load(
        cls,
        folder: str | os.PathLike[str],
        *,
        encoder: Any = None,
        encoder_weight: float | None = None,
        measure: MeasureName | Measure | None = None,
    ) -> Self:
        """Open a saved space, memory-mapped.

        Args:
            folder: What was given to `save`.
            encoder: The space's encoder again, if that was code. A model's name is remembered,
                but it is downloaded only if it is given here.
            encoder_weight: One in place of that which was saved.
            measure: Its measure again, if that was one of your own.

        Returns:
            The space, with its corpus.

        Example:
            >>> semkin.DocumentSpace().fit(["My printer jams"]).save("tickets")
            >>> list(semkin.DocumentSpace.load("tickets").texts)
            ['My printer jams']
        """
        from semkin.documents.index_file import load

        corpus, readings, versions = load(with_home(folder), encoder, encoder_weight, measure)
        space = cls(**corpus.settings.parameters(encoder))
        space._versions = versions
        space._readings = readings
        return space._hold(corpus)

    @overload
    def search(
        self,
        query: str,
        k: int = 10,
        among: Iterable[Id] | None = None,
        *,
        ranking: Ranking = "default",
    ) -> list[tuple[Id, float]]: ...
    @overload
    def search(
        self,
        query: str,
        k: int = 10,
        among: Iterable[Id] | None = None,
        *,
        ranking: Ranking = "default",
        as_frame: AsFrame,
    ) -> DataFrame: ...
    def search(
        self,
        query: str,
        k: int = 10,
        among: Iterable[Id] | None = None,
        *,
        ranking: Ranking = "default",
        as_frame: AsFrame = False,
    ) -> Any:
        """The texts of the corpus that are most relevant to a query.

        A word also finds its inflections and, for less, its synonyms and family. A typo finds the
        word that was meant, with a warning. For texts that are like a text, use `nearest`.

        Args:
            query: Some words. A phrase in double quotes must occur, and a `-word` must not.
            k: The most hits to give.
            among: The ids of the only texts to consider, or a Boolean mask of the corpus.
            ranking: `"default"`, which is fused with the space's encoder if it has one;
                `"words"`, the same without the encoder; or `"bm25"`, which is plain BM25.
            as_frame: True for a pandas frame of `id`, `score` and `text`, or `"polars"`.

        Returns:
            A list of (id, score), best first. A text that matches nothing is not in it.

        Example:
            >>> texts = ["Ask your doctor", "The printer jams", "A physician on call"]
            >>> space = semkin.DocumentSpace().fit(texts, ids=["a", "b", "c"])
            >>> [name for name, score in space.search("physician")]
            ['c', 'a']
        """
        if frame_library(as_frame):
            query = _checked_query(query)
            hits = tables.hits_table(self, [query], None, check_count("k", k), among, ranking, 1)
            _warn_of(hits.corrections)
            return hits.table.to_frame(as_frame)
        searcher = self._searcher()
        ids = searcher.corpus.ids
        found = searcher.best(
            [_checked_query(query)], min(check_count("k", k), len(ids)), among, ranking
        )
        _warn_of(found.corrections)
        ranked = zip(found.positions[0].tolist(), found.scores[0].tolist(), strict=True)
        return [(ids[position], score) for position, score in ranked if position >= 0]

    @overload
    def search_many(
        self,
        queries: Iterable[str],
        k: int = 10,
        among: Iterable[Id] | None = None,
        *,
        ranking: Ranking = "default",
        workers: int | None = None,
        progress: bool = False,
    ) -> tuple[Array, Array]: ...
    @overload
    def search_many(
        self,
        queries: Iterable[str],
        k: int = 10,
        among: Iterable[Id] | None = None,
        *,
        ranking: Ranking = "default",
        workers: int | None = None,
        progress: bool = False,
        as_frame: AsFrame,
    ) -> DataFrame: ...
    def search_many(
        self,
        queries: Iterable[str],
        k: int = 10,
        among: Iterable[Id] | None = None,
        *,
        ranking: Ranking = "default",
        workers: int | None = None,
        progress: bool = False,
        as_frame: AsFrame = False,
    ) -> Any:
        """`search` for each of many queries.

        Args:
            queries: Strings, or a mapping to them. A missing value counts as an empty query.
            k: The most hits to give for each.
            among: The ids of the only texts to consider, or a Boolean mask of the corpus.
            ranking: As for `search`.
            workers: A number of threads; by default, one for each core.
            progress: Show a bar on standard error.
            as_frame: True for a pandas frame with a row for each hit, or `"polars"`. Its `query` is
                a mapping's key, a label of a named index, or else the query itself.

        Returns:
            The positions in `ids` and the scores of the hits, with a row for each query and a
            column for each of `k`. As in `top_k`, -1 and NaN follow a query's last hit.

        Example:
            >>> space = semkin.DocumentSpace().fit(["Ask your doctor", "The printer jams"])
            >>> positions, scores = space.search_many(["printers", "physician", "zebra"], k=2)
            >>> positions.tolist()
            [[1, -1], [0, -1], [-1, -1]]
        """
        searcher = self._searcher()
        names, texts = labels_and_items(queries, "queries")
        listed = checked_texts(texts)
        k = check_count("k", k)
        workers = thread_count(workers)
        if frame_library(as_frame):
            names = index_names(queries) or (listed if names is texts else names)
            hits = tables.hits_table(self, listed, names, k, among, ranking, workers, progress)
            _warn_of(hits.corrections)
            return hits.table.to_frame(as_frame)
        found = searcher.best(listed, k, among, ranking, workers, progress)
        _warn_of(found.corrections)
        return found.positions, found.scores

    def explain_search(
        self,
        query: str,
        k: int = 10,
        among: Iterable[Id] | None = None,
        *,
        ranking: Ranking = "default",
    ) -> "SearchExplanation":
        """The hits of `search`, each with its best passage and the parts of its score.

        Args:
            query: Some words. A phrase in double quotes must occur, and a `-word` must not.
            k: The most hits to give.
            among: The ids of the only texts to consider, or a Boolean mask of the corpus.
            ranking: As for `search`.

        Returns:
            The `hits`, and the `corrections` of any typos. It prints as text.

        Example:
            >>> space = semkin.DocumentSpace().fit(["Ask your doctor", "Kubernetes is down"])
            >>> found = space.explain_search("kubernets")
            >>> found.corrections, found.hits[0].marked()
            ({'kubernets': 'kubernetes'}, '[Kubernetes] is down')
        """
        searcher = self._searcher()
        k = min(check_count("k", k), len(searcher.corpus.ids))
        return searcher.explained(_checked_query(query), k, among, ranking)

    @overload
    def duplicates(
        self,
        threshold: float = DUPLICATE_THRESHOLD,
        *,
        against: Iterable[str] | None = None,
        workers: Any = None,
        progress: bool = False,
    ) -> list[tuple[Id, Id, float]]: ...
    @overload
    def duplicates(
        self,
        threshold: float = DUPLICATE_THRESHOLD,
        *,
        against: Iterable[str] | None = None,
        workers: Any = None,
        progress: bool = False,
        as_frame: AsFrame,
    ) -> DataFrame: ...
    def duplicates(
        self,
        threshold: float = DUPLICATE_THRESHOLD,
        *,
        against: Iterable[str] | None = None,
        workers: Any = None,
        progress: bool = False,
        as_frame: AsFrame = False,
    ) -> Any:
        """The pairs of the corpus that are nearly the same. None is missed.

        The score alone decides. To choose what to drop, use `duplicate_groups`, which also looks
        at how two texts differ, and makes one group where a thousand copies make 499,500 pairs.

        Args:
            threshold: The lowest score to keep.
            against: Other texts, to find the pairs between the corpus and these instead. A
                mapping's keys, a pandas index or else their positions are their ids.
            workers: A number of threads (by default, one for each core).
            progress: Show a bar on standard error.
            as_frame: True for a pandas frame of the pairs with their texts, or `"polars"`.

        Returns:
            A list of (earlier id, later id, score), best first. The texts of `against` count as
            later.

        Example:
            >>> texts = ["The printer jams", "Refund me", "My printer jammed"]
            >>> semkin.DocumentSpace().fit(texts).duplicates(0.5)[0][:2]
            (0, 2)
        """
        library = frame_library(as_frame)
        table = tables.duplicates_table(self, threshold, Run(workers, None, progress), against)
        return table.to_frame(as_frame) if library else list(table.rows("a", "b", "score"))

    @overload
    def duplicate_groups(
        self, threshold: float = DUPLICATE_THRESHOLD, *, workers: Any = None, progress: bool = False
    ) -> list[list[Id]]: ...
    @overload
    def duplicate_groups(
        self,
        threshold: float = DUPLICATE_THRESHOLD,
        *,
        workers: Any = None,
        progress: bool = False,
        as_frame: AsFrame,
    ) -> DataFrame: ...
    def duplicate_groups(
        self,
        threshold: float = DUPLICATE_THRESHOLD,
        *,
        workers: Any = None,
        progress: bool = False,
        as_frame: AsFrame = False,
    ) -> Any:
        """The texts of the corpus that are nearly the same, in groups with one to keep.

        Texts are taken in order. Each joins the kept text that it is most like, if they reach the
        threshold, and is otherwise kept itself. So small changes never add up to a chain between
        different texts. To keep the newest or the longest, fit the texts in that order.

        From a threshold of 0.9 up, texts that say different things are kept apart, whatever their
        score: Large and Small, $100 and $200, "works" and "does not work", A to B and B to A.
        Below 1, short texts that differ only in typos are joined, whatever their score.

        Args:
            threshold: The lowest score between a text and the one that is kept in its place.
            workers: A number of threads (by default, one for each core).
            progress: Show a bar on standard error.
            as_frame: True for a pandas frame with a row for each text in a group, or `"polars"`.

        Returns:
            Lists of two or more ids in the corpus's order, so that the one to keep is first.

        Example:
            >>> texts = ["The printer jams", "Refund me", "the printer jams!", "The printer jams"]
            >>> semkin.DocumentSpace().fit(texts, ids=["a", "b", "c", "d"]).duplicate_groups()
            [['a', 'c', 'd']]
        """
        run = Run(workers, None, progress)
        if frame_library(as_frame):
            return tables.groups_table(self, threshold, run).to_frame(as_frame)
        return tables.listed_groups(self, threshold, run)

    def cluster(
        self, k: int | None = None, *, seed: int = 0, workers: Any = None, progress: bool = False
    ) -> "Clustering":
        """Group the corpus by subject.

        Args:
            k: The number of clusters; by default, as many as suit the corpus. Equal texts are
                never parted, so there may be fewer.
            seed: The same seed gives the same clusters.
            workers: A number of threads (by default, one for each core), or a Dask client.
            progress: Show a bar on standard error.

        Returns:
            Each text's cluster as `labels`, and each cluster's size and terms as `clusters`.

        Example:
            >>> texts = ["My printer jams", "The printer is jammed", "Refund me", "I want a refund"]
            >>> semkin.DocumentSpace().fit(texts).cluster(k=2).labels.tolist()
            [0, 0, 1, 1]
        """
        from semkin.documents.clustering.clusters import cluster

        return cluster(self._corpus_to("cluster"), k, seed, Run(workers, None, progress))

    def transform(
        self, texts: Iterable[str], *, workers: Any = None, progress: bool = False
    ) -> Any:
        """The vectors of texts. `onto`, `best-match` and `hybrid` have none.

        Args:
            texts: Strings, or a table with one column of them.
            workers: A number of threads (by default, one for each core), or a Dask client.
            progress: Show a bar on standard error.

        Returns:
            A row for each text: dense with `dims` or `ssm`, and otherwise a SciPy CSR array.

        Example:
            >>> space = semkin.DocumentSpace("tfidf").fit(["red wine", "red apples"])
            >>> space.transform(["apples"]).data
            array([1.])
        """
        method = self._method
        listed = checked_texts(scikit_learn.one_column(texts))
        batch = encoded(method, listed, Run(workers, None, progress))
        vectors = method.vectors(batch)
        report_unusable(self._settings, method.usable(batch), None)
        return self._as_output(vectors, texts)

    def fit_transform(self, texts: Iterable[str], y: object = None) -> Any:
        """Take these texts as the corpus, and give their vectors.

        Args:
            texts: Strings, or a table with one column of them.
            y: Ignored. It is there for scikit-learn's pipelines.

        Returns:
            A row for each text, as from `transform`.

        Example:
            >>> texts = ["My printer jams", "The printer is jammed", "Refund me", "I want a refund"]
            >>> semkin.DocumentSpace(dims=2).fit_transform(texts).shape
            (4, 2)
        """
        corpus = self.fit(texts)._corpus_to("transform")
        # Later steps may write to the vectors, which may be the corpus's own.
        return self._as_output(corpus.method.vectors(corpus.batch).copy(), texts)

    def set_output(
        self, *, transform: Literal["default", "pandas", "polars"] | None = None
    ) -> Self:
        """Choose what `transform` and `fit_transform` return, as in scikit-learn.

        Args:
            transform: `"pandas"` or `"polars"` for a data frame, `"default"` for an array, or
                None to change nothing. Only pandas can hold sparse vectors.

        Returns:
            The space itself.

        Example:
            >>> space = semkin.DocumentSpace("tfidf").set_output(transform="pandas")
            >>> sorted(space.fit_transform(["red wine", "red apples"]).columns)[:2]
            ['apple', 'red']
        """
        if transform is not None:
            check_choice("output", transform, scikit_learn.OUTPUTS)
            self._sklearn_output_config = {"transform": transform}
        return self

    def _as_output(self, vectors: Any, texts: Any) -> Any:
        library = self._sklearn_output_config.get("transform", "default")
        if library == "default":
            return vectors
        return scikit_learn.as_frame(library, vectors, self.get_feature_names_out(), texts)

    def get_feature_names_out(self, input_features: object = None) -> Array:
        """The name of each column of `transform`, in a fitted space.

        A term's column has its name, which for a stop word starts with an underscore. That of a
        defining word starts with `gloss:`, that of a trigram with `letters:`, and that of two
        adjacent words with `pair:`. Dense columns are numbered from `svd0` and `encoder0` up.

        Args:
            input_features: Ignored. It is there for scikit-learn's pipelines.

        Returns:
            An array of distinct strings.

        Example:
            >>> space = semkin.DocumentSpace("tfidf").fit(["Cats purr", "A cat hunts"])
            >>> sorted(space.get_feature_names_out())
            ['_a', 'cat', 'hunt', 'purr']
        """
        corpus = self._corpus_to("name features after")
        return np.array(corpus.method.feature_names(corpus.batch, tuple(corpus.texts)), object)

    def set_params(self, **parameters: Any) -> Self:
        """Change parameters, and forget the corpus.

        Args:
            **parameters: New values for any of the arguments of `DocumentSpace`.

        Returns:
            The space itself.

        Example:
            >>> semkin.DocumentSpace().set_params(method="tfidf")
            DocumentSpace(method='tfidf')
        """
        for name in parameters:
            check_choice("parameter", name, _PARAMETERS)
        for name, value in parameters.items():
            setattr(self, name, value)
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return self._corpus is not None

    def __sklearn_tags__(self) -> Any:
        return scikit_learn.tags(
            needs_fit=self.method in ("ssm", "hybrid") or self.dims is not None
        )

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The arguments that the space was made with, as scikit-learn asks for them.

        Args:
            deep: Ignored.

        Returns:
            Each one's value, by name.

        Example:
            >>> semkin.DocumentSpace(dims=50).get_params()["dims"]
            50
        """
        return {name: getattr(self, name) for name in _PARAMETERS}

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_kept": {}, "_prepared_searcher": None}

    def __repr__(self) -> str:
        given = {name: value for name, value in self.get_params().items() if value is not None}
        return f"DocumentSpace({', '.join(f'{n}={value!r:.60}' for n, value in given.items())})"

    def _comparison(self, raises: bool = False, **options: Any) -> Comparison:
        self._check(options)
        settings = self._settings.with_measure(options.get("measure"))
        return DocumentComparison(settings, self._method, self._corpus, raises)

    def _listing(self, items: Iterable[Any], all_labels: bool = False) -> Listing:
        """The columns by which a data frame shows some texts: for the corpus, its ids.

        `all_labels` is for concepts, and means nothing here.
        """
        return tables.corpus_listing(self) if items is self.texts else super()._listing(items)

    def _found_listing(self, labels: list[Any]) -> Listing:
        """Likewise for the results of `nearest`, which are the ids of the corpus's texts."""
        return tables.listing_by_id(self, labels)

    def _prepare(self, options: Mapping[str, Any]) -> tuple[Comparison, bool, Run]:
        """Check a verb's keywords, with the texts' own default for `on_unknown`.

        For a text with no usable word, the caller's `"raise"` gives an error and `"nan"` silence.
        One empty cell should not stop a whole table, so the default is a warning.
        """
        rule = options.get("on_unknown")
        raises = rule == "raise"
        if rule is None:
            # Any rule but "nan" makes the comparison report such texts: without `raises`, it warns.
            rule = "raise"
        return super()._prepare({**options, "on_unknown": rule, "raises": raises})

    def _job(self, rows: Any, cols: Any, options: Mapping[str, Any]) -> tuple[Job, Run]:
        comparison, strict, run = self._prepare(options)
        texts = cast(DocumentComparison, comparison)
        left = texts.batch_of(rows, "rows", strict, run.threads)
        right = left if cols is None else texts.batch_of(cols, "cols", strict, run.threads)
        return Job(comparison, texts.remaker(), left, right), run


def check_parameters(space: DocumentSpace) -> None:
    """Refuse wrong parameters now, where the space would wait until they are used."""
    space._comparison()


def keep_readings(space: DocumentSpace, readings: list[Any]) -> None:
    """Have `save` store how the command read the space's files."""
    space._readings = readings


def _checked_query(query: object) -> str:
    if not isinstance(query, str):
        raise InputError(f"a query is one string, not {query!r:.60}; search_many takes several")
    return query


def _warn_of(corrections: dict[str, str]) -> None:
    if corrections:
        from semkin.documents.search.hits import described

        warnings.warn(described(corrections), SemkinWarning, stacklevel=3)
