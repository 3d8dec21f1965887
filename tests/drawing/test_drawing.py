"""Explanations as SVG, and heat maps."""

from itertools import groupby
from xml.etree import ElementTree

import numpy as np
import pytest
from serving import MARKUP

import semkin
from semkin.cli import main
from semkin.drawing._canvas import text_width
from semkin.drawing.heatmap import MOST_ITEMS, heat_map
from semkin.drawing.leaf_order import cluster
from semkin.errors import InputError, LimitError, SemkinWarning
from semkin.measures import WeightedEdge

WORDS = ["car", "apple", "violin", "bus", "banana", "piano"]


def shapes(svg, tag):
    return list(ElementTree.fromstring(svg).iter(f"{{http://www.w3.org/2000/svg}}{tag}"))


def texts(svg):
    return [text.text for text in shapes(svg, "text")]


def test_each_edge_is_as_heavy_as_its_weight():
    tree = semkin.from_edges([("a", "root"), ("b", "a"), ("c", "b"), ("d", "root")])
    svg = tree.concepts.explain("c", "d", measure=WeightedEdge(alpha=0.5))._repr_svg_()
    assert [float(edge.get("stroke-width")) for edge in shapes(svg, "path")] == [12, 6, 3, 12]
    assert {"root", "a", "b", "c", "d", "0.25"} <= set(texts(svg))


def test_save_writes_the_notebooks_drawing(tmp_path):
    why = semkin.wordnet().words.explain("car", "bicycle")
    why.save(tmp_path / "why.svg")
    assert (tmp_path / "why.svg").read_text(encoding="utf-8").strip() == why._repr_svg_()
    assert "wheeled_vehicle.n.01" in texts(why.svg())
    with pytest.raises(InputError, match="svg"):
        why.save(tmp_path / "why.png")
    assert [path.name for path in tmp_path.iterdir()] == ["why.svg"]


def test_names_stay_text():
    tree = semkin.from_edges([(MARKUP, "]]>&"), ("bell\x07", "]]>&")])
    svg = tree.concepts.explain(MARKUP, "bell\x07").svg(900)
    assert {MARKUP, "]]>&", "bell\ufffd"} <= set(texts(svg))


def test_a_pair_with_no_score_says_why():
    shown = " ".join(texts(semkin.wordnet().concepts.explain("table.n.01", "go.v.01").svg()))
    assert "no score" in shown
    assert "noun against verb" in shown


def test_sets_are_drawn_as_their_matches():
    why = semkin.wordnet().words.sets.explain(["car", "apple"], ["bus", "pear"])
    assert len(shapes(why.svg(), "path")) == len(why.matches) == 2
    assert {"car", "bus", "apple", "pear"} <= set(texts(why.svg()))


def test_a_long_path_is_folded():
    chain = semkin.from_edges([(number + 1, number) for number in range(300)])
    svg = chain.concepts.explain(300, 0).svg()
    assert len(shapes(svg, "path")) == 23
    assert {"⋮ 277 more edges", "1", "300"} <= set(texts(svg))


@pytest.mark.parametrize("width", [280, 640])
def test_long_names_stay_inside_the_picture(width):
    names = ["W" * 300, "漢字" * 100]
    svg = semkin.from_edges([(name, "m " * 200) for name in names]).words.explain(*names).svg(width)
    for text in shapes(svg, "text"):
        half = text_width(text.text, float(text.get("font-size"))) / 2
        assert half <= float(text.get("x")) <= width - half


@pytest.mark.parametrize("same_items", [True, False])
@pytest.mark.parametrize("is_distance", [True, False])
def test_clustering_joins_groups_and_leaves_unscored_items_last(same_items, is_distance):
    groups = np.array([0, 1, 2, 0, 9, 1, 2, 0])
    scores = ((groups[:, None] == groups) != is_distance).astype(float)
    scores[4] = scores[:, 4] = scores[0, 1] = scores[1, 0] = np.nan
    for order in cluster(scores, same_items=same_items, is_distance=is_distance):
        runs = [group for group, _ in groupby(groups[order.positions])]
        assert sorted(runs) == [0, 1, 2, 9]
        assert runs[-1] == 9


def test_a_heat_map_keeps_each_score_under_its_labels(tmp_path):
    words = semkin.wordnet().words
    axes = heat_map(words.matrix(WORDS), WORDS, path=tmp_path / "map.png").axes[0]
    rows, cols = ([t.get_text() for t in a.get_ticklabels()] for a in (axes.yaxis, axes.xaxis))
    assert abs(rows.index("apple") - rows.index("banana")) == 1
    np.testing.assert_array_equal(axes.images[0].get_array(), words.matrix(rows, cols))
    assert (tmp_path / "map.png").read_bytes().startswith(b"\x89PNG")


def test_heat_map_labels_stay_text(tmp_path):
    labels = [r"$\nonsense$", "<b>", "漢字"]
    heat_map(np.full((3, 1), np.nan), labels, ["x"], path=tmp_path / "map.svg")
    assert set(labels) <= set(texts((tmp_path / "map.svg").read_bytes()))
    with pytest.warns(SemkinWarning, match="font lacks"):
        heat_map(np.ones((1, 1)), ["\U00020000"], path=tmp_path / "map.png")


def test_a_heat_map_refuses_what_it_cannot_draw():
    with pytest.raises(LimitError, match="3,000"):
        heat_map(np.zeros((MOST_ITEMS + 1, 1)), range(MOST_ITEMS + 1), ["x"])
    with pytest.raises(InputError, match="do not fit"):
        heat_map(np.zeros((2, 2)), ["a"])


def test_the_commands_write_pictures(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "words.txt").write_text("\n".join([*WORDS, "qqq"]))
    (tmp_path / "others.txt").write_text("pear\ntruck\n")
    assert main(["explain", "car", "bicycle", "-o", "why.svg"]) == 0
    drawn = semkin.wordnet().words.explain("car", "bicycle").svg()
    assert (tmp_path / "why.svg").read_text(encoding="utf-8").strip() == drawn
    assert main(["matrix", "words.txt", "-o", "map.PNG"]) == 0
    assert (tmp_path / "map.PNG").read_bytes().startswith(b"\x89PNG")
    assert "qqq" in capsys.readouterr().err
    assert main(["matrix", "words.txt", "others.txt", "-m", "path", "-o", "map.svg"]) == 0
    assert {*WORDS, "pear", "truck", "path"} <= set(texts((tmp_path / "map.svg").read_bytes()))
    for refused in ("explain car bus -o x.png", "matrix words.txt -k 2 -o x.png"):
        assert main(refused.split()) == 1
    assert not (tmp_path / "x.png").exists()
