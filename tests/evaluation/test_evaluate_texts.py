"""Evaluating methods for texts."""

import json

import numpy as np
import pytest

import semkin
from semkin.cli import main
from semkin.documents.space import DocumentSpace
from semkin.errors import InputError
from semkin.measures import Li

ROWS = [
    ("A man is driving a car.", "A person drives an automobile.", 4.6),
    ("The cat sleeps on the sofa.", "A kitten naps on the couch.", 4.0),
    ("The cat sleeps on the sofa.", "The cat chases a mouse.", 1.8),
    ("She slices a ripe tomato.", "The bus is late again.", 0.0),
    ("Rain fell all night.", "The printer is out of paper.", 0.2),
    ("?!", "The dog barks at the moon.", 1.0),
]
LEFT, RIGHT, _ = zip(*ROWS, strict=True)
pytestmark = pytest.mark.filterwarnings("ignore::semkin.errors.SemkinWarning")


def scores(space):
    return space.paired(LEFT, RIGHT, on_unknown="nan")


def test_texts_are_recognised_and_one_without_words_is_unscored():
    result = semkin.evaluate(ROWS)[0]["gloss"]
    np.testing.assert_array_equal(result.scores, scores(DocumentSpace()))
    assert result.scored == 5


@pytest.mark.parametrize(("method", "fit"), [("ssm", False), ("tfidf", True)])
def test_a_space_is_fitted_on_the_distinct_texts(method, fit):
    expected = scores(DocumentSpace(method).fit(sorted({*LEFT, *RIGHT})))
    np.testing.assert_allclose(semkin.evaluate(ROWS, method=method, fit=fit)[0][0].scores, expected)


def test_a_users_spaces_are_left_as_they_were():
    fitted, bare = (
        DocumentSpace("tfidf").fit(["a cat", "the cat naps", "a bus"]),
        DocumentSpace("ssm"),
    )
    report = semkin.evaluate(ROWS, method=[fitted, bare], fit=True)[0]
    np.testing.assert_array_equal(report["tfidf"].scores, scores(fitted))
    assert (len(fitted.texts), len(bare.texts)) == (3, 0)


def test_a_distance_between_words_is_negated():
    report = semkin.evaluate(ROWS, method="onto", measure=["li", "subsumer-height"])[0]
    assert [result.is_distance for result in report.results] == [False, True]
    assert [result.measure for result in report.results] == [
        "onto(measure=li)",
        "onto(measure=subsumer-height)",
    ]


def test_the_command_sets_and_tunes_parameters(tmp_path, capsys):
    path = tmp_path / "texts.tsv"
    path.write_text("".join(f"{a}\t{b}\t{rating}\n" for a, b, rating in ROWS))
    flags = "--method gloss,hybrid --param alpha=0.2 --tune weight=0.1,0.9 --format json"
    assert main(["evaluate", str(path), "--tune-on", str(path), *flags.split()]) == 0
    found = json.loads(capsys.readouterr().out)
    (tuning,) = found["tunings"]
    space = DocumentSpace("hybrid", measure=Li(alpha=0.2), **tuning["best"]["parameters"])
    assert found["results"][1]["pearson"] == semkin.evaluate(ROWS, method=space)[0][0].pearson.value


@pytest.mark.parametrize(
    ("more", "options", "message"),
    [
        (["rg65"], {}, "holds texts and rg65 holds words"),
        ([], {"measure": "wup"}, "onto"),
        ([], {"method": "nope"}, "unknown method"),
        ([], {"pos": "n"}, "is for words"),
    ],
)
def test_bad_input(more, options, message):
    with pytest.raises(InputError, match=message):
        semkin.evaluate(ROWS, *more, **options)


def letter_counts(texts):
    return [[text.count(letter) for letter in "aeiost"] for text in texts]


@pytest.mark.parametrize("weight", [0.0, 0.2, 1.0])
def test_the_encoder_has_the_weight_that_was_given(weight):
    expected = scores(DocumentSpace(encoder=letter_counts, encoder_weight=weight))
    for given in ({"encoder": letter_counts}, {"method": DocumentSpace(encoder=letter_counts)}):
        result = semkin.evaluate(ROWS, **given, encoder_weight=weight, resamples=0)[0][0]
        np.testing.assert_allclose(result.scores, expected)
        assert result.parameters["encoder_weight"] == weight


def test_an_encoders_weight_needs_an_encoder():
    with pytest.raises(InputError, match="needs an encoder"):
        semkin.evaluate(ROWS, encoder_weight=0.3)
