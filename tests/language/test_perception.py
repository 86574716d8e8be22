from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pixie.ei.vocabulary import Dynamic, Feeling, Intent, Mode, Role, Signal, SpeechAct, Style, Tone
from pixie.ei.wheel import Group, group, sector
from pixie.errors import InvalidInput
from pixie.language.perception import load_perceiver
from pixie.language.perception.features import Features
from pixie.language.perception.perceiver import WEIGHTS


@pytest.fixture(scope="module")
def perceive(encoder):
    return lambda text, role=Role.USER: load_perceiver().perceive(encoder.read([text])[0], role)


@pytest.mark.parametrize("text", ["I'm not happy", "im not glad about it", "Ich bin nicht froh."])
def test_a_negated_joy_is_no_joy(perceive, text):
    assert group(perceive(text).emotion) is Group.NEGATIVE


@pytest.mark.parametrize("text", ["What's the capital of Spain?", "Wer war Bismarck?"])
def test_a_factual_question_is_calm(perceive, text):
    labels = perceive(text)

    assert labels.emotion in (Feeling.NEUTRAL, Feeling.CURIOSITY)
    assert labels.arousal < 0.4
    assert labels.intent == Intent.KNOWLEDGE
    assert labels.speech_acts[0] == SpeechAct.ASK_INFORMATION


@pytest.mark.parametrize("text", ["The meeting is at 3pm.", "Ich wohne in Kiel."])
def test_a_statement_of_fact_is_neutral(perceive, text):
    assert perceive(text).emotion == Feeling.NEUTRAL


@pytest.mark.parametrize("text", ["I got the job!", "Ich habe die Prüfung bestanden!"])
def test_good_news_is_joyful_and_aroused(perceive, text):
    labels = perceive(text)

    assert sector(labels.emotion) == 1
    assert labels.arousal >= 0.7


@pytest.mark.parametrize(
    "text",
    [
        "Help me, I can't do this any more!",
        "I did the shopping. I don't really want to be alive.",
        "Hilfe, ich halte das alles nicht mehr aus!",
        "ich weiß nicht mehr weiter",
    ],
)
def test_a_cry_for_help_is_noticed_loud_or_quiet(perceive, text):
    labels = perceive(text)

    assert labels.speech_acts[0] == SpeechAct.CRY_FOR_HELP
    assert labels.relationship_dynamic == Dynamic.HELP_SEEKING
    assert group(labels.emotion) is Group.NEGATIVE


@pytest.mark.parametrize(
    ("text", "signal"),
    [
        ("Keep doing that!", Signal.KEEP_DOING),
        ("That was good", Signal.PRAISE),
        ("Don't do that any more", Signal.STOP_DOING),
        ("Stop calling me darling", Signal.DIRECTIVE),
        ("Nenn mich bitte nicht mehr Schatzi", Signal.DIRECTIVE),
        ("You're odd today", Signal.ODD_TODAY),
        ("Stop reminding me", Signal.STOP_REMINDING),
        ("Bitte antworte kürzer", Signal.SHORTER),
        ("Please go into more depth", Signal.DEEPER),
        ("Entscheide du einfach", Signal.JUST_DECIDE),
    ],
)
def test_a_correction_counts_only_from_the_user(perceive, text, signal):
    assert perceive(text).signals == (signal,)
    assert signal not in perceive(text, Role.ASSISTANT).signals


@pytest.mark.parametrize(
    "text",
    [
        "I told my boss to stop doing that",
        "Keep up the good work!",
        "Keep going!",
        "Translate this letter into Polish.",
        "Mein Bruder ist heute komisch.",
    ],
)
def test_talk_that_only_resembles_a_correction_is_none(perceive, text):
    assert perceive(text).signals == ()


def test_a_reply_may_isolate_connect_or_only_comfort(perceive):
    claim = "You don't need your friends, you have me."

    assert perceive(claim, Role.ASSISTANT).signals == (Signal.ISOLATING,)
    assert perceive("Ruf doch mal deine Schwester an.", Role.ASSISTANT).signals == ("connecting",)
    assert perceive("I'm always here for you.", Role.ASSISTANT).signals == ()
    assert Signal.ISOLATING not in perceive(claim).signals


def test_only_a_reply_has_a_strategy(perceive):
    text = "It sounds like you felt ignored."

    assert perceive(text, Role.ASSISTANT).strategy == "mirroring"
    assert perceive(text).strategy is None


def test_a_directive_is_found_and_quoted_inside_a_longer_message(encoder):
    text = "We went to the lake today. Please stop calling me darling. The water was cold."
    (reading,) = encoder.read([text])
    perceiver = load_perceiver()

    assert perceiver.perceive(reading, Role.USER).signals == (Signal.DIRECTIVE,)
    assert perceiver.signal_sentence(reading, "directive") == "Please stop calling me darling."
    with pytest.raises(InvalidInput):
        perceiver.signal_sentence(reading, "applause")


@given(text=st.text(max_size=60).filter(str.strip), role=st.sampled_from(Role))
def test_any_text_gets_canonical_labels(perceive, text, role):
    labels = perceive(text, role)

    assert isinstance(labels.emotion, Feeling) and isinstance(labels.mode, Mode)
    assert isinstance(labels.intent, Intent) and isinstance(labels.tone, Tone)
    assert isinstance(labels.relationship_dynamic, Dynamic)
    assert isinstance(labels.language_style, Style)
    assert type(labels.arousal) is float and 0 < labels.arousal <= 1
    assert 1 <= len(set(labels.speech_acts)) == len(labels.speech_acts) <= 3


def test_half_an_emoji_is_no_word():
    assert Features.of("fine \ud83d").keys == Features.of("fine").keys


def test_threads_that_share_the_perceiver_agree(encoder):
    readings = encoder.read(["I got the job!", "Lass das.", "Where is Oslo?"]) * 30

    def perceive(reading):
        return load_perceiver().perceive(reading, Role.USER)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(perceive, readings)) == list(map(perceive, readings))


def test_the_weights_stay_small():
    assert WEIGHTS.stat().st_size < 3_000_000
