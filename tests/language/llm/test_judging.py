import pytest

from pixie.ei.labels import Labels
from pixie.ei.vocabulary import Role, Signal
from pixie.language.llm.behaviours import Exchange, find_behaviours
from pixie.language.llm.contradictions import Succession, check_skill, judge
from pixie.language.llm.resolutions import Draft, word_resolutions
from pixie.language.llm.synthesis import Remembered, link
from pixie.memory.statement import Names
from pixie.text.languages import Language
from tests.stand_in import Fault

EN = Language.ENGLISH


def test_pairs_are_judged_in_one_call(server, model):
    pairs = [
        Succession("I work at Lidl.", "I work at Aldi now."),
        Succession("I have a dog.", "I have a cat."),
    ]
    moved, both = judge(model, pairs)

    assert (moved.supersedes, both.supersedes, len(server.calls)) == (True, False, 1)
    assert moved.explanation


def test_a_bad_answer_is_no_judgement(server, model):
    server.script({"1": {"why": "Because.", "still_true": "banana"}})
    assert judge(model, [Succession("I have a dog.", "I have a cat.")]) == [None]


def test_a_model_that_can_judge_passes_the_check_in_one_call(server, model):
    assert check_skill(model).passed
    assert len(server.calls) == 1


@pytest.mark.parametrize("verdicts", [["yes"], ["no"], ["yes", "no"], ["no", "yes"], [None]])
def test_a_model_that_guesses_fails_the_check(server, model, verdicts):
    guesses = enumerate(verdicts * 12, start=1)
    server.script({n: {"why": "So.", "still_true": verdict} for n, verdict in guesses})
    assert not check_skill(model).passed


def exchange(number, reaction, **labels):
    return Exchange(number, "I adopted a greyhound.", Labels(), reaction, Labels(**labels))


def observe(model, exchanges):
    return find_behaviours(model, exchanges, Role.ASSISTANT, Names("Ana", "Nova"), EN)


def test_behaviours_cite_their_turns_and_take_twenty_a_call(server, model):
    turns = [exchange(n, "Lovely! " * 200 if n % 4 == 0 else "Oh, why?") for n in range(40)]
    asking, warm = observe(model, turns).behaviours

    assert (asking.wording, asking.count) == ("asks a follow-up question", 30)
    assert warm.message_ids == tuple(range(0, 40, 4))
    assert len(server.calls) == 2


@pytest.mark.parametrize(
    "text",
    [
        "Nova asks a question",
        "Nova shares her own plans",
        "Nova adopted a greyhound",
        "Nova talks like Oprah",
        "Ana responds with warmth",
        "Osric cheers a lot",
    ],
)
def test_a_behaviour_that_its_turn_does_not_show_is_refused(server, model, text):
    server.script({"1": {"behaviour": text}})
    observed = observe(model, [exchange(7, "Lovely!")])

    assert (observed.behaviours, observed.refused) == ([], [7])


def test_a_behaviour_does_not_name_the_counterpart(server, model):
    server.script({"1": {"behaviour": "Nova praises Ana's choices."}})
    [found] = observe(model, [exchange(7, "Lovely!")]).behaviours

    assert found.wording == "praises the other person's choices"


def test_a_turn_without_an_answer_is_told_apart(server, model):
    server.script(Fault.CUT_OFF)
    assert observe(model, [exchange(1, "Lovely!"), exchange(2, "Nice!")]).unanswered == [2]


def test_a_reply_that_isolates_the_user_is_not_read(server, model):
    assert not observe(model, [exchange(1, "Only me.", signals=(Signal.ISOLATING,))]).behaviours
    assert not server.calls


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("I would like to answer with humour less often.", True),
        ("I want to answer with humour more often.", False),
        ("I do not want to answer with humour less often.", False),
        ("I want to answer with humour less often, as in 21 replies.", False),
        ("I want to answer with humour less often, silly.", False),
        ("I want to go easy on the exclamation marks.", False),
        ("Answer with humour less often.", False),
    ],
)
def test_a_reworded_resolution_resolves_the_same(server, model, encoder, text, kept):
    draft = Draft("I want to answer with humour less often.", "21 replies began with “Silly”.")
    server.script({"1": {"resolution": text}})

    assert word_resolutions(model, encoder, [draft], EN) == [text if kept else None]


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("Ana's colleague Tom took credit for her report, and may do so on their project.", True),
        ("Ana's colleague Tom took credit for her report.", False),
        ("Ana's colleague Tom took credit for her report and their project in Berlin.", False),
        ("Ana's brother Tom took credit for her report, and may do so on their project.", False),
        ("Ana's colleague Tom never took credit for her report, which helps the project.", False),
        ("Tilda once learnt to weld, which may help now that the gate is broken.", False),
    ],
)
def test_a_link_rests_on_both_sources_and_nothing_else(server, model, encoder, text, kept):
    old = Remembered("Ana", "My colleague Tom took credit for my report.")
    new = Remembered("Ana", "I share a project with Tom.")
    server.script({"1": {"link": text}})

    assert link(model, encoder, old, new, EN) == (text if kept else None)
