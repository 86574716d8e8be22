"""What strategies, emotions and clusters are called in a sentence, in both languages."""

from collections.abc import Sequence

from pixie.ei.vocabulary import Cluster, Strategy
from pixie.text.languages import Language
from pixie.text.phrases import Words, joined


def listing(items: Sequence[Words]) -> Words:
    return Words(*(joined([item.say(each) for item in items], each) for each in Language))


# Each follows "with" or "mit".
STRATEGIES: dict[str, Words] = {
    Strategy.CONTRIBUTION: Words("facts", "Fakten"),
    Strategy.SELF_DISCLOSURE: Words("personal thoughts", "persönlichen Gedanken"),
    Strategy.MIRRORING: Words("an echo of what was said", "einem Echo des Gesagten"),
    Strategy.IMPULSE: Words("playful ideas", "spielerischen Einfällen"),
    Strategy.REFRAMING: Words("a new angle", "einem neuen Blickwinkel"),
    Strategy.AFFIRMATION: Words("encouragement", "Zuspruch"),
    Strategy.PRESENCE: Words("quiet presence", "stiller Nähe"),
}

# By sector of the wheel.
SECTORS = {
    1: Words("joy", "Freude"),
    2: Words("contentment", "Zufriedenheit"),
    3: Words("worry", "Sorge"),
    4: Words("surprise", "Überraschung"),
    5: Words("sadness", "Traurigkeit"),
    6: Words("disappointment", "Enttäuschung"),
    7: Words("anger", "Ärger"),
    8: Words("anticipation", "Erwartung"),
}

# Each follows "in" or "bei".
CLUSTERS: dict[str, Words] = {
    Cluster.FIREWORKS: Words("excited discovery", "begeistertem Entdecken"),
    Cluster.PILLOW_FIGHT: Words("lively teasing", "lebhaftem Necken"),
    Cluster.WORKSHOP: Words("focused work", "konzentrierter Arbeit"),
    Cluster.EMBERS: Words("quiet, warm talk", "ruhigen, warmen Gesprächen"),
    Cluster.BEER: Words("easy chat", "lockerem Plaudern"),
    Cluster.FOYER: Words("serious, reserved talk", "ernsten, zurückhaltenden Gesprächen"),
    Cluster.WAITING_ROOM: Words("polite small talk", "höflichem Smalltalk"),
    Cluster.CONFESSION: Words("heart-to-heart talk", "offenen Aussprachen"),
    Cluster.RAIN: Words("shared sorrow", "geteiltem Kummer"),
    Cluster.SULKING: Words("moments of hurt", "gekränkter Stimmung"),
    Cluster.FOG: Words("withdrawn moods", "verschlossener Stimmung"),
    Cluster.THUNDERSTORM: Words("heated moments", "aufgewühlter Stimmung"),
    Cluster.BATTLEFIELD: Words("moments of pressure", "hohem Druck"),
    Cluster.PARADOX: Words("moments of mixed signals", "gemischten Signalen"),
}

TRAITS = {
    "warm": Words("warm", "herzlich"),
    "playful": Words("playful", "verspielt"),
    "curious": Words("curious", "neugierig"),
    "factual": Words("matter-of-fact", "sachlich"),
}
