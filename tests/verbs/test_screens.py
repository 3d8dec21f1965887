"""What is offered unasked: no offensive sense, and in `nearest` no stray name or inflection."""

import pytest
from format_files import write

import semkin
from semkin import measures
from semkin.api.typed_names import complete, look_up
from semkin.errors import UnknownItemError
from semkin.taxonomy.offensive import offensive_concepts

SLURS = {"greaser", "wetback", "taco", "spic", "spik", "spick", "gringo"}


def found(neighbours):
    return [item for item, _ in neighbours]


@pytest.mark.parametrize("measure", measures.NAMES)
def test_no_measure_offers_a_slur(wn, measure):
    neighbours = wn.words.nearest("Mexican", k=30, measure=measure)
    assert len(neighbours) == 30
    assert not SLURS & set(found(neighbours))
    scores = wn.words.paired(["Mexican"] * 30, found(neighbours), measure=measure)
    assert [score for _, score in neighbours] == pytest.approx(scores.tolist())


@pytest.mark.parametrize("measure", ["weighted-edge-plus", "blend"])
def test_abuse_that_wordnet_does_not_mark_is_not_offered(wn, measure):
    assert "whore" not in found(wn.words.nearest("woman", k=200, measure=measure))
    assert not {"negro", "negroid"} & set(found(wn.words.nearest("black", k=50, measure=measure)))
    assert "prostitute" in found(wn.words.nearest("whore", k=20, measure=measure))
    assert "retard" not in wn.words.synonyms("idiot")


def test_what_is_asked_for_is_given(wn):
    assert "wetback" in found(wn.words.nearest("Mexican", among=wn.words))
    assert "greaser.n.01" in found(wn.concepts.nearest("mexican.n.01", among=wn.concepts))
    assert "greaser.n.01" not in found(wn.concepts.nearest("mexican.n.01", k=100))
    assert "greaser.n.01" in wn.concepts.children("mexican.n.01")
    assert wn.words.similarity("Mexican", "wetback") > 0.9
    assert "Mexican" in found(wn.words.nearest("wetback"))


@pytest.mark.parametrize("measure", ["weighted-edge-plus", "wup", "blend"])
def test_a_word_is_offered_and_searched_in_its_other_senses(wn, measure):
    assert "taco" in found(wn.words.nearest("chicken taco", measure=measure))
    assert "Mexican" not in found(wn.words.nearest("taco", k=50, measure=measure))


def test_marks_in_links_and_in_glosses(wn):
    is_marked = dict(zip(wn.concepts, offensive_concepts(wn._knowledge), strict=True))
    for mark in ("ethnic_slur.n.01", "disparagement.n.01", "obscenity.n.02"):
        unmarked = {c for c in wn.concepts.related(mark, "in_usage_domain") if not is_marked[c]}
        assert unmarked <= {"black.n.05", "indian.n.01"}  # There the mark is on one word.
    in_glosses = ["pommy.n.01", "gringo.n.01", "arse.n.02", "colored_person.n.01", "tosser.n.01"]
    assert all(map(is_marked.get, [*in_glosses, "the_shits.n.01", "popery.n.01"]))
    innocent = ["quarterback.n.02", "obscenity.n.02", "ethnic_slur.n.01", "slang.n.01", "tie.n.07"]
    assert not any(map(is_marked.get, innocent))


def test_synonyms_leave_offensive_senses_out(wn):
    assert wn.words.synonyms("taco") == wn.words.synonyms("wetback") == []
    assert wn.words.synonyms("shrimp", pos="n") == ["prawn"]
    assert wn.words.synonyms("Black person") == ["Black"]
    assert "make love" in wn.words.synonyms("love")
    assert "fuck" not in wn.words.synonyms("love")
    assert "screw" in wn.words.synonyms("jailer")
    assert "wetback" not in wn.words.related("Mexican", "hyponym")


def test_spellings_and_completions_leave_them_out(wn):
    assert "wetback" not in wn.words.suggest("wetbak", k=100)
    suggested = look_up(wn, "wetbac", None, None).suggestions
    assert "wetback" not in complete(wn, "wetb", None) + suggested
    assert "white trash" not in complete(wn, "trash whi", None)
    assert "kike" not in complete(wn, "kike", None)
    assert "taco" in wn.words.suggest("tacco")
    for unknown in ("greaser.n.09", "greser.n.01", "wetback"):
        with pytest.raises(UnknownItemError) as error:
            wn.concepts[unknown]
        assert "greaser.n.01" not in str(error.value)


@pytest.mark.parametrize("measure", ["weighted-edge-plus", "path", "blend"])
def test_individuals_are_offered_to_individuals_only(wn, measure):
    def is_individual(word):
        return all(wn.concepts.related(s, "instance_hypernym") for s in wn.words.senses(word))

    doctors = found(wn.words.nearest("doctor", k=100, measure=measure))
    assert {"physician", "surgeon"} <= set(doctors)
    assert not any(map(is_individual, doctors))
    assert "French capital" in found(wn.words.nearest("paris", measure=measure))
    assert "Republic of Turkey" in found(wn.words.nearest("Turkey", measure=measure))
    assert "Republic of Turkey" not in found(wn.words.nearest("turkey", k=50, measure=measure))
    rivers = found(wn.concepts.nearest("river.n.01", measure=measure))
    assert not any(wn.concepts.related(river, "instance_hypernym") for river in rivers)
    assert wn.concepts.related(
        wn.concepts.nearest("nile.n.01", measure=measure)[2][0], "instance_hypernym"
    )


@pytest.mark.parametrize(
    ("query", "form"),
    [("run", "running"), ("running", "run"), ("good", "better"), ("glass", "glasses")],
)
def test_forms_of_the_query_are_left_out(wn, query, form):
    assert form in found(wn.words.nearest(query, k=300, among=wn.words))
    assert form not in found(wn.words.nearest(query, k=300))


@pytest.mark.parametrize("is_default", [False, True])
def test_another_languages_words_are_screened_too(wn, tmp_path, is_default):
    words = {
        "mexican.n.01": "mexicano", "greaser.n.01": "mojado", "gringo.n.01": "gringo",
        "chicano.n.01": "chicano", "cortes.n.01": "Cortés", "indian.n.01": "piel roja",
    }  # fmt: skip
    rows = [f"{wn.concepts[c].id[1:]}-n\tspa:lemma\t{word}\n" for c, word in words.items()]
    path = write(tmp_path, "spa.tab", "".join(["# Spanish\tspa\n", *rows]))
    spanish = (semkin.load(path) if is_default else semkin.load(lexicons=path)).words
    assert found(spanish.nearest("mexicano", lang="spa")) == ["chicano"]
    assert found(spanish.nearest("Mexican", lang=("en", "spa"))) == ["mexicano", "chicano"]
    assert not SLURS & set(found(spanish.nearest("mexicano", k=30, lang=("spa", "en"))))
    assert spanish.suggest("gring", lang="spa") == spanish.suggest("mojad", lang="spa") == []
    assert spanish.suggest("mejicano", lang="spa") == ["mexicano"]


@pytest.mark.parametrize(
    ("word", "familiar"), [("shirt", "T-shirt"), ("coffee", "espresso"), ("dog", "poodle")]
)
def test_a_tie_goes_to_the_familiar_kind(wn, word, familiar):
    assert familiar in found(wn.words.nearest(word))
