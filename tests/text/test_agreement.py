"""One table of spellings and one of negations, each run through every feature."""

import itertools
import warnings

import pytest

import semkin
from semkin import DocumentSpace

SPELLINGS = [
    ("health care", "healthcare"),
    ("smart watch", "smartwatch"),
    ("wi fi", "wi-fi", "wifi"),
    ("ear buds", "earbuds"),
    ("tooth brush", "toothbrush"),
    ("Wal-Mart", "walmart"),
    ("t-shirt", "tshirt"),
    ("start-up", "startup"),
    ("KX-TS108W", "KXTS108W"),
    ("PS-LX350", "PSLX350"),
    ("USB-C", "USBC"),
    ("J. K. Rowling", "J.K. Rowling", "JK Rowling"),
    ("u. s. steel", "U.S. Steel"),
    ("Master Card", "Mastercard"),
    ("play stations", "PlayStation"),
    ("cafe", "café"),
    ("boeuf", "bœuf"),
    ("caesar", "Cæsar"),
    ("lodz", "Łódź"),
    ("omalley", "O’Malley"),
    ("dont panic", "don't panic"),
    ("twenty five", "25"),
    ("first", "1st"),
    ("10%", "10 percent"),
    ("type 2", "type II"),
    ("factor 8", "factor VIII"),
    ("colour", "color"),
    ("mice", "mouse"),
    ("smartwatches", "smartwatch"),
]
BOTH_WAYS = [pair for row in SPELLINGS for pair in itertools.permutations(row, 2)]
APART = [
    ("work out", "workout"),
    ("news", "new"),
    ("KX-TS108W", "KX-TS3282B"),
    ("car pet", "carpet"),
]
OTHERS = ["garden hose", "violin", "printer ink", "red wine", "steel beam"]

# A text, the word at issue, and the same text with that word affirmed.
NEGATIONS = [
    ("he doesnt have seizures", "seizures", "he does have seizures"),
    ("he doesn't have seizures", "seizures", "he does have seizures"),
    ("Ataxia (-)", "Ataxia", "Ataxia"),
    ("neg for seizures", "seizures", "for seizures"),
    ("\x1b[1mNo fever\x1b[0m", "fever", "fever"),
    ("patient denies fever", "fever", "patient has fever"),
    ("Seizures are absent.", "Seizures", "Seizures are present."),
    ("sugar-free gum", "sugar", "sugar gum"),
    ("gum with no sugar", "sugar", "gum with sugar"),
    ("gum without sugar", "sugar", "gum with sugar"),
]
AFFIRMED = [
    ("A man with no past medical history presents with tall stature", "stature"),
    ("no seizures, referred for scoliosis", "scoliosis"),
    ("The engine was not running well, so a mechanic changed the oil", "mechanic"),
    ("The engine was not running well, so a mechanic changed the oil", "oil"),
    ("No fever\nAtaxia", "Ataxia"),
    ("no fever\nataxia", "ataxia"),
]


def taxonomy_of(*labels):
    return semkin.from_edges([(label, "top") for label in [*labels, *OTHERS]])


@pytest.fixture(scope="module")
def spaces():
    corpus = [*itertools.chain(*SPELLINGS, *APART), *OTHERS]
    methods = ("gloss", "tfidf", "best-match")
    return [*map(DocumentSpace, methods), DocumentSpace().fit(corpus)]


@pytest.mark.parametrize(("typed", "written"), BOTH_WAYS)
def test_every_feature_reads_two_spellings_alike(spaces, typed, written):
    assert [space.similarity(typed, written) for space in spaces] == [1] * len(spaces)
    shop = taxonomy_of(written)
    assert shop.match([typed], k=1) == [[(written, pytest.approx(1))]]
    assert [mention.concept for mention in shop.tag(f"We saw {typed} there.")] == [written]

    space = DocumentSpace().fit([f"{typed} on sale", f"{written} on sale", *OTHERS])
    assert space.duplicate_groups() == [[0, 1]]
    with warnings.catch_warnings(action="error"):
        scores = dict(space.search(typed))
        assert DocumentSpace().fit([*OTHERS, written]).search(typed)[0][0] == len(OTHERS)
    assert 0.6 * scores[0] < scores[1] <= 1.25 * scores[0]


@pytest.mark.parametrize(("typed", "written"), [*APART, *(pair[::-1] for pair in APART)])
def test_every_feature_keeps_two_words_apart(spaces, typed, written):
    assert max(space.similarity(typed, written) for space in spaces) < 0.8
    shop = taxonomy_of(written)
    assert all(score < 0.8 for _, score in shop.match([typed])[0])
    assert shop.tag(f"We saw {typed} there.") == []
    scores = dict(DocumentSpace().fit([typed, written, *OTHERS]).search(typed))
    assert scores.get(1, 0) < 0.6 * scores[0]


@pytest.mark.parametrize(("text", "word", "affirmed"), NEGATIONS)
def test_every_feature_sees_a_negation(wn, text, word, affirmed):
    for tagger in (wn, taxonomy_of(word)):
        assert [m.negated for m in tagger.tag(text) if m.text == word] == [True]
        assert [m.negated for m in tagger.tag(affirmed) if m.text == word] == [False]
    why = DocumentSpace("best-match").explain(text, affirmed)
    assert [penalty.a for penalty in why.penalties if penalty.kind == "negation"] == [(word,)]
    shop = taxonomy_of(f"With {word}", f"Without {word}")
    assert shop.match([text], k=1)[0][0][0] == f"Without {word}"
    assert shop.match([affirmed], k=1)[0][0][0] == f"With {word}"
    lead = (
        "Seen at the northern clinic on a rainy Monday morning by the locum, who wrote this down."
    )
    assert DocumentSpace().fit([f"{lead} {text}", f"{lead} {affirmed}"]).duplicate_groups() == []


@pytest.mark.parametrize(("text", "word"), AFFIRMED)
def test_a_negation_ends_with_its_clause(wn, text, word):
    for tagger in (wn, taxonomy_of(word)):
        assert [m.negated for m in tagger.tag(text) if m.text == word] == [False]
    shop = taxonomy_of(f"With {word}", f"Without {word}")
    assert [name for name, _ in shop.match([text], k=1)[0]] != [f"Without {word}"]


@pytest.mark.parametrize(
    ("word", "part"),
    [
        ("Microsoft", "soft"),
        ("facebook", "book"),
        ("Dropbox", "box"),
        ("Peterson", "son"),
        ("Clayton", "clay"),
        ("statically", "ally"),
    ],
)
def test_no_feature_finds_a_chance_part_of_a_word(spaces, word, part):
    assert max(space.similarity(word, part) for space in spaces) < 0.3
    shop = taxonomy_of(part)
    assert dict(shop.match([word])[0]).get(part, 0) < 0.3
    assert shop.tag(f"We saw {word} there.") == []
    assert 0 not in dict(DocumentSpace().fit([word, part, *OTHERS]).search(part))


def test_every_feature_mends_a_typo():
    assert DocumentSpace().similarity("lapyop", "laptop") > 0.7
    assert taxonomy_of("laptop").match(["lapyop"], k=1)[0][0][0] == "laptop"
    assert DocumentSpace().fit(["laptop"]).explain_search("lapyop").corrections == {
        "lapyop": "laptop"
    }


@pytest.mark.parametrize(
    ("word", "near"),
    [("since", "sine"), ("amid", "maid"), ("Steve", "stove"), ("Pearson", "person")],
)
def test_a_word_that_only_glosses_have_is_no_typo(spaces, word, near):
    assert max(space.similarity(word, near) for space in spaces) < 0.3
    shop = taxonomy_of(near)
    assert dict(shop.match([word])[0]).get(near, 0) < 0.3
    assert shop.tag(f"We saw {word} there.") == []


def test_capitals_make_another_word(wn):
    space = DocumentSpace().fit(["hearing aids", "AIDS research", *OTHERS])
    for found in (space.nearest("AIDS"), space.search("AIDS")):
        assert found[0][0] == 1
        assert dict(found).get(0, 0) < 0.5 * found[0][1]
    assert wn.tag("He has AIDS")[-1].concept == "aids.n.01"
    grain = DocumentSpace().fit(["SHIPS AND PORTS", "Ships AND ports", "wheat and corn", *OTHERS])
    assert grain.search("wheat AND corn") == grain.search("wheat and corn") != []


@pytest.mark.parametrize(
    ("name", "words"), [("John Smith", "Toilet Smith"), ("Bill Taylor", "Invoice Taylor")]
)
def test_a_name_has_no_synonyms(spaces, name, words):
    unrelated = f"Zebra {words.split()[1]}"
    for space in spaces:
        assert space.similarity(name, words) < space.similarity(name, unrelated) + 0.1
    assert [space.similarity(name, name.upper()) for space in spaces] == [1] * len(spaces)
    synonym = words.split()[0]
    assert DocumentSpace().fit([synonym, *OTHERS]).search(name) == []


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("fridge", "a refrigerator"),
        ("heart attack", "an acute myocardial infarction"),
        ("hypertension", "her high blood pressure"),
        ("high blood pressure", "hypertension"),
    ],
)
def test_search_finds_a_synonym_of_any_length(query, text):
    (hit,) = (
        DocumentSpace().fit([text, "a cerebral infarction", *OTHERS]).explain_search(query).hits
    )
    assert (hit.id, hit.matches[0].note) == (0, "synonym")


@pytest.mark.parametrize(
    ("a", "b", "kind", "word"),
    [
        (
            "The bank did not approve the loan. He did not sign.",
            "The bank approved the loan. He did not sign.",
            "negation",
            "approve",
        ),
        ("Pay 6 dollars by May 5", "Pay 5 dollars by May 5", "numbers", "6"),
    ],
)
def test_one_difference_does_not_hide_behind_another(a, b, kind, word):
    (penalty,) = DocumentSpace("best-match").explain(a, b).penalties
    assert (penalty.kind, penalty.a) == (kind, (word,))
