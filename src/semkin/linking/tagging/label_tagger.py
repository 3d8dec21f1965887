"""Finding a taxonomy's labels and synonyms in running text, as for the phenotypes in a note.

1. `finds.py` gives every place where the words of a name stand, in any order.
2. `abbreviations.py` adds the abbreviations that the text defines.
3. `overlaps.py` chooses among the finds that share words.
4. `text/assertions.py` says whether the text affirms each, denies it or doubts it.

A *find* is one such place: its `places` are the tokens of the name's words. Its *readings* are the
names that those words may stand for, each with a score and with how the text differs from it.
"""

from collections.abc import Sequence
from typing import Any

from semkin.engine.arrays import Array
from semkin.engine.collector import collector_paused
from semkin.linking.tagging.abbreviations import with_abbreviations
from semkin.linking.tagging.finds import Find, Finder, Reading
from semkin.linking.tagging.mention import MOST_RIVALS, Mention, mentions_of, status_fields
from semkin.linking.tagging.name_table import NameTable
from semkin.linking.tagging.overlaps import without_overlaps
from semkin.linking.tagging.surroundings import Surroundings
from semkin.linking.tagging.wording import GAP
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.text.assertions import assertions
from semkin.text.tokens import Tokens


class LabelTagger:
    """Tags texts with the concepts in the mask `allowed`, or with any if that is None.

    With `nested`, a name inside a longer one counts too if its concept is an ancestor of that
    one's.
    """

    def __init__(self, knowledge: KnowledgeBase, allowed: Array | None, nested: bool) -> None:
        self._knowledge = knowledge
        self._nested = nested
        self._table = knowledge.remembered(NameTable, lambda: NameTable(knowledge))
        self._finder = Finder(self._table, allowed)

    @collector_paused()
    def tag(self, texts: Sequence[str], explain: bool) -> list[list[Mention]]:
        tokens = self._table.reader.read(texts)
        surroundings = Surroundings(tokens, self._table)
        mentions_of_text: list[list[Mention]] = [[] for _ in texts]
        finds = list(self._finder.finds(tokens, surroundings))
        if not finds:
            return mentions_of_text
        finds = with_abbreviations(tokens, surroundings, finds)
        chosen = without_overlaps(finds, surroundings, self._is_above, self._nested)
        finds = [find for find, _ in chosen]
        firsts = [find.places[0] for find in finds]
        text_numbers = (tokens.starts.searchsorted(firsts, "right") - 1).tolist()
        mentions = self._mentions(tokens, finds, text_numbers, explain)
        for number, mention, (_, is_inner) in zip(text_numbers, mentions, chosen, strict=True):
            # A denial does not reach a nested name: `no chest pain` does not deny all `pain`.
            if not (is_inner and mention.negated):
                mentions_of_text[number].append(mention)
        return mentions_of_text

    def _mentions(
        self, tokens: Tokens, finds: list[Find], text_numbers: list[int], explain: bool
    ) -> list[Mention]:
        """The mention of each find. `text_numbers` says which text each is in."""
        firsts = [find.places[0] for find in finds]
        lasts = [find.places[-1] for find in finds]
        # The tokens that stand between the words of a name, and are no part of it.
        with_gaps = (find.places for find in finds if GAP in find.best.differences)
        skipped = {
            place
            for places in with_gaps
            for place in range(places[0], places[-1])
            if place not in places
        }
        asserted = assertions(tokens, firsts, lasts, skipped)

        starts = tokens.offsets[0][firsts].tolist()
        ends = tokens.offsets[1][lasts].tolist()
        spans = zip(text_numbers, starts, ends, strict=True)
        fields: list[list[Any]] = [  # In the order of those of `Mention`
            starts,
            ends,
            [tokens.sources[number][start:end] for number, start, end in spans],
            [self._table.concept_names[find.best.name.concept] for find in finds],
            [find.best.score for find in finds],
            *status_fields(asserted, len(finds)),
        ]
        if explain:
            reasons = [_reason(find.best) for find in finds]
            for index, assertion in asserted.items():
                reasons[index] += f". {assertion.reason(tokens)}"
            fields += [list(map(self._rivals, finds)), reasons]
        return mentions_of(*fields)

    def _is_above(self, ancestor: Find, find: Find) -> bool:
        """Whether the concept of the first find lies above that of the second."""
        hops = self._knowledge.ancestry.hops_from(find.best.name.concept)
        return bool(hops.get(ancestor.best.name.concept))

    def _rivals(self, find: Find) -> tuple[tuple[str, float], ...]:
        """The next best concepts that a find may stand for, each with its score."""
        scores: dict[int, float] = {}
        for reading in find.readings:
            scores.setdefault(reading.name.concept, reading.score)
        others = list(scores.items())[1 : 1 + MOST_RIVALS]
        return tuple((self._knowledge.name(concept), score) for concept, score in others)


def _reason(reading: Reading) -> str:
    reason = f"the {'label' if reading.name.is_label else 'synonym'} “{reading.name.text}”"
    return f"{reason}, with {' and '.join(reading.differences)}" if reading.differences else reason
