"""The prompt, from what seldom changes to what changes every turn."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

from pixie.ei.adjectives import ADJECTIVES
from pixie.ei.turn import Emotion, InternalPersonality, Personality
from pixie.ei.vocabulary import Feeling
from pixie.ei.wheel import Group, group
from pixie.memory.statement import Names
from pixie.regulation.resolution import Force, Resolution, acting
from pixie.regulation.surface import quotable
from pixie.store.outlook import Outlook
from pixie.store.pairs import Pair
from pixie.text.languages import Language
from pixie.text.periods import Precision, word_date
from pixie.text.phrases import Words
from pixie.turn import prompt_words as say
from pixie.turn.hits import LONGEST_EXCERPT, Hit, Via

STRONGLY = 0.7
SLIGHTLY = 0.35


def _section(heading: str, lines: Iterable[str]) -> str:
    body = "\n".join(line for line in lines if line)
    return body and f"## {heading}\n{body}"


def _joined(*sections: str) -> str:
    return "\n\n".join(section for section in sections if section)


def _listed(lines: Iterable[str]) -> list[str]:
    return [f"- {line}" for line in lines]


def stable_prompt(pair: Pair, outlook: Outlook, language: Language, now: datetime) -> str:
    def worded(words: Words) -> str:
        return words.say(language, user=pair.names.user, character=pair.names.character)

    own, theirs = outlook.character, outlook.user
    identity = [
        worded(say.YOU_ARE),
        _pronouns(pair.names.character, pair.character_pronouns, language),
    ]
    identity += [
        *outlook.seeds,
        own.core,
        own.adaptive,
        own.emotions,
        own.intentions,
        own.relationship,
    ]
    human = [_pronouns(pair.names.user, pair.user_pronouns, language), theirs.core, theirs.adaptive]
    human += [theirs.emotions, theirs.intentions, theirs.relationship]
    resolved = _listed(map(resolution_line, _standing(outlook.resolutions, now)))
    return _joined(
        _section(worded(say.IDENTITY), identity),
        _section(worded(say.HUMAN), human),
        _section(worded(say.DIRECTIVES), _listed(d.line(language) for d in outlook.directives)),
        _section(worded(say.RESOLUTIONS), resolved),
    )


def _pronouns(name: str, pronouns: str | None, language: Language) -> str:
    return say.PRONOUNS.say(language, name=name, pronouns=pronouns) if pronouns else ""


def _standing(resolutions: Sequence[Resolution], now: datetime) -> list[Resolution]:
    """Those that hold in every cluster, in an order that fading does not change."""
    everywhere = [resolution for resolution, _ in acting(resolutions, now, cluster="")]
    return sorted(everywhere, key=lambda r: (r.force is not Force.HEALTH, -r.strength, r.id))


def resolution_line(resolution: Resolution) -> str:
    return f"{resolution.text} ({resolution.strength:.2f})"


def changing_prompt(
    names: Names,
    hits: Sequence[Hit],
    external: Personality,
    internal: InternalPersonality,
    instructions: Iterable[str],
    checkpoint: Iterable[str],
    language: Language,
    now: datetime,
) -> str:
    states = _states(names, external, internal, language)
    this_turn = [*states, *instructions]
    when = word_date(now, language, Precision.MINUTE, weekday=True)
    return _joined(
        _section(say.HANDOFF.say(language), _listed(checkpoint)),
        _section(say.MEMORIES.say(language), _listed(_memory(hit, language) for hit in hits)),
        _section(say.THIS_TURN.say(language), _listed(this_turn)),
        say.NOW.say(language, when=when, user=names.user, character=names.character),
    )


def _memory(hit: Hit, language: Language) -> str:
    notes = [word_date(hit.said_at, language) if hit.said_at else say.UNDATED.say(language)]
    if hit.question:
        notes.append(say.ASKED.say(language, question=quotable(hit.question, LONGEST_EXCERPT)))
    if hit.superseded:
        notes.append(say.NO_LONGER.say(language))
    speaker = say.INFERRED.say(language) if hit.via is Via.INFERENCE else hit.speaker
    text = quotable(hit.text, LONGEST_EXCERPT + 20)
    return say.MEMORY.say(language, speaker=speaker, notes="; ".join(notes), text=text)


def _states(
    names: Names, external: Personality, internal: InternalPersonality, language: Language
) -> Iterator[str]:
    # Cheer that is left over from before must not meet somebody who hurts, unless it is voiced.
    tactless = group(external.emotion.emotion) is Group.NEGATIVE and not internal.conflict
    unsaid = Group.POSITIVE if tactless else None
    if (
        internal.history
        and group(internal.emotion.emotion) is not unsaid
        and (own := _feeling(internal.emotion, language))
    ):
        yield say.YOU_FEEL.say(language, feeling=own)
    for emotion in dict.fromkeys(pull.felt.emotion for pull in internal.pulls):
        if (
            emotion in ADJECTIVES
            and emotion != internal.emotion.emotion
            and group(emotion) is not unsaid
        ):
            yield say.STIRRED.say(language, feeling=ADJECTIVES[emotion])
    if theirs := _feeling(external.emotion, language):
        yield say.THEY_FEEL.say(language, user=names.user, feeling=theirs)
    if internal.conflict:
        yield say.CONFLICT.say(language, user=names.user)


def _feeling(state: Emotion, language: Language) -> str:
    if state.emotion == Feeling.NEUTRAL:
        return ""
    known = ADJECTIVES.get(state.emotion)
    name = known.say(language) if known else f"“{quotable(state.emotion)}”"
    if state.arousal >= STRONGLY:
        return say.VERY.say(language, feeling=name)
    return say.A_LITTLE.say(language, feeling=name) if state.arousal < SLIGHTLY else name
