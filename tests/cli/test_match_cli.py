"""`semkin match`."""

import json

SHOP = "id,parent,label\nA,,Goods\nB,A,Sofas\nC,A,Bicycles\n"


def test_arguments_get_a_row_for_each_match(run):
    output = run("match Sofas xyzzy -k 1 --taxonomy shop.csv --format csv --explain", shop_csv=SHOP)
    assert output.out.splitlines() == [
        "text,concept,label,score,reason",
        "Sofas,B,Sofas,1.0,“Sofas”: sofa",
        "xyzzy,,,,",
    ]
    assert "no concept for 1 of 2 texts" in output.err


def test_a_table_keeps_its_rows_and_columns(run):
    titles = "sku,title,score\n007,leather couch,a\n008,,b\n009,kids bike,c\n"
    output = run("match --file in.csv -k 2 --taxonomy shop.csv", shop_csv=SHOP, in_csv=titles)
    header, *rows = (line.split(",") for line in output.out.splitlines())
    assert header[:5] == ["sku", "title", "score", "concept", "label"]
    assert len(set(header)) == 9
    assert [(row[0], row[4]) for row in rows] == [
        ("007", "Sofas"),
        ("008", ""),
        ("009", "Bicycles"),
    ]


def test_a_compiled_index_is_not_built_again(run, monkeypatch):
    expected = run("match couch --taxonomy shop.csv --explain", shop_csv=SHOP).out
    run("compile shop.csv --for-match")
    monkeypatch.delattr("semkin.linking.matching.name_index._tables")
    monkeypatch.delattr("semkin.linking.matching.word_links.WordLinks._tables")
    assert run("match couch --taxonomy shop.semkin --explain").out == expected


def test_a_compiled_index_of_tag_is_not_built_again(run, monkeypatch):
    expected = run("tag sofa --taxonomy shop.csv --explain", shop_csv=SHOP).out
    assert "Sofas" in expected
    run("compile shop.csv --for-tag")
    monkeypatch.delattr("semkin.linking.tagging.name_table_builder.name_table_arrays")
    assert run("tag sofa --taxonomy shop.semkin --explain").out == expected


def test_a_file_is_not_taken_for_a_text(run):
    assert "--file in.csv" in run("match in.csv", status=1, in_csv="title\nsofa\n").err
    assert "either texts or --file" in run("match", status=1).err


SORTED = "title,category\nEktorp grey,B\nKlippan red,Sofas\nTrek 520,C\nGazelle 7,C\nOdd one,\n"


def test_several_columns_are_joined(run):
    rows = "brand,sku,title\nSofa,1,World\n,2,bike\n"
    command = "match --file in.csv --columns brand,title --taxonomy shop.csv"
    lines = run(command, shop_csv=SHOP, in_csv=rows).out.splitlines()
    assert [line.split(",")[3] for line in lines] == ["concept", "B", "C"]


def test_examples_are_learned_and_compiled(run):
    options = "ektorp trek -k 1 --leaves --format csv --explain"
    learned = run(
        f"match {options} --taxonomy shop.csv --examples s.csv", shop_csv=SHOP, s_csv=SORTED
    )
    assert [line.split(",")[1] for line in learned.out.splitlines()[1:]] == ["B", "C"]
    assert "left out 1 row" in learned.err
    assert "like “Trek 520”" in learned.out
    assert "with their texts" in run("compile shop.csv --examples s.csv").err
    assert run(f"match {options} --taxonomy shop.semkin").out == learned.out
    assert "no concept" in run("match Sofas --taxonomy shop.semkin --confidence 1").err


def test_an_unknown_concept_of_an_example_is_named(run):
    command = "match x --taxonomy shop.csv --examples s.csv"
    error = run(command, status=1, shop_csv=SHOP, s_csv=SORTED + "Hektar,Lamps\n").err
    assert all(part in error for part in ("s.csv", "Hektar", "'Lamps'"))


def test_evaluate_scores_match_examples_and_other_answers(run, tmp_path):
    tested = "title,category,guess,sure\ncouch,B,C,0.2\nEktorp,B,B,0.9\n"
    files = {"shop_csv": SHOP, "s_csv": SORTED, "t_csv": tested}

    def figures(options):
        return json.loads(run(f"evaluate {options} --taxonomy shop.csv --format json", **files).out)

    assert figures("t.csv --matches")["first"] == 0.5
    assert figures("t.csv --examples s.csv --plot m.svg")["first"] == 1
    assert "precision" in (tmp_path / "m.svg").read_text("utf-8")
    other = figures("t.csv --predicted guess,sure")
    assert (other["first"], other["accepted"], other["threshold"]) == (0.5, 0.5, 0.9)
    assert other["confusions"] == [{"right": "B", "found": "C", "texts": 1}]
    assert figures("s.csv --folds 2")["texts"] == 4
