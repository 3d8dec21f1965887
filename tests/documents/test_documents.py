"""Texts under each method, against naive definitions."""

import math
import pickle
import subprocess
import sys
from itertools import combinations

import numpy as np
import pytest
from agreement import check_verbs
from document_samples import ANIMALS, CORPUS, FINANCE, KITCHEN, SPACES, letter_counts
from hypothesis import given, settings, strategies
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import issparse
from scipy.spatial.distance import pdist

import semkin
from semkin import DocumentSpace
from semkin.documents.methods import svd
from semkin.engine.kernels import dispatch
from semkin.errors import InputError, SemkinWarning, UnknownItemError, UnsupportedError
from semkin.text import reader
from semkin.text.english import STOP_WORDS

PLAIN = ["dog dog cat happy", "car bus saw quickly", "geese run river xqzt", "happy wet", "dog"]
# With no stop words and no phrases, `tfidf` and `ssm` find the same terms.
BARE = [", ".join(w for w in text.lower().split() if w not in STOP_WORDS) for text in CORPUS]
EMPTY = ["", "...", "?!", None, math.nan]


def dense(vectors):
    return vectors.toarray() if issparse(vectors) else vectors


def word_score(wn, a, b, measure="li"):
    return np.nan_to_num(wn.words.similarity(a, b, measure=measure, on_unknown="nan"))


@pytest.mark.parametrize("measure", ["li", "wup"])
def test_onto_is_the_mean_over_all_word_pairs(wn, measure):
    def naive(a, b):
        left, right = ([word for word in text.split() if word in wn.words] for text in (a, b))
        return np.mean([word_score(wn, x, y, measure) for x in left for y in right])

    check_verbs(DocumentSpace("onto"), naive, PLAIN, PLAIN, measure=measure)
    assert DocumentSpace("onto", measure=measure).similarity(*PLAIN[:2]) == pytest.approx(
        naive(*PLAIN[:2])
    )


def test_onto_takes_a_phrase_as_one_word_unless_punctuation_parts_it(wn):
    onto = DocumentSpace("onto")
    assert onto.similarity("The ice creams", "cake") == pytest.approx(
        word_score(wn, "ice cream", "cake")
    )
    apart = (word_score(wn, "ice", "cake") + word_score(wn, "cream", "cake")) / 2
    assert onto.similarity("ice, cream", "cake") == pytest.approx(apart)
    assert onto.paired(["ice", "cream"], ["cake", "cake"]).mean() == pytest.approx(apart)


def test_tfidf_equals_scikit_learn():
    from sklearn.feature_extraction.text import TfidfVectorizer

    theirs = TfidfVectorizer(sublinear_tf=True).fit_transform(PLAIN)
    ours = DocumentSpace("tfidf").fit(PLAIN).matrix(PLAIN, dtype="float64")
    assert_allclose(ours, (theirs @ theirs.T).toarray(), atol=1e-12)


def test_ssm_at_full_rank_keeps_cosines_and_distances():
    texts = [*BARE, BARE[0]]
    plain, ssm = DocumentSpace("tfidf").fit(texts), DocumentSpace("ssm").fit(texts)
    assert ssm.transform(texts).shape == (len(texts), len(CORPUS))
    assert_allclose(pdist(ssm.transform(texts)), pdist(dense(plain.transform(texts))), atol=1e-9)
    exact = {"dtype": "float64"}
    assert_allclose(ssm.matrix(texts, **exact), plain.matrix(texts, **exact), atol=1e-9)


@pytest.mark.filterwarnings("ignore:4 of 1. texts have no usable word")
@pytest.mark.parametrize("whole_gram", [0, 100])
@pytest.mark.parametrize(("full", "method"), [("tfidf", "ssm"), ("gloss", "gloss")])
def test_dims_keeps_the_first_singular_vectors(monkeypatch, full, method, whole_gram):
    monkeypatch.setattr(svd, "_MOST_TEXTS_FOR_A_WHOLE_GRAM", whole_gram)
    whole = DocumentSpace(full).fit(BARE)
    texts = [*BARE, "kitten, unheard dog"]
    # The dimensions are those of the words, without their order.
    is_word = np.array([not name.startswith("pair:") for name in whole.get_feature_names_out()])
    vectors = dense(whole.transform(texts))[:, is_word]
    vectors /= np.linalg.norm(vectors[0])
    basis = np.linalg.svd(vectors[:-1], full_matrices=False)[2][:2]
    reduced = DocumentSpace(method, dims=2).fit(BARE).transform(texts)
    assert_allclose(np.abs(reduced), np.abs(vectors @ basis.T), atol=1e-9)


def test_hybrid_is_a_weighted_mean_and_ssm_alone_for_jargon():
    texts = [*CORPUS, "xqzt kubectl grpc", "kubectl grpc istio"]
    onto = DocumentSpace("onto").matrix(texts, on_unknown="nan")
    ssm = DocumentSpace("ssm").fit(texts).matrix(texts)
    hybrid = DocumentSpace("hybrid", weight=0.4).fit(texts).matrix(texts)
    assert_allclose(hybrid[:-2, :-2], (0.4 * onto + 0.6 * ssm)[:-2, :-2], atol=1e-6)
    assert hybrid[-1, -2] == ssm[-1, -2] > 0.3


@pytest.mark.parametrize("options", SPACES)
def test_the_verbs_agree(options):
    space = DocumentSpace(**options).fit(CORPUS)
    texts = [*CORPUS[::3], "An unseen xqzt kitten chased the dog"]
    check_verbs(space, space.similarity, texts[-3:], texts)
    assert space.similarity(texts[0], texts[-1]) == space.similarity(texts[-1], texts[0])
    scores = space.matrix(texts[-1:], CORPUS, dtype="float64")[0]
    found = space.nearest(texts[-1], k=3)
    assert_allclose([score for _, score in found], np.sort(scores)[:-4:-1], atol=1e-11)
    assert_allclose([score for _, score in found], scores[[i for i, _ in found]], atol=1e-11)
    assert pickle.loads(pickle.dumps(space)).nearest(texts[-1], k=3) == found
    assert space.matrix([], texts).shape == space.matrix(texts, []).T.shape == (0, len(texts))


@pytest.mark.parametrize("fitted", [False, True])
@pytest.mark.parametrize("options", [{}, {"method": "tfidf"}, {"encoder": letter_counts}])
def test_scores_are_the_cosines_of_the_vectors(options, fitted, kernel_mode):
    space = DocumentSpace(**options)
    vectors = (space.fit(CORPUS) if fitted else space).transform(CORPUS)
    scores = space.matrix(CORPUS, dtype="float64")
    assert_allclose(dense(vectors @ vectors.T), scores, atol=1e-9)
    assert_array_equal(scores.diagonal(), 1)
    assert scores.min() >= 0


def test_vectors_do_not_depend_on_the_fit_the_slice_or_the_threads(monkeypatch):
    whole = dense(DocumentSpace().fit(CORPUS).transform(CORPUS))
    monkeypatch.setattr(dispatch, "mode", "compiled")
    monkeypatch.setattr(reader, "_FEWEST_CHARACTERS_FOR_KERNEL", 100)
    monkeypatch.setattr(reader, "_CHARACTERS_IN_A_BATCH", 100)
    space = pickle.loads(pickle.dumps(DocumentSpace().fit(CORPUS, workers=1)))
    assert_array_equal(np.vstack([dense(space.transform([text])) for text in CORPUS]), whole)


def test_word_order_counts_a_little_once_fitted():
    a, b = "the dog bit the man", "the man bit the dog"
    assert DocumentSpace().similarity(a, b) == 1
    assert 0.8 < DocumentSpace().fit([a, b, *CORPUS]).similarity(a, b) < 0.97
    assert DocumentSpace("tfidf").fit([a, b, *CORPUS]).similarity(a, b) == 1


def test_gloss_finds_meaning_without_a_shared_word():
    space = DocumentSpace()
    near = space.similarity("The physician bought an automobile", "A doctor purchased a car")
    assert near > 0.5 > 0.1 > space.similarity("The physician bought an automobile", "Wet geese")
    assert space.similarity("printer is down", "printer is not down") < 0.99
    assert space.similarity("xqzt", "xqzt") == 1
    assert space.similarity("xqzt", "xqzv") == 0
    assert DocumentSpace().fit(CORPUS).nearest("puppies", k=1)[0][0] < len(ANIMALS)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("The GEESE were running!", "the goose were run"),
        ("café naïve", "cafe\u0301 NAIVE"),
        ("ice-creams", "ice_cream"),
        ("the dog’s bone", "the dog bone"),
        ("it doesn't work", "it does not work"),
        ("1,000 tonnes", "1000 tonne"),
        ("U.S. banks", "u.s bank"),
        ("two iphones", "two iPhone"),
        ("ﬁne soft\xadware", "fine software"),
        ("dog\0cat\ud800", "dog cat"),
    ],
)
def test_spellings_that_make_no_difference(a, b):
    assert DocumentSpace("tfidf").similarity(a, b) == 1


@pytest.mark.parametrize(
    ("a", "b"), [("boss", "bos"), ("3.5", "35"), ("C++", "C#"), ("bill", "system"), ("दिन", "दान")]
)
def test_spellings_that_do(a, b):
    assert DocumentSpace("tfidf").similarity(a, b) == 0


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(strategies.text() | strategies.text("ab.,'’ 1-½ﷺ\u0301\xad中+#"))
def test_any_text_scores_one_with_itself_or_has_no_score(text):
    for space in (DocumentSpace(), DocumentSpace("best-match")):
        why = space.explain(text, text)
        assert why.score == 1 or why.reason
        assert all(match.a in text and match.b in text for match in why.matches)


@pytest.mark.parametrize("method", ["onto", "ssm", "hybrid"])
def test_the_papers_methods_drop_stop_words_and_signs(method):
    space = DocumentSpace(method).fit(CORPUS)
    bare = space.similarity("dog", "cat")
    assert space.similarity("When is IT a dog 👍", "the $ cat") == pytest.approx(bare)
    assert math.isnan(space.similarity("You should do it.", "dog", on_unknown="nan"))


def test_stop_words_can_be_replaced():
    assert DocumentSpace(stop_words=["Printer"]).similarity("the printer", "the") == 1
    assert DocumentSpace(stop_words=[]).similarity("the printer", "a printer") > 0.9


@pytest.mark.parametrize("options", SPACES[:-1])
def test_a_text_with_no_usable_word_keeps_its_row(options):
    with pytest.warns(SemkinWarning, match="5 of 17 texts have no usable word.*0, 1, 2, 3, 4"):
        space = DocumentSpace(**options).fit([*EMPTY, *CORPUS])
    with pytest.warns(SemkinWarning):
        assert math.isnan(space.similarity("?", "dog"))
    with pytest.raises(UnknownItemError, match="no usable word"):
        space.paired(["dog", ""], ["cat", "cat"], on_unknown="raise")
    scores = space.matrix(["", CORPUS[0]], on_unknown="nan")
    assert_array_equal(np.isnan(scores), [[True, True], [True, False]])
    assert np.isnan(space.matrix(EMPTY, on_unknown="nan")).all()
    assert np.isnan(space.matrix(["dog"], EMPTY, on_unknown="nan")).all()
    assert space.nearest("", on_unknown="nan") == []
    assert {place for place, _ in space.nearest("dog", k=99)} == set(range(5, 17))
    assert "second text has no usable word" in space.explain("dog", "?").reason
    assert_array_equal(space.cluster(2).labels < 0, np.arange(17) < 5)
    with pytest.warns(SemkinWarning):
        assert space.fit(EMPTY).nearest("dog") == []


@pytest.mark.parametrize("options", SPACES[:-1])
def test_the_pairs_of_an_explanation_add_up_to_the_score(options):
    a, b = "Dogs chased Ice-Creams", "a cat’s dog"
    why = DocumentSpace(**options).fit(CORPUS).explain(a, b)
    assert all(match.a in a and match.b in b for match in why.matches)
    assert ("Dogs", "dog") in [(match.a, match.b) for match in why.matches]
    if "dims" not in options and options.get("method") not in ("ssm", "hybrid"):
        assert sum(match.score for match in why.matches) == pytest.approx(why.score)


def test_an_explanation_says_what_links_two_words():
    why = DocumentSpace().explain("Physicians", "the doctor")
    assert why.matches[0].note.startswith("through ")
    assert "under carnivore.n.01" in str(DocumentSpace("onto").explain("Wolves", "otter"))


@pytest.mark.parametrize("method", ["gloss", "onto", "best-match"])
def test_any_taxonomy_gives_the_words(method):
    edges = [("heart attack", "heart disease"), ("angina", "heart disease"), ("rash", "skin")]
    tree = semkin.from_edges([*edges, ("heart disease", "disease"), ("skin", "disease")])
    space = DocumentSpace(method, taxonomy=tree, measure=None if method == "gloss" else "wup")
    near, far = space.paired(["two heart attacks"] * 2, ["bad angina", "bad rash"])
    assert near > far


def test_an_encoder_gives_half_of_the_score():
    a, b = CORPUS[0], CORPUS[5]
    first, second = letter_counts([a, b])
    cosine = first @ second / np.linalg.norm(first) / np.linalg.norm(second)
    joined = DocumentSpace(encoder=letter_counts).similarity(a, b)
    assert joined == pytest.approx((DocumentSpace().similarity(a, b) + cosine) / 2)
    with pytest.raises(InputError, match="one row of finite numbers"):
        DocumentSpace(encoder=lambda texts: [1.0]).similarity(a, b)


@pytest.mark.parametrize("threshold", [0.05, 0.5, 0.7, 0.9, 1])
@pytest.mark.parametrize("method", ["gloss", "tfidf", "ssm"])
def test_duplicates_are_all_the_pairs_over_the_threshold(method, threshold):
    random = np.random.default_rng(1)
    texts = [" ".join(w for w in t.split() if random.random() < 0.85) for t in CORPUS * 8]
    space = DocumentSpace(method).fit(texts)
    scores = space.matrix(texts, dtype="float64")
    expected = {pair for pair in combinations(range(len(texts)), 2) if scores[pair] >= threshold}
    found = space.duplicates(threshold)
    assert {(a, b) for a, b, _ in found} == expected != set()
    assert_allclose([s for _, _, s in found], sorted(map(scores.item, expected), reverse=True))


@pytest.mark.parametrize("k", [2, 3])
def test_the_number_of_subjects_is_found(k):
    random = np.random.default_rng(0)
    subjects = [" ".join(texts).split() for texts in (ANIMALS, FINANCE, KITCHEN)[:k]]
    texts = [" ".join(random.choice(words, 20)) for words in subjects for _ in range(30)]
    assert_array_equal(DocumentSpace().fit(texts).cluster().labels, np.arange(k).repeat(30))


def test_many_texts_cluster_alike_whether_or_not_their_glosses_were_found():
    random = np.random.default_rng(0)
    subjects = [" ".join(texts).split() for texts in (ANIMALS, FINANCE, KITCHEN)]
    texts = [" ".join(random.choice(words, 20)) for words in subjects for _ in range(900)]
    space = DocumentSpace().fit(texts)
    first = space.cluster(3)
    assert not space._corpus.has_vectors
    assert_array_equal(first.labels, np.arange(3).repeat(900))
    space.nearest("dog")
    assert_array_equal(space.cluster(3).coordinates, first.coordinates)


def test_clusters_follow_the_subjects():
    names = [f"text {place}" for place in range(len(CORPUS))]
    found = DocumentSpace().fit(CORPUS, names).cluster(3, seed=1)
    assert found.labels.tolist() == [0] * len(ANIMALS) + [1] * len(FINANCE) + [2] * len(KITCHEN)
    assert [cluster.terms[0] for cluster in found.clusters] == ["dog", "bank", "oven"]
    assert set(found.clusters[1].typical) < set(names[4:8])


def test_clusters_repeat_by_seed_and_survive_small_corpora():
    space = DocumentSpace().fit(CORPUS)
    assert_array_equal(space.cluster(7, seed=3).labels, space.cluster(7, seed=3).labels)
    assert space.cluster(len(CORPUS)).k == len(CORPUS)
    assert DocumentSpace().fit(["dog"]).cluster().labels.tolist() == [0]
    assert DocumentSpace().fit(["dog"] * 5).cluster(3).labels.tolist() == [0] * 5
    assert DocumentSpace().fit(["12", "12", "dog"]).cluster(2).labels.tolist() == [0, 0, 1]


def test_scikit_learn_takes_it_as_a_step():
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import GridSearchCV
    from sklearn.pipeline import make_pipeline

    pipeline = make_pipeline(DocumentSpace(), LogisticRegression(C=100))
    search = GridSearchCV(pipeline, {"documentspace__dims": [None, 4]}, cv=2, error_score="raise")
    search.fit(CORPUS, np.repeat(["animals", "finance", "kitchen"], 4))
    assert search.predict(["a hungry dog", "loans"]).tolist() == ["animals", "finance"]


@pytest.mark.parametrize(
    "check",
    [
        "estimator_cloneable",
        "estimator_repr",
        "no_attributes_set_in_init",
        "parameters_default_constructible",
        "get_params_invariance",
        "set_params",
        "do_not_raise_errors_in_init_or_set_params",
        "valid_tag_types",
    ],
)
def test_the_estimator_checks_that_need_no_numeric_input(check):
    from sklearn.utils import estimator_checks

    getattr(estimator_checks, f"check_{check}")("DocumentSpace", DocumentSpace())


@pytest.mark.parametrize(
    ("work", "error", "message"),
    [
        (lambda: DocumentSpace("lsa").fit(CORPUS), InputError, "unknown method"),
        (lambda: DocumentSpace(dims=0).fit(CORPUS), InputError, "dims must"),
        (lambda: DocumentSpace("onto", dims=5).fit(CORPUS), InputError, "dims is for"),
        (lambda: DocumentSpace("hybrid", weight=2).fit(CORPUS), InputError, "from 0 to 1"),
        (lambda: DocumentSpace(stop_words="english").fit(CORPUS), InputError, "sequence"),
        (lambda: DocumentSpace().similarity("a", "b", measure="li"), InputError, "measure is for"),
        (lambda: DocumentSpace().fit("one text"), InputError, "sequence"),
        (lambda: DocumentSpace().fit([]), InputError, "no texts"),
        (lambda: DocumentSpace().fit(["dog", b"cat"]), InputError, "position 1"),
        (lambda: DocumentSpace().fit(["dog", "cat"], ["a", "a"]), InputError, "name several"),
        (lambda: DocumentSpace().fit(["dog", "cat"], ["a"]), InputError, "2 texts and 1 ids"),
        (lambda: DocumentSpace().fit(["dog"]).cluster(2), InputError, "cannot make 2"),
        (lambda: DocumentSpace("ssm").similarity("dog", "cat"), UnsupportedError, "call fit"),
        (lambda: DocumentSpace().nearest("dog"), UnsupportedError, "call fit"),
        (lambda: DocumentSpace("onto").transform(["dog"]), UnsupportedError, "no vectors"),
    ],
)
def test_mistakes_are_named(work, error, message):
    with pytest.raises(error, match=message):
        work()


def test_a_first_answer_loads_neither_scikit_learn_nor_numba():
    code = (
        "import semkin, sys; semkin.DocumentSpace().similarity('a dog', 'a cat');"
        "sys.exit(bool({'sklearn', 'numba', 'tqdm'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_copies_that_are_read_once_get_the_vectors_of_their_originals():
    order = np.random.default_rng(0).integers(len(CORPUS), size=300)
    space = DocumentSpace().fit(CORPUS)
    many = space.transform([CORPUS[at] for at in order])
    np.testing.assert_allclose(many.toarray(), space.transform(CORPUS).toarray()[order], atol=1e-12)
