import json
from datetime import timedelta

from pixie.agents import perceive, promote
from pixie.store.jobs import Job
from tests.adaptation.support import (
    CHESS,
    LONG_AGO,
    RETURNING,
    ago,
    due,
    history,
    logged,
    say,
    states,
)
from tests.library import command, import_file, new_chat, work_off, write_history
from tests.model.support import later


def test_a_faded_memory_returns_with_its_subject_and_others_stay_cold(chat, tmp_path, servers):
    history(chat, tmp_path, RETURNING)

    assert (states(chat, "club"), states(chat, "Hamburg")) == ({"active"}, {"cold"})
    [back] = chat.adaptation.returned().found
    assert back.memory.message_ids == ["m0"]
    assert back.density > back.threshold > 2
    assert set(back.called_by) <= {f"m{n}" for n in range(3, 8)}
    assert "chess" not in json.dumps(logged(chat, "reactivate"))
    assert f"Memory {back.memory.id} came back" in chat.pipeline_search("reactivate")
    pair = ("--user", chat.key.user, "--character", chat.key.character)
    assert "every Thursday" in command(servers, "returned", *pair).stdout


def test_live_talk_is_scanned_after_a_day_and_the_shift_is_logged(chat, tmp_path):
    history(chat, tmp_path, [*LONG_AGO, (0, "user", "I am allergic to peanuts.")])
    for text in CHESS:
        say(chat, text)
    work_off(chat)
    assert states(chat, "club") == {"cold"}

    with later(hours=25):
        work_off(chat)
    assert states(chat, "club") == {"active"}
    assert logged(chat, "reactivate")[-1]["fingerprint_shift"] > 0.2


def test_twenty_entries_do_not_wait_for_the_day_to_pass(chat, tmp_path):
    history(chat, tmp_path, [*LONG_AGO, (0, "user", "Hello!")])
    for text in CHESS * 4:
        say(chat, text)
    work_off(chat)

    assert states(chat, "club") == {"active"}


def test_with_too_little_data_the_agents_say_so(chat):
    say(chat, "Hello!")
    views = (chat.adaptation.returned, chat.adaptation.gaps, chat.adaptation.patterns)
    assert all("no run" in view().remark for view in views)

    work_off(chat, Job.REACTIVATE, Job.GAPS, Job.PATTERNS)
    assert [(view().found, "too little data" in view().remark) for view in views] == [
        ([], True)
    ] * 3


def test_weekly_runs_stop_when_the_talk_does(chat):
    say(chat, "I am allergic to peanuts.")
    work_off(chat)
    assert timedelta(days=6) < due(chat)["gaps"] - ago(days=0) <= timedelta(days=7)

    with later(days=8):
        work_off(chat)
    assert logged(chat, "gaps")
    assert logged(chat, "patterns")
    assert due(chat).keys().isdisjoint({"reactivate", "validate", "gaps", "patterns"})


def test_what_an_import_brings_back_does_not_depend_on_batching(pixie, tmp_path, monkeypatch):
    def outcome():
        history(chat := new_chat(pixie), tmp_path, RETURNING)
        returns = chat.adaptation.returned().found
        return [(r.memory.text, r.called_by, r.density, r.threshold) for r in returns]

    at_once = outcome()
    for agent in (perceive, promote):
        monkeypatch.setattr(agent, "BATCH", 2)
    assert outcome() == at_once != []


def test_a_faded_memory_is_read_with_its_own_conversation(pixie, tmp_path):
    def outcome(conversation):
        lines = [LONG_AGO[0], (700, "user", "I lost in the final round against the champion.")]
        file = write_history(tmp_path / "talk.jsonl", lines + RETURNING[len(LONG_AGO) :])
        rows = [json.loads(line) for line in file.read_text().splitlines()]
        rows = [row | {"conversation": conversation if row["id"] == "m1" else "a"} for row in rows]
        file.write_text("".join(json.dumps(row) + "\n" for row in rows))
        import_file(chat := new_chat(pixie), file)
        work_off(chat)
        return states(chat, "champion")

    assert (outcome("a"), outcome("b")) == ({"active"}, {"cold"})
