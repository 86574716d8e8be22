from dataclasses import replace

import pytest

from pixie.agents import rewording
from pixie.agents.model import ATTEMPTS
from pixie.agents.runner import perform
from pixie.language.llm import budget
from pixie.language.llm.record import Purpose
from pixie.memory.node import RULES
from pixie.store import pairs, reactions
from pixie.store.jobs import Job
from pixie.store.regulation import RESOLUTIONS
from tests.library import new_chat, pair_id, work_off
from tests.model.support import TURNS, asked, connect, later, parked, profiles, talk, tally
from tests.stand_in import MODEL, Fault

NEWS = [
    ("I bake my own bread, and I keep three hens.", "Oh!"),
    ("I am learning Japanese, and I love pottery.", "Oh!"),
    ("I am a vegetarian, and I own a sailing boat.", "Oh!"),
    ("I run a marathon every year.", "Oh!"),
]
CORE = ("user", "core")


def is_dirty(chat):
    with connect(chat) as db:
        dirt = pairs.dirt(db, pair_id(chat))
    return dirt.hash_dirty > dirt.distilled


def behaviours(chat):
    with connect(chat) as db:
        found = reactions.behaviours(reactions.REACTIONS.load(db, pair_id(chat)))
    return {each.wording: each.count for each in found}


@pytest.fixture
def known(chat, server):
    talk(chat)
    work_off(chat, Job.DIGEST, Job.DISTILL)
    server.calls.clear()
    return chat


@pytest.fixture
def with_news(known):
    talk(known, NEWS)
    work_off(known, Job.DIGEST)
    return known


def test_the_model_writes_all_ten_profiles_and_is_not_asked_again(known, server):
    assert [each.written_by for each in profiles(known).values()] == [MODEL] * 10
    assert not is_dirty(known)

    work_off(known, Job.DISTILL)

    assert not server.calls


def test_only_the_profiles_whose_material_has_changed_are_written_again(with_news):
    before = profiles(with_news)
    with later(minutes=11):
        work_off(with_news)

    after = profiles(with_news)
    assert after[CORE].text != before[CORE].text
    assert after["character", "core"] == before["character", "core"]
    assert not is_dirty(with_news)


def test_a_failed_profile_keeps_its_text_until_the_attempts_are_used(
    with_news, server, monkeypatch
):
    monkeypatch.setattr(budget, "affordable", lambda *_: True)
    chat, before = with_news, profiles(with_news)
    server.fault = Fault.EMPTY
    with later(seconds=0) as clock:
        for _ in range(ATTEMPTS):
            assert profiles(chat) == before
            assert is_dirty(chat)
            clock.tick(601)
            work_off(chat)

    assert profiles(chat)[CORE].written_by == RULES
    assert tally(chat, Purpose.PROFILES).fallbacks >= 1
    assert not is_dirty(chat)
    assert not parked(chat)

    server.fault = None
    work_off(chat, Job.DISTILL)
    assert profiles(chat)[CORE].written_by == MODEL


def test_one_bad_profile_costs_the_others_nothing(chat, server):
    talk(chat, TURNS[:4])
    server.script(None, Fault.MISSING_KEY)
    work_off(chat, Job.DIGEST, Job.DISTILL)

    assert len(asked(server, "profile")[-1].body["format"]["properties"]) == 1
    assert profiles(chat)[CORE].written_by == MODEL


def test_beyond_the_budget_profiles_wait_unless_they_are_asked_for(with_news, server, monkeypatch):
    monkeypatch.setattr(budget, "affordable", lambda *_: False)
    before = profiles(with_news)
    with later(minutes=11):
        assert not work_off(with_news).count
    assert profiles(with_news) == before
    assert is_dirty(with_news)

    work_off(with_news, Job.DISTILL)

    assert profiles(with_news)[CORE].text != before[CORE].text


def test_beyond_the_budget_a_plain_profile_replaces_one_that_is_untrue(known, monkeypatch):
    monkeypatch.setattr(budget, "affordable", lambda job, *_: job is not Purpose.PROFILES)
    assert "Kiel" in profiles(known)[CORE].text
    known.listen("I have moved to Bremen and work as a baker now.")
    with later(minutes=6) as clock:
        work_off(known)
        clock.tick(601)
        work_off(known)

    assert "nurse" not in profiles(known)[CORE].text
    assert profiles(known)[CORE].written_by == RULES


def test_a_mark_that_is_set_during_the_call_is_not_lost(with_news, server, monkeypatch):
    def mark():
        with connect(with_news) as db:
            pairs.mark_dirty(db, pair_id(with_news))

    monkeypatch.setattr(server, "next_step", mark)
    with later(minutes=11):
        perform(with_news.path.services, Job.DISTILL, pair_id(with_news))

    assert asked(server, "profile")
    assert is_dirty(with_news)


def test_behaviours_are_counted_once_and_make_the_characters_core(known):
    assert behaviours(known) == {"asks a follow-up question": len(TURNS)}
    assert "asks a follow-up question" in profiles(known)["character", "core"].text

    work_off(known, Job.DISTILL)

    assert behaviours(known) == {"asks a follow-up question": len(TURNS)}


def test_similar_wordings_count_for_one_behaviour(chat, server):
    talk(chat)
    ways = ["asks a follow-up question"] * 3 + ["asks follow-up questions"] + ["stays calm"] * 2
    server.script(None, {n: {"behaviour": f"Nova {way}"} for n, way in enumerate(ways, 1)})
    work_off(chat, Job.DIGEST, Job.DISTILL)

    assert behaviours(chat) == {"asks a follow-up question": 4, "stays calm": 2}


def test_a_forgotten_turn_is_evidence_no_more(chat):
    talk(chat)
    reply = chat.replied(chat.listen("I keep bees.").id, "How many hives?")
    work_off(chat, Job.DIGEST, Job.DISTILL)

    chat.data.forget_messages([reply.id])

    assert sum(behaviours(chat).values()) == len(TURNS)


@pytest.fixture
def resolved(configured):
    """A pair with a resolution in its template's words, seen by a library that has a model."""
    plain = new_chat(configured())
    talk(plain, [(f"Here is note {n}.", f"Oh wow, {n}. What comes next?") for n in range(30)])
    work_off(plain, Job.REFLECT)
    return configured(model=MODEL).pair(*plain.key)


def resolutions(chat):
    with connect(chat) as db:
        return RESOLUTIONS.load(db, pair_id(chat))


def test_resolutions_are_worded_once_and_a_correction_meanwhile_stands(resolved, monkeypatch):
    calls = []

    def word(model, encoder, drafts, language):
        calls.append(drafts)
        ended = [replace(each, active=False) for each in resolutions(resolved)[:1]]
        with connect(resolved) as db:
            RESOLUTIONS.put(db, pair_id(resolved), ended)
        return ["I want to try something new."] * len(drafts)

    monkeypatch.setattr(rewording, "word_resolutions", word)
    work_off(resolved, Job.DISTILL)
    work_off(resolved, Job.DISTILL)

    assert len(calls) == 1
    assert {each.text for each in resolutions(resolved)} == {"I want to try something new."}
    assert not resolutions(resolved)[0].active


def test_a_profile_quotes_the_speaker_and_never_the_models_rewording(chat, server):
    talk(chat)
    server.script(None, *[Fault.EMPTY] * 9)
    work_off(chat, Job.DIGEST, Job.DISTILL)

    assert "Ana is allergic to peanuts." in [each.text for each in chat.views.memories()]
    assert "“I am allergic to peanuts”" in profiles(chat)[CORE].text
