"""Takes texts out of a corpus or puts others in their place, for `remove` and `add`.

A corpus never changes, so the result is a new one. Its first `fitted_count` texts are the *fitted*
ones, from which the terms' weights were learnt. The others were added later.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from semkin.documents.corpus import Corpus, Id, at_positions
from semkin.engine.arrays import Array, places_of
from semkin.errors import InputError
from semkin.verbs.run import Run


def without(corpus: Corpus, ids: Iterable[Id]) -> Corpus:
    """The corpus less the texts with these ids."""
    is_kept = ~corpus.mask_of(ids, "ids")
    if is_kept.all():
        return corpus
    if not is_kept.any():
        raise InputError("that would remove every text; start a new space instead")
    kept = places_of(is_kept)
    fitted_count = int(is_kept[: corpus.fitted_count].sum())
    if corpus.fitted_count and not fitted_count:
        fitted_count = len(kept)  # With none of the fitted texts left, the rest give the weights.
    return corpus.rearranged(kept, tuple(at_positions(corpus.ids, kept)), fitted_count)


def with_replacements(
    corpus: Corpus, texts: Sequence[str], ids: Sequence[Id], run: Run
) -> tuple[Corpus, Array]:
    """The corpus with these texts, and which of them can be scored.

    A text takes the place of the one with its id or, if there is none, goes at the end.
    """
    places = np.array(corpus.positions(ids), np.int64)
    is_new = places < 0
    # Users often give a whole table again with few changes, so unchanged texts are skipped.
    is_changed = is_new.copy()
    old_texts = at_positions(corpus.texts, places[~is_new])
    given = at_positions(texts, places_of(~is_new))
    is_changed[~is_new] = [old != new for old, new in zip(old_texts, given, strict=True)]
    usable = np.ones(len(texts), bool)
    changed = places_of(is_changed)
    if not len(changed):
        return corpus, usable

    all_ids = (*corpus.ids, *at_positions(ids, places_of(is_new)))
    longer, usable[changed] = corpus.extended(at_positions(texts, changed), all_ids, run)
    if is_new[changed].all():
        return longer, usable
    # Every changed text now lies at the end. Move each replacement to the place of the old text.
    appended = len(corpus.texts) + np.arange(len(changed))
    replaces = ~is_new[changed]
    order = np.append(np.arange(len(corpus.texts)), appended[~replaces])
    order[places[changed][replaces]] = appended[replaces]
    return longer.rearranged(order, all_ids, corpus.fitted_count), usable
