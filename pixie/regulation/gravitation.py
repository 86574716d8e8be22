"""Character gravitation: the traits of the core, and how far replies have strayed from them."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from enum import StrEnum

from pixie.ei.labels import Labels
from pixie.ei.vocabulary import Dynamic, Feeling, Mode, SpeechAct, Strategy, Tone
from pixie.ei.wheel import sector
from pixie.regulation import surface
from pixie.regulation.behaviours import Behaviour
from pixie.regulation.clusters import hurting
from pixie.regulation.monotony import FEWEST_KNOWN
from pixie.regulation.replies import Reply, ids
from pixie.regulation.resolution import Dimension, Finding, Force, Measure
from pixie.text.words import words

STRAYED = 0.7
FEWEST_BEHAVIOURS = 50
TRAIT_SHARE = 0.35


class Trait(StrEnum):
    WARM = "warm"
    PLAYFUL = "playful"
    CURIOUS = "curious"
    FACTUAL = "factual"


STRATEGIES = {
    Trait.WARM: (Strategy.AFFIRMATION, Strategy.PRESENCE, Strategy.MIRRORING),
    Trait.PLAYFUL: (Strategy.IMPULSE,),
    Trait.CURIOUS: (Strategy.REFRAMING,),
    Trait.FACTUAL: (Strategy.CONTRIBUTION,),
}
EMOTIONS = {
    Trait.WARM: Feeling.CONTENTMENT,
    Trait.PLAYFUL: Feeling.JOY,
    Trait.CURIOUS: Feeling.CURIOSITY,
}

# The beginnings of words, so that German endings need no list.
_NAMES = {
    Trait.WARM: """warm caring kindhearted kindly kindness gentle loving affection tender empath
        compassion supportive friendly nurturing sweet herzlich liebevoll fürsorglich einfühlsam
        mitfühlend sanft zärtlich freundlich gütig zugewandt""",
    Trait.PLAYFUL: """playful funny witty humor humour cheeky teas joke joking silly mischiev
        sarcas whimsical goofy sassy banter verspielt witz lustig frech albern schelmisch necke
        neckt neckisch scherz ironi sarkas schlagfertig""",
    Trait.CURIOUS: "curious curiosity inquisitive neugier wissbegierig wissensdurst",
    Trait.FACTUAL: """factual analytic precise logical rational objective businesslike professional
        sober sachlich analytisch präzise logisch nüchtern objektiv professionell""",
}
_BEGINNINGS = {trait: tuple(names.split()) for trait, names in _NAMES.items()}
_NEGATIONS = frozenset(
    """not never no nor neither without avoid avoids hates hate dislikes isn't aren't don't doesn't
    less nicht nie niemals kein keine keinen ohne weder weniger vermeide vermeidet hasst""".split()
)
_LACKING = ("less", "los", "lose", "loser", "loses", "losen")
_CLAUSE = re.compile(r"[.,;:!?\n]|\b(?:but|aber|sondern)\b")


def traits_of_seed(instructions: Iterable[str]) -> frozenset[Trait]:
    """Return the traits that the seed character names and does not deny."""
    named: set[Trait] = set()
    for clause in _CLAUSE.split("\n".join(instructions).lower()):
        for word in words(clause):
            if word in _NEGATIONS:
                break
            if not word.endswith(_LACKING):
                named.update(trait for trait in Trait if word.startswith(_BEGINNINGS[trait]))
    return frozenset(named)


def traits_of_behaviours(counts: Mapping[str, int]) -> frozenset[Trait]:
    """Return the traits that the character's own behaviours show, given counts by their keys."""
    uses: Counter[Strategy] = Counter()
    for key, count in counts.items():
        uses[Behaviour.from_key(key).strategy] += count
    if uses.total() < FEWEST_BEHAVIOURS:
        return frozenset()
    shown = {trait: sum(uses[used] for used in STRATEGIES[trait]) for trait in Trait}
    return frozenset(trait for trait in Trait if shown[trait] >= TRAIT_SHARE * uses.total())


def expressions(core: Collection[Trait]) -> set[str]:
    """Return the strategies and emotion sectors in which a core shows, as measures name them."""
    sectors = {str(sector(EMOTIONS[trait])) for trait in EMOTIONS.keys() & core}
    return sectors | {strategy for trait in core for strategy in STRATEGIES[trait]}


def traits_in(measure: Measure) -> list[Trait]:
    return [Trait(name) for name in measure.value.split()]


def measure_of(core: Collection[Trait]) -> Measure:
    value = " ".join(trait for trait in Trait if trait in core)
    return Measure(force=Force.GRAVITATION, dimension=Dimension.CORE, value=value)


def gauge(measure: Measure, replies: Sequence[Reply]) -> Finding | None:
    """Count the replies that show none of the core's traits."""
    core = traits_in(measure)
    # A playful character that turns serious for a user in pain has not lost itself.
    judged = [reply for reply in replies if Trait.WARM in core or not hurting(reply.user)]
    if not core or len(judged) < FEWEST_KNOWN:
        return None
    astray = [reply for reply in judged if not any(_shows(reply, trait) for trait in core)]
    share = len(astray) / len(judged)
    return Finding.of(measure, ids(astray), len(astray), len(judged), share, share > STRAYED)


def first_strength(finding: Finding) -> float:
    return round(0.3 + 0.6 * (finding.level - STRAYED) / (1 - STRAYED), 4)


def _shows(reply: Reply, trait: Trait) -> bool:
    if trait is Trait.CURIOUS and surface.ends_in_question(reply.text):
        return True
    return reply.strategy in STRATEGIES[trait] or _sounds(reply.labels, trait)


def _sounds(labels: Labels, trait: Trait) -> bool:
    match trait:
        case Trait.WARM:
            close = labels.relationship_dynamic in (Dynamic.TRUST, Dynamic.GRATEFUL)
            return close or labels.tone == Tone.EMPATHIC
        case Trait.PLAYFUL:
            joking = labels.mode == Mode.PLAYFUL or SpeechAct.HUMOR in labels.speech_acts
            return joking or labels.tone == Tone.CREATIVE
        case Trait.CURIOUS:
            asking = {SpeechAct.ASK_INFORMATION, SpeechAct.EXPLORE_TOGETHER}
            return labels.emotion == Feeling.CURIOSITY or not asking.isdisjoint(labels.speech_acts)
        case Trait.FACTUAL:
            return labels.tone in (Tone.FACTUAL, Tone.DIRECT)
