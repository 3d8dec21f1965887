"""How some words of a text differ from a name that has the same bag of words.

`hands are small` differs from the name `Small hands` in its word order. Each difference lowers a
mention's score, and is quoted in its reason. Some differences rule the name out.

A *name* is a concept's label or synonym. A word's *family* is a key that related words share, such
as `renal` and `kidney`. Its *role* is a rough part of speech, and roles are ordered: below `NOUN`
are punctuation and *links* such as `of` and `are`, which are not among a name's `words`. From
`MODIFIER` up are adjectives, fillers such as `very`, and conjunctions.
"""

from semkin.linking.tagging.words import ABSENCE, MODIFIER, NOUN, PUNCTUATION, Name, Word

FORM = "another form of a word"
ORDER = "another word order"
SWAP = "a word that the taxonomy uses for another"
GAP = "other words in between"
HEADING = "a word of the heading"
TYPO = "a typo"
ABBREVIATION = "an abbreviation that the text defines"
FACTORS = {FORM: 0.9, ORDER: 0.9, SWAP: 0.8, GAP: 0.8, HEADING: 0.8, TYPO: 0.7}
"""Each difference multiplies the score."""

_LONGEST_ACRONYM = 5


def differences(
    words: list[Word], stretch: list[Word], heading_word: Word | None, name: Name
) -> list[str] | None:
    """The ways in which some words differ from a name, or None if they do not mean that name.

    Args:
        words: The words of the text that make the bag.
        stretch: All tokens from the first of them to the last.
        heading_word: One more word of the bag, from the heading above them.
        name: The name.
    """
    if len(words) + bool(heading_word) != len(name.words):
        return None
    if len(name.words) == 1:
        ways = _of_one_word(words[0], name.words[0], name.is_label)
    elif [token.norm for token in stretch] == [token.norm for token in name.tokens]:
        ways = []
    else:
        ways = _of_a_phrase(words, stretch, heading_word, name)
    if ways is not None and any(word.is_typo for word in words):
        ways.append(TYPO)
    return ways


def _of_one_word(word: Word, named: Word, is_label: bool) -> list[str] | None:
    """`differences`, for a name that is the one word `named`."""
    if named.spelling.isupper() and len(named.spelling) <= _LONGEST_ACRONYM:
        return [] if word.spelling.removesuffix("s") == named.spelling else None
    if word.singular == named.singular:
        return []
    # Alone, a word of the same family is too often another thing: `seized` for `seizure`.
    # Only `ataxic` for `ataxia` will do, and `scars` for the label `Scarring`.
    is_adjective = word.norm.endswith("ic") and word.family == named.family
    is_its_noun = named.norm.endswith("ing") and word.role == NOUN and word.singular == named.lemma
    return [FORM] if is_adjective or (is_its_noun and is_label) else None


def _of_a_phrase(
    words: list[Word], stretch: list[Word], heading_word: Word | None, name: Name
) -> list[str] | None:
    """`differences`, for a name of several words that the text does not have word for word."""
    ways = []
    if sum(token.role >= NOUN for token in stretch) > len(words):
        ways.append(GAP)
    if heading_word:
        # A heading says where a thing is, and not what it is. So it cannot be a name's last word
        # after nouns alone: `HAIR: cyst on the ear` does not mean `ear hair`.
        is_last_of_name = heading_word.family == name.words[-1].family
        if is_last_of_name and all(word.role == NOUN for word in words):
            return None
        ways.append(HEADING)
        words = [heading_word, *words]
    families = [word.family for word in words]
    name_families = [word.family for word in name.words]
    if sorted(families) != sorted(name_families):
        ways.append(SWAP)
    elif sorted(word.singular for word in words) != sorted(word.singular for word in name.words):
        ways.append(FORM)
    pairs = zip(families, name_families, strict=True)
    is_reordered = any(family != in_name and family in name_families for family, in_name in pairs)

    # Other than in a list of modifiers, the text may only have the name's own punctuation.
    punctuation = {token.norm for token in stretch if token.role == PUNCTUATION}
    if punctuation and not _is_list_of_modifiers(stretch, words[-1]):
        name_punctuation = {token.norm for token in name.tokens}
        if families != name_families or not punctuation <= name_punctuation:
            return None
    if is_reordered and not heading_word:
        # Milk chocolate is no chocolate milk, but `abdomen distended` is a distended abdomen.
        # So two bare nouns may not trade places. A link, a modifier or any other change of wording
        # shows that the phrase was turned round: `cyst of the kidney`, `hypoplasia nails`.
        has_link = any(token.role < NOUN for token in (*stretch, *name.tokens))
        if len(words) == 2 and not (has_link or ways or words[1].role == MODIFIER):
            return None
        ways.append(ORDER)
    return ways


def _is_list_of_modifiers(stretch: list[Word], last: Word) -> bool:
    """Whether all punctuation is commas after modifiers, as in `long, smooth philtrum`."""
    if last.role != NOUN:
        return False
    return all(
        token.norm == "," and before.role == MODIFIER and after.role >= MODIFIER
        for before, token, after in zip(stretch, stretch[1:], stretch[2:], strict=False)
        if token.role == PUNCTUATION
    )


def says_absent(word: Word) -> bool:
    """Whether a word is `no`, `absent` or `absence`."""
    return word.norm in ABSENCE or word.norm == "no"
