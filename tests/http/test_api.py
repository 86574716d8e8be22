"""The HTTP API, and what guards it."""

import http.client
import json
import re
from inspect import getmembers, iscoroutinefunction, ismethod

import httpx
import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from pixie.turn.part import Part
from pixie.turn.views import Views
from tests.http.support import TOKEN, address, stored

CAT = "My cat is called Mochi."


def test_a_host_holds_a_conversation(web, chat):
    pair = address(chat)
    turn = web.post(f"{pair}/listen", json={"text": CAT, "id": 7, "labels": {"emotion": "joy"}})
    reply = web.post(f"{pair}/replied", json={"turn_id": turn.json()["id"], "text": "Sweet!"})
    hits = web.post(f"{pair}/recall", json={"question": "What is the cat's name?", "k": 1})

    assert turn.json()["prompt"] == chat.listen(CAT, id="7").prompt
    assert turn.json()["labels"]["emotion"] == "joy"
    assert reply.status_code == 200
    assert hits.json()[0]["message_ids"] == ["7"]


def test_seeds_are_added_and_removed(web, chat):
    seed = web.post(f"{address(chat)}/seeds", json={"text": "You are dry-witted."}).json()

    assert web.delete(f"{address(chat)}/seeds/{seed['id']}").status_code == 204
    assert web.get(f"{address(chat)}/seeds").json() == [seed | {"active": False}]


def test_all_that_a_host_calls_on_a_chat_has_a_route(web, chat):
    described = web.get("/openapi.json").json()["paths"].values()
    served = {
        each["summary"].lower().replace(" ", "_") for path in described for each in path.values()
    }
    parts = [chat, *(value for _, value in getmembers(chat) if isinstance(value, Part))]
    methods = {
        name
        for part in parts
        for name, method in getmembers(part, ismethod)
        if not name.startswith("_") and not iscoroutinefunction(method)
    }

    assert methods - served == {"span"}  # which is two calls of `write`


def test_free_keyword_arguments_are_the_body(web, chat):
    changed = web.patch(f"{address(chat)}/axes", json={"depth": 0.25})

    assert changed.json()["depth"] == chat.adaptation.axes().depth == 0.25
    assert web.patch(f"{address(chat)}/axes", json={"self": 1}).status_code == 422


def test_a_pair_is_exported_and_forgotten(web, chat):
    chat.listen(CAT)
    exported = web.get(f"{address(chat)}/data")

    assert CAT in str([json.loads(line) for line in exported.text.splitlines()])
    assert web.delete(f"{address(chat)}/data").json() == 1
    assert web.get(f"{address(chat)}/data").status_code == 404


@pytest.mark.parametrize("user", ["a/b", "a%2Fb", "Ana María", "安娜?#", "50%"])
def test_any_id_can_be_part_of_an_address(web, pixie, user):
    chat = pixie.pair(user, "nova/v1")
    web.post(f"{address(chat)}/listen", json={"text": CAT})

    assert stored(chat) == [CAT]
    assert {"user": user, "character": "nova/v1"} in web.get("/pairs").json()


@pytest.mark.parametrize(
    ("path", "body", "status", "words"),
    [
        ("/pairs/a/b/listen", {"text": " "}, 422, "empty"),
        ("/pairs/a/b/listen", {"text": [CAT]}, 422, "body.text"),
        ("/pairs/a/b/listen", {"text": CAT, "lables": {}}, 422, "lables"),
        ("/pairs/a%00/b/listen", {"text": CAT}, 422, "NUL"),
        ("/pairs/a%FF/b/listen", {"text": CAT}, 400, "UTF-8"),
        ("/pairs/a/b/c/listen", {"text": CAT}, 404, "%2F"),
        ("/pairs/a/b/replied", {"turn_id": "none", "text": CAT}, 404, "no turn"),
    ],
)
def test_an_error_names_its_cause_and_quotes_no_message(web, path, body, status, words):
    answer = web.post(path, json=body)

    assert answer.status_code == status
    assert words in answer.json()["error"]["message"]
    assert "Mochi" not in answer.text


@pytest.mark.parametrize("header", ["", "Bearer wrong", f"Basic {TOKEN}", "Bearer ü".encode()])
def test_everything_but_health_needs_the_token(web, header):
    paths = {*web.get("/openapi.json").json()["paths"], "/openapi.json"}
    headers = {"authorization": header}
    statuses = {p: web.get(re.sub(r"{\w+}", "1", p), headers=headers).status_code for p in paths}

    assert statuses.pop("/health") == 200
    assert set(statuses.values()) == {401}


def test_no_other_site_is_let_in_and_no_page_loads_outside_scripts(web):
    answer = web.get("/pairs", headers={"origin": "http://other.invalid"})

    assert not [name for name in answer.headers if name.startswith("access-control")]
    assert web.get("/docs").status_code == web.get("/redoc").status_code == 404


def test_a_large_request_is_refused_before_it_is_read(url):
    connection = http.client.HTTPConnection(url.removeprefix("http://"), timeout=20)
    headers = {"authorization": f"Bearer {TOKEN}", "content-length": str(2**30)}
    connection.request("POST", "/pairs/a/b/v1/chat/completions", headers=headers)

    assert connection.getresponse().status == 413
    connection.close()


def test_a_body_without_a_length_is_limited_too(web):
    assert web.post("/pairs/a/b/listen", content=iter([b" " * 2**20] * 5)).status_code == 413


def test_a_failure_is_logged_without_its_text(web, chat, monkeypatch, caplog):
    def fail(_):
        raise ValueError(CAT)

    monkeypatch.setattr(Views, "_reading", fail)
    answer = web.get(f"{address(chat)}/memories")

    assert answer.status_code == 500
    assert "ValueError" in caplog.text
    assert "Mochi" not in caplog.text + answer.text


def test_metrics_hold_no_names(web, chat):
    web.post(f"{address(chat)}/listen", json={"text": CAT})
    web.get(f"{address(chat)}/nothing")
    shown = web.get("/metrics").text

    assert 'pixie_http_request_seconds_count{route="listen",status="200"}' in shown
    assert "pixie_work_pending" in shown
    assert chat.key.user not in shown


def test_without_the_database_the_api_says_so(serve, tmp_path):
    with (
        serve(database_url=f"postgresql://pixie@/pixie?host={tmp_path}") as url,
        httpx.Client(base_url=url, headers={"authorization": f"Bearer {TOKEN}"}) as web,
    ):
        assert web.get("/pairs").status_code == 503
        assert "pixie_database_up 0.0" in web.get("/metrics").text


def test_the_api_keeps_to_its_openapi_description(web, url, chat, model):
    schema = schemathesis.openapi.from_dict(web.get("/openapi.json").json())
    conformance = [
        not_a_server_error,
        checks.status_code_conformance,
        checks.content_type_conformance,
        checks.response_schema_conformance,
    ]

    @settings(max_examples=3, suppress_health_check=list(HealthCheck), phases=[Phase.generate])
    @given(st.data())
    def holds(operation, data):
        case = data.draw(operation.as_strategy())
        # A pair that exists, so that more than its absence is tested.
        for name in case.path_parameters.keys() & {"user", "character"}:
            case.path_parameters[name] = getattr(chat.key, name)
        headers = {"Authorization": f"Bearer {TOKEN}"}
        case.call_and_validate(base_url=url, headers=headers, checks=conformance)

    # Those need workers, and are tested on a whole stack.
    for found in schema.exclude(path_regex="/jobs/|/status").get_all_operations():
        chat.listen(CAT, id="0")
        holds(found.ok())
