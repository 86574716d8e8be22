from datetime import UTC, datetime

import pytest

from pixie.errors import InvalidInput
from pixie.memory.node import State
from pixie.store import pairs, redigestion
from pixie.worker.cli import models
from tests.library import new_chat, pair_id, work_off
from tests.model.support import digested_by, profiles, talk
from tests.stand_in import MODEL


def test_a_pair_is_digested_again_by_a_model_and_keeps_its_corrections(configured):
    plain = new_chat(configured())
    talk(plain)
    work_off(plain)
    wrong = next(each for each in plain.views.memories() if "peanuts" in each.text)
    plain.data.correct_memory(wrong.id, "I am allergic to shellfish.")
    work_off(plain)
    chat = configured(model=MODEL).pair(*plain.key)

    with chat.path.services.database.transaction() as db:
        redigestion.start_over(db, pairs.load(db, pair_id(chat)), datetime.now(UTC))
    assert "cello" in chat.recall("Which instrument have I learnt?", k=1)[0].text
    work_off(chat)

    lasting = [each for each in chat.views.memories() if each.state is State.ACTIVE]
    assert set(digested_by(chat)) == {MODEL}
    assert [(m.written_by, m.count) for m in lasting if "cello" in m.text] == [(MODEL, 1)]
    assert [m.written_by for m in lasting if "allergic" in m.text] == ["user"]
    assert profiles(chat)["user", "core"].written_by == MODEL


def test_without_a_model_no_memory_is_dropped(pixie, servers, monkeypatch):
    chat = new_chat(pixie)
    chat.listen("I keep bees.")
    work_off(chat)
    for name, value in servers.environment().items():
        monkeypatch.setenv(name, value)

    with pytest.raises(InvalidInput, match="pixie up --model"):
        models.redigest(*chat.key)

    assert chat.views.memories()
