"""Tokens, and the terms that they become."""

import random
import re

import pytest
from hypothesis import example, given, settings, strategies

from semkin.text import flags
from semkin.text.bags import located_uses, read_bag, uses_in
from semkin.text.reader import Reader


@pytest.fixture(scope="module")
def reader(wn):
    return Reader(wn._knowledge)


def terms_of(reader, text):
    """A stop word has an underscore before it."""
    tokens = reader.read([text])
    vocabulary = tokens.vocabulary
    firsts, _, rows = uses_in(tokens)
    return [
        "_" * bool(vocabulary.flags[row] & flags.STOP_WORD) + vocabulary.lemmas[row]
        for row in rows[firsts.argsort(kind="stable")].tolist()
    ]


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(strategies.text() | strategies.text("aAeI.,'’ 1-−½ﷺ\u0301\xad中เ+#$<\x1c\n/kno"))
@example("a—-—b")
def test_any_text_is_read_and_its_offsets_lie_in_it(reader, text):
    tokens = reader.read([text])
    assert all(0 <= start < end <= len(text) for start, end, _ in located_uses(tokens))
    assert all(terms_of(reader, text))
    assert len(tokens.negations.cues) == len(tokens.capitals) == len(tokens.names) == len(tokens)


def test_a_use_has_the_characters_of_its_term(reader):
    text = "The Wi-Fi isn't in twenty-two hot dogs"
    written = [text[start:end] for start, end, _ in located_uses(reader.read([text]))]
    assert written == ["The", "Wi-Fi", "isn't", "isn't", "in", "twenty-two", "hot dogs"]
    assert terms_of(reader, text) == ["_the", "wifi", "_is", "not", "_in", "22", "hotdog"]


def test_every_verb_is_found_by_its_regular_forms(wn, reader):
    def regular_forms(verb):
        if re.search("[^aeiou]y$", verb):
            return [verb[:-1] + "ies", verb[:-1] + "ied", verb + "ing"]
        third = verb + ("es" if re.search("(s|x|z|ch|sh)$", verb) else "s")
        if verb.endswith("e"):
            keeps_e = verb.endswith(("ee", "oe", "ye"))
            stem = verb[:-2] + "y" if verb.endswith("ie") else verb if keeps_e else verb[:-1]
            return [third, verb + "d", stem + "ing"]
        doubles = re.fullmatch("[^aeiouy]+[aeiou][bdgmnpt]", verb)
        stem = verb + verb[-1] if doubles else verb + "k" if verb.endswith("ic") else verb
        return [third, stem + "ed", stem + "ing"]

    lexicon, graph = wn._knowledge.lexicon(), wn._knowledge.graph
    senses = (graph.group[lexicon.concepts] == graph.group_names.index("v")).nonzero()[0]
    verbs = sorted({verb for verb in lexicon.keys.take(lexicon.words_of(senses)) if verb.isalpha()})
    irregular = {form[2:] for form in lexicon.exceptions[0] if form.startswith("v ")}
    verbs = [verb for verb in verbs if len(verb) > 2]
    for verb in ["gut", "ready", "party", "spam", *random.Random(0).sample(verbs, 3000)]:
        # WordNet's own list decides what `lying` and `seed` are forms of.
        for form in set(regular_forms(verb)) - irregular:
            assert verb in lexicon.bases(form, "v"), form
            assert reader.dictionary.flags[reader.dictionary.forms.find(form)] & flags.KNOWN, form


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("US IT sales", "us it sale"),
        ("tell us it", "tell _us _it"),
        ("HELP ME WITH IT please", "help _me _with _it please"),
        ("it is NOT in THE box", "_it _is not _in _the box"),
        ("the us and the U.S.", "_the us _and _the us"),
        ("I can see cans", "_i _can see can"),
        ("a plan A works", "_a plan a work"),
        ("Buy A Car", "buy _a car"),
        ("in May at 5am", "_in may _at 5 am"),
        ("so do I", "_so _do _i"),
        ("AIDS aids DOGS bark", "aids aid dog bark"),
        ("one two, nineteen eighty", "1 2 19 80"),
        ("a hundred and five cats and two", "105 cat _and 2"),
        ("two thousand three hundred twenty-one", "2321"),
        ("1.5 million, minus five", "1500000 -5"),
        ("0.5k $0.25m", "500 dollar 250000"),
        ("10k 1.5K $2bn £5m €1.2B", "10000 1500 dollar 2000000000 pound 5000000 euro 1200000000"),
        ("5m, 2700K, 401(k), k", "5 m 2700 k 401 k k"),
        ("USB-C usb c, USB-A", "usbc usbc usba"),
        ("PS-LX350 PSLX350, DSC-W150/B, 2GB/16GB", "pslx 350 pslx 350 dscw150b 2 gb 16 gb"),
        ("5-year-old TNF-induced IL-6", "5 year old tnf induce il6"),
        ("key board, car pet, Marfan, chatbots", "keyboard car pet marfan chat bot"),
        ("wheat AND corn OR rye, Portland OR 97201", "wheat _and corn _or rye portland or 97201"),
        ("the twenty-first, type I, X marks", "_the 21st type 1 x mark"),
        ("18-55mm, 10-20mg", "18 55 mm 10 20 mg"),
        ("toe nails, live long, dipswitches", "toenail live long dipswitche"),
        ("HDMI-to-VGA, Akzo N V", "hdmi _to vga akzo n v"),
        ("everyone, everything, oneself, unless", "everyone everything oneself unless"),
        ("Akzo N. V. and J. R. R. Tolkien, J. Smith", "akzo nv _and jrr tolkien j smith"),
        ("hepatitis B. E. coli, plan B. I think", "hepatitis b e coli plan b _i think"),
        ("blue tooth, stir the honey well", "bluetooth stir _the honey well"),
        ("5 pct a year", "5 pct _a year"),
        ("timbre advertising", "timbre advertising"),
    ],
)
def test_terms(reader, text, terms):
    assert [term for term in terms_of(reader, text) if " " not in term] == terms.split()


def test_repeated_texts_keep_their_rows(reader):
    bag = read_bag(reader, ["dog dog", "cat", "dog dog", "", "cat"])
    counts = bag.matrix.toarray()[:, [bag.terms.index("dog"), bag.terms.index("cat")]]
    assert counts.tolist() == [[2, 0], [0, 1], [2, 0], [0, 0], [0, 1]]


def test_no_text_affects_the_terms_of_another(reader):
    texts = [
        "the",
        "can",
        "twenty",
        "two",
        "US",
        "sales",
        "猫",
        "犬",
        "5",
        "am",
        "ice",
        "cream",
        "",
    ]
    together = read_bag(reader, texts)
    for row, text in enumerate(texts):
        terms = {together.terms[column] for column in together[row : row + 1].matrix.indices}
        assert terms == set(read_bag(reader, [text]).terms)
