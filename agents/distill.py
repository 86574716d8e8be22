"""Distil the ten profiles of a pair whose material has changed."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from pixie.agents.material import gather
from pixie.agents.model import ATTEMPTS, model_for
from pixie.agents.observing import observe
from pixie.agents.rewording import reword
from pixie.agents.run import Run
from pixie.ei.vocabulary import Role
from pixie.language.llm.client import LanguageModel
from pixie.language.llm.grounding import Refusal
from pixie.language.llm.profiles import Worded, word_profiles
from pixie.language.llm.record import Purpose
from pixie.memory.node import RULES
from pixie.memory.profiles import compose
from pixie.memory.profiles.change import changed_enough, fingerprint
from pixie.memory.profiles.material import Facet, Material
from pixie.store import log, pairs, profiles, usage
from pixie.store.database import Db
from pixie.store.profiles import PROFILES, StoredProfile

EVERY = timedelta(seconds=600)
REFUSALS = 2  # the same notes tend to draw the same mistake again

Key = tuple[Role, Facet]


def next_distillation(db: Db, run: Run) -> datetime:
    """A pair's first profiles are written at once."""
    return run.now + EVERY if pairs.dirt(db, run.pair.id).distilled else run.now


def distill(run: Run) -> None:
    if model := model_for(run):
        reword(run, model)
    with run.read() as db:
        dirt = pairs.dirt(db, run.pair.id)
        if dirt.hash_dirty == dirt.distilled and not run.claim.forced:
            return
        sitting = _Distillation(db, run)
    if model and observe(run, model, sitting.materials):
        run.again = run.now  # with the new behaviours in the material
        return
    changed, finished = sitting.by_model(model) if model else (sitting.by_rules(), True)
    with run.write() as db:
        PROFILES.put(db, run.pair.id, changed)
        if finished:
            pairs.record_distilled(db, run.pair.id, dirt.hash_dirty)
        if changed:
            pairs.change_outlook(db, run.pair.id)
        if model:
            usage.count(db, run.pair.id, Purpose.PROFILES, sitting.tally)
        run.log(log.Kind.DB_WRITE, written=[PROFILES.key(each) for each in changed])
    run.counts.update(written=len(changed))


class _Distillation:
    def __init__(self, db: Db, run: Run) -> None:
        self._run = run
        self.materials = gather(db, run)
        self.tally = usage.Tally()
        self._stored = {(p.observer, p.facet): p for p in PROFILES.load(db, run.pair.id)}
        self._composed = _composed(self.materials, run.now)
        self._outdated = profiles.superseded_messages(db, run.pair.id)
        self._may_ask = run.claim.forced or usage.affordable(db, run.pair.id, Purpose.PROFILES)

    def by_rules(self) -> list[StoredProfile]:
        stored = {key: each.text for key, each in self._stored.items()}
        return [new for key, new in self._composed.items() if new.text != stored.get(key)]

    def by_model(self, model: LanguageModel) -> tuple[list[StoredProfile], bool]:
        """Return what is to be saved, and whether that leaves nothing to do."""
        due = [key for key in self._composed if self._is_due(key)]
        if not (due and self._may_ask):
            # The budget grows with the next messages, and they wake this job.
            return [self._composed[key] for key in due if self._cannot_wait(key)], not due
        user, character = self.materials[Role.USER], self.materials[Role.ASSISTANT]
        answers = word_profiles(model, self._run.services.encoder, user, character, due)
        saved = [self._after(answer, model.name) for answer in answers]
        self._account(answers, saved)
        if failed := any(each.bad_answers for each in saved):
            self._run.again = self._run.now + (timedelta(0) if self._run.claim.forced else EVERY)
        return saved, not failed

    def _is_due(self, key: Key) -> bool:
        stored = self._stored.get(key)
        if stored is None or stored.bad_answers:
            return True
        if stored.written_by == RULES and (not stored.fallback or self._starts_afresh):
            return True
        return changed_enough(key[1], stored.fingerprint, self.materials[key[0]])

    @property
    def _starts_afresh(self) -> bool:
        """Whoever asks for a run gives the model a new chance, but a run's own retries do not."""
        retrying = any(self._stored[k].bad_answers for k in self._stored.keys() & self._composed)
        return self._run.claim.forced and not retrying

    def _cannot_wait(self, key: Key) -> bool:
        """A plain profile is better than none, and than a fine one that is no longer true."""
        stored = self._stored.get(key)
        if stored is None or stored.written_by == RULES:
            return stored is None or not (
                stored.bad_answers or stored.text == self._composed[key].text
            )
        renamed = stored.fingerprint[:1] != self._composed[key].fingerprint[:1]
        return renamed or not self._outdated.isdisjoint(stored.message_ids)

    def _after(self, answer: Worded, model: str) -> StoredProfile:
        plain = self._composed[answer.role, answer.facet]
        if worded := answer.profile:
            return replace(
                plain, text=worded.text, message_ids=worded.message_ids, written_by=model
            )
        old = self._stored.get((answer.role, answer.facet), plain)
        allowed = ATTEMPTS if answer.refusal is Refusal.NO_ANSWER else REFUSALS
        if old.bad_answers + 1 >= allowed:
            return replace(plain, fallback=True)
        return replace(old, bad_answers=old.bad_answers + 1)

    def _account(self, answers: Sequence[Worded], saved: Sequence[StoredProfile]) -> None:
        refusals = {f"{a.role}:{a.facet}": a.refusal for a in answers if a.refusal}
        self.tally = usage.Tally(
            kept=len(answers) - len(refusals),
            refused=sum(reason is not Refusal.NO_ANSWER for reason in refusals.values()),
            fallbacks=sum(each.fallback and not each.bad_answers for each in saved),
        )
        dropped = sum(answer.dropped for answer in answers)
        self._run.log(log.Kind.CALCULATION, refused=refusals, dropped_notes=dropped)


def _composed(materials: Mapping[Role, Material], now: datetime) -> dict[Key, StoredProfile]:
    """Return the form that each profile with any material has without a model."""
    return {
        (role, facet): StoredProfile(
            role,
            facet,
            profile.text,
            RULES,
            now,
            profile.message_ids,
            tuple(fingerprint(facet, material)),
        )
        for role, material in materials.items()
        for facet in Facet
        if (profile := compose(facet, material))
    }
