"""Whether a sentence looks back or ahead, judged by its verbs."""

import re
from enum import IntEnum


class Tense(IntEnum):
    """The value is the direction in time."""

    PAST = -1
    PRESENT = 0
    FUTURE = 1


_FUTURE = re.compile(
    r"['’]ll\b|\b(?:will|shall|won['’]?t|gonna|wanna|about to|can['’]?t wait|looking forward"
    r"|going to(?! (?:the|a|an|my|school|college|church|therapy|work)\b)"
    r"|(?:planning|hoping) (?:to|on)"
    r"|(?:have|has|needs?) to (?:get|have)|(?:am|['’]m|is|are|['’]re) (?:getting|having) (?:a|my)"
    r"|(?:plan|hope|want|intend) to|thinking (?:of|about) \w+ing|upcoming|soon"
    r"|werden?|werd|wirst|wollen|möchten?|plane|planen|bald|demnächst|freue? mich auf)\b"
)
_IRREGULAR_PAST = (
    "were had did didn't didnt went took made saw met came gave found bought began left "
    "lost won ran told said felt broke wrote grew spent ate drove flew sold built became fell "
    "sang swam taught brought caught threw paid sent slept woke drew heard held kept wasn't been "
    "war waren warst hatte hatten hattest ging gingen kam kamen fuhr wurde wurden musste konnte "
    "gab fand traf starb zog"
).split()
# "I'm excited" and "it's called" are states, though they end like a past tense.
_STATE = "".join(
    rf"(?<!{word} )" for word in r"\bam 'm ’m \bim \bis 's ’s \bare 're \bbe \bso \bget".split()
)
_PAST = re.compile(
    rf"\b(?:{'|'.join(_IRREGULAR_PAST)}"
    r"|(?<!ve )(?<!['’]s )(?<!has )got"
    r"|was(?! (?:ist|sind|hast|habe?|hat|mach\w+|soll\w*|ich|du|wir|für|steht|passiert)\b)"
    rf"|{_STATE}(?<!really )(?<!super )(?!hundred|jemand)[a-z]{{2,20}}[a-df-z]ed)\b"
)
_GERMAN_AUXILIARY = re.compile(r"\b(?:habe?n?|hast|hat|habt|bin|bist|ist|sind|seid)\b")
_GERMAN_PARTICIPLE = re.compile(
    r"\b(?!gespannt|gestern|gegen\b|gehen|geht|geben|genau|gesamt|geplant|bereit\b|bestimmt)"
    r"(?:(?:ab|an|auf|aus|ein|um|mit|vor|zu|zurück|kennen|teil|statt|weg|hin)?ge\w{3,20}(?:t|en)"
    r"|(?:be|ver|er)\w{3,20}t|\w{3,20}iert|bekommen|verloren|begonnen|bestanden|verstorben)"
    r"(?=\s*(?:[,.!?;:–]|und\b|aber\b|$))"
)


def tense_of(sentence: str) -> Tense:
    """Return the tense of the first verb that is not in the present."""
    lowered = sentence.lower()
    future = _FUTURE.search(lowered)
    past = _PAST.search(lowered) or (
        _GERMAN_AUXILIARY.search(lowered) and _GERMAN_PARTICIPLE.search(lowered)
    )
    if past and not (future and future.start() < past.start()):
        return Tense.PAST
    return Tense.FUTURE if future else Tense.PRESENT
