"""The small things that shape every prompt of a pair, and change seldom."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pixie.ei.turn import Character
from pixie.ei.vocabulary import Role
from pixie.memory.profiles.material import Facet
from pixie.regulation.directives import Directive
from pixie.regulation.resolution import Resolution
from pixie.regulation.topics import Topic
from pixie.store import characters, seeds
from pixie.store.adaptation import HANDOFFS, Handoff
from pixie.store.amendments import AMENDMENTS, Amendment
from pixie.store.characters import Setup
from pixie.store.database import Db
from pixie.store.experience import MODULATIONS, StoredModulation
from pixie.store.pairs import Pair
from pixie.store.profiles import PROFILES
from pixie.store.regulation import DIRECTIVES, RESOLUTIONS, TOPICS


@dataclass(frozen=True, slots=True)
class Outlook:
    seeds: tuple[str, ...] = ()
    user: Character = field(default_factory=Character)
    character: Character = field(default_factory=Character)
    resolutions: Sequence[Resolution] = ()  # the active ones whose force is switched on
    directives: Sequence[Directive] = ()
    topics: Sequence[Topic] = ()
    setup: Setup = field(default_factory=Setup)
    modulations: Sequence[StoredModulation] = ()
    handoffs: Sequence[Handoff] = ()  # those whose conversation has not begun
    amendments: Sequence[Amendment] = ()


def load(db: Db, pair: Pair) -> Outlook:
    texts = {(each.observer, each.facet): each.text for each in PROFILES.load(db, pair.id)}
    user, character = (Character(*(texts.get((role, f), "") for f in Facet)) for role in Role)
    setup = characters.load(db, pair.key.character)
    resolutions = RESOLUTIONS.load(db, pair.id)
    return Outlook(
        seeds=tuple(seed.text for seed in seeds.load(db, pair.id) if seed.active),
        user=user,
        character=character,
        resolutions=[r for r in resolutions if r.active and r.force not in setup.switched_off],
        directives=sorted(DIRECTIVES.load(db, pair.id), key=lambda each: each.created_at),
        topics=TOPICS.load(db, pair.id),
        setup=setup,
        modulations=MODULATIONS.load(db, pair.id),
        handoffs=HANDOFFS.load(db, pair.id),
        amendments=AMENDMENTS.load(db, pair.id),
    )
