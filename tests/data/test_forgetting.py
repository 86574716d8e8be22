import json
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from threading import Event

import pytest
from freezegun import freeze_time
from pydantic_core import to_json

from pixie import Pixie
from pixie.agents.run import Run
from pixie.agents.runner import perform
from pixie.errors import InvalidInput, NotFound
from pixie.store import log
from pixie.store.jobs import Job
from pixie.turn.data import forget_user
from tests.data.story import HISTORY, everything_stored, exported, node, redis_of, run, tell
from tests.library import new_chat, pair_id, work_off

SECRET = "I was diagnosed with quorvitis at the Zelmbach clinic last year."


def rows(chat):
    return exported(chat).splitlines()[1:]


def keep_result(chat, name, result):
    """Leave a result as a worker of the turn queue does."""
    with redis_of(chat) as redis:
        stored = to_json({"status": "SUCCESS", "result": result})
        redis.set(f"celery-task-meta-{chat.key.user}-{name}", stored, ex=60)


def host_logs(chat, turn_id, text):
    row = log.Row(datetime.now(UTC), turn_id, "draft", "remark", "character", {"text": text})
    with chat.path.services.database.transaction() as db:
        log.write(db, pair_id(chat), [row])


@pytest.mark.parametrize("what", ["message", "memory", "pair", "user"])
def test_forgotten_words_are_nowhere_and_other_pairs_are_untouched(what, pixie, chat, tmp_path):
    tell(chat, tmp_path, [*HISTORY, (1, "user", SECRET)])
    turn = chat.listen("What was I diagnosed with at the clinic?")
    assert "quorvitis" in turn.prompt
    host_logs(chat, turn.id, turn.prompt)
    keep_result(chat, "turn", turn)
    keep_result(chat, "recall", chat.recall("diagnosed"))
    other = new_chat(pixie)
    keep_result(other, "turn", other.listen("I breed snails."))
    before = rows(other)
    assert everything_stored(chat).count("quorvitis") >= 7

    {
        "message": lambda: chat.data.forget_messages(["m8"]),
        "memory": lambda: chat.data.forget_memory(node(chat, "quorvitis").id),
        "pair": chat.data.forget_all,
        "user": lambda: forget_user(pixie.services, chat.key.user),
    }[what]()

    stored = everything_stored(chat)
    assert "quorvitis" not in stored
    assert "zelmbach" not in stored
    assert f"celery-task-meta-{other.key.user}-turn" in stored
    assert rows(other) == before


@pytest.mark.parametrize("job", [Job.DIGEST, Job.PROMOTE, Job.DISTILL])
def test_a_job_that_has_read_the_message_writes_nothing_of_it(job, chat, monkeypatch):
    chat.listen("I work as a nurse in Tartu.")
    chat.listen(SECRET.replace("quorvitis", "brumlosis"), id="secret")
    services, pair = chat.path.services, pair_id(chat)
    order = [Job.PERCEIVE, Job.DIGEST, Job.PROMOTE, Job.DISTILL]
    for earlier in order[: order.index(job)]:
        perform(services, earlier, pair)
    has_read, forgotten, write = Event(), Event(), Run.write

    def late(run):
        has_read.set()
        forgotten.wait(30)
        return write(run)

    monkeypatch.setattr(Run, "write", late)
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(perform, services, job, pair)
        assert has_read.wait(30)
        chat.data.forget_messages(["secret"])
        forgotten.set()
        running.result()

    assert work_off(chat).count == 0
    assert "brumlosis" not in everything_stored(chat)
    assert "nurse" in chat.views.profiles()["user"]["core"].text


def test_another_process_no_longer_recalls_it(told, servers):
    with Pixie(servers) as elsewhere:
        elsewhere.services.encoder = told.path.services.encoder
        same = elsewhere.pair(*told.key)
        assert "peanuts" in same.recall("allergic to peanuts")[0].text

        told.data.forget_messages(["m3"])

        assert not any("peanuts" in hit.text for hit in same.recall("allergic to peanuts"))


@pytest.mark.parametrize("digested", [False, True])
@pytest.mark.parametrize("which", [0, 1, 2])
def test_a_recent_erasure_is_followed_without_reading_the_pair_anew(told, servers, which, digested):
    secret = told.listen(f"I am so scared. {SECRET}")
    ids = [secret.id, told.replied(secret.id, "I adore quorvitis research.").id]
    ids.append(told.listen("My sister Lena works at the clinic.").id)
    if digested:
        work_off(told)
    with told.path.minds.open(told.key) as before:
        told.data.forget_messages([ids[which]])

    with Pixie(servers) as other:
        fresh = other.pair(*told.key)
        for question in ("What was I diagnosed with?", "quorvitis", "Where does Lena work?"):
            found, expected = ([h.text for h in c.recall(question, k=3)] for c in (told, fresh))
            assert found == expected
        with told.path.minds.open(told.key) as mind, fresh.path.minds.open(told.key) as read_anew:
            assert mind is before
            assert (mind.said, mind.keys) == (read_anew.said, read_anew.keys)
            assert repr(mind.graph.nodes) == repr(read_anew.graph.nodes)
            assert (set(mind.felt), mind.outlook) == (set(read_anew.felt), read_anew.outlook)
            assert mind.recent.turns(datetime.now(UTC)) == read_anew.recent.turns(datetime.now(UTC))


def test_two_erasures_in_a_row_are_both_seen(told):
    first, second = told.listen(SECRET), told.listen("The quorvitis is back.")
    told.recall("quorvitis")
    told.data.forget_messages([first.id])
    told.data.forget_messages([second.id])

    assert not [hit for hit in told.recall("quorvitis") if "quorvitis" in hit.text]


def test_a_swiped_reply_leaves_its_turn_and_older_profiles_alone(told):
    profiles = told.views.profiles()
    with freeze_time(datetime.now(UTC) + timedelta(minutes=1), tick=True):
        turn = told.listen("Tell me something of yourself.")
        told.replied(turn.id, "I once kept a hive of zanzibar bees.", id="swiped")
        host_logs(told, turn.id, "zanzibar")

        forgotten = told.data.forget_messages(["swiped", "unknown"])

        assert forgotten.message_ids == ("swiped",)
        told.replied(turn.id, "I like rain.", id="swiped")
    assert "zanzibar" not in exported(told)
    assert told.views.profiles() == profiles
    steps = run(told, "SELECT node FROM pipeline_log WHERE turn_id = :turn", turn=turn.id)
    assert ("planning",) in steps


def test_swiping_does_not_push_a_subject_towards_promotion(chat):
    chat.listen("My sister Mirela lives in Lisbon.")
    chat.listen("Mirela is getting married in Lisbon next month.", id="edited")
    work_off(chat)
    first = "SELECT count FROM entries WHERE pair_id = :pair ORDER BY id LIMIT 1"
    assert run(chat, first) == [(2,)]

    chat.data.forget_messages(["edited"])

    assert run(chat, first) == [(1,)]


@pytest.mark.parametrize(("gone", "left"), [(0, 5), (5, 0)])
def test_a_fact_that_was_said_twice_lives_on_in_the_other_message(told, gone, left):
    before = node(told, "nurse")
    assert (before.message_ids, before.count) == (["m0", "m5"], 2)

    told.data.forget_messages([f"m{gone}"])
    work_off(told)

    after = node(told, "nurse")
    assert (after.message_ids, after.count, after.text) == ([f"m{left}"], 1, HISTORY[left][2])
    assert after.strength < before.strength
    assert "nurse" in told.views.profiles()["user"]["core"].text


def test_a_short_answer_no_longer_quotes_its_question(told):
    assert "dog called" in node(told, "Biscuit").text

    told.data.forget_messages(["m1"])

    assert "dog called" not in exported(told)


def test_what_a_model_wrote_just_afterwards_goes_back_to_the_speakers_words(told):
    reworded = """
        UPDATE nodes SET text = 'Ana, who owns Biscuit, has an allergy.', written_by = 'a model'
        WHERE pair_id = :pair AND text LIKE '%peanuts%'
    """
    run(told, reworded)

    told.data.forget_messages(["m2"])

    assert "Biscuit" not in exported(told)
    assert node(told, "peanuts").written_by == "rules"


def test_edges_and_inferences_fall_and_the_older_fact_is_true_again(told):
    words = ("nurse", "lives in Lisbon", "married", "Biscuit")
    oldest, old, new, inferred = (node(told, each).id for each in words)
    replaced = "UPDATE nodes SET state = 'superseded', superseded_by = :by WHERE id = :id"
    run(told, replaced, id=oldest, by=old)
    run(told, replaced, id=old, by=new)
    run(told, "UPDATE nodes SET sources = :ids WHERE id = :id", id=inferred, ids=[old, new])

    told.data.forget_messages(["m3"])
    assert node(told, "nurse").superseded_by == new
    told.data.forget_messages(["m7"])

    assert (node(told, "nurse").state, node(told, "nurse").superseded_by) == ("active", None)
    left = {key for (key,) in run(told, "SELECT id FROM nodes WHERE pair_id = :pair")}
    assert left.isdisjoint({old, new, inferred})
    edges = run(told, "SELECT targets FROM edges WHERE pair_id = :pair")
    assert {int(key) for (targets,) in edges for key in targets} <= left


def test_an_inference_goes_without_its_messages(told):
    inferred, source = node(told, "married").id, node(told, "nurse").id
    run(told, "UPDATE nodes SET sources = :ids WHERE id = :id", id=inferred, ids=[source])

    assert told.data.forget_memory(inferred).message_ids == ()
    assert inferred not in [memory.id for memory in told.views.memories()]


def test_documents_on_any_shelf_and_log_rows_fall_with_their_message(told):
    future = """
        INSERT INTO documents SELECT pair_id, 'future', 'key', '{"quote": "sweetheart"}', ARRAY[id]
        FROM messages WHERE pair_id = :pair AND external_id = 'live'
    """
    run(told, future)
    assert "sweetheart" in told.listen("Hello again.").prompt

    told.data.forget_messages(["live"])

    assert "sweetheart" not in exported(told)
    logged = [row for row in map(json.loads, rows(told)) if row.get("table") == "pipeline_log"]
    assert logged
    assert "live" not in {row["turn_id"] for row in logged}


def test_a_memory_of_another_pair_cannot_be_forgotten(told, pixie):
    with pytest.raises(NotFound):
        new_chat(pixie).data.forget_memory(node(told, "nurse").id)
    with pytest.raises(InvalidInput):
        told.data.forget_memory(2**70)


def test_replacing_a_reply_leaves_the_profiles_in_the_prompt(chat):
    turn = chat.listen("I work as a nurse in Kiel.")
    reply = chat.replied(turn.id, "How interesting!")
    work_off(chat)
    chat.data.forget_messages([reply.id])
    assert "nurse" in chat.listen("Hello").stable_prompt
