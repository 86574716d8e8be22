"""When a gap that has become a topic may be asked about in a reply."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

from pixie.adaptation.axes import Knobs
from pixie.adaptation.gaps.gap import SOURCES, GapKind
from pixie.adaptation.gaps.people import introduces
from pixie.ei.labels import Labels
from pixie.ei.vocabulary import Role
from pixie.memory.statement import Utterance
from pixie.memory.thresholds import Thresholds
from pixie.regulation.behaviours import asks_for_something
from pixie.regulation.clusters import hurting
from pixie.regulation.topics import State, Topic, initiatives
from pixie.text.languages import Language
from pixie.text.reading import Reading, Vectors
from pixie.text.words import content_words, stem, words

RAISED_FROM = 0.5  # salience
BETWEEN = timedelta(hours=6)  # a character that works through a list is no company
_ASKED = (State.CLAIMED, State.DONE, State.IGNORED)


def askable(topics: Iterable[Topic], user: Labels, knobs: Knobs, now: datetime) -> list[Topic]:
    """Return the gaps that fit this moment, most salient first. They may have been answered."""
    gaps = [topic for topic in topics if topic.source in SOURCES]
    if not gaps or hurting(user) or asks_for_something(user):
        return []
    if any(gap.state in _ASKED and now - gap.changed_at < BETWEEN for gap in gaps):
        return []
    needed = knobs.topic_salience(RAISED_FROM)
    return [gap for gap in initiatives(gaps, now) if gap.salience >= needed]


def answered(
    gap: Topic, cited: Sequence[Utterance], since: Iterable[Utterance], thresholds: Thresholds
) -> bool:
    """Whether either of the two has been back to the matter. In doubt, nothing is asked.

    The character counts too: once it has asked by itself, "It went well!" names no subject.
    """
    if SOURCES[gap.source] is GapKind.PERSON:
        told = (each.reading.text for each in since if each.role is Role.USER)
        return any(introduces(text, gap.subject) for text in told)
    subject = _stems(content_words(gap.subject))
    telling = [_on_the_subject(each.reading, subject) for each in cited]
    for later in since:
        named = not subject.isdisjoint(_stems(words(later.reading.text)))
        alike = ((later.reading.vectors @ one.T).max() >= thresholds.edge for one in telling)
        if named or any(alike):
            return True
    return False


def _on_the_subject(reading: Reading, subject: set[str]) -> Vectors:
    """A message's "Good morning!" is like many others, and says nothing about the gap."""
    named = [not subject.isdisjoint(_stems(words(sentence))) for sentence in reading.sentences]
    return reading.vectors[named] if any(named) else reading.vector[None]


def _stems(said: Iterable[str]) -> set[str]:
    return {stem(word, language) for word in set(said) for language in Language}
