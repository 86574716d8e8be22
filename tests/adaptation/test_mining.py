import json
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from pixie.store.jobs import Job
from tests.adaptation.support import ago
from tests.library import import_file, work_off

ZONE = ZoneInfo("Pacific/Auckland")  # its Monday morning is Sunday in UTC


def diary(chat, tmp_path, weeks_ago, *, gloomy):
    today = datetime.now(ZONE).replace(hour=7, minute=0)
    days = [today - timedelta(days=7 * week + day) for week in weeks_ago for day in range(7, 0, -1)]
    lines = (
        {
            "id": f"{at:%a-%j}",
            "role": "user",
            "content": "Here I am.",
            "created_at": at.astimezone(UTC).isoformat(),
            "labels": {"emotion": "sadness" if gloomy and at.weekday() == 0 else "neutral"},
        }
        for at in days
    )
    (file := tmp_path / "diary.jsonl").write_text("\n".join(map(json.dumps, lines)))
    chat.character.configure(timezone=ZONE.key)
    import_file(chat, file)
    work_off(chat)
    [pattern] = chat.adaptation.patterns().found
    return pattern


def warnings(chat):
    return [topic for topic in chat.regulation.topics() if topic.source == "patterns"]


def test_a_pattern_warns_once_it_has_proved_itself(chat, tmp_path):
    found = diary(chat, tmp_path, range(11, 3, -1), gloomy=True)
    assert found.text.startswith("The mood is low on Mondays: 8 of 8")
    assert {turn[:3] for turn in found.message_ids} == {"Mon"}
    assert not warnings(chat)

    assert diary(chat, tmp_path, range(3, -1, -1), gloomy=True).verdict == "confirmed"
    work_off(chat, Job.PATTERNS)
    [warning] = warnings(chat)
    assert (warning.state, warning.due_at.astimezone(ZONE).weekday()) == ("open", 6)


def test_a_pattern_that_predicts_nothing_retires(chat, tmp_path):
    diary(chat, tmp_path, range(11, 3, -1), gloomy=True)
    scored = diary(chat, tmp_path, range(3, -1, -1), gloomy=False)

    assert (scored.verdict, scored.score["hits"], warnings(chat)) == ("retired", 0, [])


def test_the_events_of_a_host_show_a_plan_that_is_put_off(chat):
    for week in range(1, 9):
        chat.adaptation.add_event("Gym", ago(weeks=week), done=False)
        chat.adaptation.add_event("Choir", ago(weeks=week, days=2), done=True)
    work_off(chat, Job.PATTERNS)

    assert [(p.kind, p.condition) for p in chat.adaptation.patterns().found] == [
        ("plan_put_off", "gym")
    ]
