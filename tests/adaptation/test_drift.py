import numpy as np

from pixie.adaptation.drift import Drift
from pixie.adaptation.gist import Gist
from pixie.adaptation.handoff import split
from pixie.memory.statement import Kind, Statement, Subject
from pixie.text.languages import Language

SUBJECTS = np.eye(8, dtype=np.float32)


def after(*turns, substance=1.0):
    drift = Drift()
    for subject in turns:
        for role in ("user", "assistant"):
            drift = drift.after(role, Gist(SUBJECTS[subject], substance))
    return drift


def test_three_changes_in_ten_turns_raise_the_signal():
    assert not after(0, 0, 1, 2).signals()
    assert after(0, 0, 1, 2, 0).signals()
    assert not after(0, 0, 1, 2, 0).signals(changes=4)


def test_a_change_is_forgotten_after_ten_turns():
    assert after(0, 1, 2, *[3] * 8).signals()
    assert not after(0, 1, 2, *[3] * 9).signals()


def test_an_aside_and_filler_change_nothing():
    aside = after(0).after("user", Gist(SUBJECTS[1], 1)).after("assistant", Gist(SUBJECTS[0], 1))
    assert aside.changes == after(0, 1, 2, 3, substance=0).changes == ()


def test_a_split_separates_two_interleaved_threads(talk):
    messages = talk(
        "I have to file my tax return this month.",
        "Do you have all your receipts for the tax office?",
        'My dog has been limping since his "long"\nwalk.',
        "Poor dog, a vet should look at that paw.",
        "I will call the accountant about my taxes on Monday.",
        "An accountant can find you some deductions.",
        "The vet says the dog has a thorn in his paw.",
        "Your dog will be running again soon.",
        "ok thanks",
    )
    plan = Statement(4, messages[4].reading.text, Subject.USER, 0.5, Kind.PLAN, topics=("tax",))
    taxes, dog = split(messages, [plan])
    assert (taxes.message_ids, dog.message_ids) == ((0, 1, 4, 5), (2, 3, 6, 7, 8))
    assert (taxes.subject, [point.message_id for point in taxes.open_points]) == (("tax",), [1, 4])
    assert "“My dog has been limping since his 'long' walk.”" in dog.lines(Language.ENGLISH)[1]
    assert "Thema: tax" in taxes.lines(Language.GERMAN)


def test_one_turn_cannot_be_split(talk):
    assert split(talk("I have to file my tax return.", "Good luck.", "ok"), []) is None
