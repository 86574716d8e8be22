import time
from threading import Timer

import pytest

from pixie.agents import model
from pixie.agents.digest import FALLBACK
from pixie.agents.runner import perform
from pixie.language.llm import watch
from pixie.language.llm.record import Purpose
from pixie.memory.node import RULES, State
from pixie.store import markers
from pixie.store.jobs import Job
from tests.library import new_chat, pair_id, work_off
from tests.model.support import TURNS, asked, digested_by, later, parked, resume, rows, talk, tally
from tests.stand_in import MODEL, Fault


def entries(chat):
    return [each for each in chat.views.memories() if each.state is State.SHORT_TERM]


def test_the_model_waits_until_the_talk_has_gone_quiet(chat, server):
    talk(chat)
    work_off(chat)
    assert not asked(server, "note")
    assert "cello" in chat.recall("Which instrument do I play?", k=1)[0].text

    with later(minutes=6):
        work_off(chat)

    assert len(asked(server, "note")) == 1
    assert set(digested_by(chat)) == {MODEL}
    assert ("Ana is allergic to peanuts.", MODEL) in [(e.text, e.written_by) for e in entries(chat)]


def test_a_full_batch_does_not_wait(chat):
    talk(chat, [(f"I own {number} hens.", "Nice.") for number in range(21)])
    work_off(chat)

    assert digested_by(chat) == [MODEL] * 40 + [None] * 2


def test_only_what_was_answered_badly_is_asked_again(chat, server):
    talk(chat)
    server.script(Fault.MISSING_KEY)
    work_off(chat, Job.DIGEST)

    first, second = asked(server, "note")
    assert "peanuts" in first.prompt
    assert "nurse" in second.prompt
    assert "peanuts" not in second.prompt
    assert set(digested_by(chat)) == {MODEL}
    assert sum("nurse" in each.text for each in entries(chat)) == 1


def test_a_model_that_keeps_failing_leaves_the_speakers_own_words(chat, server):
    talk(chat, [TURNS[0]])
    server.fault = Fault.PROSE
    work_off(chat, Job.DIGEST)

    assert len(asked(server, "note")) == model.ATTEMPTS
    assert (TURNS[0][0], RULES) in [(each.text, each.written_by) for each in entries(chat)]
    assert digested_by(chat) == [FALLBACK, FALLBACK]
    assert tally(chat, Purpose.CONDENSE).fallbacks == 2
    assert not parked(chat)


def test_an_invention_is_refused_and_counted(chat, server):
    chat.listen("I work as a nurse in Kiel.")
    server.script({"1": {"note": "Ana works as a nurse in Paris.", "rating": 8}})
    work_off(chat, Job.DIGEST)

    assert [each.text for each in entries(chat)] == ["I work as a nurse in Kiel."]
    assert tally(chat, Purpose.CONDENSE).refused == 1


@pytest.mark.parametrize("fault", [Fault.BUSY, Fault.DROP, Fault.MID_STREAM_ERROR])
def test_an_outage_uses_no_attempts_and_work_resumes_by_itself(chat, server, fault):
    talk(chat, [TURNS[0]])
    server.fault = fault
    assert work_off(chat, Job.DIGEST).error
    with later(seconds=0) as clock:
        for _ in range(2 * model.ATTEMPTS):
            clock.tick(15)
            assert perform(chat.path.services, Job.DIGEST, pair_id(chat)) == {"postponed": 1}
        assert "nurse" in chat.recall("What is my job?", k=1)[0].text
        assert not rows(chat, "SELECT FROM messages WHERE pair_id = :pair AND attempts > 0")

        server.fault = None
        clock.tick(15)
        assert perform(chat.path.services, Job.DIGEST, pair_id(chat))["messages"] == 2

    assert set(digested_by(chat)) == {MODEL}


@pytest.fixture
def turns(monkeypatch):
    """Keep this test's turn markers apart from those that other tests have left."""
    monkeypatch.setattr(markers, "TURNS", f"pixie:turns:{id(monkeypatch)}")
    monkeypatch.setattr(model, "POLL_SECONDS", 0.01)


def test_a_call_waits_for_the_end_of_a_live_turn(configured, server, turns):
    chat, calls_meanwhile = new_chat(configured(model=MODEL, ollama_shared=True)), []
    turn = chat.listen("I work as a nurse in Kiel.")

    def reply():
        calls_meanwhile.append(len(server.calls))
        chat.replied(turn.id, "Good for you.")

    Timer(0.5, reply).start()
    assert not work_off(chat, Job.DIGEST).error

    assert calls_meanwhile == [0]
    assert server.calls


@pytest.mark.parametrize(
    ("limited", "name"), [(markers, "MARKER_SECONDS"), (model, "LONGEST_WAIT_SECONDS")]
)
def test_a_turn_that_never_ends_only_delays_the_model(
    configured, turns, monkeypatch, limited, name
):
    monkeypatch.setattr(limited, name, 0.1)
    chat = new_chat(configured(model=MODEL, ollama_shared=True))
    chat.listen("I work as a nurse in Kiel.")
    work_off(chat, Job.DIGEST)

    assert digested_by(chat) == [MODEL]


def test_a_server_that_writes_no_replies_waits_for_no_turn(configured, turns, monkeypatch):
    monkeypatch.setattr(markers.Markers, "live_turns", lambda _: pytest.fail("It gave way."))
    elsewhere = {"ollama_shared": True, "upstream_url": "https://replies.invalid/v1"}
    chat = new_chat(configured(model=MODEL, **elsewhere))
    chat.listen("I work as a nurse in Kiel.")
    work_off(chat, Job.DIGEST)

    assert digested_by(chat) == [MODEL]


@pytest.mark.parametrize("name", [None, MODEL])
def test_a_recalled_memory_that_the_character_repeats_is_not_stored_again(configured, name):
    chat, told = new_chat(configured(model=name)), "I grew up in a lighthouse near Bergen."
    chat.spoke(told, conversation="first")
    turn = chat.listen("Where did you grow up? A lighthouse?", conversation="second")
    assert told in turn.prompt
    chat.replied(turn.id, f"{told} I have a brother called Finn.")
    work_off(chat, Job.DIGEST)

    assert sum("lighthouse" in each.text for each in entries(chat)) == 1
    assert any("Finn" in each.text for each in entries(chat))


def test_a_passing_remark_is_not_promoted_for_answering_big_news(configured):
    chat = new_chat(configured())
    talk(chat, [("I got married to Jonas yesterday!", "I am making pasta for dinner tonight.")])
    work_off(chat, Job.DIGEST)

    states = {(each.observer, each.state) for each in chat.views.memories()}
    assert ("user", State.ACTIVE) in states
    assert ("assistant", State.SHORT_TERM) in states
    assert ("assistant", State.ACTIVE) not in states


def test_a_call_that_the_server_has_lost_is_given_up_and_made_again(chat, server, monkeypatch):
    monkeypatch.setattr(watch, "LOOK_SECONDS", 0.05)
    chat.listen("I work as a nurse in Kiel.")
    server.script(Fault.HANG)

    assert "stopped working" in work_off(chat, Job.DIGEST).error
    resume(chat, Job.DIGEST)

    assert digested_by(chat) == [MODEL]


def test_a_long_silence_is_borne_while_the_server_is_at_work(chat, server, monkeypatch):
    monkeypatch.setattr(watch, "LOOK_SECONDS", 0.1)
    chat.listen("I work as a nurse in Kiel.")
    server.running, slowness = [MODEL], [0.6]
    monkeypatch.setattr(server, "next_step", lambda: time.sleep(slowness.pop() if slowness else 0))

    assert not work_off(chat, Job.DIGEST).error
