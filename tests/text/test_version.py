"""What is stored with one version of the reader is never used by another."""

import hashlib

import semkin
from semkin.text import version
from semkin.text.reader import Reader

# When this fails, a rule of reading has changed. Raise READER_VERSION, and add its digest here.
DIGESTS = {1: "1bc15a642ef64418", 2: "d34df32174c124a0", 3: "cbd9bcb3e54d4c44"}


def test_a_change_of_reading_changes_the_version(wn):
    knowledge = wn._knowledge
    texts = [*list(knowledge.examples)[::9], *list(knowledge.labels)[::9]]
    texts += ["KX-TS108W smartwatches, wi fi & USB c\n- twenty-first\nof type II\tdon't Łódź 中文"]
    digest = hashlib.sha256()
    for options in ({}, {"is_literal": True}, {"keeps_parts": True}):
        tokens = Reader(knowledge, **options).read(texts)
        lemmas = map(tokens.vocabulary.lemmas.__getitem__, tokens.types.tolist())
        facts = tokens.norms(slice(None)), list(lemmas), tokens.flags.tolist()
        digest.update(repr((facts, tokens.phrases.entries.tolist())).encode())
        digest.update(tokens.negations.is_negated.tobytes())
    assert digest.hexdigest()[:16] == DIGESTS[version.READER_VERSION]


def test_a_compiled_taxonomy_is_read_again_by_another_version(tmp_path, monkeypatch):
    shop = semkin.from_edges([("Sofas", "Furniture"), ("Smartwatches", "Gadgets")])
    expected = shop.match(["couch", "smart watch"])
    shop.save(tmp_path / "shop.semkin")

    def tables_made():
        opened = semkin.load(tmp_path / "shop.semkin")
        stored = set(opened._knowledge.arrays)
        assert opened.match(["couch", "smart watch"]) == expected
        return set(opened._knowledge.arrays) - stored

    assert not tables_made()
    monkeypatch.setattr(version, "READER_VERSION", "next")
    assert any("names-en-reader-next" in name for name in tables_made())
