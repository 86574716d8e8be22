"""Who an actor is: counted behaviours, recurring subjects, and their own words about themself."""

from collections import Counter
from collections.abc import Sequence
from math import log1p

from pixie.memory.extraction.rating import UNMISTAKABLE
from pixie.memory.profiles.draft import Cited, Draft, clarity, clear, leading_topics, varied
from pixie.memory.profiles.material import Behaviour, Material, Node, self_statements
from pixie.memory.statement import Kind, Subject
from pixie.text.phrases import Words

RECURRING = 2  # times a subject or a behaviour must have come up
QUOTES = 3  # in one sentence
_SAID_TWICE = 3.98  # more weight than this is left to the recurrence of topics
_FAR_BEHIND = 1.6  # in worth; a gap reads better than a poor quotation

_BEHAVES = Words("{name} {ways}.", "{name} {ways}.")
_BEHAVES_AND_RESOLVED = Words(
    "{name} {ways}, and holds to this: {resolved}.",
    "{name} {ways} und hält sich daran: {resolved}.",
)
_RESOLVED = Words("{name} holds to this: {resolved}.", "{name} hält sich daran: {resolved}.")
_RETURNS_TO = Words(
    "{name} keeps coming back to {topics}.", "Immer wieder geht es bei {name} um {topics}."
)
# Each sentence takes its quotations from these dimensions; the first also takes unknown ones.
_AREAS = (
    (
        Words("About {name}'s life: {quotes}.", "Über das eigene Leben sagt {name}: {quotes}."),
        ("identity", "family", "home", "pets", "health"),
    ),
    (
        Words("On work and aims, {name} has said {quotes}.", "Zu Arbeit und Zielen: {quotes}."),
        ("work",),
    ),
    (
        Words(
            "What {name} enjoys and cares about: {quotes}.",
            "Was {name} mag und wichtig findet: {quotes}.",
        ),
        ("interests", "values"),
    ),
)
_ELSEWHERE = frozenset(dimension for _, dimensions in _AREAS[1:] for dimension in dimensions)
_LASTING = {Kind.FACT: 0.4, Kind.PREFERENCE: 0.4, Kind.EVENT: 0.2}


def write(draft: Draft, chosen: Material, material: Material) -> None:
    _conduct(draft, chosen)
    own = self_statements(material)
    topics = leading_topics(own, lambda node: node.count, limit=5, at_least=RECURRING)
    draft.add(_RETURNS_TO, topics=draft.topics(topics, own))
    ranked = _most_telling([*chosen.nodes, *_about_family(material)], own)
    for template, dimensions in _AREAS:
        area = [node for node in ranked if _belongs(node, dimensions)]
        draft.add(template, quotes=draft.quotes(_one_of_each(area)))


def _conduct(draft: Draft, chosen: Material) -> None:
    ways = _ways(chosen.behaviours)
    resolved = [draft.quote(text) for text in chosen.resolutions[:2]]
    if ways and resolved:
        draft.add(_BEHAVES_AND_RESOLVED, ways=ways, resolved=resolved)
    else:
        draft.add(_BEHAVES, ways=ways)
        draft.add(_RESOLVED, resolved=resolved)


def _ways(behaviours: Sequence[Behaviour]) -> list[Cited]:
    """Return three unlike behaviours, and say a verb that they share only once."""
    unlike: list[list[str]] = []
    ways: list[Cited] = []
    for behaviour in behaviours:
        said = behaviour.wording.split()
        alike = any(len(set(said) & set(o)) > 0.7 * min(len(said), len(o)) for o in unlike)
        alike = alike or any(said[:3] == other[:3] for other in unlike)  # the same occasion
        if behaviour.count >= RECURRING and not alike and len(ways) < 3:
            before = unlike[-1] if unlike else []
            repeats_verb = before[:1] == said[:1] and {"and", "und"}.isdisjoint(before + said)
            ways.append(Cited(" ".join(said[repeats_verb:]), behaviour.message_ids[:3]))
            unlike.append(said)
    # Without the comma, "with advice and joy with jokes" reads as "with advice and joy".
    return [way._replace(text=f"{way.text},") if way in ways[-2:-1] else way for way in ways]


def _about_family(material: Material) -> list[Node]:
    """ "My daughter Mia is six" is about Mia, and yet nobody knows the speaker without it."""
    return [
        node
        for node in material.nodes
        if node.subject is Subject.OTHER
        and node.dimension in ("family", "pets")
        and node.text.lower().startswith(("my ", "our ", "mein", "unser"))
        and not node.impulse
    ]


def _most_telling(nodes: Sequence[Node], own: Sequence[Node]) -> list[Node]:
    mentions = Counter(topic for node in own for topic in node.topics)

    def worth(node: Node) -> float:
        recurrence = max((mentions[topic] for topic in node.topics), default=0)
        return (
            clarity(node)
            + _LASTING.get(node.kind, 0.0)
            + 0.15 * log1p(recurrence)
            + 0.2 * bool(node.entities)
            + 0.8 * bool(UNMISTAKABLE.search(node.text.lower()))
            + 15 * min(node.absolute, _SAID_TWICE)  # a first rating moves it by a tenth at most
        )

    # A passing matter that only repetition promoted says little about who somebody is.
    lasting = [node for node in nodes if node.dimension != "context"] or nodes
    ranked = sorted(clear(lasting), key=worth, reverse=True)
    many = len(ranked) > 4 * QUOTES
    return [node for node in ranked if not many or worth(node) > worth(ranked[0]) - _FAR_BEHIND]


def _belongs(node: Node, dimensions: Sequence[str]) -> bool:
    return node.dimension in dimensions or (
        "identity" in dimensions and node.dimension not in _ELSEWHERE
    )


def _one_of_each(ranked: Sequence[Node]) -> list[Node]:
    """Cover each dimension before any is quoted twice."""
    picked: list[Node] = []
    for dimension in dict.fromkeys(node.dimension for node in ranked):
        picked += varied((node for node in ranked if node.dimension == dimension), 1, picked)
    rest = [node for node in ranked if node not in picked]
    return [*picked, *varied(rest, QUOTES - len(picked), beside=picked)][: QUOTES + 1]
