import logging
from dataclasses import replace

from pixie.ei.gravitation import EmotionalMemory, strongest_pulls
from pixie.ei.labels import Labels
from pixie.ei.past import PastTurn
from pixie.ei.register import Register
from pixie.ei.style import style_scores
from pixie.ei.turn import (
    Emotion,
    EventSource,
    InternalPersonality,
    after_reply,
    before_reply,
    gravitate,
    read_user,
)

GLAD = [PastTurn("assistant", "joy", 0.5)]
SAD_MEMORY = EmotionalMemory(1, "sadness", cosine=0.625, age_days=0, weight=1.0, arousal=0.8)


def test_the_user_is_read_from_labels_text_and_past():
    user = read_user(Labels("kummer", 0.8), "ey digga", [PastTurn("user", "joy", 0.6)])
    assert user.emotion == Emotion(
        "despair", 0.8, "emotional", emotions_vector="crash", vector_basis="measured"
    )
    assert [entry.emotion for entry in user.history] == ["despair", "joy"]


def test_kept_scores_of_the_same_role_carry_the_style():
    slang = style_scores("ey digga das ist krass")

    def style_after(role):
        return read_user(Labels(), "Gut", [PastTurn(role, style=slang)]).emotion.language_style

    assert (style_after("user"), style_after("assistant")) == ("youthful", "casual")


def test_the_register_follows_whoever_spoke_last():
    user = Emotion(mode="philosophical", relationship_dynamic="distance", language_style="formal")
    start = InternalPersonality()
    assert before_reply(start, user, []).register == Register(0.51, 0.3)
    assert before_reply(start, user, [], EventSource.CHARACTER).register == Register()


def test_a_memory_colours_the_character_and_can_take_the_lead():
    internal = before_reply(InternalPersonality(), Emotion(), GLAD)
    assert gravitate(internal, [SAD_MEMORY]).history[1] == ("sadness", 0.3, 0.4)
    assert gravitate(internal, [SAD_MEMORY] * 3).history[0] == ("sadness", 0.6, 0.4)
    assert gravitate(internal, [SAD_MEMORY] * 2).emotion.emotion == "sadness"


def test_old_distant_and_neutral_memories_do_not_pull():
    changes = [{"age_days": 180}, {"cosine": 0.49}, {"emotion": "neutral"}, {"long_term": True}]
    assert not strongest_pulls(replace(SAD_MEMORY, **change) for change in changes)


def test_a_memory_from_the_future_gains_nothing():
    assert strongest_pulls([replace(SAD_MEMORY, age_days=-900)])[0].strength == 0.5


def test_only_the_ten_nearest_long_term_memories_are_candidates():
    heavy = replace(SAD_MEMORY, long_term=True, cosine=0.9)
    nearer = replace(heavy, cosine=0.95, weight=0.1)
    assert strongest_pulls([heavy, *[nearer] * 9])
    assert not strongest_pulls([heavy, *[nearer] * 10])


def test_the_reply_sets_the_emotion_and_leaves_the_register():
    internal = InternalPersonality(register=Register(0.7, 0.7))
    after = after_reply(internal, Labels("sadness", 0.3), "I miss that too", GLAD)
    assert (after.emotion.emotion, after.emotion.mode) == ("sadness", "emotional")
    assert after.register == internal.register


def test_a_first_neutral_turn_logs_nothing_alarming(caplog):
    caplog.set_level(logging.INFO)
    internal = before_reply(InternalPersonality(), read_user(Labels(), "Hi", []).emotion, [])
    assert gravitate(internal, [SAD_MEMORY]) == internal
    assert not caplog.records


def test_an_unknown_label_is_logged_on_one_short_line(caplog):
    read_user(Labels(tone="wry\n" * 999), "Hi", [])
    [line] = caplog.text.splitlines()
    assert "tone 'wry" in line
    assert len(line) < 200
