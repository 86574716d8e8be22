"""Telling which statements may not both be true, as far as their wording shows it."""

import re
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from pixie.memory.extraction import conflicts
from pixie.memory.extraction.wordlists import NEGATIONS
from pixie.memory.statement import Kind, Statement, Subject
from pixie.memory.thresholds import Thresholds
from pixie.text.words import content_words, words

_LONGEST = 400
_REST = r"(?P<value>[^,.;!?]{1,40})"
# What a person has one of at a time, and whether it has to be a name to count.
_ONE_AT_A_TIME = {
    re.compile(rf"\b(?:{verbs}) {_REST}", re.IGNORECASE): named
    for verbs, named in (
        (r"(?:lives?|living|moved|wohn[et]|leb[et])(?: \w+)? (?:in|to)", True),
        (r"(?:works?|working|job|started|arbeitet?)(?: \w+)? (?:at|for|bei|für)", True),
        (r"(?:works?|working|arbeitet?)(?: \w+)? (?:as|als)", False),
        (r"(?:my name is|ich heiße|mein name ist)", True),
        (r"(?:favou?rite |lieblings)(?P<of>\w+) (?:is|ist)", False),
    )
}
_CHANGE = re.compile(
    r"\b(?:now|no longer|any ?more|instead|moved|left|quit|stopped|gave up|given up|switched|sold"
    r"|changed|dropped out|broke up|split up|divorced|died|passed away|retired|fired|laid off"
    r"|new (?:job|home|flat|house)|jetzt|inzwischen|mittlerweile|nicht mehr|keine?n? \w+ mehr"
    r"|(?:um)?gezogen|gekündigt|aufgehört|gewechselt|verkauft|getrennt|geschieden|gestorben"
    r"|abgebrochen|neuen? (?:job|stelle|wohnung))\b",
    re.IGNORECASE,
)
# Where a life changes most, two reports seldom sound alike: "I live in Graz", "We moved to Linz".
_SPHERES = [
    re.compile(rf"\b(?:{signs})\b", re.IGNORECASE)
    for signs in (
        r"liv(?:es?|ing) (?:in|with|alone)|moved (?:to|in)|relocated|(?:home|flat|house) in"
        r"|wohn[et]|leb[et] in|(?:um)?gezogen",
        r"work(?:s|ing)? (?:at|for|as)|job|joined|hired|(?:un)?employe[dr]|started at|retired"
        r"|arbeitet? (?:bei|als|für)|angefangen|stelle|gekündigt|arbeitslos|arbeitgeber",
        r"single|married|engaged|dating|divorced?|broke up|(?:girl|boy)friend"
        r"|(?:ver|ge)heiratet|verlobt|getrennt|geschieden|scheidung",
    )
]
_LASTING = (Kind.FACT, Kind.PREFERENCE)


class Claim(NamedTuple):
    """Two claims on one matter disagree if their values have nothing in common."""

    matter: Hashable
    value: frozenset[str]


def claims(statement: Statement) -> Iterator[Claim]:
    if statement.subject is Subject.OTHER or not can_hold(statement):
        return
    text = statement.text[:_LONGEST]
    said = words(text)
    negations = {word for word in said if word in NEGATIONS or word.endswith("n't")}
    telling = frozenset(content_words(text)) - negations
    if statement.kind in _LASTING and not statement.event and len(telling) > 1:
        yield Claim(telling, frozenset({"no" if negations else "yes"}))
    names = set(words(" ".join(statement.entities)))
    for pattern, named in () if negations else _ONE_AT_A_TIME.items():
        if match := pattern.search(text):
            value = frozenset(content_words(match["value"])[:2])
            if value := value & names if named else value:
                yield Claim((pattern, match.groupdict().get("of", "").lower()), value)


def can_hold(statement: Statement) -> bool:
    """A plan is no evidence, a feeling passes anyway, and an inference follows its sources."""
    return statement.kind in (*_LASTING, Kind.EVENT)


def tells_a_change(statement: Statement) -> bool:
    return bool(_CHANGE.search(statement.text[:_LONGEST]))


def disagree(one: Statement, other: Statement) -> bool:
    values = dict(claims(one))
    return any(value.isdisjoint(values.get(matter, value)) for matter, value in claims(other))


def worth_judging(
    older: Statement, newer: Statement, cosine: float, thresholds: Thresholds
) -> bool:
    """Whether a model should be asked. Each question costs tokens, so most pairs are not."""
    if not (can_hold(older) and can_hold(newer)):
        return False
    changed, named = tells_a_change(newer), not set(older.entities).isdisjoint(newer.entities)
    if (changed and named) or disagree(older, newer):
        return True
    if _in_one_sphere(older, newer) and (changed or (newer.entities and not named)):
        return cosine >= (thresholds.unrelated + thresholds.anchor) / 2
    if older.subject is not newer.subject:
        return False
    if changed:
        return cosine >= thresholds.anchor
    shared = not set(older.topics).isdisjoint(newer.topics)
    close = cosine >= (thresholds.edge if shared else (thresholds.edge + thresholds.same_fact) / 2)
    return close and older.kind in _LASTING and conflicts(older.text, newer.text)


def _in_one_sphere(*statements: Statement) -> bool:
    return any(all(signs.search(one.text[:_LONGEST]) for one in statements) for signs in _SPHERES)
