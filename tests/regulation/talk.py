"""Made-up conversations in which only what a test names is a habit."""

import random
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from pixie.ei.labels import Labels
from pixie.ei.vocabulary import Cluster, Role
from pixie.regulation.reflection import reflect
from pixie.regulation.replies import Message

NOW = datetime(2026, 3, 2, 12, tzinfo=UTC)
MINUTE = timedelta(minutes=1)
CLUSTERS = (Cluster.BEER, Cluster.EMBERS, Cluster.FOYER)
SAD = Labels(emotion="sadness", arousal=0.5)


def filler(chance):
    return " ".join(f"w{chance.randrange(10**6)}" for _ in range(chance.randint(4, 40)))


class Talk:
    def __init__(self):
        self.messages, self.resolutions, self.topics = [], {}, {}
        self.count, self.now, self.chance = 0, NOW, random.Random(1)

    def add(self, times=1, text="{}", *, user=None, then=None, cluster=None, **labels):
        """Add exchanges. `{}` stands for words that never recur; `then` is the user's reaction."""
        for _ in range(times):
            self.count += 1
            if not self.messages or self.messages[-1].role is Role.ASSISTANT:
                self.say(Role.USER, filler(self.chance), user or Labels())
            planned = cluster or CLUSTERS[self.count % 3]
            self.say(Role.ASSISTANT, text.format(filler(self.chance)), Labels(**labels), planned)
            if then:
                self.say(Role.USER, filler(self.chance), then)
        return self

    def say(self, role, text, labels=None, cluster=None, **more):
        id = f"m{len(self.messages)}"
        self.messages.append(
            Message(id, role, "", text, labels or Labels(), self.now, cluster, **more)
        )

    def as_perceived(self):
        self.messages = [replace(message, given=()) for message in self.messages]
        return self

    def wait(self, **span):
        self.now += timedelta(**span)
        return self

    def reflect(self, **options):
        result = reflect(
            self.messages[-1000:],
            reply_count=self.count,
            now=self.now,
            resolutions=list(self.resolutions.values()),
            topics=list(self.topics.values()),
            **options,
        )
        self.resolutions |= {each.id: each for each in result.resolutions}
        self.topics |= {each.id: each for each in result.topics}
        return result

    def formed(self, dimension, **options):
        [resolution] = [r for r in self.reflect(**options).resolutions if r.dimension == dimension]
        return resolution


def too_much_impulse():
    talk = Talk().add(36, strategy="impulse").add(8, strategy="affirmation")
    return talk.add(4, strategy="self_disclosure").add(2, strategy="mirroring")


def habit(text, dimension, times=30):
    return Talk().add(times, text).add(50 - times).formed(dimension)
