import pytest

from pixie import Pixie
from pixie.errors import InvalidInput
from tests.adaptation.support import CHESS, ago, say
from tests.adaptation.test_learning import BOOKS, WORK

GARDEN = [
    "The tomatoes in my garden are finally ripe this week.",
    "I planted beans and lettuce beside the tomato bed.",
]
HEADING = "Where you left off"


def test_three_changes_of_subject_raise_the_signal_in_any_process(chat, servers):
    turns = [say(chat, text) for text in (*CHESS[:2], *WORK[1:3], *BOOKS[:2], GARDEN[0])]
    assert not any(turn.drift for turn in turns)

    assert not say(chat, GARDEN[1], conversation="elsewhere").drift
    with Pixie(servers) as other:
        assert say(other.pair(*chat.key), GARDEN[1], id="last").drift
    assert say(chat, GARDEN[1], id="last").drift


def test_another_subject_on_another_day_is_no_drift(chat):
    days = enumerate((CHESS[:2], WORK[1:3], BOOKS[:2], GARDEN))
    turns = [say(chat, text, said_at=ago(days=9 - n)) for n, texts in days for text in texts]
    assert not any(turn.drift for turn in turns)


def test_each_checkpoint_is_injected_once(chat):
    for text in (*CHESS[:3], *BOOKS[:3]):
        say(chat, text)
    chess, books = chat.adaptation.split()
    assert "chess" in chess.subject[0]
    assert HEADING not in say(chat, "Anyway.", conversation="unrelated").prompt

    for thread, own, other in ((chess, "chess", "novel"), (books, "novel", "chess")):
        first = say(chat, "Let us go on.", id=thread.id, conversation=thread.conversation)
        assert own in first.changing_prompt
        assert other not in first.changing_prompt
        assert HEADING not in say(chat, "Well then.", conversation=thread.conversation).prompt
        again = say(chat, "Let us go on.", id=thread.id, conversation=thread.conversation)
        assert again.prompt == first.prompt
    assert [thread.archived for thread in chat.adaptation.split()] == [True, True]


def test_a_checkpoint_falls_with_a_message_that_it_quotes(chat):
    turns = [say(chat, text) for text in (*CHESS[:3], *BOOKS[:3])]
    chat.adaptation.split(into=["chess", "books"])
    chat.data.forget_messages([turns[0].id])

    assert [thread.conversation for thread in chat.adaptation.threads()] == ["books"]


@pytest.mark.parametrize("into", [None, ["a", "a"], "ab", ["a", "b", "c"]])
def test_a_split_needs_something_to_split_and_two_names(chat, into):
    say(chat, CHESS[0])
    with pytest.raises(InvalidInput):
        chat.adaptation.split(into=into)
