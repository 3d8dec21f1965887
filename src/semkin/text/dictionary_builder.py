"""Making the table that `dictionary.py` reads, from a lexicon and its language's lists.

The table has a row for each *form*: a word of the lexicon, an inflection of one, or a word of the
lists. Each fact is first gathered in a dict or a set of strings, and then laid out as a column:

- A form's lemma, by WordNet's rules of inflection (Morphy) and the commonness of each candidate.
- Its usual spelling, where the wordnet lists two under one concept.
- Its *seam*, where a *closed* compound such as `keyboard` may also be written with a space.
- Its flags, such as being a stop word or a given name, and its *traits*, which are further bits
  that are not copied to its tokens.

The parts of speech are `n` (noun), `v` (verb), `a` (adjective) and `r` (adverb); the last two are
*modifiers*. A *part* alone is a word of which a compound may be made. `lemma_of` gives the lemma of
each form, and `known` is those of its entries whose lemma is a word of the lexicon.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import compress

import numpy as np

from semkin.engine.arrays import Array, owners, run_heads, starts_of
from semkin.engine.storage.array_file import section
from semkin.engine.storage.strings import pack_strings
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.taxonomy.lexicon.language_codes import is_english
from semkin.taxonomy.lexicon.morphy import INFLECTED_ENDINGS, attached
from semkin.taxonomy.source import INSTANCE_OF
from semkin.text import english, flags, numerals, traits
from semkin.text.characters import is_unspaced
from semkin.text.stems import guessed_singular, stems
from semkin.text.stop_words import negations, stop_words

_LONGEST_ACRONYM = 5
_LONGEST_AMBIGUOUS = 6
"""Up to this length, two words are one word's spellings only if they share their commonest sense.
"""
_SHORTEST_PART = 3
_TAGS_OF_AN_EVERYDAY_WORD = 5
"""The least tag count of a word that counts as common."""
_BEARERS_OF_A_GIVEN_NAME = 3
"""A word is a given name if so many of the wordnet's people have it first in their names."""
_BEARERS_OF_A_CERTAIN_NAME = 10
"""With so many it is read as a name despite its other senses, unless it is an everyday word."""

_FormsByBit = dict[int, Iterable[str]]
"""For each flag or trait, the forms that have it."""


class _Words:
    """A lexicon's words, with how common each is as each part of speech.

    A word is known by its number, and its *key* is its spelling in lower case. An unknown word is
    -1, and reads an extra last row of zeros in `commonness`. A sense's weight is its tag count plus
    one over its rank among the word's senses in that part of speech.
    """

    def __init__(self, knowledge: KnowledgeBase) -> None:
        self.knowledge = knowledge
        self.lexicon = lexicon = knowledge.lexicon()
        self.keys = list(lexicon.keys)
        self.spellings = list(lexicon.spellings)
        self.number_of = dict(zip(self.keys, range(len(self.keys)), strict=True))
        self.word_of_sense = owners(np.diff(lexicon.sense_starts))
        self.tags = np.diff(starts_of(lexicon.counts)[lexicon.sense_starts])
        """Each word's tag count, over all its senses."""
        self.parts_of_speech = list(lexicon.parts_of_speech)
        width = len(self.parts_of_speech)
        # Each sense's cell in the flattened table. Only a wordnet has several columns, and there
        # a concept's `group` is its part of speech.
        cells = self.word_of_sense * width
        if knowledge.is_wordnet:
            cells += knowledge.graph.group[lexicon.concepts]
        weights = lexicon.weights(np.arange(len(cells)))
        table = np.bincount(cells, weights, (len(lexicon) + 1) * width)
        self.commonness = table.astype(np.float32).reshape(-1, width)
        """The weight of each word's senses, with a column for each part of speech."""

    def find(self, forms: Iterable[str]) -> Array:
        """The number of each form as a word, or -1."""
        return np.array([self.number_of.get(form, -1) for form in forms], np.int64)

    def weight_as(self, *parts_of_speech: str) -> Array:
        """How common each word is as any of these parts of speech."""
        chosen = np.isin(self.parts_of_speech, parts_of_speech)
        return np.asarray(self.commonness[:, chosen].sum(axis=1))

    def is_mostly(self, *parts_of_speech: str) -> Array:
        """Whether these parts of speech have more than half of each word's weight."""
        return np.asarray(2 * self.weight_as(*parts_of_speech) > self.commonness.sum(axis=1))

    def concepts(self, key: str, main_only: bool = False) -> set[int]:
        """The concepts of a word or, with `main_only`, its commonest for each part of speech."""
        word = self.number_of[key]
        senses = slice(*self.lexicon.sense_starts[word : word + 2])
        concepts = self.lexicon.concepts[senses]
        return set((concepts[self.lexicon.ranks[senses] == 1] if main_only else concepts).tolist())


def dictionary_arrays(knowledge: KnowledgeBase) -> dict[str, Array]:
    """The arrays of a `Dictionary`."""
    words = _Words(knowledge)
    language = knowledge.languages[0]
    is_english_wordnet = is_english(language) and knowledge.is_wordnet
    lemma_of, verb_forms = _lemmas(words)
    if not is_english(language):
        # Stems become forms too, but never displace a word or an inflection of the same spelling.
        lemma_of = _words_by_stem(words, lemma_of) | lemma_of
    usual_of = _usual_spellings(words, lemma_of) if is_english_wordnet else {}
    if is_english(language):
        usual_of |= english.RESPELLINGS
        usual_of |= {
            numeral: digits
            for numeral, digits in numerals.ROMAN.items()
            if numeral not in numerals.DOUBTFUL_ROMAN
        }

    is_modifier = words.is_mostly("a", "r").tolist()
    known = {form: lemma for form, lemma in lemma_of.items() if lemma in words.number_of}
    forms_by_flag: _FormsByBit = {
        **_listed_flags(knowledge),
        flags.KNOWN: known,
        flags.MODIFIER: [form for form in known if is_modifier[words.number_of[known[form]]]],
        flags.FINITE_VERB: [form for form in verb_forms if not form.endswith("ing")],
        flags.SEVERAL_WORDS: [form for form, usual in usual_of.items() if " " in usual],
    }
    if not is_english_wordnet:
        return _as_arrays(lemma_of, usual_of, {}, forms_by_flag, {})

    people = _People(words)
    parts = _compound_parts(words, known)
    brand_of, seam_of_brand = _brands(lemma_of)
    seam_of = _seams(words, parts, lemma_of, usual_of) | seam_of_brand
    forms_by_flag |= {
        flags.KNOWN: known | brand_of,
        flags.GIVEN_NAME: people.certain_names,
        flags.SURNAME: people.surnames,
        flags.EVERYDAY: people.everyday,
        flags.OPENS_COMPOUND: {form[:seam] for form, seam in seam_of.items()},
        flags.CLOSES_COMPOUND: {form[seam:] for form, seam in seam_of.items()},
    }
    forms_by_trait: _FormsByBit = {
        traits.IRREGULAR: _irregular_forms(words, lemma_of),
        traits.ALSO_ACRONYM: _acronyms(words, lemma_of),
        traits.ALSO_GIVEN_NAME: people.doubtful_names,
        traits.COMPOUND_PART: parts,
        traits.RARE_PART: _rare_parts(words, parts),
    }
    return _as_arrays(lemma_of | brand_of, usual_of, seam_of, forms_by_flag, forms_by_trait)


def _as_arrays(
    lemma_of: dict[str, str],
    usual_of: dict[str, str],
    seam_of: dict[str, int],
    forms_by_flag: _FormsByBit,
    forms_by_trait: _FormsByBit,
) -> dict[str, Array]:
    """Number all forms, and lay out each fact as a column. An extra last row serves the form -1,
    which stands for any spelling that the dictionary lacks."""
    lists = lemma_of, lemma_of.values(), usual_of, usual_of.values(), *forms_by_flag.values()
    forms = sorted(set[str]().union(*lists))
    row_of = dict(zip(forms, range(len(forms)), strict=True))

    def column_of_rows(target_of: dict[str, str]) -> Array:
        """The row of each form's target. A form with none is its own."""
        return np.array([*(row_of[target_of.get(form, form)] for form in forms), -1], np.int32)

    def column_of_bits(forms_by_bit: _FormsByBit, dtype: type) -> Array:
        column: Array = np.zeros(len(forms) + 1, dtype)
        for bit, chosen in forms_by_bit.items():
            column[[row_of[form] for form in chosen]] |= bit
        return column

    seams = np.zeros(len(forms) + 1, np.uint8)
    seams[[row_of[form] for form in seam_of]] = list(seam_of.values())
    return {
        **section("forms", pack_strings(forms, searchable=True)),
        "lemmas": column_of_rows(lemma_of),
        "usual": column_of_rows(usual_of),
        "flags": column_of_bits(forms_by_flag, np.int32),
        "traits": column_of_bits(forms_by_trait, np.uint8),
        "seams": seams,
    }


def _listed_flags(knowledge: KnowledgeBase) -> dict[int, frozenset[str]]:
    """The flags that come from the language's lists of words, each with its words."""
    language = knowledge.languages[0]
    stopped = frozenset(word for word in stop_words(knowledge) if word and not is_unspaced(word))
    if not is_english(language):
        return {flags.STOP_WORD: stopped, flags.NEGATION: negations(language)}
    return {
        flags.STOP_WORD: stopped | english.BORROWED_STOP_WORDS,
        flags.NEGATION: negations(language),
        flags.DETERMINER: english.DETERMINERS,
        flags.NUMBER_WORD: numerals.NUMBER_WORDS,
        flags.TAKES_NUMERAL: english.TAKE_NUMERALS,
    }


def _inflections(words: _Words, single_words: list[str]) -> list[str]:
    """The sorted spellings that may be inflections: by a rule, by a list, or by their ending."""
    # The lexicon lists an irregular form after its part of speech: `n mice`.
    irregular = {listed[2:] for listed in words.lexicon.exceptions[0] if " " not in listed[2:]}
    spellings = {*single_words, *irregular}
    if is_english(words.knowledge.languages[0]):
        for column, pos in enumerate(words.parts_of_speech):
            has_pos = (words.commonness[:, column] > 0).tolist()
            bases = (key for key in single_words if has_pos[words.number_of[key]])
            spellings.update(form for key in bases for form in attached(key, pos))
    return [
        form for form in sorted(spellings) if form.endswith(INFLECTED_ENDINGS) or form in irregular
    ]


def _lemmas(words: _Words) -> tuple[dict[str, str], list[str]]:
    """The lemma of each word and inflection, and a list of the inflections of verbs.

    Each part of speech proposes base forms, as `leaf` and `leave` for `leaves`. The commonest wins,
    unless the form is as common as a word of its own, as `news` is.
    """
    single_words = [key for key in words.keys if " " not in key]
    lemma_of = {word: word for word in single_words}
    forms = _inflections(words, single_words)
    # Each is a form's place in `forms`, a part of speech's column in `commonness`, and a base form.
    proposals = [
        (place, column, base)
        for column, pos in enumerate(words.parts_of_speech)
        for place, form in enumerate(forms)
        for base in words.lexicon.bases(form, pos)
    ]
    if not proposals:
        return lemma_of, []
    places = np.array([place for place, _, _ in proposals])
    columns = np.array([column for _, column, _ in proposals])
    weights = words.commonness[words.find(base for _, _, base in proposals), columns]
    # Sort each form's proposals together, the commonest first, and take that first one.
    order = np.lexsort((-weights, places))
    best_proposals = order[run_heads(places[order])]

    weights_as_words = words.commonness[words.find(forms)].sum(axis=1)
    if not words.knowledge.is_wordnet:
        # There the words are labels, and a form that is a label always stays its own lemma.
        weights_as_words[weights_as_words > 0] = np.inf
    verb_forms = []
    for best in best_proposals.tolist():
        place, column, base = proposals[best]
        if weights[best] > weights_as_words[place]:
            lemma_of[forms[place]] = base
            if words.parts_of_speech[column] == "v":
                verb_forms.append(forms[place])
    return lemma_of, verb_forms


def _words_by_stem(words: _Words, lemma_of: dict[str, str]) -> dict[str, str]:
    """The commonest word with each stem, and of equals the shortest.

    Outside English, that word is the lemma of any unlisted inflection with the stem.
    """
    commonness = words.commonness.sum(axis=1).tolist()
    listed = [form for form in lemma_of if form in words.number_of]
    # The best come last, and so overwrite the others in the dict.
    listed.sort(key=lambda form: (commonness[words.number_of[form]], -len(form)))
    return dict(zip(stems(listed, words.knowledge.languages[0]), listed, strict=True))


def _usual_spellings(words: _Words, lemma_of: dict[str, str]) -> dict[str, str]:
    """The usual spelling of each form that has another.

    That is `colors` for `colours`, `ice cream` for `icecream`, and `o'clock` for `oclock`.
    """
    usual_of = dict(_variants(words))
    # A usual spelling may have a more usual one itself, which is then taken.
    usual_of = {variant: usual_of.get(usual, usual) for variant, usual in usual_of.items()}
    # An inflection follows its lemma: its ending goes on the lemma's usual spelling. If that makes
    # no known form and no phrase, the usual spelling serves without the ending.
    for form, lemma in lemma_of.items():
        if lemma != form and lemma in usual_of and form not in usual_of:
            ending = next((end for end in INFLECTED_ENDINGS if form.endswith(end)), "")
            base = usual_of[lemma]
            inflected = base.removesuffix("e") + ending if ending != "s" else base + ending
            is_known = inflected in lemma_of or " " in inflected
            usual_of[form] = inflected if is_known else base
    # People leave out apostrophes, so `oclock` leads to `o'clock`. That is not done for a form
    # with `'s`, or where the bare spelling is another word or its plural.
    for form in lemma_of:
        bare = form.replace("'", "")
        if bare not in lemma_of and guessed_singular(bare) not in lemma_of and "'s" not in form:
            usual_of[bare] = form
    return usual_of


def _variants(words: _Words) -> Iterator[tuple[str, str]]:
    """Pairs of a word and its usual spelling: compounds written apart, then American spellings."""

    def are_synonyms(key: str, other: str, main_only: bool) -> bool:
        if other not in words.number_of:
            return False
        return bool(words.concepts(key, main_only) & words.concepts(other, main_only))

    def is_commoner(key: str, other: str) -> bool:
        return bool(words.tags[words.number_of[key]] > words.tags[words.number_of[other]])

    for key in words.keys:
        closed = key.replace(" ", "")
        if " " in key and are_synonyms(key, closed, main_only=False):
            # A spelling with a stop word is never the usual one: once stop words are dropped,
            # `on line` would be just `line`. Others are, if commoner or of over two words.
            has_only_content = english.STOP_WORDS.isdisjoint(key.split())
            if has_only_content and (is_commoner(key, closed) or key.count(" ") > 1):
                yield closed, key
    for british, american in english.BRITISH_SPELLINGS.items():
        for key in words.keys:
            if british in key and " " not in key:
                other = american.join(key.rsplit(british, 1))  # Only the last one is replaced.
                # A short word may be another's variant only in a rare sense, as `timber` is of
                # `timbre`. So short words must share their commonest sense.
                if are_synonyms(key, other, main_only=len(key) <= _LONGEST_AMBIGUOUS):
                    # Americans too write `advertise` and `aesthetic`, so the commoner one wins.
                    yield (other, key) if is_commoner(key, other) else (key, other)


def _irregular_forms(words: _Words, lemma_of: dict[str, str]) -> list[str]:
    """The irregular plurals, and the irregular verb forms that are no words of their own."""
    # An entry is a part of speech, a space and a form: `n mice`. Plurals such as `firemen` come
    # from a rule and not from that list, so they are added.
    listed = [(entry[0], entry[2:]) for entry in words.lexicon.exceptions[0]]
    listed += [("n", form) for form in lemma_of if form.endswith("men")]
    return [
        form
        for pos, form in listed
        if lemma_of.get(form, form) != form
        and (pos == "n" or (pos == "v" and form not in words.number_of))
    ]


def _acronyms(words: _Words, lemma_of: dict[str, str]) -> list[str]:
    """The acronyms that look like inflections in lower case, as `aids` does."""
    return [
        key
        for key, spelling in zip(words.keys, words.spellings, strict=True)
        if spelling.isupper() and len(key) <= _LONGEST_ACRONYM and lemma_of.get(key, key) != key
    ]


def _brands(lemma_of: dict[str, str]) -> tuple[dict[str, str], dict[str, int]]:
    """The lemma and the seam of the brands and their plurals that the wordnet lacks."""
    brand_of = {}
    seam_of = {}
    for listed in english.BRANDS:
        brand = listed.replace(" ", "")
        for form in {brand, brand + "s"} - lemma_of.keys():
            brand_of[form] = brand
            if " " in listed:
                seam_of[form] = listed.index(" ")
    return brand_of, seam_of


def _compound_parts(words: _Words, known: dict[str, str]) -> set[str]:
    """The words of which a compound may be made: those in lower case with three letters or more,
    and the nouns' plurals. Stop words and Roman numerals are left out."""
    is_noun = (words.weight_as("n") > 0).tolist()
    left_out = english.STOP_WORDS | english.NEGATIONS | english.NO_PARTS
    lemmas = {
        key
        for key, spelling in zip(words.keys, words.spellings, strict=True)
        if len(key) >= _SHORTEST_PART and key.isalpha() and spelling.islower()
        if key not in left_out and not re.fullmatch("[ivxlc]+", key)
    }
    plurals = {
        form
        for form, lemma in known.items()
        if form.endswith("s") and lemma in lemmas and is_noun[words.number_of[lemma]]
    }
    return (lemmas | plurals) - left_out


def _rare_parts(words: _Words, parts: set[str]) -> list[str]:
    """Those of the shortest parts that are seldom nouns or adjectives."""
    short = [part for part in parts if len(part) == _SHORTEST_PART]
    # The limit is a tag count, but it serves for weights: a word with no tags stays below it.
    is_rare = words.weight_as("n", "a")[words.find(short)] < _TAGS_OF_AN_EVERYDAY_WORD
    return list(compress(short, is_rare.tolist()))


def _seams(
    words: _Words, parts: set[str], lemma_of: dict[str, str], usual_of: dict[str, str]
) -> dict[str, int]:
    """The compounds that mean the same when written apart, and the length of their first part.

    Either the wordnet lists both spellings as synonyms, or it lists only the closed one and
    defines it by one of its parts. So `key board` is `keyboard`, and `car pet` is no `carpet`.
    """
    seam_of = dict(_listed_seams(words, usual_of)) | dict(_defined_seams(words, parts, lemma_of))
    # A plural has the seam of its lemma, as long as its first part is spelt as there.
    plurals = {
        form: seam_of[lemma]
        for form, lemma in lemma_of.items()
        if lemma in seam_of and form.endswith(("s", "men")) and form[: seam_of[lemma]] in lemma
    }
    return plurals | seam_of


def _listed_seams(words: _Words, usual_of: dict[str, str]) -> Iterator[tuple[str, int]]:
    """The closed compounds that the wordnet also writes apart, each with its seam."""
    for key, spelling in zip(words.keys, words.spellings, strict=True):
        if halves := re.fullmatch("([A-Z][a-z]+)[A-Z][a-z]+", spelling):  # WiFi
            yield key, len(halves[1])
        first, _, last = key.partition(" ")
        closed = first + last
        # The key has a space, it is a word without it too, and that word is not respelt with one.
        is_closed = last and closed in words.number_of and " " not in usual_of.get(closed, "")
        if is_closed and " " not in last and last not in english.PARTICLES:
            # With a stop word, it is more often just two words, so the commonest senses must agree.
            main_only = not english.STOP_WORDS.isdisjoint((first, last))
            if words.concepts(key, main_only) & words.concepts(closed, main_only):
                yield closed, len(first)


def _defined_seams(
    words: _Words, parts: set[str], lemma_of: dict[str, str]
) -> Iterator[tuple[str, int]]:
    """The nouns of two `parts` whose gloss has one of those parts, each with its seam.

    A noun that the wordnet also writes apart is left to `_listed_seams`.
    """
    is_modifier = words.is_mostly("a", "r").tolist()
    as_noun = words.weight_as("n")
    is_noun = (as_noun >= words.weight_as("v")) & (as_noun > words.weight_as("a", "r"))
    for key in compress(words.keys, is_noun.tolist()):
        if key not in parts:
            continue
        for seam in range(_SHORTEST_PART, len(key) - _SHORTEST_PART + 1):
            first, last = key[:seam], key[seam:]
            if first not in parts or last not in parts or f"{first} {last}" in words.number_of:
                continue
            # After a modifier, the two words mean something else: `black bird`.
            starts_with_modifier = is_modifier[words.number_of[lemma_of[first]]]
            if not starts_with_modifier and english.PARTICLES.isdisjoint((first, last)):
                defining = {lemma_of.get(word, word) for word in _gloss_words(words, key)}
                if lemma_of[first] in defining or lemma_of[last] in defining:
                    yield key, seam


def _gloss_words(words: _Words, key: str) -> list[str]:
    """The words of the definitions and the labels of all of a word's concepts."""
    knowledge = words.knowledge
    sources = [texts for texts in (knowledge.definitions, knowledge.labels) if texts]
    gloss = " ".join(texts[concept] for concept in words.concepts(key) for texts in sources)
    return re.findall("[a-z]+", gloss.lower())


class _People:
    """The given names and surnames of the people whom a wordnet lists."""

    def __init__(self, words: _Words) -> None:
        knowledge = words.knowledge
        lexicon = words.lexicon
        # An *instance* is an individual, such as Einstein, and not a kind, such as physicist.
        is_instance = np.zeros(knowledge.graph.concept_count, bool)
        is_instance[knowledge.links_of_kind(INSTANCE_OF)[0]] = True
        is_human = np.zeros_like(is_instance)
        if knowledge.lexnames:
            # `lexnames` has the names of the broad categories, and each concept's place among them.
            is_human = np.equal(knowledge.lexnames[0], "noun.person")[knowledge.lexnames[1]]
        names_a_person = (is_human & is_instance)[lexicon.concepts]

        bearer_counts, self.surnames = _given_names_and_surnames(words, names_a_person)
        self.everyday = _everyday_words(words, ~is_instance[lexicon.concepts])
        self.certain_names: list[str] = []
        """The given names that are always read so, such as `john`."""
        self.doubtful_names: list[str] = []
        """Those that are names only before a surname, such as `bill`."""
        has_other_senses = np.bincount(words.word_of_sense, ~names_a_person) > 0
        for name, count in bearer_counts.items():
            word = words.number_of.get(name, -1)
            if count < _BEARERS_OF_A_GIVEN_NAME or word < 0 or name in english.STOP_WORDS:
                continue
            main_concept = lexicon.concepts[lexicon.sense_starts[word]]
            if is_human[main_concept] and not is_instance[main_concept]:
                continue  # Its first sense is a kind of person, so it is a title: King, Sir.
            is_certain = count >= _BEARERS_OF_A_CERTAIN_NAME and name not in self.everyday
            if is_certain or not has_other_senses[word]:
                self.certain_names.append(name)
            elif words.spellings[word].islower():
                self.doubtful_names.append(name)


def _given_names_and_surnames(
    words: _Words, names_a_person: Array
) -> tuple[Counter[str], set[str]]:
    """How many people have each first word in their names, and the set of the last words.

    `names_a_person` is a mask of the senses.
    """
    bearers: set[tuple[str, int]] = set()
    surnames: set[str] = set()
    names = words.word_of_sense[names_a_person].tolist()
    people = words.lexicon.concepts[names_a_person].tolist()
    for word, person in zip(names, people, strict=True):
        first, *rest = words.keys[word].split()
        if rest and first.isalpha() and len(first) > 2:
            bearers.add((first, person))
            surnames.add(rest[-1])
    return Counter(first for first, _ in bearers), surnames - english.STOP_WORDS


def _everyday_words(words: _Words, is_counted: Array) -> set[str]:
    """The words with a high tag count, counting only the senses of the mask `is_counted`."""
    tags = np.bincount(words.word_of_sense, words.lexicon.counts * is_counted).tolist()
    return {
        key
        for key, count in zip(words.keys, tags, strict=True)
        if count >= _TAGS_OF_AN_EVERYDAY_WORD
    }
