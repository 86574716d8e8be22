from itertools import permutations
from uuid import uuid4

import pytest

from pixie import Pixie
from pixie.store import gate
from pixie.store.jobs import Job
from tests.adaptation.support import RETURNING, ago, history, say, states
from tests.library import new_chat, work_off
from tests.stand_in import StandIn

EMPLOYERS = {
    "Lidl": (60, "I work at Lidl."),
    "Bosch": (40, "I work at Bosch now."),
    "Siemens": (20, "I work at Siemens now."),
}


@pytest.fixture
def server():
    with StandIn(models=[f"judge-{uuid4().hex[:8]}"]) as stand_in:
        yield stand_in


@pytest.fixture
def judged(pixie, servers, server):
    """A pair with a model that no other test has checked."""
    model = {"model": server.models[0], "ollama_url": server.url, "ollama_shared": False}
    with Pixie(servers.model_copy(update=model)) as library:
        yield new_chat(library)


def tell(chat, *facts):
    for days, text in facts:
        say(chat, text, said_at=ago(days=days))
    assert not work_off(chat, Job.DIGEST, Job.VALIDATE).count


def successions(chat):
    def employer(quoted):
        return next(name for name in EMPLOYERS if name in quoted.text)

    return {employer(s.memory): employer(s.successor) for s in chat.adaptation.superseded().found}


@pytest.mark.parametrize("order", list(permutations(EMPLOYERS)), ids=" ".join)
def test_three_employers_succeed_each_other_in_any_order_of_processing(judged, order):
    for name in order:
        tell(judged, EMPLOYERS[name])

    assert successions(judged) == {"Lidl": "Bosch", "Bosch": "Siemens"}
    assert "Siemens" in judged.recall("Where do I work?")[0].text
    former = judged.recall("Where did I work before?", k=2)
    assert [hit.superseded for hit in former] == [True, True]


def test_what_is_superseded_leaves_the_profiles_and_what_can_both_be_true_stays(judged):
    pets = [(5, "I have a dog."), (4, "I have a cat.")]
    tell(judged, (9, "I work at Lidl."), (8, "I work at Bosch now."), *pets)
    work_off(judged, Job.DISTILL)

    assert successions(judged) == {"Lidl": "Bosch"}
    profiles = " ".join(each.text for each in judged.views.profiles()["user"].values())
    assert "Bosch" in profiles
    assert "Lidl" not in profiles


def test_superseding_stays_undone_until_something_new_is_said(judged):
    tell(judged, EMPLOYERS["Lidl"], EMPLOYERS["Bosch"])
    [stale] = judged.adaptation.superseded().found
    assert stale.explanation
    judged.adaptation.reinstate(stale.memory.id)

    tell(judged, EMPLOYERS["Siemens"])
    assert successions(judged) == {"Bosch": "Siemens"}
    assert states(judged, "Lidl") == {"active"}
    explained = judged.pipeline_search("validate")
    assert f"Memory {stale.memory.id} gave way to memory {stale.successor.id}" in explained
    assert f"Memory {stale.memory.id} was reinstated" in explained

    tell(judged, (0, "I have quit, I no longer work at Lidl."))
    assert "Lidl" in successions(judged)


def test_a_model_that_fails_the_skill_check_supersedes_nothing(judged, server):
    tell(judged, EMPLOYERS["Lidl"])
    server.script(None, {n: {"why": "Things change.", "still_true": "no"} for n in range(1, 13)})
    tell(judged, EMPLOYERS["Bosch"])

    results = judged.adaptation.superseded()
    assert (results.found, "failed the skill check" in results.remark) == ([], True)
    with judged.path.services.database.connect() as db:
        assert not gate.skill_of(db, server.models[0]).passed


def test_without_a_model_a_conflict_becomes_a_question(chat):
    pets = [(5, "I have a dog."), (4, "I have a cat.")]
    tell(chat, (9, "I live in Bonn."), (3, "I live in Kiel."), *pets, *EMPLOYERS.values())
    work_off(chat, Job.GAPS)

    assert not chat.adaptation.superseded().found
    [question] = chat.regulation.initiatives()
    assert "Bonn" in question.text
    assert "Kiel" in question.text


def test_a_returning_memory_gets_one_link_that_falls_with_its_source(judged, tmp_path):
    history(judged, tmp_path, RETURNING)
    work_off(judged, Job.VALIDATE)

    [link] = [each for each in judged.views.memories() if each.kind == "inference"]
    assert (link.message_ids[0], len(link.message_ids)) == ("m0", 2)
    assert judged.adaptation.returned().found[0].link.id == link.id
    assert f"I inferred memory {link.id}" in judged.pipeline_search("validate")
    judged.adaptation.set_axes(abstraction=1)
    assert "Your own inference" in say(judged, "I am thinking about my chess club.").prompt

    judged.data.forget_messages(["m0"])
    assert not [each for each in judged.views.memories() if each.kind == "inference"]


def test_a_returning_memory_that_no_longer_holds_stays_away(judged, tmp_path):
    lines = [(700, "user", "I work at a chess shop."), (400, "user", "I quit the chess shop.")]
    history(judged, tmp_path, lines + RETURNING[3:])

    assert states(judged, "at a chess shop") == {"superseded"}


def test_an_inference_is_superseded_and_reinstated_with_its_source(judged, tmp_path):
    history(judged, tmp_path, [(700, "user", "I work at a chess shop."), *RETURNING[3:]])
    assert len(states(judged, ", and ")) == 1

    tell(judged, (0, "I have quit my job at the chess shop."))
    assert states(judged, ", and ") == {"superseded"}
    judged.adaptation.reinstate(judged.adaptation.superseded().found[0].memory.id)
    assert states(judged, ", and ") == {"active"}
