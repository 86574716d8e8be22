import pytest

from pixie import PIPELINE_SEARCH_TOOL, InvalidInput, NotFound
from pixie.store.jobs import Job
from tests.library import work_off

THINGS = "tea rain trains chess bread maps owls jazz moss kites figs tides wool".split()


def talk(chat, replies):
    for number, reply in enumerate(replies):
        turn = chat.listen(f"Today I thought about {THINGS[number % len(THINGS)]}.")
        chat.replied(turn.id, reply)


def fall_into_a_tic(chat):
    talk(chat, (f"Oh how lovely, {f'{THINGS[n % 13]} ' * (n % 7 + 1)}indeed." for n in range(22)))
    work_off(chat, Job.REFLECT)
    return opening(chat)


def opening(chat):
    return next(r for r in chat.regulation.resolutions() if r.dimension == "opening")


def answer(chat, question):
    return "\n".join(line.text for line in chat.log.search(question))


def test_a_tic_becomes_a_resolution_that_shapes_the_prompt_and_the_review(chat):
    resolution = fall_into_a_tic(chat)
    turn = chat.listen("I baked a cake.")

    assert (resolution.force, resolution.active) == ("monotony", True)
    assert "22 of 22" in resolution.reason
    assert resolution.text in turn.stable_prompt
    assert "Oh how lovely" in chat.review(turn, "Oh how lovely, a cake.").retry
    assert chat.review(turn.id, "Save me a slice.").retry is None


def test_reflecting_twice_changes_nothing(chat):
    fall_into_a_tic(chat)
    before = [(r.id, r.history) for r in chat.regulation.resolutions()]
    work_off(chat, Job.REFLECT)
    assert [(r.id, r.history) for r in chat.regulation.resolutions()] == before


def test_an_objection_acts_at_once_and_said_again_ends_the_resolution(chat):
    formed = fall_into_a_tic(chat)
    talk(chat, ["Save me a slice."])
    turn = chat.listen("Don't do that any more.")
    assert opening(chat).strength == pytest.approx(formed.strength - 0.3, abs=0.01)
    chat.replied(turn.id, "All right.")
    assert formed.text not in chat.listen("Don't do that any more.").prompt
    assert opening(chat).ending == "rejected"


def test_the_operator_ends_a_resolution_or_switches_its_force_off(chat):
    formed = fall_into_a_tic(chat)
    chat.regulation.switch_force("monotony", on=False)
    assert formed.text not in chat.listen("Hello").prompt
    chat.regulation.switch_force("monotony", on=True)
    assert formed.text in chat.listen("Hello").prompt
    chat.regulation.end_resolution(formed.id)
    assert formed.text not in chat.listen("Hello").prompt


@pytest.mark.parametrize("wish", ["Stop calling me darling.", "Nenn mich bitte nicht mehr Schatz."])
def test_a_directive_stands_from_the_turn_that_states_it_until_it_is_removed(chat, wish):
    turn = chat.listen(wish, id="wish")
    (directive,) = chat.regulation.directives()
    assert wish in turn.stable_prompt
    assert (directive.text, directive.message_id) == (wish, "wish")
    assert chat.review(turn, "Of course, darling, mein Schatz.").breaches

    chat.regulation.remove_directive(directive.id)
    assert wish not in chat.listen("Hello").stable_prompt


def test_three_warnings_of_one_kind_become_a_resolution(chat):
    talk(chat, (f"{thing} " * (n + 1) for n, thing in enumerate(THINGS * 2)))
    for _ in range(3):
        turn = chat.listen("When was the bridge built?")
        chat.log.write("tribunal", "invented a date", turn_id=turn.id, warning=True)
        chat.replied(turn.id, "In 1874.")
    work_off(chat, Job.REFLECT)
    (quality,) = [r for r in chat.regulation.resolutions() if r.dimension == "quality"]
    assert "invented a date" in quality.text + quality.reason


def test_why_did_you_say_that_is_answered_in_words(chat):
    chat.listen("My sister Mia lives in Hamburg.")
    turn = chat.listen("My sister is visiting!", labels={"emotion": "joy"}, strategy="impulse")
    chat.replied(turn.id, "Hide the biscuits!")

    why = answer(chat, "Why did you say that?")
    for part in ("is visiting", "as cheerful", "Hamburg", "playful ideas", "Hide the biscuits"):
        assert part in why
    assert "spielerischen Einfällen" in answer(chat, "Warum hast du das gesagt?")


def test_the_character_counts_how_it_has_felt(chat):
    for emotion in ("joy", "joy", "sadness"):
        chat.replied(chat.listen("Hello").id, "Hello", labels={"emotion": emotion})
    assert "cheerful (2), sad (1)" in chat.pipeline_search("How have you been feeling this week?")
    assert "period" in PIPELINE_SEARCH_TOOL["function"]["parameters"]["properties"]


def test_a_step_that_never_reports_differs_from_one_that_found_nothing(chat):
    question, turn = "Has the tribunal objected to anything lately?", chat.listen("Hello")
    assert "has ever reported" in answer(chat, question)
    with chat.log.span("Tribunal", turn_id=turn.id) as span:
        chat.log.write("tribunal", "all is well", turn_id=turn.id, span_id=span)
    assert "found nothing" in answer(chat, question)
    chat.log.write("tribunal", "too rude", turn_id=turn.id, warning=True)
    assert answer(chat, question) == "tribunal objected: “too rude”"


def test_the_logs_own_rows_copy_no_words(chat):
    for _ in range(2):
        chat.replied(chat.listen("My sister Quilla lives in Zanzibar.").id, "Quilla must love it.")
    work_off(chat)
    rows = [line for line in chat.log.search(limit=200) if line.kind != "raw_turn"]
    assert {"perception", "ei", "recall", "planning", "reply", "digest"} <= {r.node for r in rows}
    assert "quilla" not in repr(rows).lower()


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ({"step": "planning", "note": "x"}, InvalidInput),
        ({"step": "router", "note": "x" * 1001}, InvalidInput),
        ({"step": "router", "note": "x", "data": {"a": "x" * 9000}}, InvalidInput),
        ({"step": "router", "note": "x", "data": {"a": object()}}, InvalidInput),
        ({"step": "router", "note": "x", "kind": "raw_turn"}, InvalidInput),
        ({"step": "router", "note": "x", "turn_id": "unknown"}, NotFound),
    ],
)
def test_a_hosts_row_is_checked(chat, arguments, error):
    with pytest.raises(error):
        chat.log.write(**arguments)


def test_an_initiative_is_claimed_once_and_its_outcome_is_logged(chat):
    topic = chat.regulation.add_topic("reminder", "dentist", "Ask about the dentist.")
    assert [each.id for each in chat.regulation.initiatives()] == [topic.id]
    chat.regulation.claim(topic.id)
    with pytest.raises(InvalidInput):
        chat.regulation.claim(topic.id)
    assert chat.regulation.report(topic.id, "done").state == "done"
    assert chat.log.search("initiative")[-1].content["state"] == "done"


def test_a_note_to_self_waits_for_its_subject(chat):
    chat.regulation.add_topic("note", "father", "Go gently here.")
    assert "Go gently" not in chat.listen("Lovely weather today.").prompt
    assert "Go gently" in chat.listen("My father called.").prompt


@pytest.mark.parametrize(("tics", "noticed"), [(4, False), (5, True)])
def test_a_plain_tic_is_noticed_without_waiting_for_fifty_replies(chat, tics, noticed):
    varied = [f"{THINGS[n % 13]} {THINGS[n % 7]} again." for n in range(20 - tics)]
    talk(chat, [*varied, *(f"Oh how lovely, {thing}." for thing in THINGS[:tics])])
    work_off(chat)

    assert any(r.dimension == "opening" for r in chat.regulation.resolutions()) == noticed
