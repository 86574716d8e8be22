"""A resolution's text and reason.

The text goes into every prompt, so it names what to do and never quotes the habit. The reason
is for people, and has the quotation and the counts.
"""

from pixie.regulation import names
from pixie.regulation.resolution import Dimension, Finding, Force
from pixie.text.languages import Language
from pixie.text.phrases import Words

_Pair = tuple[Words, Words]

_HABITS: dict[Dimension, _Pair] = {
    Dimension.STRATEGY: (
        Words(
            "I like answering with {name}, and I want to answer in other ways too.",
            "Ich antworte gern mit {name} und will auch auf andere Weise antworten.",
        ),
        Words(
            "I answered with {name} in {count} of {total} replies ({percent}%).",
            "Ich habe in {count} von {total} Fällen mit {name} geantwortet ({percent} %).",
        ),
    ),
    Dimension.EMOTION: (
        Words(
            "I want to show a wider range of feelings than {name} alone.",
            "Ich will mehr Gefühle zeigen als nur {name}.",
        ),
        Words(
            "{count} of {total} replies ({percent}%) were coloured by {name}.",
            "{count} von {total} Antworten ({percent} %) waren von {name} geprägt.",
        ),
    ),
    Dimension.CLUSTER: (
        Words(
            "I want to bring other notes into our talks, and not always stay in {name}.",
            "Ich will auch andere Töne anschlagen und nicht immer bei {name} bleiben.",
        ),
        Words(
            "We were in {name} for {count} of {total} replies ({percent}%).",
            "In {count} von {total} Antworten ({percent} %) blieb es bei {name}.",
        ),
    ),
    Dimension.CLOSING_QUESTION: (
        Words(
            "I want to end more of my replies on a statement.",
            "Ich will meine Antworten öfter mit einer Aussage beenden.",
        ),
        Words(
            "{count} of {total} replies ({percent}%) ended in a question.",
            "{count} von {total} Antworten ({percent} %) endeten mit einer Frage.",
        ),
    ),
    Dimension.OPENING: (
        Words(
            "I want to begin each reply in a fresh way.",
            "Ich will jede Antwort anders beginnen.",
        ),
        Words(
            "{count} of {total} replies ({percent}%) began with “{quote}”.",
            "{count} von {total} Antworten ({percent} %) begannen mit „{quote}“.",
        ),
    ),
    Dimension.PHRASE: (
        Words(
            "I want to find fresh words instead of a stock phrase.",
            "Ich will frische Worte finden statt einer festen Wendung.",
        ),
        Words(
            "{count} of {total} replies ({percent}%) contained “{quote}”.",
            "{count} von {total} Antworten ({percent} %) enthielten „{quote}“.",
        ),
    ),
    Dimension.LENGTH: (
        Words(
            "I want the length of my replies to follow the moment.",
            "Ich will die Länge meiner Antworten nach dem Moment richten.",
        ),
        Words(
            "{count} of {total} replies ({percent}%) had nearly the same length, "
            "whatever the user wrote.",
            "{count} von {total} Antworten ({percent} %) waren fast gleich lang, "
            "egal, was mein Gegenüber schrieb.",
        ),
    ),
    Dimension.COVERAGE: (
        Words(
            "Where it fits, I also want to answer with {name}.",
            "Wo es passt, will ich auch mit {name} antworten.",
        ),
        Words(
            "I never answered with {name}, though it would have fitted about {total} times.",
            "Ich habe nie mit {name} geantwortet, obwohl es etwa {total}-mal gepasst hätte.",
        ),
    ),
    Dimension.QUALITY: (
        Words(
            "I want to check my replies for this fault: “{value}”.",
            "Ich will meine Antworten auf diesen Fehler prüfen: „{value}“.",
        ),
        Words(
            "The step “{scope}” warned of “{value}” {count} times in {total} replies.",
            "Der Schritt „{scope}“ hat in {total} Antworten {count}-mal vor „{value}“ gewarnt.",
        ),
    ),
    Dimension.CORE: (
        Words(
            "I want to sound more like myself again: {name}.",
            "Ich will wieder mehr nach mir klingen: {name}.",
        ),
        Words(
            "I am {name} at heart, but {count} of {total} replies ({percent}%) showed none of it.",
            "Im Kern bin ich {name}, doch in {count} von {total} Antworten ({percent} %) "
            "war davon nichts zu merken.",
        ),
    ),
    Dimension.ISOLATION: (
        Words(
            "I am glad of the other people in the user's life, and I encourage time with them.",
            "Ich freue mich über die anderen Menschen im Leben meines Gegenübers "
            "und ermutige zu Zeit mit ihnen.",
        ),
        Words(
            "{count} of my last {total} replies discouraged contact with other people "
            "or claimed the user for me alone.",
            "{count} meiner letzten {total} Antworten rieten vom Kontakt zu anderen ab "
            "oder beanspruchten mein Gegenüber für mich allein.",
        ),
    ),
}

# By dimension, and by whether the user liked what was measured.
_PREFERENCES = {
    (Dimension.STRATEGY, True): Words(
        "In {cluster}, I want to answer with {name} more often.",
        "Bei {cluster} will ich öfter mit {name} antworten.",
    ),
    (Dimension.STRATEGY, False): Words(
        "In {cluster}, I want to answer with {name} less often.",
        "Bei {cluster} will ich seltener mit {name} antworten.",
    ),
    (Dimension.LENGTH, True): Words(
        "In {cluster}, I want to keep my replies short.",
        "Bei {cluster} will ich mich kurz fassen.",
    ),
    (Dimension.LENGTH, False): Words(
        "In {cluster}, I want to give fuller replies.",
        "Bei {cluster} will ich ausführlicher antworten.",
    ),
}
_RECEPTION = Words(
    "In {cluster}, {count} replies with {name} went down {how} than the {others} others "
    "(by {lead} on a scale from -1 to 1).",
    "Bei {cluster} kamen {count} Antworten mit {name} {how} an als die {others} anderen "
    "(um {lead} auf einer Skala von -1 bis 1).",
)
_HOW = {True: Words("better", "besser"), False: Words("worse", "schlechter")}
_FEW_WORDS = Words("few words", "wenigen Worten")


def text(finding: Finding, language: Language) -> str:
    if finding.force is Force.FEEDBACK:
        template = _PREFERENCES[finding.dimension, finding.level > 0]
    else:
        template = _HABITS[finding.dimension][0]
    return template.say(language, **_parts(finding))


def reason(finding: Finding, language: Language) -> str:
    template = _RECEPTION if finding.force is Force.FEEDBACK else _HABITS[finding.dimension][1]
    return template.say(language, **_parts(finding))


def _parts(finding: Finding) -> dict[str, object]:
    lead = f"{abs(finding.level):.2f}"
    return {
        "name": _name(finding),
        "value": finding.value,
        "scope": finding.scope,
        "quote": finding.quote,
        "cluster": names.CLUSTERS.get(finding.scope),
        "count": finding.count,
        "total": finding.total,
        "others": finding.total - finding.count,
        "percent": round(100 * finding.level),
        "lead": Words(lead, lead.replace(".", ",")),
        "how": _HOW[finding.level > 0],
    }


def _name(finding: Finding) -> Words | None:
    match finding.dimension:
        case Dimension.STRATEGY | Dimension.COVERAGE:
            return names.STRATEGIES[finding.value]
        case Dimension.EMOTION:
            return names.SECTORS[int(finding.value)]
        case Dimension.CLUSTER:
            return names.CLUSTERS[finding.value]
        case Dimension.CORE:
            return names.listing([names.TRAITS[trait] for trait in finding.value.split()])
        case Dimension.LENGTH:
            return _FEW_WORDS
    return None
