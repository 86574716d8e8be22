import numpy as np
import pytest

from pixie.agents import reembed
from pixie.agents.runner import perform
from pixie.errors import InvalidInput
from pixie.language.embedder import BUILT_IN
from pixie.store import pairs
from pixie.store.jobs import Job
from pixie.turn import embedders
from pixie.worker.stack.embedder import adopt_embedder
from tests.library import new_chat, pair_id, work_off
from tests.model.support import connect, later, resume, rows, talk
from tests.stand_in import Fault

NAME = "ollama:other"
WIDTH = 400
VECTORS = """
    SELECT embedder, vector_dims(vector) FROM entries WHERE pair_id = :pair
    UNION SELECT embedder, vector_dims(vector) FROM nodes WHERE pair_id = :pair
"""
COSINES = """
    SELECT CAST(link -> 2 AS float), 1 - (a.vector <=> b.vector)
    FROM edges JOIN nodes a ON a.id = node_id, jsonb_each(targets) AS edge (target, link)
    JOIN nodes b ON b.id = CAST(target AS bigint) WHERE edges.pair_id = :pair
"""
_known = {}


@pytest.fixture(autouse=True)
def other_model(server, encoder):
    """The built-in encoder's meanings at another width, and all in one corner, as many are."""

    def embed(texts):
        new = [text for text in texts if text not in _known]
        _known.update(zip(new, encoder.embed(new), strict=True))
        corner = [0.25] * (WIDTH - encoder.width)
        return [[*corner, *_known[text].tolist()] for text in texts]

    server.embed = embed


@pytest.fixture
def before(configured):
    chat = new_chat(configured())
    talk(chat)
    talk(chat, [("My sister Lena lives in Kiel too.", "Nice."), ("I love Kiel.", "Nice.")])
    work_off(chat)
    return chat


@pytest.fixture
def changing(configured, before):
    return configured(embedder="other").pair(*before.key)


@pytest.fixture
def after(changing):
    work_off(changing, Job.REEMBED)
    return changing


def in_force(chat):
    with connect(chat) as db:
        return pairs.load(db, pair_id(chat)).embedder


def best(chat, question):
    return chat.recall(question, k=1)[0].text


def test_a_change_is_noticed_at_start_up_and_is_complete(before, changing):
    assert "cello" in best(before, "Which instrument have I learnt?")
    adopt_embedder(changing.path.services.settings)
    work_off(changing)

    assert rows(changing, VECTORS) == [(NAME, WIDTH)]
    assert in_force(changing).thresholds.unrelated > 0.5
    stored, actual = np.array(rows(changing, COSINES)).T
    assert stored == pytest.approx(actual, abs=1e-3)
    assert "cello" in best(
        before, "Which instrument have I learnt?"
    )  # a process that knew the old vectors


def test_an_interrupted_change_mixes_nothing_and_embeds_nothing_twice(
    changing, server, monkeypatch
):
    monkeypatch.setattr(reembed, "BATCH", 6)
    services = changing.path.services
    services.embedders.calibrated(NAME)
    changing.listen("I keep bees.")
    perform(services, Job.PERCEIVE, pair_id(changing))
    for _ in range(3):
        perform(services, Job.REEMBED, pair_id(changing))
    server.fault = Fault.BUSY
    assert work_off(changing).error
    assert rows(changing, VECTORS) == [(BUILT_IN.name, BUILT_IN.width)]
    assert "cello" in best(changing, "Which instrument have I learnt?")

    server.fault = None
    server.requests.clear()
    resume(changing, Job.REEMBED)

    assert rows(changing, VECTORS) == [(NAME, WIDTH)]
    assert "Do you like your job?" not in str(server.requests)


@pytest.mark.parametrize("fault", [Fault.BUSY, Fault.HANG])
def test_without_its_embedder_a_turn_goes_by_words_and_loses_nothing(
    after, server, monkeypatch, fault
):
    monkeypatch.setattr(embedders, "TURN_SECONDS", 0.3)
    server.fault = fault
    assert "peanuts" in after.listen("Am I allergic to peanuts?", conversation="new").prompt
    after.listen("And what about them?", conversation="new")
    after.listen("I drive an old Volvo.")
    assert "Volvo" in best(after, "Volvo")

    server.fault = None
    with later(seconds=20):
        work_off(after)
        assert "Volvo" in best(after, "Which car?")
    assert rows(after, VECTORS) == [(NAME, WIDTH)]


def test_correcting_forgetting_and_every_job_keep_to_the_embedder_in_force(after):
    wrong = next(each for each in after.views.memories() if "peanuts" in each.text)
    after.data.correct_memory(wrong.id, "I am allergic to shellfish.")
    after.data.forget_messages(after.recall("cello", k=1)[0].message_ids)

    assert not work_off(after, *Job).error
    assert rows(after, VECTORS) == [(NAME, WIDTH)]
    assert "shellfish" in best(after, "What must I not eat?")


def test_the_way_back_needs_no_server_and_leaves_nothing_behind(before, after, server):
    server.fault = Fault.BUSY
    work_off(before, Job.REEMBED)

    assert in_force(before) == BUILT_IN
    assert rows(before, VECTORS) == [(BUILT_IN.name, BUILT_IN.width)]
    read = "SELECT DISTINCT embedder FROM readings JOIN messages ON id = message_id"
    assert rows(before, f"{read} WHERE pair_id = :pair") == [(BUILT_IN.name,)]


def test_a_model_that_knows_no_meanings_is_refused_at_start_up(configured, server):
    chance = np.random.default_rng(0)
    server.embed = lambda texts: chance.normal(size=(len(texts), 32)).tolist()

    with pytest.raises(InvalidInput, match="Choose another"):
        adopt_embedder(configured(embedder="noise").services.settings)
