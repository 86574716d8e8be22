"""Whether a profile's material has changed enough to write the profile again."""

from collections import Counter
from collections.abc import Iterable, Sequence
from hashlib import blake2s

from pixie.memory.profiles.material import Facet, Material, select

# The share of the material that must be new. Present concerns turn over with every talk, while
# manner and temper are the same however many memories show them.
NEW_SHARE = {
    Facet.CORE: 0.25,
    Facet.ADAPTIVE: 0.4,
    Facet.COMMUNICATION: 0.5,
    Facet.EMOTION: 0.5,
    Facet.RELATIONSHIP: 0.6,
}
_NODE = "n"


def fingerprint(facet: Facet, material: Material) -> list[str]:
    """Return marks to store with a profile. They hold no text, and ignore weights and ages."""
    chosen = select(facet, material)
    counts = chosen.counts
    frame = (chosen.names, chosen.language.value, chosen.pronouns, sorted(chosen.resolutions))
    marks = {
        *_marks(_NODE, (node.text for node in chosen.nodes)),
        *_marks("e", (entry.text for entry in chosen.entries)),
        *_marks("t", (str(turn.message_id) for turn in chosen.turns)),
        *_marks("b", (behaviour.wording for behaviour in chosen.behaviours)),
        *_marks("c", _leaders(counts.emotions, counts.modes, counts.styles, counts.speech_acts)),
    }
    return [*_marks("f", [repr(frame)]), *sorted(marks)]


def changed_enough(facet: Facet, stored: Sequence[str], material: Material) -> bool:
    """Compare with the fingerprint that was stored with the profile; empty if there is none."""
    frame, *marks = fingerprint(facet, material)
    if frame not in stored or (facet is Facet.CORE and _withdrawn(stored, material)):
        return True
    new = set(marks).difference(stored)
    return bool(new) and len(new) >= NEW_SHARE[facet] * len(marks)


def _withdrawn(stored: Sequence[str], material: Material) -> bool:
    """A single fact that was superseded or went cold must not live on in the core."""
    active = set(_marks(_NODE, (node.text for node in material.nodes)))
    return any(mark.startswith(_NODE) and mark not in active for mark in stored)


def _leaders(*counters: Counter[str]) -> list[str]:
    return [max(sorted(counter), key=counter.__getitem__) for counter in counters if counter]


def _marks(prefix: str, texts: Iterable[str]) -> list[str]:
    return [prefix + blake2s(text.encode(), digest_size=4).hexdigest() for text in texts]
