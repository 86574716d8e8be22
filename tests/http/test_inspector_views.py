"""The routes that the inspector reads, and the command that leads to it."""

import os
from datetime import UTC, datetime, timedelta
from urllib.parse import parse_qs, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer import Typer
from typer.testing import CliRunner

from pixie.errors import Unavailable
from pixie.store.database import sql
from pixie.store.jobs import Job
from pixie.turn.inspecting import Inspecting, paging
from pixie.worker.cli.inspector import inspect
from pixie.worker.http import inspector
from tests.http.support import TOKEN, address
from tests.library import import_file, new_chat, work_off, write_history

SISTER = "My sister Mia lives in Lisbon."
TWINS = "My sister Mia has twins."
OLD = "I studied chemistry in Coimbra."
HISTORY = [
    (2000, "user", OLD),
    (200, "user", SISTER),
    (100, "user", TWINS),
    (50, "user", "Ich wohne in Überlingen und arbeite als Ärztin."),
    (0, "user", "I have a beagle called Biscuit."),
]


@pytest.fixture(scope="module")
def told(pixie, tmp_path_factory):
    chat = new_chat(pixie)
    import_file(chat, write_history(tmp_path_factory.mktemp("told") / "chat.jsonl", HISTORY))
    work_off(chat)
    return chat


@pytest.fixture(scope="module")
def get(web, told):
    return lambda path, **query: web.get(f"{address(told)}/{path}", params=query).json()


def texts(found):
    return [memory["text"] for memory in found["memories"]]


def test_pages_hold_each_memory_once(get, told, monkeypatch):
    monkeypatch.setattr(paging, "PAGE_SIZE", 2)
    pages = range(1, get("memory-search")["pages"] + 1)
    paged = [m["id"] for n in pages for m in get("memory-search", page=n)["memories"]]

    assert len(pages) > 1
    assert sorted(paged) == sorted({memory.id for memory in told.views.memories()})


@pytest.mark.parametrize(
    ("query", "count"),
    [("MIA", 2), ("twins  sister", 1), ("überlingen äRZTIN", 1), ("%", 0), (".*", 0), ("[\\", 0)],
)
def test_a_search_takes_every_word_literally_and_in_any_case(get, query, count):
    found = get("memory-search", query=query)

    assert found["total"] == len(found["memories"]) == count


@given(st.text("ai .%\\[]^-ÜüİßΣ😀'", max_size=4))
def test_whatever_is_searched_for_is_in_what_is_found(told, query):
    found = Inspecting(told.path, told.key).search_memories(query).memories

    assert all(w.lower() in memory.text.lower() for memory in found for w in query.split())


def test_memories_are_filtered_and_ordered(get):
    cold = get("memory-search", state="cold")

    assert texts(cold) == [OLD]
    assert cold["counts"]["active"] > cold["total"] == 1
    assert texts(get("memory-search", query="Mia")) == [TWINS, SISTER]
    assert texts(get("memory-search", query="Mia", order="oldest")) == [SISTER, TWINS]


def test_a_memory_has_its_curve_its_connections_and_its_messages(get):
    (found,) = get("memory-search", query="Lisbon")["memories"]
    detail, shares = get(f"memories/{found['id']}"), [point["share"] for point in found["curve"]]

    assert shares == sorted(shares, reverse=True)
    assert shares[0] > found["today"]["share"] > shares[-1] == detail["cold_below"]
    assert (detail["connections"][0]["text"], detail["connections"][0]["layers"][0]) == (
        TWINS,
        "entity",
    )
    assert [m["text"] for m in get(f"memories/{found['id']}/messages")["messages"]] == [SISTER]


def test_a_superseded_memory_and_an_inference_name_their_relatives(web, chat, tmp_path):
    import_file(chat, write_history(tmp_path / "chat.jsonl", HISTORY[:3]))
    work_off(chat)
    old, sister, twins = (m.id for m in chat.views.memories() if m.state != "short_term")
    with chat.path.services.database.connect() as db:
        replaced = "UPDATE nodes SET state = 'superseded', superseded_by = :by WHERE id = :id"
        sql(db, replaced, by=sister, id=old)
        sql(db, "UPDATE nodes SET sources = :sources WHERE id = :id", sources=[sister], id=twins)
    superseded, inferred = (web.get(f"{address(chat)}/memories/{n}").json() for n in (old, twins))

    assert (superseded["superseded_by"]["text"], superseded["inferred_from"]) == (SISTER, None)
    assert [each["text"] for each in inferred["inferred_from"]] == [SISTER]


def test_another_pairs_memory_is_not_found(web, get, chat):
    key = get("memory-search")["memories"][0]["id"]

    assert web.get(f"{address(chat)}/memories/{key}").status_code == 404
    assert web.get(f"{address(chat)}/memories/{key}/messages").status_code == 404


def test_a_profile_cites_its_own_messages_where_two_files_share_ids(web, chat, tmp_path):
    import_file(chat, write_history(tmp_path / "a.jsonl", [(9, "assistant", "Good morning.")]))
    import_file(chat, write_history(tmp_path / "b.jsonl", [(2, "user", SISTER)]))
    work_off(chat, Job.DISTILL)
    cited = web.get(f"{address(chat)}/profiles/user/core/messages").json()["messages"]

    assert [(each["id"], each["text"]) for each in cited] == [("m0", SISTER)]


def test_mood_is_the_signed_mean_arousal_by_the_pairs_own_days(web, chat):
    chat.character.configure(timezone="Asia/Tokyo")
    evening = datetime.now(UTC).replace(hour=14, minute=30, second=0) - timedelta(days=20)
    felt = [(0, "joy", 0.8), (0, "joy", 0.4), (0, "sadness", 0.3), (1, "rage", 0.9)]
    for hours, emotion, arousal in [*felt, (360, "neutral", 0.2)]:
        labels = {"emotion": emotion, "arousal": arousal}
        chat.listen("Hello.", said_at=evening + timedelta(hours=hours), labels=labels)
    mood = web.get(f"{address(chat)}/mood").json()
    lately = web.get(f"{address(chat)}/mood", params={"days": 10}).json()

    user = mood["actors"]["user"]
    assert mood["unit"] == "day"
    assert [(p["emotion"], p["valence"]) for p in user["periods"]] == [
        ("joy", 0.3),
        ("rage", -0.9),
        ("neutral", 0),
    ]
    assert user["emotions"][0] == {"emotion": "joy", "group": "positive", "share": 0.4}
    assert mood["actors"]["character"] == {"periods": [], "emotions": []}
    assert len(lately["actors"]["user"]["periods"]) == 1


def test_the_page_needs_no_token_and_sets_no_cookie(web):
    for path in inspector.FILES:
        answer = web.get(path, headers={"authorization": ""})

        assert answer.status_code == 200
        assert "frame-ancestors 'none'" in answer.headers["content-security-policy"]
        assert "unsafe" not in answer.headers["content-security-policy"]
        assert "set-cookie" not in answer.headers
    assert web.get("/inspector/__init__.py", headers={"authorization": ""}).status_code == 401


def run_inspect(home, port, *arguments):
    app = Typer()
    app.command()(inspect)
    unset = {name: None for name in os.environ if name.startswith("PIXIE_")}
    own = {"PIXIE_HOME": str(home), "PIXIE_PORT": str(port), "PIXIE_TOKEN": f"{TOKEN}&#+"}
    return CliRunner().invoke(app, arguments, env=unset | own)


def test_the_command_prints_a_link_with_the_token_in_its_fragment(url, tmp_path):
    link = run_inspect(tmp_path, urlsplit(url).port, "--user", "Ana María").stdout.strip()
    place, _, fragment = link.partition("#")

    assert place == f"{url}/"
    assert parse_qs(fragment) == {"token": [f"{TOKEN}&#+"], "user": ["Ana María"]}


def test_the_command_says_when_pixie_is_not_running(serve, tmp_path):
    with serve() as stopped:
        pass

    assert isinstance(run_inspect(tmp_path, urlsplit(stopped).port).exception, Unavailable)
