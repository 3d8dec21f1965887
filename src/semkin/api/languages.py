"""Lets the command's one `--lang` flag apply to a taxonomy's labels as well as to the input."""

from semkin.api.taxonomy import Taxonomy
from semkin.taxonomy.lexicon.language_codes import ENGLISH


def with_unstated_language(taxonomy: Taxonomy, lang: str) -> Taxonomy:
    """The taxonomy with its labels taken to be in `lang`, as by `load(lang=)`, if it states none.

    A taxonomy that states no language is stored as English only. A wordnet, or a taxonomy with
    other languages, stays as it is, and the verbs pick among the languages that it has.
    """
    knowledge = taxonomy._knowledge
    if knowledge.is_wordnet or knowledge.languages != [ENGLISH]:
        return taxonomy
    from semkin.text.languages import in_language

    return Taxonomy(in_language(knowledge, lang))
