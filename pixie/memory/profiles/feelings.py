"""What occupies an actor now, and what their moods are like in general."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from pixie.ei.adjectives import ADJECTIVES
from pixie.ei.vocabulary import Feeling, MoodVector
from pixie.ei.wheel import Group, group
from pixie.memory.profiles.draft import (
    ENOUGH_TURNS,
    Draft,
    clarity,
    clear,
    common,
    leading_topics,
    varied,
)
from pixie.memory.profiles.material import Counts, Entry, Material, Node, Zone
from pixie.text.phrases import Words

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
_TROUBLE = re.compile(
    r"\b(?:die[ds]\b|death|passed away|lost|los(?:s|ing)\b|goodbye|hurt|injur|pain\b|sick|ill\b"
    r"|accident|struggl|fail|fired|laid off|broke|divorce|fight\b|stress|anxi"
    r"|scare|afraid|worr|lonel"
    r"|depress|sad\b|angry|frustrat|disappoint|regret|tough|rough|hard\b|issues|problem|setback"
    r"|flood|diagnos|hospital|cancer|gestorben|tod\b|verloren|verletzt|schmerz|krank|unfall|streit"
    r"|angst|sorge|einsam|traurig|wütend|enttäusch|hölle|angeschrien|getrennt"
    r"|schluss gemacht|leer\b)",
    re.IGNORECASE,
)
_FALLS = (MoodVector.CRASH, MoodVector.DOWNTURN, MoodVector.SPIRAL)


def write_adaptive(draft: Draft, chosen: Material, material: Material) -> None:
    if not (entries := chosen.entries):
        return
    zone = entries[0].zone
    latest = [entry for entry in entries if entry.zone is zone]
    draft.add(_OCCUPIED[zone], topics=draft.topics(_concerns(latest, material), latest))
    quoted = varied(_clearest(latest), 3)
    draft.add(_LATEST, quotes=draft.quotes(quoted))
    felt = Counter(entry.labels.emotion for entry in latest if entry.labels.emotion_sure)
    draft.add(_SOUNDS, moods=common(felt, ADJECTIVES, share=0.2, limit=2))
    earlier = [entry for entry in entries if entry.zone is not zone]
    draft.add(_EARLIER, quotes=draft.quotes(varied(_clearest(earlier), 2, beside=quoted)))


def _concerns(entries: Sequence[Entry], material: Material) -> list[str]:
    """Name each entry by one topic: the one that the actor has spoken of most."""
    mentions = Counter(t for memory in (*material.nodes, *material.entries) for t in memory.topics)
    named = [replace(e, topics=(max(e.topics, key=mentions.__getitem__),)) for e in clear(entries)]
    return leading_topics(named, lambda entry: entry.score, limit=4)


def _clearest(entries: Sequence[Entry]) -> list[Entry]:
    best = max((entry.score for entry in entries), default=1.0)
    return sorted(
        clear(entries), key=lambda entry: 3 * entry.score / best + clarity(entry), reverse=True
    )


def write_emotion(draft: Draft, chosen: Material, material: Material) -> None:
    if chosen.counts.emotions.total() >= ENOUGH_TURNS:
        _prevailing(draft, chosen.counts.emotions)
        _volatility(draft, chosen.counts)
    glad = _strongest(filter(_is_glad, chosen.nodes))
    topics = leading_topics(glad, lambda node: node.count, limit=3, at_least=2)
    if topics:
        example = [node for node in glad if topics[0] in node.topics][:1]
        draft.add(_LIFTED, topics=draft.topics(topics, glad), quotes=draft.quotes(example))
    else:
        draft.add(_GLAD, quotes=draft.quotes(varied(glad, 2)))
    # Sorrows are few and matter long, so they are not left to compete for the top places.
    sore = _strongest(filter(_is_sore, material.nodes))
    draft.add(_WEIGHED, quotes=draft.quotes(varied(sore, 2)))


def _is_glad(node: Node) -> bool:
    """An emotion is perceived for a whole message, so the sentence itself has to agree."""
    return group(node.labels.emotion) is Group.POSITIVE and not _TROUBLE.search(node.text)


def _is_sore(node: Node) -> bool:
    return group(node.labels.emotion) is not Group.POSITIVE and bool(_TROUBLE.search(node.text))


def _strongest(nodes: Iterable[Node]) -> Sequence[Node]:
    def strength(node: Node) -> tuple[float, str]:
        return node.absolute + node.decayed / 8 + node.labels.arousal + clarity(node), node.text

    return clear(sorted(nodes, key=strength, reverse=True))


def _prevailing(draft: Draft, emotions: Counter[str]) -> None:
    # "Cheerful and sad" describes nobody: what goes against the commonest mood comes after it.
    felt = (emotion for emotion in sorted(emotions) if emotion in ADJECTIVES)
    side = group(max(felt, key=emotions.__getitem__, default=Feeling.NEUTRAL))
    alike = {emotion: words for emotion, words in ADJECTIVES.items() if group(emotion) is side}
    moods = common(emotions, alike, share=0.1, limit=3)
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
    named = common(lows, ADJECTIVES, share=0.2, limit=2)
    if low_share < 0.02 or not named:
        draft.add(_NO_LOWS, swing=swing)
    else:
        template = _RARE_LOWS if low_share < 0.1 else _LOWS if low_share < 0.3 else _MANY_LOWS
        draft.add(template, swing=swing, lows=named)
