"""Labels, IRIs and symbols in the place of ids, and the files that give patients and genes."""

import json

import pytest

import semkin
from semkin.errors import FileError, UnknownItemError

EFO = "http://www.ebi.ac.uk/efo/EFO_"
TERMS = {"1": "Disease", "2": "Heart, weak", "3": "Cold", "4": "cold", "5": "Other", "6": "Other"}
FILES = {
    "efo.obo": "format-version: 1.2\n"
    + "".join(
        f"[Term]\nid: EFO:{n}\nname: {label}\n" + "is_a: EFO:1\n" * (n != "1")
        for n, label in TERMS.items()
    ),
    "efo.json": json.dumps(
        {
            "nodes": [{"id": EFO + n, "lbl": label} for n, label in TERMS.items()],
            "edges": [{"sub": EFO + n, "pred": "is_a", "obj": EFO + "1"} for n in "23456"],
        }
    ),
    "efo.tsv": "Class ID\tPreferred Label\tParents\n"
    + "".join(f"{EFO}{n}\t{label}\t{EFO}1\n" for n, label in TERMS.items()),
}
HPOA = """database_id\tdisease_name\thpo_id\taspect
OMIM:1\tFlu\tEFO:3\tP
ORPHA:1\tFlu\tEFO:4\tP
OMIM:2\tHeart failure, early\tEFO:2\tP
"""


@pytest.fixture(params=FILES)
def efo(request, tmp_path):
    (tmp_path / request.param).write_text(FILES[request.param])
    (tmp_path / "d.hpoa").write_text(HPOA)
    semkin.load(tmp_path / request.param, annotations=tmp_path / "d.hpoa").save(
        tmp_path / "e.semkin"
    )
    return semkin.load(tmp_path / "e.semkin")


@pytest.mark.parametrize("name", ["Wine", "Red_Wine", "Class_12"])
def test_another_vocabularys_iri_names_no_concept(name):
    own = f"http://example.org/drinks/{name}"
    concepts = semkin.from_edges([(own, "http://example.org/drinks/Drink")]).concepts
    names = [own, f"<{own}>", name, f"http://example.org/colours/{name}"]
    assert concepts.known(names).tolist() == [True, True, True, False]


def test_concepts(efo):
    for name in ("EFO:2", "EFO_2", "efo_2", EFO + "2", f"<{EFO}2>", "Heart, weak", "heart,  WEAK"):
        assert efo.concepts[name].label == "Heart, weak"
    assert [efo.concepts[name].id[-1] for name in ("Cold", "cold")] == ["3", "4"]
    assert efo.concepts.known(["COLD", "Other", "EFO_9", "Heart"]).tolist() == [False] * 4
    with pytest.raises(UnknownItemError, match=r"ambiguous.*5', '.*6'"):
        efo.concepts.similarity("Other", "Cold")


def test_items(efo):
    sets = efo.concepts.sets
    assert sets.similarity("heart failure, early", ["Heart, weak"], measure="path") == 1
    assert sets.similarity(["OMIM:1", "OMIM_2"], ["Cold", "EFO:2"], measure="path") == 1
    assert "OMIM:2" not in dict(sets.nearest("Heart failure, early"))
    for query in ("Flu", ["Flu"]):
        with pytest.raises(UnknownItemError, match="give one of 'OMIM:1', 'ORPHA:1'"):
            sets.nearest(query)
    with pytest.raises(UnknownItemError, match="did you mean 'Heart failure, early'"):
        sets.nearest("heart failure")


def test_gpad_2(tmp_path):
    rows = [("", "a", "0000314"), ("NOT", "b", "0000314"), ("", "c", "0007669")]
    lines = (
        f"DB:P1\t{no}\tRO:1\t{term}\tPMID:1\tECO:{eco}\t\t\t2025\tX\n" for no, term, eco in rows
    )
    (tmp_path / "g.gpad").write_text("!gpad-version: 2.0\n" + "".join(lines))
    (tmp_path / "t.csv").write_text("child,parent\na,r\nb,r\nc,r\n")
    options = {"path": tmp_path / "t.csv", "annotations": tmp_path / "g.gpad"}
    assert dict(semkin.load(**options).annotations) == {"DB:P1": ["a", "c"]}
    assert semkin.load(**options, exclude_evidence="IEA").annotations["P1"] == ["a"]


def test_phenopackets(tmp_path):
    def packet(name, *terms):
        features = [{"type": {"id": t.strip("-")}, "negated": t[0] == "-"} for t in terms]
        return {"id": name, "phenotypicFeatures": features}

    family = {"proband": packet("child", "a", "-b"), "relatives": [packet("aunt", "c")]}
    (tmp_path / "family.json").write_text(json.dumps(family))
    (tmp_path / "cohort.json").write_text(
        json.dumps({"members": [packet("child", "b"), packet("x")]})
    )
    assert semkin.read_phenopacket(tmp_path / "family.json") == ["a"]
    expected = {"cohort.json:child": ["b"], "family.json:child": ["a"], "x": [], "aunt": ["c"]}
    assert semkin.read_phenopackets(tmp_path) == expected
    with pytest.raises(FileError, match="holds 2 phenopackets"):
        semkin.read_phenopacket(tmp_path / "cohort.json")
    (tmp_path / "bad.json").write_text('{"phenotypicFeatures": [{"type": "a"}]}')
    with pytest.raises(FileError, match="'type' with an 'id'"):
        semkin.read_phenopacket(tmp_path / "bad.json")
