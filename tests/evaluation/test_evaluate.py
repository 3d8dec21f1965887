"""`semkin.evaluate` and its command."""

import csv
import io
import json
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import semkin
from semkin.cli import main
from semkin.errors import InputError, SemkinWarning
from semkin.evaluation import Ratings, embedded_ratings
from semkin.evaluation._statistics import williams
from semkin.measures import Li, Measure, WeightedEdge

ROWS = [
    ("cat", "dog", 7),
    ("car", "bus", 6),
    ("cup", "tree", 1),
    ("sofa", "couch", 10),
    ("hill", "idea", 0),
    ("xqzt", "dog", 5),
    ("happy", "cheerful", 9),
]
LEFT, RIGHT, HUMAN = zip(*ROWS, strict=True)


@dataclass(frozen=True)
class Hops(Measure):
    range = (0.0, 40.0)
    is_distance = True

    def formula(self, pair):
        return pair.nearest.hops


@dataclass(frozen=True)
class Closeness(Measure):
    def formula(self, pair):
        return 1 - pair.nearest.hops / 40


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "r.csv").write_text("".join(f"{a},{b},{rating}\n" for a, b, rating in ROWS))

    def run(command, status=0):
        actual, output = main(["evaluate", *command.split()]), capsys.readouterr()
        assert actual == status, output.err
        return output

    return run


def test_an_unscored_pair_counts_as_the_worst_and_is_stated(wn):
    found = semkin.evaluate(ROWS, measure="weighted-edge")
    result = found[0]["weighted-edge"]
    scores = wn.words.paired(LEFT, RIGHT, measure="weighted-edge", on_unknown="nan")
    np.testing.assert_array_equal(result.scores, scores)
    assert (result.scored, result.pairs, found[0].unknown) == (5, 7, ("xqzt",))
    for name, test in (("spearman", stats.spearmanr), ("pearson", stats.pearsonr)):
        estimate = getattr(result, name)
        assert estimate.value == pytest.approx(test(HUMAN, np.nan_to_num(scores))[0])
        assert estimate.low < estimate.value < estimate.high
        assert getattr(result, f"{name}_scored") == pytest.approx(test(HUMAN[:5], scores[:5])[0])
    assert all(part in str(found) for part in ("5/7", "'xqzt'", "'happy' with 'cheerful'"))


def test_dropping_leaves_every_measure_the_same_pairs():
    @dataclass(frozen=True)
    class Picky(Measure):
        def formula(self, pair):
            return np.where(pair.nearest.hops > 6, np.nan, 1 / (1 + pair.nearest.hops))

    report = semkin.evaluate(ROWS, measure=["path", Picky()], unscored="drop")[0]
    assert report.used == report[1].scored < report[0].scored == 5
    assert report[0].pearson.value == pytest.approx(report[1].pearson.value)
    assert f"the {report.used} that every measure scores" in str(report)


def test_a_distance_does_as_well_as_its_mirror_image():
    report = semkin.evaluate(ROWS, measure=[Hops(), Closeness()])[0]
    for name in ("spearman", "pearson"):
        assert getattr(report[0], name).value == pytest.approx(getattr(report[1], name).value)
    assert report[0].spearman_scored > 0.8
    assert report.differences[0].pearson_p == 1


def test_the_difference_is_tested_as_dependent():
    report = semkin.evaluate("rg65", measure=[Li(), Li(alpha=0.2)])[0]
    (gap,) = report.differences
    assert {gap.first, gap.second} == {"li(alpha=0.08)", "li(alpha=0.2)"}
    columns = [report.ratings.values, report[gap.first].scores, report[gap.second].scores]
    for name, r in (
        ("pearson", np.corrcoef(columns)),
        ("spearman", stats.spearmanr(columns, axis=1)[0]),
    ):
        assert getattr(gap, name).value == pytest.approx(r[0, 1] - r[0, 2])
        assert getattr(gap, f"{name}_p") == pytest.approx(williams(r[0, 1], r[0, 2], r[1, 2], 65))
    # Shared resamples make the interval of a difference narrower than either measure's own.
    assert (
        gap.spearman.high - gap.spearman.low
        < (report[0].spearman.high - report[0].spearman.low) / 2
    )


def test_row_order_and_container_change_nothing():
    expected = semkin.evaluate(ROWS).rows()
    assert semkin.evaluate(iter(ROWS[::-1])).rows() == [pytest.approx(expected[0])]
    assert semkin.evaluate(pd.DataFrame(ROWS)).rows() == expected


def test_each_side_keeps_its_part_of_speech(wn):
    pos = [("n", "n"), ("v", "v"), ("n", "v"), ("", "v")]
    rated = Ratings("r", ["fly"] * 4, ["run"] * 4, np.arange(4.0), pos=pos)
    noun, verb = (wn.words.similarity("fly", "run", pos=code) for code in "nv")
    found = semkin.evaluate(rated, by_pos=True)
    np.testing.assert_allclose(found[0][0].scores, [noun, verb, np.nan, verb])
    assert found["r (n-v)"][0].scored == 0
    np.testing.assert_allclose(semkin.evaluate(rated, pos="n")[0][0].scores, noun)


def test_any_taxonomy():
    tree = semkin.from_edges([("a1", "a"), ("a2", "a"), ("b1", "b"), ("a", "top"), ("b", "top")])
    rows = [("a1", "a", 4), ("a1", "a2", 3), ("a1", "b", 2), ("a1", "b1", 1)]
    report = semkin.evaluate(rows, taxonomy=tree, measure="path", kind="concepts")[0]
    assert report[0].spearman.value == pytest.approx(1)
    tagged = replace(report.ratings, kind="words", pos=[("n", "n")] * 4)
    assert semkin.evaluate(tagged, taxonomy=tree)[0][0].scored == 4


def test_tuning_chooses_on_one_set_and_tests_on_the_other(wn):
    grid = {"alpha": [0.5, 0.9, 1], "weighted-edge.transfer": ["sech", "tanhc"]}
    found = semkin.evaluate(
        "mc28", measure=["weighted-edge", "li", "wup"], tune=grid, tune_on="rg37", tune_by="pearson"
    )
    assert [len(tuning.trials) for tuning in found.tunings] == [6, 3]
    assert found.tunings[0].best.parameters == {"alpha": 0.9, "transfer": "tanhc"}
    d0 = embedded_ratings("mc28")
    expected = wn.words.paired(d0.left, d0.right, measure=WeightedEdge(0.9, "tanhc"), pos="n")
    np.testing.assert_array_equal(found["mc28"]["weighted-edge"].scores, expected)


def test_shared_pairs_are_warned_of_in_either_order_and_case():
    with pytest.warns(SemkinWarning, match="1 of the 8 pairs"):
        semkin.evaluate([*ROWS, ("Jewel", "gem", 9)], tune={"alpha": [0.8]}, tune_on="rg65")


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (ROWS[:3], {}, "needs 4 rated pairs"),
        ([(a, b, 1) for a, b, _ in ROWS], {}, "same rating"),
        ([*ROWS, ("a", "b", np.inf)], {}, "pair 8"),
        ([*ROWS, ("a", "b")], {}, "row 8"),
        ([(f"xq{n}", "zzq", n) for n in range(5)], {}, "has none of its words"),
        (ROWS, {"tune": {"alpha": [0.5]}}, "needs both"),
        (ROWS, {"tune": {"gamma": [1]}, "tune_on": "rg65"}, "weighted-edge-plus.alpha"),
        (ROWS, {"tune": {"alpha": [0.5, 2]}, "tune_on": "rg65"}, "at most 1"),
        (ROWS, {"confidence": 95}, "between 0 and 1"),
        (ROWS, {"resamples": 3}, "from 100"),
        (ROWS, {"seed": -1}, "seed"),
        (ROWS, {"alpha": 0.9}, "unknown option"),
        (ROWS, {"by_pos": True}, "no parts of speech"),
    ],
)
def test_bad_input(rows, options, message):
    with pytest.raises(InputError, match=message):
        semkin.evaluate(rows, **options)


def test_the_command_gives_the_librarys_figures(run):
    rows = list(
        csv.DictReader(io.StringIO(run("r.csv -m li,wup --param alpha=0.2 --format csv").out))
    )
    expected = semkin.evaluate(ROWS, measure=[Li(alpha=0.2), "wup"]).rows()
    for name in ("scored", "spearman", "pearson_low", "pearson_scored"):
        assert [float(row[name]) for row in rows] == [row[name] for row in expected]


def test_parameters_go_to_the_measures_that_they_name():
    both = {"measure": ["li", "weighted-edge"], "resamples": 0}
    report = semkin.evaluate(ROWS, parameters={"li.alpha": 0.2}, **both).reports[0]
    assert [result.parameters["alpha"] for result in report.results] == [0.2, 0.85]
    with pytest.raises(InputError, match="each have their own alpha"):
        semkin.evaluate(ROWS, parameters={"alpha": 0.2}, **both)


def test_the_embedded_ratings_are_the_default(run):
    results = json.loads(run("--format json").out)["results"]
    assert [(row["ratings"], row["scored"]) for row in results] == [("rg65", 65), ("mc30", 30)]


def test_a_range_of_values_includes_its_end(run):
    output = run("mc28 --tune alpha=0.7:1:0.1 --tune senses=first,max --tune-on rg37 --format json")
    trials = json.loads(output.out)["tunings"][0]["trials"]
    assert [trial["parameters"]["alpha"] for trial in trials[::2]] == [0.7, 0.8, 0.9, 1]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("missing.csv", "missing.csv"),
        ("r.csv -o r.csv", "would replace an input"),
        ("r.csv --plot p.gif", ".png"),
        ("r.csv --columns 1,1,3", "must differ"),
        ("--tune alpha=0.5", "--tune-on"),
        ("--tune alpha=1:0:0.1 --tune-on r.csv", "FIRST:LAST:STEP"),
        ("--tune alpha=0:1:1e-12 --tune-on r.csv", "at most 10,000"),
    ],
)
def test_the_command_refuses_in_one_line(run, command, message):
    output = run(command, status=1)
    assert message in output.err and output.err.count("\n") == 1 and not output.out


def test_the_plot_shows_scored_and_unscored_pairs(run, tmp_path):
    (axes,) = semkin.evaluate(ROWS, measure="weighted-edge").plot().axes
    assert [list(dots.get_offsets()[:, 0]) for dots in axes.collections] == [
        [7, 6, 1, 10, 0],
        [5, 9],
    ]
    (tmp_path / "r.csv").rename(tmp_path / "$a_{$.csv")
    assert "p.svg" in run("$a_{$.csv --plot p.svg").err
    assert "human rating in $a_{$.csv" in (tmp_path / "p.svg").read_text("utf-8")
