"""What an error of the verbs advises is done, and works."""

import re

import pytest

import semkin
from semkin.errors import SemkinError

WORDS, CONCEPTS = semkin.wordnet().words, semkin.wordnet().concepts


def advice(pattern, call, *arguments, **options):
    with pytest.raises(SemkinError) as raised:
        call(*arguments, **options)
    return re.search(pattern, str(raised.value))[1]


@pytest.mark.parametrize(
    ("verbs", "item", "option"),
    [
        (WORDS, "dog", "senses"),
        (WORDS, "dog", "on_unknown"),
        (WORDS.sets, ["dog", "cat"], "combine"),
    ],
)
def test_every_choice_that_is_offered_is_taken(verbs, item, option):
    offered = advice("choose from (.+)", verbs.similarity, item, item, **{option: "frist"})
    for choice in offered.split(", "):
        assert verbs.similarity(item, item, **{option: choice}) > 0


@pytest.mark.parametrize(("verbs", "item"), [(WORDS, "elephnat"), (CONCEPTS, "elephant")])
def test_every_close_spelling_is_known(verbs, item):
    for spelling in advice(r"did you mean '(.+)'\?", verbs.similarity, item, item).split("', '"):
        assert verbs.similarity(spelling, spelling) == 1


def test_a_list_for_a_word_goes_to_sets():
    name = advice(r"\.(\w+) compares sets", WORDS.paired, [["car", "bus"]], [["car"]])
    assert 0 < getattr(WORDS, name).paired([["car", "bus"]], [["car"]])[0] < 1


def test_a_concept_or_a_sentence_for_a_word_goes_to_its_own_verbs():
    name = advice(r"\.(\w+) compares", WORDS.similarity, "dog.n.01", "cat.n.01")
    assert getattr(semkin.wordnet(), name).similarity("dog.n.01", "cat.n.01") > 0.7
    texts = "he bought a car", "he purchased an automobile"
    name = advice(r"(\w+) compares", WORDS.similarity, *texts)
    assert getattr(semkin, name)().similarity(*texts) > 0.7


def test_a_parameter_goes_to_the_measure():
    advice("(parameters go to the measure)", WORDS.similarity, "car", "bus", alpha=0.5)
    measure = semkin.measures.WeightedEdge(alpha=0.5)
    assert WORDS.similarity("car", "bus", measure=measure) != WORDS.similarity("car", "bus")


def test_sets_are_searched_with_among_or_annotations():
    tree = semkin.from_edges([("b", "a"), ("c", "a")])
    advice("(give .?among.*or load annotations)", tree.concepts.sets.nearest, ["b"])
    sets = {"x": ["b", "c"]}
    found = tree.concepts.sets.nearest(["b"], among=sets)
    assert [name for name, _ in found] == ["x"]
    assert tree.with_annotations(sets).concepts.sets.nearest(["b"]) == found


def test_texts_are_searched_after_fit_or_with_among():
    space, texts = semkin.DocumentSpace("tfidf"), ["prices fell", "a dog barked"]
    advice("(call .?fit.*or give .?among)", space.nearest, "dog")
    assert space.nearest("dog", 1, among=texts)[0][0] == texts[1]
    assert space.fit(texts).nearest("dog", 1)[0][0] == 1
