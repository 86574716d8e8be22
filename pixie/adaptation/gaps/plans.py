"""Plans that are often mentioned and never get a date or an outcome."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime

from pixie.adaptation.gaps.events import CALLED_OFF
from pixie.adaptation.gaps.gap import Gap, GapKind, Told
from pixie.adaptation.gaps.people import CITED, DAYS, MENTIONS, RECENT
from pixie.memory.statement import Kind, Subject
from pixie.memory.thresholds import Thresholds
from pixie.text.languages import Language
from pixie.text.phrases import Words

_ASK = Words(
    "The user has spoken of this plan {count} times and never said when or how: “{quote}” "
    "Ask about it when it fits.",
    "Dein Gegenüber hat {count}-mal von diesem Vorhaben gesprochen und nie gesagt, wann oder wie: "
    "„{quote}“ Frag danach, wenn es passt.",
)


def vague(
    told: Sequence[Told], now: datetime, language: Language, thresholds: Thresholds
) -> Iterator[Gap]:
    """`told` runs oldest first. A plan with several topics is one gap."""
    by_topic: dict[str, list[Told]] = defaultdict(list)
    for each in told:
        if now - each.said_at <= RECENT:
            for topic in each.statement.topics:
                by_topic[topic].append(each)
    taken: set[Told] = set()
    for topic, mentions in sorted(by_topic.items()):
        plans = _announcements(mentions, thresholds)
        ids = list(dict.fromkeys(each.statement.message_id for each in plans))
        often = len(ids) >= MENTIONS and len({each.said_at.date() for each in plans}) >= DAYS
        if often and taken.isdisjoint(plans) and not _explained(mentions, plans[0].said_at):
            taken.update(plans)
            yield Gap(
                GapKind.PLAN,
                f"plan:{topic}",
                _ASK.say(language, quote=plans[-1].quote, count=len(ids)),
                min(0.6, 0.3 + 0.05 * len(ids)),
                tuple(ids[-CITED:]),
                topic,
                plans[-1].said_at,
            )


def _announcements(mentions: Sequence[Told], thresholds: Thresholds) -> list[Told]:
    """One word in common does not make two plans the same; they have to sound alike too."""
    plans = [
        each
        for each in mentions
        if each.statement.kind is Kind.PLAN and each.statement.subject is Subject.USER
    ]
    return [each for each in plans if each.vector @ plans[-1].vector >= thresholds.edge]


def _explained(mentions: Sequence[Told], since: datetime) -> bool:
    later = (each.statement for each in mentions if each.said_at >= since)
    return any(one.event or one.kind is Kind.EVENT or CALLED_OFF.search(one.text) for one in later)
