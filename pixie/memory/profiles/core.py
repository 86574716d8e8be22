"""Who an actor is: counted behaviours, recurring subjects, and their own words about themself."""

from collections import Counter
from collections.abc import Sequence
from math import log1p

from pixie.memory.profiles.draft import Cited, Draft, clarity, leading_topics, varied
from pixie.memory.profiles.material import Material, Node, self_statements
from pixie.memory.statement import Kind, Subject
from pixie.text.phrases import Words

RECURRING = 2  # times a subject or a behaviour must have come up
QUOTES = 3  # in one sentence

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
_LASTING = {Kind.FACT: 0.6, Kind.PREFERENCE: 0.6, Kind.EVENT: 0.2}


def write(draft: Draft, chosen: Material, material: Material) -> None:
    _conduct(draft, chosen)
    own = self_statements(material)
    topics = leading_topics(own, lambda node: node.count, limit=5, at_least=RECURRING)
    draft.add(_RETURNS_TO, topics=draft.topics(topics, own))
    ranked = _most_telling([*chosen.nodes, *_about_family(material)], own)
    quoted: list[Node] = []
    for template, dimensions in _AREAS:
        picked = _one_of_each([n for n in ranked if _belongs(n, dimensions)], dimensions, quoted)
        draft.add(template, quotes=draft.quotes(picked))
        quoted += picked


def _conduct(draft: Draft, chosen: Material) -> None:
    counted = [behaviour for behaviour in chosen.behaviours if behaviour.count >= RECURRING]
    ways = [Cited(behaviour.wording, behaviour.message_ids[:3]) for behaviour in counted[:3]]
    resolved = [draft.quote(text) for text in chosen.resolutions[:2]]
    if ways and resolved:
        draft.add(_BEHAVES_AND_RESOLVED, ways=ways, resolved=resolved)
    else:
        draft.add(_BEHAVES, ways=ways)
        draft.add(_RESOLVED, resolved=resolved)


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
            + 0.2 * log1p(recurrence)
            + 0.3 * bool(node.entities)
            + 4 * min(node.absolute, 4.1)  # a first rating moves it by a tenth at most
        )

    # A passing matter that only repetition promoted says little about who somebody is.
    lasting = [node for node in nodes if node.dimension != "context"] or nodes
    return sorted(lasting, key=worth, reverse=True)


def _belongs(node: Node, dimensions: Sequence[str]) -> bool:
    return node.dimension in dimensions or (
        "identity" in dimensions and node.dimension not in _ELSEWHERE
    )


def _one_of_each(
    ranked: Sequence[Node], dimensions: Sequence[str], quoted: list[Node]
) -> list[Node]:
    """Cover each dimension before any is quoted twice."""
    limit = max(len(dimensions), QUOTES - (len(dimensions) == 1))
    picked: list[Node] = []
    for dimension in dimensions:
        clear = [node for node in ranked if node.dimension == dimension and clarity(node) > -1]
        picked += varied(clear, 1, beside=[*quoted, *picked])
    rest = [node for node in ranked if node not in picked]
    return picked + varied(rest, min(limit, QUOTES) - len(picked), beside=[*quoted, *picked])
