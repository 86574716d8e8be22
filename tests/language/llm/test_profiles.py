from dataclasses import replace

import pytest

from pixie.ei.vocabulary import Role
from pixie.language.llm.grounding import Refusal
from pixie.language.llm.profiles import word_profiles
from pixie.language.llm.tokens import token_ceiling
from pixie.memory.profiles.material import Facet, Material, Node
from pixie.memory.statement import Names, Subject
from pixie.text.languages import Language
from tests.stand_in import Fault

ALL = [(role, facet) for role in Role for facet in Facet]
CORE = (Role.USER, Facet.CORE)


def actor(role, *facts):
    nodes = [
        Node(
            text=text,
            subject=Subject.of(role),
            message_ids=(number,),
            topics=(topic,),
            dimension=("work", "interests", "home")[number % 3],
            absolute=4,
            decayed=4,
        )
        for number, (text, topic) in enumerate(facts)
    ]
    return Material(role, Names("Ana", "Nova"), Language.ENGLISH, nodes=nodes)


ANA = actor(
    Role.USER,
    ("I work as a midwife.", "midwife"),
    ("I love my garden.", "garden"),
    ("I don't drive.", "drive"),
)
NOVA = actor(Role.ASSISTANT, ("I play the cello.", "cello"), ("I love poetry.", "poetry"))


@pytest.fixture
def core(server, model, encoder):
    def worded(answer, user=ANA):
        server.script({"1": {"profile": answer}})
        return word_profiles(model, encoder, user, NOVA, [CORE])[0]

    return worded


def test_all_that_are_due_share_one_call_and_each_has_its_own_notes(server, model, encoder):
    results = word_profiles(model, encoder, ANA, NOVA, ALL)
    written = {(r.role, r.facet): r.profile for r in results if r.profile}

    assert [(r.role, r.facet) for r in results] == ALL
    assert "midwife" in written[CORE].text
    assert written[CORE].message_ids == (0, 1, 2)
    [call] = server.calls
    assert not any("cello" in line and "midwife" in line for line in call.prompt.splitlines())


def test_no_material_means_no_call(server, model, encoder):
    results = word_profiles(model, encoder, actor(Role.USER), actor(Role.ASSISTANT), ALL)

    assert not any(result.profile or result.refusal for result in results)
    assert not server.calls


@pytest.mark.parametrize(
    ("more", "refusal"),
    [
        ("Ana works as a midwife in Bremen.", Refusal.INVENTED),
        ("Ana has been a midwife for 12 years.", Refusal.INVENTED),
        ("Tilda welds gates.", Refusal.INVENTED),
        ("Ana plays the cello.", Refusal.WRONG_PERSON),
        ("Nova loves the garden.", Refusal.WRONG_PERSON),
    ],
)
def test_an_invention_or_the_other_actors_fact_refuses_the_profile(core, more, refusal):
    result = core(f"Ana works as a midwife. Ana loves the garden. {more}")
    assert (result.profile, result.refusal) == (None, refusal)


@pytest.mark.parametrize("more", ["Ana drives.", "Ana keeps horses.", "I love my garden."])
def test_an_unfounded_sentence_is_left_out(core, more):
    good = "Ana works as a midwife. Ana loves the garden."
    assert core(f"{good} {more}").profile.text == good


def test_a_gender_is_only_used_where_it_is_configured(core):
    answer = "Ana works as a midwife. She loves her garden."

    assert core(answer).profile.text == "Ana works as a midwife. Ana loves their garden."
    assert core(answer, replace(ANA, pronouns="she/her")).profile.text == answer


def test_a_cut_off_profile_is_a_failure_and_the_others_go_ahead(server, model, encoder):
    server.script(Fault.CUT_OFF)
    first, second = word_profiles(model, encoder, ANA, NOVA, [CORE, (Role.ASSISTANT, Facet.CORE)])

    assert first.profile
    assert (second.profile, second.refusal) == (None, Refusal.NO_ANSWER)


@pytest.mark.parametrize("text", ["I collect old maps of region", "私は古い地図を集めています"])
def test_two_thousand_memories_fit_and_the_dropped_are_counted(server, model, encoder, text):
    facts = [(f"{text} {number}.", f"map{number}") for number in range(2000)]
    [result] = word_profiles(model, encoder, actor(Role.USER, *facts), NOVA, [CORE])

    [call] = server.calls
    assert result.dropped > 0
    assert token_ceiling(call.prompt) + call.body["options"]["num_predict"] <= 4096
