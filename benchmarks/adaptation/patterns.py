"""Measure pattern mining on simulated diaries: `python -m benchmarks.adaptation.patterns`.

A diary has conversations of very different lengths, a mood that lingers from day to day and
within a conversation, topics that run through a conversation, and wrong emotion labels.
"""

import random
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import count
from zoneinfo import ZoneInfo

from pixie.adaptation.patterns import History, Moment, Pattern, PatternKind, mine
from pixie.ei.vocabulary import Strategy
from pixie.memory.statement import EventTime, Kind, Statement, Subject
from pixie.text.periods import Precision

ZONE = ZoneInfo("Pacific/Auckland")
START = datetime(2025, 3, 3, tzinfo=ZONE)  # a Monday
EMOTIONS = ("sadness", "neutral", "joy")
TOPICS = [f"topic{n}" for n in range(150)]
POPULARITY = [1 / rank for rank in range(1, len(TOPICS) + 1)]
MISLABELLED = 0.15
HOLDS = 0.85  # how often a planted pattern does what it says
PLANTED = {
    (PatternKind.WEEKDAY_MOOD, "Monday", "low"),
    (PatternKind.TOPIC_FALL, "landlord", "fall"),
    (PatternKind.PLAN_PUT_OFF, "tax", "put_off"),
}
RUNS = 200


class Diary:
    def __init__(self, seed: int, weeks: int, *, planted: bool) -> None:
        self.dice, self.planted, self.ids = random.Random(seed), planted, count()
        self.end = START + timedelta(weeks=weeks)
        self.moments: list[Moment] = []
        mood = 0.0
        for day in range(7 * weeks):
            mood = 0.6 * mood + self.dice.gauss(0, 0.3)
            self.moments += self.day(START + timedelta(days=day), mood)

    def day(self, midnight: datetime, mood: float) -> Iterator[Moment]:
        if self.planted and midnight.weekday() == 0 and self.dice.random() < HOLDS:
            mood = -1.5
        for hour in sorted(self.dice.sample((7, 11, 15, 20), self.dice.choice((1, 1, 2)))):
            yield from self.conversation(midnight + timedelta(hours=hour), mood)

    def conversation(self, at: datetime, mood: float) -> Iterator[Moment]:
        dice = self.dice
        running = dice.choices(TOPICS, POPULARITY, k=3)
        mood += dice.gauss(0.3, 0.2)
        if dice.random() < 0.12:
            plan = "tax" if self.planted and dice.random() < 0.7 else dice.choice(TOPICS)
            yield self.moment(at, mood, plan, due=at + timedelta(days=2))
        for n in range(dice.choice((3, 5, 8, 20))):
            landlord = self.planted and n == 1 and dice.random() < 0.15
            topic = dice.choice([*running, *dice.choices(TOPICS, POPULARITY)])
            yield self.moment(
                at + timedelta(minutes=n + 1), mood, "landlord" if landlord else topic
            )
            if landlord and dice.random() < HOLDS:
                mood = -1.5

    def moment(self, at: datetime, mood: float, topic: str, due: datetime | None = None) -> Moment:
        level = mood + self.dice.gauss(0, 0.4)
        emotion = EMOTIONS[(level > -0.5) + (level > 0.5)]
        if self.dice.random() < MISLABELLED:
            emotion = self.dice.choice(EMOTIONS)
        statement = Statement(next(self.ids), topic, Subject.USER, 0.5, topics=(topic,))
        if due:
            statement = replace(statement, kind=Kind.PLAN, event=EventTime(due, Precision.DAY))
        strategy = self.dice.choice(list(Strategy))
        return Moment(statement.message_id, at, emotion, (statement,), strategy)

    def shuffled(self) -> "Diary":
        """Deal the messages out to the same times in a random order."""
        times = [moment.said_at for moment in self.moments]
        self.dice.shuffle(self.moments)
        self.moments = [replace(m, said_at=at) for m, at in zip(self.moments, times, strict=True)]
        return self

    def patterns(self) -> list[Pattern]:
        return mine(History(self.moments, zone=ZONE, now=self.end)).patterns


def main() -> None:
    for weeks in (8, 12, 26):
        print(f"{weeks} weeks, {RUNS} runs")
        planted = [Diary(seed, weeks, planted=True) for seed in range(RUNS)]
        found = [{pattern.key for pattern in diary.patterns()} for diary in planted]
        for key in sorted(PLANTED):
            print(f"  {key[0]} found: {sum(key in keys for keys in found) / RUNS:.0%}")
        for name, diaries in (
            ("shuffled", (diary.shuffled() for diary in planted)),
            ("nothing planted", (Diary(seed, weeks, planted=False) for seed in range(RUNS))),
        ):
            print(
                f"  {name}, anything found: {sum(bool(d.patterns()) for d in diaries) / RUNS:.1%}"
            )


if __name__ == "__main__":
    main()
