from pixie.ei.vocabulary import Feeling
from pixie.ei.wheel import Group, default_arousal, distance, fade_rate, group, sector


def test_each_sector_holds_two_emotions():
    sectors = [sector(feeling) for feeling in Feeling if feeling is not Feeling.NEUTRAL]
    assert sorted(sectors) == sorted(2 * list(range(1, 9)))


def test_distance_goes_round_the_wheel():
    assert [distance("joy", other) for other in ("hope", "kummer", "neutral")] == [1, 4, None]


def test_surprise_is_neither_positive_nor_negative():
    assert [group(name) for name in ("hope", "shock", "ekel")] == list(
        map(Group, ("positive", "neutral", "negative"))
    )


def test_an_unknown_emotion_is_not_the_emotion_neutral():
    assert (default_arousal("wanderlust"), fade_rate("wanderlust")) == (0.5, 0.05)
    assert default_arousal("neutral") == 0.2
