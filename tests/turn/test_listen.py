import asyncio
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from pixie import InvalidInput, NotFound, Pixie, Unavailable
from pixie.store import messages, pairs
from pixie.store.database import sql
from pixie.store.jobs import Job
from tests.library import new_chat, pair_id, work_off

SISTER = "My sister Mia lives in Hamburg and works as a vet."


def stored(chat):
    with chat.path.services.database.connect() as db:
        return [m.text for m in messages.latest(db, pairs.load(db, pair_id(chat)), 1000)]


def test_what_was_said_is_recalled_at_once_under_the_hosts_id(chat):
    turn = chat.listen(SISTER, id="one")
    chat.replied(turn.id, "A vet! How lovely.", id="two")
    chat.listen("It has been raining all day.")

    best = chat.recall("Where does her sister work?", k=2)[0]
    assert (best.text, best.message_ids, best.speaker) == (SISTER, ["one"], "Ana")


def test_a_subject_brings_its_memories_into_the_prompt_and_thanks_bring_none(chat):
    chat.listen(SISTER)
    assert "Hamburg" in chat.listen("My sister is visiting again").prompt
    assert chat.listen("ok, thanks").memories == []


def test_what_the_host_has_in_its_context_is_not_recalled(chat):
    first = chat.listen(SISTER)
    work_off(chat)
    assert "Hamburg" not in chat.listen("My sister is here", in_context=[first.id]).changing_prompt


def test_the_two_actors_feel_apart_and_the_hosts_labels_win(chat):
    first = chat.listen("Hello", labels={"emotion": "freude", "arousal": 0.5})
    chat.replied(first.id, "Hello", labels={"emotion": "joy", "arousal": 0.9})
    turn = chat.listen("Hello", labels={"emotion": "traurigkeit", "arousal": 0.6})

    assert (turn.external.emotion.emotion, turn.internal.emotion.emotion) == ("sadness", "joy")
    assert (turn.external.mood.vector, turn.internal.conflict) == ("crash", True)


def test_last_months_joy_does_not_make_todays_sadness_a_crash(chat):
    then = datetime.now(UTC) - timedelta(days=30)
    first = chat.listen("Hello", labels={"emotion": "joy"}, said_at=then)
    chat.replied(first.id, "Hello", labels={"emotion": "joy", "arousal": 1}, said_at=then)
    turn = chat.listen("Hello", labels={"emotion": "sadness", "arousal": 0.8})
    assert (turn.external.mood.vector, turn.internal.emotion.emotion) == ("plateau", "sadness")


def test_repeating_a_call_stores_nothing_twice_and_gives_the_same_prompt(chat):
    chat.listen(SISTER)
    turn = chat.listen("My sister is visiting again", id="again")
    chat.replied(turn.id, "Say hello to her.")
    chat.replied(turn.id, "Say hello to her.")

    assert chat.listen("My sister is visiting again", id="again").prompt == turn.prompt
    assert len(stored(chat)) == 3


def test_an_id_cannot_be_given_to_other_words(chat):
    chat.listen("One thing", id="x")
    with pytest.raises(InvalidInput, match="already belongs"):
        chat.listen("Another thing", id="x")


def test_a_reply_needs_its_turn(chat):
    with pytest.raises(NotFound, match="no turn"):
        chat.replied("unknown", "Hello")


def test_nothing_crosses_pairs(pixie, chat):
    turn = chat.listen(SISTER)
    work_off(chat)
    for user, character in (
        (chat.key.user, "other"),
        ("other", chat.key.character),
        chat.key[::-1],
    ):
        other = pixie.pair(user, character)
        assert "Hamburg" not in other.listen("Where does my sister live?").prompt
        assert all("Hamburg" not in hit.text for hit in other.recall("sister"))
        with pytest.raises(NotFound):
            other.replied(turn.id, "Hello")


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("a\0b", "ab"),
        ("half \ud83d", "half "),
        ("猫が好きです。", "猫が好きです。"),
        ("🙂", "🙂"),
        ("?", "?"),
    ],
)
def test_odd_text_is_stored(chat, text, kept):
    chat.listen(text)
    assert stored(chat) == [kept]


def test_a_pasted_document_is_quoted_within_the_budget(chat):
    filler = "The committee met and nothing was decided. " * 1200
    chat.listen(f"{filler}The key to the boathouse hangs behind the clock. {filler}")
    changing = chat.listen("Where is the key to the boathouse?").changing_prompt
    assert "behind the clock" in changing
    assert len(changing) < 3000


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"text": " \0\n"}, "empty"),
        ({"text": None}, "must be a string"),
        ({"text": "x" * 300_000}, "the limit is"),
        ({"text": "Hi", "id": "a\0"}, "cannot be stored"),
        ({"text": "Hi", "said_at": "soon"}, "ISO 8601"),
        ({"text": "Hi", "said_at": "0001-01-01T00:00:00+09:00"}, "from 1900"),
        ({"text": "Hi", "labels": {"arousal": float("nan")}}, "arousal"),
        ({"text": "Hi", "strategy": "flattery"}, "strategy"),
    ],
)
def test_bad_input_is_named_and_nothing_is_stored(chat, arguments, cause):
    with pytest.raises(InvalidInput, match=cause):
        chat.listen(**arguments)
    assert stored(chat) == []


def test_times_may_be_out_of_order_or_without_a_zone(chat):
    chat.character.configure(timezone="Asia/Tokyo")
    chat.listen("Later", said_at="2026-05-02T00:00:00Z")
    assert "1 May 2026, 23:30" in chat.listen("Earlier", said_at="2026-05-01T23:30").prompt
    assert "2 May 2026, 09:00" in chat.listen("Later again", said_at="2026-05-02T00:00Z").prompt


def test_threads_of_two_processes_share_a_pair(servers, chat):
    with Pixie(servers) as second, ThreadPoolExecutor(6) as threads:
        doors = chat, second.pair(*chat.key)
        list(
            threads.map(lambda n: doors[n % 2].listen(f"Fact {n // 2}", id=str(n // 2)), range(40))
        )
        found = [{hit.message_ids[0] for hit in door.recall("Fact 7", k=3)} for door in doors]
    assert len(stored(chat)) == 20
    assert all("7" in ids for ids in found)


def test_another_process_sees_each_change_in_its_next_turn(servers, chat):
    with Pixie(servers) as second:
        other = second.pair(*chat.key)
        other.listen("Good morning")
        chat.listen(SISTER)
        chat.character.add_seed("You speak like a lighthouse keeper.")
        work_off(chat, Job.DISTILL)
        turn = other.listen("My sister is visiting again")
    assert "lighthouse keeper" in turn.stable_prompt
    assert "Hamburg" in turn.changing_prompt


def test_a_small_cache_loses_nothing(servers, pixie):
    with Pixie(servers.model_copy(update={"cache_megabytes": 1})) as small:
        chats = [small.pair(*new_chat(pixie).key) for _ in range(25)]
        for number, each in enumerate(chats):
            each.listen(f"My locker has the number {number}.")
        assert chats[0].recall("locker")[0].text == "My locker has the number 0."


def test_asyncio_programs_have_a_way_in(chat):
    async def talk():
        turn = await chat.alisten(SISTER)
        await chat.areplied(turn.id, "How lovely.")
        return await chat.arecall("Where does her sister live?", k=1)

    assert asyncio.run(talk())[0].text == SISTER


def test_a_turn_needs_no_broker(servers, chat, tmp_path):
    with Pixie(servers.model_copy(update={"redis_url": f"unix://{tmp_path}/none"})) as alone:
        alone.pair(*chat.key).listen(SISTER)
    work_off(chat)
    assert SISTER in [memory.text for memory in chat.views.memories()]


def test_without_a_stack_the_error_says_how_to_start_one(servers, tmp_path):
    with (
        Pixie(servers.model_copy(update={"home": tmp_path})) as nowhere,
        pytest.raises(Unavailable, match="pixie up"),
    ):
        nowhere.pair("ana", "nova").listen("Hello")


def test_a_log_that_cannot_be_written_does_not_cost_the_turn(chat):
    refusing = f"ADD CONSTRAINT refusing CHECK (pair_id <> {pair_id(chat)}) NOT VALID"
    with chat.path.services.database.connect() as db:
        sql(db, f"ALTER TABLE pipeline_log {refusing}")
        try:
            chat.listen(SISTER)
            assert "darling" in chat.listen("Stop calling me darling.").stable_prompt
        finally:
            sql(db, "ALTER TABLE pipeline_log DROP CONSTRAINT refusing")
    assert stored(chat) == [SISTER, "Stop calling me darling."]
