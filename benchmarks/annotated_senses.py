"""Reading texts whose words are annotated with their WordNet senses, for the benchmarks of senses.

The format is that of Raganato, Camacho-Collados and Navigli 2017: NAME.data.xml has the tokens, and
NAME.gold.key.txt the right sense keys of each annotated token.
"""

from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import semkin


class Token(NamedTuple):
    written: str
    lemma: str
    pos: str
    senses: set[str]
    """The names of the right concepts. Most tokens have none."""


def read_texts(folder):
    """Each text of every NAME.data.xml, as a list of sentences of tokens."""
    concepts = semkin.wordnet().concepts
    texts = []
    for path in sorted(Path(folder).glob("*.data.xml")):
        lines = Path(str(path).replace(".data.xml", ".gold.key.txt")).read_text().splitlines()
        gold = {id_: {concepts[key].name for key in keys} for id_, *keys in map(str.split, lines)}
        for text in ElementTree.parse(path).getroot():
            texts.append([[_token(word, gold) for word in sentence] for sentence in text])
    return texts


def _token(word, gold):
    return Token(word.text, word.get("lemma"), word.get("pos"), gold.get(word.get("id"), set()))


def tagged(tokens):
    """The (word, part of speech) pairs that `tag` takes. An annotated word is given as its
    lemma."""
    return [(_given_form(token), token.pos) for token in tokens]


def _given_form(token):
    if not token.senses:
        return token.written
    return token.lemma.capitalize() if token.written[0].isupper() else token.lemma


def as_raw_text(tokens):
    """The text as it was written, and the span of each token."""
    text = ""
    spans = []
    for token in tokens:
        written = token.written.replace("``", '"').replace("''", '"')
        is_attached = written[0] in "'.,;:!?" or written == "n't"
        text += written if is_attached else f" {written}"
        spans.append((len(text) - len(written), len(text)))
    return text, spans
