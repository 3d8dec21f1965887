"""The English words that deny what a text says, doubt it, or say it of a family member.

Such a word or phrase is a *cue*. It gives its *status* to the words that it governs, and its
*direction* says on which side those stand. Both follow ConText (Harkema et al. 2009). The lists are
written as tokens, so `can't` is `can not`, `w/o` is `w o`, and `r/o` (rule out) is `r o`.
"""

from typing import Literal, NamedTuple

Status = Literal["affirmed", "negated", "uncertain", "relative"]
"""`relative` means said of a family member, and `affirmed` that no cue governs the words."""

# The directions of a cue, which say where the words that it governs stand.
FORWARD = 0
"""After it: `no fever`."""
BACKWARD = 1
"""Before it: `fever was absent`."""
CLOSING = 2
"""Before it, and it must end its clause: `fever: none.`"""
FALSE = 3
"""Nowhere, since it only looks like a cue: `not only`. It is listed to override the shorter cue
inside it, here `not`."""


class Pattern(NamedTuple):
    """One meaning of a cue."""

    status: Status
    direction: int


def _listed(text: str) -> list[str]:
    """The cues of a list that has commas between them."""
    return [" ".join(cue.split()) for cue in text.split(",")]


def _each_with_each(openings: str, endings: str) -> list[str]:
    """Every opening with every ending: `may, might` and `be` give `may be` and `might be`."""
    return [f"{opening} {ending}" for opening in _listed(openings) for ending in _listed(endings)]


def _predicates(endings: str) -> list[str]:
    """Each ending after each form of `to be`: `is absent`, `were also absent` and so on."""
    forms_of_be = "is, are, was, were, has been, have been, had been"
    # The leading comma makes an empty ending, so that `is` comes alone as well as in `is also`.
    verbs = _each_with_each(forms_of_be, ", also, all, both")
    return _each_with_each(",".join(verbs), endings)


_NEGATED = {
    FORWARD: _predicates("negative for")
    + _listed("""no, not, never, neither, nor, without, w o, none, nothing, nobody, deny,
        denies, denied, denying, absence of, lack of, lacks, lacked, lacking, free of, free from,
        negative for, neg for, ruled out, rules out, except, excluding, other than"""),
    BACKWARD: [
        "(-)",
        "free",
        *_predicates("""absent, negative, normal, unremarkable, denied, excluded, ruled out,
            within normal limits, not present, not seen, not observed, not noted, not found,
            not detected, not reported, not evident, never seen, never observed"""),
    ],
    CLOSING: _listed(""": no, : none, : negative, : neg, : absent, : denied, : normal, = no, ? no,
        - no, - none, - negative, - absent, - denied, absent, denied, negative, neg, ruled out,
        not present, not seen, not observed, not noted, not appreciated, not detected"""),
    FALSE: _predicates("not found to")
    + _each_with_each(
        "no, not",
        """only, just, doubt, change, improvement, improved, increase, less, fewer, more, worse,
        better, longer able, response, respond, responded, responding, responsive, control,
        controlled, relief, relieved""",
    ),
}
_UNCERTAIN = {
    FORWARD: [
        *_listed("""possible, possibly, probable, probably, likely, presumed, suspect, suspected,
            suspicion of, suspicion for, suspicious for, questionable, question of, query, ?,
            concern for, concerns for, concerning for, suggestive of, risk of, risk for, if,
            whether, rule out, r o, to exclude, not rule out, not exclude"""),
        *_each_with_each("may, might, could", "have, be, develop, represent"),
        *_each_with_each(
            "evaluate, evaluated, assess, screen, screened, screening, monitor, watch", "for"
        ),
    ],
    BACKWARD: [
        *_predicates("suspected, possible, likely, unlikely, questionable, uncertain, unclear"),
        *_each_with_each(
            "can not be, could not be, should be, must be, to be", "ruled out, excluded"
        ),
        *_each_with_each(
            "is not, was not, were not, has not been, have not been", "ruled out, excluded"
        ),
    ],
    CLOSING: _listed("""?, suspected, unlikely, not ruled out, not excluded, : possible,
        : suspected, : unknown, : unclear, ( possible, ( suspected, ( ?"""),
    FALSE: _listed("as possible, if possible, ? yes"),
}
KIN = frozenset(
    _listed("""mother, father, mom, mum, dad, parent, parents, brother, brothers, sister, sisters,
    sibling, siblings, sib, sibs, son, sons, daughter, daughters, aunt, aunts, uncle, uncles,
    cousin, cousins, niece, nieces, nephew, nephews, grandmother, grandfather, grandma, grandpa,
    grandparent, grandparents, relative, relatives, wife, husband""")
)
"""Family members. The words around one decide whether it is a cue, and in which direction."""
EXCEPTIONS = frozenset(["except", "excluding", "than"])
"""The cues with these key words (`than` is that of `other than`) negate a word, as in the label
`beds except bunks`. But they give no status to a mention: the note `normal except for ataxia` does
not deny ataxia."""
HISTORIES = _listed("family history, family hx, fhx, fh, family members, family member")
_RELATIVE = {
    FORWARD: [*sorted(KIN), *HISTORIES],
    BACKWARD: _each_with_each("in", "the family, his family, her family, my family"),
}

KEY_WORDS: dict[Status, frozenset[str]] = {
    "negated": frozenset(
        _listed("""no, not, never, neither, nor, without, o, none, nothing, nobody, deny, denies,
        denied, denying, absence, lack, lacks, lacked, lacking, free, negative, neg, ruled, rules,
        except, excluding, than, absent, normal, unremarkable, excluded, (-)""")
    ),
    "uncertain": frozenset(
        _listed("""possible, possibly, probable, probably, likely, unlikely, presumed, suspect,
        suspected, suspicion, suspicious, questionable, question, query, ?, concern, concerns,
        concerning, suggestive, risk, if, whether, rule, ruled, o, exclude, excluded, may, might,
        could, evaluate, evaluated, assess, screen, screened, screening, monitor, watch, uncertain,
        unclear, unknown""")
    ),
    "relative": KIN | {"family", "fhx", "fh"},
}
"""The words that a text is searched for, to find the cues around them.

Each cue holds one, such as `absent` in `was absent`, whose first word is too common to search for.
"""


def _patterns() -> dict[str, list[Pattern]]:
    kinds: dict[Status, dict[int, list[str]]]
    kinds = {"negated": _NEGATED, "uncertain": _UNCERTAIN, "relative": _RELATIVE}
    table: dict[str, list[Pattern]] = {}
    for status, lists in kinds.items():
        for direction, cues in lists.items():
            for cue in cues:
                words = cue.split()
                for length in range(1, len(words)):
                    table.setdefault(" ".join(words[:length]), [])
                table.setdefault(" ".join(words), []).append(Pattern(status, direction))
    return table


PATTERNS = _patterns()
"""The meanings of each cue. `scopes.py` tests each against the cue's neighbours in a text, as when
`CLOSING` needs the end of a clause, and takes the last that passes.

The first words of a longer cue have an entry too, perhaps empty, so that a search knows to read on.
"""
