"""`Taxonomy`, the object that users hold: concepts in a hierarchy, with their words.

It wraps a `KnowledgeBase`, which has all of the taxonomy as arrays. Similarity is in its `words`
and `concepts`. Its own methods link texts to concepts, and import the package `linking` late to do
so, for a quick start.
"""

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, cast, overload

from semkin.api._description import description
from semkin.api.concepts import Concepts
from semkin.api.matches import Match, with_ids
from semkin.api.tables import GivenTexts, MatchColumns, mentions_table
from semkin.api.words import Words
from semkin.engine.storage.home import with_home
from semkin.formats.tables.results import AsFrame, DataFrame, frame_library
from semkin.taxonomy.annotations import Annotations
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.verbs.run import Run

if TYPE_CHECKING:
    from semkin.formats.files import Frame
    from semkin.linking.matching.reasons import MatchExplanation
    from semkin.linking.tagging.mention import Mention

Names = str | Iterable[str] | None


class Taxonomy:
    """Concepts in an is-a hierarchy, with their words. It is immutable, and safe to share.

    Get one from `wordnet`, `load` or `from_edges`. Its `words`, `concepts`, `words.sets` and
    `concepts.sets` each have the six verbs: `similarity`, `paired`, `matrix`, `top_k`, `nearest`
    and `explain`.

    Example:
        >>> wn = semkin.wordnet()
        >>> wn.title, wn.languages
        ('WordNet 3.0', ['en'])
    """

    def __init__(self, knowledge: KnowledgeBase, encoder: Any = None) -> None:
        self._knowledge = knowledge
        self._encoder = encoder  # The one that its examples were learned with.
        self.concepts = Concepts(knowledge)
        """It has the six verbs for concepts. Iterating over it gives every concept's name."""
        self.words = Words(knowledge)
        """It has the six verbs for words. Iterating over it gives every word."""

    @property
    def title(self) -> str:
        """What messages call it."""
        return self._knowledge.title

    @property
    def fingerprint(self) -> str:
        """A hash of the ids and the hierarchy."""
        return self._knowledge.fingerprint

    @property
    def is_wordnet(self) -> bool:
        """Whether its concepts are synsets, whose words have parts of speech."""
        return self._knowledge.is_wordnet

    @property
    def languages(self) -> list[str]:
        """The codes that `lang` takes. The first is the default."""
        return list(self._knowledge.languages)

    @property
    def notes(self) -> list[str]:
        """What the reader skipped or mended."""
        return list(self._knowledge.description["notes"])

    @property
    def annotations(self) -> Annotations:
        """The concepts of each annotated item."""
        return self._knowledge.annotations

    def describe(self) -> dict[str, Any]:
        """Its size and shape, as `semkin info` shows them.

        Returns:
            `title`, `fingerprint`, `relations`, `depth`, `roots` and `notes`; the numbers of
            `concepts`, `links` and `annotated_items`; and those of concepts in each of several
            `groups`, and of `words` in each language.

        Example:
            >>> facts = semkin.from_edges([("cat", "pet"), ("dog", "pet")]).describe()
            >>> facts["concepts"], facts["depth"], facts["roots"]
            (3, 1, ['pet'])
        """
        return description(self.concepts)

    def with_annotations(self, annotations: "Mapping[str, Iterable[Any]] | Frame") -> "Taxonomy":
        """The same taxonomy with annotated items, which give named sets and information content.

        Args:
            annotations: The concepts of each item, or a data frame of items and concepts.

        Returns:
            A new taxonomy. This one does not change.

        Example:
            >>> pets = semkin.from_edges([("cat", "pet"), ("dog", "pet")])
            >>> pets.with_annotations({"farm": ["cat", "dog"]}).annotations["farm"]
            ['cat', 'dog']
        """
        from semkin.formats.files import is_frame
        from semkin.formats.loader import annotated
        from semkin.taxonomy.builder import with_annotations

        if is_frame(annotations):
            return Taxonomy(annotated(self._knowledge, annotations), self._encoder)
        return Taxonomy(with_annotations(self._knowledge, cast(Any, annotations)), self._encoder)

    def with_examples(
        self,
        texts: Iterable[str],
        concepts: Iterable[Any],
        *,
        encoder: Any = None,
        encoder_weight: float | None = None,
        workers: int | None = None,
    ) -> "Taxonomy":
        """The same taxonomy, whose `match` has learned from labelled texts and gives probabilities.

        It still reaches the concepts that have no example. `save` keeps what was learned, and the
        examples' texts too.

        Args:
            texts: Short texts, such as titles. They replace any earlier examples.
            concepts: The right concept of each. A row that lacks either is left out.
            encoder: As in `match`, which then uses it too.
            encoder_weight: Its part of a text's vector, from 0 to 1; by default, 0.5.
            workers: A number of threads; by default, every core.

        Returns:
            A new taxonomy. This one does not change.

        Raises:
            UnknownItemError: An example has a concept that the taxonomy lacks.

        Example:
            >>> shop = semkin.from_edges([("Sofas", "Furniture"), ("Lamps", "Lighting")])
            >>> trained = shop.with_examples(["Ektorp 3-seat", "Hektar 40 W"], ["Sofas", "Lamps"])
            >>> trained.match(["Ektorp, grey"], k=1)[0][0][0]
            'Sofas'
        """
        from semkin.engine.threads import thread_count
        from semkin.linking.examples.labelled import checked_examples, with_examples

        threads = thread_count(workers)
        examples = checked_examples(self._knowledge, texts, concepts)
        knowledge = with_examples(self._knowledge, examples, encoder, encoder_weight, threads)
        return Taxonomy(knowledge, encoder)

    @property
    def has_examples(self) -> bool:
        """Whether `match` has learned from examples, so that its scores are probabilities."""
        return self._knowledge.has_examples

    def tag(
        self,
        text: str | Iterable[tuple[str, str | None]],
        within: Names = None,
        *,
        explain: bool = False,
        nested: bool = False,
    ) -> list["Mention"]:
        """The concepts that a running text speaks of.

        A wordnet chooses the part of speech and the sense of every content word and phrase. Any
        other taxonomy finds its labels and synonyms.

        Args:
            text: Any text. A wordnet also takes (token, part of speech) pairs, tagged `"n"`, `"v"`,
                `"a"` and `"r"`, or with Penn or universal tags. A token with any other tag, or
                None, is only context.
            within: Keep only the concepts at or below this one, or any of a list.
            explain: Give each mention its `rivals` and its `reason`.
            nested: Give the ancestors that a phrase names too, as `cyst` in `renal cyst`. A
                wordnet's mentions never overlap.

        Returns:
            The mentions, in the order of the text.

        Example:
            >>> wn = semkin.wordnet()
            >>> [(found.text, found.concept) for found in wn.tag("Cranes wade in the marsh")]
            [('Cranes', 'crane.n.05'), ('wade', 'wade.v.01'), ('marsh', 'marsh.n.01')]
            >>> wn.tag([("bank", "n"), ("of", None), ("river", "n")])[0].concept
            'bank.n.01'
        """
        from semkin.linking.tagging.taggers import TagOptions, tag

        return tag(self._knowledge, text, TagOptions(within, explain, nested))

    @overload
    def tag_many(
        self,
        texts: Iterable[str],
        within: Names = None,
        *,
        explain: bool = False,
        nested: bool = False,
        workers: Any = None,
        progress: bool = False,
    ) -> list[list["Mention"]]: ...
    @overload
    def tag_many(
        self,
        texts: Iterable[str],
        within: Names = None,
        *,
        explain: bool = False,
        nested: bool = False,
        workers: Any = None,
        progress: bool = False,
        as_frame: AsFrame,
    ) -> DataFrame: ...
    def tag_many(
        self,
        texts: Iterable[str],
        within: Names = None,
        *,
        explain: bool = False,
        nested: bool = False,
        workers: Any = None,
        progress: bool = False,
        as_frame: AsFrame = False,
    ) -> Any:
        """As `tag` on each text, and several times quicker.

        Args:
            texts: A list, or a column of a table. A missing value has no mentions.
            within: As in `tag`.
            explain: As in `tag`.
            nested: As in `tag`.
            workers: A Dask client, or a number of threads; by default, every core. Only a wordnet
                uses more than one thread.
            progress: Show a bar during long work.
            as_frame: True for a pandas frame with a row for each mention, or `"polars"`. Its `row`
                is the text's key, its label in a pandas index, or else its position.

        Returns:
            The mentions of each text.

        Example:
            >>> signs = semkin.from_edges([("Fever", "Sign"), ("Cough", "Sign")])
            >>> notes = signs.tag_many(["No fever", "Her son has a cough"])
            >>> [(found.concept, found.status) for note in notes for found in note]
            [('Fever', 'negated'), ('Cough', 'relative')]
        """
        from semkin.linking.tagging.taggers import TagOptions, tag_many

        options = TagOptions(within, explain, nested)
        run = Run(workers, progress=progress)
        if frame_library(as_frame):
            given = GivenTexts(texts)
            found = tag_many(self._knowledge, given.texts, options, run)
            return mentions_table(self.concepts, given, found, explain).to_frame(as_frame)
        return tag_many(self._knowledge, texts, options, run)

    @overload
    def match(
        self,
        texts: Iterable[str],
        k: int = 5,
        within: Names = None,
        *,
        leaves: bool = False,
        confidence: float | None = None,
        encoder: Any = None,
        encoder_weight: float | None = None,
        workers: Any = None,
        progress: bool = False,
    ) -> list[list[Match]]: ...
    @overload
    def match(
        self,
        texts: Iterable[str],
        k: int = 5,
        within: Names = None,
        *,
        leaves: bool = False,
        confidence: float | None = None,
        encoder: Any = None,
        encoder_weight: float | None = None,
        workers: Any = None,
        progress: bool = False,
        as_frame: AsFrame,
    ) -> DataFrame: ...
    def match(
        self,
        texts: Iterable[str],
        k: int = 5,
        within: Names = None,
        *,
        leaves: bool = False,
        confidence: float | None = None,
        encoder: Any = None,
        encoder_weight: float | None = None,
        workers: Any = None,
        progress: bool = False,
        as_frame: AsFrame = False,
    ) -> Any:
        """The best concepts for each short text as a whole, such as a job title.

        Words are sought in labels, synonyms, ancestors' labels and definitions. In English,
        WordNet supplies their synonyms. After `with_examples`, scores are probabilities.

        Args:
            texts: A list, or a column of a table. A missing value matches nothing.
            k: The most concepts for one text.
            within: Keep only the concepts at or below this one, or any of a list.
            leaves: Keep only the concepts with none below them.
            confidence: With examples, give only the deepest concept whose branch is this likely,
                with the probability of that branch.
            encoder: A neural model's name or folder, or a function from texts to vectors. Its
                cosine of a text and a label becomes part of the score.
            encoder_weight: That part, from 0 to 1, where 1 is the model alone; by default, 0.5.
            workers: A number of threads, or a Dask client; by default, every core.
            progress: Show a bar during long work.
            as_frame: True for a pandas frame with a row for each match and for each text without
                one, under the index of `texts`; or `"polars"`.

        Returns:
            For each text, concepts and their scores from 0 to 1, best first. A text that matches
            nothing has none. Each such pair also has the concept's `id` in the source.

        Example:
            >>> shop = semkin.from_edges([("Sofas", "Furniture"), ("Leather", "Crafts")])
            >>> couch, nonsense = shop.match(["leather couch", "xyzzy"], k=1)
            >>> couch[0][0], nonsense
            ('Sofas', [])
        """
        from semkin.linking.match_verbs import MatchOptions, match

        encoder = self._encoder if encoder is None else encoder
        options = MatchOptions(within, leaves, confidence, encoder, encoder_weight)
        run = Run(workers, progress=progress)
        if frame_library(as_frame):
            given = GivenTexts(texts)
            found = match(self._knowledge, given.texts, k, options, run)
            return MatchColumns(self.concepts).table(given, found).to_frame(as_frame)
        found = match(self._knowledge, texts, k, options, run)
        return with_ids(self.concepts, found)

    def explain_match(
        self, text: str, concept: Any, *, encoder: Any = None, encoder_weight: float | None = None
    ) -> "MatchExplanation":
        """Why `match` gives a concept its score for a text.

        Args:
            text: One short text.
            concept: Any concept, whether or not it is among the matches.
            encoder: As in `match`.
            encoder_weight: As in `match`.

        Returns:
            The name that fits best, what each word was matched with, and the nearest examples.

        Example:
            >>> shop = semkin.from_edges([("Sofas", "Furniture"), ("Leather", "Crafts")])
            >>> print(shop.explain_match("leather couch", "Sofas"))
            “Sofas”: couch ~ sofa (synonym); nothing for leather
        """
        from semkin.linking.match_verbs import MatchOptions, explain

        encoder = self._encoder if encoder is None else encoder
        options = MatchOptions(encoder=encoder, encoder_weight=encoder_weight)
        return explain(self._knowledge, text, concept, options)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the compiled form, which `semkin.load` opens at once.

        Args:
            path: The file to write or replace.

        Example:
            >>> semkin.from_edges([("cat", "pet"), ("dog", "pet")]).save("pets.semkin")
            >>> list(semkin.load("pets.semkin").concepts)
            ['cat', 'dog', 'pet']
        """
        if self._knowledge.is_wordnet:
            from semkin.measures._formulas.modifiers import modifier_tables
            from semkin.measures._glosses.gloss_terms import gloss_terms

            # The default measure and `blend` would otherwise derive these in every process.
            for derive in (modifier_tables, gloss_terms):
                derive(self._knowledge)
        self._knowledge.save(with_home(path))

    def __repr__(self) -> str:
        return f"<{self.title}: {len(self.concepts):,} concepts>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Taxonomy, (self._knowledge, self._encoder)
