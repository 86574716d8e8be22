"""Condensing a message without a language model: choosing its sentences, never rewording them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import NamedTuple, Self

import numpy as np

from pixie.ei.vocabulary import Role
from pixie.memory.extraction import voice, wordlists
from pixie.memory.extraction.lexicon import Part
from pixie.memory.extraction.rating import LIKING, Rater
from pixie.memory.extraction.sentence import (
    Person,
    Sentence,
    asserted,
    is_question,
    without_opener,
)
from pixie.memory.short_term import KEEP_FROM, PROMOTE_FROM
from pixie.memory.statement import EventTime, Kind, Names, Statement, Subject, Utterance
from pixie.memory.thresholds import BUILT_IN
from pixie.text.dates import find_dates
from pixie.text.languages import Language, german_lead
from pixie.text.reading import Vectors, unit
from pixie.text.tense import Tense
from pixie.text.words import words

MAX_STATEMENTS = 8
MAX_SENTENCES = 60  # read of one message
MAX_LENGTH = 500  # characters in a statement
MAX_JOINED = 280  # sentences are only joined up to this length
MAX_TOPICS = 3
SHORT_ANSWER = 9  # tokens

_ASKED = {
    Language.ENGLISH: "{} ({} had asked: “{}”)",
    Language.GERMAN: "{} ({} hatte gefragt: „{}“)",
}
_YES_OR_NO = frozenset("yes yeah yep yup no nope ja jap jo nein nee".split())
_EVASIVE = frozenset(
    "idk dunno know guess why rather secret maybe sure nothing thanks ahnung egal weiß vielleicht "
    "geheim nichts danke".split()
)
_LIKEWISE = frozenset("too also auch ebenfalls".split())
_FEELING = re.compile(
    r"\b(?:i (?:\w+ )?feel|feeling|fühle?|(?:i['’]?m|i am|been|bin)(?: \w+){0,2} (?:sad|happy|tired"
    r"|exhausted|stressed|anxious|nervous|worried|angry|upset|lonely|excited|overwhelmed|frustrated"
    r"|grateful|thankful|proud|glad|traurig|glücklich|müde|erschöpft|gestresst|nervös|wütend|einsam"
    r"|aufgeregt|überfordert|genervt|dankbar|stolz|froh))\b"
)
_ADVISING = re.compile(
    r"\b(?:i(?:'d| would)(?! (?:love|rather|never))|i (?:\w+ly )?(?:recommend"
    r"|suggest|advise|assume)"
    r"|(?:i|we) (?:can|could|should)(?!'t)|let me|let's|my (?:advice|suggestion|recommendation)"
    r"|ich (?:würde|empfehle|rate|schlage|kann)|(?:würde|empfehle|können) (?:ich|wir)|lass uns)\b"
)
# A character has no hands: that it says it saved or sent something is no evidence that it did.
_CLAIMED_WRITE = frozenset(
    "saved noted updated scheduled booked sent deleted added ordered reminder gespeichert notiert "
    "aktualisiert eingetragen gebucht geschickt gelöscht bestellt".split()
)


def called(name: str) -> frozenset[str]:
    """Return the words that may stand for an actor: "Melanie" is also "Mel"."""
    parts = words(name)
    short = (part[:length] for part in parts[:1] for length in range(3, min(len(part), 5)))
    return frozenset(parts).union(word for word in short if word not in _NO_NICKNAMES)


_NO_NICKNAMES = frozenset("car cat art pet son mom dad bar ski gym job war tea pen".split())


@dataclass(frozen=True, slots=True)
class _Setting:
    """A message and what surrounds it."""

    utterance: Utterance
    names: Names
    language: Language
    speaker: frozenset[str]
    listener: frozenset[str]
    heard: Sequence[Utterance]  # the other actor's messages before it
    last: Utterance | None

    @classmethod
    def of(cls, utterance: Utterance, previous: Sequence[Utterance], names: Names) -> Self:
        role = utterance.role
        leads = (german_lead(u.reading.text[:1000]) for u in (utterance, *reversed(previous)))
        return cls(
            utterance,
            names,
            Language.GERMAN if next(filter(None, leads), 0) > 0 else Language.ENGLISH,
            speaker=called(names.of(role)),
            listener=called(names.of(role.other)),
            heard=[earlier for earlier in previous if earlier.role is not role],
            last=previous[-1] if previous else None,
        )

    @property
    def by_character(self) -> bool:
        return self.utterance.role is Role.ASSISTANT

    def sentence(self, text: str, vector: Vectors) -> Sentence:
        return Sentence.of(text, vector, self.language, self.speaker | self.listener)


class _Rated(NamedTuple):
    sentence: Sentence
    start: int  # in the message
    rating: float

    @property
    def end(self) -> int:
        return self.start + len(self.sentence.text)


def extract(utterance: Utterance, previous: Sequence[Utterance], names: Names) -> list[Statement]:
    """Return what is worth storing of a message, in its order, each with its vector.

    `previous` holds the few messages before it, oldest first.
    """
    setting = _Setting.of(utterance, previous, names)
    if _is_someone_elses(setting, previous):
        return []
    rated = [_Rated(s, start, _rate(s, setting)) for s, start in _own_sentences(setting)]
    answer = _short_answer(rated, setting)
    groups = _groups(rated[1:] if answer else rated, utterance.reading.text)
    statements = [*answer, *(_statement(group, setting) for group in groups)]
    best = sorted(statements, key=lambda statement: -statement.rating)[:MAX_STATEMENTS]
    return list(dict.fromkeys(statement for statement in statements if statement in best))


def _is_someone_elses(setting: _Setting, previous: Sequence[Utterance]) -> bool:
    if setting.by_character:
        return any(voice.orders_text(request.reading.text) for request in setting.heard[-1:])
    own = [earlier for earlier in previous[-2:] if earlier.role is Role.USER]
    is_long = len(setting.utterance.reading.sentences) > 1
    return is_long and any(voice.announces_text(earlier.reading.text) for earlier in own[-1:])


def _own_sentences(setting: _Setting) -> Iterator[tuple[Sentence, int]]:
    reading = setting.utterance.reading
    own = voice.own_words(reading.text, speaker=setting.speaker, listener=setting.listener)
    end = 0
    for whole, vector in islice(
        zip(reading.sentences, reading.vectors, strict=True), MAX_SENTENCES
    ):
        start = reading.text.index(whole, end)
        end = start + len(whole)
        spoken = _unwrapped(max(own[start:end].split(voice.HIDDEN), key=len))
        text = _cut(asserted(without_opener(spoken, setting.listener)))
        if any(map(str.isalnum, text)) and not text.endswith(":"):
            yield setting.sentence(text, vector), reading.text.index(text, start)


def _unwrapped(text: str) -> str:
    """Drop a list's bullet, and the quotation marks around role-played speech."""
    text = text.strip().removeprefix("- ")
    return text.strip('"“”„ ') if text.startswith(('"', "“", "„")) else text


def _cut(text: str) -> str:
    return text if len(text) <= MAX_LENGTH else text[:MAX_LENGTH].rsplit(" ", 1)[0]


def _rate(sentence: Sentence, setting: _Setting) -> float:
    if sentence.tells_nothing or (setting.by_character and not _is_own_news(sentence, setting)):
        return 0.0
    return Rater.built_in().rate(sentence)


def _is_own_news(sentence: Sentence, setting: _Setting) -> bool:
    """What a character says of the user is an echo or a guess, and of the world, no memory."""
    if not sentence.is_personal or _ADVISING.search(sentence.plain):
        return False
    alike = BUILT_IN.edge if sentence.foreign else BUILT_IN.duplicate
    return not _LIKEWISE.isdisjoint(sentence.words) or all(
        (heard.reading.vectors @ sentence.vector).max() < alike for heard in setting.heard
    )


def _groups(rated: Sequence[_Rated], text: str) -> list[list[_Rated]]:
    """Join a sentence to the one that its "she" or "it" points to, and keep what is worth it."""
    groups: list[list[_Rated]] = []
    for item in rated:
        if groups and _continues(groups[-1], item, text):
            groups[-1].append(item)
        else:
            groups.append([item])
    return [group for group in groups if max(item.rating for item in group) >= KEEP_FROM]


def _continues(group: Sequence[_Rated], item: _Rated, text: str) -> bool:
    first, sentence = group[0], item.sentence
    adds = item.rating >= KEEP_FROM or sentence.nouns.names or sentence.has_number
    explains = first.sentence.has_particulars and first.sentence.person is not Person.LISTENER
    return bool(
        sentence.points_back
        and adds
        and (first.rating >= KEEP_FROM or (explains and first.rating and item.rating >= KEEP_FROM))
        and text[group[-1].end : item.start].isspace()
        and item.end - first.start <= MAX_JOINED
    )


def _short_answer(rated: Sequence[_Rated], setting: _Setting) -> list[Statement]:
    """ "Biscuit." means nothing without "What is your dog called?"."""
    last = setting.last
    if not rated or last is None or last.role is setting.utterance.role:
        return []
    answer, asked = rated[0].sentence, last.reading.sentences[-1]
    if len(asked) > MAX_JOINED or not is_question(asked) or not _is_bare_answer(answer):
        return []
    question = setting.sentence(asked, last.reading.vectors[-1])
    rating = Rater.built_in().rate_answer(question.vector)
    stands_alone = rated[0].rating >= PROMOTE_FROM and answer.points_back
    if rating < PROMOTE_FROM or stands_alone or wordlists.YOU.isdisjoint(question.words):
        return []
    statement = _statement([rated[0]._replace(rating=rating)], setting)
    vector = unit(answer.vector + question.vector)
    said = setting.utterance.reading.text[: rated[0].end][-MAX_JOINED:].strip()
    return [
        replace(
            statement,
            text=_ASKED[setting.language].format(said, setting.names.of(last.role), asked),
            subject=Subject.of(setting.utterance.role),
            dimension=Rater.built_in().dimension_of(question, vector),
            topics=tuple(dict.fromkeys(statement.topics + question.nouns.things))[:MAX_TOPICS],
            vector=vector,
        )
    ]


def _is_bare_answer(answer: Sentence) -> bool:
    first = answer.tokens[0]
    tells = answer.has_particulars or first.lower in _YES_OR_NO or first.word.noun
    return bool(
        tells
        and len(answer.tokens) <= SHORT_ANSWER
        and (answer.points_back or all(t.word.part is not Part.VERB for t in answer.tokens[1:]))
        and answer.person in (Person.NOBODY, Person.THIRD)
        and answer.words.isdisjoint(_EVASIVE)
        and not answer.words & wordlists.FILLERS - _YES_OR_NO
    )


def _statement(group: Sequence[_Rated], setting: _Setting) -> Statement:
    utterance = setting.utterance
    sentences = [item.sentence for item in group]
    text = utterance.reading.text[group[0].start : group[-1].end]
    rating = max(item.rating for item in group)
    vector = unit(np.array([len(s.text) * s.vector for s in sentences]).sum(axis=0))
    names = tuple(dict.fromkeys(chain.from_iterable(s.nouns.names for s in sentences)))
    things = chain.from_iterable(s.nouns.things for s in sentences)
    dimension = Rater.built_in().dimension_of(sentences[0], vector)
    dates = find_dates(text, utterance.said_at)
    event = EventTime(dates[0].start, dates[0].precision) if dates else None
    return Statement(
        utterance.id,
        text,
        _subject(sentences[0].person, utterance.role),
        rating,
        kind=_kind(sentences[0], event, setting),
        dimension=dimension if rating >= PROMOTE_FROM else "context",
        topics=tuple(dict.fromkeys(chain(names[:1], things, names)))[:MAX_TOPICS],
        entities=names,
        event=event,
        vector=vector,
    )


def _subject(person: Person, role: Role) -> Subject:
    if person is Person.SELF:
        return Subject.of(role)
    return Subject.of(role.other) if person is Person.LISTENER else Subject.OTHER


def _kind(sentence: Sentence, event: EventTime | None, setting: _Setting) -> Kind:
    ahead = event is not None and event.at > setting.utterance.said_at
    claimed = setting.by_character and not _CLAIMED_WRITE.isdisjoint(sentence.words)
    if sentence.tense is Tense.FUTURE or claimed or (ahead and sentence.tense is Tense.PRESENT):
        return Kind.PLAN
    if sentence.tense is Tense.PAST:
        return Kind.EVENT
    if _FEELING.search(sentence.plain):
        return Kind.FEELING
    return Kind.FACT if LIKING.isdisjoint(sentence.words) else Kind.PREFERENCE
