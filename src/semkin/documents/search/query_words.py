"""What each distinct word of the queries is to a corpus: its term, and whether it is a typo.

The corpus numbers its *words*, which are norms and stems, and apart from those its terms. In both
numberings, -1 stands for one that the corpus lacks. A *hit* is a text that a query finds.
"""

from dataclasses import dataclass

from semkin.documents.search.corpus_words import MINOR_WORDS
from semkin.documents.search.inverted_index import InvertedIndex
from semkin.engine.kernels.indexing import CONTENT
from semkin.text import flags
from semkin.text.dictionary import Dictionary
from semkin.text.typos import any_edit, words_meant
from semkin.text.vocabulary import Vocabulary

_LONGEST_ACRONYM = 6


@dataclass(slots=True)
class QueryWord:
    """What a search needs to know of one row of the queries' vocabulary."""

    spelling: str
    norm: str
    flags: int
    term: int
    """Its term in the corpus, or that of the word that was meant, or -1."""
    is_content: bool
    """Whether a text that has only this word of the query is a hit."""
    lexicon_word: int = -1
    """Its number in the taxonomy's lexicon if its synonyms and the like are sought too, or -1."""
    correction: str = ""
    """For a typo, the word that it was taken for."""


def query_words(
    index: InvertedIndex, vocabulary: Vocabulary, rows: slice, has_minor_words: bool
) -> list[QueryWord]:
    """A `QueryWord` for each row.

    With `has_minor_words`, the `MINOR_WORDS`, such as `can` and `not`, are no content words.
    """
    corpus_words = index.words
    no_content = index.stopped | flags.PUNCTUATION  # `stopped` is the flag of a stop word.
    minor_words = MINOR_WORDS if has_minor_words else ()
    words = []
    for spelling, norm, row_flags, stem in zip(
        vocabulary.spellings[rows],
        vocabulary.norms[rows],
        vocabulary.flags[rows].tolist(),
        corpus_words.words.find_each(vocabulary.stems[rows]),
        strict=True,
    ):
        term = corpus_words.term_of(stem, row_flags & index.stopped > 0)
        is_content = not row_flags & no_content and norm not in minor_words
        words.append(QueryWord(spelling, norm, row_flags, term, is_content))
    return words


def correct_typos(unknown: list[QueryWord], index: InvertedIndex, dictionary: Dictionary) -> None:
    """Correct each `unknown` word that the corpus lacks to a close word that it has, in place.

    The `unknown` words are those that neither the dictionary nor the taxonomy has.
    """
    corpus_words = index.words.words
    term_of_norm = index.words.term_of_norm  # Its last entry, for the position -1, is -1.
    suspects = [
        word
        for word in unknown
        if not _is_code(word.spelling) and term_of_norm.item(corpus_words.find(word.norm)) < 0
    ]
    if not suspects:
        return

    def text_count(corpus_word: int) -> int:
        term = term_of_norm.item(corpus_word)
        return int(index.frequencies.item(term)) if term >= 0 else 0

    typed = [word.norm for word in suspects]
    meant = words_meant(typed, corpus_words, any_edit, text_count, allows_two_edits=True)
    for word, corpus_word in zip(suspects, meant.tolist(), strict=True):
        term = term_of_norm.item(corpus_word)
        # A word whose stem the corpus has may only be corrected to a form of that stem.
        if term >= 0 and word.term in (-1, term) and index.words.kind_of_term[term] == CONTENT:
            word.term = term
            word.correction = corpus_words[corpus_word]
            lemma = dictionary.lemma_of(word.correction)
            word.lexicon_word = index.knowledge.lexicon().keys.find(lemma)


def _is_code(word: str) -> bool:
    """Whether its capitals mark a word as a code, as in `mRNA` and `TFRC`. That is no typo."""
    return not (word[1:].islower() or (word.isupper() and len(word) > _LONGEST_ACRONYM))
