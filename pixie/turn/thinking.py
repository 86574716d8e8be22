"""From a perceived message to the turn: feel, remember, plan, and write the prompt."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from pixie.adaptation.axes import Knobs
from pixie.ei import turn as ei
from pixie.ei.labels import Labels
from pixie.ei.micro import DISTRESSED, micro_instruction
from pixie.ei.turn import InternalPersonality
from pixie.ei.vocabulary import Signal
from pixie.memory.association import depth_after
from pixie.regulation.clusters import Situation, hurting
from pixie.regulation.instructions import LONGER, NO_QUESTION, SHORTER
from pixie.regulation.planning import Plan, plan, shifted
from pixie.regulation.resolution import Force
from pixie.regulation.surface import quotable
from pixie.regulation.topics import LONGEST_TEXT, Topic, notes_for
from pixie.store.adaptation import Handoff
from pixie.store.messages import Message, Stance
from pixie.store.outlook import Outlook
from pixie.text.languages import Language
from pixie.text.phrases import Words
from pixie.text.reading import Reading
from pixie.turn import prompt
from pixie.turn.adapted import Adapted
from pixie.turn.mind import Mind
from pixie.turn.recent import Recent
from pixie.turn.remembering import Cue, remember
from pixie.turn.result import Turn


@dataclass(frozen=True, slots=True)
class Moment:
    """A user's message, and how things stood when it came."""

    message: Message
    cue: Reading  # the message, as the embedder of the pair's memories reads it
    recent: Recent
    outlook: Outlook
    skip: Collection[int]
    strategy: str | None  # the host's own choice
    adapted: Adapted
    corrections: Sequence[str] = ()  # lines for the prompt
    question: Topic | None = None  # a gap to ask about
    handoff: Handoff | None = None


def character_at(stance: Stance | None, outlook: Outlook) -> InternalPersonality:
    directives = tuple(ei.Directive(each.text) for each in outlook.directives)
    fresh = InternalPersonality(outlook.character, identities=outlook.seeds, directives=directives)
    return replace(fresh, emotion=stance.emotion, register=stance.register) if stance else fresh


def think(mind: Mind, moment: Moment) -> tuple[Turn, Stance]:
    message, outlook, before = moment.message, moment.outlook, moment.recent.stance
    said, turns = message.utterance, moment.recent.turns(message.said_at)
    language, now = moment.recent.language(message.text), message.said_at

    external = ei.read_user(said.labels, message.text, turns, outlook.user)
    internal = character_at(before, outlook)
    if not turns:
        internal = replace(internal, emotion=ei.Emotion())
    internal = ei.before_reply(internal, external.emotion, turns)
    knobs, fired = Knobs(moment.adapted.axes), tuple(each.id for each in moment.adapted.fired)
    depth = knobs.association_depth(depth_after(before.cluster if before else None))
    cue = Cue(
        moment.cue, message.conversation, now, internal.emotion.emotion, depth, moment.skip, knobs
    )
    remembered = remember(mind, cue, mind.pair.embedder.thresholds)
    internal = ei.gravitate(internal, remembered.felt)
    planned = plan(
        message.external_id,
        Situation.of(internal),
        outlook.resolutions,
        language=language,
        now=now,
        user=said.labels,
        strategy=moment.strategy,
        exploration=knobs.axes.exploration,
    )
    length, *attitude = micro_instruction(external, language)
    if wanted := _wanted_length(knobs, external, said.labels, language):
        length, planned = wanted, _without(planned, language, SHORTER, LONGER)
    if moment.question:
        planned = replace(_without(planned, language, NO_QUESTION), question_allowed=True)
    stance = Stance(
        internal.emotion,
        internal.register,
        planned.cluster,
        planned.strategy,
        planned.shaped_by,
        planned.question_allowed,
        fired,
        moment.question.id if moment.question else None,
        moment.handoff.id if moment.handoff else None,
    )
    internal = shifted(internal, planned.emotion_shift)

    stable = prompt.stable_prompt(mind.pair, outlook, language, now)
    lines = [length, *attitude, *knobs.manner_lines(language), *_instructions(moment, planned)]
    checkpoint = moment.handoff.checkpoint.lines(language) if moment.handoff else ()
    changing = prompt.changing_prompt(
        mind.pair.names, remembered.hits, external, internal, lines, checkpoint, language, now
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
        knobs.axes,
        fired,
        moment.adapted.drift,
    )
    return turn, stance


def _wanted_length(
    knobs: Knobs, user: ei.Personality, labels: Labels, language: Language
) -> str | None:
    """Somebody who is beside themselves gets few words, unless they have just asked for more."""
    upset = hurting(labels) and user.emotion.arousal >= DISTRESSED
    return None if upset and Signal.DEEPER not in labels.signals else knobs.length_line(language)


def _without(planned: Plan, language: Language, *overruled: Words) -> Plan:
    dropped = {words.say(language) for words in overruled}
    return replace(planned, lines=tuple(line for line in planned.lines if line not in dropped))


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
        *([moment.question.text] if moment.question else ()),
    ]
