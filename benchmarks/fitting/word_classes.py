"""Count how often one class of word follows another in the Brown corpus.

The counts are the transitions of the hidden Markov model that guesses parts of speech. An *open*
class is a form of noun, verb, adjective or adverb, such as `v-ing`. A *closed* class is a short
list of words, such as `modal`. It needs NLTK's copy of the corpus, and prints
`senses/transitions.py`.
"""

import numpy as np
from arguments import run
from nltk.corpus import brown

from semkin.senses import transitions
from semkin.senses.word_classes import (
    ALSO_OPEN,
    AUXILIARIES,
    CLASSES,
    NUMBER_OF,
    closed_class,
    inflected_verb_class,
)
from semkin.text import flags

# By the start of Brown's tag, the longest first.
OPEN_TAGS = {
    "NNS": "n-s", "NPS": "n-s", "N": "n", "VBZ": "v-s", "VBD": "v-ed", "VBN": "v-ed",
    "VBG": "v-ing", "VB": "v", "DO": "v-ed", "J": "a", "AP": "a", "OD": "a", "CD": "a", "R": "r",
    "QL": "r",
}  # fmt: skip
CLITICS = {"s": "be", "re": "be", "m": "be", "ve": "have", "ll": "modal", "d": "modal"}
SMOOTHING = 0.3


def corpus_closed_class(form):
    """As `closed_class`, for a token that the reader has not cut. A contraction has the class of
    its verb."""
    head, _, clitic = form.partition("'")
    if form in ("cannot", "let's"):
        return "modal"
    if form.endswith("n't"):
        verb = closed_class(form.removesuffix("n't") or "not", 0)
        return verb if verb in AUXILIARIES else "modal"
    if clitic in CLITICS and (clitic != "s" or closed_class(head, 0)):
        return CLITICS[clitic]
    if form[0].isalpha():
        return closed_class(form, 0)
    if any(map(str.isdigit, form)):
        return "number"
    if form[1:2].isalpha():
        return None
    return closed_class(form.replace("&", "and"), flags.PUNCTUATION)


def word_class(word, tag):
    form = word.lower()
    open_class = next((name for start, name in OPEN_TAGS.items() if tag.startswith(start)), None)
    closed = corpus_closed_class(form)
    if closed and not (open_class and open_class[0] in ALSO_OPEN.get(form, "")):
        return closed
    if open_class == "v-ed" and inflected_verb_class(form) == "v-past":
        return "v-past"
    if "$" in tag:  # Brown's mark of a possessive.
        return "n-'s"
    return open_class or "r"


def main():
    classes = [NUMBER_OF["stop"]]
    for sentence in brown.tagged_sents():
        classes += [NUMBER_OF[word_class(word, tag)] for word, tag in sentence]
        if classes[-1] != NUMBER_OF["stop"]:
            classes.append(NUMBER_OF["stop"])
    # An adjective before a noun gets its own class, also in a list: `big, red bus`.
    for place in reversed(range(len(classes) - 2)):
        current, following, third = (CLASSES[number] for number in classes[place : place + 3])
        if following in ("comma", "and") and third.startswith("a-"):
            following = third
        if current == "a" and following in ("n", "n-s", "n-'s", "a-before-noun", "number"):
            classes[place] = NUMBER_OF["a-before-noun"]
    counts = np.full((len(CLASSES), len(CLASSES)), SMOOTHING)
    np.add.at(counts, (classes[:-1], classes[1:]), 1)
    costs = np.rint(-4 * np.log(counts / counts.sum(axis=1, keepdims=True))).astype(int)
    print(f'"""{transitions.__doc__}"""\n')
    print(
        "# -4 ln of the chance that a row's class is followed by a column's, both as in `CLASSES`."
    )
    print('COSTS = """', *(" ".join(f"{c:2}" for c in row) for row in costs), '"""', sep="\n")


if __name__ == "__main__":
    run(__doc__, main)
