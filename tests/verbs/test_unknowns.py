"""The tally of unknown items."""

import pytest

import semkin
from semkin.api.unknown_items import UnknownItems
from semkin.verbs.comparison import LEFT, RIGHT


def test_words_are_counted_across_batches_and_once_for_both_sides():
    unknown = UnknownItems(semkin.wordnet())
    lost = unknown.add(["carr", "geese", "", "dgo", "carr"], LEFT, RIGHT)
    assert lost.tolist() == [True, False, False, True, True]
    assert unknown.add(["carr"], RIGHT).tolist() == [True]
    assert unknown.add(["dgo"], LEFT, counted=False).tolist() == [True]
    assert unknown.add([], LEFT).tolist() == []
    assert list(unknown.counts.items()) == [("carr", 3), ("dgo", 1)]


def test_a_set_is_lost_only_with_all_its_members():
    tree = semkin.from_edges([("T:2", "T:1"), ("T:3", "T:1")]).with_annotations({"flu": ["T:2"]})
    unknown = UnknownItems(tree, concepts=True, sets=True)
    lost = unknown.add([["T:2", "T:9"], ["T:9", "T:8"], [], "flu", "flue"], LEFT)
    assert lost.tolist() == [False, True, False, False, True]
    assert unknown.counts == {"T:9": 2, "T:8": 1, "flue": 1}
    assert unknown.add([], LEFT).tolist() == []
    for item, member in (("flue", "flue"), (["T:9"], "T:9")):
        with pytest.raises(semkin.errors.UnknownItemError) as raised:
            tree.concepts.sets.similarity(item, "flu")
        assert str(unknown.error(member, LEFT)) == str(raised.value)
