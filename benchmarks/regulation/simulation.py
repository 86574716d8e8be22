"""A character that follows its plans exactly, and a user who rewards one strategy only."""

import random
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from pixie.ei.labels import Labels
from pixie.ei.vocabulary import Role, Strategy
from pixie.regulation.clusters import Situation
from pixie.regulation.planning import Plan, plan
from pixie.regulation.reflection import REPLIES_NEEDED, RUN_AFTER, reflect
from pixie.regulation.replies import Message
from pixie.regulation.resolution import Resolution
from pixie.text.languages import Language

START = datetime(2026, 1, 5, tzinfo=UTC)
TURN = timedelta(minutes=30)
PLEASED = Labels(emotion="joy", arousal=0.7)


@dataclass
class Run:
    plans: list[Plan] = field(default_factory=list)
    resolutions: dict[str, Resolution] = field(default_factory=dict)


def simulate(
    situation: Situation, liked: Strategy, *, turns: int = 2000, seed: int = 0, off: tuple = ()
) -> Run:
    chance, run, messages = random.Random(seed), Run(), []
    for turn in range(1, turns + 1):
        now, known = START + turn * TURN, list(run.resolutions.values())
        planned = plan(f"{seed}:{turn}", situation, known, language=Language.ENGLISH, now=now)
        run.plans.append(planned)
        messages += _exchange(turn, planned, planned.strategy is liked, chance, now)
        if turn % RUN_AFTER == 0:
            recent = messages[-2 * REPLIES_NEEDED :]
            found = reflect(recent, reply_count=turn, now=now, resolutions=known, switched_off=off)
            run.resolutions |= {each.id: each for each in found.resolutions}
    return run


def _exchange(
    turn: int, planned: Plan, liked: bool, chance: random.Random, now: datetime
) -> list[Message]:
    text = " ".join(f"w{chance.randrange(5000)}" for _ in range(chance.randint(5, 45)))
    written = Labels(strategy=planned.strategy)
    return [
        Message(f"a{turn}", Role.ASSISTANT, "", text, written, now, planned.cluster),
        Message(f"u{turn}", Role.USER, "", "I see", PLEASED if liked else Labels(), now),
    ]
