"""The HTTP API, on a real server."""

import asyncio
import csv
import dataclasses
import io
import json
import os
import re
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import httpx
import numpy as np
import psutil
import pytest
from pydantic import TypeAdapter
from serving import FORMULA, MARKUP, serving, write_awkward_taxonomy

import semkin
from semkin import measures
from semkin.cli import main
from semkin.documents.space import DocumentSpace
from semkin.errors import LimitError
from semkin.web import explorer_requests
from semkin.web.limits import LIMITS, MEDIUM_COST, SMALL_COST
from semkin.web.options import KINDS
from semkin.web.resources import Resources, Served
from semkin.web.scheduler import Scheduler
from semkin.web.verb_requests import VERBS, request_model

ITEMS = {
    "words": ["car", "bus", "geese"],
    "concepts": ["car.n.01", "n02084071", "cat.n.01"],
    "word-sets": [["car", "dog"], ["bus"], ["cat", "apple"]],
    "concept-sets": [["car.n.01", "dog.n.01"], ["bus.n.01"], ["cat.n.01"]],
    "texts": ["The car stopped.", "An automobile halted.", "Dogs bark at cats."],
}
JSON = {"content-type": "application/json"}


@contextmanager
def client_of(*arguments, **options):
    with (
        serving(*arguments, **options) as server,
        httpx.Client(base_url=f"{server.url}api/", timeout=100, trust_env=False) as client,
    ):
        client.server = server
        yield client


@pytest.fixture(scope="module")
def api():
    with client_of() as client:
        yield client


@pytest.fixture(scope="module")
def words():
    return semkin.wordnet().words


def ask(api, path, status=200, **body):
    response = api.post(path, json=body)
    assert response.status_code == status, response.text
    return response.json()


def verbs_of(kind):
    if kind == "texts":
        return DocumentSpace()
    items = semkin.wordnet().words if kind.startswith("word") else semkin.wordnet().concepts
    return items.sets if kind.endswith("sets") else items


@pytest.mark.parametrize("kind", KINDS)
def test_the_six_verbs_agree_with_the_library_and_their_schemas(api, kind):
    verbs, items = verbs_of(kind), ITEMS[kind]
    a, b, _ = items

    def answer(verb, **body):
        found = ask(api, f"{kind}/{verb}", **body)
        schema = TypeAdapter(VERBS[verb].response_model)
        schema.validate_python(found)
        assert found.keys() <= schema.json_schema(mode="serialization")["properties"].keys()
        return found

    assert answer("similarity", a=a, b=b)["score"] == pytest.approx(verbs.similarity(a, b))
    paired = answer("paired", left=items, right=items[::-1])["scores"]
    assert paired == pytest.approx(verbs.paired(items, items[::-1]))
    np.testing.assert_allclose(answer("matrix", rows=items)["scores"], verbs.matrix(items), 1e-5)
    assert answer("top_k", rows=items, k=2)["indices"] == verbs.top_k(items, k=2)[0].tolist()
    among = {"one": items[1], "two": items[2]}
    found = answer("nearest", query=a, among=among)["neighbors"]
    assert [n["item"] for n in found] == [item for item, _ in verbs.nearest(a, among=among)]
    assert answer("explain", a=a, b=b, drawing_width=400)["drawing"] == verbs.explain(a, b).svg(400)


def test_texts_take_a_method_and_need_an_index_to_search(api):
    a, b, _ = ITEMS["texts"]
    expected = DocumentSpace("onto").similarity(a, b)
    assert ask(api, "texts/similarity", a=a, b=b, method="onto") == {"score": expected}
    assert ask(api, "texts/similarity", a=a, b="?") == {"score": None}
    assert "--index" in ask(api, "texts/nearest", 422, query=a)["error"]


def test_options_reach_the_verb(api, words):
    options = {"pos": "n", "within": ["animal.n.01"], "senses": "first"}
    expected = words.similarity("crane", "tiger", measure=measures.Li(alpha=0.2), **options)
    body = {"a": "crane", "b": "tiger", "measure": "li", "parameters": {"alpha": 0.2}}
    for _ in range(2):  # The second answer takes the quick way.
        assert ask(api, "words/similarity", **body, **options) == {"score": expected}


def test_each_measure_has_its_own_rule_for_senses(api, words):
    for options in ({}, {"measure": "weighted-edge"}, {"measure": "wup", "senses": "likely"}):
        expected = words.similarity("cat", "man", **options)
        assert ask(api, "words/similarity", a="cat", b="man", **options) == {"score": expected}
    assert ask(api, "words/explain", a="good", b="great")["discount_b"] < 1
    refused = ask(api, "words/similarity", 422, a="cat", b="man", measure="lch", senses="likely")
    assert "from 0 to 1" in refused["error"]


def test_an_explanation_has_the_fields_of_the_librarys(api, words):
    why = words.explain("car", "bicycle")
    expected = json.loads(json.dumps(dataclasses.asdict(why))) | {"drawing": None}
    assert ask(api, "words/explain", a="car", b="bicycle") == expected
    schemas = api.get(f"{api.server.url}openapi.json").json()["components"]["schemas"]
    assert set(schemas["Explanation"]["required"]) == set(expected)
    assert {"type": "null"} in schemas["Explanation"]["properties"]["score"]["anyOf"]


def test_every_measure_takes_the_parameters_that_info_lists(api):
    for measure in api.get("info").json()["measures"]:
        given = {name: v for name, v in measure["parameters"].items() if v is not None}
        body = {"a": "car.n.01", "b": "bus.n.01", "measure": measure["name"]}
        expected = ask(api, "concepts/similarity", **body)
        assert ask(api, "concepts/similarity", **body, parameters=given) == expected


def test_workers_give_the_librarys_answers(api, words):
    many = list(words)[5000:5400]
    for rows in (many[:30], many):
        scores = np.array(ask(api, "words/matrix", rows=rows)["scores"], float)
        np.testing.assert_array_equal(scores, words.matrix(rows, dtype="float64"))
    found = ask(api, "words/nearest", query="car")["neighbors"]
    assert [(n["item"], n["score"]) for n in found] == words.nearest("car")
    assert ask(api, "words/matrix", 422, rows=[*many, "carr"])["code"] == "unknown-item"


def test_no_score_is_null(api):
    assert api.post("concepts/similarity", json={"a": "table.n.01", "b": "go.v.01"}).text == (
        '{"score":null}'
    )
    why = ask(api, "concepts/explain", a="table.n.01", b="go.v.01")
    assert why["score"] is None
    assert "noun against verb" in why["reason"]
    answer = ask(api, "words/matrix", rows=["carr", "car"], on_unknown="nan", cluster=True)
    assert answer["scores"] == [[None, None], [None, 1]]
    assert (answer["unknown"], answer["row_order"]) == (["carr"], [1, 0])
    sets = ask(api, "word-sets/paired", left=[["car", "qqq"]], right=[["car"]], on_unknown="nan")
    assert sets == {"scores": [1], "unknown": ["qqq"]}


def test_empty_lists_give_empty_answers(api):
    assert ask(api, "words/matrix", rows=[], cluster=True)["scores"] == []
    assert ask(api, "words/matrix", rows=["car"], cols=[], cluster=True)["scores"] == [[]]
    assert ask(api, "words/paired", left=[], right=[])["scores"] == []


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('{"a": "carr", "b": "bus"}', "did you mean"),
        ('{"a": "car"}', "b: Field required"),
        ('{"a": "car", "b": "bus", "out": "x.npy"}', "out: Extra"),
        ('{"a": "car", "b": "bus", "parameters": {"alpha": 2}}', "at most 1"),
        ('{"a": "car", "b": "bus", "parameters": {"alpha": NaN}}', "at most 1"),
        ('{"a": "car", "b": "bus", "parameters": {"alpha": true}}', "at most 1"),
        # Pydantic 2.9 refuses so large a number itself.
        ('{"a": "car", "b": "bus", "parameters": {"alpha": 1%s}}' % ("0" * 400), "at most|valid"),
        ('{"a": "car", "b": "bus", "parameters": {"measure": 1}}', "unknown parameter"),
        ('{"a": "\\ud800", "b": "bus"}', "Invalid JSON"),
        ("{", "Invalid JSON"),
        ("", "Invalid JSON"),
        pytest.param("[" * 10_000, "Invalid JSON", id="deep"),
    ],
)
def test_bad_input_is_named(api, body, message):
    ask(api, "words/similarity", a="car", b="bus", parameters={"alpha": 1})
    response = api.post("words/similarity", content=body, headers=JSON)
    assert response.status_code == 422
    assert re.search(message, response.json()["error"])


def test_a_form_is_told_to_be_json(api):
    response = api.post("words/similarity", data={"a": "car"})
    assert (response.status_code, "application/json" in response.text) == (415, True)


def test_no_parameter_names_a_file(api, tmp_path):
    counts = tmp_path / "counts.csv"
    counts.write_text("concept,count\ncar.n.01,5\nbus.n.01,7\n")
    measures.get("lin", ic=str(counts))  # Python takes it.
    pair = {"a": "car", "b": "bus", "measure": "lin"}
    for value in (str(counts), f"texts:{counts}", 0):
        error = ask(api, "words/similarity", 422, **pair, parameters={"ic": value})["error"]
        assert error.startswith("unknown ic")
    assert ask(api, "words/similarity", **pair, parameters={"ic": "seco"})["score"] > 0


@pytest.mark.parametrize(
    ("path", "body", "limit"),
    [
        ("words/matrix", {"rows": ["car"] * 1001}, "scores"),
        ("words/top_k", {"rows": ["car"] * 20_000}, "comparisons"),
        ("word-sets/matrix", {"rows": [["car"] * 1000] * 20}, "comparisons"),
        ("words/matrix", {"rows": ["a"] * 1001, "cols": ["a"], "cluster": True}, "clustered_items"),
        ("words/paired", {"left": ["a"] * 100_001, "right": []}, "list_items"),
        ("words/similarity", {"a": "a" * 501, "b": "a"}, "item_characters"),
        ("concept-sets/similarity", {"a": ["a"] * 1001, "b": []}, "set_members"),
        ("texts/similarity", {"a": "a" * 50_001, "b": "a"}, "text_characters"),
        ("texts/similarity", {"a": "a" * 2_000_000, "b": "a"}, "body_bytes"),
    ],
)
def test_a_refusal_gives_the_limit(api, path, body, limit):
    assert str(LIMITS[limit]) in ask(api, path, 413, **body)["error"].replace(",", "")


def test_a_chunked_body_is_limited(api):
    response = api.post("words/similarity", content=iter([b" " * 100_000] * 21), headers=JSON)
    assert response.request.headers["transfer-encoding"] == "chunked"
    assert (response.status_code, "2,000,000" in response.text) == (413, True)


def test_every_route_that_reads_a_body_limits_it(api):
    paths = api.get(f"{api.server.url}openapi.json").json()["paths"]
    posts = [path.removeprefix("/api/") for path in paths if "post" in paths[path]]
    body = b" " * (LIMITS["body_bytes"] + 1)
    assert {api.post(path, content=body, headers=JSON).status_code for path in posts} == {413}


def test_only_local_names_are_served(api):
    assert api.server.url.startswith("http://127.0.0.1:")
    statuses = {"localhost:1": 204, "[::1]:1": 204, "other.test": 400, "localhost.other.test": 400}
    assert {h: api.get("health", headers={"host": h}).status_code for h in statuses} == statuses


def test_the_page_loads_nothing_from_elsewhere(api):
    policy = api.get(api.server.url).headers["content-security-policy"]
    assert {word.strip(";") for word in policy.split() if "-" not in word} == {"'none'", "'self'"}
    assert [api.get(api.server.url + path).status_code for path in ("docs", "redoc")] == [404, 404]


def test_openapi_describes_each_verb(api):
    description = api.get(f"{api.server.url}openapi.json").json()

    def fields(part):
        name = part["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]
        return description["components"]["schemas"][name]["properties"]

    for kind in KINDS:
        for verb in VERBS:
            operation = description["paths"][f"/api/{kind}/{verb}"]["post"]
            assert ("pos" in fields(operation["requestBody"])) == kind.startswith("word")
            assert "error" in fields(operation["responses"]["422"])
    operation = description["paths"]["/api/word-sets/similarity"]["post"]
    assert fields(operation["requestBody"])["a"]["items"]["type"] == "string"
    assert fields(operation["requestBody"])["measure"]["enum"] == list(measures.NAMES)
    assert {"type": "null"} in fields(operation["responses"]["200"])["score"]["anyOf"]


@pytest.mark.parametrize(
    ("method", "query"),
    [
        ("synonyms", {"word": "couch", "pos": "n"}),
        ("synonyms", {"word": "xyzzy"}),
        ("antonyms", {"word": "deep"}),
        ("related", {"word": "decide", "relation": "derivation"}),
        ("suggest", {"word": "shep", "k": 2, "within": "animal.n.01"}),
    ],
)
def test_words_are_looked_up_as_in_the_library(api, words, method, query):
    answer = api.get(f"words/{method}", params=query).json()
    assert answer == {"words": getattr(words, method)(**query)}


def test_the_graph_is_walked(api, wn):
    def names(path, **query):
        return [
            each["name"] for each in api.get(f"concepts/{path}", params=query).json()["concepts"]
        ]

    pair = {"a": "dog.n.01", "b": "cat.n.01"}
    assert names("path", **pair) == wn.concepts.path(**pair)
    assert names("common_ancestors", **pair) == wn.concepts.common_ancestors(**pair)
    assert names("roots", limit=1) == ["entity.n.01"]
    below = {"concept": "entity.n.01", "relation": "descendants", "offset": 5, "limit": 2}
    assert names("related", **below) == wn.concepts.descendants("entity.n.01")[5:7]
    assert api.get("concepts/related", params=below).json()["total"] == 82114
    card = api.get("concepts/card", params={"concept": "n02084071"}).json()
    assert (card["words"][1], card["lexname"]) == ("domestic dog", "noun.animal")
    assert card["parents"][1] == {"name": "canine.n.02", "label": "canine, canid"}
    assert card["relations"]["part_meronym"] == [{"name": "flag.n.07", "label": "flag"}]
    assert api.get("words/senses", params={"word": "dogs"}).json()[0]["key"] == "dog%1:05:00::"
    for path, query, code in (
        ("concepts/card", {"concept": "dog.n.99"}, "unknown-item"),
        ("concepts/related", {"concept": "dog.n.01", "relation": "friend"}, "input"),
        ("concepts/roots", {"limit": 0}, "input"),
        ("words/synonyms", {"word": "dog", "pos": "x"}, "input"),
    ):
        response = api.get(path, params=query)
        assert (response.status_code, response.json()["code"]) == (422, code)


@pytest.mark.parametrize("everything", [False, True])
def test_a_slur_is_a_neighbour_only_when_everything_is_asked_for(api, everything):
    answer = api.post("words/nearest", json={"query": "Mexican", "everything": everything}).json()
    assert ("wetback" in [each["item"] for each in answer["neighbors"]]) == everything


def test_completion_and_lookup(api):
    def get(path, **query):
        return api.get(path, params=query).json()

    assert get("complete", prefix="Ice_cr")["words"][0].replace("_", " ") == "ice cream"
    assert get("complete", prefix="ca")["words"][0].lower() == "ca"
    assert get("complete", prefix="zzzz") == get("complete", prefix=" ") == {"words": []}
    assert get("lookup", text="geese")["senses"][0]["name"] == "goose.n.01"
    assert get("lookup", text="n02084071")["kind"] == "concept"
    assert "bicycle" in get("lookup", text="bicycel")["suggestions"]


def test_memory_stays_flat_over_many_alphas(api):
    def memory_after(alphas):
        for alpha in alphas:
            ask(api, "words/similarity", a="car", b="bus", parameters={"alpha": alpha})
        return psutil.Process(api.server.pid).memory_info().rss

    # Each prepared alpha holds over 3 MB, so keeping them all would add some 400 MB.
    before = memory_after(np.linspace(0.1, 0.2, 60))
    assert memory_after(np.linspace(0.3, 0.9, 120)) - before < 100e6


def test_csv_keeps_text_as_text(tmp_path):
    rows = [FORMULA, MARKUP, "nuts, bolts", "café", "@absent"]
    with client_of("--taxonomy", write_awkward_taxonomy(tmp_path)) as api:
        body = {"rows": rows, "format": "csv", "on_unknown": "nan", "measure": "path"}
        response = api.post("concepts/matrix", json=body)
        assert (
            ask(api, "words/similarity", 422, a="café", b="café", pos="n")["code"] == "unsupported"
        )
    table = list(csv.reader(io.StringIO(response.content.decode("utf-8-sig"))))
    labels = [f"'{FORMULA}", MARKUP, "nuts, bolts", "café", "'@absent"]
    assert table[0] == ["", *labels]
    assert [row[0] for row in table[1:]] == labels
    assert table[1][1:] == ["1.0", str(1 / 3), "0.25", "0.25", ""]


def workers_of(api):
    workers = set()
    for child in psutil.Process(api.server.pid).children(recursive=True):
        # On Windows, the command line of a process that is just starting cannot be read.
        with suppress(OSError, psutil.AccessDenied):
            if "spawn_main" in " ".join(child.cmdline()):
                workers.add(child)
    return workers


def test_a_stuck_large_request_holds_up_no_other(words, tmp_path):
    prelude = "from semkin.web.limits import LIMITS; LIMITS.update(waiting_requests=1)"
    large = {"rows": list(words)[:400]}
    # With no kernel compiled yet.
    cold = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    with client_of(prelude=prelude, env=cold) as api, ThreadPoolExecutor() as pool:
        api.get("health")
        while not (earlier := workers_of(api)):
            time.sleep(0.02)
        stuck = pool.submit(api.post, "words/matrix", json=large)
        while not (started := workers_of(api) - earlier):
            time.sleep(0.02)
        (worker,) = started
        worker.suspend()
        try:
            assert ask(api, "words/explain", a="cut", b="cut")["score"] == 1
            assert ask(api, "words/matrix", rows=["car"])["scores"] == [[1]]
            assert ask(api, "words/matrix", 429, **large)["code"] == "busy"
            assert not stuck.done()
        finally:
            worker.kill()
        assert stuck.result().json()["code"] == "server"
        if psutil.LINUX:
            assert not any(
                "llvmlite" in m.path for m in psutil.Process(api.server.pid).memory_maps()
            )
    assert not psutil.wait_procs(earlier, 10)[1]


def test_the_default_measure_takes_the_quick_paths():
    resources = Resources(Served(semkin.wordnet()), 3)
    pair = request_model("words", "similarity")(a="cat", b="dog")
    assert not pair.is_instant(resources)
    pair.answer(resources)
    assert pair.is_instant(resources)
    nearest = request_model("words", "nearest")
    assert nearest(query="cat").cost(resources.taxonomy) == MEDIUM_COST
    assert nearest(query="cat", measure="lesk").cost(resources.taxonomy) > MEDIUM_COST


def test_a_long_context_is_left_to_a_worker(wn):
    pair, long = request_model("words", "similarity"), "by the river " * 1000
    for context, is_small in (("by the river", True), (long, False)):
        requests = [
            explorer_requests.LookUp(text="bank", context=context),
            pair(a="bank", b="shore", context=context),
            pair(a="bank", b="shore", context=("money", context)),
        ]
        assert [request.cost(wn) <= SMALL_COST for request in requests] == [is_small] * 3


def test_a_list_skips_empty_rows_and_keeps_apostrophes(wn, monkeypatch):
    asked, identify = [], explorer_requests.identify
    monkeypatch.setattr(
        explorer_requests, "identify", lambda *args: asked.append(args[1]) or identify(*args)
    )
    request = explorer_requests.ReadList(text="'hood, ['dog', 'cat']\n" + ",,\n" * 5000)
    listed = request.answer(Resources(Served(wn), 3))
    assert [each.item for each in listed.items] == ["'hood", "dog", "cat"]
    assert len(asked) < 10


def test_a_taken_port_is_explained(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["serve", "--port", str(taken.getsockname()[1])]) == 1
    assert "choose another --port" in capsys.readouterr().err


def test_work_past_the_time_limit_is_stopped_and_the_next_request_served(monkeypatch):
    scheduler = Scheduler(Served(semkin.from_edges([("cat", "pet"), ("dog", "pet")])))
    request = request_model("words", "nearest")(query="cat", k=1)
    try:
        with monkeypatch.context() as patch:
            patch.setitem(LIMITS, "seconds", 0)
            with pytest.raises(LimitError, match="0 seconds"):
                asyncio.run(scheduler.answer(request))
        assert b'"item":"pet"' in asyncio.run(scheduler.answer(request))
    finally:
        scheduler.close()


def test_ranked_diseases_come_with_their_names(tmp_path):
    (tmp_path / "a.obo").write_text("[Term]\nid: X:1\n[Term]\nid: X:2\nis_a: X:1\n")
    rows = "database_id\tdisease_name\thpo_id\taspect\nD:1\tFirst disease\tX:1\tP\n"
    (tmp_path / "a.hpoa").write_text(rows)
    files = "--taxonomy", str(tmp_path / "a.obo"), "--annotations", str(tmp_path / "a.hpoa")
    with serving(*files) as server:
        body = {"query": ["X:2"], "among": ["D:1", ["X:1"]]}
        answer = httpx.post(f"{server.url}api/concept-sets/nearest", json=body).json()
    assert [found["about"] for found in answer["neighbors"]] == ["First disease", ""]


def test_an_unknown_annotated_item_is_refused(api):
    response = api.get("concepts/annotated", params={"item": "OMIM:1"})
    assert (response.status_code, response.json()["code"]) == (422, "unknown-item")
