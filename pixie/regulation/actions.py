"""Which findings of a reflection run lead to which topics."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

from pixie.regulation.clusters import hurting
from pixie.regulation.comparison import Difference
from pixie.regulation.feedback import Case
from pixie.regulation.replies import Reply, ids
from pixie.regulation.resolution import Dimension, Resolution, Step
from pixie.regulation.topics import Kind, Topic, new_topic
from pixie.text.languages import Language
from pixie.text.phrases import Words
from pixie.text.words import content_words

LOW_MOOD_REPLIES = 20
LOW_MOOD_SHARE = 0.6
STUNG = -0.4
STINGS = 3
SUSPECTS = 50

_PEOPLE = Words("friends and family", "Freunde und Familie")
_ASK_ABOUT_PEOPLE = Words(
    "Ask about the people in the user's life, and encourage seeing them.",
    "Nach den Menschen im Leben meines Gegenübers fragen und zu einem Treffen ermutigen.",
)
_WHY_WARNED = Words("Find out why this recurs. {reason}", "Klären, warum das wiederkehrt. {reason}")
_HABIT = Words("habit {id}", "Gewohnheit {id}")
_ASK_ABOUT_HABIT = Words(
    "Ask whether the user minds a habit that I could not change. {reason}",
    "Fragen, ob eine Gewohnheit stört, die ich nicht ändern konnte. {reason}",
)
_MOOD = Words("low mood", "gedrückte Stimmung")
_CHECK_IN = Words(
    "Check in gently: {count} of the user's last {total} messages were troubled.",
    "Behutsam nachfragen: {count} der letzten {total} Nachrichten meines Gegenübers "
    "klangen bedrückt.",
)
_SORE = Words(
    "Go gently with “{word}”: the user's mood fell {count} of the {total} times I brought it up.",
    "Behutsam mit „{word}“ umgehen: In {count} von {total} Fällen sank die Stimmung, "
    "als ich davon anfing.",
)
_ODD = Words("odd on {day}", "seltsam am {day}")
_OWN_UP = Words(
    "Tell the user what was different about me: {differences}",
    "Meinem Gegenüber sagen, was an mir anders war: {differences}",
)
_AUDIBLE = (Dimension.OPENING, Dimension.PHRASE, Dimension.CLOSING_QUESTION)


def from_resolutions(
    changed: Iterable[Resolution], language: Language, now: datetime
) -> Iterator[Topic]:
    for each in changed:
        formed = each.history[-1].step is Step.FORMED
        if formed and each.dimension is Dimension.ISOLATION:
            kind, salience = Kind.MESSAGE, 0.8
            subject, text = _PEOPLE.say(language), _ASK_ABOUT_PEOPLE
        elif formed and each.dimension is Dimension.QUALITY:
            kind, salience = Kind.QUESTION, 0.6
            subject, text = f"{each.scope}: {each.value}", _WHY_WARNED
        elif each.ending is Step.INEFFECTIVE and each.dimension in _AUDIBLE:
            kind, salience = Kind.MESSAGE, 0.3
            subject, text = _HABIT.say(language, id=each.id), _ASK_ABOUT_HABIT
        else:
            continue
        said = text.say(language, reason=each.reason)
        yield new_topic(kind, subject, said, salience, now, message_ids=each.message_ids)


def from_low_mood(window: Sequence[Reply], language: Language, now: datetime) -> Iterator[Topic]:
    heard = [reply.stimulus for reply in window[-LOW_MOOD_REPLIES:] if reply.stimulus]
    low = [speech for speech in heard if hurting(speech.labels)]
    if len(low) >= LOW_MOOD_SHARE * LOW_MOOD_REPLIES:
        text = _CHECK_IN.say(language, count=len(low), total=len(heard))
        yield new_topic(Kind.MESSAGE, _MOOD.say(language), text, 0.7, now, message_ids=ids(low))


def from_sore_points(cases: Sequence[Case], language: Language, now: datetime) -> Iterator[Topic]:
    """Note the subjects that, raised by the character, nearly always upset a user who was fine."""
    calm = [case for case in cases if not hurting(case.reply.user)]
    stung = [case for case in calm if case.rating <= STUNG]
    if 4 * len(stung) > len(calm):
        return  # when much goes down badly, no single subject is to blame
    raised: dict[str, list[Reply]] = defaultdict(list)
    for case in stung:
        asked = case.reply.stimulus.words if case.reply.stimulus else ()
        for word in sorted(set(content_words(case.reply.text, language)).difference(asked)):
            raised[word].append(case.reply)
    suspects = sorted(raised.items(), key=lambda item: (-len(item[1]), -len(item[0])))
    explained: set[Reply] = set()
    texts = [(case.reply.text.lower(), case.reply) for case in calm]
    for word, replies in suspects[:SUSPECTS]:
        if len(set(replies) - explained) < STINGS:
            continue
        total = sum(word in text and word in reply.words for text, reply in texts)
        if total and len(replies) >= 0.75 * total:
            explained.update(replies)
            text = _SORE.say(language, word=word, count=len(replies), total=total)
            yield new_topic(Kind.NOTE, word, text, 0.6, now, message_ids=ids(replies))


def from_differences(
    differences: Sequence[Difference], language: Language, now: datetime
) -> Iterator[Topic]:
    if differences:
        text = _OWN_UP.say(language, differences=" ".join(each.text for each in differences))
        yield new_topic(Kind.MESSAGE, _ODD.say(language, day=now.date()), text, 0.7, now)
