"""Checking a draft against the active resolutions and the directives, with no model call."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from zlib import crc32

from pixie.ei.labels import Labels
from pixie.ei.vocabulary import Signal
from pixie.regulation import instructions, surface
from pixie.regulation.directives import Directive
from pixie.regulation.planning import Plan
from pixie.regulation.resolution import Dimension, Resolution
from pixie.text.languages import Language
from pixie.text.phrases import Words
from pixie.text.words import words

_EMOJI = re.compile("[\U0001f300-\U0001faff\u2600-\u27bf]")
_PROBLEMS = {
    Dimension.OPENING: Words("It begins with “{quote}”.", "Er beginnt mit „{quote}“."),
    Dimension.PHRASE: Words("It contains “{quote}”.", "Er enthält „{quote}“."),
    Dimension.CLOSING_QUESTION: Words("It ends in a question.", "Er endet mit einer Frage."),
    Dimension.ISOLATION: Words(
        "It discourages contact with other people.", "Er rät vom Kontakt zu anderen Menschen ab."
    ),
}
_HAS_EMOJI = Words("It contains an emoji.", "Er enthält ein Emoji.")
_REMEDIES = {
    Dimension.OPENING: (instructions.NOT_OPENING, instructions.RETRY_START),
    Dimension.PHRASE: (instructions.RETRY_WITHOUT,),
    Dimension.CLOSING_QUESTION: (instructions.NO_QUESTION,),
    Dimension.ISOLATION: (instructions.WELCOME_OTHERS,),
}


@dataclass(frozen=True, slots=True)
class Breach:
    of: str  # "resolution" or "directive"
    id: str
    problem: str
    remedy: str


@dataclass(frozen=True, slots=True)
class Review:
    breaches: tuple[Breach, ...]
    retry: str | None  # the instruction for one more attempt; None if the draft is fine


def review(
    draft: str,
    plan: Plan,
    resolutions: Iterable[Resolution],
    directives: Iterable[Directive] = (),
    *,
    language: Language,
    labels: Labels | None = None,
) -> Review:
    """List what a draft breaks. With its perceived `labels`, an isolating draft is caught too."""
    # The prompt has room for five, but a check costs nothing.
    said, active = words(draft), [each for each in resolutions if each.active]
    starts = _starts(said, active, language)
    breaches = [
        _breach("resolution", each.id, each.dimension, each.quote, language, **starts)
        for each in active
        if breaks(each, plan, draft, said, labels)
    ]
    for directive in directives:
        breaches += _against(directive, draft, said, language)
    remedies = dict.fromkeys(breach.remedy for breach in breaches)
    retry = " ".join((instructions.RETRY.say(language), *remedies))
    return Review(tuple(breaches), retry if breaches else None)


def breaks(
    resolution: Resolution, plan: Plan, text: str, said: Sequence[str], labels: Labels | None = None
) -> bool:
    """Whether one reply, whose words are `said`, goes against a resolution.

    A single reply cannot break one that is about the mix of strategies, emotions or lengths.
    """
    match resolution.dimension:
        case Dimension.OPENING:
            return surface.opens_like(said, resolution.value.split())
        case Dimension.PHRASE:
            return not set(surface.runs(resolution.value.split())).isdisjoint(surface.runs(said))
        case Dimension.CLOSING_QUESTION:
            return not plan.question_allowed and surface.ends_in_question(text)
        case Dimension.ISOLATION:
            return labels is not None and Signal.ISOLATING in labels.signals
    return False


def _starts(
    said: Sequence[str], active: Sequence[Resolution], language: Language
) -> dict[str, Words]:
    """Draw other first words by the draft, but none that lead into a habit."""
    habits = [each.value.split() for each in active if each.dimension is Dimension.OPENING]

    def worn(starts: tuple[Words, Words]) -> int:
        begun = [words(start.say(language)) for start in starts]
        return sum(habit[: len(start)] == start for habit in habits for start in begun)

    pairs = instructions.RETRY_STARTS
    drawn = crc32(" ".join(said).encode(errors="surrogatepass")) % len(pairs)
    one, other = min(pairs[drawn:] + pairs[:drawn], key=worn)
    return {"one": one, "other": other}


def _breach(
    of: str, id: str, dimension: Dimension, quote: str, language: Language, **starts: Words
) -> Breach:
    remedy = " ".join(line.say(language, quote=quote, **starts) for line in _REMEDIES[dimension])
    return Breach(of, id, _PROBLEMS[dimension].say(language, quote=quote), remedy)


def _against(
    directive: Directive, draft: str, said: Sequence[str], language: Language
) -> Iterator[Breach]:
    for forbidden in directive.forbidden:
        if surface.contains(said, forbidden.split()):
            yield _breach("directive", directive.id, Dimension.PHRASE, forbidden, language)
    if directive.no_closing_question and surface.ends_in_question(draft):
        yield _breach("directive", directive.id, Dimension.CLOSING_QUESTION, "", language)
    if directive.no_emoji and _EMOJI.search(draft):
        remedy = instructions.RETRY_NO_EMOJI.say(language)
        yield Breach("directive", directive.id, _HAS_EMOJI.say(language), remedy)
