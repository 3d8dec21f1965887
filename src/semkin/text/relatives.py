"""Each word's relatives in a taxonomy: its synonyms, and the words derived from it or from them.

A word is a vector of its senses, weighted by how common they are. A relative's strength is the
cosine of two such vectors through the taxonomy's links, and the strongest are kept in a table.

An *entry* is a word's position in the lexicon, or -1 for a word that it lacks. A relative's *link*
says how it is related, and is one of `LINKS`.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from semkin.engine.arrays import Array, owners, run_positions, starts_of
from semkin.engine.term_matrix import Sparse, sparse
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.text.version import derived_by_reading

# What links two words, as every explanation says it.
SAME = "same word"
SPELLING = "spelling"
TYPO = "typo"
FAMILY = "word family"
SYNONYM = "synonym"
KIND = "kind of"
RELATED = "related"

LEAST_STRENGTH = 0.1
"""Weaker relatives are not kept."""
MOST_RELATIVES = 12
_STRENGTHS = {SYNONYM: 1.0, FAMILY: 0.8, RELATED: 0.4}
"""What a cosine is multiplied by, for each kind of link.

`RELATED` leads to a synonym's derived word: `repayment` for `refund`, but also `newbie` for
`start`.
"""
LINKS = tuple(_STRENGTHS)
_FAMILY_RELATIONS = ("derivation", "pertainym")
"""The taxonomy's relations within a word family: `teach` and `teacher`, `dental` and `tooth`."""
_LEVELS = 255
"""A strength is stored as a whole number up to this, its *level*."""


def sense_weights(knowledge: KnowledgeBase, entries: Array) -> Sparse:
    """A row for each of these words, with how common each of its concepts is. -1 gives an empty
    row."""
    lexicon = knowledge.lexicon()
    senses, sizes = run_positions(lexicon.sense_starts, entries)
    width = knowledge.graph.concept_count
    return sparse(lexicon.weights(senses), lexicon.concepts[senses], starts_of(sizes), width)


class WordRelatives(NamedTuple):
    """The relatives of some words, word by word and the strongest first."""

    places: Array
    """Which of the words each is a relative of."""
    entries: Array
    """Each relative's position in the lexicon."""
    strengths: Array
    links: Array
    """Positions in `LINKS`."""


def relatives_of(
    knowledge: KnowledgeBase, entries: Array, least: Array | float = 0.0
) -> WordRelatives:
    """The relatives of the words at these positions in the lexicon. The word -1 has none.

    `least` is the lowest strength to keep, as one number or as one for each word.
    """
    tables = knowledge.remembered(relative_tables, lambda: dict(relative_tables(knowledge)))
    cells, counts = run_positions(tables["starts"], entries)
    places = owners(counts)
    strengths = tables["strengths"][cells] / _LEVELS
    kept = strengths >= (least[places] if isinstance(least, np.ndarray) else least)
    cells = cells[kept]
    return WordRelatives(
        places[kept], tables["relatives"][cells], strengths[kept], tables["links"][cells]
    )


def relative_tables(knowledge: KnowledgeBase) -> Mapping[str, Array]:
    """The arrays that `_strongest` describes: those that the taxonomy keeps, or else new ones."""
    return derived_by_reading(knowledge, "relatives", lambda: _tables(knowledge))


def restatements(knowledge: KnowledgeBase) -> Sparse:
    """A matrix with a 1 from each concept to any other that is the same thing in everyday use.

    There are two cases. A concept may restate a parent that has hardly another child: the only
    other name of a `fridge` is `electric refrigerator`, which ends in its parent's name. And a
    medical condition is seldom told from its part: `heart attack`, `myocardial infarction`.
    """
    from scipy.sparse import coo_array

    count = knowledge.graph.concept_count
    sources = targets = np.zeros(0, np.int32)
    if knowledge.is_wordnet and knowledge.labels and knowledge.lexnames:
        names = [label.split(", ") for label in knowledge.labels]
        children, parents = knowledge.graph.links()
        child_counts = np.bincount(parents, minlength=count).tolist()
        # The child has two names, of which the shorter is one word, and at most one sibling. One of
        # its names is a word followed by a name of its parent.
        restates = [
            len(names[child]) == 2
            and child_counts[parent] <= 2
            and " " not in min(names[child], key=len)
            and any(name.partition(" ")[2] in names[parent] for name in names[child])
            for child, parent in zip(children.tolist(), parents.tolist(), strict=True)
        ]
        # WordNet files conditions under `noun.state`. The part must belong to no other whole.
        file_names, file_of_concept = knowledge.lexnames
        is_state = np.equal(file_names, "noun.state")[file_of_concept]
        wholes, parts = knowledge.links_of_kind("part_meronym")
        is_condition = is_state[wholes] & is_state[parts]
        is_condition &= np.bincount(parts, minlength=count)[parts] == 1
        wholes = wholes[is_condition]
        parts = parts[is_condition]
        sources = np.concatenate([children[restates], wholes, parts])
        targets = np.concatenate([parents[restates], parts, wholes])
    # Repeated pairs add up, and `sign` makes them 1 again.
    return coo_array((np.ones(len(sources)), (sources, targets)), (count, count)).tocsr().sign()


def _tables(knowledge: KnowledgeBase) -> dict[str, Array]:
    """The strongest relatives of every word, as sparse rows."""
    # Late, since a query only reads the stored table.
    from scipy.sparse import coo_array

    from semkin.taxonomy.offensive import offensive_senses

    lexicon = knowledge.lexicon()
    sense_count = len(lexicon.concepts)

    def unit_rows(starts: Array, senses: Array) -> Sparse:
        """Each word as a vector of senses, of length 1."""
        words = owners(np.diff(starts))
        weights = lexicon.weights(senses)
        shares = weights / np.sqrt(np.bincount(words, weights**2))[words]
        return coo_array((shares, (words, senses)), (len(lexicon), sense_count)).tocsr()

    as_listed = unit_rows(lexicon.sense_starts, np.arange(sense_count))
    # In a query, `stopping` is a form of `stop` more often than it is WordNet's `stopping`. So each
    # word is tried a second time with its `readings`, which add the senses of its base forms.
    with_base_forms = unit_rows(*lexicon.readings)
    # From senses to the words that may be offered as relatives, which leaves out offensive senses.
    offered = as_listed.multiply(~offensive_senses(knowledge)).T.tocsr()
    between_senses = _links_between_senses(knowledge)
    # A cell is `level * len(LINKS) + link`, so the maximum keeps the highest level with its link.
    table = coo_array((len(lexicon), len(lexicon)), dtype=np.int64).tocsr()
    for link, name in enumerate(LINKS):
        for rows in (as_listed, with_base_forms):
            cosines = (rows @ between_senses[name] @ offered).minimum(1).tocsr()
            levels = (_LEVELS * _STRENGTHS[name] * cosines.data).round().astype(np.int64)
            cosines.data = levels * len(LINKS) + link
            table = table.maximum(cosines)
    return _strongest(table)


def _links_between_senses(knowledge: KnowledgeBase) -> dict[str, Sparse]:
    """For each kind of link, a matrix from senses to senses."""
    from scipy.sparse import coo_array

    lexicon = knowledge.lexicon()
    concept_count = knowledge.graph.concept_count
    sense_count = len(lexicon.concepts)

    def derivations(links: Callable[[str], tuple[Array, Array]], size: int) -> Sparse:
        """A square matrix with a 1 both ways between the two ends of each link of a word family.

        `links` gives a relation's sources and targets: senses from the lexicon, or else concepts.
        """
        sources, targets = map(np.concatenate, zip(*map(links, _FAMILY_RELATIONS), strict=True))
        one_way = coo_array((np.ones(len(sources)), (sources, targets)), (size, size))
        return (one_way + one_way.T).sign()

    to_concepts = coo_array(
        (np.ones(sense_count), (np.arange(sense_count), lexicon.concepts)),
        (sense_count, concept_count),
    )
    to_senses = to_concepts.T
    # A restatement's words count as synonyms, but only as strongly as a word family's.
    to_restated_senses = _STRENGTHS[FAMILY] * restatements(knowledge) @ to_senses
    return {
        SYNONYM: to_concepts @ (to_senses + to_restated_senses),
        FAMILY: derivations(lexicon.links, sense_count),
        RELATED: to_concepts @ derivations(knowledge.links, concept_count) @ to_senses,
    }


def _strongest(table: Sparse) -> dict[str, Array]:
    """Keep each word's strongest relatives, but not the word itself, from a table of words by
    words.

    In the result, word `i` has the run from `starts[i]` on in `relatives` (as entries), `strengths`
    (as levels) and `links` (as positions in `LINKS`).
    """
    cells = table.tocoo()
    levels, links = divmod(cells.data, len(LINKS))
    kept = np.flatnonzero((levels >= _LEVELS * LEAST_STRENGTH) & (cells.row != cells.col))
    # Sort by word, and then the strongest first. A cell's rank counts from its word's first cell.
    kept = kept[np.lexsort((cells.col[kept], -levels[kept], cells.row[kept]))]
    words = cells.row[kept]
    ranks = np.arange(len(words)) - words.searchsorted(words)
    kept = kept[ranks < MOST_RELATIVES]
    return {
        "starts": cells.row[kept].searchsorted(np.arange(table.shape[0] + 1)).astype(np.int32),
        "relatives": cells.col[kept].astype(np.int32),
        "strengths": levels[kept].astype(np.uint8),
        "links": links[kept].astype(np.uint8),
    }
