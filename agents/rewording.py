"""Having a model put new resolutions into the character's own words."""

from dataclasses import replace

from pixie.agents.run import Run
from pixie.language.llm.client import LanguageModel
from pixie.language.llm.record import Purpose
from pixie.language.llm.resolutions import Draft, word_resolutions
from pixie.regulation.resolution import Force, Resolution
from pixie.store import pairs, usage
from pixie.store.database import Db
from pixie.store.regulation import RESOLUTIONS
from pixie.store.rewordings import REWORDINGS, Rewording
from pixie.text.languages import language_of

MOST = 8  # in one run


def _mark(resolution: Resolution) -> str:
    return f"{resolution.id}@{resolution.created_at.timestamp():.0f}"


def reword(run: Run, model: LanguageModel) -> None:
    with run.read() as db:
        due = _due(db, run.pair.id)
        if not due or not (
            run.claim.forced or usage.affordable(db, run.pair.id, Purpose.RESOLUTIONS)
        ):
            return
    language = language_of(" ".join(f"{each.text} {each.reason}" for each in due))
    drafts = [Draft(each.text, each.reason) for each in due]
    texts = word_resolutions(model, run.services.encoder, drafts, language)
    worded = {_mark(each): text for each, text in zip(due, texts, strict=True) if text}
    with run.write() as db:
        REWORDINGS.put(db, run.pair.id, [Rewording(_mark(each)) for each in due])
        tally = usage.Tally(kept=len(worded), refused=len(due) - len(worded))
        usage.count(db, run.pair.id, Purpose.RESOLUTIONS, tally)
        _save(db, run.pair.id, worded)
    run.counts.update(reworded=len(worded))


def _due(db: Db, pair_id: int) -> list[Resolution]:
    """What protects the user is never left to a model's wording."""
    asked = {each.resolution for each in REWORDINGS.load(db, pair_id)}
    return [
        each
        for each in RESOLUTIONS.load(db, pair_id)
        if each.active and each.force is not Force.HEALTH and _mark(each) not in asked
    ][:MOST]


def _save(db: Db, pair_id: int, worded: dict[str, str]) -> None:
    """Change only the text, of resolutions as they are now: the user may have corrected one."""
    pairs.lock(db, pair_id)
    current = [each for each in RESOLUTIONS.load(db, pair_id) if _mark(each) in worded]
    RESOLUTIONS.put(db, pair_id, [replace(each, text=worded[_mark(each)]) for each in current])
    if current:
        pairs.change_outlook(db, pair_id)
    if any(each.in_core for each in current):
        pairs.mark_dirty(db, pair_id)
