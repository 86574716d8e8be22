"""Standing directives: the user's own words about how to be spoken to, and what they forbid."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from hashlib import blake2b

from pixie.regulation import instructions, surface
from pixie.text.languages import Language
from pixie.text.sentences import split_sentences
from pixie.text.words import STOP_WORDS, words

MOST = 20
LONGEST = 240
SENTENCES_READ = 40
LONGEST_FORBIDDEN = 6  # words

_STOP = (
    r"\b(?:stop|quit|don't|dont|do not|never|no more|enough|rather you didn't|not to"
    r"|(?:could|can|would|will) you (?:please )?not|(?:hate|dislike) (?:it )?when you|tired of)\b"
)
_STOP_SOON = rf"{_STOP}[\w ]{{0,20}}?"
_NEGATION = re.compile(
    rf"{_STOP}|\b(?:not|avoid|without|drop|lose|cut|nicht|nie|niemals|kein\w*|ohne|schluss|lass\w*"
    r"|spar|verzicht\w*|hör\w*\b.{0,30}\bauf|aufhören)\b"
)
_ALLOWING = re.compile(r"\b(?:don't|dont|not|never) (?:mind|stop)\b|\bnicht auf\b|\bstör\w*.*nicht")
# In German, what is refused often comes after a comma: "Hör auf, ...".
_CLAUSE = re.compile(r"(?<!auf)(?<!aufhören)[,;](?! dass| wenn)")
_FILLER = r"(?:(?:bitte|doch|mal|einfach|immer|ständig|dauernd|andauernd|so|mehr|wieder) )*"
_HOER_AUF = rf"\b(?:hör\w* {_FILLER}(?:endlich )?(?:damit )?auf|aufhören),?"
_NAME = r"([^,.;:!?]+?)"
_END = (
    r"(?= (?:any ?more|again|please|all the time|so (?:much|often)|every|when|because|and|but|in"
    r"|at|ok|okay|bitte|und|wenn|weil|zu mir)\b|\s*(?:[,.;:!?–—]|- |$))"
)
_NOT = r"(?:nicht|nie|niemals)"
_FORBIDDING = [
    re.compile(pattern)
    for pattern in (
        rf"{_STOP_SOON} (?:call(?:ing)? me|being called|address(?:ing)? me as) {_NAME}{_END}",
        rf"{_STOP_SOON} (?:say(?:ing)?|(?:use|using) the (?:word|phrase)) {_NAME}{_END}",
        rf"\bnenn\w* (?:sie )?mich {_FILLER}{_NOT} {_FILLER}{_NAME}{_END}",
        rf"\bsag\w* (?:sie )?{_FILLER}{_NOT} {_FILLER}{_NAME}{_END}",
        rf"{_HOER_AUF} mich {_FILLER}{_NAME} zu nennen",
        rf"{_HOER_AUF} {_FILLER}{_NAME} (?:zu mir )?zu sagen",
        rf"\b(?:mich {_FILLER}{_NOT}|{_NOT},? (?:dass|wenn) du mich) {_FILLER}{_NAME} nenn",
    )
]
_QUOTED = re.compile(r"[\"“„«»]([^\"“”„«»]{1,60})[\"”“«»]|(?<!\w)['‚‘](\w.{0,60}?)['‘](?!\w)")
_INSTEAD = re.compile(
    r"[,;] (?:just |please |bitte )?(?:call|say|use|nenn|sag)|\b(?:sondern|but)\b"
)
_ALTERNATIVES = re.compile(r" (?:or|oder) ")
_NO_NAME = frozenset(
    "that this so das names things stuff sowas at in on before after during".split()
)
_ARTICLE = re.compile(r"^(?:a|an|your|my|dein|deine|deinen|mein|meine) ")
_EMOJI = re.compile(r"\b(?:emoji|emoticon|smiley|smilie)s?\b")
_QUESTIONS = re.compile(
    r"\b(?:end\w*|finish\w*|clos\w*|beend\w*|schluss)\b.{0,60}\b(?:questions?|fragen?)\b"
    r"|\b(?:questions?|fragen?)\b.{0,30}\b(?:end|ende|schluss)\b|\bgegenfragen?\b"
)
_ADDRESSING = re.compile(
    rf"{_NEGATION.pattern}|\b(?:please|always|from now on|call me|you|your"
    r"|bitte|immer|ab (?:jetzt|sofort)|nenn\w*|du|dein\w*)\b"
)
_WISH = re.compile(r"\b(?:call\w* me|from now on|stop|nenn\w*|ab (?:jetzt|sofort)|hör auf)\b")


@dataclass(frozen=True, slots=True)
class Directive:
    id: str  # follows from the words, so saying it again replaces it
    text: str
    message_id: str
    created_at: datetime
    forbidden: tuple[str, ...] = ()  # words, where they can be told
    no_emoji: bool = False
    no_closing_question: bool = False

    def line(self, language: Language) -> str:
        """Return the prompt line, in which the user's words stay a quotation."""
        return instructions.DIRECTIVE.say(language, quote=surface.quotable(self.text, LONGEST))


def directive_in(text: str, message_id: str, now: datetime) -> Directive:
    """Make a directive of the sentence that asks, in a message known to hold such a request."""
    sentences = split_sentences(text)
    half = SENTENCES_READ // 2
    read = sentences[:half] + sentences[half:][-half:]
    sentence = " ".join(max(read, key=_asking, default="").split())[:LONGEST]
    plain = _plain(sentence)
    refusals = _refusals(plain)
    identity = " ".join(words(sentence)).encode(errors="surrogatepass")
    return Directive(
        id=blake2b(identity, digest_size=5).hexdigest(),
        text=sentence,
        message_id=message_id,
        created_at=now,
        forbidden=_forbidden(plain) if refusals else (),
        no_emoji=any(map(_EMOJI.search, refusals)),
        no_closing_question=any(map(_QUESTIONS.search, refusals)),
    )


def displaced_by(new: Directive, standing: Sequence[Directive]) -> list[Directive]:
    """Return the directives that a new one repeats or takes back, and the oldest past the limit."""
    said = words(new.text)

    def outdated(old: Directive) -> bool:
        if not old.forbidden:
            return False
        if new.forbidden:
            return set(old.forbidden) <= set(new.forbidden)
        allows = not _refusals(_plain(new.text))
        return allows and all(surface.contains(said, each.split()) for each in old.forbidden)

    others = sorted((old for old in standing if old.id != new.id), key=lambda old: old.created_at)
    kept = [old for old in others if not outdated(old)][-(MOST - 1) :]
    return [old for old in others if old not in kept]


def _plain(sentence: str) -> str:
    return sentence[:LONGEST].lower().replace("’", "'")


def _refusals(plain: str) -> list[str]:
    """Return the clauses that ask for less of something."""
    clauses = _CLAUSE.split(plain)
    return [each for each in clauses if _NEGATION.search(each) and not _ALLOWING.search(each)]


def _asking(sentence: str) -> int:
    plain = _plain(sentence)
    return len(set(_ADDRESSING.findall(plain))) + 2 * bool(_WISH.search(plain))


def _forbidden(plain: str) -> tuple[str, ...]:
    named = next((found[1] for form in _FORBIDDING if (found := form.search(plain))), "")
    refused = _INSTEAD.split(plain)[0]
    negation = _NEGATION.search(refused)
    # What is quoted before the "not" is wanted: Call me "Ana", not "darling".
    quoted = (
        ["".join(pair) for pair in _QUOTED.findall(refused, negation.start())] if negation else []
    )
    candidates = quoted or [_ARTICLE.sub("", each) for each in _ALTERNATIVES.split(named)]
    told = (words(each) for each in candidates)
    return tuple(" ".join(each) for each in told if _specific(each, bool(quoted)))


def _specific(said: list[str], quoted: bool) -> bool:
    """Whether these are words to ban, and not a description such as "things like that"."""
    if not 0 < len(said) <= LONGEST_FORBIDDEN:
        return False
    telling = set(said).difference(*STOP_WORDS.values())
    return quoted or (bool(telling) and said[0] not in _NO_NAME)
