from hypothesis import given
from hypothesis import strategies as st

from pixie.ei.history import emotion_history
from pixie.ei.past import PastTurn
from pixie.ei.vocabulary import Feeling

turns = st.lists(
    st.builds(
        PastTurn,
        st.sampled_from(["user", "assistant"]),
        st.sampled_from([*Feeling, "wut", "wanderlust", "", None]),
        st.none() | st.floats(-1, 2),
    ),
    max_size=30,
)


@given(turns)
def test_a_history_is_ranked_bounded_and_names_each_emotion_once(turns):
    history = emotion_history(turns, "user")
    weights = [entry.weight for entry in history]
    assert weights == sorted(weights, reverse=True)
    assert all(0.04 <= entry.weight <= 1 and 0 <= entry.arousal <= 1 for entry in history)
    assert len({Feeling.canonical(entry.emotion) for entry in history}) == len(history)


@given(turns)
def test_neutral_turns_and_the_other_role_age_nothing(turns):
    padding = [PastTurn("user", "neutral", 1.0), PastTurn("assistant", "rage", 1.0)]
    assert emotion_history(turns + padding, "user") == emotion_history(turns, "user")


def test_a_hundred_turns_count_beside_the_current_one():
    def emotions(later):
        turns = [PastTurn("user", "hope", 1.0)] + [PastTurn("user", "joy", 0.5)] * later
        return {entry.emotion for entry in emotion_history(turns, "user", turns[-1])}

    assert (emotions(99), emotions(100)) == ({"joy", "hope"}, {"joy"})
