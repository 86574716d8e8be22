from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import TypeAdapter

from pixie.ei.labels import Labels
from pixie.regulation.clusters import Situation
from pixie.regulation.corrections import Correction, LastReply, correct
from pixie.regulation.directives import LONGEST, MOST, directive_in
from pixie.regulation.planning import plan
from pixie.regulation.review import review
from pixie.regulation.topics import new_topic
from pixie.text.languages import Language
from tests.regulation.talk import MINUTE, NOW, Talk, habit, too_much_impulse

IMPULSE = too_much_impulse().formed("strategy")
OPENING = habit("Oh, my dear, {}", "opening")
HEALTH = Talk().add(2, signals=("isolating",)).formed("isolation")
ENGLISH = {"language": Language.ENGLISH}


def planned(resolutions):
    return plan("t", Situation(), resolutions, now=NOW, **ENGLISH)


def told(signal, *resolutions, text="…", id="m", reply="Fine.", **more):
    last = LastReply(reply, planned(resolutions))
    options = {"last": last, "reply_count": 50, "now": NOW, "resolutions": resolutions}
    return correct(id, text, [signal], **options, **ENGLISH, **more)


def test_keep_doing_that_strengthens_what_shaped_the_last_reply_once():
    [stronger] = told("keep_doing", IMPULSE).resolutions
    assert stronger.strength == 0.78
    assert told("keep_doing", stronger).resolutions == ()


def test_an_objection_weakens_and_a_second_one_deactivates():
    [weaker] = told("stop_doing", IMPULSE).resolutions
    assert (weaker.strength, weaker.active) == (0.38, True)
    assert told("stop_doing", weaker, id="next").resolutions[0].ending == "rejected"


def test_an_objection_spares_health_and_the_cure_for_the_tic_that_was_objected_to():
    assert told("stop_doing", HEALTH, OPENING, reply="Oh my dear, no.").resolutions == ()


def test_praise_waits_for_the_next_run_and_odd_today_brings_it_forward():
    assert told("praise", IMPULSE) == Correction()
    assert told("odd_today", IMPULSE) == Correction(reflect_now=True)


@pytest.mark.parametrize(
    ("text", "forbidden"),
    [
        ("Stop calling me darling", ["darling"]),
        ("Please don’t call me honey or sweetie anymore, ok?", ["honey", "sweetie"]),
        ("Could you not call me your little star?", ["little star"]),
        ("I hate it when you say absolutely all the time.", ["absolutely"]),
        ('Never use the word "delve" again.', ["delve"]),
        ("Don't start with 'I hear you'.", ["i hear you"]),
        ('Call me "Ana", not "darling".', ["darling"]),
        ('Don\'t call me "Annie", call me "Ana".', ["annie"]),
        ("Nenn mich bitte nicht mehr Schatz!", ["schatz"]),
        ("Hör auf, mich ständig Süße zu nennen.", ["süsse"]),
        ("Sag nicht immer „mein Lieber“.", ["mein lieber"]),
        ("Ich will nicht, dass du mich Mausi nennst.", ["mausi"]),
        ("Kannst du aufhören, mich Chef zu nennen?", ["chef"]),
        ("Stop calling me that.", []),
        ("Don't say things like that.", []),
        ("Nenn mich nicht so.", []),
        ("Don't call me at night", []),
        ("Don't stop calling me darling", []),
        ("Hör nicht auf, mich Schatz zu nennen", []),
        ('From now on call me "Captain".', []),
    ],
)
def test_forbidden_words_are_told_where_they_can_be(text, forbidden):
    assert list(directive_in(text, "m", NOW).forbidden) == forbidden


@pytest.mark.parametrize(
    ("text", "no_emoji", "no_question"),
    [
        ("Hör auf, Emojis zu benutzen.", True, False),
        ("I don't mind emojis", False, False),
        ("Use more emojis, not fewer", False, False),
        ("Stop ending every message with a question", False, True),
        ("Bitte keine Gegenfragen", False, True),
    ],
)
def test_emoji_and_closing_questions_can_be_forbidden(text, no_emoji, no_question):
    directive = directive_in(text, "m", NOW)
    assert (directive.no_emoji, directive.no_closing_question) == (no_emoji, no_question)


def test_the_directive_is_the_sentence_that_asks():
    text = "I did not sleep. Please stop calling me darling. What do you think of the plan?"
    assert told("directive", text=text).directive.text == "Please stop calling me darling."


@given(st.text(min_size=1).map(lambda text: f'Stop "{text}” ' * 40))
def test_a_directive_stays_one_bounded_quotation(text):
    result = told("directive", text=text)
    line = result.directive.line(Language.ENGLISH)
    assert len(result.directive.text) <= LONGEST
    assert (line.count("“"), line.count("”"), len(line.splitlines())) == (1, 1, 1)
    adapter = TypeAdapter(Correction)
    assert adapter.validate_json(adapter.dump_json(result)) == result


def test_the_oldest_directive_makes_room():
    full = [directive_in(f"Don't say w{n}", "m", NOW - n * MINUTE) for n in range(MOST)]
    assert told("directive", text="Be brief", directives=full).dropped_directives == (full[-1].id,)
    assert told("directive", text=full[3].text, directives=full).dropped_directives == ()


def test_a_directive_can_be_taken_back():
    old = directive_in("Stop calling me darling", "m", NOW)
    result = told("directive", text="You can call me darling again.", directives=[old])
    assert result.dropped_directives == (old.id,)


def test_stop_reminding_me_closes_the_reminder_that_is_meant():
    topics = [new_topic("reminder", name, "Remind", 0.5, NOW) for name in ("dentist", "tax return")]

    def closed(text, reply):
        return [
            t.subject for t in told("stop_reminding", text=text, reply=reply, topics=topics).topics
        ]

    assert closed("Stop reminding me about my taxes", "The dentist!") == ["tax return"]
    assert closed("Stop reminding me", "Did you call the dentist?") == ["dentist"]
    assert closed("Stop reminding me", "Hello") == []


def test_review_lists_what_a_draft_breaks_and_how_to_retry():
    resolutions = [
        OPENING,
        habit("{} one step at a time", "phrase"),
        habit("{}?", "closing_question"),
    ]
    rules = [directive_in(text, "m", NOW) for text in ("Stop calling me hon", "Keine Emojis bitte")]
    strict = replace(planned(resolutions), question_allowed=False)

    def reviewed(draft):
        return review(draft, strict, resolutions, rules, **ENGLISH)

    result = reviewed("Oh my dear! One step at a time, Hon, right? 😊")
    assert [each.id for each in result.breaches] == [each.id for each in (*resolutions, *rules)]
    assert "Leave out “hon”." in result.retry
    assert reviewed("Honestly, oh my dear, take one step.").retry
    assert reviewed("Take one step, and oh my dear, rest.").retry is None


def test_a_retry_is_given_varied_first_words_that_lead_into_no_habit():
    opening = habit("That sounds like {}", "opening")
    drafts = (f"That sounds like plan {number}." for number in range(40))
    retries = {review(draft, planned([]), [opening], **ENGLISH).retry for draft in drafts}
    assert len(retries) == 5
    assert not any('"That sounds"' in retry for retry in retries)


def test_review_catches_an_isolating_draft_given_its_labels():
    labels = Labels(signals=("isolating",))
    assert review("Stay.", planned([HEALTH]), [HEALTH], labels=labels, **ENGLISH).breaches


@pytest.mark.parametrize(
    ("opening", "draft", "caught"),
    [
        ("I'm so glad {}", "I'm glad you came.", True),
        ("I'm so glad {}", "Oh, Ana, I am sorry.", False),
        ("I'm glad you {}", "Oh, Ana, I'm really glad you came.", True),
        ("Das klingt gut {}", "Das klingt ja sehr gut!", True),
        ("Das klingt gut {}", "Das klingt anstrengend.", False),
        ("Okay.", "Okay, here is my plan.", False),
    ],
)
def test_review_catches_a_thin_disguise_of_an_opening(opening, draft, caught):
    found = review(draft, planned([]), [habit(opening, "opening")], **ENGLISH)
    assert bool(found.breaches) == caught
