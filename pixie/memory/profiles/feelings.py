"""What occupies an actor now, and what their moods are like in general."""

from collections import Counter
from collections.abc import Sequence

from pixie.ei.vocabulary import Feeling, MoodVector
from pixie.ei.wheel import Group, group
from pixie.memory.profiles.draft import (
    ENOUGH_TURNS,
    Draft,
    clarity,
    common,
    leading_topics,
    varied,
)
from pixie.memory.profiles.material import Counts, Entry, Material, Node, Zone
from pixie.text.phrases import Words

_ADJECTIVES: dict[str, Words] = {
    Feeling.ENTHUSIASM: Words("enthusiastic", "begeistert"),
    Feeling.JOY: Words("cheerful", "fröhlich"),
    Feeling.GRATITUDE: Words("grateful", "dankbar"),
    Feeling.CONTENTMENT: Words("content", "zufrieden"),
    Feeling.STRESS: Words("stressed", "angespannt"),
    Feeling.UNCERTAINTY: Words("unsure", "unsicher"),
    Feeling.SURPRISE: Words("surprised", "überrascht"),
    Feeling.WONDER: Words("puzzled", "verwundert"),
    Feeling.DESPAIR: Words("desperate", "verzweifelt"),
    Feeling.SADNESS: Words("sad", "traurig"),
    Feeling.FRUSTRATION: Words("frustrated", "frustriert"),
    Feeling.DISAPPOINTMENT: Words("disappointed", "enttäuscht"),
    Feeling.RAGE: Words("furious", "wütend"),
    Feeling.ANGER: Words("annoyed", "verärgert"),
    Feeling.HOPE: Words("hopeful", "hoffnungsvoll"),
    Feeling.CURIOSITY: Words("curious", "neugierig"),
}

_OCCUPIED = {
    Zone.ACUTE: Words(
        "Right now {name}'s mind is on {topics}.", "Im Moment geht es bei {name} um {topics}."
    ),
    Zone.PHASE: Words(
        "In recent days {name}'s mind was on {topics}.",
        "In den letzten Tagen ging es bei {name} um {topics}.",
    ),
    Zone.TREND: Words(
        "In recent weeks {name}'s mind was on {topics}.",
        "In den letzten Wochen ging es bei {name} um {topics}.",
    ),
}
_LATEST = Words("The latest from {name}: {quotes}.", "Zuletzt erzählte {name}: {quotes}.")
_EARLIER = Words("Before that: {quotes}.", "Davor: {quotes}.")
_SOUNDS = Words("In all this {name} sounds {moods}.", "Dabei klingt {name} {moods}.")

_MOSTLY = Words("{name} most often comes across as {moods}.", "{name} wirkt am häufigsten {moods}.")
_RESERVED = Words(
    "{name} mostly keeps an even tone, and when feeling shows is {moods}.",
    "{name} bleibt meist nüchtern und wirkt, wenn Gefühl durchkommt, {moods}.",
)
_EVEN = Words(
    "{name} keeps an even tone and shows little feeling.",
    "{name} bleibt nüchtern und zeigt wenig Gefühl.",
)
_STEADY = Words("The mood is steady", "Die Stimmung ist stabil")
_SHIFTING = Words("The mood dips now and then", "Die Stimmung sackt ab und zu ab")
_VOLATILE = Words("The mood swings easily", "Die Stimmung kippt leicht")
_NO_LOWS = Words("{swing}, and low moments hardly show.", "{swing}, und Tiefs zeigen sich kaum.")
_RARE_LOWS = Words(
    "{swing}; in a rare low moment {name} is {lows}.",
    "{swing}; in seltenen Tiefs ist {name} {lows}.",
)
_LOWS = Words("{swing}; at times {name} is {lows}.", "{swing}; manchmal ist {name} {lows}.")
_MANY_LOWS = Words("{swing}; {name} is often {lows}.", "{swing}; oft ist {name} {lows}.")
_LIFTED = Words(
    "{name} brightens when the talk turns to {topics}, as in {quotes}.",
    "{name} lebt auf, wenn es um {topics} geht, etwa: {quotes}.",
)
_GLAD = Words("What has made {name} glad: {quotes}.", "Was {name} gefreut hat: {quotes}.")
_WEIGHED = Words("What has weighed on {name}: {quotes}.", "Was {name} belastet hat: {quotes}.")
_FALLS = (MoodVector.CRASH, MoodVector.DOWNTURN, MoodVector.SPIRAL)


def write_adaptive(draft: Draft, chosen: Material, material: Material) -> None:
    if not (entries := chosen.entries):
        return
    zone = entries[0].zone
    latest = [entry for entry in entries if entry.zone is zone]
    topics = leading_topics(latest, lambda entry: entry.score, limit=4)
    draft.add(_OCCUPIED[zone], topics=draft.topics(topics, latest))
    quoted = varied(_clearest(latest), 3)
    draft.add(_LATEST, quotes=draft.quotes(quoted))
    felt = Counter(entry.labels.emotion for entry in latest if entry.labels.emotion_sure)
    draft.add(_SOUNDS, moods=common(felt, _ADJECTIVES, share=0.2, limit=2))
    earlier = [entry for entry in entries if entry.zone is not zone]
    draft.add(_EARLIER, quotes=draft.quotes(varied(_clearest(earlier), 2, beside=quoted)))


def _clearest(entries: Sequence[Entry]) -> list[Entry]:
    best = max((entry.score for entry in entries), default=1.0)
    return sorted(entries, key=lambda entry: 3 * entry.score / best + clarity(entry), reverse=True)


def write_emotion(draft: Draft, chosen: Material, material: Material) -> None:
    if chosen.counts.emotions.total() >= ENOUGH_TURNS:
        _prevailing(draft, chosen.counts.emotions)
        _volatility(draft, chosen.counts)
    glad = _felt(chosen.nodes, Group.POSITIVE)
    topics = leading_topics(glad, lambda node: node.count, limit=3, at_least=2)
    if topics:
        example = [node for node in glad if topics[0] in node.topics][:1]
        draft.add(_LIFTED, topics=draft.topics(topics, glad), quotes=draft.quotes(example))
    else:
        draft.add(_GLAD, quotes=draft.quotes(varied(glad, 2)))
    # Sorrows are few and matter long, so they are not left to compete for the top places.
    draft.add(_WEIGHED, quotes=draft.quotes(varied(_felt(material.nodes, Group.NEGATIVE), 2)))


def _felt(nodes: Sequence[Node], side: Group) -> list[Node]:
    felt = [n for n in nodes if n.labels.emotion_sure and group(n.labels.emotion) is side]
    return sorted(
        felt, key=lambda n: (n.decayed / 4 + n.labels.arousal + clarity(n), n.text), reverse=True
    )


def _prevailing(draft: Draft, emotions: Counter[str]) -> None:
    moods = common(emotions, _ADJECTIVES, share=0.1, limit=3)
    if not moods:
        draft.add(_EVEN)
    else:
        reserved = emotions[Feeling.NEUTRAL] > emotions.total() / 2
        draft.add(_RESERVED if reserved else _MOSTLY, moods=moods)


def _volatility(draft: Draft, counts: Counts) -> None:
    lows = Counter({e: n for e, n in counts.emotions.items() if group(e) is Group.NEGATIVE})
    low_share = lows.total() / counts.emotions.total()
    vectors = counts.mood_vectors
    falls = (
        sum(vectors[fall] for fall in _FALLS) / vectors.total() if vectors.total() else low_share
    )
    swing = [_STEADY if falls < 0.08 else _SHIFTING if falls < 0.2 else _VOLATILE]
    named = common(lows, _ADJECTIVES, share=0.2, limit=2)
    if low_share < 0.02 or not named:
        draft.add(_NO_LOWS, swing=swing)
    else:
        template = _RARE_LOWS if low_share < 0.1 else _LOWS if low_share < 0.3 else _MANY_LOWS
        draft.add(template, swing=swing, lows=named)
