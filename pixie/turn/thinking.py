"""From a perceived message to the turn: feel, remember, plan, and write the prompt."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from pixie.ei import turn as ei
from pixie.ei.turn import InternalPersonality
from pixie.memory.association import depth_after
from pixie.memory.thresholds import Thresholds
from pixie.regulation.clusters import Situation
from pixie.regulation.planning import Plan, plan, shifted
from pixie.regulation.resolution import Force
from pixie.regulation.surface import quotable
from pixie.regulation.topics import LONGEST_TEXT, notes_for
from pixie.store.messages import Message, Stance
from pixie.store.outlook import Outlook
from pixie.turn import prompt
from pixie.turn.mind import Mind
from pixie.turn.recent import Recent
from pixie.turn.remembering import Cue, remember
from pixie.turn.result import Turn


@dataclass(frozen=True, slots=True)
class Moment:
    """A user's message, and how things stood when it came."""

    message: Message
    recent: Recent
    outlook: Outlook
    skip: Collection[int]
    strategy: str | None  # the host's own choice
    corrections: Sequence[str] = ()  # lines for the prompt


def character_at(stance: Stance | None, outlook: Outlook) -> InternalPersonality:
    directives = tuple(ei.Directive(each.text) for each in outlook.directives)
    fresh = InternalPersonality(outlook.character, identities=outlook.seeds, directives=directives)
    return replace(fresh, emotion=stance.emotion, register=stance.register) if stance else fresh


def think(mind: Mind, moment: Moment, thresholds: Thresholds) -> tuple[Turn, Stance]:
    message, outlook, before = moment.message, moment.outlook, moment.recent.stance
    said, turns = message.utterance, moment.recent.turns(message.said_at)
    language, now = moment.recent.language(message.text), message.said_at

    external = ei.read_user(said.labels, message.text, turns, outlook.user)
    internal = character_at(before, outlook)
    if not turns:
        internal = replace(internal, emotion=ei.Emotion())
    internal = ei.before_reply(internal, external.emotion, turns)
    depth = depth_after(before.cluster if before else None)
    cue = Cue(said.reading, message.conversation, now, internal.emotion.emotion, depth, moment.skip)
    remembered = remember(mind, cue, thresholds)
    internal = ei.gravitate(internal, remembered.felt)
    planned = plan(
        message.external_id,
        Situation.of(internal),
        outlook.resolutions,
        language=language,
        now=now,
        user=said.labels,
        strategy=moment.strategy,
    )
    stance = Stance(
        internal.emotion,
        internal.register,
        planned.cluster,
        planned.strategy,
        planned.shaped_by,
        planned.question_allowed,
    )
    internal = shifted(internal, planned.emotion_shift)

    stable = prompt.stable_prompt(mind.pair, outlook, language, now)
    lines = _instructions(moment, planned)
    changing = prompt.changing_prompt(
        mind.pair.names, remembered.hits, external, internal, lines, language, now
    )
    turn = Turn(
        message.external_id,
        message.conversation,
        f"{stable}\n\n{changing}",
        stable,
        changing,
        said.labels,
        external,
        internal,
        planned,
        remembered.hits,
    )
    return turn, stance


def _instructions(moment: Moment, planned: Plan) -> list[str]:
    message, outlook = moment.message, moment.outlook
    # What feedback has taught holds in one cluster only, and so has no place in the stable part.
    learnt = [
        r for r in outlook.resolutions if r.force is Force.FEEDBACK and r.id in planned.shaped_by
    ]
    notes = notes_for(message.text, outlook.topics, message.said_at)
    return [
        *moment.corrections,
        *map(prompt.resolution_line, learnt),
        *(quotable(note.text, LONGEST_TEXT) for note in notes),
        *planned.lines,
    ]
