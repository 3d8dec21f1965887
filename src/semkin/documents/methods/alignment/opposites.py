"""The antonyms by which `best-match` tells that two texts say opposite things.

They come from the taxonomy's links, between concepts and between words, and from a short list.
"""

from collections import defaultdict

import numpy as np
from scipy.sparse import csr_array, eye_array

from semkin.engine.term_matrix import Sparse
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.taxonomy.lexicon.language_codes import is_english

_INDIRECT_ANTONYM = 0.6
"""The strength with which `huge`, being similar to `large`, has the opposites of `large`."""

# Everyday antonyms that WordNet lacks, model-labelled. They are lemmas, and `left` is read as a
# form of `leave`, hence `leave/right`.
_UNLISTED = """before/after in/out into/out over/under for/against inside/outside leave/right
add/remove add/delete create/delete approve/deny approve/reject approve/decline allow/deny
allow/block accept/decline confirm/cancel send/receive upload/download deposit/withdraw
deposit/withdrawal login/logout install/uninstall subscribe/unsubscribe ascending/descending"""


def opposite_concepts(knowledge: KnowledgeBase) -> Sparse:
    """How opposite each two concepts are: antonyms, and less so those similar to antonyms."""
    count = knowledge.graph.concept_count

    def linked(relation: str) -> Sparse:
        starts, ends = knowledge.links(relation)
        links = csr_array((np.ones(len(starts)), (starts, ends)), (count, count))
        return (links + links.T).sign()

    similar = eye_array(count, format="csr") + _INDIRECT_ANTONYM * linked("similar")
    return (similar @ linked("antonym") @ similar).tocsr()


def opposite_words(knowledge: KnowledgeBase) -> dict[str, list[str]]:
    """Each word's antonyms in any of its senses.

    Rare senses count too: where one text has `pass` and the other `fail`, the opposed senses are
    the ones meant.
    """
    lexicon = knowledge.lexicon()
    antonyms = defaultdict(set)
    ends = map(lexicon.words_of, lexicon.links("antonym"))
    pairs = list(zip(*map(lexicon.keys.take, ends), strict=True))
    if is_english(knowledge.languages[0]):
        pairs += [tuple(pair.split("/")) for pair in _UNLISTED.split()]
    for a, b in pairs:
        antonyms[a].add(b)
        antonyms[b].add(a)
    return {word: sorted(others) for word, others in antonyms.items()}
