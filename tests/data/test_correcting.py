import pytest

from pixie.errors import InvalidInput
from pixie.store.jobs import Job
from tests.data.story import exported, node, run
from tests.library import import_file, work_off

RIGHT = "I work as a midwife at a birth centre in Narva."


def test_the_users_wording_stands_in_memories_profiles_and_recall(told):
    wrong = node(told, "nurse")

    assert told.data.correct_memory(wrong.id, RIGHT).message_ids == ("m0", "m5")

    assert "nurse" not in exported(told)
    assert told.recall("Where does she work?")[0].text == RIGHT
    work_off(told)
    right = node(told, "midwife")
    assert (right.id, right.text, right.written_by) == (wrong.id, RIGHT, "user")
    assert "midwife" in told.views.profiles()["user"]["core"].text


def test_the_rest_of_the_message_and_its_other_memories_stay(told):
    told.data.correct_memory(node(told, "peanuts").id, "Ich bin gegen Sellerie allergisch.")

    said = "My sister Mirela lives in Lisbon. Ich bin gegen Sellerie allergisch."
    assert told.recall("Sellerie")[0].text == said
    assert node(told, "lives in Lisbon").message_ids[0] == "m3"


def test_a_correction_outlasts_another_import_and_another_digestion(told, tmp_path):
    told.data.correct_memory(node(told, "nurse").id, "I work as a vet.")
    work_off(told)
    told.data.correct_memory(node(told, "a vet").id, RIGHT)

    assert import_file(told, tmp_path / "history.jsonl").added == 0
    for table in ("entries", "nodes"):
        run(told, f"DELETE FROM {table} WHERE pair_id = :pair")
    run(told, "UPDATE messages SET digested_by = NULL WHERE pair_id = :pair")
    run(told, "UPDATE pairs SET epoch = epoch + 1 WHERE id = :pair")
    work_off(told, Job.DIGEST)

    assert node(told, "midwife").text == RIGHT
    assert "nurse" not in exported(told)


def test_a_short_answer_can_be_corrected(told):
    told.data.correct_memory(node(told, "Biscuit").id, "My dog is called Waffle.")

    assert "Biscuit" not in exported(told)


@pytest.mark.parametrize("text", [" ", "x" * 1001, None])
def test_a_correction_must_be_a_short_text(chat, text):
    with pytest.raises(InvalidInput):
        chat.data.correct_memory(1, text)
