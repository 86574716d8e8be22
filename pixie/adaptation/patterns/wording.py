"""A pattern and its prediction in words. They say what went together, never what caused it."""

from pixie.adaptation.patterns.cases import HIGH, LOW, PARTS_OF_DAY
from pixie.adaptation.patterns.pattern import Pattern, PatternKind
from pixie.regulation.names import STRATEGIES
from pixie.regulation.surface import quotable
from pixie.text.languages import Language
from pixie.text.periods import WEEKDAYS
from pixie.text.phrases import Words

_TERMS = {
    LOW: Words("low", "gedrückt"),
    HIGH: Words("better than usual", "besser als sonst"),
    **{
        english: Words(f"on {english}s", f"{german.lower()}s")
        for english, german in zip(
            WEEKDAYS[Language.ENGLISH], WEEKDAYS[Language.GERMAN], strict=True
        )
    },
    **dict(
        zip(
            PARTS_OF_DAY,
            (
                Words("at night", "nachts"),
                Words("in the morning", "morgens"),
                Words("in the afternoon", "nachmittags"),
                Words("in the evening", "abends"),
            ),
            strict=True,
        )
    ),
}
_MOOD = Words("The mood is {outcome} {condition}", "Die Stimmung ist {condition} {outcome}")
_TOPIC = Words("“{condition}” comes up {outcome}", "„{condition}“ kommt {outcome} zur Sprache")
_CLAIMS = {
    PatternKind.WEEKDAY_MOOD: _MOOD,
    PatternKind.HOUR_MOOD: _MOOD,
    PatternKind.TOPIC_WEEKDAY: _TOPIC,
    PatternKind.TOPIC_HOUR: _TOPIC,
    PatternKind.TOPIC_FALL: Words(
        "The mood falls after “{condition}” comes up",
        "Die Stimmung sinkt, nachdem „{condition}“ zur Sprache kam",
    ),
    PatternKind.TOPIC_FALL_NEXT_DAY: Words(
        "A low day follows a day with talk of “{condition}”",
        "Auf einen Tag mit dem Thema „{condition}“ folgt ein gedrückter",
    ),
    PatternKind.STRATEGY_LIFT: Words(
        "A low mood lifts after a reply with {condition}",
        "Gedrückte Stimmung hebt sich nach einer Antwort mit {condition}",
    ),
    PatternKind.PLAN_PUT_OFF: Words(
        "The plan “{condition}” is left undone or announced anew",
        "Das Vorhaben „{condition}“ bleibt liegen oder wird neu angekündigt",
    ),
}
_COUNTS = Words(
    "{claim}: {hits} of {cases} times, against {base}% otherwise.",
    "{claim}: {hits} von {cases} Malen, sonst in {base} % der Fälle.",
)
_PREDICTION = Words(
    "Expected in the coming week, with a chance of {chance}% against {base}% otherwise: {claim}.",
    "Für die kommende Woche erwartet, zu {chance} % statt sonst {base} %: {claim}.",
)


def describe(pattern: Pattern, language: Language) -> str:
    hits, cases, base_rate = pattern.evidence
    claim = _claim(pattern, language)
    return _COUNTS.say(language, claim=claim, hits=hits, cases=cases, base=round(100 * base_rate))


def prediction(pattern: Pattern, language: Language) -> str:
    """The chance follows Laplace's rule, so that five of five is not taken for certainty."""
    tallies = [tally for tally in (pattern.evidence, pattern.score) if tally]
    chance = (sum(each.hits for each in tallies) + 1) / (sum(each.cases for each in tallies) + 2)
    return _PREDICTION.say(
        language,
        claim=_claim(pattern, language),
        chance=round(100 * chance),
        base=round(100 * tallies[-1].base_rate),
    )


def _claim(pattern: Pattern, language: Language) -> str:
    claim = _CLAIMS[pattern.kind]
    condition: Words | str = quotable(", ".join((pattern.condition, *pattern.companions)))
    if claim is _MOOD:
        condition = _TERMS[pattern.condition]
    elif pattern.kind is PatternKind.STRATEGY_LIFT:
        condition = STRATEGIES.get(pattern.condition, condition)
    return claim.say(language, condition=condition, outcome=_TERMS.get(pattern.outcome))
