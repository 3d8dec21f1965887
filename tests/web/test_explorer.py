"""The explorer's views, in real Chromium."""

import re

import pytest
from browsing import DOCUMENTS, downloaded, downloaded_csv, expect_score
from playwright.sync_api import expect
from serving import FORMULA, MARKUP, serving, write_awkward_taxonomy

from semkin import measures
from semkin.documents.space import DocumentSpace
from semkin.explanation import number
from semkin.web.limits import LIMITS


def test_compare_by_keyboard(page, wn):
    page.open("compare")
    expect(page.get_by_role("status")).to_contain_text("Type two words")
    page.get_by_label("First").fill("bicyc")
    expect(page.get_by_role("listbox").get_by_role("option").first).to_have_text("bicycle")
    for key in ("ArrowDown", "Tab", "c", "a", "r", "Enter"):
        page.keyboard.press(key)
    expect_score(page, wn.words.similarity("bicycle", "car"))
    assert page.url.endswith("#compare?a=bicycle&b=car")
    expect(page.locator(".side-b .used")).to_contain_text("rails of railroad")

    page.get_by_role("radiogroup", name="Senses of car").get_by_role("radio").first.focus()
    page.keyboard.press("ArrowDown")
    expect_score(page, wn.concepts.similarity("bicycle.n.01", "car.n.01"))
    expect(page.locator("[value='car.n.01']")).to_be_focused()
    page.go_back()
    expect_score(page, wn.words.similarity("bicycle", "car"))


def test_compare_shows_what_a_rare_sense_cost(page):
    page.open("compare", a="good", b="great")
    expect(page.locator(".figure")).to_contain_text("a rarer sense: × 0.9209")


def test_the_address_holds_alpha_and_senses(page, wn):
    page.open("compare", a="car", b="bicycle", sense_a="car.n.01")
    page.get_by_role("slider").fill("0.6")
    score = wn.concepts.similarity("car.n.01", "bicycle.n.01", measure=measures.WeightedEdge(0.6))
    expect_score(page, score)
    page.reload()
    expect_score(page, score)
    expect(page.get_by_role("slider")).to_have_value("0.6")
    assert number(score) in downloaded(page, "Save SVG")[1]


def test_all_measures_stand_side_by_side(page, wn):
    page.open("compare", a="dog", b="horse")
    scores = [f"{wn.words.similarity('dog', 'horse', measure=m):.3f}" for m in measures.NAMES]
    expect(page.locator(".measure .score")).to_have_text(scores)
    page.get_by_role("button", name=re.compile(r"^path\b")).click()
    expect_score(page, wn.words.similarity("dog", "horse", measure="path"))


def test_compare_helps_where_there_is_no_score(page, wn):
    page.open("compare", a="car", b="bicycel")
    expect(page.get_by_role("alert")).to_contain_text("“bicycel” is not in WordNet")
    page.get_by_role("link", name="bicycle", exact=True).click()
    expect_score(page, wn.words.similarity("car", "bicycle"))
    page.open("compare", a="table.n.01", b="go.v.01")
    expect(page.locator(".figure")).to_contain_text("noun against verb")
    page.get_by_role("link", name="blend").click()
    expect_score(page, wn.concepts.similarity("table.n.01", "go.v.01", measure="blend"))
    page.open("compare", a="car", b="bus", alpha=7)
    expect(page.get_by_role("alert")).to_contain_text("at most 1")


def test_a_measure_of_whole_words_marks_no_sense(page):
    page.open("compare", a="crane", b="heron", measure="blend")
    expect(page.get_by_label("All senses together")).to_have_count(2)
    expect(page.locator(".used")).to_have_count(0)
    expect(page.locator(".figure")).to_contain_text("all senses together")


def test_a_measure_opens_the_score_of_its_row(page, wn):
    page.open("compare", a="crane", b="bird", sense_a="crane.n.04")
    birds = [s.name for s in wn.words.senses("bird", pos="n") if s.lexname != "noun.person"]
    scores = wn.concepts.matrix(["crane.n.04"], birds, measure="blend", dtype="float64")[0]
    usual = wn.concepts.top_k(["crane.n.04"], birds, 1)[0][0, 0]
    assert scores[usual] < scores.max()
    row = page.get_by_role("button", name=re.compile(r"^blend\b"))
    expect(row.locator(".score")).to_have_text(f"{scores.max():.3f}")
    row.click()
    expect_score(page, scores.max())


def test_a_context_chooses_the_senses_or_says_that_it_cannot(page, wn):
    page.open("compare", a="mouse", b="rat", context="click the screen icon")
    favoured = wn.words.senses("mouse", pos="n", context="click the screen icon")[0]
    assert favoured.lexname == "noun.artifact"
    expect(page.locator(".side-a .used")).to_contain_text(favoured.name)
    expect(page.locator(".figure svg")).to_contain_text(favoured.name)
    expect(page.get_by_role("alert")).to_have_count(0)
    page.open("compare", a="mouse", b="rat", context="qqq")
    expect(page.get_by_role("alert")).to_contain_text("The context has no telling word")
    expect_score(page, wn.words.similarity("mouse", "rat"))


def test_a_pick_turns_the_other_word_into_no_person_and_no_verb(page, wn):
    for state, sense in [
        ({"a": "crane", "sense_a": "crane.n.01", "b": "heron"}, "heron.n.02"),
        ({"a": "doctor", "sense_a": "doctor.n.01", "b": "nurse"}, "nurse.n.01"),
        (
            {"a": "dog", "sense_a": "dog.n.01", "b": "fish", "context": "to fish for praise"},
            "fish.n",
        ),
    ]:
        page.open("compare", **state)
        expect(page.locator(".side-b .used")).to_contain_text(sense)
    assert wn.words.senses("fish", context="to fish for praise")[0].group == "v"


def test_the_part_of_speech_applies_to_everything(page, wn):
    page.open("compare", a="crane", b="stretch.v.01", sense_a="crane.n.04", pos="v")
    expect_score(page, wn.concepts.similarity("crane.v.01", "stretch.v.01"))
    page.open("compare", a="dog.n.01", b="run", pos="v")
    expect(page.get_by_role("alert")).to_contain_text("“dog.n.01” is not a verb")
    page.open("matrix", items="run, walk, violin", pos="v")
    expect(page.get_by_role("alert")).to_contain_text("“violin” is not a verb")
    page.open("neighbours", q="violin", pos="v")
    expect(page.get_by_role("button", name="Find")).to_be_visible()
    expect(page.get_by_role("alert")).to_contain_text("“violin” is not a verb")
    page.get_by_role("link", name="Allow any part of speech").click()
    expect(page.locator(".ranking li")).to_have_count(20)
    page.open("neighbours", q="violin.n.01", pos="v")
    choice = page.get_by_label("Part of speech")
    expect(choice).to_be_disabled()
    expect(choice).to_have_value("")
    page.get_by_label("Word or concept").fill("run")
    expect(choice).to_be_enabled()


def test_compare_takes_a_context(page, wn):
    context = "She sat by the river and fished. " * 20 + "Then rain fell — at last."
    page.open("compare", a="bank", b="money")
    page.get_by_role("textbox", name="Context").fill(context)
    page.keyboard.press("Enter")
    score = wn.words.similarity("bank", "money", context=context)
    assert score != wn.words.similarity("bank", "money")
    expect_score(page, score)
    likeliest = wn.words.senses("bank", context=context)[0]
    expect(page.locator(".side-a .options label").nth(1)).to_contain_text(
        f"{likeliest.name} noun · {likeliest.probability:.0%}"
    )
    page.locator("[value='money.n.02']").check()
    expect_score(page, wn.concepts.similarity(likeliest.name, "money.n.02"))


def test_the_boxes_and_the_score_agree(page, wn):
    page.open("compare", a="car", b="bicycle")
    expect_score(page, wn.words.similarity("car", "bicycle"))
    page.get_by_label("Second").fill("truck")
    page.get_by_role("slider").fill("0.6")
    slower = measures.get(measures.DEFAULT, alpha=0.6)
    expect_score(page, wn.words.similarity("car", "truck", measure=slower))
    page.get_by_label("Second").fill("boat")
    page.get_by_role("button", name=re.compile(r"^path\b")).click()
    expect_score(page, wn.words.similarity("car", "boat", measure="path"))
    page.get_by_label("First").fill("half typed")
    page.go_back()
    expect(page.get_by_label("First")).to_have_value("car")


def test_neighbours(page, wn):
    page.open("neighbours", q="violin")
    listed = page.locator(".ranking span a")
    expect(listed).to_have_text([word for word, _ in wn.words.nearest("violin", 20)])
    page.get_by_role("link", name="violin.n.01").click()
    nearest = wn.concepts.nearest("violin.n.01", 20)
    expect(listed).to_have_text([concept for concept, _ in nearest])
    page.get_by_role("link", name="Why").first.click()
    expect_score(page, nearest[0][1])


def test_matrix(page, wn):
    page.open("matrix")
    page.get_by_label("Words or concepts").fill("car\r\n apple \n\nbus, qqq;banana\ncar")
    page.get_by_role("button", name="Draw").click()
    expect(page.get_by_role("alert")).to_contain_text("qqq")
    order = page.get_by_role("rowheader").all_inner_texts()
    assert {frozenset(order[:2]), frozenset(order[2:])} == {
        frozenset(["car", "bus"]),
        frozenset(["apple", "banana"]),
    }
    cells = [f"{score:.2f}" for score in wn.words.matrix(order).ravel()]
    expect(page.locator(".heat td")).to_have_text(cells)
    page.get_by_role("button", name="Download CSV").focus()
    for key in ("Tab", "ArrowRight", "ArrowDown", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect_score(page, wn.words.similarity(order[1], order[2]))
    page.open("matrix", items="dog,tail", pos="n")
    page.locator(".heat td").nth(1).click()
    expect_score(page, wn.words.similarity("dog", "tail", pos="n"))
    page.open("matrix", items="\n".join(wn.concepts.children("person.n.01")[:201]))
    expect(page.get_by_role("alert")).to_contain_text("at most 200")


def test_a_list_is_read_as_people_paste_it(page):
    page.open("matrix", items='car bus "ice cream"')
    expect(page.get_by_role("rowheader")).to_have_count(3)
    assert sorted(page.get_by_role("rowheader").all_inner_texts()) == ["bus", "car", "ice cream"]


def test_a_matrix_names_its_groups(page, wn):
    words = ["car", "apple", "violin", "bus", "pear", "cello"]
    page.open("matrix", items=", ".join(words), groups=3)
    groups = page.get_by_role("region", name="Groups").get_by_role("listitem")
    expect(groups).to_have_count(3)
    names = {cluster.name for cluster in wn.words.cluster(words, 3).clusters}
    assert set(groups.locator("b").all_inner_texts()) == names
    members = " · ".join(groups.locator(".detail").all_inner_texts()).split(" · ")
    expect(page.get_by_role("rowheader")).to_have_text(members)
    expect(page.locator(".heat tr.starts")).to_have_count(2)


def test_the_diagonal_does_not_set_the_scale(page, wn):
    page.open("matrix", items="car, bus, dog", measure="lesk")
    highest = wn.words.similarity("car", "bus", measure="lesk")
    assert wn.words.similarity("car", "car", measure="lesk") > 10 * highest
    expect(page.locator(".heat .shade-9")).to_have_text([f"{highest:.0f}"] * 2)
    expect(page.locator(".key")).to_contain_text(f"{highest:.3f}")


def test_the_csv_is_the_table_on_the_screen(page):
    page.open("matrix", items="car, bicycel, bus, apple, Car")
    expect(page.get_by_role("status").first).to_have_text("Repeats are merged: Car.")
    labels = page.get_by_role("rowheader").all_inner_texts()
    _, (header, *rows) = downloaded_csv(page)
    assert header[1:] == [row[0] for row in rows] == labels
    expect(page.locator(".heat td")).to_have_text([f"{float(s):.2f}" for r in rows for s in r[1:]])
    page.get_by_role("link", name="bicycle", exact=True).click()
    expect(page.get_by_role("rowheader")).to_have_count(4)
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_list_is_of_the_kind_that_most_items_have(page):
    page.open("matrix", items="synset\ndog.n.01\ncat.n.01\nn02958343\nqqq.n.01")
    expect(page.get_by_role("rowheader")).to_have_count(3)
    expect(page.get_by_role("alert")).to_contain_text("“synset” is a word, and most")
    expect(page.get_by_role("alert")).to_contain_text("“qqq.n.01” is not in WordNet")


def test_the_csv_has_the_chosen_measure_while_it_is_being_drawn(page, wn):
    page.open("matrix", items="car, bus")
    expect(page.locator(".heat")).to_be_visible()
    held = []
    page.route("**/matrix", lambda route: route.continue_() if held else held.append(route))
    with page.expect_request("**/matrix"):
        page.get_by_label("Measure").select_option("path")
    name, rows = downloaded_csv(page)
    assert name == "matrix-path.csv"
    assert float(rows[1][2]) == pytest.approx(wn.words.similarity("car", "bus", measure="path"))


def test_texts_link_their_matching_words(page):
    a, b = "A scar on the car (near <b>ice cream</b>)", "One automobile, and ice cream."
    page.open("texts")
    page.get_by_label("First text").fill(a)
    page.get_by_label("Second text").fill(b)
    page.get_by_label("Method").select_option("gloss")
    expect_score(page, DocumentSpace().similarity(a, b))
    expect(page.locator(".linked p")).to_have_text([a, b])
    word = page.locator(".linked mark").get_by_text("car", exact=True)
    assert word.evaluate("mark => mark.previousSibling.textContent").endswith("the ")
    word.focus()
    expect(page.locator("mark.lit")).to_have_text(["car", "automobile"])
    line, start = page.locator("path.lit").bounding_box(), word.bounding_box()
    assert line["y"] == pytest.approx(start["y"] + start["height"], abs=20)
    page.open("texts", a="Mild weather. " * 99 + "A car.", b="automobile", method="gloss")
    expect(page.locator(".linked .side-a")).to_have_text("Mild weather. Mild […] weather. A car.")
    page.open("texts", a="...", b="car")
    expect(page.get_by_role("status")).to_contain_text("the first text has no usable word")


def test_texts_show_what_lowers_a_best_match_score(page):
    page.open("texts", a="2 doors are open", b="3 red doors are closed", method="best-match")
    expect(page.locator("mark.clash")).to_have_text(["2", "open", "3", "closed"])
    expect(page.locator(".figure svg text").get_by_text("3, red, closed")).to_be_visible()
    page.locator("mark.clash").get_by_text("closed").focus()
    expect(page.locator(".readout")).to_contain_text("penalty for opposites")
    expect(page.locator(".legend").first).to_contain_text("clash of opposites: open against closed")


def test_texts_say_when_only_some_pairs_are_linked(page, wn):
    text = ", ".join(wn.concepts[name].words[0] for name in wn.concepts.children("tool.n.01"))
    page.open("texts", a=text, b=text, method="tfidf")
    expect(page.locator(".omissions")).to_contain_text("Only the heaviest 20 pairs are linked")
    page.open("texts", a="red car", b="red car", method="tfidf")
    expect(page.locator(".linked mark")).to_have_count(4)
    expect(page.locator(".omissions")).to_have_count(0)


@pytest.mark.parametrize("method", ["gloss", "best-match", "tfidf"])
def test_a_link_lands_on_the_whole_token(page, method):
    a = "🙂 I won't pay 1,500,000, as she won 500"
    page.open("texts", a=a, b="won 500", method=method)
    marks = page.locator(".side-a mark")
    before = "mark => { const r = new Range(); r.setStart(mark.parentNode, 0); "
    before += "r.setEndBefore(mark); return r.toString() }"
    for word in ("won", "500"):
        assert marks.get_by_text(word, exact=True).evaluate(before) == a[: a.rindex(word)]


def test_the_caption_says_when_the_index_weighed_the_words(page, space):
    a, b = "The car halted.", "Dogs sleep in an automobile."
    page.open("texts", a=a, b=b)
    expect_score(page, space.similarity(a, b))
    expect(page.locator(".figure svg")).to_contain_text("weighed by 4 indexed texts")
    page.get_by_label("Method").select_option(label="gloss, without the index")
    expect_score(page, DocumentSpace().similarity(a, b))
    expect(page.locator(".figure svg")).not_to_contain_text("indexed")


def test_a_long_hit_has_its_own_score_and_reasons(page, space):
    assert len(DOCUMENTS["long"]) > LIMITS["text_characters"]
    page.open("texts", mode="search", q="violin")
    expect(page.locator(".hits > li > .score")).to_have_text(f"{space.search('violin')[0][1]:.3f}")
    page.get_by_text("Document long").click()
    expect(page.locator(".hits table")).to_contain_text("violin")
    expect(page.locator(".hits .whole")).to_contain_text("Then a violin played.")
    expect(page.locator(".hits .whole mark")).to_have_text("violin")
    expect(page.locator(".hits .whole mark")).to_be_in_viewport()


def test_search_goes_past_twenty_hits(page, tmp_path):
    space = DocumentSpace().fit([f"A car{' and more' * count}" for count in range(25)])
    space.save(tmp_path)
    with serving("--index", str(tmp_path)) as server:
        page.open("texts", server.url, mode="search", q="car")
        page.get_by_role("link", name="Next hits").click()
        rest = [f"Document {name}: why, and in full" for name, _ in space.search("car", 25)[20:]]
        expect(page.locator(".hits summary")).to_have_text(rest)
        expect(page.get_by_role("link", name="Next hits")).to_have_count(0)
        page.get_by_role("button", name="Search").click()
        expect(page.locator(".hits summary")).to_have_count(20)


def test_search(page, space):
    page.open("texts")
    page.get_by_role("link", name="Search the index").click()
    page.get_by_label("Search for").fill("cars halting")
    page.keyboard.press("Enter")
    expect(page.locator(".ranking li").first).to_contain_text(DOCUMENTS["roads"])
    expect(page.locator(".hits mark")).to_have_text(["automobile", "halted"])
    expect(page.locator(".hits > li > .score")).to_have_text(
        f"{space.search('cars halting')[0][1]:.3f}"
    )
    page.get_by_text("Document roads").click()
    expect(page.locator(".hits table")).to_contain_text("for “cars” (synonym)")
    expect(page.locator(".hits .whole")).to_have_text(DOCUMENTS["roads"])
    page.open("texts", mode="search", q="autunm")
    expect(page.get_by_role("status")).to_contain_text("“autumn” for “autunm”")
    page.open("texts", mode="search", q="zebra")
    expect(page.get_by_role("status")).to_contain_text("No document matches")


def test_names_stay_text(page, tmp_path):
    with serving("--taxonomy", write_awkward_taxonomy(tmp_path)) as server:
        page.open("texts", server.url, mode="search")
        expect(page.get_by_role("status")).to_contain_text("no index")
        page.open("neighbours", server.url, q=FORMULA)
        expect(page.locator(".ranking")).to_contain_text(MARKUP)
        page.open("compare", server.url, a=f"{MARKUP}!", b=FORMULA)
        expect(page.get_by_role("alert")).to_contain_text(f"{MARKUP}!")
        page.open("matrix", server.url, items=f'{MARKUP}\n{FORMULA}\n"nuts, bolts" ')
        assert set(downloaded_csv(page)[1][0]) == {"", MARKUP, f"'{FORMULA}", "nuts, bolts"}
        page.get_by_role("row").filter(has=page.locator("td"), has_text=MARKUP).locator(
            "td"
        ).first.click()
        expect(page.locator(".figure svg")).to_contain_text(MARKUP)
        expect(page.locator("main img")).to_have_count(0)
    page.get_by_role("button", name="Compare").click()
    expect(page.get_by_role("alert")).to_contain_text("does not answer")


@pytest.mark.parametrize(
    ("view", "state", "result"),
    [
        ("compare", {"a": "dog", "b": "counterrevolutionist"}, ".figure svg"),
        ("neighbours", {"q": "dog.n.01"}, ".ranking"),
        ("matrix", {"items": "a,b,c,d,e,f,g,h,i,j,k,l"}, ".heat"),
        ("texts", {"a": "car " + "x" * 90, "b": "bus"}, ".linked mark"),
        ("concepts", {"concept": "dog.n.01"}, ".concept"),
    ],
)
def test_each_view_fits_a_phone(page, view, state, result):
    page.set_viewport_size({"width": 340, "height": 700})
    page.open(view, **state)
    expect(page.locator(result).first).to_be_visible()
    root = page.locator("html")
    assert root.evaluate("root => root.scrollWidth - root.clientWidth") == 0
