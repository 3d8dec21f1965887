"""Looks words up for sense disambiguation: which senses a word may have when it is taken alone, and
how common each one is.

A *word type* is a spelling or a phrase that is looked up once for all its uses. The result is a
table of `Candidates`, with a row for each sense of each word type. Spellings come as rows of the
reader's `Vocabulary`, whose `column(f)` calls `f` for new rows and keeps the values. `Entries`
serves any lexicon. `EnglishEntries` adds rules for function words and capitals, and the inputs of
the part-of-speech model in `word_classes.py`.

That model is a hidden Markov model whose states are `CLASSES` of words. A *closed* class, such as
the articles, lists its words. An *open* class is a part of speech in one form: `n-s` for plural
nouns, `v-ed` for past forms. A word's *emission* is its chance among the words of a class. *Tags*
are tag counts. A *function word* is a word of a closed class.
"""

import numpy as np

from semkin.engine.arrays import Array, owners, places_of, run_heads, run_positions
from semkin.engine.storage.strings import picked
from semkin.senses import word_classes as classes
from semkin.senses.idioms import Idioms
from semkin.senses.lexemes import Candidates, flattened
from semkin.senses.personal_names import PersonalNames
from semkin.senses.usage import usage_tables
from semkin.senses.word_classes import ADVERB, CLASSES, NOUN, NUMBER_OF, PARTS_OF_SPEECH, VERB
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.taxonomy.lexicon.language_codes import is_english
from semkin.taxonomy.lexicon.spelling import word_key
from semkin.text import english, flags
from semkin.text.numerals import DIGITS
from semkin.text.stop_words import stop_words
from semkin.text.vocabulary import Vocabulary

_INFLECTED_SHARE = 0.25
"""A base form's tags count for this much beside those of the very form: `glass` for `glasses`."""
_NUMBER_WORDS = {digits: word for word, digits in DIGITS.items()}
"""The wordnet has its tag counts for `three`, and not for `3`."""
_POSSESSIVES = tuple(apostrophe + letter for apostrophe in "'’´ʼ" for letter in "sS")
_NO_CONTENT = flags.PUNCTUATION | flags.SIGN | flags.STOP_WORD | flags.NEGATION | flags.NUMBER
_OPEN = -1
"""The `closed_class` of a word that is in none."""
_GRAMMAR = np.dtype(
    [
        ("closed_class", np.int8),
        ("verb_class", np.int8),  # Its class if it is an inflected verb.
        ("guessed_class", np.int8),  # Its class if the lexicon lacks it.
        ("is_past_as_base", bool),  # As `put` is.
        ("is_possessive", bool),
    ]
)
"""What a spelling shows of a word's class. Classes are positions in `CLASSES`."""
_UNINFLECTED_CLASSES = np.array([NUMBER_OF[pos] for pos in PARTS_OF_SPEECH])
_POS_OF_CLOSED = {**dict.fromkeys(classes.AUXILIARIES, "v"), "number": "na"}
"""The closed classes whose words have senses, and in which parts of speech."""
_STAYS_CLOSED = np.array(
    [[pos in _POS_OF_CLOSED.get(name, "") for pos in PARTS_OF_SPEECH] for name in (*CLASSES, "")]
)
"""The same as a mask of classes by parts of speech, with a last row for `_OPEN`."""


class Entries:
    """Looks up the rows of a reader's vocabulary in a lexicon of any language."""

    def __init__(self, knowledge: KnowledgeBase, language: str | None) -> None:
        self.lexicon = knowledge.lexicon(language)
        self._is_english = is_english(language or knowledge.languages[0])
        self._is_readers_language = self.lexicon is knowledge.lexicon()
        self._stop_words = stop_words(knowledge, language)
        graph = knowledge.graph
        self._group_of_concept = graph.group  # In a wordnet, a group is a part of speech.
        self._pos_of_group = np.full(len(graph.group_names), NOUN, np.int8)
        if knowledge.is_wordnet:
            for group, name in enumerate(graph.group_names):
                if name in PARTS_OF_SPEECH:
                    self._pos_of_group[group] = PARTS_OF_SPEECH.index(name)

    def pos_of(self, senses: Array) -> Array:
        """The part of speech of each sense. Outside a wordnet, all are nouns."""
        return np.asarray(self._pos_of_group[self._group_of_concept[self.lexicon.concepts[senses]]])

    def of_rows(self, vocabulary: Vocabulary, rows: Array) -> Candidates:
        """Look up some rows of the vocabulary. Word type `i` is `rows[i]`."""
        senses, sizes = flattened(picked(vocabulary.column(self._senses), rows))
        return self.of_senses(senses, sizes, vocabulary.column(self._words)[rows])

    def of_words(self, words: Array) -> Candidates:
        """Look up some words by their numbers in the lexicon. Word type `i` is `words[i]`."""
        starts, senses = self.lexicon.readings  # Each word's senses, with its base forms' too.
        positions, sizes = run_positions(starts, words)
        return self.of_senses(senses[positions], sizes, words)

    def of_senses(self, senses: Array, sizes: Array, words: Array) -> Candidates:
        """Weigh senses that have been looked up. Word type `i` has the next `sizes[i]` of them.

        `words[i]` is the number of that very spelling in the lexicon, or -1. Any sense that is not
        listed under it belongs to a base form.
        """
        types = owners(sizes)
        pos = self.pos_of(senses)
        # For the word -1 this range runs from the last start back to 0, and so holds no sense.
        first_senses = self.lexicon.sense_starts[words][types]
        stop_senses = self.lexicon.sense_starts[words + 1][types]
        is_inflected = (senses < first_senses) | (senses >= stop_senses)
        # A lexeme is a word type in one part of speech. Where it has senses of its very spelling,
        # those of its base forms count for less.
        lexemes = (run_heads(types) | run_heads(pos)).cumsum()
        has_uninflected = np.bincount(lexemes, ~is_inflected)[lexemes] > 0
        weights = self.lexicon.weights(senses)
        weights[is_inflected & has_uninflected] *= _INFLECTED_SHARE
        return Candidates(types, senses, pos, weights, is_inflected)

    def _words(self, vocabulary: Vocabulary, rows: slice) -> Array:
        """The number of each row in the lexicon, or -1."""
        return self.lexicon.keys.find_all(vocabulary.norms[rows], 1)

    def _senses(self, vocabulary: Vocabulary, rows: slice) -> list[tuple[int, ...]]:
        """The senses of each row. Only what is surely a content word has any."""
        spellings = vocabulary.spellings[rows]
        token_flags = vocabulary.flags[rows].tolist()
        if not self._is_readers_language:
            return list(map(self._foreign_senses, spellings, token_flags))
        norms = vocabulary.norms[rows]
        lemmas = vocabulary.lemmas[rows]
        return list(map(self._native_senses, spellings, norms, lemmas, token_flags))

    def _native_senses(
        self, spelling: str, norm: str, lemma: str, token_flags: int
    ) -> tuple[int, ...]:
        """For the reader's own language: the senses of the spelling, the norm or else the lemma."""
        if token_flags & _NO_CONTENT:
            return ()
        if self._is_english and classes.closed_class(norm, token_flags):
            return ()
        look_up = self.lexicon.senses
        return look_up(spelling) or look_up(norm) or look_up(lemma)

    def _foreign_senses(self, spelling: str, token_flags: int) -> tuple[int, ...]:
        """For a language that the reader does not know, whose norms and lemmas are of no use."""
        if token_flags & (flags.PUNCTUATION | flags.NUMBER):
            return ()
        return () if word_key(spelling) in self._stop_words else self.lexicon.senses(spelling)


class EnglishEntries(Entries):
    """Looks up words in an English wordnet, with rules for function words and capitals."""

    def __init__(self, knowledge: KnowledgeBase) -> None:
        super().__init__(knowledge, None)
        lexicon = self.lexicon
        pos = self.pos_of(np.arange(len(lexicon.concepts)))
        tags = lexicon.counts if lexicon.counts.any() else None
        self._tags_of_pos = np.bincount(pos, tags, len(PARTS_OF_SPEECH)) + 1
        self._pos_of_sense = pos.data  # A memoryview, which is quicker for one value at a time.
        self.idioms = Idioms(lexicon, pos == ADVERB)
        usage = usage_tables(knowledge)
        self._needs_capital = usage["needs_capital"]
        """For each sense, whether the wordnet always writes its word with a capital."""
        self._takes_capital = usage["takes_capital"]
        """For each sense, whether it ever does."""
        self._personal_names = PersonalNames.of(knowledge, lexicon)
        self._is_human = np.zeros(knowledge.graph.concept_count, bool)
        if knowledge.lexnames:  # WordNet's broad categories, its *lexicographer files*.
            files, file_of_concept = knowledge.lexnames
            self._is_human = np.equal(files, "noun.person")[file_of_concept]

    def _words(self, vocabulary: Vocabulary, rows: slice) -> Array:
        """As in `Entries`, but a row is looked up as `_keys` writes it, and not by its norm."""
        return self.lexicon.keys.find_all(vocabulary.column(_keys)[rows], 1)

    def _senses(self, vocabulary: Vocabulary, rows: slice) -> list[tuple[int, ...]]:
        """The senses of each row. Unlike in `Entries`, numbers and function words may have some."""
        grammar = vocabulary.column(_grammar)[rows]
        return list(
            map(
                self._senses_of,
                vocabulary.column(_keys)[rows],
                vocabulary.flags[rows].tolist(),
                grammar["closed_class"].tolist(),
                grammar["is_possessive"].tolist(),
            )
        )

    def _senses_of(
        self, key: str, token_flags: int, closed_class: int, is_possessive: bool
    ) -> tuple[int, ...]:
        """The senses of one spelling, which is given as `_keys` writes it."""
        if closed_class != _OPEN:
            # A function word has senses in few parts of speech, if any: `can` only as a noun.
            allowed = classes.ALSO_OPEN.get(key) or _POS_OF_CLOSED.get(CLASSES[closed_class], "")
            return self._senses_as(key, allowed) if token_flags & flags.KNOWN else ()
        if not token_flags & (flags.KNOWN | flags.ACRONYM) or len(key) < 2:
            return ()
        if token_flags & flags.ACRONYM:  # `AIDS` is no form of `aid`.
            word = self.lexicon.keys.find(key)
            return tuple(range(*self.lexicon.sense_starts[word : word + 2])) if word >= 0 else ()
        if key in english.HONORIFICS and not token_flags & flags.ALL_CAPITALS:
            return ()
        # `ALSO_NOUNS` are stop words, which get this far only where they were read as nouns.
        is_noun = is_possessive or key in english.ALSO_NOUNS
        return self._senses_as(key, "n") if is_noun else self.lexicon.senses(key)

    def _senses_as(self, key: str, allowed: str) -> tuple[int, ...]:
        """A word's senses in the parts of speech whose letters are `allowed`."""
        senses = self.lexicon.senses(key) if allowed else ()
        pos_of = self._pos_of_sense
        return tuple(sense for sense in senses if PARTS_OF_SPEECH[pos_of[sense]] in allowed)

    def are_possessive(self, vocabulary: Vocabulary) -> Array:
        """Whether each row of the vocabulary ends in `'s`."""
        return np.asarray(vocabulary.column(_grammar)["is_possessive"])

    def emissions(self, vocabulary: Vocabulary, rows: Array, candidates: Candidates) -> Array:
        """A matrix of word types by `CLASSES`: the chance of the word among those of the class.

        Word type `i` is `rows[i]` of the vocabulary, and `candidates` has its senses.
        """
        grammar = vocabulary.column(_grammar)[rows]
        emissions = self._emissions_of_senses(grammar, candidates)

        is_closed = grammar["closed_class"] != _OPEN
        closed_classes = grammar["closed_class"][is_closed]
        emissions[is_closed, closed_classes] = classes.CLOSED_EMISSIONS[closed_classes]

        # A verb such as `put` is as likely among the past forms as among the base forms.
        is_past_as_base = grammar["is_past_as_base"]
        emissions[is_past_as_base, NUMBER_OF["v-ed"]] = emissions[is_past_as_base, NUMBER_OF["v"]]

        # A word with no class so far may be a noun, or what its spelling suggests.
        is_unknown = ~emissions.any(axis=1)
        emissions[is_unknown, NUMBER_OF["n"]] = 1
        emissions[is_unknown, grammar["guessed_class"][is_unknown]] = 1

        # The model has two states for adjectives, and they emit the same words.
        emissions[:, NUMBER_OF["a-before-noun"]] = emissions[:, NUMBER_OF["a"]]
        return emissions

    def _emissions_of_senses(self, grammar: Array, candidates: Candidates) -> Array:
        """Each sense adds its share of all the tags of its part of speech to one open class."""
        types, _, pos, weights, is_inflected = candidates
        open_classes = _UNINFLECTED_CLASSES[pos]
        open_classes[(pos == NOUN) & is_inflected] = NUMBER_OF["n-s"]
        open_classes[(pos == NOUN) & grammar["is_possessive"][types]] = NUMBER_OF["n-'s"]
        is_inflected_verb = (pos == VERB) & is_inflected
        open_classes[is_inflected_verb] = grammar["verb_class"][types[is_inflected_verb]]
        # `have` stays in its own class even as a verb, and `three` even as an adjective.
        is_open = ~_STAYS_CLOSED[grammar["closed_class"][types], pos]
        shares = is_open * weights / self._tags_of_pos[pos]
        # Sum the shares in a flat matrix of word types by classes.
        cells = types * len(CLASSES) + open_classes
        sums = np.bincount(cells, shares, len(grammar) * len(CLASSES))
        return sums.astype(float, copy=False).reshape(len(grammar), -1)

    def are_obscure_names(self, senses: Array) -> Array:
        """Whether each sense always has a capital and has no tag count."""
        return np.asarray(self._needs_capital[senses] & (self.lexicon.counts[senses] == 0))

    def as_capitalised(self, candidates: Candidates, has_capital: Array) -> Candidates:
        """From each word type that `has_capital`, drop the noun senses that never have one:
        `Apple` is no fruit.

        A word whose first sense is a kind of person, such as `Chairman`, is taken for a title. It
        keeps all its senses, unless one of them is a name.
        """
        types, senses, pos, _, _ = candidates
        is_name = (pos == NOUN) & self._takes_capital[senses]
        is_human = self._is_human[self.lexicon.concepts[senses]]
        is_title = candidates.any_of_type(run_heads(types) & is_human)
        keeps_all = ~has_capital[types] | (is_title & ~candidates.any_of_type(is_name))
        return candidates.where(keeps_all | is_name | (pos != NOUN))

    def as_lower_case(self, candidates: Candidates, in_lower_case: Array) -> Candidates:
        """From each word type `in_lower_case` that is also a common word, drop people's names:
        `crane` is not Stephen Crane. The senses that were ranked after a name gain weight."""
        types, senses, _, weights, _ = candidates
        if not self._personal_names.are_among(senses):
            return candidates
        sizes = np.bincount(types, minlength=len(in_lower_case))
        reranked, is_name = self._personal_names.put_last(senses, sizes, in_lower_case)
        # `reranked` has the lexicon's weights with the names ranked last. Scale by the change, so
        # that the discount for base forms stays.
        is_common = candidates.any_of_type(~self._needs_capital[senses] & ~is_name)
        weights = np.where(is_common, weights * reranked / self.lexicon.weights(senses), weights)
        return candidates._replace(weights=weights).where(~(is_name & is_common))


def _keys(vocabulary: Vocabulary, rows: slice) -> list[str]:
    """The spelling under which the lexicon would list each row: `three` for `3`, and `a.m.` with
    the periods that tell it from `am`."""
    keys = vocabulary.norms[rows]
    token_flags = vocabulary.flags[rows]
    for place in places_of(token_flags & flags.NUMBER).tolist():
        keys[place] = _NUMBER_WORDS.get(keys[place], keys[place])
    for place in places_of(token_flags & flags.ACRONYM).tolist():
        if "." in vocabulary.spellings[rows.start + place]:
            keys[place] = ".".join(keys[place]) + "."
    return keys


def _grammar(vocabulary: Vocabulary, rows: slice) -> Array:
    """A record of `_GRAMMAR` for each row."""
    columns = vocabulary.spellings[rows], vocabulary.norms[rows], vocabulary.flags[rows].tolist()
    return np.array(list(map(_grammar_of, *columns)), _GRAMMAR)


def _grammar_of(spelling: str, norm: str, token_flags: int) -> tuple[int, int, int, bool, bool]:
    """The fields of `_GRAMMAR` for one spelling. Any that ends in `'s` counts as possessive."""
    is_possessive = spelling.endswith(_POSSESSIVES)
    closed_class = classes.closed_class(norm, token_flags)
    if norm in english.STOP_WORDS and not token_flags & flags.STOP_WORD:
        closed_class = None  # The reader has found it to be a noun: `the can`, `US sales`.
    elif norm == "let" and is_possessive:
        closed_class = "modal"  # `let's go`
    return (
        _OPEN if closed_class is None else NUMBER_OF[closed_class],
        NUMBER_OF[classes.inflected_verb_class(norm)],
        NUMBER_OF["n-'s" if is_possessive else classes.guessed_class(norm)],
        norm in classes.PAST_AS_BASE,
        is_possessive,
    )
