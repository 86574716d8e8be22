from datetime import UTC, datetime, timedelta

from freezegun import freeze_time

from pixie.agents import digest, distill, perceive, promote
from pixie.store import pairs
from pixie.store.jobs import Job
from pixie.worker.cli.demo import CONVERSATION
from tests.library import import_file, new_chat, pair_id, work_off, write_history

FACT = "I work as a nurse in Kiel."
PASSING = "My dishwasher broke this morning."


def states(chat, text):
    return sorted(memory.state for memory in chat.views.memories() if memory.text == text)


def remembered(chat):
    fields = ("text", "observer", "state", "count", "message_ids")
    return [[getattr(memory, field) for field in fields] for memory in chat.views.memories()]


def is_dirty(chat):
    with chat.path.services.database.connect() as db:
        dirt = pairs.dirt(db, pair_id(chat))
    return dirt.hash_dirty > dirt.distilled


def test_lasting_facts_are_promoted_passing_ones_held_and_small_talk_dropped(chat):
    for text in (FACT, PASSING, "Haha, thanks, good night!"):
        chat.replied(chat.listen(text).id, "I see, how interesting!")
    work_off(chat)
    assert {(m.text, m.state) for m in chat.views.memories()} == {
        (FACT, "active"),
        (FACT, "short_term"),
        (PASSING, "short_term"),
    }


def test_each_memory_keeps_its_own_speaker_and_feeling(chat):
    turn = chat.listen(FACT, labels={"emotion": "stress"})
    chat.replied(turn.id, "I grew up in a lighthouse in Cornwall.", labels={"emotion": "joy"})
    work_off(chat)
    found = {(m.observer, m.subject, m.emotion) for m in chat.views.memories()}
    assert found == {("user", "user", "stress"), ("assistant", "character", "joy")}


def test_running_every_job_again_changes_nothing(chat):
    import_file(chat, CONVERSATION)
    work_off(chat)
    before = remembered(chat), chat.views.profiles()
    assert import_file(chat, CONVERSATION).added == 0
    work_off(chat, *Job)
    assert (remembered(chat), chat.views.profiles()) == before


def test_the_result_does_not_depend_on_the_size_of_the_batches(pixie, monkeypatch):
    results = []
    for size in (256, 7):
        for agent in (digest, promote):
            monkeypatch.setattr(agent, "BATCH", size)
        chat = new_chat(pixie)
        import_file(chat, CONVERSATION)
        work_off(chat)
        results.append(remembered(chat))
    assert results[0] == results[1]


def test_a_long_import_is_perceived_in_bounded_pieces(chat, tmp_path, monkeypatch):
    monkeypatch.setattr(perceive, "BATCH_CHARACTERS", 30)
    import_file(chat, write_history(tmp_path / "h", [(0, "user", FACT)] * 5))
    work_off(chat)
    assert [m.count for m in chat.views.memories() if m.state == "active"] == [5]


def test_an_old_archive_does_not_arrive_forgotten_and_keeps_its_true_dates(chat, tmp_path):
    old = [(2400, "user", "I am allergic to peanuts."), (2000, "user", FACT)]
    import_file(chat, write_history(tmp_path / "h", old))
    work_off(chat)
    assert states(chat, FACT) == ["active", "short_term"]
    assert states(chat, "I am allergic to peanuts.") == ["cold"]
    (hit,) = chat.recall("What is she allergic to?", k=1)
    assert (datetime.now(UTC) - hit.said_at).days == 2400


def test_a_mark_made_during_a_distillation_is_not_swallowed(chat, monkeypatch):
    chat.listen(FACT)
    work_off(chat)
    assert not is_dirty(chat)
    gather = distill.gather

    def gather_then_mark(*arguments):
        material = gather(*arguments)
        with chat.path.services.database.connect() as db:
            pairs.mark_dirty(db, pair_id(chat))
        return material

    monkeypatch.setattr(distill, "gather", gather_then_mark)
    work_off(chat, Job.DISTILL)
    assert is_dirty(chat)


def test_a_year_passes_with_nobody_asking(chat):
    """Decay, retention and a resolution each come due by themselves."""
    start = datetime.now(UTC)
    chat.listen(FACT)
    chat.listen(PASSING)
    for number in range(22):
        chat.replied(chat.listen("Hello").id, f"Oh how lovely, {'very ' * (number % 7)}nice.")
    work_off(chat)

    def after(days):
        with freeze_time(start + timedelta(days=days), tick=True):
            work_off(chat)
            tics = [r for r in chat.regulation.resolutions() if r.dimension == "opening"]
            kinds = {line.node for line in chat.log.search(limit=1000)}
            return states(chat, FACT), states(chat, PASSING), tics[0], kinds

    fact, passing, formed, _ = after(1)
    assert (fact, passing, formed.active) == (["active", "short_term"], ["short_term"], True)
    fact, passing, halved, _ = after(15)
    assert (fact, passing) == (["active", "short_term"], [])
    assert abs(halved.strength - formed.strength / 2) < 0.01
    fact, _, faded, steps = after(290)
    assert (fact, faded.ending, "planning" in steps) == (["active"], "faded", True)
    fact, _, _, steps = after(367)
    assert (fact, "planning" in steps, "turn" in steps) == (["cold"], False, True)
    assert chat.recall("Where does she work?", k=1)[0].text == FACT
