"""Senses from context, alone and in the verbs."""

from itertools import product

import numpy as np
import pytest

import semkin
from semkin.engine.arrays import Csr
from semkin.engine.kernels.markov_chains import posteriors
from semkin.senses import disambiguator as model
from semkin.senses.overlaps import DOUBT, FAINT, NEARBY
from semkin.senses.passages import PASSAGE_CHARACTERS, passage_spans

MARSH, SITE = "birds of the marsh", "lifting steel beams on a building site"


@pytest.mark.parametrize(
    ("word", "context", "sense", "clue"),
    [
        ("crane", "The crane lifted the steel beam", "crane.n.04", "lifted"),
        ("crane", "Two cranes waded through the marsh", "crane.n.05", "waded"),
        ("bank", "I need a loan from the bank", "depository_financial_institution.n.01", "loan"),
        ("bank", "We walked along the bank of the river", "bank.n.01", "river"),
        ("saw", "tools", "saw.n.02", "tools"),
        ("squash", "vegetables", "squash.n.02", "vegetables"),
        ("squash", "Sports", "squash.n.03", "Sports"),
    ],
)
def test_the_context_decides(wn, word, context, sense, clue):
    ranked = wn.words.senses(word, context=context)
    assert ranked[0].name == sense and clue in ranked[0].clues
    chances = [found.probability for found in ranked]
    assert chances == sorted(chances, reverse=True) and sum(chances) == pytest.approx(1)
    assert set(ranked) == set(wn.words.senses(word))


def test_filters_share_out_the_probability(wn):
    (bird,) = wn.words.senses("crane", within="animal.n.01", context=SITE)
    assert bird.probability == 1
    assert wn.words.senses("xyzzy", context=SITE) == []
    assert wn.words.senses("crane")[0].probability is None


def test_a_context_that_says_nothing_is_reported(wn):
    with pytest.warns(semkin.SemkinWarning, match="no telling word"):
        assert wn.words.senses("dog", context="qwrtz")[0].name == "dog.n.01"
    assert wn.words.senses("dog", context="")[0].name == "dog.n.01"


@pytest.mark.parametrize("measure", ["weighted-edge-plus", "wup", "lch", "blend", "relatedness"])
def test_every_verb_takes_the_context(wn, measure):
    others = ["heron", "hoist"]
    for context, closer in ((MARSH, "heron"), (SITE, "hoist")):
        options = {"context": context, "measure": measure}
        scores = [wn.words.similarity("crane", other, **options) for other in others]
        assert others[np.argmax(scores)] == closer
        assert wn.words.matrix(["crane"], others, **options)[0] == pytest.approx(scores, abs=1e-6)
        assert wn.words.paired(["crane"] * 2, others, **options) == pytest.approx(scores)
        assert wn.words.nearest("crane", 1, others, **options)[0][0] == closer
        assert wn.words.explain("crane", "heron", **options).score == pytest.approx(scores[0])


def test_each_side_may_have_its_own_context(wn):
    why = wn.words.explain("crane", "crane", context=(MARSH, SITE), senses="first")
    assert (why.concept_a.name, why.concept_b.name) == ("crane.n.05", "crane.n.04")
    assert wn.words.matrix(["crane"], context=[MARSH, SITE])[0, 0] < 0.6
    assert wn.words.sets.similarity(["crane"], ["heron"], context=SITE) < 0.6


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"context": "tools", "senses": "max"}, "would ignore the context"),
        ({"context": ["saw", "hammer", "drill"]}, "one text or one for each side"),
        ({"context": 3}, "takes a text"),
    ],
)
def test_unusable_contexts(wn, options, message):
    with pytest.raises(semkin.InputError, match=message):
        wn.words.similarity("saw", "drill", **options)


def test_mean_overlaps_agree_with_a_plain_sum(wn):
    chooser = model.Disambiguator.of(wn._knowledge)
    # The second is long enough for the sums to be scaled back on the way.
    texts = ["Banks lend money, and a bank charges interest", f"A river {'! ' * 1300} bank floods"]
    words = chooser.reader.read(texts)
    places, choices = words.word_of[words.informative], words.lexeme_of[words.informative]
    evidence = model.Evidence(chooser, words, words.informative)
    overlaps = chooser.overlaps.matrix(evidence.concepts, words.lexemes.senses[choices])
    lemmas = words.lexemes.lemmas
    (rows,) = (evidence.sizes > 1).repeat(evidence.sizes).nonzero()
    for row, (reach, distance) in product(rows, enumerate([NEARBY, np.inf])):
        own = evidence.word_of[row]
        weights = (
            np.exp(-abs(places - own) / distance)
            * (words.passage_of[places] == words.passage_of[own])
            * (lemmas[choices] != lemmas[words.lexeme_of[evidence.option_of[row]]])
        )
        mean = overlaps[row] @ weights / (sum(weights) + DOUBT[reach, 0])
        assert evidence.features[3 + reach, row] == pytest.approx(np.log(mean + FAINT), 1e-4)


def test_posteriors_agree_with_a_sum_over_all_paths():
    random = np.random.default_rng(0)
    transitions, emissions = random.random((3, 3)), random.random((4, 3))
    emissions[1, 2] = 0
    expected = np.zeros((4, 3))
    for path in product(range(3), repeat=4):
        chance = emissions[range(4), path].prod() * transitions[path[:-1], path[1:]].prod()
        expected[range(4), path] += chance
    steps, states = emissions.nonzero()
    rows = Csr(steps.searchsorted(np.arange(5)), states.copy(), emissions[steps, states])
    chances = posteriors(transitions, rows)
    assert chances == pytest.approx(expected[steps, states] / expected[0].sum())


@pytest.mark.parametrize("unit", ["A short sentence. ", "word ", "x", "One.\n\n"])
def test_passages_cover_a_text(unit):
    text = unit * (3 * PASSAGE_CHARACTERS // len(unit) + 7)
    parts = [text[start:end] for start, end in passage_spans(text)]
    assert "".join(parts) == text and max(map(len, parts)) <= PASSAGE_CHARACTERS
    assert all(part.endswith(unit) for part in parts)


SPANISH = """# Example\tspa
08420278-n\tlemma\tbanco
02828884-n\tlemma\tbanco
13398953-n\tlemma\tpréstamo
04161981-n\tlemma\tasiento
"""


@pytest.mark.parametrize("is_first_language", [False, True])
def test_a_context_in_another_language(tmp_path, is_first_language):
    path = tmp_path / "wn-data-spa.tab"
    path.write_text(SPANISH, encoding="utf-8")
    words = (semkin.load(path) if is_first_language else semkin.load(lexicons=path)).words
    for context, sense, clue in (
        ("Un préstamo del banco", "depository_financial_institution.n.01", "préstamo"),
        ("El asiento", "bench.n.01", "asiento"),
    ):
        best = words.senses("banco", lang="spa", context=context)[0]
        assert (best.name, best.clues) == (sense, (clue,))
