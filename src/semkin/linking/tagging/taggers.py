"""Choosing the tagger that suits a taxonomy, and running it on one text or on many."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple, Protocol

from semkin.engine.kernels.dispatch import expect
from semkin.errors import InputError
from semkin.linking.tagging.mention import Mention
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.verbs.run import Run
from semkin.verbs.texts import checked_texts
from semkin.verbs.within import concepts_within, top_concepts

_CHARACTERS_IN_A_SLICE = 3 << 18


class TagOptions(NamedTuple):
    """As in `Taxonomy.tag`."""

    within: Any = None
    explain: bool = False
    nested: bool = False


class Tagger(Protocol):
    def tag(self, texts: Sequence[str], explain: bool) -> list[list[Mention]]:
        """The mentions of each text, in order."""


def tagger_of(knowledge: KnowledgeBase, within: Any, nested: bool = False) -> Tagger:
    """The tagger for a taxonomy: of senses on a wordnet, and of labels elsewhere.

    With `within`, it finds only the concepts at or below that one, or any of a list.
    """
    if knowledge.is_wordnet:
        from semkin.linking.tagging.sense_tagger import SenseTagger

        return SenseTagger(knowledge, concepts_within(knowledge, within))
    from semkin.linking.tagging.label_tagger import LabelTagger

    names = _names_of(knowledge, within)
    key = LabelTagger, bool(nested), names
    return knowledge.remembered(
        key, lambda: LabelTagger(knowledge, concepts_within(knowledge, names), nested)
    )


def tag(knowledge: KnowledgeBase, text: Any, options: TagOptions) -> list[Mention]:
    """The mentions of one text, or of one list of tagged tokens."""
    if isinstance(text, str):
        return _task(knowledge, options)([text])[0]
    if not knowledge.is_wordnet or isinstance(text, bytes) or not isinstance(text, Iterable):
        raise InputError(f"tag takes one text, not {type(text).__name__}; tag_many takes a list")
    from semkin.linking.tagging.sense_tagger import SenseTagger

    tagger = SenseTagger(knowledge, concepts_within(knowledge, options.within))
    return tagger.tag_tokens(text, options.explain)


def tag_many(
    knowledge: KnowledgeBase, texts: Iterable[Any], options: TagOptions, run: Run
) -> list[list[Mention]]:
    listed = checked_texts(texts)
    # Look `within` up now, so that an unknown concept is an error here and not on a worker.
    options = options._replace(within=_names_of(knowledge, options.within))
    if not (run.is_remote or knowledge.is_wordnet):
        # Finding labels holds the interpreter's lock, and each thread would analyse the same words.
        run = Run(1, progress=run.progress)
    size = sum(map(len, listed)) + len(listed)
    texts_in_a_slice = _CHARACTERS_IN_A_SLICE * len(listed) // (size + 1) + 1
    expect(size)  # For a long job, kernels are then compiled from the start.
    mentions: list[list[Mention]] = [[]] * len(listed)
    make_task = partial(_task, knowledge, options)
    # Each slice of `listed` is tagged, and its results replace the same slice of `mentions`.
    run.map(make_task, len(listed), texts_in_a_slice, mentions.__setitem__, listed.__getitem__)
    return mentions


def _names_of(knowledge: KnowledgeBase, within: Any) -> tuple[str, ...] | None:
    """The concepts of `within` by name, so that they can key a cache or go to another process."""
    return None if within is None else tuple(map(knowledge.name, top_concepts(knowledge, within)))


def _task(
    knowledge: KnowledgeBase, options: TagOptions
) -> Callable[[Sequence[str]], list[list[Mention]]]:
    """A function that tags a slice of texts."""
    tagger = tagger_of(knowledge, options.within, options.nested)
    return partial(tagger.tag, explain=options.explain)
