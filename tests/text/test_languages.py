"""`lang=`: stop words and stems for a language that has no wordnet at hand."""

import pickle

import pytest

import semkin
from semkin import DocumentSpace

GERMAN = ["Das Kind ist krank", "Der Hund ist müde", "Ein Gift für die Ratten"]


@pytest.mark.parametrize("method", ["gloss", "tfidf", "best-match", "ssm"])
def test_a_space_reads_its_language(method, tmp_path):
    space = DocumentSpace(method, lang="de").fit(GERMAN)
    space.save(tmp_path)
    for copy in (space, DocumentSpace.load(tmp_path), pickle.loads(pickle.dumps(space))):
        assert [name for name, _ in copy.search("die Kinder")] == [0]
        if method != "ssm":  # The papers' reading has no stems.
            assert copy.nearest("kranke Kinder", k=1)[0][1] > 0.7


def test_a_stop_word_is_no_part_of_a_compound():
    space = DocumentSpace(lang="de").fit(["Das kann er halten", "Wir erhalten es", "Kinder Wagen"])
    assert [name for name, _ in space.search("erhalten")] == [1]
    assert [name for name, _ in space.search("Kinderwagen")] == [2]


def test_another_language_has_no_english_synonyms():
    assert DocumentSpace().similarity("Gift", "present") > 0.1
    assert DocumentSpace(lang="de").similarity("Gift", "present") == 0


@pytest.mark.parametrize(
    ("lang", "query", "text"),
    [
        ("nb", "bilene", "en bil"),
        ("nn", "bilane", "ein bil"),
        ("fr", "hommes", "l’homme"),
        ("spa", "niños", "el niño"),
        ("ru", "книгами", "книга"),
    ],
)
def test_stems(lang, query, text):
    assert [name for name, _ in DocumentSpace(lang=lang).fit(["x", text]).search(query)] == [1]


def test_a_table_in_another_language(tmp_path):
    rows = (
        "child,parent\nKinderbetten,Möbel\nStühle,Möbel\nTee mit Zucker,Tee\nTee ohne Zucker,Tee\n"
    )
    (tmp_path / "tree.csv").write_text(rows, encoding="utf-8")
    semkin.load(tmp_path / "tree.csv", lang="de").save(tmp_path / "tree.semkin")
    shop = semkin.load(tmp_path / "tree.semkin")
    found = shop.match(["ein Stuhl", "das Kinderbett", "Tee, kein Zucker"], k=1)
    assert [best[0][0] for best in found] == ["Stühle", "Kinderbetten", "Tee ohne Zucker"]
    assert [(m.concept, m.negated) for m in shop.tag("Wir haben keinen Stuhl")] == [
        ("Stühle", True)
    ]


@pytest.mark.parametrize(
    ("work", "message"),
    [
        (lambda: DocumentSpace(lang="German").fit(GERMAN), "ISO 639 code"),
        (lambda: DocumentSpace("onto", lang="de").fit(GERMAN), "has no words in language 'de'"),
        (lambda: semkin.load(lang="de"), "has no words in language 'de'"),
    ],
)
def test_mistakes_are_named(work, message):
    with pytest.raises(semkin.InputError, match=message):
        work()
