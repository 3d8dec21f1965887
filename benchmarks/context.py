"""Choosing a word's sense from its context: accuracy and speed, beside NLTK's `lesk`.

The baseline is a word's first sense. FOLDER holds annotated texts, as `annotated_senses.py` reads
them. NLTK needs its `wordnet` and `reuters` data.
"""

import gc
import re
import time
from bisect import bisect
from itertools import chain, pairwise

from annotated_senses import as_raw_text, read_texts, tagged
from arguments import run
from timing import best_time, report, run_python

import semkin

POS = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
TOKENS = 100_000
SENTENCE = "The crane lifted the steel beam over the building site"


def nltk_lesk(words, lemma, pos):
    from nltk.corpus import wordnet
    from nltk.wsd import lesk

    # With `pos`, it would leave out the satellites among adjectives.
    found = lesk(words, lemma, synsets=wordnet.synsets(lemma, pos))
    return found and found.name()


def first_sense(wn, token):
    lemma = token.lemma.replace("_", " ").replace("-", " ").lower()
    senses = wn.words.senses(lemma, pos=POS[token.pos])
    return next((s for s in senses if s.word.lower().replace("-", " ") == lemma), senses[0]).name


def answers(wn, text):
    """For each system, its answer for each token of a text."""
    tokens = list(chain(*text))
    by_place = {mention.start: mention.concept for mention in wn.tag(tagged(tokens))}
    raw, spans = as_raw_text(tokens)
    by_span = {(mention.start, mention.end): mention.concept for mention in wn.tag(raw)}
    return {
        "First sense": [t.senses and first_sense(wn, t) for t in tokens],
        "NLTK lesk": [
            t.senses and nltk_lesk([w.written for w in sentence], t.lemma, POS[t.pos])
            for sentence in text
            for t in sentence
        ],
        "semkin, tagged tokens": [by_place.get(place) for place in range(len(tokens))],
        "semkin, raw text": [by_span.get(span) for span in spans],
    }


def accuracy(folder):
    wn = semkin.wordnet()
    outcomes = {}
    for text in read_texts(folder):
        for system, given in answers(wn, text).items():
            pairs = zip(given, chain(*text), strict=True)
            outcomes.setdefault(system, []).extend((a, t.senses) for a, t in pairs if t.senses)
    print("| System | Precision | Recall | F1 |")
    for system, pairs in outcomes.items():
        right = sum(answer in gold for answer, gold in pairs)
        tried = sum(bool(answer) for answer, _ in pairs)
        figures = right / tried, right / len(pairs), 2 * right / (tried + len(pairs))
        print(f"| {system} |", *(f"{100 * figure:.1f} |" for figure in figures))


def news(*sizes):
    """Texts of so many tokens each, with no story in two of them."""
    from nltk.corpus import reuters

    stories = map(reuters.raw, reuters.fileids())
    for size in sizes:
        parts = []
        count = 0
        while count < size:
            parts.append(next(stories))
            count += len(re.findall(r"\w+|[^\w\s]", parts[-1]))
        yield "\n\n".join(parts)


def cpu_time(work, calls):
    gc.collect()  # So that neither side pays for the objects of the other.
    start = time.process_time()
    for call in calls:
        work(*call)
    return time.process_time() - start


def speed():
    """`lesk` gets every word of each sentence, and then only those that `tag` found, with their
    parts of speech. NLTK keeps the synsets that it has read, which helps that second round."""
    wn = semkin.wordnet()
    for text in news(TOKENS // 10, TOKENS):  # The first warms both up.
        gc.collect()
        start = time.process_time()
        mentions = wn.tag(text)
        ours = time.process_time() - start
        ends = [0, *(found.end() for found in re.finditer(r"[.!?]\s+|$", text))]
        sentences = [re.findall(r"\w+", text[first:last]) for first, last in pairwise(ends)]
        raw = cpu_time(nltk_lesk, [(words, word, None) for words in sentences for word in words])
        calls = [
            (sentences[bisect(ends, m.start) - 1], m.text, wn.concepts[m.concept].group)
            for m in mentions
        ]
        helped = cpu_time(nltk_lesk, calls)
    work = f"`tag`, {TOKENS:,} tokens of unseen text, CPU time"
    report(work, ours, "NLTK `lesk` on every word", raw, 3)
    report(work, ours, "NLTK `lesk` on tagged content words", helped, 1)


def start():
    ours = f"import semkin; semkin.wordnet().tag({SENTENCE!r})"
    theirs = f"from nltk.wsd import lesk; w = {SENTENCE!r}.split(); [lesk(w, x) for x in w]"
    times = [best_time(lambda code=code: run_python(code), 3) for code in (ours, theirs)]
    report("One sentence from a new process", times[0], "NLTK", times[1], 2)


def memory():
    """The peak after each tenth of a million tokens, whose mentions are dropped."""
    import resource

    for number, text in enumerate(news(*[TOKENS] * 10), 1):
        semkin.wordnet().tag(text)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(f"{number * TOKENS:,} tokens: {peak:.0f} MB", flush=True)


if __name__ == "__main__":
    run(__doc__, accuracy, speed, start, memory)
