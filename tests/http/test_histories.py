"""Front ends resend and rewrite the history. Only the wording that stood is remembered."""

from datetime import timedelta
from itertools import count

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from pixie.turn.resent import changes
from tests.http.support import FrontEnd, eventually, stored
from tests.library import import_file, new_chat, work_off, write_history

CAT, NICE = "My cat is called Mochi.", "What a lovely name for a cat!"
CITY, FAR = "I live in Lisbon.", "That is far from here."
JOB, HARD = "I work as a night nurse.", "That must be tiring."
GREETING = {
    "role": "assistant",
    "content": "*Nova looks up from her book.* Oh, there you are at last!",
}


@pytest.mark.parametrize("stream", [False, True])
def test_a_regeneration_replaces_the_reply(front, chat, stream):
    front.talk(CAT, NICE, CITY, FAR)
    front.send(CAT, NICE, CITY, gets="By the sea!", stream=stream)

    assert stored(chat) == [CAT, NICE, CITY, "By the sea!"]


def test_a_swipe_back_restores_the_earlier_reply(front, chat):
    for reply in (NICE, "Mochi!", "A cat!"):
        front.send(CAT, gets=reply)
    front.send(CAT, NICE, CITY, gets=FAR)

    assert stored(chat) == [CAT, NICE, CITY, FAR]


@pytest.mark.parametrize("edited", ["I live in Porto.", "Guess what I had for lunch."])
def test_an_edit_replaces_the_message_and_its_reply(front, chat, edited):
    front.talk(CAT, NICE, CITY, FAR)
    front.send(CAT, NICE, edited, gets="Oh?")

    assert stored(chat) == [CAT, NICE, edited, "Oh?"]


def test_going_back_to_the_wording_before_an_edit_restores_it(front, chat):
    front.talk(CAT, NICE, CITY, FAR)
    front.send(CAT, NICE, "I live in Porto.")
    front.send(CAT, NICE, CITY, FAR, JOB, gets=HARD)

    assert stored(chat) == [CAT, NICE, CITY, FAR, JOB, HARD]


def test_edits_amid_the_history_count_once(front, chat):
    front.talk(CAT, NICE, CITY, FAR, JOB, HARD)
    history = ["My cat is called Miso.", NICE, "I am from Porto.", "Sunny!", JOB, HARD]
    front.talk("Thanks.", "Of course.", "Bye.", "Sleep well.", before=history)

    assert sorted(stored(chat)) == sorted(
        [*history, "Thanks.", "Of course.", "Bye.", "Sleep well."]
    )


def test_editing_an_early_message_keeps_what_was_said_after_it(front, chat):
    front.talk(CAT, NICE, CITY, FAR, JOB, HARD)
    front.talk("I live in Porto.", "Sunny!", "Very.", "Good.", before=[CAT, NICE])

    assert stored(chat) == [CAT, NICE, JOB, HARD, "I live in Porto.", "Sunny!", "Very.", "Good."]


def test_a_branch_erases_nothing_and_repeats_nothing(front, chat):
    front.talk(CAT, NICE, CITY, FAR, JOB, HARD)
    front.send(CAT, NICE, CITY, gets="Not this one.")
    front.send(CAT, NICE, CITY, gets="By the sea!")
    front.talk("Yes.", "Lucky you.", "I am.", "Good.", before=[CAT, NICE, CITY, "By the sea!"])
    front.send(CAT, NICE, CITY, FAR, JOB, HARD, "It is.", gets="Rest.")

    branch = ["By the sea!", "Yes.", "Lucky you.", "I am.", "Good."]
    assert stored(chat) == [CAT, NICE, CITY, FAR, JOB, HARD, *branch, "It is.", "Rest."]


def test_the_same_words_said_again_are_a_new_message(front, chat):
    said = ["ok", "Sure."] * 3 + [CAT, "Sure.", "ok", "Sure."]
    front.talk(*said)

    assert stored(chat) == said


@pytest.mark.parametrize("window", [1, 2, 3, 4])
def test_a_truncated_history_erases_nothing(front, chat, window):
    history = [("user", CAT), ("assistant", NICE), ("user", "ok"), ("assistant", FAR)]
    history += [("user", JOB), ("assistant", HARD), ("user", "ok"), ("assistant", "Bye.")]
    sent = [{"role": role, "content": text} for role, text in history]
    for at in range(1, len(sent), 2):
        front.send(*sent[max(at - window, 0) : at], gets=history[at][1])

    # Shown nothing else, the second "ok" cannot be told from a retry of the first.
    lost = {"ok", FAR} if window == 1 else set()
    assert [t for t in stored(chat) if t not in lost] == [t for _, t in history if t not in lost]


@pytest.mark.parametrize("before", [[], [GREETING]])
@pytest.mark.parametrize("hello", ["Hello!", "Hey, you."])
def test_two_chats_that_begin_alike_do_not_damage_each_other(front, chat, before, hello):
    first, second = ["Hi", "Hello!", CAT, NICE], ["Hi", hello, CITY, FAR]
    front.talk(*first, before=before)
    front.talk(*second, before=before)
    front.send(*before, *first, JOB, gets=HARD)
    front.send(*before, *second, "Bye.", gets="Bye!")

    assert stored(chat) == [*first, *second, JOB, HARD, "Bye.", "Bye!"]


def test_two_chats_may_run_alike_for_a_while(front, chat):
    alike = ["Hi", "Hello!", "How are you today?", "Fine, thank you."]
    front.talk(*alike, CAT, NICE)
    front.talk(*alike, CITY, FAR)

    assert stored(chat) == [*alike, CAT, NICE, *alike, CITY, FAR]


def test_two_chats_begun_at_once_with_a_mere_hello_keep_their_messages(front, chat):
    front.send("Hi", gets="Hello!")
    front.talk(CAT, NICE, before=["Hi", "Hello!"])
    front.talk(CITY, FAR, before=["Hi", "Hello!"])

    assert stored(chat) == ["Hi", "Hello!", CAT, NICE, CITY, FAR]


def test_a_new_chat_erases_nothing(front, chat):
    front.send(GREETING, CITY, gets=FAR)
    front.send(GREETING, "I live in Porto.", gets="Sunny!")

    assert stored(chat) == [CITY, FAR, "I live in Porto.", "Sunny!"]


def test_the_same_opening_on_another_day_is_another_chat(front, chat, monkeypatch):
    monkeypatch.setattr(changes, "SAME_SITTING", timedelta(0))
    front.send("Good night!", gets="Sleep well.")
    front.send("Good night!", gets="Sweet dreams.")

    assert stored(chat) == ["Good night!", "Sleep well.", "Good night!", "Sweet dreams."]


def test_a_chat_that_pixie_joins_midway_is_followed_from_there(front, chat):
    front.send(CAT, NICE, CITY, gets="Far.")
    front.send(CAT, NICE, CITY, gets=FAR)
    front.talk("I live in Lisboa.", FAR, JOB, HARD, before=[CAT, NICE])

    assert stored(chat) == ["I live in Lisboa.", FAR, JOB, HARD]


def test_an_imported_chat_goes_on_without_being_stored_twice_or_erased(front, chat, tmp_path):
    lines = [(1, "user", CAT), (1, "assistant", NICE), (1, "user", CITY), (1, "assistant", FAR)]
    import_file(chat, write_history(tmp_path / "old.jsonl", lines))
    front.send(CAT, NICE, CITY, FAR, JOB, gets=HARD)
    front.send(CAT, NICE, "I live in Porto.", gets="Sunny!")

    assert stored(chat) == [CAT, NICE, CITY, FAR, JOB, HARD, "I live in Porto.", "Sunny!"]


def test_a_forgotten_message_does_not_return_with_the_history(front, chat):
    front.talk(CAT, NICE, CITY, FAR, JOB, HARD)
    chat.data.forget_messages(chat.recall(CITY, k=1)[0].message_ids)
    front.send(CAT, NICE, CITY, FAR, JOB, HARD, "Bye.", gets="Bye!")

    assert stored(chat) == [CAT, NICE, FAR, JOB, HARD, "Bye.", "Bye!"]


@pytest.mark.parametrize(
    ("talk", "resent", "after"),
    [
        ([FAR, JOB, HARD], [FAR, JOB, HARD, "Bye."], [FAR, JOB, HARD, "Bye."]),
        ([FAR], [FAR, "Bye."], [FAR, "Bye."]),
        ([FAR], [], []),
        ([FAR, JOB, HARD], [FAR, JOB, HARD, CITY], [FAR, JOB, HARD, CITY]),
    ],
)
def test_a_correction_stands_although_the_front_end_resends_the_old_words(
    front, chat, talk, resent, after
):
    front.talk(CAT, NICE, CITY, *talk)
    work_off(chat)
    wrong = next(memory for memory in chat.views.memories() if memory.text == CITY)
    chat.data.correct_memory(wrong.id, "I live in Porto.")
    front.send(CAT, NICE, CITY, *resent, gets="I see.")

    assert stored(chat) == [CAT, NICE, "I live in Porto.", *after, "I see."]


@pytest.mark.parametrize("kept", [[], ["What a "]])
def test_an_aborted_stream_leaves_what_the_front_end_kept(front, chat, model, kept):
    cancelled = model.cancelled
    model.script.append({"content": NICE, "hangs": True})
    with front.create(CAT, stream=True) as stream:
        next(stream)
    eventually(lambda: model.cancelled > cancelled)
    assert stored(chat) == [CAT]

    front.send(CAT, *kept, *[CITY] * len(kept), gets=FAR)

    assert stored(chat) == ([CAT, "What a", CITY, FAR] if kept else [CAT, FAR])


@pytest.mark.parametrize(
    "nudge", [[], [{"role": "system", "content": "[Continue your last message.]"}]]
)
def test_a_continued_reply_is_one_message(front, chat, nudge):
    front.send(CAT, gets="What a lovely")
    front.send(CAT, "What a lovely", *nudge, gets=" name for a cat!")

    assert stored(chat) == [CAT, NICE]


def test_a_restarted_server_still_knows_the_chat(front, chat, serve, model, transport):
    front.talk(CAT, NICE, CITY, FAR)
    with serve() as url:
        FrontEnd(url, chat, model, transport).send(CAT, NICE, "I live in Porto.", gets="Sunny!")

    assert stored(chat) == [CAT, NICE, "I live in Porto.", "Sunny!"]


def test_an_ordinary_turn_and_a_retry_erase_nothing(front, chat, monkeypatch):
    monkeypatch.delattr(type(chat.data), "forget_messages")
    front.send(CAT, gets="Oh!\n\nLovely. ")
    for _ in range(2):
        assert front.send(CAT, "Oh!\nLovely.", CITY, gets=FAR) == FAR

    assert stored(chat) == [CAT, "Oh!\n\nLovely.", CITY, FAR]


STEPS = st.tuples(st.integers(0, 1), st.sampled_from(["say", "ok", "swipe", "back", "edit"]))


@settings(max_examples=8, phases=[Phase.generate])
@given(steps=st.lists(STEPS, min_size=6, max_size=12), window=st.sampled_from([5, 99]))
def test_whatever_is_done_in_two_chats_the_store_holds_what_stood(
    pixie, url, _model, transport, steps, window
):
    chat, numbers = new_chat(pixie), count()
    front = FrontEnd(url, chat, _model, transport)
    chats = [[CAT, NICE, CITY, FAR], [JOB, HARD, "And I like to swim in the sea.", "Brr."]]
    for history in chats:
        front.talk(*history)
    for which, step in steps:
        history = chats[which]
        if step == "back":
            front.send(*history[:-1][-window:])
        del history[len(history) - {"swipe": 1, "edit": 2}.get(step, 0) :]
        if step != "swipe":
            history.append("ok" if step == "ok" else f"Message {next(numbers)}.")
        history.append(front.send(*history[-window:]))

    assert sorted(stored(chat)) == sorted(chats[0] + chats[1])


def test_corrected_words_that_are_said_again_stay_as_they_were_said(front, chat):
    front.talk(CAT, NICE, CITY, FAR, JOB, HARD)
    work_off(chat)
    wrong = next(memory for memory in chat.views.memories() if memory.text == CITY)
    chat.data.correct_memory(wrong.id, "I live in Porto.")
    later = [CITY, "Back again, then?", "Yes, since May.", "Welcome home."]
    front.talk(*later, before=[CAT, NICE, CITY, FAR, JOB, HARD])

    assert stored(chat) == [CAT, NICE, "I live in Porto.", FAR, JOB, HARD, *later]
