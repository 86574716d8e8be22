from datetime import timedelta

import pytest

from pixie.errors import InvalidInput
from pixie.regulation.topics import admit, claim, initiatives, new_topic, notes_for, report
from tests.regulation.talk import NOW

WEEK = timedelta(days=7)


def topic(subject="the dentist", kind="reminder", salience=0.5, now=NOW, **more):
    return new_topic(kind, subject, "Bring it up.", salience, now, **more)


def test_a_kind_that_nothing_handles_is_refused():
    with pytest.raises(InvalidInput, match="note, message"):
        topic(kind="web_search")


def test_a_topic_that_is_open_is_merged():
    [merged] = admit([topic()], [topic("Dentist", salience=0.8, message_ids=["m"])], NOW)
    assert (merged.id, merged.salience, merged.message_ids) == (topic().id, 0.8, ("m",))


def test_a_pair_keeps_its_twenty_most_salient():
    admitted = admit([], [topic(f"errand {n}", salience=n / 30) for n in range(22)], NOW)
    assert [each.subject for each in admitted if not each.live] == ["errand 0", "errand 1"]


def test_initiatives_wait_until_they_are_due_and_expire_unclaimed():
    topics = [topic(due_at=NOW + WEEK), topic(kind="note")]
    assert [len(initiatives(topics, NOW + n * WEEK)) for n in range(3)] == [0, 1, 0]
    assert [each.state for each in admit(topics, [], NOW + 2 * WEEK)] == ["expired"]


def test_an_initiative_is_claimed_once_and_then_reported_on():
    claimed = claim(topic(), NOW)
    done = report(claimed, "done", NOW)
    assert report(done, "done", NOW + WEEK) == done
    with pytest.raises(InvalidInput):
        claim(claimed, NOW)
    with pytest.raises(InvalidInput):
        report(topic(), "done", NOW)


def test_only_a_new_date_reopens_a_closed_reminder_and_never_a_dismissed_one():
    done, dismissed = (report(claim(topic(), NOW), how, NOW) for how in ("done", "dismissed"))
    assert (
        admit([done], [topic()], NOW) == admit([dismissed], [topic(due_at=NOW + WEEK)], NOW) == ()
    )
    assert admit([done], [topic(due_at=NOW + WEEK)], NOW)[0].live


def test_a_note_comes_up_with_its_subject():
    notes = [topic("diet", "note"), topic("Prüfung", "note"), topic("diet", "question")]
    assert notes_for("I hate diets", notes, NOW) == notes[:1]
    assert notes_for("Die Prüfungen sind morgen", notes, NOW) == notes[1:2]
    assert notes_for("Nice weather", notes, NOW) == []
