"""Taxonomies, lexicons and annotations as databases, spreadsheets and people save them."""

import openpyxl
import pytest
from format_files import OMW, write

import semkin
from semkin.cli import main
from semkin.errors import FileError, LimitError, SemkinWarning
from semkin.formats.tables.table import read_table

TERMS = "[Term]\nid: X:1\nname: one\n[Term]\nid: X:2\nname: two\n"
TURTLE = """@prefix : <http://example.org/> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
"""


@pytest.fixture
def load(tmp_path):
    return lambda text, name="a.csv", **options: semkin.load(write(tmp_path, name, text), **options)


def links(taxonomy):
    name = taxonomy._knowledge.name
    pairs = zip(*(side.tolist() for side in taxonomy._knowledge.graph.links()), strict=True)
    return {(name(child), name(parent)) for child, parent in pairs}


@pytest.mark.parametrize("blank", ["NULL", "\\N", "NA", "None", "0", "-1", "-", "owl:Thing"])
def test_a_mark_for_no_parent_is_no_concept(load, blank):
    text = "id,name,parent_id\n1,Animal,{0}\n2,Dog,1\n3,Plant,{0}\n"
    marked = load(text.format(blank))
    assert marked.fingerprint == load(text.format("")).fingerprint
    assert marked.concepts["3"].label == "Plant"
    assert any("read as none" in note for note in marked.notes)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("child,parent\nUS,NA\nFR,EU\n", {("US", "NA"), ("FR", "EU")}),
        ("child,parent\nUS,NA\nNA,world\n", {("US", "NA"), ("NA", "world")}),
        ("child,parent\n1,0\n2,1\n", {("1", "0"), ("2", "1")}),
        ("child,parent\na,b\nchild,parent\nc,b\n", {("a", "b"), ("c", "b")}),
        ("child,parent\na,b\n# birds,too\nc,b\n", {("a", "b"), ("c", "b")}),
        ("```\nchild,parent\na,b\nc,b\n```\n", {("a", "b"), ("c", "b")}),
        ("child_id,child,parent\n7,a,b\n8,c,a\n", {("a", "b"), ("c", "a")}),
        ("id,category,parent_category\n7,a,b\n8,c,b\n", {("a", "b"), ("c", "b")}),
        ("category_id,category_name,parent_category_id\n1,A,\n2,B,1\n", {("2", "1")}),
        ('child,parent\na,"a, b"\nb,"a, b"\n', {("a", "a, b"), ("b", "a, b")}),
    ],
)
def test_tables_give_the_links_that_they_mean(load, text, expected):
    taxonomy = load(text)
    assert links(taxonomy) == expected
    assert len(taxonomy.concepts) == len({end for link in expected for end in link})


def test_a_parent_without_a_row_keeps_its_label(load):
    taxonomy = load("child_id,child_name,parent_id,parent_name\n1,Dog,0,Animal\n")
    assert taxonomy.concepts["0"].label == "Animal"


def test_a_possible_header_is_no_silent_link(load):
    with pytest.warns(SemkinWarning, match="took 'kind', 'above' as a link"):
        load("kind,above\ndog,mammal\ncat,mammal\n", parent_column=2)


@pytest.mark.parametrize(
    "text",
    [
        "A -> B\nA -> B -> Size >50\n",
        "A->B\nA->B->Size >50\n",
        "A >> B\nA >> B >> Size >50\n",
        "shop/a     : A\nshop/a-1   : A > B\nshop/a-1-1 : A > B > Size >50\n",
    ],
)
def test_paths_in_other_styles(load, text):
    assert links(load(text, "a.txt")) == {("A > B", "A"), ("A > B > Size >50", "A > B")}


@pytest.mark.parametrize(
    "line", ["is_a X:1", "is-a: X:1", "is_a: X: 1", "is_a: X:1, X:3", "relationship part_of X:1"]
)
def test_a_mistyped_link_is_not_skipped(load, line):
    with pytest.raises(FileError, match="line 7: "):
        load(f"{TERMS}{line}\n", "a.obo")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("data.noun", "00000001 03 n 01 widget 0 000 | made up\n", "give its folder"),
        ("ic.dat", "wnver::abc\n1n 2.0 ROOT\n", "holds information content"),
        ("tree.json", "[1, 2]", "holds no hierarchy"),
        ("wordnet.tar", "anything", "tar archive"),
        ("prose.txt", "words\n" * 500 + "one > two\n", "not a known format"),
        ("deep.ttl", TURTLE + ":a :p " + "[ :p " * 5000, "nested too deeply"),
    ],
)
def test_another_kind_of_file_is_named(load, name, text, message):
    with pytest.raises(FileError, match=message):
        load(text, name)


def test_rdf_links_that_are_not_used_are_reported(load):
    text = TURTLE + ":a a skos:Concept . :b a skos:Concept; skos:broaderTransitive :a ."
    assert "broader_transitive" in load(text, "a.ttl").notes[-1]
    assert len(links(load(text, "a.ttl", relations="broader_transitive"))) == 1
    assert len(load(TURTLE + ':a a skos:Concept; skos:broader "" .', "a.ttl").concepts) == 1
    with pytest.warns(SemkinWarning, match="only a reasoner"):
        load(TURTLE + ":b a owl:Class; owl:equivalentClass [owl:intersectionOf ([] [])] .", "a.ttl")
    with pytest.warns(SemkinWarning, match="only a reasoner"):
        load(TURTLE + ":b a owl:Class; owl:intersectionOf ([] []) .", "a.ttl")


@pytest.mark.parametrize("separator", "\t,;")
def test_a_tab_file_after_a_spreadsheet(load, separator):
    text = ("Our copy\n" + OMW).replace("\t", separator).replace("perro", '"perro, can"')
    spanish = load(text)
    assert spanish.languages == ["spa", "en"]
    assert spanish.words.similarity("perro, can", "dog", lang=("spa", "en")) == 1


def test_annotations_of_patients_and_in_lists(load, tmp_path):
    notes = write(tmp_path, "b.csv", "patient,gene,terms\np1,G,\"['X:1', 'X:2']\"\np2,G,['X:2']\n")
    taxonomy = load(TERMS, "a.obo", annotations=notes)
    assert {item: list(terms) for item, terms in taxonomy.annotations.items()} == {
        "p1": ["X:1", "X:2"],
        "p2": ["X:2"],
    }
    assert "b.csv: items in 'patient' and concepts in 'terms'" in taxonomy.notes


def test_replaced_annotations_leave_no_notes_or_labels(load, tmp_path):
    text = "database_id\tdisease_name\tqualifier\thpo_id\taspect\nD:1\tOld\t\tX:1\tP\n"
    hpoa = write(tmp_path, "a.hpoa", text + "D:1\tOld\tNOT\tX:2\tP\n")
    load(TERMS, "a.obo", annotations=hpoa).save(tmp_path / "a.semkin")
    assert len(semkin.load(tmp_path / "a.semkin").notes) == 1
    replaced = semkin.load(tmp_path / "a.semkin", annotations={"D:1": ["X:2"]})
    assert not replaced.notes
    assert not semkin.item_labels(replaced)


@pytest.mark.parametrize("top", ["", "# Ratings, by lab\n", "word1 word2 score\n"])
@pytest.mark.parametrize("columns", [2, 3])
def test_decimal_commas_between_spaces(tmp_path, top, columns):
    path = write(tmp_path, "a.txt", top + "sun moon 3,5\ncar bus 4\ndog cat 2,25\n")
    is_word = {"sun", "moon", "car", "bus", "dog", "cat"}.__contains__
    table = read_table(path, names=["word1", "word2"], is_data=is_word, min_columns=columns)
    assert table.column(1) == ["moon", "bus", "cat"]
    assert table.numbers(2) == [3.5, 4, 2.25]


def test_a_header_keeps_commas_as_separators(load):
    assert links(load("child,parent\nlab room 1,2\nlab room 3,2\n")) == {
        ("lab room 1", "2"),
        ("lab room 3", "2"),
    }


def test_a_stray_cell_is_refused_before_the_sheet_is_laid_out(tmp_path):
    book = openpyxl.Workbook()
    for row in (("child", "parent"), ("a", "b")):
        book.active.append(row)
    book.active["XFD1048576"].number_format = "0.0"
    book.save(tmp_path / "formatted.xlsx")
    assert links(semkin.load(tmp_path / "formatted.xlsx")) == {("a", "b")}
    book.active["XFD1048576"] = "x"
    book.save(tmp_path / "stray.xlsx")
    with pytest.raises(LimitError, match="stray cell"):
        semkin.load(tmp_path / "stray.xlsx")


@pytest.mark.parametrize("command", ["info", "compile"])
def test_output_never_replaces_the_taxonomy(tmp_path, capsys, command):
    path = write(tmp_path, "a.obo", TERMS)
    assert main([command, str(path), "-o", str(path)]) == 1
    assert "would replace an input" in capsys.readouterr().err
    assert path.read_text() == TERMS


def test_definitions_are_in_the_files_own_language(load):
    text = ':a a skos:Concept; skos:prefLabel "pan"@es; skos:definition "masa cocida"@es .'
    assert load(TURTLE + text, "a.ttl").concepts["pan"].definition == "masa cocida"


def test_a_genus_is_a_parent_but_no_short_cut(load):
    text = """@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
    :a a owl:Class . :b rdfs:subClassOf :a . :c rdfs:subClassOf :b . :d a owl:Class .
    :c owl:equivalentClass [owl:intersectionOf (:a [])] . :d owl:intersectionOf (:a []) ."""
    concepts = load(TURTLE + text, "a.ttl").concepts
    assert [[parent[-1] for parent in concepts.parents(c)] for c in "cd"] == [["b"], ["a"]]
