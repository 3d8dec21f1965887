"""Which senses of a word should be scored under a context, judged by annotated senses.

Each annotated noun or verb gets its sentence as the context. It is then compared with the parent of
each of its senses ("rivals"), and with the next such word of the sentence ("neighbours"). The
right score is that of the annotated senses. A rule turns each sense's probability, as a share of
the likeliest one's, into the share of a score that it keeps.

FOLDER is as `annotated_senses.py` reads it.
"""

import warnings
from itertools import chain, pairwise

import numpy as np
from annotated_senses import as_raw_text, read_texts
from arguments import run

import semkin

GROUPS = {"NOUN": "n", "VERB": "v"}
RULES = {
    "As rare senses without a context": lambda share: np.exp(-0.08 * np.log(share) ** 2),
    "The share itself": lambda share: share,
    "The share, from a half up": lambda share: share * (share >= 0.5),
    "Only the likeliest": lambda share: 1.0 * (share == 1),
}


def readings(words, sentence):
    """For each ambiguous word: its senses' names, their shares, and the right one's position."""
    context = as_raw_text(sentence)[0]
    for token in sentence:
        if token.senses and token.pos in GROUPS:
            senses = words.senses(token.written, pos=GROUPS[token.pos], context=context)
            names = [sense.name for sense in senses]
            if len(names) > 1 and (right := token.senses & set(names)):
                chances = np.array([sense.probability for sense in senses])
                yield names, chances / chances.max(), names.index(min(right))


def judged(scores, left, right):
    """For each rule, the error of its score and whether it scored the right senses."""
    (_, left_shares, left_answer) = left
    (_, right_shares, right_answer) = right
    for rule in RULES.values():
        kept = scores * np.outer(rule(left_shares), rule(right_shares))
        error = abs(kept.max() - scores[left_answer, right_answer])
        yield error, kept[left_answer, right_answer] == kept.max() > 0


def main(folder):
    wn = semkin.wordnet()
    results = {"rivals": [], "neighbours": []}
    for sentence in chain(*read_texts(folder)):
        ambiguous = list(readings(wn.words, sentence))
        for word in ambiguous:
            names, _, _ = word
            parents = [parent for name in names for parent in wn.concepts.parents(name)[:1]]
            for column in wn.concepts.matrix(names, parents).T:
                only_sense = None, np.ones(1), 0
                results["rivals"].append(list(judged(column[:, None], word, only_sense)))
        for left, right in pairwise(ambiguous):
            scores = wn.concepts.matrix(left[0], right[0])
            if not np.isnan(scores).any():
                results["neighbours"].append(list(judged(scores, left, right)))
    for task, rows in results.items():
        print(f"| {len(rows):,} {task} | Mean error | Right senses |")
        for name, (error, right) in zip(RULES, np.mean(rows, axis=0), strict=True):
            print(f"| {name} | {error:.3f} | {right:.1%} |")


if __name__ == "__main__":
    warnings.simplefilter("ignore", semkin.SemkinWarning)
    run(__doc__, main)
