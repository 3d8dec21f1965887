"""Sources of information content, which a measure takes as `ic`.

The rarer a concept is, counting all below it, the more information it carries (Resnik 1995).

- `"annotations"`: the annotated items at or below a concept. The default, if there are any.
- `"annotation-rows"`: the file's rows at or below a concept, also those with excluded evidence.
- `"brown"` or `"semcor"`: embedded counts of a corpus. Brown's are the default on WordNet 3.0.
- `"seco"`, `"sanchez"` or `"zhou"`: the hierarchy alone. Seco's is the default elsewhere.
- A file or a mapping of counts, `Counts` or `Texts`: your own, matched anew to each taxonomy.
"""

import math
import warnings
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain
from numbers import Real
from typing import Any, TypeAlias

import numpy as np

from semkin.engine.arrays import Array
from semkin.errors import InputError, SemkinWarning, quoted
from semkin.taxonomy.closures import summed_upward
from semkin.taxonomy.concept_names import find_concepts, item_text
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.taxonomy.lexicon.lexicon import Lexicon
from semkin.taxonomy.lexicon.morphy import detached
from semkin.taxonomy.lexicon.spelling import word_key

__all__ = ["Counts", "Texts"]

Frequencies: TypeAlias = tuple[Array, Array]
"""The count of each node with all below it, and the total of each part of speech or namespace.

The nodes are the concepts and any virtual roots. `graph.group` says which total each belongs to.
"""


class Corpus(ABC):
    """An immutable source of counts, to give as a measure's `ic`."""

    def __init__(self, title: str, data: Any) -> None:
        # `data` is the counts or the texts, as a tuple. A measure is hashed on every call, and its
        # `ic` with it, so that hash is worked out once and kept.
        self._title = title
        self._data = data
        self._hash = hash(data)

    @abstractmethod
    def _frequencies(self, knowledge: KnowledgeBase) -> Frequencies:
        """These counts, matched to the concepts of one taxonomy."""

    def __eq__(self, other: Any) -> bool:
        if type(other) is not type(self):
            return False
        return bool(self._title == other._title and self._data == other._data)

    def __hash__(self) -> int:
        return self._hash

    def __repr__(self) -> str:
        return self._title

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Strings hash differently in each process, so unpickling works the hash out again.
        Corpus.__init__(self, state["_title"], state["_data"])

    def _mismatch(
        self, knowledge: KnowledgeBase, ids: Iterable[str], concepts: Array
    ) -> InputError:
        """The error for unknown ids. `concepts` has each id's concept, or -1."""
        unknown = [key for key, concept in zip(ids, concepts.tolist(), strict=True) if concept < 0]
        return InputError(
            f"{self} was made for another taxonomy or version: {knowledge.title} lacks "
            f"{len(unknown):,} of its {len(concepts):,} concepts, such as {quoted(unknown[:3])}"
        )

    def _of_words(self, knowledge: KnowledgeBase, senses: list[Any], counts: Array) -> Frequencies:
        """The frequencies, from a list of senses and a count for each word.

        Each word's count is shared equally among its senses.
        """
        sizes = np.fromiter(map(len, senses), np.int64, len(senses))
        all_senses = np.fromiter(chain.from_iterable(senses), np.int64)
        shares = (counts / np.maximum(sizes, 1)).repeat(sizes)
        return self._of_concepts(knowledge, knowledge.lexicon().concepts[all_senses], shares)

    def _of_concepts(self, knowledge: KnowledgeBase, concepts: Array, counts: Array) -> Frequencies:
        """The frequencies, from a count for each of `concepts`, which may have repeats."""
        if not counts.any():
            raise InputError(f"nothing in {self} counts for a word or concept of {knowledge.title}")
        graph = knowledge.graph
        direct_counts = np.bincount(concepts, counts, graph.node_count)
        totals = np.bincount(graph.group, direct_counts, len(graph.group_names))
        return summed_upward(knowledge, direct_counts), totals


class Counts(Corpus):
    """How often each concept, or each word, occurs by itself: not counting those below it.

    Give it, or just the mapping, as a measure's `ic`.

    Args:
        counts: A number from 0 up for each concept, or for each word. A word's count is shared
            equally among its senses.
        title: What explanations and errors call it.

    Example:
        >>> edges = [("cat", "pet"), ("dog", "pet"), ("pet", "animal"), ("eel", "animal")]
        >>> resnik = semkin.measures.Resnik(ic=Counts({"cat": 1, "dog": 1, "eel": 6}))
        >>> round(semkin.from_edges(edges).concepts.similarity("cat", "dog", measure=resnik), 3)
        1.386
    """

    def __init__(self, counts: Mapping[Any, float], title: str = "") -> None:
        if not hasattr(counts, "items"):
            raise InputError("counts are a mapping from words or concepts to numbers")
        pairs: list[tuple[str, float]] = []
        for item, count in counts.items():
            if not (isinstance(count, Real) and 0 <= float(count) < math.inf):
                raise InputError(f"the count of {item!r} must be a number from 0 up, not {count!r}")
            pairs.append((item_text(item), float(count)))
        if sum(count for _, count in pairs) == math.inf:
            raise InputError("the sum of the counts is too large")
        super().__init__(title or f"the counts of {len(pairs):,} items", tuple(sorted(pairs)))

    def _frequencies(self, knowledge: KnowledgeBase) -> Frequencies:
        items = [item for item, _ in self._data]
        counts = np.array([count for _, count in self._data])
        concepts = find_concepts(knowledge, items)
        is_concept = concepts >= 0
        if is_concept.all():
            return self._of_concepts(knowledge, concepts, counts)
        senses = _senses(knowledge.lexicon(), items)
        is_word = np.array(list(map(bool, senses)))
        if is_concept.sum() > is_word.sum():  # They are meant as concepts, and some are unknown.
            raise self._mismatch(knowledge, items, concepts)
        frequencies = self._of_words(knowledge, senses, counts)
        if not is_word.all():
            unknown = quoted([items[i] for i in np.flatnonzero(~is_word).tolist()], 5)
            warnings.warn(f"{self}: left unknown words out: {unknown}", SemkinWarning, stacklevel=2)
        return frequencies


class Texts(Corpus):
    """Texts in which to count the taxonomy's words. The longest term at each place counts.

    Give it as a measure's `ic`.

    Args:
        texts: Any number of strings. Words that the taxonomy lacks are left out.
        title: What explanations and errors call it.

    Example:
        >>> edges = [("cat", "pet"), ("dog", "pet"), ("pet", "animal"), ("eel", "animal")]
        >>> resnik = semkin.measures.Resnik(ic=Texts(["Cats chase dogs.", "An eel, two eels"]))
        >>> round(semkin.from_edges(edges).concepts.similarity("cat", "dog", measure=resnik), 3)
        0.693
    """

    def __init__(self, texts: Iterable[str], title: str = "") -> None:
        if isinstance(texts, str) or not isinstance(texts, Iterable) or hasattr(texts, "columns"):
            raise InputError(f"texts must be a sequence of strings, not {type(texts).__name__}")
        texts = tuple(texts)
        for position, text in enumerate(texts, 1):
            if not isinstance(text, str):
                raise InputError(f"text {position} is {text!r:.60}, not a string")
        super().__init__(title or f"{len(texts):,} texts", texts)

    def _frequencies(self, knowledge: KnowledgeBase) -> Frequencies:
        lexicon = knowledge.lexicon()
        terms = dict(sorted(Counter(_terms(self._data, lexicon)).items()))
        counts = np.fromiter(terms.values(), np.float64, len(terms))
        return self._of_words(knowledge, _senses(lexicon, list(terms)), counts)


def _terms(texts: Iterable[str], lexicon: Lexicon) -> Iterator[str]:
    """Each term of the texts: from the left, the longest phrase in the lexicon, or one token."""
    from semkin.text.cutting import cut

    # The lexicon's *keys* are its words and phrases, as `word_key` normalises them. These are the
    # first words of each phrase: `new` and `new york` for `new york city`.
    phrase_starts = {key[:space] for key in lexicon.keys if " " in key for space in _spaces(key)}
    keys = set(lexicon.keys)
    senses_of = cache(lexicon.inflected_senses)

    @cache
    def keys_of(piece: str) -> list[str]:
        """The tokens, normalised, of what stands between two spaces."""
        return list(map(word_key, cut(piece)[0]))

    @cache
    def endings(token: str) -> list[str]:
        """The forms in which this token may end a listed phrase: itself, then its base forms."""
        # `detached` takes off a noun's regular endings. Only a token that is not listed itself also
        # gets the base forms that the lexicon finds, such as `mouse` for `mice`.
        if token in keys:
            return [token, *detached(token, "n")]
        bases = (lexicon.keys[lexicon.word_of(sense)] for sense in lexicon.senses(token))
        return [token, *detached(token, "n"), *dict.fromkeys(bases)]

    for text in texts:
        tokens = [key for piece in text.split() for key in keys_of(piece)]
        phrase_end = 0
        for start, term in enumerate(tokens):
            if start < phrase_end:  # The token is part of the last phrase.
                continue
            # Lengthen `phrase` while it starts a listed one. `term` is the longest found so far.
            phrase = term
            stop = start + 1
            while phrase in phrase_starts and stop < len(tokens):
                for ending in endings(tokens[stop]):
                    if f"{phrase} {ending}" in keys:
                        term = f"{phrase} {ending}"
                        phrase_end = stop + 1
                        break
                phrase = f"{phrase} {tokens[stop]}"
                stop += 1
            if term.endswith("'s") and not senses_of(term):  # A possessive, unless listed so
                term = term[:-2]
            yield term


def _senses(lexicon: Lexicon, words: list[str]) -> list[Sequence[int]]:
    """`lexicon.senses` of each word. For a listed word, `lexicon.readings` has that as a run."""
    starts, readings = (array.data for array in lexicon.readings)
    numbers = lexicon.keys.find_all(words).tolist()
    return [
        readings[starts[number] : starts[number + 1]] if number >= 0 else lexicon.senses(word)
        for word, number in zip(words, numbers, strict=True)
    ]


def _spaces(key: str) -> list[int]:
    return [position for position, letter in enumerate(key) if letter == " "]
