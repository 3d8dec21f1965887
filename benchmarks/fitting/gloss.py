"""Check the settings of the `gloss` method, by scoring each beside a lower and a higher value.

DATA holds stsb-train.tsv, stsb-dev.tsv and sick-dev.tsv (text1, text2, score), and banking77.tsv
(text, intent). The first three columns are Pearson's r with no corpus. The last is the share of
Banking77's texts whose nearest other text has the same intent, fitted on those texts. The settings
are round values at which no such step gains more than a few thousandths in the mean.
SETTINGS names those to vary; by default, all.
"""

from dataclasses import asdict, replace

import numpy as np
from arguments import run
from documents import intents, rated, same_intent

from semkin import DocumentSpace
from semkin.text.glosses import glosses_of
from semkin.text.term_weights import WEIGHTS

STEPS = (0.7, 1.3)


def main(data, settings=()):
    pairs = [rated(data / f"{name}.tsv") for name in ("stsb-train", "stsb-dev", "sick-dev")]
    texts, labels = intents(data / "banking77.tsv")
    glosses = glosses_of(DocumentSpace()._settings.knowledge)

    def show(name, weights):
        glosses.weights = weights
        space = DocumentSpace()
        row = [np.corrcoef(space.paired(a, b), ratings)[0, 1] for a, b, ratings in pairs]
        row.append(same_intent(space.fit(texts).matrix(texts), labels))
        print(f"| {name} | {' | '.join(f'{x:.4f}' for x in [*row, np.mean(row)])} |", flush=True)

    print("| Setting | STS-B train | STS-B dev | SICK dev | Banking77 | Mean |")
    show("as they are", WEIGHTS)
    for name, value in asdict(WEIGHTS).items():
        if name in settings or not settings:
            for step in STEPS:
                show(f"{name} = {value * step:.3g}", replace(WEIGHTS, **{name: value * step}))


if __name__ == "__main__":
    run(__doc__, main)
