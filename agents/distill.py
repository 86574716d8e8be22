"""Distil the ten profiles of a pair whose material has changed."""

from datetime import datetime, timedelta

from pixie.agents.material import gather
from pixie.agents.run import Run
from pixie.memory.node import RULES
from pixie.memory.profiles import compose
from pixie.memory.profiles.change import fingerprint
from pixie.memory.profiles.material import Facet, Material
from pixie.store import log, pairs
from pixie.store.database import Db
from pixie.store.profiles import PROFILES, StoredProfile

EVERY = timedelta(seconds=600)


def next_distillation(db: Db, run: Run) -> datetime:
    """A pair's first profiles are written at once."""
    return run.now + EVERY if pairs.dirt(db, run.pair.id).distilled else run.now


def distill(run: Run) -> None:
    with run.read() as db:
        dirt = pairs.dirt(db, run.pair.id)
        if dirt.hash_dirty == dirt.distilled and not run.claim.forced:
            return
        materials = gather(db, run)
        stored = {PROFILES.key(each): each.text for each in PROFILES.load(db, run.pair.id)}
    composed = (_composed(facet, one, run.now) for one in materials.values() for facet in Facet)
    changed = [new for new in composed if new and new.text != stored.get(PROFILES.key(new))]
    with run.write() as db:
        PROFILES.put(db, run.pair.id, changed)
        pairs.record_distilled(db, run.pair.id, dirt.hash_dirty)
        if changed:
            pairs.change_outlook(db, run.pair.id)
        run.log(log.Kind.DB_WRITE, written=[PROFILES.key(each) for each in changed])
    run.counts.update(written=len(changed))


def _composed(facet: Facet, material: Material, now: datetime) -> StoredProfile | None:
    if (profile := compose(facet, material)) is None:
        return None
    marks = tuple(fingerprint(facet, material))
    return StoredProfile(material.role, facet, profile.text, RULES, now, profile.message_ids, marks)
