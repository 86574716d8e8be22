import pytest

from pixie.ei.plausibility import plausible_style
from pixie.ei.style import detected_style, style_scores


def test_each_slang_word_scores():
    assert style_scores("ey digga das ist krass") == (3, -8, 0, 1, 11)


@pytest.mark.parametrize(
    ("text", "style"),
    [
        ("digga krass", "youthful"),
        ("bruh that is lowkey sus", "youthful"),
        ("nice to know you are safe", "casual"),
        ("Dear Sir, I would be grateful if you could kindly send me the file.", "formal"),
        ("Sehr geehrte Frau Roth, könnte ich Sie morgen um einen Termin bitten.", "formal"),
        ("The scheduler serialises concurrent transactions with advisory locks.", "technical"),
        ("Die Datenbankverbindung nutzt eine asynchrone Warteschlange für die Last.", "technical"),
        ("I am SO VERY tired of it... why!! why!!", "emotional"),
    ],
)
def test_styles_are_told_apart_in_both_languages(text, style):
    assert detected_style([style_scores(text)]) == style


def test_a_marker_with_punctuation_attached_does_not_count():
    assert style_scores("das ist krass!") == style_scores("das ist gross!")


def test_little_evidence_is_neutral():
    assert detected_style([]) == detected_style([(1, 1, 0, 0, 0)]) == "neutral"


def test_only_the_last_five_messages_count():
    assert detected_style([(0, 99, 0, 0, 0), *[(1, 0, 0, 0, 0)] * 5]) == "casual"


@pytest.mark.parametrize(
    ("scores", "profile", "style"),
    [
        ((3, 2, 1, 0, 0), "Sehr Analytisch", "technical"),
        ((3, 2, 0, 0, 0), "analytical", "casual"),
        ((4, 2, 1, 0, 0), "analytical", "casual"),
        ((2, 3, 0, 0, 0), "informal", "casual"),
        ((3, 3, 0, 0, 0), "", "casual"),
    ],
)
def test_the_profile_settles_only_a_close_result(scores, profile, style):
    assert detected_style([scores], profile) == style


@pytest.mark.parametrize(
    ("emotion", "arousal", "tone", "perceived", "style"),
    [
        ("anger", 0.5, "factual", "neutral", "neutral"),
        ("joy", 0.5, "sachlich", "emotional", "casual"),
        ("neutral", 0.9, "direct", "emotional", "casual"),
        ("joy", 0.5, "direct", "emotional", "emotional"),
        ("joy", 0.7, "direct", "", "casual"),
        ("joy", 0.5, "direct", "formell", "formal"),
    ],
)
def test_the_detected_style_replaces_an_implausible_one(emotion, arousal, tone, perceived, style):
    assert plausible_style(emotion, arousal, tone, perceived=perceived, detected="casual") == style
