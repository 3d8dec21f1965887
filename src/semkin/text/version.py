"""Marking stored tables and indexes with the version of the reader that made them.

The *reader* cuts texts into tokens and settles their spellings. If its rules change, a stored word
may no longer match the same word in a new text. So whatever another version stored is made again.
"""

from collections.abc import Callable, Mapping

from semkin.engine.arrays import Array
from semkin.taxonomy.knowledge_base import KnowledgeBase
from semkin.taxonomy.lexicon.language_codes import is_english
from semkin.text.stems import stemmer_release

READER_VERSION = 3
"""Raise it with any change to how a text is read. `tests/text/test_version.py` notices one."""


def reading_version() -> str:
    """It changes with the reader's rules, and with the stemmer."""
    return f"{READER_VERSION}-{stemmer_release()}"


def derived_by_reading(
    knowledge: KnowledgeBase,
    name: str,
    compute: Callable[[], Mapping[str, Array]],
    has_stems: bool = False,
) -> Mapping[str, Array]:
    """Arrays that depend on how texts are read: those that the taxonomy keeps, or `compute`'s.

    They are kept under a name with the reader's version in it, so another version's are not found.
    """
    language = knowledge.languages[0]
    # Only English has lemmas that owe nothing to the stemmer.
    version = reading_version() if has_stems or not is_english(language) else READER_VERSION
    return knowledge.derived(f"{name}-{language}-reader-{version}", compute)
