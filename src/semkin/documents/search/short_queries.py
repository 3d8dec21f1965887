"""Further terms that the words of a short query look for. A long query gains nothing by them.

- Related phrases: `high blood pressure` for `hypertension`, and the reverse.
- Irregular forms, such as `mouse` for `mice`, at the full weight of another spelling.

An `Entry` is a term to look for, with its weight, and `expansions.lists` holds numbered lists of
entries. A word's *relatives* are its synonyms, derived words and irregular forms, each with a
*strength* up to 1. `expansions.runs` gives a term to several words in a row, and weighs any term.
A term or a `lexicon_word` (a number in the lexicon) is -1 where there is none.
"""

import math

import numpy as np

from semkin.documents.search.entry_lists import Entry
from semkin.documents.search.expansions import OF_WORD, Expansions
from semkin.documents.search.lookups import IRREGULAR, LEVELS, STRONG
from semkin.documents.search.respellings import SPELLING_WEIGHT
from semkin.engine.kernels.ranking import RELATED, RESPELT
from semkin.text.relatives import relatives_of

MOST_WORDS = 4
"""The most words that a short query has, stop words aside."""


def list_of_word(expansions: Expansions, row: int) -> int:
    """Add a list of what the word of a vocabulary's row also looks for, and give its number."""
    word = expansions.words[row]
    entries = _related_phrases(expansions, word.lexicon_word, _weight_of(expansions, [word.term]))
    usual_list = expansions.slots_of(np.array([row])).item(OF_WORD)
    for entry in expansions.lists[usual_list]:
        if entry.role == RESPELT and entry.link == IRREGULAR:
            # The usual list weighs an irregular form as a relative. This second entry adds the
            # difference, so that the two together weigh as another spelling does.
            rest = SPELLING_WEIGHT / expansions.runs.parameters.relative_weight - 1
            entries.append(entry._replace(weight=rest * entry.weight))
    return expansions.lists.add(entries)


def list_of_phrase(expansions: Expansions, rows: list[int], lexicon_word: int) -> int:
    """Add a list of the relatives of the phrase that these rows spell, and give its number."""
    words = [expansions.words[row] for row in rows]
    own_terms = [word.term for word in words if word.is_content]
    most = _weight_of(expansions, own_terms)
    entries = _related_phrases(expansions, lexicon_word, most)
    # Its relatives of one word are found as for a word that has no term of its own.
    related = expansions.expanded(np.array([-1], np.int32), np.array([most]), [lexicon_word])
    (related_list,) = expansions.lists.add_many(related)
    entries += [entry for entry in expansions.lists[related_list] if entry.term not in own_terms]
    return expansions.lists.add(entries)


def _weight_of(expansions: Expansions, terms: list[int]) -> float:
    """The total weight of the typed terms, which caps that of a relative. With none, no cap."""
    return sum(expansions.runs.weight(term) for term in terms if term >= 0) or math.inf


def _related_phrases(expansions: Expansions, lexicon_word: int, most: float) -> list[Entry]:
    """An entry for each phrase that is a strong relative of a word, and that the corpus has.

    `most` caps the weight of each phrase's term.
    """
    runs = expansions.runs
    share = runs.parameters.relative_weight
    if lexicon_word < 0 or not share:
        return []
    knowledge = runs.index.knowledge
    relatives = relatives_of(knowledge, np.array([lexicon_word]), STRONG / LEVELS)
    names = knowledge.lexicon().keys.take(relatives.entries)
    entries = []
    for name, strength, link in zip(
        names, relatives.strengths.tolist(), relatives.links.tolist(), strict=True
    ):
        term = runs.term(expansions.respellings.terms_of(name.split())) if " " in name else -1
        if term >= 0:
            entries.append(
                Entry(term, share * strength * min(runs.weight(term), most), RELATED, link)
            )
    return entries
