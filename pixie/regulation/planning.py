"""Planning a reply: its cluster, its strategy, and what the resolutions ask of it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from hashlib import blake2b

from pixie.ei.history import Felt, ranked
from pixie.ei.labels import Labels
from pixie.ei.turn import InternalPersonality
from pixie.ei.vocabulary import Cluster, Feeling, Strategy
from pixie.ei.wheel import clamp, default_arousal, sector
from pixie.errors import InvalidInput
from pixie.regulation import gravitation, instructions
from pixie.regulation.behaviours import asks_for_something
from pixie.regulation.clusters import CORE, REPERTOIRE, Situation, hurting
from pixie.regulation.monotony import ALARMS, is_comfort
from pixie.regulation.resolution import Dimension, Force, Resolution, acting
from pixie.text.languages import Language
from pixie.text.phrases import Words

STRATEGY_CAP = 0.3
EMOTION_CAP = 0.15
# The aim is breadth: a character that may never ask anything is as dull as one that always does.
QUESTIONS_ALLOWED = 0.25

_Acting = Sequence[tuple[Resolution, float]]


@dataclass(frozen=True, slots=True)
class Plan:
    cluster: Cluster
    strategy: Strategy
    weights: dict[Strategy, float]  # with the resolutions' effects, before exploration
    shaped_by: tuple[str, ...]  # the ids of the acting resolutions
    emotion_shift: dict[str, float]  # to add to emotions' weights, for this turn only
    lines: tuple[str, ...]  # this turn's instructions
    question_allowed: bool = True


def plan(
    turn_id: str,
    situation: Situation,
    resolutions: Iterable[Resolution],
    *,
    language: Language,
    now: datetime,
    user: Labels | None = None,
    strategy: str | None = None,
    exploration: float = 0.5,
) -> Plan:
    """Plan one reply. The same arguments give the same plan in any process.

    `user` is the message being answered, and `strategy` the host's own choice. An `exploration`
    above 0.5 draws rare strategies more often, and one below it less often.
    """
    cluster, pain = situation.cluster_with(user), hurting(user)
    fitting = (each for each in resolutions if not (pain and each.active and _out_of_place(each)))
    acts = _reconciled(acting(fitting, now, cluster), cluster)
    weights = _weights(cluster, acts) | ({Strategy.IMPULSE: 0.0} if pain else {})
    which, how, ask = _dice(turn_id)
    chosen = _named(strategy) if strategy else _draw(weights, exploration, which)
    sparing = any(each.dimension is Dimension.CLOSING_QUESTION for each, _ in acts)
    # Somebody in pain may have to be asked whether they are safe.
    question_allowed = not sparing or pain or ask < QUESTIONS_ALLOWED
    lines = [instructions.ANSWER_FIRST.say(language)] if user and asks_for_something(user) else []
    lines.append(instructions.STRATEGY[chosen].say(language))
    for each, _ in acts:
        asked = _asks(each, how, question_allowed)
        lines.extend(line.say(language, quote=each.quote) for line in asked)
    return Plan(
        cluster=cluster,
        strategy=chosen,
        weights=weights,
        shaped_by=tuple(each.id for each, _ in acts),
        emotion_shift=_emotion_shift(acts),
        lines=tuple(dict.fromkeys(lines)),
        question_allowed=question_allowed,
    )


def shifted(character: InternalPersonality, shift: Mapping[str, float]) -> InternalPersonality:
    """Apply a plan's emotion shift to the state that the prompt shows. Do not store the result."""
    if not shift:
        return character
    entries = {name: Felt(name, 0.0, default_arousal(name)) for name in shift}
    entries |= {entry.emotion: entry for entry in character.history}
    moved = (
        entry._replace(weight=round(clamp(entry.weight + shift.get(name, 0)), 4))
        for name, entry in entries.items()
    )
    history = ranked(entry for entry in moved if entry.weight > 0)
    leader = history[0] if history else Labels()
    emotion = replace(character.emotion, emotion=leader.emotion, arousal=leader.arousal)
    return replace(character, history=history, emotion=emotion)


def _out_of_place(resolution: Resolution) -> bool:
    """Whether a resolution would steer away from comforting a user who hurts."""
    if resolution.force is Force.MONOTONY:
        playful = (
            resolution.dimension is Dimension.COVERAGE and resolution.value == Strategy.IMPULSE
        )
        return playful or is_comfort(resolution)
    return resolution.force is Force.GRAVITATION and gravitation.Trait.PLAYFUL in resolution.value


def _reconciled(acts: _Acting, cluster: Cluster) -> _Acting:
    """Let breadth outrank praise for a strategy that its cluster alone takes past the alarm."""
    base = REPERTOIRE[cluster]
    overused = [
        each.value
        for each, _ in acts
        if (each.force, each.dimension) == (Force.MONOTONY, Dimension.STRATEGY)
        and base[Strategy(each.value)] > ALARMS[Dimension.STRATEGY] * sum(base.values())
    ]
    return [
        (each, strength)
        for each, strength in acts
        if not (each.force is Force.FEEDBACK and each.value in overused and each.baseline.level > 0)
    ]


def _dice(turn_id: str) -> tuple[float, ...]:
    digest = blake2b(turn_id.encode(errors="surrogatepass"), digest_size=12).digest()
    return tuple(int.from_bytes(digest[start : start + 4]) / 2**32 for start in (0, 4, 8))


def _named(name: str) -> Strategy:
    if strategy := Strategy.lookup(name):
        return strategy
    raise InvalidInput(f"The strategy is unknown. Name one of {', '.join(Strategy)}, or none.")


def _draw(weights: Mapping[Strategy, float], exploration: float, chance: float) -> Strategy:
    flattening = 4 ** (0.5 - exploration)
    odds = {strategy: weight**flattening for strategy, weight in weights.items() if weight}
    left = chance * sum(odds.values())
    for strategy, weight in odds.items():
        if (left := left - weight) < 0:
            return strategy
    return next(reversed(odds))


def _weights(cluster: Cluster, acts: _Acting) -> dict[Strategy, float]:
    base = REPERTOIRE[cluster]
    pull = dict.fromkeys(base, 0.0)
    for resolution, strength in acts:
        for strategy, sign in _leanings(resolution, cluster).items():
            pull[strategy] += sign * strength
    return {
        strategy: weight * (1 + STRATEGY_CAP * max(-1.0, min(1.0, pull[strategy])))
        for strategy, weight in base.items()
    }


def _leanings(resolution: Resolution, cluster: Cluster) -> dict[Strategy, int]:
    """Return the strategies that a resolution favours (1) and holds back (-1)."""
    base = REPERTOIRE[cluster]
    match resolution.dimension:
        case Dimension.STRATEGY if resolution.force is Force.FEEDBACK:
            return {Strategy(resolution.value): 1 if resolution.baseline.level > 0 else -1}
        case Dimension.STRATEGY:
            return {strategy: -1 if strategy == resolution.value else 1 for strategy in base}
        case Dimension.COVERAGE:
            return {Strategy(resolution.value): 1}
        case Dimension.CLUSTER if resolution.value == cluster:
            return {strategy: 1 for strategy, weight in base.items() if weight < CORE}
        case Dimension.CORE:
            traits = gravitation.traits_in(resolution)
            return {strategy: 1 for trait in traits for strategy in gravitation.STRATEGIES[trait]}
    return {}


def _emotion_shift(acts: _Acting) -> dict[str, float]:
    pull: dict[str, float] = defaultdict(float)
    for resolution, strength in acts:
        if resolution.dimension is Dimension.EMOTION:
            for emotion in _SECTORS[resolution.value]:
                pull[emotion] -= strength
        elif resolution.dimension is Dimension.CORE:
            for trait in gravitation.EMOTIONS.keys() & gravitation.traits_in(resolution):
                pull[gravitation.EMOTIONS[trait].value] += strength
    return {emotion: EMOTION_CAP * max(-1.0, min(1.0, net)) for emotion, net in pull.items()}


_SECTORS = {
    str(number): [emotion.value for emotion in Feeling if sector(emotion) == number]
    for number in range(1, 9)
}


def _asks(resolution: Resolution, chance: float, question_allowed: bool) -> Iterator[Words]:
    match resolution.dimension:
        case Dimension.OPENING:
            yield instructions.OPENINGS[int(chance * len(instructions.OPENINGS))]
            yield instructions.NOT_OPENING
        case Dimension.PHRASE:
            yield instructions.NOT_PHRASE
        case Dimension.CLOSING_QUESTION if not question_allowed:
            yield instructions.NO_QUESTION
        case Dimension.LENGTH if resolution.force is Force.FEEDBACK:
            yield instructions.SHORTER if resolution.baseline.level > 0 else instructions.LONGER
        case Dimension.LENGTH:
            yield instructions.SHORTER if chance < 0.5 else instructions.LONGER
        case Dimension.ISOLATION:
            yield instructions.WELCOME_OTHERS
