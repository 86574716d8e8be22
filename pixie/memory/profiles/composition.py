"""Writing a profile without a language model, by counting and quoting."""

from pixie.memory.profiles import core, feelings, manner, stance
from pixie.memory.profiles.draft import Draft
from pixie.memory.profiles.material import Facet, Material, Profile, select

_WRITERS = {
    Facet.CORE: core.write,
    Facet.ADAPTIVE: feelings.write_adaptive,
    Facet.COMMUNICATION: manner.write,
    Facet.EMOTION: feelings.write_emotion,
    Facet.RELATIONSHIP: stance.write,
}


def compose(facet: Facet, material: Material) -> Profile | None:
    """Return a profile from an actor's whole material, or None if it holds nothing to say."""
    draft = Draft(material)
    _WRITERS[facet](draft, select(facet, material), material)
    return draft.profile(facet.most_sentences)
