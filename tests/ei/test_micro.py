import pytest

from pixie.ei.history import Felt
from pixie.ei.micro import micro_instruction
from pixie.ei.mood import Mood
from pixie.ei.turn import Emotion, Personality
from pixie.ei.vocabulary import Dynamic, MoodVector
from pixie.text.languages import Language


def lines(arousal, vector="plateau", acts=(), dynamic="neutral", felt=1, language="en"):
    user = Personality(
        emotion=Emotion(arousal=arousal, relationship_dynamic=dynamic),
        history=(Felt("joy", 0.5, 0.5),) * felt,
        mood=Mood(MoodVector(vector)),
        speech_acts=acts,
    )
    return micro_instruction(user, Language(language))


@pytest.mark.parametrize(
    ("given", "cues"),
    [
        ((0.39,), ["no more than two sentences"]),
        ((0.4, "plateau", ("express_emotion",)), ["two or three"]),
        ((0.7, "plateau", ("express_emotion",)), ["short", "energy", "get it out"]),
        ((0.49, "plateau", ("cry_for_help",)), ["three", "exhausted"]),
        ((0.59, "crash"), ["three", "collapsed"]),
        ((0.6, "recovery", (), "neutral", 3), ["three", "better", "been through"]),
        (
            (0.9, "spiral", ("express_emotion", "cry_for_help"), "attack", 3),
            ["short", "energy", "worse", "hold on", "formulas", "been through", "composed"],
        ),
    ],
)
def test_the_lines_follow_the_users_state_in_order(given, cues):
    assert all(cue in line for cue, line in zip(cues, lines(*given), strict=True))


@pytest.mark.parametrize("language", Language)
def test_every_vector_and_dynamic_reads_differently(language):
    assert len({lines(0.2, vector, language=language)[-1] for vector in MoodVector}) == 9
    assert len({lines(0.2, dynamic=name, language=language)[-1] for name in Dynamic}) == 6
