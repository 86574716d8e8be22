from dataclasses import replace

import pytest

from pixie.errors import InvalidInput, NotFound
from pixie.store.database import sql
from pixie.store.experience import MODULATIONS
from pixie.store.jobs import Job
from tests.adaptation.support import CHESS, ago, history, say
from tests.library import command, pair_id, work_off

BRIEF, DEEP = "Keep it brief", "Take the room to go into depth"
WORK = [
    "My boss wants the quarterly report for the client by Friday.",
    "We had another long meeting about the project at the office.",
    "My colleague missed the deadline for our project report.",
    "The manager moved our team meeting about the budget again.",
    "I have to prepare a presentation for a client at work.",
]
BOOKS = [
    "I have just finished reading a novel by Virginia Woolf.",
    "The narrator in this novel keeps misleading the reader.",
    "I am reading a book of short stories by Alice Munro.",
    "The last chapter of that book changed the whole story.",
    "My favourite author has published a new novel this spring.",
]
NEW_WORK = "My boss gave our team a new project with a tight deadline."
NEW_BOOK = "I started reading a long Russian novel last night."


def teach(chat):
    for day, (work, book) in enumerate(zip(WORK, BOOKS, strict=True)):
        for text, request, signal, hour in (
            (work, "Shorter, please.", "shorter", 8),
            (book, "Go deeper.", "deeper", 1),
        ):
            at = ago(days=6 - day, hours=hour)
            say(chat, text, said_at=at)
            say(chat, request, signal, said_at=at, id=f"{signal}-{day}")
    work_off(chat, Job.REFLECT)


def weights(chat):
    return {m.shift["depth"]: m.weight for m in chat.adaptation.experience().modulations}


def test_short_about_work_and_deep_about_books_come_unasked(chat):
    teach(chat)
    work = say(chat, NEW_WORK, conversation="a")
    book = say(chat, NEW_BOOK, conversation="b")
    other = say(chat, "The tomatoes in my garden are finally ripe.", conversation="c")

    lines = [(BRIEF in turn.prompt, DEEP in turn.prompt) for turn in (work, book, other)]
    assert lines == [(True, False), (False, True), (False, False)]
    assert work.stable_prompt == book.stable_prompt == other.stable_prompt
    assert chat.adaptation.axes().depth == 0.5
    explained = "\n".join(map(str, chat.log.search("adaptation")))
    assert f"Modulation {work.modulations[0]} applied, learnt from the turns shorter-0" in explained


def test_an_unused_modulation_fades_and_a_used_one_does_not(chat):
    teach(chat)
    say(chat, NEW_WORK)
    work_off(chat, Job.REFLECT)

    assert weights(chat) == {-0.6: 0.5, 0.6: 0.49}


def test_like_modulations_fuse_and_survive_a_change_of_embedder(chat):
    teach(chat)
    with chat.path.services.database.transaction() as db:
        twins = [
            replace(m, id=m.id[::-1], embedder="old") for m in MODULATIONS.load(db, pair_id(chat))
        ]
        MODULATIONS.put(db, pair_id(chat), twins)
    work_off(chat, Job.REFLECT)

    assert len(chat.adaptation.experience().modulations) == 2
    assert BRIEF in say(chat, NEW_WORK).prompt


def test_a_modulation_falls_with_the_talk_it_was_learnt_from(chat):
    teach(chat)
    with chat.path.services.database.connect() as db:
        query = "SELECT external_id FROM messages WHERE pair_id = :pair AND text = :text"
        erased = sql(db, query, pair=pair_id(chat), text=WORK[0]).scalar_one()
    chat.data.forget_messages([erased])

    assert list(weights(chat)) == [0.6]
    assert not say(chat, NEW_WORK).modulations


def test_a_host_teaches_a_shift_over_more_than_one_conversation(chat):
    for text in WORK:
        assert chat.adaptation.observe(say(chat, text, said_at=ago(days=3)).id, confidence=0.8)
    work_off(chat)
    assert chat.adaptation.experience().waiting == 5

    chat.adaptation.observe(say(chat, WORK[1], conversation="next").id, confidence=0.8)
    work_off(chat, Job.REFLECT)
    assert "State what you remember" in say(chat, NEW_WORK, conversation="third").prompt


def test_feedback_that_favours_short_replies_becomes_a_modulation(chat):
    for n in range(40):
        at, short = ago(days=20 - n // 2), n % 2
        turn = say(chat, WORK[n % 5], conversation=str(n), said_at=at)
        chat.replied(turn.id, "That is a lot. " * (1 if short else 12), said_at=at)
        say(chat, "Nice." if short else "Hm.", *["praise"] * short, conversation=str(n), said_at=at)
    work_off(chat, Job.REFLECT)

    assert list(weights(chat)) == [-0.4]


@pytest.mark.parametrize("shift", [{}, {"depth": 0}, {"depth": 2}, {"depth": "1"}, {"mood": 1}])
def test_a_senseless_shift_is_refused(chat, shift):
    turn = say(chat, NEW_WORK)
    with pytest.raises(InvalidInput):
        chat.adaptation.observe(turn.id, **shift)
    with pytest.raises(NotFound):
        chat.adaptation.observe("unknown", depth=1)


def at_both_ends(chat, axis, text="I want to get better at chess."):
    """The same turn twice, which a repeated id makes possible."""
    for value in (0, 1):
        chat.adaptation.set_axes(**{axis: value})
        yield say(chat, text, id=text)
    chat.adaptation.set_axes(**{axis: 0.5})


def test_each_axis_changes_the_turn(chat, tmp_path):
    history(chat, tmp_path, [(9 - n, "user", text) for n, text in enumerate(CHESS)])

    shallow, deep = at_both_ends(chat, "depth")
    assert len(shallow.memories) < len(deep.memories)
    assert (BRIEF in shallow.prompt, DEEP in deep.prompt) == (True, True)
    quoting, condensing = at_both_ends(chat, "abstraction")
    assert (quoting.memories[0].via, condensing.memories[0].via) == ("direct", "association")
    fleeting, staying = at_both_ends(chat, "persistence")
    assert "Let a subject go" in fleeting.prompt
    assert "Stay with the subject" in staying.prompt
    checking, stating = at_both_ends(chat, "confidence")
    assert "ask whether it is still right" in checking.prompt
    assert "State what you remember" in stating.prompt


def test_exploration_draws_rarer_strategies(chat):
    turns = [list(at_both_ends(chat, "exploration", f"Lovely day number {n}.")) for n in range(20)]
    narrow, wide = (
        sum(turn.plan.weights[turn.plan.strategy] for turn in side)
        for side in zip(*turns, strict=True)
    )
    assert wide < narrow


def test_the_self_vector_is_set_for_a_character_whoever_talks_to_it(pixie, chat, servers):
    command(servers, "axes", "depth=0.9", "--character", chat.key.character)

    assert DEEP in say(pixie.pair("someone else", chat.key.character), NEW_WORK).prompt
    with pytest.raises(InvalidInput):
        chat.adaptation.set_axes(depth=-0.2)
