import json
from datetime import UTC, datetime, timedelta
from uuid import uuid4

import pytest
from freezegun import freeze_time

from pixie.imports import ImportOptions
from pixie.turn import history
from tests.data.story import HISTORY, exported, run
from tests.library import import_file, new_chat, work_off, write_history


def ages(chat):
    return run(chat, "SELECT external_id, felt_at FROM messages WHERE pair_id = :pair ORDER BY id")


def write(file, *rows):
    file.write_text("".join(json.dumps({"role": "user"} | row) + "\n" for row in rows))
    return file


def test_an_interrupted_import_resumes_and_ages_like_a_whole_one(
    chat, pixie, tmp_path, monkeypatch
):
    monkeypatch.setattr(history, "BATCH", 3)
    file, whole = write_history(tmp_path / "history.jsonl", HISTORY), new_chat(pixie)

    def interrupt(done, total):
        if total:
            raise KeyboardInterrupt

    with freeze_time(datetime.now(UTC)) as time:
        import_file(whole, file)
        with pytest.raises(KeyboardInterrupt):
            history.import_history(
                pixie.services.database, chat.key, file, ImportOptions(), interrupt
            )
        time.tick(timedelta(days=3))
        assert import_file(chat, file).added == len(HISTORY) - 3

    assert ages(chat) == ages(whole)


def test_an_edit_in_an_app_leaves_only_the_new_wording(chat, tmp_path):
    def export(*texts):
        said = [{"uuid": f"u{n}", "sender": "human", "text": t} for n, t in enumerate(texts)]
        file = tmp_path / f"{uuid4().hex}.json"
        file.write_text(json.dumps([{"uuid": "c", "chat_messages": said}]))
        return file

    import_file(chat, export("Hello.", "I work as a nurse in Tartu."))
    work_off(chat)

    later = import_file(chat, export("Hello.", "I work as a midwife in Tartu.", "Bye."))

    assert (later.added, later.edited, later.beside) == (2, 1, 0)
    assert "nurse" not in exported(chat)


def test_two_files_that_both_count_from_one_are_both_kept(chat, tmp_path):
    import_file(chat, write(tmp_path / "a.jsonl", {"id": 1, "content": "Café  time."}))

    saved_again = import_file(chat, write(tmp_path / "b.jsonl", {"id": 1, "content": "Café time."}))
    second = import_file(chat, write(tmp_path / "c.jsonl", {"id": 1, "content": "Other words."}))

    assert (saved_again.added, second.added, second.beside, len(ages(chat))) == (0, 1, 1, 2)


def test_a_time_without_a_zone_is_in_the_pairs(chat, tmp_path):
    chat.character.configure(timezone="Asia/Tokyo")
    file = write(tmp_path / "a.jsonl", {"content": "Hi.", "created_at": "2025-03-04T21:00:00"})

    assert "Asia/Tokyo" in import_file(chat, file).report.notes[0]

    said = run(chat, "SELECT said_at FROM messages WHERE pair_id = :pair")
    assert said == [(datetime(2025, 3, 4, 12, tzinfo=UTC),)]
    write(file, {"content": "Hi.", "created_at": "2025-03-04T21:00:00Z"})
    assert import_file(chat, file).report.notes == []
